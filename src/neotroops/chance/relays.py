"""Dice that pass each request on to other dice."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TypeVar

from neotroops.chance.dice import Dice, Parts, Reason, checked_witnesses
from neotroops.chance.recording import RecordingDice, ScriptedDice
from neotroops.chance.table import Table
from neotroops.common.checks import instance, label, refusal
from neotroops.common.errors import Faults
from neotroops.common.names import normal

T = TypeVar("T")


class _Relay(Dice, ABC):
    """Passes each request on whole, so that the dice which take it can log it or solve it."""

    @abstractmethod
    def _routed(self, who: str, reason: Reason) -> tuple[Dice, str, Reason]: ...

    def note(self, text: str, /, *, who: str = "", kind: str = "note", **details: object) -> None:
        """Pass a note on to the dice that would roll for its `who`."""
        self._routed(who, "")[0].note(text, who=who, kind=kind, **details)

    def _roll(self, count: int, sides: int, who: str, reason: Reason) -> tuple[int, ...]:
        dice, who, reason = self._routed(who, reason)
        return dice.roll(count, sides, who=who, reason=reason)

    def _total(self, count: int, sides: int, who: str, reason: Reason) -> int:
        dice, who, reason = self._routed(who, reason)
        return dice.total(count, sides, who=who, reason=reason)

    def _keep(self, count: int, keep: int, sides: int, lowest: bool, who: str, reason: Reason) -> tuple[int, ...]:
        dice, who, reason = self._routed(who, reason)
        return dice.keep(count, keep, sides, lowest=lowest, who=who, reason=reason)

    def _count(self, count: int, target: int, sides: int, modifier: int, who: str, reason: Reason, parts: Parts) -> int:
        dice, who, reason = self._routed(who, reason)
        given, listed = (parts, ()) if isinstance(parts, Mapping) else (modifier, parts)
        return dice.count_at_least(count, target, sides=sides, modifier=given, who=who, reason=reason, modifiers=listed)

    def _pick(self, table: Table[T], modifier: int, who: str, reason: Reason, parts: Parts) -> T:
        dice, who, reason = self._routed(who, reason)
        given, listed = (parts, ()) if isinstance(parts, Mapping) else (modifier, parts)
        return dice.pick(table, modifier=given, who=who, reason=reason, modifiers=listed)

    def _pick_many(self, table: Table[T], count: int, who: str, reason: Reason) -> tuple[T, ...]:
        dice, who, reason = self._routed(who, reason)
        return dice.pick_many(table, count, who=who, reason=reason)


class SplitDice(_Relay):
    """Each roller's own dice, by the roll's `who` in any letter case: players roll theirs, and `others` the rest.

    A secret roll, one that has no witnesses, always goes to `others`: asking a player for it would give it away.
    """

    def __init__(self, dice: Mapping[str, Dice], *, others: Dice) -> None:
        if not isinstance(dice, Mapping):
            raise refusal("dice", 'a mapping of roller to dice, such as {"A1": ScriptedDice([6, 2])}', dice)
        self._own: dict[str, Dice] = {}
        faults = Faults()
        for who, own in dice.items():
            with faults.at("dice"):
                if normal(label("who", who)) in self._own:
                    faults.add(f"{who!r} is given twice", "dice")
                self._own[normal(who)] = instance(who, own, Dice)
        with faults.at():
            self._others = instance("others", others, Dice)
        faults.raise_any("SplitDice")
        self._secret = False
        self.recording = any(each.recording for each in (others, *self._own.values()))

    def set_witnesses(self, sides: Iterable[str] | None) -> None:
        """Say who sees what follows. With no sides, rolls go to `others`."""
        witnesses = checked_witnesses(sides)
        self._secret = witnesses == ()
        for each in (self._others, *self._own.values()):
            each.set_witnesses(witnesses)

    def _routed(self, who: str, reason: Reason) -> tuple[Dice, str, Reason]:
        return self._others if self._secret else self._own.get(normal(str(who)), self._others), who, reason


class _Signed(_Relay):
    def __init__(self, dice: Dice, who: str, reason: Reason) -> None:
        self._dice, self._who, self._reason, self.recording = dice, who, reason, dice.recording

    def set_witnesses(self, sides: Iterable[str] | None) -> None:
        self._dice.set_witnesses(sides)

    def _routed(self, who: str, reason: Reason) -> tuple[Dice, str, Reason]:
        return self._dice, who or self._who, reason or self._reason


def signed(dice: Dice, who: str, reason: Reason) -> Dice:
    """The same dice, with a `who` and a `reason` for every request that gives none."""
    # No other dice read them, and those of `odds` must be the very ones that a loop is asked of.
    return _Signed(dice, who, reason) if isinstance(dice, RecordingDice | ScriptedDice | _Relay) else dice
