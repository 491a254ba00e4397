"""How much more often one variant wins than another."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import attrs

_Z_95 = NormalDist().inv_cdf(0.975)


@attrs.frozen
class Difference:
    """One win rate minus another: its `value`, from -1 to 1, and a 95% `interval` for it."""

    value: float
    interval: tuple[float, float]

    def to_dict(self) -> dict[str, Any]:
        """The value and the interval as plain data, for JSON."""
        return {"value": self.value, "interval": list(self.interval)}

    def __str__(self) -> str:
        low, high = self.interval
        return f"{100 * self.value:+.1f} points (95% interval {100 * low:+.1f} to {100 * high:+.1f})"


def paired(gained: int, lost: int, trials: int) -> Difference:
    """From the trials that only the first won, and those that only the second did, on the same dice.

    This is Tango's score interval, which stays valid when there are few such trials or none.
    """

    def plausible(difference: float) -> bool:
        # The likeliest chance that only the second wins, if the true difference is this one.
        linear = (2 * trials - gained + lost) * difference - gained - lost
        root = math.sqrt(max(0, linear**2 + 8 * trials * lost * difference * (1 - difference)))
        losing = (root - linear) / (4 * trials)
        variance = trials * (2 * losing + difference * (1 - difference))
        return (gained - lost - trials * difference) ** 2 <= _Z_95**2 * variance

    value = (gained - lost) / trials
    return Difference(value, (_edge(plausible, value, -1), _edge(plausible, value, 1)))


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def unpaired(first: float, around_first: tuple[float, float], second: float, around: tuple[float, float]) -> Difference:
    """From two rates and their Wilson intervals, by Newcombe's method."""
    below = math.hypot(first - around_first[0], around[1] - second)
    above = math.hypot(around_first[1] - first, second - around[0])
    return Difference(first - second, (first - second - below, first - second + above))
