"""SVG for a part of the plane: shapes to scale, and text that neither overlaps nor runs off the page."""

import textwrap
import unicodedata
from collections.abc import Iterable
from html import escape
from itertools import product
from typing import Any

from neotroops.skirmish.world.geometry import Point

WIDTH, EDGE, LINE_HEIGHT = 900, 14, 13
PAPER, INK = "#fbfaf6", "#333"
_TALLEST, _MARGIN, _LEAST_METRES = 620, 45, 20
_LABEL_WIDTH = 200
# Where a label may go: how many half widths to a side, and how many lines down. A far one gets a pointer.
_NEAR = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))
_FAR = sorted({*product(range(-3, 4), range(-5, 6))} - {*_NEAR}, key=lambda it: (4 * it[0] ** 2 + it[1] ** 2, it))

Box = tuple[float, float, float, float]


def tag(name: str, content: str = "", **attributes: Any) -> str:
    listed = " ".join(
        f'{key.replace("_", "-").rstrip("-")}="{f"{value:.1f}" if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name} {listed}>{content}</{name}>" if content else f"<{name} {listed}/>"


def text(words: str, x: float, y: float, **attributes: Any) -> str:
    return tag("text", escape(words), x=x, y=y, **attributes)


def title(words: str) -> str:
    return f"<title>{escape(words)}</title>"


def width_of(words: str, size: float = 11) -> float:
    """Pixels, on the generous side, since the reader's font is not known."""

    def ems(letter: str) -> float:
        if letter in "WMmw@%" or unicodedata.east_asian_width(letter) in "WF":
            return 1
        return 0.38 if letter in " .,:;'iljftrI/()" else 0.64 if letter.islower() or letter.isdigit() else 0.78

    return size * sum(map(ems, words))


def wrapped(words: str, pixels: float, size: float = 11) -> list[str]:
    letters = len(words)
    while any(width_of(line, size) > pixels for line in textwrap.wrap(words, letters or 1)):
        letters = min(letters - 1, letters * 9 // 10)
    return [words] if letters == len(words) else textwrap.wrap(words, letters)


class Canvas:
    """The least part of the plane that holds some points, with north up, below `top` pixels of heading."""

    def __init__(self, points: Iterable[Point], top: float) -> None:
        xs, ys = zip(*points, strict=True)
        across, up = max(xs) - min(xs), max(ys) - min(ys)
        self.scale: float = min((WIDTH - 2 * _MARGIN) / max(across, _LEAST_METRES), _TALLEST / max(up, _LEAST_METRES))
        self.middle, self.north = (max(xs) + min(xs)) / 2, max(ys)
        self.top, self.bottom = top, top + round(up * self.scale) + 2 * _MARGIN
        self.taken: list[Box] = []
        self.labels: list[Box] = []
        self.lines: list[tuple[Point, Point]] = []

    def pixel(self, point: Point) -> Point:
        across, down = (point[0] - self.middle) * self.scale, (self.north - point[1]) * self.scale
        return WIDTH / 2 + across, self.top + _MARGIN + down

    def line(self, a: Point, b: Point, content: str = "", **attributes: Any) -> str:
        (x1, y1), (x2, y2) = self.pixel(a), self.pixel(b)
        return tag("line", content, x1=x1, y1=y1, x2=x2, y2=y2, **{"stroke_linecap": "round"} | attributes)

    def circle(self, centre: Point, metres: float, content: str = "", **attributes: Any) -> str:
        x, y = self.pixel(centre)
        return tag("circle", content, cx=x, cy=y, r=metres * self.scale, **attributes)

    def reserve(self, point: Point) -> None:
        """Keep labels off a token."""
        x, y = self.pixel(point)
        self.taken.append((x - 7, y - 7, x + 7, y + 7))

    def avoid(self, start: Point, end: Point) -> None:
        """Keep labels off a wall, where they have a choice."""
        self.lines.append((self.pixel(start), self.pixel(end)))

    def label(self, words: str, point: Point, *, near: bool = False, **attributes: Any) -> str:
        """Text in the first free place round a point, off the lines if it can be. Nothing, if there is no place."""
        rows, pixel = wrapped(words, _LABEL_WIDTH), self.pixel(point)
        half, height = max(map(width_of, rows)) / 2, LINE_HEIGHT * len(rows)
        for places, tidy in product([_NEAR] if near else [_NEAR, _FAR], (True, False)):
            for side, down in places:
                x = min(WIDTH - half - 2, max(half + 2, pixel[0] + side * (half + 9)))
                top = pixel[1] - height / 2 + down * LINE_HEIGHT + ((down > 0) - (down < 0)) * (height / 2 - 5)
                box = (x - half, top, x + half, top + height)
                end = min(box[2], max(box[0], pixel[0])), min(box[3], max(top, pixel[1]))
                if self._is_free(box) and not (tidy and self._is_crossed(box, (pixel, end))):
                    self.taken.append(box)
                    self.labels.append(box)
                    written = [text(it, x, top + 10 + row * LINE_HEIGHT, **attributes) for row, it in enumerate(rows)]
                    return "".join(written) + (self._pointer(pixel, end) if places is _FAR else "")
        return ""

    def _pointer(self, start: Point, end: Point) -> str:
        self.lines.append((start, end))
        return tag("path", d="M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*start, *end), stroke="#555", stroke_width="0.6")

    def _is_crossed(self, box: Box, pointer: tuple[Point, Point]) -> bool:
        return any(_crosses(box, *it) for it in self.lines) or any(_crosses(it, *pointer) for it in self.labels)

    def _is_free(self, box: Box) -> bool:
        left, top, right, bottom = box
        if top < self.top or bottom > self.bottom:
            return False
        return not any(left < x1 and x0 < right and top < y1 and y0 < bottom for x0, y0, x1, y1 in self.taken)

    def ruler(self, y: float) -> str:
        metres = max(m for power in range(13) for digit in (1, 2, 5) if (m := digit * 10**power) * self.scale <= 150)
        left, right = WIDTH - EDGE - metres * self.scale, WIDTH - EDGE
        bar = tag("path", d=f"M{left:.1f} {y - 2}v5H{right}v-5", fill="none", stroke=INK)
        return bar + text(f"{metres:,} m", (left + right) / 2, y - 2, text_anchor="middle")


def _crosses(box: Box, a: Point, b: Point) -> bool:
    left, top, right, bottom = box
    if max(a[0], b[0]) < left or min(a[0], b[0]) > right or max(a[1], b[1]) < top or min(a[1], b[1]) > bottom:
        return False
    turns = [(b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]) for x in (left, right) for y in (top, bottom)]
    return min(turns) <= 0 <= max(turns)
