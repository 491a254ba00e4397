"""What each unit is to do: its task, its part in the side's objectives, or else to guard or to seek the enemy."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from math import ceil, inf, sqrt
from typing import NamedTuple

from neotroops.common.catalog import Catalog
from neotroops.skirmish.tactics.harm import NEAR, is_hidden, profile, quarry, vital
from neotroops.skirmish.tactics.ways import Goal, Way, can_force, goal_named, nearest, speed
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.geometry import Point, distance, middle_of
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.sides import field_with
from neotroops.skirmish.world.tasks import Place, Task
from neotroops.skirmish.world.units import SPACING, Contact, TacticsName, Unit

# The metres from its post that a unit on "hold" goes for cover, and to defend a zone.
_LEASH, _DEFENDED = 15, 25
# A cloaked hunter searches for so many turns, and then watches the middle of the field for as many.
_SPELL = 8
_IN_A_ZONE = ("hack", "reach", "hold", "extract")


class Errand(NamedTuple):
    """A `goal`, the name of the weight that `drives` the unit there, and the action that is its `work` there.

    The mission takes so many turns `later`, once the unit has arrived. A unit that `fights` is out to harm the enemy.
    One with a `post` stays close to it, and one that `walks` does not run.
    """

    goal: Goal | None = None
    drive: str = "post"
    work: str | None = None
    later: float = 0
    fights: bool = False
    post: Goal | None = None
    walks: bool = False


def errand_of(view: View, unit: Unit, weights: Weights, stance: TacticsName) -> Errand:
    if unit.task and (errand := _on_task(view, unit, unit.task)):
        return errand
    if view.neutral:
        return Errand()
    post = view.posts.get(unit.name, unit.at)
    if stance == "pursue objectives" and (errand := view.shared(_plan, weights).get(unit.name)):
        if (
            errand.drive == "escort"
            and unit.name not in vital(view)
            and not (is_hidden(unit) and view.shared(_can_sneak))
        ):
            return _attack(view, unit, stance, view.nearest_enemies(unit.at)) or errand
        return errand
    if not view.alarm and (view.on_guard or stance == "hold" or unit.prepared):
        return Errand(Goal(post))
    if not (unit.entity.items and profile(view, unit).arms) and not _keeps(view, unit, weights):
        return Errand()
    zone = _threatened(view)
    if stance == "hold" and not (zone and distance(post, zone.at) <= _DEFENDED and _keeps(view, unit, weights)):
        return _held(Goal(post))
    if zone and (errand := _defend(view, unit, weights, zone)):
        return errand
    if unit.name in vital(view) and view.on_guard:
        return _held(Goal(post))
    return _seek(view, unit, stance)


def _held(post: Goal) -> Errand:
    leash = Goal(post.at, _LEASH)
    return Errand(post._replace(within=_LEASH), post=leash)


def _on_task(view: View, unit: Unit, task: Task) -> Errand | None:
    if task.kind == "patrol" and (view.enemies or view.leads):
        return None
    place = _waypoint(view, unit, task.places) if task.kind == "patrol" else task.places[0]
    goal = goal_named(view, place) if isinstance(place, str) else Goal(place)
    if goal is None:
        return None
    if goal.door:  # It is to go to the door, and not through it.
        goal = Goal(next(iter(Way(view, unit, goal).corners[::-1]), unit.at))
    if task.kind == "guard":
        if view.enemies and distance(unit.at, goal.at) <= _LEASH:
            return _held(goal)
        goal = _outside_locks(view, unit, goal)
    return Errand(goal, "mission", "extract" if task.kind == "flee" else None, walks=task.kind == "patrol")


def _outside_locks(view: View, unit: Unit, goal: Goal) -> Goal:
    """A guard does not unlock what it guards, but stands by the door."""
    way = way_of(view, unit, goal)
    if way.door and way.corners and view.field.doors[way.door].locked and distance(way.corners[-1], goal.at) <= _LEASH:
        return Goal(way.corners[-1], _LEASH / 3)
    return goal


def _waypoint(view: View, unit: Unit, places: Sequence[Place]) -> Place:
    """Tactics remember nothing, so a patrol keeps to a timetable."""
    goals = [(it, goal_named(view, it) if isinstance(it, str) else Goal(it)) for it in places]
    stops = [(place, goal.at) for place, goal in goals if goal]
    if not stops or not (pace := unit.entity.move or unit.entity.run):
        return unit.at
    field = field_with(view.field, Catalog((name, "open") for name in view.field.doors))

    def turns(start: Point, end: Point) -> int:
        route = field.route(start, end, by=unit) or (end,)
        metres = sum(distance(*leg) for leg in pairwise((start, *route)))
        return ceil(metres / pace - 1e-6) + len(field.doors_on(start, route))

    elapsed = view.turn - 1 - turns(view.posts.get(unit.name, unit.at), stops[0][1])
    legs = [(place, max(1, turns(start, end))) for (_, start), (place, end) in pairwise([*stops, stops[0]])]
    if elapsed < 0:
        return stops[0][0]
    timetable = [place for place, count in legs for _ in range(min(count, view.turn))]
    return timetable[elapsed % len(timetable)]


def _plan(view: View, weights: Weights) -> dict[str, Errand]:
    """An errand for each unit that the side's objectives have a use for."""
    own = [it for it in view.objectives if it.side == view.side]
    required = [it for it in own if not it.optional]
    free = [it for it in view.friends if not it.task]
    errands: dict[str, Errand] = {}
    if required and required[0].kind == "survive":
        errands = {it.name: _held(Goal(view.posts.get(it.name, it.at))) for it in free if it.entity.items}
    elif required and (crew := _crew(view, weights, required, free)):
        errands = _supported(view, crew, required, free)
    needed = max([_turns(view, it, errand) for it in free if (errand := errands.get(it.name))], default=0)
    exits = [it for it in required[1:] if it.kind == "extract" and it.zone]
    if exits and view.turns_left < needed / 2 < inf:  # Even with luck it is too late, so the team leaves.
        return {it.name: Errand(goal_named(view, exits[-1].zone or ""), "mission", "extract") for it in free}
    for objective in own:
        if objective.optional and (objective.units or objective.kind != "extract"):
            for unit, errand in _crew(view, weights, [objective], free):
                if _turns(view, unit, errand) <= weights.spare_time * (view.turns_left - min(needed, view.turns_left)):
                    errands[unit.name] = errand
    return errands


def _turns(view: View, unit: Unit, errand: Errand) -> float:
    """The turns that an errand and the rest of the mission would take a unit."""
    if errand.goal is None or errand.drive != "mission" or not (metres := way_of(view, unit, errand.goal).metres):
        return errand.later
    return errand.later + (metres / speed(unit) if speed(unit) else inf)


def way_of(view: View, unit: Unit, goal: Goal) -> Way:
    return view.shared(Way, unit, goal)


def _first(view: View, units: Iterable[Unit], errand: Errand) -> list[Unit]:
    """The units that could do an errand, the best placed first. Those told to do something else come last."""

    def rank(unit: Unit) -> tuple[bool, bool, float]:
        barred = bool(errand.goal and way_of(view, unit, errand.goal).barred)
        return unit.tactics not in (None, "pursue objectives"), barred, round(_turns(view, unit, errand), 6)

    return sorted([it for it in units if _turns(view, it, errand) < inf], key=rank)


def _crew(
    view: View, weights: Weights, mission: Sequence[Objective], free: Sequence[Unit]
) -> list[tuple[Unit, Errand]]:
    """Who is to work on the first objective of a mission."""
    objective, kind = mission[0], mission[0].kind
    name = objective.door if kind == "open" else objective.zone if kind in _IN_A_ZONE else None
    if not name or not (goal := goal_named(view, name)):
        return []
    if kind == "open":
        goal = Goal(view.field.doors[name].start, door=name)
    errand = Errand(goal, "mission", kind if kind in ("hack", "extract") else None, _later(view, mission))
    able = [it for it in free if it.can_hack or kind != "hack"]
    named = [it for it in able if it.name in objective.units]
    if kind in ("hack", "open"):
        crew = _first(view, named if objective.units else able, errand)[:1]
    elif kind == "extract" and not objective.units:
        crew = able
    else:
        wanted = max(objective.count, weights.keepers if kind == "hold" else 0) - len(objective.units)
        crew = named + (_first(view, [it for it in able if it not in named], errand)[:wanted] if wanted > 0 else [])
    crew_and_captives = [(it, errand) for it in crew]
    short = len(view.friends) < objective.count
    for captive in view.captives:
        if short or any(captive.name in it.units for it in mission):
            crew_and_captives.append((captive, errand))
    return crew_and_captives


def _later(view: View, mission: Sequence[Objective]) -> float:
    """Roughly the turns that a mission takes, from the place of its first objective."""
    pace = max([speed(it) for it in view.friends], default=0) or 1
    places = [view.field.zones[it.zone].at for it in mission if it.zone and it.zone in view.field.zones]
    legs = [(view.field.distance(*leg, opening=True), distance(*leg)) for leg in pairwise(places)]
    work = sum(it.turns * (6 / (7 - it.target) if it.kind == "hack" else 1) for it in mission)
    return work + sum(route if route < inf else straight for route, straight in legs) / pace


def _supported(
    view: View, crew: Sequence[tuple[Unit, Errand]], mission: Sequence[Objective], free: Sequence[Unit]
) -> dict[str, Errand]:
    """The crew's errands, and what must come first: somebody frees each captive, and opens each door that bars one."""
    errands = {unit.name: errand for unit, errand in crew if not unit.captive}
    first: dict[Goal, float] = {}
    for unit, errand in crew:
        rest = min(_turns(view, unit, errand), view.turns_left)
        if unit.captive:
            if mission[0].kind != "hack" or len(free) > len(errands):
                first[Goal(unit.at, view.rules.attacks.melee_reach)] = rest
        elif errand.goal and (door := way_of(view, unit, errand.goal).barred):
            first[Goal(view.field.doors[door].start, door=door)] = rest
    helpers: dict[str, Errand] = {}
    waiting = [*first.items()]
    for goal, later in islice(waiting, NEAR):
        errand, idle = Errand(goal, "mission", later=later), [it for it in free if it.name not in helpers]
        able = _first(view, [it for it in idle if not goal.door or can_force(view, it, goal.door)], errand)
        for helper in sorted(able, key=lambda it: mission[0].kind == "hack" and it.name in errands)[:1]:
            helpers[helper.name] = errand
    if helpers and mission[0].kind == "extract":  # Nobody leaves who may yet be needed, unless the mission names them.
        errands = {name: it for name, it in errands.items() if name in mission[0].units}
    errands |= helpers
    leaders = [it for it in free if it.name in (helpers or errands)][:NEAR]
    escorts = [it for it in free if it.name not in errands] if leaders else []
    for unit in escorts:
        leader = min(leaders, key=lambda it: round(distance(it.at, unit.at), 6))
        errands[unit.name] = _escorting(view, unit, leader, errands[leader.name])
    for unit, errand in crew:
        if unit.name in vital(view) and errands.get(unit.name) is errand and errand.work != "hack":
            errands[unit.name] = _escorted(view, unit, errand, [it for it in free if it.name not in vital(view)])
    return errands


def _together(view: View, escort: Unit, ward: Unit) -> bool:
    way = way_of(view, escort, Goal(ward.at, 2 * SPACING))
    return not way.door and way.metres <= speed(escort) + speed(ward)


def _escorting(view: View, unit: Unit, leader: Unit, errand: Errand) -> Errand:
    """An escort shares the errand, and so could take over. First it joins a leader whom the mission needs."""
    if leader.name in vital(view) and not _together(view, unit, leader):
        return Errand(Goal(leader.at, 2 * SPACING), "escort", later=min(_turns(view, leader, errand), view.turns_left))
    return errand._replace(drive="escort", work=errand.work if errand.work == "hack" else None)


def _escorted(view: View, unit: Unit, errand: Errand, escorts: Sequence[Unit]) -> Errand:
    """While there is time, one whom the mission needs waits for its escorts to clear the way, and follows them."""
    if not errand.goal or (turns := _turns(view, unit, errand)) - errand.later <= 1 or 3 * turns > view.turns_left:
        return errand
    able = [it for it in escorts[:NEAR] if speed(it) and profile(view, it).guns]
    ways = [(way_of(view, it, errand.goal).metres, it) for it in able]
    ways = [it for it in ways if it[0] < inf and not way_of(view, it[1], Goal(unit.at, 2 * SPACING)).barred]
    near = [(round(metres, 6), it.at) for metres, it in ways if _together(view, it, unit)]
    metres, foremost = min(near, key=lambda it: it[0], default=(inf, unit.at))
    if not ways or not (metres or view.enemies):
        return errand
    follows = metres < way_of(view, unit, errand.goal).metres and not any(it.entity.items for it in view.enemies)
    return Errand(Goal(foremost, 2 * SPACING) if follows else None, "escort", later=turns)


def _can_sneak(view: View) -> bool:
    """Stealth is of no use to a team that must bring along somebody with no cloak."""
    return not view.enemy_alarm and all(it.entity.cloaked for it in view.friends if it.name in vital(view))


def _threatened(view: View) -> Goal | None:
    """The zone that the enemy is after."""
    theirs = (it.zone for it in view.objectives if it.side != view.side and it.zone)
    return next((goal_named(view, zone) for zone in theirs), None)


def _keepers(view: View, weights: Weights) -> list[str]:
    zone = _threatened(view)
    guards = [it for it in view.friends if it.entity.items and not it.task and it.name not in vital(view)]
    return [it.name for it in _first(view, guards, Errand(zone, "mission"))[: weights.keepers]] if zone else []


def _keeps(view: View, unit: Unit, weights: Weights) -> bool:
    return unit.name in view.shared(_keepers, weights)


def _defend(view: View, unit: Unit, weights: Weights, zone: Goal) -> Errand | None:
    """Keepers stand in a zone to be held, or watch any other. The rest come to watch it when they know of no enemy."""
    watch = view.rules.signatures.spotting_range
    if _keeps(view, unit, weights):
        if any(it.kind == "hold" and it.zone == zone.zone for it in view.objectives):
            contested = any(view.field.zones[zone.zone or ""].contains(it.at) for it in view.enemies)
            return Errand(zone, "mission" if contested else "post")
        return Errand(_outside_locks(view, unit, zone._replace(within=watch / 2)))
    if view.enemies or any(distance(it, zone.at) <= watch for it in view.leads):
        return None
    if view.field.cover_at(unit.at) and distance(unit.at, zone.at) <= 2 * watch:
        return Errand(Goal(unit.at))
    return Errand(_outside_locks(view, unit, zone._replace(within=watch)))


def _seek(view: View, unit: Unit, stance: TacticsName) -> Errand:
    """Go for an enemy in view, or else for a lead, or else for a place that the side has yet to search."""
    hunted = view.shared(_hunted)
    errand = _attack(view, unit, stance, sorted(hunted, key=lambda it: round(distance(it.at, unit.at), 6)))
    stalks = bool(quarry(view)) and is_hidden(unit) and not view.enemy_alarm and stance == "pursue objectives"
    if errand := errand or (None if stalks else _attack(view, unit, stance, view.nearest_enemies(unit.at))):
        return errand
    place = None if stalks else next(iter(nearest(view, unit, view.leads)), None)
    if (
        place is None
        and not stalks
        and view.field.bounds
        and view.alarm
        and unit.entity.cloaked
        and view.turn // _SPELL % 2
    ):
        # Two who are cloaked can comb a field for ever without meeting, so both watch its middle for a spell.
        middle = middle_of(view.field.bounds)
        place = view.field.approach(unit.at, middle, view.rules.signatures.spotting_range / 4, by=unit, opening=True)
    place = place or view.shared(_search).get(unit.name)
    return Errand(place and Goal(place, SPACING), "mission" if stalks else "advance", fights=not stalks)


def _hunted(view: View) -> list[Contact]:
    return [it for it in view.enemies if it.name in quarry(view)][:NEAR]


def _attack(view: View, unit: Unit, stance: TacticsName, enemies: Iterable[Contact]) -> Errand | None:
    """Close with the first enemy that the unit can hurt, to the range of the most suitable weapon."""
    reach = view.rules.attacks.melee_reach
    for enemy in islice(enemies, NEAR) if unit.entity.items else ():
        if not (ways := [it for it in view.prospects(unit, enemy, 1.0) if it.damage]):
            continue
        metres = max(ways, key=lambda it: it.damage * sqrt(it.weapon.range or reach)).weapon.range or reach
        if stance == "assault":
            blade = any(it.weapon.melee and it.weapon.mount != "natural" for it in ways)
            metres = reach if blade else min(metres, max(reach, unit.entity.move))
        goal = Goal(enemy.at, metres)
        if (way := way_of(view, unit, goal)).metres < inf and not way.barred:
            return Errand(goal, "mission" if stance == "assault" else "advance", fights=True)
        if view.field.in_sight(unit.at, enemy.at) and metres > reach:  # It can be shot, though not reached.
            return Errand(Goal(_towards(view, unit, enemy.at, metres)), "advance", fights=True)
    return None


def _towards(view: View, unit: Unit, place: Point, within: float) -> Point:
    return view.field.approach(unit.at, place, within, by=unit, opening=True) or unit.at


def _search(view: View) -> dict[str, Point]:
    """The searchers fan out: each passes over a place if a friend is bound for one close to it."""
    bound: dict[str, Point] = {}
    apart = view.rules.signatures.spotting_range
    searchers = [it for it in view.friends if it.entity.items and speed(it) and it.tactics != "hold"]
    for unit in sorted(searchers, key=lambda it: -speed(it)):
        taken = [*islice(reversed(bound.values()), NEAR)]
        for place in _fresh(view, unit, taken, apart):
            bound[unit.name] = place
            break
    return bound


def _fresh(view: View, unit: Unit, taken: Sequence[Point], apart: float) -> Iterator[Point]:
    if taken:
        yield from nearest(view, unit, [it for it in view.unsearched if all(distance(it, at) > apart for at in taken)])
    yield from nearest(view, unit, view.unsearched)
