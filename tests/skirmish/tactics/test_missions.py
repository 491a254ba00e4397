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
def test_shipped_tactics_give_the_same_orders_however_unlike_units_are_listed(name):
    def orders(scenario):
        battle = sk.start(scenario.updated(alarm=True))
        return {it for side in scenario.sides for it in sk.suggest(battle, side)}

    scenario = sk.load_scenario(name)
    kinds = {}
    for unit in scenario.units:
        kinds.setdefault(unit.entity.updated(name="Anybody"), []).append(unit)
    other_way = [unit for units in reversed(kinds.values()) for unit in units]
    assert orders(scenario.updated(units=other_way)) == orders(scenario) != set()


def test_the_frailest_are_asked_first_and_like_units_in_the_order_of_the_list():
    asked = []
    units = (
        red(TANK, name="Tough"),
        red(at=(0, 9), name="Z"),
        red(ED, (0, -9), name="Between"),
        red(at=(0, 5), name="A"),
    )
    played(*units, blue(), max_turns=1, tactics={"red": lambda view, unit: asked.append(unit.name)})
    assert asked == ["Z", "A", "Between", "Tough"]


def test_own_tactics_know_the_orders_of_friends_on_shipped_tactics():
    counts = []
    own = {"Last": lambda view, unit: counts.append(view.attackers_of("B"))}
    played(red(TROOPER), red(TROOPER, (0, 5), name="Last"), blue(TROOPER), max_turns=1, tactics=own)
    assert counts == [1]
