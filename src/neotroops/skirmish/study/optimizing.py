"""The best build for one varan in a scenario."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial, reduce
from itertools import groupby, islice
from types import EllipsisType
from typing import Any, get_args

import attrs

from neotroops.chance.sampled.executors import checked_run, in_chunks, own_errors, progress_bar
from neotroops.common.checks import instance, whole
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import choose
from neotroops.common.tabular import html_table, render
from neotroops.model.catalogue import Armor, BoostUp
from neotroops.model.entity import Entity
from neotroops.model.sections import Armament
from neotroops.rules.varans.building import build_varan
from neotroops.rules.varans.loadout import Choice, Slot
from neotroops.skirmish.study.builds import PARTS, Builds, Part
from neotroops.skirmish.study.comparisons import Comparison, compare
from neotroops.skirmish.study.difference import Difference
from neotroops.skirmish.study.racing import Tally, race, scout
from neotroops.skirmish.study.recipes import Recipe, described, set_by_hand
from neotroops.skirmish.study.reports import Format, Row, in_percent
from neotroops.skirmish.study.trials import finish, set_up
from neotroops.skirmish.table.commanding import OwnTactics
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.scenario import Scenario, index_of

_FEWEST_BATTLES = 50
# A tenth of the battles measure the winner on fresh dice, and a tenth the starting build.
_MEASURING = 10
# One build enters the race for every 80 battles of the budget.
_BATTLES_A_RUNNER, _MOST_RUNNERS = 80, 512
_MOST_SCOUTING = 20_000


@attrs.frozen
class BestBuild:
    """What `optimize` found: the `varan`, the `scenario` with it, and its `build` as arguments of `build_varan`.

    `comparison` has the reports of "best" and "start" on dice that the search never used, and `gain` is the
    difference in their wins. `battles` were played in all, and `seed` repeats them.
    """

    varan: Entity
    scenario: Scenario
    build: Mapping[str, Any] = attrs.field(hash=False)
    gain: Difference
    comparison: Comparison
    battles: int
    seed: int | str

    def to_dict(self) -> dict[str, Any]:
        """The build in words, and the figures, as plain data for JSON."""
        return {
            "unit": self.varan.name,
            "build": _in_words(self.build),
            "gain": self.gain.to_dict(),
            "battles": self.battles,
            "seed": self.seed,
            "comparison": self.comparison.to_dict(),
        }

    def render(self, format: Format = "text") -> str:
        """A table of the build, the win rates of it and of the starting build, and the gain."""
        return render(*self._table(numeric=choose("format", format, get_args(Format)) == "csv"), format)

    def _table(self, *, numeric: bool) -> tuple[list[str], list[Row]]:
        side = next(unit.side for unit in self.scenario.units if unit.name == self.varan.name)
        rows: list[Row] = [[part.replace("_", "-"), _listed(described(self.build[part]))] for part in PARTS]
        if not numeric and self.build["slots"]:
            rows[-1:] = [["" if n else "slots", _listed([it])] for n, it in enumerate(described(self.build["slots"]))]
        for name, report in self.comparison.reports.items():
            wins = float(report.winners[side]), report.winners.interval(side)
            in_words = "{} (95% interval {})".format(*in_percent(*wins))
            rows.append([f"{name} wins", *([wins[0], *wins[1]] if numeric else [in_words])])
        rows.append(["gain", *([self.gain.value, *self.gain.interval] if numeric else [str(self.gain)])])
        rows += [["battles", self.battles], ["seed", self.seed]]
        if not numeric:
            return ["unit", self.varan.name], [[name, str(value)] for name, value in rows]
        return ["figure", "value", "low", "high"], [[*row, "", ""][:4] for row in rows]

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return html_table(*self._table(numeric=False))


def _in_words(recipe: Mapping[str, Any]) -> dict[str, Any]:
    return {part: described(recipe[part]) for part in PARTS}


def _listed(part: Any) -> str:
    if isinstance(part, str):
        return part
    return ", ".join(it if isinstance(it, str) else f"[{', '.join(it)}]" for it in part) or "none"


def optimize(
    scenario: Scenario,
    unit: str,
    *,
    battles: int = 5_000,
    seed: int | str | None = None,
    armor: str | Armor | Sequence[str | Armor] | None = None,
    armament: Armament | Sequence[Armament] | None = None,
    boost_ups: Sequence[str | BoostUp | EllipsisType] | None = None,
    slots: Sequence[Slot | EllipsisType] | None = None,
    tools: Sequence[Choice | EllipsisType] | None = None,
    keep: Sequence[Part] = (),
    gear: Sequence[str] | None = None,
    tactics: OwnTactics = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> BestBuild:
    """Search for the legal build of one varan with which its side wins most often, in at most `battles` battles.

    A part that you give is fixed, and the parts named in `keep` stay as the varan has them. Give a list of armors or
    armaments to have one chosen from it. `...` leaves the rest of a list open: `slots=["rail gun", ...]`. Open slots
    and arms are filled from `gear`, which by default is the whole catalogue of the scenario's rules.

    A fifth of the battles measure the winner against the starting build, on dice that the search has not used.
    """
    set_up("scenario", instance("scenario", scenario, Scenario), tactics)
    own = start(scenario).unit(unit)
    if own.entity.build is None:
        found = "one that was not built by `build_varan`" if own.entity.kind == "varan" else f"a {own.entity.kind}"
        raise InvalidValueError(Fault(("unit",), f"must be a varan, but {own.name} is {found}"))
    battles, seed = whole("battles", battles, _FEWEST_BATTLES), checked_run(seed, executor, progress)
    fixed = dict(zip(PARTS, (armor, armament, boost_ups, tools, slots), strict=True))
    builds = Builds(own.entity, index_of(scenario).rules, fixed, keep, gear)
    trials = battles // _MEASURING
    bout = _Bout(scenario, own.name, own.side, set_by_hand(own.entity, builds.rules), tactics, f"search of {seed!r}")
    with own_errors(), progress_bar(battles - 2 * trials, "battle", progress) as advance:
        search = _Search(bout, executor, advance)
        build = search.best(builds, battles - 2 * trials, runners=min(_MOST_RUNNERS, battles // _BATTLES_A_RUNNER))
    varan = bout.varan(build)
    variants = {"best": scenario.with_units(varan), "start": scenario}
    comparison = compare(variants, trials=trials, seed=seed, tactics=tactics, executor=executor, progress=progress)
    gain = comparison.difference("best", "start", side=own.side)
    return BestBuild(varan, variants["best"], build, gain, comparison, search.played + 2 * trials, seed)


@attrs.frozen
class _Bout:
    """What a worker needs to try builds out."""

    scenario: Scenario
    name: str
    side: str
    by_hand: Mapping[str, Any]
    tactics: OwnTactics
    seed: str

    def varan(self, recipe: Recipe) -> Entity:
        built = build_varan(self.name, **recipe, rules=self.scenario.rules)
        return built.updated(**self.by_hand) if self.by_hand else built

    def play(self, recipes: Sequence[Recipe], each: int, first: int, low: int, high: int) -> dict[int, Tally]:
        """Play a span of a round's battles. Each build plays `each` battles in a row."""
        tallies = {}
        for place, span in groupby(range(low, high), lambda index: index // each):
            setup = set_up("scenario", self.scenario.with_units(self.varan(recipes[place])), self.tactics)
            setup = setup._replace(variant=f"the build {_in_words(recipes[place])}")
            # Racers share their dice. Scouts do not, or a round of one battle each would hang on one trial's luck.
            trials = (first + (index % each if each > 1 else index) for index in span)
            tallies[place] = reduce(Tally.plus, [_tally(finish(setup, self.seed, it)[0], self.side) for it in trials])
        return tallies


def _tally(battle: Battle, side: str) -> Tally:
    """Cheap wins and narrow losses have more merit. Merit guides the search where wins are rare."""

    def health(*, friends: bool) -> float:
        entities = [unit.entity for unit in battle.units if (unit.side == side) == friends]
        return sum(it.hit_points for it in entities if it.in_action) / max(1, sum(it.max_hit_points for it in entities))

    if battle.outcome and battle.outcome.winner == side:
        return Tally(1, 1 + health(friends=True) / 5)
    met = next(state.met for state in battle.sides if state.name == side)
    return Tally(0, (met + 1 - health(friends=False)) / (len(index_of(battle.scenario).missions[side]) + 1) / 2)


def _distinct(recipes: Sequence[Recipe]) -> list[Recipe]:
    """Drop recipes that differ from an earlier one only in the order of a list."""
    first: dict[str, Recipe] = {}
    for recipe in recipes:
        parts = [sorted(map(repr, it)) if isinstance(it, list) else it for it in map(recipe.get, PARTS)]
        first.setdefault(repr(parts), recipe)
    return list(first.values())


class _Search:
    def __init__(self, bout: _Bout, executor: Executor | None, advance: Callable[[int], object]) -> None:
        self.bout, self.executor, self.advance, self.played = bout, executor, advance, 0

    def best(self, builds: Builds, battles: int, *, runners: int) -> Recipe:
        runners = max(2, runners)
        picks = list(islice(builds, runners + 1))
        if len(picks) > runners:

            def try_out(drawn: Sequence[Any], each: int) -> list[Tally]:
                return self.play([builds.recipe(it) for it in drawn], each)

            # Half of the battles are left for the race, so half as many run. The starting build is one of them.
            picks = scout(builds, min(_MOST_SCOUTING, battles // 2), max(4, runners // 2) - 1, try_out, self.bout.seed)
        recipes = [*filter(None, [builds.incumbent()]), *map(builds.recipe, picks)]
        return race(_distinct(recipes), battles - self.played, self.play)

    def play(self, recipes: Sequence[Recipe], each: int) -> list[Tally]:
        tallies, count = [Tally()] * len(recipes), each * len(recipes)
        with closing(in_chunks(partial(self.bout.play, recipes, each, self.played), count, self.executor)) as chunks:
            for length, chunk in chunks:
                for place, tally in chunk.items():
                    tallies[place] = tallies[place].plus(tally)
                self.advance(length)
        self.played += count
        return tallies
