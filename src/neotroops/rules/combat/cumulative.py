"""Explosions in one place."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from neotroops.common.checks import several
from neotroops.common.errors import InvalidValueError
from neotroops.model.hit import Explosion


def combine_explosions(explosions: Sequence[Explosion]) -> Explosion:
    """One explosion for several in one place: the largest whole, half the second, a third of the third and so on.

    Power, shape and kind are the largest's. Electric explosions do not add, so they are refused among others.
    """
    # Kind and shape only break ties, so that the order given does not matter.
    ranked = sorted(several("explosions", explosions, Explosion), key=_size, reverse=True)
    if not ranked:
        raise InvalidValueError("there are no explosions to combine")
    if len(ranked) == 1:
        return ranked[0]
    if any(explosion.kind == "electric" for explosion in ranked):
        raise InvalidValueError("electric explosions do not add up; take each one separately")
    damage = sum(Fraction(explosion.damage, place) for place, explosion in enumerate(ranked, 1))
    return ranked[0].updated(damage=math.floor(damage))


@lru_cache(maxsize=1024)
def gathered(explosions: tuple[Explosion, ...]) -> tuple[Explosion, ...]:
    """What goes off together: one explosion, then each electric one."""
    plain = [explosion for explosion in explosions if explosion.kind != "electric"]
    electric = sorted((explosion for explosion in explosions if explosion.kind == "electric"), key=_size, reverse=True)
    return (*([combine_explosions(plain)] if plain else []), *electric)


def _size(explosion: Explosion) -> tuple[int, int, str, str]:
    return explosion.damage, explosion.power, explosion.kind, explosion.shape
