"""What never changes in an entity, and the stat lines that a ruleset makes entities from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Between, Bonus, Count, Measure, Name, Origin, Positive
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.model.catalogue import NO_BONUS, Armor, BoostUp, Warhead, Weapon
from neotroops.model.item import Gear, Item
from neotroops.model.sections import Armament, AttributeRules, Face, Few, Role, VaranRules
from neotroops.model.tags import Tags, as_tags

MOST_ITEMS = 500
# The width of a person in metres, which is a house value.
PERSON = 0.5


@frozen
class Stats(Value):
    """The fields that an Entity shares with a stat line. Entity's docstring explains them."""

    name: Name
    max_hit_points: Positive = 1
    armor: Armor = NO_BONUS
    kind: Literal["creature", "varan", "vehicle"] = "creature"
    base_agility: Bonus = attrs.field(default=0, alias="agility")
    base_melee: Bonus | None = attrs.field(default=None, alias="melee")
    base_sensors: Bonus = attrs.field(default=0, alias="sensors")
    base_ranged: Bonus | None = attrs.field(default=None, alias="ranged")
    base_thrown: Bonus | None = attrs.field(default=None, alias="thrown")
    base_attacks: Bonus = attrs.field(default=0, alias="attacks")
    base_move: Measure = attrs.field(default=10, alias="move")
    base_run: Measure | None = attrs.field(default=None, alias="run")
    base_jump: Measure = attrs.field(default=2, alias="jump")
    target: Face | None = None
    weight: Measure = 80
    lift: Measure | None = None
    large: bool = False
    flies: bool = False
    cloak: bool = False
    infrared: bool = False
    special: bool = False
    enhanced: bool = False
    weapons_per_turn: Few = 1
    damage_table: Name | None = None
    items: Annotated[Sequence[Item], Between(high=MOST_ITEMS)] = ()
    origin: Origin = "user"
    base_tags: Tags = attrs.field(default=(), alias="tags", converter=as_tags, kw_only=True)
    width: Annotated[float, Between(0.05, 100)] = attrs.field(default=PERSON, kw_only=True)

    def _faults(self) -> Iterator[str | Fault]:
        if len(self.items) > MOST_ITEMS:  # An entity's `weapons` have joined them by now.
            yield Fault(("items",), f"may be {MOST_ITEMS} at most, not {len(self.items):,}")
        holds = None
        for index, item in enumerate(self.items):
            if not item.loaded:
                holds = item.weapon.fires if item.weapon and item.kind == "weapon" else None
            elif item.form != holds:
                yield Fault(("items", index), f"loaded {item.name}s must follow a launcher that fires them")


@frozen
class Build(Value):
    """The choices that a varan was built from, apart from its items. `armor` does not include boost-ups."""

    armament: Armament
    armor: Armor
    boost_ups: Sequence[BoostUp]
    role: Role | None = None
    missions: Count = 0
    weight_variation: Annotated[float, Between(-1, 1)] = 0
    naked_weight: Measure = 0


@frozen
class StatLine(Stats):
    """An entity as a ruleset stores it. It names its weapons and armor, so that it follows changes to them."""

    armor: Armor | Name = NO_BONUS  # type: ignore[assignment]
    weapons: Sequence[Name | Gear] = ()
    build: Build | None = None


@frozen
class Amendments(Value):
    """The entries of a ruleset that entities are made from, where they differ from the standard ones."""

    weapons: Mapping[str, Weapon] = attrs.field(default=Catalog())
    warheads: Mapping[str, Warhead] = attrs.field(default=Catalog())
    armors: Mapping[str, Armor] = attrs.field(default=Catalog())
    boost_ups: Mapping[str, BoostUp] = attrs.field(default=Catalog())
    entities: Mapping[str, StatLine] = attrs.field(default=Catalog())
    varans: VaranRules | None = None


@frozen
class HouseRules(Value):
    """An entity's record of its house rules, from which it can be moved to other rules.

    `amendments` is None in a save of version 1 or 2, which did not record them.
    """

    name: Name
    attributes: AttributeRules
    amendments: Amendments | None = None
