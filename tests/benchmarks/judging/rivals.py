"""Ten simple tactics that a user might try against the shipped ones. Each changes one habit and keeps the rest."""

import math

from neotroops import skirmish as sk


def usual(view, unit):
    return sk.Style()(view, unit)


def shot(view, unit, enemies, to=None):
    """The most damaging legal attack on the first of the enemies that can be hurt, or None."""
    for enemy in enemies:
        if view.field.in_sight(to or unit.at, enemy.at):
            for way in view.prospects(unit, enemy, math.dist(to or unit.at, enemy.at)):
                details = {"shots": way.shots, "warhead": way.warhead, "to": to}
                if way.damage and way.action in ("attack", "throw", *["aim"] * (to is None)):
                    order = sk.Order(unit.name, way.action, way.names, enemy.name, **details)
                    if view.can_order(order):
                        return order
    return None


def nearest(view, unit):
    return list(view.nearest_enemies(unit.at))


def charge(view, unit):
    return sk.assault(view, unit)


def dig_in(view, unit):
    """Hold for the first half-dozen turns."""
    return (sk.hold if view.turn <= 6 else usual)(view, unit)


def stand_and_fire(view, unit):
    return shot(view, unit, nearest(view, unit)) or usual(view, unit)


def weakest_first(view, unit):
    return shot(view, unit, sorted(view.enemies, key=lambda it: it.entity.hit_points)) or usual(view, unit)


def strongest_first(view, unit):
    return shot(view, unit, sorted(view.enemies, key=lambda it: -it.entity.hit_points)) or usual(view, unit)


def rush(view, unit):
    """Run for the objective's zone, whatever is in the way."""
    zone = view.objective and view.objective.zone
    outside = zone and not view.declared and not view.field.zones[zone].contains(unit.at)
    return (outside and view.toward(unit, zone, run=True)) or usual(view, unit)


def overwatch(view, unit):
    """With no enemy in view, stand prepared: always without an objective, and every other turn with one."""
    orders = (sk.Order(unit.name, "prepare", it.name) for it in unit.entity.weapons if not it.melee)
    wanted = not view.enemies and not view.declared and (view.objective is None or view.turn % 2)
    return (wanted and next(filter(view.can_order, orders), None)) or usual(view, unit)


def take_cover(view, unit):
    """Under fire, go to cover within 30 m and shoot from there."""
    zones = [it for it in view.field.zones.values() if it.cover and math.dist(it.at, unit.at) < 30]
    if not (view.enemies and zones) or view.declared:
        return usual(view, unit)
    if any(zone.contains(unit.at) for zone in zones):
        return shot(view, unit, nearest(view, unit)) or usual(view, unit)
    return view.toward(unit, min((it.at for it in zones), key=lambda at: math.dist(at, unit.at))) or usual(view, unit)


def kite(view, unit):
    """Fire while backing away from an enemy within 30 m."""
    enemies = nearest(view, unit)
    if enemies and 0 < (gap := math.dist(unit.at, enemies[0].at)) < 30:
        away = tuple(a + (a - b) * unit.entity.move / gap for a, b in zip(unit.at, enemies[0].at, strict=True))
        return shot(view, unit, enemies, away) or usual(view, unit)
    return usual(view, unit)


def flank(view, unit):
    """Begin with three turns at right angles to the way to the objective or the enemy."""
    zone = view.objective and view.objective.zone
    goal = view.field.zones[zone].at if zone else next((it.at for it in nearest(view, unit)), None)
    if goal is None or view.turn > 3 or view.declared:
        return usual(view, unit)
    (x, y), scale = unit.at, 20 / max(1, math.dist(unit.at, goal))
    return view.toward(unit, (x - (goal[1] - y) * scale, y + (goal[0] - x) * scale), run=True) or usual(view, unit)


RIVALS = charge, dig_in, stand_and_fire, weakest_first, strongest_first, rush, overwatch, take_cover, kite, flank
