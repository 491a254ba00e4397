"""The rooms of a field, what an eye sees of it, and what is left of it without its secrets."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from neotroops.common.catalog import Catalog
from neotroops.common.value import unchecked_copy
from neotroops.skirmish.world.field import PERSON, Field, layout, sight
from neotroops.skirmish.world.floor import Floor, rooms_at
from neotroops.skirmish.world.geometry import Point, beside, closest, distance, rounded, toward
from neotroops.skirmish.world.layout import Layout, cut, floor_for
from neotroops.skirmish.world.sight import as_array
from neotroops.skirmish.world.terrain import OVERLAP, Wall


def floor_plan(plan: Layout) -> Floor:
    """The floor whose pieces are the rooms. Doors and windows divide rooms, and low walls do not."""
    return floor_for(plan, bisect_left(plan.heights, plan.low_wall), PERSON)


@lru_cache(maxsize=256)
def _glimpses(floor: Floor, a: Point, b: Point) -> list[tuple[int, Point]]:
    """Points just inside the rooms on both sides of a door or a window, each after its room's number."""
    spots = (toward(a, b, distance(a, b) * share) for share in (0.5, 0.1, 0.9))
    points = (rounded(it) for spot in spots for it in beside(spot, b, 5 * OVERLAP))
    return [(room, point) for point in points for room in rooms_at(floor, point)]


@lru_cache(maxsize=128)
def _unseen(field: Field, known: tuple[Point, ...]) -> tuple[set[int], list[tuple[int, Point]]]:
    """The rooms that hold some points, and the glimpses of other rooms through windows and open doors."""
    floor = floor_plan(layout(field))
    seen = {room for point in known for room in rooms_at(floor, point)}
    openings = [(it.start, it.end) for it in field.doors.values() if not it.closed]
    openings += [(it.start, it.end) for it in layout(field).walls if it.window]
    return seen, [it for opening in sorted(openings) for it in _glimpses(floor, *opening) if it[0] not in seen]


def rooms_seen(field: Field, eyes: Sequence[Point], known: Sequence[Point]) -> Sequence[Point]:
    """The `known` points, and one more in each further room that an eye is in or can see into."""
    floor, (seen, glimpses) = floor_plan(layout(field)), _unseen(field, tuple(known))
    if len(seen) == len(floor.rooms):
        return known
    new: dict[int, Point] = {}
    for eye in sorted(eyes):
        new |= {room: eye for room in rooms_at(floor, eye) if room not in seen and room not in new}
    for room, point in glimpses:
        if room not in new and any(field.in_sight(eye, point) for eye in eyes):
            new[room] = point
    return tuple(sorted({*known, *new.values()})) if new else known


def area_seen(field: Field, eye: Point, radius: float) -> Any:
    """What an eye sees within a radius, as a polygon: a circle, less the shadow of each wall."""
    circle = shapely.points(*eye).buffer(radius, quad_segs=12)
    walls = [it for it in sight(field).around(eye, radius) if 1e-9 < distance(eye, closest(eye, *it)) < radius]
    a, b = as_array(walls).transpose(1, 0, 2) - eye

    def far(rays: Any) -> Any:
        lengths = np.linalg.norm(rays, axis=1, keepdims=True)
        return rays / lengths * np.maximum(2 * radius, lengths)

    outlines = np.stack([a, b, far(b), far(far(a) + far(b) + 1e-12), far(a)], 1) + eye
    return circle - shapely.union_all(shapely.buffer(shapely.convex_hull(shapely.multipoints(outlines)), 0))


def without_secrets(field: Field, doors: Collection[str], zones: Collection[str]) -> Field:
    """The field with some doors as plain wall, and some zones gone but for their walls."""
    if not doors and not zones:
        return field
    walls = [*field.walls, *(wall for name in zones for wall in field.zones[name].walls)]
    kept = {name: zone for name, zone in field.zones.items() if name not in zones}
    for door in (field.doors[name] for name in doors):
        standing = (*walls, *(wall for zone in kept.values() for wall in zone.walls))
        built = [(it.start, it.end) for it in standing if not (it.height or it.window)]
        for gap in cut([Wall(door.start, door.end)], built):
            walls = _joined(walls, gap)
    # It is not checked again: the walls that stand in for doors may take it past the limit.
    left = Catalog(it for it in field.doors.items() if it[0] not in doors)
    return unchecked_copy(field, walls=tuple(walls), zones=Catalog(kept.items()), doors=left)


def _joined(walls: list[Wall], gap: Wall) -> list[Wall]:
    """The walls with a gap filled. It becomes one wall with those that it continues, so that no seam shows."""
    for place, wall in enumerate(walls):
        ends = sorted((wall.start, wall.end, gap.start, gap.end))
        length = distance(wall.start, wall.end) + distance(gap.start, gap.end)
        in_line = all(distance(it, closest(it, ends[0], ends[3])) < OVERLAP for it in ends[1:3])
        if in_line and abs(distance(ends[0], ends[3]) - length) < OVERLAP and not (wall.height or wall.window):
            whole = unchecked_copy(wall, start=ends[0], end=ends[3])
            return [*walls[:place], *_joined(walls[place + 1 :], whole)]
    return [gap, *walls]
