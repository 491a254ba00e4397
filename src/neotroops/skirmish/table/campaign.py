"""From one mission to the next."""

from neotroops.common.checks import flag, instance
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose, normal
from neotroops.rules.converting import under_rules
from neotroops.rules.varans.campaigns import new_mission
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.scenario import Scenario, index_of
from neotroops.skirmish.world.units import SPACING, Unit, squad_places


def carry_over(battle: Battle, side: str, *, into: Scenario, healed: bool = True) -> Scenario:
    """The next scenario, with a side's survivors in place of the units that it would start with there.

    Survivors are those who were extracted or, if nobody was, those in action on the field. They keep their names, and
    their damage and ammo too unless they are `healed`, as by `new_mission`. Each takes the place and tactics of its
    namesake, or else of the next unit, and any more stand round the first. The next scenario's reserves stay, and so
    does a unit that an objective or a door names. No objective asks for more units than there now are.
    """
    name = choose("side", side, instance("battle", battle, Battle).scenario.sides)
    side = choose("side of the next scenario", name, instance("into", into, Scenario).sides)
    flag("healed", healed)
    able = [it for it in battle.units if it.side == name and it.entity.in_action and it.status != "waiting"]
    survivors = {normal(it.name): it for it in [it for it in able if it.status == "extracted"] or able}
    if not survivors:
        raise IllegalActionError(f"{name} has no survivors")
    needed = {normal(it) for objective in into.objectives for it in objective.units}
    needed |= {normal(key) for door in into.doors.values() for key in door.keys}
    own = {normal(it.name): it for it in into.units if it.side == side}
    vacant = [it for key, it in own.items() if key not in survivors and key not in needed and not it.arrives]
    units = {normal(it.name): it for it in into.units if it not in vacant}
    for key, survivor in survivors.items():
        if key in units and key not in own:
            raise IllegalActionError(f"{survivor.name} cannot go on: a unit of {units[key].side} has that name")
        post = own.get(key) or (vacant.pop(0) if vacant else _beside(next(iter(own.values())), [*units.values()], into))
        entity = under_rules(survivor.entity, index_of(battle.scenario).rules, index_of(into).rules)
        entity = new_mission(entity) if healed else entity
        units[key] = post.updated(name=survivor.name, entity=entity, computer=survivor.computer or post.computer)
    strength = sum(unit.side == side for unit in units.values())
    objectives = [it.updated(count=min(it.count, strength)) if it.side == side else it for it in into.objectives]
    return into.updated(units=sorted(units.values(), key=lambda it: into.sides.index(it.side)), objectives=objectives)


def _beside(first: Unit, placed: list[Unit], scenario: Scenario) -> Unit:
    def free(place: Point) -> bool:
        return all(distance(place, unit.at) > SPACING - 0.01 for unit in placed)

    return first.updated(at=squad_places(first.at, 1, SPACING, scenario.field, free)[0])
