"""Sight, routes and nearest neighbours, against hand geometry and brute force."""

import math
from fractions import Fraction
from itertools import pairwise, permutations

import pytest
import shapely
from benchmarks.judging.maps import scattered
from hypothesis import assume, given
from hypothesis import strategies as st
from skirmish.kit import GUARD, red

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish.world.field import seen_from_any
from neotroops.skirmish.world.geometry import Neighbours, crossing

WALL = sk.Field([sk.Wall((10, -5), (10, 20))])
ROOM = [sk.Wall(*ends) for ends in pairwise([(0, 0), (10, 0), (10, 10), (0, 10), (0, 0)])]
POINTS = st.tuples(st.integers(-12, 12), st.integers(-12, 12))
WALLS = st.lists(st.tuples(POINTS, POINTS).filter(lambda ends: ends[0] != ends[1]), max_size=5)
CROWDS = st.integers(0, 150).flatmap(lambda size: st.lists(POINTS, min_size=size, max_size=size))


def length(start, path):
    return sum(math.dist(*leg) for leg in pairwise([start, *path]))


@pytest.mark.parametrize(
    ("a", "b", "share"),
    [
        ((0, 0), (20, 0), 0.5),
        ((0, 0), (10, 0), 1),
        ((0, 0), (9, 0), None),
        ((0, 6), (20, 6), None),
        ((9, -9), (9, 9), None),
        ((10, -15), (10, 25), 0.25),
        ((10, 6), (10, 9), None),
        ((10, 1), (10, 1), 0),
    ],
)
def test_where_a_line_meets_a_wall(a, b, share):
    assert crossing(a, b, (10, -5), (10, 5)) == share


def test_a_wall_blocks_sight_to_its_very_end():
    assert not WALL.in_sight((0, 0), (20, 0))
    assert not WALL.in_sight((0, 0), (20, -10))
    assert WALL.in_sight((0, 0), (20, -10.1))


def test_a_route_takes_the_nearer_end():
    assert WALL.route((0, 0), (5, 5)) == ((5, 5),)
    route = WALL.route((0, 0), (20, 0))
    assert route == ((9.75, -5.25), (10.25, -5.25), (20, 0))
    assert WALL.distance((0, 0), (20, 0)) == pytest.approx(2 * math.hypot(9.75, 5.25) + 0.5)
    assert WALL.route((0, 15), (20, 15))[0] == (9.75, 20.25)


def test_a_route_winds_through_two_walls():
    field = sk.Field([sk.Wall((10, -100), (10, 10)), sk.Wall((20, -10), (20, 100))])
    taut = 2 * math.hypot(10, 10) + math.hypot(10, 20)
    assert taut < length((0, 0), field.route((0, 0), (30, 0))) < taut + 2


def test_a_walk_stops_when_its_metres_are_spent():
    first = math.hypot(9.75, 5.25)
    assert WALL.walk((0, 0), (14.25, -2.25), first + 3) == ((9.75, -5.25), (10.25, -5.25), (12.25, -3.75))
    assert WALL.walk((0, 0), (0, 30), 10) == ((0, 10),)
    assert WALL.walk((0, 0), (0, 0), 10) == WALL.walk((0, 0), (0, 30), 0) == ()


def test_nothing_slips_into_a_closed_room():
    field = sk.Field(ROOM)
    assert not field.in_sight((-5, -5), (5, 5))
    assert field.route((-5, -5), (5, 5)) is field.route((5, 5), (-5, -5)) is field.route((5, 5), (10, 5)) is None
    door = sk.Field([*ROOM[:3], sk.Wall((0, 10), (0, 1))])
    assert door.route((-5, 9), (1, 9)) == ((-0.25, 0.75), (0.25, 0.75), (1, 9))


@pytest.mark.parametrize("seed", range(15))
def test_a_route_is_as_short_as_a_taut_string_but_for_its_clearance(seed):
    field, thin = sk.Field(scattered(seed, 7, 6)), red(GUARD.updated(width=0.05))
    walls, start, goal = [(it.start, it.end) for it in field.walls], (-9, 3), (12, 1)
    points = [start, goal]
    for a, b in (ends[::way] for ends in walls for way in (1, -1)):
        dx, dy = ((p - q) * 0.025 / math.dist(a, b) for p, q in zip(a, b, strict=True))
        points += [(a[0] + dx - dy, a[1] + dy + dx), (a[0] + dx + dy, a[1] + dy - dx)]
    lines = shapely.MultiLineString(walls)
    legs = [(a, b) for a, b in permutations(points, 2) if lines.distance(shapely.LineString([a, b])) > 0.0245]
    best = dict.fromkeys(points, math.inf) | {start: 0}
    for _ in points:
        for a, b in legs:
            best[b] = min(best[b], best[a] + math.dist(a, b))
    assert field.distance(start, goal, by=thin) == pytest.approx(best[goal], abs=0.05)


@given(CROWDS, POINTS, st.integers(0, 15))
def test_the_tree_agrees_with_sorting(points, centre, radius):
    tree = Neighbours((point, index) for index, point in enumerate(points))
    squares = sorted(((x - centre[0]) ** 2 + (y - centre[1]) ** 2, index) for index, (x, y) in enumerate(points))
    assert [index for *_, index in tree.nearest(centre)] == [index for _, index in squares]
    assert [index for *_, index in tree.within(centre, radius)] == [i for square, i in squares if square <= radius**2]
    assert bool(tree) == bool(points)


@given(CROWDS, WALLS, POINTS)
def test_skipping_shadows_misses_no_observer(points, walls, eye):
    # The crowd stands mostly behind one more wall.
    field = sk.Field([sk.Wall(*ends) for ends in [*walls, ((15, -11), (15, 13))]])
    points = [(x + 30, y) for x, y in points]
    seen = seen_from_any(field, Neighbours((point, None) for point in points), eye)
    assert seen == any(field.in_sight(point, eye) for point in points)


def test_cover_is_the_best_zone_that_the_source_is_not_in():
    field = sk.Field(zones={"wood": sk.Zone((0, 0), 10, cover=1), "pit": sk.Zone((0, 0), 2, cover=2)})
    assert [field.cover_at((x, 0), (50, 0)) for x in (0, 2, 5, 10, 10.1)] == [2, 2, 1, 1, 0]
    assert (field.cover_at((5, 0), (8, 0)), field.cover_at((0, 0), (8, 0))) == (0, 2)


def test_a_squad_spreads_out_on_its_own_side_of_the_walls():
    squad = sk.squad("Guard", "blue", GUARD, (1, 1), count=6, walls=ROOM, tactics="hold")
    assert [(unit.name, unit.entity.name, unit.tactics) for unit in squad[::5]] == [
        ("Guard 1", "Guard 1", "hold"),
        ("Guard 6", "Guard 6", "hold"),
    ]
    assert [unit.at for unit in squad] == [(1, 1), (1, 3.5), (3.5, 1), (3.5, 3.5), (1, 6), (6, 1)]
    with pytest.raises(nt.InvalidValueError, match="no room for 17"):
        sk.squad("Guard", "blue", GUARD, (1, 1), count=17, walls=ROOM)


@given(POINTS, POINTS, POINTS, st.floats(0, 1))
def test_no_rounding_lets_anyone_step_onto_a_wall(a, b, start, share):
    assume(a != b)
    wall = sk.Wall((a[0] * 0.37, a[1] * 0.37), (b[0] * 0.37, b[1] * 0.37))
    on_it = tuple(one + (other - one) * share for one, other in zip(wall.start, wall.end, strict=True))
    assert sk.Field([wall]).route(start, on_it) is None


def test_points_may_be_lists():
    field = sk.Field([sk.Wall((5, -1), (5, 1))], {"pit": sk.Zone((0, 0), 1, cover=1)})
    assert (field.in_sight([0, 0], [9, 0]), field.can_stand([5, 0]), field.cover_at([0, 0], [9, 0])) == (
        False,
        False,
        1,
    )
    assert (field.distance([0, 0], [0, 4]), field.walk([0, 0], [0, 4], 2)) == (4, ((0, 2),))


@pytest.mark.parametrize("first", [(9.0, -0.0), (Fraction(9), Fraction(0))])
def test_a_way_holds_nothing_of_an_earlier_callers_numbers(first):
    def ways(field, goal):
        return field.route((0, 0), goal), field.walk((0, 0), goal, 99), field.approach((0, 0), goal, 1)

    fresh, used = (sk.Field([sk.Wall((5, -1), (5, 2))]) for _ in range(2))
    ways(used, first)
    assert repr(ways(used, (9, 0))) == repr(ways(fresh, (9, 0)))
    assert repr(used.walk((0, 0), (9, 0), 99)[-1]) == "(9, 0)"


@pytest.mark.parametrize("place", ["yard", "12", None, (1, 2, 3), ("1", "2")])
def test_a_route_to_what_is_no_point_is_refused(place):
    for ask in (WALL.route, WALL.distance, WALL.approach, lambda *ends: WALL.walk(*ends, 5)):
        for ends in (((0, 0), place), (place, (0, 0))):
            with pytest.raises(nt.InvalidValueError, match="must be a point"):
                ask(*ends)


def test_there_are_no_doors_on_no_route():
    room = sk.Field(ROOM)
    assert room.doors_on((5, 5), room.route((5, 5), (20, 5))) == ()
