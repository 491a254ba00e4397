"""The structured events that recording dice collect."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from neotroops.chance.sentences import describe_note, describe_roll
from neotroops.common.catalog import Catalog
from neotroops.common.value import Value, frozen


@frozen
class Modifier(Value):
    """A bonus or a penalty, with its reason."""

    value: int
    reason: str

    def __str__(self) -> str:
        return f"{self.value:+} {self.reason}"


@frozen
class Roll(Value):
    """Dice that were rolled: who rolled and why, the faces in order, those kept (highest first) and the result.

    A test has a `target` and its `result` counts the successes. A table roll's `result` is its rows, as text.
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

    def __str__(self) -> str:
        return describe_roll(self)


@frozen
class Note(Value):
    """What followed from a roll. `kind` and `details` are for programs; `text` quotes details as `{name}`."""

    text: str
    who: str = ""
    kind: str = "note"
    details: Mapping[str, str | bool | float | None] = attrs.field(default=Catalog())

    def __str__(self) -> str:
        return describe_note(self)


@frozen
class Log(Value):
    """Rolls and notes in the order they happened. Prints as an account, one event a line."""

    events: Sequence[Roll | Note] = ()

    def __iter__(self) -> Iterator[Roll | Note]:
        return iter(self.events)

    def __len__(self) -> int:
        return len(self.events)

    def __getitem__(self, index: int) -> Roll | Note:
        return self.events[index]

    def __str__(self) -> str:
        return "\n".join(map(str, self.events))
