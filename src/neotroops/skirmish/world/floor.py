"""Where the centre of a unit of some width can go: the floor, its rooms, and its visibility graph.

Walls grow by half the width, which closes every gap that is too narrow. Doors stay lines across the floor, so one
floor serves every state of them. A shortest route bends only at corners that jut into the floor, and only along lines
that are tangent to them. A corner is linked to the others when a search first reaches it.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely

from neotroops.common.value import Record, frozen
from neotroops.skirmish.world.geometry import Point, Segment, beside, closest, distance, rounded, toward
from neotroops.skirmish.world.sight import NEAREST, Array, Barriers, as_array, crossed, nearest_few
from neotroops.skirmish.world.terrain import OVERLAP, Bounds, edges, inside

# Metres by which walls grow less than routes keep clear of them, so that a gap of just the unit's width is open.
_PLAY = 0.0005
_MARGIN = 10

# For each corner in a straight line: its number, the metres to it, and the mask of the gates on the way.
Links = list[tuple[int, float, int]]


class _Corners(NamedTuple):
    """`faces` are the outward normals of each corner's two edges, which are zero where any line may touch it."""

    points: list[Point]
    at: Array
    faces: Array


@frozen
class Floor(Record):
    """A gate is a line that a closed door blocks. The first are the `doors`; the rest close the gaps beside them."""

    walls: tuple[Segment, ...]
    doors: tuple[Segment, ...]
    bounds: Bounds | None
    width: float

    @cached_property
    def _walls(self) -> Array:
        return as_array(self.walls)

    @cached_property
    def solid(self) -> Any:
        """The grown walls."""
        boxes = shapely.polygons(_boxes(self._walls, self.width / 2 - _PLAY)[0])
        solid = shapely.simplify(shapely.union_all(boxes), 1e-9, preserve_topology=False)
        shapely.prepare(solid)
        return solid

    @cached_property
    def _outline(self) -> Any:
        outline = shapely.multilinestrings(shapely.get_rings(shapely.get_parts(self.solid)))
        shapely.prepare(outline)
        return outline

    @cached_property
    def edges(self) -> Barriers:
        rings = (shapely.get_coordinates(ring).tolist() for ring in shapely.get_parts(self._outline))
        return Barriers(((a[0], a[1]), (b[0], b[1])) for ring in rings for a, b in pairwise(ring) if a != b)

    @cached_property
    def built(self) -> Barriers:
        return Barriers((*self.doors, *self.walls))

    @cached_property
    def gaps(self) -> list[tuple[int, Segment]]:
        """A line across each gap that is too narrow between a door and something else, after the door's number."""
        if not self.doors:
            return []
        others = shapely.linestrings(as_array((*self.doors, *self.walls, *(edges(self.bounds) if self.bounds else ()))))
        doors, near = shapely.STRtree(others).query(others[: len(self.doors)], "dwithin", self.width - 2 * _PLAY)
        lines = shapely.shortest_line(others[doors], others[near])
        live = (shapely.length(lines) > OVERLAP / 2) & ~shapely.covers(self.solid, lines)
        ends = shapely.get_coordinates(lines[live]).reshape(-1, 2, 2).tolist()
        return sorted(
            {(door, (rounded(a), rounded(b))) for door, (a, b) in zip(doors[live].tolist(), ends, strict=True)}
        )

    @cached_property
    def _gates(self) -> Array:
        lines = (*self.doors, *(line for _, line in self.gaps))
        return as_array((toward(a, b, -OVERLAP), toward(b, a, -OVERLAP)) for a, b in lines)

    @cached_property
    def gates(self) -> Barriers:
        return Barriers(((a[0], a[1]), (b[0], b[1])) for a, b in self._gates.tolist())

    @cached_property
    def corners(self) -> _Corners:
        half, found = self.width / 2, dict[Point, Any]()
        for lines, of_walls in ((self._walls, True), (as_array(self.doors), False)):
            points, faces = (it.reshape(-1, *it.shape[2:]) for it in _boxes(lines, half))
            # It juts out unless another wall covers it, or continues one of its two edges.
            probes = [points + 2 * _PLAY * faces[:, it] - (_PLAY + 1e-7) * faces[:, 1 - it] for it in (0, 1)]
            juts = ~np.any([shapely.intersects_xy(self.solid, it) for it in (points, *probes)], 0)
            for point, pair in zip(points[juts].tolist(), faces[juts] * of_walls, strict=True):
                found.setdefault(rounded(point), pair)
        for a, b in (self.doors[door] for door, _ in self.gaps):
            found |= dict.fromkeys(map(rounded, beside(toward(a, b, distance(a, b) / 2), b, half)), np.zeros((2, 2)))
        points = sorted(it for it in found if self.holds(it))
        return _Corners(
            points, np.array(points).reshape(-1, 2), np.array([found[it] for it in points]).reshape(-1, 2, 2)
        )

    def holds(self, point: Point) -> bool:
        return inside(self.bounds, point) and not shapely.intersects_xy(self.solid, *point)

    @cached_property
    def _links(self) -> list[Links | None]:
        return [None] * len(self.corners.points)

    def links(self, corner: int) -> Links:
        if (links := self._links[corner]) is None:
            links = self._links[corner] = self.lines_from(self.corners.points[corner], self.corners.faces[corner])
        return links

    def lines_from(self, point: Point, faces: Array | None = None) -> Links:
        """The links from a point of the floor. A corner's own `faces` leave out the lines that cannot be taut."""
        _, at, theirs = self.corners
        rays = at - point
        taut = _tangent(rays, theirs) if faces is None else _tangent(rays, theirs) & _tangent(rays, faces[None])
        near = np.flatnonzero(taut)
        if len(near) > NEAREST:
            near = near[~crossed(point, at[near], nearest_few(point, self._walls)).any(1)]
        ends = np.empty((len(near), 2, 2))
        ends[:, 0], ends[:, 1] = point, at[near]
        near = near[~shapely.intersects(self._outline, shapely.linestrings(ends))]
        masks = [0] * len(near)
        if self.doors:
            bits = np.packbits(crossed(point, at[near], self._gates), axis=1, bitorder="little")
            masks = [int.from_bytes(row, "little") for row in bits.tolist()]
        lengths = [sqrt(x * x + y * y) for x, y in rays[near].tolist()]
        return list(zip(near.tolist(), lengths, masks, strict=True))

    @cached_property
    def extent(self) -> Bounds:
        """The bounds, or else a rectangle round everything that is built."""
        ends = as_array((*self.walls, *self.doors, ((0, 0), (0, 0)))).reshape(-1, 2)
        return self.bounds or (rounded(ends.min(0) - _MARGIN - self.width), rounded(ends.max(0) + _MARGIN + self.width))

    @cached_property
    def _thresholds(self) -> Any:
        return shapely.polygons(_boxes(self._gates, 1e-5)[0])

    @cached_property
    def rooms(self) -> Any:
        """The pieces into which the gates cut the floor, as polygons."""
        (left, bottom), (right, top) = self.extent
        floor = shapely.box(left, bottom, right, top) - self.solid - shapely.union_all(self._thresholds)
        rooms = shapely.get_parts(floor)
        shapely.prepare(rooms)
        return rooms

    @cached_property
    def room_index(self) -> shapely.STRtree:
        return shapely.STRtree(self.rooms)

    @cached_property
    def beside_doors(self) -> list[list[int]]:
        """For each door, the rooms that it joins."""
        joined: list[list[int]] = [[] for _ in self.doors]
        inner = shapely.linestrings(as_array((toward(a, b, 4 * _PLAY), toward(b, a, 4 * _PLAY)) for a, b in self.doors))
        for door, room in self.room_index.query(inner, "dwithin", 1e-4).T.tolist():
            joined[door].append(room)
        return joined


floor_of = lru_cache(maxsize=32)(Floor)


def _boxes(segments: Array, metres: float) -> tuple[Array, Array]:
    """The four corners of the rectangle so far round each segment, and the normals of the edges at each corner."""
    along = segments[:, 1] - segments[:, 0]
    along /= np.sqrt(along[:, :1] * along[:, :1] + along[:, 1:] * along[:, 1:])
    across = along[:, ::-1] * (-1, 1)
    faces = np.stack([np.stack([u * along, v * across], 1) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))], 1)
    return segments[:, [0, 1, 1, 0]] + metres * (faces[:, :, 0] + faces[:, :, 1]), faces


def _tangent(rays: Array, faces: Array) -> Any:
    """Whether each line only grazes its corner, and does not point into the wall or out of it."""
    one, other = (rays[:, 0] * faces[:, it, 0] + rays[:, 1] * faces[:, it, 1] for it in (0, 1))
    return (np.minimum(one, other) <= 2 * _PLAY) & (np.maximum(one, other) >= -2 * _PLAY)


@lru_cache(maxsize=8192)
def foothold(floor: Floor, point: Point) -> Point | None:
    """The point itself or, if it is close to a wall, the nearest point of the floor in a clear line from it.

    A point has only one, so that nobody passes a narrow gap by stopping in it.
    """
    reach = floor.width * 0.75
    if not floor.built.around(point, reach) or floor.holds(point):
        return point
    nearby = [closest(point, a, b) for a, b in floor.edges.around(point, reach) if distance(a, b) > 1e-9]
    for metres, edge in sorted((round(distance(point, it), 9), rounded(it)) for it in nearby):
        step = rounded(toward(point, edge, metres + _PLAY))
        crosses = any(share or place >= len(floor.doors) for share, place in floor.built.met(point, step))
        if metres <= reach and not crosses and floor.holds(step):
            return step
    # It is on the very edge of the floor.
    return next((it for a, b in floor.edges.around(point, _PLAY) for it in _off(point, a, b) if floor.holds(it)), None)


def _off(point: Point, a: Point, b: Point) -> Sequence[Point]:
    if distance(point, closest(point, a, b)) > _PLAY:
        return ()
    return [*map(rounded, beside(point, (point[0] + b[0] - a[0], point[1] + b[1] - a[1]), _PLAY))]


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
