"""Healing drugs."""

from neotroops.chance.dice import Dice
from neotroops.chance.modifiers import explained
from neotroops.common.checks import instance
from neotroops.common.errors import IllegalActionError
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of


def use_drugs(varan: Entity, *, dice: Dice, rules: Ruleset | None = None) -> Entity:
    """Take a dose at will, once a turn. Dice: one test, harder for each earlier dose. Failure kills."""
    rules = rules_of(rules, varan, "varan")
    check_dose(varan)
    return dose(varan, instance("dice", dice, Dice), rules)


def check_living_varan(varan: Entity, deed: str) -> None:
    if varan.kind != "varan":
        raise IllegalActionError(f"{varan.name} cannot {deed}: it is a {varan.kind}, not a varan")
    if not varan.alive:
        raise IllegalActionError(f"{varan.name} cannot {deed}: it is dead")


def check_dose(varan: Entity) -> None:
    check_living_varan(varan, "use drugs")
    if varan.condition.dosed:
        raise IllegalActionError(f"{varan.name} has already had this turn's dose; `end_turn` allows the next")


def dose(varan: Entity, dice: Dice, rules: Ruleset) -> Entity:
    condition, numbers, who = varan.condition, rules.healing, varan.name
    penalty = condition.doses * numbers.drug_per_dose
    parts = explained(dice, (penalty, "earlier doses"))
    if dice.count_at_least(
        1, numbers.drug_target, modifier=penalty, who=who, reason="surviving drugs", modifiers=parts
    ):
        left = min(varan.max_hit_points, condition.hit_points + numbers.drug_hit_points)
        dice.note("survives the dose, with {left:hit point}", who=who, kind="dose", left=left)
    else:
        left = 0
        dice.note("does not survive the dose", who=who, kind="dose", left=left)
    return varan._but(hit_points=left, doses=condition.doses + 1, dosed=True)
