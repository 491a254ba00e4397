"""Saved entities and rulesets of versions 1 and 2, which had no widths."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from neotroops.common.errors import InvalidValueError
from neotroops.files.migrating import edited, get
from neotroops.files.structuring import structure
from neotroops.model.entity import Entity
from neotroops.model.lineage import lineage
from neotroops.model.ruleset import STANDARD, Ruleset


def entity(data: Any, version: int, rules: Ruleset = STANDARD) -> Any:
    """An old entity gets its stat line and its width. `rules` are those of the scenario that it is in, if any."""
    with suppress(InvalidValueError):
        if version < 3 and isinstance(data, Mapping):
            saved = structure(data, Entity)
            if found := lineage(saved, rules if saved.house_rules else STANDARD):
                return {**data, **{key: value for key, value in found.items() if get(data, key) is None}}
    return data


def ruleset(data: Any, version: int) -> Any:
    def widened(lines: Any) -> Any:
        return {key: _widened(key, line) for key, line in lines.items()} if isinstance(lines, Mapping) else lines

    return edited(data, "entities", widened) if version < 3 else data


def _widened(key: str, line: Any) -> Any:
    known = key in STANDARD.entities and isinstance(line, Mapping) and get(line, "width") is None
    return {**line, "width": STANDARD.entities[key].width} if known else line
