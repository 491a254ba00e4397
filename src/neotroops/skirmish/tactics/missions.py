"""Works backwards from a side's objectives to an errand for each unit."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from math import inf
from typing import NamedTuple

from neotroops.skirmish.tactics.places import free_units
from neotroops.skirmish.tactics.ways import Goal, can_force, door_goal, goal_named, speed, way_of
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.tactics.worth import NEAR, leads_near, profile, vital
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.geometry import distance
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.units import SPACING, Unit

_ALONGSIDE = 2 * SPACING


class Errand(NamedTuple):
    """A `goal`, the name of the weight that `drives` the unit there, and the action that is its `work` there.

    The mission takes so many turns `later`, once the unit has arrived. A unit that `fights` is out to harm the enemy.
    One that is `leashed` does not leave its goal, and one that `walks` does not run.
    """

    goal: Goal | None = None
    drive: str = "post"
    work: str | None = None
    later: float = 0
    fights: bool = False
    leashed: bool = False
    walks: bool = False


Crew = list[tuple[Unit, Errand]]


def plan(view: View, weights: Weights) -> dict[str, Errand]:
    """An errand for each unit that the side's objectives have a use for."""
    own = [it for it in view.objectives if it.side == view.side]
    required, free = [it for it in own if not it.optional], free_units(view)
    errands = _supported(view, _crew(view, weights, required, free), required[0], free) if required else {}
    needed = max([_turns(view, it, errands[it.name]) for it in free if it.name in errands], default=0)
    exits = [it.zone for it in required[1:] if it.kind == "extract" and it.zone]
    if exits and view.turns_left < needed / 2 < inf:  # Even with luck it is too late, so the team leaves.
        return {it.name: Errand(goal_named(view, exits[-1]), "mission", "extract") for it in free}
    spare = weights.spare_time * (view.turns_left - needed)
    for objective in own:
        if objective.optional and (objective.units or objective.kind != "extract"):
            crew = _crew(view, weights, [objective], free)
            if all(_turns(view, *it) <= spare for it in crew):
                helped = _supported(view, crew, objective, free)
                errands |= {name: it for name, it in helped.items() if it.drive == "mission"}
    return errands


def _turns(view: View, unit: Unit, errand: Errand) -> float:
    """The turns that an errand and the rest of the mission would take a unit."""
    if errand.goal is None or errand.drive != "mission" or not (metres := way_of(view, unit, errand.goal).metres):
        return errand.later
    return errand.later + (metres / speed(unit) if speed(unit) else inf)


def best_placed(view: View, units: Iterable[Unit], errand: Errand) -> list[Unit]:
    """The units that could do an errand, the quickest first. Those with other tactics or behind a lock come last."""

    def rank(unit: Unit) -> tuple[bool, bool, float]:
        barred = bool(errand.goal and way_of(view, unit, errand.goal).barred)
        return unit.tactics not in (None, "pursue objectives"), barred, round(_turns(view, unit, errand), 6)

    return sorted([it for it in units if _turns(view, it, errand) < inf], key=rank)


def _crew(view: View, weights: Weights, mission: Sequence[Objective], free: Sequence[Unit]) -> Crew:
    """The units that are to work on a mission's first objective, and the captives that the mission needs."""
    first, kind = mission[0], mission[0].kind
    if not (goal := door_goal(view, first.door) if first.door else goal_named(view, first.zone or "")):
        return []
    errand = Errand(goal, "mission", kind if kind in ("hack", "extract") else None, _later(view, mission))
    able = [it for it in free if it.can_hack or kind != "hack"]
    crew = [it for it in able if it.name in first.units]
    if kind in ("hack", "open"):
        crew = best_placed(view, crew if first.units else able, errand)[:1]
    elif kind == "extract" and not first.units:
        crew = able
    elif (wanted := max(first.count, weights.keepers if kind == "hold" else 0) - len(first.units)) > 0:
        crew += best_placed(view, [it for it in able if it.name not in first.units], errand)[:wanted]
    named = {name for it in mission for name in it.units}
    crew += [it for it in view.captives if it.name in named or len(view.friends) < first.count]
    return [(it, errand) for it in crew]


def _later(view: View, mission: Sequence[Objective]) -> float:
    """Roughly the turns that a mission takes, from the place of its first objective."""
    pace = max([speed(it) for it in view.friends], default=0) or 1
    places = [view.field.zones[it.zone].at for it in mission if it.zone]
    legs = [(view.field.distance(*leg, opening=True), distance(*leg)) for leg in pairwise(places)]
    work = sum(it.turns * (6 / (7 - it.target) if it.kind == "hack" else 1) for it in mission)
    return work + sum(route if route < inf else straight for route, straight in legs) / pace


def _supported(view: View, crew: Crew, objective: Objective, free: Sequence[Unit]) -> dict[str, Errand]:
    """The errands of the crew, of the helpers who must act first, and of the escorts."""
    errands = {unit.name: errand for unit, errand in crew if not unit.captive}
    helpers = _helpers(view, crew, [it for it in free if it.name not in errands], free)
    if helpers and objective.kind == "extract" and not objective.units:
        errands = {}  # Nobody leaves who may yet be needed.
    errands |= helpers
    leaders = [it for it in free if it.name in (helpers or errands)][:NEAR]
    escorts = [it for it in free if it.name not in vital(view)]
    for unit in free if leaders else ():
        if unit.name not in errands:
            leader = min(leaders, key=lambda it: round(distance(it.at, unit.at), 6))
            errands[unit.name] = _escorting(view, unit, leader, errands[leader.name])
    for unit, errand in crew:
        if unit.name in vital(view) and errands.get(unit.name) is errand and objective.kind in ("reach", "extract"):
            errands[unit.name] = _escorted(view, unit, errand, escorts)
    return errands


def _helpers(view: View, crew: Crew, spare: Sequence[Unit], free: Sequence[Unit]) -> dict[str, Errand]:
    """Somebody frees each captive, and opens each door that bars one of the crew."""
    needs: dict[Errand, Sequence[Unit]] = {}
    for unit, errand in crew:
        later = min(_turns(view, unit, errand), view.turns_left)
        if unit.captive:  # A lone hacker finishes first.
            needs[_freeing(view, unit, later)] = spare if errand.work == "hack" else free
        elif errand.goal and (door := way_of(view, unit, errand.goal).barred):
            needs[Errand(door_goal(view, door), "mission", later=later)] = free
    helpers: dict[str, Errand] = {}
    for errand, units in islice(needs.items(), NEAR):
        door = errand.goal and errand.goal.door
        able = [it for it in units if it.name not in helpers and (not door or can_force(view, it, door))]
        helpers |= {it.name: errand for it in best_placed(view, able, errand)[:1]}
    return helpers


def _freeing(view: View, captive: Unit, later: float) -> Errand:
    """A captive becomes a target once freed. So while there is time, look first, and deal with any guard."""
    at, field, reach = captive.at, view.field, view.rules.attacks.melee_reach
    near = (it for it in islice(view.nearest_enemies(at), NEAR) if profile(view, it).arms)
    guarded = any(distance(it.at, at) <= speed(it) or field.in_sight(it.at, at) for it in near)
    guarded |= any(distance(it, at) <= speed(captive) for it in leads_near(view, at))
    looked = any(field.in_sight(it.at, at) for it in islice(view.nearest_friends(at), NEAR))
    if 2 * later > view.turns_left or (looked and not guarded):
        return Errand(Goal(at, reach), "mission", later=later)
    return Errand(Goal(at, 2 * _ALONGSIDE), "mission", later=later, fights=guarded)


def _together(view: View, escort: Unit, ward: Unit) -> bool:
    way = way_of(view, escort, Goal(ward.at, _ALONGSIDE))
    return not way.door and way.metres <= max(speed(escort), speed(ward)) + 2 * _ALONGSIDE


def _escorting(view: View, unit: Unit, leader: Unit, errand: Errand) -> Errand:
    """An escort shares the errand, and so could take over. First it joins a leader whom the mission needs."""
    if leader.name in vital(view) and not _together(view, unit, leader):
        return Errand(Goal(leader.at, _ALONGSIDE), "escort", later=min(_turns(view, leader, errand), view.turns_left))
    return errand._replace(drive="escort", work=errand.work if errand.work == "hack" else None)


def _escorted(view: View, unit: Unit, errand: Errand, escorts: Sequence[Unit]) -> Errand:
    """While there is time, one whom the mission needs waits for its escorts to clear the way, and follows them."""
    if not errand.goal or (turns := _turns(view, unit, errand)) - errand.later <= 1 or 3 * turns > view.turns_left:
        return errand
    able = [it for it in escorts[:NEAR] if speed(it) and profile(view, it).guns]
    ways = [(way_of(view, it, errand.goal).metres, it) for it in able]
    ways = [it for it in ways if it[0] < inf and not way_of(view, it[1], Goal(unit.at, _ALONGSIDE)).barred]
    near = [(round(metres, 6), it.at) for metres, it in ways if _together(view, it, unit)]
    metres, foremost = min(near, key=lambda it: it[0], default=(inf, unit.at))
    if not ways or not (metres or view.enemies):
        return errand
    follows = metres < way_of(view, unit, errand.goal).metres and not any(it.entity.items for it in view.enemies)
    return Errand(Goal(foremost, _ALONGSIDE) if follows else None, "escort", later=turns)
