"""The units of mass combat, and how one is derived from its members."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal, Self, TypedDict, Unpack

import attrs

from neotroops.aberrant.attacks import base_damage, weapon_pool
from neotroops.aberrant.character import Character
from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.aberrant.traits import Amount, Dots
from neotroops.common.checks import Between, Bonus, Measure, Name, several
from neotroops.common.errors import InvalidValueError
from neotroops.common.value import Value, frozen, using_earlier
from neotroops.files.house_rules import rules_for

TENTHS = 10


@frozen
class UnitCondition(Value):
    """A unit's `losses`, in tenths of its starting strength, and whether it has left the field."""

    losses: Annotated[int, Between(0, TENTHS)] = 0
    routed: bool = False


class UnitChanges(TypedDict, total=False):
    losses: int
    routed: bool


def _or_own_name(side: str, unit: "Unit") -> str:
    return side or unit.name


@frozen
class Unit(Value):
    """A body of troops. Its `side` is its name unless given, and `ruleset` names the house rules it was built under.

    `mobility` and `power` have no effect, because the source gives no rule for them.
    """

    name: Name
    combat_skill: Amount = 4
    coordination: Dots = 2
    firepower: Annotated[int, Between(0, 3_000)] = 4
    mobility: Measure = 14
    endurance: Amount = 2
    support: Amount = 0
    size: Bonus = 0
    power: Dots = 0
    tech_level: Dots = 0
    morale: Annotated[int, Between(1, 10)] = 5
    side: Name = attrs.field(default="", converter=using_earlier(_or_own_name))
    ruleset: Name | None = None
    condition: UnitCondition = UnitCondition()

    def with_condition(self, **changes: Unpack[UnitChanges]) -> Self:
        """A checked copy in another condition: `with_condition(losses=3)`."""
        return self.updated(condition=self.condition.updated(**changes))

    @property
    def in_action(self) -> bool:
        """Whether the unit can still fight."""
        return self.condition.losses < TENTHS and not self.condition.routed

    @property
    def state(self) -> Literal["fighting", "routed", "destroyed"]:
        """Whether the unit is in action, routed or destroyed."""
        return "fighting" if self.in_action else "destroyed" if self.condition.losses == TENTHS else "routed"


def build_unit(
    name: str,
    members: Sequence[Character],
    *,
    coordination: int,
    endurance: int,
    morale: int = 5,
    support: int = 0,
    tech_level: int = 0,
    side: str | None = None,
    rules: Ruleset | None = None,
) -> Unit:
    """A unit with the traits of those members who are in action. Averages round down.

    Each member fights with their most damaging weapon, or else their fists. Combat skill is the average of those
    pools. Firepower is the average dice + adds of those weapons, or of the heavy ones alone if the unit has any.
    Mobility is the slowest member's, power the average Quantum or Psi, and size that of all the members as one body.
    """
    rules = rules_for(rules, STANDARD)
    able = Counter(member for member in several("members", members, Character) if member.in_action)
    if not able:
        raise InvalidValueError("members: a unit needs at least one member who is in action")
    fists = [rules.weapons["fist"]]
    skill = power = 0
    arms: Counter[int] = Counter()
    heavy_arms: Counter[int] = Counter()
    for member, count in able.items():
        carried = {weapon: sum(base_damage(member, weapon, rules)) for weapon in member.weapons or fists}
        best = max(carried, key=carried.__getitem__)
        skill += count * weapon_pool(member, best, rules)
        power += count * max(member.quantum, member.psi)
        arms[carried[best]] += count
        for weapon, damage in carried.items():
            if weapon.heavy:
                heavy_arms[damage] += count
    leading = heavy_arms or arms
    # Each size is a doubling, so the bulk of the whole is counted in bodies of the smallest size.
    smallest = min(member.size for member in able)
    bulk = sum(count << (member.size - smallest) for member, count in able.items())
    return Unit(
        name,
        combat_skill=skill // able.total(),
        coordination=coordination,
        firepower=sum(damage * count for damage, count in leading.items()) // leading.total(),
        mobility=min(member.movement for member in able),
        endurance=endurance,
        support=support,
        size=smallest + bulk.bit_length() - 1,
        power=power // able.total(),
        tech_level=tech_level,
        morale=morale,
        side=name if side is None else side,
        ruleset=None if rules == STANDARD else rules.name,
    )
