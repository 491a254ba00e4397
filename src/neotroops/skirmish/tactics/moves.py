"""One turn's order for a unit that knows where it wants to be: at a run, or fighting on the way."""

from collections.abc import Iterable
from typing import NamedTuple

from .care import make_ready, parry, start_up, tend
from .doors import door_ahead, get_through, passable
from .places import free_place, is_free, refuge
from .plane import Point, gap, toward
from .public import Order, Unit, View, Zone
from .shots import arms, best_shot, order_for, sidearm
from .targets import kinds

# How near an enemy must be for the unarmed to flee.
_THREATENING = 40
# How near to a door those wait for whom another is opening it.
_QUEUE = 8


class Goal(NamedTuple):
    """A `spot` to go to. If it is taken, another will do that is `within` so far of the `centre`, and in its sight."""

    spot: Point
    centre: Point
    within: float = 0


def speed(unit: Unit) -> float:
    entity = unit.entity
    return max(entity.move, entity.run)


def way_into(view: View, unit: Unit, centre: Point, radius: float) -> Goal | None:
    """The nearest place by route within a circle, or None if the unit can reach none."""
    if gap(unit.at, centre) <= radius:
        return Goal(unit.at, centre, radius)
    spot = passable(view, unit).approach(unit.at, centre, radius, by=unit, opening=True) if speed(unit) else None
    return spot and Goal(spot, centre, radius)


def vantage(view: View, unit: Unit, point: Point, within: float) -> Point | None:
    """The first place on the way to a point that has it in sight, and is well within so many metres of it."""
    route = passable(view, unit).route(unit.at, point, by=unit, opening=True)
    if not route:
        return None
    last = (unit.at, *route)[-2]
    leg = gap(last, point)
    # A little past the last corner, so that there is room for friends.
    for metres in (min(within * 0.9, max(leg - 1.5, leg / 2)), min(within, leg) / 2, min(0.2, leg / 2)):
        if view.field.can_stand(spot := toward(point, last, metres)) and view.field.in_sight(spot, point):
            return spot
    return point


def lookout(view: View, unit: Unit, point: Point, within: float) -> Goal | None:
    """A place close to a point and with it in sight: where the unit stands, if that will do."""
    there = gap(unit.at, point) <= within and view.field.in_sight(unit.at, point)
    spot = unit.at if there else vantage(view, unit, point, within) if speed(unit) else None
    return spot and Goal(spot, point, within)


def first_in(view: View, zone: Zone, units: Iterable[Unit], count: int) -> list[Unit]:
    """So many of the units who could be in a zone soonest. Of those who would come in the same turn, the hardiest."""
    units = list(units)
    inside = [it for it in units if zone.contains(it.at)]
    if len(inside) == count:
        return inside
    at_best = [(max(0, gap(it.at, zone.at) - zone.radius) / (speed(it) or 1e-9), it) for it in units]
    found: list[tuple[tuple[float, float, float], Unit]] = []
    for turns, unit in sorted(at_best, key=lambda it: it[0]):
        if len(found) >= count and turns > found[count - 1][0][0]:
            break
        if goal := way_into(view, unit, zone.at, zone.radius):
            metres, entity = passable(view, unit).distance(unit.at, goal.spot, by=unit, opening=True), unit.entity
            turns, hardiness = -(-round(metres, 6) // (speed(unit) or 1)), entity.hit_points + entity.armor_points
            found.append(((turns, -hardiness - 100 * entity.cloaked, metres), unit))
            found.sort(key=lambda it: it[0])
    return [unit for _, unit in found[:count]]


def stride(view: View, unit: Unit, goal: Goal, metres: float) -> Point:
    """Where so many metres towards a goal end, clear of friends if that can be."""
    field, (spot, centre, within) = view.field, goal
    path = field.walk(unit.at, spot, metres, by=unit, opening=True) if metres and spot != unit.at else ()
    end = path[-1] if path else unit.at
    if (end == spot and not within) or unit.entity.large or is_free(view, unit, end):
        return end
    if end == spot:

        def suits(place: Point) -> bool:
            return gap(place, centre) < within and field.in_sight(place, centre if field.can_stand(centre) else end)

        return free_place(view, unit, end, metres, suits, centre) or end
    if not path:
        return end
    # A step aside must not cost it its progress, as it might in a narrow place.
    left = field.distance(unit.at, spot, by=unit, opening=True) - metres / 2
    return free_place(view, unit, end, metres, lambda it: field.distance(it, spot, by=unit, opening=True) < left) or end


def _at_a_door(view: View, unit: Unit, goal: Goal) -> tuple[Order | None, Goal]:
    """The order for a door in the way, if it is near; else the goal, which a door may have cut short."""
    if not view.field.doors or goal.spot == unit.at or not (ahead := door_ahead(view, unit, goal.spot)):
        return None, goal
    name, spot = ahead
    order = None if view.declared else get_through(view, unit, name, spot)
    if order and order.action == "wait":
        near = vantage(view, unit, spot, _QUEUE) if gap(unit.at, spot) > _QUEUE else None
        return None, Goal(near or unit.at, spot, _QUEUE)
    return order, Goal(spot, spot)


def go(view: View, unit: Unit, goal: Goal) -> Order | None:
    """Get there as fast as possible, and do nothing else."""
    order, goal = _at_a_door(view, unit, goal)
    return order or _run(view, unit, goal)


def _run(view: View, unit: Unit, goal: Goal) -> Order | None:
    entity = unit.entity
    end = unit.at if view.declared else stride(view, unit, goal, speed(unit))
    if end == unit.at:
        return None
    move = entity.move
    walks = move >= entity.run or (gap(unit.at, end) <= move and view.field.distance(unit.at, end, by=unit) <= move)
    return Order(unit.name, "move" if walks else "run", to=end)


def flee(view: View, unit: Unit, danger: Point, behind: Point | None = None) -> Order | None:
    place = refuge(view, unit, danger, min(speed(unit), _THREATENING), behind) if speed(unit) else None
    return place and _run(view, unit, Goal(place, place))


def engage(view: View, unit: Unit, goal: Goal | None, *, hurry: bool = False) -> Order | None:
    """Go towards a goal, or stay, and take the best shot from there. With no shot, run if in a `hurry`."""
    end = unit.at
    if goal and goal.spot == end and not (goal.within and view.enemies):
        goal = None
    if goal:
        order, goal = _at_a_door(view, unit, goal)
        if order:
            return order
    # Only the quick can fire on one whom their side did not see as the turn began.
    watchful = bool(view.enemies) or (not hurry and (unit.entity.kind == "varan" or unit.entity.enhanced))
    if goal and watchful:
        end = stride(view, unit, goal, unit.entity.move)
    shot = best_shot(view, unit, end) if view.enemies else None
    if view.declared:
        return order_for(view, unit, shot, end) if shot else view.declared
    if order := start_up(view, unit, shot, end) or parry(view, unit, shot):
        return order
    if shot:
        return order_for(view, unit, shot, end)
    if goal and (not watchful or ((hurry or end == unit.at) and end != goal.spot)):
        return _run(view, unit, goal) or stand(view, unit)
    return stand(view, unit, at_its_goal=bool(goal)) if end == unit.at else _walk(view, unit, end)


def _walk(view: View, unit: Unit, end: Point) -> Order:
    gun = sidearm(view, unit)
    if gun is None or (view.enemies and not view.shared(kinds)):
        return Order(unit.name, "move", to=end)
    return Order(unit.name, "attack", gun.names, to=end)


def stand(view: View, unit: Unit, *, at_its_goal: bool = False) -> Order | None:
    """With nowhere to go and nothing to shoot: save its skin, see to itself and its friends, or stand prepared."""
    if view.enemies and not at_its_goal and not arms(view, unit):
        near = next((it for it in view.nearest_enemies(unit.at) if it.entity.items), None)
        if near and gap(near.at, unit.at) < _THREATENING and view.field.in_sight(unit.at, near.at):
            return flee(view, unit, near.at)
    if order := make_ready(view, unit) or tend(view, unit):
        return order
    gun = sidearm(view, unit) if view.alarm or unit.prepared else None
    if gun is None or (view.enemies and not view.shared(kinds)):
        return None
    return view.remembered(Order, unit.name, "prepare", gun.names)
