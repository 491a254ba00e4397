"""Many battles: who wins, why, how soon and at what cost."""

from collections.abc import Mapping
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from typing import Any, Literal, get_args

import attrs

from neotroops.chance.dice import Dice
from neotroops.chance.display import percent
from neotroops.chance.sampled.simulation import Facts, Simulation, by_topic, simulate
from neotroops.common.catalog import Catalog
from neotroops.common.checks import instance, label, refusal
from neotroops.common.names import choose
from neotroops.common.tabular import render
from neotroops.skirmish.table.playing import OwnTactics, play, tactics_by_unit
from neotroops.skirmish.world.scenario import Scenario

Format = Literal["text", "markdown", "csv"]
Row = list[str | float]


@attrs.frozen
class Report:
    """What happened over many trials of a scenario.

    Each part is a Simulation, with intervals and `dice_for`: `winners` (None is a draw), `endings` as (winner,
    reason), the number of `turns`, and for each unit in `losses`, whether it was put out of action.
    """

    scenario: Scenario
    winners: Simulation[str | None]
    endings: Simulation[tuple[str | None, str]]
    turns: Simulation[int]
    losses: Mapping[str, Simulation[bool]]

    def mean_losses(self, side: str) -> Fraction:
        """The average number of a side's units put out of action."""
        side = choose("side", side, self.scenario.sides)
        return sum((self.losses[unit.name][True] for unit in self.scenario.units if unit.side == side), Fraction(0))

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain data, for JSON. `first_trial` replays an ending through `dice_for`."""

        def share(simulation: Simulation[Any], outcome: Any) -> dict[str, Any]:
            count, interval = simulation.counts.get(outcome, 0), list(simulation.interval(outcome))
            return {"count": count, "rate": count / simulation.trials, "interval": interval}

        endings = self.endings
        return {
            "scenario": self.scenario.name,
            "trials": self.winners.trials,
            "seed": self.winners.seed,
            "winners": [{"winner": side, **share(self.winners, side)} for side in (*self.scenario.sides, None)],
            "endings": [
                {"winner": it[0], "reason": it[1], **share(endings, it), "first_trial": endings.find(it.__eq__)}
                for it in sorted(endings.counts, key=endings.counts.__getitem__, reverse=True)
            ],
            "turns": {"mean": float(self.turns.mean()), "least": min(self.turns), "most": max(self.turns)},
            "losses": [
                {"unit": it.name, "side": it.side, **share(self.losses[it.name], True)} for it in self.scenario.units
            ],
        }

    def render(self, format: Format = "text") -> str:
        """Tables of wins, endings, length and losses. As "csv" they are one table, with rates as numbers."""
        data = self.to_dict()
        turns = data["turns"]
        if choose("format", format, get_args(Format)) == "csv":
            rows: list[Row] = [["wins", it["winner"] or "", "", it["rate"], *it["interval"]] for it in data["winners"]]
            rows += [
                ["ending", it["winner"] or "", it["reason"], it["rate"], *it["interval"]] for it in data["endings"]
            ]
            rows += [["turns", "", "mean, least and most", turns["mean"], turns["least"], turns["most"]]]
            rows += [["lost", it["side"], it["unit"], it["rate"], *it["interval"]] for it in data["losses"]]
            return render(["figure", "side", "what", "value", "low", "high"], rows, format)
        run = [data["scenario"], data["trials"], data["seed"], round(turns["mean"], 1), turns["least"], turns["most"]]
        tables: list[tuple[list[str], list[Row]]] = [
            (["scenario", "trials", "seed", "mean turns", "least", "most"], [run]),
            (["winner", "rate", "95% interval"], [[it["winner"] or "(draw)", *_rate(it)] for it in data["winners"]]),
            (
                ["winner", "ending", "rate", "95% interval", "first trial"],
                [[it["winner"] or "(draw)", it["reason"], *_rate(it), it["first_trial"]] for it in data["endings"]],
            ),
            (["unit", "side", "lost", "95% interval"], [[it["unit"], it["side"], *_rate(it)] for it in data["losses"]]),
        ]
        return "\n\n".join(render(header, rows, format).rstrip("\n") for header, rows in tables)

    def __str__(self) -> str:
        return self.render()


@attrs.frozen
class Comparison:
    """`reports` by name, side by side."""

    reports: Mapping[str, Report]

    def render(self, format: Format = "text") -> str:
        """One row for each: every side's wins with their interval, the mean length, and the mean losses."""
        numeric = choose("format", format, get_args(Format)) == "csv"
        sides = list(dict.fromkeys(side for report in self.reports.values() for side in report.scenario.sides))
        bounds = ["low", "high"] if numeric else ["95% interval"]
        header = ["loadout", *(title for side in sides for title in (f"{side} wins", *bounds)), "mean turns"]
        rows = []
        for name, report in self.reports.items():
            row: Row = [name]
            for side in sides:
                share: Any = {"rate": float(report.winners[side]), "interval": report.winners.interval(side)}
                row += [share["rate"], *share["interval"]] if numeric else _rate(share)
            losses = [report.mean_losses(side) if side in report.scenario.sides else 0 for side in sides]
            rows.append(row + [round(float(mean), 2) for mean in (report.turns.mean(), *losses)])
        return render([*header, *(f"{side} lost" for side in sides)], rows, format)

    def __str__(self) -> str:
        return self.render()


def _rate(share: dict[str, Any]) -> Row:
    return [percent(share["rate"]), " to ".join(map(percent, share["interval"]))]


def report(
    scenario: Scenario,
    *,
    trials: int = 1_000,
    seed: int | str | None = None,
    tactics: OwnTactics = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Report:
    """Play a scenario many times, as `simulate` does. Memory does not grow with the number of trials."""
    tactics_by_unit(instance("scenario", scenario, Scenario), tactics)
    trial = partial(_facts, scenario, tactics)
    topics = by_topic(simulate(trial, trials=trials, seed=seed, executor=executor, progress=progress))
    losses = Catalog((unit.name, topics[index]) for index, unit in enumerate(scenario.units))
    return Report(scenario, topics["ending"].map(lambda ending: ending[0]), topics["ending"], topics["turns"], losses)


def _facts(scenario: Scenario, tactics: OwnTactics, *, dice: Dice) -> Facts:
    battle = play(scenario, tactics=tactics, dice=dice)
    assert battle.outcome is not None
    losses = [(index, not unit.entity.in_action) for index, unit in enumerate(battle.units)]
    return Facts([("ending", (battle.outcome.winner, battle.outcome.reason)), ("turns", battle.turn), *losses])


def compare(
    scenarios: Mapping[str, Scenario],
    *,
    trials: int = 1_000,
    seed: int | str | None = None,
    tactics: OwnTactics = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Comparison:
    """A `report` for each named scenario, on the same seed. Make the variants with `Scenario.with_units`."""
    if not isinstance(scenarios, Mapping) or not scenarios:
        raise refusal("scenarios", "a mapping of names to one or more scenarios", scenarios)
    for name, scenario in scenarios.items():
        tactics_by_unit(instance(label("a loadout's name", name), scenario, Scenario), tactics)
    Catalog(scenarios.items())  # Refuses two spellings of one name before the work is done.
    reports, run = {}, partial(report, trials=trials, tactics=tactics, executor=executor, progress=progress)
    for name, scenario in scenarios.items():
        reports[name] = run(scenario, seed=seed)
        seed = reports[name].winners.seed
    return Comparison(Catalog(reports.items()))
