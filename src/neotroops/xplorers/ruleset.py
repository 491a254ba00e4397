"""Every table and tunable number of the game."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Literal

from neotroops.chance import Table
from neotroops.common.checks import Between, Bonus, Count, Measure, Name, Origin, Positive
from neotroops.common.errors import Fault
from neotroops.common.names import unknown
from neotroops.common.value import Value, frozen
from neotroops.files.house_rules import Rules, load_over, rules_for
from neotroops.files.reading import Path, export_shipped, shipped_data
from neotroops.files.structuring import structure
from neotroops.xplorers.parts import Chassis, Share, System

Direction = Literal["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]

_DATA = "xplorers.toml"
_SHIPPED = shipped_data(_DATA)


@frozen
class Base(Value):
    """What the mecha rules assume from the core book."""

    unarmored: Count
    save_number: Positive
    speed: Measure
    pilot_hit_points: Positive
    least_damage: Count
    origin: Origin = "user"


@frozen
class Attributes(Value):
    """Attribute bonuses, as pairs of the lowest score that earns a bonus and that bonus."""

    bonuses: Sequence[tuple[Positive, Bonus]]
    origin: Origin = "user"

    def _faults(self) -> Iterator[Fault]:
        scores = [score for score, _ in self.bonuses]
        if scores[:1] != [1] or any(low >= high for low, high in pairwise(scores)):
            yield Fault(("bonuses",), f"must have scores that start at 1 and rise, not {scores}")

    def bonus(self, score: int) -> int:
        """The bonus of one score."""
        return next((bonus for lowest, bonus in reversed(self.bonuses) if score >= lowest), self.bonuses[0][1])


@frozen
class Scaling(Value):
    """How often the smaller scales act in a Starship round, and what happens to attacks between scales."""

    personal_actions: Annotated[int, Between(1, 100)]
    vehicle_actions: Annotated[int, Between(1, 100)]
    ignored_armor: Count
    damage_multiplier: Annotated[int, Between(1, 10)]
    added_armor: Count
    glancing_damage: Count
    origin: Origin = "user"

    def _faults(self) -> Iterator[Fault]:
        if self.personal_actions % self.vehicle_actions:
            wanted = f"a multiple of vehicle_actions, {self.vehicle_actions}"
            yield Fault(("personal_actions",), f"must be {wanted}, not {self.personal_actions}")


@frozen
class Campaign(Value):
    """The scale of round in which a Vehicle-scale suit moves."""

    overlord_pace: Literal["personal", "vehicle"]
    origin: Origin = "user"


@frozen
class Terrain(Value):
    """The share of its move that a unit keeps in each terrain, with no system to cross it."""

    shares: Mapping[str, Share]
    origin: Origin = "user"


@frozen
class Field(Value):
    """The distances, in metres, of a fight with positions."""

    reach: Measure
    sight: Measure
    stealth_sight: Measure
    eye_level: Measure
    square: Annotated[float, Between(1)]
    origin: Origin = "user"


@frozen
class Tables(Value):
    """The roll tables."""

    scatter: Table[Direction]


@frozen
class Ruleset(Rules):
    """The tables and numbers of X-Plorers mecha. Start from `STANDARD`, with `updated` or `load_rules`."""

    name: Name
    base: Base
    attributes: Attributes
    scaling: Scaling
    campaign: Campaign
    terrain: Terrain
    tables: Tables
    chassis: Mapping[str, Chassis]
    systems: Mapping[str, System]
    field: Field = structure(_SHIPPED["field"], Field)

    def _faults(self) -> Iterator[Fault]:
        for key, system in self.systems.items():
            for terrain in system.crosses:
                if terrain not in self.terrain.shares:
                    yield unknown("terrain", terrain, self.terrain.shares).faults[0].under("systems", key, "crosses")

    def __repr__(self) -> str:
        return f"<X-Plorers Ruleset {self.name!r}>"


STANDARD = structure(_SHIPPED, Ruleset)
"""The rules as shipped."""


def load_rules(path: Path, *, rules: Ruleset | None = None) -> Ruleset:
    """Read a TOML file of house rules, and apply it key by key to the standard rules or to `rules`."""
    return load_over(rules_for(rules, STANDARD), path)


def export_rules(path: Path) -> None:
    """Write the standard rules to a new TOML file, to edit and give to `load_rules`."""
    export_shipped(path, _DATA)
