"""The tables and numbers of Aberrant combat. data/aberrant.toml explains each key."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Literal

from neotroops.aberrant.traits import Armor, Dots, Rating, Shift, Weapon
from neotroops.common.checks import Between, Name, Origin, Positive
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.files.house_rules import Rules, load_over, rules_for
from neotroops.files.reading import Path, export_shipped, shipped_data
from neotroops.files.structuring import structure

_DATA = "aberrant.toml"
_SHIPPED = shipped_data(_DATA)

# Bounded so that the longest recovery still fits a timedelta.
Hours = Annotated[float, Between(0, 100_000)]
Slowdown = Annotated[int, Between(1, 10)]


@frozen
class Pools(Value):
    """How a pool of d10s is read."""

    target: Annotated[int, Between(2, 10)]
    most_rerolls: Dots
    origin: Origin = "user"


@frozen
class Size(Value):
    """The mass bands, and what a difference in size does to difficulty."""

    smallest: Shift
    heaviest: Sequence[Annotated[float, Between(1e-9)]]
    per_difficulty: Rating
    origin: Origin = "user"

    def _faults(self) -> Iterator[str | Fault]:
        if not self.heaviest or any(low >= high for low, high in pairwise(self.heaviest)):
            yield Fault(("heaviest",), "must list one mass or more, each greater than the last")


@frozen
class Damage(Value):
    """How a hit becomes damage dice."""

    most_spare_dice: Dots
    soaked_dice: Dots
    extra_dice: Dots
    extra_adds: Dots
    origin: Origin = "user"


@frozen
class Wounds(Value):
    """Which of the text's two wound tracks is used."""

    track: Literal["formula", "printed"]
    origin: Origin = "user"


@frozen
class Healing(Value):
    """The time that one health level takes to heal."""

    bashing_hours: Sequence[Hours]
    lethal_hours: Sequence[Hours]
    nova_divisor: Rating
    nova_aggravated: Slowdown
    baseline_aggravated: Slowdown
    origin: Origin = "user"

    def _faults(self) -> Iterator[str | Fault]:
        for field in "bashing_hours", "lethal_hours":
            if not getattr(self, field):
                yield Fault((field,), "must list one time or more")


@frozen
class GraveHealing(Value):
    """The time that one incapacitated or dying level takes to heal."""

    incapacitated_bashing_hours: Hours
    incapacitated_lethal_hours: Hours
    dying_bashing_hours: Hours
    dying_lethal_hours: Hours
    rank_step: Rating
    origin: Origin = "user"


@frozen
class Staff(Value):
    """A grade of carer: what it takes to be one, and what it divides healing times by."""

    medicine: Dots
    pool: Dots
    divisor: Rating
    expert: bool = False
    origin: Origin = "user"


@frozen
class Place(Value):
    """Somewhere to heal."""

    easing: Dots
    easing_with_expert: Dots = 0
    treats_aggravated: bool = False
    origin: Origin = "user"


@frozen
class Actions(Value):
    """What acting, and being attacked, several times in a turn costs."""

    penalty: Dots
    points_per_penalty: Rating
    defence_lost: Dots
    pulled_difficulty: Dots
    origin: Origin = "user"


@frozen
class Fights(Value):
    """How a turn of a fight between characters goes."""

    actions: Rating
    initiative: Literal["once", "each turn"]
    origin: Origin = "user"


@frozen
class CalledShot(Value):
    """A size of target: its difficulty, and the adds it gives or else the soak it avoids."""

    difficulty: Dots
    adds: Dots
    soak: Dots
    origin: Origin = "user"


@frozen
class MassCombat(Value):
    """What tech level and coordination do."""

    turn_seconds: Positive
    tech_halved: bool
    tech_cap: Dots | None
    coordination_per_penalty: Rating
    coordination_successes: Dots
    coordination_difficulty: Dots
    origin: Origin = "user"


@frozen
class Casualties(Value):
    """How units take losses and break."""

    least_dice: Dots
    losses_per_difficulty: Rating
    origin: Origin = "user"


@frozen
class Ruleset(Rules):
    """Every table and option of Aberrant combat. Change it with `updated` or `load_rules`."""

    name: Name
    pools: Pools
    size: Size
    damage: Damage
    wounds: Wounds
    healing: Healing
    grave_healing: GraveHealing
    staff: Mapping[str, Staff]
    places: Mapping[str, Place]
    actions: Actions
    called_shots: Mapping[str, CalledShot]
    mass_combat: MassCombat
    casualties: Casualties
    weapons: Mapping[str, Weapon]
    armors: Mapping[str, Armor]
    fights: Fights = structure(_SHIPPED["fights"], Fights)


STANDARD = structure(_SHIPPED, Ruleset)
"""The rules as shipped."""


def load_rules(path: Path, *, rules: Ruleset | None = None) -> Ruleset:
    """Read a TOML file of house rules, and apply it key by key to the standard rules or to `rules`."""
    return load_over(rules_for(rules, STANDARD), path)


def export_rules(path: Path) -> None:
    """Write the standard rules to a new file, to start house rules from."""
    export_shipped(path, _DATA)
