"""What a character does in a fight: whom to attack and how, and how to meet an attack."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from math import comb
from typing import Any

import attrs

from neotroops.aberrant.attacks import AttackPlan, damage_roll, plan_attack
from neotroops.aberrant.character import MOST_ACTIONS, Character, mega_dots
from neotroops.aberrant.defences import defence, maneuvers
from neotroops.aberrant.ruleset import Ruleset
from neotroops.aberrant.traits import Weapon
from neotroops.common.checks import Bonus, Count, Name, instance
from neotroops.common.names import normal
from neotroops.common.value import Record, Value, frozen, unchecked_copy

# An attack that promises fewer levels than this is not worth an action.
_FUTILE = 1e-4
# The points of defence for which it pays to give up an attack, and make the others harder.
_WORTH_AN_ATTACK = 3


@frozen
class Order(Value):
    """One attack in a fight, on a `target` given by name or by its index among the enemies.

    `weapon` names one that the character carries, or an unarmed one of the rules. The rest is as in `attack`.
    """

    weapon: Name
    target: Count | Name = 0
    called_for_damage: Name | Sequence[Name] = attrs.field(default=(), kw_only=True)
    called_for_soak: Name | Sequence[Name] = attrs.field(default=(), kw_only=True)
    pull: Count | None = attrs.field(default=None, kw_only=True)
    difficulty: Bonus = attrs.field(default=0, kw_only=True)
    bonus_dice: Bonus = attrs.field(default=0, kw_only=True)


@frozen
class Situation(Record):
    """What tactics see when a character may attack, or defend.

    `allies` and `enemies` are the others in action, and `waiting` those enemies who have yet to go in this turn.
    `weapons` are those that the character may use. A defender is also told the `attacker` and their `weapon`.
    """

    character: Character
    side: str
    actions_left: int
    weapons: tuple[Weapon, ...]
    allies: tuple[Character, ...]
    enemies: tuple[Character, ...]
    waiting: tuple[Character, ...]
    has_gone: bool
    rules: Ruleset
    attacker: Character | None = None
    weapon: Weapon | None = None


Tactics = Callable[[Situation], Order | None]
Defences = Callable[[Situation], str | None]


def engage(situation: Situation) -> Order | None:
    """The default tactics: attack the enemy with the least health left, with the best weapon and called shot.

    Enemies who cannot be hurt are skipped. The last action is kept if it may be needed for defence.
    """
    character, rules = instance("situation", situation, Situation).character, situation.rules
    last = situation.actions_left == 1 and character.condition.actions > 0
    if last and situation.waiting and _best_defence(situation, 1) != "passive":
        return None
    enemies = sorted(situation.enemies, key=lambda each: each.health_levels - each.damage)
    # Even attacks that cannot hit wear a defence down, for those that follow.
    massed = situation.allies or character.action_reduction >= rules.actions.points_per_penalty
    worn = (
        unchecked_copy(each, condition=unchecked_copy(each.condition, defence_lost=MOST_ACTIONS))
        for each in enemies
        if massed
    )
    for enemy in chain(enemies, worn):
        promise, weapon, call = max(_options(situation, enemy), key=lambda option: option[0], default=(0, "", {}))
        if promise > _FUTILE:
            return Order(weapon, enemy.name, **call)
    return None


def guard(situation: Situation) -> str:
    """The default defence: the best there is. Before the character's go it costs an attack, and must be worth it."""
    if situation.actions_left == 1 and not situation.has_gone:
        return "passive"
    return _best_defence(situation, 1 if situation.has_gone else _WORTH_AN_ATTACK)


def _best_defence(situation: Situation, least_gain: int) -> str:
    """Passive, unless a maneuver does this much better. Only a blow is parried."""
    character, weapon, rules = situation.character, situation.weapon, situation.rules
    blow = weapon is None or normal(weapon.ability) in ("brawl", "melee")
    values = {each: defence(character, each, rules=rules) for each in maneuvers(character) if blow or each != "parry"}
    best = max(values, key=values.__getitem__)
    return best if values[best] - values["passive"] >= least_gain else "passive"


def _options(situation: Situation, enemy: Character) -> Iterator[tuple[float, str, dict[str, Any]]]:
    character, rules = situation.character, situation.rules
    for weapon in situation.weapons:
        plain = plan_attack(character, weapon, enemy, rules=rules)
        mega = mega_dots(character, weapon.attribute) > 0
        yield _promise(plain, mega, enemy, rules), weapon.name, {}
        for name, shot in sorted(rules.called_shots.items()):
            if plain.difficulty + shot.difficulty < plain.pool:
                for_soak = min(shot.soak, plain.soak, plain.adds) > shot.adds
                call: dict[str, Any] = {"called_for_soak" if for_soak else "called_for_damage": name}
                called = plan_attack(character, weapon, enemy, rules=rules, **call)
                yield _promise(called, mega, enemy, rules), weapon.name, call


def _promise(plan: AttackPlan, mega: bool, enemy: Character, rules: Ruleset) -> float:
    """About the mean levels dealt, up to those that fell the enemy. A Mega-Attribute counts as a tenth more dice."""
    chance = (11 - rules.pools.target) / 10
    pool, needed = min(100, plan.pool + (mega and -(-plan.pool // 10))), plan.difficulty + 1
    enough = 1 + enemy.health_levels - enemy.damage + (enemy.armor.health_levels if enemy.armor else 0)
    promise = 0.0
    for successes in range(needed, pool + 1):
        roll = damage_roll(plan, successes - needed, rules)
        automatic = roll.adds + plan.size_levels
        # Even where the mean is no damage, a lucky roll may do some.
        levels = max(roll.dice * chance + automatic, chance**roll.dice * max(0, roll.dice + automatic))
        promise += min(enough, levels) * comb(pool, successes) * chance**successes * (1 - chance) ** (pool - successes)
    return promise
