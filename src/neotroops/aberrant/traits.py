"""What a character fights with: weapons, armor and quantum powers."""

from typing import Annotated, Literal, get_args

from neotroops.common.checks import Between, Name, Origin
from neotroops.common.value import Value, frozen

Attribute = Literal[
    "strength", "dexterity", "stamina", "perception", "intelligence", "wits", "appearance", "manipulation", "charisma"
]
DamageType = Literal["bashing", "lethal", "aggravated"]

ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
DAMAGE_TYPES: tuple[DamageType, ...] = get_args(DamageType)

# These bounds keep every pool and damage roll under the limit of dice in one roll.
Dots = Annotated[int, Between(0, 100)]
Rating = Annotated[int, Between(1, 100)]
Shift = Annotated[int, Between(-100, 100)]
Amount = Annotated[int, Between(0, 1_000)]


@frozen
class Weapon(Value):
    """A way to attack: `damage` dice and `adds` automatic levels, rolled to hit with `attribute` + `ability`.

    `ability` may name a power. `accuracy` is dice to hit. `size_bonus` counts the attacker as larger for damage, as
    Mastery does. A `heavy` weapon sets its unit's firepower. The rules' extra damage passes over `unarmed` attacks.
    """

    name: Name
    damage: Amount = 0
    adds: Amount = 0
    damage_type: DamageType = "lethal"
    attribute: Attribute = "dexterity"
    ability: Name = "firearms"
    accuracy: Shift = 0
    adds_strength: bool = False
    size_bonus: Shift = 0
    heavy: bool = False
    unarmed: bool = False
    origin: Origin = "user"


@frozen
class Armor(Value):
    """Adds `soak`, or the soak given for that type of damage. Its `health_levels` are lost before the wearer's."""

    name: Name
    soak: Amount = 0
    health_levels: Amount = 0
    bashing_soak: Amount | None = None
    aggravated_soak: Amount | None = None
    origin: Origin = "user"


@frozen
class Power(Value):
    """A quantum power, with the attribute that governs its pool. It can block, and be a weapon's `ability`."""

    name: Name
    rating: Rating = 1
    attribute: Attribute = "wits"
