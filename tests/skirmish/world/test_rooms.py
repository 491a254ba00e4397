"""Gaps, doorways, windows, shaped zones, rooms and secrets. The expected values are worked out by hand."""

import math

import pytest
from benchmarks.judging.maps import box, moved, turning
from skirmish.kit import ED, GUARD, JEEP, TANK, begun, blue, red, stepped

from neotroops import skirmish as sk
from neotroops.skirmish.world.field import hurled_to, way_into
from neotroops.skirmish.world.rooms import area_seen, rooms_seen, without_secrets

YARD = (-20, -20), (20, 20)
WEST, EAST = (-9, 0), (9, 0)
LAB = sk.Zone(corners=[(0, 0), (10, 10)], walled=True)


def split(gap, **more):
    """A yard that a wall cuts in two, but for a gap from y = 0 upwards."""
    return sk.Field([sk.Wall((0, -20), (0, 0)), sk.Wall((0, gap), (0, 20))], bounds=YARD, **more)


@pytest.mark.parametrize(("entity", "width"), [(GUARD, 0.5), (ED, 1), (JEEP, 2), (TANK, 3)])
def test_a_unit_passes_a_gap_of_its_width_and_none_that_is_narrower(entity, width):
    routes = [split(gap).route((-9, -7), (9, -7), by=red(entity)) for gap in (0.05, width - 0.01, width)]
    assert routes == [None, None, ((-width / 2, width / 2), (width / 2, width / 2), (9, -7))]
    assert split(0.05).in_sight((-9, 0.025), (9, 0.025))


@pytest.mark.parametrize("degrees", [0, 10, 30, 45, 60, 90])
@pytest.mark.parametrize(("gap", "passed"), [(2.99, False), (3, True), (3.2, True)])
def test_a_gap_is_as_wide_at_any_slant(degrees, gap, passed):
    x, y = gap * math.sin(math.radians(degrees)), gap * math.cos(math.radians(degrees))
    field = sk.Field([sk.Wall((0, -20), (0, 0)), sk.Wall((x, y), (x, 20))], bounds=YARD)
    assert (field.route(WEST, EAST, by=red(TANK)) is not None) == passed


@pytest.mark.parametrize(("gap", "passed"), [(0.3, False), (0.49, False), (0.5, True)])
def test_so_is_a_gap_by_the_bounds(gap, passed):
    field = sk.Field([sk.Wall((0, -20), (0, 20 - gap))], bounds=YARD)
    assert (field.route(WEST, EAST) is not None) == passed


@pytest.mark.parametrize(("short", "passed"), [(0.06, False), (0.3, False), (0.49, False), (0.5, True)])
def test_so_is_a_gap_beside_a_locked_door(short, passed):
    field = split(2, doors={"lab": sk.Door((0, 0), (0, 2 - short), locked=True)})
    for y in (0, 2 - short / 2):
        assert (field.route((-9, y), (9, y)) is not None) == passed
        assert (field.route((-9, y), (9, y), opening=True) is not None) == passed
    assert field.with_doors({"lab": field.doors["lab"].updated(blown=True)}).route(WEST, EAST)


@pytest.mark.parametrize("door", [False, True])
def test_nobody_passes_a_narrow_gap_by_stopping_in_it(door):
    field = split(1.3, doors={"lab": sk.Door((0, 0), (0, 1))}) if door else split(0.3)
    y = 1.15 if door else 0.15
    stops = [(x / 20, y + dy) for x in range(-8, 9) for dy in (-0.1, 0, 0.1)]
    assert any(field.route(WEST, it) for it in stops)
    assert not any(field.route(WEST, it) and field.route(it, EAST) for it in stops)


def test_a_wide_unit_needs_both_leaves_of_a_double_door():
    def field(second):
        return split(3, doors={"a": sk.Door((0, 0), (0, 1.5), open=True), "b": sk.Door((0, 1.5), (0, 3), open=second)})

    assert [field(it).route(WEST, EAST, by=red(JEEP)) is not None for it in (False, True)] == [False, True]
    assert field(False).route(WEST, EAST)


@pytest.mark.parametrize("entity", [GUARD, TANK])
@pytest.mark.parametrize("start", [(0.02, 5), (0.02, 0.02), (0.25, 5), (9.9, 9.99), (10.02, 10.02), (-0.02, 0)])
def test_a_unit_that_is_close_to_a_wall_walks_away_on_its_own_side(entity, start):
    field, inside = sk.Field(zones={"lab": LAB}), LAB.contains(start)
    assert [field.route(start, it, by=red(entity)) is not None for it in ((5, 5), (30, 5))] == [inside, not inside]


def test_a_unit_gets_out_of_a_wedge_or_a_slit_that_it_could_not_get_into():
    wedge = [sk.Wall((0, 0), (9, 2)), sk.Wall((0, 0), (9, -2))]
    slit = [sk.Wall((-9, 0.2), (1, 0.2)), sk.Wall((-9, -0.2), (1, -0.2))]
    for field in map(sk.Field, (wedge, slit)):
        assert (field.route((0.1, 0), (20, 0)), field.route((20, 0), (0.1, 0))) == (((20, 0),), None)


def test_nobody_is_hurled_through_a_slit():
    assert hurled_to(split(0.1), (-2, 0.05), (3, 0.05), 0.5)[0] <= 0
    assert hurled_to(split(1), (-2, 0.5), (3, 0.5), 0.5) == (3, 0.5)


@pytest.mark.parametrize("degrees", [0, 37])
@pytest.mark.parametrize("ends", [[(0, 4), (0, 6)], [(0.06, 4), (0.06, 6)], [(-0.05, 6), (0.04, 4)]])
def test_a_door_on_an_uncut_wall_makes_a_doorway(ends, degrees):
    move = turning(degrees)
    walls, outside, inside = [moved(it, move) for it in box(0, 0, 10, 10)], move((-1, 5)), move((5, 5))
    doors = {"lab": moved(sk.Door(*ends), move)}
    battle = begun(red(at=outside), blue(at=move((90, 5))), walls=walls, doors=doors)
    assert battle.scenario.field.route(outside, inside) is None
    assert not any(battle.scenario.field.in_sight(move((-1, y / 50)), inside) for y in range(150, 350))
    opened = stepped(battle, sk.Order("R", "open", door="lab"))
    assert stepped(opened, sk.Order("R", "move", to=inside)).unit("R").at == inside


def test_a_door_leaves_a_wall_that_it_only_meets_or_stands_near():
    for wall in (sk.Wall((-9, 5), (9, 5)), sk.Wall((0.5, 0), (0.5, 10))):
        field = sk.Field([wall], doors={"lab": sk.Door((0, 4), (0, 6), open=True)})
        assert not field.in_sight((-2, 4.5), (2, 5.5))


def test_a_window_stops_movement_and_not_sight():
    field = sk.Field([sk.Wall((0, 4), (0, 6), window=True)], {"lab": LAB})
    assert [field.in_sight((-5, y), (5, y)) for y in (3, 5, 7)] == [False, True, False]
    assert field.route((-5, 5), (5, 5), by=red(GUARD.updated(flies=True))) is None
    assert not field.can_stand((0, 5)) and field.cover_at((1, 5), (-5, 5)) == 0


def test_a_rectangle_has_a_middle_and_holds_its_edges():
    zone = sk.Zone(corners=[(12, 0), (0, 4)])
    assert (zone.at, zone.radius, zone.corners) == ((6, 2), 2, ((0, 0), (12, 0), (12, 4), (0, 4)))
    assert [zone.contains(it) for it in ((0, 0), (12, 1), (12.01, 1))] == [True, True, False]
    assert zone.updated(corners=[(0, 0), (2, 2)]).at == (1, 1) and zone.updated(cover=1).at == (6, 2)


def test_the_middle_of_a_horseshoe_is_inside_it():
    zone = sk.Zone(corners=[(0, 0), (9, 0), (9, 9), (7, 9), (7, 2), (2, 2), (2, 9), (0, 9)])
    assert zone.contains(zone.at) and 0.8 < zone.radius <= 1.2 and not zone.contains((4.5, 4))


def test_a_line_crosses_a_zone_with_neither_end_in_it():
    lines = [((-5, 5), (15, 5)), ((-5, 11), (15, 11)), ((5, 5), (5, 5)), ((-5, 5), (-1, 5))]
    for zone in (LAB, sk.Zone((5, 5), 5)):
        assert [zone.crossed_by(*it) for it in lines] == [True, False, True, False]


def test_a_polygon_is_entered_by_its_nearest_part_even_if_its_middle_is_sealed_off():
    hall = sk.Zone(corners=[(0, 0), (40, 4)])
    vault = sk.Field(box(15, -1, 25, 5))
    assert way_into(vault, (2, -9), hall) == (2, 0.05)
    assert way_into(vault, (2, 2), hall) == (2, 2)
    assert way_into(sk.Field(box(-1, -1, 41, 5)), (2, -9), hall) is None
    walled = sk.Field(zones={"lab": LAB}, doors={"lab": sk.Door((10, 4), (10, 6), open=True)})
    assert math.dist(way_into(walled, (-5, 2), LAB), (10, 4.25)) < 0.3


def suite(hall=False, vault=False):
    """Three rooms of 10 m by 10 m in a row, with doors between them."""
    zones = {str(x): sk.Zone(corners=[(x, 0), (x + 10, 10)], walled=True) for x in (0, 10, 20)}
    doors = {"hall": sk.Door((10, 4), (10, 6), open=hall), "vault": sk.Door((20, 4), (20, 6), open=vault)}
    return sk.Field(zones=zones, doors=doors)


@pytest.mark.parametrize(
    ("doors", "eye", "rooms"),
    [((False, True), (5, 5), 1), ((True, False), (5, 5), 2), ((True, True), (5, 5), 3), ((True, True), (9, 1), 2)],
)
def test_an_eye_sees_into_the_rooms_whose_open_doors_are_in_sight(doors, eye, rooms):
    field = suite(*doors)
    seen = rooms_seen(field, [eye], ())
    assert [x // 10 for x, _ in seen] == [*range(rooms)]
    assert rooms_seen(suite(), [eye], seen) == seen


def test_an_eye_sees_in_through_a_window():
    field = suite().updated(walls=[sk.Wall((14, 0), (16, 0), window=True)])
    assert [len(rooms_seen(field, [eye], ())) for eye in ((15, -5), (15, 15))] == [2, 1]


def test_walls_cut_off_the_area_that_is_seen():
    assert area_seen(suite(), (5, 5), 30).area == pytest.approx(100)
    # Through the door, a wedge that is 2 m wide at 5 m and 6 m wide at 15 m. Its walls reach 1 cm into the doorway.
    assert area_seen(suite(hall=True), (5, 5), 30).area == pytest.approx(100 + 40 * 0.99)
    assert area_seen(sk.Field(), (5, 5), 2).area == pytest.approx(4 * math.pi, rel=0.01)


def test_a_secret_door_becomes_a_wall_without_a_seam():
    whole = sk.Field([sk.Wall((0, -20), (0, 20))], bounds=YARD)
    stash = {"stash": sk.Door((0, 0), (0, 2), secret=True)}
    assert without_secrets(split(2, doors=stash), ["stash"], []) == whole
    assert without_secrets(whole.updated(doors=stash), ["stash"], []) == whole


def test_a_secret_zone_leaves_its_walls():
    known = without_secrets(sk.Field(zones={"lab": LAB}), [], ["lab"])
    assert not known.zones and known.route((-5, 5), (5, 5)) is None
