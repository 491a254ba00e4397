"""The part of an entity that changes in play."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, TypedDict, TypeVar

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Between, Count, Measure
from neotroops.common.value import Value, frozen
from neotroops.model.catalogue import System
from neotroops.model.item import ItemCondition

T = TypeVar("T", bound=str)

Limb = Literal["left arm", "right arm", "legs"]
Tally = Annotated[int, Between(0)]

WOUNDS = {"head": "head_wounds", "legs": "leg_wounds", "left arm": "left_arm_wounds", "right arm": "right_arm_wounds"}


def in_order(names: Sequence[T]) -> Sequence[T]:
    """For lists whose order means nothing, since equal conditions must compare equal."""
    return tuple(sorted(names))


_NO_COUNTERS: Mapping[str, int] = Catalog()


def _counting(counters: Mapping[str, int]) -> Mapping[str, int]:
    return Catalog(sorted((name, count) for name, count in counters.items() if count)) if counters else _NO_COUNTERS


@frozen
class Condition(Value):
    """An entity's damage, ammo and temporary states.

    `damaged_systems` lists a system once for each level of damage. `lost_systems` and `lost_armor_points` are damage
    that is beyond field repair. The `..._change` fields come from damage effects. `doses` counts the drugs taken in
    this mission, and `dosed` is true if one was taken in this turn. `rested` is the minutes of rest since the last
    regeneration. `items` has one entry for each of the entity's `items`. `cooling` is the number of turns until the
    heat of its attacks is gone. `counters` holds the named numbers of mechanics, apart from those that are 0.
    """

    hit_points: Count
    armor_points: Count = 0
    lost_armor_points: Count = 0
    head_wounds: Tally = 0
    leg_wounds: Tally = 0
    left_arm_wounds: Tally = 0
    right_arm_wounds: Tally = 0
    severed: Sequence[Limb] = attrs.field(default=(), converter=in_order)
    drive_hits: Tally = 0
    damaged_systems: Sequence[System] = attrs.field(default=(), converter=in_order)
    lost_systems: Sequence[System] = attrs.field(default=(), converter=in_order)
    agility_change: int = 0
    sensors_change: int = 0
    attacks_change: int = 0
    move_change: float = 0
    disabled: bool = False
    burning: bool = False
    just_ignited: bool = False
    cloak_off: bool = False
    doses: Tally = 0
    dosed: bool = False
    regenerating: bool = False
    rested: Measure = 0
    items: Sequence[ItemCondition] = ()
    cooling: Tally = 0
    counters: Mapping[str, int] = attrs.field(default=_NO_COUNTERS, converter=_counting)

    def damage_to(self, system: str) -> int:
        """The levels of damage to a system, repairable or not."""
        return self.damaged_systems.count(system) + self.lost_systems.count(system)


class ConditionChanges(TypedDict, total=False):
    """The fields of a Condition, for type checkers."""

    hit_points: int
    armor_points: int
    lost_armor_points: int
    head_wounds: int
    leg_wounds: int
    left_arm_wounds: int
    right_arm_wounds: int
    severed: Sequence[Limb]
    drive_hits: int
    damaged_systems: Sequence[System]
    lost_systems: Sequence[System]
    agility_change: int
    sensors_change: int
    attacks_change: int
    move_change: float
    disabled: bool
    burning: bool
    just_ignited: bool
    cloak_off: bool
    doses: int
    dosed: bool
    regenerating: bool
    rested: float
    items: Sequence[ItemCondition]
    cooling: int
    counters: Mapping[str, int]
