"""Attributes as they are now, damage counted."""

from typing import TYPE_CHECKING, Literal

from neotroops.model.sections import AttributeRules

if TYPE_CHECKING:
    from neotroops.model.entity import Entity

Skill = Literal["melee", "ranged", "thrown"]

HIGHEST_TARGET = 6


def legs_useless(entity: "Entity", numbers: AttributeRules) -> bool:
    condition = entity.condition
    return condition.leg_wounds >= numbers.useless_at or "legs" in condition.severed


def agility(entity: "Entity", numbers: AttributeRules) -> int:
    level = entity.base_agility + entity.condition.agility_change
    return min(level, numbers.useless_legs_agility) if legs_useless(entity, numbers) else level


def sensors(entity: "Entity", numbers: AttributeRules) -> int:
    condition = entity.condition
    level = entity.base_sensors + condition.sensors_change + condition.head_wounds * numbers.head_wound
    if condition.damaged_systems or condition.lost_systems:
        level += condition.damage_to("sensors") * numbers.damaged_sensors
    return level


def pace(entity: "Entity", base: float, numbers: AttributeRules) -> float:
    """What is left of a move."""
    condition = entity.condition
    if not base or legs_useless(entity, numbers):
        return 0
    left = max(0, base + condition.move_change) if condition.move_change else base
    if condition.drive_hits:
        return left * numbers.drive_moves[min(condition.drive_hits, len(numbers.drive_moves)) - 1]
    return left


def melee(entity: "Entity", numbers: AttributeRules) -> int:
    """The melee attribute alone: a change to agility reaches it."""
    own = 0 if entity.base_melee is None else entity.base_melee - entity.base_agility
    return agility(entity, numbers) + own


def attack_modifiers(entity: "Entity", skill: Skill, numbers: AttributeRules) -> list[tuple[int, str]]:
    """Each part of an attack skill that is not 0, with its reason."""
    condition = entity.condition
    if skill == "melee":
        base = entity.base_agility if entity.base_melee is None else entity.base_melee
        damage = agility(entity, numbers) - entity.base_agility
    else:
        own = entity.base_ranged if skill == "ranged" else entity.base_thrown
        base = entity.base_sensors if own is None else own
        damage = sensors(entity, numbers) - entity.base_sensors
    parts: list[tuple[int, str]] = [(base, skill)] if base else []
    if damage:
        parts.append((damage, "damage to agility" if skill == "melee" else "damage to sensors"))
    if attacks := entity.base_attacks + condition.attacks_change:
        parts.append((attacks, "attacks"))
    if condition.left_arm_wounds or condition.right_arm_wounds or condition.severed:
        for arm, wounds in (("left arm", condition.left_arm_wounds), ("right arm", condition.right_arm_wounds)):
            if wounds >= numbers.useless_at or arm in condition.severed:
                parts.append((numbers.useless_arm, f"useless {arm}"))
    return parts


def target_value(
    entity: "Entity", numbers: AttributeRules, in_melee: bool = False, running: bool = False, parrying: bool = False
) -> int:
    if entity.cloak and entity.cloaked:
        target = numbers.cloaked_target
    elif entity.target is not None:
        target = entity.target
    else:
        level = agility(entity, numbers)
        if in_melee:
            level = max(level, melee(entity, numbers))
        target = numbers.lowest_target
        for step in numbers.target_steps:
            if level >= step:
                target += 1
        if target > numbers.undodged_target and (running or not free_to_dodge(entity, numbers)):
            target = numbers.undodged_target
    if parrying:
        target += numbers.parry
    return target if target < HIGHEST_TARGET else HIGHEST_TARGET


def free_to_dodge(entity: "Entity", numbers: AttributeRules) -> bool:
    return entity.can_act and pace(entity, entity.base_move, numbers) > 0
