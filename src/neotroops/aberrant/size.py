"""Size: each step is about twice the mass."""

from bisect import bisect_left

from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.common.checks import number
from neotroops.files.house_rules import rules_for


def size_for_mass(kilograms: float, *, rules: Ruleset | None = None) -> int:
    """The size of a body of this mass. A human is 0, and a mass on the edge of two bands is in the lower."""
    bands = rules_for(rules, STANDARD).size
    kilograms = number("kilograms", kilograms, 0)
    size = bands.smallest + min(bisect_left(bands.heaviest, kilograms), len(bands.heaviest) - 1)
    heaviest = bands.heaviest[-1]
    while kilograms > heaviest:
        size, heaviest = size + 1, heaviest * 2
    return size


def size_difficulty(attacker: int, target: int, rules: Ruleset) -> int:
    """The larger finds it harder to hit, and the smaller easier."""
    steps = abs(attacker - target) // rules.size.per_difficulty
    return steps if attacker > target else -steps
