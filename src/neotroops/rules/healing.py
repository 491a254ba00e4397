"""First aid and regeneration."""

from neotroops.common.checks import instance, number
from neotroops.common.errors import IllegalActionError
from neotroops.model.condition import WOUNDS
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.ammo import exerted
from neotroops.rules.drugs import check_living_varan


def first_aid(varan: Entity) -> Entity:
    """Start regeneration. It goes on until the varan attacks, or `exert` is called."""
    check_living_varan(instance("varan", varan, Entity), "take first aid")
    if varan.condition.burning:
        raise IllegalActionError(f"{varan.name} cannot take first aid: it is on fire")
    return varan._but(regenerating=True)


def exert(varan: Entity) -> Entity:
    """Heavy exercise: regeneration stops until the next first aid."""
    return exerted(instance("varan", varan, Entity))


def regenerate(varan: Entity, *, minutes: float, rules: Ruleset | None = None) -> Entity:
    """Rest after `first_aid`. Each 5 minutes restore a hit point and a wound: head, then legs, then the worse arm.

    Spare minutes carry over. Armor points and severed limbs do not come back.
    """
    period = rules_of(rules, varan, "varan").healing.regeneration_minutes
    minutes = number("minutes", minutes, 0)
    check_living_varan(varan, "regenerate")
    condition = varan.condition
    if not condition.regenerating:
        raise IllegalActionError(f"{varan.name} cannot regenerate: it needs `first_aid` first")
    # Rounded, so that many small rests add up as they would on paper.
    periods, rested = divmod(round(condition.rested + minutes, 9), period)
    wounds = {field: getattr(condition, field) for place, field in WOUNDS.items() if place not in condition.severed}
    for _ in range(min(int(periods), sum(wounds.values()))):
        first = next((field for field in ("head_wounds", "leg_wounds") if wounds.get(field)), None)
        wounds[first or max(wounds, key=wounds.__getitem__)] -= 1
    hit_points = min(varan.max_hit_points, condition.hit_points + int(periods))
    return varan._but(hit_points=hit_points, rested=rested, **wounds)
