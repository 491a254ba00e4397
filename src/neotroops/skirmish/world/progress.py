"""How far each side has got with its objectives."""

from collections.abc import Mapping

from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.scenario import Scenario, index_of
from neotroops.skirmish.world.sides import Side
from neotroops.skirmish.world.triggers import ScriptState


def unmet_objectives(battle: Battle, side: str) -> tuple[Objective, ...]:
    """The required objectives still ahead of a side, in order, and then the optional ones that it has not met."""
    index, met = index_of(battle.scenario), next(it.met for it in battle.sides if it.name == side)
    optional = [it for place, it in index.optional.items() if it.side == side and place not in battle.script.met]
    return (*index.missions[side][met:], *optional)


def objectives_met(battle: Battle) -> tuple[bool, ...]:
    """Whether each of the scenario's objectives has been met."""
    scenario, sides = battle.scenario, {side.name: side for side in battle.sides}
    return tuple(_is_met(scenario, place, sides, battle.script) for place in range(len(scenario.objectives)))


def is_met(name: str, scenario: Scenario, sides: Mapping[str, Side], script: ScriptState) -> bool:
    """Whether an objective of that name has been met."""
    return any(_is_met(scenario, place, sides, script) for place in index_of(scenario).named_objectives[name])


def _is_met(scenario: Scenario, place: int, sides: Mapping[str, Side], script: ScriptState) -> bool:
    objective = scenario.objectives[place]
    return place in script.met if objective.optional else sides[objective.side].met > index_of(scenario).steps[place]
