"""Armor saves."""

from neotroops.chance.dice import Dice
from neotroops.chance.modifiers import explained
from neotroops.common.checks import instance, whole
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import rules_for
from neotroops.model import attributes
from neotroops.model.catalogue import UNARMORED
from neotroops.model.entity import Entity
from neotroops.model.hit import Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD


@frozen
class Save(Record):
    """How many points of a hit were `saved`, and how many are left as `damage`."""

    saved: int
    damage: int


def armor_save(
    hit: Hit, *, armor_bonus: int = 0, cover: int = 0, agility: int = 0, dice: Dice, rules: Ruleset | None = None
) -> Save:
    """Save against one hit: a single test of its damage against its power.

    Partial `cover` is 1 or 2. Give `agility` for a fall or the like. Electricity ignores an armor bonus.
    """
    instance("hit", hit, Hit)
    armor_bonus, agility = whole("armor_bonus", armor_bonus), whole("agility", agility)
    cover = checked_cover(cover, rules_for(rules, STANDARD))
    saved = _saved(hit, armor_bonus, cover, agility, "", instance("dice", dice, Dice))
    return Save(saved, hit.damage - saved)


def checked_cover(cover: object, rules: Ruleset) -> int:
    return whole("cover", cover, 0, rules.attacks.most_cover)


def damage_points(entity: Entity, hit: Hit, cover: int, agility_enhanced: bool, dice: Dice, rules: Ruleset) -> int:
    """The points of a hit that an entity fails to save."""
    armor = entity.armor
    if armor.unarmored and not cover and not agility_enhanced:
        if dice.recording:
            dice.note("has no armor against a {hit} hit", who=entity.name, kind="unarmored", hit=str(hit))
        return hit.damage
    agility = attributes.agility(entity, rules.attributes) if agility_enhanced else 0
    save = min(armor.save, UNARMORED.save) if armor.unarmored else armor.save
    return hit.damage - _saved(hit, save, cover, agility, entity.name, dice)


def _saved(hit: Hit, armor: int, cover: int, agility: int, who: str, dice: Dice) -> int:
    if armor > 0 and hit.kind == "electric":
        armor = 0
    modifier = armor + cover + agility
    if not dice.recording:
        return dice.count_at_least(hit.damage, hit.power, modifier=modifier, who=who, reason="an armor save")
    parts = explained(dice, (armor, "armor"), (cover, "cover"), (agility, "agility"))
    reason = f"an armor save of a {hit} hit"
    return dice.count_at_least(hit.damage, hit.power, modifier=modifier, who=who, reason=reason, modifiers=parts)
