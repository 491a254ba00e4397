"""A person, a suit with its wearer, a vehicle, a mecha or a starship, and its parts as the rules list them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Self, TypedDict, Unpack

import attrs

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import Between, Bonus, Count, Measure, Name, Positive, flag, instance, whole
from neotroops.common.errors import Fault, Faults, IllegalActionError
from neotroops.common.names import choose
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.files.house_rules import rules_for
from neotroops.xplorers.parts import Chassis, System
from neotroops.xplorers.ruleset import STANDARD, Attributes, Ruleset
from neotroops.xplorers.weapon import SCALES, Scale, Weapon, armament_faults

Metres = Annotated[float, Between(-1_000_000, 1_000_000)]
Point = tuple[Metres, Metres]


@frozen
class Condition(Value):
    """The part of a unit that changes in a fight. `known_to` lists the sides that have found it since it last moved."""

    damage: Count = 0
    suit_damage: Count = 0
    repair_shut_down: bool = False
    known_to: Sequence[Name] = ()


class ConditionChanges(TypedDict, total=False):
    hit_points: int
    suit_hit_points: int
    repair_shut_down: bool


@frozen
class Form(Value):
    """The fields of a unit that Transformation Gear exchanges."""

    scale: Scale
    armor: Count
    physique: Positive
    agility: Positive
    chassis: Name | None = None
    speed: Measure | None = None
    hands: bool | None = None


@frozen
class Unit(Value):
    """A person, suit, vehicle, mecha or starship. Use `build` for suits, vehicles and mecha.

    Give `armor_class` as listed, without the Agility bonus. `.armor` returns that number, and `.armor_class` the total.
    `speed` (the move in a round of its own scale) and `save_number` default to those of a person. `ports` are
    cybernetic ports. `build` fills in the fields from `chassis` to `attributes`.

    In a fight with positions, give `at` in metres, or the name of the friend that the unit is `aboard`. `altitude` is
    the height above the plain, for a unit that flies, dives or stands on high ground.
    """

    name: Name
    max_hit_points: Positive = attrs.field(kw_only=True)
    scale: Scale = attrs.field(default="personal", kw_only=True)
    armor: Count = attrs.field(default=10, kw_only=True, alias="armor_class")
    physique: Positive = attrs.field(default=10, kw_only=True)
    agility: Positive = attrs.field(default=10, kw_only=True)
    intelligence: Positive = attrs.field(default=10, kw_only=True)
    attack_bonus: Bonus = attrs.field(default=0, kw_only=True)
    save_number: Positive | None = attrs.field(default=None, kw_only=True)
    speed: Measure | None = attrs.field(default=None, kw_only=True)
    ports: bool = attrs.field(default=False, kw_only=True)
    _hands: bool | None = attrs.field(default=None, kw_only=True, alias="hands")
    weapons: Sequence[Weapon] = attrs.field(default=(), kw_only=True)
    chassis: Name | None = attrs.field(default=None, kw_only=True)
    systems: Mapping[str, Positive] = attrs.field(default=Catalog(), kw_only=True)
    max_suit_hit_points: Count = attrs.field(default=0, kw_only=True)
    stealth: Count = attrs.field(default=0, kw_only=True)
    seats: Count = attrs.field(default=0, kw_only=True)
    other_form: Form | None = attrs.field(default=None, kw_only=True)
    ruleset: Name | None = attrs.field(default=None, kw_only=True)
    # Kept only where house rules changed it, so that `.armor_class` is right without them.
    _attributes: Attributes | None = attrs.field(default=None, kw_only=True, alias="attributes")
    condition: Condition = attrs.field(default=Condition(), kw_only=True)
    at: Point | None = attrs.field(default=None, kw_only=True)
    altitude: Metres = attrs.field(default=0, kw_only=True)
    aboard: Name | None = attrs.field(default=None, kw_only=True)

    def _faults(self) -> Iterator[Fault]:
        for key, most in (("damage", self.max_hit_points), ("suit_damage", self.max_suit_hit_points)):
            if (taken := getattr(self.condition, key)) > most:
                yield Fault(("condition", key), f"must be from 0 to {most}, not {taken}")
        if self.altitude and self.at is None:
            yield Fault(("altitude",), "needs a position: give `at` too")
        bearer = self.scale if self.other_form is None else min(self.scale, self.other_form.scale, key=SCALES.index)
        for fault in armament_faults(self.weapons, bearer):
            yield Fault(("weapons",), fault)

    @property
    def hit_points(self) -> int:
        """The hit points left. In a suit they are the wearer's, and `suit_hit_points` are lost first."""
        return self.max_hit_points - self.condition.damage

    @property
    def suit_hit_points(self) -> int:
        """The hit points that its suit has left, or 0 with no suit."""
        return self.max_suit_hit_points - self.condition.suit_damage

    @property
    def in_action(self) -> bool:
        """Whether it can still fight."""
        return self.condition.damage < self.max_hit_points

    @property
    def armor_class(self) -> int:
        """Armor, stealth and the Agility bonus together: what an attacker of its own scale must reach."""
        return self.armor + self.stealth + (self._attributes or STANDARD.attributes).bonus(self.agility)

    @property
    def hands(self) -> bool:
        """Whether it can use handheld weapons. Unless stated, only a Personal-scale unit can."""
        return self.scale == "personal" if self._hands is None else self._hands

    def weapon(self, name: str) -> Weapon:
        """One of its weapons, by name."""
        by_name = {weapon.name: weapon for weapon in self.weapons}
        return by_name[choose("weapon", name, by_name)]

    def with_condition(self, **changes: Unpack[ConditionChanges]) -> Self:
        """A checked copy with other `hit_points`, `suit_hit_points` or `repair_shut_down`."""
        faults, condition = Faults(), self.condition
        for key, value in changes.items():
            with faults.at():
                match choose("condition", key, ConditionChanges.__annotations__):
                    case "hit_points":
                        most = self.max_hit_points
                        condition = unchecked_copy(condition, damage=most - whole(key, value, 0, most))
                    case "suit_hit_points":
                        most = self.max_suit_hit_points
                        condition = unchecked_copy(condition, suit_damage=most - whole(key, value, 0, most))
                    case _:
                        condition = unchecked_copy(condition, repair_shut_down=flag(key, value))
        faults.raise_any(self.name)
        return unchecked_copy(self, condition=condition)


def rules_of(rules: Ruleset | None, **units: Unit) -> Ruleset:
    """The rules for a call on these units, each given under the name of its argument."""
    for role, unit in units.items():
        instance(role, unit, Unit)
    resolved = rules_for(rules, STANDARD, *[(unit.name, unit.ruleset) for unit in units.values()])
    for unit in units.values():
        # A part that these rules lack must be reported before any dice are used.
        chassis_of(unit, resolved)
        systems_of(unit, resolved)
    return resolved


def chassis_of(unit: Unit, rules: Ruleset) -> Chassis | None:
    return None if unit.chassis is None else look_up("chassis", unit.chassis, rules.chassis)


def systems_of(unit: Unit, rules: Ruleset) -> list[System]:
    # Sorted, since equal units may list their systems in different orders.
    return [look_up("system", name, rules.systems) for name in sorted(unit.systems, key=str.casefold)]


def require_in_action(unit: Unit, doing: str) -> None:
    if not unit.in_action:
        raise IllegalActionError(f"{unit.name} is out of action, and cannot {doing}")
