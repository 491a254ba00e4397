"""A battle as an SVG map."""

from collections.abc import Iterator
from html import escape
from typing import Any

from neotroops.chance.log import Log, Note
from neotroops.common.checks import instance
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.units import Unit

_WIDTH, _TALLEST, _MARGIN, _HEADER, _FOOTER = 900, 620, 45, 50, 40
# The Okabe-Ito colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_LETTER_WIDTH, _LINE_HEIGHT = 6.6, 12
_LABEL_PLACES = ((0, -11), (0, 19), (1, 4), (-1, 4), (1, -8), (-1, -8), (1, 16), (-1, 16), (0, -23), (0, 31))
_MOST_LABELLED = 200


class Svg(str):
    """SVG text that a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def draw(battle: Battle | Scenario, *, log: Log | None = None) -> str:
    """A map of the whole field as SVG text, which notebooks show as a picture.

    With the battle's `log`, it also shows the moves, shots and blasts of the turn just played.
    """
    battle = start(battle) if isinstance(battle, Scenario) else instance("battle", battle, Battle)
    notes = [] if log is None else by_turn(instance("log", log, Log)).get(battle.turn, [])
    return Svg("\n".join(_Map(battle).parts(notes)))


def _tag(name: str, content: str = "", **attributes: Any) -> str:
    listed = " ".join(
        f'{key.replace("_", "-")}="{f"{value:.1f}" if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name} {listed}>{content}</{name}>" if content else f"<{name} {listed}/>"


def _text(text: str, x: float, y: float, **attributes: Any) -> str:
    return _tag("text", escape(text), x=x, y=y, **attributes)


class _Map:
    def __init__(self, battle: Battle) -> None:
        self.battle, self.scenario = battle, battle.scenario
        self.colours = {side: _COLOURS[index % len(_COLOURS)] for index, side in enumerate(self.scenario.sides)}
        left, bottom, right, top = self.scenario._bounds
        points = [(left, bottom), (right, top), *(unit.at for unit in battle.units)]
        for zone in self.scenario.zones.values():
            points += [(zone.at[0] + sign * zone.radius, zone.at[1] + sign * zone.radius) for sign in (-1, 1)]
        xs, ys = zip(*points, strict=True)
        across, up = max(xs) - min(xs), max(ys) - min(ys)
        self.scale: float = min((_WIDTH - 2 * _MARGIN) / max(across, 20), _TALLEST / max(up, 20))
        self.middle, self.top = (max(xs) + min(xs)) / 2, max(ys)
        self.height = round(up * self.scale) + 2 * _MARGIN + _HEADER + _FOOTER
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

    def parts(self, notes: list[Note]) -> Iterator[str]:
        battle, scenario = self.battle, self.scenario
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{self.height}" '
            f'viewBox="0 0 {_WIDTH} {self.height}" font-family="sans-serif" font-size="11" role="img">'
        )
        heading = f"{scenario.name}: {f'after turn {battle.turn}' if battle.turn else 'the start'}"
        yield f"<title>{escape(heading)}</title>"
        yield _tag("rect", width=_WIDTH, height=self.height, fill="#fbfaf6")
        yield _text(heading, 14, 24, font_size=16, font_weight="bold")
        if battle.outcome:
            yield _text(str(battle.outcome), 14, 42, font_size=12)
        for zone in scenario.zones.values():
            fill = "#cfdcb8" if zone.cover else "#e4d9ee" if zone.tight else "#f3e7b3"
            yield self.circle(zone.at, zone.radius, fill=fill, fill_opacity="0.6", stroke="#a9a58f")
        for wall in scenario.walls:
            yield self.line(wall.start, wall.end, stroke="#333", stroke_width=4)
        yield from self.events(notes)
        for strike in battle.pending:
            yield self.circle(strike.at, 4 / self.scale, fill="#e69f00", stroke="#333")
        shown = sorted((unit for unit in battle.units if unit.status != "extracted"), key=lambda unit: unit.active)
        self.taken += [(x - 7, y - 7, x + 7, y + 7) for x, y in (self.pixel(unit.at) for unit in shown)]
        yield from map(self.token, shown)
        if len(shown) + len(scenario.zones) <= _MOST_LABELLED:
            yield from self.labels(shown)
        yield from self.legend()
        yield "</svg>"

    def events(self, notes: list[Note]) -> Iterator[str]:
        colours = {unit.name: self.colours[unit.side] for unit in self.battle.units}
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
            return _tag(
                "path", title, d=f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8", stroke=colour, stroke_width=2, opacity="0.6"
            )
        hidden = entity.cloaked and not unit.seen_by
        style = {"fill": "#fff" if hidden else colour, "stroke": "#e69f00" if entity.condition.burning else colour}
        style |= {"stroke_width": "2", "opacity": "0.3" if unit.status == "waiting" else "1"}
        if entity.kind == "vehicle":
            return _tag("rect", title, x=x - 7, y=y - 7, width=14, height=14, **style)
        if entity.kind == "varan":
            return _tag("path", title, d=f"M{x:.1f} {y - 7:.1f}l7 7l-7 7l-7 -7z", **style)
        return _tag("circle", title, cx=x, cy=y, r=4.5, **style)

    def labels(self, units: list[Unit]) -> Iterator[str]:
        for name, zone in self.scenario.zones.items():
            text = name[:24] + (f", cover {zone.cover}" if zone.cover else "") + (", tight" if zone.tight else "")
            x, y = self.pixel((zone.at[0], zone.at[1] + zone.radius))
            yield self.label(text, x, y + 4, fill="#6b6752", font_style="italic")
        for unit in reversed(units):
            entity = unit.entity
            if entity.in_action:
                hurt = (
                    f" {entity.hit_points}/{entity.max_hit_points}" if entity.hit_points < entity.max_hit_points else ""
                )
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
        x, y = 14.0, self.height - 30
        for side, colour in self.colours.items():
            own = [unit for unit in self.battle.units if unit.side == side]
            text = f"{side[:24]}: {sum(unit.entity.in_action for unit in own)} of {len(own)} in action"
            yield _text(text, x, y, fill=colour, font_weight="bold")
            x += len(text) * _LETTER_WIDTH * 1.15 + 16
        key = "Diamond: varan. Square: vehicle. Hollow: hidden. Cross: out of action. Dotted: move. Line: shot."
        yield _text(key, 14, y + 17, fill="#666")
        metres = max(m for power in range(8) for digit in (1, 2, 5) if (m := digit * 10**power) * self.scale <= 150)
        left = _WIDTH - 14 - metres * self.scale
        yield _tag("path", d=f"M{left:.1f} {y + 12}v5H{_WIDTH - 14}v-5", fill="none", stroke="#333")
        yield _text(f"{metres:,} m", (left + _WIDTH - 14) / 2, y + 10, text_anchor="middle")


def _number(note: Note, key: str) -> float:
    value = note.details.get(key)
    return value if isinstance(value, int | float) else 0
