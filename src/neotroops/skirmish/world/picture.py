"""A field and its units as an SVG map."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import shapely

from neotroops.chance.log import Note
from neotroops.skirmish.world.canvas import EDGE, INK, PAPER, WIDTH, Canvas, page, short, tag, text, title, wrapped
from neotroops.skirmish.world.explored import corners_of, wall_lines
from neotroops.skirmish.world.field import Field, layout
from neotroops.skirmish.world.geometry import Point, distance, middle_of, toward
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.rooms import area_seen
from neotroops.skirmish.world.symbols import AREAS, GREY, LINES, key, sample, side_colours, token
from neotroops.skirmish.world.terrain import Zone
from neotroops.skirmish.world.units import Unit

# With more sides than this, tokens carry a letter too.
_CLEAR_COLOURS = 6
# With more units than these, names are only tooltips: first those of the fallen, and then all.
_FEW, _MOST_LABELLED = 12, 200
# The page grows when it must hold the names of more doors and zones than this.
_NAMES_A_PAGE = 50
# Metres of unexplored ground that a side's map shows round the rest.
_FRINGE = 5
_TRACKS = {"leg": "move", "line of fire": "shot"}
_GROUND: dict[str, Any] = {"fill": "#5d5946", "font_style": "italic"}
_DOOR_NAME = "#80500f"
_HALO: dict[str, Any] = {"stroke": PAPER, "stroke_width": 3, "stroke_linejoin": "round", "paint_order": "stroke"}

# The attributes of a group, and the elements in it, whose order does not matter.
Layer = tuple[dict[str, Any], list[str]]


class Scene(NamedTuple):
    """All that a map shows, to everybody or to one side, the `viewer`, who has `explored` only some area.

    `sides` are dealt their colours in order. The map takes in the points of `extent`, to keep still between turns.
    """

    heading: str
    field: Field
    sides: Sequence[str] = ()
    units: Sequence[Unit] = ()
    outcome: object = None
    extent: Sequence[Point] = ()
    strikes: Sequence[Point] = ()
    neutral: Sequence[str] = ()
    objectives: Sequence[Objective] = ()
    notes: Sequence[Note] = ()
    viewer: str | None = None
    leads: Sequence[Point] = ()
    explored: Any = None


def picture(scene: Scene) -> str:
    """The map, between its heading and its legend."""
    drawing = Drawing(scene, Canvas(points_of(scene), page_width(scene)))
    heading = scene.heading + (f", as known to {scene.viewer}" if scene.viewer else "")
    width, parts, y = drawing.canvas.width, [], 6

    def write(words: str, size: int, **style: Any) -> None:
        nonlocal y
        for line in filter(None, wrapped(words, width - 2 * EDGE, size * 1.12)):
            y += size + 5
            parts.append(text(line, EDGE, y, font_size=size, **style))

    write(heading, 16, font_weight="bold")
    write(str(scene.outcome or ""), 12)
    layers = [tag("g", "\n".join(elements), **style) for style, elements in drawing.layers if elements]
    parts.append(tag("g", "\n".join(layers), transform=f"translate(0 {y + 10})"))
    explained, y = key(drawing.used, drawing.canvas, y + 10 + drawing.canvas.height)
    for words, colour in drawing.legend():
        write(words, 12, fill=colour)
    return page(
        [title(heading), tag("rect", width=width, height=y + 12, fill=PAPER), *parts, *explained], width, y + 12
    )


def page_width(scene: Scene) -> int:
    names = len(scene.field.doors) + len(scene.field.zones)
    return round(WIDTH * min(3, max(1, names / _NAMES_A_PAGE) ** 0.5))


def points_of(scene: Scene) -> Iterator[Point]:
    """What the map must hold."""
    yield from (*scene.extent, *scene.strikes, *scene.leads, *_ground(scene))
    yield from (unit.at for unit in scene.units)
    yield from (point for note in scene.notes if note.kind in (*_TRACKS, "cloud") for point in _places(note))
    yield from (point for _, line in wall_lines(tuple(layout(scene.field).walls)) for point in line)
    yield from (end for door in scene.field.doors.values() for end in (door.start, door.end))
    for zone in scene.field.zones.values():
        yield from zone.corners or [(zone.at[0] + it, zone.at[1] + it) for it in (-zone.radius, zone.radius)]


def _ground(scene: Scene) -> Sequence[Point]:
    """The bounds, or the part of them round what a side has explored, which is then drawn larger."""
    bounds = scene.field.bounds
    if bounds is None or scene.explored is None or scene.explored.is_empty:
        return bounds or ()
    field = shapely.box(*bounds[0], *bounds[1])
    near = shapely.box(*map(round, (field & scene.explored).envelope.buffer(_FRINGE).bounds)) & field
    return [near.bounds[:2], near.bounds[2:]]


class Drawing:
    """A scene on a canvas, as `layers`. The symbols that it has `used` are for the key."""

    def __init__(self, scene: Scene, canvas: Canvas) -> None:
        self.scene, self.field, self.canvas, self.used = scene, scene.field, canvas, set[str]()
        fighting = [side for side in scene.sides if side not in scene.neutral]
        self.colours = dict.fromkeys(scene.sides, GREY) | side_colours(fighting)
        self.letters = {side: chr(65 + n) for n, side in enumerate(fighting) if len(fighting) > _CLEAR_COLOURS}
        self.crowded = len(scene.units) > _MOST_LABELLED
        self.layers: list[Layer] = [
            ({"class_": "unexplored"}, [*self._unexplored()]),
            ({"class_": "zones"}, [*self._zones()]),
            ({"class_": "grid", "font_size": 10, "fill": "#666"}, [*canvas.grid()]),
            ({"class_": "blasts"}, [*self._blasts()]),
            *self._walls(),
            ({"class_": "doors", "fill": "none"}, [*self._doors()]),
            ({"class_": "tracks", "fill": "none"}, [*self._tracks()]),
        ]
        # Those in action have the first claim to their own spots.
        units = sorted((it for it in scene.units if it.status in ("present", "waiting")), key=_precedence)
        placed = [(unit, canvas.place(unit.at, 2 if self.crowded else 7)) for unit in units]
        moved = [canvas.pointer(canvas.pixel(it.at), spot) for it, spot in placed if spot != canvas.pixel(it.at)]
        self.layers += [
            ({"class_": "pointers"}, moved),
            ({"class_": "units"}, [self._token(unit, spot) for unit, spot in placed]),
            ({"class_": "marks"}, [*self._marks()]),
            ({"class_": "labels", "text_anchor": "middle", **_HALO}, [*filter(None, self._labels(placed))]),
        ]

    def _look(self, what: str) -> dict[str, Any]:
        self.used.add(what)
        return LINES.get(what) or AREAS[what]

    def _unexplored(self) -> Iterator[str]:
        if self.scene.explored is not None:
            bounds, grid = self.field.bounds, shapely.box(*self.canvas.extent)
            ground = grid & shapely.box(*bounds[0], *bounds[1]) if bounds else grid
            parts = (it for it in shapely.get_parts(ground - self.scene.explored) if it.area)
            for rings in sorted(sorted(corners_of(ring, 0.05) for ring in shapely.get_rings(it)) for it in parts):
                yield self.canvas.path(rings, **self._look("unexplored"))

    def _zones(self) -> Iterator[str]:
        goals = {it.zone for it in self.scene.objectives}
        for name, zone in self.field.zones.items():
            looks = ["cover" if zone.cover else "tight" if zone.tight else "zone"]
            for what in looks + ["secret zone"] * zone.secret + ["objective"] * (name in goals):
                if zone.corners:
                    yield self.canvas.path([(*zone.corners, zone.corners[0])], name, **self._look(what))
                else:
                    yield self.canvas.circle(zone.at, zone.radius, name, **self._look(what))

    def _blasts(self) -> Iterator[str]:
        clouds = ((_places(it)[-1], _number(it, "radius")) for it in self.scene.notes if it.kind == "cloud")
        for centre, radius in dict.fromkeys(clouds):
            reached = area_seen(self.field, centre, max(radius, 4 / self.canvas.scale))
            if self.scene.explored is not None:
                reached &= self.scene.explored
            if rings := sorted(corners_of(it, 0.005) for it in shapely.get_rings(shapely.get_parts(reached))):
                yield self.canvas.path(rings, **self._look("blast"))

    def _walls(self) -> Iterator[Layer]:
        plan, kinds = (
            layout(self.field),
            {it: list[str]() for it in ("bounds", "low wall", "high wall", "wall", "window")},
        )
        if plan.bounds:
            edge = shapely.box(*plan.bounds[0], *plan.bounds[1]).exterior & shapely.box(*self.canvas.extent)
            kinds["bounds"] += [self.canvas.path([it.coords[:]]) for it in shapely.get_parts(edge) if it.length]
        for wall, line in wall_lines(tuple(plan.walls)):
            what = (
                "window" if wall.window else "low wall" if plan.is_low(wall) else "high wall" if wall.height else "wall"
            )
            self.canvas.avoid(line)
            kinds[what].append(self.canvas.path([line], f"{wall.height:g} m high" if wall.height else ""))
        self.used.update(what for what, paths in kinds.items() if paths)
        for what, paths in kinds.items():
            yield {"class_": what.replace(" ", "-"), "fill": "none", "stroke_linejoin": "round", **LINES[what]}, paths

    def _doors(self) -> Iterator[str]:
        for name, door in self.field.doors.items():
            self.canvas.avoid((door.start, door.end))
            # A hairline at each end tells the two leaves of a double door apart.
            inset = min(0.6 / self.canvas.scale, distance(door.start, door.end) / 4)
            ends = toward(door.start, door.end, inset), toward(door.end, door.start, inset)
            looks = ["secret door"] * door.secret + [f"{door.state} door"]
            yield "".join(self.canvas.path([ends], f"{name}, {door.state}", **self._look(it)) for it in looks)

    def _tracks(self) -> Iterator[str]:
        colours = {unit.name: self.colours[unit.side] for unit in self.scene.units}
        for note in self.scene.notes:
            if what := _TRACKS.get(note.kind):
                yield self.canvas.path([_places(note)], **self._look(what) | {"stroke": colours.get(note.who, INK)})

    def _token(self, unit: Unit, spot: Point) -> str:
        entity, neutral = unit.entity, unit.side in self.scene.neutral
        looks: list[str] = ["neutral" if neutral else entity.kind if entity.kind in ("varan", "vehicle") else "unit"]
        looks += ["hidden"] * (entity.cloaked and not unit.seen_by) + ["burning"] * bool(entity.condition.burning)
        looks += ["captive"] * unit.captive + ["to come"] * (unit.status == "waiting")
        looks = looks if entity.in_action else ["out of action"]
        self.used.update(looks)
        tip = str(entity) if entity.in_action else f"{unit.name}, out of action"
        shape = token(looks, *spot, self.colours[unit.side], self.letters.get(unit.side, ""), tip)
        if self.crowded:
            return tag("g", shape, transform=f"matrix(.4 0 0 .4 {short(spot[0] * 0.6)} {short(spot[1] * 0.6)})")
        return shape

    def _marks(self) -> Iterator[str]:
        for what, points in (("about to strike", self.scene.strikes), ("lead", self.scene.leads)):
            for point in dict.fromkeys(points):
                self.used.add(what)
                yield sample(what, *(self.canvas.place(point, 7) if what == "lead" else self.canvas.pixel(point)))

    def _labels(self, placed: list[tuple[Unit, Point]]) -> Iterator[str]:
        """The most useful come first. What finds no room goes without, since it has a tooltip."""
        label, pixel = self.canvas.label, self.canvas.pixel
        named = [] if self.crowded else placed
        for unit, spot in (it for it in named if it[0].active):
            left, most = unit.entity.hit_points, unit.entity.max_hit_points
            yield label(unit.name + f" {left}/{most}" * (left < most), spot, fill=self.colours[unit.side])
        for name, zone in self.field.zones.items():
            words = name + f", cover {zone.cover}" * bool(zone.cover) + ", tight" * zone.tight
            yield label(words, pixel(self._spot_for_a_name(zone)), **_GROUND)
        for name, door in self.field.doors.items():
            yield label(name, pixel(middle_of((door.start, door.end))), fill=_DOOR_NAME, font_size=10)
        for unit, spot in (it for it in named if not it[0].active and (it[0].entity.in_action or len(named) <= _FEW)):
            yield label(unit.name, spot, near=True, fill=self.colours[unit.side], font_size=10, opacity="0.7")
        for wall, line in wall_lines(tuple(layout(self.field).walls)):
            if wall.height:
                yield label(f"{wall.height:g} m high", pixel(middle_of(line[:2])), near=True, **_GROUND)

    def _spot_for_a_name(self, zone: Zone) -> Point:
        """The top of a circle, and just inside the top of a polygon."""
        inset = 22 / self.canvas.scale if zone.corners else 0
        return zone.at[0], zone.at[1] + max(0, zone.radius - inset)

    def legend(self) -> Iterator[tuple[str, str]]:
        """A line of text for each side, with its colour."""
        for side, colour in self.colours.items():
            own = [unit for unit in self.scene.units if unit.side == side and unit.status != "removed"]
            name = f"{self.letters[side]}. {side}" if side in self.letters else side
            standing, gone = sum(it.entity.in_action for it in own), sum(it.status == "extracted" for it in own)
            goals = [f"{it}{' (optional)' * it.optional}" for it in self.scene.objectives if it.side == side]
            if self.scene.viewer is None:
                words = f"{standing} of {len(own)} in action" + f", {gone} extracted" * bool(gone)
            else:
                words = f"{standing} in action" if side == self.scene.viewer else f"{standing} in view"
                words += f", {len(own) - standing} down" * (standing < len(own))
            words += f". Objectives: {'; '.join(goals)}" * bool(goals)
            if own or side == self.scene.viewer:
                yield f"{name}{' (neutral)' * (side in self.scene.neutral)}: {words}", colour


def _precedence(unit: Unit) -> tuple[bool, bool]:
    return not unit.entity.in_action, unit.status == "waiting"


def _places(note: Note) -> list[Point]:
    """Where a move or a shot began and ended, or where a blast went off."""
    ends = ("0", "") if note.kind in _TRACKS else ("",)
    return [(_number(note, f"x{end}"), _number(note, f"y{end}")) for end in ends]


def _number(note: Note, key: str) -> float:
    value = note.details.get(key)
    return value if isinstance(value, int | float) else 0
