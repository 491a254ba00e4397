"""Whole attacks: the plan, the roll and the damage in one call."""

from collections.abc import Sequence
from typing import TypeVar, Unpack

from neotroops.chance.dice import Dice, merged
from neotroops.common.checks import instance, number, refusal, several
from neotroops.common.value import Record, frozen
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat import mechanics, planning
from neotroops.rules.combat.blow import blow_of
from neotroops.rules.combat.damage import Aftermath, checked_defender, drop_to_zero, take_blows, take_cloud
from neotroops.rules.combat.explosions import Cloud, gathered
from neotroops.rules.combat.firing import Impact, Shot, in_cover, roll_attack, summary
from neotroops.rules.combat.planning import (
    AttackOptions,
    AttackPlan,
    after_firing,
    checked_group,
    checked_plan,
    ready_together,
)
from neotroops.rules.combat.situation import situation_of
from neotroops.rules.converting import in_force, weapon_in_force

T = TypeVar("T")


@frozen
class AttackResult(Record):
    """The attacker and the defender after an attack, and the direct `hits` scored.

    `explosions` were set off on the defender. `impacts` are the weapon's own explosions, with those that struck added
    up. Pass both to `take_blast` for anyone else nearby, including the attacker.
    """

    attacker: Entity
    defender: Entity
    hits: tuple[Hit, ...]
    explosions: tuple[Explosion, ...] = ()
    impacts: tuple[Impact, ...] = ()

    def __str__(self) -> str:
        return f"{summary(self.attacker, self.hits, self.impacts)}: {self.defender}"


@frozen
class GroupAttackResult(Record):
    """As AttackResult, for a group. `explosions` has an entry for each of the `defenders`."""

    attacker: Entity
    defenders: tuple[Entity, ...]
    hits: tuple[Hit, ...]
    explosions: tuple[tuple[Explosion, ...], ...]
    impacts: tuple[Impact, ...] = ()

    def __str__(self) -> str:
        return f"{summary(self.attacker, self.hits, self.impacts)}: {', '.join(map(str, self.defenders))}"


def attack(
    attacker: Entity,
    weapon: str | Weapon,
    defender: Entity,
    *,
    distance: float,
    dice: Dice,
    rules: Ruleset | None = None,
    **options: Unpack[AttackOptions],
) -> AttackResult:
    """Resolve a whole attack: `plan_attack`, which lists the options, then `fire`, then `take_attack`."""
    if not isinstance(defender, Entity):
        raise refusal("defender", "an Entity (for several, use attack_group)", defender)
    plan = checked_plan(attacker, weapon, defender, distance, options, rules)
    return _land(plan.defender or defender, [plan], [roll_attack(plan, instance("dice", dice, Dice))], dice)


def take_attack(entity: Entity, plan: AttackPlan, shot: Shot, *, dice: Dice) -> Aftermath:
    """Apply the `shot` that `fire` rolled from a `plan` to its defender, which may have changed since the plan.

    Dice: `take_hits`; `take_blast` for each explosive that missed; `attacked` mechanics.
    """
    if instance("plan", plan, AttackPlan).group_size > 1:
        raise refusal("plan", "an attack on one defender (for several, use attack_group)", plan)
    _, entity = checked_defender(plan.rules, entity)
    result = _land(entity, [plan], [instance("shot", shot, Shot)], instance("dice", dice, Dice))
    return Aftermath(result.defender, result.explosions)


def volley(
    attacker: Entity,
    weapons: Sequence[str | Weapon],
    defender: Entity,
    *,
    distance: float,
    dice: Dice,
    rules: Ruleset | None = None,
    **options: Unpack[AttackOptions],
) -> AttackResult:
    """Attack with several weapons in one turn, one on each arm, as the ED can. All the warheads that strike add up.

    Dice: every `fire`; the hits of each gun; the warheads that struck; the cloud of each miss; `attacked` mechanics.
    """
    given, (rules, armed) = rules, in_force(rules, attacker, "attacker")
    if not isinstance(weapons, list | tuple) or not weapons:
        raise refusal("weapons", "a list of one or more weapons", weapons)
    attacker, weapons = armed, [weapon_in_force(weapon, attacker, armed) for weapon in weapons]
    _, defender = checked_defender(given, defender, "defender")
    instance("dice", dice, Dice)
    situation, distance = situation_of(options, rules), number("distance", distance, 0)
    plans = []
    for ready in ready_together(attacker, weapons, situation, rules):
        plans.append(planning.plan(attacker, ready, [defender], distance, situation, rules))
        attacker = after_firing(plans[-1])
    return _land(defender, plans, [roll_attack(plan, dice) for plan in plans], dice)


def attack_group(
    attacker: Entity,
    weapon: str | Weapon,
    defenders: Sequence[Entity],
    *,
    distance: float,
    spacing: float = 1,
    dice: Dice,
    rules: Ruleset | None = None,
    **options: Unpack[AttackOptions],
) -> GroupAttackResult:
    """Attack a group, against its highest target value. Pass `dense=True` for rapid fire to count.

    Hits are dealt to the members in turn, and the warheads that strike one member add up. A cloud reaches the others
    at `spacing` metres, or at its scatter if that is more. Dice: `fire`, then each defender's damage in turn.
    """
    group, spacing = checked_group(several("defenders", defenders, Entity), rules), number("spacing", spacing, 0)
    plan = checked_plan(attacker, weapon, group, distance, options, rules)
    shot = roll_attack(plan, instance("dice", dice, Dice))
    struck = [impact.explosion for impact in shot.impacts if not impact.distance]
    on_each = [gathered(tuple(struck[place :: len(group)])) for place in range(len(group))]
    misses = [impact for impact in shot.impacts if impact.distance]
    after = []
    for place, defender in enumerate(group):
        hits = _direct_hits(on_each[place], plan.cover) if struck else dealt_to(shot.hits, place, len(group))
        clouds = [_cloud(blast, spacing, plan) for other, its in enumerate(on_each) if other != place for blast in its]
        clouds += [_cloud(miss.explosion, max(spacing, miss.distance), plan) for miss in misses]
        so_far = _take(defender, hits, clouds, plan, dice)
        after.append(after_attack(so_far, plan.weapon, hits, plan.attacker.name, dice, plan.rules))
    entities, explosions = tuple(it.entity for it in after), tuple(it.explosions for it in after)
    impacts = (*(Impact(blast) for its in on_each for blast in its), *misses)
    return GroupAttackResult(shot.attacker, entities, shot.hits, explosions, impacts)


def dealt_to(hits: Sequence[T], place: int, group_size: int) -> Sequence[T]:
    """One member's share of a burst: every member takes one hit before any takes a second."""
    return hits[place::group_size]


def after_attack(
    so_far: Aftermath, weapon: Weapon, hits: Sequence[Hit], by: str | None, dice: Dice, rules: Ruleset
) -> Aftermath:
    """The last step of every attack on an entity: the `attacked` mechanics."""
    if not (rules.mechanics and so_far.entity.alive):
        return so_far
    entity = mechanics.affected(rules, "attacked", so_far.entity, weapon, tuple(hits), by=by, dice=dice)
    last = Aftermath(entity) if entity.alive else drop_to_zero(entity, dice, rules, by)
    return Aftermath(last.entity, so_far.explosions + last.explosions)


def _land(defender: Entity, plans: Sequence[AttackPlan], shots: Sequence[Shot], dice: Dice) -> AttackResult:
    hits: tuple[Hit, ...] = ()
    struck, covers, misses, clouds = [], [], [], []
    for plan, shot in zip(plans, shots, strict=True):
        if not shot.impacts:
            hits += shot.hits
        for impact in shot.impacts:
            if impact.distance:
                misses.append(impact)
                clouds.append(_cloud(impact.explosion, impact.distance, plan))
            else:
                struck.append(impact.explosion)
                covers.append(plan.cover)
    blasts = gathered(tuple(struck))
    if blasts:
        hits += _direct_hits(blasts, min(covers))
    after = _take(defender, hits, clouds, plans[0], dice)
    for plan, shot in zip(plans, shots, strict=True):
        after = after_attack(after, plan.weapon, shot.hits, plan.attacker.name, dice, plan.rules)
    return AttackResult(shots[-1].attacker, after.entity, hits, after.explosions, (*map(Impact, blasts), *misses))


def _direct_hits(blasts: Sequence[Explosion], cover: int) -> tuple[Hit, ...]:
    return tuple([in_cover(blast.direct_hit, cover) for blast in blasts])


def _cloud(blast: Explosion, distance: float, plan: AttackPlan) -> Cloud:
    return Cloud(blast, distance, plan.cover, plan.tight, plan.attacker.name)


def _take(defender: Entity, hits: Sequence[Hit], clouds: Sequence[Cloud], plan: AttackPlan, dice: Dice) -> Aftermath:
    so_far = take_blows(defender, [blow_of(hit, 0, plan.attacker.name) for hit in hits], dice, plan.rules)
    for cloud in clouds:
        so_far = merged(_take_next_cloud, so_far, cloud, plan.rules, dice=dice)
    return so_far


def _take_next_cloud(so_far: Aftermath, cloud: Cloud, rules: Ruleset, *, dice: Dice) -> Aftermath:
    after = take_cloud(so_far.entity, cloud, dice, rules)
    return Aftermath(after.entity, so_far.explosions + after.explosions)
