"""Both sides play the mission."""

import math

import pytest
from skirmish.kit import ED, GUARD, TANK, TROOPER, begun, blue, notes, red, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Zone

BARRIER = {"zones": {"z": Zone((0, 0), 3)}, "objectives": [Objective("blue", "hold", "z", turns=9)], "max_turns": 3}


def played(*units, dice=None, tactics=None, **settings):
    tactics = tactics or {"blue": lambda view, unit: None}
    return sk.play(sk.Scenario(units, **settings), tactics=tactics, dice=dice or nt.Dice(1))


def test_hold_defends_a_zone_close_by_once_alarmed_but_not_one_far_off():
    def ends(post, alarm):
        return played(red(at=post, tactics="hold"), blue(varan(), (300, 0)), alarm=alarm, **BARRIER).unit("R").at

    assert math.hypot(*ends((15, 0), alarm=True)) <= 3
    assert ends((15, 0), alarm=False) == (15, 0)
    assert ends((80, 0), alarm=True) == (80, 0)


def test_a_reserve_comes_up_to_the_zone():
    battle = played(red(TROOPER, (-80, 0)), blue(varan(), (300, 0)), alarm=True, **BARRIER)
    assert math.hypot(*battle.unit("R").at) <= 3


def test_the_unnoticed_keep_out_of_spotting_range():
    mission = {"zones": {"z": Zone((120, 0), 2)}, "objectives": [Objective("red", "reach", "z")]}
    # Any test of spotting would ask for a die.
    battle = played(red(varan("chain gun")), blue(at=(60, 0)), dice=nt.ScriptedDice([]), **mission)
    assert (battle.outcome.winner, battle.sides[1].alarm) == ("red", None)


def test_a_lone_sentry_at_the_place_of_work_is_killed_quietly():
    mission = {"zones": {"z": Zone((60, 0), 2)}, "objectives": [Objective("red", "hack", "z", turns=9)]}
    raider, dice = red(varan("chain gun", tools=["combat blade"])), nt.RecordingDice(nt.Dice(1))
    scenario = sk.Scenario([raider.updated(at=(40, 0)), blue(at=(62, 0)), blue(at=(900, 0), name="Far")], **mission)
    battle = next(sk.turns(scenario, dice=dice))
    assert {it.details["weapon"] for it in notes(dice.log, "attack")} == {"Combat Blade"}
    assert (battle.unit("B").entity.in_action, battle.sides[1].alarm) == (False, None)


def test_a_prepared_trooper_on_default_tactics_returns_fire():
    def sniping(view, unit):
        return sk.Order(unit.name, "attack", "chain gun", "R")

    sturdy, dice = GUARD.updated(max_hit_points=30), nt.RecordingDice(nt.Dice(1))
    played(
        red(sturdy, prepared=True), blue(varan("chain gun"), (45, 0)), tactics={"blue": sniping}, dice=dice, max_turns=1
    )
    assert {it.who for it in notes(dice.log, "attack")} == {"R", "B"}


def test_a_raider_is_not_lured_back_by_a_straggler():
    mission = {"zones": {"z": Zone((100, 0), 3)}, "objectives": [Objective("red", "hold", "z")]}
    (order,) = sk.suggest(begun(red(TROOPER), blue(at=(-400, 0)), **mission), "red")
    assert order.to[0] > 0


@pytest.mark.parametrize("name", ["checkpoint", "ed-hunt", "infiltration", "lab-raid"])
def test_shipped_tactics_give_the_same_orders_however_units_are_listed(name):
    def orders(scenario):
        battle = sk.start(scenario.updated(alarm=True))
        return {it for side in scenario.sides for it in sk.suggest(battle, side)}

    scenario = sk.load_scenario(name)
    assert orders(scenario.updated(units=scenario.units[::-1])) == orders(scenario) != set()


def test_the_frailest_are_asked_first_and_like_units_by_where_they_stand():
    asked = []
    units = (
        red(TANK, name="Tough"),
        red(at=(0, 9), name="Z"),
        red(ED, (0, -9), name="Between"),
        red(at=(0, 5), name="A"),
    )
    played(*units, blue(), max_turns=1, tactics={"red": lambda view, unit: asked.append(unit.name)})
    # With no terrain, the middle is the origin.
    assert asked == ["A", "Z", "Between", "Tough"]


@pytest.mark.parametrize(
    ("alarm", "named", "goes"), [(True, ["VIP"], True), (False, ["VIP"], False), (True, [], False)]
)
def test_once_alarmed_those_who_need_not_survive_go_out_to_meet_the_enemy(alarm, named, goes):
    units = red(TROOPER), red(GUARD, (0, 5), "VIP"), blue(GUARD.updated(cloak=not alarm), (200, 0))
    end = played(*units, objectives=[Objective("red", "survive", turns=9, units=named)], alarm=alarm, max_turns=3)
    assert (math.dist(end.unit("R").at, (0, 0)) > 15, math.dist(end.unit("VIP").at, (0, 5)) > 15) == (goes, False)


def test_own_tactics_know_the_orders_of_friends_on_shipped_tactics():
    counts = []
    own = {"Last": lambda view, unit: counts.append(view.attackers_of("B"))}
    played(red(TROOPER), red(TROOPER, (0, 5), name="Last"), blue(TROOPER), max_turns=1, tactics=own)
    assert counts == [1]


@pytest.mark.parametrize("metres", [60, 95])
def test_on_the_last_turn_a_poor_shot_beats_getting_nearer(metres):
    battle = begun(red(), blue(GUARD.updated(weapons=[]), (metres, 0)), max_turns=1)
    assert [it.target for it in sk.suggest(battle, "red")] == ["B"]
