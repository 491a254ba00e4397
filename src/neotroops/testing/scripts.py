"""Hypothesis strategies that give a drawn scenario a script."""

from collections.abc import Mapping, Sequence
from typing import Any

from hypothesis import strategies as st

from neotroops import skirmish as sk
from neotroops.model.hit import Explosion, Hit

_SELDOM = st.sampled_from([False, False, False, True])
_Tables = st.SearchStrategy[dict[str, Any]]


@st.composite
def scripted(draw: st.DrawFn, plain: sk.Scenario) -> sk.Scenario:
    """The first two units, which are of two fighting sides, stay free and wait for no trigger."""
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
    goals = {"go": places, "patrol": st.lists(places, min_size=1, max_size=3), "guard": _one_of(guarded)}
    return st.one_of(
        st.builds(sk.Task, st.just(kind), goal) for kind, goal in (goals | {"flee": _one_of([*plain.zones])}).items()
    )


def _conditions(
    plain: sk.Scenario, fighting: Sequence[str], objectives: Sequence[str], fired: Sequence[str]
) -> _Tables:
    units, zone = _one_of([*plain.sides[:2], *(unit.name for unit in plain.units[:2])]), _one_of([*plain.zones])
    single = _tables(
        {"turn": st.integers(1, 4)},
        {"alarm": _one_of(fighting)},
        {"opened": _one_of([*plain.doors])},
        {"entered": zone},
        {"entered": zone, "by": units},
        {"fallen": units},
        {"fallen": units, "count": st.just(1)},
        {"met": _one_of(objectives)},
        {"fired": _one_of(fired)},
        {"roll": st.integers(1, 6)},
    )
    both = st.builds(lambda first, second: first | second, single, single)
    return single | both | _tables({"any": st.lists(single | both, min_size=1, max_size=3)})


def _effects(plain: sk.Scenario, fighting: Sequence[str], tasks: st.SearchStrategy[sk.Task]) -> _Tables:
    side, zone, door = _one_of(plain.sides), _one_of([*plain.zones]), _one_of([*plain.doors])
    units = st.lists(_one_of([*(unit.name for unit in plain.units), *plain.sides]), min_size=1, max_size=2)
    strength = st.integers(1, 6), st.integers(1, 4)
    return _tables(
        {"say": st.just("All stations, report.")},
        {"say": st.just("For your ears only."), "to": side},
        *({verb: door} for verb in ("open", "shut", "lock")),
        *({verb: _one_of(fighting)} for verb in ("alarm", "win")),
        {"task": tasks, "units": units},
        {"join": side, "units": units},
        {"teleport": zone, "units": units},
        {"remove": units},
        {"hit": st.builds(Hit, *strength), "zone": zone},
        {"blast": st.builds(Explosion, *strength), "zone": zone},
    )


def _one_of(options: Sequence[Any]) -> st.SearchStrategy[Any]:
    return st.sampled_from(options) if options else st.nothing()


def _tables(*forms: Mapping[str, st.SearchStrategy[Any]]) -> _Tables:
    """A form that needs something which the scenario lacks is never drawn."""
    return st.one_of(st.fixed_dictionaries(dict(form)) for form in forms)
