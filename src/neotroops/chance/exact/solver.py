"""Exact odds: run a function once down every branch of its dice."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from neotroops.chance.dice import SOLVING, Dice, Parts, Why
from neotroops.chance.distribution import Distribution, Weighed
from neotroops.chance.exact import branches
from neotroops.chance.exact.budget import DEFAULT_BUDGET, REQUEST_COST, Abort, Budget, arithmetic
from neotroops.chance.exact.chains import Chain, Weights, reduced
from neotroops.chance.exact.purity import IMPURE, SIDE_EFFECT, fixed, given, self_contained
from neotroops.chance.outcomes import Index, check_rule, same_types
from neotroops.chance.table import Table
from neotroops.common.checks import whole
from neotroops.common.errors import LimitError, OddsError

T = TypeVar("T")

MOST_REQUESTS = 300

_ENDLESS = (
    f"one run asked the dice more than {MOST_REQUESTS} times or recursed without end. "
    "Write a reroll with `dice.until` and a long loop with `dice.repeat`, or use `estimate`"
)
_WRONG_DICE = "dice were used outside the function they were given to; a loop's step must use its own `dice` argument"


def odds(fn: Callable[..., T], *, budget: int = DEFAULT_BUDGET) -> Distribution[T]:
    """The exact chance of every outcome of `fn(dice=...)`, which must be pure and return a hashable value.

    The chances sum to exactly 1: nothing is truncated or sampled. Raises `LimitError` if the work exceeds `budget`,
    whose units are counted and take about a microsecond each. A nested call has its own budget.
    """
    return Distribution(_solved(fn, Budget(whole("budget", budget, 1, 10**18))))


def odds_if_cheap(fn: Callable[..., T], budget: int) -> Weighed | None:
    """The weights of `odds`, but None where that would refuse for size."""
    work = Budget(budget)
    try:
        return _solved(fn, work)
    except (LimitError, OddsError) as error:
        if work.left < 0 or error.args == (_ENDLESS,):
            return None
        raise


def _solved(fn: Callable[..., T], work: Budget) -> Weighed:
    outcomes = Index("an outcome")
    try:
        weights, total = _Branching(work).explore(fn, (), outcomes, twice=True)
    except Abort:
        if work.failure is None:
            raise
    except RecursionError:
        raise OddsError(_ENDLESS) from None
    except Exception:
        if work.failure is None:
            check_rule(fn)
            raise
    if work.failure is not None:
        raise work.failure
    return Weighed(dict(zip(outcomes.values, weights.values(), strict=True)), total)


class _Branching(Dice):
    """Dice that follow a recorded path of answers, and extend it with first answers where it ends."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        # A fork is [request, answer, index of the answer, answers, weights, weight before it, total after it].
        self._path: list[list[Any]] = []
        self._depth = self._position = 0
        self._weight = self._total_weight = 1
        self._suspect = False
        # During a rerun, what each loop was given.
        self._loops: list[Any] | None = None

    def abort(self, error: Exception) -> NoReturn:
        self._budget.abort(error)

    def explore(self, fn: Callable[..., Any], args: tuple[Any, ...], outcomes: Index, *, twice: bool) -> Weights:
        """Weights by outcome number. With `twice`, the first and last paths are rerun to catch impurity."""
        path, budget, by_id, costs = self._path, self._budget, outcomes.by_id, outcomes.costs
        by_total: dict[int, dict[int, int]] = {}
        alone, total = len(args) == 1, 0
        self._suspect = twice
        token = SOLVING.set(self)
        try:
            while True:
                self._position = 0
                value = fn(args[0], dice=self) if alone else fn(*args, dice=self)
                if (outcome := by_id.get(id(value))) is None:
                    outcome = outcomes.number(value)
                depth = self._depth
                if self._position != depth:
                    self.abort(OddsError(IMPURE))
                if total != self._total_weight:
                    total = self._total_weight
                    weights, toll = by_total.setdefault(total, {}), total.bit_length() >> 8
                weights[outcome] = weights.get(outcome, 0) + self._weight
                budget.left -= costs[outcome] + REQUEST_COST * depth + toll
                if budget.left < 0 or budget.failure is not None:
                    budget.spend(0)
                    raise Abort
                while depth and (fork := path[depth - 1])[2] == len(fork[3]) - 1:
                    depth -= 1
                if self._suspect or (twice and not depth):
                    self._rerun(fn, args, outcomes, outcome)
                if not depth:
                    return _common(by_total, budget)
                if depth != self._depth:
                    del path[depth:]
                    self._depth, self._total_weight = depth, fork[6]
                index = fork[2] = fork[2] + 1
                fork[1] = fork[3][index]
                self._weight = fork[5] * fork[4][index]
        finally:
            self._depth = 0
            SOLVING.reset(token)

    def _rerun(self, fn: Callable[..., Any], args: tuple[Any, ...], outcomes: Index, outcome: int) -> None:
        loops = self._replay(fn, args, outcomes, outcome)
        # A replayed loop skips its steps, so a change in what they are given shows only by comparing two replays.
        if loops and loops != self._replay(fn, args, outcomes, outcome):
            self.abort(OddsError(IMPURE))
        self._suspect, self._loops = False, None

    def _replay(self, fn: Callable[..., Any], args: tuple[Any, ...], outcomes: Index, outcome: int) -> list[Any]:
        depth, self._position, self._loops = self._depth, 0, []
        if outcomes.number(fn(*args, dice=self)) != outcome or not self._position == self._depth == depth:
            self.abort(OddsError(IMPURE))
        return self._loops

    def _ask(self, request: tuple[Any, ...], loop: tuple[Any, ...] = ()) -> Any:
        position = self._position
        self._position = position + 1
        if position < self._depth:
            fork = self._path[position]
            if fork[0] != request:
                self.abort(OddsError(IMPURE))
            return fork[1]
        return self._fork(request, loop)

    def _fork(self, request: tuple[Any, ...], loop: tuple[Any, ...]) -> Any:
        budget = self._budget
        if SOLVING.get() is not self:
            if SOLVING.get() is None:
                budget.failure = OddsError(_WRONG_DICE)
                raise budget.failure
            self.abort(OddsError(_WRONG_DICE))
        if self._depth == MOST_REQUESTS:
            self.abort(OddsError(_ENDLESS))
        found = self._solve_loop(*loop) if loop else budget.cache.get(request)
        if found is None:
            found = budget.cache[request] = request[0](budget, *request[1:])
        answers, weights, total = found
        self._total_weight *= total
        self._path.append([request, answers[0], 0, answers, weights, self._weight, self._total_weight])
        self._weight *= weights[0]
        self._depth += 1
        return answers[0]

    def _solve_loop(
        self, step: Callable[..., Any], state: Any, args: tuple[Any, ...], end: int | Callable[[Any], bool]
    ) -> branches.Branches:
        # While the loop is solved, no dice but its steps' own may be used.
        token = SOLVING.set(self._budget)
        try:
            shared = self._shared_chain(step, args)
            chain = shared or _new_chain(self._budget, step, args)
            if shared and isinstance(end, int):
                return chain.repeat(state, end)
            if shared and not isinstance(end, int) and self_contained(end):
                return chain.until(state, end, reusable=True)
            # Later runs skip the steps, so whatever a step changed would be missing from them.
            self._suspect, before = True, given(step, args, end)
            solved = chain.repeat(state, end) if isinstance(end, int) else chain.until(state, end, reusable=False)
            if before != given(step, args, end):
                raise OddsError(SIDE_EFFECT)
            return solved
        except RecursionError:
            self.abort(OddsError(_ENDLESS))
        except Exception as error:
            # Real dice would meet this error only sometimes, so the caller must not catch it as if it were certain.
            self.abort(error)
        finally:
            SOLVING.reset(token)

    def _shared_chain(self, step: Callable[..., Any], args: tuple[Any, ...]) -> Chain | None:
        """The chain of every loop with this step and these arguments, unless either could change."""
        cache = self._budget.cache
        if not self_contained(step):
            return None
        last_args, last = cache.get(step, (None, None))
        if args is last_args:
            return last  # type: ignore[no-any-return]
        if not fixed(args):
            return None
        known = cache.setdefault((step, args), [])
        chain: Chain | None = next((it for its_args, it in known if same_types(its_args, args)), None)
        if chain is None:
            self._suspect, chain = True, _new_chain(self._budget, step, args)
            known.append((args, chain))
        cache[step] = args, chain
        return chain

    def _faces(self, count: int, sides: int, why: Why) -> list[int]:
        return list(self._ask((branches.faces, count, sides)))

    def _total(self, count: int, sides: int, why: Why) -> int:
        return self._ask((branches.totals, count, sides))  # type: ignore[no-any-return]

    def _keep(self, count: int, keep: int, sides: int, lowest: bool, why: Why) -> tuple[int, ...]:
        return self._ask((branches.kept, count, keep, sides, lowest))  # type: ignore[no-any-return]

    def _count(self, count: int, target: int, sides: int, modifier: int, why: Why, parts: Parts) -> int:
        return self._ask((branches.successes, count, target, sides, modifier))  # type: ignore[no-any-return]

    def _pick(self, table: Table[T], modifier: int, why: Why, parts: Parts) -> T:
        return self._ask((branches.row, table, modifier))  # type: ignore[no-any-return]

    def _pick_many(self, table: Table[T], count: int, why: Why) -> tuple[T, ...]:
        return self._ask((branches.rows, table, count))  # type: ignore[no-any-return]

    def _repeat(self, step: Callable[..., T], state: T, times: int, args: tuple[Any, ...]) -> T:
        if self._loops is not None:
            self._loops.append(given(step, args, times))
        return self._ask(("repeat", state, times), (step, state, args, times))  # type: ignore[no-any-return]

    def _until(self, step: Callable[..., T], state: T, done: Callable[[T], bool], args: tuple[Any, ...]) -> T:
        if self._loops is not None:
            self._loops.append(given(step, args, done))
        return self._ask(("until", state), (step, state, args, done))  # type: ignore[no-any-return]


def _new_chain(budget: Budget, step: Callable[..., Any], args: tuple[Any, ...]) -> Chain:
    def solve(state: Any, states: Index) -> Weights:
        first = len(states.values) == 1
        return reduced(*_Branching(budget).explore(step, (state, *args), states, twice=first))

    return Chain(budget, solve)


def _common(by_total: dict[int, dict[int, int]], budget: Budget) -> Weights:
    """Bring weights over several totals to one, in order of outcome number."""
    if len(by_total) == 1:
        total, weights = by_total.popitem()
        return weights, total
    common = budget.lcm(by_total)
    merged: dict[int, int] = {}
    for total, weights in by_total.items():
        budget.spend(arithmetic(len(weights), common.bit_length()))
        scale = common // total
        for outcome, weight in weights.items():
            merged[outcome] = merged.get(outcome, 0) + weight * scale
    return dict(sorted(merged.items())), common
