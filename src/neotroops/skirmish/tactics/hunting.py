"""Finding an enemy, and the place to fight it from."""

from math import ceil, inf

from .doors import passable
from .moves import Goal, engage, speed, vantage, way_into
from .places import cover_from, is_free
from .plane import Point, gap, shifted, toward
from .public import Contact, Order, Unit, View
from .shots import as_declared, best_shot, gain_of, order_for
from .targets import Kind, danger, kinds, nearest

# A weapon is liked this much less for each turn that it takes to come within its range.
_WAITING = 0.3
# How a weapon of short reach is liked when it is more than a move away: by one who charges, and by one who does not.
_CHARGING, _WARY = 2, 0.25
# How near one who charges comes with a gun, and how near a lead one who can react stops running.
_CLOSE, _WARM = 15, 40
# What a turn is worth, in points of damage taken. In a larger battle than this, footwork is not worth the thought.
_HASTE, _MOST_WATCHED = 0.15, 30
# The steps that it tries: so much of a move away from the nearest enemy, and so much to one side.
_FOOTWORK = ((0.99, 0), (0.6, 0.79), (0.6, -0.79), (0, 0.99), (0, -0.99), (-0.99, 0))
_ELBOW = 4


def fight(view: View, unit: Unit, *, charging: bool = False, only_quarry: bool = False) -> tuple[bool, Order | None]:
    """Whether there is an enemy in view that the unit can get at and hurt, and its order if so."""
    best, chosen = inf, None
    for kind in view.shared(kinds):
        # The unarmed can wait.
        scale = (1 if kind.armed or kind.wanted else 4) / kind.weight
        for metres, enemy in nearest(view, kind.enemies, unit.at) if kind.wanted or not only_quarry else ():
            if metres * scale >= best:
                break
            if not (wanted := _range_for(view, unit, kind, enemy, metres, charging=charging)):
                break
            spot, way = _firing_place(view, unit, enemy, metres, wanted)
            if way * scale < best:
                best, chosen = way * scale, (enemy, wanted, spot)
    if chosen is None:
        return False, None
    enemy, wanted, spot = chosen
    if view.declared and not charging and (order := _footwork(view, unit, view.declared)):
        return True, order
    if spot != unit.at:
        return True, engage(view, unit, Goal(spot, enemy.at, wanted), hurry=True)
    cover = None if charging else cover_from(view, unit, enemy, enemy.at, wanted)
    return True, engage(view, unit, Goal(cover, cover) if cover else Goal(unit.at, enemy.at, wanted))


def _footwork(view: View, unit: Unit, declared: Order) -> Order | None:
    """Once the enemy has moved: of a few places, the one where its shot is worth most for the fire that it draws."""
    field, move, planned = view.field, unit.entity.move, declared.to or unit.at
    shot = best_shot(view, unit, planned) if move and len(view.enemies) <= _MOST_WATCHED else None
    if shot is None or shot.way.weapon.melee:
        return None
    target, threat = shot.target, next(view.nearest_enemies(unit.at))
    places = [shifted(unit.at, threat.at, unit.at, ahead * move, aside * move) for ahead, aside in _FOOTWORK]
    places[-1] = toward(threat.at, unit.at, max(_ELBOW, gap(threat.at, places[-1]) * (gap(threat.at, unit.at) > move)))
    best, most = planned, 0.0
    for place in dict.fromkeys([planned, unit.at, cover_from(view, unit, threat, unit.at, move), *places]):
        if place is None or not field.in_sight(place, target.at):
            continue
        ways = view.prospects(unit, target, gap(place, target.at))
        usable = (it for it in ways if as_declared(it, declared) and (it.action != "aim" or place == unit.at))
        damage = next((it.damage for it in usable), 0)
        if damage / _HASTE > most and (place == planned or field.distance(unit.at, place, by=unit) <= move):
            bearable = (damage / most - _HASTE) * len(view.friends) if most else inf
            merit = damage / (_HASTE + danger(view, unit, place, bearable) / len(view.friends))
            if merit > most and (place == planned or is_free(view, unit, place)):
                best, most = place, merit * 1.05
    shot = shot if best == planned else best_shot(view, unit, best)
    return shot and order_for(view, unit, shot, best)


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
