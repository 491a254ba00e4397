"""How each thing on a map looks, and the key that explains it."""

from collections.abc import Collection, Sequence
from itertools import cycle
from typing import Any

from neotroops.common.names import normal
from neotroops.skirmish.world.canvas import EDGE, INK, Canvas, short, tag, text, title, width_of

GREY, _FIRE, _WOOD, _DANGER, _SECRET = "#6f6f6f", "#e69f00", "#a9742f", "#b00020", "#7b2fbe"
# Colour-blind readers can tell the first six apart (Okabe-Ito).
_COLOURS = "0072b2 d55e00 009e73 cc79a7 e69f00 56b4e9 000000 800000 7b2fbe 808000 e6194b 000075 469990 9a6324 f032e6"
_COLOURS += " 3cb44b 707070 4363d8 14532d b08bd9"
_COLOUR_NAMES = ("blue", "red", "green", "pink", "yellow", "cyan", "black", "brown", "purple")
_ROW, _RULER = 18, 130

LINES: dict[str, dict[str, Any]] = {
    "wall": {"stroke": INK, "stroke_width": 3, "stroke_linecap": "round"},
    "high wall": {"stroke": "#85858c", "stroke_width": 3, "stroke_linecap": "round"},
    "low wall": {"stroke": "#93a36e", "stroke_width": 3, "stroke_linecap": "round"},
    "window": {"stroke": "#4db4e8", "stroke_width": 4},
    "open door": {"stroke": _WOOD, "stroke_width": 3, "stroke_dasharray": "2 2"},
    "shut door": {"stroke": _WOOD, "stroke_width": 6},
    "locked door": {"stroke": _DANGER, "stroke_width": 8},
    "blown door": {"stroke": INK, "stroke_width": 8, "stroke_dasharray": "1 3"},
    "secret door": {"stroke": _SECRET, "stroke_width": 14, "stroke_opacity": "0.35"},
    "bounds": {"stroke": "#999", "stroke_dasharray": "7 4"},
    "move": {"stroke": GREY, "stroke_width": 2, "stroke_dasharray": "1 5", "stroke_linecap": "round", "opacity": "0.8"},
    "shot": {"stroke": GREY, "opacity": "0.55"},
}
AREAS: dict[str, dict[str, Any]] = {
    "unexplored": {"fill": "#c9c9cf", "fill_rule": "evenodd"},
    "zone": {"fill": "#f3e7b3", "fill_opacity": "0.45", "stroke": "#a9a58f"},
    "cover": {"fill": "#bcd19a", "fill_opacity": "0.55", "stroke": "#a9a58f"},
    "tight": {"fill": "#d9c8ea", "fill_opacity": "0.55", "stroke": "#a9a58f"},
    "secret zone": {"fill": "none", "stroke": _SECRET, "stroke_width": "1.5", "stroke_dasharray": "2 3"},
    "objective": {"fill": "none", "stroke": "#0a7d3b", "stroke_width": 2, "stroke_dasharray": "6 3"},
    "blast": {"fill": _FIRE, "fill_opacity": "0.3", "stroke": _FIRE},
}
_UNITS = ("varan", "vehicle", "unit", "neutral", "captive", "hidden", "to come", "burning", "out of action")
_KEY = (*_UNITS, "lead", *LINES, *AREAS, "about to strike")


def side_colours(sides: Sequence[str]) -> dict[str, str]:
    """A side that is named for a colour has it."""
    palette = [f"#{colour}" for colour in _COLOURS.split()]
    named = {side: palette[_COLOUR_NAMES.index(normal(side))] for side in sides if normal(side) in _COLOUR_NAMES}
    rest = cycle(colour for colour in palette if colour not in named.values())
    return {side: named.get(side) or next(rest) for side in sides}


def token(looks: Sequence[str], x: float, y: float, colour: str = GREY, letter: str = "", tip: str = "") -> str:
    """A unit, with a `letter` for its side where colours are not enough."""

    def path(right: float, down: float, steps: str, tip: str = "", **style: Any) -> str:
        return tag("path", title(tip), d=f"M{short(x + right)} {short(y + down)}{steps}", **style)

    if "out of action" in looks:
        return path(-4, -4, "l8 8m0 -8l-8 8", tip, stroke=colour, stroke_width="2.5", opacity="0.7")
    fill, ink = ("#fff", INK) if "hidden" in looks else (colour, "#fff")
    style: dict[str, Any] = {"fill": fill, "stroke": colour, "stroke_width": 2}
    style |= {"opacity": "0.3"} if "to come" in looks else {}
    if "neutral" in looks:
        shape = path(0, -5, "l5 9h-10z", tip, **style)
    elif "vehicle" in looks:
        shape = tag("rect", title(tip), x=x - 5, y=y - 5, width=10, height=10, **style)
    elif "varan" in looks:
        shape = path(0, -6, "l6 6l-6 6l-6 -6z", tip, **style)
    else:
        shape = tag("circle", title(tip), cx=x, cy=y, r=6 if letter else 4.5, **style)
    if "captive" in looks:
        shape += path(-7, -7, "h14v14h-14zm4.7 0v14m4.6 0v-14", fill="none", stroke=INK)
    if "burning" in looks:
        shape += tag("circle", cx=x, cy=y, r=9, fill="none", stroke="#ff4500", stroke_width=3, stroke_dasharray="2 2")
    return shape + (letter and text(letter, x, y + 3.3, fill=ink, font_size=9, text_anchor="middle"))


def sample(what: str, x: float, y: float) -> str:
    """Anything in the key, centred on a pixel."""
    if what in LINES:
        return tag("path", d=f"M{short(x - 8)} {short(y)}h16", **LINES[what])
    if what in AREAS:
        return tag("rect", x=x - 8, y=y - 6, width=16, height=12, **AREAS[what])
    if what == "about to strike":
        sights = f"M{short(x - 5)} {short(y)}a5 5 0 0 0 10 0a5 5 0 0 0 -10 0m-3 0h16m-8 -8v16"
        return tag("path", d=sights, fill="none", stroke=_DANGER, stroke_width="1.3")
    if what == "lead":
        ring = tag("circle", cx=x, cy=y, r=7, fill="#fff", stroke=INK, stroke_dasharray="2 2")
        return ring + text("?", x, y + 4, text_anchor="middle", font_weight="bold")
    return token([what], x, y)


def key(used: Collection[str], canvas: Canvas, top: int) -> tuple[list[str], int]:
    """The key and the scale, from the pixel row `top` downwards, and the row at which they end."""
    parts, x, y = [canvas.ruler(top + 14)], float(EDGE), top + 14
    for what in sorted(used, key=_KEY.index):
        if x + 24 + width_of(what) > canvas.width - (_RULER if y == top + 14 else EDGE):
            x, y = EDGE, y + _ROW
        parts.append(tag("g", sample(what, x + 9, y - 4) + text(what, x + 24, y, fill="#555"), class_="key"))
        x += 36 + width_of(what)
    return parts, y + 12
