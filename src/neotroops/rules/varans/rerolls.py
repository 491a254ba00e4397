"""Random choices: a table rolled until it gives something allowed, and an even pick."""

from collections.abc import Collection, Sequence

from neotroops.chance.dice import Dice
from neotroops.chance.table import Table
from neotroops.common.errors import InvalidValueError


def pick_among(
    table: Table[str], allowed: Collection[str], *, modifier: int = 0, who: str, reason: str, dice: Dice
) -> str:
    """One of the table's results that are `allowed`. Any other is rolled again."""
    if not allowed:
        raise InvalidValueError(f"the table for {reason} has nothing left that {who} may take")
    return dice.until(_roll, "", allowed.__contains__, (table, modifier, who, reason))


def one_of(choices: Sequence[str], *, who: str, reason: str, dice: Dice) -> str:
    """An even choice, by a die of that many sides. A single choice takes no die."""
    return choices[dice.total(1, len(choices), who=who, reason=reason) - 1] if len(choices) > 1 else choices[0]


def _roll(_: str, table: Table[str], modifier: int, who: str, reason: str, *, dice: Dice) -> str:
    return dice.pick(table, modifier={"reroll": modifier}, who=who, reason=reason)
