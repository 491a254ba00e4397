"""Events as sentences."""

import re
from typing import TYPE_CHECKING

from neotroops.common.names import counted

if TYPE_CHECKING:
    from neotroops.chance.log import Note, Roll

# Not str.format: a saved log must not be able to reach attributes.
_DETAIL = re.compile(r"\{(\w+)(?::([\w ]+))?\}")


def describe_roll(roll: "Roll") -> str:
    line = f"{roll.who} rolls" if roll.who else "Rolled"
    line += f" {len(roll.faces)}d{roll.sides}"
    if roll.reason:
        line += f" for {roll.reason}"
    if roll.target is not None:
        line += f" against {roll.target}"
    if roll.modifiers:
        line += f" ({', '.join(map(str, roll.modifiers))})"
    line += f": {' '.join(map(str, roll.faces))}"
    if len(roll.kept) < len(roll.faces):
        line += f", keeps {' '.join(map(str, roll.kept))}"
    if roll.target is not None:
        return f"{line} -> {roll.result} {'success' if roll.result == 1 else 'successes'}"
    return line if roll.result is None else f"{line} -> {roll.result}"


def describe_note(note: "Note") -> str:
    def detail(match: re.Match[str]) -> str:
        if match[1] not in note.details:
            return match[0]
        value = note.details[match[1]]
        if isinstance(value, int | float) and match[2]:
            return counted(value, match[2])
        return f"{round(value, 1):.13g}" if isinstance(value, float) else str(value)

    text = _DETAIL.sub(detail, note.text)
    return f"{note.who} {text}" if note.who else text
