"""Who acts when. A phase is one Personal round; a Starship round has four, and all scales act in the first."""

from neotroops.common.checks import flag, whole
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.unit import Unit, rules_of
from neotroops.xplorers.weapon import SCALES, Scale, Weapon, oversized, scales_above


def schedule(*, rules: Ruleset | None = None) -> dict[Scale, tuple[int, ...]]:
    """The phases of a Starship round in which each scale acts."""
    rules = rules_of(rules)
    return {scale: tuple(range(1, rules.scaling.personal_actions + 1, phases_in(scale, rules))) for scale in SCALES}


def ready_weapons(
    unit: Unit, *, phase: int | None = None, moved: bool = False, rules: Ruleset | None = None
) -> tuple[Weapon, ...]:
    """The weapons that a unit may use: in this phase if one is given, and on the move if it `moved`."""
    rules = rules_of(rules, unit=unit)
    phase, moved = checked_phase(phase, rules), flag("moved", moved)
    return tuple([weapon for weapon in unit.weapons if not hindrance(unit, weapon, phase, moved, rules)])


def phases_in(scale: Scale, rules: Ruleset) -> int:
    """The length of one round of a scale."""
    if scale == "personal":
        return 1
    return rules.scaling.personal_actions // (rules.scaling.vehicle_actions if scale == "vehicle" else 1)


def acts(scale: Scale, phase: int, rules: Ruleset) -> bool:
    return (phase - 1) % phases_in(scale, rules) == 0


def checked_phase(phase: int | None, rules: Ruleset) -> int | None:
    return None if phase is None else whole("phase", phase, 1, rules.scaling.personal_actions)


def hindrance(unit: Unit, weapon: Weapon, phase: int | None, moved: bool, rules: Ruleset) -> str:
    """Why the unit cannot use this weapon now, or "" if it can."""
    if not unit.in_action:
        return "it is out of action"
    if weapon.handheld and not unit.hands:
        return "it has no hands"
    if phase is not None and not acts(unit.scale, phase, rules):
        return f"the {unit.scale} scale does not act in phase {phase}"
    above = scales_above(weapon, unit.scale)
    if above > 1:
        return oversized(weapon, unit.scale)
    if above == 1 and weapon.scale is not None and not weapon.close_combat:
        if moved:
            return f"an anti-{weapon.scale} weapon cannot be fired on the move"
        if phase is not None and not acts(weapon.scale, phase, rules):
            return f"an anti-{weapon.scale} weapon fires at the {weapon.scale} rate, and not in phase {phase}"
    return ""
