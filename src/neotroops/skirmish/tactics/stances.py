"""Hold, advance and assault."""

from collections.abc import Callable
from math import inf

from .care import needs_a_dose, rearm
from .defence import guard, keep, lies_in_wait
from .doors import bar_a_door
from .hunting import fight, follow, next_lead, next_to_search
from .moves import Goal, engage, flee, stand
from .places import cover_from
from .plane import Point, gap
from .public import Order, Unit, View
from .shots import arms
from .supply import supply

# How far from its post one who holds will go for a zone, and for cover.
_LEASH, _COVER = 25, 15
# Room left between oneself and the cloud of a charge.
_CLEAR = 2.5

Plan = Callable[[View, Unit], Order | None]


def hold(view: View, unit: Unit) -> Order | None:
    """Stay near its post and fire from cover. Once alarmed, stand prepared, and defend a zone that is close by."""
    return play_by(stay, view, unit)


def advance(view: View, unit: Unit) -> Order | None:
    """Seek the enemy or guard what it is after; close to the range of the most suitable weapon, and use cover."""
    return play_by(close_in, view, unit)


def assault(view: View, unit: Unit) -> Order | None:
    """As `advance`, but charge, firing on the way: into melee with a good weapon for it, else to close range."""
    return play_by(_charge, view, unit)


def play_by(plan: Plan, view: View, unit: Unit) -> Order | None:
    """The order of a plan, unless something comes first. A reaction keeps to what was declared."""
    declared = view.declared
    if declared is None:
        order = _reflex(view, unit) or plan(view, unit)
        if needs_a_dose(view, unit):
            return order.updated(drugs=True) if order else Order(unit.name, "drugs")
        return order
    if not (declared.action in ("attack", "aim", "throw", "plant") and view.enemies) or declared.door:
        return declared
    order = plan(view, unit)
    if order is None or (order.weapons, order.warhead) != (declared.weapons, declared.warhead):
        return declared
    if order.action != declared.action and {order.action, declared.action} != {"attack", "aim"}:
        return declared
    return order.updated(drugs=True) if declared.drugs and not order.drugs else order


def _reflex(view: View, unit: Unit) -> Order | None:
    entity = unit.entity
    if not entity.can_act:
        return Order(unit.name)
    for centre, radius, origin in view.shared(_charges) if view.pending else ():
        if gap(unit.at, centre) <= radius and view.field.in_sight(centre, unit.at):
            return flee(view, unit, centre, origin)
    if entity.condition.burning and not entity.condition.just_ignited and unit.can_extinguish:
        return Order(unit.name, "extinguish")
    if order := supply(view, unit):
        return order
    if entity.condition.cloak_off and entity.cloak and not entity.condition.damage_to("cloak"):
        return Order(unit.name, "cloak")
    return None


def _charges(view: View) -> list[tuple[Point, float, Point]]:
    """Where the side's charges will go off, how far to keep from each, and where it was planted from."""
    places: dict[str | None, Point] = {it.name: it.at for it in view.enemies}
    planted = [(it, it.blast.diameter_under(view.rules) / 2 + _CLEAR) for it in view.pending if it.blast and it.melee]
    return [(places.get(it.target, it.at), radius, it.origin) for it, radius in planted]


def stay(view: View, unit: Unit, post: Point | None = None) -> Order | None:
    if not view.alarm:
        return stand(view, unit)
    if not unit.entity.items:
        return stand(view, unit)
    if order := not view.declared and rearm(view, unit):
        return order
    if post is None and (station := keep(view, unit, _LEASH)):
        return engage(view, unit, station, hurry=True)
    if not view.enemies:
        quiet = view.field.doors and not view.leads and view.objectives and not view.objective
        return (bar_a_door(view, unit) if quiet else None) or engage(view, unit, None)
    enemy = next(view.nearest_enemies(unit.at))
    cover = cover_from(view, unit, enemy, post or view.posts.get(unit.name, unit.at), _COVER)
    return engage(view, unit, cover and Goal(cover, cover))


def _charge(view: View, unit: Unit) -> Order | None:
    return close_in(view, unit, charging=True)


def close_in(view: View, unit: Unit, *, charging: bool = False) -> Order | None:
    if order := not view.declared and rearm(view, unit):
        return order
    if view.enemies and not unit.entity.items:
        return stand(view, unit)
    if view.alarm and (station := keep(view, unit, inf)):
        return engage(view, unit, station, hurry=True)
    if not charging and lies_in_wait(view, unit):
        return stay(view, unit, unit.at)
    if view.enemies:
        found, order = fight(view, unit, charging=charging)
        if found:
            return order
    if lead := next_lead(view, unit):
        return follow(view, unit, lead)
    if (unit.prepared and not view.enemies) or not arms(view, unit):
        return engage(view, unit, None)
    return engage(view, unit, guard(view, unit) or next_to_search(view, unit), hurry=True)
