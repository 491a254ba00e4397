"""Attributes as they are now, damage counted."""

from functools import cached_property
from typing import Literal

from neotroops.model.condition import Condition
from neotroops.model.item import is_heavy_gun
from neotroops.model.sections import STANDARD_VARANS, AttributeRules
from neotroops.model.stats import Build, HouseRules, Stats

Skill = Literal["melee", "ranged", "thrown"]

HIGHEST_TARGET = 6


class Fighter(Stats):
    """Stats in some condition: as much of an Entity as its attributes depend on."""

    build: Build | None
    house_rules: HouseRules | None
    condition: Condition

    @property
    def alive(self) -> bool:
        """Whether it has hit points left."""
        return self.condition.hit_points > 0

    @cached_property
    def in_action(self) -> bool:
        """Whether it is alive and has not been put out of action."""
        return self.condition.hit_points > 0 and not self.condition.disabled

    @cached_property
    def can_act(self) -> bool:
        """Whether it is in action and able to act. An ordinary creature cannot act while it burns."""
        return self.in_action and not (self.condition.burning and self.kind == "creature" and not self.special)

    @cached_property
    def cloaked(self) -> bool:
        """Whether it has a cloak that is on and working."""
        condition = self.condition
        return self.cloak and not (condition.cloak_off or condition.burning or condition.damage_to("cloak"))


def legs_useless(entity: Fighter, numbers: AttributeRules) -> bool:
    condition = entity.condition
    return condition.leg_wounds >= numbers.useless_at or "legs" in condition.severed


def unburdened(entity: Fighter) -> int:
    """The agility that a varan regains when its last heavy gun has exploded."""
    if entity.build is None:
        return 0
    carried = zip(entity.items, entity.condition.items, strict=True)
    guns = [state.pieces for item, state in carried if is_heavy_gun(item)]
    if not guns or any(guns):
        return 0
    amendments = entity.house_rules.amendments if entity.house_rules else None
    return -((amendments and amendments.varans) or STANDARD_VARANS).heavy_gun_agility


def agility(entity: Fighter, numbers: AttributeRules) -> int:
    level = entity.base_agility + unburdened(entity) + entity.condition.agility_change
    return min(level, numbers.useless_legs_agility) if legs_useless(entity, numbers) else level


def sensors(entity: Fighter, numbers: AttributeRules) -> int:
    condition = entity.condition
    level = entity.base_sensors + condition.sensors_change + condition.head_wounds * numbers.head_wound
    return level + condition.damage_to("sensors") * numbers.damaged_sensors


def pace(entity: Fighter, base: float, numbers: AttributeRules) -> float:
    """What is left of a move."""
    condition = entity.condition
    if not base or legs_useless(entity, numbers):
        return 0
    left = max(0, base + condition.move_change)
    if condition.drive_hits:
        return left * numbers.drive_moves[min(condition.drive_hits, len(numbers.drive_moves)) - 1]
    return left


def attack_modifiers(entity: Fighter, skill: Skill, numbers: AttributeRules) -> list[tuple[int, str]]:
    """Each part of an attack skill, with its reason."""
    condition = entity.condition
    if skill == "melee":
        regained = unburdened(entity)
        base = (entity.base_agility if entity.base_melee is None else entity.base_melee) + regained
        damage = agility(entity, numbers) - entity.base_agility - regained
    else:
        own = entity.base_ranged if skill == "ranged" else entity.base_thrown
        base = entity.base_sensors if own is None else own
        damage = sensors(entity, numbers) - entity.base_sensors
    parts = [(base, skill), (damage, "damage to agility" if skill == "melee" else "damage to sensors")]
    parts.append((entity.base_attacks + condition.attacks_change, "attacks"))
    for arm, wounds in (("left arm", condition.left_arm_wounds), ("right arm", condition.right_arm_wounds)):
        if wounds >= numbers.useless_at or arm in condition.severed:
            parts.append((numbers.useless_arm, f"useless {arm}"))
    return parts


def target_value(
    entity: Fighter, numbers: AttributeRules, *, melee: bool = False, running: bool = False, parrying: bool = False
) -> int:
    if entity.cloak and entity.cloaked:
        target = numbers.cloaked_target
    elif entity.target is not None:
        target = entity.target
    else:
        level = agility(entity, numbers)
        if melee and entity.base_melee is not None:
            level += max(0, entity.base_melee - entity.base_agility)
        target = numbers.lowest_target + len([step for step in numbers.target_steps if level >= step])
        if target > numbers.undodged_target and (running or not free_to_dodge(entity, numbers)):
            target = numbers.undodged_target
    return min(HIGHEST_TARGET, target + numbers.parry * parrying)


def free_to_dodge(entity: Fighter, numbers: AttributeRules) -> bool:
    return entity.can_act and pace(entity, entity.base_move, numbers) > 0
