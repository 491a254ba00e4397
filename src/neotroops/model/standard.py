"""The standard rules, and the files that change them."""

from neotroops.common.checks import instance
from neotroops.files.house_rules import load_over, rules_for
from neotroops.files.reading import Path, export_shipped
from neotroops.model.entity import Entity
from neotroops.model.ruleset import FILES, Ruleset
from neotroops.model.ruleset import STANDARD as STANDARD


def load_rules(path: Path, *, rules: Ruleset | None = None) -> Ruleset:
    """The standard rules, or `rules`, with a TOML file laid over them. A bad file lists every fault."""
    return load_over(rules_for(rules, STANDARD), path)


def export_rules(path: Path) -> None:
    """Write the standard rules to a new TOML file, to start house rules from. An existing file is left alone."""
    export_shipped(path, *FILES)


def rules_of(rules: Ruleset | None, entity: Entity, role: str = "entity") -> Ruleset:
    """The rules for a call about an entity, which is checked too."""
    built_under = instance(role, entity, Entity).house_rules
    return rules_for(rules, STANDARD, (entity.name, built_under.name if built_under else None))
