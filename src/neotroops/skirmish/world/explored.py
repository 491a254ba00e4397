"""The part of a field that a side has explored, in a form that shows nothing of the rest."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import shapely

from neotroops.common.catalog import Catalog
from neotroops.common.value import unchecked_copy
from neotroops.skirmish.world.field import PERSON, Field, layout
from neotroops.skirmish.world.floor import rooms_at
from neotroops.skirmish.world.geometry import FURTHEST, Point, closest, distance
from neotroops.skirmish.world.layout import Layout
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.rooms import floor_plan
from neotroops.skirmish.world.terrain import OVERLAP, Wall, Zone

# Places are compared on a grid of so many metres.
_GRID = 0.001
# A wall beyond a room's edge reaches a few centimetres into its area. So many metres are more than such a stub.
_STUB = 0.25


def explored(
    field: Field, rooms: tuple[Point, ...], objectives: Collection[Objective], friends: Collection[Point]
) -> tuple[Field, Any]:
    """The field with only what lies in some rooms or is named by an objective, and the area of those rooms."""
    area, walls = _seen(layout(field), rooms)
    named_zones, named_doors = {it.zone for it in objectives}, {it.door for it in objectives}
    doors = [
        (name, door)
        for name, door in field.doors.items()
        if name in named_doors or _shown(shapely.LineString([door.start, door.end]), area)
    ]
    zones = [
        (name, unchecked_copy(zone, walled=False))
        for name, zone in field.zones.items()
        if name in named_zones or _is_found(zone, area, friends)
    ]
    bare = Field(bounds=field.bounds, rules=field.rules)
    return unchecked_copy(bare, walls=walls, doors=Catalog(doors), zones=Catalog(zones)), area


def _is_found(zone: Zone, area: Any, friends: Collection[Point]) -> bool:
    return bool(shapely.intersects_xy(area, *zone.at)) or any(map(zone.contains, friends))


@lru_cache(maxsize=16)
def _seen(plan: Layout, points: tuple[Point, ...]) -> tuple[Any, tuple[Wall, ...]]:
    area = _area(plan, points)
    if not plan.walls:
        return area, ()
    lines = shapely.linestrings([(it.start, it.end) for it in plan.walls])
    doors = [shapely.LineString(it) for it in plan.doorways]
    # Walls are split wherever they meet, so that each piece is seen or not as a whole.
    pieces = shapely.get_parts(shapely.union_all([*lines, *doors], grid_size=_GRID))
    parts = [part for piece in pieces[shapely.intersects(area, pieces)] for part in _shown(piece, area)]
    middles = shapely.line_interpolate_point(parts, 0.5, normalized=True) if parts else shapely.empty(0)
    ends = [[(x, y) for x, y in part.coords] for part in parts]
    return area, tuple(
        unchecked_copy(plan.walls[wall], start=ends[part][0], end=ends[part][-1])
        for part, wall in shapely.STRtree(lines).query(middles, "dwithin", _GRID).T.tolist()
    )


def _area(plan: Layout, points: tuple[Point, ...]) -> Any:
    """The rooms that hold some points, up to their walls and doors and just over them."""
    floor = floor_plan(plan)
    everywhere = shapely.box(-2 * FURTHEST, -2 * FURTHEST, 2 * FURTHEST, 2 * FURTHEST)
    if not (floor.walls or floor.doors):
        return everywhere
    numbers = sorted({room for point in points for room in rooms_at(floor, point)})
    area = shapely.union_all(floor.rooms[numbers])
    if plan.bounds is None and set(rooms_at(floor, floor.extent[0])) & set(numbers):
        area |= everywhere - shapely.box(*floor.extent[0], *floor.extent[1]).buffer(-OVERLAP)
    # A room stops short of its walls but reaches its doors, so it is first made to stop short of those too.
    doors = shapely.MultiLineString(list(plan.doorways)).buffer(PERSON / 2, cap_style="square")
    area = (area - doors).buffer(PERSON / 2 + 2 * OVERLAP, join_style="mitre")
    shapely.prepare(area)
    return area


def _shown(line: Any, area: Any) -> list[Any]:
    """The parts of a wall or a door that are in an area. It is not cut just short of an end."""
    if area.covers(line):
        return [line]
    parts = [it for it in shapely.get_parts(line & area) if it.length > min(_STUB, line.length * 0.9)]
    return [line] if parts and sum(it.length for it in parts) > line.length - 2 * _STUB else parts


@lru_cache(maxsize=16)
def wall_lines(walls: tuple[Wall, ...]) -> list[tuple[Wall, list[Point]]]:
    """Walls of each kind joined into lines, each with a wall of its kind. A seam would give away a secret door."""
    kinds: dict[tuple[float, bool], list[Wall]] = {}
    for wall in walls:
        kinds.setdefault((wall.height or FURTHEST, wall.window), []).append(wall)
    found = []
    for _, alike in sorted(kinds.items()):
        joined = shapely.union_all(shapely.linestrings([(it.start, it.end) for it in alike]), grid_size=_GRID)
        lines = [corners_of(line, OVERLAP) for line in shapely.get_parts(shapely.line_merge(joined))]
        found += [(alike[0], line) for line in sorted(lines) if line]
    return found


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
