"""Reads the walls and doors of a Universal VTT file, as Dungeondraft and similar editors export it."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import dist
from typing import Any

import shapely

from neotroops.common.checks import flag, number, refusal
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.files.reading import Path, faults_of
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import FURTHEST, Point, Segment
from neotroops.skirmish.world.sight import as_array, as_lines
from neotroops.skirmish.world.terrain import MOST_DOORS, MOST_WALLS, Door, Wall

MAP_SUFFIXES = (".dd2vtt", ".df2vtt", ".uvtt")

# Parsed JSON takes up to 25 times its size in memory, so the picture is cut out first and the rest has its own limit.
_MOST_MEGABYTES, _MOST_PARSED_MEGABYTES = 300, 20
_MOST_POINTS = 200_000
_PICTURE = re.compile(rb'("image"\s*:\s*")[^"]*')
# In metres: how far simplifying may move a wall, and the shortest wall or door that is kept.
_TOLERANCE, _SHORTEST = 0.03, 0.0101
# In squares: a gap this narrow is a slip of the hand, which sight and shots would pass.
_SLIP = 1 / 15
# Simplifying a zigzag takes quadratic time, so a longer line is simplified in parts of this many points.
_LONGEST_LINE = 1_000


def load_map(path: Path, square: float = 1.5, crop: bool = True) -> Field:
    """The walls, doors and bounds of a Universal VTT file (.dd2vtt, .df2vtt or .uvtt), with `square` metres a square.

    The bounds are the map's picture, whose bottom left corner is (0, 0). Whatever lies outside the picture is dropped;
    `crop=False` keeps it, and widens the bounds to hold it. Doors are named "door 1", "door 2" and so on, in the order
    of the file, and keep their numbers when others are dropped.

    Raises FileError for a file that is not a map, is over 300 MB, or has over 2,000 walls or 300 doors.
    """
    square, crop = number("square", square, 0.01, 1_000), flag("crop", crop)
    with faults_of(path):
        plan = _Plan(_read(path), square)
        picture = shapely.box(0, 0, *plan.size) if crop else None
        walls = _within(picture, _simplified(set(plan.walls())), MOST_WALLS, "walls after simplifying")
        doors = _within(picture, [ends for ends, _ in plan.portals], MOST_DOORS, "doors")
        doors = _hung(doors, [*walls.values()], square * _SLIP)
        filled = sorted({*walls.values(), *_fillers([*walls.values(), *doors.values()], square * _SLIP)})
        _check_count(len(filled), MOST_WALLS, "walls after simplifying")
        xs, ys = zip((0, 0), plan.size, *(end for ends in (*filled, *doors.values()) for end in ends), strict=True)
        return Field(
            walls=[Wall(*ends) for ends in filled],
            doors={f"door {index + 1}": Door(*ends, open=plan.portals[index][1]) for index, ends in doors.items()},
            bounds=((min(xs), min(ys)), (max(xs), max(ys))),
        )


def _read(path: Path) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            content = b"" if size > _MOST_MEGABYTES * 10**6 else file.read(_MOST_MEGABYTES * 10**6 + 1)
    except (OSError, ValueError) as error:
        raise InvalidValueError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if max(size, len(content)) > _MOST_MEGABYTES * 10**6:
        raise InvalidValueError(f"is larger than the limit of {_MOST_MEGABYTES} MB; export it with a smaller picture")
    content = _PICTURE.sub(rb"\1", content, count=1)
    if len(content) > _MOST_PARSED_MEGABYTES * 10**6:
        raise InvalidValueError(f"is not a map, or holds over {_MOST_PARSED_MEGABYTES} MB besides its picture")
    try:
        data = json.loads(content)
    except ValueError as error:
        cause = "is cut short, or is not valid JSON" if b"{" in content[:10] else "is not a Universal VTT map (JSON)"
        raise InvalidValueError(f"{cause}: {error if content.strip() else 'it is empty'}") from None
    if not isinstance(data, dict) or not isinstance(data.get("resolution"), dict):
        raise InvalidValueError("is not a Universal VTT map: it has no `resolution`")
    return data


class _Plan:
    """A file's places in metres, with y upwards. Each of the `portals` is its two ends, and whether it is open."""

    def __init__(self, data: dict[str, Any], square: float) -> None:
        self.data, self.square = data, square
        self.left, top = self.squares(data["resolution"].get("map_origin"), "resolution", "map_origin")
        width, height = self.squares(data["resolution"].get("map_size"), "resolution", "map_size")
        self.bottom, self.size = top + height, _rounded(width * square, height * square)
        if min(self.size) < 1:
            raise _fault("at least 1 m each way", self.size, "resolution", "map_size")
        self.portals = [self.portal(it, "portals", at) for at, it in enumerate(_listed(data.get("portals"), "portals"))]

    def squares(self, place: Any, *keys: str | int) -> Point:
        most = FURTHEST / self.square
        match place:
            case {"x": int() | float() as x, "y": int() | float() as y} if abs(x) <= most and abs(y) <= most:
                return x, y
        raise _fault(f"two numbers `x` and `y`, within {FURTHEST:,} m", place, *keys)

    def line(self, places: Any, *keys: str | int) -> list[Point]:
        squares = (self.squares(place, *keys, index) for index, place in enumerate(_listed(places, *keys)))
        return [_rounded((x - self.left) * self.square, (self.bottom - y) * self.square) for x, y in squares]

    def portal(self, portal: Any, *keys: str | int) -> tuple[Segment, bool]:
        ends = self.line(portal.get("bounds"), *keys, "bounds") if isinstance(portal, dict) else []
        if len(ends) != 2:
            raise _fault("a door with two ends as its `bounds`", portal, *keys)
        if (closed := portal.get("closed")) not in (True, False, None):
            raise _fault("true or false", closed, *keys, "closed")
        return (ends[0], ends[1]), closed is not None and not closed

    def walls(self) -> Iterator[Segment]:
        keys = ("line_of_sight", "objects_line_of_sight")
        lines = [
            (_listed(it, key, at), key, at) for key in keys for at, it in enumerate(_listed(self.data.get(key), key))
        ]
        _check_count(sum(len(places) for places, *_ in lines), _MOST_POINTS, "points in its walls")
        for line in lines:
            yield from (_in_order(a, b) for a, b in pairwise(self.line(*line)) if a != b)


def _listed(value: Any, *keys: str | int) -> list[Any]:
    if not isinstance(value, list | None):
        raise _fault("a list", value, *keys)
    return value or []


def _fault(wanted: str, value: object, *keys: str | int) -> InvalidValueError:
    return InvalidValueError(Fault(keys, str(refusal("", wanted, value))))


def _check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise InvalidValueError(f"has {count:,} {what}, and the limit is {most:,}; export a smaller part of the map")


def _rounded(x: float, y: float) -> Point:
    return round(x, 3) + 0.0, round(y, 3) + 0.0


def _in_order(a: Point, b: Point) -> Segment:
    return min(a, b), max(a, b)


def _points(shape: shapely.Geometry) -> list[Point]:
    return [_rounded(x, y) for x, y in shapely.get_coordinates(shape).tolist()]


def _lines(segments: list[Segment]) -> Any:
    return as_lines(as_array(segments))


def _simplified(segments: set[Segment]) -> list[Segment]:
    """Segments are joined into lines first, since some editors export each part of a curve by itself."""
    if not segments:
        return []
    found: set[Segment] = set()
    for line in shapely.get_parts(shapely.line_merge(shapely.multilinestrings(_lines(sorted(segments))))):
        points = shapely.get_coordinates(line)
        for first in range(0, len(points) - 1, _LONGEST_LINE):
            part = points[first : first + _LONGEST_LINE + 1]
            if len(part) > 2:
                part = shapely.get_coordinates(shapely.LineString(part).simplify(_TOLERANCE, preserve_topology=False))
            found.update(_in_order(a, b) for a, b in pairwise(map(tuple, part.tolist())))
    return sorted(found)


def _within(picture: shapely.Polygon | None, segments: list[Segment], most: int, what: str) -> dict[int, Segment]:
    """What is left of each segment within the picture, by its index."""
    kept: dict[int, Segment] = {}
    reaching = shapely.intersects(picture, _lines(segments)) if picture else [True] * len(segments)
    for index, (ends, reaches) in enumerate(zip(segments, reaching, strict=True)):
        if reaches and dist(*ends) >= _SHORTEST:
            # Past the limit they are only counted.
            left = _points(shapely.LineString(ends) & picture) if picture and len(kept) <= most else ends
            if left and dist(left[0], left[-1]) >= _SHORTEST:
                kept[index] = left[0], left[-1]
    _check_count(len(kept), most, what)
    return kept


def _nearest(point: Point, lines: Any) -> Point:
    """The nearest point of any of the lines, or the point itself if there are none."""
    if not len(lines):
        return point
    return _points(shapely.shortest_line(shapely.multilinestrings(lines), shapely.Point(point)))[0]


def _hung(doors: dict[int, Segment], walls: list[Segment], slip: float) -> dict[int, Segment]:
    """Doors that just miss their walls are moved onto them."""
    tree = shapely.STRtree(_lines(walls))

    def moved(end: Point) -> Point:
        return _nearest(end, tree.geometries[tree.query(shapely.Point(end), "dwithin", slip)])

    hung = {index: (moved(a), moved(b)) for index, (a, b) in doors.items()}
    return {index: ends if dist(*ends) > slip else doors[index] for index, ends in hung.items()}


def _fillers(segments: list[Segment], slip: float) -> Iterator[Segment]:
    """Short walls that join each loose end to a wall or a door that it just misses."""
    tree, uses = shapely.STRtree(_lines(segments)), Counter(end for ends in segments for end in ends)
    for end, other in (pair for ends in segments for pair in (ends, ends[::-1]) if uses[pair[0]] == 1):
        near = [it for it in tree.query(shapely.Point(end), "dwithin", slip) if other not in segments[it]]
        if dist(end, goal := _nearest(end, tree.geometries[near])) >= _SHORTEST:
            yield _in_order(end, goal)
