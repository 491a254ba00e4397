"""What can be wrong between the parts of a scenario. The constructor and scenario files share these checks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import normal
from neotroops.model.standard import STANDARD
from neotroops.rules.combat.wounds import check_damage_table
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.references import Names, Parts, chosen, groups_of
from neotroops.skirmish.world.terrain import MOST_DOORS, MOST_WALLS, Bounds, Zone, edges, inside
from neotroops.skirmish.world.triggers import MOST_TRIGGERS, When, effects_of
from neotroops.skirmish.world.units import MOST_UNITS, Unit

K = TypeVar("K", bound=Hashable)

MOST = {
    "units": MOST_UNITS,
    "walls": MOST_WALLS,
    "zones": 1_000,
    "doors": MOST_DOORS,
    "sides": 20,
    "objectives": 1_000,
    "triggers": MOST_TRIGGERS,
}


def too_many(**counts: int) -> Iterator[Fault]:
    for key, count in counts.items():
        if count > MOST[key]:
            yield Fault((), f"a scenario may have {MOST[key]:,} {key} at most, not {count:,}")


def checked_parts(parts: Parts, names: Names, field: Field, faults: Faults) -> Parts:
    """The parts with their names respelled. What is wrong with them is added to the faults."""
    faults += _misplaced(parts, field)
    parts = names.respelled(parts, faults)
    faults += _impossible_objectives(parts, field)
    faults += _stuck_triggers(parts)
    return parts


def check_place(unit: Unit, field: Field) -> None:
    if not field.can_stand(unit.at):
        where = "in a wall" if inside(field.bounds, unit.at) else "out of bounds"
        raise InvalidValueError(f"{unit.name} stands {where}, at {list(unit.at)}")


def _misplaced(parts: Parts, field: Field) -> Faults:
    faults, names, neutral = Faults(), set(), {*map(normal, parts.neutral)}
    for index, unit in enumerate(parts.units):
        if normal(unit.name) in names:
            faults.add(f"two units are named {unit.name!r}", "units", index)
        names.add(normal(unit.name))
        with faults.at("units", index):
            check_place(unit, field)
        with faults.at("units", index):
            check_damage_table(unit.entity, field.rules or STANDARD)
        for place in unit.task.places if unit.task else ():
            if not isinstance(place, str) and not inside(field.bounds, place):
                faults.add(f"{list(place)} is out of bounds", "units", index, "task")
        if unit.arrives and unit.arrives.after_alarm is not None and normal(unit.side) in neutral:
            faults.add(f"{unit.side} is neutral, and so raises no alarm", "units", index, "arrives")
    for name, zone in field.zones.items():
        if zone.cover > (most := (field.rules or STANDARD).attacks.most_cover):
            faults.add(f"must be from 0 to {most}, not {zone.cover}", "zones", name, "cover")
    return faults


def _impossible_objectives(parts: Parts, field: Field) -> Iterator[Fault]:
    sides, tests, extracted = {unit.name: unit.side for unit in parts.units}, dict[str, object](), set()
    for index, it in enumerate(parts.objectives):
        strangers = [name for name in it.units if sides.get(name, it.side) != it.side and it.kind != "eliminate"]
        if strangers and (never := [name for name in strangers if name not in _recruits(parts, it.side)]):
            yield Fault(("objectives", index, "units"), f"must be of {it.side}, and {never[0]} is not")
        # A save holds only the name.
        if it.name and tests.setdefault(normal(it.name), it.met) != it.met:
            yield Fault(("objectives", index, "name"), f"{it.name!r} is the name of another custom objective")
        if it.zone and it.zone in field.zones and field.bounds and not _overlaps(field.zones[it.zone], field.bounds):
            yield Fault(("objectives", index, "zone"), f"the zone {it.zone} lies outside the bounds")
        if not it.optional:
            if it.side in extracted:
                yield Fault(("objectives", index), f"cannot follow the extraction of {it.side}")
            if it.kind == "extract":
                extracted.add(it.side)


def _recruits(parts: Parts, side: str) -> set[str]:
    """The units that some trigger has join a side."""
    names = [name for trigger in parts.triggers for it in effects_of(trigger) if it.join == side for name in it.units]
    return {parts.units[index].name for index in chosen(names, parts.units, groups_of(parts.units))}


def _overlaps(zone: Zone, bounds: Bounds) -> bool:
    return inside(bounds, zone.at) or any(zone.crossed_by(*edge) for edge in edges(bounds))


def _stuck_triggers(parts: Parts) -> Iterator[Fault]:
    """A trigger waits for those that it names, and for those that bring the units that it names."""
    if not parts.triggers:
        return
    triggers, groups, seen = {it.name: it for it in parts.triggers}, groups_of(parts.units), set()

    def could_hold(when: When, can_fire: Callable[[str], bool]) -> bool:
        def comes(unit: Unit) -> bool:
            return not unit.arrives or unit.arrives.trigger not in triggers or can_fire(unit.arrives.trigger or "")

        named = [chosen(names, parts.units, groups) for names in (when.by, when.fallen) if names]
        return (
            (when.fired not in triggers or can_fire(when.fired or ""))
            and all(any(comes(parts.units[it]) for it in indexes) for indexes in named if indexes)
            and (not when.any or any(could_hold(it, can_fire) for it in when.any))
        )

    def test(name: str, can_fire: Callable[[str], bool]) -> bool:
        when = triggers[name].when
        return not isinstance(when, When) or could_hold(when, can_fire)

    sound = derivable(triggers, test)
    for index, trigger in enumerate(parts.triggers):
        if normal(trigger.name) in seen:
            yield Fault(("triggers", index, "name"), f"two triggers are named {trigger.name!r}")
        elif trigger.name not in sound:
            awaited: list[str] = []
            test(trigger.name, partial(_among, sound, awaited.append))
            other = "itself" if awaited[0] == trigger.name else f"{awaited[0]!r}, which can never fire either"
            yield Fault(("triggers", index, "when"), f"{trigger.name!r} can never fire: it waits for {other}")
        seen.add(normal(trigger.name))


def derivable(keys: Iterable[K], test: Callable[[K, Callable[[K], bool]], bool]) -> set[K]:
    """The keys that pass `test(key, passes)`, which may ask about others. Those that only vouch for each other fail."""
    found, waiting, todo = set[K](), defaultdict[K, dict[K, None]](dict), list(keys)
    while todo:
        key, missing = todo.pop(), list[K]()
        if key not in found and test(key, partial(_among, found, missing.append)):
            found.add(key)
            todo += waiting.pop(key, ())
        for other in missing:
            waiting[other][key] = None
    return found


def _among(found: set[K], note_missing: Callable[[K], None], key: K) -> bool:
    if key not in found:
        note_missing(key)
    return key in found
