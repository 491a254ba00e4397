"""A d20 with bonuses, asked of the dice as a table so that `odds` branches only on what matters."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from neotroops.chance import Dice, Modifier, Table
from neotroops.chance.log import Purpose
from neotroops.chance.modifiers import modifier_of

T = TypeVar("T")
Bonuses = tuple[Modifier, ...]

SIDES = 20


def listed(*bonuses: tuple[int, str]) -> Bonuses:
    """What is added to a d20 and why, with a bonus of 0 shown too."""
    return tuple([modifier_of(*bonus) for bonus in bonuses])


def face_needed(target: int, bonuses: Bonuses) -> int:
    return target - sum([bonus.value for bonus in bonuses])


def roll_d20(
    read: Callable[..., T],
    *terms: int,
    bonuses: Bonuses,
    who: str,
    reason: str,
    purpose: Purpose,
    extra: int = 0,
    dice: Dice,
) -> T:
    """Roll a d20, or the best of `extra` more, and give `read(face, *terms)`. `bonuses` only explain the roll."""
    result: T = dice.pick(
        _table(read, terms), modifier=extra, who=who, reason=reason, purpose=purpose, modifiers=bonuses
    )
    return result


@lru_cache(maxsize=512)
def _table(read: Callable[..., T], terms: tuple[int, ...]) -> Table[T]:
    return Table({face: read(face, *terms) for face in range(1, SIDES + 1)}, sides=SIDES)
