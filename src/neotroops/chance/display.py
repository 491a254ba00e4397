"""Chances as a text table and as a chart."""

from collections.abc import Mapping
from fractions import Fraction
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


def _label(outcome: object) -> str:
    text = " ".join(str(outcome).split())
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 3] + "..."


def bar_table(chances: Mapping[Any, Fraction]) -> str:
    labels = [_label(outcome) for outcome in chances]
    width, tallest = max(map(len, labels)), max(chances.values())
    return "\n".join(
        f"{label:<{width}}  {percent(chance):>7}  {'#' * round(_BAR_WIDTH * chance / tallest)}".rstrip()
        for label, chance in zip(labels, chances.values(), strict=True)
    )


def bar_chart(chances: Mapping[Any, Fraction], axes: "Axes | None") -> "Axes":
    try:
        from matplotlib import pyplot, ticker
    except ImportError as error:
        raise MissingExtraError("plot() needs Matplotlib: install neotroops with its `plot` extra") from error
    axes = axes or pyplot.subplots(layout="constrained")[1]
    heights = [float(chance) for chance in chances.values()]
    if all(type(outcome) is int for outcome in chances):
        axes.bar(list(chances), heights)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    else:
        # A dollar sign would start Matplotlib's maths mode.
        labels = [_label(outcome).replace("$", r"\$") for outcome in chances]
        axes.bar(range(len(labels)), heights, tick_label=labels)
        if sum(map(len, labels)) > 60:
            axes.tick_params(axis="x", labelrotation=90)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.set_ylabel("chance")
    return axes
