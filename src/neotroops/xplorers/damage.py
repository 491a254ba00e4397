"""Losing hit points, and getting them back."""

from typing import get_args

from neotroops.chance import Dice
from neotroops.common.checks import instance, whole
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose
from neotroops.common.value import unchecked_copy
from neotroops.xplorers.parts import Repair
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.saves import roll_save
from neotroops.xplorers.unit import Unit, rules_of, systems_of
from neotroops.xplorers.weapon import DamageKind, read_dice


def take_damage(unit: Unit, damage: int, *, kind: DamageKind = "kinetic", rules: Ruleset | None = None) -> Unit:
    """The unit after damage that is not an attack, such as a fall or a fire. Coatings apply, and scale does not."""
    rules = rules_of(rules, unit=unit)
    damage, harm = whole("damage", damage, 0), choose("kind", kind, get_args(DamageKind))
    return wounded(unit, halved(damage) if coating_against(unit, harm, rules) else damage)


def coating_against(unit: Unit, kind: str, rules: Ruleset) -> str | None:
    """The name of a system that halves this kind of damage."""
    return next((system.name for system in systems_of(unit, rules) if kind in system.halves), None)


def halved(damage: int) -> int:
    return (damage + 1) // 2


def wounded(unit: Unit, damage: int) -> Unit:
    """Damage comes off the suit first."""
    on_suit = min(damage, unit.suit_hit_points)
    on_body = min(damage - on_suit, unit.hit_points)
    if not on_suit and not on_body:
        return unit
    was = unit.condition
    return unchecked_copy(
        unit, condition=unchecked_copy(was, damage=was.damage + on_body, suit_damage=was.suit_damage + on_suit)
    )


def note_loss(before: Unit, after: Unit, by: str, dice: Dice) -> None:
    if lost := before.suit_hit_points - after.suit_hit_points:
        text = "loses {lost:suit hit point}, and has {left} left"
        dice.note(text, who=after.name, kind="suit damage", lost=lost, left=after.suit_hit_points, by=by)
    if lost := before.hit_points - after.hit_points:
        text = "loses {lost:hit point}, and " + ("has {left} left" if after.in_action else "is out")
        dice.note(text, who=after.name, kind="damage", lost=lost, left=after.hit_points, by=by)


def repair(unit: Unit, *, dice: Dice, rules: Ruleset | None = None) -> Unit:
    """The unit after one round of its Repair Systems. They repair a machine or a suit, never the wearer.

    Dice: a d20 for the Physique save, then a d3 if it succeeds. Nothing is rolled if the unit is undamaged or out of
    action, or if its systems have shut down. `with_condition(repair_shut_down=False)` restarts them.
    """
    rules = rules_of(rules, unit=unit)
    instance("dice", dice, Dice)
    system = repair_system(unit, rules)
    if system is None:
        raise IllegalActionError(f"{unit.name} has no repair systems")
    part = "suit_damage" if unit.max_suit_hit_points else "damage"
    damage = getattr(unit.condition, part)
    if not damage or not unit.in_action or unit.condition.repair_shut_down:
        return unit
    result = roll_save(unit, "physique", "repair save", _repair_result, system.shuts_down_on, dice=dice, rules=rules)
    if result == "failed":
        return unit
    if result == "shut down":
        dice.note("can repair no more in this fight", who=unit.name, kind="shutdown")
        return unchecked_copy(unit, condition=unchecked_copy(unit.condition, repair_shut_down=True))
    mended = min(damage, max(0, read_dice(system.hit_points).roll(dice, unit.name, "repair")))
    dice.note("repairs {mended:hit point}", who=unit.name, kind="repair", mended=mended)
    return unchecked_copy(unit, condition=unchecked_copy(unit.condition, **{part: damage - mended}))


def repair_system(unit: Unit, rules: Ruleset) -> Repair | None:
    return next((system.repair for system in systems_of(unit, rules) if system.repair), None)


def _repair_result(face: int, needed: int, shuts_down_on: int) -> str:
    if face <= shuts_down_on:
        return "shut down"
    return "made" if face >= needed else "failed"
