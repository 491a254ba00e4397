"""Variants of a scenario, side by side on the same dice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from itertools import combinations
from typing import TYPE_CHECKING, Any, get_args

import attrs

from neotroops.chance.sampled.executors import own_errors
from neotroops.common.catalog import Catalog
from neotroops.common.checks import label, refusal
from neotroops.common.names import choose, normal
from neotroops.common.tabular import html_table, render
from neotroops.skirmish.study.charts import interval_chart
from neotroops.skirmish.study.difference import Difference, paired, unpaired
from neotroops.skirmish.study.reports import Counts, Format, Report, Row, in_percent
from neotroops.skirmish.study.trials import Position, Result, Setup, Trials, set_up
from neotroops.skirmish.table.commanding import OwnTactics
from neotroops.skirmish.table.pausing import Turn
from neotroops.skirmish.world.references import spellings
from neotroops.skirmish.world.scenario import Scenario

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Variant = Position | tuple[Position, OwnTactics]
# The trials that two variants ended differently, under their names and their winners.
Splits = Mapping[tuple[str, str, str | None, str | None], int]

# The pairs grow as the square of the variants.
_MOST_PAIRED = 100


@attrs.frozen
class Comparison:
    """The result of `compare`: the `reports` of the variants, by name. Print it for a table."""

    reports: Mapping[str, Report]
    _splits: Splits | None = attrs.field(default=None, eq=False, repr=False, kw_only=True, alias="_splits")

    def difference(self, first: str, second: str, *, side: str | None) -> Difference:
        """How much more often a side wins in the first variant than in the second. None stands for a draw.

        Trials on the same dice are paired, so variants that seldom play differently get a narrow interval.
        """
        first, second = (choose("variant", name, self.reports) for name in (first, second))
        side = None if side is None else choose("side", side, self._sides())
        ours, theirs = self.reports[first], self.reports[second]
        if first == second:
            return Difference(0.0, (0.0, 0.0))
        if self._splits is None:
            return unpaired(*_wins(ours, side), *_wins(theirs, side))
        only = Counter[str]()
        for (one, other, *winners), count in self._splits.items():
            won = [name for name, winner in zip((one, other), winners, strict=True) if _same(winner, side)]
            if {one, other} == {first, second} and len(won) == 1:
                only[won[0]] += count
        return paired(only[first], only[second], ours.winners.trials)

    def to_dict(self) -> dict[str, Any]:
        """The figures of each report under its name, as plain data for JSON."""
        return {name: report.to_dict() for name, report in self.reports.items()}

    def render(self, format: Format = "text") -> str:
        """A table with a row for each variant: every side's win rate and interval, mean turns, and mean losses."""
        return render(*self._table(numeric=choose("format", format, get_args(Format)) == "csv"), format)

    def plot(self, axes: "Axes | None" = None, *, side: str | None = None) -> "Axes":
        """Chart the win rates of every side, or of one `side`, with 95% intervals. This needs the `plot` extra."""
        sides = self._sides() if side is None else [choose("side", side, self._sides())]
        rates = {side: [_wins(report, side) for report in self.reports.values()] for side in sides}
        return interval_chart(list(self.reports), rates, axes)

    def _sides(self) -> list[str]:
        return list(spellings(side for report in self.reports.values() for side in report.scenario.sides))

    def _table(self, *, numeric: bool) -> tuple[list[str], list[Row]]:
        sides, header, rows = self._sides(), ["loadout"], []
        for side in sides:
            header += [f"{side} wins", *([f"{side} wins low", f"{side} wins high"] if numeric else ["95% interval"])]
        for name, report in self.reports.items():
            row: Row = [name]
            for rate, interval in (_wins(report, side) for side in sides):
                row += [rate, *interval] if numeric else in_percent(rate, interval)
            losses = [report.mean_losses(side) if side in spellings(report.scenario.sides) else 0 for side in sides]
            rows.append(row + [round(float(mean), 2) for mean in (report.turns.mean(), *losses)])
        return [*header, "mean turns", *(f"{side} lost" for side in sides)], rows

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return html_table(*self._table(numeric=False))


def _same(winner: str | None, side: str | None) -> bool:
    return normal(winner or "") == normal(side or "")


def _wins(report: Report, side: str | None) -> tuple[float, tuple[float, float]]:
    winner = next((own for own in report.scenario.sides if _same(own, side)), side)
    return float(report.winners[winner]), report.winners.interval(winner)


def compare(
    scenarios: Mapping[str, Variant],
    *,
    trials: int = 1_000,
    seed: int | str | None = None,
    tactics: OwnTactics = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Comparison:
    """Play each named variant on the same dice, and give a `report` for each.

    A variant is a scenario, a battle or a paused turn; make one with `with_units` or `updated`. It can also be a pair
    of one of those and its own tactics, which take precedence over `tactics`.
    """
    if not isinstance(scenarios, Mapping) or not scenarios:
        raise refusal("scenarios", "a mapping of names to one or more scenarios", scenarios)
    setups = Catalog((name, _variant(label("a variant's name", name), it, tactics)) for name, it in scenarios.items())
    run = Trials(trials, seed, executor, progress)
    with own_errors():
        return compared(setups, run.results(list(setups.values())), run.seed)


def compared(setups: Mapping[str, Setup], rows: Iterable[Sequence[Result]], seed: int | str) -> Comparison:
    """Count the results. Each row is one trial, with a result for each setup."""
    counts = {name: Counts(setup) for name, setup in setups.items()}
    splits: Any = Counter() if len(setups) <= _MOST_PAIRED else None
    for trial, results in enumerate(rows):
        for each, result in zip(counts.values(), results, strict=True):
            each.add(trial, result)
        if splits is not None:
            pairs = combinations(zip(setups, (result.outcome.winner for result in results), strict=True), 2)
            splits.update((one, other, ours, theirs) for (one, ours), (other, theirs) in pairs if ours != theirs)
    return Comparison(Catalog((name, each.report(seed)) for name, each in counts.items()), _splits=splits)


def _variant(name: str, variant: Variant, shared: OwnTactics) -> Setup:
    position, own = variant if isinstance(variant, tuple) and len(variant) == 2 else (variant, None)
    scenario = set_up(name, position.battle if isinstance(position, Turn) else position, shared).scenario
    return set_up(name, position, laid_over(scenario, own, shared))._replace(variant=f"the variant {name!r}")


def laid_over(scenario: Scenario, own: OwnTactics, shared: OwnTactics) -> OwnTactics:
    """A variant's `own` tactics, and the `shared` ones for every unit that those leave out."""
    if not isinstance(own, Mapping) or shared is None:
        return shared if own is None else own
    named = spellings(name for name in own if isinstance(name, str))
    under = shared if isinstance(shared, Mapping) else dict.fromkeys(scenario.sides, shared)
    # Tactics for a unit come before those for its side, so a side's own must displace its units' shared ones.
    displaced = spellings([*named, *(unit.name for unit in scenario.units if unit.side in named)])
    return {name: function for name, function in under.items() if name not in displaced} | dict(own)
