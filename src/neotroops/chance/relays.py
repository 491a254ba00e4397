"""Dice that pass each request on to other dice."""

# ruff: noqa: SLF001 - a request has been checked once already, so it goes to the other dice's own methods

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from neotroops.chance.dice import Dice, Parts, Why, checked_witnesses
from neotroops.chance.log import PURPOSES, Purpose
from neotroops.chance.recording import RecordingDice, ScriptedDice
from neotroops.chance.table import Table
from neotroops.common.checks import instance, label, refusal, several
from neotroops.common.errors import Faults
from neotroops.common.names import choose, normal

T = TypeVar("T")


class _Relay(Dice, ABC):
    """Passes each request on whole, so that the dice which take it can log it or solve it."""

    @abstractmethod
    def _routed(self, why: Why) -> tuple[Dice, Why]: ...

    def _roll(self, count: int, sides: int, why: Why) -> tuple[int, ...]:
        dice, why = self._routed(why)
        return dice._roll(count, sides, why)

    def _total(self, count: int, sides: int, why: Why) -> int:
        dice, why = self._routed(why)
        return dice._total(count, sides, why)

    def _keep(self, count: int, keep: int, sides: int, lowest: bool, why: Why) -> tuple[int, ...]:
        dice, why = self._routed(why)
        return dice._keep(count, keep, sides, lowest, why)

    def _count(self, count: int, target: int, sides: int, modifier: int, why: Why, parts: Parts) -> int:
        dice, why = self._routed(why)
        return dice._count(count, target, sides, modifier, why, parts)

    def _pick(self, table: Table[T], modifier: int, why: Why, parts: Parts) -> T:
        dice, why = self._routed(why)
        return dice._pick(table, modifier, why, parts)

    def _pick_many(self, table: Table[T], count: int, why: Why) -> tuple[T, ...]:
        dice, why = self._routed(why)
        return dice._pick_many(table, count, why)


class SplitDice(_Relay):
    """Gives each roller their own `dice`, by the roll's `who` in any letter case. `others` roll the rest.

    With `purposes`, such as `["attack", "save"]`, a roller's own dice are used for those rolls only. A secret roll,
    one that has no witnesses, always goes to `others`, since asking a player for it would give it away.
    """

    def __init__(self, dice: Mapping[str, Dice], *, others: Dice, purposes: Sequence[Purpose] | None = None) -> None:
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
        with faults.at():
            listed = PURPOSES if purposes is None else several("purposes", purposes, str)
            self._purposes = {it if it in PURPOSES else choose("purpose", it, sorted(PURPOSES)) for it in listed}
        faults.raise_any("SplitDice")
        self._secret = False
        self.recording = any(each.recording for each in (others, *self._own.values()))

    def set_witnesses(self, sides: Iterable[str] | None) -> None:
        """Set which sides see the following rolls and notes. Secret rolls go to `others`."""
        witnesses = checked_witnesses(sides)
        self._secret = witnesses == ()
        for each in (self._others, *self._own.values()):
            each.set_witnesses(witnesses)

    def note(self, text: str, /, *, who: str = "", kind: str = "note", **details: object) -> None:
        """Pass a note on to the dice of its `who`."""
        self._dice_of(who).note(text, who=who, kind=kind, **details)

    def _dice_of(self, who: str) -> Dice:
        return self._others if self._secret else self._own.get(normal(str(who)), self._others)

    def _routed(self, why: Why) -> tuple[Dice, Why]:
        return self._dice_of(why[0]) if why[2] in self._purposes else self._others, why


class _Signed(_Relay):
    def __init__(self, dice: Dice, who: str, reason: str, purpose: Purpose) -> None:
        self._dice, self._who, self._reason, self._purpose, self.recording = dice, who, reason, purpose, dice.recording

    def note(self, text: str, /, *, who: str = "", kind: str = "note", **details: object) -> None:
        self._dice.note(text, who=who, kind=kind, **details)

    def set_witnesses(self, sides: Iterable[str] | None) -> None:
        self._dice.set_witnesses(sides)

    def _routed(self, why: Why) -> tuple[Dice, Why]:
        who, reason, purpose = why[:3]
        purpose = self._purpose if purpose == "other" else purpose
        return self._dice, (who or self._who, reason or self._reason, purpose, *why[3:])


def signed(dice: Dice, who: str, reason: str, purpose: Purpose) -> Dice:
    """The same dice, with a `who`, a `reason` and a `purpose` for every request that gives none."""
    # No other dice read them, and those of `odds` must be the very ones that a loop is asked of.
    return _Signed(dice, who, reason, purpose) if isinstance(dice, RecordingDice | ScriptedDice | _Relay) else dice
