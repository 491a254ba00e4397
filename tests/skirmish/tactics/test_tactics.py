"""The shipped tactics play sensibly, and users can bring their own."""

import math
from itertools import combinations

import pytest
from skirmish.kit import (
    ED,
    GUARD,
    GUN,
    JEEP,
    POST,
    SCIENTIST,
    TANK,
    TROOPER,
    armed,
    begun,
    blue,
    red,
    shoot,
    stepped,
    varan,
)

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order

GRENADIER = varan("he grenades")


def idle(view, unit):
    return None


def order_of(tactics, *units, **settings):
    view = sk.view(begun(*units, **settings), "red")
    return tactics(view, view.friends[0])


def huddle(entity, x):
    return [blue(entity, (x, y), f"B{y}") for y in (0, 1, -1)]


@pytest.mark.parametrize(("enemy", "weapon"), [(TANK, "MAW"), (TROOPER, "Chain Gun"), (SCIENTIST, "Chain Gun")])
def test_the_weapon_suits_the_target(enemy, weapon):
    assert order_of(sk.hold, red(varan("chain gun", "maw")), blue(enemy)).weapon == weapon


def test_a_maw_is_not_spent_on_one_trooper():
    assert order_of(sk.hold, red(varan("chain gun", "maw")), blue(TROOPER, (150, 0))) is None


def test_no_grenade_is_thrown_near_a_friend():
    assert order_of(sk.hold, red(GRENADIER), *huddle(TROOPER, 18)).action == "throw"
    assert order_of(sk.hold, red(GRENADIER), red(TROOPER, (19, 0), "Friend"), *huddle(TROOPER, 18)).action != "throw"
    assert order_of(sk.hold, red(GRENADIER.updated(move=0)), *huddle(TROOPER, 1.5)).action != "throw"


def test_the_disarmed_stay_in_a_zone_that_the_enemy_must_hold():
    mission = {"zones": {"z": sk.Zone((0, 0), 3)}, "objectives": [Objective("blue", "hold", "z")]}
    wreck = TANK.with_condition(items=[it.updated(ammo=0) for it in TANK.condition.items])
    assert order_of(sk.advance, red(wreck), blue(), **mission) is None
    assert order_of(sk.advance, red(wreck), blue()).to[0] < 0


def test_an_escort_goes_where_it_can_see_the_work_and_not_behind_the_wall():
    mission = {"zones": {"z": sk.Zone((40, 0), 2)}, "objectives": [Objective("red", "hack", "z", turns=9)]}
    units = red(TROOPER, (40, 0), "Hacker", computer=True), red(TROOPER, (30, 0))
    battle = sk.play(sk.Scenario(units, walls=[sk.Wall((35, -9), (35, 9))], max_turns=4, **mission), dice=nt.Dice(1))
    assert battle.field.in_sight(battle.unit("R").at, (40, 0))


def test_hold_steps_into_cover_only_if_it_is_near():
    near, far = sk.Zone((0, 8), 2, cover=1), sk.Zone((0, 20), 2, cover=2)
    order = order_of(sk.hold, red(TROOPER), blue(TROOPER), zones={"near": near, "far": far})
    assert (near.contains(order.to), order.target) == (True, "B")
    assert order_of(sk.hold, red(), blue(), zones={"far": far}).to is None


@pytest.mark.parametrize(("alarm", "prepared", "action"), [(0, 0, None), (1, 0, "prepare"), (0, 1, "prepare")])
def test_a_guard_stands_ready_after_the_alarm_or_if_prepared(alarm, prepared, action):
    order = order_of(sk.hold, red(prepared=bool(prepared)), blue(varan()), alarm=bool(alarm))
    assert (order and order.action) == action


@pytest.mark.parametrize(("tactics", "least", "most"), [("hold", 90, 90), ("advance", 40, 50), ("assault", 0, 2)])
def test_each_stance_closes_to_its_own_range(tactics, least, most):
    unit = red(armed(GUN, "combat blade"), tactics=tactics)
    battle = sk.play(sk.Scenario([unit, blue(POST, (90, 0))], max_turns=12), dice=nt.Dice(1))
    assert least <= 90 - battle.unit("R").at[0] <= most


def test_fire_is_shared_out():
    units = [*sk.squad("R", "red", GUARD, (0, 0), count=3), *sk.squad("B", "blue", GUARD, (40, 0), count=3)]
    dice = nt.RecordingDice(nt.Dice(1))
    next(sk.turns(sk.Scenario(units), dice=dice))
    assert len({note.details["defender"] for note in dice.log if note.kind == "attack"}) == 6


def test_a_squad_rounds_a_corner_without_bunching_and_finds_the_enemy():
    units = [*sk.squad("R", "red", GUARD, (0, 0), count=4), blue(armed(move=0), (60, 0))]
    scenario = sk.Scenario(units, walls=[sk.Wall((15, -15), (15, 30)), sk.Wall((55, -20), (55, 20))])
    battles = list(sk.turns(scenario, dice=nt.Dice(1)))
    assert battles[-1].outcome.winner == "red"
    for battle in battles[:3]:
        assert min(math.dist(a.at, b.at) for a, b in combinations(battle.units[:4], 2)) > 1


def test_the_unarmed_flee_and_a_sapper_gets_clear():
    order = order_of(sk.hold, red(SCIENTIST), blue())
    assert (order.action, order.to[0] < 0) == ("run", True)
    battle = begun(red(varan("charges")), blue(at=(90, 0)))
    view = sk.view(stepped(battle, Order("R", "plant", at=(1, 0)), faces=[6] * 4), "red")
    assert math.dist(sk.hold(view, view.friends[0]).to, (1, 0)) > view.pending[0].blast.danger_radius


def test_a_friend_on_fire_is_helped():
    torch = red(GUARD.with_condition(burning=True), (5, 0), "Torch")
    order = order_of(sk.hold, red(), torch, blue(varan(), (90, 0)), alarm=True)
    assert (order.action, order.target) == ("extinguish", "Torch")


def test_a_raider_hacks_by_stealth_and_leaves():
    zones = {"desk": sk.Zone((60, 0), 1), "pad": sk.Zone((0, 0), 3)}
    objectives = [Objective("red", "hack", "desk", target=1, turns=2), Objective("red", "extract", "pad")]
    scenario = sk.Scenario(
        [red(varan("chain gun")), blue(at=(30, 40), tactics="hold")], zones=zones, objectives=objectives
    )
    # Two runs of 30 m, two turns of hacking, two runs back, and a turn to leave.
    battle = sk.play(scenario, dice=nt.ScriptedDice([1]))
    assert (battle.outcome.winner, battle.turn, battle.sides[1].alarm) == ("red", 7, None)


def test_a_hunter_keeps_hidden_until_it_has_its_quarry():
    units = red(varan("chain gun", "maw")), blue(TROOPER, (0, 40)), blue(ED, (60, 0), "Quarry")
    hunt = [Objective("red", "eliminate", units=["Quarry"])]
    assert order_of(sk.pursue_objectives, *units, objectives=hunt).target == "Quarry"
    walls = [sk.Wall((50, -60), (50, 60))]
    assert order_of(sk.pursue_objectives, *units, objectives=hunt, walls=walls).weapon is None


def test_an_unarmed_quarry_comes_before_its_escort():
    units = red(varan("chain gun")), blue(ED, (30, 0)), blue(JEEP, (40, 9), "Quarry")
    hunt = [Objective("red", "eliminate", units=["Quarry"])]
    assert order_of(sk.pursue_objectives, *units, objectives=hunt).target == "Quarry"


def test_own_tactics_by_unit_come_before_those_by_side():
    def north(view, unit):
        return Order(unit.name, "move", to=(unit.at[0], 99))

    scenario = sk.Scenario([red(), red(at=(5, 0), name="S"), blue()], max_turns=2)
    battle = sk.play(scenario, tactics={"s": idle, "Red": north, "blue": idle}, dice=nt.ScriptedDice([]))
    assert [unit.at[1] for unit in battle.units] == pytest.approx([20, 0, 0])
    assert [unit.at[1] for unit in sk.play(scenario, tactics=north, dice=nt.Dice(1)).units] == pytest.approx([20] * 3)


def test_a_reaction_that_wants_another_weapon_leaves_the_order_standing():
    def fickle(view, unit):
        return shoot(weapon="nailer" if view.declared else "rail gun")

    scenario = sk.Scenario([red(varan("rail gun", "nailer")), blue(POST)], max_turns=1)
    entity = sk.play(scenario, tactics={"red": fickle}, dice=nt.Dice(1)).unit("R").entity
    assert (entity.ammo("rail gun"), entity.ammo("nailer")) == (9, 12)


@pytest.mark.parametrize(
    ("tactics", "message"),
    [
        ("hold", "must be a function"),
        ({"rde": idle}, "unknown unit or side 'rde'"),
        (lambda view, unit: "wait", "must return an Order"),
        (lambda view, unit: Order("B"), "the tactics of R on turn 1 gave an order for B"),
    ],
)
def test_bad_tactics_are_refused(tactics, message):
    with pytest.raises(nt.NeoTroopsError, match=message):
        sk.play(sk.Scenario([red(), blue()]), tactics=tactics, dice=nt.ScriptedDice([]))


def test_advance_does_not_step_back_into_cover_that_is_out_of_range():
    zones = {"pit": sk.Zone((-8, 0), 1, cover=2)}
    assert order_of(sk.advance, red(), blue(at=(40, 0)), zones=zones).to is not None
    assert order_of(sk.advance, red(), blue(at=(48, 0)), zones=zones).to is None


def test_a_squad_spreads_out_in_cover():
    # All of the wood is within one move of each.
    wood = sk.Zone((0, 9), 4, cover=2)
    units = [*sk.squad("R", "red", GUARD.updated(move=15, run=15), (0, 0), count=4, tactics="hold"), blue(POST)]
    squad = sk.play(sk.Scenario(units, zones={"wood": wood}, max_turns=2), dice=nt.Dice(1)).units[:4]
    assert all(wood.contains(unit.at) for unit in squad)
    assert min(math.dist(a.at, b.at) for a, b in combinations(squad, 2)) > 2
