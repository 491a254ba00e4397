"""What range, position, handling and a slow projectile do to an attack."""

from typing import Literal, get_args

from neotroops.chance.log import Modifier
from neotroops.chance.modifiers import modifier_of
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import Readied

Position = Literal["superior", "even", "inferior"]


def reach(weapon: Weapon, rules: Ruleset, *, aimed: bool) -> float:
    """The furthest that a weapon can attack."""
    if weapon.range is None:
        return rules.attacks.melee_reach
    if weapon.limited:
        return weapon.range
    return weapon.range * (
        max(rules.attacks.extreme_range, rules.attacks.long_range) if aimed else rules.attacks.long_range
    )


def range_modifiers(weapon: Weapon, distance: float, shots: int, aimed: bool, rules: Ruleset) -> list[tuple[int, str]]:
    numbers = rules.attacks
    if aimed and weapon.melee:
        raise IllegalActionError(f"the {weapon.name} is a melee weapon, and cannot be aimed")
    unaimed, furthest = reach(weapon, rules, aimed=False), reach(weapon, rules, aimed=True)
    if distance > (furthest if aimed else unaimed):
        aiming = f", or {furthest:g} m with one aimed shot" if furthest > unaimed else ""
        raise IllegalActionError(f"{distance:g} m is out of range: the {weapon.name} reaches {unaimed:g} m{aiming}")
    if distance > unaimed:
        return [(numbers.extreme_range_modifier, "extreme range")]
    parts = [(numbers.aimed, "aimed")] if aimed else []
    if weapon.range is not None and distance > weapon.range:
        parts.append((numbers.long_range_per_shot * shots, "long range"))
    return parts


def position_modifiers(
    attacker: Entity, defender: Entity | None, position: str | None, rules: Ruleset
) -> list[tuple[int, str]]:
    if position is None:
        outmanoeuvres = attacker.kind == "varan" and defender is not None and defender.kind != "varan"
        position = "superior" if outmanoeuvres else "even"
    else:
        position = choose("position", position, get_args(Position))
    return [] if position == "even" else [(getattr(rules.attacks, f"{position}_position"), f"{position} position")]


def handling_modifiers(
    attacker: Entity, ready: Readied, switching: bool, reloading: bool, rules: Ruleset
) -> list[tuple[int, str]]:
    """A varan's slots switch and reload by themselves, and so serve its grenades and charges."""
    if attacker.kind == "varan" and ready.weapon.mount in ("slot", "pack", "natural"):
        return []
    numbers = rules.attacks
    return [(numbers.switching * switching, "switching weapon"), (numbers.reloading * reloading, "reloading")]


def dodge_modifiers(
    weapon: Weapon, defender: Entity | None, distance: float, tracked: bool, can_react: bool, rules: Ruleset
) -> tuple[Modifier, ...] | None:
    if tracked:
        if not weapon.tracking:
            raise IllegalActionError(f"the {weapon.name} is not a tracking weapon")
        if defender is None or (defender.cloaked and not defender.large):
            raise IllegalActionError("tracking needs an easily distinguished target: large, or not cloaked")
        return None
    numbers = rules.attributes
    if defender is None or not can_react or not attributes.free_to_dodge(defender, numbers):
        return None
    reflexes = min(attributes.agility(defender, numbers), attributes.sensors(defender, numbers))
    warning = int(distance // rules.dodge.range_step)
    return tuple(modifier_of(*part) for part in ((reflexes, "reflexes"), (warning, "range")) if part[0])
