"""A side's record of where it has looked."""

import math
import random

import numpy as np
import pytest
from benchmarks.judging.maps import box, building, hide_and_seek, maze, moved, turning
from skirmish.kit import GUARD, TROOPER, begun, blue, red

from neotroops import skirmish as sk
from neotroops.skirmish.world.survey import is_record, rounded_bounds, survey_of


def searching(field, start, turns):
    """The place, after each turn, of one who runs to the nearest place that is still unsearched."""
    survey, unit, looked = survey_of(field, (start,)), red(TROOPER, start), ""
    for _ in range(turns):
        looked = survey.after_looking(looked, field, [unit])
        assert is_record(looked) and len(looked) < 300
        yield unit.at
        _, goal = next(field.nearest(unit.at, survey.unsearched(looked), by=unit), (0, unit.at))
        unit = unit.updated(at=(unit.at, *field.walk(unit.at, goal, 30, by=unit))[-1])


@pytest.mark.parametrize("seed", range(16))
def test_a_searcher_comes_to_see_any_place_that_it_can_reach(seed):
    walls, _, start, hidden = hide_and_seek(seed)
    field = sk.Field(walls)
    assert any(field.in_sight(at, hidden) for at in searching(field, start, 300))


def test_open_ground_is_combed_from_within_spotting_range():
    field = sk.Field(bounds=((0, 0), (100, 60)))
    trail = list(searching(field, (0, 0), 20))
    assert all(min(math.dist(at, (x, y)) for at in trail) <= 20 for x in range(5, 100, 10) for y in range(5, 60, 10))


def test_a_sealed_room_and_a_walled_in_friend_hold_nothing_up():
    field = sk.Field([*box(0, 0, 4, 4), *box(10, 0, 14, 4)])
    survey, walled_in = survey_of(field, ()), red(TROOPER, (2, 2))
    round_both = [red(TROOPER, at) for at in ((-9, -9), (7, 9), (23, -9), (7, -9))]
    first = survey.after_looking("", field, [walled_in, round_both[0]])
    assert first == survey.after_looking("", field, [round_both[0], walled_in])
    assert first.startswith("1:") and (12, 2) not in survey.unsearched(first)
    assert survey.after_looking(first, field, round_both).startswith("2:")


def test_a_room_behind_a_door_waits_for_one_who_can_open_it():
    walls, outside = box(0, 0, 4, 4)[:3], [red(TROOPER, at) for at in ((-9, -9), (13, 13))]
    for locked, stage in ((False, "1:"), (True, "2:")):
        field = sk.Field(walls, doors={"door": sk.Door((0, 0), (0, 4), locked=locked)})
        assert survey_of(field, ()).after_looking("", field, outside).startswith(stage)


def test_the_record_does_not_depend_on_the_order_of_walls():
    walls, unit = maze(3)[0], red(TROOPER, (1, 1))
    fields = sk.Field(walls), sk.Field([sk.Wall(it.end, it.start) for it in reversed(walls)])
    one, other = (survey_of(it, ()).after_looking("", it, [unit]) for it in fields)
    assert one == other != "1:0"


@pytest.mark.parametrize(("degrees", "mirrored"), [(0, True), (90, False), (37, True), (200, False)])
def test_the_places_turn_with_the_map(degrees, mirrored):
    walls, start, move = building(1)[0], (70, -25), turning(degrees, mirrored, (17, 333))
    before = survey_of(sk.Field(walls), (start,)).unsearched("2:0")
    after = survey_of(sk.Field([moved(it, move) for it in walls]), (move(start),)).unsearched("2:0")
    assert len(before) == len(after)
    assert all(min(math.dist(place, it) for it in after) < 1e-6 for place in map(move, before))


@pytest.mark.parametrize("hidden", [{"entity": GUARD.updated(cloak=True)}, {"arrives": sk.Arrival(turn=9)}])
def test_the_places_give_no_hidden_unit_away(hidden):
    east, west = (sk.view(begun(red(), blue(at=(x, 0), **hidden)), "red") for x in (900, -900))
    assert east.unsearched == west.unsearched != ()


def test_the_places_give_no_secret_away():
    plain = sk.Field(box(0, 0, 9, 9))
    secrets = plain.updated(
        doors={"stash": sk.Door((0, 1), (0, 2), secret=True)}, zones={"ambush": sk.Zone((70, 3), 1, secret=True)}
    )
    assert survey_of(plain, ()).unsearched("2:0") == survey_of(secrets, ()).unsearched("2:0")


def combed(field, passes):
    """The places of so many even passes."""
    return np.array([it for n in range(passes) for it in survey_of(field, ((0, 0),)).unsearched(f"{2 * n + 2}:0")])


@pytest.mark.parametrize(("bounds", "passes"), [(None, 48), (((-950, -950), (950, 950)), 16)])
def test_the_grid_comes_to_cover_a_large_field_and_one_without_bounds(bounds, passes):
    places, rng = combed(sk.Field(bounds=bounds), passes), random.Random(1)
    for hidden in [(900, 0), (-900, 0), *((rng.uniform(-900, 900), rng.uniform(-900, 900)) for _ in range(50))]:
        # Half the diagonal of a cell of 20 m.
        assert np.hypot(*(places - hidden).T).min() < 14.2


def test_a_searcher_without_bounds_goes_further_and_further_out():
    assert any(math.dist(at, (85, -20)) < 20 for at in searching(sk.Field(), (0, 0), 200))


def test_bounds_are_rounded_outwards_more_coarsely_on_a_larger_field():
    assert rounded_bounds([(0, 0), (41, 20)]) == ((-50, -50), (100, 50))
    assert rounded_bounds([(-20, 0), (1000, 20)]) == ((-400, -400), (1200, 400))


def test_what_is_a_record():
    assert all(map(is_record, ["", "1:0", "2:ff", "31:0"]))
    assert not any(map(is_record, ["0:0", "1:", "1:-1", "1:0\n", "1:" + "f" * 200_000]))
