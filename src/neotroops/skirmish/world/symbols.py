"""How each thing on a map looks, under its name in the key."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from neotroops.common.names import normal
from neotroops.skirmish.world.canvas import INK, tag, text, title

FIRE, _GREY, _WOOD, _DANGER = "#e69f00", "#777", "#a9742f", "#b00020"
# Colour-blind readers can tell the first six apart (Okabe-Ito).
_COLOURS = "0072b2 d55e00 009e73 cc79a7 e69f00 56b4e9 000000 800000 7b2fbe 808000 e6194b 000075 469990 9a6324 f032e6"
_COLOURS += " 3cb44b 707070 4363d8 14532d b08bd9"
_COLOUR_NAMES = ("blue", "red", "green", "pink", "yellow", "cyan", "black", "brown", "purple")

STROKES: dict[str, dict[str, Any]] = {
    "wall": {"stroke": INK, "stroke_width": 4},
    "high wall": {"stroke": "#85858c", "stroke_width": 4},
    "low wall": {"stroke": "#a8b58a", "stroke_width": 3},
    "open door": {"stroke": _WOOD, "stroke_width": "1.5", "stroke_dasharray": "3 3", "stroke_linecap": "butt"},
    "shut door": {"stroke": _WOOD, "stroke_width": 5, "stroke_linecap": "butt"},
    "locked door": {"stroke": _DANGER, "stroke_width": 8, "stroke_linecap": "butt"},
    "blown door": {"stroke": INK, "stroke_width": 8, "stroke_dasharray": "1 3", "stroke_linecap": "butt"},
    "bounds": {"stroke": "#999", "stroke_dasharray": "7 4"},
    "move": {"stroke": _GREY, "stroke_width": 2, "stroke_dasharray": "1 5", "opacity": "0.7"},
    "shot": {"stroke": _GREY, "opacity": "0.55"},
}
_UNITS = ("varan", "vehicle", "unit", "hidden", "to come", "burning", "out of action")
KEY = (*_UNITS, "lead", *STROKES, "blast", "about to strike")


def side_colours(sides: Sequence[str]) -> dict[str, str]:
    """A side that is named for a colour has it."""
    palette = [f"#{colour}" for colour in _COLOURS.split()]
    named = {side: palette[_COLOUR_NAMES.index(normal(side))] for side in sides if normal(side) in _COLOUR_NAMES}
    rest = cycle(colour for colour in palette if colour not in named.values())
    return {side: named.get(side) or next(rest) for side in sides}


def token(looks: Sequence[str], x: float, y: float, colour: str = _GREY, letter: str = "", tip: str = "") -> str:
    """A unit, with a `letter` for its side where colours are not enough."""
    tip = tip and title(tip)
    if "out of action" in looks:
        return tag(
            "path", tip, d=f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8", stroke=colour, stroke_width=2, opacity="0.6"
        )
    fill, ink = ("#fff", INK) if "hidden" in looks else (colour, "#fff")
    style: dict[str, Any] = {"fill": fill, "stroke": colour, "stroke_width": 2}
    style |= {"opacity": "0.3"} if "to come" in looks else {}
    if "vehicle" in looks:
        shape = tag("rect", tip, x=x - 6, y=y - 6, width=12, height=12, **style)
    elif "varan" in looks:
        shape = tag("path", tip, d=f"M{x:.1f} {y - 7:.1f}l7 7l-7 7l-7 -7z", **style)
    else:
        shape = tag("circle", tip, cx=x, cy=y, r=6.5 if letter else 4.5, **style)
    if "burning" in looks:
        shape += tag("circle", cx=x, cy=y, r=9, fill="none", stroke="#ff4500", stroke_width=3, stroke_dasharray="2 2")
    return shape + (letter and text(letter, x, y + 3.3, fill=ink, font_size=9, text_anchor="middle"))


def sample(what: str, x: float, y: float) -> str:
    """Anything in the key, centred on a pixel."""
    if what in STROKES:
        return tag("path", d=f"M{x - 8:.1f} {y:.1f}h16", **{"stroke_linecap": "round"} | STROKES[what])
    if what == "blast":
        return tag("circle", cx=x, cy=y, r=7, fill=FIRE, fill_opacity="0.3", stroke=FIRE)
    if what == "about to strike":
        sights = f"M{x - 5:.1f} {y:.1f}a5 5 0 0 0 10 0a5 5 0 0 0 -10 0m-3 0h16m-8 -8v16"
        return tag("path", d=sights, fill="none", stroke=_DANGER, stroke_width="1.3")
    if what == "lead":
        ring = tag("circle", cx=x, cy=y, r=7, fill="#fff", stroke=INK, stroke_dasharray="2 2")
        return ring + text("?", x, y + 4, text_anchor="middle", font_weight="bold")
    return token([what], x, y)
