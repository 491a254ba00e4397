"""Grows walls into convex outlines: the ground that the centre of a unit cannot enter.

An outline is a rectangle, so that a route round a wall's end has few corners. Where the corners of two rectangles
would close a gap that is wide enough, both are cut off square to the gap. A gap is therefore open exactly when it is
as wide as the unit, at whatever angle its walls meet.
"""

from typing import Any, NamedTuple

import numpy as np
import shapely

from neotroops.skirmish.world.sight import Array, as_lines

# Metres by which walls grow less than routes keep clear of them, so that a gap of just the unit's width is open.
PLAY = 0.0005


class Outlines(NamedTuple):
    """For each corner: its segment's number, the end that it lies off, and the outward normals of its two edges."""

    owners: Any
    ends: Array
    faces: Array

    def corners(self, metres: float) -> Array:
        """Where the corners lie when every edge is so far from its segment."""
        one, other = self.faces[:, 0], self.faces[:, 1]
        return self.ends + metres * (one + other) / (1 + _dot(one, other))[:, None]

    def polygons(self, metres: float) -> Any:
        if not len(self.owners):
            return np.empty(0, object)
        return shapely.polygons(shapely.linearrings(self.corners(metres), indices=self.owners))

    def jutting(self, metres: float, solid: Any) -> Any:
        """Whether each corner sticks out of the `solid`: nothing there covers it, or continues one of its edges."""
        inner, onward = self.corners(metres - 1e-8), self.faces[:, :, ::-1] * (-1, 1)
        probes = inner + PLAY / 2 * onward[:, 0], inner - PLAY / 2 * onward[:, 1]
        return ~(shapely.intersects_xy(solid, probes[0]) | shapely.intersects_xy(solid, probes[1]))


def rectangles(segments: Array) -> Outlines:
    return _outlines(segments, np.empty(0, int), np.empty((0, 2)))


def grown(segments: Array, width: float) -> Outlines:
    """The outlines for a unit of some width."""
    boxes, lines = rectangles(segments).polygons(width / 2), as_lines(segments)
    one, other = shapely.STRtree(boxes).query(boxes, "intersects")
    wide = shapely.distance(lines[one], lines[other]) >= width - PLAY
    across = shapely.get_coordinates(shapely.shortest_line(lines[one[wide]], lines[other[wide]])).reshape(-1, 2, 2)
    return _outlines(segments, one[wide], directions(across))


def directions(segments: Array) -> Array:
    along = segments[:, 1] - segments[:, 0]
    return along / np.sqrt(_dot(along, along))[:, None]


def _dot(a: Array, b: Array) -> Array:
    return a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1]


def _outlines(segments: Array, cut: Any, towards: Array) -> Outlines:
    """Rectangles, with one more edge for each segment in `cut`, which faces `towards` a gap."""
    along = directions(segments)
    across = along[:, ::-1] * (-1, 1)
    owners = np.concatenate([np.tile(np.arange(len(segments)), 4), cut])
    normals = np.concatenate([along, across, -along, -across, towards])
    # Sort each segment's edges anticlockwise, and keep the first of those that face the same way.
    steps = 40_000
    turns = np.arctan2(_dot(normals, across[owners]), _dot(normals, along[owners])) / (2 * np.pi)
    kept = np.unique(owners * steps + np.round(turns * steps).astype(np.int64) % steps, return_index=True)[1]
    owners, normals = owners[kept], normals[kept]
    following = np.where(np.diff(owners, append=-1), np.searchsorted(owners, owners), np.arange(len(owners)) + 1)
    at_the_end = _dot(normals + normals[following], along[owners]) > 0
    return Outlines(owners, segments[owners, at_the_end.astype(int)], np.stack([normals, normals[following]], 1))
