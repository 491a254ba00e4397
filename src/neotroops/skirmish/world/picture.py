"""A field and its units as an SVG map."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from neotroops.chance.log import Note
from neotroops.model.standard import STANDARD
from neotroops.skirmish.world.canvas import EDGE, INK, PAPER, WIDTH, Canvas, tag, text, title, width_of, wrapped
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.symbols import FIRE, KEY, STROKES, sample, side_colours, token
from neotroops.skirmish.world.terrain import Door, Wall, edges
from neotroops.skirmish.world.units import Unit

# With more sides than this, tokens carry a letter too.
_CLEAR_COLOURS = 6
_ROW, _MOST_LABELLED = 18, 200
_LINES = {"leg": "move", "line of fire": "shot"}
_GROUND: dict[str, Any] = {"fill": "#6b6752", "font_style": "italic"}


class Scene(NamedTuple):
    """All that a map shows, to everybody or to one side, the `viewer`.

    `sides` are dealt their colours in order. The map takes in the points of `extent`, to keep still between turns.
    """

    heading: str
    field: Field
    sides: Sequence[str]
    units: Sequence[Unit]
    outcome: object = None
    extent: Sequence[Point] = ()
    strikes: Sequence[Point] = ()
    notes: Sequence[Note] = ()
    viewer: str | None = None
    leads: Sequence[Point] = ()


def picture(scene: Scene) -> str:
    return _Map(scene).svg()


class _Map:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.field = scene, scene.field
        self.colours = side_colours(scene.sides)
        many = len(scene.sides) > _CLEAR_COLOURS
        self.letters = {side: chr(ord("A") + place) if many else "" for place, side in enumerate(scene.sides)}
        # The fallen are drawn first, under those who stand.
        self.shown = sorted((it for it in scene.units if it.status != "extracted"), key=lambda it: it.active)
        self.title = scene.heading + (f", as known to {scene.viewer}" if scene.viewer else "")
        self.heading = [(line, 16) for line in wrapped(self.title, WIDTH - 2 * EDGE, 18)]
        self.heading += [(line, 12) for line in wrapped(str(scene.outcome or ""), WIDTH - 2 * EDGE, 12)]
        self.canvas = Canvas(self.points(), top=10 + 20 * len(self.heading))
        # What has been drawn, for the key.
        self.used: set[str] = set()

    def points(self) -> Iterator[Point]:
        scene = self.scene
        yield from (*scene.extent, *scene.strikes, *scene.leads, *(unit.at for unit in scene.units))
        for note in (note for note in scene.notes if note.kind in (*_LINES, "cloud")):
            yield _number(note, "x"), _number(note, "y")
            yield from [(_number(note, "x0"), _number(note, "y0"))] * (note.kind in _LINES)
        barriers: list[Wall | Door] = [*self.field.walls, *self.field.doors.values()]
        yield from (end for it in barriers for end in (it.start, it.end))
        yield from self.field.bounds or ()
        for zone in self.field.zones.values():
            yield from ((zone.at[0] + sign * zone.radius, zone.at[1] + sign * zone.radius) for sign in (-1, 1))

    def svg(self) -> str:
        parts = [
            text(line, EDGE, 24 + 20 * row, font_size=size, font_weight="bold" if size > 12 else "normal")
            for row, (line, size) in enumerate(self.heading)
            if line
        ]
        parts += [*self.ground(), *self.events(), *self.tokens()]
        if len(self.shown) + len(self.field.zones) <= _MOST_LABELLED:
            parts.append(tag("g", "".join(self.labels()), text_anchor="middle"))
        legend, height = self.legend()
        parts = [title(self.title), tag("rect", width=WIDTH, height=height, fill=PAPER), *parts, *legend]
        page = {"width": WIDTH, "height": height, "viewBox": f"0 0 {WIDTH} {height}", "role": "img"}
        content = "\n".join(["", *parts, ""])
        return tag("svg", content, xmlns="http://www.w3.org/2000/svg", **page, font_family="sans-serif", font_size=11)

    def line(self, what: str, start: Point, end: Point, tip: str = "", **style: Any) -> str:
        self.used.add(what)
        return self.canvas.line(start, end, tip and title(tip), **STROKES[what] | style)

    def mark(self, what: str, at: Point) -> str:
        self.used.add(what)
        self.canvas.reserve(at)
        return sample(what, *self.canvas.pixel(at))

    def ground(self) -> Iterator[str]:
        for name, zone in self.field.zones.items():
            fill = "#cfdcb8" if zone.cover else "#e4d9ee" if zone.tight else "#f3e7b3"
            yield self.canvas.circle(zone.at, zone.radius, title(name), fill=fill, fill_opacity="0.6", stroke="#a9a58f")
        yield from (self.line("bounds", *edge) for edge in (edges(self.field.bounds) if self.field.bounds else ()))
        low = (self.field.rules or STANDARD).skirmish.low_wall
        for wall in sorted(self.field.walls, key=lambda wall: wall.height or math.inf):
            what = "wall" if wall.height is None else "low wall" if wall.height < low else "high wall"
            self.canvas.avoid(wall.start, wall.end)
            yield self.line(what, wall.start, wall.end, f"{wall.height:g} m high" if wall.height else "")
        for name, door in self.field.doors.items():
            self.canvas.avoid(door.start, door.end)
            yield self.line(f"{door.state} door", door.start, door.end, f"{name}, {door.state}")

    def events(self) -> Iterator[str]:
        colours = {unit.name: self.colours[unit.side] for unit in self.scene.units}
        for note in self.scene.notes:
            x0, y0, x, y, radius = (_number(note, key) for key in ("x0", "y0", "x", "y", "radius"))
            if what := _LINES.get(note.kind):
                yield self.line(what, (x0, y0), (x, y), stroke=colours.get(note.who, INK))
            elif note.kind == "cloud":
                self.used.add("blast")
                yield self.canvas.circle((x, y), radius, fill=FIRE, fill_opacity="0.3", stroke=FIRE)
        yield from (self.mark("lead", at) for at in self.scene.leads)

    def tokens(self) -> Iterator[str]:
        for unit in self.shown:
            entity = unit.entity
            looks: list[str] = [entity.kind if entity.kind in ("varan", "vehicle") else "unit"]
            looks += ["hidden"] * (entity.cloaked and not unit.seen_by) + ["burning"] * bool(entity.condition.burning)
            looks = looks + ["to come"] * (unit.status == "waiting") if entity.in_action else ["out of action"]
            self.used.update(looks)
            self.canvas.reserve(unit.at)
            yield token(
                looks, *self.canvas.pixel(unit.at), self.colours[unit.side], self.letters[unit.side], str(entity)
            )
        yield from (self.mark("about to strike", at) for at in self.scene.strikes)

    def labels(self) -> Iterator[str]:
        """What finds no room goes without, since it has a tooltip."""
        for name, zone in self.field.zones.items():
            words = name + (f", cover {zone.cover}" if zone.cover else "") + (", tight" if zone.tight else "")
            yield self.canvas.label(words, (zone.at[0], zone.at[1] + zone.radius), **_GROUND)
        for unit in reversed(self.shown):
            entity = unit.entity
            if entity.in_action:
                hurt = f" {entity.hit_points}/{entity.max_hit_points}" * (entity.hit_points < entity.max_hit_points)
                yield self.canvas.label(unit.name + hurt, unit.at, fill=self.colours[unit.side])
        for name, door in self.field.doors.items():
            yield self.canvas.label(name, _middle(door), **_GROUND)
        for wall in self.field.walls:
            if wall.height:
                yield self.canvas.label(f"{wall.height:g} m high", _middle(wall), near=True, **_GROUND)

    def legend(self) -> tuple[list[str], int]:
        """The sides, the key and the scale, and the height of the page with them."""
        parts, x, y = [], float(EDGE), round(self.canvas.bottom) + 10

        def place(width: float, right: float) -> float:
            nonlocal x, y
            if x > EDGE and x + width > right:
                x, y = EDGE, y + _ROW
            x += width + 16
            return x - width - 16

        for side, colour in self.colours.items():
            for line in wrapped(self.strength(side), WIDTH - 2 * EDGE, 12.5) if self.strength(side) else ():
                parts.append(text(line, place(width_of(line, 12.5), WIDTH - EDGE), y, fill=colour, font_weight="bold"))
        x, y = EDGE, y + _ROW + 4
        for what in sorted(self.used, key=KEY.index):
            left = place(24 + width_of(what), WIDTH - 170)
            parts.append(tag("g", sample(what, left + 9, y - 4) + text(what, left + 24, y, fill="#666"), class_="key"))
        return [*parts, self.canvas.ruler(y)], y + 13

    def strength(self, side: str) -> str:
        own = [unit for unit in self.scene.units if unit.side == side]
        standing, name = sum(it.entity.in_action for it in own), f"{self.letters[side]}. {side}".removeprefix(". ")
        if self.scene.viewer not in (None, side):
            return f"{name}: {standing} in view" if own else ""
        gone = sum(unit.status == "extracted" for unit in own)
        return f"{name}: {standing} of {len(own)} in action" + f", {gone} extracted" * bool(gone)


def _middle(barrier: Wall | Door) -> Point:
    return (barrier.start[0] + barrier.end[0]) / 2, (barrier.start[1] + barrier.end[1]) / 2


def _number(note: Note, key: str) -> float:
    value = note.details.get(key)
    return value if isinstance(value, int | float) else 0
