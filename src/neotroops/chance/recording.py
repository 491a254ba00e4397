"""Dice that deal in faces: scripted ones and recording ones."""

from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from itertools import islice
from numbers import Integral, Real
from typing import Any, TypeVar

from neotroops.chance.dice import Dice, Parts, Reason, refuse_while_solving, results_of
from neotroops.chance.log import Log, Modifier, Note, Roll
from neotroops.chance.table import Table
from neotroops.common.checks import instance, refusal, whole
from neotroops.common.errors import InvalidValueError, LimitError, NeedDice

T = TypeVar("T")

MOST_STREAMED_FACES = 1_000_000


class FaceDice(Dice):
    """Answers every request from the faces that a subclass's `_faces` supplies."""

    def _count(
        self, count: int, target: int, sides: int, modifier: int, who: str, reason: Reason, modifiers: Parts
    ) -> int:
        faces = self._faces(count + abs(modifier), sides, who, reason)
        kept = keep(faces, modifier)
        successes = sum(face >= target for face in kept)
        self._record(reason, sides, faces, kept, who, _explained(modifier, modifiers), target, successes)
        return successes

    def _record(self, *roll: Any) -> None:
        """Log a Roll with these fields, if there is a log."""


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

    def _faces(self, count: int, sides: int, who: str, reason: Reason) -> list[int]:
        refuse_while_solving()
        purpose = (f"{who}: " if who else "") + (_spelled(reason) or "a roll")
        faces = list(self._script[self._used : self._used + count])
        for place, face in enumerate(faces, self._used + 1):
            if not 1 <= face <= sides:
                raise InvalidValueError(f"die {place} of the script is {face}, but it is a d{sides} for {purpose}")
        if len(faces) < count:
            raise NeedDice(count - len(faces), sides, purpose)
        self._used += count
        return faces


class RecordingDice(FaceDice):
    """Wraps other dice and changes no result. `log` explains the run, and `faces` replays it."""

    recording = True

    def __init__(self, dice: Dice) -> None:
        self._dice = instance("dice", dice, Dice)
        self._events: list[Roll | Note] = []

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
        self._add(Note(str(text), str(who), str(kind), plain))

    def _add(self, event: Roll | Note) -> None:
        self._events.append(event)
        if isinstance(self._dice, RecordingDice):
            self._dice._add(event)

    def _record(self, *roll: Any) -> None:
        reason, sides, faces, kept, who, *rest = roll
        if faces:
            self._add(Roll(_spelled(reason), sides, faces, kept, str(who), *rest))

    def _faces(self, count: int, sides: int, who: str, reason: Reason) -> list[int]:
        return self._dice._faces(count, sides, who, reason)

    def _roll(self, count: int, sides: int, who: str, reason: Reason) -> tuple[int, ...]:
        faces = self._faces(count, sides, who, reason)
        self._record(reason, sides, faces, keep(faces, 0), who)
        return tuple(faces)

    def _total(self, count: int, sides: int, who: str, reason: Reason) -> int:
        faces = self._faces(count, sides, who, reason)
        self._record(reason, sides, faces, keep(faces, 0), who, (), None, sum(faces) if count > 1 else None)
        return sum(faces)

    def _pick(self, table: Table[T], modifier: int, who: str, reason: Reason, modifiers: Parts) -> T:
        faces = self._faces(1 + abs(modifier), table.sides, who, reason)
        kept = keep(faces, modifier)
        result = table.result(kept[0])
        self._record(reason, table.sides, faces, kept, who, _explained(modifier, modifiers), None, str(result))
        return result

    def _pick_many(self, table: Table[T], count: int, who: str, reason: Reason) -> tuple[T, ...]:
        faces = self._faces(count, table.sides, who, reason)
        rows = ", ".join(str(table.result(face)) for face in faces)
        self._record(reason, table.sides, faces, keep(faces, 0), who, (), None, rows)
        return results_of(table, faces)


def keep(faces: Sequence[int], modifier: int) -> tuple[int, ...]:
    """The faces left, highest first, once a modifier has dropped its extra dice."""
    ranked = sorted(faces, reverse=True)
    return tuple(ranked[: len(ranked) - modifier] if modifier >= 0 else ranked[-modifier:])


def _spelled(reason: Reason) -> str:
    return " ".join(map(str, reason)) if isinstance(reason, tuple) else str(reason)


def _explained(modifier: int, modifiers: Parts) -> Sequence[Modifier]:
    if isinstance(modifiers, Mapping):
        return [Modifier(value, str(reason)) for reason, value in modifiers.items() if value]
    return modifiers or ((Modifier(modifier, "modifier"),) if modifier else ())


def _storable(detail: Any) -> Any:
    if detail is None or isinstance(detail, str | bool):
        return detail
    number: Any = detail
    if isinstance(detail, Real) and abs(number) < 1e12:
        return int(number) if isinstance(detail, Integral) else float(number)
    return str(detail)
