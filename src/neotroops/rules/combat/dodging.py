"""Slow projectiles: who may dodge one, the dodge itself, tracking, and the time in flight."""

import math

from neotroops.chance.dice import Dice
from neotroops.chance.log import Modifier
from neotroops.chance.modifiers import modifier_of
from neotroops.common.errors import IllegalActionError
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.situation import Situation


def reflexes(defender: Entity, rules: Ruleset) -> int | None:
    """The lower of agility and sensors, or None if the defender is not free to dodge."""
    numbers = rules.attributes
    if not attributes.free_to_dodge(defender, numbers):
        return None
    return min(attributes.agility(defender, numbers), attributes.sensors(defender, numbers))


def dodge_modifiers(
    reflexes: int | None, distance: float, situation: Situation, rules: Ruleset
) -> tuple[Modifier, ...] | None:
    """A distant shot gives more time to react. None if there is no dodge."""
    if reflexes is None or situation.tracked or situation.defender_running or not situation.can_react:
        return None
    warning = int(distance // rules.dodge.range_step)
    return tuple(modifier_of(*part) for part in ((reflexes, "reflexes"), (warning, "range")) if part[0])


def dodges(who: str, hits: int, modifiers: tuple[Modifier, ...], dice: Dice, rules: Ruleset) -> int:
    """How many slow projectiles the defender avoids."""
    modifier = {part.reason: part.value for part in modifiers}
    return dice.count_at_least(hits, rules.dodge.target, modifier=modifier, who=who, reason="a dodge", purpose="dodge")


def is_distinct(target: Entity) -> bool:
    return target.large or not target.cloaked


def check_tracking(weapon: Weapon, defender: Entity | None) -> None:
    if not weapon.tracking:
        raise IllegalActionError(f"the {weapon.name} is not a tracking weapon")
    if defender is None or not is_distinct(defender):
        raise IllegalActionError("tracking needs an easily distinguished target: large, or not cloaked")


def turns_in_flight(weapon: Weapon, distance: float, rules: Ruleset) -> int:
    return max(0, math.ceil(distance / rules.dodge.projectile_speed) - 1) if weapon.slow else 0
