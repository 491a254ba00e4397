"""Many battles: who wins, why, how soon and at what cost."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from typing import Any, Literal, get_args

import attrs

from neotroops.chance.display import percent
from neotroops.chance.sampled.executors import own_errors
from neotroops.chance.sampled.simulation import Simulation, simulation_of
from neotroops.common.catalog import Catalog
from neotroops.common.names import choose
from neotroops.common.tabular import html_table, render
from neotroops.skirmish.study.trials import Position, Result, Setup, Trials, set_up
from neotroops.skirmish.table.commanding import OwnTactics
from neotroops.skirmish.world.battle import Outcome
from neotroops.skirmish.world.scenario import Scenario

Format = Literal["text", "markdown", "csv"]
Row = list[str | float]


@attrs.frozen
class Report:
    """What happened in many trials of a scenario. Each trial began after `from_turn` turns.

    Each figure is a Simulation, with intervals and `dice_for`:

    - `winners`: the winning side, or None for a draw.
    - `endings`: the pair of winner and reason.
    - `turns`: the length of the whole battle.
    - `losses`: for each unit by name, whether it ended out of action.
    - `objectives`: for each of the scenario's objectives, in order, whether it was met.
    - `triggers`: for each trigger by name, whether it fired.
    """

    scenario: Scenario
    winners: Simulation[str | None]
    endings: Simulation[tuple[str | None, str]]
    turns: Simulation[int]
    losses: Mapping[str, Simulation[bool]]
    from_turn: int = 0
    objectives: tuple[Simulation[bool], ...] = ()
    triggers: Mapping[str, Simulation[bool]] = attrs.field(default=Catalog())

    def mean_losses(self, side: str) -> Fraction:
        """The average number of a side's units put out of action."""
        side = choose("side", side, self.scenario.sides)
        return sum((self.losses[unit.name][True] for unit in self.scenario.units if unit.side == side), Fraction(0))

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain data, for JSON. `first_trial` replays an ending through `dice_for`."""
        endings = self.endings
        return {
            "scenario": self.scenario.name,
            "from_turn": self.from_turn,
            "trials": self.winners.trials,
            "seed": self.winners.seed,
            "winners": [{"winner": side, **_share(self.winners, side)} for side in (*self.scenario.sides, None)],
            "endings": [
                {**_ending(*it), **_share(endings, it), "first_trial": endings.find(it.__eq__)}
                for it in sorted(endings.counts, key=endings.counts.__getitem__, reverse=True)
            ],
            "turns": {"mean": float(self.turns.mean()), "least": min(self.turns), "most": max(self.turns)},
            "losses": [
                {"unit": it.name, "side": it.side, **_share(self.losses[it.name], True)} for it in self.scenario.units
            ],
            "objectives": [
                {"objective": it.name or str(it), "side": it.side, **_share(met, True)}
                for it, met in zip(self.scenario.objectives, self.objectives, strict=False)
            ],
            "triggers": [{"trigger": name, **_share(fired, True)} for name, fired in self.triggers.items()],
        }

    def render(self, format: Format = "text") -> str:
        """The figures as tables. As "csv" they are one table, with rates as numbers."""
        if choose("format", format, get_args(Format)) != "csv":
            return "\n\n".join(render(header, rows, format) for header, rows in self._tables())
        data = self.to_dict()
        rows: list[Row] = [["wins", it["winner"] or "", "", it["rate"], *it["interval"]] for it in data["winners"]]
        rows += [["ending", it["winner"] or "", it["reason"], it["rate"], *it["interval"]] for it in data["endings"]]
        rows += [["turns", "", "mean, least and most", *data["turns"].values()]]
        rows += [["lost", it["side"], it["unit"], it["rate"], *it["interval"]] for it in data["losses"]]
        rows += [["met", it["side"], it["objective"], it["rate"], *it["interval"]] for it in data["objectives"]]
        rows += [["fired", "", it["trigger"], it["rate"], *it["interval"]] for it in data["triggers"]]
        return render(["figure", "side", "what", "value", "low", "high"], rows, format)

    def _tables(self) -> list[tuple[list[str], list[Row]]]:
        data = self.to_dict()
        name = data["scenario"] + (f", after turn {self.from_turn}" if self.from_turn else "")
        mean, least, most = data["turns"].values()
        run = [name, data["trials"], data["seed"], round(mean, 1), least, most]
        endings = [[it["winner"] or "(draw)", it["reason"], *_rate(it), it["first_trial"]] for it in data["endings"]]
        objectives = [[it["objective"], it["side"], *_rate(it)] for it in data["objectives"]]
        tables = [
            (["scenario", "trials", "seed", "mean turns", "least", "most"], [run]),
            (["winner", "rate", "95% interval"], [[it["winner"] or "(draw)", *_rate(it)] for it in data["winners"]]),
            (["winner", "ending", "rate", "95% interval", "first trial"], endings),
            (["unit", "side", "lost", "95% interval"], [[it["unit"], it["side"], *_rate(it)] for it in data["losses"]]),
            (["objective", "side", "met", "95% interval"], objectives),
            (["trigger", "fired", "95% interval"], [[it["trigger"], *_rate(it)] for it in data["triggers"]]),
        ]
        return [(header, rows) for header, rows in tables if rows]

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return "\n".join(html_table(header, rows) for header, rows in self._tables())


def _ending(winner: str | None, reason: str) -> dict[str, Any]:
    return {"winner": winner, "ending": Outcome(winner, reason, 0, ()).ending, "reason": reason}


def _share(simulation: Simulation[Any], outcome: Any) -> dict[str, Any]:
    count = simulation.counts.get(outcome, 0)
    return {"count": count, "rate": count / simulation.trials, "interval": list(simulation.interval(outcome))}


def _rate(share: dict[str, Any]) -> Row:
    return in_percent(share["rate"], share["interval"])


def in_percent(rate: float, interval: Sequence[float]) -> Row:
    return [percent(rate), " to ".join(map(percent, interval))]


class Counts:
    """A report in the making. Each figure is counted alone, since their combinations would grow with the trials."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.figures = defaultdict[int, tuple[Counter[Any], dict[Any, int]]](lambda: (Counter(), {}))

    def add(self, trial: int, result: Result) -> None:
        outcome = result.outcome
        facts = [(outcome.winner, outcome.reason), outcome.turn, *(not standing for standing in result.in_action)]
        for place, fact in enumerate([*facts, *result.met, *result.fired]):
            counts, firsts = self.figures[place]
            counts[fact] += 1
            firsts.setdefault(fact, trial)

    def report(self, seed: int | str) -> Report:
        scenario = self.setup.scenario
        figures = (simulation_of(dict(counts), firsts, seed) for counts, firsts in self.figures.values())
        endings, turns = next(figures), next(figures)
        losses = Catalog([(unit.name, next(figures)) for unit in scenario.units])
        objectives = tuple([next(figures) for _ in scenario.objectives])
        triggers = Catalog([(trigger.name, next(figures)) for trigger in scenario.triggers])
        winners = endings.map(lambda ending: ending[0])
        return Report(scenario, winners, endings, turns, losses, self.setup.turn, objectives, triggers)


def report(
    scenario: Position,
    *,
    trials: int = 1_000,
    seed: int | str | None = None,
    tactics: OwnTactics = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Report:
    """Play a scenario many times, or play on from a battle or a paused turn, and count the results.

    Each trial of a scenario rolls its own starting places. Memory does not grow with the number of trials.
    """
    setup, run = set_up("scenario", scenario, tactics), Trials(trials, seed, executor, progress)
    counts = Counts(setup)
    with own_errors():
        for trial, (result,) in enumerate(run.results([setup])):
            counts.add(trial, result)
    return counts.report(run.seed)


def records(
    scenario: Position,
    *,
    trials: int = 1_000,
    seed: int | str | None = None,
    tactics: OwnTactics = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Iterator[dict[str, Any]]:
    """Yield the trials of `report` as flat dicts, playing each when it is needed. `pandas.DataFrame` accepts them.

    The keys are "trial", "seed", "winner", "ending" (the code), "reason" and "turns"; "<side> lost", a count of
    units; "<unit> in action" and "<unit> hit points"; "objective <number> met", from 1; and "<trigger> fired".
    """
    setup, run = set_up("scenario", scenario, tactics), Trials(trials, seed, executor, progress)
    return _records(setup, run)


def _records(setup: Setup, run: Trials) -> Iterator[dict[str, Any]]:
    # Python turns a StopIteration from the tactics into a RuntimeError here, so it cannot end the caller's loop.
    with own_errors():
        for trial, (result,) in enumerate(run.results([setup])):
            yield {"trial": trial, "seed": run.seed, **_record(setup.scenario, result)}


def _record(scenario: Scenario, result: Result) -> dict[str, Any]:
    outcome = result.outcome
    record: dict[str, Any] = {"winner": outcome.winner, "ending": outcome.ending, "reason": outcome.reason}
    record |= {"turns": outcome.turn} | {f"{side} lost": 0 for side in scenario.sides}
    for unit, in_action, hit_points in zip(scenario.units, result.in_action, result.hit_points, strict=True):
        record[f"{unit.side} lost"] += not in_action
        record |= {f"{unit.name} in action": in_action, f"{unit.name} hit points": hit_points}
    record |= {f"objective {number} met": met for number, met in enumerate(result.met, 1)}
    return record | {f"{it.name} fired": fired for it, fired in zip(scenario.triggers, result.fired, strict=True)}
