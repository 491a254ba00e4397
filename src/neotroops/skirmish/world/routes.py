"""The shortest ways round walls."""

import heapq
from collections.abc import Iterable
from functools import cache, lru_cache
from math import inf

from neotroops.skirmish.world.geometry import Point, distance, on_the_plane, toward
from neotroops.skirmish.world.sight import Barriers

# Routes pass this far from a wall's end, and what is thrown stops this far short of a wall.
CLEARANCE = 0.25


class Routes:
    def __init__(self, walls: Iterable[tuple[Point, Point]], barriers: Barriers) -> None:
        corners: dict[Point, None] = {}
        for a, b in walls:
            for end, other in ((a, b), (b, a)):
                x, y = toward(end, other, -CLEARANCE)
                dx, dy = x - end[0], y - end[1]
                corners.update(dict.fromkeys([(x - dy, y + dx), (x + dy, y - dx)]))
        self.clear = clear = barriers.clear
        self.corners = [corner for corner in corners if clear(corner, corner) and corner == on_the_plane(corner)]
        self._linked = cache(lambda here: [(it, distance(here, it)) for it in self.corners if clear(here, it)])
        self.search = lru_cache(20_000)(self._search)

    def _search(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """A* over the corners. The first and last legs are checked for walls only when they are the most promising."""
        if not self.clear(goal, goal):
            return None
        rest = {corner: distance(corner, goal) for corner in self.corners} | {goal: 0.0}
        heap: list[tuple[float, float, Point, tuple[Point, ...]]] = [
            ((length := distance(start, corner)) + rest[corner], length, corner, ()) for corner in self.corners
        ]
        heapq.heapify(heap)
        shortest: dict[Point, float] = {}
        while heap:
            _, length, here, way = heapq.heappop(heap)
            if here not in rest or not (way or self.clear(start, here)):
                continue
            if here == goal:
                if way and self.clear(way[-1], goal):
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
