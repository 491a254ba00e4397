"""Saved entities and rulesets of versions 1 and 2, which recorded neither widths nor stat lines."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from neotroops.common.errors import InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import arguments_of
from neotroops.files.migrating import edited, get
from neotroops.files.structuring import structure
from neotroops.model.entity import Entity
from neotroops.model.ruleset import STANDARD, Ruleset
from neotroops.model.stats import Stats


def entity(data: Any, version: int, rules: Ruleset = STANDARD) -> Any:
    """`rules` are those of the scenario that it is in, if any."""
    with suppress(InvalidValueError):
        if version < 3 and isinstance(data, Mapping):
            saved = structure(data, Entity)
            if found := lineage(saved, rules if saved.house_rules else STANDARD):
                return {**data, **{key: value for key, value in found.items() if get(data, key) is None}}
    return data


def lineage(entity: Entity, rules: Ruleset) -> dict[str, Any]:
    """The `stat_line` that an old entity is most like, and its `width`. A varan or a hand-made entity has none."""
    # A stat line that house rules changed or added has the origin "user", as a hand-made entity has.
    changed, stats = entity.origin == "user", arguments_of(entity, Stats).items()
    if entity.build or (changed and not entity.house_rules):
        return {}
    lines = [it for it in rules.entities.values() if it.stat_line and (it.origin == "user") == changed]

    def likeness(line: Entity) -> tuple[bool, int, bool]:
        shared = len(arguments_of(line, Stats).items() & stats)
        return line.weight == entity.weight, shared, normal(line.name) in normal(entity.name)

    line = max(lines, key=likeness, default=None)
    return {"stat_line": line.stat_line, "width": line.width} if line else {}


def ruleset(data: Any, version: int) -> Any:
    def widened(lines: Any) -> Any:
        return {key: _widened(key, line) for key, line in lines.items()} if isinstance(lines, Mapping) else lines

    return edited(data, "entities", widened) if version < 3 else data


def _widened(key: str, line: Any) -> Any:
    known = key in STANDARD.entities and isinstance(line, Mapping) and get(line, "width") is None
    return {**line, "width": STANDARD.entities[key].width} if known else line
