"""Catching fire, burning, and putting a fire out."""

from neotroops.chance.dice import Dice
from neotroops.model.entity import Entity, with_condition
from neotroops.model.hit import Hit
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.blow import Blow


def ignite(entity: Entity, by: str | None, dice: Dice, rules: Ruleset, *, for_certain: bool) -> Entity:
    """An extra die for each flame hit, unless the target is already burning."""
    if entity.condition.burning:
        return entity
    if not (
        for_certain
        or dice.count_at_least(1, rules.fire.ignites_on, who=entity.name, reason="catching fire", purpose="fire")
    ):
        return entity
    dice.note("catches fire", who=entity.name, kind="ignited", by=by)
    return with_condition(entity, burning=True, just_ignited=True)


def roll_burning(entity: Entity, helpers: int, extinguishers: int, dice: Dice, rules: Ruleset) -> Blow | None:
    """The new hit that a fire causes, or None if it goes out. The target helps too, if it can act."""
    fire, who = rules.fire, entity.name
    modifier = {"helping": (helpers + entity.can_act) * fire.helper, "extinguishers": extinguishers * fire.extinguisher}
    result = dice.pick(rules.tables["burning"], modifier=modifier, who=who, reason="the fire", purpose="fire")
    if result == "goes out":
        dice.note("stops burning", who=who, kind="extinguished")
        return None
    return Blow(Hit(fire.power, fire.damage, "heat"), extra_equipment_damage=1 if result == "burns equipment" else 0)
