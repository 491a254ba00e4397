"""Where one who reacts had best fire from: the place where its shot is worth most for the fire that it draws."""

from math import inf

from .places import is_free, shelters_near
from .plane import Point, gap, shifted, toward
from .public import Order, Unit, View
from .shots import Shot, as_declared, best_shot, order_for
from .targets import danger, points

# What a turn is worth, in points of damage taken. In a larger battle than this, footwork is not worth the thought.
_HASTE, _MOST_WATCHED = 1.5, 30
# The steps that it tries, on two rings: so much of a move away from the nearest enemy, and so much to either side.
_RINGS = (
    (0.99, 0),
    (0.7, 0.7),
    (0, 0.99),
    (-0.7, 0.7),
    (-0.99, 0),
    (0.46, 0.19),
    (0.19, 0.46),
    (-0.19, 0.46),
    (-0.46, 0.19),
)
_STEPS = tuple(dict.fromkeys((ahead, hand * aside) for ahead, aside in _RINGS for hand in (1, -1)))
# How near it steps to the nearest enemy, and how many times better a place must be for it to move.
_ELBOW, _BETTER = 4, 1.05
# The share of its points that one who may pick its moment will risk in a turn.
_BEARABLE = 0.6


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


def is_too_hot(view: View, unit: Unit) -> bool:
    """Whether it could fire on the quarry, but only from places where the answer would be more than it can bear."""
    most, field, found = _BEARABLE * points(unit.entity), view.field, False
    for place in _within_a_move(view, unit) if len(view.enemies) <= _MOST_WATCHED else ():
        shot = field.distance(unit.at, place, by=unit) <= unit.entity.move and best_shot(view, unit, place)
        if shot and shot.kind.wanted:
            if danger(view, unit, place, most) <= most:
                return False
            found = True
    return found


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
