"""Straight lines among walls."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import atan2, inf, pi
from operator import or_

from neotroops.skirmish.world.geometry import Point, Segment, crossing, toward

# Walls count as this much longer, so that nothing slips through a joint or grazes an end.
OVERLAP = 0.01
# In metres or radians: anything closer than this to a shadow's edge is left to `crossing`.
_DOUBT = 1e-4
# Going through so few walls is quicker than asking the index.
_FEW = 16
LINES_KEPT = 8_192

# A wall's left, right, bottom and top, its ends, and its place in the order given.
_Boxed = tuple[float, float, float, float, Point, Point, int]


class Barriers:
    """Some walls, and which straight lines they stop."""

    def __init__(self, walls: Iterable[Segment]) -> None:
        self._walls: list[_Boxed] = []
        for place, (a, b) in enumerate(map(sorted, walls)):
            c, d = toward(a, b, -OVERLAP), toward(b, a, -OVERLAP)
            bottom, top = sorted((c[1], d[1]))
            self._walls.append((c[0] - _DOUBT, d[0] + _DOUBT, bottom - _DOUBT, top + _DOUBT, c, d, place))
        self._few = self._walls if len(self._walls) <= _FEW else None
        # Units stand still, and trials of one scenario go over the same ground.
        self.clear = lru_cache(LINES_KEPT)(self._clear)
        # For each side of the boxes: its values in order, and as bits, the walls that come before each value.
        self._index = []
        for side in range(4):
            ordered = sorted((wall[side], 1 << wall[6]) for wall in self._walls)
            self._index.append(([at for at, _ in ordered], [*accumulate((bit for _, bit in ordered), or_, initial=0)]))

    def __bool__(self) -> bool:
        return bool(self._walls)

    def _near(self, left: float, right: float, bottom: float, top: float) -> Iterator[_Boxed]:
        (lefts, by_left), (rights, by_right), (bottoms, by_bottom), (tops, by_top) = self._index
        bits = by_left[bisect_right(lefts, right)] & by_bottom[bisect_right(bottoms, top)]
        bits &= ~(by_right[bisect_left(rights, left)] | by_top[bisect_left(tops, bottom)])
        while bits:
            place = bits.bit_length() - 1
            yield self._walls[place]
            bits ^= 1 << place

    def _clear(self, a: Point, b: Point) -> bool:
        (left, bottom), (right, top) = a, b
        # Rounding must give the same answer from either end.
        if right < left or (right == left and top < bottom):
            a, b, left, right = b, a, right, left
        if top < bottom:
            bottom, top = top, bottom
        for x0, x1, y0, y1, c, d, _ in self._near(left, right, bottom, top) if self._few is None else self._few:
            if x0 <= right and x1 >= left and y0 <= top and y1 >= bottom and crossing(a, b, c, d) is not None:
                return False
        return True

    def met(self, a: Point, b: Point) -> list[tuple[float, int]]:
        """Each wall on a line, nearest first: the share of the way to it, and its place in the order given."""
        first, last = sorted([(a[0], a[1]), (b[0], b[1])])
        near = self._near(first[0], last[0], min(a[1], b[1]), max(a[1], b[1]))
        touched = [wall[4:] for wall in near if crossing(first, last, wall[4], wall[5]) is not None]
        return sorted([(crossing(a, b, c, d) or 0.0, place) for c, d, place in touched])

    def seen(self, eye: Point, points: Sequence[Point]) -> list[int]:
        """The indices of the points that are `clear` from an eye.

        The points are sorted by bearing, and each wall, nearest first, strikes out those in its shadow.
        """
        ex, ey = eye
        rays = sorted([(atan2(y - ey, x - ex), x, y, index) for index, (x, y) in enumerate(points)])
        for wall in sorted(self._walls, key=lambda it: abs(it[0] + it[1] - 2 * ex) + abs(it[2] + it[3] - 2 * ey)):
            (cx, cy), (dx, dy) = c, d = wall[4:6]
            sx, sy = dx - cx, dy - cy
            side, doubt = sx * (ey - cy) - sy * (ex - cx), _DOUBT * (abs(sx) + abs(sy))
            if side < 0:
                sx, sy = -sx, -sy
            first, last = atan2(cy - ey, cx - ex), atan2(dy - ey, dx - ex)
            if last < first:
                first, last = last, first
            spans = [(first, last)] if last - first < pi else [(-inf, first), (last, inf)]
            if abs(side) <= doubt:
                spans, doubt = [(-inf, inf)], inf
            for first, last in spans:
                low, high = bisect_left(rays, (first - _DOUBT,)), bisect_left(rays, (last + _DOUBT,))
                if low < high:
                    rays[low:high] = [
                        ray
                        for ray in rays[low:high]
                        if (depth := sx * (ray[2] - cy) - sy * (ray[1] - cx)) > doubt
                        or (
                            (depth >= -doubt or not first + _DOUBT < ray[0] < last - _DOUBT)
                            and crossing(min((ex, ey), ray[1:3]), max((ex, ey), ray[1:3]), c, d) is None
                        )
                    ]
        return [ray[3] for ray in rays]

    def shades(self, eye: Point, left: float, bottom: float, right: float, top: float) -> bool:
        """Whether one wall hides a whole box. A wall's shadow is convex, so the corners tell."""
        corners = (left, bottom), (right, top), (left, top), (right, bottom)
        for wall in self._near(min(left, eye[0]), max(right, eye[0]), min(bottom, eye[1]), max(top, eye[1])):
            for corner in corners:
                if crossing(corner, eye, wall[4], wall[5]) is None:
                    break
            else:
                return True
        return False
