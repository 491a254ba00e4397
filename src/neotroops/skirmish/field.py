"""The ground: walls, zones, lines of sight and routes."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Count, Measure
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.skirmish.geometry import Point, crossing, distance, toward

MOST_WALLS = 200
MOST_ZONES = 1_000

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
        return [corner for corner in corners if self.in_sight(corner, corner)]

    @cached_property
    def _routes(self) -> dict[tuple[Point, Point], tuple[Point, ...] | None]:
        return {}

    @cached_property
    def _cover_zones(self) -> list[Zone]:
        return [zone for zone in self.zones.values() if zone.cover]

    def in_sight(self, a: Point, b: Point) -> bool:
        """Whether no wall lies between two points."""
        left, right = (a[0], b[0]) if a[0] < b[0] else (b[0], a[0])
        bottom, top = (a[1], b[1]) if a[1] < b[1] else (b[1], a[1])
        for x0, x1, y0, y1, c, d in self._segments:
            if x0 <= right and x1 >= left and y0 <= top and y1 >= bottom and crossing(a, b, c, d) is not None:
                return False
        return True

    def cover_at(self, point: Point, source: Point | None = None) -> int:
        """The best cover at a point, against a shot or a blast from `source`."""
        best = 0
        for zone in self._cover_zones:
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
        """A*, which looks for a wall across a leg only when that leg is the most promising one left."""
        if not self.in_sight(goal, goal):
            return None
        unreached = {corner: distance(corner, goal) for corner in [*self._corners, goal]}
        heap: list[tuple[float, float, Point, tuple[Point, ...]]] = [(0.0, 0.0, start, ())]
        while heap:
            _, length, here, way = heapq.heappop(heap)
            if way and (here not in unreached or not self.in_sight(way[-1], here)):
                continue
            way = (*way, here)
            if here == goal:
                return way[1:]
            unreached.pop(here, None)
            for corner, rest in unreached.items():
                further = length + distance(here, corner)
                heapq.heappush(heap, (further + rest, further, corner, way))
        return None

    def _as_far_as(self, start: Point, goal: Point) -> Point:
        """Where something hurled in a straight line ends up."""
        shares = [share for *_, c, d in self._segments if (share := crossing(start, goal, c, d)) is not None]
        if not shares:
            return goal
        stop = toward(start, goal, max(0, min(shares) * distance(start, goal) - _CLEARANCE))
        return stop if self.in_sight(start, stop) else start

    def _is_tight(self, point: Point) -> bool:
        return any(zone.tight and zone.contains(point) for zone in self.zones.values())
