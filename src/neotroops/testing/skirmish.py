"""Hypothesis strategies for scenarios, battles and orders."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from hypothesis import strategies as st

from neotroops import skirmish as sk
from neotroops.chance.dice import Dice
from neotroops.common.checks import flag, refusal
from neotroops.files.house_rules import rules_for
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.skirmish.world.geometry import Point, distance, on_the_plane, toward
from neotroops.skirmish.world.objectives import KEYS
from neotroops.skirmish.world.orders import FORMS
from neotroops.skirmish.world.units import TacticsName
from neotroops.testing.basics import one_of_these, some_of
from neotroops.testing.fighters import entities, varans

_SIDES = ("red", "blue", "green")
# The size of a square and the middle of the field. Most fields are small, some vast, and some at the edge of the plane.
_GRIDS = ((1, 0), (1, 0), (4, 0), (4, 0), (0.37, 0), (30, 0), (1, 999_980))
_SQUARES = 10
_ARRIVALS = (*[None] * 8, sk.Arrival(turn=3), sk.Arrival(after_alarm=1))
_SELDOM = st.sampled_from([False, False, False, True])
_MOSTLY = st.sampled_from([False, *[True] * 7])
_MOST_TURNS_PLAYED = 4
# Actions that are nearly always legal. The others are drawn more often when they are.
_COMMON = ("wait", "prepare", "parry", "drugs", "first aid", "uncloak", "aim")
_Tables = st.SearchStrategy[dict[str, Any]]


def scenarios(
    *, rules: Ruleset | None = None, damaged: bool = False, scripts: bool = True
) -> st.SearchStrategy[sk.Scenario]:
    """Scenarios that are not over at once: two to six units, of two or three sides, for up to ten turns.

    They have walls, windows, doors, zones, bounds, reserves and objectives. With `scripts`, about half also have
    triggers, tasks, a spread, captives or a neutral side. `damaged` is as in `entities`.
    """
    rules = rules_for(rules, STANDARD)
    fresh = entities(rules=rules) | varans(rules=rules)
    hurt = entities(rules=rules, damaged=damaged) | varans(rules=rules, damaged=damaged)
    drawn = _scenarios(st.booleans().flatmap(lambda any_state: hurt if any_state else fresh), rules)
    if flag("scripts", scripts):
        drawn = drawn.flatmap(lambda plain: st.just(plain) | scripted(plain))
    return drawn.filter(lambda scenario: not sk.start(scenario).finished)


def battles(
    *, rules: Ruleset | None = None, damaged: bool = False, scripts: bool = True
) -> st.SearchStrategy[sk.Battle]:
    """Unfinished battles of `scenarios`, after up to four turns of drawn `orders` or of the shipped tactics."""
    return scenarios(rules=rules, damaged=damaged, scripts=scripts).flatmap(_played)


def orders(battle: sk.Battle | sk.Turn) -> st.SearchStrategy[list[sk.Order]]:
    """Legal orders for one turn, for any of the units of every side. For a paused turn, legal revisions.

    They go beyond `legal_orders`, with moves, spots to aim at, shared bursts, several weapons and doses.
    """
    if not isinstance(battle, sk.Battle | sk.Turn):
        raise refusal("battle", "a Battle or a Turn", battle)
    return _orders(battle)


@st.composite
def _scenarios(draw: st.DrawFn, fighters: st.SearchStrategy[Entity], rules: Ruleset) -> sk.Scenario:
    # On a grid, walls meet and lie in line.
    size, middle = draw(st.sampled_from(_GRIDS))
    points = st.tuples(*[st.integers(-_SQUARES, _SQUARES).map(lambda square: middle + square * size)] * 2)
    spans = st.tuples(points, points).filter(lambda ends: ends[0] != ends[1])
    heights = st.sampled_from([None, None, 0.5, 1, 1.5, 3])
    walls = [sk.Wall(start, end, draw(heights), draw(_SELDOM)) for start, end in draw(st.lists(spans, max_size=5))]
    sides = [*_SIDES[:2], *draw(st.lists(st.sampled_from(_SIDES), max_size=4))]
    names = [f"U{number}" for number in range(1, len(sides) + 1)]
    doors = {}
    for number, (start, end) in enumerate(draw(st.lists(spans, max_size=2)), 1):
        hinge = toward(start, end, min(2, distance(start, end)))
        doors[f"door {number}"] = draw(_doors(start, hinge, [*dict.fromkeys(sides), *names]))
        walls.append(sk.Wall(start, end))
    covers = st.integers(0, rules.attacks.most_cover)
    circles = st.builds(sk.Zone, points, st.sampled_from([0, 2, 5, 30]), covers, st.booleans(), secret=_SELDOM)
    corners = spans.filter(lambda ends: ends[0][0] != ends[1][0] and ends[0][1] != ends[1][1])
    areas = st.lists(circles | st.builds(sk.Zone, corners=corners, cover=covers, walled=_SELDOM), max_size=3)
    zones = {f"zone {number}": zone for number, zone in enumerate(draw(areas), 1)}
    reach = (_SQUARES + 1) * size
    bounds = draw(st.sampled_from([None, ((middle - reach,) * 2, (middle + reach,) * 2)]))
    field, units = sk.Field(walls, zones, doors, bounds, rules), list[sk.Unit]()
    for name, side in zip(names, sides, strict=True):
        at = draw(
            _or_near(points, [*(unit.at for unit in units), *(zone.at for zone in zones.values())], doors).filter(
                field.can_stand
            )
        )
        tactics = draw(st.sampled_from([None, None, *get_args(TacticsName)]))
        details = draw(st.tuples(st.sampled_from(_ARRIVALS), st.booleans(), st.booleans()))
        units.append(sk.Unit(name, side, draw(fighters), at, tactics, *details))
    return sk.Scenario(
        units,
        walls=walls,
        zones=zones,
        objectives=[it for side in dict.fromkeys(sides) for it in _mission(draw, side, units, field)],
        max_turns=10,
        alarm=draw(st.booleans()),
        rules=rules,
        doors=doors,
        bounds=bounds,
    )


@st.composite
def _doors(draw: st.DrawFn, start: Point, end: Point, holders: Sequence[str]) -> sk.Door:
    state: dict[str, Any] = draw(st.sampled_from([{}, {"locked": True}, {"open": True}]))
    keys = st.lists(st.sampled_from(holders), max_size=2, unique=True)
    options = some_of(keys=keys, hackable=st.booleans(), turns=st.integers(1, 2), strength=st.integers(1, 8))
    return sk.Door(start, end, **state, **draw(options), secret=draw(_SELDOM))


def _or_near(
    points: st.SearchStrategy[Point], places: Sequence[Point], doors: Mapping[str, sk.Door]
) -> st.SearchStrategy[Point]:
    """Left to chance, nobody would be within reach of a door, a zone or another unit."""
    anchors = [*places, *(toward(door.start, door.end, 1) for door in doors.values())]
    near = [(x + dx, y + dy) for x, y in anchors for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    return points | st.sampled_from(near) if near else points


def _around(centre: Point) -> st.SearchStrategy[Point]:
    return st.tuples(*[st.integers(-30, 30)] * 2).map(lambda step: (centre[0] + step[0], centre[1] + step[1]))


def _mission(draw: st.DrawFn, side: str, units: Sequence[sk.Unit], field: sk.Field) -> Iterator[sk.Objective]:
    places = {"zone": [*field.zones], "door": [*field.doors]}
    possible = [kind for kind, keys in KEYS.items() if "met" not in keys and all(places.get(it, it) for it in keys)]
    kinds: list[Any] = draw(st.lists(st.sampled_from(possible), max_size=2, unique=True))
    for kind in sorted(kinds, key="extract".__eq__):
        keys: dict[str, Any] = {key: draw(st.sampled_from(places[key])) for key in places if key in KEYS[kind]}
        if "turns" in KEYS[kind]:
            keys["turns"] = draw(st.integers(1, 4))
        if "units" in KEYS[kind]:
            named = [unit.name for unit in units if (unit.side == side) != (kind == "eliminate")]
            keys["units"] = draw(st.lists(st.sampled_from(named), max_size=2, unique=True))
        yield sk.Objective(side, kind, **keys)


@st.composite
def scripted(draw: st.DrawFn, plain: sk.Scenario) -> sk.Scenario:
    """A drawn scenario with a script. The first two units, of two fighting sides, stay free and wait for no trigger."""
    neutral = [side for side in plain.sides[2:] if draw(st.booleans())]
    fighting = [side for side in plain.sides if side not in neutral]
    objectives = [
        it.updated(name=f"goal {number}", secret=draw(_SELDOM), optional=draw(_SELDOM))
        for number, it in enumerate(plain.objectives, 1)
        if it.side in fighting
    ]
    tasks, triggers = _tasks(plain), list[sk.Trigger]()
    for number in range(1, draw(st.integers(1, 4)) + 1):
        when = _conditions(plain, fighting, [it.name or "" for it in objectives], [it.name for it in triggers])
        do = st.lists(_effects(plain, fighting, tasks), min_size=1, max_size=3)
        after = st.sampled_from([0, 0, 1, 2])
        triggers.append(sk.Trigger(f"trigger {number}", draw(when), draw(do), draw(after), draw(_SELDOM)))
    arrivals = st.sampled_from([sk.Arrival(trigger=it.name) for it in triggers])
    units = [unit.updated(task=draw(tasks)) if draw(_SELDOM) else unit for unit in plain.units]
    for index, unit in enumerate(units[2:], 2):
        arrives = draw(arrivals) if draw(_SELDOM) else None if unit.side in neutral else unit.arrives
        units[index] = unit.updated(captive=draw(_SELDOM), arrives=arrives)
    spread = draw(st.sampled_from([0, 0, 2]))
    return plain.updated(units=units, objectives=objectives, triggers=triggers, neutral=neutral, spread=spread)


def _tasks(plain: sk.Scenario) -> st.SearchStrategy[sk.Task]:
    guarded = [*plain.zones, *(unit.name for unit in plain.units), *(unit.at for unit in plain.units)]
    places = st.sampled_from([*guarded, *plain.doors])
    goals = {"go": places, "patrol": st.lists(places, min_size=1, max_size=3), "guard": one_of_these(guarded)}
    goals["flee"] = one_of_these(plain.zones)
    return st.one_of([st.builds(sk.Task, st.just(kind), goal) for kind, goal in goals.items()])


def _conditions(
    plain: sk.Scenario, fighting: Sequence[str], objectives: Sequence[str], fired: Sequence[str]
) -> _Tables:
    units, zone = one_of_these([*plain.sides[:2], *(unit.name for unit in plain.units[:2])]), one_of_these(plain.zones)
    single = _tables(
        {"turn": st.integers(1, 4)},
        {"alarm": one_of_these(fighting)},
        {"opened": one_of_these(plain.doors)},
        {"entered": zone},
        {"entered": zone, "by": units},
        {"fallen": units},
        {"fallen": units, "count": st.just(1)},
        {"met": one_of_these(objectives)},
        {"fired": one_of_these(fired)},
        {"roll": st.integers(1, 6)},
    )
    both = st.builds(lambda first, second: first | second, single, single)
    return single | both | _tables({"any": st.lists(single | both, min_size=1, max_size=3)})


def _effects(plain: sk.Scenario, fighting: Sequence[str], tasks: st.SearchStrategy[sk.Task]) -> _Tables:
    side, zone, door = one_of_these(plain.sides), one_of_these(plain.zones), one_of_these(plain.doors)
    units = st.lists(one_of_these([*(unit.name for unit in plain.units), *plain.sides]), min_size=1, max_size=2)
    strength = st.integers(1, 6), st.integers(1, 4)
    return _tables(
        {"say": st.just("All stations, report.")},
        {"say": st.just("For your ears only."), "to": side},
        *({verb: door} for verb in ("open", "shut", "lock")),
        *({verb: one_of_these(fighting)} for verb in ("alarm", "win")),
        {"task": tasks, "units": units},
        {"join": side, "units": units},
        {"teleport": zone, "units": units},
        {"remove": units},
        {"hit": st.builds(Hit, *strength), "zone": zone},
        {"blast": st.builds(Explosion, *strength), "zone": zone},
    )


def _tables(*forms: Mapping[str, st.SearchStrategy[Any]]) -> _Tables:
    """A form that needs something which the scenario lacks is never drawn."""
    return st.one_of([st.fixed_dictionaries(dict(form)) for form in forms])


@st.composite
def _played(draw: st.DrawFn, scenario: sk.Scenario) -> sk.Battle:
    battle, dice = sk.start(scenario), Dice(draw(st.integers(0, 2**32)))
    for _ in range(draw(st.integers(0, _MOST_TURNS_PLAYED))):
        by_tactics = draw(st.booleans())
        given = draw(st.just(list[sk.Order]()) if by_tactics else _orders(battle))
        if (after := sk.step(battle, given, auto=scenario.sides if by_tactics else (), dice=dice)).finished:
            break
        battle = after
    return battle


def _orders(where: sk.Battle | sk.Turn) -> st.SearchStrategy[list[sk.Order]]:
    battle, each = where.battle if isinstance(where, sk.Turn) else where, []
    marks = [*(unit.at for unit in battle.units), *(zone.at for zone in battle.scenario.zones.values())]
    for unit in battle.units:
        if listed := sk.legal_orders(where, unit.name):
            places = _or_near(_around(unit.at), marks, battle.scenario.doors).map(on_the_plane)
            each.append(_order(where, listed, places))
    return st.tuples(*each).map(lambda given: [order for order in given if order])


@st.composite
def _order(
    draw: st.DrawFn, where: sk.Battle | sk.Turn, listed: list[sk.Order], places: st.SearchStrategy[Point]
) -> sk.Order | None:
    """The action is drawn first, or attacks on every target with every weapon would crowd out the rest."""
    if not draw(_MOSTLY):
        return None
    actions = [*dict.fromkeys(order.action for order in listed)]
    actions += [action for action in actions if action not in _COMMON] * 3
    action = draw(st.sampled_from(actions if isinstance(where, sk.Turn) else [*actions, "move", "run"]))
    alike = [order for order in listed if order.action == action]
    order = draw(st.sampled_from(alike)) if alike else sk.Order(listed[0].unit)
    fields, options = (*FORMS[action].needs, *FORMS[action].takes), list[dict[str, Any]]()
    if "to" in fields and (not alike or draw(st.booleans())):
        options.append({"action": action, "to": draw(places)})
    if "at" in fields and draw(_SELDOM):
        options.append({"at": draw(places), "target": None, "door": None})
    elif FORMS[action].shares_fire and (targets := [*dict.fromkeys(it.target for it in alike if it.target)])[1:]:
        shared = draw(st.lists(st.sampled_from(targets), unique=True, max_size=3))
        options += [{"target": shared, "door": None}] if shared else []
    if order.weapon and draw(_SELDOM):
        options.append({"weapon": [*order.weapons, *draw(st.sampled_from(alike)).weapons]})
    if draw(_SELDOM):
        options.append({"drugs": True})
    for changes in options:
        if sk.can_order(where, other := order.updated(**changes)):
            order = other
    return order
