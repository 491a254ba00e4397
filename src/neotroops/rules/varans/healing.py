"""First aid and regeneration."""

from typing import Any

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, number
from neotroops.common.errors import IllegalActionError
from neotroops.model.condition import WOUNDS, Condition
from neotroops.model.entity import Entity, with_condition
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.drugs import check_living_varan
from neotroops.rules.converting import in_force
from neotroops.rules.varans.passing_time import after_seconds


def first_aid(varan: Entity) -> Entity:
    """Start a varan's regeneration. It goes on until the varan attacks or `exert` is called.

    Use `regenerate` or `end_turn` to let the time pass.
    """
    check_living_varan(instance("varan", varan, Entity), "take first aid")
    _check_not_burning(varan, "take first aid")
    return with_condition(varan, regenerating=True)


def exert(varan: Entity) -> Entity:
    """Record heavy exercise, which stops a varan's regeneration until the next `first_aid`."""
    return with_condition(instance("varan", varan, Entity), regenerating=False, rested=0)


def regenerate(varan: Entity, *, minutes: float, rules: Ruleset | None = None) -> Entity:
    """Let a varan rest after `first_aid`. Every 5 minutes restore one hit point and heal one wound.

    The head heals first, then the legs, then the worse arm. Spare minutes count towards the next rest. Armor points and
    severed limbs do not come back.
    """
    (rules, varan), minutes = in_force(rules, varan, "varan"), number("minutes", minutes, 0)
    check_living_varan(varan, "regenerate")
    if not varan.condition.regenerating:
        raise IllegalActionError(f"{varan.name} cannot regenerate: it needs `first_aid` first")
    _check_not_burning(varan, "regenerate")
    return after_seconds(_rested(varan, minutes, rules), 60 * minutes, rules)


def rest_a_turn(varan: Entity, dice: Dice, rules: Ruleset) -> Entity:
    after = _rested(varan, rules.movement.turn_seconds / 60, rules)
    if with_condition(after, rested=varan.condition.rested) != varan:
        dice.note("regenerates, and has {left:hit point}", who=varan.name, kind="regeneration", left=after.hit_points)
    return after


def _rested(varan: Entity, minutes: float, rules: Ruleset) -> Entity:
    condition, period = varan.condition, rules.healing.regeneration_minutes
    # Rounded, so that many small rests add up as they would on paper.
    periods = int(round((condition.rested + minutes) / period, 6))
    rested = max(0, round(condition.rested + minutes - periods * period, 9))
    hit_points = min(varan.max_hit_points, condition.hit_points + periods)
    return with_condition(varan, hit_points=hit_points, rested=rested, **_mended(condition, periods))


def _check_not_burning(varan: Entity, deed: str) -> None:
    if varan.condition.burning:
        raise IllegalActionError(f"{varan.name} cannot {deed}: it is on fire")


def _mended(condition: Condition, levels: int) -> dict[str, Any]:
    wounds = {field: getattr(condition, field) for place, field in WOUNDS.items() if place not in condition.severed}
    for field in ("head_wounds", "leg_wounds"):
        if field in wounds:
            wounds[field], levels = max(0, wounds[field] - levels), max(0, levels - wounds[field])
    arms = [field for field in wounds if field.endswith("arm_wounds")]
    left = max(0, sum(wounds[arm] for arm in arms) - levels)
    if len(arms) == 2:
        # Taking the worse arm each time, the left when they are equal, evens them out.
        first, second = arms
        wounds[first] = min(wounds[first], max(left // 2, left - wounds[second]))
        left -= wounds[first]
    if arms:
        wounds[arms[-1]] = left
    return wounds
