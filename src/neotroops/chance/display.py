"""Chances as a text table and as a chart."""

from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from numbers import Integral
from typing import TYPE_CHECKING, Any

from neotroops.common.errors import NeoTroopsError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BAR_WIDTH = 40
_LONGEST_LABEL = 100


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


def bar_table(chances: Mapping[Any, Fraction]) -> str:
    labels = [short_label(outcome) for outcome in chances]
    width, tallest = max(map(len, labels)), max(chances.values())
    return "\n".join(
        f"{label:<{width}}  {percent(chance):>7}  {'#' * round(_BAR_WIDTH * chance / tallest)}".rstrip()
        for label, chance in zip(labels, chances.values(), strict=True)
    )


def chart_label(outcome: object) -> str:
    # A dollar sign would start Matplotlib's maths mode.
    return short_label(outcome).replace("$", r"\$")


def new_axes(height: float = 4.8) -> "Axes":
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise MissingExtraError("plot() needs Matplotlib: install neotroops with its `plot` extra") from error
    return pyplot.subplots(figsize=(6.4, height), layout="constrained")[1]


def bar_chart(chances: Mapping[Any, Fraction], axes: "Axes | None") -> "Axes":
    axes = axes or new_axes()
    from matplotlib import ticker

    heights = [float(chance) for chance in chances.values()]
    if all(isinstance(outcome, Integral) and not isinstance(outcome, bool | Enum) for outcome in chances):
        axes.bar(list(chances), heights)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    else:
        labels = list(map(chart_label, chances))
        axes.bar(range(len(labels)), heights, tick_label=labels)
        if sum(map(len, labels)) > 60:
            axes.tick_params(axis="x", labelrotation=90)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.set_ylabel("chance")
    return axes
