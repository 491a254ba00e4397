"""What the migrations of every kind of save share, and that of a log. Version 1 needs no more than version 2 does."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from neotroops.common.names import normal

# Version 2 had no purposes, so they are read from the reasons that it wrote.
_PURPOSES = {
    "attack": r"the attack$|rapid fire$|an attack on |.* at .*, AC -?\d+$",
    "dodge": r"a dodge$",
    "save": r"an armor save of ",
    "scatter": r"(metres of |the direction of )?scatter$|being hit by stray shrapnel$",
    "damage": r"damage( \(.*\))?$|(losing )?the limb$|the wreck exploding$|casualties$",
    "equipment": r"electronics damage$|the (equipment|item) hit$|which of that pair$|the effect on its ",
    "fire": r"catching fire$|the fire$",
    "drugs": r"surviving drugs$",
    "spot": r"spotting ",
    "hack": r"the hack$",
    "repair": r"(clearing|minutes to repair) its |repair( \(.*\))?$",
    "transfer": r"the transfer$",
    "initiative": r"(a tie in )?initiative$",
    "test": r"a test$|a pool$|an action$|morale$",
}


def get(data: object, key: str) -> Any:
    """The value under a key in any spelling, or None. Faults in the data are left for loading to report."""
    found = (
        (value for name, value in data.items() if normal(str(name)) == normal(key)) if isinstance(data, Mapping) else ()
    )
    return next(iter(found), None)


def edited(data: Any, key: str, edit: Callable[[Any], Any]) -> Any:
    """A copy with the value under a key edited, if there is one."""
    if not isinstance(data, Mapping):
        return data
    return {name: edit(value) if normal(str(name)) == normal(key) else value for name, value in data.items()}


def each(edit: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda values: [*map(edit, values)] if isinstance(values, list | tuple) else values


def log(data: Any, version: int) -> Any:
    return edited(data, "events", each(_with_purpose)) if version < 3 else data


def _with_purpose(event: Any) -> Any:
    if not isinstance(reason := get(event, "reason"), str) or get(event, "purpose"):
        return event
    found = (purpose for purpose, pattern in _PURPOSES.items() if re.match(pattern, reason[:500]))
    return {**event, "purpose": next(found, "other")}
