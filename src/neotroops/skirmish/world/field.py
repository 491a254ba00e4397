"""The ground: walls, zones, lines of sight and routes."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import inf
from typing import Any

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Count, Measure
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.skirmish.world.geometry import Neighbours, Point, crossing, distance, on_the_plane, toward

# Routes pass this far from a wall's end, and what is thrown stops this far short of a wall.
_CLEARANCE = 0.25
# Walls count as this much longer, so that nothing slips through a joint or grazes an end.
_OVERLAP = 0.01
_MOST_REMEMBERED = 20_000


@frozen
class Wall(Value):
    """A straight wall. It blocks sight, movement and blasts, for what flies too."""

    start: Point = attrs.field(alias="from_")
    end: Point = attrs.field(alias="to")

    def _faults(self) -> Iterator[str | Fault]:
        if distance(self.start, self.end) < _OVERLAP:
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
    def _segments(self) -> list[tuple[float, float, float, float, Point, Point]]:
        ends = [(toward(w.start, w.end, -_OVERLAP), toward(w.end, w.start, -_OVERLAP)) for w in self.walls]
        return [(min(a[0], b[0]), max(a[0], b[0]), min(a[1], b[1]), max(a[1], b[1]), a, b) for a, b in ends]

    @cached_property
    def _corners(self) -> list[Point]:
        """Where routes may bend: off each end of each wall, on either side."""
        corners: dict[Point, None] = {}
        for wall in self.walls:
            for end, other in ((wall.start, wall.end), (wall.end, wall.start)):
                x, y = toward(end, other, -_CLEARANCE)
                dx, dy = x - end[0], y - end[1]
                corners.update(dict.fromkeys([(x - dy, y + dx), (x + dy, y - dx)]))
        return [corner for corner in corners if self.in_sight(corner, corner) and corner == on_the_plane(corner)]

    @cached_property
    def _links(self) -> dict[Point, list[tuple[Point, float]]]:
        """The corners in sight of each corner that a search has reached, with their distances."""
        return {}

    @cached_property
    def _routes(self) -> dict[tuple[Point, Point], tuple[Point, ...] | None]:
        return {}

    @cached_property
    def _cover_zones(self) -> list[tuple[float, float, float, Zone]]:
        return [(*zone.at, zone.radius + _OVERLAP, zone) for zone in self.zones.values() if zone.cover]

    @cached_property
    def _tight_zones(self) -> list[Zone]:
        return [zone for zone in self.zones.values() if zone.tight]

    def _cover_near(self, point: Point, metres: float) -> list[Zone]:
        """A quick sieve: every zone of cover within so many metres, and a few more."""
        x, y = point
        return [it for a, b, r, it in self._cover_zones if abs(a - x) <= r + metres and abs(b - y) <= r + metres]

    def in_sight(self, a: Point, b: Point) -> bool:
        """Whether no wall lies between two points."""
        left, right = (a[0], b[0]) if a[0] < b[0] else (b[0], a[0])
        bottom, top = (a[1], b[1]) if a[1] < b[1] else (b[1], a[1])
        for x0, x1, y0, y1, c, d in self._segments:
            if x0 <= right and x1 >= left and y0 <= top and y1 >= bottom and crossing(a, b, c, d) is not None:
                return False
        return True

    def _seen_from_any(self, places: Neighbours[Any], point: Point) -> bool:
        return any(self.in_sight(at, point) for at in places.places_outside(partial(self._shades, point), point))

    def _shades(self, eye: Point, left: float, bottom: float, right: float, top: float) -> bool:
        """Whether one wall hides a whole box. A wall's shadow is convex, so the corners tell."""
        x0, x1, y0, y1 = min(left, eye[0]), max(right, eye[0]), min(bottom, eye[1]), max(top, eye[1])
        corners = (left, bottom), (right, top), (left, top), (right, bottom)
        for a0, a1, b0, b1, c, d in self._segments:
            if a0 <= x1 and a1 >= x0 and b0 <= y1 and b1 >= y0:
                for corner in corners:
                    if crossing(corner, eye, c, d) is None:
                        break
                else:
                    return True
        return False

    def cover_at(self, point: Point, source: Point | None = None) -> int:
        """The best cover at a point, against a shot or a blast from `source`."""
        best = 0
        for zone in self._cover_near(point, 0) if self._cover_zones else ():
            if zone.cover > best and zone.contains(point) and not (source and zone.contains(source)):
                best = zone.cover
        return best

    def route(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """The corners of the shortest way round the walls, ending with the goal, or None if there is no way."""
        start, goal = (start[0], start[1]), (goal[0], goal[1])
        if self.in_sight(start, goal):
            return (goal,)
        found = self._routes.get((start, goal), ())
        if found == ():
            if len(self._routes) > _MOST_REMEMBERED:
                self._routes.clear()
            found = self._routes[start, goal] = self._search(start, goal)
        return found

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

    def _search(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """A* over the corners. The first and last legs are checked for walls only when they are the most promising."""
        if not self.in_sight(goal, goal):
            return None
        rest = {corner: distance(corner, goal) for corner in self._corners} | {goal: 0.0}
        heap: list[tuple[float, float, Point, tuple[Point, ...]]] = [
            ((length := distance(start, corner)) + rest[corner], length, corner, ()) for corner in self._corners
        ]
        heapq.heapify(heap)
        shortest: dict[Point, float] = {}
        while heap:
            _, length, here, way = heapq.heappop(heap)
            if here not in rest or not (way or self.in_sight(start, here)):
                continue
            if here == goal:
                if way and self.in_sight(way[-1], goal):
                    return (*way, goal)
                continue
            way = way if here == start else (*way, here)
            total = length + rest.pop(here)
            heapq.heappush(heap, (total, total, goal, way))
            for corner, leg in self._linked(here):
                if corner in rest and (further := length + leg) < shortest.get(corner, inf):
                    shortest[corner] = further
                    heapq.heappush(heap, (further + rest[corner], further, corner, way))
        return None

    def _linked(self, here: Point) -> list[tuple[Point, float]]:
        if here not in self._links:
            self._links[here] = [(it, distance(here, it)) for it in self._corners if self.in_sight(here, it)]
        return self._links[here]

    def _as_far_as(self, start: Point, goal: Point) -> Point:
        """Where something hurled in a straight line ends up."""
        goal = on_the_plane(goal)
        shares = [share for *_, c, d in self._segments if (share := crossing(start, goal, c, d)) is not None]
        if not shares:
            return goal
        stop = toward(start, goal, max(0, min(shares) * distance(start, goal) - _CLEARANCE))
        return stop if self.in_sight(start, stop) else start

    def _is_tight(self, point: Point) -> bool:
        return any(zone.contains(point) for zone in self._tight_zones)
