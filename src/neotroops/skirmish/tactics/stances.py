"""Hold, advance and assault."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, islice

from neotroops.rules.combat.ammo import explosions_fired
from neotroops.skirmish.tactics.estimates import harm
from neotroops.skirmish.tactics.shots import (
    Arm,
    arms,
    best_shot,
    order_for,
    spared,
    too_good_for,
    unnoticed,
    with_twins,
)
from neotroops.skirmish.turn.knowledge import Contact, View, notes_of
from neotroops.skirmish.world.field import as_far_as, cover_near
from neotroops.skirmish.world.geometry import Point, away, distance, formation, on_the_plane, toward
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.terrain import Zone
from neotroops.skirmish.world.units import SPACING, Unit

# The centre is left for whoever has business there.
_PLACES = tuple(islice(formation((0, 0), 1), 1, 25))
# How far off a unit notices a friend on fire, and starts to flee an enemy.
_NEARBY, _THREATENING = 10, 40
# Where to stop instead of on a friend: metres back along the way, and to one side.
_ASIDE = ((1, SPACING), (1, -SPACING), (SPACING, 0), (3.5, SPACING), (3.5, -SPACING), (2 * SPACING, 0))


def hold(view: View, unit: Unit) -> Order | None:
    """Stay put, but for a step into cover. Fire at the best target, and stand prepared once the alarm is raised."""
    return reflex(view, unit) or engage(view, unit, _cover(view, unit) if view.enemies else None)


def advance(view: View, unit: Unit) -> Order | None:
    """Seek the enemy, close to the basic range of the most suitable weapon, and fight from cover if there is any."""
    return reflex(view, unit) or _close_in(view, unit, charging=False)


def assault(view: View, unit: Unit) -> Order | None:
    """Seek the enemy and charge, firing on the way: into melee with a good weapon for it, else to close range."""
    return reflex(view, unit) or _close_in(view, unit, charging=True)


def reflex(view: View, unit: Unit) -> Order | None:
    """What comes before any plan: fire, a charge about to go off, or a declared order that leaves no choice."""
    declared, entity = view.declared, unit.entity
    if declared and not (declared.weapons and declared.action in ("attack", "aim", "throw", "plant")):
        return declared
    if not entity.can_act:
        return Order(unit.name)
    if declared:
        return None
    for metres, _, (centre, blast) in islice(notes_of(view).charges.nearest(unit.at), 4) if view.pending else ():
        if metres <= blast.diameter_under(view.rules) / 2 + SPACING:
            return flee(view, unit, centre)
    if entity.condition.burning and not entity.condition.just_ignited and unit.can_extinguish:
        return Order(unit.name, "extinguish")
    return None


def engage(view: View, unit: Unit, goal: Point | None, *, hurry: bool = False) -> Order | None:
    """Go towards a goal, or stay, and take the best shot from there. With no shot, run if in a `hurry`."""
    entity, usable = unit.entity, arms(view, unit.entity)
    to, end = _stride(view, unit, goal, entity.move)
    if view.enemies and (choice := best_shot(view, unit, usable, end)):
        return order_for(unit, choice, to)
    if view.declared:
        return view.declared
    near = next(view.nearest_enemies(unit.at), None)
    if not usable and goal is None and near and distance(near.at, unit.at) < _THREATENING:
        return flee(view, unit, near.at)
    if goal and (hurry or not entity.move) and end != goal and (order := go(view, unit, goal)):
        return order
    if goal is None and (order := _help(view, unit)):
        return order
    guns = [arm for arm in usable if arm.ready.weapon.hit and arm.ready.weapon.mount != "pack"]
    stalking = unnoticed(view, unit) and notes_of(view).wanted
    if guns and (view.alarm or unit.prepared or to) and not stalking and not (near and spared(view, unit, near)):
        # Ready for whoever turns up.
        gun = max(guns, key=lambda arm: (not arm.ready.weapon.melee, _volume(arm)))
        return Order(unit.name, "attack" if to else "prepare", with_twins(entity, gun), to=to)
    return Order(unit.name, "move", to=to) if to else None


def _stride(view: View, unit: Unit, goal: Point | None, metres: float) -> tuple[Point | None, Point]:
    """Where to be ordered to, if anywhere, and where that ends. On the way to a goal it keeps clear of friends."""
    field = view.field
    path = field.walk(unit.at, goal, metres) if goal else ()
    if not path:
        return None, unit.at
    before, end = (unit.at, *path)[-2:]
    if end != goal and notes_of(view).crowded(end, view):
        dx, dy = toward((0, 0), (end[0] - before[0], end[1] - before[1]), 1)
        for back, aside in _ASIDE:
            place = on_the_plane((end[0] - back * dx - aside * dy, end[1] - back * dy + aside * dx))
            free = back <= metres / 2 and not notes_of(view).crowded(place, view) and field.in_sight(end, place)
            if free and field.walk(unit.at, place, metres)[-1:] == (place,):
                return place, place
    return goal, end


def _volume(arm: Arm) -> int:
    hit = arm.ready.weapon.hit
    return arm.ready.shots * hit.damage * hit.power if hit else 0


def go(view: View, unit: Unit, goal: Point) -> Order | None:
    """Get there as fast as possible, and do nothing else."""
    entity = unit.entity
    to, _ = _stride(view, unit, goal, max(entity.run, entity.move))
    if to is None:
        return None
    walks = entity.move >= entity.run or view.field.walk(unit.at, to, entity.move)[-1:] == (to,)
    return Order(unit.name, "move" if walks else "run", to=to)


def flee(view: View, unit: Unit, danger: Point) -> Order | None:
    left = max(unit.entity.run, unit.entity.move)
    refuge = as_far_as(view.field, unit.at, away(unit.at, danger, min(left, _THREATENING)))
    return go(view, unit, refuge) if distance(refuge, unit.at) > 1 else None


def _help(view: View, unit: Unit) -> Order | None:
    if not view.alarm:
        return None
    for friend in islice(view.nearest_friends(unit.at), 4):
        near = distance(friend.at, unit.at) <= min(_NEARBY, unit.entity.move)
        if friend.entity.condition.burning and near and view.field.in_sight(unit.at, friend.at):
            to = friend.at if distance(friend.at, unit.at) > view.rules.attacks.melee_reach else None
            return Order(unit.name, "extinguish", target=friend.name, to=to)
    return None


def place_at(view: View, unit: Unit, centre: Point, radius: float) -> Point:
    """A unit's own place within a radius of a point, so that a side does not bunch up on it."""
    dx, dy = _PLACES[notes_of(view).ranks[unit.name] % len(_PLACES)]
    spacing = max(SPACING, radius * 0.6)
    place = (centre[0] + dx * spacing, centre[1] + dy * spacing)
    if distance(centre, place) > radius * 0.9:
        place = toward(centre, place, radius * 0.9)
    return as_far_as(view.field, centre, place)


def _cover(view: View, unit: Unit) -> Point | None:
    """A free place in better cover, one move away, from which the nearest enemy is still in sight."""
    entity, field = unit.entity, view.field
    if entity.large or entity.flies:
        return None
    enemy = next(view.nearest_enemies(unit.at))
    here, dense = field.cover_at(unit.at, enemy.at), view.rules.skirmish.dense_group
    zones = [it for it in cover_near(field, unit.at, entity.move) if it.cover > here and not it.contains(enemy.at)]
    for zone in sorted(zones, key=lambda zone: distance(zone.at, unit.at) - zone.radius)[:4]:
        for place in _places_in(zone, unit.at, entity.move):
            others = (it.at for it in view.nearest_friends(place) if it.name != unit.name)
            if notes_of(view).crowded(place, view) or distance(next(others, enemy.at), place) <= dense:
                continue
            if field.walk(unit.at, place, entity.move)[-1:] == (place,) and field.in_sight(place, enemy.at):
                return place
    return None


def _places_in(zone: Zone, start: Point, metres: float) -> list[Point]:
    """Places in a zone within so many metres: on a grid, so that a squad fills it evenly, or else on its near edge."""
    edge = toward(zone.at, start, max(zone.radius * 0.9, zone.radius - 0.5))
    x, y = (centre + round((near - centre) / SPACING) * SPACING for centre, near in zip(zone.at, edge, strict=True))
    grid = [(x + dx * SPACING, y + dy * SPACING) for dx, dy in ((0, 0), *_PLACES)]
    # The furthest first, to leave room for those who follow.
    places = [*sorted(filter(zone.contains, grid), key=partial(distance, start), reverse=True), edge]
    return [place for place in places if distance(start, place) <= metres and place == on_the_plane(place)]


def _close_in(view: View, unit: Unit, *, charging: bool) -> Order | None:
    usable = arms(view, unit.entity)
    if not usable:
        return engage(view, unit, None)
    notes = notes_of(view)
    near = chain(notes.quarry.nearest(unit.at) if notes.wanted else (), notes.enemies.nearest(unit.at))
    enemy = next((it for *_, it in islice(near, 10) if not spared(view, unit, it)), None)
    if enemy is None:
        leads = (lead for *_, lead in islice(notes.leads.nearest(unit.at), 2) if view.field.route(unit.at, lead))
        lead = next(leads, view.landmark)
        return engage(view, unit, place_at(view, unit, lead, 4), hurry=distance(lead, unit.at) > _THREATENING)
    metres, wanted = distance(unit.at, enemy.at), _preferred_range(view, unit, usable, enemy, charging)
    in_sight = view.field.in_sight(unit.at, enemy.at)
    if in_sight and metres <= wanted:
        # Cover that is out of range would only have to be left again.
        cover = None if charging else _cover(view, unit)
        return engage(view, unit, cover if cover and distance(cover, enemy.at) <= wanted else None)
    goal = toward(enemy.at, unit.at, wanted * 0.9) if in_sight else _vantage(view, unit, enemy.at)
    return engage(view, unit, goal, hurry=in_sight or metres > _THREATENING)


def _vantage(view: View, unit: Unit, hidden: Point) -> Point | None:
    """Just past the last corner on the way to a point."""
    route = view.field.route(unit.at, hidden)
    if route is None:
        return None
    beyond = 1 + notes_of(view).ranks[unit.name] % 3 * SPACING
    return toward(route[-2], hidden, min(beyond, distance(route[-2], hidden) / 2))


def _preferred_range(view: View, unit: Unit, usable: Sequence[Arm], enemy: Contact, charging: bool) -> float:
    def bite(arm: Arm) -> float:
        weapon = arm.ready.weapon
        hit = weapon.hit or explosions_fired(unit.entity, arm.ready, 1)[0].direct_hit
        if (weapon.melee and enemy.entity.flies) or too_good_for(view, unit, arm, enemy):
            return 0
        # One who need not charge would rather shoot, and keeps scarce warheads as a second choice.
        liking = (2 if charging and weapon.mount != "natural" else 0.1) if weapon.melee else 1
        scarce = 0.3 if weapon.thrown or weapon.mount == "pack" or not (weapon.hit or enemy.entity.large) else 1
        return liking * scarce * harm(hit, arm.ready.shots / 2, enemy.entity, 0, view.rules)

    weapon = (max(usable, key=bite) if len(usable) > 1 else usable[0]).ready.weapon
    if weapon.range is None:
        return view.rules.attacks.melee_reach * 0.75
    return min(weapon.range, _NEARBY + 2 * SPACING) if charging else weapon.range
