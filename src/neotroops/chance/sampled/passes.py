"""Independent passes over one function, and the intervals that they give."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

# An outcome with less than so many runs' weight can go unseen, or be seen too seldom to show its spread.
UNSEEN_RUNS = 4
_MOST_GROUPS = 10


class Passes(NamedTuple):
    """Each outcome's share of each pass that met it, by the pass's number.

    A sampled run weighs at most 1 / `size` in its pass. A `plain` pass is just `size` independent runs.
    """

    shares: dict[Any, dict[int, float]]
    number: int
    size: int
    plain: bool

    def column(self, values: Iterable[tuple[Any, float]]) -> list[float]:
        """Each pass's own figure for a mean. For the chance of some outcomes, give each the value 1."""
        column = [0.0] * self.number
        for outcome, value in values:
            for index, share in self.shares[outcome].items():
                column[index] += share * value
        return column

    def regrouped(self, groups: Mapping[Any, Sequence[Any]]) -> "Passes":
        """The same passes, with each group of outcomes as one."""
        columns = {name: self.column((outcome, 1) for outcome in group) for name, group in groups.items()}
        shares = {name: {index: it for index, it in enumerate(column) if it} for name, column in columns.items()}
        return self._replace(shares=shares)

    def deviation(self, column: Sequence[float], squares: Sequence[float] | None = None) -> float:
        """That of one pass's figure. `squares` is the column of the values' squares, unless they are all 0 or 1."""
        mean = math.fsum(column) / self.number
        if self.plain:
            return math.sqrt(max(0, (math.fsum(squares) / self.number if squares else mean) - mean**2) / self.size)
        return math.dist(column, [mean] * self.number) / math.sqrt(self.number - 1)

    def reach(self, deviation: float, span: float = 1) -> float:
        """Half the width of a 95% interval, for a mean of values that lie up to `span` apart."""
        # A little above Student's t, since a run stops as soon as its passes happen to agree well enough.
        t = 2 if self.plain else 2 + 4 / self.number
        return math.hypot(t * deviation / math.sqrt(self.number), span * UNSEEN_RUNS / (self.number * self.size))

    def largest_deviation(self) -> float:
        """Over each outcome, and each condition on a few groups of them."""
        # The last group is left out of every condition, since a condition is as sure as its opposite.
        conditions = [[0.0] * self.number]
        for group in self._groups()[:-1]:
            column = self.column((outcome, 1) for outcome in group)
            conditions += [list(map(float.__add__, old, column)) for old in conditions]
        alone = (self.column([(outcome, 1)]) for outcome in self.shares)
        return max(map(self.deviation, chain(conditions, alone)))

    def _groups(self) -> list[list[Any]]:
        """Each outcome alone if they are few, or else neighbours together, in groups of about equal chance."""
        outcomes = list(self.shares)
        if len(outcomes) <= _MOST_GROUPS:
            return [[outcome] for outcome in outcomes]
        with suppress(TypeError):
            outcomes = sorted(outcomes)
        groups: dict[int, list[Any]] = {}
        before = 0.0
        for outcome in outcomes:
            chance = math.fsum(self.shares[outcome].values()) / self.number
            groups.setdefault(int((before + chance / 2) * _MOST_GROUPS), []).append(outcome)
            before += chance
        return list(groups.values())


def passes_of(made: Sequence[Iterable[tuple[Any, float]]], size: int, *, plain: bool) -> Passes:
    shares: dict[Any, dict[int, float]] = {}
    for index, each in enumerate(made):
        for outcome, share in each:
            shares.setdefault(outcome, {})[index] = share
    return Passes(shares, len(made), size, plain)
