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

_SLACK = 1e-6
# Going through so few segments is quicker than asking the index.
_FEW = 16
# So many of the nearest walls hide nearly all that an eye cannot see.
NEAREST = 40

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


def crossed(eye: Point, points: Array, segments: Array) -> NDArray[np.bool_]:
    """For each point and each segment, whether the line from the eye to the point meets the segment."""
    (x, y), ((ax, ay), (bx, by)) = (points - eye).T[:, :, None], (segments - eye).transpose(1, 2, 0)
    of_a, of_b, turn = x * ay - y * ax, x * by - y * bx, ax * by - ay * bx
    # The ends lie on both sides of the line, and the point is not on the eye's side of the segment.
    met = (of_a * of_b <= 0) & (turn * (turn + of_a - of_b) <= _SLACK**2)
    rows, columns = np.nonzero(np.abs(of_a - of_b) <= _SLACK)
    if len(rows):  # A parallel segment is met only if it lies along the line.
        x, y, off = x[rows, 0], y[rows, 0], of_a[rows, columns]
        a, b, length = x * ax[columns] + y * ay[columns], x * bx[columns] + y * by[columns], x * x + y * y
        met[rows, columns] = (np.abs(off) <= _SLACK) & (np.maximum(a, b) > 0) & (np.minimum(a, b) <= length)
    return met


def nearest_few(eye: Point, segments: Array) -> Array:
    if len(segments) <= NEAREST:
        return segments
    (ax, ay), (bx, by) = (segments - eye).transpose(1, 2, 0)
    # The distance to a segment's box is near enough.
    across = np.maximum(np.maximum(np.minimum(ax, bx), -np.maximum(ax, bx)), 0)
    along = np.maximum(np.maximum(np.minimum(ay, by), -np.maximum(ay, by)), 0)
    return segments[np.argpartition(across + along, NEAREST)[:NEAREST]]


def visible(eye: Point, points: Array, walls: Array) -> NDArray[np.intp]:
    """The indexes of the points to which an eye has a line of sight."""
    left = np.flatnonzero(~crossed(eye, points, nearest_few(eye, walls)).any(1))
    for first in range(0, len(walls) if len(walls) > NEAREST else 0, 256):
        left = left[~crossed(eye, points[left], walls[first : first + 256]).any(1)]
    return left
