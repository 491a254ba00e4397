"""The field: what can be seen, and who can go where."""

# ruff: noqa: SLF001 - the functions below are the parts of Field that users do not see

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise, repeat
from math import inf
from typing import Any, Protocol, Self

import attrs

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import instance, number, refusal
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.model.stats import PERSON as PERSON
from neotroops.skirmish.world import geometry
from neotroops.skirmish.world.geometry import (
    Neighbours,
    Point,
    Segment,
    beside,
    closest,
    distance,
    on_the_plane,
    rounded,
    toward,
)
from neotroops.skirmish.world.layout import Layout, floor_for, layout_of
from neotroops.skirmish.world.routes import Routes, Tolls
from neotroops.skirmish.world.sight import Barriers, Screens, as_array
from neotroops.skirmish.world.terrain import (
    MOST_DOORS,
    MOST_WALLS,
    OVERLAP,
    Bounds,
    Door,
    Wall,
    Zone,
    edges,
    inside,
    lengthened,
    lowest_first,
)

# Metres short of a wall or a door at which a move or a throw stops.
CLEARANCE = 0.25
# A route into a circle ends this far inside it, and this far from a wall that cuts it.
_WELL_INSIDE = 0.05
_PLANE = (-geometry.FURTHEST, -geometry.FURTHEST), (geometry.FURTHEST, geometry.FURTHEST)


class Mover(Protocol):
    """A Unit, or a Contact."""

    @property
    def name(self) -> str: ...
    @property
    def side(self) -> str: ...
    @property
    def entity(self) -> Entity: ...


@frozen
class Field(Value):
    """The walls, zones, doors and bounds of a scenario, and the questions that tactics ask of them.

    A route is found `by` a unit or a contact: through the gaps that it fits, and over the walls that it can jump or
    fly. By default it is for somebody 0.5 m wide who cannot jump. With `opening`, it may also lead through the closed
    doors that the unit can open or hack, and each turn spent on one counts as the rules' `door_detour` in metres.
    """

    walls: Sequence[Wall] = ()
    zones: Mapping[str, Zone] = attrs.field(default=Catalog())
    doors: Mapping[str, Door] = attrs.field(default=Catalog())
    bounds: Bounds | None = attrs.field(default=None, converter=lowest_first)
    rules: Ruleset | None = None

    def _faults(self) -> Iterator[str | Fault]:
        if len(self.doors) > MOST_DOORS:
            yield Fault(("doors",), f"may be {MOST_DOORS} at most, not {len(self.doors):,}")
        if (walls := len(self.walls) + sum(len(it.corners) for it in self.zones.values() if it.walled)) > MOST_WALLS:
            yield Fault(("walls",), f"may be {MOST_WALLS:,} at most, with those of walled zones, not {walls:,}")

    @cached_property
    def _names(self) -> list[str]:
        """The doors, in the order in which the layout numbers them."""
        return sorted(self.doors, key=normal)

    @cached_property
    def _layout(self) -> Layout:
        doorways = tuple((self.doors[name].start, self.doors[name].end) for name in self._names)
        zones, low = tuple(self.zones.values()), (self.rules or STANDARD).skirmish.low_wall
        return layout_of(tuple(self.walls), zones, doorways, self.bounds, low)

    @cached_property
    def _locks(self) -> dict[Door, int]:
        """The masks of the closed doors, for each kind of lock."""
        locks: dict[Door, int] = {}
        for number_, door in enumerate(self.doors[name] for name in self._names):
            if door.closed:
                kind = unchecked_copy(door, start=(0, 0), end=(0, 1))
                locks[kind] = locks.get(kind, 0) | 1 << number_
        return locks

    @cached_property
    def _tolls(self) -> Tolls:
        return Tolls(closed := sum(self._locks.values()), closed)

    @cached_property
    def _sight(self) -> Barriers:
        return self._layout.barriers.only(self._layout.opaque | self._tolls.closed)

    @cached_property
    def _sight_walls(self) -> Screens:
        return Screens(as_array(self._sight.segments()))

    @cached_property
    def _solid(self) -> Barriers:
        return self._layout.barriers.only(self._layout.solid | self._tolls.closed)

    @cached_property
    def _closed(self) -> Barriers:
        return self._layout.barriers.only(self._tolls.closed)

    @cached_property
    def _cover(self) -> list[Zone]:
        return [zone for zone in self.zones.values() if zone.cover]

    @cached_property
    def _tight(self) -> list[Zone]:
        return [zone for zone in self.zones.values() if zone.tight]

    def _routes(self, by: Mover | None, opening: bool) -> Routes:
        if by is not None and not hasattr(by, "entity"):
            raise refusal("by", "a Unit or a Contact", by)
        plan, tolls, rules, cleared = self._layout, self._tolls, self.rules or STANDARD, 0
        if by is not None and plan.heights:
            height = inf if by.entity.flies else by.entity.jump / rules.movement.jump_length_per_height
            cleared = bisect_right(plan.heights, height + 1e-9)
        if opening and tolls.closed:
            prices = [(doors, turns_to_open(it, by) * rules.skirmish.door_detour) for it, doors in self._locks.items()]
            barred = sum(doors for doors, price in prices if price == inf)
            tolls = Tolls(tolls.closed, barred, tuple([it for it in prices if it[1] < inf]))
        return Routes(floor_for(plan, cleared, PERSON if by is None else by.entity.width), tolls, plan.bearings)

    def with_doors(self, doors: Mapping[str, Door]) -> Self:
        """The field with some of its doors in another state. The floor plan is not worked out again."""
        if not isinstance(doors, Mapping):
            raise refusal("doors", "a mapping of names to doors", doors)
        for name, door in doors.items():
            was = look_up("door", name, self.doors)
            if (instance("doors", door, Door).start, door.end) != (was.start, was.end):
                raise InvalidValueError(f"the door {name!r} must stay where it is")
        given = Catalog(doors.items())
        now = Catalog((name, given.get(name, door)) for name, door in self.doors.items())
        return unchecked_copy(self, doors=now, _names=self._names, _layout=self._layout) if doors else self

    def in_sight(self, a: Point, b: Point) -> bool:
        """Whether there is a line of sight: no closed door lies between two points, and no wall but a low one."""
        return self._sight.clear((a[0], a[1]), (b[0], b[1]))

    def can_stand(self, point: Point) -> bool:
        """Whether a point is within the bounds, and on no wall or closed door."""
        point = point[0], point[1]
        return inside(self.bounds or _PLANE, point) and self._solid.clear(point, point)

    def cover_at(self, point: Point, source: Point | None = None) -> int:
        """The best cover at a point, from a zone or a low wall, against a shot or a blast from `source`."""
        best, low = 0, self._layout.low
        for zone in self._cover:
            if zone.cover > best and zone.contains(point) and not (source and zone.contains(source)):
                best = zone.cover
        if low and (numbers := (self.rules or STANDARD).skirmish).wall_cover > best:
            for a, b in low.around(point, numbers.behind_wall):
                behind = distance(point, closest(point, a, b)) <= numbers.behind_wall + 1e-9
                if behind and (not source or geometry.crossing(point, source, *lengthened(a, b)) is not None):
                    return numbers.wall_cover
        return best

    def route(
        self, start: Point, goal: Point, *, by: Mover | None = None, opening: bool = False
    ) -> tuple[Point, ...] | None:
        """The corners of the shortest route, ending with the goal, or None if there is no route."""
        ways = self._routes(by, opening)
        way = ways.way(_plain(start), end) if self.can_stand(end := _plain(goal)) else None
        return way and (*way[:-1], (goal[0], goal[1]))

    def distance(self, start: Point, goal: Point, *, by: Mover | None = None, opening: bool = False) -> float:
        """The metres of the `route`, or infinity if there is none."""
        ways = self._routes(by, opening)
        return ways.cost(_plain(start), end) if self.can_stand(end := _plain(goal)) else inf

    def nearest(
        self, start: Point, places: Iterable[Point], *, by: Mover | None = None, opening: bool = False
    ) -> Iterator[tuple[float, Point]]:
        """(`distance`, place) for each place that can be reached, nearest first. Taking only the first few is quick."""
        plain = [*map(_plain, places := [*_several("places", places)])]
        given = {key: (x, y) for key, (x, y) in zip(plain, places, strict=True)}
        found = self._routes(by, opening).nearest(_plain(start), plain)
        return ((metres, given[place]) for metres, place in found if self.can_stand(place))

    def approach(
        self, start: Point, goal: Point, within: float = 0, *, by: Mover | None = None, opening: bool = False
    ) -> Point | None:
        """The place `within` so many metres of a goal that is nearest by route, or None if none can be reached.

        `approach(unit.at, zone.at, zone.radius, by=unit)` enters a zone, even one that is centred on a wall.
        """
        near = distance(_plain(start), _plain(goal)) <= number("within", within, 0)
        start, goal = (start[0], start[1]), (goal[0], goal[1])
        if near:
            return start
        radius = within - min(_WELL_INSIDE, within / 10)
        if not within:
            return goal if self.distance(start, goal, by=by, opening=opening) < inf else None
        rim = partial(_round, self, goal, start, radius)
        return _entered(self, start, lambda it: toward(goal, it, radius), rim, by, opening)

    def walk(
        self, start: Point, goal: Point, metres: float, *, by: Mover | None = None, opening: bool = False
    ) -> tuple[Point, ...]:
        """The part of the `route` that so many metres cover. It is empty if there is no route, or nowhere to go.

        It stops just short of a closed door, and never on top of a wall.
        """
        route, path = self.route(start, goal, by=by, opening=opening), [start := (start[0], start[1])]
        for corner in route or ():
            if metres <= 1e-9 or not (leg := distance(path[-1], corner)):
                break
            path.append(corner if leg <= metres + 1e-9 else rounded(toward(path[-1], corner, metres)))
            metres -= leg
        path[1:] = up_to_a_door(self, start, tuple(path[1:])) if opening else path[1:]
        while len(path) > 1 and not self.can_stand(path[-1]):  # It would end on a wall that it is jumping.
            end, last = path.pop(), path[-1]
            back = toward(end, last, min(CLEARANCE, distance(last, end) / 2))
            for stop in map(rounded, (back, *beside(back, end, min(CLEARANCE, distance(back, end)) / 2))):
                if self.can_stand(stop) and self._routes(by, False).straight(last, stop) < inf:
                    return (*path[1:], stop)
        return tuple(path[1:])

    def doors_on(self, start: Point, route: Iterable[Point] | None) -> tuple[str, ...]:
        """The names of the doors, open or not, that a route from `start` passes, in order."""
        doorways = self._layout.barriers.only((1 << len(self.doors)) - 1)
        legs = pairwise(map(_plain, (start, *_several("route", route or ()))))
        return tuple(dict.fromkeys(self._names[it] for leg in legs for _, it in doorways.met(*leg)))

    def blows(self, door: str, blast: Explosion, at: Point | None = None) -> bool:
        """Whether an explosion blows a door open: `at` a spot, or else on the door itself."""
        struck, rules = look_up("door", door, self.doors), self.rules or STANDARD
        hit: Hit | None = instance("blast", blast, Explosion).direct_hit
        metres = distance(at, struck.nearest(at)) if at else 0
        if at and metres > rules.skirmish.door_blast:
            hit = blast.cloud_hit_at(metres, tight=is_tight(self, at), rules=rules)
        if not hit or hit.kind == "electric" or hit.damage < (struck.strength or rules.skirmish.door_strength):
            return False
        return not struck.blown and (not at or metres <= OVERLAP or sees_door(self, at, door))


def _several(what: str, points: Iterable[Point]) -> Iterable[Point]:
    if not isinstance(points, Iterable):
        raise refusal(what, "a list of points", points)
    return points


def _plain(point: Point) -> Point:
    """Routes are cached for all equal points, so none may hold the first caller's own kind of number, or its -0.0."""
    try:
        x, y = point
        return float(x + 0.0), float(y + 0.0)
    except (TypeError, ValueError):
        raise refusal("place", "a point such as (3, 4)", point) from None


def _entered(
    field: Field,
    start: Point,
    facing: Callable[[Point], Point],
    rim: Callable[[], Iterable[Point]],
    by: Mover | None,
    opening: bool,
) -> Point | None:
    """The nearest place of an area. It is `facing` the last corner of its route, or else a given point of the `rim`."""
    entry = rounded(facing(start))
    if field.distance(start, entry, by=by, opening=opening) <= distance(start, entry) + 1e-9:
        return entry

    def best(places: Iterable[Point]) -> Point | None:
        return next((it for _, it in field.nearest(start, map(rounded, places), by=by, opening=opening)), None)

    found = best([entry, *rim()])
    way = found and field.route(start, found, by=by, opening=opening)
    return best([way[-1], *map(facing, way[-4:-1])]) if way else None


def _cutting(field: Field, centre: Point, radius: float) -> list[Segment]:
    return [*layout(field).barriers.around(centre, radius), *(edges(field.bounds) if field.bounds else ())]


def _round(field: Field, centre: Point, facing: Point, radius: float) -> Iterator[Point]:
    """A circle's centre, and points of it: at its quarters, and on both sides of each wall that cuts it."""
    yield from (centre, toward(centre, facing, -radius), *beside(centre, facing, radius))
    for point in (it for a, b in _cutting(field, centre, radius) for it in geometry.on_circle(centre, radius, a, b)):
        yield from (toward(centre, it, radius) for it in beside(point, centre, _WELL_INSIDE))


def way_into(field: Field, start: Point, zone: Zone, *, by: Mover | None = None, opening: bool = False) -> Point | None:
    """The place of a zone that is nearest by route, or None if no part of it can be reached."""
    if zone.contains(start):
        return start
    if not zone.corners:
        return field.approach(start, zone.at, zone.radius, by=by, opening=opening)
    sides = zone._inner_edges

    def facing(point: Point) -> Point:
        return min((closest(point, a, b) for a, b in sides), key=partial(distance, point), default=zone.at)

    def rim() -> Iterator[Point]:
        yield zone.at
        for a, b in sides:
            length = distance(a, b)
            shares = (geometry.crossing(a, b, *it) for it in _cutting(field, toward(a, b, length / 2), length / 2))
            for low, high in pairwise(sorted({0, length, *(it * length for it in shares if it)})):
                inset = min(CLEARANCE, (high - low) / 2)
                yield from (toward(a, b, it) for it in (low + inset, (low + high) / 2, high - inset))

    return _entered(field, start, facing, rim, by, opening)


def has_key(door: Door, unit: Mover) -> bool:
    return any(normal(key) in (normal(unit.name), normal(unit.side)) for key in door.keys)


def turns_to_open(door: Door, unit: Mover | None) -> float:
    """At best, and without force."""
    if not door.closed:
        return 0
    if not door.locked or (unit and has_key(door, unit)):
        return 1
    return door.turns if door.hackable and getattr(unit, "can_hack", False) else inf


def layout(field: Field) -> Layout:
    return field._layout


def sight(field: Field) -> Barriers:
    return field._sight


def sight_walls(field: Field) -> Screens:
    return field._sight_walls


def routes(field: Field, by: Mover | None, *, opening: bool) -> Routes:
    return field._routes(by, opening)


def up_to_a_door(field: Field, start: Point, path: tuple[Point, ...]) -> tuple[Point, ...]:
    """As much of a path as comes before its first closed door."""
    for legs, (here, corner) in enumerate(pairwise((start, *path))):
        if doors := field._closed.met(here, corner):
            metres = doors[0][0] * distance(here, corner) - CLEARANCE
            stop = rounded(toward(here, corner, metres))
            return (*path[:legs], stop) if metres > 1e-6 and field.can_stand(stop) else path[:legs]
    return path


def seen_from_any(field: Field, places: Neighbours[Any], point: Point) -> bool:
    walls = field._sight
    if not walls:
        return bool(places)
    eyes = places.few_places or places.places_outside(partial(walls.shades, point), point)
    return any(map(walls.clear, eyes, repeat(point)))


def open_between(field: Field, a: Point, b: Point) -> bool:
    """Whether no closed door and no wall, however low, lies between two points."""
    return field._solid.clear(a, b)


def _stopped(barriers: Barriers, start: Point, goal: Point) -> Point:
    if barriers.clear(start, goal):
        return goal
    stop = rounded(toward(start, goal, max(0, barriers.met(start, goal)[0][0] * distance(start, goal) - CLEARANCE)))
    return stop if barriers.clear(start, stop) else start


def as_far_as(field: Field, start: Point, goal: Point) -> Point:
    """Where something thrown or fired in a straight line ends up. It passes over low walls."""
    return _stopped(field._sight, start, on_the_plane(goal))


def hurled_to(field: Field, start: Point, goal: Point, width: float | None = None) -> Point:
    """Where a body hurled in a straight line ends up. Any wall stops it, and so do the bounds.

    A unit of some `width` is never thrown through a narrow gap into a place that it could not walk out of.
    """
    if field.bounds and not inside(field.bounds, goal):
        goal = _stopped(Barriers(edges(field.bounds)), start, goal)
    stop = _stopped(field._solid, start, on_the_plane(goal))
    if width is None:
        return stop
    ways = Routes(floor_for(field._layout, 0, width), field._tolls, field._layout.bearings)
    while stop != start and not ways.joins(_plain(start), _plain(stop)):
        stop = rounded(toward(stop, start, CLEARANCE)) if distance(start, stop) > CLEARANCE else start
    return stop


def door_face(field: Field, point: Point, door: str) -> Point | None:
    """A spot just in front of a door that is in sight from a point: the nearest of a few, or None."""
    it = field.doors[door]
    inset = min(CLEARANCE, distance(it.start, it.end) / 2)
    a, b = toward(it.start, it.end, inset), toward(it.end, it.start, inset)
    spots = [closest(point, a, b) if a != b else a, toward(a, b, distance(a, b) / 2), a, b]
    faces = (toward(spot, point, min(2 * OVERLAP, distance(spot, point))) for spot in spots)
    return min((face for face in faces if field.in_sight(point, face)), key=partial(distance, point), default=None)


def sees_door(field: Field, point: Point, door: str) -> bool:
    return door_face(field, point, door) is not None


def at_door(field: Field, point: Point, door: str, reach: float) -> bool:
    """Whether one who stands there can lay a hand on a door."""
    return distance(point, field.doors[door].nearest(point)) <= reach and sees_door(field, point, door)


def in_doorway(field: Field, point: Point, door: str) -> bool:
    """Whether one who stands there keeps a door from shutting."""
    return distance(point, field.doors[door].nearest(point)) <= 2 * OVERLAP


def is_tight(field: Field, point: Point) -> bool:
    return any(zone.contains(point) for zone in field._tight)
