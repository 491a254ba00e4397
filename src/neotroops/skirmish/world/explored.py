"""The part of a field that a side has explored, in a form that shows nothing of the rest."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from neotroops.common.catalog import Catalog
from neotroops.common.value import unchecked_copy
from neotroops.skirmish.world.field import PERSON, Field, layout
from neotroops.skirmish.world.floor import rooms_at
from neotroops.skirmish.world.geometry import FURTHEST, Point, Segment, closest, distance
from neotroops.skirmish.world.layout import Layout
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.rooms import floor_plan
from neotroops.skirmish.world.terrain import OVERLAP, Wall, Zone

# Places are compared on a grid of so many metres.
_GRID = 0.001
# Metres by which a wall may stick out of an area and still be shown whole, since the area is not exact at corners.
_SLACK = 0.5
_EVERYWHERE = shapely.box(-2 * FURTHEST, -2 * FURTHEST, 2 * FURTHEST, 2 * FURTHEST)


def explored(
    field: Field, rooms: tuple[Point, ...], objectives: Collection[Objective], friends: Collection[Point]
) -> tuple[Field, Any]:
    """The field with only what lies in some rooms or is named by an objective, and the area of those rooms."""
    area, walls, doorways = _seen(layout(field), rooms)
    named_zones, named_doors = {it.zone for it in objectives}, {it.door for it in objectives}
    doors = [(name, it) for name, it in field.doors.items() if name in named_doors or (it.start, it.end) in doorways]
    zones = [
        (name, unchecked_copy(zone, walled=False))
        for name, zone in field.zones.items()
        if name in named_zones or _is_found(zone, area, friends)
    ]
    return unchecked_copy(field, walls=walls, doors=Catalog(doors), zones=Catalog(zones)), area


def _is_found(zone: Zone, area: Any, friends: Collection[Point]) -> bool:
    return bool(shapely.intersects_xy(area, *zone.at)) or any(map(zone.contains, friends))


@lru_cache(maxsize=16)
def _seen(plan: Layout, points: tuple[Point, ...]) -> tuple[Any, tuple[Wall, ...], set[Segment]]:
    """The area of the rooms that hold some points, and the walls and doorways that can be seen from them."""
    if not (plan.walls or plan.doorways):
        return _EVERYWHERE, (), set()
    floor = _floor(plan, points)
    lines = shapely.linestrings([*((it.start, it.end) for it in plan.walls), *plan.doorways])
    parts = _facing(lines, floor)
    pairs = shapely.STRtree(lines).query(_middles(parts), "dwithin", _GRID).T.tolist()
    # A speck at a junction lies on the hidden wall there too.
    owners = {line for part, line in pairs if parts[part].length > OVERLAP / 2}
    walls = tuple(
        unchecked_copy(plan.walls[line], start=parts[part].coords[0], end=parts[part].coords[-1])
        for part, line in pairs
        if line in owners and line < len(plan.walls)
    )
    doorways = {ends for line, ends in enumerate(plan.doorways, len(plan.walls)) if line in owners}
    return _up_to(parts, floor), walls, doorways


def _up_to(lines: Any, floor: Any) -> Any:
    """The floor, grown up to the lines round it. The ends of hidden walls leave no mark on its outline."""
    whole = (shapely.LineString(it).buffer(OVERLAP, cap_style="square", join_style="mitre") for it in _joined(lines))
    solid = shapely.union_all(list(whole))
    grown = shapely.get_parts(floor.buffer(PERSON / 2, join_style="mitre") - solid)
    rest = shapely.get_parts(_EVERYWHERE - shapely.union_all([solid, *grown[shapely.intersects(floor, grown)]]))
    return _EVERYWHERE - shapely.union_all(rest[~shapely.is_empty(shapely.buffer(rest, -PERSON / 3))])


def _floor(plan: Layout, points: tuple[Point, ...]) -> Any:
    """The rooms that hold some points. They stop short of their doors, as they do of their walls."""
    floor = floor_plan(plan)
    numbers = sorted({room for point in points for room in rooms_at(floor, point)})
    rooms = shapely.union_all(floor.rooms[numbers])
    if plan.bounds is None and set(rooms_at(floor, floor.extent[0])) & set(numbers):
        rooms |= _EVERYWHERE - shapely.box(*floor.extent[0], *floor.extent[1]).buffer(-OVERLAP)
    return rooms - shapely.MultiLineString(list(plan.doorways)).buffer(PERSON / 2, cap_style="square")


def _facing(lines: Any, floor: Any) -> Any:
    """The parts of the lines that border on a floor, with no other line in between."""
    area = floor.buffer(PERSON / 2 + 2 * OVERLAP, join_style="mitre")
    # Lines are split wherever they meet, so that most pieces are seen as a whole or not at all.
    pieces = shapely.get_parts(shapely.union_all(lines, grid_size=_GRID))
    shapely.prepare([floor, area])
    found = []
    for index in np.flatnonzero(shapely.dwithin(area, pieces, _SLACK)).tolist():
        inside = pieces[index] if area.covers(pieces[index]) else pieces[index] & area
        whole = inside.length > pieces[index].length - _SLACK
        found += [(index, it) for it in shapely.get_parts(pieces[index] if whole else inside) if it.length]
    parts = np.array([part for _, part in found], dtype=object)
    looks = shapely.shortest_line(floor, _middles(parts))
    hidden = {part for part, piece in shapely.STRtree(pieces).query(looks, "intersects").T if piece != found[part][0]}
    return parts[[index for index in range(len(parts)) if index not in hidden]]


def _middles(lines: Any) -> Any:
    return shapely.line_interpolate_point(lines, 0.5, normalized=True)


@lru_cache(maxsize=16)
def wall_lines(walls: tuple[Wall, ...]) -> list[tuple[Wall, list[Point]]]:
    """Walls of each kind joined into lines, each with a wall of its kind. A seam would give away a secret door."""
    kinds: dict[tuple[float, bool], list[Wall]] = {}
    for wall in walls:
        kinds.setdefault((wall.height or FURTHEST, wall.window), []).append(wall)
    found = []
    for _, alike in sorted(kinds.items()):
        found += [(alike[0], line) for line in _joined(shapely.linestrings([(it.start, it.end) for it in alike]))]
    return found


def _joined(segments: Any) -> list[list[Point]]:
    lines = shapely.get_parts(shapely.line_merge(shapely.union_all(segments, grid_size=_GRID)))
    return sorted(corners_of(line, OVERLAP) for line in lines)


def corners_of(line: Any, tolerance: float) -> list[Point]:
    """The ends and real corners of a line or a ring, in an order that does not depend on how it was put together."""
    points: list[Point] = [(round(x, 4), round(y, 4)) for x, y in line.coords]
    if len(points) > 3 and points[0] == points[-1]:
        ring = _straightened(_from_the_lowest(points[:-1]), tolerance)[:-1]
        # The point that it began with may be no corner.
        if len(ring) > 3 and _is_between(ring[-1], ring[0], ring[1], tolerance):
            del ring[0]
        return _from_the_lowest(ring)
    return _straightened(min(points, points[::-1]), tolerance)


def _from_the_lowest(ring: list[Point]) -> list[Point]:
    first = ring.index(min(ring))
    closed = [*ring[first:], *ring[: first + 1]]
    return min(closed, closed[::-1])


def _straightened(points: Sequence[Point], tolerance: float) -> list[Point]:
    kept = [*points[:1]]
    for point, after in pairwise(points[1:]):
        if not _is_between(kept[-1], point, after, tolerance):
            kept.append(point)
    return [*kept, *points[-1:]]


def _is_between(before: Point, point: Point, after: Point, tolerance: float) -> bool:
    return distance(point, before if before == after else closest(point, before, after)) < tolerance
