"""Chances as a table, for a terminal or a notebook, and as a chart."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from numbers import Integral
from typing import TYPE_CHECKING, Any

from neotroops.common.errors import NeoTroopsError
from neotroops.common.tabular import html_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BAR_WIDTH = 40
_LONGEST_LABEL = 100
_MOST_NOTEBOOK_ROWS = 200

Intervals = Sequence[tuple[float, float]] | None


class MissingExtraError(NeoTroopsError, ImportError):
    """An optional dependency is not installed."""


def percent(chance: Fraction | float) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    text = f"{float(chance):.2%}"
    if text == "0.00%" and chance > 0:
        return "<0.01%"
    return ">99.99%" if text == "100.00%" and chance < 1 else text


def short_label(outcome: object) -> str:
    text = " ".join(str(outcome).split())
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 3] + "..."


def span(low: float, high: float, digits: int) -> str:
    """An interval, rounded outwards so that it never claims more than was measured."""
    scale = 10**digits
    return f"{math.floor(low * scale) / scale:.{digits}f}-{math.ceil(high * scale) / scale:.{digits}f}"


def _rows(chances: Mapping[Any, Fraction], intervals: Intervals, mark: str) -> list[list[str]]:
    """Each outcome, its chance, its interval if it has one, and a bar."""
    tallest = max(chances.values())
    spans = [[f"{span(100 * low, 100 * high, 2)}%"] for low, high in intervals] if intervals else [[]] * len(chances)
    return [
        [short_label(outcome), percent(chance), *interval, mark * round(_BAR_WIDTH * chance / tallest)]
        for (outcome, chance), interval in zip(chances.items(), spans, strict=True)
    ]


def bar_table(chances: Mapping[Any, Fraction], intervals: Intervals, footnote: str) -> str:
    rows = _rows(chances, intervals, "#")
    width = max(len(row[0]) for row in rows)
    lines = [
        "  ".join([label.ljust(width), chance.rjust(7), *(f"({each})".rjust(15) for each in interval), bar]).rstrip()
        for label, chance, *interval, bar in rows
    ]
    return "\n".join([*lines, f"({footnote})"] if footnote else lines)


def notebook_table(chances: Mapping[Any, Fraction], intervals: Intervals, footnote: str) -> str:
    rows = _rows(chances, intervals, "\N{BLACK VERTICAL RECTANGLE}")
    if len(rows) > _MOST_NOTEBOOK_ROWS:
        footnote = "; ".join(filter(None, [f"the first {_MOST_NOTEBOOK_ROWS} of {len(rows):,} outcomes", footnote]))
    header = ["Outcome", "Chance", "95% interval", ""] if intervals else ["Outcome", "Chance", ""]
    return html_table(header, rows[:_MOST_NOTEBOOK_ROWS], footnote)


def chart_label(outcome: object) -> str:
    # A dollar sign would start Matplotlib's maths mode.
    return short_label(outcome).replace("$", r"\$")


def new_axes(height: float = 4.8) -> "Axes":
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise MissingExtraError("plot() needs Matplotlib: install neotroops with its `plot` extra") from error
    return pyplot.subplots(figsize=(6.4, height), layout="constrained")[1]


def bar_chart(chances: Mapping[Any, Fraction], intervals: Intervals, axes: "Axes | None") -> "Axes":
    axes = axes or new_axes()
    from matplotlib import ticker

    heights = [float(chance) for chance in chances.values()]
    whiskers = None
    if intervals:
        whiskers = [
            [abs(ends[end] - height) for ends, height in zip(intervals, heights, strict=True)] for end in (0, 1)
        ]
    if all(isinstance(outcome, Integral) and not isinstance(outcome, bool | Enum) for outcome in chances):
        axes.bar(list(chances), heights, yerr=whiskers)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    else:
        labels = list(map(chart_label, chances))
        axes.bar(range(len(labels)), heights, yerr=whiskers, tick_label=labels)
        if sum(map(len, labels)) > 60:
            axes.tick_params(axis="x", labelrotation=90)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.set_ylabel("chance")
    return axes
