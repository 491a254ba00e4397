"""The visibility graph of a floor.

A shortest route bends only at corners that jut into the floor, and only along lines that are tangent to them. Corners
are linked a neighbourhood at a time, when a search first comes there.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import ceil, sqrt
from typing import Any

import numpy as np
import shapely

from neotroops.common.value import Record, frozen
from neotroops.skirmish.world.floor import Floor, rooms_at
from neotroops.skirmish.world.geometry import TIE, Point, rounded
from neotroops.skirmish.world.outlines import PLAY, directions
from neotroops.skirmish.world.sight import Array, Flags, Indexes, Screens, as_lines
from neotroops.skirmish.world.terrain import inside

# A link leads no further than so many rooms on, or a row of doors would have as many links as its length squared.
_MOST_ROOMS = 6
# So many corners are linked at once, since each call to NumPy or Shapely has its cost.
_BATCH = 12

# For each corner in a straight line: its number, the metres to it, and the mask of the gates on the way.
Links = list[tuple[int, float, int]]


@frozen
class Graph(Record):
    floor: Floor

    @cached_property
    def _corners(self) -> dict[Point, Any]:
        """The outward normals of each corner's two edges. They are zero where any line may touch the corner."""
        floor, outlines, half = self.floor, self.floor.outlines, self.floor.width / 2
        of_walls = outlines.owners < len(floor.wall_lines)
        free_ends = ~shapely.intersects_xy(floor.solid, outlines.ends)
        kept = np.where(of_walls, outlines.jutting(half - PLAY, floor.solid), free_ends)
        at, faces = outlines.corners(half)[kept], (outlines.faces * of_walls[:, None, None])[kept]
        if floor.gaps or self._is_long:  # Then a route may have to bend in a doorway.
            sides = np.array([it.sides for it in floor.passages]).reshape(-1, 2)
            at, faces = np.concatenate([at, sides]), np.concatenate([faces, np.zeros((len(sides), 2, 2))])
        free = ~shapely.intersects_xy(floor.solid, at)
        found: dict[Point, Any] = {}
        for point, pair in zip(map(rounded, at[free].tolist()), faces[free], strict=True):
            shared = point in found and np.abs(found[point] - pair).max() > TIE
            found[point] = np.zeros((2, 2)) if shared else pair
        return {point: found[point] for point in sorted(found) if inside(floor.bounds, point)}

    @cached_property
    def points(self) -> list[Point]:
        return [*self._corners]

    @cached_property
    def _at(self) -> Array:
        return np.asfortranarray(np.array(self.points).reshape(-1, 2))

    @cached_property
    def _faces(self) -> Array:
        return np.array([*self._corners.values()]).reshape(-1, 2, 2)

    @cached_property
    def _neighbours(self) -> dict[int, Indexes]:
        """For each corner, the batch that it is linked in. The corners are cut into strips, and those into batches."""
        strips = np.array_split(np.arange(len(self._at)), ceil(sqrt(len(self._at) / _BATCH)))
        upwards = (it[np.argsort(self._at[it, 1])] for it in strips)
        batches = (batch for it in upwards for batch in np.array_split(it, ceil(len(it) / _BATCH)))
        return {corner: batch for batch in batches for corner in batch.tolist()}

    @cached_property
    def _links(self) -> dict[int, Links]:
        return {}

    def links(self, corner: int) -> Links:
        if corner not in self._links:
            batch = self._neighbours[corner]
            rooms = [() if it < 0 else (it,) for it in self._rooms[batch].tolist()] if self._is_long else []
            found = self._lines(self._at[batch], rooms, self._faces[batch])
            self._links.update(zip(batch.tolist(), found, strict=True))
        return self._links[corner]

    def links_from(self, point: Point) -> Links:
        """The links from any point of the floor."""
        rooms = [rooms_at(self.floor, point)] if self._is_long else []
        return self._lines(np.array([point], float), rooms, None)[0]

    def _lines(self, eyes: Array, rooms: Sequence[tuple[int, ...]], faces: Array | None) -> list[Links]:
        possible = self._screens.unhidden(eyes, self._at)
        for row, own in enumerate(rooms):
            if own:
                possible[row] &= self._close_to(own)
        eye, corner = np.nonzero(possible)
        rays = self._at[corner] - eyes[eye]
        lengths = np.sqrt(rays[:, 0] * rays[:, 0] + rays[:, 1] * rays[:, 1])
        taut = _tangent(rays, self._faces[corner]) & (lengths > TIE)
        kept = np.flatnonzero(taut if faces is None else taut & _tangent(rays, faces[eye]))
        kept = kept[_first_in_line(eye[kept], rays[kept], lengths[kept])]
        lines = as_lines(np.stack([eyes[eye[kept]], self._at[corner[kept]]], 1))
        clear = ~shapely.intersects(self.floor.rim, lines)
        kept, masks = kept[clear], [0] * int(clear.sum())
        for line, gate in self.floor.gate_index.query(lines[clear], "intersects").T.tolist():
            masks[line] |= 1 << gate
        links = [*zip(corner[kept].tolist(), lengths[kept].tolist(), masks, strict=True)]
        return [links[a:b] for a, b in pairwise(np.searchsorted(eye[kept], np.arange(len(eyes) + 1)).tolist())]

    @cached_property
    def _screens(self) -> Screens:
        """The walls, as long as they grow."""
        lines = self.floor.wall_lines
        return Screens(lines + directions(lines)[:, None] * [[-1], [1]] * (self.floor.width / 2 - 2 * PLAY))

    def _within_reach(self, rooms: set[int]) -> tuple[set[int], bool]:
        """The rooms that a link from these may lead to, and whether others lie beyond them."""
        fresh = rooms
        for _ in range(_MOST_ROOMS + 1):
            rooms = rooms | fresh
            fresh = {it for room in fresh for way in self.floor.exits.get(room, ()) for it in way.rooms} - rooms
        return rooms, bool(fresh)

    @cached_property
    def _is_long(self) -> bool:
        """Whether any two rooms are too far apart for a link."""
        rooms = self.floor.exits if len(self.floor.doors) > _MOST_ROOMS else ()
        return any(self._within_reach({room})[1] for room in rooms)

    @cached_property
    def _rooms(self) -> Indexes:
        """The room of each corner, or -1 for one that lies in a gate."""
        points: Any = shapely.points(self._at)
        rooms, corners = shapely.STRtree(points).query(self.floor.rooms, "intersects")
        found = np.full(len(self._at), -1)
        found[corners] = rooms
        return found

    def _close_to(self, rooms: tuple[int, ...]) -> Flags:
        """Whether a link from these rooms may lead to each corner."""
        allowed = np.zeros(len(self.floor.rooms) + 1, bool)
        allowed[[-1, *self._within_reach(set(rooms))[0]]] = True
        return allowed[self._rooms]


graph_of = lru_cache(maxsize=32)(Graph)


def _tangent(rays: Array, faces: Array) -> Flags:
    """Whether each line only grazes its corner, and does not point into the wall or out of it."""
    one, other = (rays[:, 0] * faces[:, it, 0] + rays[:, 1] * faces[:, it, 1] for it in (0, 1))
    return (np.minimum(one, other) <= 2 * PLAY) & (np.maximum(one, other) >= -2 * PLAY)


def _first_in_line(eyes: Indexes, rays: Array, lengths: Array) -> Indexes:
    """The index of the shortest ray in each direction from each eye, by eye. The longer ones go on from its end."""
    angles = np.arctan2(rays[:, 1], rays[:, 0]) + 8 * eyes
    order = np.argsort(angles)
    lines = np.cumsum(np.diff(angles[order], prepend=-8) > 1e-8)
    return order[np.lexsort((lengths[order], lines))][np.diff(lines, prepend=0) > 0]
