"""Staying unnoticed under a cloak. Spotting is tried as each turn closes, so only the places where it stops count."""

from collections.abc import Iterator
from itertools import pairwise, product
from math import ceil, inf

from .moves import Goal, go, speed
from .places import RETREATS, refuge
from .plane import Point, along, foot, gap, shifted, toward
from .public import Contact, Field, Order, Unit, View, signature
from .shots import Shot, order_for
from .targets import danger, kinds, points

# How many turns it would go out of its way to be spared one test of spotting.
_A_TEST = 4
_MARGIN = 1
_MOST_DETOURS = 24
# The least chance of a kill with which it would risk one.
_SURE = 0.7
# The damage in a turn from which it would rather hide than fire.
_HOT = 0.3


def is_hidden(unit: Unit) -> bool:
    return not unit.seen_by and unit.entity.cloaked


def _watchers(view: View) -> tuple[Point, ...]:
    return tuple(sorted([*(it.at for it in view.enemies), *view.leads]))


def _watched(field: Field, watchers: tuple[Point, ...], radius: float, place: Point) -> bool:
    return any(gap(eye, place) <= radius and field.in_sight(eye, place) for eye in watchers)


def _radius(view: View) -> float:
    return view.rules.signatures.spotting_range + _MARGIN


def sneak(view: View, unit: Unit, goal: Goal, spare: float) -> Order | None:
    """Make for a goal by the way that risks least, taking no more than `spare` turns longer for it."""
    pace, radius, watchers = speed(unit), _radius(view), view.shared(_watchers)
    if not watchers or not pace:
        return go(view, unit, goal)
    spare = max(0, min(int(spare), 3 * _A_TEST))
    stop, tests = view.remembered(_first_stop, view.field, unit, goal.spot, watchers, radius, spare)
    if tests and spare and not view.declared and (order := _cool_down(view, unit)):
        return order
    return go(view, unit, goal if stop is None else Goal(stop, stop))


def _first_stop(
    field: Field, unit: Unit, goal: Point, watchers: tuple[Point, ...], radius: float, spare: int
) -> tuple[Point | None, int]:
    """Where to stop first, and how many tests lie on the whole way. It tries the direct way, then each one detour."""
    pace = speed(unit)

    def tried(*stages: Point) -> tuple[float, int, int, Point | None]:
        path, metres = [unit.at], 0.0
        for stage in stages:
            metres += field.distance(path[-1], stage, by=unit, opening=True)
            path += field.route(path[-1], stage, by=unit, opening=True) or ()
        if metres == inf:
            return inf, 0, 0, None
        near = tuple(it for it in watchers if any(gap(it, foot(it, *leg)) <= radius for leg in pairwise(path)))
        stops = list(_stops(field, path, pace, near, radius))
        tests, tolls = sum(watched for _, watched in stops), metres - sum(gap(*leg) for leg in pairwise(path))
        turns = len(stops) + round(tolls / 10)
        return turns + _A_TEST * tests + metres / pace / 100, turns, tests, stops[0][0] if stops else None

    best = direct = tried(goal)
    unavoidable = int(_watched(field, watchers, radius, goal))
    if direct[2] > unavoidable:
        lengths = {it: gap(unit.at, it) + gap(it, goal) for it in _waypoints(field, goal, watchers, radius)}
        ranked = sorted(lengths, key=lambda it: (round(lengths[it], 6), gap(unit.at, it)))
        clear = [it for it in ranked if field.can_stand(it) and not _watched(field, watchers, radius, it)]
        for waypoint in clear[:: ceil(len(clear) / _MOST_DETOURS) or 1]:
            if lengths[waypoint] / pace + _A_TEST * unavoidable > best[0]:
                break
            if (way := tried(waypoint, goal))[0] < best[0] - 1e-9 and way[1] <= direct[1] + spare:
                best = way
    return best[3], best[2]


def _stops(
    field: Field, path: list[Point], pace: float, watchers: tuple[Point, ...], radius: float
) -> Iterator[tuple[Point, bool]]:
    """Each turn's stop along a path, and whether it is watched. It pulls up short to cross watched ground in one go."""
    done, length = 0.0, sum(gap(*leg) for leg in pairwise(path))
    while done < length - 1e-6:
        ends = [min(length, done + (pace - 1e-6) * share / 6) for share in range(6, 0, -1)]
        places = [(end, place) for end in ends if field.can_stand(place := along(path, end))] or [(ends[0], path[-1])]
        unwatched = (it for it in places if it[0] == length or not _watched(field, watchers, radius, it[1]))
        done, place = next(unwatched, places[0])
        yield place, _watched(field, watchers, radius, place)


def _waypoints(field: Field, goal: Point, watchers: tuple[Point, ...], radius: float) -> Iterator[Point]:
    """Just beyond the end of each wall, and on either flank of each watcher."""
    for wall in field.walls:
        for end, other in ((wall.start, wall.end), (wall.end, wall.start)):
            yield from (shifted(end, other, end, 0.5, aside) for aside in (0.5, -0.5))
    for eye in watchers:
        for ahead, aside in ((0, 1.2), (0, -1.2), (1, 1.2), (1, -1.2), (0, 2), (0, -2)):
            yield shifted(eye, eye, goal, ahead * radius, aside * radius)


def _cool_down(view: View, unit: Unit) -> Order | None:
    """Shut down what is warm before passing eyes that see heat."""
    if not any(it.entity.infrared for it in view.enemies):
        return None
    live = [
        name
        for name, (item, state) in unit.entity.equipment.items()
        if item.kind == "weapon" and item.weapon and item.weapon.energy and state.pieces and state.power != "off"
    ]
    seen = _watched(view.field, view.shared(_watchers), _radius(view), unit.at)
    return Order(unit.name, "shut down", live) if live and not seen and not view.enemy_alarm else None


def lie_low(view: View, unit: Unit) -> Order | None:
    """Stay where it is, unless somebody could spot it there."""
    radius = _radius(view)
    near = (it for it in view.enemies if gap(it.at, unit.at) <= radius and view.field.in_sight(it.at, unit.at))
    watcher = min(near, key=lambda it: gap(it.at, unit.at), default=None)
    place = watcher and speed(unit) and refuge(view, unit, watcher.at, speed(unit))
    return go(view, unit, Goal(place, place)) if place else None


def slip_away(view: View, unit: Unit) -> Order | None:
    """Step out of all sight, so that its cloak hides it again and its next shot too goes unanswered."""
    field, move = view.field, unit.entity.move
    if not (unit.seen_by and unit.entity.cloaked and move) or danger(view, unit, unit.at, _HOT) < _HOT:
        return None
    armed = [it for it in view.enemies if it.entity.items]
    threat = min(armed, key=lambda it: gap(it.at, unit.at))
    for share, (ahead, aside) in product((0.95, 0.5), RETREATS):
        place = shifted(unit.at, threat.at, unit.at, ahead * share * move, aside * share * move)
        hidden = field.can_stand(place) and not any(field.in_sight(it.at, place) for it in armed)
        if hidden and field.distance(unit.at, place, by=unit) <= move:
            return Order(unit.name, "move", to=place)
    return None


def silence(view: View, unit: Unit, place: Point) -> Order | None:
    """Kill the one enemy who watches a place where the unit must work, if nobody would hear it or find the body."""
    field, rules, radius = view.field, view.rules, view.rules.signatures.spotting_range
    watching = [it for it in view.enemies if gap(it.at, place) <= radius and field.in_sight(it.at, place)]
    if len(watching) != 1 or view.enemy_alarm or points(watching[0].entity) > 1:
        return None
    victim = watching[0]
    others = tuple(it for it in view.shared(_watchers) if it != victim.at)
    if _watched(field, others, rules.skirmish.body_range, victim.at) or not (way := _quiet_way(view, unit, victim)):
        return None
    spot = field.approach(unit.at, victim.at, rules.attacks.melee_reach * 0.75, by=unit)
    if spot is None or not field.in_sight(spot, victim.at):
        return None
    if field.distance(unit.at, spot, by=unit) <= unit.entity.move:
        return order_for(view, unit, way, spot)
    # It waits at the edge of the victim's notice, if it could strike from there.
    edge = toward(victim.at, unit.at, radius + _MARGIN / 2)
    near = field.distance(edge, spot, by=unit) <= unit.entity.move
    return None if view.declared else go(view, unit, Goal(edge, edge) if near else Goal(spot, spot))


def _quiet_way(view: View, unit: Unit, victim: Contact) -> Shot | None:
    kind = next((it for it in view.shared(kinds) if victim in it.enemies), None)
    for way in view.prospects(unit, victim, 0) if kind else ():
        if kind and way.weapon.melee and way.weapon.hit and way.damage >= _SURE:
            trace = signature(unit.entity, way.names[0], rules=view.rules)
            if not trace.noise and not trace.visibility:
                return Shot(1, way, victim, kind._replace(enemies=[victim]))
    return None
