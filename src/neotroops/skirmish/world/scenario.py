"""Everything about a battle before its first turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Self

import attrs

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import MOST_FAULTS, Between, Name, instance
from neotroops.common.errors import Fault, Faults
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, changed, frozen, using_earlier
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD, rules_of
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.picture import Scene, picture
from neotroops.skirmish.world.terrain import Wall, Zone
from neotroops.skirmish.world.units import MOST_UNITS, Unit

MOST_TURNS = 10_000
_MOST = {"units": MOST_UNITS, "walls": 200, "zones": 1_000, "sides": 20, "objectives": 1_000}


# Each side, zone and unit is spelled one way, so that the turn can compare names as they are.
def _sides_respelled(units: Sequence[Unit]) -> Sequence[Unit]:
    sides = spellings(unit.side for unit in units)
    return tuple(changed(unit, side=sides[unit.side]) for unit in units)


def _side_respelled(side: str | None, scenario: "Scenario") -> str | None:
    return spellings(scenario.sides).get(side or "", side) or None


def _objectives_respelled(objectives: Sequence[Objective], scenario: "Scenario") -> Sequence[Objective]:
    sides, zones = spellings(scenario.sides), spellings(scenario.zones)
    units = spellings(unit.name for unit in scenario.units if objectives)
    return tuple(
        changed(
            it,
            side=sides.get(it.side, it.side),
            zone=it.zone and zones.get(it.zone, it.zone),
            units=tuple(units.get(name, name) for name in it.units),
        )
        for it in objectives
    )


def _unless_standard(rules: Ruleset | None) -> Ruleset | None:
    return None if rules == STANDARD else rules


@frozen
class Scenario(Value):
    """Units on a field, and how the battle is won.

    A side wins by meeting its `objectives` in order; one without any, by being the last in action. After
    `max_turns` the `winner_on_timeout` wins, or it is a draw. With `alarm`, every side starts alerted.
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

    @cached_property
    def field(self) -> Field:
        """The walls and zones."""
        return Field(self.walls, self.zones)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """The sides, in the order of their first units."""
        return tuple(spellings(unit.side for unit in self.units).values())

    @cached_property
    def _index(self) -> "Index":
        return Index(self)

    def _faults(self) -> Iterator[str | Fault]:
        counted = {"units": self.units, "walls": self.walls, "zones": self.zones, "objectives": self.objectives}
        if excess := list(too_many(sides=len(self.sides), **{key: len(held) for key, held in counted.items()})):
            yield from excess
            return
        if len(self.sides) < 2 and not (self.sides and self.objectives):
            yield Fault(("units",), "must be of two sides or more, or of one side that has objectives")
        yield from misplaced(enumerate(self.units), self.field, self.rules)
        objectives, units = dict(enumerate(self.objectives)), [unit.name for unit in self.units]
        yield from dangling(objectives, self.winner_on_timeout, self.sides, self.zones, units)

    def with_units(self, *units: Entity | Unit | Mapping[str, Entity]) -> Self:
        """The scenario with other loadouts.

        An Entity replaces that of the unit with its name, and a mapping does so for the units it names. A Unit
        replaces the one with its name, or joins.
        """
        placed = {normal(unit.name): unit for unit in self.units}
        for given in units:
            if isinstance(given, Unit):
                placed[normal(given.name)] = given
                continue
            swaps = given if isinstance(given, Mapping) else {instance("units", given, Entity).name: given}
            for name, entity in swaps.items():
                if not isinstance(name, str) or normal(name) not in placed:
                    raise unknown("unit", name, (unit.name for unit in placed.values()))
                placed[normal(name)] = placed[normal(name)].updated(entity=entity)
        return self.updated(units=tuple(placed.values()))

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.units)} units>"

    def _repr_svg_(self) -> str:
        units = [changed(unit, status="waiting") if unit.arrives else unit for unit in self.units]
        return picture(Scene(self.name, self.field, self.sides, units))


class Index:
    """What a turn looks up in a scenario, worked out once."""

    def __init__(self, scenario: Scenario) -> None:
        self.rules = scenario.rules or STANDARD
        # Each unit's place in the list, under its name as spelled and as compared.
        self.places = {key: place for place, it in enumerate(scenario.units) for key in (normal(it.name), it.name)}
        self.missions = {side: tuple(it for it in scenario.objectives if it.side == side) for side in scenario.sides}
        centres = [zone.at for zone in scenario.zones.values()]
        ends = [end for wall in scenario.walls for end in (wall.start, wall.end)]
        xs, ys = zip(*(unit.at for unit in scenario.units), *ends, *centres, strict=True)
        self.bounds = left, bottom, right, top = min(xs), min(ys), max(xs), max(ys)
        # Where a side with no trace of the enemy looks, in turn: the middle, the zones, then all round.
        xs, ys = (left, (left + right) / 2, right), (bottom, (bottom + top) / 2, top)
        rounds = [(xs[x], ys[y]) for x, y in ((2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0))]
        self.landmarks: tuple[Point, ...] = tuple(dict.fromkeys([(xs[1], ys[1]), *centres, *rounds]))


def index_of(scenario: Scenario) -> Index:
    return scenario._index  # noqa: SLF001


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
        if not field.in_sight(unit.at, unit.at):
            faults.add(f"{unit.name} stands in a wall, at {list(unit.at)}", "units", index)
        with faults.at("units", index):
            rules_of(rules, unit.entity)
    for name, zone in field.zones.items():
        if zone.cover > (most := (rules or STANDARD).attacks.most_cover):
            faults.add(f"must be from 0 to {most}, not {zone.cover}", "zones", name, "cover")
    return faults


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
