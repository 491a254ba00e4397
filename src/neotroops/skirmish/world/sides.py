"""A side's progress, and what it remembers of the field: doors, rooms and wrecks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Count, Name
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.skirmish.world.field import Field, seen_from_any, sees_door
from neotroops.skirmish.world.geometry import Neighbours, Point, distance
from neotroops.skirmish.world.rooms import rooms_seen, without_secrets
from neotroops.skirmish.world.scenario import Scenario, index_of
from neotroops.skirmish.world.survey import Survey, is_record, survey_of
from neotroops.skirmish.world.terrain import Door, DoorState
from neotroops.skirmish.world.units import Unit, hidden_from


@frozen
class Side(Value):
    """A side's progress: the turn of its `alarm`, the objectives it has `met`, and turns of `progress` on the next.

    The rest is its memory. `searched` counts the places where it has looked for the enemy, and `looked` records which.
    `doors` holds the state that it last saw or found for each door, where that is news. `rooms` has a point in each
    room that it has seen into, and `wrecks` the places where it saw other sides' fallen units.
    """

    name: Name
    alarm: Count | None = None
    met: Count = 0
    progress: Count = 0
    searched: Count = 0
    looked: str = ""
    doors: Mapping[str, DoorState] = attrs.field(default=Catalog())
    rooms: Sequence[Point] = ()
    wrecks: Mapping[str, Point] = attrs.field(default=Catalog())

    def _faults(self) -> Iterator[str | Fault]:
        if not is_record(self.looked):
            yield Fault(("looked",), "is not the record of a search")


def _in_state(door: Door, state: DoorState) -> Door:
    return unchecked_copy(door, open=state == "open", locked=state == "locked", blown=state == "blown")


@lru_cache(maxsize=128)
def field_with(field: Field, states: Mapping[str, DoorState]) -> Field:
    return field.with_doors({name: _in_state(field.doors[name], state) for name, state in states.items()})


def all_open(field: Field) -> Field:
    return field_with(field, Catalog((name, "open") for name in field.doors))


class _Brief(NamedTuple):
    """What a side is told at the start: the `keys` that it holds, and the secret places that its mission `names`."""

    keys: frozenset[str]
    names: frozenset[str]

    def expects(self, name: str, door: Door) -> DoorState | None:
        """How a door stands, until the side has news of it. Without a key, it knows of no lock and no secret door."""
        if not self.keys.isdisjoint(door.keys):
            return door.state
        return None if door.secret and name not in self.names else "shut" if door.locked else door.state


def _brief(scenario: Scenario, side: str, units: Sequence[Unit]) -> _Brief:
    own = [unit for unit in units if unit.side == side]
    named = [name for it in scenario.objectives if it.side == side for name in (it.zone, it.door) if name]
    named += [place for it in own if it.task for place in it.task.places if isinstance(place, str)]
    keys = {key for door in scenario.doors.values() for key in door.keys}
    return _Brief(frozenset(keys.intersection([side, *(unit.name for unit in own)])), frozenset(named))


def known_field(scenario: Scenario, side: Side, units: Sequence[Unit]) -> Field:
    """The field as a side believes it to be, without the secrets that it has not found."""
    if not (scenario.doors or any(zone.secret for zone in scenario.zones.values())):
        return scenario.field
    return _believed(scenario.field, _brief(scenario, side.name, units), side.doors)


@lru_cache(maxsize=128)
def _believed(field: Field, brief: _Brief, news: Mapping[str, DoorState]) -> Field:
    doors, unknown = {}, []
    for name, door in field.doors.items():
        state, keys = news.get(name) or brief.expects(name, door), [key for key in door.keys if key in brief.keys]
        if state is None:
            unknown.append(name)
        elif keys or state == "locked":
            doors[name] = unchecked_copy(_in_state(door, state), keys=tuple(keys))
        else:  # How a lock can be beaten would tell that there is one.
            doors[name] = _in_state(Door(door.start, door.end, secret=door.secret), state)
    zones = [name for name, zone in field.zones.items() if zone.secret and name not in brief.names]
    return without_secrets(field.with_doors(doors), unknown, zones)


def survey_for(scenario: Scenario, side: str) -> Survey:
    """Where a side looks for the enemy. It depends on nothing but the terrain and the places of its own units."""
    starts = () if scenario.bounds else tuple([unit.at for unit in scenario.units if unit.side == side])
    return survey_of(scenario.field, starts)


def learn_door(side: Side, name: str, state: DoorState, scenario: Scenario, units: Sequence[Unit]) -> Side:
    """The side once it knows how a door stands. It remembers a secret door even if it loses the key."""
    door = scenario.doors[name]
    is_news = door.secret or state != _brief(scenario, side.name, units).expects(name, door)
    doors = {key: it for key, it in side.doors.items() if key != name} | ({name: state} if is_news else {})
    return unchecked_copy(side, doors=Catalog(sorted(doors.items())))


def looked_round(side: Side, scenario: Scenario, field: Field, units: Sequence[Unit], eyes: Neighbours[int]) -> Side:
    """The side once its active units, the `eyes`, have looked at the doors, rooms and wrecks in their sight."""
    places = [unit.at for unit in units if unit.side == side.name and unit.active]
    brief, reach = _brief(scenario, side.name, units), index_of(scenario).rules.attacks.melee_reach
    for name, door in field.doors.items():
        believed = side.doors.get(name) or brief.expects(name, scenario.doors[name])
        # A closed door looks the same whether or not it is locked, and a secret one looks like the wall.
        looks_so = believed in ("shut", "locked", None) if door.closed else believed == door.state
        near = places
        if (believed, door.state) == ("locked", "shut"):  # Or a side without a key would never try it again.
            looks_so, near = False, [eye for eye in places if distance(eye, door.nearest(eye)) <= reach]
        if not looks_so and any(sees_door(field, eye, name) for eye in near):
            side = learn_door(side, name, "shut" if door.closed else door.state, scenario, units)
    rooms = rooms_seen(field, places, side.rooms)
    wrecks = _wrecks(side, field, units, eyes)
    return side if (rooms, wrecks) == (side.rooms, side.wrecks) else unchecked_copy(side, rooms=rooms, wrecks=wrecks)


def _wrecks(side: Side, field: Field, units: Sequence[Unit], eyes: Neighbours[int]) -> Mapping[str, Point]:
    known, wrecks = dict(side.wrecks.items()), {}
    for unit in units:
        was = known.get(unit.name)
        lies = unit.at if unit.status == "present" and not unit.entity.in_action else None
        if unit.side == side.name or (was is None and lies is None):
            continue
        if lies and (lies == was or (not hidden_from(unit, side.name) and seen_from_any(field, eyes, lies))):
            wrecks[unit.name] = lies
        elif was and side.name not in unit.seen_by and not seen_from_any(field, eyes, was):
            wrecks[unit.name] = was
    return side.wrecks if wrecks == known else Catalog(sorted(wrecks.items()))
