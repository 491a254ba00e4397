"""Explosions at a distance."""

from neotroops.chance.dice import Dice
from neotroops.common.checks import flag, instance, number
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat.damage import Aftermath, suffer
from neotroops.rules.combat.saves import checked_cover
from neotroops.rules.combat.wounds import check_damage_table


def take_blast(
    entity: Entity,
    blast: Explosion,
    *,
    distance: float,
    cover: int = 0,
    tight: bool = False,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Aftermath:
    """Take what an explosion deals at a distance. For a direct hit, use `take_hit` with its `direct_hit`.

    Dice: between a shrapnel cloud and its danger radius, one d6 for a stray hit; then as `take_hit`.
    """
    rules = rules_of(rules, entity)
    instance("dice", dice, Dice)
    check_damage_table(entity, rules)
    distance, cover = number("distance", distance, 0), checked_cover(cover, rules)
    hit = instance("blast", blast, Explosion).cloud_hit_at(distance, tight=flag("tight", tight), rules=rules)
    if not entity.alive:
        return Aftermath(entity)
    numbers, thrown = rules.blasts, 0.0
    if hit is not None:
        if dice.recording:
            text = "is {distance} m from a {blast}"
            dice.note(text, who=entity.name, kind="blast", blast=str(blast), distance=distance)
        # An electric discharge has no blast wave.
        if entity.weight < numbers.thrown_under and blast.kind != "electric":
            thrown = blast.diameter_under(rules) / 2 - distance
    elif blast.shape == "shrapnel" and distance <= blast.danger_radius_under(rules):
        struck = dice.count_at_least(1, numbers.stray_target, who=entity.name, reason="being hit by stray shrapnel")
        hit = Hit(numbers.stray_power, numbers.stray_damage) if struck else None
    if hit is None:
        return Aftermath(entity)
    entity, explosions = suffer((entity, ()), hit, cover, False, False, rules, dice=dice)
    if thrown and entity.alive:
        dice.note("is thrown {metres} m", who=entity.name, kind="thrown", metres=thrown)
    return Aftermath(entity, explosions, thrown)
