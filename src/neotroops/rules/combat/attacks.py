"""Whole attacks: plan, fire and damage in a row."""

from collections.abc import Sequence
from typing import Unpack

from neotroops.chance.dice import Dice, merged
from neotroops.common.checks import instance, number, refusal, several
from neotroops.common.value import Record, frozen
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat import planning
from neotroops.rules.combat.blow import Blow
from neotroops.rules.combat.damage import Aftermath, rules_for_damage, take_blows, take_cloud
from neotroops.rules.combat.explosions import Cloud, gathered
from neotroops.rules.combat.firing import Impact, Shot, roll_attack
from neotroops.rules.combat.planning import (
    AttackOptions,
    AttackPlan,
    after_firing,
    checked_plan,
    ready_together,
)
from neotroops.rules.combat.situation import situation_of


@frozen
class AttackResult(Record):
    """Both sides after an attack, and the direct `hits` scored.

    `explosions` were set off on the defender, and `impacts` are the weapon's own, those that struck added up.
    Their clouds reach anyone else nearby, the attacker too, through `take_blast`.
    """

    attacker: Entity
    defender: Entity
    hits: tuple[Hit, ...]
    explosions: tuple[Explosion, ...] = ()
    impacts: tuple[Impact, ...] = ()


@frozen
class GroupAttackResult(Record):
    """As AttackResult, for a group. `explosions` has an entry for each of the `defenders`."""

    attacker: Entity
    defenders: tuple[Entity, ...]
    hits: tuple[Hit, ...]
    explosions: tuple[tuple[Explosion, ...], ...]
    impacts: tuple[Impact, ...] = ()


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
    """`plan_attack`, which lists the options; `fire`; `take_hits`; and `take_blast` for each explosive that missed."""
    if not isinstance(defender, Entity):
        raise refusal("defender", "an Entity (for several, use attack_group)", defender)
    plan = checked_plan(attacker, weapon, defender, distance, options, rules)
    return _land(defender, [plan], [roll_attack(plan, instance("dice", dice, Dice))], dice)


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
    """Several weapons at once, one to an arm, as the ED can. All the warheads that strike add up.

    Dice: every `fire`; the hits of each gun; the warheads that struck; the cloud of each that missed.
    """
    given, rules = rules, rules_of(rules, attacker, "attacker")
    if not isinstance(weapons, list | tuple) or not weapons:
        raise refusal("weapons", "a list of one or more weapons", weapons)
    rules_for_damage(given, instance("defender", defender, Entity), dice)
    situation, distance = situation_of(options, rules), number("distance", distance, 0)
    plans = []
    for ready in ready_together(attacker, weapons, situation):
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
    """A burst at a group, against its hardest target value. Pass `dense=True` for rapid fire to count.

    Hits go round the group in order, and the warheads that strike one member add up. A cloud reaches the others at
    `spacing` metres, or at its scatter if that is more. Dice: `fire`, then each defender's damage in turn.
    """
    group, spacing = several("defenders", defenders, Entity), number("spacing", spacing, 0)
    plan = checked_plan(attacker, weapon, group, distance, options, rules)
    shot = roll_attack(plan, instance("dice", dice, Dice))
    struck = [impact.explosion for impact in shot.impacts if not impact.distance]
    on_each = [gathered(tuple(struck[place :: len(group)])) for place in range(len(group))]
    misses = [impact for impact in shot.impacts if impact.distance]
    after = []
    for place, defender in enumerate(group):
        hits = [blast.direct_hit for blast in on_each[place]] if struck else dealt(shot.hits, place, len(group))
        clouds = [_cloud(blast, spacing, plan) for other, its in enumerate(on_each) if other != place for blast in its]
        clouds += [_cloud(miss.explosion, max(spacing, miss.distance), plan) for miss in misses]
        after.append(_take(defender, [_blow(hit, plan) for hit in hits], clouds, dice, plan.rules))
    entities, explosions = tuple(it.entity for it in after), tuple(it.explosions for it in after)
    impacts = (*(Impact(blast) for its in on_each for blast in its), *misses)
    return GroupAttackResult(shot.attacker, entities, shot.hits, explosions, impacts)


def dealt(hits: tuple[Hit, ...], place: int, group_size: int) -> tuple[Hit, ...]:
    """One member's share of a burst: everyone takes one before anyone takes a second."""
    return hits[place::group_size]


def _land(defender: Entity, plans: Sequence[AttackPlan], shots: Sequence[Shot], dice: Dice) -> AttackResult:
    fired = list(zip(plans, shots, strict=True))
    blows = [_blow(hit, plan) for plan, shot in fired if plan.weapon.hit for hit in shot.hits]
    impacts = [(impact, plan) for plan, shot in fired for impact in shot.impacts]
    struck = gathered(tuple(impact.explosion for impact, _ in impacts if not impact.distance))
    if struck:
        least_covered = min((plan for impact, plan in impacts if not impact.distance), key=lambda plan: plan.cover)
        blows += [_blow(blast.direct_hit, least_covered) for blast in struck]
    clouds = [_cloud(impact.explosion, impact.distance, plan) for impact, plan in impacts if impact.distance]
    after = _take(defender, blows, clouds, dice, plans[0].rules)
    went_off = (*map(Impact, struck), *(impact for impact, _ in impacts if impact.distance))
    return AttackResult(shots[-1].attacker, after.entity, tuple(blow.hit for blow in blows), after.explosions, went_off)


def _blow(hit: Hit, plan: AttackPlan) -> Blow:
    return Blow(hit, plan.cover, by=plan.attacker.name)


def _cloud(blast: Explosion, distance: float, plan: AttackPlan) -> Cloud:
    return Cloud(blast, distance, plan.cover, plan.tight, plan.attacker.name)


def _take(defender: Entity, blows: Sequence[Blow], clouds: Sequence[Cloud], dice: Dice, rules: Ruleset) -> Aftermath:
    so_far = take_blows(defender, blows, dice, rules)
    for cloud in clouds:
        so_far = merged(_take_next_cloud, so_far, cloud, rules, dice=dice)
    return so_far


def _take_next_cloud(so_far: Aftermath, cloud: Cloud, rules: Ruleset, *, dice: Dice) -> Aftermath:
    after = take_cloud(so_far.entity, cloud, dice, rules)
    return Aftermath(after.entity, so_far.explosions + after.explosions)
