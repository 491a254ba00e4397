"""Where one who reacts had best fire from: the place where its shot is worth most for the fire that it draws."""

from math import inf

from .moves import Goal, speed
from .places import is_free, shelters_near
from .plane import Point, gap, shifted, toward
from .public import Order, Unit, View
from .shots import Shot, as_declared, best_shot, order_for
from .targets import danger, points

# What a turn is worth, in points of damage taken. In a larger battle than this, footwork is not worth the thought.
_HASTE, _MOST_WATCHED = 1.5, 30
# The steps that it tries: so much of a move away from the nearest enemy, and so much to one side.
_STEPS = ((0.99, 0), (0.6, 0.79), (0.6, -0.79), (0, 0.99), (0, -0.99))
# How near it steps to the nearest enemy, and how many times better a place must be for it to move.
_ELBOW, _BETTER = 4, 1.05
# The most turns that the unnoticed run to an ambush, and how many times better each must make it.
_FURTHEST, _EACH_TURN = 3, 1.1
# One that it cannot hurt is left to its friends, or to luck.
_LEAST_DAMAGE = 0.2


def footwork(view: View, unit: Unit, declared: Order) -> Order | None:
    """The declared attack, from the best of a few places now that the enemy has moved."""
    field, move, planned = view.field, unit.entity.move, declared.to or unit.at
    shot = best_shot(view, unit, planned) if move and len(view.enemies) <= _MOST_WATCHED else None
    if shot is None or shot.way.weapon.melee:
        return None
    best, most = planned, 0.0
    for place in dict.fromkeys([planned, *_within_a_move(view, unit)]):
        if merit := _merit(view, unit, shot, place, most):
            reached = place == planned or field.distance(unit.at, place, by=unit) <= move
            if reached and (place == planned or is_free(view, unit, place)):
                best, most = place, merit * _BETTER
    shot = shot if best == planned else best_shot(view, unit, best)
    return shot and order_for(view, unit, shot, best)


def _within_a_move(view: View, unit: Unit) -> list[Point]:
    at, move, threat = unit.at, unit.entity.move, next(view.nearest_enemies(unit.at))
    steps = [shifted(at, threat.at, at, ahead * move, aside * move) for ahead, aside in _STEPS]
    closer = toward(threat.at, at, max(_ELBOW, gap(threat.at, at) - 0.99 * move))
    return [at, *shelters_near(view, unit, threat, move), *steps, closer]


def _merit(view: View, unit: Unit, shot: Shot, place: Point, to_beat: float) -> float:
    """What a shot from a place is worth for the fire that it draws, or 0 if that does not beat another."""
    target, field = shot.target, view.field
    if not field.in_sight(place, target.at):
        return 0
    for way in view.prospects(unit, target, gap(place, target.at), field.cover_at(target.at, place)):
        if view.declared and as_declared(way, view.declared) and (way.action != "aim" or place == unit.at):
            bearable = (way.damage / to_beat - _HASTE) * len(view.friends) if to_beat else inf
            merit = way.damage / (_HASTE + danger(view, unit, place, bearable) / len(view.friends))
            return merit if merit > to_beat else 0
    return 0


def ambush(view: View, unit: Unit) -> Goal | None:
    """Cover that is more than a move away, but worth the run before the first shot is fired."""
    move, field = unit.entity.move, view.field
    if not move or not 0 < len(view.enemies) <= _MOST_WATCHED:
        return None
    threat = next(view.nearest_enemies(unit.at))
    shelters = shelters_near(view, unit, threat, move + _FURTHEST * speed(unit))
    best, least = None, inf
    for place in [unit.at, *shelters] if shelters else ():
        turns = max(0, -((move - field.distance(unit.at, place, by=unit)) // speed(unit)))
        if turns <= _FURTHEST and (place == unit.at or best_shot(view, unit, place)):
            toll = _toll(view, unit, place) * _EACH_TURN**turns
            if toll < least:
                best, least = Goal(place, place) if turns else None, toll / _BETTER
    return best


def _toll(view: View, unit: Unit, place: Point) -> float:
    """What it would cost to fight all in view from a place. Walls are left out, since the enemy will come round."""
    turns, fire, field = 0.0, _HASTE, view.field
    for enemy in view.enemies:
        metres = gap(place, enemy.at)
        if theirs := view.prospects(enemy, unit, metres, field.cover_at(place, enemy.at)):
            ours = view.prospects(unit, enemy, metres, field.cover_at(enemy.at, place))
            turns += points(enemy.entity) / max([_LEAST_DAMAGE, *(it.damage for it in ours if not it.blast)])
            fire += theirs[0].damage / len(view.friends)
    return (turns or 1) * fire
