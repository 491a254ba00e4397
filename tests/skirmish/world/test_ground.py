"""Heights, doors and bounds, against hand geometry and a search of a fine grid in whole numbers."""

import heapq
import math
import pickle
import random
from itertools import pairwise, product

import numpy as np
import pytest
from benchmarks.judging.maps import box, building, moved, scattered, turning
from hypothesis import given
from hypothesis import strategies as st
from skirmish.kit import ENTITIES, GUARD, TANK, red, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish.world.field import as_far_as, door_face, hurled_to, in_doorway, open_between, routes
from neotroops.skirmish.world.sight import Barriers, Screens, as_array

# The guard jumps 2 m, and so clears 67 cm. The varan jumps 7 m.
WALKER, JUMPER, FLYER = red(GUARD), red(varan()), red(ENTITIES["combat copter"].updated(width=0.5))
CLEARS = [(None, 0), (red(TANK.updated(width=0.5)), 0), (WALKER, 2 / 3), (JUMPER, 7 / 3), (FLYER, 1000)]
SIZE = 7


def length(start, path):
    return sum(math.dist(*leg) for leg in pairwise([start, *path]))


def touches(a, b, c, d):
    """The schoolbook test of two segments."""

    def turn(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    if any(max(a[i], b[i]) < min(c[i], d[i]) or max(c[i], d[i]) < min(a[i], b[i]) for i in (0, 1)):
        return False
    return turn(a, b, c) * turn(a, b, d) <= 0 and turn(c, d, a) * turn(c, d, b) <= 0


def in_line(one, other):
    return any(one.start[axis] == one.end[axis] == other.start[axis] == other.end[axis] for axis in (0, 1))


def yard(seed):
    """Walls and doors on whole metres inside bounds, a mover, what stops it, and a source of places between them."""
    rng = random.Random(seed)

    def ends():
        across, (low, high) = rng.randint(1, SIZE - 1), sorted(rng.sample([0, SIZE, *range(SIZE + 1)], 2))
        high += low == high
        return rng.choice([((across, low), (across, high)), ((low, across), (high, across))])

    walls = [sk.Wall(*ends(), height=rng.choice([None, None, 0.5, 1, 2, 3])) for _ in range(rng.randint(2, 7))]
    states = [{}, {"open": True}, {"locked": True}, {"locked": True, "blown": True}]
    doors = {f"d{n}": sk.Door(*ends(), **rng.choice(states)) for n in range(rng.randint(0, 3))}
    by, clears = rng.choice(CLEARS)
    # A door would cut a wall that it lay on.
    walls = [it for it in walls if not any(in_line(it, door) for door in doors.values())]
    stops = [it for it in walls if it.height is None or it.height > clears]
    stops += [it for it in doors.values() if it.state in ("shut", "locked")]
    field = sk.Field(walls, doors=doors, bounds=((0, 0), (SIZE, SIZE)))
    return field, by, stops, lambda: (rng.randrange(2 * SIZE) / 2 + 0.25, rng.randrange(2 * SIZE) / 2 + 0.25)


def grid_search(stops, start):
    """Metres to each point of a half-metre grid, by a king's and a knight's moves. Quarters are exact in floats."""
    steps = [(x / 2, y / 2) for x, y in product(range(-2, 3), repeat=2) if math.gcd(x, y) == 1]
    stops, found, heap = [(it.start, it.end) for it in stops], {}, [(0, start)]
    while heap:
        metres, here = heapq.heappop(heap)
        if here not in found:
            found[here] = metres
            for dx, dy in steps:
                to = here[0] + dx, here[1] + dy
                if (
                    to not in found
                    and min(to) > 0
                    and max(to) < SIZE
                    and not any(touches(here, to, *it) for it in stops)
                ):
                    heapq.heappush(heap, (metres + math.hypot(dx, dy), to))
    return found


@pytest.mark.parametrize("seed", range(40))
def test_routes_agree_with_a_grid_search(seed):
    field, by, stops, place = yard(seed)
    start, goals = place(), [place() for _ in range(12)]
    oracle = grid_search(stops, start)
    for goal in goals:
        route, metres = field.route(start, goal, by=by), field.distance(start, goal, by=by)
        assert (route is not None) == (metres < math.inf) == (goal in oracle)
        if route:
            assert not any(touches(*leg, it.start, it.end) for leg in pairwise([start, *route]) for it in stops)
            assert length(start, route) == pytest.approx(metres)
            # The grid is up to 3% longer than a taut string, and shaves corners that a route gives room.
            assert oracle[goal] / 1.03 - 0.6 * (len(route) - 1) <= metres <= oracle[goal] + 0.3 * len(route)
    ranked = list(field.nearest(start, goals, by=by))
    assert sorted(place for _, place in ranked) == sorted(it for it in goals if it in oracle)
    assert [it for it, _ in ranked] == pytest.approx(sorted(field.distance(start, it, by=by) for _, it in ranked))
    for x, y in goals:
        # Centred where walls run. With this radius, no part of a square metre is too small to hold a grid point.
        centre, radius = (round(x), round(y)), 1.3
        within = [metres for point, metres in oracle.items() if math.dist(point, centre) <= radius]
        found = field.approach(start, centre, radius, by=by)
        assert (found is not None) == bool(within)
        if found:
            assert math.dist(found, centre) <= radius and field.can_stand(found)
            assert field.distance(start, found, by=by) <= min(within) + 0.5


@given(st.integers(0, 10_000), st.booleans(), st.sampled_from([0.25, 0.75, 1.25, 2.75, 30]))
def test_nobody_walks_through_what_stops_them_or_ends_on_a_wall(seed, opening, metres):
    field, by, stops, place = yard(seed)
    for _ in range(10):
        start = place()
        path = field.walk(start, place(), metres, by=by, opening=opening)
        assert not any(touches(*leg, it.start, it.end) for leg in pairwise([start, *path]) for it in stops)
        assert length(start, path) <= metres + 1e-9
        assert all(0 <= x <= SIZE and 0 <= y <= SIZE for x, y in path)
        assert not any(touches(end, end, it.start, it.end) for end in path[-1:] for it in field.walls)


@pytest.mark.parametrize(("seed", "degrees", "mirrored"), [(1, 0, True), (3, 90, False), (4, 37, True), (7, 2, False)])
def test_no_answer_depends_on_the_compass_the_order_of_walls_or_earlier_questions(seed, degrees, mirrored):
    walls, _, rooms = building(seed)
    rng, move = random.Random(seed), turning(degrees, mirrored, (13, -700))
    # One post off every axis tells left from right.
    walls.append(sk.Wall((-7, -3), (-6, -3)))
    flipped = [sk.Wall(move(it.end), move(it.start)) for it in rng.sample(walls, len(walls))]
    field, other = sk.Field(walls), sk.Field(flipped)
    middles = [((left + right) / 2, (bottom + top) / 2) for left, bottom, right, top in rooms]
    start, goal = rng.choice(middles), rng.choice(middles)
    for elsewhere in middles[:4]:
        other.route(move(elsewhere), move(goal))
    assert other.route(move(start), move(goal)) == sk.Field(flipped).route(move(start), move(goal))
    assert [pytest.approx(move(it)) for it in field.route(start, goal)] == list(other.route(move(start), move(goal)))
    assert other.approach(move(start), move(goal), 3) == pytest.approx(move(field.approach(start, goal, 3)))
    ranked = [it for _, it in other.nearest(move(start), map(move, reversed(middles)))]
    assert ranked == [move(it) for _, it in field.nearest(start, middles)]


@pytest.mark.parametrize("degrees", [0, 90, 180, 33])
def test_a_tie_goes_by_the_lie_of_the_land_and_else_to_the_right(degrees):
    move = turning(degrees)
    wall, west, east = moved(sk.Wall((0, -15), (0, 15)), move), move((-60, 0)), move((60, 0))
    assert sk.Field([wall]).route(west, east)[0] == pytest.approx(move((-0.25, -15.25)))
    assert sk.Field([wall]).route(east, west)[0] == pytest.approx(move((0.25, 15.25)))
    wooded = sk.Field([wall], {"wood": sk.Zone(move((0, 40)), 5, cover=1)})
    assert wooded.route(west, east)[0] == pytest.approx(move((-0.25, 15.25)))
    assert wooded.route(east, west)[0] == pytest.approx(move((0.25, 15.25)))


@pytest.mark.parametrize("seed", range(6))
def test_the_index_and_the_sectors_agree_with_testing_every_wall(seed):
    rng = random.Random(seed)
    walls = [(it.start, it.end) for it in [*building(seed)[0], *scattered(seed, 40 * seed, 90)]]
    eye, *points = [(rng.uniform(-60, 60), rng.uniform(-60, 60)) for _ in range(150)]
    stopped = [{index for index, wall in enumerate(walls) if touches(eye, point, *wall)} for point in points]
    barriers = Barriers(walls)
    assert [{wall for _, wall in barriers.met(eye, it)} for it in points] == stopped
    assert [barriers.clear(eye, it) for it in points] == [not it for it in stopped]
    seen = Screens(as_array(walls)).visible(eye, np.array(points))
    assert seen.tolist() == [index for index, it in enumerate(stopped) if not it]


def across(height, **more):
    return sk.Field([sk.Wall((10, -5), (10, 5), height=height)], **more)


@pytest.mark.parametrize(
    ("height", "passed_by"), [(None, []), (2.34, [FLYER]), (7 / 3, [JUMPER, FLYER]), (0.6, [WALKER, JUMPER, FLYER])]
)
def test_flyers_pass_a_wall_with_a_height_and_so_does_a_jump_of_three_times_it(height, passed_by):
    assert [by for by, _ in CLEARS if across(height).route((0, 0), (20, 0), by=by) == ((20, 0),)] == passed_by


def test_a_walk_that_would_end_on_a_low_wall_stops_short_or_beside_it():
    assert across(1).walk((0, 0), (20, 0), 10, by=JUMPER) == ((9.75, 0),)
    assert across(1).walk((10, -6), (10, 20), 5, by=JUMPER) == ((10.125, -1.25),)
    assert across(1).route((0, 0), (10, 0), by=FLYER) is None


def test_a_low_wall_blocks_no_sight_and_covers_those_just_behind_it():
    low, high = across(1.49), across(1.5)
    assert (low.in_sight((0, 0), (20, 0)), high.in_sight((0, 0), (20, 0))) == (True, False)
    assert [low.cover_at((x, 0), (0, 0)) for x in (9, 11, 12, 12.1)] == [0, 1, 1, 0]
    assert [low.cover_at((11, 0), source) for source in ((11, 30), (30, 0), None)] == [0, 0, 1]
    assert across(1, zones={"pit": sk.Zone((11, 0), 1, cover=2)}).cover_at((11, 0), (0, 0)) == 2
    assert high.cover_at((11, 0), (0, 0)) == 0
    assert not open_between(low, (0, 0), (20, 0))
    assert (as_far_as(low, (0, 0), (20, 0)), hurled_to(low, (0, 0), (20, 0))) == ((20, 0), (9.75, 0))


def test_the_numbers_are_the_rules():
    rules = nt.STANDARD.updated(
        skirmish={"low_wall": 3, "wall_cover": 2, "behind_wall": 5}, movement={"jump_length_per_height": 1}
    )
    field = across(2, rules=rules)
    assert field.in_sight((0, 0), (14, 0)) and field.cover_at((14, 0), (0, 0)) == 2
    assert field.distance((0, 0), (14, 0), by=WALKER) == 14


def lab(**door):
    """A room from (0, 0) to (10, 10), with a door in the middle of its west wall."""
    walls = [*box(0, 0, 10, 10)[:3], sk.Wall((0, 0), (0, 4)), sk.Wall((0, 6), (0, 10))]
    return sk.Field(walls, doors={"Lab": sk.Door((0, 4), (0, 6), **door)})


@pytest.mark.parametrize(
    ("door", "state", "walker", "hacker"),
    [
        ({"open": True}, "open", 10, 10),
        ({"locked": True, "blown": True}, "blown", 10, 10),
        ({}, "shut", 20, 20),
        ({"locked": True, "turns": 3}, "locked", math.inf, 40),
        ({"locked": True, "hackable": False}, "locked", math.inf, math.inf),
        ({"locked": True, "keys": ["RED"]}, "locked", 20, 20),
        ({"locked": True, "keys": ["r"]}, "locked", 20, 20),
        ({"locked": True, "keys": ["blue"]}, "locked", math.inf, 30),
    ],
)
def test_a_closed_door_is_a_wall_but_to_those_who_plan_to_open_it(door, state, walker, hacker):
    field, outside, inside = lab(**door), (-5, 5), (5, 5)
    assert field.doors["lab"].state == state
    passable = state in ("open", "blown")
    assert field.in_sight(outside, inside) == field.can_stand((0, 5)) == passable
    assert (field.route(outside, inside, by=FLYER) is not None) == passable
    assert [field.distance(outside, inside, by=by, opening=True) for by in (WALKER, JUMPER)] == [walker, hacker]


def test_a_walk_stops_at_a_closed_door_and_a_route_names_its_doors():
    field = lab()
    field = field.updated(doors={**field.doors, "inner": sk.Door((3, 0), (3, 10))})
    assert field.walk((-5, 5), (5, 5), 30, opening=True) == ((-0.25, 5),)
    assert field.walk((-0.25, 5), (5, 5), 30, opening=True) == ()
    assert field.doors_on((-5, 9), field.route((-5, 9), (5, 9), opening=True)) == ("Lab", "inner")
    assert field.doors_on((5, 5), [(-5, 5)]) == ("inner", "Lab")
    assert field.doors_on((5, 5), [(9, 9)]) == ()


@pytest.mark.parametrize(("half", "doors"), [(5, ()), (15, ("gate",))])
def test_a_short_way_round_beats_opening_a_door(half, doors):
    field = sk.Field(doors={"gate": sk.Door((0, -half), (0, half))})
    assert field.doors_on((-5, 0), field.route((-5, 0), (5, 0), opening=True)) == doors


def test_a_field_with_other_doors_is_the_field_built_with_them():
    shut, built = lab(), lab(open=True)
    assert shut.route((-5, 9), (5, 9)) is None
    opened = shut.with_doors({"lab": built.doors["lab"]})
    assert opened == built == pickle.loads(pickle.dumps(opened)) and hash(opened) == hash(built) != hash(shut)
    assert opened.route((-5, 9), (5, 9)) == built.route((-5, 9), (5, 9)) == ((-0.25, 5.75), (0.25, 5.75), (5, 9))
    assert routes(opened, None, opening=False).floor is routes(shut, None, opening=True).floor
    assert shut.route((-5, 9), (5, 9)) is None


def test_what_blows_a_door():
    field, he = lab(), nt.STANDARD.warheads["he"]
    attacks = [
        nt.Explosion(6, 4),
        nt.Explosion(1, 5),
        he.grenade,
        he.charge,
        nt.Explosion(4, 9, kind="electric", radius=3),
    ]
    assert [field.blows("lab", it) for it in attacks] == [False, True, False, True, False]
    # The cloud of a 5/8 does 6 at its centre and 1 at 4 m, so 4.5 at 1.2 m.
    assert [field.blows("lab", he.charge, (-x, 5)) for x in (0, 1, 1.2, 1.3, 5)] == [True, True, True, False, False]
    assert [lab(strength=it).blows("lab", he.charge, (-1, 5)) for it in (8, 9)] == [True, False]
    screened = field.updated(walls=[*field.walls, sk.Wall((-0.5, 0), (-0.5, 10))])
    assert not screened.blows("lab", he.charge, (-1, 5)) and not lab(blown=True).blows("lab", he.charge)


def test_a_door_has_a_face_on_each_side_and_a_doorway():
    field = lab()
    assert [door_face(field, (x, 5), "lab") for x in (-5, 5, 15)] == [(-0.02, 5), (0.02, 5), None]
    assert [in_doorway(field, at, "lab") for at in ((0, 5), (0.25, 5), (0, 7))] == [True, False, False]


def test_only_given_bounds_confine():
    wall = sk.Wall((10, 0), (10, 20))
    free, penned = sk.Field([wall]), sk.Field([wall], bounds=((30, 0), (0, 25)))
    assert penned.bounds == ((0, 0), (30, 25))
    assert (free.route((5, 1), (15, 1))[0], penned.route((5, 1), (15, 1))[0]) == ((9.75, -0.25), (9.75, 20.25))
    assert penned.route((5, 1), (-1, 1)) is None and free.route((5, 1), (-1, 1)) == ((-1, 1),)
    assert hurled_to(penned, (5, 1), (-9, 1)) == pytest.approx((0.25, 1))
    assert penned.approach((5, 22), (33, 22), 4) == pytest.approx((29.05, 22))


def test_a_zone_centred_on_a_wall_is_entered():
    field = sk.Field([sk.Wall((40, -20), (40, 20)), sk.Wall((20, -3), (20, 3))])
    assert field.route((0, 0), (40, 0)) is field.approach((0, 0), (40, 0)) is None
    x, y = field.approach((0, 0), (40, 0), 3)
    assert x < 40 and 2.9 < math.dist((x, y), (40, 0)) < 3
    assert field.approach((39, 0), (40, 0), 3) == (39, 0)
    assert sk.Field(box(30, -10, 50, 10)).approach((0, 0), (40, 0), 9) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sk.Wall((0, 0), (1, 0), height=0), "height"),
        (lambda: sk.Door((0, 0), (0, 0)), "1 cm apart"),
        (lambda: sk.Door((0, 0), (1, 0), locked=True, open=True), "both"),
        (lambda: sk.Field(bounds=((0, 0), (9, 0))), "opposite corners"),
        (lambda: sk.Field(doors={f"d{n}": sk.Door((n, 0), (n, 1)) for n in range(301)}), "300 at most"),
        (lambda: sk.Field([sk.Wall((n, 0), (n, 1)) for n in range(2001)]), "2,000 at most"),
        (lambda: sk.Zone(), "`at` and `radius` for a circle"),
        (lambda: sk.Zone((0, 0), 1, walled=True), "needs `corners`"),
        (lambda: sk.Zone(corners=[(0, 0), (0, 5)]), "two opposite corners"),
        (lambda: sk.Zone(corners=[(0, 0), (5, 5), (5, 0), (0, 5)]), "without crossing"),
        (lambda: sk.Zone((9, 9), 1, corners=[(0, 0), (5, 5)]), "leave them out"),
        (lambda: lab().with_doors({"lab": sk.Door((0, 0), (1, 0))}), "must stay where it is"),
        (lambda: lab().blows("lob", nt.Explosion(5, 8)), "Lab"),
        (lambda: lab().blows("lab", "charge"), "Explosion"),
        (lambda: lab().route((1, 1), (2, 2), by=GUARD), "a Unit or a Contact"),
        (lambda: lab().approach((1, 1), (2, 2), -1), "within"),
    ],
)
def test_bad_ground_and_bad_questions_are_refused(call, message):
    with pytest.raises(nt.NeoTroopsError, match=message):
        call()
