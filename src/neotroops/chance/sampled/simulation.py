"""Sampled odds."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Any, NoReturn, TypeVar

from neotroops.chance.dice import Dice
from neotroops.chance.distribution import Distribution, Weighed
from neotroops.chance.outcomes import Index, check_rule
from neotroops.chance.sampled.executors import (
    checked_run,
    dice_of_trials,
    in_chunks,
    note_trial,
    own_errors,
    progress_bar,
    trial_dice,
)
from neotroops.common.checks import whole
from neotroops.common.errors import InvalidValueError

T = TypeVar("T")
U = TypeVar("U")

_Z_95 = 1.959963984540054


class _Counts(dict[T, int]):
    """A dict that cannot be changed. Unlike a MappingProxyType, it pickles."""

    def _refuse(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError("the counts of a simulation cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _Counts, (dict(self),)


class Simulation(Distribution[T]):
    """The result of `simulate`: a Distribution of the sampled outcomes, which can replay any trial."""

    _seed: int | str
    _firsts: dict[T, int]

    def __init__(self, *args: Any, **options: object) -> None:
        super().__init__(*args, **options)
        self._weights, self._firsts, self._seed = _Counts(self._weights), *args[1:]

    @property
    def trials(self) -> int:
        """The number of trials. They are numbered from 0."""
        return self._total

    @property
    def seed(self) -> int | str:
        """The seed that repeats this simulation."""
        return self._seed

    @property
    def counts(self) -> Mapping[T, int]:
        """The number of trials with each outcome."""
        return self._weights

    def interval(self, outcome: T | Callable[[T], object]) -> tuple[float, float]:
        """A 95% Wilson interval for the chance of an outcome, or of a condition on outcomes."""
        hits = self._weight_where(outcome) if callable(outcome) else self._weight(outcome)
        trials, square = self._total, _Z_95**2
        centre = (hits + square / 2) / (trials + square)
        reach = _Z_95 * math.sqrt(hits * (trials - hits) / trials + square / 4) / (trials + square)
        return (centre - reach if hits else 0.0), (centre + reach if hits < trials else 1.0)

    def find(self, condition: Callable[[T], object]) -> int:
        """The number of the first trial whose outcome meets the condition."""
        if not self._weight_where(condition):
            raise InvalidValueError(f"none of the {self._total:,} trials meets the condition")
        return min(trial for outcome, trial in self._firsts.items() if condition(outcome))

    def dice_for(self, trial: int) -> Dice:
        """Fresh dice that replay one trial."""
        return trial_dice(self._seed, whole("trial", trial, 0, self._total - 1))

    def map(self, function: Callable[[T], U]) -> "Simulation[U]":
        """The same trials, with `function(outcome)` as their outcomes."""
        weights, groups = self._regrouped(function)
        return simulation_of(weights, {outcome: self._firsts[old[0]] for outcome, old in groups.items()}, self._seed)

    def _footnote(self) -> str:
        return f"{self._total:,} trials, seed {self._seed!r}"


def simulation_of(counts: dict[T, int], firsts: dict[T, int], seed: int | str) -> Simulation[T]:
    """From the number of trials with each outcome, and the first of them."""
    return Simulation(Weighed(counts, sum(counts.values())), firsts, seed)


def simulate(
    fn: Callable[..., T],
    *,
    trials: int = 10_000,
    seed: int | str | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Simulation[T]:
    """Sample `fn(dice=...)`, serially or on any `concurrent.futures.Executor`.

    A trial's dice depend only on the seed and the trial's number, so every executor gives the same counts.
    Without a seed one is drawn, and kept as `.seed`. `progress` shows a bar on standard error.
    """
    seed, trials = checked_run(seed, executor, progress), whole("trials", trials, 1)
    check_rule(fn)
    outcomes = Index("an outcome")
    counts: dict[T, int] = {}
    firsts: dict[T, int] = {}
    chunks = in_chunks(partial(_tallies, fn, seed), trials, executor)
    with own_errors(), closing(chunks), progress_bar(trials, "trial", progress) as advance:
        for length, tallies in chunks:
            for outcome, count, first in tallies:
                outcomes.number(outcome)
                counts[outcome] = counts.get(outcome, 0) + count
                firsts.setdefault(outcome, first)
            advance(length)
    return simulation_of(counts, firsts, seed)


def _tallies(fn: Callable[..., T], seed: int | str, start: int, stop: int) -> list[list[Any]]:
    """Each outcome of these trials with its count and its first trial, in order of first sight."""
    outcomes = Index("an outcome")
    tallies: list[list[Any]] = []
    for trial, dice in enumerate(dice_of_trials(seed, start, stop), start):
        try:
            outcome = fn(dice=dice)
            if (number := outcomes.number(outcome)) == len(tallies):
                tallies.append([outcome, 0, trial])
            tallies[number][1] += 1
        except Exception as error:
            note_trial(error, seed, trial)
            raise
    return tallies
