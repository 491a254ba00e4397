"""A hit from the save to death, and the explosions it sets off."""

from collections.abc import Sequence
from itertools import groupby

from neotroops.chance.dice import MOST_DICE, Dice
from neotroops.common.checks import flag, instance, several
from neotroops.common.value import Record, frozen
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat.cumulative import gathered
from neotroops.rules.combat.drugs import dose
from neotroops.rules.combat.equipment import electronics_damage, equipment_damage
from neotroops.rules.combat.saves import checked_cover, damage_points
from neotroops.rules.combat.wounds import Harm, check_damage_table, inflict, roll_harm

# An entity, and the explosions that hits on it have set off so far.
Struck = tuple[Entity, tuple[Explosion, ...]]


@frozen
class Aftermath(Record):
    """An `entity` after damage.

    It has taken the `explosions` that were set off on it; their clouds are for those nearby, through `take_blast`.
    `thrown` is how many metres a blast hurled it, straight away from the centre.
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
    """Take one hit. A fall or the like is `agility_enhanced`. The dead take no more.

    Dice, in order: the save; the damage table for every point; the limb and its severing; where each equipment
    damage strikes, then its effects; electronics; ignition; the forced dose; a wreck's explosion. Then, as further
    hits, whatever exploded.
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
    """Take hits one after another, each as in `take_hit`."""
    rules = rules_of(rules, entity)
    instance("dice", dice, Dice)
    check_damage_table(entity, rules)
    hits, cover = several("hits", hits, Hit), checked_cover(cover, rules)
    return Aftermath(*suffer_all(entity, hits, cover, flag("agility_enhanced", agility_enhanced), dice, rules))


def suffer_all(entity: Entity, hits: tuple[Hit, ...], cover: int, agile: bool, dice: Dice, rules: Ruleset) -> Struck:
    struck: Struck = (entity, ())
    if hits and hits.count(hits[0]) == len(hits):
        return dice.repeat(suffer, struck, len(hits), (hits[0], cover, agile, True, rules))
    for hit, alike in groupby(hits):
        struck = dice.repeat(suffer, struck, len(list(alike)), (hit, cover, agile, True, rules))
    return struck


def suffer(
    struck: Struck, hit: Hit, cover: int, agile: bool, directed: bool, rules: Ruleset, scorched: int = 0, *, dice: Dice
) -> Struck:
    """One hit and its chain of explosions. `scorched` is extra equipment damage, saved or not."""
    entity = struck[0]
    if not entity.condition.hit_points:
        return struck
    points = damage_points(entity, hit, cover, agile, dice, rules)
    if not points and not scorched and hit.kind != "electric" and hit.kind != "flame":
        return struck
    entity, blasts = _settle(entity, hit, points, directed, scorched, dice, rules)
    if blasts:
        chain: _Chain = (entity, blasts, ())
        entity, _, blasts = dice.until(_detonate, chain, _quiet, (rules,))
    return entity, struck[1] + blasts


def _settle(entity: Entity, hit: Hit, points: int, directed: bool, scorched: int, dice: Dice, rules: Ruleset) -> Struck:
    harm = roll_harm(entity, points, dice, rules)
    entity, left, head_hit = inflict(entity, harm, hit, points, directed, dice, rules)
    blasts: list[Explosion] = []
    if harm.equipment or scorched:
        entity, blasts = equipment_damage(entity, harm.equipment + scorched, hit, dice, rules)
    if shocks := harm.electronics + (hit.kind == "electric"):
        entity = electronics_damage(entity, shocks, dice, rules)
    if hit.kind == "flame" or harm.ignites:
        entity = _ignite(entity, harm, dice, rules)
    if entity.kind == "varan" and left >= 0 and (left == 0 or head_hit) and not entity.condition.dosed:
        entity = dose(entity, dice, rules)
    if not entity.condition.hit_points:
        blasts += _fall(entity, dice, rules)
    return entity, gathered(tuple(blasts)) if blasts else ()


def _ignite(entity: Entity, harm: Harm, dice: Dice, rules: Ruleset) -> Entity:
    if entity.condition.burning:
        return entity
    if not harm.ignites and not dice.count_at_least(1, rules.fire.ignites_on, who=entity.name, reason="catching fire"):
        return entity
    dice.note("catches fire", who=entity.name, kind="ignited")
    return entity._but(burning=True, just_ignited=True)


def _fall(entity: Entity, dice: Dice, rules: Ruleset) -> list[Explosion]:
    if entity.kind != "vehicle":
        dice.note("dies", who=entity.name, kind="death")
        return []
    dice.note("is destroyed", who=entity.name, kind="death")
    numbers = rules.damage
    if dice.count_at_least(1, numbers.wreck_explodes_on, who=entity.name, reason="the wreck exploding"):
        return [Explosion(numbers.wreck_power, min(MOST_DICE, numbers.wreck_damage * entity.max_hit_points))]
    return []


# An entity, the explosions still to go off on it, and those that have.
_Chain = tuple[Entity, tuple[Explosion, ...], tuple[Explosion, ...]]


def _detonate(chain: _Chain, rules: Ruleset, *, dice: Dice) -> _Chain:
    entity, (blast, *waiting), gone = chain
    if dice.recording:
        dice.note("is the centre of a {blast}", who=entity.name, kind="explosion", blast=str(blast))
    more: tuple[Explosion, ...] = ()
    if entity.alive:
        hit = blast.direct_hit
        entity, more = _settle(entity, hit, damage_points(entity, hit, 0, False, dice, rules), True, 0, dice, rules)
    return entity, (*waiting, *more), (*gone, blast)


def _quiet(chain: _Chain) -> bool:
    return not chain[1]
