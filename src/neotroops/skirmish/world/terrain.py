"""What stands on the ground: walls, doors and zones, and the bounds round them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import attrs
import numpy as np
import shapely

from neotroops.common.checks import Between, Count, Measure, Name, Positive
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.value import Value, frozen, is_sound
from neotroops.model.sections import Face
from neotroops.skirmish.world.geometry import Point, closest, distance, rounded, toward

MOST_WALLS = 2_000
MOST_DOORS = 300
# Metres. Walls count as this much longer, and none may be shorter.
OVERLAP = 0.01

_WORKED_OUT: Any = None

Bounds = tuple[Point, Point]
DoorState = Literal["open", "shut", "locked", "blown"]


@frozen
class Wall(Value):
    """A straight wall. With no `height` it blocks sight, movement and blasts, for what flies too.

    Flyers pass one that has a height, and so does a jump of three times that height. Under 1.5 m it blocks neither
    sight nor blasts, and is cover to those just behind it. A `window` blocks only movement, and cuts any wall that it
    lies on.
    """

    start: Point = attrs.field(alias="from_")
    end: Point = attrs.field(alias="to")
    height: Annotated[float, Between(OVERLAP)] | None = None
    window: bool = False

    def _faults(self) -> Iterator[str | Fault]:
        if distance(self.start, self.end) < OVERLAP:
            yield "a wall's ends must be at least 1 cm apart"


@frozen
class Door(Value):
    """A wall of full height, unless it is `open` or `blown`. It cuts any wall that it lies on.

    Anybody opens one that is only shut. A `locked` one opens for the sides and units named in `keys`, and if it is
    `hackable`, to `turns` of hacking and a test against `target`. An explosion whose damage reaches its `strength`, by
    default the rules' `door_strength`, blows it open for good. A `secret` door is a wall to a side that has no key,
    until that side sees it open.
    """

    start: Point = attrs.field(alias="from_")
    end: Point = attrs.field(alias="to")
    locked: bool = False
    open: bool = False
    keys: Sequence[Name] = ()
    hackable: bool = True
    turns: Positive = 2
    target: Face = 4
    strength: Positive | None = None
    blown: bool = False
    secret: bool = False

    def _faults(self) -> Iterator[str | Fault]:
        if distance(self.start, self.end) < OVERLAP:
            yield "a door's ends must be at least 1 cm apart"
        if self.locked and self.open:
            yield "a door cannot be both `locked` and `open`"

    @property
    def state(self) -> DoorState:
        """How it stands, in a word."""
        return "blown" if self.blown else "open" if self.open else "locked" if self.locked else "shut"

    @property
    def closed(self) -> bool:
        """Whether it is shut or locked, and so a wall."""
        return not (self.open or self.blown)

    def nearest(self, point: Point) -> Point:
        """The point of the door that is nearest to another."""
        return closest(point, self.start, self.end)


def _polygon(corners: Sequence[Point]) -> Sequence[Point]:
    """Two opposite corners stand for a rectangle. A last corner that repeats the first is left out."""
    if len(corners) == 2:
        (left, right), (bottom, top) = map(sorted, zip(*corners, strict=True))
        corners = (left, bottom), (right, bottom), (right, top), (left, top)
    corners = corners[:-1] if len(corners) > 3 and corners[0] == corners[-1] else corners
    if corners and (len(corners) < 3 or not shapely.Polygon(corners).is_valid):
        raise InvalidValueError("must be two opposite corners of a rectangle, or go round a polygon without crossing")
    return corners


def _middle(shape: shapely.Polygon) -> Point:
    """The centroid or, if that is outside, the deepest of some points straight in from the middles of the edges."""
    if shape.contains(centroid := shape.centroid):
        return rounded(centroid.coords[0])
    # Shapely's own deepest point differs between its versions, and so would the battle.
    ring = shapely.get_coordinates(shape)
    along, middles = ring[1:] - ring[:-1], (ring[1:] + ring[:-1]) / 2
    shares = [sign * 2.0**power for power in range(-24, 4) for sign in (1, -1)]
    points = np.concatenate([middles + along[:, ::-1] * (share, -share) for share in shares])
    spots: Any = shapely.points(points[shapely.contains_xy(shape, points)])
    depth, remoteness = (shapely.distance(it, spots).round(6) for it in (shape.boundary, centroid))
    return rounded(spots[np.lexsort((remoteness, -depth))[0]].coords[0])


@frozen
class Zone(Value):
    """An area of ground: a circle, `Zone(at, radius)`, or a rectangle or polygon, `Zone(corners=[...])`.

    Its `cover` counts against whatever comes from outside it, and a `tight` one worsens blasts. A `walled` polygon has
    a wall along each edge. A `secret` zone is shown only to a side whose objectives or tasks name it.

    For a polygon, `at` is its middle, and `radius` that of the largest circle there that fits inside.
    """

    at: Point = attrs.field(default=_WORKED_OUT)
    radius: Measure = attrs.field(default=_WORKED_OUT)
    cover: Count = 0
    tight: bool = False
    corners: Annotated[Sequence[Point], Between(0, MOST_WALLS)] = attrs.field(default=(), converter=_polygon)
    walled: bool = False
    secret: bool = False

    def __attrs_post_init__(self) -> None:
        if is_sound(self) and self.corners:
            if self.at is _WORKED_OUT:
                object.__setattr__(self, "at", _middle(shapely.Polygon(self.corners)))
            if self.radius is _WORKED_OUT:
                object.__setattr__(self, "radius", round(self._to_an_edge(self.at), 9))
        super().__attrs_post_init__()

    def _faults(self) -> Iterator[str | Fault]:
        if self.at is _WORKED_OUT or self.radius is _WORKED_OUT:
            yield "give `at` and `radius` for a circle, or `corners`"
        elif self.corners and not (self.contains(self.at) and self.radius <= self._to_an_edge(self.at) + 1e-6):
            yield "`at` and `radius` must lie inside the `corners`; leave them out"
        if self.walled and not self.corners:
            yield Fault(("walled",), "needs `corners`")

    def updated(self, /, **changes: Any) -> Self:
        """A checked copy with some fields changed. New `corners` bring their own middle and radius."""
        return Value.updated(self, **({"at": None, "radius": None} if changes.get("corners") else {}) | changes)

    @cached_property
    def _shape(self) -> shapely.Polygon:
        """A hair larger than its corners, so that rounding leaves no point of an edge outside."""
        shape = shapely.Polygon(self.corners).buffer(1e-8, join_style="mitre")
        shapely.prepare(shape)
        return shape

    @cached_property
    def _edges(self) -> list[tuple[Point, Point]]:
        return [(a, b) for a, b in pairwise((*self.corners, *self.corners[:1])) if a != b]

    @cached_property
    def _inner_edges(self) -> list[tuple[Point, Point]]:
        """The edges of a polygon, moved in a little: a route into it ends on one of these."""
        inner = shapely.Polygon(self.corners).buffer(-min(0.05, self.radius / 2), join_style="mitre")
        rings = (map(rounded, ring.coords) for ring in shapely.get_rings(shapely.get_parts(inner)))
        return sorted((min(it), max(it)) for ring in rings for it in pairwise(ring) if it[0] != it[1])

    def _to_an_edge(self, point: Point) -> float:
        return min(distance(point, closest(point, a, b)) for a, b in self._edges)

    @property
    def walls(self) -> tuple[Wall, ...]:
        """The walls round it, if it is `walled`."""
        return tuple(Wall(a, b) for a, b in self._edges if distance(a, b) >= OVERLAP) if self.walled else ()

    def contains(self, point: Point) -> bool:
        """Whether a point is inside, or on the edge."""
        if not self.corners:
            return distance(self.at, point) <= self.radius + 1e-9
        return bool(shapely.intersects_xy(self._shape, point[0], point[1]))

    def crossed_by(self, a: Point, b: Point) -> bool:
        """Whether any part of the straight line between two points is inside."""
        if distance(a, b) == 0 or not self.corners:
            return self.contains(closest(self.at, a, b) if distance(a, b) else a)
        return bool(shapely.intersects(self._shape, shapely.linestrings((a, b))))


def lowest_first(bounds: Bounds | None) -> Bounds | None:
    """Any two opposite corners of a rectangle, as ((left, bottom), (right, top))."""
    if bounds is None:
        return None
    (left, right), (bottom, top) = map(sorted, zip(*bounds, strict=True))
    if min(right - left, top - bottom) < 1:
        raise InvalidValueError("must be opposite corners of a rectangle at least 1 m each way")
    return (left, bottom), (right, top)


def inside(bounds: Bounds | None, point: Point) -> bool:
    return bounds is None or (bounds[0][0] <= point[0] <= bounds[1][0] and bounds[0][1] <= point[1] <= bounds[1][1])


def lengthened(a: Point, b: Point) -> tuple[Point, Point]:
    """A wall's or a door's ends, each a little further out, so that nothing slips through a joint."""
    return toward(a, b, -OVERLAP), toward(b, a, -OVERLAP)


def edges(bounds: Bounds) -> list[tuple[Point, Point]]:
    (left, bottom), (right, top) = bounds
    return [(corner, other) for corner in bounds for other in ((left, top), (right, bottom))]
