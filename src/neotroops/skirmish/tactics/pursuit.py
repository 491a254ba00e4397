"""Pursuing the side's objectives."""

from neotroops.skirmish.tactics.shots import unnoticed
from neotroops.skirmish.tactics.stances import advance, engage, go, hold, place_at, reflex
from neotroops.skirmish.turn.knowledge import View, notes_of
from neotroops.skirmish.world.field import as_far_as
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.terrain import Zone
from neotroops.skirmish.world.units import Unit

# How close to the hacker the others stand guard.
_ESCORT = 5


def pursue_objectives(view: View, unit: Unit) -> Order | None:
    """Work on the next objective: by stealth while a cloaked side is unnoticed, and fighting on the move after."""
    objective = view.objective
    if objective is None or objective.kind == "eliminate":
        return advance(view, unit)
    if objective.zone is None:
        return hold(view, unit)
    if order := reflex(view, unit):
        return order
    zone = view.field.zones[objective.zone]
    goal = _place(view, unit, zone, zone.radius)
    if objective.kind == "extract" and not view.declared:
        return _leave(view, unit, zone, goal)
    if objective.kind == "hack":
        if (hacker := notes_of(view).hacker) and hacker.name == unit.name:
            if zone.contains(unit.at) and not view.declared:
                return Order(unit.name, "hack")
            goal = _place(view, unit, zone, 0)
        else:
            goal = _place(view, unit, zone, zone.radius + _ESCORT)
    arrived = distance(unit.at, goal) < 1e-6 or (objective.kind != "hack" and zone.contains(unit.at))
    if unnoticed(view, unit) and not view.declared and not (arrived and objective.kind == "hold"):
        return None if arrived else go(view, unit, goal)
    return engage(view, unit, None if arrived else goal, hurry=not view.enemies)


def _place(view: View, unit: Unit, zone: Zone, radius: float) -> Point:
    """Somewhere to stand that it can get to, even if a wall runs through the zone."""
    place = place_at(view, unit, zone.at, radius)
    if view.field.route(unit.at, place) is None:
        return as_far_as(view.field, unit.at, zone.at)
    return place


def _leave(view: View, unit: Unit, zone: Zone, goal: Point) -> Order | None:
    if zone.contains(unit.at):
        return Order(unit.name, "extract")
    path = view.field.walk(unit.at, goal, unit.entity.move)
    if path and zone.contains(path[-1]):
        return Order(unit.name, "extract", to=goal)
    # It runs for it, unless it is no faster that way.
    fast = unit.entity.run > unit.entity.move or not view.enemy_alarm
    return (go(view, unit, goal) if fast else None) or engage(view, unit, goal)
