"""Pursuing the side's objectives."""

from itertools import pairwise
from math import pow

from .care import make_ready, rearm
from .doors import door_ahead
from .footwork import is_too_hot
from .hunting import fight, next_lead, next_to_search
from .moves import Goal, engage, first_in, go, lookout, speed, way_into
from .plane import Point, gap
from .public import Objective, Order, Unit, View, Zone
from .shots import best_shot, order_for
from .stances import close_in, play_by, stay
from .stealth import is_hidden, lie_low, silence, slip_away, sneak
from .targets import danger, kinds, points

# How near to those who do the work the others keep: while hidden, and once there is fighting.
_TRAILING, _ESCORT = 60, 10
# The chance of going unspotted that is worth taking.
_GOOD_ODDS = 0.45
# So many guards in view are taken to mean more at the work.
_GARRISON = 3
# A way is taken to be this much longer than a straight line, and so many turns are kept in hand.
_WINDING, _IN_HAND = 1.4, 2


def pursue_objectives(view: View, unit: Unit) -> Order | None:
    """Work on the next objective: by stealth while under a cloak and unnoticed, and fighting on the move after."""
    return play_by(_pursue, view, unit)


def _pursue(view: View, unit: Unit) -> Order | None:
    objective = view.objective
    if objective is None or objective.kind == "custom":
        return close_in(view, unit)
    if objective.kind == "eliminate":
        return _hunt(view, unit, objective)
    if objective.zone is None:
        return _wait(view, unit) if is_hidden(unit) else stay(view, unit, unit.at)
    unhurried = objective.kind == "hack" and not view.declared and 2 * view.turns_left > view.turn
    if unhurried and (order := slip_away(view, unit)):
        return order
    zone, workers = view.field.zones[objective.zone], view.shared(_workers)
    goal = way_into(view, unit, zone.at, zone.radius) if unit.name in workers else None
    return _work(view, unit, objective, zone, goal) if goal else _support(view, unit, objective, workers)


def _wait(view: View, unit: Unit) -> Order | None:
    return None if view.declared else lie_low(view, unit) or make_ready(view, unit)


def _hunt(view: View, unit: Unit, objective: Objective) -> Order | None:
    """One who is unnoticed keeps its first shot for the quarry, and for a moment when it can stand the answer."""
    if not (objective.units and is_hidden(unit) and not view.enemy_alarm):
        return close_in(view, unit)
    if view.enemies and not view.declared and view.turns_left > view.turn and is_too_hot(view, unit):
        return lie_low(view, unit)
    found, order = fight(view, unit, only_quarry=True)
    if found and (order is None or order.target or order.action not in ("attack", "prepare")):
        return order
    if found and order:
        return Order(unit.name, "move", to=order.to) if order.to else None
    goal = next_lead(view, unit) or next_to_search(view, unit)
    return sneak(view, unit, goal, view.turns_left // 4) if goal else close_in(view, unit)


def _workers(view: View) -> dict[str, Unit]:
    """Those who are to go into the zone. Under cloaks, the fewer the better."""
    objective = view.objective
    assert objective and objective.zone
    able = [it for it in view.friends if it.name in objective.units or not objective.units]
    if objective.kind == "hack":
        able, count = [it for it in able if it.can_hack and it.entity.can_act], 1
    elif objective.units or objective.kind == "extract":
        return {it.name: it for it in able}
    elif objective.kind == "hold":
        count = 1 if all(is_hidden(it) for it in able) else 2
    else:
        count = objective.count if all(is_hidden(it) for it in able) else len(able)
    if count >= len(able) > 1 and objective.kind == "reach":
        return {it.name: it for it in able}
    return {it.name: it for it in first_in(view, view.field.zones[objective.zone], able, count)}


def _spare_turns(view: View, unit: Unit, goal: Goal) -> float:
    """How many turns the rest of the mission leaves over."""
    own = [it for it in view.objectives if it.side == view.side]
    places = [goal.spot, *(view.field.zones[it.zone].at for it in own[1:] if it.zone)]
    metres = _WINDING * sum(gap(*leg) for leg in pairwise([unit.at, *places]))
    work = sum(_turns_of(it) for it in own)
    return view.turns_left - metres / (speed(unit) or 1) - work - _IN_HAND


def _is_stealthy(view: View) -> bool:
    """Whether the work is best left to cloaks. It is not under eyes that would soon spot it, and could stop it."""
    objective, workers = view.objective, view.shared(_workers).values()
    assert objective and objective.zone
    zone, numbers = view.field.zones[objective.zone], view.rules.signatures
    if objective.kind not in ("hack", "hold") or not workers:
        return True
    if objective.kind == "hold" and any(zone.contains(it.at) for it in view.enemies):
        return False
    armed = [it for it in view.enemies if it.entity.items]
    unseen, worker = pow((numbers.spotting_target - 1) / 6, _turns_of(objective)), next(iter(workers))
    expected = view.enemy_alarm and (armed or gap(worker.at, zone.at) > numbers.spotting_range)
    if unseen < _GOOD_ODDS and (expected or len(armed) >= _GARRISON):
        return False
    near = [it for it in armed if gap(it.at, zone.at) <= numbers.spotting_range]
    if not any(view.field.in_sight(it.at, zone.at) for it in near):
        return True
    toll = (1 - unseen) * _turns_of(objective) * danger(view, worker, zone.at)
    return unseen >= _GOOD_ODDS or toll < points(worker.entity) / 2


def _turns_of(objective: Objective) -> float:
    return objective.turns * (6 / (7 - objective.target) if objective.kind == "hack" else 1)


def _work(view: View, unit: Unit, objective: Objective, zone: Zone, goal: Goal) -> Order | None:
    arrived, hidden, kind = goal.spot == unit.at, is_hidden(unit), objective.kind
    if kind == "extract" and view.field.distance(unit.at, goal.spot, by=unit) <= unit.entity.move:
        if (view.declared or _covers_friends(view, unit, zone)) and (shot := best_shot(view, unit, goal.spot)):
            return order_for(view, unit, shot, goal.spot)
        return Order(unit.name, "extract", to=None if arrived else goal.spot)
    if hidden and kind in ("hack", "hold") and (order := silence(view, unit, _workplace(view, unit, goal))):
        return order
    stealthy = view.shared(_is_stealthy)
    if kind == "hack" and arrived and (stealthy or hidden or _spare_turns(view, unit, goal) <= 0):
        return Order(unit.name, "hack")
    if hidden and stealthy:
        return None if arrived else sneak(view, unit, goal, _spare_turns(view, unit, goal))
    if not view.shared(kinds) or (arrived and kind != "hack"):
        return engage(view, unit, goal, hurry=True)
    spare = _spare_turns(view, unit, goal)
    if spare > 0 and (kind == "hold" or not stealthy):
        found, order = fight(view, unit, bound_for=zone.at)
        if found:
            return order
    if kind == "hack" and arrived:
        return Order(unit.name, "hack")
    if view.declared or kind == "hold" or _fighting_pays(view, unit, goal, spare):
        return engage(view, unit, goal, hurry=True)
    return go(view, unit, goal)


def _covers_friends(view: View, unit: Unit, zone: Zone) -> bool:
    """Whether to stay a turn at the way out, for a friend who is still under fire on the way."""
    late = [
        it for it in view.friends if it.seen_by and speed(it) and gap(it.at, zone.at) > zone.radius + it.entity.move
    ]
    return bool(late) and view.turns_left > _IN_HAND and points(unit.entity) > 4 + 3 * danger(view, unit, unit.at)


def _workplace(view: View, unit: Unit, goal: Goal) -> Point:
    """Where it will next have to stand for some turns: at a locked door, or else in the zone."""
    ahead = door_ahead(view, unit, goal.spot, locked=True) if view.field.doors else None
    return ahead[1] if ahead else goal.spot


def _fighting_pays(view: View, unit: Unit, goal: Goal, spare: float) -> bool:
    """Whether the side could put down those it sees in the time that it would spend running from them."""
    entity = unit.entity
    if entity.run <= entity.move:
        return True
    shot = best_shot(view, unit, unit.at) if spare > 0 and entity.move else None
    if shot is None:
        return False
    running = view.field.distance(unit.at, goal.spot, by=unit, opening=True) / entity.run
    enemies = sum(points(it.entity) for kind in view.shared(kinds) if kind.armed for it in kind.enemies)
    return enemies < shot.way.damage * len(view.friends) * (running + 1)


def _support(view: View, unit: Unit, objective: Objective, workers: dict[str, Unit]) -> Order | None:
    """Keep out of the way while all is quiet, and otherwise fight for those who do the work."""
    if order := not view.declared and (rearm(view, unit) or _mend_computer(view, unit, objective, workers)):
        return order
    worker = min(workers.values(), key=lambda it: gap(it.at, unit.at), default=None)
    if worker is None or worker is unit:
        return stay(view, unit, unit.at)
    zone = view.field.zones[objective.zone or ""]
    if is_hidden(unit) and is_hidden(worker) and view.shared(_is_stealthy):
        goal = way_into(view, unit, worker.at, _TRAILING)
        far = goal and gap(unit.at, worker.at) > _TRAILING + speed(unit)
        return sneak(view, unit, goal, view.turns_left) if goal and far else _wait(view, unit)
    found, order = fight(view, unit, bound_for=zone.at) if view.enemies else (False, None)
    if found:
        return order
    near = zone.radius + _ESCORT
    return engage(view, unit, lookout(view, unit, zone.at, near) or Goal(unit.at, zone.at, near), hurry=True)


def _mend_computer(view: View, unit: Unit, objective: Objective, workers: dict[str, Unit]) -> Order | None:
    entity, condition = unit.entity, unit.entity.condition
    mendable = "computer" in condition.damaged_systems and "computer" not in condition.lost_systems
    if objective.kind == "hack" and not workers and mendable and entity.kind == "varan" and not condition.burning:
        return Order(unit.name, "repair", item="computer")
    return None
