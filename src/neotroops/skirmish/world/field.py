"""The field: what can be seen, and who can go where."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise, repeat
from math import inf
from typing import Any, Self

import attrs

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import instance, number, refusal
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.skirmish.world.geometry import Neighbours, Point, closest, distance, on_the_plane, toward
from neotroops.skirmish.world.ground import Ground, Layout, Mover
from neotroops.skirmish.world.routes import CLEARANCE, Routes
from neotroops.skirmish.world.sight import OVERLAP, Barriers
from neotroops.skirmish.world.terrain import MOST_DOORS, Bounds, Door, Wall, Zone, edges, inside, lowest_first


@frozen
class Field(Value):
    """The walls, zones, doors and bounds of a scenario, and the questions that tactics ask of them.

    A way is found `by` a unit or a contact, over the walls that it can jump or fly; by default, over none. With
    `opening` it may also lead through the closed doors that the unit can open or hack, and each turn spent on one
    counts as the rules' `door_detour` in metres.
    """

    walls: Sequence[Wall] = ()
    zones: Mapping[str, Zone] = attrs.field(default=Catalog())
    doors: Mapping[str, Door] = attrs.field(default=Catalog())
    bounds: Bounds | None = attrs.field(default=None, converter=lowest_first)
    rules: Ruleset | None = None

    def _faults(self) -> Iterator[str | Fault]:
        if len(self.doors) > MOST_DOORS:
            yield Fault(("doors",), f"may be {MOST_DOORS} at most, not {len(self.doors):,}")

    @cached_property
    def _door_names(self) -> list[str]:
        return sorted(self.doors, key=normal)

    @cached_property
    def _ground(self) -> Ground:
        doors = tuple(self.doors[name] for name in self._door_names)
        return Layout(self.walls, doors, [*self.zones.values()], self.bounds, self.rules or STANDARD).ground(doors)

    def _routes(self, by: Mover | None, opening: bool) -> Routes:
        if by is not None and not hasattr(by, "entity"):
            raise refusal("by", "a Unit or a Contact", by)
        return self._ground.routes(by, opening)

    def with_doors(self, doors: Mapping[str, Door]) -> Self:
        """The field with some of its doors in another state. What is known of its routes is shared."""
        for name, door in doors.items():
            was = look_up("door", name, self.doors)
            if (instance("doors", door, Door).start, door.end) != (was.start, was.end):
                raise InvalidValueError(f"the door {name!r} must stay where it is")
        if not doors:
            return self
        given = Catalog(doors.items())
        now = Catalog((name, given.get(name, door)) for name, door in self.doors.items())
        return unchecked_copy(
            self, doors=now, _ground=self._ground.layout.ground(tuple(now[it] for it in self._door_names))
        )

    def in_sight(self, a: Point, b: Point) -> bool:
        """Whether no closed door, and no wall but a low one, lies between two points."""
        return self._ground.sight.clear((a[0], a[1]), (b[0], b[1]))

    def can_stand(self, point: Point) -> bool:
        """Whether a point is within the bounds, and on no wall or closed door."""
        return self._ground.can_stand((point[0], point[1]))

    def cover_at(self, point: Point, source: Point | None = None) -> int:
        """The best cover at a point, from a zone or a low wall, against a shot or a blast from `source`."""
        return self._ground.layout.cover_at((point[0], point[1]), (source[0], source[1]) if source else None)

    def route(
        self, start: Point, goal: Point, *, by: Mover | None = None, opening: bool = False
    ) -> tuple[Point, ...] | None:
        """The corners of the shortest way round the walls, ending with the goal, or None if there is no way."""
        way = self._ground.route(self._routes(by, opening), _plain(start), _plain(goal))
        return way and _ending_as_given(way, goal)

    def distance(self, start: Point, goal: Point, *, by: Mover | None = None, opening: bool = False) -> float:
        """The metres of the `route`, or infinity if there is none."""
        start, goal, routes = (start[0], start[1]), (goal[0], goal[1]), self._routes(by, opening)
        return routes.cost(start, goal) if self._ground.can_stand(goal) else inf

    def nearest(
        self, start: Point, places: Iterable[Point], *, by: Mover | None = None, opening: bool = False
    ) -> Iterator[tuple[float, Point]]:
        """(`distance`, place) for each place that can be reached, nearest first. Taking only the first few is quick."""
        return self._routes(by, opening).nearest((start[0], start[1]), [(x, y) for x, y in places])

    def approach(
        self, start: Point, goal: Point, within: float = 0, *, by: Mover | None = None, opening: bool = False
    ) -> Point | None:
        """The place `within` so many metres of a goal that is nearest by route, or None if none can be reached.

        `approach(unit.at, zone.at, zone.radius, by=unit)` enters a zone, even one that is centred on a wall.
        """
        start, goal, routes = (start[0], start[1]), (goal[0], goal[1]), self._routes(by, opening)
        if distance(start, goal) <= number("within", within, 0):
            return start
        if not within:
            return goal if self.can_stand(goal) and routes.cost(start, goal) < inf else None
        way = routes.way(_plain(start), self._ground.circle(_plain(goal), float(within)))
        return way[-1] if way else None

    def walk(
        self, start: Point, goal: Point, metres: float, *, by: Mover | None = None, opening: bool = False
    ) -> tuple[Point, ...]:
        """The part of the `route` that so many metres cover. Empty if there is no way, or nowhere to go.

        It stops just short of a closed door, and never on top of a wall.
        """
        routes = self._routes(by, opening)
        on_foot = self._routes(by, False) if opening and self.doors else routes
        return _ending_as_given(self._ground.walk(routes, on_foot, _plain(start), _plain(goal), float(metres)), goal)

    def doors_on(self, start: Point, route: Iterable[Point]) -> tuple[str, ...]:
        """The names of the doors, open or not, that a route from `start` passes, in order."""
        doorways = self._ground.layout.doorways
        met = (door for leg in pairwise((start, *route)) for _, door in doorways.met(*leg))
        return tuple(dict.fromkeys(self._door_names[door] for door in met))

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


def _plain(point: Point) -> Point:
    """Ways are kept for all equal points, so none may hold the first caller's own kind of number, or its -0.0."""
    return float(point[0]) + 0.0, float(point[1]) + 0.0


def _ending_as_given(way: tuple[Point, ...], goal: Point) -> tuple[Point, ...]:
    goal = goal[0], goal[1]
    return (*way[:-1], goal) if way and way[-1] == goal else way


def ground_of(field: Field) -> Ground:
    return field._ground  # noqa: SLF001


def seen_from_any(field: Field, places: Neighbours[Any], point: Point) -> bool:
    walls = ground_of(field).sight
    if not walls:
        return bool(places)
    eyes = places.few_places or places.places_outside(partial(walls.shades, point), point)
    return any(map(walls.clear, eyes, repeat(point)))


def open_between(field: Field, a: Point, b: Point) -> bool:
    """Whether no closed door and no wall, however low, lies between two points."""
    return ground_of(field).solid.clear(a, b)


def _stopped(barriers: Barriers, start: Point, goal: Point) -> Point:
    if not (met := barriers.met(start, goal)):
        return goal
    stop = toward(start, goal, max(0, met[0][0] * distance(start, goal) - CLEARANCE))
    return stop if barriers.clear(start, stop) else start


def as_far_as(field: Field, start: Point, goal: Point) -> Point:
    """Where something thrown or fired in a straight line ends up. It passes over low walls."""
    return _stopped(ground_of(field).sight, start, on_the_plane(goal))


def hurled_to(field: Field, start: Point, goal: Point) -> Point:
    """Where a body hurled in a straight line ends up. Any wall stops it, and so do the bounds."""
    if field.bounds and not inside(field.bounds, goal):
        goal = _stopped(Barriers(edges(field.bounds)), start, goal)
    return _stopped(ground_of(field).solid, start, on_the_plane(goal))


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


def in_doorway(field: Field, point: Point, door: str) -> bool:
    """Whether one who stands there keeps a door from shutting."""
    return distance(point, field.doors[door].nearest(point)) <= 2 * OVERLAP


def is_tight(field: Field, point: Point) -> bool:
    return any(zone.tight and zone.contains(point) for zone in field.zones.values())
