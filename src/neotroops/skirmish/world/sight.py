"""Straight lines among walls: one line in a plain loop, or many from one eye with NumPy."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import or_
from typing import Self

import numpy as np
from numpy.typing import NDArray

from neotroops.skirmish.world.geometry import Point, Segment, crossing

# Points have the shape (n, 2), and segments (n, 2, 2).
Array = NDArray[np.float64]
Indexes = NDArray[np.intp]

_SLACK = 1e-6
# Going through so few segments is quicker than asking the index.
_FEW = 16
# So many of the nearest segments hide nearly all that an eye cannot see.
_NEAREST = 64
# The sectors round an eye, in each of which one distance is kept beyond which nothing is seen.
_SECTORS = 1024
# Up to so many pairs of a line and a segment, testing them all is quickest.
_FEW_PAIRS = 4000

# A segment's left, right, bottom and top, its ends, and its place in the order given.
_Boxed = tuple[float, float, float, float, Point, Point, int]


class Barriers:
    """Some segments, and which straight lines they stop. A set of them is a mask, with a bit for each."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self._all: list[_Boxed] = [
            (a[0] - _SLACK, b[0] + _SLACK, min(a[1], b[1]) - _SLACK, max(a[1], b[1]) + _SLACK, a, b, place)
            for place, (a, b) in enumerate(map(sorted, segments))
        ]
        # For each side of the boxes: its values in order, and the mask of the segments before each value.
        self._index = []
        for side in range(4):
            ordered = sorted((it[side], 1 << it[6]) for it in self._all)
            self._index.append(([at for at, _ in ordered], [*accumulate((bit for _, bit in ordered), or_, initial=0)]))
        self._select((1 << len(self._all)) - 1)

    def _select(self, mask: int) -> None:
        self._mask = mask
        self._few = [*self._listed(mask)] if mask.bit_count() <= _FEW else None

    def only(self, mask: int) -> Self:
        """Some of them. They keep their numbers, and share the index."""
        some = copy.copy(self)
        some._select(mask)  # noqa: SLF001
        return some

    def __bool__(self) -> bool:
        return bool(self._mask)

    def segments(self) -> list[Segment]:
        return [it[4:6] for it in self._listed(self._mask)]

    def _listed(self, mask: int) -> Iterator[_Boxed]:
        while mask:
            place = mask.bit_length() - 1
            yield self._all[place]
            mask ^= 1 << place

    def _near(self, left: float, right: float, bottom: float, top: float) -> Iterable[_Boxed]:
        if self._few is not None:
            return [it for it in self._few if it[0] <= right and it[1] >= left and it[2] <= top and it[3] >= bottom]
        (lefts, by_left), (rights, by_right), (bottoms, by_bottom), (tops, by_top) = self._index
        mask = self._mask & by_left[bisect_right(lefts, right)] & by_bottom[bisect_right(bottoms, top)]
        return self._listed(mask & ~(by_right[bisect_left(rights, left)] | by_top[bisect_left(tops, bottom)]))

    def around(self, point: Point, metres: float) -> list[Segment]:
        """Those within so many metres of a point, and perhaps a few more."""
        x, y = point
        return [it[4:6] for it in self._near(x - metres, x + metres, y - metres, y + metres)]

    def clear(self, a: Point, b: Point) -> bool:
        # Rounding must give the same answer from either end.
        if b < a:
            a, b = b, a
        (left, bottom), (right, top) = a, b
        if top < bottom:
            bottom, top = top, bottom
        for x0, x1, y0, y1, c, d, _ in self._near(left, right, bottom, top) if self._few is None else self._few:
            if x0 <= right and x1 >= left and y0 <= top and y1 >= bottom and crossing(a, b, c, d) is not None:
                return False
        return True

    def met(self, a: Point, b: Point) -> list[tuple[float, int]]:
        """Each segment on a line, nearest first: the share of the way to it, and its number."""
        first, last = sorted([(a[0], a[1]), (b[0], b[1])])
        near = self._near(first[0], last[0], min(a[1], b[1]), max(a[1], b[1]))
        touched = [it[4:] for it in near if crossing(first, last, it[4], it[5]) is not None]
        return sorted([(crossing(a, b, c, d) or 0.0, place) for c, d, place in touched])

    def shades(self, eye: Point, left: float, bottom: float, right: float, top: float) -> bool:
        """Whether one segment hides a whole box. A segment's shadow is convex, so the corners tell."""
        corners = (left, bottom), (right, top), (left, top), (right, bottom)
        near = self._near(min(left, eye[0]), max(right, eye[0]), min(bottom, eye[1]), max(top, eye[1]))
        return any(all(crossing(corner, eye, it[4], it[5]) is not None for corner in corners) for it in near)


def as_array(segments: Iterable[Segment]) -> Array:
    return np.array(list(segments), float).reshape(-1, 2, 2)


def as_segments(array: Array) -> list[Segment]:
    return [((ax, ay), (bx, by)) for (ax, ay), (bx, by) in array.tolist()]


class Screens:
    """Some segments, and which of many lines from one eye they stop."""

    def __init__(self, segments: Array) -> None:
        self._count = len(segments)
        # By coordinate, end and segment.
        self._ends = np.ascontiguousarray(segments.transpose(2, 1, 0))
        self._low, self._high = self._ends.min(1), self._ends.max(1)

    def _nearest(self, eye: Point) -> Indexes:
        if self._count <= _NEAREST:
            return np.arange(self._count)
        here = np.array(eye)[:, None]
        x, y = np.maximum(np.maximum(self._low - here, here - self._high), 0)
        return np.argpartition(x + y, _NEAREST)[:_NEAREST]

    def _crossed(self, eye: Point, points: Array, segments: Indexes) -> NDArray[np.bool_]:
        x, y = points[:, :1] - eye[0], points[:, 1:] - eye[1]
        (ax, bx), (ay, by) = self._ends[0][:, segments] - eye[0], self._ends[1][:, segments] - eye[1]
        of_a, of_b, turn = x * ay - y * ax, x * by - y * bx, ax * by - ay * bx
        slant = of_a - of_b
        # The ends lie on both sides of the line, and the point is not on the eye's side of the segment.
        met: NDArray[np.bool_] = (of_a * of_b <= 0) & (turn * (turn + slant) <= _SLACK**2)
        if (along := (np.abs(of_a) + np.abs(of_b)) <= _SLACK).any():
            a, b = x * ax + y * ay, x * bx + y * by
            met = np.where(along, (np.maximum(a, b) > 0) & (np.minimum(a, b) <= x * x + y * y), met)
        return met

    def met(self, eye: Point, points: Array) -> tuple[Indexes, Indexes]:
        """Each meeting of a line from the eye with a segment: the index of its point, and that of the segment."""
        some = np.arange(self._count)
        if len(points) * self._count > _FEW_PAIRS / 4:
            (left, bottom), (right, top) = np.minimum(points.min(0), eye), np.maximum(points.max(0), eye)
            low, high = self._low, self._high
            some = np.flatnonzero((low[0] <= right) & (low[1] <= top) & (high[0] >= left) & (high[1] >= bottom))
        lines, segments = np.nonzero(self._crossed(eye, points, some))
        return lines, some[segments]

    def fewest_met(self, eye: Point, points: Array) -> Indexes:
        """For each point, a number of segments that its line meets at least. It takes only those close by to tell."""
        counts: Indexes = self._crossed(eye, points, self._nearest(eye)).sum(1)
        return counts

    def unhidden(self, eye: Point, points: Array) -> Indexes:
        """The indexes of the points, less most of those that are hidden: a quick first step before an exact test."""
        if len(points) * self._count <= _FEW_PAIRS:
            return np.arange(len(points))
        near = self._nearest(eye)
        bearings, ranges = _polar(self._ends[0][:, near] - eye[0], self._ends[1][:, near] - eye[1])
        first, span = bearings[0], (bearings[1] - bearings[0]) % _SECTORS
        first, span = np.where(span > _SECTORS // 2, (bearings[1], _SECTORS - span), (first, span))
        # A segment covers the sectors between those of its ends. From too close, its side cannot be told.
        covered = np.where((span < _SECTORS // 2 - 1) & (ranges.min(0) > _SLACK), np.maximum(span - 1, 0), 0)
        sectors = np.arange(covered.sum()) + np.repeat(first + 1 + covered - covered.cumsum(), covered)
        horizon = np.full(_SECTORS, np.inf)
        np.minimum.at(horizon, sectors % _SECTORS, np.repeat(ranges.max(0) + _SLACK, covered))
        bearings, ranges = _polar(points[:, 0] - eye[0], points[:, 1] - eye[1])
        return np.flatnonzero(ranges <= horizon[bearings])

    def visible(self, eye: Point, points: Array) -> Indexes:
        """The indexes of the points whose lines from the eye meet no segment."""
        left = self.unhidden(eye, points)
        if len(left) * self._count > _FEW_PAIRS and self._count > _NEAREST:
            left = left[self.fewest_met(eye, points[left]) == 0]
        # In batches, to bound the memory.
        batches = [left[first : first + 256] for first in range(0, len(left), 256)]
        return np.concatenate([left[:0], *(np.delete(it, self.met(eye, points[it])[0]) for it in batches)])


def _polar(x: Array, y: Array) -> tuple[Indexes, Array]:
    """The sector and the range of each offset. Both are measured on a diamond, which is cheaper than on a circle."""
    ranges = np.abs(x) + np.abs(y)
    quarters = np.copysign(1 - x / (ranges + 1e-300), y)
    return ((quarters + 2) * (_SECTORS / 4)).astype(np.intp) & _SECTORS - 1, ranges
