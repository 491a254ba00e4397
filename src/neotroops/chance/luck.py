"""How the tests in a log fell, against how they were likely to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod

from neotroops.chance.dice import kept_among
from neotroops.chance.exact.branches import successes
from neotroops.chance.exact.budget import DEFAULT_BUDGET, Abort, Budget, arithmetic
from neotroops.chance.log import Log, Roll
from neotroops.common.catalog import Catalog
from neotroops.common.checks import refusal
from neotroops.common.errors import InvalidValueError, LimitError
from neotroops.common.names import counted, normal
from neotroops.common.value import Record, frozen

# A test's count, target, sides and modifier.
_Test = tuple[int, int, int, int]


@frozen
class Luck(Record):
    """One roller's `actual` successes over its `tests`, and the number `expected`.

    `percentile` runs from 0 to 100, where 50 is average. It is the chance of fewer successes in the same tests, plus
    half the chance of as many.
    """

    tests: int
    expected: Fraction
    actual: int
    percentile: Fraction

    def __str__(self) -> str:
        scored = f"{self.actual} {'success' if self.actual == 1 else 'successes'} in {counted(self.tests, 'test')}"
        return f"{scored}, against {float(self.expected):.1f} expected: percentile {float(self.percentile):.1f}"


def luck(log: Log) -> Mapping[str, Luck]:
    """Each roller's exact luck over the tests in a log (the rolls with a target), by `who` in any letter case."""
    if not isinstance(log, Log):
        raise refusal("log", "a Log, such as the `.log` of RecordingDice", log)
    names: dict[str, str] = {}
    tests: dict[str, Counter[_Test]] = {}
    scored: Counter[str] = Counter()
    for event in log:
        if isinstance(event, Roll) and event.target is not None:
            test, result = _read(event, event.target)
            who = names.setdefault(normal(event.who), event.who)
            tests.setdefault(who, Counter())[test] += 1
            scored[who] += result
    try:
        return Catalog((who, _luck(own, scored[who])) for who, own in tests.items())
    except Abort:
        raise LimitError("one roller has too many dice in this log to count exactly; take a part of it") from None


def _read(roll: Roll, target: int) -> tuple[_Test, int]:
    """A roll as the test that it was, and its successes."""
    count, ranked = len(roll.kept), tuple(sorted(roll.faces, reverse=True))
    extra = len(ranked) - count
    # The kept faces tell a bonus from a penalty, unless all the faces are alike.
    penalty = sum(each.value for each in roll.modifiers) < 0 if len(set(ranked)) == 1 else roll.kept != ranked[:count]
    modifier = -extra if penalty else extra
    result = kept_among(sum(face >= target for face in ranked), count, modifier)
    if (
        extra < 0
        or not 1 <= target <= roll.sides
        or result != roll.result
        or not all(1 <= face <= roll.sides for face in ranked)
    ):
        raise InvalidValueError(f"no dice could have rolled this test: {roll}")
    return (count, target, roll.sides, modifier), result


def _luck(tests: Mapping[_Test, int], actual: int) -> Luck:
    budget, expected, certain = Budget(DEFAULT_BUDGET), Fraction(0), 0
    powers: Counter[tuple[int, ...]] = Counter()
    for (count, target, sides, modifier), times in tests.items():
        if not modifier:  # Its dice are so many tests of one.
            count, times = 1, times * count
        results, weights, total = successes(budget, count, target, sides, modifier)
        expected += Fraction(times * sum(map(int.__mul__, results, weights)), total)
        certain += times * results[0]
        powers[tuple(weights)] += times
    ways = _product(powers, actual - certain, budget)
    total = prod(sum(weights) ** times for weights, times in powers.items())
    return Luck(sum(tests.values()), expected, actual, Fraction(100 * sum(ways) - 50 * ways[-1], total))


def _product(powers: Mapping[tuple[int, ...], int], degree: int, budget: Budget) -> list[int]:
    """The coefficients, up to a degree, of F: the product of polynomials P, each to its power m.

    F'/F is the sum of every m P'/P. As one fraction A/B, B F' = A F gives each coefficient from those just before it,
    which is far quicker than multiplying test by test.
    """
    above, below = [0], [1]
    for weights, times in powers.items():
        slope = [times * power * weight for power, weight in enumerate(weights)][1:] + [0]
        above = list(map(int.__add__, _times(above, weights, budget), _times(below, slope, budget)))
        below = _times(below, weights, budget)
    bits = sum(times * sum(weights).bit_length() for weights, times in powers.items())
    budget.spend(degree * min(degree, len(below)) * (8 + (bits * sum(below).bit_length() >> 16)) >> 4)
    ways = [prod(weights[0] ** times for weights, times in powers.items())]
    for known in range(degree):
        steps = range(min(known + 1, len(below) - 1))
        total = sum((above[back] - below[back + 1] * (known - back)) * ways[known - back] for back in steps)
        ways.append(total // (below[0] * (known + 1)))
    return ways


def _times(first: Sequence[int], second: Sequence[int], budget: Budget) -> list[int]:
    budget.spend(arithmetic(len(first) * len(second), sum(first).bit_length() + sum(second).bit_length()))
    product = [0] * (len(first) + len(second) - 1)
    for place, one in enumerate(first):
        for power, other in enumerate(second, place):
            product[power] += one * other
    return product
