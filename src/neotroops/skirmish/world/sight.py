"""Straight lines among walls: one line in a plain loop, or many from one eye with NumPy."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import or_
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from neotroops.skirmish.world.geometry import Point, Segment, crossing

# Points have the shape (n, 2), and segments (n, 2, 2).
Array = NDArray[np.float64]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

_SLACK, _DOUBT = 1e-6, 0.01
# Going through so few segments is quicker than asking the index.
_FEW = 16
# So many of the nearest segments hide nearly all that an eye cannot see.
_NEAREST = 150
# The sectors round an eye, in each of which one distance is kept beyond which nothing is seen.
_SECTORS = 512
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


def as_lines(segments: Array) -> Any:
    """An array of Shapely's lines."""
    return shapely.linestrings(segments)


def as_segments(array: Array) -> list[Segment]:
    return [((ax, ay), (bx, by)) for (ax, ay), (bx, by) in array.tolist()]


class Screens:
    """Some segments, and what they hide from an eye."""

    def __init__(self, segments: Array) -> None:
        self._segments, self._low, self._high = segments, segments.min(1).T.copy(), segments.max(1).T.copy()

    def _nearest(self, eye: Array) -> Array:
        if len(self._segments) <= _NEAREST:
            return self._segments
        x, y = np.maximum(np.maximum(self._low - eye[:, None], eye[:, None] - self._high), 0)
        return self._segments[np.argpartition(x + y, _NEAREST)[:_NEAREST]]

    def unhidden(self, eyes: Array, points: Array) -> Flags:
        """For each of some eyes that are close together, and each point: false for most of the points that are hidden.

        It is a quick first step before an exact test.
        """
        if len(points) * len(self._segments) <= _FEW_PAIRS:
            return np.ones((len(eyes), len(points)), bool)
        # Single precision is quicker, and from the middle it is exact enough.
        middle, rows = eyes.mean(0), np.arange(len(eyes), dtype=np.int32)[:, None] * _SECTORS
        eyes, points, ends = ((it - middle).astype(np.float32) for it in (eyes, points, self._nearest(middle)))
        x, y, ends = eyes[:, :1], eyes[:, 1:], ends.transpose(1, 2, 0)
        (first, one), (last, other) = (_polar(xs - x, ys - y) for xs, ys in ends)
        span = (last - first) % _SECTORS
        first, span = np.where(span > _SECTORS // 2, (last, _SECTORS - span), (first, span))
        # A segment covers the sectors between those of its ends. From too close, its side cannot be told.
        counts = (np.maximum(span - 1, 0) * (span < _SECTORS // 2 - 1) * (np.minimum(one, other) > _DOUBT)).ravel()
        sectors = (np.arange(counts.sum()) + np.repeat(first.ravel() + 1 + counts - counts.cumsum(), counts)) % _SECTORS
        sectors += np.repeat(np.broadcast_to(rows, first.shape), counts)
        horizon = np.full(len(eyes) * _SECTORS, np.inf, np.float32)
        np.minimum.at(horizon, sectors, np.repeat(np.maximum(one, other) + _DOUBT, counts))
        sectors, ranges = _polar(points[:, 0] - x, points[:, 1] - y)
        sectors += rows
        near: Flags = ranges <= horizon.take(sectors)
        return near

    def visible(self, eye: Point, points: Array) -> Indexes:
        """The indexes of the points whose lines from the eye meet no segment."""
        here, segments = np.array(eye, float), self._segments
        left = np.flatnonzero(self.unhidden(here[None], points))
        others = range(0, len(segments) if len(segments) > _NEAREST else 0, 4 * _NEAREST)
        for some in (self._nearest(here), *(segments[first : first + 4 * _NEAREST] for first in others)):
            left = left[~_crossed(points[left] - here, some - here).any(1)]
        return left


def _crossed(points: Array, segments: Array) -> Flags:
    """For each point and each segment, whether the line from the origin to the point crosses the segment."""
    (x, y), ((ax, ay), (bx, by)) = points.T[:, :, None], segments.transpose(1, 2, 0)
    of_a, of_b, turn = x * ay - y * ax, x * by - y * bx, ax * by - ay * bx
    # The ends lie on both sides of the line, and the point is not on the origin's side of the segment.
    crossed: Flags = (of_a * of_b <= 0) & (turn * (turn + of_a - of_b) <= 0) & (np.abs(of_a - of_b) > _SLACK)
    return crossed


def _polar(x: Any, y: Any) -> tuple[Any, Any]:
    """The sector and the range of each offset. Both are measured on a diamond, which is cheaper than on a circle.

    It overwrites `x`.
    """
    ranges = np.abs(x)
    ranges += np.abs(y) + 1e-30
    # From -2 to 2 quarter turns, in place, since the arrays are large.
    x /= ranges
    np.copysign(np.subtract(1, x, out=x), y, out=x)
    x += 2
    x *= _SECTORS / 4
    return x.astype(np.int32) & _SECTORS - 1, ranges
