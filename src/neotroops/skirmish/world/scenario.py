"""Everything about a battle before its first turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Annotated, Any, Self

import attrs

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import MOST_FAULTS, Between, Measure, Name, instance
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, frozen, unchecked_copy, using_earlier
from neotroops.files.house_rules import rules_for
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD, rules_of
from neotroops.rules.combat.wounds import check_damage_table
from neotroops.rules.converting import under_rules
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.picture import Scene, picture
from neotroops.skirmish.world.terrain import (
    MOST_DOORS,
    MOST_WALLS,
    Bounds,
    Door,
    DoorState,
    Wall,
    Zone,
    inside,
    lowest_first,
)
from neotroops.skirmish.world.units import MOST_UNITS, Unit, as_new

MOST_TURNS = 10_000
_MOST = {
    "units": MOST_UNITS,
    "walls": MOST_WALLS,
    "zones": 1_000,
    "doors": MOST_DOORS,
    "sides": 20,
    "objectives": 1_000,
}


# Each side, zone and unit is spelled one way, so that the turn can compare names as they are.
def _sides_respelled(units: Sequence[Unit]) -> Sequence[Unit]:
    sides = spellings(unit.side for unit in units)
    return tuple(unchecked_copy(unit, side=sides[unit.side]) for unit in units)


def _side_respelled(side: str | None, scenario: "Scenario") -> str | None:
    return spellings(scenario.sides).get(side or "", side) or None


def _objectives_respelled(objectives: Sequence[Objective], scenario: "Scenario") -> Sequence[Objective]:
    sides, zones = spellings(scenario.sides), spellings(scenario.zones)
    units = spellings(unit.name for unit in scenario.units if objectives)
    return tuple(
        unchecked_copy(
            it,
            side=sides.get(it.side, it.side),
            zone=it.zone and zones.get(it.zone, it.zone),
            units=tuple(units.get(name, name) for name in it.units),
        )
        for it in objectives
    )


def _keys_respelled(doors: Mapping[str, Door], scenario: "Scenario") -> Mapping[str, Door]:
    holders = spellings([*scenario.sides, *(unit.name for unit in scenario.units)] if doors else ())
    return Catalog(
        (name, unchecked_copy(it, keys=tuple(holders.get(key, key) for key in it.keys))) for name, it in doors.items()
    )


def _unless_standard(rules: Ruleset | None) -> Ruleset | None:
    return None if rules == STANDARD else rules


@frozen
class Scenario(Value):
    """Units on a field, and how the battle is won.

    A side wins by meeting its `objectives` in order; one without any, by being the last in action. After
    `max_turns` the `winner_on_timeout` wins, or it is a draw. With `alarm`, every side starts alerted.
    Nobody leaves the `bounds`, if there are any: two opposite corners of a rectangle.
    """

    units: Sequence[Unit] = attrs.field(converter=_sides_respelled)
    name: Name = "Skirmish"
    description: str = ""
    walls: Sequence[Wall] = ()
    zones: Mapping[str, Zone] = attrs.field(default=Catalog())
    objectives: Sequence[Objective] = attrs.field(default=(), converter=using_earlier(_objectives_respelled))
    max_turns: Annotated[int, Between(1, MOST_TURNS)] = 50
    winner_on_timeout: Name | None = attrs.field(default=None, converter=using_earlier(_side_respelled))
    alarm: bool = False
    rules: Ruleset | None = attrs.field(default=None, converter=_unless_standard)
    doors: Mapping[str, Door] = attrs.field(default=Catalog(), converter=using_earlier(_keys_respelled))
    bounds: Bounds | None = attrs.field(default=None, converter=lowest_first)
    neutral: Sequence[Name] = ()
    spread: Measure = 0

    @cached_property
    def field(self) -> Field:
        """The ground as the battle begins."""
        return Field(self.walls, self.zones, self.doors, self.bounds, self.rules)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """The sides, in the order of their first units."""
        return tuple(spellings(unit.side for unit in self.units).values())

    @cached_property
    def _index(self) -> "Index":
        return Index(self)

    def _faults(self) -> Iterator[str | Fault]:
        sizes = {key: len(getattr(self, key)) for key in _MOST}
        if excess := list(too_many(**sizes)):
            yield from excess
            return
        if len(self.sides) < 2 and not (self.sides and self.objectives):
            yield Fault(("units",), "must be of two sides or more, or of one side that has objectives")
        yield from misplaced(enumerate(self.units), self.field, self.rules)
        objectives, units = dict(enumerate(self.objectives)), [unit.name for unit in self.units]
        yield from dangling(objectives, self.winner_on_timeout, self.sides, self.zones, units)
        yield from unheld_keys(self.doors, [*self.sides, *units])
        yield from _misnamed(self.objectives, self.units)

    def updated(self, /, **changes: Any) -> Self:
        """A checked copy with some fields changed. Under other `rules`, its units follow them."""
        if "rules" in changes and "units" not in changes:
            old, new = self.rules or STANDARD, rules_for(changes["rules"], STANDARD)
            faults, units = Faults(), []
            for index, unit in enumerate(self.units):
                with faults.at("units", index):
                    units.append(unchecked_copy(unit, entity=under_rules(unit.entity, old, new)))
            faults.raise_any("Scenario")
            changes["units"] = units
        return Value.updated(self, **changes)

    def with_units(self, *units: Entity | Unit | Mapping[str, Entity]) -> Self:
        """The scenario with other loadouts.

        An Entity replaces that of the unit with its name, and a mapping does so for the units it names. A Unit
        replaces the one with its name, or joins, without what an earlier battle has kept on it.
        """
        placed = swapped(self.units, [as_new(it) if isinstance(it, Unit) else it for it in units])
        return self.updated(units=placed)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.units)} units>"

    def _repr_svg_(self) -> str:
        units = [unchecked_copy(unit, status="waiting") if unit.arrives else unit for unit in self.units]
        return picture(Scene(self.name, self.field, self.sides, units))


class Index:
    """What a turn looks up in a scenario, worked out once."""

    def __init__(self, scenario: Scenario) -> None:
        self.rules = scenario.rules or STANDARD
        # Each unit's place in the list, under its name as spelled and as compared.
        self.places = {key: place for place, it in enumerate(scenario.units) for key in (normal(it.name), it.name)}
        self.missions = {side: tuple(it for it in scenario.objectives if it.side == side) for side in scenario.sides}
        own = {side: [it for it in scenario.units if it.side == side] for side in scenario.sides}
        self.posts = {side: Catalog((it.name, it.at) for it in units) for side, units in own.items()}
        self.precedence = [_precedence(it.entity) for it in scenario.units]
        self.field_with = lru_cache(maxsize=64)(partial(_field_with, scenario.field))


def _precedence(entity: Entity) -> tuple[int, bool, list[tuple[int, float]]]:
    """The frailest have first pick of cover and targets. One with no gun waits to see if it should parry."""
    fire = sorted([(weapon.rate_of_fire, weapon.range) for weapon in entity.weapons if weapon.range], reverse=True)
    return entity.max_hit_points + entity.armor.points, not fire, fire


def _field_with(field: Field, states: Mapping[str, DoorState]) -> Field:
    return field.with_doors(
        {
            name: unchecked_copy(
                field.doors[name], open=state == "open", locked=state == "locked", blown=state == "blown"
            )
            for name, state in states.items()
        }
    )


def index_of(scenario: Scenario) -> Index:
    return scenario._index  # noqa: SLF001


def swapped(units: Sequence[Unit], given: Iterable[Entity | Unit | Mapping[str, Entity]]) -> list[Unit]:
    placed = {normal(unit.name): unit for unit in units}
    for each in given:
        if isinstance(each, Unit):
            placed[normal(each.name)] = each
            continue
        swaps = each if isinstance(each, Mapping) else {instance("units", each, Entity).name: each}
        for name, entity in swaps.items():
            if not isinstance(name, str) or normal(name) not in placed:
                raise unknown("unit", name, (unit.name for unit in placed.values()))
            placed[normal(name)] = placed[normal(name)].updated(entity=entity, jobs=())
    return list(placed.values())


def spellings(names: Iterable[str]) -> Catalog[str]:
    first: dict[str, str] = {}
    for name in dict.fromkeys(names):
        first.setdefault(normal(name), name)
    return Catalog((name, name) for name in first.values())


def too_many(**counts: int) -> Iterator[Fault]:
    for key, count in counts.items():
        if count > _MOST[key]:
            yield Fault((), f"a scenario may have {_MOST[key]:,} {key} at most, not {count:,}")


def misplaced(units: Iterable[tuple[int, Unit]], field: Field, rules: Ruleset | None) -> Faults:
    """The faults in units and zones. Each unit comes with the index to report it under."""
    faults, names = Faults(), set()
    for index, unit in units:
        if normal(unit.name) in names:
            faults.add(f"two units are named {unit.name!r}", "units", index)
        names.add(normal(unit.name))
        with faults.at("units", index):
            check_place(unit, field)
        with faults.at("units", index):
            check_damage_table(unit.entity, rules_of(rules, unit.entity))
    for name, zone in field.zones.items():
        if zone.cover > (most := (rules or STANDARD).attacks.most_cover):
            faults.add(f"must be from 0 to {most}, not {zone.cover}", "zones", name, "cover")
    return faults


def check_place(unit: Unit, field: Field) -> None:
    if not field.can_stand(unit.at):
        where = "in a wall" if inside(field.bounds, unit.at) else "out of bounds"
        raise InvalidValueError(f"{unit.name} stands {where}, at {list(unit.at)}")


def unheld_keys(doors: Mapping[str, Door], holders: Iterable[str]) -> Faults:
    faults, known = Faults(), spellings(holders)
    for name, door in doors.items():
        for key in door.keys[: MOST_FAULTS - min(len(faults), MOST_FAULTS)]:
            with faults.at("doors", name, "keys"):
                look_up("unit or side", key, known)
    return faults


def _misnamed(objectives: Sequence[Objective], units: Sequence[Unit]) -> Iterator[Fault]:
    sides, tests = {unit.name: unit.side for unit in units}, dict[str, object]()
    for index, it in enumerate(objectives):
        strangers = [name for name in it.units if sides.get(name, it.side) != it.side]
        if strangers and it.kind != "eliminate":
            yield Fault(("objectives", index, "units"), f"must be of {it.side}, and {strangers[0]} is not")
        # A save holds only the name.
        if it.name and tests.setdefault(normal(it.name), it.met) != it.met:
            yield Fault(("objectives", index, "name"), f"{it.name!r} is the name of another custom objective")


def dangling(
    objectives: Mapping[int, Objective],
    winner: str | None,
    sides: Iterable[str],
    zones: Iterable[str],
    units: Iterable[str],
) -> Faults:
    """The faults in what objectives and `winner_on_timeout` refer to."""
    faults, sides, zones, units = Faults(), spellings(sides), spellings(zones), spellings(units)
    if winner is not None:
        with faults.at("winner_on_timeout"):
            look_up("side", winner, sides)
    extracted = set()
    for index, objective in objectives.items():
        for key, what, names, known in (
            ("side", "side", [objective.side], sides),
            ("zone", "zone", [objective.zone] if objective.zone else [], zones),
            ("units", "unit", objective.units, units),
        ):
            for name in names:
                if len(faults) > MOST_FAULTS:
                    return faults
                with faults.at("objectives", index, key):
                    look_up(what, name, known)
        if normal(objective.side) in extracted:
            faults.add(f"cannot follow the extraction of {objective.side}", "objectives", index)
        if objective.kind == "extract":
            extracted.add(normal(objective.side))
    return faults
