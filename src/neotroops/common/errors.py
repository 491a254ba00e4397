"""Every error the library raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Fault(NamedTuple):
    """One thing wrong with a value or a file: the keys and indexes that lead to it (`path`), and a `message`."""

    path: tuple[str | int, ...]
    message: str

    def under(self, *keys: str | int) -> "Fault":
        """The same fault, as seen from a value that holds the faulty one under these keys."""
        return Fault(keys + self.path, self.message)

    def __str__(self) -> str:
        keys = "".join(_spell(key) for key in self.path).removeprefix(".")
        return f"{keys}: {self.message}" if keys else self.message


def _spell(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    key = key[:60] if key.isprintable() else ascii(key[:60])[1:-1]
    return f".{key}" if key.replace("-", "_").isidentifier() else f'."{key}"'


class NeoTroopsError(Exception):
    """The base of every error the library raises."""


class InvalidValueError(NeoTroopsError, ValueError):
    """A value, a build or a file is not allowed. `faults` lists everything wrong with it, each with its `path`."""

    def __init__(self, faults: str | Fault | Iterable[str | Fault], subject: str = "") -> None:
        listed = [faults] if isinstance(faults, str | Fault) else faults
        self.faults = tuple(Fault((), fault) if isinstance(fault, str) else fault for fault in listed)
        self.subject = subject
        super().__init__(self.faults, subject)

    def __str__(self) -> str:
        lines = [f"{self.subject}: {fault}" if self.subject else str(fault) for fault in self.faults]
        return lines[0] if len(lines) == 1 else "\n  ".join([f"{len(lines)} faults:", *lines])


class UnknownNameError(InvalidValueError, KeyError):
    """A name is not known. The message suggests the closest one."""


class FileError(InvalidValueError):
    """A rules file, a scenario or saved data cannot be read or written. `subject` is the file."""


class IllegalActionError(NeoTroopsError, ValueError):
    """The rules forbid this now: an empty gun, a target out of range, an order for the dead."""


class LimitError(NeoTroopsError, ValueError):
    """A documented limit was exceeded, such as the dice in one roll or the work budget of `odds`."""


class OddsError(NeoTroopsError):
    """The function cannot be solved or sampled correctly. The message says what to change."""


class NeedDice(NeoTroopsError):
    """Scripted dice ran out: `who` must roll `count` more dice of `sides` sides. Add the faces, and run it again.

    `reason` is text for the player, and `purpose` a word for programs, as in `Roll`. A test has a `target` value and
    may have a `modifier`, whose extra dice are already in `count`. A Neo-Troops attack names its `weapon`.
    """

    def __init__(
        self,
        count: int,
        sides: int,
        reason: str,
        who: str = "",
        purpose: str = "other",
        target: int | None = None,
        modifier: int = 0,
        weapon: str = "",
    ) -> None:
        super().__init__(count, sides, reason)
        self.count, self.sides, self.reason, self.who = count, sides, reason, who
        self.purpose, self.target, self.modifier, self.weapon = purpose, target, modifier, weapon

    def __str__(self) -> str:
        test = (f" against {self.target}" if self.target else "") + (f" at {self.modifier:+}" if self.modifier else "")
        return f"the script needs {self.count}d{self.sides} more for {self.reason}{test}"


class Faults(list[Fault]):
    """Gathers faults, so that all of them can be reported at once: `with faults.at("armor"): ...`."""

    @contextmanager
    def at(self, *keys: str | int) -> Iterator["Faults"]:
        """Take in, under these keys, the faults that the block raises or adds to the list that it is given."""
        inner = Faults()
        try:
            yield inner
        except InvalidValueError as error:
            inner += error.faults
        self.extend(fault.under(*keys) for fault in inner)

    def add(self, message: str, *keys: str | int) -> None:
        self.append(Fault(keys, message))

    def raise_any(self, subject: str = "") -> None:
        if self:
            raise InvalidValueError(self, subject)
