"""SVG for a part of the plane: a grid, shapes to scale, and tokens and text that do not cover each other."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, count, islice, pairwise, product
from typing import Any

import numpy as np

from neotroops.skirmish.world.geometry import Point

WIDTH, EDGE, LINE_HEIGHT = 900, 14, 13
PAPER, INK = "#fbfaf6", "#333"
# In pixels: the room for coordinates to the left of the grid and below it, and the margin inside it.
_LEFT, _BELOW, _MARGIN = 40, 18, 18
_LEAST_METRES, _LABEL_WIDTH = 10, 200
# Where a label may go: how many half widths to a side, and how many lines down. A far one gets a pointer.
_NEAR = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))
_FAR = sorted({*product(range(-3, 4), range(-5, 6))} - {*_NEAR}, key=lambda it: (4 * it[0] ** 2 + it[1] ** 2, it))

# The rows and columns of some pixels.
Box = tuple[slice, slice]


def short(number: float) -> str:
    return f"{round(number, 1) + 0.0:.1f}".removesuffix(".0")


def tag(name: str, content: str = "", **attributes: Any) -> str:
    listed = "".join(
        f' {key.replace("_", "-").rstrip("-")}="{short(value) if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{listed}>{content}</{name}>" if content else f"<{name}{listed}/>"


def text(words: str, x: float, y: float, **attributes: Any) -> str:
    return tag("text", escape(words), x=x, y=y, **attributes)


def title(words: str) -> str:
    return words and tag("title", escape(words))


def page(parts: Iterable[str], width: int, height: int, **attributes: Any) -> str:
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    looks = {"role": "img", "font_family": "sans-serif", "font_size": 11}
    return tag("svg", "\n".join(["", *parts, ""]), xmlns="http://www.w3.org/2000/svg", **size, **looks, **attributes)


def through(pixels: Iterable[Point]) -> str:
    """The data of a path."""
    return "M" + "L".join(f"{short(x)} {short(y)}" for x, y in pixels)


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
    """The least part of the plane that holds some points, with north up, on a page so many pixels wide."""

    def __init__(self, points: Iterable[Point], width: int) -> None:
        xs, ys = zip(*(list(points) or [(0, 0)]), strict=True)
        across, up = (max(max(it) - min(it), _LEAST_METRES) for it in (xs, ys))
        self.width, self._right = width, width - EDGE
        self.scale: float = min((self._right - _LEFT - 2 * _MARGIN) / across, max(520, width * 0.75) / up)
        self._bottom = round(up * self.scale) + 2 * _MARGIN
        self.height = self._bottom + _BELOW
        self._west: float = (max(xs) + min(xs) - (_LEFT + self._right) / self.scale) / 2
        self._north: float = (max(ys) + min(ys) + self._bottom / self.scale) / 2
        # The pixels under tokens and labels, and those under walls and pointers.
        self._taken, self._inked = np.zeros((2, self._bottom, width), bool)
        self._fans: dict[Point, Iterator[Point]] = {}

    def pixel(self, point: Point) -> Point:
        return (point[0] - self._west) * self.scale, (self._north - point[1]) * self.scale

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """The left, bottom, right and top of the grid, in metres."""
        west, north, scale = self._west, self._north, self.scale
        return west + _LEFT / scale, north - self._bottom / scale, west + self._right / scale, north

    def path(self, lines: Iterable[Sequence[Point]], tip: str = "", **attributes: Any) -> str:
        """A line that ends where it began is closed."""
        data = (
            through(map(self.pixel, it[:-1])) + "Z" if it[0] == it[-1] else through(map(self.pixel, it)) for it in lines
        )
        return tag("path", title(tip), d="".join(data), **attributes)

    def circle(self, centre: Point, metres: float, tip: str = "", **attributes: Any) -> str:
        x, y = self.pixel(centre)
        return tag("circle", title(tip), cx=x, cy=y, r=metres * self.scale, **attributes)

    def _round_metres(self, pixels: float) -> int:
        """The least of 1, 2, 5, 10, 20 and so on that is so many pixels long."""
        lengths: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
        return next(it for it in lengths if it * self.scale >= pixels)

    def grid(self) -> Iterator[str]:
        left, bottom, right, top = self.extent
        step = self._round_metres(max(36, width_of(f"{left:.0f}", 10), width_of(f"{right:.0f}", 10)) + 4)
        fine = max(1, step // (2 if str(step)[0] == "2" else 5))

        def multiples(low: float, high: float, of: int) -> range:
            return range(math.ceil(low / of) * of, math.floor(high) + 1, of)

        for metres in sorted({fine, step}):
            lines = [f"M{short(self.pixel((x, 0))[0])} 0V{self._bottom}" for x in multiples(left, right, metres)]
            lines += [f"M{_LEFT} {short(self.pixel((0, y))[1])}H{self._right}" for y in multiples(bottom, top, metres)]
            yield tag("path", d="".join(lines), stroke="#345", stroke_opacity="0.14" if metres == step else "0.06")
        for x in multiples(left, right, step):
            yield text(str(x), self.pixel((x, 0))[0], self._bottom + 13, text_anchor="middle")
        for y in multiples(bottom, top, step):
            yield text(str(y), _LEFT - 4, max(8.0, self.pixel((0, y))[1] + 3.5), text_anchor="end")

    def ruler(self, y: float) -> str:
        metres = self._round_metres(40)
        left = self._right - metres * self.scale
        bar = tag("path", d=f"M{short(left)} {short(y - 2)}v5H{self._right}v-5", fill="none", stroke=INK)
        return bar + text(f"{metres:,} m", (left + self._right) / 2, y - 2, text_anchor="middle")

    def avoid(self, line: Iterable[Point]) -> None:
        """Keep labels off a wall, and tokens on their side of it, where they have a choice."""
        for a, b in pairwise(map(self.pixel, line)):
            rows, columns = self._along(a, b)
            # Two pixels wide, so that no diagonal slips through.
            self._inked[rows, columns] = self._inked[rows, columns - 1] = True

    def _along(self, a: Point, b: Point) -> tuple[Any, Any]:
        """The rows and columns of the pixels under a line."""
        shares = np.arange((steps := int(math.dist(a, b)) + 1) + 1) / steps
        columns, rows = ((p + (q - p) * shares).astype(int) for p, q in zip(a, b, strict=True))
        return np.minimum(rows, self._bottom - 1), np.minimum(columns, self.width - 1)

    def place(self, point: Point, radius: float) -> Point:
        """The pixel for a token: that of its point or, if another token is there, a free one nearby."""
        here = self.pixel(point)

        def is_free(spot: Point) -> bool:
            on_grid = _LEFT < spot[0] < self._right and radius < spot[1] < self._bottom - radius
            return on_grid and not self._taken[_square(spot, radius * 0.6)].any()

        near = (it for it in islice(_rings(here, radius * 1.9), 18) if is_free(it))
        on_its_side = (it for it in near if not self._inked[self._along(here, it)].any())
        # A crowd shares one search, which goes on where the last token left it.
        cell = here[0] // (4 * radius), here[1] // (4 * radius)
        further = self._fans.setdefault(cell, islice(_rings(here, radius * 1.9), 10_000))
        spot = here if is_free(here) else next(chain(on_its_side, filter(is_free, further)), here)
        self._taken[_square(spot, radius)] = True
        return spot

    def label(self, words: str, pixel: Point, *, near: bool = False, **attributes: Any) -> str:
        """Text in the best free place round a pixel, or nothing if there is none. A `near` one never has a pointer."""
        rows = wrapped(words, _LABEL_WIDTH)
        half, height = max(map(width_of, rows)) / 2, LINE_HEIGHT * len(rows)
        best: tuple[float, float, float, Point | None, Box] | None = None
        for rank, (side, down) in enumerate(_NEAR if near else (*_NEAR, *_FAR)):
            if best and best[0] <= rank:
                break
            x = min(self.width - half - 2, max(_LEFT + half, pixel[0] + side * (half + 10)))
            top = pixel[1] - height / 2 + down * LINE_HEIGHT + ((down > 0) - (down < 0)) * (height / 2 - 4)
            box = slice(round(top), round(top) + height), slice(round(x - half), round(x + half))
            if top < 0 or top + height > self._bottom or self._taken[box].any():
                continue
            end = min(x + half, max(x - half, pixel[0])), min(top + height, max(top, pixel[1]))
            # A pointer that leads over other tokens or labels is worse than a place a little further off.
            crossed = 0 if rank < len(_NEAR) else 8 + int(self._taken[self._along(pixel, end)].sum())
            cost = rank + crossed + 24 * bool(self._inked[box].any())
            if not best or cost < best[0]:
                best = cost, x, top, None if rank < len(_NEAR) else end, box
        if not best:
            return ""
        _, x, top, tip, box = best
        self._taken[box] = True
        written = "".join(text(it, x, top + 10 + row * LINE_HEIGHT, **attributes) for row, it in enumerate(rows))
        return written + (self.pointer(pixel, tip, clear=6) if tip else "")

    def pointer(self, start: Point, end: Point, clear: float = 0) -> str:
        """A thin line between two pixels, which leaves so many pixels `clear` at its start."""
        share = min(1, clear / (math.dist(start, end) or 1))
        start = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
        if clear:
            self._inked[self._along(start, end)] = True
        return tag("path", d=through((start, end)), stroke="#555", stroke_width="0.6")


def _square(centre: Point, half: float) -> Box:
    x, y = (slice(max(0, round(it - half)), max(0, round(it + half))) for it in centre)
    return y, x


def _rings(centre: Point, apart: float) -> Iterator[Point]:
    for ring in count(1):
        for step in range(6 * ring):
            angle = math.tau * step / (6 * ring)
            yield centre[0] + ring * apart * math.cos(angle), centre[1] + ring * apart * math.sin(angle)
