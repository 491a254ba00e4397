"""Odds the slow and obvious way, to check the solver against."""

from fractions import Fraction
from itertools import product

from neotroops.chance import ScriptedDice
from neotroops.common.errors import NeedDice


def brute_force(fn):
    """The chance of each outcome of `fn(dice=...)`, from running it on every sequence of raw faces.

    Each d6 multiplies the work by six, so keep to about six dice. `fn` must not reroll without bound.
    """
    chances, scripts = {}, [((), 1)]
    while scripts:
        faces, ways = scripts.pop()
        try:
            outcome = fn(dice=ScriptedDice(faces))
        except NeedDice as need:
            longer = product(range(1, need.sides + 1), repeat=need.count)
            scripts += [(faces + more, ways * need.sides**need.count) for more in longer]
        else:
            chances[outcome] = chances.get(outcome, 0) + Fraction(1, ways)
    return chances
