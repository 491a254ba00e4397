"""Tactics go by routes and by what they can hurt, and never by the compass, names or order."""

import json
import math

import pytest
from benchmarks.judging import fairness, maps
from skirmish.kit import ENTITIES, TROOPER, armed, begun, blue, red, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Wall, Zone

STILL = nt.Entity("Still", move=0, run=0)


def played(*units, **settings):
    return sk.play(sk.Scenario(units, **settings), dice=nt.Dice(1))


SYMMETRIC = [fairness.behind_one_wall(), fairness.behind_one_wall(37, True), *map(fairness.symmetric, range(10))]


@pytest.mark.parametrize("scenario", SYMMETRIC)
def test_like_sides_on_a_symmetric_map_move_alike_until_the_first_die(scenario):
    def distances(units, *others):
        return [math.dist(it.at, other.at) for it in units for other in (*units, *others)]

    half, dice = len(scenario.units) // 2, nt.RecordingDice(nt.Dice(1))
    west, east = scenario.units[:half], scenario.units[half:]
    for battle in sk.turns(scenario.updated(max_turns=6), dice=dice):
        if dice.faces and battle.turn > 1:  # A blast may have hurled somebody.
            break
        ours, theirs = distances(battle.units[:half], *west, *east), distances(battle.units[half:], *east, *west)
        assert ours == pytest.approx(theirs, abs=0.01)


def test_two_in_a_closed_building_meet():
    walls = [*maps.box(0, 0, 40, 20), Wall((20, 0), (20, 16))]
    assert played(red(TROOPER, (5, 5)), blue(TROOPER, (35, 5)), walls=walls).outcome.turn < 10


def test_a_small_room_is_looked_into():
    walls = [*maps.box(20, 20, 30, 30)[1:], Wall((20, 20), (27, 20)), Wall((29, 20), (30, 20))]
    assert played(red(TROOPER, (90, 90)), blue(STILL, (22, 29)), walls=walls, max_turns=30).outcome.winner == "red"


def test_a_zone_that_is_centred_on_a_wall_is_reached():
    walls, goal = [Wall((40, -20), (40, 20)), Wall((20, -3), (20, 3))], [Objective("red", "reach", "z")]
    assert played(red(TROOPER), walls=walls, zones={"z": Zone((40, 0), 3)}, objectives=goal).outcome.winner == "red"


@pytest.mark.parametrize("order", [1, -1])
def test_a_walled_in_friend_holds_nobody_back(order):
    friends = [red(TROOPER, (0, 0), "Prisoner"), red(TROOPER, (10, 10))][::order]
    walls = [*maps.box(-2, -2, 2, 2), Wall((50, -30), (50, 30))]
    assert played(*friends, blue(STILL, (55, 0)), walls=walls, max_turns=30).outcome.winner == "red"


def test_the_hacker_is_chosen_by_route():
    units = red(varan(), (2.2, 0), "Prisoner"), red(varan(), (-40, 0))
    mission = {"zones": {"desk": Zone((0, 0), 1)}, "objectives": [Objective("red", "hack", "desk", target=1, turns=1)]}
    battle = played(*units, walls=maps.box(1.5, -1, 3, 1), **mission)
    # 39 m is two runs, and the hack is a third turn.
    assert (battle.outcome.winner, battle.turn) == ("red", 3)


def test_a_blade_goes_for_the_one_that_it_can_hurt():
    flyer = ENTITIES["combat copter"].updated(weapons=[], move=0, run=0)
    battle = played(red(armed("combat blade")), blue(flyer, (5, 0), "Flyer"), blue(STILL, (-20, 0)), max_turns=8)
    assert not battle.unit("B").entity.in_action


def test_a_save_with_sorted_keys_plays_alike():
    battle = sk.start(sk.load_scenario("lab-raid"))
    loaded = nt.from_dict(json.loads(json.dumps(nt.to_dict(battle), sort_keys=True)))
    assert sk.play(loaded, dice=nt.Dice(1)) == sk.play(battle, dice=nt.Dice(1))


def test_a_landmark_tells_nothing_of_the_hidden():
    def landmark(at):
        return sk.view(begun(red(), blue(varan(), at), bounds=((-200, -200), (200, 200))), "red").landmark

    assert landmark((150, 40)) == landmark((-90, -120))


def test_one_who_can_jump_takes_the_wall_that_another_walks_round():
    def turns(entity):
        walls, goal = [Wall((10, -60), (10, 60), height=2)], [Objective("red", "reach", "z")]
        return played(red(entity), walls=walls, zones={"z": Zone((20, 0), 1)}, objectives=goal).turn

    assert (turns(varan()), turns(TROOPER)) == (1, math.ceil((2 * math.hypot(10, 60) - 1) / 30))
