"""Points and segments on the plane, in metres."""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import takewhile
from math import fsum, sqrt
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from neotroops.common.checks import Between

T = TypeVar("T")

FURTHEST = 1_000_000

Coordinate = Annotated[float, Between(-FURTHEST, FURTHEST)]
Point = tuple[Coordinate, Coordinate]
Segment = tuple[Point, Point]

# Lengths that differ by less than this are equal, whichever way rounding has gone.
TIE = 1e-6

_LEAF = 16
# Metres. More than rounding can move a point.
_TOUCHING = 1e-7


def distance(a: Point, b: Point) -> float:
    # sqrt is correctly rounded everywhere, which math.dist does not promise.
    dx, dy = a[0] - b[0], a[1] - b[1]
    return sqrt(dx * dx + dy * dy)


def rounded(point: Any) -> Point:
    """Plain floats without their last digits, which can differ between versions of Python and its libraries."""
    return round(float(point[0]), 9) + 0.0, round(float(point[1]), 9) + 0.0


def toward(start: Point, end: Point, metres: float) -> Point:
    """The point so far along the line from start through end."""
    share = metres / (distance(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def away(point: Point, source: Point, metres: float) -> Point:
    """So far straight away from a source, or along x from on top of it."""
    return (point[0] + metres, point[1]) if point == source else toward(point, source, -metres)


def beside(point: Point, ahead: Point, metres: float) -> tuple[Point, Point]:
    """So far to the right and to the left of a point, for one who faces another."""
    dx, dy = toward((0, 0), (ahead[0] - point[0], ahead[1] - point[1]), metres)
    return (point[0] + dy, point[1] - dx), (point[0] - dy, point[1] + dx)


def middle_of(points: Collection[Point]) -> Point:
    return fsum(x for x, _ in points) / len(points), fsum(y for _, y in points) / len(points)


def _along(point: Point, a: Point, b: Point) -> float:
    """How far from a, on the line through b, a point is abreast."""
    return ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / distance(a, b)


def closest(point: Point, a: Point, b: Point) -> Point:
    """The point of a segment that is nearest to another."""
    return toward(a, b, max(0, min(_along(point, a, b), distance(a, b))))


def on_circle(centre: Point, radius: float, a: Point, b: Point) -> list[Point]:
    """Where a segment crosses a circle."""
    middle = _along(centre, a, b)
    if (off := distance(centre, toward(a, b, middle))) >= radius:
        return []
    half = sqrt(radius * radius - off * off)
    return [toward(a, b, it) for it in (middle - half, middle + half) if -TIE <= it <= distance(a, b) + TIE]


def least(places: Iterable[Point], *measures: Callable[[Point], float]) -> Point:
    """The place that is least by the first measure. Each further measure settles what is still a tie."""
    left = list(places)
    for measure in measures:
        if len(left) > 1:
            values = [measure(it) for it in left]
            limit = min(values) + TIE
            left = [it for it, value in zip(left, values, strict=True) if value <= limit]
    return min(left)


def on_the_plane(point: Point) -> Point:
    """The nearest point whose coordinates are allowed."""
    return max(-FURTHEST, min(point[0], FURTHEST)), max(-FURTHEST, min(point[1], FURTHEST))


def crossing(a: Point, b: Point, c: Point, d: Point) -> float | None:
    """The share of the way from a to b at which it first touches the segment from c to d, or None."""
    (cx, cy), (dx, dy) = c, d
    sx, sy, ax, ay, bx, by = dx - cx, dy - cy, a[0] - cx, a[1] - cy, b[0] - cx, b[1] - cy
    # Each end is put on one side of the line, or on it, by itself: a point on a wall is so from every direction.
    near, side_a, side_b = _TOUCHING * (abs(sx) + abs(sy)), sx * ay - sy * ax, sx * by - sy * bx
    if (side_a > near and side_b > near) or (side_a < -near and side_b < -near):
        return None
    length = sx * sx + sy * sy
    first, last = (ax * sx + ay * sy) / length, (bx * sx + by * sy) / length
    on_a, on_b = abs(side_a) <= near, abs(side_b) <= near
    if not (on_a and on_b):
        share = 0.0 if on_a else 1.0 if on_b else side_a / (side_a - side_b)
        return share if 0 <= first * (1 - share) + last * share <= 1 else None
    if max(first, last) < 0 or min(first, last) > 1:
        return None
    return 0.0 if 0 <= first <= 1 else (min(1, max(0, first)) - first) / (last - first)


def formation(centre: Point, spacing: float) -> Iterator[Point]:
    """Places on a square grid without end, ring by ring from the centre."""
    yield centre
    ring = 0
    while True:
        ring += 1
        side = range(-ring, ring + 1)
        cells = {cell for step in side for edge in (-ring, ring) for cell in ((step, edge), (edge, step))}
        for x, y in sorted(cells, key=lambda cell: (cell[0] ** 2 + cell[1] ** 2, abs(cell[0]), cell)):
            yield centre[0] + x * spacing, centre[1] + y * spacing


class Neighbours(Generic[T]):
    """A k-d tree, so that finding who is near costs little more among 5,000 units than among 20."""

    def __init__(self, placed: Iterable[tuple[Point, T]]) -> None:
        entries = [(point[0], point[1], order, thing) for order, (point, thing) in enumerate(placed)]
        self._few = entries if len(entries) <= _LEAF else None
        self.few_places = [entry[:2] for entry in entries] if len(entries) <= _LEAF else None
        self._root = None if self._few is not None else _tree(entries)

    def __bool__(self) -> bool:
        return self._few != []

    def nearest(self, point: Point) -> Iterator[tuple[float, int, T]]:
        """(distance, place in the order given, thing), nearest first."""
        if self._few is not None:
            return iter(sorted(_measured(self._few, *point)))
        return self._search(*point)

    def within(self, point: Point, radius: float) -> Iterator[tuple[float, int, T]]:
        if self._few is None:
            return takewhile(lambda found: found[0] <= radius, self._search(*point))
        x, y = point
        near = [entry for entry in self._few if -radius <= entry[0] - x <= radius and -radius <= entry[1] - y <= radius]
        return iter(sorted([found for found in _measured(near, x, y) if found[0] <= radius]) if near else ())

    def places_outside(self, hidden: Callable[[float, float, float, float], bool], near: Point) -> Iterator[Point]:
        """Every place, but for some of those in a box that is `hidden(left, bottom, right, top)`.

        The first few are close to `near`, and cost no call of `hidden`: they are often all that is needed.
        """
        node: Any = self._root or self._few
        unopened: list[Any] = []
        while not isinstance(node, list):
            low, high = node
            first, later = (low, high) if _gap(low, near) <= _gap(high, near) else (high, low)
            node = first[-1].node
            unopened.append(later)
        for entry in node:
            yield entry[:2]
        while unopened:
            if hidden(*(child := unopened.pop())[:4]):
                continue
            if isinstance(node := child[-1].node, list):
                yield from (entry[:2] for entry in node)
            else:
                unopened += node

    def _search(self, x: float, y: float) -> Iterator[tuple[float, int, T]]:
        # A box is ranked as the best that it could hold, so a crowd on one spot is not opened all at once.
        heap: list[tuple[float, int, Any]] = [(0.0, 0, _Box(self._root))]
        while heap:
            found = heapq.heappop(heap)
            if type(found[2]) is not _Box:
                yield found
            elif isinstance(node := found[2].node, list):
                heap += _measured(node, x, y)
                heapq.heapify(heap)
            else:
                for left, bottom, right, top, first, box in node:
                    dx = left - x if x < left else x - right if x > right else 0.0
                    dy = bottom - y if y < bottom else y - top if y > top else 0.0
                    heapq.heappush(heap, (sqrt(dx * dx + dy * dy), first, box))


class _Box(NamedTuple):
    node: Any


_Entry = tuple[float, float, int, Any]


def _measured(entries: list[_Entry], x: float, y: float) -> list[tuple[float, int, Any]]:
    return [(sqrt((px - x) * (px - x) + (py - y) * (py - y)), order, thing) for px, py, order, thing in entries]


def _gap(box: Any, point: Point) -> float:
    """Roughly how far a point is outside a box."""
    gap: float = max(box[0] - point[0], point[0] - box[2], 0) + max(box[1] - point[1], point[1] - box[3], 0)
    return gap


def _box(entries: list[_Entry]) -> tuple[float, float, float, float]:
    xs, ys = [entry[0] for entry in entries], [entry[1] for entry in entries]
    return min(xs), min(ys), max(xs), max(ys)


def _tree(entries: list[_Entry]) -> Any:
    """A list of entries, or a pair of (left, bottom, right, top, first place, _Box)."""
    if len(entries) <= _LEAF:
        return entries
    left, bottom, right, top = _box(entries)
    axis = int(top - bottom > right - left)
    entries = sorted(entries, key=lambda entry: entry[axis])
    half = len(entries) // 2
    halves = entries[:half], entries[half:]
    return tuple((*_box(part), min(entry[2] for entry in part), _Box(_tree(part))) for part in halves)
