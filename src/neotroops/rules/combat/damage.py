"""A hit, from the armor save to death and the explosions that it sets off.

To follow one with the rulebook open, start at `take_next_blow` and go on to `_take_damage`. "Armor Save" is in
saves.py, "Varan Damage" in wounds.py and drugs.py, and "Equipment Damage" in equipment.py. What a wound then costs is
in model/attributes.py. Regeneration and the repair of armor points are in rules/varans.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from neotroops.chance.dice import Dice
from neotroops.common.checks import flag, instance, number, several
from neotroops.common.value import Record, frozen
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat import burning, drugs, equipment, explosions, mechanics, saves, wounds
from neotroops.rules.combat.blow import Blow, blow_of
from neotroops.rules.converting import in_force


@frozen
class Aftermath(Record):
    """An `entity` after damage.

    `explosions` were set off on the entity, which has already taken them. Use `take_blast` for anyone nearby.
    `thrown` is how many metres a blast threw the entity, straight away from the centre.
    """

    entity: Entity
    explosions: tuple[Explosion, ...] = ()
    thrown: float = 0


def take_hit(
    entity: Entity,
    hit: Hit,
    *,
    cover: int = 0,
    agility_enhanced: bool = False,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Aftermath:
    """Apply one hit to an entity. Pass `agility_enhanced` for a fall or the like. A dead entity is unchanged.

    Dice, in order: `incoming` mechanics; the save; the damage table for every point; the limb and its severing; where
    each equipment damage strikes, then its effects; electronics; ignition; `damaged` mechanics; the forced dose; a
    wreck's explosion. Each explosion that was set off is then a further hit.
    """
    hits = (instance("hit", hit, Hit),)
    return take_hits(entity, hits, cover=cover, agility_enhanced=agility_enhanced, dice=dice, rules=rules)


def take_hits(
    entity: Entity,
    hits: Sequence[Hit],
    *,
    cover: int = 0,
    agility_enhanced: bool = False,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Aftermath:
    """Apply hits in order, each as in `take_hit`. The better of `cover` and a hit's own cover counts."""
    rules, entity = checked_defender(rules, entity)
    instance("dice", dice, Dice)
    cover, agility_enhanced = saves.checked_cover(cover, rules), flag("agility_enhanced", agility_enhanced)
    blows = [blow_of(hit, cover)._replace(agility_enhanced=agility_enhanced) for hit in several("hits", hits, Hit)]
    for blow in blows:
        saves.checked_cover(blow.cover, rules)
    return take_blows(entity, blows, dice, rules)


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
    """Apply an explosion to an entity at a distance. For a direct hit, use `take_hit` with `blast.direct_hit`.

    Dice: between a shrapnel cloud and its danger radius, one d6 for a stray hit; then as `take_hit`.
    """
    rules, entity = checked_defender(rules, entity)
    instance("dice", dice, Dice)
    distance, cover = number("distance", distance, 0), saves.checked_cover(cover, rules)
    cloud = explosions.Cloud(instance("blast", blast, Explosion), distance, cover, flag("tight", tight))
    return take_cloud(entity, cloud, dice, rules)


def checked_defender(rules: Ruleset | None, entity: Entity, role: str = "entity") -> tuple[Ruleset, Entity]:
    """The checks of every public call that may hurt an entity. The functions below trust their arguments."""
    rules, entity = in_force(rules, entity, role)
    wounds.check_damage_table(entity, rules)
    return rules, entity


def take_cloud(entity: Entity, cloud: explosions.Cloud, dice: Dice, rules: Ruleset) -> Aftermath:
    hit = explosions.hit_from(cloud, entity, dice, rules) if entity.alive else None
    if hit is None:
        return Aftermath(entity)
    after = take_blow(entity, Blow(hit, cloud.cover, directed=False, by=cloud.by), dice, rules)
    thrown = explosions.metres_thrown(cloud, entity, rules)
    if thrown and after.entity.alive:
        dice.note("is thrown {metres} m", who=entity.name, kind="thrown", metres=thrown)
    return Aftermath(after.entity, after.explosions, thrown)


def take_blows(entity: Entity, blows: Sequence[Blow], dice: Dice, rules: Ruleset) -> Aftermath:
    """Multiple hits: each is rolled separately."""
    so_far = Aftermath(entity)
    for blow, alike in groupby(blows):
        so_far = dice.repeat(take_next_blow, so_far, len(list(alike)), (blow, rules))
    return so_far


def take_blow(entity: Entity, blow: Blow, dice: Dice, rules: Ruleset) -> Aftermath:
    return dice.repeat(take_next_blow, Aftermath(entity), 1, (blow, rules))


def take_next_blow(so_far: Aftermath, blow: Blow, rules: Ruleset, *, dice: Dice) -> Aftermath:
    """One more blow: its save, its damage, and then whatever that set off, which may set off more."""
    entity = so_far.entity
    if not entity.condition.hit_points:
        return so_far
    entity, set_off = _save_and_damage(entity, blow, dice, rules)
    if set_off:
        entity, _, set_off = dice.until(_explode_next, _Chain(entity, waiting=set_off), _is_over, (blow.by, rules))
    return so_far if entity is so_far.entity and not set_off else Aftermath(entity, so_far.explosions + set_off)


def past_mechanics(entity: Entity, blow: Blow, dice: Dice, rules: Ruleset) -> tuple[Entity, Blow | None]:
    """The entity, and the blow that reaches its armor, after the `incoming` mechanics."""
    entity, hit = mechanics.intercepted(rules, entity, blow.hit, blow.by, dice)
    if hit is None or not entity.alive:
        return entity, None
    left = blow_of(hit, blow.cover)
    return entity, blow._replace(hit=left.hit, cover=left.cover)


def _save_and_damage(entity: Entity, blow: Blow, dice: Dice, rules: Ruleset) -> tuple[Entity, tuple[Explosion, ...]]:
    if rules.mechanics:
        entity, left = past_mechanics(entity, blow, dice, rules)
        if left is None:
            return (entity, ()) if entity.alive else _at_zero(entity, blow.by, dice, rules)
        blow = left
    damage = saves.unsaved_damage(entity, blow, dice, rules)
    # Electricity, flame and a fire's harm to equipment act whether or not the hit was saved.
    if not damage and blow.hit.kind not in ("electric", "flame") and not blow.extra_equipment_damage:
        return entity, ()
    return _take_damage(entity, blow, damage, dice, rules)


def _take_damage(
    entity: Entity, blow: Blow, damage: int, dice: Dice, rules: Ruleset
) -> tuple[Entity, tuple[Explosion, ...]]:
    """The rulebook's "Varan Damage", for any entity. Returns it, and the explosions set off on it."""
    # The body: the table, the armor point, hit points and wounds.
    harm = wounds.roll_damage_table(entity, damage, dice, rules)
    if entity.condition.armor_points:
        entity, harm = wounds.spend_armor_point(entity, harm, blow, dice)
    # Drugs may yet save a varan that drops to 0 hit points, but not one that drops below.
    doomed = entity.condition.hit_points - harm.hit_points < (0 if entity.kind == "varan" else 1)
    if harm.hit_points:
        entity = wounds.lose_hit_points(entity, harm.hit_points, blow.by, dice)
    if harm.wounds:
        entity = wounds.take_wounds(entity, harm.wounds, blow, dice, rules)
    if harm.systems:
        entity = equipment.damage_systems(entity, harm.systems, blow.by, dice)
    for attribute, change in harm.changes:
        entity = wounds.change_attribute(entity, attribute, change, blow.by, dice)
    if not doomed and (harm.disables or (damage and entity.armor.unarmored)):
        entity = wounds.put_out_of_action(entity, blow.by, dice)

    # Equipment, electronics and fire.
    set_off: tuple[Explosion, ...] = ()
    if count := harm.equipment + blow.extra_equipment_damage:
        entity, set_off = equipment.equipment_damage(entity, count, blow, dice, rules)
    if count := harm.electronics + (blow.hit.kind == "electric"):
        entity = equipment.electronics_damage(entity, count, blow.by, dice, rules)
    if harm.ignites or blow.hit.kind == "flame":
        entity = burning.ignite(entity, blow.by, dice, rules, for_certain=harm.ignites)
    if damage and rules.mechanics:
        entity = mechanics.affected(rules, "damaged", entity, blow.hit, by=blow.by, dice=dice)

    # Drugs must be used at 0 hit points or on a head hit. Only then comes death.
    if entity.kind == "varan" and not doomed and (entity.hit_points == 0 or "head" in harm.wounds):
        entity = drugs.forced_dose(entity, dice, rules)
    if not entity.alive:
        set_off += _die(entity, blow.by, dice, rules)
    return entity, set_off and explosions.gathered(set_off)


def drop_to_zero(entity: Entity, dice: Dice, rules: Ruleset, by: str | None = None) -> Aftermath:
    """What follows when something other than a hit has taken the last hit point."""
    entity, wreck = _at_zero(entity, by, dice, rules)
    return Aftermath(entity, dice.until(_explode_next, _Chain(entity, wreck), _is_over, (by, rules)).exploded)


def _at_zero(entity: Entity, by: str | None, dice: Dice, rules: Ruleset) -> tuple[Entity, tuple[Explosion, ...]]:
    if entity.kind == "varan":
        entity = drugs.forced_dose(entity, dice, rules)
    return entity, () if entity.alive else _die(entity, by, dice, rules)


def _die(entity: Entity, by: str | None, dice: Dice, rules: Ruleset) -> tuple[Explosion, ...]:
    """An entity at 0 hit points dies, or is destroyed. Returns the explosion of its wreck, if there is one."""
    dice.note("is destroyed" if entity.kind == "vehicle" else "dies", who=entity.name, kind="death", by=by)
    return explosions.wreck_explosion(entity, dice, rules)


class _Chain(NamedTuple):
    """Explosions on one entity, each of which it takes as a direct hit."""

    entity: Entity
    waiting: tuple[Explosion, ...]
    exploded: tuple[Explosion, ...] = ()


def _explode_next(chain: _Chain, by: str | None, rules: Ruleset, *, dice: Dice) -> _Chain:
    entity, (blast, *waiting), exploded = chain
    dice.note("is the centre of a {blast}", who=entity.name, kind="explosion", blast=blast)
    if entity.alive:
        entity, set_off = _save_and_damage(entity, Blow(blast.direct_hit, by=by), dice, rules)
        waiting += set_off
    return _Chain(entity, tuple(waiting), (*exploded, blast))


def _is_over(chain: _Chain) -> bool:
    return not chain.waiting
