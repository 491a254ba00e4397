"""The test of an attack, worked out from numbers alone. Plans and forecasts both come from `attack_test`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from neotroops.chance.log import Modifier
from neotroops.chance.modifiers import modifier_of
from neotroops.common.errors import IllegalActionError
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import Readied
from neotroops.rules.combat.dodging import dodge_modifiers, reflexes
from neotroops.rules.combat.situation import Situation

Rapid = Literal["no", "rolled", "average"]


class Skill(NamedTuple):
    """All that a test takes from the attacker: its kind, and the parts of its skill as (value, reason)."""

    kind: str
    parts: tuple[tuple[int, str], ...]


class Target(NamedTuple):
    """All that a test takes from the defender. `reflexes` is None if it is not free to dodge."""

    kind: str
    value: int
    reflexes: int | None
    large: bool


class AttackTest(NamedTuple):
    """The fields of an AttackPlan that decide its dice."""

    shots: int
    target: int
    modifiers: tuple[Modifier, ...]
    cover: int
    rapid: Rapid
    dodge: tuple[Modifier, ...] | None


def skill_for(weapon: Weapon) -> attributes.Skill:
    return "melee" if weapon.melee else "thrown" if weapon.thrown else "ranged"


def skill_of(attacker: Entity, skill: attributes.Skill, rules: Ruleset) -> Skill:
    return Skill(attacker.kind, tuple(attributes.attack_modifiers(attacker, skill, rules.attributes)))


def target_of(defender: Entity, situation: Situation, rules: Ruleset, *, melee: bool, slow: bool) -> Target:
    running, parrying = situation.defender_running, situation.parrying
    value = attributes.target_value(defender, rules.attributes, melee=melee, running=running, parrying=parrying)
    return Target(defender.kind, value, reflexes(defender, rules) if slow else None, defender.large)


def attack_test(
    ready: Readied, skill: Skill, target: Target | None, distance: float, situation: Situation, rules: Ruleset
) -> AttackTest:
    """With no `target`, the attack is on a spot."""
    weapon = ready.weapon
    parts = (*skill.parts, *_modifiers(ready, skill, target, distance, situation, rules), *situation.modifiers)
    modifiers = tuple([modifier_of(value, reason) for value, reason in parts if value])
    rapid: Rapid = "no"
    if situation.dense and target and is_rapid(weapon, large=target.large, outclassed=situation.outclassed):
        rapid = "average" if situation.average else "rolled"
    dodge = dodge_modifiers(target.reflexes, distance, situation, rules) if weapon.slow and target else None
    value = target.value if target else rules.attacks.spot_target
    return AttackTest(ready.shots, value, modifiers, 0 if weapon.melee else situation.cover, rapid, dodge)


def is_rapid(weapon: Weapon, *, large: bool, outclassed: bool) -> bool:
    """Whether a weapon's hits multiply on a member of a dense group."""
    return weapon.rapid and not large and (outclassed or not weapon.melee)


def flies_above(defender: Entity, attacker: Entity) -> bool:
    """Whether the defender is out of the attacker's reach in melee, at any distance."""
    return defender.flies and not attacker.flies


def reach(weapon: Weapon, rules: Ruleset, *, aimed: bool) -> float:
    """The furthest that a weapon can attack."""
    if weapon.range is None:
        return rules.attacks.melee_reach
    if weapon.limited:
        return weapon.range
    return weapon.range * (
        max(rules.attacks.extreme_range, rules.attacks.long_range) if aimed else rules.attacks.long_range
    )


def range_limits(weapons: Sequence[Weapon], rules: Ruleset) -> list[float]:
    """The distances at which the test of some weapon changes, in order."""
    reaches = {reach(weapon, rules, aimed=aimed) for weapon in weapons for aimed in (False, True)}
    return sorted(reaches | {weapon.range for weapon in weapons if weapon.range})


def check_range(weapon: Weapon, distance: float, rules: Ruleset, *, aimed: bool) -> None:
    if aimed and weapon.melee:
        raise IllegalActionError(f"the {weapon.name} is a melee weapon, and cannot be aimed")
    if distance > reach(weapon, rules, aimed=aimed):
        unaimed, furthest = reach(weapon, rules, aimed=False), reach(weapon, rules, aimed=True)
        aiming = f", or {furthest:g} m with one aimed shot" if furthest > unaimed else ""
        raise IllegalActionError(f"{distance:g} m is out of range: the {weapon.name} reaches {unaimed:g} m{aiming}")


def check_melee(weapon: Weapon, attacker: Entity, defender: Entity) -> None:
    if weapon.melee and flies_above(defender, attacker):
        raise IllegalActionError(f"{attacker.name} cannot reach {defender.name} in melee: it flies")


def _modifiers(
    ready: Readied, attacker: Skill, defender: Target | None, distance: float, situation: Situation, rules: Ruleset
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
