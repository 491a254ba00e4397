"""The structured events that recording dice collect."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, get_args, overload

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.names import called, counted
from neotroops.common.value import Value, frozen

Purpose = Literal[
    "test", "attack", "dodge", "scatter", "save", "damage", "equipment", "fire", "drugs", "spot", "hack", "repair",
    "transfer", "build", "initiative", "trigger", "spread", "mechanic", "other",
]  # fmt: skip
PURPOSES = frozenset(get_args(Purpose))

# Not str.format: a saved log must not be able to reach attributes.
_DETAIL = re.compile(r"\{(\w+)(?::([\w ]+))?\}")


@frozen
class Modifier(Value):
    """A bonus or a penalty, with its reason."""

    value: int
    reason: str

    def __str__(self) -> str:
        return f"{self.value:+} {self.reason}"


@frozen
class Roll(Value):
    """One roll in a log: `who` rolled, the `faces` in order, those `kept` (highest first) and the `result`.

    `purpose` is a stable word for programs, such as "attack" or "save", and `reason` is text for people. A test has a
    `target` value, and its `result` is the number of successes. The `result` of a table roll is text. `witnesses` are
    the sides that saw the roll: None for everybody, or `()` for a secret.
    """

    reason: str
    sides: int
    faces: Sequence[int]
    kept: Sequence[int]
    who: str = ""
    modifiers: Sequence[Modifier] = ()
    target: int | None = None
    result: int | str | None = None
    kind: str = "roll"
    witnesses: Sequence[str] | None = None
    purpose: Purpose = "other"

    def __str__(self) -> str:
        line = f"{self.who} rolls" if self.who else "Rolled"
        line += f" {len(self.faces)}d{self.sides}"
        line += f" for {self.reason}" if self.reason else ""
        line += "" if self.target is None else f" against {self.target}"
        line += f" ({', '.join(map(str, self.modifiers))})" if self.modifiers else ""
        line += f": {' '.join(map(str, self.faces))}"
        line += f", keeps {' '.join(map(str, self.kept))}" if len(self.kept) < len(self.faces) else ""
        if self.target is not None:
            return f"{line} -> {self.result} {'success' if self.result == 1 else 'successes'}"
        return line if self.result is None else f"{line} -> {self.result}"


@frozen
class Note(Value):
    """An event in a log that is not a roll. `kind` and `details` are for programs, and `text` is for people.

    `{name}` in the text stands for a detail. `witnesses` are as in `Roll`.
    """

    text: str
    who: str = ""
    kind: str = "note"
    details: Mapping[str, str | bool | float | None] = attrs.field(default=Catalog())
    witnesses: Sequence[str] | None = None

    def __str__(self) -> str:
        text = _DETAIL.sub(self._quoted, self.text)
        return f"{self.who} {text}" if self.who else text

    def _quoted(self, match: re.Match[str]) -> str:
        value = self.details.get(match[1], match[0])
        if isinstance(value, int | float) and match[2]:
            return counted(value, match[2])
        if isinstance(value, str) and (match[2] or "").lower().startswith("the "):
            return called(value, match[2])
        return f"{round(value, 1):.13g}" if isinstance(value, float) else str(value)


@frozen
class Log(Value):
    """Rolls and notes in the order they happened. It prints one event a line. `+` and slices give a Log."""

    events: Sequence[Roll | Note] = ()

    def __iter__(self) -> Iterator[Roll | Note]:
        return iter(self.events)

    def __len__(self) -> int:
        return len(self.events)

    @overload
    def __getitem__(self, index: int) -> Roll | Note: ...
    @overload
    def __getitem__(self, index: slice) -> "Log": ...
    def __getitem__(self, index: int | slice) -> "Roll | Note | Log":
        return Log(self.events[index]) if isinstance(index, slice) else self.events[index]

    def __add__(self, other: "Log") -> "Log":
        return Log((*self.events, *other.events)) if isinstance(other, Log) else NotImplemented

    def __str__(self) -> str:
        return "\n".join(map(str, self.events))
