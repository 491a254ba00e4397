"""What machines are built from: chassis and systems, as the rules list them."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

import attrs

from neotroops.common.checks import Between, Bonus, Count, Measure, Name, Origin, Positive
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.xplorers.weapon import DamageKind, Scale, respelled

Kind = Literal["armor", "vehicle", "mecha", "starship"]
Share = Annotated[float, Between(0, 1)]


@frozen
class Chassis(Value):
    """A suit of armor, or the body of a vehicle, a mecha or a starship.

    For a suit or a mecha, `physique` and `agility` add to the pilot's, and cybernetic ports add `port_bonus` to both.
    For other kinds they are the unit's own scores. Without a `speed`, the unit moves at its pilot's speed. Weapons are
    limited by `arm_mounts` (each for an AV or a twin-linked Personal weapon) or by weapon points, if either is set.
    """

    name: Name
    kind: Kind
    hit_points: Positive
    armor_class: Count
    physique: Bonus
    agility: Bonus
    system_points: Count
    scale: Scale = "vehicle"
    size: Annotated[int, Between(1, 100)] = 1
    speed: Measure | None = None
    flies: bool = False
    port_bonus: Bonus = 0
    environment_bonus: Bonus = 0
    weapon_points: Count | None = None
    arm_weapon_points: Count = 0
    arm_mounts: Count | None = None
    cost: Measure | None = None
    origin: Origin = "user"

    @property
    def humanoid(self) -> bool:
        """Whether it has arms and legs: a suit or a mecha."""
        return self.kind in ("armor", "mecha")

    def _faults(self) -> Iterator[Fault]:
        if (self.kind == "starship") != (self.scale == "starship"):
            yield Fault(("scale",), f'must be "starship" for a starship and for nothing else, not {self.scale!r}')
        for key in () if self.humanoid else ("physique", "agility"):
            if getattr(self, key) < 1:
                yield Fault((key,), f"is a {self.kind}'s own score, so must be 1 or more, not {getattr(self, key)}")


@frozen
class Jump(Value):
    """A jump's limits: a `share` of the move across while rising to `height`, or `straight_up` metres."""

    share: Share
    height: Measure
    straight_up: Measure


@frozen
class Stealth(Value):
    """A bonus to armor class, and the ranges at which sensors find the unit without a roll and with a save."""

    armor_class: Count
    seen_within: Measure
    found_within: Measure


@frozen
class Repair(Value):
    """The dice of `hit_points` that a save restores, and the highest face of that save which shuts the system down."""

    hit_points: Name = attrs.field(converter=respelled)
    shuts_down_on: Annotated[int, Between(0, 19)]


@frozen
class Teleport(Value):
    """A teleporter's range, and its `scatter` in metres for each point by which the save fails."""

    range: Measure
    scatter: Measure


@frozen
class System(Value):
    """Equipment bought with system points. Its effects are data, so house rules can combine them in new systems.

    It costs `points` (`armor_points` in a suit, if given), or any number up to `most_points`, and `fits` some kinds
    of chassis. `bite` makes the unit an animal.
    """

    name: Name
    points: Positive
    most_points: Positive | None = None
    armor_points: Positive | None = None
    fits: Sequence[Kind] = get_args(Kind)
    physique: Bonus = 0
    agility: Bonus = 0
    attack_bonus: Bonus = 0
    maneuver_bonus: Bonus = 0
    armor_per_point: Count = 0
    hit_points_per_point: Count = 0
    mecha_hit_points_per_point: Count | None = None
    seats_per_point: Count = 0
    extra_moves: Count = 0
    crosses: Sequence[Name] = ()
    halves: Sequence[DamageKind] = ()
    sensor_range: Measure | None = None
    jump: Jump | None = None
    stealth: Stealth | None = None
    repair: Repair | None = None
    teleport: Teleport | None = None
    transforms: bool = False
    bite: Name | None = attrs.field(default=None, converter=attrs.converters.optional(respelled))
    origin: Origin = "user"

    def _faults(self) -> Iterator[Fault]:
        if self.most_points is not None and self.most_points < self.points:
            yield Fault(("most_points",), f"must be at least its points, {self.points}, not {self.most_points}")

    def costs(self, kind: Kind) -> range:
        """The points that may be spent on it in a chassis of this kind."""
        least = self.armor_points if kind == "armor" and self.armor_points else self.points
        return range(least, max(least, self.most_points or 0) + 1)
