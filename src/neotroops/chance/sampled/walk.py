"""One pass of `estimate`: down the likely branches with their exact weights, and down a sample of the others."""

import math
import random
from collections.abc import Callable, Iterable
from itertools import count as counting
from typing import Any, Literal, NamedTuple, NoReturn, TypeVar

from neotroops.chance.dice import SOLVING, Dice, Parts, Why, refuse_while_solving
from neotroops.chance.exact import branches
from neotroops.chance.exact.budget import Abort, Budget
from neotroops.chance.exact.purity import IMPURE, SIDE_EFFECT, fixed, given, self_contained
from neotroops.chance.outcomes import Index
from neotroops.chance.recording import FaceDice
from neotroops.chance.table import Table
from neotroops.common.errors import OddsError

T = TypeVar("T")
# Answers, states or outcomes, each with its chance.
Shares = list[tuple[Any, float]]

# A request that is dearer to list than this, or has more answers, is taken one die at a time.
_LISTING_BUDGET = 5_000
_MOST_ANSWERS = 400
# An `until` that lasts longer may never end, and a single run finds that out far sooner than all of them in step.
_MOST_MERGED_STEPS = 1_000
_UNLISTED: Any = object()


# A pilot also runs some paths twice, to catch an impure function. A plain pass splits nothing.
Stage = Literal["pilot", "walk", "plain"]


class Pass(NamedTuple):
    """Every outcome that a pass met, and how much of the weight was `settled`: still heavy as the function returned."""

    shares: Shares
    settled: float


class Walk:
    """Makes passes of about `size` runs. A branch whose chance is within one `grain` is rolled and not split."""

    def __init__(self, stage: Stage, size: int) -> None:
        self.grain, self.wary = 1 / size, stage == "pilot"
        self._starts = [self.grain] * size if stage == "plain" else [1.0]
        self.source = random.Random(0)
        self.budget = Budget(0)  # Nothing is charged to it: it keeps the failure and the listed requests.

    def run(self, fn: Callable[..., Any], seed: str) -> Pass:
        """One pass. On average over seeds, each outcome's share is its chance."""
        self.source.seed(seed)
        walker, outcomes = _Walker(self), _Merged("an outcome")
        try:
            for weight in self._starts:
                walker.explore(fn, (), weight, outcomes)
        except (Abort, Exception):
            if self.budget.failure is None:
                raise
        if self.budget.failure is not None:
            raise self.budget.failure
        return Pass(outcomes.shares(), walker.settled)

    def listed(self, request: tuple[Any, ...]) -> Shares:
        """The answers to a request with their chances, or none if they are too many."""
        found: Shares | None = self.budget.cache.get(request)
        if found is None:
            try:
                answers, weights, total = request[0](Budget(_LISTING_BUDGET), *request[1:])
            except Abort:
                answers = ()
            found = []
            if 0 < len(answers) <= _MOST_ANSWERS:
                found = [(answer, weight / total) for answer, weight in zip(answers, weights, strict=True)]
            self.budget.cache[request] = found
        return found

    def thinned(self, shares: Iterable[tuple[Any, float]], grain: float) -> Shares:
        """Those heavier than a grain as they are, and evenly spaced picks of the rest that keep its total weight."""
        kept: Shares = []
        light: Shares = []
        total = 0.0
        for share in shares:
            if share[1] > grain:
                kept.append(share)
            else:
                light.append(share)
                total += share[1]
        picks = math.ceil(total / grain)
        if not picks or picks >= len(light):
            return kept + light if picks else kept
        each = total / picks
        ahead = self.source.random() * each
        for answer, weight in light:
            ahead -= weight
            while ahead < 0:
                kept.append((answer, each))
                ahead += each
        return kept

    def faces(self, sides: int, weight: float) -> Shares:
        """As `thinned` would give for one die, which may have too many sides to list."""
        picks, offset = min(sides, math.ceil(weight / self.grain)), self.source.random()
        return [((pick * sides + int(offset * sides)) // picks + 1, weight / picks) for pick in range(picks)]


class _Merged:
    """Adds up the weights of equal values."""

    def __init__(self, role: str) -> None:
        self._index = Index(role)
        self._weights: dict[int, float] = {}

    def add(self, value: Any, weight: float) -> int:
        number = self._index.number(value)
        self._weights[number] = self._weights.get(number, 0.0) + weight
        return number

    def shares(self) -> Shares:
        return list(zip(self._index.values, self._weights.values(), strict=True))


class _Rolling(Dice):
    """Real dice that a pass hands out, so that any others are still caught."""

    _source: random.Random

    def __init__(self, walk: Walk) -> None:
        self._walk, self._source = walk, walk.source

    def abort(self, error: Exception) -> NoReturn:
        self._walk.budget.abort(error)

    def once(self, fn: Callable[..., T], args: tuple[Any, ...]) -> T:
        token = SOLVING.set(self)
        try:
            return fn(*args, dice=self)
        finally:
            SOLVING.reset(token)


class _Walker(_Rolling, FaceDice):
    """Dice that follow a path of answers, and extend it while it is heavy. Once it is light, they simply roll."""

    def __init__(self, walk: Walk) -> None:
        super().__init__(walk)
        self._plain = _Rolling(walk)
        # Each fork is a request, and the answers to it that are still to be followed, the present one last.
        self._path: list[tuple[tuple[Any, ...], Shares]] = []
        self._position, self._weight, self._rolling = 0, 1.0, False
        self.settled = 0.0
        # On a run that will be repeated, the state of the source as it began to roll.
        self._watched, self._rolled_from = False, walk.source.getstate() if walk.wary else ()

    def explore(self, fn: Callable[..., Any], args: tuple[Any, ...], weight: float, outcomes: _Merged) -> None:
        """Share out a weight among the outcomes of a function."""
        if weight <= self._walk.grain:
            outcomes.add(self._plain.once(fn, args), weight)
            return
        path, token, self._watched = self._path, SOLVING.set(self), self._walk.wary
        try:
            while True:
                outcome = outcomes.add(self._run(fn, args, weight), self._weight)
                if not self._rolling:
                    self.settled += self._weight
                if self._watched:
                    self._run_again(fn, args, weight, outcomes, outcome)
                while path and len(path[-1][1]) == 1:
                    path.pop()
                if not path:
                    return
                path[-1][1].pop()
        finally:
            SOLVING.reset(token)

    def _run(self, fn: Callable[..., Any], args: tuple[Any, ...], weight: float) -> Any:
        self._position, self._weight, self._rolling = 0, weight, False
        outcome = fn(*args, dice=self)
        if self._position != len(self._path) or self._walk.budget.failure is not None:
            self.abort(OddsError(IMPURE))
        return outcome

    def _run_again(
        self, fn: Callable[..., Any], args: tuple[Any, ...], weight: float, seen: _Merged, first: int
    ) -> None:
        after, self._watched = self._source.getstate(), False
        self._source.setstate(self._rolled_from)
        if seen.add(self._run(fn, args, weight), 0) != first:
            self.abort(OddsError(IMPURE))
        self._source.setstate(after)

    def _ask(self, request: tuple[Any, ...], shares: Callable[..., Shares], *args: Any) -> Any:
        if self._position == len(self._path):
            if SOLVING.get() is not self:
                refuse_while_solving()
            self._path.append((request, shares(*args)))
        asked, answers = self._path[self._position]
        if asked != request:
            self.abort(OddsError(IMPURE))
        answer, self._weight = answers[-1]
        self._position += 1
        self._rolling = self._weight <= self._walk.grain
        if self._rolling and self._watched:
            self._rolled_from = self._source.getstate()
        return answer

    def _listed(self, *request: Any) -> Any:
        chances = self._walk.listed(request)
        return self._ask(request, self._split, chances) if chances else _UNLISTED

    def _split(self, chances: Shares) -> Shares:
        weight = self._weight
        return self._walk.thinned([(answer, chance * weight) for answer, chance in chances], self._walk.grain)

    def _faces(self, count: int, sides: int, why: Why) -> list[int]:
        faces: list[int] = []
        while not self._rolling and len(faces) < count:
            faces.append(self._ask(("die", sides), self._walk.faces, sides, self._weight))
        return faces + super()._faces(count - len(faces), sides, why)

    def _total(self, count: int, sides: int, why: Why) -> int:
        answer = _UNLISTED if self._rolling else self._listed(branches.totals, count, sides)
        return super()._total(count, sides, why) if answer is _UNLISTED else answer

    def _keep(self, count: int, keep: int, sides: int, lowest: bool, why: Why) -> tuple[int, ...]:
        answer = _UNLISTED if self._rolling else self._listed(branches.kept, count, keep, sides, lowest)
        return super()._keep(count, keep, sides, lowest, why) if answer is _UNLISTED else answer

    def _count(self, count: int, target: int, sides: int, modifier: int, why: Why, parts: Parts) -> int:
        if self._rolling:
            return Dice._count(self, count, target, sides, modifier, why, parts)  # noqa: SLF001
        answer = self._listed(branches.successes, count, target, sides, modifier)
        return super()._count(count, target, sides, modifier, why, parts) if answer is _UNLISTED else answer

    def _pick(self, table: Table[T], modifier: int, why: Why, parts: Parts) -> T:
        answer = _UNLISTED if self._rolling else self._listed(branches.row, table, modifier)
        return super()._pick(table, modifier, why, parts) if answer is _UNLISTED else answer

    def _pick_many(self, table: Table[T], count: int, why: Why) -> tuple[T, ...]:
        answer = _UNLISTED if self._rolling else self._listed(branches.rows, table, count)
        return super()._pick_many(table, count, why) if answer is _UNLISTED else answer

    def _repeat(self, step: Callable[..., T], state: T, times: int, args: tuple[Any, ...]) -> T:
        if self._rolling:
            return self._plain.once(_repeated, (step, state, times, args))  # type: ignore[no-any-return]
        return self._ask(("repeat", state, times), self._loop, step, state, args, times)  # type: ignore[no-any-return]

    def _until(self, step: Callable[..., T], state: T, done: Callable[[T], bool], args: tuple[Any, ...]) -> T:
        if self._rolling:
            return self._plain.once(_to_the_end, (step, state, done, args))  # type: ignore[no-any-return]
        return self._ask(("until", state), self._loop, step, state, args, done)  # type: ignore[no-any-return]

    def _loop(self, step: Callable[..., Any], state: Any, args: tuple[Any, ...], end: Any) -> Shares:
        """The states in which a loop ends. Later runs skip its steps, so those must leave nothing else changed."""
        token = SOLVING.set(self._walk.budget)
        try:
            suspect = not (self_contained(step) and fixed(args) and (isinstance(end, int) or self_contained(end)))
            before = suspect and given(step, args, end)
            ends = _ends(self._walk, step, [(state, self._weight)], args, end)
            if suspect and before != given(step, args, end):
                raise OddsError(SIDE_EFFECT)
            return ends
        except Exception as error:
            # Real dice would meet this error only sometimes, so the caller must not catch it as if it were certain.
            self.abort(error)
        finally:
            SOLVING.reset(token)


def _ends(walk: Walk, step: Callable[..., Any], going: Shares, args: tuple[Any, ...], end: Any) -> Shares:
    """Take every state one step at a time, merging equal ones. `end` is a number of steps, or says which are done."""
    walker, ended = _Walker(walk), _Merged("a loop's state")
    for taken in counting():
        reached = _Merged("a loop's state")
        for state, weight in going:
            if not isinstance(end, int) and end(state):
                ended.add(state, weight)
            elif taken < _MOST_MERGED_STEPS or isinstance(end, int):
                walker.explore(step, (state, *args), weight, reached)
            else:
                runs = math.ceil(2 * weight / walk.grain)
                for _ in range(runs):
                    walker.explore(_to_the_end, (step, state, end, args), weight / runs, ended)
        going = walk.thinned(reached.shares(), walk.grain / 2)
        if taken + 1 == end:
            return going
        if not going:
            break
    return walk.thinned(ended.shares(), walk.grain / 2)


def _repeated(step: Callable[..., T], state: T, times: int, args: tuple[Any, ...], *, dice: Dice) -> T:
    return dice.repeat(step, state, times, args)


def _to_the_end(step: Callable[..., T], state: T, done: Callable[[T], bool], args: tuple[Any, ...], *, dice: Dice) -> T:
    return dice.until(step, state, done, args)
