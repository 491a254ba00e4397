"""Scales, damage dice and weapons."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import attrs

from neotroops.chance import Dice
from neotroops.chance.log import Purpose
from neotroops.common.checks import Measure, Name, Positive, refusal
from neotroops.common.errors import Fault
from neotroops.common.names import normal
from neotroops.common.value import Value, frozen

Scale = Literal["personal", "vehicle", "starship"]
DamageKind = Literal["kinetic", "beam", "laser", "plasma", "heat"]

SCALES: tuple[Scale, ...] = get_args(Scale)
RANK = {scale: rank for rank, scale in enumerate(SCALES)}

_NOTATION = re.compile(r"\s*([1-9][0-9]{0,2})?\s*[dD]([1-9][0-9]{0,2})\s*(?:([+-])\s*([0-9]{1,3})\s*)?")


class DamageDice(NamedTuple):
    """Dice to add up, and a flat bonus."""

    dice: int
    sides: int
    bonus: int = 0

    @property
    def most(self) -> int:
        return self.dice * self.sides + self.bonus

    @property
    def mean(self) -> float:
        return self.dice * (self.sides + 1) / 2 + self.bonus

    def times(self, multiplier: int) -> "DamageDice":
        return DamageDice(self.dice * multiplier, self.sides, self.bonus * multiplier)

    def roll(self, dice: Dice, who: str, purpose: Purpose) -> int:
        explained = f"{purpose} ({self})" if self.bonus else purpose
        return dice.total(self.dice, self.sides, who=who, reason=explained, purpose=purpose) + self.bonus

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")


@lru_cache(maxsize=256)
def read_dice(text: str) -> DamageDice:
    """The dice that notation such as "2d6+1" stands for."""
    if not (match := _NOTATION.fullmatch(text)):
        raise refusal("", 'dice such as "d6" or "2d6+1", with numbers up to 999', text)
    return DamageDice(int(match[1] or 1), int(match[2]), int(match[3] + match[4]) if match[3] else 0)


def respelled(text: str) -> str:
    """Dice notation in its one spelling."""
    return str(read_dice(text))


@frozen
class Weapon(Value):
    """A weapon, with `damage` such as "1d6" or "2d6+1".

    Its `scale` is its bearer's by default. "vehicle" on a person makes an anti-vehicle (AV) weapon, and "starship" on a
    vehicle an anti-starship (AS) weapon. `kind` decides which coatings apply. A `handheld` weapon needs hands. `cost`
    is in weapon points. `range` is in metres and applies between units with positions; None is unlimited.
    """

    name: Name
    damage: Name = attrs.field(converter=respelled)
    scale: Scale | None = attrs.field(default=None, kw_only=True)
    kind: DamageKind = attrs.field(default="kinetic", kw_only=True)
    close_combat: bool = attrs.field(default=False, kw_only=True)
    twin_linked: bool = attrs.field(default=False, kw_only=True)
    handheld: bool = attrs.field(default=False, kw_only=True)
    cost: Positive = attrs.field(default=1, kw_only=True)
    range: Measure | None = attrs.field(default=None, kw_only=True)

    def _faults(self) -> Iterator[Fault]:
        if self.close_combat and self.range is not None:
            yield Fault(("range",), "must be left out of a close combat weapon, which has the rules' reach")


def scales_above(weapon: Weapon, bearer: Scale) -> int:
    """How far a weapon is above its bearer's scale: 1 makes it an AV/AS weapon."""
    return RANK[weapon.scale or bearer] - RANK[bearer]


def oversized(weapon: Weapon, bearer: Scale) -> str:
    """Why a bearer of this scale can never use the weapon, or "" if it can."""
    if scales_above(weapon, bearer) < 2:
        return ""
    return f"{weapon.name} is of {weapon.scale} scale, and a {bearer} scale unit can use weapons one scale up at most"


def armament_faults(weapons: Sequence[Weapon], bearer: Scale) -> Iterator[str]:
    """What is wrong with these weapons on any unit of this scale. Two of the same weapon are fine."""
    by_name: dict[str, Weapon] = {}
    for weapon in weapons:
        if by_name.setdefault(normal(weapon.name), weapon) != weapon:
            yield f"two different weapons are named {weapon.name!r}; rename one"
        if reason := oversized(weapon, bearer):
            yield reason
