"""Which stat line an entity came from, for saves of versions 1 and 2, which did not record it."""

from typing import Any

from neotroops.common.names import normal
from neotroops.common.value import arguments_of
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.stats import Stats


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
