"""What stays the same on a field as its doors open and shut: the walls as they are built, with their doorways cut."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from math import fsum, inf

import shapely

from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.skirmish.world.floor import Floor, floor_of
from neotroops.skirmish.world.geometry import TIE, Point, Segment, closest, distance, least, rounded, toward
from neotroops.skirmish.world.sight import Barriers, as_array, as_lines
from neotroops.skirmish.world.terrain import OVERLAP, Bounds, Wall, Zone, edges, lengthened

# A door or a window lies on a wall if it is within so many metres of it, at an angle whose sine is no more than this.
_ON_A_WALL, _PARALLEL = 0.15, 0.26


@frozen
class Layout(Record):
    """`doorways` are the ends of the doors. A wall under `low_wall` metres blocks no sight."""

    given: tuple[Wall, ...]
    zones: tuple[Zone, ...]
    doorways: tuple[Segment, ...]
    bounds: Bounds | None
    low_wall: float

    @cached_property
    def walls(self) -> list[Wall]:
        """With those of walled zones. Windows cut walls, and doors cut both."""
        walls = [*self.given, *(wall for zone in self.zones for wall in zone.walls)]
        windows = [wall for wall in walls if wall.window]
        solid = cut([wall for wall in walls if not wall.window], [(it.start, it.end) for it in windows])
        return cut([*solid, *windows], self.doorways)

    @cached_property
    def barriers(self) -> Barriers:
        """The doors and then the walls."""
        segments = [*self.doorways, *((wall.start, wall.end) for wall in self.walls)]
        return Barriers(lengthened(a, b) for a, b in segments)

    def _mask(self, marks: Iterable[bool]) -> int:
        return sum(mark << place for place, mark in enumerate(marks, len(self.doorways)))

    def is_low(self, wall: Wall) -> bool:
        return (wall.height or inf) < self.low_wall

    @cached_property
    def solid(self) -> int:
        return self._mask(True for _ in self.walls)

    @cached_property
    def opaque(self) -> int:
        return self._mask(not (wall.window or self.is_low(wall)) for wall in self.walls)

    @cached_property
    def low(self) -> Barriers:
        return Barriers((wall.start, wall.end) for wall in self.walls if self.is_low(wall))

    @cached_property
    def heights(self) -> list[float]:
        return sorted({wall.height for wall in self.walls if wall.height})

    @cached_property
    def bearings(self) -> "Bearings":
        # The weights mean nothing, except that unlike things weigh differently.
        marks = [(end, 1 + 1 / (1 + (it.height or inf))) for it in self.walls for end in (it.start, it.end)]
        marks += [(end, 0.7) for it in (*self.doorways, *(edges(self.bounds) if self.bounds else ())) for end in it]
        marks += [(it.at, 0.3 + it.cover + it.tight / 2 + 1 / (1 + it.radius)) for it in self.zones]
        return Bearings(marks)


layout_of = lru_cache(maxsize=32)(Layout)


@lru_cache(maxsize=64)
def floor_for(layout: Layout, cleared: int, width: float) -> Floor:
    """The floor of a unit that gets over so many of the layout's `heights`."""
    passed = set(layout.heights[:cleared])
    walls = sorted({(min(it.start, it.end), max(it.start, it.end)) for it in layout.walls if it.height not in passed})
    return floor_of(tuple(walls), layout.doorways, layout.bounds, width)


def cut(walls: Sequence[Wall], openings: Sequence[Segment]) -> list[Wall]:
    """The walls without the stretches on which the openings lie."""
    lines = as_lines(as_array((it.start, it.end) for it in walls))
    near = shapely.STRtree(lines).query(as_lines(as_array(openings)), "dwithin", _ON_A_WALL)
    pieces = [[wall] for wall in walls]
    for opening, wall in sorted((openings[it], wall) for it, wall in near.T.tolist()):
        pieces[wall] = [part for piece in pieces[wall] for part in _cut_once(piece, *opening)]
    return [piece for parts in pieces for piece in parts]


def _cut_once(wall: Wall, a: Point, b: Point) -> list[Wall]:
    start, end = wall.start, wall.end
    (x, y), (u, v) = (toward((0, 0), (q[0] - p[0], q[1] - p[1]), 1) for p, q in ((start, end), (a, b)))
    first, last = sorted((closest(it, start, end) for it in (a, b)), key=partial(distance, start))
    beside_it = all(distance(it, closest(it, a, b)) <= _ON_A_WALL for it in (first, last))
    if abs(x * v - y * u) > _PARALLEL or distance(first, last) <= OVERLAP or not beside_it:
        return [wall]
    pieces = [(start, first), (last, end)]
    # Short jambs join what is left to an opening that is not quite on the wall's line.
    pieces += [(inner, closest(inner, a, b)) for inner, outer in ((first, start), (last, end)) if inner != outer]
    return [unchecked_copy(wall, start=rounded(p), end=rounded(q)) for p, q in pieces if distance(p, q) >= OVERLAP]


class Bearings:
    """Chooses between equally good places by the shape of the terrain, so that the compass never decides."""

    def __init__(self, marks: Iterable[tuple[Point, float]]) -> None:
        self._marks = list(marks)
        xs, ys = [x for (x, _), _ in self._marks], [y for (_, y), _ in self._marks]
        self.middle = fsum(xs) / (len(xs) or 1), fsum(ys) / (len(ys) or 1)

    @cached_property
    def axis(self) -> Point:
        """One metre along the direction in which the terrain stretches furthest, or along x if there is none."""
        offsets = [(x - self.middle[0], y - self.middle[1]) for (x, y), _ in self._marks]
        wider, skew = fsum(x * x - y * y for x, y in offsets), fsum(2 * x * y for x, y in offsets)
        if (stretch := distance((0, 0), (wider, skew))) <= TIE * (1 + fsum(x * x + y * y for x, y in offsets)):
            return 1, 0
        return toward((0, 0), (stretch + wider, skew) if wider > 0 else (skew, stretch - wider), 1)

    def choose(self, places: Iterable[Point], here: Point, ahead: Point) -> Point:
        """The nearest; then the most central; and where both sides are alike, the one on the right."""
        x, y = ahead[0] - here[0], ahead[1] - here[1]
        return least(
            places,
            partial(distance, here),
            lambda it: fsum(weight * distance(it, at) for at, weight in self._marks) / (len(self._marks) or 1),
            lambda it: x * (it[1] - here[1]) - y * (it[0] - here[0]),
            lambda it: distance(it, ahead),
        )
