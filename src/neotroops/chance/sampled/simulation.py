"""Sampled odds."""

import math
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from types import MappingProxyType
from typing import Any, TypeVar

from neotroops.chance.arguments import check_rule
from neotroops.chance.dice import Dice, refuse_while_solving, seed_text
from neotroops.chance.distribution import Distribution
from neotroops.chance.outcomes import Index
from neotroops.chance.sampled.executors import parallel_chunks, serial_chunks, trial_dice
from neotroops.common.checks import flag, refusal, whole
from neotroops.common.errors import InvalidValueError

T = TypeVar("T")
U = TypeVar("U")

_Z_95 = 1.959963984540054


class Simulation(Distribution[T]):
    """How often each outcome came up in `simulate`. It reads like a Distribution, and can replay any trial."""

    _seed: int | str
    _firsts: dict[T, int]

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
        return MappingProxyType(self._weights)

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
        weights, sources = self._regrouped(function)
        return _simulation(weights, {outcome: self._firsts[old] for outcome, old in sources.items()}, self._seed)

    def __str__(self) -> str:
        return f"{super().__str__()}\n({self._total:,} trials, seed {self._seed!r})"


def _simulation(counts: dict[T, int], firsts: dict[T, int], seed: int | str) -> Simulation[T]:
    made = Simulation._of(counts, sum(counts.values()))
    made._seed, made._firsts = seed, firsts
    return made


def by_topic(facts: Simulation[Any]) -> dict[Any, Simulation[Any]]:
    """A simulation of a function that returns Facts, as one simulation for each topic."""
    topics: dict[Any, tuple[dict[Any, int], dict[Any, int]]] = {}
    for (topic, outcome), count in facts._weights.items():
        counts, firsts = topics.setdefault(topic, ({}, {}))
        counts[outcome], firsts[outcome] = count, facts._firsts[topic, outcome]
    return {topic: _simulation(counts, firsts, facts._seed) for topic, (counts, firsts) in topics.items()}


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
    refuse_while_solving()
    check_rule(fn)
    trials, progress = whole("trials", trials, 1), flag("progress", progress)
    if seed is None:
        seed = secrets.randbits(32)
    seed_text(seed)
    if executor is not None and not hasattr(executor, "submit"):
        raise refusal("executor", "a concurrent.futures.Executor", executor)
    if executor is not None and not isinstance(executor, Executor) and hasattr(executor, "get_executor"):
        raise refusal("executor", "client.get_executor() for Dask", executor)

    outcomes = Index("an outcome")
    counts: dict[T, int] = {}
    firsts: dict[T, int] = {}
    with ExitStack() as stack:
        chunks: Any = (
            serial_chunks(fn, seed, trials) if executor is None else parallel_chunks(fn, seed, trials, executor)
        )
        stack.enter_context(closing(chunks))
        if progress:
            from tqdm import tqdm

            bar = stack.enter_context(tqdm(total=trials, unit="trial"))
        for chunk in chunks:
            for outcome, count, first in chunk.tallies:
                outcomes.number(outcome)
                counts[outcome] = counts.get(outcome, 0) + count
                firsts.setdefault(outcome, first)
            if progress:
                bar.update(chunk.trials)
    return _simulation(counts, firsts, seed)
