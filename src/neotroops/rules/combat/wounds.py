"""What the damage table does to the body: armor points, hit points, limbs, head and drive."""

from functools import lru_cache
from typing import Any, NamedTuple

from neotroops.chance.dice import Dice
from neotroops.common.names import choose
from neotroops.common.value import with_part
from neotroops.model.condition import WOUNDS
from neotroops.model.entity import Entity
from neotroops.model.hit import Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.tables import DAMAGE_TABLES

_CHANGES = ("agility", "sensors", "attacks", "move")


class Harm(NamedTuple):
    """The effects of one hit, added up."""

    hit_points: int
    wounds: tuple[str, ...] = ()
    equipment: int = 0
    electronics: int = 0
    systems: tuple[str, ...] = ()
    changes: tuple[tuple[str, float], ...] = ()
    ignites: bool = False
    disables: bool = False


def roll_harm(entity: Entity, points: int, dice: Dice, rules: Ruleset) -> Harm:
    name = entity.damage_table or DAMAGE_TABLES[entity.kind]
    if name is None:
        return _plain_harm(points)
    return _added_up(dice.pick_many(rules.tables[name], points, who=entity.name, reason="damage"), rules)


def check_damage_table(entity: Entity, rules: Ruleset) -> None:
    """Refuse a table of its own that these rules lack, before any dice are spent on hitting it."""
    if entity.damage_table is not None:
        choose("damage table", entity.damage_table, _damage_tables(rules))


@lru_cache(maxsize=16)
def _damage_tables(rules: Ruleset) -> tuple[str, ...]:
    return tuple(
        name for name, table in rules.tables.items() if all(row in rules.effects for row in table.rows.values())
    )


_plain_harm = lru_cache(maxsize=64)(Harm)


@lru_cache(maxsize=4096)
def _added_up(names: tuple[str, ...], rules: Ruleset) -> Harm:
    effects = [rules.effects[name] for name in names]
    changes = ((name, sum(getattr(effect, name) for effect in effects)) for name in _CHANGES)
    return Harm(
        -sum(effect.hit_points for effect in effects),
        tuple(effect.wound for effect in effects if effect.wound),
        sum(effect.equipment for effect in effects),
        sum(effect.electronics for effect in effects),
        tuple(effect.system for effect in effects if effect.system),
        tuple(change for change in changes if change[1]),
        any(effect.ignites for effect in effects),
        any(effect.disables for effect in effects),
    )


def inflict(
    entity: Entity, harm: Harm, hit: Hit, points: int, directed: bool, dice: Dice, rules: Ruleset
) -> tuple[Entity, int, bool]:
    """The entity, its hit points left even if below 0, and whether it took a head wound."""
    condition, who = entity.condition, entity.name
    loss, wounds = harm.hit_points, harm.wounds
    changes: dict[str, Any] = {}
    if loss and condition.armor_points and hit.kind != "electric":
        loss -= 1
        wounds = wounds if loss else ()
        armor = changes["armor_points"] = condition.armor_points - 1
        dice.note("loses an armor point ({left} left)", who=who, kind="armor point", left=armor)
    left = condition.hit_points - loss
    if loss:
        kept = changes["hit_points"] = left if left > 0 else 0
        if dice.recording:
            dice.note("loses {lost:hit point} ({left} left)", who=who, kind="hit points", lost=loss, left=kept)
    if wounds:
        changes |= _wounded(entity, wounds, directed, dice, rules)
    if harm.systems:
        changes["damaged_systems"] = systems_damaged(entity, harm.systems, dice)
    for name, change in harm.changes:
        changes[f"{name}_change"] = getattr(condition, f"{name}_change") + change
        dice.note("has its {attribute} changed by {change}", who=who, kind="change", attribute=name, change=change)
    if (harm.disables or (points and entity.armor.unarmored)) and not condition.disabled:
        # At 0 hit points a varan may yet be saved by its drugs.
        least = 0 if entity.kind == "varan" else 1
        if left >= least:
            changes["disabled"] = True
            dice.note("is out of action", who=who, kind="disabled")
    return with_part(entity, "condition", changes) if changes else entity, left, "head" in wounds


def systems_damaged(entity: Entity, systems: tuple[str, ...], dice: Dice) -> tuple[str, ...]:
    if dice.recording:
        for system in systems:
            dice.note("takes damage to its {system}", who=entity.name, kind="system", system=system)
    return tuple(sorted((*entity.condition.damaged_systems, *systems)))


def _wounded(entity: Entity, wounds: tuple[str, ...], directed: bool, dice: Dice, rules: Ruleset) -> dict[str, Any]:
    condition, who = entity.condition, entity.name
    changes: dict[str, Any] = {}
    places = ("head",) * wounds.count("head")
    if limbs := wounds.count("limb"):
        struck = dice.pick_many(rules.tables["limb"], 1 if directed else limbs, who=who, reason="the limb")
        places += struck * limbs if directed else struck
        if directed and limbs > 1 and dice.count_at_least(1, rules.damage.severs_on, who=who, reason="losing the limb"):
            changes["severed"] = tuple(sorted({*condition.severed, struck[0]}))
            dice.note("has its {limb} torn off", who=who, kind="severed", limb=struck[0])
    for place in dict.fromkeys(places):
        total = changes[WOUNDS[place]] = getattr(condition, WOUNDS[place]) + places.count(place)
        if dice.recording:
            useless = ", now useless" if place != "head" and total >= rules.attributes.useless_at else ""
            text = "is wounded in the {place} ({wounds:wound}" + useless + ")"
            dice.note(text, who=who, kind="wound", place=place, wounds=total)
    if drives := wounds.count("drive"):
        total = changes["drive_hits"] = condition.drive_hits + drives
        dice.note("is hit in the drive ({hits:hit} so far)", who=who, kind="drive", hits=total)
    return changes
