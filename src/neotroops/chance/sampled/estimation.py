"""Odds that are exact where that is cheap, and otherwise as close as was asked."""

import math
from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from neotroops.chance.dice import seed_text
from neotroops.chance.distribution import Distribution, Weighed
from neotroops.chance.exact.budget import DEFAULT_BUDGET
from neotroops.chance.exact.solver import odds_if_cheap
from neotroops.chance.outcomes import Index, check_rule
from neotroops.chance.sampled.executors import add_note, checked_run, in_chunks, own_errors, progress_bar
from neotroops.chance.sampled.passes import UNSEEN_RUNS, Passes, passes_of
from neotroops.chance.sampled.walk import Pass, Shares, Stage, Walk
from neotroops.common.checks import LARGEST, number, refusal
from neotroops.common.errors import InvalidValueError

T = TypeVar("T")
U = TypeVar("U")

_FIRST_BUDGET = 20_000
_PILOT_PASSES, _FEWEST_PASSES = 8, 12
# Large walks do so much better than the pilot that far fewer are needed. Many small plain passes overshoot little.
_PLANNED_PASSES = {"walk": 40, "plain": 200}
# Splitting pays only where a fair share of the weight is settled by it. Elsewhere plain runs are cheaper.
_WORTH_SPLITTING = 0.2
_LARGEST_PASS = 10_000
# Sampled chances are kept to twelve decimals.
_WHOLE = 10**12


class Estimate(Distribution[T]):
    """The result of `estimate`: a Distribution with confidence intervals."""

    def __init__(self, *args: Any, **options: object) -> None:
        super().__init__(*args, **options)
        self._passes: Passes | None = args[1]
        self._seed: int | str = args[2]

    @property
    def exact(self) -> bool:
        """Whether the chances are exact, as from `odds`."""
        return self._passes is None

    @property
    def seed(self) -> int | str:
        """The seed that repeats this estimate."""
        return self._seed

    def interval(self, outcome: T | Callable[[T], object]) -> tuple[float, float]:
        """A 95% interval for the chance of an outcome, or of a condition on outcomes. It has no width if exact."""
        return self._interval(
            [each for each in self._weights if outcome(each)] if callable(outcome) else self._only(outcome)
        )

    def _only(self, outcome: T) -> list[T]:
        return [outcome] if self._weight(outcome) else []

    def _interval(self, outcomes: list[T]) -> tuple[float, float]:
        chance = sum(map(self._weights.__getitem__, outcomes)) / self._total
        passes = self._passes
        reach = passes.reach(passes.deviation(passes.column((each, 1) for each in outcomes))) if passes else 0
        return max(0.0, chance - reach), min(1.0, chance + reach)

    def mean_interval(self) -> tuple[float, float]:
        """A 95% interval for the `mean`. It cannot allow for rare, extreme outcomes that were never sampled."""
        mean = float(self.mean())
        if self._passes is None:
            return mean, mean
        if self._kinds[1] == {True}:
            return self.interval(bool)
        offsets = {outcome: float(outcome) - mean for outcome in self._weights}  # type: ignore[arg-type]
        squares = self._passes.column((outcome, offset * offset) for outcome, offset in offsets.items())
        deviation = self._passes.deviation(self._passes.column(offsets.items()), squares)
        reach = self._passes.reach(deviation, max(offsets.values()) - min(offsets.values()) or 1)
        return mean - reach, mean + reach

    def map(self, function: Callable[[T], U]) -> "Estimate[U]":
        """The same estimate, with `function(outcome)` as its outcomes."""
        weights, groups = self._regrouped(function)
        passes = self._passes and self._passes.regrouped(groups)
        return Estimate(Weighed(weights, self._total), passes, self._seed)

    def _intervals(self) -> list[tuple[float, float]] | None:
        return None if self.exact else [self._interval([outcome]) for outcome in self]

    def _footnote(self) -> str:
        return "exact" if self.exact else f"estimated, with 95% intervals; seed {self._seed!r}"


def estimate(
    fn: Callable[..., T],
    *,
    within: float = 0.005,
    seed: int | str | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Estimate[T]:
    """The chance of every outcome of `fn(dice=...)`, which must be pure and return a hashable value.

    The result is exact if that is cheap. Otherwise each chance has a 95% interval that extends at most `within` to
    either side. No function is too large. A seed gives the same estimate on any `concurrent.futures.Executor`. Without
    a seed, one is drawn and kept as `.seed`. `progress` shows a bar on standard error.
    """
    seed, within = checked_run(seed, executor, progress), checked_within(within)
    check_rule(fn)
    with own_errors(), progress_bar(100, "%", progress) as advance:
        return estimated(fn, within, seed, executor=executor, advance=advance)


def checked_within(within: object) -> float:
    try:
        return number("within", within, 0.000_001, 0.5)
    except InvalidValueError:
        raise refusal("within", "a number from 0.000001 to 0.5", within) from None


def estimated(
    fn: Callable[..., T],
    within: float,
    seed: int | str,
    budget: int | None = None,
    *,
    fewest_runs: int = 0,
    executor: Executor | None = None,
    advance: Callable[[int], object] = int,
) -> Estimate[T]:
    """`estimate`, for checked arguments. Give a `budget` to fix the work that may go into exact odds."""
    exact = None if budget == 0 else odds_if_cheap(fn, budget or _FIRST_BUDGET)
    if exact is None:
        stage, runs = _piloted(fn, within, seed, executor)
        # Before very many plain runs, a tenth as much work may yet spare them all.
        if budget is None and stage == "plain" and runs > _FIRST_BUDGET:
            exact = odds_if_cheap(fn, min(DEFAULT_BUDGET, int(2 * runs)))
    if exact is not None:
        advance(100)
        return Estimate(exact, None, seed)
    least = max(fewest_runs, UNSEEN_RUNS / within) / _FEWEST_PASSES
    size = min(_LARGEST_PASS, math.ceil(max(least, runs / _PLANNED_PASSES[stage])))
    taken: list[Shares] = []
    next_look, shown = max(_FEWEST_PASSES, math.ceil(fewest_runs / size)), 0
    with closing(_made(fn, seed, stage, size, LARGEST, executor)) as made:
        while True:
            taken += [next(made).shares for _ in range(next_look - len(taken))]
            passes = passes_of(taken, size, plain=stage == "plain")
            reach = passes.reach(passes.largest_deviation())
            if reach < within:
                advance(100 - shown)
                return Estimate(_averaged(passes), passes, seed)
            done = (within / reach) ** 2
            advance(max(0, int(99 * done) - shown))
            shown = max(shown, int(99 * done))
            # Half of what seems to be missing, but not so much that a progress bar would stand still.
            next_look += max(1, int(len(taken) * min(0.25, (1 / done - 1) / 2)))


def _piloted(fn: Callable[..., Any], within: float, seed: int | str, executor: Executor | None) -> tuple[Stage, float]:
    """The kind of pass to make, and about how many runs it will take.

    The pilot is then dropped: its own luck has chosen these, so counting it in would bias the result.
    """
    size = min(_LARGEST_PASS, math.ceil(min(0.4 / within, 0.005 / within**2) + 1))
    made = list(_made(fn, seed, "pilot", size, _PILOT_PASSES, executor))
    walked, plain = (
        passes_of([one.shares for one in made], size, plain=it).largest_deviation() for it in (False, True)
    )
    if sum(each.settled for each in made) < _WORTH_SPLITTING * _PILOT_PASSES:
        return "plain", size * (2 * plain / within) ** 2
    # The spread of so few passes is a rough guide, so it is averaged with that of plain runs.
    return "walk", size * 4 * walked * plain / within**2


def _made(
    fn: Callable[..., Any], seed: int | str, stage: Stage, size: int, count: int, executor: Executor | None
) -> Generator[Pass, None, None]:
    """Passes in order. Each depends only on the seed, the stage, its size and its number."""
    outcomes, work = Index("an outcome"), partial(_walked, fn, seed, stage, size)
    # Chunks are short, since the last may hold passes that are not needed.
    with closing(in_chunks(work, count, executor, seconds=0.1 if executor else 0.02)) as chunks:
        for _, chunk in chunks:
            for shares, settled in chunk:
                yield Pass([(outcomes.values[outcomes.number(outcome)], share) for outcome, share in shares], settled)


def _walked(fn: Callable[..., Any], seed: int | str, stage: Stage, size: int, start: int, stop: int) -> list[Pass]:
    walk = Walk(stage, size)
    try:
        return [walk.run(fn, f"{stage} {index} of {seed_text(seed)}") for index in range(start, stop)]
    except Exception as error:
        add_note(error, f"in an estimate with seed {seed!r}")
        raise


def _averaged(passes: Passes) -> Weighed:
    scale = _WHOLE / passes.number
    weights = {outcome: max(1, round(math.fsum(shares.values()) * scale)) for outcome, shares in passes.shares.items()}
    weights[max(weights, key=weights.__getitem__)] += _WHOLE - sum(weights.values())
    return Weighed(weights, _WHOLE)
