"""Dice that deal in faces: scripted ones and recording ones."""

from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from itertools import islice
from numbers import Integral, Real
from typing import Any, Self, TypeVar

from neotroops.chance.dice import (
    Dice,
    Parts,
    Reason,
    Why,
    checked_witnesses,
    kept_among,
    kept_faces,
    refuse_while_solving,
)
from neotroops.chance.log import Log, Modifier, Note, Roll
from neotroops.chance.table import Table, results_of
from neotroops.common.checks import instance, refusal, whole
from neotroops.common.errors import InvalidValueError, LimitError, NeedDice

T = TypeVar("T")

MOST_STREAMED_FACES = 1_000_000


class FaceDice(Dice):
    """Answers every request from the faces that a subclass's `_faces` supplies."""

    def _count(self, count: int, target: int, sides: int, modifier: int, why: Why, parts: Parts) -> int:
        faces = self._faces(count + abs(modifier), sides, why)
        return kept_among(sum(face >= target for face in faces), count, modifier)


class ScriptedDice(FaceDice):
    """Dice that show the given faces in order: a replay, a test, or what a player rolled at the table."""

    def __init__(self, faces: Iterable[int]) -> None:
        if not isinstance(faces, Iterable) or isinstance(faces, str | bytes | Set | Mapping):
            raise refusal("faces", "a list of whole numbers", faces)
        if not isinstance(faces, Sized):
            faces = list(islice(faces, MOST_STREAMED_FACES + 1))
            if len(faces) > MOST_STREAMED_FACES:
                raise LimitError(f"an iterator may give a script {MOST_STREAMED_FACES:,} faces at most; is it endless?")
        self._script = tuple(whole("faces", face) for face in faces)
        self._used = 0

    @property
    def remaining(self) -> tuple[int, ...]:
        """The faces not yet used."""
        return self._script[self._used :]

    def __repr__(self) -> str:
        return f"ScriptedDice({list(self.remaining)})"

    def _faces(self, count: int, sides: int, why: Why) -> list[int]:
        refuse_while_solving()
        who, reason, purpose, using, target, modifier = why
        text = (f"{who}: " if who else "") + (_spelled(reason) or "a roll") + (f" with the {using}" if using else "")
        faces = list(self._script[self._used : self._used + count])
        for place, face in enumerate(faces, self._used + 1):
            if not 1 <= face <= sides:
                raise InvalidValueError(f"die {place} of the script is {face}, but it is a d{sides} for {text}")
        if len(faces) < count:
            raise NeedDice(count - len(faces), sides, text, str(who), purpose, target, modifier, using)
        self._used += count
        return faces


class _Audience:
    """Shared by recording dice and all those that wrap them."""

    witnesses: tuple[str, ...] | None = None


class RecordingDice(Dice):
    """Wraps other dice and changes no result. `log` explains the run, and `faces` replays it."""

    recording = True

    def __init__(self, dice: Dice) -> None:
        self._dice = instance("dice", dice, Dice)
        self._events: list[Roll | Note] = []
        self._logs, self._audience = [self._events], _Audience()
        if isinstance(dice, RecordingDice):
            self._share(dice)

    def _share(self, inner: Self) -> None:
        self._dice, self._logs, self._audience = inner._dice, [self._events, *inner._logs], inner._audience

    @property
    def log(self) -> Log:
        """Every roll and note so far."""
        return Log(self._events)

    @property
    def faces(self) -> tuple[int, ...]:
        """Every face so far, for `ScriptedDice`."""
        return tuple(face for event in self._events if isinstance(event, Roll) for face in event.faces)

    def note(self, text: str, /, *, who: str = "", kind: str = "note", **details: object) -> None:
        """Add a line to the log."""
        # Other dice ignore notes, so recording must not refuse one.
        plain = {key: _storable(detail) for key, detail in details.items()}
        self._add(Note(str(text), str(who), str(kind), plain, self._audience.witnesses))

    def set_witnesses(self, sides: Iterable[str] | None) -> None:
        """Set which sides see the following rolls and notes."""
        self._audience.witnesses = checked_witnesses(sides)
        self._dice.set_witnesses(self._audience.witnesses)

    def _add(self, event: Roll | Note) -> None:
        for events in self._logs:
            events.append(event)

    def _record(
        self,
        faces: Sequence[int],
        sides: int,
        why: Why,
        modifier: int = 0,
        parts: Parts = (),
        **rest: Any,
    ) -> None:
        if isinstance(parts, Mapping):
            parts = [Modifier(value, str(name)) for name, value in parts.items() if value]
        elif modifier and not parts and rest:  # `keep` drops dice too, but has no modifier and no result.
            parts = [Modifier(modifier, "modifier")]
        if faces:
            kept, seen_by = kept_faces(faces, modifier), self._audience.witnesses
            who, reason, purpose, *_ = why
            self._add(
                Roll(_spelled(reason), sides, faces, kept, str(who), parts, witnesses=seen_by, purpose=purpose, **rest)
            )

    def _faces(self, count: int, sides: int, why: Why) -> list[int]:
        return list(self._dice._roll(count, sides, why))  # noqa: SLF001

    def _roll(self, count: int, sides: int, why: Why) -> tuple[int, ...]:
        faces = self._faces(count, sides, why)
        self._record(faces, sides, why)
        return tuple(faces)

    def _total(self, count: int, sides: int, why: Why) -> int:
        faces = self._faces(count, sides, why)
        self._record(faces, sides, why, result=sum(faces) if count > 1 else None)
        return sum(faces)

    def _keep(self, count: int, keep: int, sides: int, lowest: bool, why: Why) -> tuple[int, ...]:
        faces, dropped = self._faces(count, sides, why), keep - count if lowest else count - keep
        self._record(faces, sides, why, dropped)
        return kept_faces(faces, dropped)

    def _count(self, count: int, target: int, sides: int, modifier: int, why: Why, parts: Parts) -> int:
        faces = self._faces(count + abs(modifier), sides, why)
        successes = kept_among(sum(face >= target for face in faces), count, modifier)
        self._record(faces, sides, why, modifier, parts, target=target, result=successes)
        return successes

    def _pick(self, table: Table[T], modifier: int, why: Why, parts: Parts) -> T:
        faces = self._faces(1 + abs(modifier), table.sides, why)
        result = table.result(max(faces) if modifier > 0 else min(faces))
        self._record(faces, table.sides, why, modifier, parts, result=str(result))
        return result

    def _pick_many(self, table: Table[T], count: int, why: Why) -> tuple[T, ...]:
        faces = self._faces(count, table.sides, why)
        self._record(faces, table.sides, why, result=", ".join(str(table.result(face)) for face in faces))
        return results_of(table, faces)


def _spelled(reason: Reason) -> str:
    return " ".join(map(str, reason)) if isinstance(reason, tuple) else str(reason)


def _storable(detail: Any) -> Any:
    if detail is None or isinstance(detail, str | bool):
        return detail
    number: Any = detail
    if isinstance(detail, Real) and abs(number) < 1e12:
        return int(number) if isinstance(detail, Integral) else float(number)
    return str(detail)
