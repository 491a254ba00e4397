"""A field and its units as an SVG map."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from neotroops.chance.log import Note
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.units import Unit

_WIDTH, _TALLEST, _MARGIN, _HEADER, _ROW = 900, 620, 45, 50, 17
# Colour-blind readers can tell the first six apart (Okabe-Ito). With more sides, tokens carry a letter too.
_CLEAR_COLOURS = 6
_COLOURS = "0072b2 d55e00 009e73 cc79a7 e69f00 56b4e9 000000 800000 7b2fbe 808000 e6194b 000075 469990 9a6324 f032e6"
_COLOURS += " 3cb44b 707070 4363d8 14532d b08bd9"
_LETTER_WIDTH, _LINE_HEIGHT, _MOST_LABELLED = 6.6, 12, 200
_LABEL_PLACES = ((0, -11), (0, 19), (1, 4), (-1, 4), (1, -8), (-1, -8), (1, 16), (-1, 16), (0, -23), (0, 31))


def picture(
    name: str,
    turn: int,
    outcome: object,
    field: Field,
    units: Sequence[Unit],
    *,
    strikes: Sequence[Point] = (),
    notes: Sequence[Note] = (),
    extent: Sequence[Point] = (),
) -> str:
    """The map, with the moves and shots in `notes`. It takes in the points of `extent`, to keep still between turns."""
    heading = f"{name}: {f'after turn {turn}' if turn else 'the start'}"
    return "\n".join(_Map(field, units, extent).parts(heading, outcome, strikes, notes))


def _tag(name: str, content: str = "", **attributes: Any) -> str:
    listed = " ".join(
        f'{key.replace("_", "-")}="{f"{value:.1f}" if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name} {listed}>{content}</{name}>" if content else f"<{name} {listed}/>"


def _text(text: str, x: float, y: float, **attributes: Any) -> str:
    return _tag("text", escape(text), x=x, y=y, **attributes)


class _Map:
    def __init__(self, field: Field, units: Sequence[Unit], extent: Sequence[Point]) -> None:
        self.field, self.units = field, units
        sides = list(dict.fromkeys(unit.side for unit in units))
        self.colours = {side: f"#{colour}" for side, colour in zip(sides, _COLOURS.split(), strict=False)}
        self.letters = {side: chr(ord("A") + n) for n, side in enumerate(sides)} if len(sides) > _CLEAR_COLOURS else {}
        points = [*extent, *(unit.at for unit in units), *(end for it in field.walls for end in (it.start, it.end))]
        for zone in field.zones.values():
            points += [(zone.at[0] + sign * zone.radius, zone.at[1] + sign * zone.radius) for sign in (-1, 1)]
        xs, ys = zip(*points, strict=True)
        across, up = max(xs) - min(xs), max(ys) - min(ys)
        self.scale: float = min((_WIDTH - 2 * _MARGIN) / max(across, 20), _TALLEST / max(up, 20))
        self.middle, self.top = (max(xs) + min(xs)) / 2, max(ys)
        self.foot = round(up * self.scale) + 2 * _MARGIN + _HEADER + 10
        self.height = self.foot + _ROW * ((len(sides) + 2) // 3) + 13
        self.taken: list[tuple[float, float, float, float]] = []

    def pixel(self, point: Point) -> tuple[float, float]:
        across, down = (point[0] - self.middle) * self.scale, (self.top - point[1]) * self.scale
        return _WIDTH / 2 + across, _HEADER + _MARGIN + down

    def line(self, a: Point, b: Point, **attributes: Any) -> str:
        (x1, y1), (x2, y2) = self.pixel(a), self.pixel(b)
        return _tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke_linecap="round", **attributes)

    def circle(self, centre: Point, metres: float, **attributes: Any) -> str:
        x, y = self.pixel(centre)
        return _tag("circle", cx=x, cy=y, r=metres * self.scale, **attributes)

    def parts(self, heading: str, outcome: object, strikes: Sequence[Point], notes: Sequence[Note]) -> Iterator[str]:
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{self.height}" '
            f'viewBox="0 0 {_WIDTH} {self.height}" font-family="sans-serif" font-size="11" role="img">'
        )
        yield f"<title>{escape(heading)}</title>"
        yield _tag("rect", width=_WIDTH, height=self.height, fill="#fbfaf6")
        yield _text(heading, 14, 24, font_size=16, font_weight="bold")
        if outcome:
            yield _text(str(outcome), 14, 42, font_size=12)
        for zone in self.field.zones.values():
            fill = "#cfdcb8" if zone.cover else "#e4d9ee" if zone.tight else "#f3e7b3"
            yield self.circle(zone.at, zone.radius, fill=fill, fill_opacity="0.6", stroke="#a9a58f")
        for wall in self.field.walls:
            yield self.line(wall.start, wall.end, stroke="#333", stroke_width=4)
        yield from self.events(notes)
        for strike in strikes:
            yield self.circle(strike, 4 / self.scale, fill="#e69f00", stroke="#333")
        shown = sorted((unit for unit in self.units if unit.status != "extracted"), key=lambda unit: unit.active)
        self.taken += [(x - 7, y - 7, x + 7, y + 7) for x, y in (self.pixel(unit.at) for unit in shown)]
        for unit in shown:
            yield self.token(unit)
            if self.letters and unit.entity.in_action:
                (x, y), ink = self.pixel(unit.at), "#333" if unit.entity.cloaked and not unit.seen_by else "#fff"
                yield _text(self.letters[unit.side], x, y + 3.5, fill=ink, font_size=9, text_anchor="middle")
        if len(shown) + len(self.field.zones) <= _MOST_LABELLED:
            yield from self.labels(shown)
        yield from self.legend()
        yield "</svg>"

    def events(self, notes: Sequence[Note]) -> Iterator[str]:
        colours = {unit.name: self.colours[unit.side] for unit in self.units}
        for note in notes:
            x0, y0, x, y, radius = (_number(note, key) for key in ("x0", "y0", "x", "y", "radius"))
            colour = colours.get(note.who, "#333")
            if note.kind == "leg":
                yield self.line((x0, y0), (x, y), stroke=colour, stroke_width=2, stroke_dasharray="1 5", opacity="0.7")
            elif note.kind == "line of fire":
                yield self.line((x0, y0), (x, y), stroke=colour, opacity="0.55")
            elif note.kind == "cloud":
                yield self.circle((x, y), radius, fill="#e69f00", fill_opacity="0.3", stroke="#e69f00")

    def token(self, unit: Unit) -> str:
        (x, y), colour, entity = self.pixel(unit.at), self.colours[unit.side], unit.entity
        title = f"<title>{escape(str(entity))}</title>"
        if not entity.in_action:
            cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"
            return _tag("path", title, d=cross, stroke=colour, stroke_width=2, opacity="0.6")
        hidden = entity.cloaked and not unit.seen_by
        style = {"fill": "#fff" if hidden else colour, "stroke": "#e69f00" if entity.condition.burning else colour}
        style |= {"stroke_width": "2", "opacity": "0.3" if unit.status == "waiting" else "1"}
        if entity.kind == "vehicle":
            return _tag("rect", title, x=x - 7, y=y - 7, width=14, height=14, **style)
        if entity.kind == "varan":
            return _tag("path", title, d=f"M{x:.1f} {y - 7:.1f}l7 7l-7 7l-7 -7z", **style)
        return _tag("circle", title, cx=x, cy=y, r=6.5 if self.letters else 4.5, **style)

    def labels(self, units: list[Unit]) -> Iterator[str]:
        for name, zone in self.field.zones.items():
            text = name[:24] + (f", cover {zone.cover}" if zone.cover else "") + (", tight" if zone.tight else "")
            x, y = self.pixel((zone.at[0], zone.at[1] + zone.radius))
            yield self.label(text, x, y + 4, fill="#6b6752", font_style="italic")
        for unit in reversed(units):
            entity = unit.entity
            if entity.in_action:
                hurt = f" {entity.hit_points}/{entity.max_hit_points}" * (entity.hit_points < entity.max_hit_points)
                due = " (to come)" if unit.status == "waiting" else ""
                yield self.label(f"{unit.name[:24]}{hurt}{due}", *self.pixel(unit.at), fill=self.colours[unit.side])

    def label(self, text: str, x: float, y: float, **attributes: Any) -> str:
        """Text in the first free place round a point; nothing if there is none, as the token has a tooltip."""
        half = len(text) * _LETTER_WIDTH / 2
        for side, down in _LABEL_PLACES:
            middle = min(_WIDTH - half - 2, max(half + 2, x + side * (half + 10)))
            left, top, right, bottom = box = (middle - half, y + down - _LINE_HEIGHT + 3, middle + half, y + down + 2)
            if not any(left < x1 and x0 < right and top < y1 and y0 < bottom for x0, y0, x1, y1 in self.taken):
                self.taken.append(box)
                return _text(text, middle, y + down, text_anchor="middle", **attributes)
        return ""

    def legend(self) -> Iterator[str]:
        for index, (side, colour) in enumerate(self.colours.items()):
            own = [unit for unit in self.units if unit.side == side]
            text = f"{side[:24]}: {sum(unit.entity.in_action for unit in own)} of {len(own)} in action"
            text = f"{self.letters[side]}. {text}" if self.letters else text
            yield _text(text, 14 + 295 * (index % 3), self.foot + _ROW * (index // 3), fill=colour, font_weight="bold")
        y = self.height - 13
        key = "Diamond: varan. Square: vehicle. Hollow: hidden. Cross: out of action. Dotted: move. Line: shot."
        yield _text(key, 14, y, fill="#666")
        metres = max(m for power in range(8) for digit in (1, 2, 5) if (m := digit * 10**power) * self.scale <= 150)
        left = _WIDTH - 14 - metres * self.scale
        yield _tag("path", d=f"M{left:.1f} {y - 2}v5H{_WIDTH - 14}v-5", fill="none", stroke="#333")
        yield _text(f"{metres:,} m", (left + _WIDTH - 14) / 2, y - 2, text_anchor="middle")


def _number(note: Note, key: str) -> float:
    value = note.details.get(key)
    return value if isinstance(value, int | float) else 0
