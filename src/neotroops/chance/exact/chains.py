"""Loops as Markov chains over numbered states: `repeat` step by step, `until` as an absorbing chain."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import gcd
from typing import Any

from neotroops.chance.exact.branches import Branches
from neotroops.chance.exact.budget import Budget, arithmetic
from neotroops.chance.outcomes import Index
from neotroops.common.errors import OddsError
from neotroops.common.names import shown

# Weights by state number, and their sum.
Weights = tuple[dict[int, int], int]
Chances = dict[int, Fraction]

_FRACTION_COST = 12


class Chain:
    """One step function with its arguments. Each state's transitions are worked out once."""

    def __init__(self, budget: Budget, solve: Callable[[Any, Index], Weights]) -> None:
        self._budget = budget
        self._solve = solve
        self._states = Index("a loop's state")
        self._moves: dict[int, Weights] = {}
        self._furthest: dict[int, tuple[int, Weights]] = {}
        self._solved: dict[tuple[int, Any], Branches] = {}

    def _move(self, state: int) -> Weights:
        move = self._moves.get(state)
        if move is None:
            move = self._moves[state] = self._solve(self._states.values[state], self._states)
        return move

    def _branches(self, weights: dict[int, int], total: int) -> Branches:
        values = self._states.values
        return [values[state] for state in weights], list(weights.values()), total

    def repeat(self, state: Any, times: int) -> Branches:
        start = self._states.number(state)
        solved = self._solved.get((start, times))
        if solved is None:
            taken, reached = self._furthest.get(start, (times + 1, ({}, 1)))
            if taken > times:
                taken, reached = 1, self._move(start)
            for _ in range(times - taken):
                reached = self._advance(*reached)
            self._furthest[start] = times, reached
            solved = self._solved[start, times] = self._branches(*reached)
        return solved

    def _advance(self, weights: dict[int, int], total: int) -> Weights:
        known = self._moves
        merged: dict[int, int] = {}
        moves = [known.get(state) or self._move(state) for state in weights]
        common = self._budget.lcm([move[1] for move in moves])
        total *= common
        self._budget.spend(2 + arithmetic(sum([len(move[0]) for move in moves]), total.bit_length()))
        for weight, (targets, ways) in zip(weights.values(), moves, strict=True):
            share = weight * (common // ways)
            for target, way in targets.items():
                merged[target] = merged.get(target, 0) + share * way
        return merged, total

    def until(self, state: Any, done: Callable[[Any], bool], *, reusable: bool) -> Branches:
        start = self._states.number(state)
        solved = self._solved.get((start, done)) if reusable else None
        if solved is None:
            ends = self._absorb(start, self._explore(start, done))
            total = self._budget.lcm([chance.denominator for chance in ends.values()])
            weights = {end: chance.numerator * (total // chance.denominator) for end, chance in ends.items()}
            solved = self._branches(weights, total)
            if reusable:
                self._solved[start, done] = solved
        return solved

    def _explore(self, start: int, done: Callable[[Any], bool]) -> dict[int, Chances]:
        """The transitions of every unfinished state that can be reached."""
        graph: dict[int, Chances] = {}
        seen, waiting = {start}, [start]
        while waiting:
            state = waiting.pop()
            if done(self._states.values[state]):
                continue
            targets, total = self._move(state)
            self._budget.spend(_FRACTION_COST + 2 * len(targets))
            graph[state] = {target: Fraction(way, total) for target, way in targets.items()}
            waiting.extend(target for target in targets if target not in seen)
            seen.update(targets)
        return graph

    def _absorb(self, start: int, graph: dict[int, Chances]) -> Chances:
        """Pass each state's share on to its successors, earlier components first, until only ends hold any."""
        shares = {start: Fraction(1)}
        for component in reversed(list(_components(start, graph))):
            for place, state in enumerate(component):
                exits = self._exits(state, graph.pop(state))
                self._pour(shares, state, exits)
                # Within a cycle, the remaining states must stop leading back to this one.
                self._budget.spend((len(component) - place) >> 3)
                for other in component[place + 1 :]:
                    self._pour(graph[other], state, exits)
        return shares

    def _exits(self, state: int, moves: Chances) -> Chances:
        stays = moves.pop(state, 0)
        if not moves:
            raise OddsError(f"`until` can never finish once its state is {shown(self._states.values[state])}")
        return {target: chance / (1 - stays) for target, chance in moves.items()} if stays else moves

    def _pour(self, chances: Chances, state: int, exits: Chances) -> None:
        share = chances.pop(state, None)
        if share is not None:
            ours, theirs = share.denominator.bit_length(), next(iter(exits.values())).denominator.bit_length()
            # Reducing a product of two long fractions takes far longer than multiplying them.
            reducing = len(exits) * ours * theirs >> 17
            self._budget.spend(arithmetic(len(exits) * _FRACTION_COST, ours + theirs) + reducing)
            for target, chance in exits.items():
                chances[target] = chances.get(target, 0) + share * chance


def _components(start: int, graph: dict[int, Chances]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, successors first, without recursion."""
    if start not in graph:
        return
    order, lowest, stack = {start: 0}, {start: 0}, [start]
    walk = [(start, iter(graph[start]))]
    while walk:
        state, targets = walk[-1]
        for target in targets:
            if target in graph and target not in order:
                order[target] = lowest[target] = len(order)
                stack.append(target)
                walk.append((target, iter(graph[target])))
                break
            if target in lowest:
                lowest[state] = min(lowest[state], lowest[target])
        else:
            walk.pop()
            if walk:
                lowest[walk[-1][0]] = min(lowest[walk[-1][0]], lowest[state])
            if lowest[state] == order[state]:
                component = [stack.pop()]
                while component[-1] != state:
                    component.append(stack.pop())
                for member in component:
                    del lowest[member]
                yield component


def reduced(weights: dict[int, int], total: int) -> Weights:
    common = gcd(*weights.values())
    if common == 1:
        return weights, total
    return {state: weight // common for state, weight in weights.items()}, total // common
