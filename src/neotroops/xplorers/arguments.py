"""What every rule does first: check its units, find its ruleset, and read the units' parts from it."""

from neotroops.common.catalog import look_up
from neotroops.common.checks import instance
from neotroops.common.errors import IllegalActionError
from neotroops.files.house_rules import rules_for
from neotroops.xplorers.parts import Chassis, System
from neotroops.xplorers.ruleset import STANDARD, Ruleset
from neotroops.xplorers.unit import Unit

# What is added to a d20, and why.
Bonuses = tuple[tuple[int, str], ...]


def rules_of(rules: Ruleset | None, **units: Unit) -> Ruleset:
    """The rules for a call on these units, each given under the name of its argument."""
    for role, unit in units.items():
        instance(role, unit, Unit)
    resolved = rules_for(rules, STANDARD, *[(unit.name, unit.ruleset) for unit in units.values()])
    for unit in units.values():
        # A part that these rules lack must be reported before any dice are used.
        chassis_of(unit, resolved)
        systems_of(unit, resolved)
    return resolved


def chassis_of(unit: Unit, rules: Ruleset) -> Chassis | None:
    return None if unit.chassis is None else look_up("chassis", unit.chassis, rules.chassis)


def systems_of(unit: Unit, rules: Ruleset) -> list[System]:
    # Sorted, since equal units may list their systems in different orders.
    return [look_up("system", name, rules.systems) for name in sorted(unit.systems, key=str.casefold)]


def require_in_action(unit: Unit, doing: str) -> None:
    if not unit.in_action:
        raise IllegalActionError(f"{unit.name} is out of action, and cannot {doing}")
