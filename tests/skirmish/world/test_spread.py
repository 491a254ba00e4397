"""Rolled starting places."""

import math
from fractions import Fraction

from skirmish.kit import blue, red

import neotroops as nt
from neotroops import skirmish as sk


def places(scenario, name="R"):
    return nt.odds(lambda dice: sk.start(scenario, dice=dice).unit(name).at)


def test_each_of_the_49_grid_points_in_the_circle_is_as_likely():
    found = places(sk.Scenario([red(spread=2), blue()]))
    assert set(found.values()) == {Fraction(1, 49)}
    assert max(math.dist(at, (0, 0)) for at in found) == 2


def test_without_dice_or_a_spread_nothing_is_rolled():
    scenario = sk.Scenario([red(), blue(spread=0)], spread=3)
    assert sk.start(scenario).unit("R").at == (0, 0)
    assert list(places(scenario, "B")) == [(30, 0)]
    assert sk.start(scenario.updated(spread=0), dice=nt.ScriptedDice([])) == sk.start(scenario.updated(spread=0))


def test_a_unit_keeps_its_room_its_cover_and_the_bounds():
    terrain = {"walls": [sk.Wall((1.2, -9), (1.2, 9))], "bounds": ((-9, -0.7), (40, 9))}
    found = places(sk.Scenario([red(spread=4), blue()], zones={"pit": sk.Zone((0, 0), 2.5, cover=1)}, **terrain))
    assert len(found) > 5 and all(x < 1.2 and y >= -0.7 and math.hypot(x, y) <= 2.5 for x, y in found)


def test_a_low_wall_goes_on_covering_a_unit():
    scenario = sk.Scenario([red(spread=4), blue()], walls=[sk.Wall((1, -9), (1, 9), height=1)])
    assert {scenario.field.cover_at(at, (30, 0)) for at in places(scenario)} == {1}


def test_no_two_share_a_place_and_each_has_its_post_where_it_starts():
    scenario = sk.Scenario([*sk.squad("G", "red", red().entity, (0, 0), count=9, spacing=1), blue()], spread=4)
    for seed in range(10):
        battle = sk.start(scenario, dice=nt.Dice(seed))
        own = {unit.name: unit.at for unit in battle.units if unit.side == "red"}
        assert len(set(own.values())) == 9 and dict(sk.view(battle, "red").posts) == own
        assert battle.scenario == scenario and nt.from_json(nt.to_json(battle)) == battle


def test_play_rolls_the_places_in_secret():
    scenario, dice = sk.Scenario([red(), blue()], spread=2, max_turns=1), nt.RecordingDice(nt.Dice(1))
    battle = sk.play(scenario, tactics=lambda view, unit: None, dice=dice)
    assert battle.unit("R").at == sk.start(scenario, dice=nt.Dice(1)).unit("R").at != (0, 0)
    rolls = [[it.purpose for it in log if it.kind == "roll"] for log in (dice.log, sk.witnessed(dice.log, "red"))]
    assert rolls == [["spread", "spread"], []]


def test_an_account_leaves_out_the_dice_of_a_spread():
    dice = nt.RecordingDice(nt.Dice(1))
    sk.start(sk.load_scenario("lab-raid"), dice=dice)
    assert (len(dice.log), sk.account(dice.log)) == (26, "")
