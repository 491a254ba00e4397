"""Simple changes of tactics, written to beat the shipped ones through the public API alone.

Each takes the usual order, a view, the unit and the battle's own notes, and returns an order. It is asked again for
a reaction, and the engine keeps the declared order if the answer has another action or weapon.
"""

import math
from functools import partial

from neotroops import skirmish as sk


def run(view, unit, goal, within=0):
    """Head for a goal at full speed, opening any unlocked door on the way. None if there or if there is no way."""
    field, metres = view.field, max(unit.entity.run, unit.entity.move)
    goal = field.approach(unit.at, goal, within, by=unit, opening=True)
    if goal is None or goal == unit.at or not metres:
        return None
    path = field.walk(unit.at, goal, metres, by=unit, opening=True)
    if path and math.dist(path[-1], unit.at) > 0.01:
        return sk.Order(unit.name, "run", to=path[-1])
    doors = field.doors_on(unit.at, field.route(unit.at, goal, by=unit, opening=True))
    door = next((it for it in doors if field.doors[it].closed), None)
    return sk.Order(unit.name, "open", door=door) if door and field.doors[door].state == "shut" else None


def shooting(order):
    return order is not None and order.action in ("attack", "aim", "throw") and bool(order.target or order.at)


def can_hit(view, unit, place, order, enemy):
    ways = view.prospects(unit, enemy, math.dist(place, enemy.at) + 1e-6)
    usable = any((it.names, it.action) == (order.weapons, order.action) for it in ways)
    return usable and view.field.in_sight(place, enemy.at)


def end_of(view, unit, goal):
    """Where a combat move towards a goal ends."""
    return (unit.at, *(view.field.walk(unit.at, goal, unit.entity.move, by=unit) if goal else ()))[-1]


def fire_from(usual, view, unit, end):
    """The usual attack from another place, its burst shared as widely as before. None if it has no shot there."""
    if not (shooting(usual) and usual.target):
        return None
    order = usual if end == unit.at or usual.action != "aim" else usual.updated(action="attack")
    able = [it.name for it in view.nearest_enemies(end) if can_hit(view, unit, end, order, it)]
    aims = sorted(able, key=lambda it: it not in usual.targets)[: len(usual.targets)]
    return order.updated(target=tuple(aims), to=None if end == unit.at else end) if aims else None


def fight_towards(usual, view, unit, goal, within=0):
    """Fire on the move if there is a shot, and else run. Once there, stand."""
    going = run(view, unit, goal, within)
    if going and going.door:
        return going
    return fire_from(usual, view, unit, end_of(view, unit, going and going.to)) or going or standing(view, unit)


def standing(view, unit):
    order = sk.hold(view, unit)
    return order if order is None or order.to is None or math.dist(order.to, unit.at) < 3 else None


def everybody(tactics, usual, view, unit, notes):
    return tactics(view, unit)


def until_the_alarm(change, usual, view, unit, notes):
    return usual if view.alarm else change(usual, view, unit, notes)


def wait_first(turns, usual, view, unit, notes):
    return None if view.turn <= turns and not view.enemy_alarm else usual


def hold_first(turns, usual, view, unit, notes):
    return sk.hold(view, unit) if view.turn <= turns else usual


def go_round(points, usual, view, unit, notes):
    left = notes.setdefault(unit.name, list(points))
    while left and not view.enemy_alarm:
        if order := run(view, unit, left[0], 4):
            return order
        left.pop(0)
    return usual


def fight_from(point, turns, usual, view, unit, notes):
    if view.turn > turns:
        return usual
    return run(view, unit, point, 2) or sk.hold(view, unit)


def dash(usual, view, unit, notes):
    zone = view.objective and view.objective.zone and view.field.zones[view.objective.zone]
    return (zone and run(view, unit, zone.at, zone.radius)) or usual


def fight_first(turns, usual, view, unit, notes):
    return sk.advance(view, unit) if view.enemies and view.turn <= turns else usual


def retarget(rank, usual, view, unit, notes):
    if not (shooting(usual) and usual.target):
        return usual
    # A warhead that was chosen for armor is not to be wasted on the foot.
    if usual.spare_friends and any(large(it) for it in view.enemies if it.name in usual.targets):
        return usual
    end = end_of(view, unit, usual.to)
    able = sorted((it for it in view.enemies if can_hit(view, unit, end, usual, it)), key=partial(rank, end))
    # A burst that was shared stays shared, unless its new target can take it all.
    count = len(usual.targets) if able and able[0].entity.hit_points == 1 else 1
    aims = [it.name for it in able if count == 1 or it.entity.hit_points == 1][:count]
    return usual.updated(target=tuple(aims)) if aims else usual


def stand_and_fire(usual, view, unit, notes):
    order = sk.hold(view, unit)
    return order if shooting(order) else usual


def keep_away(metres, who, usual, view, unit, notes):
    """Back off from the nearest enemy, firing if it can."""
    enemy = next(view.nearest_enemies(unit.at), None)
    if enemy is None or not who(unit) or not 0 < (gap := math.dist(enemy.at, unit.at)) < metres:
        return usual
    goal = tuple(own + (own - other) * 30 / gap for own, other in zip(unit.at, enemy.at, strict=True))
    return fight_towards(usual, view, unit, goal, 5)


def gather(point, within, who, alarmed, usual, view, unit, notes):
    if not who(unit) or (alarmed and not view.alarm):
        return usual
    return fight_towards(usual, view, unit, point, within)


def one_at_a_time(zone, usual, view, unit, notes):
    able = [it for it in view.friends if it.entity.weapons and it.entity.move]
    nearest = min(able, key=lambda it: math.dist(it.at, zone.at), default=None)
    if view.alarm and nearest and nearest.name == unit.name and not zone.contains(unit.at):
        return run(view, unit, zone.at, zone.radius) or usual
    return usual


def scatter(who, usual, view, unit, notes):
    """Play for time: each runs its own way, and never stops."""
    if not who(unit):
        return usual
    angle = 2.4 * notes.setdefault(unit.name, len(notes))
    goal = unit.at[0] + 40 * math.cos(angle), unit.at[1] + 40 * math.sin(angle)
    return run(view, unit, goal, 10) or usual


def on_guard(usual, view, unit, notes):
    gun = next((it for it in unit.entity.weapons if it.range and it.hit), None)
    return sk.Order(unit.name, "prepare", gun.name) if usual is None and gun and not view.alarm else usual


def hardest(allowed, spare, usual, view, unit, notes):
    """The most damaging of the allowed ways to attack the usual target, whatever it costs in ammunition."""
    enemy = next((it for it in view.enemies if shooting(usual) and it.name in usual.targets), None)
    if enemy is None:
        return usual
    end = end_of(view, unit, usual.to)
    ways = view.prospects(unit, enemy, math.dist(end, enemy.at) + 1e-6, view.field.cover_at(enemy.at, end))
    way = next((it for it in ways if allowed(it, enemy) and not (usual.to and it.action == "aim")), None)
    if way is None or way.action == "plant" or (way.names == usual.weapons and not way.blast):
        return usual
    shots, spare = None if way.action == "aim" else way.shots, spare and bool(way.blast)
    weapon = way.names if len(way.names) > 1 else way.names[0]
    return sk.Order(
        unit.name, way.action, weapon, enemy.name, to=usual.to, shots=shots, warhead=way.warhead, spare_friends=spare
    )


def only(who, change, usual, view, unit, notes):
    return change(usual, view, unit, notes) if who(unit) else usual


def mingle(who, usual, view, unit, notes):
    """Fire from beside an enemy, where the others will use no blast."""
    near = next((it for it in view.nearest_enemies(unit.at) if who(it)), None)
    spot = near and view.field.approach(unit.at, near.at, 3, by=unit)
    if not spot or math.dist(end := end_of(view, unit, spot), near.at) > 4:
        return usual
    return fire_from(usual, view, unit, end) or usual


def places(view, unit, metres):
    """Where it could be after so many metres: here, or on one of three rings."""
    rings = [(metres * share, math.pi * step / 6) for share in (0.3, 0.6, 0.95) for step in range(12)]
    spots = [(unit.at[0] + far * math.cos(angle), unit.at[1] + far * math.sin(angle)) for far, angle in rings]
    field = view.field
    return [unit.at, *(it for it in spots if field.can_stand(it) and field.distance(unit.at, it, by=unit) <= metres)]


def watchers(view, place):
    return sum(view.field.in_sight(it.at, place) for it in view.enemies if it.entity.weapons)


def hit_and_hide(usual, view, unit, notes):
    """Once seen, get out of all sight, so that the next shot too goes unanswered."""
    due = notes.get(unit.name) == view.turn if view.declared else unit.seen_by and shooting(usual)
    if not (due and unit.entity.cloaked and view.turns_left > 4):
        return usual
    spot = min(places(view, unit, unit.entity.move), key=partial(watchers, view))
    if watchers(view, spot) and not view.declared:
        return usual
    notes[unit.name] = view.turn
    return sk.Order(unit.name, "move", to=spot)


def peek(usual, view, unit, notes):
    """Fire from where the fewest can fire back."""
    if not (view.declared and shooting(usual) and usual.target):
        return usual
    seen = watchers(view, end_of(view, unit, usual.to))
    better = [it for it in places(view, unit, unit.entity.move) if watchers(view, it) < seen]
    orders = (fire_from(usual, view, unit, it) for it in sorted(better, key=partial(watchers, view)))
    return next((it for it in orders if it and it.targets[0] in usual.targets), usual)


def shield(usual, view, unit, notes):
    """The foot keep close to the large, which the enemy can then shoot only from among them."""
    ward = next((it for it in view.nearest_friends(unit.at) if large(it)), None)
    return fight_towards(usual, view, unit, ward.at, 5) if ward and small(unit) else usual


def lurk(point, who, until, usual, view, unit, notes):
    """Keep out of it until a turn, so as to break a hold that is nearly done."""
    return fight_towards(usual, view, unit, point, 4) if who(unit) and view.turn < until else usual


def never_hold_fire(usual, view, unit, notes):
    """Choose blasts as usual, but let them fly even if the target has since moved among friends."""
    return usual.updated(spare_friends=False) if shooting(usual) else usual


def anybody(unit):
    return True


def large(unit):
    return unit.entity.large


def small(unit):
    return not unit.entity.large
