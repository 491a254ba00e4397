"""Where the centre of a unit of some width can go: the floor, and its rooms.

Walls grow by half the width, which closes every gap that is too narrow. Doors stay lines across the floor, so one
floor serves every state of them.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from neotroops.common.value import Record, frozen
from neotroops.skirmish.world.geometry import TIE, Point, Segment, beside, closest, distance, rounded, toward
from neotroops.skirmish.world.outlines import PLAY, Outlines, directions, grown, rectangles
from neotroops.skirmish.world.sight import Array, Barriers, as_array, as_lines, as_segments
from neotroops.skirmish.world.terrain import OVERLAP, Bounds, edges, inside, lengthened

_MARGIN = 10
# In widths: how far from the floor a unit can step onto a place by a wall, and step back from one.
_STEP_IN, _STEP_OUT = 0.75, 4
# Up to so many edges, a plain loop is quicker than a call to Shapely.
_FEW_EDGES = 100


class Passage(NamedTuple):
    """A stretch of floor that some gates cross: their mask, the rooms that meet there, and a point to either side."""

    gates: int
    rooms: list[int]
    sides: tuple[Point, Point]


@frozen
class Floor(Record):
    """A gate is a line that a closed door blocks. The first are the `doors`; the rest close the gaps beside them."""

    walls: tuple[Segment, ...]
    doors: tuple[Segment, ...]
    bounds: Bounds | None
    width: float

    @cached_property
    def wall_lines(self) -> Array:
        """With one more across each gap that is too narrow between a wall and the bounds."""
        ends = sorted({end for wall in self.walls for end in wall if inside(self.bounds, end)})
        gaps = ((end, closest(end, *edge)) for edge in (edges(self.bounds) if self.bounds else ()) for end in ends)
        return as_array((*self.walls, *(it for it in gaps if OVERLAP < distance(*it) < self.width - PLAY)))

    @cached_property
    def outlines(self) -> Outlines:
        return grown(np.concatenate([self.wall_lines, as_array(self.doors)]), self.width)

    @cached_property
    def solid(self) -> Any:
        """The grown walls."""
        polygons = self.outlines.polygons(self.width / 2 - PLAY)[: len(self.wall_lines)]
        solid = shapely.simplify(shapely.union_all(polygons), 1e-9, preserve_topology=False)
        shapely.prepare(solid)
        return solid

    @cached_property
    def rim(self) -> Any:
        rim = self.solid if self.solid.is_empty else self.solid.boundary
        shapely.prepare(rim)
        return rim

    @cached_property
    def _edges(self) -> Array:
        points, rings = shapely.get_coordinates(shapely.get_parts(self.rim), return_index=True)
        pairs = np.stack([points[:-1], points[1:]], 1)
        kept: Array = pairs[(rings[:-1] == rings[1:]) & (np.abs(points[:-1] - points[1:]).max(1, initial=0) > 1e-9)]
        return kept

    @cached_property
    def _few_edges(self) -> Barriers | None:
        return Barriers(as_segments(self._edges)) if len(self._edges) <= _FEW_EDGES else None

    def clear(self, a: Point, b: Point) -> bool:
        """Whether the line between two points of the floor stays on it."""
        if (few := self._few_edges) is not None:
            return few.clear(a, b)
        return a == b or not shapely.intersects(self.rim, shapely.linestrings((a, b)))

    def holds(self, point: Point) -> bool:
        return inside(self.bounds, point) and not shapely.intersects_xy(self.solid, *point)

    @cached_property
    def built(self) -> Barriers:
        return Barriers(self.walls)

    @cached_property
    def gaps(self) -> list[tuple[int, Segment]]:
        """A line across each gap that is too narrow between a door and something else, after the door's number."""
        if not self.doors:
            return []
        others = as_lines(as_array((*self.doors, *self.walls, *(edges(self.bounds) if self.bounds else ()))))
        doors, near = shapely.STRtree(others).query(others[: len(self.doors)], "dwithin", self.width - PLAY)
        lines: Any = shapely.shortest_line(others[doors], others[near])
        live = (shapely.length(lines) > OVERLAP / 2) & ~shapely.covers(self.solid, lines)
        ends = as_segments(shapely.get_coordinates(lines[live]).reshape(-1, 2, 2))
        return sorted({(it, (rounded(a), rounded(b))) for it, (a, b) in zip(doors[live].tolist(), ends, strict=True)})

    @cached_property
    def _gates(self) -> Array:
        lines = (*self.doors, *(line for _, line in self.gaps))
        return as_array(lengthened(a, b) for a, b in lines)

    @cached_property
    def gates(self) -> Barriers:
        return Barriers(as_segments(self._gates))

    @cached_property
    def gate_index(self) -> shapely.STRtree:
        return shapely.STRtree(as_lines(self._gates))

    @cached_property
    def extent(self) -> Bounds:
        """The bounds, or else a rectangle round everything that is built."""
        ends = as_array((*self.walls, *self.doors) or [((0, 0), (0, 0))]).reshape(-1, 2)
        return self.bounds or (rounded(ends.min(0) - _MARGIN - self.width), rounded(ends.max(0) + _MARGIN + self.width))

    @cached_property
    def _box(self) -> Any:
        return shapely.box(*self.extent[0], *self.extent[1])

    @cached_property
    def rooms(self) -> Any:
        """The pieces into which the gates cut the floor, as polygons."""
        thresholds = shapely.union_all(rectangles(self._gates).polygons(1e-5))
        rooms = shapely.get_parts(self._box - self.solid - thresholds)
        shapely.prepare(rooms)
        return rooms

    @cached_property
    def room_index(self) -> shapely.STRtree:
        return shapely.STRtree(self.rooms)

    @cached_property
    def passages(self) -> list[Passage]:
        if not self.doors:
            return []
        pieces = shapely.get_parts((shapely.union_all(self.gate_index.geometries) & self._box) - self.solid)
        pieces = pieces[shapely.length(pieces) > PLAY / 2]
        ends = np.stack([shapely.get_coordinates(shapely.get_point(pieces, it)) for it in (0, -1)], 1)
        middles = ends.mean(1)
        masks, rooms, spots = [0] * len(pieces), [list[int]() for _ in pieces], shapely.points(middles)
        for piece, gate in self.gate_index.query(spots, "dwithin", 5e-5).T.tolist():
            masks[piece] |= 1 << gate
        for piece, room in self.room_index.query(shapely.buffer(spots, 5e-5, quad_segs=2), "intersects").T.tolist():
            rooms[piece].append(room)
        sides = (beside(a, b, 2 * OVERLAP) for a, b in as_segments(np.stack([middles, middles + directions(ends)], 1)))
        return [*map(Passage, masks, rooms, sides)]

    @cached_property
    def exits(self) -> dict[int, list[Passage]]:
        """The passages of each room that has any."""
        exits: dict[int, list[Passage]] = {}
        for passage in self.passages:
            for room in passage.rooms:
                exits.setdefault(room, []).append(passage)
        return exits

    def steps_from(self, point: Point, metres: float) -> Iterator[Point]:
        """The point of each edge of the floor that is nearest to a point off it, up to so far away. Nearest first."""
        offsets = self._edges - point
        near = self._edges[(offsets.min(1) <= metres).all(1) & (offsets.max(1) >= -metres).all(1)]
        steps = set()
        for a, b in as_segments(near):
            spot = closest(point, a, b)
            aside = beside(spot, (spot[0] + b[0] - a[0], spot[1] + b[1] - a[1]), PLAY)
            # Straight on is the way out at a corner, and a step aside for a point on the very edge.
            spots = [toward(spot, point, -PLAY)] if distance(point, spot) > TIE else aside
            steps |= {(round(distance(point, it), 7), rounded(it)) for it in spots}
        return (step for length, step in sorted(steps) if length <= metres and self.holds(step))


floor_of = lru_cache(maxsize=32)(Floor)


@lru_cache(maxsize=4096)
def foothold(floor: Floor, point: Point) -> Point | None:
    """The point itself or, if it is close to a wall, the nearest point of the floor that it can step to.

    The step never leads nearer to a wall, and a point has only one. So nobody passes a narrow gap by stopping in it.
    """
    if not floor.walls or not shapely.intersects_xy(floor.solid, *point):
        return point
    for reach in (_STEP_IN * floor.width, _STEP_OUT * floor.width):
        if not (walls := floor.built.around(point, reach + floor.width)):
            break
        lines = shapely.multilinestrings(as_array(walls))
        room = min(shapely.distance(lines, shapely.points(point)), floor.width / 2 - PLAY)
        for step in floor.steps_from(point, reach):
            squeezes = shapely.distance(lines, shapely.linestrings((point, step))) < max(room - PLAY, TIE)
            if not squeezes and not any(share for share, _ in floor.gates.met(point, step)):
                return step
    return None


def landing(floor: Floor, goal: Point) -> Point | None:
    """The foothold of a goal. A unit can get out of a tighter place than it can get into."""
    step = foothold(floor, goal) if inside(floor.bounds, goal) else None
    return step if step is None or step == goal or distance(step, goal) <= _STEP_IN * floor.width else None


@lru_cache(maxsize=4096)
def rooms_at(floor: Floor, point: Point) -> tuple[int, ...]:
    """The number of the room that a point is in. A point in a doorway is in two, and one in a thick wall in none."""
    if not (floor.walls or floor.doors):
        return (0,)
    if (step := foothold(floor, point)) is None:
        return ()
    (left, bottom), (right, top) = floor.extent
    spot = shapely.points(min(max(step[0], left), right), min(max(step[1], bottom), top))
    near = floor.room_index.query(spot)
    found = near[shapely.intersects(floor.rooms[near], spot)]
    return tuple(sorted((found if len(found) else floor.room_index.query(spot, "dwithin", 1e-4)).tolist()))
