"""What a rule may ask of its dice, and the real dice that answer by rolling."""

import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from numbers import Integral, Real
from typing import Any, NamedTuple, NoReturn, Protocol, TypeVar
from weakref import WeakSet

from neotroops.chance.log import PURPOSES, Modifier, Purpose
from neotroops.chance.table import Table, results_of
from neotroops.common.checks import flag, instance, label, refusal, whole
from neotroops.common.errors import LimitError, OddsError
from neotroops.common.names import choose, shown

T = TypeVar("T")

MOST_DICE = 10_000
MOST_SIDES = 1_000_000
MOST_STEPS = 100_000

# Why dice are rolled: text, or pieces that are made into text only if somebody reads them.
Reason = str | tuple[object, ...]
# The parts of a modifier, as they were given.
Parts = Sequence[Modifier] | Mapping[str, int]
# What explains a request: who rolls, the reason, the purpose, the weapon, and a test's target value and modifier.
Why = tuple[str, Reason, Purpose, str, int | None, int]


class Source(Protocol):
    def random(self) -> float: ...


class Solve(Protocol):
    def abort(self, error: Exception) -> NoReturn: ...


# Set while `odds` or `estimate` runs a function in this thread: any other dice rolled then would go uncounted.
SOLVING: ContextVar[Solve | None] = ContextVar("solving", default=None)
_solving: Callable[[], object] = SOLVING.get


def refuse_while_solving() -> None:
    solve = SOLVING.get()
    if solve is not None:
        solve.abort(OddsError("the function rolled other dice than those it was given; pass its `dice` to every rule"))


class _Unseeded(random.Random):
    """Takes new entropy after a fork, or every child process would roll the same faces."""

    def __init__(self) -> None:
        super().__init__()
        _UNSEEDED.add(self)


_UNSEEDED: WeakSet[_Unseeded] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: [random.Random.seed(source) for source in _UNSEEDED])  # type: ignore[func-returns-value]


class _Foreign(NamedTuple):
    """A caller's source, whose draws are checked."""

    source: Any

    def random(self) -> float:
        drawn = self.source.random()
        if not isinstance(drawn, float | Real) or not 0 <= float(drawn) < 1:
            raise refusal("source.random()", "from 0 up to but not including 1", drawn)
        return float(drawn)


class Dice:
    """Random dice. `source` is a seed (a whole number or text), an object with `.random()`, or None for OS entropy.

    Ask only for what the rule needs: `odds` follows every possible answer, so `count_at_least` is much cheaper to solve
    than `roll`. `who`, `reason`, `purpose`, `using` (a weapon) and `modifiers` never change a result. They describe the
    roll for the log, `NeedDice` and `SplitDice`. A `reason` may be a tuple, such as `("a save against", hit)`, which is
    joined into text only when needed.
    """

    recording: bool = False
    """Whether rolls and notes are kept."""

    def __init__(self, source: int | str | Source | None = None) -> None:
        # random() is the one method whose stream Python promises to keep.
        if isinstance(source, type) or not callable(getattr(source, "random", None)):
            self._source: Source = _Unseeded() if source is None else random.Random(seed_text(source))
        else:
            self._source = source if type(source) is random.Random else _Foreign(source)

    def roll(
        self, count: int = 1, sides: int = 6, *, who: str = "", reason: Reason = "", purpose: Purpose = "other"
    ) -> tuple[int, ...]:
        """The faces of `count` dice, in the order rolled."""
        return self._roll(_dice(count), whole("sides", sides, 1, MOST_SIDES), _why(who, reason, purpose))

    def total(
        self, count: int = 1, sides: int = 6, *, who: str = "", reason: Reason = "", purpose: Purpose = "other"
    ) -> int:
        """The sum of `count` dice."""
        return self._total(_dice(count), whole("sides", sides, 1, MOST_SIDES), _why(who, reason, purpose))

    def keep(
        self,
        count: int,
        keep: int,
        sides: int = 6,
        *,
        lowest: bool = False,
        who: str = "",
        reason: Reason = "",
        purpose: Purpose = "other",
    ) -> tuple[int, ...]:
        """The `keep` highest faces of `count` dice, or the `lowest`. The result is sorted highest first."""
        count, sides, lowest = _dice(count), whole("sides", sides, 1, MOST_SIDES), flag("lowest", lowest)
        if (keep := whole("keep", keep, 0)) > count:
            raise refusal("keep", f"at most the {count:,} dice rolled", keep)
        return self._keep(count, keep, sides, lowest, _why(who, reason, purpose)) if keep else ()

    def count_at_least(
        self,
        count: int,
        target: int,
        *,
        sides: int = 6,
        modifier: int | Mapping[str, int] = 0,
        who: str = "",
        reason: Reason = "",
        modifiers: Sequence[Modifier] = (),
        purpose: Purpose = "other",
        using: str = "",
    ) -> int:
        """How many of `count` dice show `target` or more.

        A `modifier` rolls that many extra dice, and keeps the highest if it is positive or the lowest if it is
        negative. A dict such as `{"armor": 2, "cover": 1}` is added up, and the log shows its parts.
        """
        parts: Parts = modifiers
        if type(modifier) is not int:
            modifier, parts = _summed(modifier, modifiers)
        if not (
            type(count) is type(target) is type(sides) is type(modifier) is int
            and 0 < target <= sides <= MOST_SIDES
            and count > 0
            and count - MOST_DICE <= modifier <= MOST_DICE - count
        ):
            sides = whole("sides", sides, 1, MOST_SIDES)
            target, modifier = whole("target", target, 1, sides), whole("modifier", modifier)
            count = _dice(count)
            if not count:
                return 0
            _dice(count + abs(modifier))
        why = _why(who, reason, purpose, using, target, modifier)
        return self._count(count, target, sides, modifier, why, parts)

    def pick(
        self,
        table: Table[T],
        *,
        modifier: int | Mapping[str, int] = 0,
        who: str = "",
        reason: Reason = "",
        modifiers: Sequence[Modifier] = (),
        purpose: Purpose = "other",
    ) -> T:
        """One result of a table. A `modifier` adds dice as in `count_at_least`."""
        parts: Parts = modifiers
        if not isinstance(modifier, int):
            modifier, parts = _summed(modifier, modifiers)
        instance("table", table, Table)
        _dice(1 + abs(whole("modifier", modifier)))
        return self._pick(table, modifier, _why(who, reason, purpose, modifier=modifier), parts)

    def pick_many(
        self, table: Table[T], count: int, *, who: str = "", reason: Reason = "", purpose: Purpose = "other"
    ) -> tuple[T, ...]:
        """The results of `count` rolls on a table, sorted in the order of its rows."""
        if type(table) is not Table or type(count) is not int or not 0 <= count <= MOST_DICE:
            table, count = instance("table", table, Table), _dice(count)
        return self._pick_many(table, count, _why(who, reason, purpose)) if count else ()

    def repeat(self, step: Callable[..., T], state: T, times: int, args: tuple[Any, ...] = ()) -> T:
        """Apply `step(state, *args, dice=dice)` a number of times. `odds` merges equal states after each."""
        if type(times) is not int or times < 0 or type(args) is not tuple or not callable(step):
            times, args = whole("times", times, 0), _loop_args(args, step=step)
        if times > MOST_STEPS:
            raise LimitError(f"a loop may take {MOST_STEPS:,} steps at most, not {times:,}")
        return self._repeat(step, state, times, args) if times else state

    def until(self, step: Callable[..., T], state: T, done: Callable[[T], bool], args: tuple[Any, ...] = ()) -> T:
        """Apply `step(state, *args, dice=dice)` while `done(state)` is false. `odds` solves the loop exactly."""
        return self._until(step, state, done, _loop_args(args, step=step, done=done))

    def note(self, text: str, /, *, who: str = "", kind: str = "note", **details: object) -> None:
        """Add a line to the log, if the dice keep one. `{name}` inserts a detail, and `{name:hit}` gives "2 hits".

        A detail that is not a number is stored as text.
        """

    def set_witnesses(self, sides: Iterable[str] | None) -> None:
        """Set which sides see the following rolls and notes: None for everybody, or `()` for a secret."""

    def _faces(self, count: int, sides: int, why: Why) -> list[int]:
        if _solving() not in (None, self):
            refuse_while_solving()
        draw = self._source.random
        if count == 1:
            return [int(draw() * sides) + 1]
        return [int(draw() * sides) + 1 for _ in range(count)]

    def _roll(self, count: int, sides: int, why: Why) -> tuple[int, ...]:
        return tuple(self._faces(count, sides, why))

    def _total(self, count: int, sides: int, why: Why) -> int:
        return sum(self._faces(count, sides, why))

    def _keep(self, count: int, keep: int, sides: int, lowest: bool, why: Why) -> tuple[int, ...]:
        return kept_faces(self._faces(count, sides, why), keep - count if lowest else count - keep)

    def _count(self, count: int, target: int, sides: int, modifier: int, why: Why, parts: Parts) -> int:
        if _solving() not in (None, self):
            refuse_while_solving()
        # The same draws as _faces, compared in floats without building the faces.
        source, span, least, reached = self._source, sides * 1.0, target - 1.0, 0
        left = count + modifier if modifier > 0 else count - modifier
        while left:
            left -= 1
            if source.random() * span >= least:
                reached += 1
        return kept_among(reached, count, modifier)

    def _pick(self, table: Table[T], modifier: int, why: Why, parts: Parts) -> T:
        faces = self._faces(1 + abs(modifier), table.sides, why)
        return table.result(max(faces) if modifier > 0 else min(faces))

    def _pick_many(self, table: Table[T], count: int, why: Why) -> tuple[T, ...]:
        return results_of(table, self._faces(count, table.sides, why))

    def _repeat(self, step: Callable[..., T], state: T, times: int, args: tuple[Any, ...]) -> T:
        for _ in range(times):
            state = step(state, *args, dice=self)
        return state

    def _until(self, step: Callable[..., T], state: T, done: Callable[[T], bool], args: tuple[Any, ...]) -> T:
        steps = 0
        while not done(state):
            if steps == MOST_STEPS:
                raise LimitError(f"`until` is not done after {MOST_STEPS:,} steps; its last state is {shown(state)}")
            state = step(state, *args, dice=self)
            steps += 1
        return state


def merged(rule: Callable[..., T], subject: Any, *args: Any, dice: Dice) -> T:
    """`rule(subject, *args, dice=dice)`. `odds` solves it once for each subject, and merges its equal results."""
    if _solving() is None:
        return rule(subject, *args, dice=dice)
    result: Any = dice.repeat(_apply, (subject,), 1, (rule, *args))
    return result  # type: ignore[no-any-return]


def _apply(subject: Any, rule: Callable[..., Any], *args: Any, dice: Dice) -> Any:
    return rule(*subject, *args, dice=dice)


def kept_faces(faces: Iterable[int], modifier: int) -> tuple[int, ...]:
    """The faces left, highest first, once a modifier has dropped its extra dice."""
    ranked = sorted(faces, reverse=True)
    return tuple(ranked[: len(ranked) - modifier] if modifier >= 0 else ranked[-modifier:])


def kept_among(reached: int, count: int, modifier: int) -> int:
    """Of all the rolled dice that reached a target, how many are among the `count` kept."""
    if modifier >= 0:
        return reached if reached < count else count
    return reached + modifier if reached > -modifier else 0


def checked_witnesses(sides: Iterable[str] | None) -> tuple[str, ...] | None:
    if sides is None:
        return None
    if isinstance(sides, str) or not isinstance(sides, Iterable):
        raise refusal("sides", "a list of sides, or None for everybody", sides)
    return tuple(sorted({label("sides", side) for side in sides}))


def checked_seed(seed: object) -> int | str:
    if isinstance(seed, bool) or not isinstance(seed, str | Integral):
        raise refusal("seed", "a whole number or text", seed)
    return str(seed) if isinstance(seed, str) else int(seed)


def seed_text(seed: object) -> str:
    """Random hashes text with SHA-512, the same everywhere; given a number it would treat 1 and -1 alike."""
    plain = seed if type(seed) is str else checked_seed(seed)
    return f"text {plain!a}" if isinstance(plain, str) else f"number {plain:x}"


def _why(who: str, reason: Reason, purpose: Any, using: str = "", target: int | None = None, modifier: int = 0) -> Why:
    if type(purpose) is not str or purpose not in PURPOSES:
        purpose = choose("purpose", purpose, sorted(PURPOSES))
    return who, reason, purpose, using, target, modifier


def _summed(modifier: Any, modifiers: Sequence[Modifier]) -> tuple[int, Parts]:
    if type(modifier) is not dict and not isinstance(modifier, Mapping):
        return whole("modifier", modifier), modifiers
    if modifiers:
        raise refusal("modifiers", "left out when `modifier` gives the reasons", modifiers)
    total = 0
    for value in modifier.values():
        total += value if type(value) is int else whole("modifier", value)
    return total, modifier


def _dice(count: object) -> int:
    count = whole("count", count, 0)
    if count > MOST_DICE:
        raise LimitError(f"a roll may have {MOST_DICE:,} dice at most, not {shown(count)}")
    return count


def _loop_args(args: object, **functions: object) -> tuple[Any, ...]:
    for name, function in functions.items():
        if not callable(function):
            raise refusal(name, "a function", function)
    if not isinstance(args, (tuple, list)):
        raise refusal("args", "a tuple", args)
    return tuple(args)
