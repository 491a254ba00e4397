"""A side's record of where it has looked."""

import math

import pytest
from benchmarks.judging.maps import box, building, hide_and_seek, maze, moved, turning
from skirmish.kit import POST, TROOPER, red

from neotroops import skirmish as sk
from neotroops.skirmish.world.survey import Survey, is_record, rounded_bounds


def searching(field, start, turns):
    """The place, after each turn, of one who runs to the nearest place that is still unsearched."""
    survey, unit, looked = Survey(field, [start]), red(TROOPER, start), ""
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
    survey, walled_in = Survey(field, []), red(TROOPER, (2, 2))
    round_both = [red(TROOPER, at) for at in ((-9, -9), (7, 9), (23, -9), (7, -9))]
    first = survey.after_looking("", field, [walled_in, round_both[0]])
    assert first == survey.after_looking("", field, [round_both[0], walled_in])
    assert first.startswith("1:") and (12, 2) not in survey.unsearched(first)
    assert survey.after_looking(first, field, round_both).startswith("2:")


def test_a_room_behind_a_door_waits_for_one_who_can_open_it():
    walls, outside = box(0, 0, 4, 4)[:3], [red(TROOPER, at) for at in ((-9, -9), (13, 13))]
    for locked, stage in ((False, "1:"), (True, "2:")):
        field = sk.Field(walls, doors={"door": sk.Door((0, 0), (0, 4), locked=locked)})
        assert Survey(field, []).after_looking("", field, outside).startswith(stage)


def test_the_record_does_not_depend_on_the_order_of_walls():
    walls, unit = maze(3)[0], red(TROOPER, (1, 1))
    fields = sk.Field(walls), sk.Field([sk.Wall(it.end, it.start) for it in reversed(walls)])
    one, other = (Survey(it, []).after_looking("", it, [unit]) for it in fields)
    assert one == other != "1:0"


@pytest.mark.parametrize(("degrees", "mirrored"), [(0, True), (90, False), (37, True), (200, False)])
def test_the_places_turn_with_the_map(degrees, mirrored):
    walls, start, move = building(1)[0], (70, -25), turning(degrees, mirrored, (17, 333))
    before = Survey(sk.Field(walls), [start]).unsearched("2:0")
    after = Survey(sk.Field([moved(it, move) for it in walls]), [move(start)]).unsearched("2:0")
    assert len(before) == len(after)
    assert all(min(math.dist(place, it) for it in after) < 1e-6 for place in map(move, before))


def test_the_places_give_no_hidden_unit_away():
    field, guard = sk.Field([sk.Wall((5, 5), (5, 9))]), red(POST, (0, 0))
    surveys = [Survey(field, [guard.at, hidden]) for hidden in ((12, 30), (39, 1), (2, 2))]
    assert len({it.unsearched(record) for it in surveys for record in ("1:0", "2:0")}) == 2


def test_bounds_are_rounded_outwards_more_coarsely_on_a_larger_field():
    assert rounded_bounds([(0, 0), (41, 20)]) == ((-50, -50), (100, 50))
    assert rounded_bounds([(-20, 0), (1000, 20)]) == ((-400, -400), (1200, 400))


def test_what_is_a_record():
    assert all(map(is_record, ["", "1:0", "2:ff"]))
    assert not any(map(is_record, ["3:0", "1:", "1:-1", "1:0\n", "1:" + "f" * 3000]))
