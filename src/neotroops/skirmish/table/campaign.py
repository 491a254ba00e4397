"""From one mission to the next."""

from neotroops.common.checks import flag, instance
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose
from neotroops.common.value import arguments_of
from neotroops.rules.converting import in_force
from neotroops.rules.varans.campaigns import new_mission
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.parties import recast
from neotroops.skirmish.world.scenario import Scenario, index_of, parts_of
from neotroops.skirmish.world.units import Unit


def carry_over(battle: Battle, side: str, *, into: Scenario, healed: bool = True) -> Scenario:
    """The next scenario, with a side's survivors in place of the units that it would start with there.

    If the side won, all its free units that are in action go on. Otherwise only those who were extracted do, or those
    on the field if nobody was. They keep their names, and their damage and ammo too unless they are `healed`, as by
    `new_mission`. They take their places as in `Scenario.with_party`. The next scenario's reserves and captives stay,
    and so does a unit that an objective or a door names.
    """
    name = choose("side", side, instance("battle", battle, Battle).scenario.sides)
    side = choose("side of the next scenario", name, instance("into", into, Scenario).sides)
    flag("healed", healed)
    if not (survivors := _survivors(battle, name)):
        raise IllegalActionError(f"{name} has no survivors")
    party = [in_force(index_of(into).rules, it.entity)[1] for it in survivors]
    party = [new_mission(it) if healed else it for it in party]
    needed = {it for objective in into.objectives for it in objective.units}
    needed |= {key for door in into.doors.values() for key in door.keys}
    places = [it for it in into.units if it.side == side and not (it.name in needed or it.arrives or it.captive)]
    parts = recast(parts_of(into), into.field, side, places, party)
    hackers = {it.name for it in survivors if it.computer}
    units = [it.updated(computer=True) if it.name in hackers else it for it in parts.units]
    return into.updated(**arguments_of(parts) | {"units": units})


def _survivors(battle: Battle, side: str) -> list[Unit]:
    own = [it for it in battle.units if it.side == side and it.entity.in_action and not it.captive]
    if battle.outcome is not None and battle.outcome.winner == side:
        return [it for it in own if it.status != "removed"]
    return [it for it in own if it.status == "extracted"] or [it for it in own if it.status == "present"]
