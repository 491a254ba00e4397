"""The ground: walls, zones, lines of sight and routes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Count, Measure
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.skirmish.world.geometry import Neighbours, Point, crossing, distance, on_the_plane, toward
from neotroops.skirmish.world.routes import CLEARANCE, Routes
from neotroops.skirmish.world.sight import OVERLAP, Barriers


@frozen
class Wall(Value):
    """A straight wall. It blocks sight, movement and blasts, for what flies too."""

    start: Point = attrs.field(alias="from_")
    end: Point = attrs.field(alias="to")

    def _faults(self) -> Iterator[str | Fault]:
        if distance(self.start, self.end) < OVERLAP:
            yield "a wall's ends must be at least 1 cm apart"


@frozen
class Zone(Value):
    """A circle of ground. Its `cover` counts against whatever comes from outside it; a `tight` one worsens blasts."""

    at: Point
    radius: Measure
    cover: Count = 0
    tight: bool = False

    def contains(self, point: Point) -> bool:
        """Whether a point is inside, or on the edge."""
        return distance(self.at, point) <= self.radius + 1e-9


@frozen
class Field(Value):
    """The walls and zones of a scenario, and the questions that tactics ask of them."""

    walls: Sequence[Wall] = ()
    zones: Mapping[str, Zone] = attrs.field(default=Catalog())

    @cached_property
    def _barriers(self) -> Barriers:
        return Barriers((wall.start, wall.end) for wall in self.walls)

    @cached_property
    def _routes(self) -> Routes:
        return Routes(((wall.start, wall.end) for wall in self.walls), self._barriers)

    @cached_property
    def _cover(self) -> list[Zone]:
        return [zone for zone in self.zones.values() if zone.cover]

    def in_sight(self, a: Point, b: Point) -> bool:
        """Whether no wall lies between two points."""
        return self._barriers.clear(a, b)

    def cover_at(self, point: Point, source: Point | None = None) -> int:
        """The best cover at a point, against a shot or a blast from `source`."""
        best = 0
        for zone in self._cover:
            if zone.cover > best and zone.contains(point) and not (source and zone.contains(source)):
                best = zone.cover
        return best

    def route(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """The corners of the shortest way round the walls, ending with the goal, or None if there is no way."""
        start, goal = (start[0], start[1]), (goal[0], goal[1])
        return (goal,) if self.in_sight(start, goal) else self._routes.search(start, goal)

    def walk(self, start: Point, goal: Point, metres: float) -> tuple[Point, ...]:
        """The part of the `route` that so many metres cover. Empty if there is no way, or nowhere to go."""
        walked: list[Point] = []
        for corner in self.route(start, goal) or ():
            leg = distance(start, corner)
            if metres <= 1e-9 or not leg:
                break
            end = corner if leg <= metres else toward(start, corner, metres)
            if end is not corner and not self.in_sight(start, end):
                break
            walked.append(end)
            start, metres = end, metres - leg
        return tuple(walked)


def _barriers(field: Field) -> Barriers:
    return field._barriers  # noqa: SLF001


def seen_from_any(field: Field, places: Neighbours[Any], point: Point) -> bool:
    walls = _barriers(field)
    return any(walls.clear(at, point) for at in places.places_outside(partial(walls.shades, point), point))


def as_far_as(field: Field, start: Point, goal: Point) -> Point:
    """Where something hurled in a straight line ends up."""
    goal = on_the_plane(goal)
    shares = [share for *_, c, d in _barriers(field).segments if (share := crossing(start, goal, c, d)) is not None]
    if not shares:
        return goal
    stop = toward(start, goal, max(0, min(shares) * distance(start, goal) - CLEARANCE))
    return stop if field.in_sight(start, stop) else start


def cover_near(field: Field, point: Point, metres: float) -> list[Zone]:
    """A quick sieve: every zone of cover within so many metres, and a few more."""
    (x, y), zones = point, (it for it in field.zones.values() if it.cover)
    return [it for it in zones if max(abs(it.at[0] - x), abs(it.at[1] - y)) <= it.radius + OVERLAP + metres]


def is_tight(field: Field, point: Point) -> bool:
    return any(zone.tight and zone.contains(point) for zone in field.zones.values())
