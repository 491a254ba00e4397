"""One page that tells a gamemaster whether to trust a scenario's win rate."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, get_args

import attrs

from neotroops.chance.display import percent
from neotroops.chance.sampled.executors import checked_run, own_errors, progress_bar
from neotroops.chance.sampled.simulation import Simulation
from neotroops.common.catalog import Catalog
from neotroops.common.checks import instance, whole
from neotroops.common.names import choose
from neotroops.common.tabular import html_table, render
from neotroops.common.value import arguments_of
from neotroops.skirmish.study.comparisons import Comparison, compared, laid_over
from neotroops.skirmish.study.difference import Difference
from neotroops.skirmish.study.findings import (
    Deed,
    Finding,
    idle_units,
    missed_objectives,
    misspelled_sides,
    unused_weapons,
)
from neotroops.skirmish.study.racing import Tally, race
from neotroops.skirmish.study.reports import Format, Report, Row, in_percent
from neotroops.skirmish.study.trials import Result, Setup, set_up, side_by_side
from neotroops.skirmish.table.commanding import OwnTactics
from neotroops.skirmish.tactics import Style
from neotroops.skirmish.world.battle import Outcome
from neotroops.skirmish.world.scenario import Scenario

_AS_WRITTEN, _SHIFTED = "as written", "shifted starts"
_SHIFT_METRES = 2
_STYLES = (
    *(Style(**{trait: scale}) for trait in ("caution", "haste", "stealth") for scale in (0.3, 3)),
    Style(caution=0.3, haste=3),
    Style(caution=3, haste=0.3),
)
_FEWEST_BATTLES_A_SIDE = 50
# The share of the battles that goes to choosing styles. The rest measure.
_SEARCHING = 0.4
# A change in a win rate is a finding only if its whole 95% interval lies beyond this.
_LARGE_CHANGE = 0.05
_MANY_STALEMATES = 0.1


@attrs.frozen
class Playtest:
    """The result of `playtest`. Print it for the whole page.

    `comparison` has the reports "as written", "shifted starts" and, for each side, "<side> restyled", in which that
    side plays the best of the other `styles` tried. `battles` were played in all, and `seed` repeats them.
    """

    comparison: Comparison
    styles: Mapping[str, Style]
    findings: tuple[Finding, ...]
    battles: int
    seed: int | str

    @property
    def report(self) -> Report:
        """The report on the scenario as written."""
        return self.comparison.reports[_AS_WRITTEN]

    @property
    def timeouts(self) -> Simulation[bool]:
        """Whether time ran out, in the scenario as written."""
        return self.report.endings.map(lambda ending: Outcome(*ending, 0, ()).ending == "time ran out")

    def shift(self, side: str) -> Difference:
        """The change in a side's win rate when every unit may start 2 m further from its written place."""
        return self.comparison.difference(_SHIFTED, _AS_WRITTEN, side=choose("side", side, self.styles))

    def gain(self, side: str) -> Difference:
        """What a side gains from its best other style, on dice that played no part in choosing that style."""
        side = choose("side", side, self.styles)
        return self.comparison.difference(_restyled(side), _AS_WRITTEN, side=side)

    def to_dict(self) -> dict[str, Any]:
        """The figures and findings as plain data, for JSON."""
        return {
            "scenario": self.report.scenario.name,
            "battles": self.battles,
            "seed": self.seed,
            "sides": [
                {
                    "side": side,
                    "style": arguments_of(style),
                    "shift": self.shift(side).to_dict(),
                    "gain": self.gain(side).to_dict(),
                }
                for side, style in self.styles.items()
            ],
            "timeouts": {"rate": float(self.timeouts[True]), "interval": list(self.timeouts.interval(True))},
            "findings": [attrs.asdict(finding) for finding in self.findings],
            "comparison": self.comparison.to_dict(),
        }

    def render(self, format: Format = "text") -> str:
        """Tables of the win rates and the findings. As "csv" they are one table, with rates as numbers."""
        if choose("format", format, get_args(Format)) != "csv":
            return "\n\n".join(render(header, rows, format) for header, rows in self._tables())
        rows: list[Row] = []
        for side, variant, wins, change in self._rates():
            rows.append(["wins", side, variant, float(wins[side]), *wins.interval(side)])
            rows += [["change", side, variant, change.value, *change.interval]] if change else []
        rows.append(["time ran out", "", _AS_WRITTEN, float(self.timeouts[True]), *self.timeouts.interval(True)])
        rows += [[finding.kind, "", finding.text, "", "", ""] for finding in self.findings]
        return render(["figure", "side", "what", "value", "low", "high"], rows, format)

    def _rates(self) -> Iterator[tuple[str, str, Simulation[str | None], Difference | None]]:
        reports = self.comparison.reports
        for side, style in self.styles.items():
            yield side, _AS_WRITTEN, self.report.winners, None
            yield side, f"all starts moved up to {_SHIFT_METRES} m", reports[_SHIFTED].winners, self.shift(side)
            yield side, f"best other style: {_in_words(style)}", reports[_restyled(side)].winners, self.gain(side)

    def _tables(self) -> list[tuple[list[str], list[Row]]]:
        timeouts = in_percent(float(self.timeouts[True]), self.timeouts.interval(True))
        run = [self.report.scenario.name, self.battles, self.report.winners.trials, self.seed, *timeouts]
        rates: list[Row] = [
            [side, variant, *in_percent(float(wins[side]), wins.interval(side)), str(change or "")]
            for side, variant, wins, change in self._rates()
        ]
        return [
            (["scenario", "battles in all", "battles per row", "seed", "time ran out", "95% interval"], [run]),
            (["side", "how it was played", "wins", "95% interval", "change from as written"], rates),
            (["what looks wrong"], [[str(finding)] for finding in self.findings or ["Nothing."]]),
        ]

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return "\n".join(html_table(header, rows) for header, rows in self._tables())


def playtest(
    scenario: Scenario,
    *,
    battles: int = 2_000,
    seed: int | str | None = None,
    tactics: OwnTactics = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Playtest:
    """Check how far a scenario's win rate can be trusted, and look for mistakes in the scenario.

    It plays the scenario as written, with the starting places shifted by up to 2 m, and with each side in the best
    of eight other styles. It plays at most `battles`, which must be at least 50 for each side that is not neutral.
    """
    written = set_up("scenario", instance("scenario", scenario, Scenario), tactics)._replace(watched=True)
    sides = [side for side in scenario.sides if side not in scenario.neutral]
    battles = whole("battles", battles, _FEWEST_BATTLES_A_SIDE * len(sides))
    seed = checked_run(seed, executor, progress)
    with own_errors(), progress_bar(battles, "battle", progress) as advance:
        search = _StyleSearch(written, seed, executor, advance)
        share = int(battles * _SEARCHING) // len(sides)
        styles = Catalog((side, race(_STYLES, share, partial(search.play, side))) for side in sides)
        setups = {_AS_WRITTEN: written, _SHIFTED: written._replace(position=_shifted(scenario), variant=_SHIFTED)}
        setups |= {_restyled(side): _with_style(written, side, style) for side, style in styles.items()}
        trials, deeds = (battles - search.played) // len(setups), set[Deed]()
        rows = side_by_side(list(setups.values()), seed, trials, executor, advance)
        comparison = compared(setups, _noting(rows, deeds), seed)
    figures = Playtest(comparison, styles, (), search.played + trials * len(setups), seed)
    return attrs.evolve(figures, findings=tuple(_findings(figures, deeds)))


class _StyleSearch:
    """Plays the rounds of a race between styles, each on dice of its own."""

    def __init__(
        self, written: Setup, seed: int | str, executor: Executor | None, advance: Callable[[int], object]
    ) -> None:
        self.written, self.seed, self.executor, self.advance, self.played = written, seed, executor, advance, 0

    def play(self, side: str, styles: Sequence[Style], each: int) -> list[Tally]:
        setups, wins = [_with_style(self.written, side, style) for style in styles], [0] * len(styles)
        for row in side_by_side(setups, f"search {self.played} of {self.seed!r}", each, self.executor, self.advance):
            wins = [count + (result.outcome.winner == side) for count, result in zip(wins, row, strict=True)]
        self.played += each * len(styles)
        return [Tally(count) for count in wins]


def _with_style(written: Setup, side: str, style: Style) -> Setup:
    tactics = laid_over(written.scenario, {side: style}, written.tactics)
    return Setup(written.position, tactics, f"{side} playing {style!r}")


def _shifted(scenario: Scenario) -> Scenario:
    units = [it if it.spread is None else it.updated(spread=it.spread + _SHIFT_METRES) for it in scenario.units]
    return scenario.updated(units=units, spread=scenario.spread + _SHIFT_METRES)


def _noting(rows: Iterable[tuple[Result, ...]], deeds: set[Deed]) -> Iterator[tuple[Result, ...]]:
    for row in rows:
        deeds.update(*(result.deeds for result in row))
        yield row


def _restyled(side: str) -> str:
    return f"{side} restyled"


def _in_words(style: Style) -> str:
    changed = [(trait, scale) for trait, scale in arguments_of(style).items() if scale != 1]
    return " and ".join(f"{'more' if scale > 1 else 'less'} {trait}" for trait, scale in changed)


def _findings(test: Playtest, deeds: set[Deed]) -> Iterator[Finding]:
    report, scenario, reports = test.report, test.report.scenario, test.comparison.reports.values()
    yield from misspelled_sides(scenario)
    if set(report.turns) == {0}:
        (_, reason), *_ = report.endings
        yield Finding("over at once", scenario.name, f"The battle is over before its first turn: {reason}.")
        return
    never = [it for n, it in enumerate(scenario.objectives) if not any(each.objectives[n][True] for each in reports)]
    yield from missed_objectives(scenario, never, deeds)
    for name in report.triggers:
        if not any(each.triggers[name][True] for each in reports):
            yield Finding("unfired trigger", name, f"The trigger {name!r} never fired.")
    yield from idle_units(scenario, deeds)
    yield from unused_weapons(scenario, deeds)
    if scenario.winner_on_timeout is None and test.timeouts.interval(True)[0] > _MANY_STALEMATES:
        text = f"{percent(float(test.timeouts[True]))} of the battles ran out of time with no winner."
        yield Finding("stalemate", scenario.name, text)
    side = max(test.styles, key=lambda side: abs(test.shift(side).value))
    if test.shift(side).interval[0] > _LARGE_CHANGE or test.shift(side).interval[1] < -_LARGE_CHANGE:
        text = f"The win rate of {side} depends on the exact starting places. Give the scenario a larger `spread`."
        yield Finding("starting places", side, text)
    for side, style in test.styles.items():
        if test.gain(side).interval[0] > _LARGE_CHANGE:
            text = f"The win rate of {side} is higher with {_in_words(style)}, so players may do better than the rate."
            yield Finding("better style", side, text)
