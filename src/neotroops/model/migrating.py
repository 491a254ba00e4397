"""Saved entities and rulesets of versions 1 and 2, which had no widths."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from neotroops.common.errors import InvalidValueError
from neotroops.common.value import arguments_of
from neotroops.files.migrating import edited, get
from neotroops.files.structuring import structure
from neotroops.model.entity import Entity
from neotroops.model.ruleset import STANDARD
from neotroops.model.stats import Stats


def entity(data: Any, version: int) -> Any:
    """A vehicle from the catalogue takes the width of the stat line that it is most like."""
    with suppress(InvalidValueError):
        if version < 3 and str(get(data, "kind")).lower() == "vehicle" and get(data, "width") is None:
            saved = structure(data, Entity)
            stats, lines = arguments_of(saved, Stats).items(), STANDARD.entities.values()
            line = max(lines, key=lambda it: (it.weight == saved.weight, len(arguments_of(it, Stats).items() & stats)))
            # A stat line that house rules changed has the origin "user", as an entity made by hand has.
            if saved.origin != "user" or (saved.house_rules and saved.weight == line.weight):
                return {**data, "width": line.width}
    return data


def ruleset(data: Any, version: int) -> Any:
    def widened(lines: Any) -> Any:
        return {key: _widened(key, line) for key, line in lines.items()} if isinstance(lines, Mapping) else lines

    return edited(data, "entities", widened) if version < 3 else data


def _widened(key: str, line: Any) -> Any:
    known = key in STANDARD.entities and isinstance(line, Mapping) and get(line, "width") is None
    return {**line, "width": STANDARD.entities[key].width} if known else line
