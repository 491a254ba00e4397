"""Saving throws, maneuvers and sensors."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from neotroops.chance import Dice
from neotroops.chance.modifiers import situational
from neotroops.common.checks import flag, instance, number
from neotroops.common.names import choose
from neotroops.xplorers.d20 import face_needed, listed, roll_d20
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.unit import Unit, chassis_of, require_in_action, rules_of, systems_of

T = TypeVar("T")

_ATTRIBUTES = ("physique", "agility", "intelligence")


def save(
    unit: Unit,
    attribute: str,
    *,
    environmental: bool = False,
    breach_counts: bool = False,
    modifiers: Mapping[str, int] | None = None,
    dice: Dice,
    rules: Ruleset | None = None,
) -> bool:
    """Whether a saving throw on "physique", "agility" or "intelligence" reaches the unit's save number.

    A suit adds its bonus to an `environmental` save, unless it has no hit points left and `breach_counts`.
    Dice: one d20.
    """
    rules = rules_of(rules, unit=unit)
    attribute, bonuses = choose("attribute", attribute, _ATTRIBUTES), tuple(situational(modifiers))
    leaks = flag("breach_counts", breach_counts) and unit.max_suit_hit_points > 0 and not unit.suit_hit_points
    chassis = chassis_of(unit, rules)
    if flag("environmental", environmental) and chassis and chassis.environment_bonus and not leaks:
        bonuses = ((chassis.environment_bonus, chassis.name), *bonuses)
    return roll_save(unit, attribute, f"{attribute} save", _made, bonuses=bonuses, dice=dice, rules=rules) == "made"


def maneuver(
    unit: Unit, *, modifiers: Mapping[str, int] | None = None, dice: Dice, rules: Ruleset | None = None
) -> bool:
    """Whether a maneuver succeeds: an Agility save, which a Hover System makes harder. Dice: one d20."""
    rules = rules_of(rules, unit=unit)
    handling = [(system.maneuver_bonus, system.name) for system in systems_of(unit, rules) if system.maneuver_bonus]
    bonuses = (*handling, *situational(modifiers))
    require_in_action(unit, "maneuver")
    return roll_save(unit, "agility", "maneuver", _made, bonuses=bonuses, dice=dice, rules=rules) == "made"


def detects(observer: Unit, target: Unit, *, distance: float, dice: Dice, rules: Ruleset | None = None) -> bool:
    """Whether Advanced Sensors find a target `distance` metres away. False if the observer has none.

    Dice: one d20, an Intelligence save, only for a target with Stealth Coating at medium range.
    """
    rules = rules_of(rules, observer=observer, target=target)
    distance, dice = number("distance", distance, 0), instance("dice", dice, Dice)
    sure, possible = sensor_ranges(observer, target, rules)
    found = distance <= sure
    if sure < distance <= possible:
        found = roll_save(observer, "intelligence", "sensor save", _made, dice=dice, rules=rules) == "made"
    text = "detects {target} at {distance} m" if found else "does not detect {target} at {distance} m"
    dice.note(text, who=observer.name, kind="detection", target=target.name, distance=distance, found=found)
    return found


def sensor_ranges(observer: Unit, target: Unit, rules: Ruleset) -> tuple[float, float]:
    """How near the target must be for sensors to find it: with no roll, and with a save. Below 0 without sensors."""
    ranges = [system.sensor_range for system in systems_of(observer, rules) if system.sensor_range is not None]
    if not ranges or not observer.in_action:
        return -1, -1
    coatings = [system.stealth for system in systems_of(target, rules) if system.stealth]
    sure = min([max(ranges), *(coating.seen_within for coating in coatings)])
    return sure, min([max(ranges), *(max(coating.seen_within, coating.found_within) for coating in coatings)])


def roll_save(
    unit: Unit,
    attribute: str,
    purpose: str,
    read: Callable[..., T],
    *terms: int,
    bonuses: tuple[tuple[int, str], ...] = (),
    dice: Dice,
    rules: Ruleset,
) -> T:
    """Roll a save, and give `read(face, the face needed, *terms)`."""
    instance("dice", dice, Dice)
    target = unit.save_number or rules.base.save_number
    added = listed((rules.attributes.bonus(getattr(unit, attribute)), attribute), *bonuses)
    needed = face_needed(target, added)
    return roll_d20(
        read, needed, *terms, bonuses=added, who=unit.name, reason=f"{purpose} of {target}", purpose="save", dice=dice
    )


def _made(face: int, needed: int) -> str:
    return "made" if face >= needed else "failed"
