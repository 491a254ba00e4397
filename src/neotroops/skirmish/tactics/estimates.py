"""What a shot is likely to be worth. The chances come from solving the rules; the weights are rules of thumb."""

from functools import lru_cache, partial

from neotroops.chance.dice import Dice
from neotroops.chance.exact.solver import odds
from neotroops.files.house_rules import per_rules
from neotroops.model.entity import Entity
from neotroops.model.hit import Hit
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.planning import AttackPlan
from neotroops.rules.combat.saves import armor_save
from neotroops.rules.combat.tests import successes

# Larger tests are estimated by scaling one of this size.
_MOST_SOLVED = 12
# About two damage points in three cost a varan or a vehicle a hit point.
_TABLE_TOUGHNESS = 1.5
_UNARMED_WORTH = 0.2


@lru_cache(maxsize=4096)
def mean_successes(count: int, modifier: int, target: int) -> float:
    solved, modifier = min(count, _MOST_SOLVED), max(-_MOST_SOLVED, min(modifier, _MOST_SOLVED))
    return float(odds(partial(successes, count=solved, modifier=modifier, target=target)).mean()) * count / solved


def _unsaved(hit: Hit, armor: int, most: int, rules: Ruleset, *, dice: Dice) -> int:
    return min(most, armor_save(hit, armor_bonus=armor, dice=dice, rules=rules).damage)


@per_rules
def _mean_damage(rules: Ruleset, hit: Hit, armor: int, most: int) -> float:
    solved = hit.updated(damage=min(hit.damage, _MOST_SOLVED))
    mean = float(odds(partial(_unsaved, solved, max(-_MOST_SOLVED, min(armor, _MOST_SOLVED)), most, rules)).mean())
    return min(most, mean * hit.damage / solved.damage)


def toughness(entity: Entity) -> float:
    """The damage points that it takes to put an entity out of action."""
    points = entity.condition.hit_points + entity.condition.armor_points
    if entity.armor.unarmored:
        return 1
    return points if entity.kind == "creature" else points * _TABLE_TOUGHNESS


def harm(hit: Hit, hits: float, entity: Entity, cover: int, rules: Ruleset) -> float:
    """The worth of so many hits on an entity: damage points, with less for each as they near what it can take."""
    tough = toughness(entity)
    damage = hits * _mean_damage(rules, hit, entity.armor.save + cover, int(tough + 0.5))
    return damage * tough / (tough + damage / 2) if damage < 2 * tough else tough


def menace(entity: Entity) -> float:
    return 1 if entity.items else _UNARMED_WORTH


def expected_hits(plan: AttackPlan, rules: Ruleset) -> float:
    hits = mean_successes(plan.shots, plan.modifier, plan.target)
    if plan.dodge is None:
        return hits
    return hits * (1 - mean_successes(1, sum(part.value for part in plan.dodge), rules.dodge.target))
