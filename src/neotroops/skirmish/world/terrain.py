"""What stands on the ground: walls, doors and zones, and the bounds round them."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import attrs

from neotroops.common.checks import Between, Count, Measure, Name, Positive
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.value import Value, frozen
from neotroops.model.sections import Face
from neotroops.skirmish.world.geometry import Point, closest, distance
from neotroops.skirmish.world.sight import OVERLAP

MOST_DOORS = 100

Bounds = tuple[Point, Point]
DoorState = Literal["open", "shut", "locked", "blown"]


@frozen
class Wall(Value):
    """A straight wall. With no `height` it blocks sight, movement and blasts, for what flies too.

    One with a height is passed by flyers, and by a jump of three times that height. Under 1.5 m it blocks neither
    sight nor blasts, and is cover to those just behind it.
    """

    start: Point = attrs.field(alias="from_")
    end: Point = attrs.field(alias="to")
    height: Annotated[float, Between(OVERLAP)] | None = None

    def _faults(self) -> Iterator[str | Fault]:
        if distance(self.start, self.end) < OVERLAP:
            yield "a wall's ends must be at least 1 cm apart"


@frozen
class Door(Value):
    """A wall of full height, unless it is `open` or `blown`.

    Anybody opens one that is only shut. A `locked` one opens for the sides and units named in `keys`, and if it is
    `hackable`, to `turns` of hacking and a test against `target`. An explosion whose damage reaches its `strength`, by
    default the rules' `door_strength`, blows it open for good.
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


def edges(bounds: Bounds) -> list[tuple[Point, Point]]:
    (left, bottom), (right, top) = bounds
    return [(corner, other) for corner in bounds for other in ((left, top), (right, bottom))]
