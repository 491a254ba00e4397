"""The states of an entity that end with time: the turn's dose, heat, and the charge of an energy weapon."""

from neotroops.model.entity import Entity, with_condition, with_item
from neotroops.model.ruleset import Ruleset


def worn_off(entity: Entity, turns: int = 1) -> Entity:
    """The entity after so many turns have ended."""
    condition = entity.condition
    if condition.dosed or condition.just_ignited or condition.cooling:
        entity = with_condition(entity, dosed=False, just_ignited=False, cooling=max(0, condition.cooling - turns))
    for index, state in enumerate(condition.items):
        if state.power in ("charged", "starting"):
            entity = with_item(entity, index, power="on")
    return entity


def after_seconds(entity: Entity, seconds: float, rules: Ruleset) -> Entity:
    """The entity after a rest, a repair or a transfer outside a battle."""
    turns = int(round(seconds / rules.movement.turn_seconds, 6))
    return worn_off(entity, turns) if turns and entity.alive else entity
