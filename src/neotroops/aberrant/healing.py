"""How long wounds take to heal, under each kind of care."""

from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction
from math import ceil

from neotroops.aberrant.character import Character
from neotroops.aberrant.health import penalty_at
from neotroops.aberrant.ruleset import STANDARD, Place, Ruleset, Staff
from neotroops.aberrant.traits import DAMAGE_TYPES
from neotroops.common.catalog import look_up
from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import unchecked_copy
from neotroops.files.house_rules import rules_for

_UNATTENDED = Staff(medicine=0, pool=0, divisor=1)
_ANYWHERE = Place(easing=0)


def healing_time(
    character: Character,
    *,
    staff: str | Character | None = None,
    place: str | None = None,
    rules: Ruleset | None = None,
) -> timedelta | None:
    """The time to heal fully. None for the dead, and for a baseline's untreated aggravated damage.

    `staff` is "nurse", "physician", or a character, who counts as the best grade they qualify for. `place` is "clinic"
    or "hospital".
    """
    instance("character", character, Character)
    rules = rules_for(rules, STANDARD)
    times = [seconds for _, seconds in _recovery(character, _staff(staff, rules), _place(place, rules), rules)]
    return timedelta(seconds=sum(times)) if character.alive and len(times) == character.damage else None


def heal(
    character: Character,
    time: timedelta,
    *,
    staff: str | Character | None = None,
    place: str | None = None,
    rules: Ruleset | None = None,
) -> Character:
    """The character after resting, with care as in `healing_time`. Uses no dice.

    The last level filled heals first. Whole seconds left over count towards the next, until a new wound.
    """
    instance("character", character, Character)
    if not isinstance(time, timedelta) or time < timedelta():
        raise refusal("time", "a datetime.timedelta of 0 or more", time)
    rules = rules_for(rules, STANDARD)
    recovery = _recovery(character, _staff(staff, rules), _place(place, rules), rules)
    if not character.alive:
        raise IllegalActionError(f"{character.name} is dead, and cannot heal")
    condition, left = character.condition, time // timedelta(seconds=1)
    for damage_type, seconds in recovery:
        if left < seconds:
            condition = unchecked_copy(condition, rested=condition.rested + left)
            break
        left -= seconds
        condition = unchecked_copy(condition, rested=0, **{damage_type: getattr(condition, damage_type) - 1})
    return unchecked_copy(character, condition=condition)


def _staff(staff: str | Character | None, rules: Ruleset) -> Staff:
    if not isinstance(staff, Character):
        return _UNATTENDED if staff is None else look_up("staff", staff, rules.staff)
    if not staff.in_action:
        raise IllegalActionError(f"{staff.name} is {staff.state}, and cannot care for anyone")
    pool = staff.attribute("intelligence") + staff.medicine
    grades = [grade for grade in rules.staff.values() if staff.medicine >= grade.medicine and pool >= grade.pool]
    return max(grades, key=lambda grade: (grade.divisor, grade.expert), default=_UNATTENDED)


def _place(place: str | None, rules: Ruleset) -> Place:
    return _ANYWHERE if place is None else look_up("place", place, rules.places)


def _recovery(character: Character, staff: Staff, place: Place, rules: Ruleset) -> Iterator[tuple[str, int]]:
    """Each level that can heal, in the order it does, with the seconds it still needs."""
    level, rested = character.damage, character.condition.rested
    for damage_type in DAMAGE_TYPES:
        for _ in range(getattr(character.condition, damage_type)):
            hours = _hours(character, level, damage_type, staff, place, rules)
            if hours is None:
                return
            yield damage_type, max(0, ceil(hours * 3600) - rested)
            level, rested = level - 1, 0


def _hours(
    character: Character, level: int, damage_type: str, staff: Staff, place: Place, rules: Ruleset
) -> Fraction | None:
    if damage_type == "aggravated" and not character.is_nova:
        if not (staff.expert and place.treats_aggravated):
            return None
        return _listed_hours(character, level, damage_type, 0, rules) * rules.healing.baseline_aggravated
    easing = max(place.easing, place.easing_with_expert) if staff.expert else place.easing
    hours = _listed_hours(character, level, damage_type, easing, rules) / staff.divisor
    if character.is_nova:
        hours /= rules.healing.nova_divisor + character.mega_stamina
    return hours * rules.healing.nova_aggravated if damage_type == "aggravated" else hours


def _listed_hours(character: Character, level: int, damage_type: str, easing: int, rules: Ruleset) -> Fraction:
    """The time in the worst row that this level's rank still reaches once it is eased."""
    grave, bashing = rules.grave_healing, damage_type == "bashing"
    last = penalty_at(character, character.health_levels, rules)
    beyond = level - character.health_levels
    steps = (beyond > 0) + (beyond > character.incapacitated_levels)
    rank = max(0, penalty_at(character, level, rules) + steps * grave.rank_step - easing)
    if rank >= last + 2 * grave.rank_step:
        hours = grave.dying_bashing_hours if bashing else grave.dying_lethal_hours
    elif rank >= last + grave.rank_step:
        hours = grave.incapacitated_bashing_hours if bashing else grave.incapacitated_lethal_hours
    else:
        row = rules.healing.bashing_hours if bashing else rules.healing.lethal_hours
        hours = row[min(rank, len(row) - 1)]
    # By way of text, so that 0.1 hours is 360 seconds and not a hair more.
    return Fraction(str(hours))
