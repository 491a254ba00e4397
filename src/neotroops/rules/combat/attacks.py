"""Whole attacks: plan, fire and damage in a row."""

from collections.abc import Sequence
from typing import Unpack

from neotroops.chance.dice import Dice, merged
from neotroops.common.checks import instance, number, refusal, several
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import counted
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import per_rules
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat.ammo import readied
from neotroops.rules.combat.blow import Blow
from neotroops.rules.combat.damage import Aftermath, take_blow, take_blows, take_cloud
from neotroops.rules.combat.explosions import Cloud
from neotroops.rules.combat.firing import Impact, Shot, roll_attack
from neotroops.rules.combat.planning import AttackOptions, AttackPlan, Defender, after_firing, checked_plan, readied_for


@frozen
class AttackResult(Record):
    """Both sides after an attack, and the direct `hits` scored.

    `explosions` were set off on the defender, and `impacts` are the weapon's own. Their clouds reach anyone else
    nearby, the attacker too, through `take_blast`.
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
    # `odds` and `simulate` make one attack over and over, so the very same frozen arguments are planned once.
    given = (attacker, weapon, defender, distance, rules, *options, *options.values())
    recent, key = _recent_plans(rules_of(rules, attacker, "attacker")), tuple(map(id, given))
    plan, _ = recent.get(key) or (None, None)
    if plan is None or options.get("modifiers") is not None:
        plan = checked_plan(attacker, weapon, defender, distance, options, rules)
        if len(recent) > 100:
            recent.clear()
        recent[key] = plan, given
    shot = roll_attack(plan, instance("dice", dice, Dice))
    after = _land(defender, plan, shot, dice)
    return AttackResult(shot.attacker, after.entity, shot.hits, after.explosions, shot.impacts)


@per_rules
def _recent_plans(rules: Ruleset) -> dict[object, tuple[AttackPlan, object]]:
    return {}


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
    """Several weapons at once, one to an arm, as the ED can. Dice: every `fire`, then the damage of each."""
    rules_of(rules, attacker, "attacker")
    if not isinstance(weapons, list | tuple) or not weapons:
        raise refusal("weapons", "a list of one or more weapons", weapons)
    aims = [(weapon, instance("defender", defender, Entity), distance, options) for weapon in weapons]
    plans = plan_together(attacker, aims, rules)
    shots = [roll_attack(plan, instance("dice", dice, Dice)) for plan in plans]
    result = AttackResult(shots[-1].attacker, defender, ())
    for plan, shot in zip(plans, shots, strict=True):
        after = _land(result.defender, plan, shot, dice)
        hits, impacts = result.hits + shot.hits, result.impacts + shot.impacts
        result = AttackResult(result.attacker, after.entity, hits, result.explosions + after.explosions, impacts)
    return result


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

    Hits go round the group in order. An explosive's cloud reaches those it did not strike at `spacing` metres, or
    at its scatter if that is more. Dice: `fire`, then each defender's damage in turn.
    """
    group, spacing = several("defenders", defenders, Entity), number("spacing", spacing, 0)
    plan = checked_plan(attacker, weapon, group, distance, options, rules)
    shot = roll_attack(plan, instance("dice", dice, Dice))
    after = []
    for place, defender in enumerate(group):
        others = [impact for index, impact in enumerate(shot.impacts) if impact.distance or index % len(group) != place]
        nearby = [Cloud(impact.explosion, max(spacing, impact.distance), plan.cover) for impact in others]
        after.append(_take(defender, dealt(shot.hits, place, len(group)), nearby, plan, dice))
    entities, explosions = tuple(it.entity for it in after), tuple(it.explosions for it in after)
    return GroupAttackResult(shot.attacker, entities, shot.hits, explosions, shot.impacts)


def dealt(hits: tuple[Hit, ...], place: int, group_size: int) -> tuple[Hit, ...]:
    """One member's share of a burst: everyone takes one before anyone takes a second."""
    return hits[place::group_size]


Aim = tuple[str | Weapon, Defender, float, AttackOptions]


def plan_together(attacker: Entity, aims: Sequence[Aim], rules: Ruleset | None) -> list[AttackPlan]:
    """Plans for one turn's weapons, each starting from the ammo that the last leaves."""
    if len(aims) > attacker.weapons_per_turn:
        most = counted(attacker.weapons_per_turn, "weapon")
        raise IllegalActionError(f"{attacker.name} can use {most} a turn, not {len(aims)}")
    plans: list[AttackPlan] = []
    for weapon, defender, distance, options in aims:
        if plans:
            attacker = after_firing(plans[-1])
            weapon = _on_a_free_arm(attacker, weapon, [readied_for(plan).item for plan in plans])
        plans.append(checked_plan(attacker, weapon, defender, distance, options, rules))
    return plans


def _on_a_free_arm(attacker: Entity, weapon: str | Weapon, used: list[int]) -> str:
    indexes, warhead = inventory_of(attacker).weapon(weapon)
    busy = {attacker.items[index].arm for index in used} - {None}
    if free := [index for index in indexes if index not in used and attacker.items[index].arm not in busy]:
        # If none can fire, planning the first says why.
        index = next((index for index in free if not isinstance(readied(attacker, index), str)), free[0])
        return f"{warhead or ''} {inventory_of(attacker).names[index]}".strip()
    name = inventory_of(attacker).names[indexes[0]]
    raise IllegalActionError(f"{attacker.name} cannot add its {name}: it uses each weapon once, and one weapon an arm")


def _land(defender: Entity, plan: AttackPlan, shot: Shot, dice: Dice) -> Aftermath:
    if hit := plan.weapon.hit:
        return take_blow(defender, Blow(hit, plan.cover), dice, plan.rules, times=len(shot.hits))
    misses = [Cloud(impact.explosion, impact.distance, plan.cover) for impact in shot.impacts if impact.distance]
    return _take(defender, shot.hits, misses, plan, dice)


def _take(defender: Entity, hits: Sequence[Hit], clouds: Sequence[Cloud], plan: AttackPlan, dice: Dice) -> Aftermath:
    so_far = take_blows(defender, [Blow(hit, plan.cover) for hit in hits], dice, plan.rules)
    for cloud in clouds:
        so_far = merged(_take_next_cloud, so_far, cloud, plan.rules, dice=dice)
    return so_far


def _take_next_cloud(so_far: Aftermath, cloud: Cloud, rules: Ruleset, *, dice: Dice) -> Aftermath:
    after = take_cloud(so_far.entity, cloud, dice, rules)
    return Aftermath(after.entity, so_far.explosions + after.explosions)
