"""Where an order's `to` leads, on the field as the unit's side knows it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neotroops.common.names import normal, unknown
from neotroops.skirmish.world.field import Field, up_to_a_door, way_into
from neotroops.skirmish.world.geometry import Point, beside, distance, toward
from neotroops.skirmish.world.sides import all_open
from neotroops.skirmish.world.units import Contact, Unit


class Destination(NamedTuple):
    """Any of some `places`, less the metres by which the unit stops `short` of it."""

    places: Sequence[Point]
    short: float = 0
    name: str | None = None


def destination(
    field: Field, unit: Unit, to: Point | str, others: Mapping[str, Unit | Contact], reach: float, *, prefer: str = ""
) -> Destination:
    """A name is a zone's, or else a door's, or else a unit's, unless the order itself names that door or unit."""
    if not isinstance(to, str):
        return Destination([to])
    kinds = {"zone": field.zones, "door": field.doors, "unit": others}
    kind = next((it for it in (prefer, *kinds) if normal(to) in kinds.get(it, ())), None)
    if kind is None:
        raise unknown("place", to, [*field.zones, *field.doors, *(it.name for it in others.values())])
    if kind == "unit":
        return Destination([(other := others[normal(to)]).at], reach / 2, other.name)
    name = next(it for it in kinds[kind] if normal(it) == normal(to))
    if kind == "door":
        door = field.doors[name]
        middle = toward(door.start, door.end, distance(door.start, door.end) / 2)
        return Destination([*beside(middle, door.end, reach / 2), *beside(middle, door.end, reach / 8)], 0, name)
    zone = field.zones[name]
    if zone.contains(unit.at):
        return Destination([unit.at], 0, name)
    if field.distance(unit.at, zone.at, by=unit, opening=True) < float("inf"):
        return Destination([zone.at], 0, name)
    return Destination([way_into(field, unit.at, zone, by=unit, opening=True) or zone.at], 0, name)


def path_to(field: Field, unit: Unit, goal: Destination, metres: float) -> tuple[Point, ...] | None:
    """The part of the route that a move covers, or None if walls seal the place off.

    If every route has a closed door, the unit walks up to one: if possible, one that it can open.
    """
    for opening in (False, True):
        if (path := _walked(field, unit, goal, metres, opening=opening)) is not None:
            return path
    path = _walked(all_open(field), unit, goal, metres, opening=False)
    return path and up_to_a_door(field, unit.at, path)


def _walked(field: Field, unit: Unit, goal: Destination, metres: float, *, opening: bool) -> tuple[Point, ...] | None:
    for length, place in field.nearest(unit.at, goal.places, by=unit, opening=opening):
        metres = min(metres, length - goal.short) if goal.short else metres
        return field.walk(unit.at, place, metres, by=unit, opening=opening) if metres > 0 else ()
    return None


def next_door(field: Field, unit: Unit, goal: Destination) -> str | None:
    """The first closed door on the best route, among the doors that the unit can open or hack."""
    for _, place in field.nearest(unit.at, goal.places, by=unit, opening=True):
        passed = field.doors_on(unit.at, field.route(unit.at, place, by=unit, opening=True) or ())
        return next((name for name in passed if field.doors[name].closed), None)
    return None
