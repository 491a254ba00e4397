"""Win rates as a chart."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from neotroops.chance.display import chart_label, new_axes
from neotroops.skirmish.world.symbols import side_colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Rate = tuple[float, tuple[float, float]]


def interval_chart(names: Sequence[str], rates: Mapping[str, Sequence[Rate]], axes: "Axes | None") -> "Axes":
    """A row for each name, with a dot and its interval for each side."""
    axes = axes or new_axes(height=min(40, 1.4 + len(names) * (0.2 + 0.15 * len(rates))))
    marks, colours = [], side_colours(list(rates))
    for index, (side, each) in enumerate(rates.items()):
        rows = [row + 0.6 * ((index + 0.5) / len(rates) - 0.5) for row in range(len(names))]
        reach = [[rate - low for rate, (low, _) in each], [high - rate for rate, (_, high) in each]]
        style: dict[str, Any] = {"fmt": "os^D"[index % 4], "color": colours[side], "capsize": 3, "clip_on": False}
        marks.append(axes.errorbar([rate for rate, _ in each], rows, xerr=reach, **style))
    axes.set_yticks(range(len(names)), [chart_label(name) for name in names])
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5), xlabel="wins, with 95% intervals")
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="x", alpha=0.3)
    axes.legend(marks, map(chart_label, rates), loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return axes
