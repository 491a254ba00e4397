"""Getting through doors, and closing them behind one."""

from .plane import Point, along, gap, toward
from .public import Door, Field, Order, Prospect, Unit, View
from .shots import arms


def has_key(door: Door, unit: Unit) -> bool:
    return unit.side in door.keys or unit.name in door.keys


def _opens(door: Door, unit: Unit) -> bool:
    return not door.locked or has_key(door, unit) or (door.hackable and unit.can_hack)


def _breacher(view: View, unit: Unit, door: str) -> Prospect | None:
    """The least of its explosives that blows a door, a charge before all others."""
    ways = [it for it in arms(view, unit) if it.blast and view.field.blows(door, it.blast)]
    return min(ways, key=lambda it: (not it.weapon.melee, it.blast and it.blast.damage, -it.hits), default=None)


def _locked(view: View) -> list[str]:
    return [name for name, door in view.field.doors.items() if door.state == "locked"]


def passable(view: View, unit: Unit) -> Field:
    """The field, with a gap for each door that the unit cannot open but could blow."""
    field = view.field
    shut_out = [name for name in view.shared(_locked) if not _opens(field.doors[name], unit)] if field.doors else ()
    blown = tuple([name for name in shut_out if _breacher(view, unit, name)]) if shut_out else ()
    return view.remembered(_breached, field, blown) if blown else field


def _breached(field: Field, doors: tuple[str, ...]) -> Field:
    return field.with_doors({name: field.doors[name].updated(blown=True) for name in doors})


def door_ahead(view: View, unit: Unit, goal: Point, *, locked: bool = False) -> tuple[str, Point] | None:
    """The first closed or `locked` door on the way to a goal, and the place just before it."""
    field = view.field
    route = field.route(unit.at, goal, by=unit, opening=True)
    route = route or passable(view, unit).route(unit.at, goal, by=unit, opening=True) or ()
    for here, corner in zip((unit.at, *route), route, strict=False):
        for name in field.doors_on(here, [corner]):
            if (door := field.doors[name]).closed and (door.locked or not locked):
                return name, _before(door, here, corner)
    return None


def _before(door: Door, here: Point, beyond: Point) -> Point:
    (x, y), (dx, dy) = door.start, (door.end[0] - door.start[0], door.end[1] - door.start[1])
    near, far = (abs(dx * (py - y) - dy * (px - x)) for px, py in (here, beyond))
    metres = gap(here, beyond) * near / (near + far or 1) - 0.25
    return toward(here, beyond, metres) if metres > 1e-6 else here


def get_through(view: View, unit: Unit, name: str, spot: Point) -> Order | None:
    """The order that works on a door, if the unit is near enough to the `spot` before it to begin this turn.

    It is to wait if somebody else is seeing to the door.
    """
    field, door = view.field, view.field.doors[name]
    metres, to = field.distance(unit.at, spot, by=unit), None if spot == unit.at else spot
    if any(it.door == name for it in view.orders) or any(gap(it.at, door.nearest(it.at)) < 1 for it in view.pending):
        return Order(unit.name)
    if not door.locked or has_key(door, unit):
        return Order(unit.name, "open", door=name, to=to) if metres <= unit.entity.move else None
    # Once the enemy knows, there is no more need for quiet.
    way = _breacher(view, unit, name) if view.enemy_alarm or not _opens(door, unit) else None
    if way and (order := _blow(view, unit, name, spot, way)):
        return order
    at_hand = metres <= view.rules.attacks.melee_reach / 2
    return Order(unit.name, "hack", door=name) if at_hand and _opens(door, unit) else None


def _blow(view: View, unit: Unit, name: str, spot: Point, way: Prospect) -> Order | None:
    field, move = view.field, unit.entity.move
    weapon, metres = way.names if len(way.names) > 1 else way.names[0], gap(unit.at, spot)
    if way.weapon.range is None:
        to = None if spot == unit.at else spot
        near = field.distance(unit.at, spot, by=unit) <= move
        return Order(unit.name, "plant", weapon, to=to, warhead=way.warhead, door=name) if near else None
    clear = min(way.weapon.range - 1, (way.blast.diameter_under(view.rules) if way.blast else 0) / 2 + 2)
    if metres > way.weapon.range - 1 or not field.in_sight(unit.at, spot):
        return None
    back = (
        along([unit.at, toward(field.doors[name].nearest(unit.at), unit.at, clear + 1)], move)
        if metres < clear
        else None
    )
    if back and not (field.in_sight(back, spot) and field.distance(unit.at, back, by=unit) <= move + 1e-6):
        back = None
    action = "attack" if back and way.action == "aim" else way.action
    return Order(unit.name, action, weapon, to=back or None, shots=way.shots, warhead=way.warhead, door=name)


def bar_a_door(view: View, unit: Unit) -> Order | None:
    """Lock a door close by, or at least shut it, unless a friend is using it."""
    field, wanted = view.field, []
    for name, door in field.doors.items():
        state = door.state
        if state == "open" or (state == "shut" and has_key(door, unit)):
            centre = toward(door.start, door.end, gap(door.start, door.end) / 2)
            if 0.5 < (metres := gap(unit.at, centre)) <= unit.entity.move:
                wanted.append((metres, name, toward(centre, unit.at, min(1, metres)), centre))
    for metres, name, spot, centre in sorted(wanted):
        door, to = field.doors[name], spot if metres > 1 else None
        idle = not any(it.door == name for it in view.orders) and view.friends_near(centre, 3).keys() <= {unit.name}
        face_on = gap(spot, door.nearest(spot)) > 0.2 and field.in_sight(unit.at, toward(centre, unit.at, 0.1))
        if idle and face_on and (to is None or field.distance(unit.at, to, by=unit) <= unit.entity.move):
            return Order(unit.name, "lock" if has_key(door, unit) else "shut", door=name, to=to)
    return None
