"""Hypothesis strategies, for property tests of rules and house rules. Needs the `testing` extra."""

from neotroops.chance.display import MissingExtraError

try:
    import hypothesis  # noqa: F401
except ImportError as error:
    raise MissingExtraError("neotroops.testing needs Hypothesis: install neotroops with its `testing` extra") from error

from neotroops.testing.aberrant import aberrant_characters, aberrant_fights, aberrant_units, aberrant_weapons
from neotroops.testing.arms import explosions, hits, weapons
from neotroops.testing.drawn_dice import dice
from neotroops.testing.fighters import entities, varans
from neotroops.testing.skirmish import battles, orders, scenarios
from neotroops.testing.xplorers import xplorers_fights, xplorers_units, xplorers_weapons

__all__ = [
    "aberrant_characters",
    "aberrant_fights",
    "aberrant_units",
    "aberrant_weapons",
    "battles",
    "dice",
    "entities",
    "explosions",
    "hits",
    "orders",
    "scenarios",
    "varans",
    "weapons",
    "xplorers_fights",
    "xplorers_units",
    "xplorers_weapons",
]
