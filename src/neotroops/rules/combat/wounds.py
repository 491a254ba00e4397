"""The damage table, and what its results do to the body: armor points, hit points, limbs, head and drive."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from neotroops.chance.dice import Dice
from neotroops.common.names import choose
from neotroops.model.catalogue import Effect, System
from neotroops.model.condition import WOUNDS, in_order
from neotroops.model.entity import Entity, with_condition
from neotroops.model.ruleset import Ruleset
from neotroops.model.tables import DAMAGE_TABLES
from neotroops.rules.combat.blow import Blow


class Harm(NamedTuple):
    """The results that the damage table gave for one hit, added up. `changes` are to attributes, by name."""

    hit_points: int
    wounds: tuple[str, ...] = ()
    equipment: int = 0
    electronics: int = 0
    systems: tuple[System, ...] = ()
    changes: tuple[tuple[str, float], ...] = ()
    ignites: bool = False
    disables: bool = False


def roll_damage_table(entity: Entity, damage: int, dice: Dice, rules: Ruleset) -> Harm:
    """A roll for each point of damage not saved. An ordinary creature has no table, and loses a hit point for each."""
    name = entity.damage_table or DAMAGE_TABLES[entity.kind]
    if name is None:
        return Harm(damage)
    results = dice.pick_many(rules.tables[name], damage, who=entity.name, reason="damage", purpose="damage")
    return _added_up(tuple(rules.effects[result] for result in results))


@lru_cache(maxsize=1024)
def _added_up(effects: tuple[Effect, ...]) -> Harm:
    changes = {name: sum(getattr(it, name) for it in effects) for name in ("agility", "sensors", "attacks", "move")}
    return Harm(
        hit_points=-sum(effect.hit_points for effect in effects),
        wounds=tuple(effect.wound for effect in effects if effect.wound),
        equipment=sum(effect.equipment for effect in effects),
        electronics=sum(effect.electronics for effect in effects),
        systems=tuple(effect.system for effect in effects if effect.system),
        changes=tuple((name, change) for name, change in changes.items() if change),
        ignites=any(effect.ignites for effect in effects),
        disables=any(effect.disables for effect in effects),
    )


def check_damage_table(entity: Entity, rules: Ruleset) -> None:
    """Refuse a table of its own that these rules lack, before any dice are spent on hitting it."""
    if entity.damage_table is not None:
        effects = rules.effects.__contains__
        known = [name for name, table in rules.tables.items() if all(map(effects, table.rows.values()))]
        choose("damage table", entity.damage_table, known)


def spend_armor_point(entity: Entity, harm: Harm, blow: Blow, dice: Dice) -> tuple[Entity, Harm]:
    """The first hit point of each hit is taken from armor points, unless the hit ignores armor.

    Returns the harm that remains. If that is no hit point, there are no wounds either.
    """
    if not harm.hit_points or blow.hit.kind == "electric":
        return entity, harm
    left, remaining = entity.armor_points - 1, harm.hit_points - 1
    dice.note("loses an armor point ({left} left)", who=entity.name, kind="armor point", left=left, by=blow.by)
    harm = harm._replace(hit_points=remaining, wounds=harm.wounds if remaining else ())
    return with_condition(entity, armor_points=left), harm


def lose_hit_points(entity: Entity, lost: int, by: str | None, dice: Dice) -> Entity:
    left = max(0, entity.condition.hit_points - lost)
    dice.note("loses {lost:hit point} ({left} left)", who=entity.name, kind="hit points", lost=lost, left=left, by=by)
    return with_condition(entity, hit_points=left)


def take_wounds(entity: Entity, wounds: Sequence[str], blow: Blow, dice: Dice, rules: Ruleset) -> Entity:
    """All limb results of one directed attack hit the same limb, and two or more could tear it off.

    What a wounded head, a useless limb or a damaged drive costs is in model/attributes.py.
    """
    condition, who = entity.condition, entity.name
    after: dict[str, Any] = {}
    places = ["head"] * wounds.count("head")
    limbs = wounds.count("limb")
    if limbs and blow.directed:
        limb = dice.pick_many(rules.tables["limb"], 1, who=who, reason="the limb", purpose="damage")[0]
        places += [limb] * limbs
        if limbs > 1 and dice.count_at_least(
            1, rules.damage.severs_on, who=who, reason="losing the limb", purpose="damage"
        ):
            after["severed"] = in_order(list({*condition.severed, limb}))
            dice.note("has its {limb} torn off", who=who, kind="severed", limb=limb, by=blow.by)
    elif limbs:
        places += dice.pick_many(rules.tables["limb"], limbs, who=who, reason="the limb", purpose="damage")
    for place in dict.fromkeys(places):
        total = after[WOUNDS[place]] = getattr(condition, WOUNDS[place]) + places.count(place)
        useless = ", now useless" if place != "head" and total >= rules.attributes.useless_at else ""
        text = "is wounded in the {place} ({wounds:wound}" + useless + ")"
        dice.note(text, who=who, kind="wound", place=place, wounds=total, by=blow.by)
    if "drive" in wounds:
        total = after["drive_hits"] = condition.drive_hits + wounds.count("drive")
        dice.note("is hit in the drive ({hits:hit} so far)", who=who, kind="drive", hits=total, by=blow.by)
    return with_condition(entity, **after)


def change_attribute(entity: Entity, name: str, change: float, by: str | None, dice: Dice) -> Entity:
    text = "has its {attribute} changed by {change}"
    dice.note(text, who=entity.name, kind="change", attribute=name, change=change, by=by)
    return with_condition(entity, **{f"{name}_change": getattr(entity.condition, f"{name}_change") + change})


def put_out_of_action(entity: Entity, by: str | None, dice: Dice) -> Entity:
    if not entity.condition.disabled:
        dice.note("is out of action", who=entity.name, kind="disabled", by=by)
    return with_condition(entity, disabled=True)
