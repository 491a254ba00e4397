"""Outcomes with their chances."""

import math
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from fractions import Fraction
from functools import cached_property
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from neotroops.chance import display
from neotroops.chance.outcomes import Index
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

T = TypeVar("T")
U = TypeVar("U")


def _is_truth(outcome: object) -> bool:
    # By name, so that NumPy's counts too.
    return type(outcome).__name__ in ("bool", "bool_")


class Weighed(NamedTuple):
    """What a Distribution is made from: a whole weight for each outcome, and their sum."""

    weights: dict[Any, int]
    total: int


class Distribution(Mapping[T, Fraction]):
    """A read-only mapping of outcome to chance, as `odds` returns it. An outcome that cannot occur has 0."""

    _weights: dict[T, int]
    _total: int

    def __init__(self, *args: object, **options: object) -> None:
        if not args or not isinstance(args[0], Weighed):
            raise InvalidValueError(
                f"a {type(self).__name__} is not built directly; `odds`, `estimate` and `simulate` return them"
            )
        self._weights, self._total = args[0]

    @cached_property
    def _kinds(self) -> tuple[dict[Any, bool], set[bool]]:
        """Whether each outcome is a truth value, and which of the two answers occur."""
        truths = {each: _is_truth(each) for each in self._weights if each is not None}
        return truths, set(truths.values())

    def _weight(self, outcome: Any) -> int:
        # True == 1, so d[True] on counts would quietly give the chance of exactly 1.
        if isinstance(outcome, Real) or _is_truth(outcome):
            truths, kinds = self._kinds
            if outcome in truths:
                kinds = {truths[outcome]}
            if kinds and _is_truth(outcome) not in kinds:
                raise InvalidValueError(
                    f"the outcomes are like {shown(next(iter(self._weights)))}, not like {shown(outcome)}; "
                    "ask a question with `probability`, as in probability(lambda x: x >= 1)"
                )
        try:
            return self._weights.get(outcome, 0)
        except TypeError:
            raise InvalidValueError(f"{shown(outcome)} cannot be an outcome: it is not hashable") from None

    def _weight_where(self, condition: Callable[[T], object]) -> int:
        if not callable(condition):
            raise InvalidValueError(f"a condition is a function of the outcome, not {shown(condition)}")
        return sum(weight for outcome, weight in self._weights.items() if condition(outcome))

    def __getitem__(self, outcome: T) -> Fraction:
        return Fraction(self._weight(outcome), self._total)

    def __contains__(self, outcome: object) -> bool:
        return outcome in self._weights

    def __iter__(self) -> Iterator[T]:
        try:
            return iter(sorted(self._weights))  # type: ignore[type-var]
        except TypeError:
            return iter(sorted(self._weights, key=self._weights.__getitem__, reverse=True))

    def __len__(self) -> int:
        return len(self._weights)

    def _chances(self) -> dict[T, Fraction]:
        return {outcome: Fraction(self._weights[outcome], self._total) for outcome in self}

    def items(self) -> ItemsView[T, Fraction]:
        """Each outcome with its chance: sorted by outcome if possible, and otherwise the likeliest first."""
        return self._chances().items()

    def values(self) -> ValuesView[Fraction]:
        """The chances, in the order of `items`."""
        return self._chances().values()

    def probability(self, condition: Callable[[T], object]) -> Fraction:
        """The chance that `condition(outcome)` is true."""
        return Fraction(self._weight_where(condition), self._total)

    def mean(self) -> Fraction:
        """The average outcome. Outcomes must be numbers; True counts as 1."""
        total = Fraction(0)
        outcome: Any
        for outcome, weight in self._weights.items():
            if _is_truth(outcome):
                outcome = bool(outcome)
            if not isinstance(outcome, Real) or abs(outcome) == math.inf:
                raise InvalidValueError(f"{shown(outcome)} has no mean; `map` the outcomes to finite numbers first")
            if isinstance(outcome, Rational):  # A NumPy integer would overflow.
                total += Fraction(int(outcome.numerator) * weight, int(outcome.denominator))
            else:
                total += Fraction(float(outcome)) * weight
        return total / self._total

    def map(self, function: Callable[[T], U]) -> "Distribution[U]":
        """The distribution of `function(outcome)`."""
        return Distribution(Weighed(self._regrouped(function)[0], self._total))

    def _regrouped(self, function: Callable[[T], U]) -> tuple[dict[U, int], dict[U, list[T]]]:
        """The new weights, and for each new outcome the old ones behind it."""
        if not callable(function):
            raise InvalidValueError(f"`map` takes a function of the outcome, not {shown(function)}")
        index = Index("an outcome")
        weights: dict[U, int] = {}
        groups: dict[U, list[T]] = {}
        for outcome, weight in self._weights.items():
            mapped = index.values[index.number(function(outcome))]
            weights[mapped] = weights.get(mapped, 0) + weight
            groups.setdefault(mapped, []).append(outcome)
        return weights, groups

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draw a bar chart on new or given Matplotlib axes, and return them. Needs the `plot` extra."""
        return display.bar_chart(self._chances(), self._intervals(), axes)

    def _intervals(self) -> list[tuple[float, float]] | None:
        """An interval to show beside each chance."""
        return None

    def _footnote(self) -> str:
        """Where the chances come from."""
        return ""

    def __str__(self) -> str:
        return display.bar_table(self._chances(), self._intervals(), self._footnote())

    def _repr_html_(self) -> str:
        return display.notebook_table(self._chances(), self._intervals(), self._footnote())

    def __repr__(self) -> str:
        listed = ", ".join(f"{shown(each)}: {display.percent(chance)}" for each, chance in list(self.items())[:12])
        return f"<{type(self).__name__} {listed}{', ...' if len(self) > 12 else ''}>"
