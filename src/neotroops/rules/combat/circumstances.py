"""What range, position and the handling of a weapon do to an attack."""

from neotroops.common.errors import IllegalActionError
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import Readied
from neotroops.rules.combat.situation import Situation


def reach(weapon: Weapon, rules: Ruleset, *, aimed: bool) -> float:
    """The furthest that a weapon can attack."""
    if weapon.range is None:
        return rules.attacks.melee_reach
    if weapon.limited:
        return weapon.range
    return weapon.range * (
        max(rules.attacks.extreme_range, rules.attacks.long_range) if aimed else rules.attacks.long_range
    )


def check_range(weapon: Weapon, distance: float, rules: Ruleset, *, aimed: bool) -> None:
    if aimed and weapon.melee:
        raise IllegalActionError(f"the {weapon.name} is a melee weapon, and cannot be aimed")
    if distance > reach(weapon, rules, aimed=aimed):
        unaimed, furthest = reach(weapon, rules, aimed=False), reach(weapon, rules, aimed=True)
        aiming = f", or {furthest:g} m with one aimed shot" if furthest > unaimed else ""
        raise IllegalActionError(f"{distance:g} m is out of range: the {weapon.name} reaches {unaimed:g} m{aiming}")


def modifiers_of(
    attacker: Entity, ready: Readied, defender: Entity | None, distance: float, situation: Situation, rules: Ruleset
) -> list[tuple[int, str]]:
    weapon, numbers, shots = ready.weapon, rules.attacks, ready.burst or ready.shots
    parts = [(numbers.aimed, "aimed")] if situation.aimed else []
    if weapon.range is not None and distance > weapon.range:
        parts.append((numbers.long_range_per_shot * shots, "long range"))
        if distance > reach(weapon, rules, aimed=False):
            parts = [(numbers.extreme_range_modifier, "extreme range")]

    outmanoeuvres = weapon.melee and attacker.kind == "varan" and defender is not None and defender.kind != "varan"
    if situation.position == "superior" or (situation.position is None and outmanoeuvres):
        parts.append((numbers.superior_position, "superior position"))
    elif situation.position == "inferior":
        parts.append((numbers.inferior_position, "inferior position"))

    # A varan's slots switch and reload by themselves, and so serve its grenades and charges.
    if attacker.kind != "varan" or weapon.mount not in ("slot", "pack", "natural"):
        if situation.switching:
            parts.append((numbers.switching, "switching weapon"))
        if situation.reloading or shots > ready.loaded:
            parts.append((numbers.reloading, "reloading"))
    return parts
