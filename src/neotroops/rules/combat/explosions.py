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


class Cloud(NamedTuple):
    """An explosion as it reaches somebody at a `distance` from its centre."""

    blast: Explosion
    distance: float
    cover: int = 0
    tight: bool = False
    by: str | None = None


def hit_from(cloud: Cloud, entity: Entity, dice: Dice, rules: Ruleset) -> Hit | None:
    """All in the area are hit. Beyond it, shrapnel still causes random hits."""
    blast, distance, numbers = cloud.blast, cloud.distance, rules.blasts
    hit = blast.cloud_hit_at(distance, tight=cloud.tight, rules=rules)
    if hit is not None:
        dice.note("is {distance} m from a {blast}", who=entity.name, kind="blast", blast=blast, distance=distance)
    elif blast.shape == "shrapnel" and distance <= blast.danger_radius_under(rules):
        struck = dice.count_at_least(
            1, numbers.stray_target, who=entity.name, reason="being hit by stray shrapnel", purpose="scatter"
        )
        hit = Hit(numbers.stray_power, numbers.stray_damage, tags=blast.tags) if struck else None
    return hit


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
    """One explosion for several in one place: the largest whole, half the second, a third of the third and so on.

    Power, shape and kind are the largest's, and it has the tags of all. Electric explosions do not add, so they are
    refused among others.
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


# A salvo adds up the same few warheads over and over.
_combined = lru_cache(maxsize=1024)(combine_explosions)


def gathered(explosions: tuple[Explosion, ...]) -> tuple[Explosion, ...]:
    """What goes off together: one explosion, then each electric one."""
    if len(explosions) < 2:
        return explosions
    plain = tuple([explosion for explosion in explosions if explosion.kind != "electric"])
    electric = sorted((explosion for explosion in explosions if explosion.kind == "electric"), key=_size, reverse=True)
    return (*([_combined(plain)] if plain else []), *electric)


def _size(explosion: Explosion) -> tuple[int, int, str, str]:
    return explosion.damage, explosion.power, explosion.kind, explosion.shape
