"""Soak, the health track and wound penalties."""

from neotroops.aberrant.character import Character, filled_track, fixed, track_length
from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.aberrant.traits import DAMAGE_TYPES, Armor, DamageType
from neotroops.common.checks import instance, whole
from neotroops.common.names import choose
from neotroops.common.value import unchecked_copy
from neotroops.files.house_rules import rules_for


def soak(character: Character, damage_type: DamageType, *, rules: Ruleset | None = None) -> int:
    """Natural soak and armor's, against "bashing", "lethal" or "aggravated" damage."""
    instance("character", character, Character)
    kind, rules = choose("damage type", damage_type, DAMAGE_TYPES), rules_for(rules, STANDARD)
    stamina, armor = fixed(character, "stamina"), character.armor
    natural = {"bashing": stamina, "lethal": stamina // 2, "aggravated": 0}[kind]
    if armor is None:
        return natural
    special = {"bashing": armor.bashing_soak, "aggravated": armor.aggravated_soak}.get(kind)
    return natural + (armor.soak if special is None else special) + _armor_bonus(rules)


def armor_levels(armor: Armor, rules: Ruleset) -> int:
    return armor.health_levels + _armor_bonus(rules)


def _armor_bonus(rules: Ruleset) -> int:
    return rules.damage.extra_dice + rules.damage.extra_adds


def penalty_at(character: Character, damage: int, rules: Ruleset) -> int:
    """The track's penalty at this much damage, before any tolerance of pain. It stops at the last health level."""
    half = (fixed(character, "stamina") + character.resistance) // 2
    damage = min(damage, character.health_levels)
    if rules.wounds.track == "printed":
        return max(0, damage - 1) // max(1, half)
    return damage // (1 + half)


def wound_track(character: Character, *, rules: Ruleset | None = None) -> tuple[int, ...]:
    """The penalty of each health level in turn, before any tolerance of pain."""
    instance("character", character, Character)
    rules = rules_for(rules, STANDARD)
    return tuple(penalty_at(character, damage, rules) for damage in range(1, character.health_levels + 1))


def wound_penalty(character: Character, *, rules: Ruleset | None = None) -> int:
    """The dice that wounds now take from the character's pools, as a number of 0 or more."""
    instance("character", character, Character)
    penalty = penalty_at(character, character.damage, rules_for(rules, STANDARD))
    worse = character.low_pain_tolerance and character.damage > 0
    return max(0, penalty + worse - character.high_pain_tolerance - character.pain_editor)


def take_damage(
    character: Character, levels: int, damage_type: DamageType, *, rules: Ruleset | None = None
) -> Character:
    """The character after one hit's levels, already soaked. Armor's own levels go first. Uses no dice."""
    instance("character", character, Character)
    levels, kind = whole("levels", levels, 0), choose("damage type", damage_type, DAMAGE_TYPES)
    return wounded(character, levels, kind, rules_for(rules, STANDARD))


def wounded(character: Character, levels: int, damage_type: str, rules: Ruleset) -> Character:
    if not levels or not character.alive:
        return character
    condition = character.condition
    if character.armor is not None:
        left = armor_levels(character.armor, rules) - condition.armor_damage
        absorbed = min(levels, max(0, left))
        condition = unchecked_copy(condition, armor_damage=condition.armor_damage + absorbed)
        levels -= absorbed
    if levels:
        filled = filled_track(condition, track_length(character), levels, damage_type)
        safe = max(character.damage, character.health_levels + character.incapacitated_levels)
        turned = min(filled["bashing"], max(0, sum(filled.values()) - safe))
        filled["bashing"] -= turned
        filled["lethal"] += turned
        condition = unchecked_copy(condition, rested=0, **filled)
    return unchecked_copy(character, condition=condition)
