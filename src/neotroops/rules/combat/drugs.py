"""Healing drugs."""

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance
from neotroops.common.errors import IllegalActionError
from neotroops.model.entity import Entity, with_condition
from neotroops.model.ruleset import Ruleset
from neotroops.rules.converting import in_force


def use_drugs(varan: Entity, *, dice: Dice, rules: Ruleset | None = None) -> Entity:
    """Give a varan a dose of healing drugs, at most once a turn. It gains a hit point if it survives.

    Dice: one test, which is harder for each earlier dose in the mission. A failure kills.
    """
    rules, varan = in_force(rules, varan, "varan")
    check_dose(varan)
    varan = dose(varan, instance("dice", dice, Dice), rules)
    if not varan.alive:
        dice.note("dies", who=varan.name, kind="death", by=None)
    return varan


def check_living_varan(varan: Entity, deed: str) -> None:
    if varan.kind != "varan":
        raise IllegalActionError(f"{varan.name} cannot {deed}: it is a {varan.kind}, not a varan")
    if not varan.alive:
        raise IllegalActionError(f"{varan.name} cannot {deed}: it is dead")


def check_dose(varan: Entity) -> None:
    check_living_varan(varan, "use drugs")
    if varan.condition.dosed:
        raise IllegalActionError(f"{varan.name} has already had this turn's dose")


def forced_dose(varan: Entity, dice: Dice, rules: Ruleset) -> Entity:
    """The dose that a head hit or 0 hit points calls for. Unless a house rule says otherwise, it too is once a turn."""
    return varan if varan.condition.dosed and rules.healing.forced_dose_once_a_turn else dose(varan, dice, rules)


def dose(varan: Entity, dice: Dice, rules: Ruleset) -> Entity:
    """A test to survive, harder for each earlier use in the mission. A survivor gains a hit point."""
    condition, numbers, who = varan.condition, rules.healing, varan.name
    modifier = {"earlier doses": condition.doses * numbers.drug_per_dose}
    if dice.count_at_least(
        1, numbers.drug_target, modifier=modifier, who=who, reason="surviving drugs", purpose="drugs"
    ):
        left = min(varan.max_hit_points, condition.hit_points + numbers.drug_hit_points)
        dice.note("survives the dose, with {left:hit point}", who=who, kind="dose", left=left)
    else:
        left = 0
        dice.note("does not survive the dose", who=who, kind="dose", left=left)
    return with_condition(varan, hit_points=left, doses=condition.doses + 1, dosed=True)
