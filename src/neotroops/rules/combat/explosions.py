"""Explosions: several in one place, a wreck's, and what a cloud deals. The sizes of clouds are in model/hit.py."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from neotroops.chance.dice import MOST_DICE, Dice
from neotroops.common.checks import several
from neotroops.common.errors import InvalidValueError
from neotroops.common.value import unchecked_copy
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit, tagged
from neotroops.model.ruleset import Ruleset

_BY_WIDTH = ("shaped", "plain", "shrapnel")


class Cloud(NamedTuple):
    """An explosion as it reaches somebody at a `distance` from its centre."""

    blast: Explosion
    distance: float
    cover: int = 0
    tight: bool = False
    by: str | None = None


def hit_from(cloud: Cloud, entity: Entity, dice: Dice, rules: Ruleset) -> Hit | None:
    """All in the area are hit. Beyond it, shrapnel still causes random hits."""
    blast, distance = cloud.blast, cloud.distance
    hit, stray = hit_at(blast, distance, cloud.tight, rules)
    if stray:
        return hit if strays(entity.name, dice, rules) else None
    if hit is not None:
        dice.note("is {distance} m from a {blast}", who=entity.name, kind="blast", blast=blast, distance=distance)
    return hit


def hit_at(blast: Explosion, distance: float, tight: bool, rules: Ruleset) -> tuple[Hit | None, bool]:
    """The hit at a distance, and whether it is stray shrapnel, which must be rolled for."""
    hit = blast.cloud_hit_at(distance, tight=tight, rules=rules)
    if hit is None and 0 < distance <= blast.danger_radius_under(rules):
        return Hit(rules.blasts.stray_power, rules.blasts.stray_damage, tags=blast.tags), True
    return hit, False


def strays(who: str, dice: Dice, rules: Ruleset) -> int:
    target, reason = rules.blasts.stray_target, "being hit by stray shrapnel"
    return dice.count_at_least(1, target, who=who, reason=reason, purpose="scatter")


def metres_thrown(cloud: Cloud, entity: Entity, rules: Ruleset) -> float:
    """Light targets are thrown to the edge of the cloud. An electric discharge has no blast wave."""
    if entity.weight >= rules.blasts.thrown_under or cloud.blast.kind == "electric":
        return 0.0
    return max(0.0, cloud.blast.diameter_under(rules) / 2 - cloud.distance)


def wreck_explosion(entity: Entity, dice: Dice, rules: Ruleset) -> tuple[Explosion, ...]:
    """A destroyed vehicle can explode."""
    if entity.kind != "vehicle":
        return ()
    numbers = rules.damage
    if dice.count_at_least(
        1, numbers.wreck_explodes_on, who=entity.name, reason="the wreck exploding", purpose="damage"
    ):
        return (Explosion(numbers.wreck_power, min(MOST_DICE, numbers.wreck_damage * entity.max_hit_points)),)
    return ()


def combine_explosions(explosions: Sequence[Explosion]) -> Explosion:
    """Add up explosions in one place: all the damage of the largest, half of the second, a third of the third, etc.

    The result has the power, shape and kind of the largest, and the tags of all. Electric explosions do not add up, so
    a list that has one among others is refused.
    """
    # Kind and shape only break ties, so that the order given does not matter.
    ranked = sorted(several("explosions", explosions, Explosion), key=_size, reverse=True)
    if not ranked:
        raise InvalidValueError("there are no explosions to combine")
    if len(ranked) == 1:
        return ranked[0]
    if any(explosion.kind == "electric" for explosion in ranked):
        raise InvalidValueError("electric explosions do not add up; take each one separately")
    whole = math.lcm(*range(1, len(ranked) + 1))
    damage = sum(explosion.damage * whole // place for place, explosion in enumerate(ranked, 1)) // whole
    largest = tagged(ranked[0], [tag for explosion in ranked[1:] for tag in explosion.tags])
    return unchecked_copy(largest, damage=damage) if damage <= MOST_DICE else largest.updated(damage=damage)


@lru_cache(maxsize=1024)
def _combined(explosions: tuple[Explosion, ...]) -> Explosion:
    """The sum, with those of its parts whose clouds it may not contain. Adding an explosion never shrinks a cloud."""
    whole = combine_explosions(explosions)
    parts = {part for it in explosions for part in ((it.damage, it.shape, it.kind), *it.parts)}
    wider = [
        (damage, shape, kind)
        for damage, shape, kind in sorted(parts, reverse=True)
        if _BY_WIDTH.index(shape) > _BY_WIDTH.index(whole.shape) or kind == "flame" != whole.kind
    ]
    return unchecked_copy(whole, parts=tuple(wider))


def gathered(explosions: tuple[Explosion, ...]) -> tuple[Explosion, ...]:
    """The explosions in one place: the sum of those that add up, and then each electric one."""
    if len(explosions) < 2:
        return explosions
    plain = tuple([explosion for explosion in explosions if explosion.kind != "electric"])
    electric = sorted((explosion for explosion in explosions if explosion.kind == "electric"), key=_size, reverse=True)
    return (*([_combined(plain)] if plain else []), *electric)


def _size(explosion: Explosion) -> tuple[int, int, str, str]:
    return explosion.damage, explosion.power, explosion.kind, explosion.shape
