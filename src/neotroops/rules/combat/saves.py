"""Armor saves."""

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, whole
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.files.house_rules import rules_for
from neotroops.model import attributes
from neotroops.model.catalogue import NO_BONUS, UNARMORED
from neotroops.model.entity import Entity
from neotroops.model.hit import Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.rules.combat.blow import Blow
from neotroops.rules.combat.mechanics import modifiers_from


@frozen
class Save(Record):
    """How many points of a hit were `saved`, and how many are left as `damage`."""

    saved: int
    damage: int


def armor_save(
    hit: Hit, *, armor_bonus: int = 0, cover: int = 0, agility: int = 0, dice: Dice, rules: Ruleset | None = None
) -> Save:
    """Roll the armor save against one hit: a test with a die for each point of damage, against the hit's power.

    Partial `cover` is 1 or 2; if the hit has cover too, the better counts. Give `agility` for a fall or the like.
    Electricity ignores an armor bonus. The defender that a `save` mechanic sees is a base entity with this armor.
    """
    instance("hit", hit, Hit)
    armor_bonus, agility = whole("armor_bonus", armor_bonus), whole("agility", agility)
    rules = rules_for(rules, STANDARD)
    cover = max(checked_cover(cover, rules), checked_cover(hit.cover, rules))
    modifier = {"armor": armor_bonus, "cover": cover, "agility": agility}
    defender = Entity("Defender", armor=unchecked_copy(NO_BONUS, save=armor_bonus)) if rules.mechanics else None
    saved = _saved(defender, hit, modifier, "", instance("dice", dice, Dice), rules)
    return Save(saved, hit.damage - saved)


def checked_cover(cover: object, rules: Ruleset) -> int:
    return whole("cover", cover, 0, rules.attacks.most_cover)


def unsaved_damage(entity: Entity, blow: Blow, dice: Dice, rules: Ruleset) -> int:
    """Each failed armor save is one point of damage. The unarmored save only with cover or agility to help."""
    hit, armor = blow.hit, entity.armor.save
    if entity.armor.unarmored:
        if not blow.cover and not blow.agility_enhanced:
            dice.note("has no armor against a {hit} hit", who=entity.name, kind="unarmored", hit=hit)
            return hit.damage
        armor = min(armor, UNARMORED.save)
    modifier = {"armor": armor}
    if blow.cover:
        modifier["cover"] = blow.cover
    if blow.agility_enhanced:
        modifier["agility"] = attributes.agility(entity, rules.attributes)
    return hit.damage - _saved(entity, hit, modifier, entity.name, dice, rules)


def _saved(defender: Entity | None, hit: Hit, modifier: dict[str, int], who: str, dice: Dice, rules: Ruleset) -> int:
    if hit.kind == "electric":
        modifier = modifier | {"armor": min(modifier["armor"], 0)}
    if rules.mechanics:
        for value, why in modifiers_from(rules, "save", defender, hit):
            modifier = modifier | {why: modifier.get(why, 0) + value}
    reason = ("an armor save of a", hit, "hit")
    return dice.count_at_least(hit.damage, hit.power, modifier=modifier, who=who, reason=reason, purpose="save")
