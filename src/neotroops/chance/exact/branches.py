"""Every possible answer to a request, each with an integer weight."""

from collections.abc import Sequence
from itertools import accumulate, combinations_with_replacement, product
from math import comb, factorial
from typing import Any

from neotroops.chance.dice import kept_among
from neotroops.chance.exact.budget import RUN_COST, Budget, arithmetic
from neotroops.chance.outcomes import same_types
from neotroops.chance.table import Table, spans

# The answers, their weights (none 0), and the sum of the weights.
Branches = tuple[Sequence[Any], Sequence[int], int]


def faces(budget: Budget, count: int, sides: int) -> Branches:
    ways = sides**count
    _afford(budget, ways, count)
    return list(product(range(1, sides + 1), repeat=count)), [1] * ways, ways


def totals(budget: Budget, count: int, sides: int) -> Branches:
    budget.spend(arithmetic(count * count * sides // 2, count * sides.bit_length()))
    ways = [1]
    for _ in range(count):
        sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
    return range(count, count * sides + 1), ways, sides**count


def kept(budget: Budget, count: int, keep: int, sides: int, lowest: bool) -> Branches:
    """Each set of faces that may be kept, with the number of rolls that keep it."""
    _afford(budget, comb(keep + sides - 1, keep), keep)
    budget.spend(arithmetic(sides * keep * keep, count * sides.bit_length()))
    answers: list[tuple[int, ...]] = []
    weights: list[int] = []
    # From the best face down: the faces kept so far, all of them better, and the ways to place them among the dice.
    better: list[tuple[tuple[int, ...], int]] = [((), 1)]
    for rank in range(sides, 0, -1):
        face = (sides + 1 - rank if lowest else rank,)
        # With so many placed, the ways for the other dice to be no better than this face, and to show it often enough.
        rest = [
            rank ** (count - placed)
            - sum(comb(count - placed, few) * (rank - 1) ** (count - placed - few) for few in range(keep - placed))
            for placed in range(keep)
        ]
        for shown, ways in list(better):
            placed = len(shown)
            answers.append(face * (keep - placed) + shown[::-1] if lowest else shown + face * (keep - placed))
            weights.append(ways * rest[placed])
            if rank > 1:
                better += [(shown + face * more, ways * comb(count - placed, more)) for more in range(1, keep - placed)]
    return answers, weights, sides**count


def successes(budget: Budget, count: int, target: int, sides: int, modifier: int) -> Branches:
    if target == 1:
        return (count,), (1,), 1
    rolled, good, bad = count + abs(modifier), sides - target + 1, target - 1
    if rolled > 50:
        budget.spend(rolled * (1 + (rolled * sides.bit_length() >> 9)))
    weights, ways = [0] * (count + 1), bad**rolled
    for reached in range(rolled + 1):
        weights[kept_among(reached, count, modifier)] += ways
        ways = ways * (good * (rolled - reached)) // (bad * (reached + 1))
    return range(count + 1), weights, sides**rolled


def row(budget: Budget, table: Table[Any], modifier: int) -> Branches:
    rolled, sides, listed = 1 + abs(modifier), table.sides, spans(table)
    # The cache keeps the table alive, and a table holds a word for each face.
    budget.spend(arithmetic(len(listed) * 4, rolled * sides.bit_length()) + (sides >> 3))
    results: list[Any] = []
    weights: list[int] = []
    for low, high, result in listed:
        if modifier < 0:
            low, high = sides + 1 - high, sides + 1 - low
        ways = high**rolled - (low - 1) ** rolled
        if results and results[-1] == result and same_types(results[-1], result):
            weights[-1] += ways
        else:
            results.append(result)
            weights.append(ways)
    return results, weights, sides**rolled


def rows(budget: Budget, table: Table[Any], count: int) -> Branches:
    results, ways, sides = row(budget, table, 0)
    mixes = comb(count + len(results) - 1, count)
    _afford(budget, mixes, count)
    if count > 50:
        budget.spend(arithmetic(mixes * len(results), count * count.bit_length()))
    answers, weights, orders = [], [], factorial(count)
    for picked in combinations_with_replacement(range(len(results)), count):
        weight = orders
        for index in set(picked):
            times = picked.count(index)
            weight = weight // factorial(times) * ways[index] ** times
        answers.append(tuple([results[index] for index in picked]))
        weights.append(weight)
    return answers, weights, sides**count


def _afford(budget: Budget, answers: int, length: int) -> None:
    """Each answer will cost a run, so refuse before listing more than could be run."""
    if answers * RUN_COST > budget.left:
        budget.spend(answers * RUN_COST)
    budget.spend(answers * (1 + length // 4))
