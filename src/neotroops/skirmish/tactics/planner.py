"""What a unit is to do: its task, its part in the side's objectives, or else to guard or to seek the enemy."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, islice, pairwise
from math import ceil, inf, sqrt

from neotroops.skirmish.tactics.missions import Errand, best_placed, plan
from neotroops.skirmish.tactics.places import free_units, remoteness
from neotroops.skirmish.tactics.ways import Goal, goal_named, nearest, speed, way_of
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.tactics.worth import NEAR, by_name, is_hidden, leads_near, meeting_place, profile, quarry, vital
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.geometry import Point, distance, middle_of
from neotroops.skirmish.world.sides import all_open
from neotroops.skirmish.world.tasks import Task
from neotroops.skirmish.world.units import SPACING, Contact, TacticsName, Unit


def errand_of(view: View, unit: Unit, weights: Weights, stance: TacticsName) -> Errand:
    if unit.task and (errand := _on_task(view, unit, weights, unit.task)):
        return errand
    if view.neutral:
        return Errand()
    pursuing, post = stance == "pursue objectives", view.posts.get(unit.name, unit.at)
    if pursuing and (errand := view.shared(plan, weights).get(unit.name)):
        escorts = errand.drive == "escort" and unit.name not in vital(view) and not _may_sneak(view, unit)
        enemies = view.nearest_enemies(errand.goal.at if errand.fights and errand.goal else unit.at)
        attack = _attack(view, unit, stance, enemies if escorts or errand.fights else ())
        leads = leads_near(view, errand.goal.at) if errand.fights and errand.goal else []
        return attack or (errand._replace(goal=Goal(leads[0], SPACING)) if leads else errand)
    if not view.alarm and (view.on_guard or stance == "hold" or (unit.prepared and not view.objective)):
        return Errand(Goal(post))
    zone = _threatened(view)
    may_go = zone and (stance != "hold" or distance(post, zone.at) <= weights.defended)
    if zone and may_go and unit.name in view.shared(_keepers, weights, zone):
        return _keep(view, unit, zone)
    if not profile(view, unit).arms:
        return Errand()
    # If only some must survive, the others keep the fight away from them once the alarm is raised.
    waits = pursuing and view.objective and view.objective.kind == "survive"
    waits = waits and not (view.alarm and vital(view) and unit.name not in vital(view))
    if stance == "hold" or waits or (view.on_guard and unit.name in vital(view)):
        return Errand(Goal(post, weights.leash), leashed=True)
    watch = view.rules.signatures.spotting_range
    if zone and not view.enemies and not any(distance(it, zone.at) <= watch for it in leads_near(view, zone.at)):
        stays = view.field.cover_at(unit.at) and distance(unit.at, zone.at) <= 2 * watch
        return Errand(Goal(unit.at) if stays else _outside_locks(view, unit, zone._replace(within=watch)))
    return _seek(view, unit, weights, stance)


def _may_sneak(view: View, unit: Unit) -> bool:
    return is_hidden(unit) and not view.enemy_alarm and view.shared(_all_cloaked)


def _all_cloaked(view: View) -> bool:
    """Stealth is of no use to a team that must bring along somebody with no cloak."""
    return all(it.entity.cloaked for it in view.friends if it.name in vital(view))


def _on_task(view: View, unit: Unit, weights: Weights, task: Task) -> Errand | None:
    goals = [goal for it in task.places if (goal := goal_named(view, it) if isinstance(it, str) else Goal(it))]
    if not goals or (task.kind == "patrol" and (view.enemies or view.leads)):
        return None
    goal = _waypoint(view, unit, goals) if task.kind == "patrol" else goals[0]
    if goal.door:  # It is to go up to the door, and not to open it.
        goal = Goal(way_of(view, unit, goal).end or unit.at)
    if task.kind == "guard":
        ward = view.shared(by_name).get(str(task.goal)) if goal.within else None
        if isinstance(ward, Unit) and not ward.captive and not (ward.task and ward.task.kind == "guard"):
            # It goes to where its ward is going to be.
            errand = errand_of(view, ward, weights, ward.tactics or "pursue objectives")
            pace = ward.entity.move if errand.walks else speed(ward)
            goal = Goal(way_of(view, ward, errand.goal).after(pace)[2] if errand.goal else ward.at, 2 * SPACING)
        goal = _outside_locks(view, unit, goal)
        if view.enemies and distance(unit.at, goal.at) <= weights.leash:
            return Errand(Goal(goal.at, weights.leash), leashed=True)
    return Errand(goal, "mission", "extract" if task.kind == "flee" else None, walks=task.kind == "patrol")


def _waypoint(view: View, unit: Unit, stops: Sequence[Goal]) -> Goal:
    """Tactics remember nothing, so a patrol keeps to a timetable."""
    field = all_open(view.field)

    def turns(start: Point, end: Point) -> int:
        route = field.route(start, end, by=unit) or (end,)
        metres = sum(distance(*leg) for leg in pairwise((start, *route)))
        return ceil(metres / (unit.entity.move or speed(unit) or inf) - 1e-6) + len(field.doors_on(start, route))

    elapsed = view.turn - 1 - turns(view.posts.get(unit.name, unit.at), stops[0].at)
    legs = [*pairwise([*stops, stops[0]])]
    due = [*accumulate(max(1, turns(start.at, end.at)) for start, end in legs)]
    return (
        stops[0] if elapsed < 0 else next(leg[1] for leg, it in zip(legs, due, strict=True) if elapsed % due[-1] < it)
    )


def _outside_locks(view: View, unit: Unit, goal: Goal) -> Goal:
    """A guard does not unlock what it guards, but stands by the door."""
    way, near = way_of(view, unit, goal), view.rules.signatures.spotting_range
    if way.door and view.field.doors[way.door].locked and distance(end := (unit.at, *way.corners)[-1], goal.at) <= near:
        return Goal(end, 2 * SPACING)
    return goal


def _threatened(view: View) -> Goal | None:
    """The zone that the enemy is after."""
    return next((goal_named(view, it.zone) for it in view.objectives if it.side != view.side and it.zone), None)


def _keepers(view: View, weights: Weights, zone: Goal) -> list[str]:
    guards = [it for it in free_units(view) if it.entity.items and it.name not in vital(view)]
    return [it.name for it in best_placed(view, guards, Errand(zone, "mission"))[: weights.keepers]]


def _keep(view: View, unit: Unit, zone: Goal) -> Errand:
    """Stand in a zone that the enemy must hold, or watch any other from close by."""
    if any(it.kind == "hold" and it.zone == zone.zone for it in view.objectives):
        contested = any(view.field.zones[zone.zone or ""].contains(it.at) for it in view.enemies)
        return Errand(zone, "mission" if contested else "post")
    return Errand(_outside_locks(view, unit, zone._replace(within=view.rules.signatures.spotting_range / 2)))


def _seek(view: View, unit: Unit, weights: Weights, stance: TacticsName) -> Errand:
    """Go for an enemy in view, or else for a lead, or else for a place that the side has yet to search."""
    hunted = sorted(view.shared(_hunted), key=lambda it: round(distance(it.at, unit.at), 6))
    if errand := _attack(view, unit, stance, hunted):
        return errand
    if view.objective and view.objective.units and stance == "pursue objectives" and _may_sneak(view, unit):
        # It keeps its first shot for its quarry.
        return Errand(view.shared(_search).get(unit.name), "mission")
    if errand := _attack(view, unit, stance, view.nearest_enemies(unit.at)):
        return errand
    place = next(iter(nearest(view, unit, leads_near(view, unit.at))), None)
    if not place and view.field.bounds and view.alarm and unit.entity.cloaked and view.turn // weights.spell % 2:
        # Two who are cloaked can comb a field for ever without meeting, so both watch its middle for a spell.
        place = view.field.approach(unit.at, middle_of(view.field.bounds), 2 * SPACING, by=unit, opening=True)
    return Errand(Goal(place, SPACING) if place else view.shared(_search).get(unit.name), "advance", fights=True)


def _hunted(view: View) -> list[Contact]:
    return [it for it in view.enemies if it.name in quarry(view)][:NEAR]


def _attack(view: View, unit: Unit, stance: TacticsName, enemies: Iterable[Contact]) -> Errand | None:
    """Close with the first enemy that the unit can hurt, to the range of the most suitable weapon."""
    reach, drive = view.rules.attacks.melee_reach, "mission" if stance == "assault" else "advance"
    for enemy in islice(enemies, NEAR):
        if not (ways := [it for it in view.prospects(unit, enemy, 1.0) if it.damage]):
            continue
        metres = max(ways, key=lambda it: it.damage * sqrt(it.weapon.range or reach)).weapon.range or reach
        if stance == "assault":
            blade = any(it.weapon.melee and it.weapon.mount != "natural" for it in ways)
            metres = reach if blade else min(metres, max(reach, unit.entity.move))
        at = meeting_place(view, unit, enemy) if metres <= reach else enemy.at
        if (way := way_of(view, unit, Goal(at, metres))).metres < inf and not way.barred:
            return Errand(way.goal, drive, fights=True)
        if metres > reach and view.field.in_sight(unit.at, enemy.at):  # It can be shot, though not reached.
            place = view.field.approach(unit.at, enemy.at, metres, by=unit, opening=True)
            return Errand(Goal(place or unit.at), drive, fights=True)
    return None


def _search(view: View) -> dict[str, Goal]:
    """The searchers fan out: each passes over a place if a friend is bound for one close to it."""
    bound, apart = dict[str, Goal](), view.rules.signatures.spotting_range
    searchers = [it for it in view.friends if it.entity.items and speed(it)]
    searchers.sort(key=lambda it: round(remoteness(view, it.at), 6))
    for unit in sorted(searchers, key=lambda it: (it.tactics == "hold" or bool(it.task), -speed(it))):
        taken = [it.at for it in islice(reversed(bound.values()), NEAR)]
        fresh = [it for it in view.unsearched if all(distance(it, at) > apart for at in taken)]
        for place in islice(chain.from_iterable(nearest(view, unit, it) for it in (fresh, view.unsearched)), 1):
            bound[unit.name] = Goal(place, SPACING)
    return bound
