"""Distances and directions. Nothing here knows the compass: each direction comes from two places."""

from collections.abc import Sequence
from math import fsum, sqrt

Point = tuple[float, float]


def gap(a: Point, b: Point) -> float:
    # sqrt gives the same digits on every platform, which math.dist does not promise.
    dx, dy = a[0] - b[0], a[1] - b[1]
    return sqrt(dx * dx + dy * dy)


def shifted(point: Point, start: Point, end: Point, ahead: float, aside: float = 0) -> Point:
    """A point moved so far in the direction from start to end, and so far to the right of that."""
    length = gap(start, end) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return point[0] + ahead * dx + aside * dy, point[1] + ahead * dy - aside * dx


def toward(start: Point, end: Point, metres: float) -> Point:
    return shifted(start, start, end, metres)


def along(path: Sequence[Point], metres: float) -> Point:
    """The point so far along a path, or its end."""
    here = path[0]
    for corner in path[1:]:
        if (leg := gap(here, corner)) > metres:
            return toward(here, corner, metres)
        here, metres = corner, metres - leg
    return here


def foot(point: Point, a: Point, b: Point) -> Point:
    """The point between a and b that is nearest to another."""
    length = gap(a, b)
    ahead = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / (length or 1)
    return toward(a, b, max(0, min(ahead, length)))


def middle(points: Sequence[Point]) -> Point:
    return fsum([x for x, _ in points]) / len(points), fsum([y for _, y in points]) / len(points)
