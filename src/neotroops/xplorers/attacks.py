"""Attacks, within a scale and across scales."""

import math
from collections.abc import Mapping
from typing import Literal

from neotroops.chance import Dice, Modifier
from neotroops.chance.modifiers import situational
from neotroops.common.checks import flag, instance, refusal
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import Record, frozen
from neotroops.xplorers.d20 import SIDES, face_needed, listed, roll_d20
from neotroops.xplorers.damage import coating_against, halved, note_loss, wounded
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.timing import checked_phase, hindrance
from neotroops.xplorers.unit import Unit, rules_of, systems_of
from neotroops.xplorers.weapon import RANK, Weapon, read_dice, scales_above


@frozen
class AttackPlan(Record):
    """The numbers of an attack, before any die is rolled.

    `armor_class` is the defender's AC against this weapon, and `needs` is the lowest face that hits. `target_scale`
    compares the defender with the weapon. `coating` names a system that will halve the damage. `modifiers` are added to
    the d20. `damage` is the dice after scaling. Against a larger target, only a natural 20 rolls them.
    """

    weapon: Weapon
    target_scale: Literal["smaller", "same", "larger"]
    armor_class: int
    needs: int
    coating: str | None
    modifiers: tuple[Modifier, ...]
    damage: str

    def __repr__(self) -> str:
        return f"<AttackPlan {self.weapon.name}: needs {self.needs} against AC {self.armor_class}, for {self.damage}>"


@frozen
class AttackResult(Record):
    """Both units after an attack. `damage` is after scaling and coatings, and before any cap at hit points."""

    attacker: Unit
    defender: Unit
    hit: bool
    critical: bool
    damage: int


def plan_attack(
    attacker: Unit,
    weapon: Weapon | str,
    defender: Unit,
    *,
    moved: bool = False,
    phase: int | None = None,
    modifiers: Mapping[str, int] | None = None,
    rules: Ruleset | None = None,
) -> AttackPlan:
    """The numbers that `attack` would use, without rolling. Raises the same errors as `attack`."""
    rules = rules_of(rules, attacker=attacker, defender=defender)
    if isinstance(weapon, str):
        weapon = attacker.weapon(weapon)
    elif not isinstance(weapon, Weapon):
        raise refusal("weapon", "a Weapon, or the name of one that the attacker has", weapon)
    given = situational(modifiers)
    reason = hindrance(attacker, weapon, checked_phase(phase, rules), flag("moved", moved), rules)
    if reason := reason or out_of_range(attacker, weapon, defender, rules):
        raise IllegalActionError(f"{attacker.name} cannot attack with {weapon.name}: {reason}")

    attribute = "physique" if weapon.close_combat else "agility"
    aids = [(rules.attributes.bonus(getattr(attacker, attribute)), attribute)]
    aids += [(system.attack_bonus, system.name) for system in systems_of(attacker, rules)]
    bonuses = listed((attacker.attack_bonus, "attack bonus"), *[aid for aid in aids if aid[0]], *given)

    armor_class = defender.armor + defender.stealth + rules.attributes.bonus(defender.agility)
    damage, gap = read_dice(weapon.damage), RANK[weapon.scale or attacker.scale] - RANK[defender.scale]
    if gap < 0:
        armor_class += rules.scaling.added_armor
    elif gap > 0:
        damage = damage.times(rules.scaling.damage_multiplier)
        if not (weapon.close_combat and scales_above(weapon, attacker.scale) > 0):
            armor_class -= min(rules.scaling.ignored_armor, max(0, defender.armor - rules.base.unarmored))
    # A natural 1 always misses, and a natural 20 always hits.
    needs = min(SIDES, max(2, face_needed(armor_class, bonuses)))
    coating = coating_against(defender, weapon.kind, rules)
    return AttackPlan(
        weapon, "larger" if gap < 0 else "smaller" if gap else "same", armor_class, needs, coating, bonuses, str(damage)
    )


def out_of_range(attacker: Unit, weapon: Weapon, defender: Unit, rules: Ruleset) -> str:
    """Why the defender is too far off for the weapon, or "" if it is not, or if either has no position."""
    most = rules.field.reach if weapon.close_combat else weapon.range
    if attacker.at is None or defender.at is None or most is None:
        return ""
    apart = round(math.dist((*attacker.at, attacker.altitude), (*defender.at, defender.altitude)), 6)
    limit = "reach" if weapon.close_combat else "range"
    return f"the target is {apart:.6g} m off, and its {limit} is {most:g} m" if apart > most else ""


def attack(
    attacker: Unit,
    weapon: Weapon | str,
    defender: Unit,
    *,
    moved: bool = False,
    phase: int | None = None,
    modifiers: Mapping[str, int] | None = None,
    dice: Dice,
    rules: Ruleset | None = None,
) -> AttackResult:
    """One attack, with any Weapon or with one of the attacker's by name.

    `moved` means that the attacker moves in this action. If `phase` is given, the weapon must be ready in that phase.
    `modifiers` add to the d20, as in `{"long range": -2}`. If both units have positions, the target must be in range.

    Dice: a d20, or two for a twin-linked weapon; then the damage dice, unless the attack misses, glances off a larger
    target, or does its maximum to a smaller one.
    """
    plan = plan_attack(attacker, weapon, defender, moved=moved, phase=phase, modifiers=modifiers, rules=rules)
    return strike(attacker, plan, defender, dice=instance("dice", dice, Dice), rules=rules_of(rules))


def strike(attacker: Unit, plan: AttackPlan, defender: Unit, *, dice: Dice, rules: Ruleset) -> AttackResult:
    """Roll a planned attack."""
    who, weapon = attacker.name, plan.weapon
    reason = f"{weapon.name} at {defender.name}, AC {plan.armor_class}"
    extra = int(weapon.twin_linked)
    roll = roll_d20(
        _attack_roll,
        plan.needs,
        bonuses=plan.modifiers,
        who=who,
        reason=reason,
        purpose="attack",
        extra=extra,
        dice=dice,
    )
    if roll == "miss":
        return AttackResult(attacker, defender, False, False, 0)
    critical = roll == "natural 20"
    if plan.target_scale == "larger" and not critical:
        damage = rules.scaling.glancing_damage
        dice.note("does only {damage} damage to a larger target", who=who, kind="glancing hit", damage=damage)
    elif plan.target_scale == "smaller" and critical:
        damage = max(rules.base.least_damage, read_dice(plan.damage).most)
        dice.note("does the maximum of {damage} to a smaller target", who=who, kind="maximum damage", damage=damage)
    else:
        damage = max(rules.base.least_damage, read_dice(plan.damage).roll(dice, who, "damage"))
    if plan.coating is not None:
        damage = halved(damage)
        text = "halves the damage to {damage} with {system}"
        dice.note(text, who=defender.name, kind="coating", damage=damage, system=plan.coating)
    struck = wounded(defender, damage)
    note_loss(defender, struck, who, dice)
    return AttackResult(attacker, struck, True, critical, damage)


def _attack_roll(face: int, needs: int) -> str:
    if face == SIDES:
        return "natural 20"
    return "hit" if face >= needs else "miss"
