"""Choosing a weapon and a target."""

from bisect import bisect
from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from .plane import Point, gap
from .public import Contact, Entity, Explosion, Order, Prospect, Unit, View
from .targets import Kind, kinds, nearest, points, price, worth_of

# In points of damage: what a warhead is worth keeping for, by its own damage, and what a gun's turn of fire is.
_WARHEAD, _AMMO = 0.05, 0.015
# What setting the tough on fire adds, and what a discharge adds against a cloak, for each hit.
_BURNING, _SHORTING = 0.7, 0.6
# A cloud's toll on each other enemy in it, and what each friend costs whom stray shrapnel could reach.
_BYSTANDER, _STRAY = 0.5, 0.05
# The share of a blast's damage that a friend in its cloud takes, and the chance that scatter brings it to one outside.
_IN_A_CLOUD, _SCATTERED = 0.25, 0.3
# The most metres and heads that count as a cluster.
_CLUSTER = 6
# Room left between a cloud and a friend by one who is this likely to hit. Others allow for the whole scatter.
_SAFETY, _SURE = 3, 2 / 3
# Among enemies of a kind in sight, it gives up looking for one whom friends have left alone after this many.
_PATIENCE = 4
# How many times better a tracked shot must be to pay for a turn under fire.
_TRACKING = 1.6

_ANYBODY = Contact("", "", Entity("Anybody", max_hit_points=10), (0, 0))


class Shot(NamedTuple):
    worth: float
    way: Prospect
    target: Contact
    kind: Kind


def best_shot(view: View, unit: Unit, at: Point) -> Shot | None:
    """The most worthwhile attack from a place, if any is worth its ammunition. It can aim only where it is now."""
    best, least, field, choice = None, 0.0, view.field, len(view.enemies) > 1
    for kind in view.shared(kinds):
        patience = _PATIENCE
        for metres, enemy in nearest(view, kind.enemies, at):
            ways = view.prospects(unit, enemy, metres)
            if not ways:
                break
            if not field.in_sight(at, enemy.at):
                continue
            if cover := field.cover_at(enemy.at, at):
                ways = view.prospects(unit, enemy, metres, cover)
            gain, way = best_way(view, unit, at, kind, enemy, ways)
            attackers = view.attackers_of(enemy.name)
            if way:
                share = way.damage / points(enemy.entity)
                # Friends who have chosen it are taken to do as well as this unit would.
                left = (1 - share) ** attackers if kind.frail else 1 / (1 + (share * attackers) ** 2)
                worth = gain * max(left, 0.01) * (worth_of(view, kind, enemy) if choice else 1)
                if worth > least:
                    best, least = Shot(worth, way, enemy, kind), worth * 1.001
            patience -= 1
            if not patience or (way and not attackers and not cover and len(kind.enemies) > _PATIENCE):
                break
    return best


def best_way(
    view: View, unit: Unit, at: Point, kind: Kind, enemy: Contact, ways: tuple[Prospect, ...]
) -> tuple[float, Prospect | None]:
    """The way to attack one enemy that gains most, in points of damage less the cost of the ammunition."""
    most, best, declared, moving = 0.0, None, view.declared, at != unit.at
    others: list[float] | None = None
    for way in ways:
        weapon = way.weapon
        if (moving and way.action == "aim") or (declared and not as_declared(way, declared)):
            continue
        if way.damage <= most and not (way.blast or way.shots > 1 or (weapon.hit and weapon.hit.kind == "flame")):
            continue
        gain = gain_of(way, kind, enemy, thrifty=not declared or enemy.name not in declared.targets)
        if way.blast and gain > -1:
            others = view.shared(_others, enemy.at) if others is None else others
            if gain > most or (others and others[0] <= way.blast.damage):
                gain += _cloud(view, unit, at, way, way.blast, enemy, others, most - gain)
        elif way.shots > 1 and not enemy.entity.large:
            if (count := _shares(view, way, kind)) > 1:
                gain += count * (1 - (1 - min(way.damage, 0.99)) ** (1 / count)) - way.damage
            if weapon.rapid:
                others = view.shared(_others, enemy.at) if others is None else others
                gain += min(bisect(others, view.rules.skirmish.dense_group), way.hits) * way.damage / 2
        if gain > most:
            most, best = gain, way
    return most, best


def _shares(view: View, way: Prospect, kind: Kind) -> int:
    """Among how many to share a burst: only one that is more than a target needs, and with enough to go round."""
    if not kind.frail or way.damage < 0.5 or way.blast:
        return 1
    return min(way.shots, len(kind.enemies), (len(view.enemies) - 1) // len(view.friends) + 1)


def as_declared(way: Prospect, declared: Order) -> bool:
    same_action = way.action == declared.action or {way.action, declared.action} == {"attack", "aim"}
    return same_action and way.names == declared.weapons and way.warhead == declared.warhead


def gain_of(way: Prospect, kind: Kind, enemy: Contact, *, thrifty: bool = True) -> float:
    """Damage to the target alone, with what fire and electricity add, less the cost."""
    weapon, entity, gain = way.weapon, enemy.entity, way.damage
    dealt = way.blast or weapon.hit
    if dealt and dealt.kind != "normal":
        if dealt.kind == "flame" and not entity.condition.burning:
            gain += min(way.hits, 1.5) * (_BURNING if not kind.frail else (1 - gain) / 3) * (1 + entity.cloaked)
        elif dealt.kind == "electric" and entity.cloaked:
            gain += _SHORTING * way.damage
    if weapon.mount != "pack" and not weapon.fires:
        return gain - _AMMO if weapon.ammo else gain
    # No warhead is spent on the unarmed, and a shaped one is kept for armor.
    if not kind.wanted and not kind.armed:
        return -1
    dear = 3 if way.blast and way.blast.shape == "shaped" and not kind.wanted and kind.frail else 1
    salvo = sqrt(way.shots * len(way.names))
    # There is no better use for a salvo than a varan.
    thrifty = thrifty and not (way.shots > 1 and entity.kind == "varan")
    return gain - _WARHEAD * dear * salvo * (dealt.damage if dealt else 1) * (1 if thrifty else 0.1)


def _others(view: View, centre: Point) -> list[float]:
    """How far the next few small enemies stand from one, if they are near."""
    found: list[float] = []
    for enemy in view.nearest_enemies(centre):
        if (metres := gap(enemy.at, centre)) > _CLUSTER or len(found) > _CLUSTER:
            break
        found += [] if enemy.entity.large and metres else [metres]
    return found[1:]


def _cloud(
    view: View,
    unit: Unit,
    at: Point,
    way: Prospect,
    blast: Explosion,
    target: Contact,
    others: list[float],
    need: float,
) -> float:
    """What the cloud adds or costs, if that is more than is needed."""
    rules, centre = view.rules, target.at
    radius = blast.diameter_under(rules) / 2
    crowd = 0 if target.entity.flies else bisect(others, radius)
    gain = _BYSTANDER * crowd * min(1, way.hits + 0.2)
    if gain <= need:
        return 0
    room = radius + (_SAFETY if way.weapon.melee or way.hits >= _SURE * way.shots else rules.attacks.scatter_die)
    strays = blast.danger_radius_under(rules)
    places = view.friends_near(centre, max(strays, room)) | {unit.name: at}
    # One who plants a charge has time to get clear, if it can.
    if way.action == "plant" and rules.skirmish.fuse_turns and unit.entity.run > room:
        del places[unit.name]
    for name, place in places.items():
        if (metres := gap(place, centre)) > room or not view.field.in_sight(centre, place):
            gain -= _STRAY * (metres <= strays)
        elif view.shared(price) >= 1:
            return -1e9
        else:
            harm = min(view.shared(_points)[name], _IN_A_CLOUD * blast.damage)
            gain -= view.shared(price) * harm * (1 if metres <= radius else _SCATTERED)
    return gain


def _points(view: View) -> dict[str, float]:
    return {it.name: points(it.entity) for it in view.friends}


def order_for(view: View, unit: Unit, shot: Shot, at: Point) -> Order:
    way, target, to = shot.way, shot.target, None if at == unit.at else at
    if way.weapon.tracking and not (to or view.declared) and _tracking_pays(view, unit, shot):
        return Order(unit.name, "track", way.names[0], target.name)
    weapon = way.names if len(way.names) > 1 else way.names[0]
    shots = None if way.action == "aim" or way.shots == way.weapon.rate_of_fire else way.shots
    others = tuple(_sharing(view, unit, shot, at)) if way.shots > 1 and not way.blast else ()
    targets = (target.name, *others) if others else target.name
    careful = way.blast is not None and view.shared(price) >= 1
    details = unit.name, way.action, weapon, targets, None, to, shots, way.warhead, 0, None, False, careful
    return view.remembered(Order, *details)


def _tracking_pays(view: View, unit: Unit, shot: Shot) -> bool:
    if unit.tracking == shot.target.name:
        return False
    ways = view.prospects(unit.updated(tracking=shot.target.name), shot.target, gap(unit.at, shot.target.at))
    tracked = max(way.hits for way in ways if way.names == shot.way.names)
    return tracked > shot.way.hits * (_TRACKING if unit.seen_by else 1.1)


def _sharing(view: View, unit: Unit, shot: Shot, at: Point) -> Iterator[str]:
    way, enemies, more = shot.way, shot.kind.enemies, _shares(view, shot.way, shot.kind) - 1
    furthest = way.weapon.range or view.rules.attacks.melee_reach
    for metres, enemy in nearest(view, enemies, at) if more else ():
        if metres > furthest or not more:
            return
        if enemy is not shot.target and not view.attackers_of(enemy.name) and view.field.in_sight(at, enemy.at):
            more -= 1
            yield enemy.name


def arms(view: View, unit: Unit) -> tuple[Prospect, ...]:
    """Every way that a unit has to attack."""
    return view.prospects(unit, _ANYBODY, 0.0)


def sidearm(view: View, unit: Unit) -> Prospect | None:
    """What it would turn on whoever showed up: a gun if it has one, and nothing scarce."""
    best, most = None, (False, 0.0, 0.0)
    for way in arms(view, unit):
        if way.action == "attack" and not way.blast and (weapon := way.weapon).mount != "pack":
            liking = not weapon.melee, way.hits * (not weapon.limited), way.hits
            if liking > most:
                best, most = way, liking
    return best


def is_armed(view: View, unit: Unit) -> bool:
    """Whether it has more than its bare hands."""
    return any(way.weapon.mount != "natural" or way.blast for way in arms(view, unit))
