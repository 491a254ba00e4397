"""Where the centre of a unit of some width can go: the floor, its rooms, and its visibility graph.

Walls grow by half the width, which closes every gap that is too narrow. Doors stay lines across the floor, so one
floor serves every state of them. A shortest route bends only at corners that jut into the floor, and only along lines
that are tangent to them. A corner is linked to the others when a search first reaches it.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from neotroops.common.value import Record, frozen
from neotroops.skirmish.world.geometry import TIE, Point, Segment, beside, closest, distance, rounded, toward
from neotroops.skirmish.world.outlines import PLAY, Outlines, directions, grown, rectangles
from neotroops.skirmish.world.sight import Array, Barriers, Screens, as_array, as_segments
from neotroops.skirmish.world.terrain import OVERLAP, Bounds, edges, inside

_MARGIN = 10
# A link passes no more doors than this, or a row of doors would have as many links as its length squared.
_MOST_DOORS_ON_A_LINK = 6
# In widths: how far from the floor a unit can step onto a place by a wall, and step back from one.
_STEP_IN, _STEP_OUT = 0.75, 4
# Up to so many edges, a plain loop is quicker than a call to Shapely.
_FEW_EDGES = 100

# For each corner in a straight line: its number, the metres to it, and the mask of the gates on the way.
Links = list[tuple[int, float, int]]


class _Corners(NamedTuple):
    """`faces` are the outward normals of each corner's two edges, which are zero where any line may touch it."""

    points: list[Point]
    at: Array
    faces: Array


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
    def _walls(self) -> Array:
        """With one more across each gap that is too narrow between a wall and the bounds."""
        ends = sorted({end for wall in self.walls for end in wall if inside(self.bounds, end)})
        gaps = ((end, closest(end, *edge)) for edge in (edges(self.bounds) if self.bounds else ()) for end in ends)
        return as_array((*self.walls, *(it for it in gaps if OVERLAP < distance(*it) < self.width - PLAY)))

    @cached_property
    def _outlines(self) -> Outlines:
        return grown(np.concatenate([self._walls, as_array(self.doors)]), self.width)

    @cached_property
    def solid(self) -> Any:
        """The grown walls."""
        polygons = self._outlines.polygons(self.width / 2 - PLAY)[: len(self._walls)]
        solid = shapely.simplify(shapely.union_all(polygons), 1e-9, preserve_topology=False)
        shapely.prepare(solid)
        return solid

    @cached_property
    def _rim(self) -> Any:
        rim = self.solid if self.solid.is_empty else self.solid.boundary
        shapely.prepare(rim)
        return rim

    @cached_property
    def _edges(self) -> Array:
        points, rings = shapely.get_coordinates(shapely.get_parts(self._rim), return_index=True)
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
        return a == b or not shapely.intersects(self._rim, shapely.linestrings((a, b)))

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
        others = shapely.linestrings(as_array((*self.doors, *self.walls, *(edges(self.bounds) if self.bounds else ()))))
        doors, near = shapely.STRtree(others).query(others[: len(self.doors)], "dwithin", self.width - PLAY)
        lines = shapely.shortest_line(others[doors], others[near])
        live = (shapely.length(lines) > OVERLAP / 2) & ~shapely.covers(self.solid, lines)
        ends = as_segments(shapely.get_coordinates(lines[live]).reshape(-1, 2, 2))
        return sorted({(it, (rounded(a), rounded(b))) for it, (a, b) in zip(doors[live].tolist(), ends, strict=True)})

    @cached_property
    def _gates(self) -> Array:
        lines = (*self.doors, *(line for _, line in self.gaps))
        return as_array((toward(a, b, -OVERLAP), toward(b, a, -OVERLAP)) for a, b in lines)

    @cached_property
    def gates(self) -> Barriers:
        return Barriers(as_segments(self._gates))

    @cached_property
    def corners(self) -> _Corners:
        outlines, half = self._outlines, self.width / 2
        of_walls = outlines.owners < len(self._walls)
        free_ends = ~shapely.intersects_xy(self.solid, outlines.ends)
        kept = np.where(of_walls, outlines.jutting(half - PLAY, self.solid), free_ends)
        at, faces = outlines.corners(half)[kept], (outlines.faces * of_walls[:, None, None])[kept]
        if self.gaps or len(self.doors) > _MOST_DOORS_ON_A_LINK:  # Then a route may have to bend in a doorway.
            sides = np.array([it.sides for it in self.passages]).reshape(-1, 2)
            at, faces = np.concatenate([at, sides]), np.concatenate([faces, np.zeros((len(sides), 2, 2))])
        free = ~shapely.intersects_xy(self.solid, at)
        found: dict[Point, Any] = {}
        for point, pair in zip(map(rounded, at[free].tolist()), faces[free], strict=True):
            if inside(self.bounds, point):
                shared = point in found and np.abs(found[point] - pair).max() > TIE
                found[point] = np.zeros((2, 2)) if shared else pair
        points = sorted(found)
        faces = np.array([found[it] for it in points]).reshape(-1, 2, 2)
        return _Corners(points, np.asfortranarray(np.array(points).reshape(-1, 2)), faces)

    @cached_property
    def _links(self) -> list[Links | None]:
        return [None] * len(self.corners.points)

    def links(self, corner: int) -> Links:
        if (links := self._links[corner]) is None:
            found = self.lines_from(self.corners.points[corner], self.corners.faces[corner])
            links = self._links[corner] = [it for it in found if it[1] > TIE]
        return links

    def lines_from(self, point: Point, faces: Array | None = None) -> Links:
        """The links from a point of the floor. A corner's own `faces` leave out the lines that cannot be taut."""
        (_, at, theirs), (walls, gates, doors) = self.corners, self._screens
        near = walls.unhidden(point, at)
        rays = at[near] - point
        taut = _tangent(rays, theirs[near])
        near = near[taut if faces is None else taut & _tangent(rays, faces)]
        if len(near) > 16 * _MOST_DOORS_ON_A_LINK and len(self.doors) > 2 * _MOST_DOORS_ON_A_LINK:
            near = near[doors.fewest_met(point, at[near]) <= _MOST_DOORS_ON_A_LINK]
        ends = np.empty((len(near), 2, 2))
        ends[:, 0], ends[:, 1] = point, at[near]
        near = near[~shapely.intersects(self._rim, shapely.linestrings(ends))]
        masks, (x, y) = [0] * len(near), (at[near] - point).T
        if self.doors:
            for line, gate in zip(*(it.tolist() for it in gates.met(point, at[near])), strict=True):
                masks[line] |= 1 << gate
        links, of_doors = (
            zip(near.tolist(), np.sqrt(x * x + y * y).tolist(), masks, strict=True),
            (1 << len(self.doors)) - 1,
        )
        return [it for it in links if (it[2] & of_doors).bit_count() <= _MOST_DOORS_ON_A_LINK]

    @cached_property
    def _screens(self) -> tuple[Screens, Screens, Screens]:
        """The walls, as long as they grow; the gates; and the doors alone."""
        longer = directions(self._walls)[:, None] * [[-1], [1]] * (self.width / 2 - 2 * PLAY)
        return Screens(self._walls + longer), Screens(self._gates), Screens(self._gates[: len(self.doors)])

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
        gates = shapely.linestrings(self._gates)
        pieces = shapely.get_parts((shapely.union_all(gates) & self._box) - self.solid)
        pieces = pieces[shapely.length(pieces) > PLAY / 2]
        ends = np.stack([shapely.get_coordinates(shapely.get_point(pieces, it)) for it in (0, -1)], 1)
        middles = ends.mean(1)
        masks, rooms, spots = [0] * len(pieces), [list[int]() for _ in pieces], shapely.points(middles)
        for piece, gate in shapely.STRtree(gates).query(spots, "dwithin", 5e-5).T.tolist():
            masks[piece] |= 1 << gate
        for piece, room in self.room_index.query(shapely.buffer(spots, 5e-5, quad_segs=2), "intersects").T.tolist():
            rooms[piece].append(room)
        sides = (beside(a, b, 2 * OVERLAP) for a, b in as_segments(np.stack([middles, middles + directions(ends)], 1)))
        return [*map(Passage, masks, rooms, sides)]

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


def _tangent(rays: Array, faces: Array) -> Any:
    """Whether each line only grazes its corner, and does not point into the wall or out of it."""
    one, other = (faces @ rays[:, :, None])[:, :, 0].T
    return (np.minimum(one, other) <= 2 * PLAY) & (np.maximum(one, other) >= -2 * PLAY)


@lru_cache(maxsize=8192)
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


@lru_cache(maxsize=8192)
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
