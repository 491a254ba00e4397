"""Whole attacks: plan, fire and damage in a row."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Unpack

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, number, refusal, several
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import counted
from neotroops.common.value import Record, frozen
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat.ammo import readied
from neotroops.rules.combat.blasts import take_blast
from neotroops.rules.combat.damage import Struck, suffer_all
from neotroops.rules.combat.firing import Impact, Shot, fire
from neotroops.rules.combat.planning import AttackOptions, AttackPlan, plan_attack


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
    if type(defender) is not Entity:
        raise refusal("defender", "an Entity (for several, use attack_group)", defender)
    try:
        plan = _recent_plan(attacker, weapon, defender, distance, rules, **options)
    except TypeError:  # Something cannot be hashed, such as a dict of modifiers.
        plan = plan_attack(attacker, weapon, defender, distance=distance, rules=rules, **options)
    shot = fire(plan, dice=dice)
    defender, explosions = _land(plan, shot, defender, dice)
    return AttackResult(shot.attacker, defender, shot.hits, explosions, shot.impacts)


@lru_cache(maxsize=256, typed=True)
def _recent_plan(
    attacker: Entity, weapon: str | Weapon, defender: Entity, distance: float, rules: Ruleset | None, **options: Any
) -> AttackPlan:
    """`odds` and `simulate` make the same attack over and over, and its plan takes no dice."""
    return plan_attack(attacker, weapon, defender, distance=distance, rules=rules, **options)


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
    shots = [fire(plan, dice=dice) for plan in plans]
    result = AttackResult(shots[-1].attacker, defender, ())
    for plan, shot in zip(plans, shots, strict=True):
        defender, explosions = _land(plan, shot, defender, dice)
        hits, impacts = result.hits + shot.hits, result.impacts + shot.impacts
        result = AttackResult(result.attacker, defender, hits, result.explosions + explosions, impacts)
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
    plan = plan_attack(attacker, weapon, group, distance=distance, rules=rules, **options)
    shot = fire(plan, dice=dice)
    after = []
    for place, defender in enumerate(group):
        others = [impact for index, impact in enumerate(shot.impacts) if impact.distance or index % len(group) != place]
        clouds = tuple((impact.explosion, max(spacing, impact.distance)) for impact in others)
        struck = suffer_all(defender, dealt(shot.hits, place, len(group)), plan.cover, False, dice, plan._rules)
        after.append(_clouds(struck, clouds, plan, dice))
    entities, explosions = zip(*after, strict=True)
    return GroupAttackResult(shot.attacker, entities, shot.hits, explosions, shot.impacts)


def dealt(hits: tuple[Hit, ...], place: int, group_size: int) -> tuple[Hit, ...]:
    """One member's share of a burst: everyone takes one before anyone takes a second."""
    return hits[place::group_size]


Aim = tuple[str | Weapon, Entity | Sequence[Entity] | None, float, AttackOptions]


def plan_together(attacker: Entity, aims: Sequence[Aim], rules: Ruleset | None) -> list[AttackPlan]:
    """Plans for one turn's weapons, each starting from the ammo that the last leaves."""
    if len(aims) > attacker.weapons_per_turn:
        most = counted(attacker.weapons_per_turn, "weapon")
        raise IllegalActionError(f"{attacker.name} can use {most} a turn, not {len(aims)}")
    plans: list[AttackPlan] = []
    for weapon, defender, distance, options in aims:
        if plans:
            attacker = plans[-1]._spent()
            weapon = _on_a_free_arm(attacker, weapon, [plan._ready.item for plan in plans])
        plans.append(plan_attack(attacker, weapon, defender, distance=distance, rules=rules, **options))
    return plans


def _on_a_free_arm(attacker: Entity, weapon: str | Weapon, used: list[int]) -> str:
    indexes, warhead = attacker._inventory.weapon(weapon)
    busy = {attacker.items[index].arm for index in used} - {None}
    if free := [index for index in indexes if index not in used and attacker.items[index].arm not in busy]:
        # If none can fire, planning the first says why.
        index = next((index for index in free if not isinstance(readied(attacker, index), str)), free[0])
        return f"{warhead or ''} {attacker._inventory.names[index]}".strip()
    name = attacker._inventory.names[indexes[0]]
    raise IllegalActionError(f"{attacker.name} cannot add its {name}: it uses each weapon once, and one weapon an arm")


def _land(plan: AttackPlan, shot: Shot, defender: Entity, dice: Dice) -> Struck:
    struck = suffer_all(defender, shot.hits, plan.cover, False, dice, plan._rules)
    if not shot.impacts:
        return struck
    return _clouds(struck, tuple((each.explosion, each.distance) for each in shot.impacts if each.distance), plan, dice)


def _clouds(struck: Struck, clouds: tuple[tuple[Explosion, float], ...], plan: AttackPlan, dice: Dice) -> Struck:
    for explosion, distance in clouds:
        # A loop of one step, so that `odds` merges what the cloud can do and works it out once.
        struck = dice.repeat(_cloud, struck, 1, (explosion, distance, plan.cover, plan._rules))
    return struck


def _cloud(struck: Struck, explosion: Explosion, distance: float, cover: int, rules: Ruleset, *, dice: Dice) -> Struck:
    after = take_blast(struck[0], explosion, distance=distance, cover=cover, dice=dice, rules=rules)
    return after.entity, struck[1] + after.explosions
