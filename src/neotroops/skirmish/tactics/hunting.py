"""Finding an enemy, and the place to fight it from."""

from math import ceil, inf

from .doors import passable
from .footwork import footwork
from .moves import Goal, engage, speed, vantage, way_into
from .places import cover_from
from .plane import Point, gap, toward
from .public import Contact, Order, Unit, View
from .shots import gain_of
from .targets import Kind, kinds, nearest

# A weapon is liked this much less for each turn that it takes to come within its range.
_WAITING = 0.3
# How a weapon of short reach is liked when it is more than a move away: by one who charges, and by one who does not.
_CHARGING, _WARY = 2, 0.25
# How far one whom the enemy must destroy keeps from it, if it has the range.
_WIDE_BERTH = 25
# How near one who charges comes with a gun, and how near a lead one who can react stops running.
_CLOSE, _WARM = 15, 40


def fight(
    view: View, unit: Unit, *, charging: bool = False, only_quarry: bool = False, bound_for: Point | None = None
) -> tuple[bool, Order | None]:
    """Whether there is an enemy in view that the unit can get at and hurt, and its order if so.

    One who is `bound_for` a place is not lured back by the frail.
    """
    if view.declared and not charging and (order := footwork(view, unit, view.declared)):
        return True, order
    best, chosen = inf, None
    for kind in view.shared(kinds):
        # The unarmed can wait.
        scale = (1 if kind.armed or kind.wanted else 4) / kind.weight
        for metres, enemy in nearest(view, kind.enemies, unit.at) if kind.wanted or not only_quarry else ():
            if metres * scale >= best:
                break
            if bound_for and kind.frail and gap(enemy.at, bound_for) > max(_WARM, gap(unit.at, bound_for)):
                continue
            if not (wanted := _range_for(view, unit, kind, enemy, metres, charging=charging)):
                break
            spot, way = _firing_place(view, unit, enemy, metres, wanted)
            if way * scale < best:
                best, chosen = way * scale, (enemy, wanted, spot)
    if chosen is None:
        return False, None
    enemy, wanted, spot = chosen
    if not charging and gap(unit.at, enemy.at) < _WIDE_BERTH < wanted and unit.name in view.shared(_hunted):
        back = way_into(view, unit, toward(unit.at, enemy.at, -_WIDE_BERTH), _WIDE_BERTH / 5)
        if back:
            return True, engage(view, unit, back, hurry=True)
    if spot != unit.at:
        return True, engage(view, unit, Goal(spot, enemy.at, wanted), hurry=True)
    cover = None if charging else cover_from(view, unit, enemy, enemy.at, wanted)
    return True, engage(view, unit, Goal(cover, cover) if cover else Goal(unit.at, enemy.at, wanted))


def _hunted(view: View) -> set[str]:
    return {name for it in view.objectives if it.kind == "eliminate" and it.side != view.side for name in it.units}


def _range_for(view: View, unit: Unit, kind: Kind, enemy: Contact, metres: float, *, charging: bool) -> float:
    """The range of the weapon that suits an enemy best, or 0 if it has none that could hurt it."""
    most, wanted, move, melee = 0.0, 0.0, unit.entity.move, view.rules.attacks.melee_reach
    for way in view.prospects(unit, enemy, 0.0):
        weapon = way.weapon
        reach = weapon.range or melee
        if way.damage <= most / _CHARGING and not way.blast:
            continue
        turns = max(0, ceil((metres - reach) / move) - 1) if move else (metres > reach) * (1 if speed(unit) else inf)
        liking = max(gain_of(way, kind, enemy), way.damage / 100) / (1 + _WAITING * turns)
        if weapon.melee or weapon.limited:
            eager = charging and weapon.melee and (weapon.mount != "natural" or way.blast is not None)
            liking *= _CHARGING if eager else _WARY if turns else 0.8
        if liking > most:
            most, wanted = liking, reach
    return min(wanted, _CLOSE) if charging else wanted


def _firing_place(view: View, unit: Unit, enemy: Contact, metres: float, wanted: float) -> tuple[Point, float]:
    """The first place on the way to an enemy that has it in range and in sight, and the enemy's distance by route."""
    field = passable(view, unit)
    if metres <= wanted and view.field.in_sight(unit.at, enemy.at):
        return unit.at, metres
    if not speed(unit):
        return unit.at, inf
    if spot := vantage(view, unit, enemy.at, wanted):
        return spot, field.distance(unit.at, enemy.at, by=unit, opening=True)
    # It may yet be shot over a wall that cannot be crossed.
    for share in (0.9, 0.5, 0.25):
        near = field.approach(unit.at, enemy.at, wanted * share, by=unit, opening=True)
        if near and field.in_sight(near, enemy.at):
            return near, field.distance(unit.at, near, by=unit, opening=True) + gap(near, enemy.at)
    return unit.at, inf


def next_lead(view: View, unit: Unit) -> Goal | None:
    found = view.leads and speed(unit) and _nearest(view, unit, view.leads)
    return way_into(view, unit, found, 2) if found else None


def next_to_search(view: View, unit: Unit) -> Goal | None:
    """The nearest place by route that the side has yet to look at."""
    places = view.unsearched
    if view.enemies:
        # The record of the search stands still while any enemy is in view, even one that is out of reach.
        places = tuple(it for it in places if not view.field.in_sight(unit.at, it))
    found = speed(unit) and _nearest(view, unit, places)
    return Goal(found, found, 5) if found else None


def _nearest(view: View, unit: Unit, places: tuple[Point, ...]) -> Point | None:
    return next((it for _, it in passable(view, unit).nearest(unit.at, places, by=unit, opening=True)), None)


def follow(view: View, unit: Unit, lead: Goal) -> Order | None:
    return engage(view, unit, lead, hurry=gap(unit.at, lead.spot) > _WARM)
