"""Everything about a battle before its first turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Self

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Between, Measure, Name, instance, several
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import choose, normal, unknown
from neotroops.common.value import Value, arguments_of, frozen, unchecked_copy
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.rules.converting import in_force
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.parties import recast
from neotroops.skirmish.world.picture import Scene, picture
from neotroops.skirmish.world.references import Names, Parts, groups_of, spellings
from neotroops.skirmish.world.scenario_checks import MOST, checked_parts, too_many
from neotroops.skirmish.world.terrain import Bounds, Door, Wall, Zone, lowest_first
from neotroops.skirmish.world.triggers import Trigger, effects_of
from neotroops.skirmish.world.units import Unit, as_new

MOST_TURNS = 10_000


def under_rules(rules: Ruleset | None, units: Sequence[Unit], faults: Faults, *keys: str) -> tuple[Unit, ...]:
    """The units with their entities under the rules. One that cannot be converted stays, and adds a fault."""
    governed = list(units)
    for index, unit in enumerate(units):
        with faults.at(*keys, index):
            if (entity := in_force(rules, unit.entity)[1]) is not unit.entity:
                governed[index] = unchecked_copy(unit, entity=entity)
    return tuple(governed)


@frozen
class Scenario(Value):
    """Units on a field, and how the battle is won.

    A side wins by meeting its `objectives` in order; one without any, by being the last in action. After
    `max_turns` the `winner_on_timeout` wins, or it is a draw. With `alarm`, every side starts alerted.
    Nobody leaves the `bounds`, if there are any: two opposite corners of a rectangle.

    `neutral` sides are nobody's enemy, and win nothing. A unit may start up to `spread` metres from its written
    place. `triggers` are the script. Every unit's entity is put under the `rules`.
    """

    units: Sequence[Unit]
    name: Name = "Skirmish"
    description: str = ""
    walls: Sequence[Wall] = ()
    zones: Mapping[str, Zone] = attrs.field(default=Catalog())
    objectives: Sequence[Objective] = ()
    max_turns: Annotated[int, Between(1, MOST_TURNS)] = 50
    winner_on_timeout: Name | None = None
    alarm: bool = False
    rules: Ruleset | None = None
    doors: Mapping[str, Door] = attrs.field(default=Catalog())
    bounds: Bounds | None = attrs.field(default=None, converter=lowest_first)
    neutral: Sequence[Name] = ()
    spread: Measure = 0
    triggers: Sequence[Trigger] = ()

    def __attrs_post_init__(self) -> None:
        Value.__attrs_post_init__(self)
        faults = Faults()
        units = under_rules(self.rules, self.units, faults, "units")
        vars(self).update(units=units, rules=None if self.rules == STANDARD else self.rules)
        parts = parts_of(self)
        parts = checked_parts(parts, Names(parts, self.zones), self.field, faults)
        fighting, required = {*self.sides} - {*parts.neutral}, [it for it in self.objectives if not it.optional]
        if len(fighting) < 2 and not (fighting and required):
            note = " (neutral sides and optional objectives do not count)" if self.neutral or self.objectives else ""
            faults.add(f"must be of two sides or more, or of one side that has objectives{note}", "units")
        faults.raise_any("Scenario")
        if parts.doors != self.doors:
            del vars(self)["field"]  # It has the doors' keys as they were typed.
        vars(self).update(arguments_of(parts))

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
        return too_many(**{key: len(getattr(self, key)) for key in MOST})

    def updated(self, /, **changes: Any) -> Self:
        """A checked copy with some fields changed. Its units, old and new, are put under its `rules`."""
        rules = changes.pop("rules", self.rules)
        return Value.updated(self, **changes, rules=STANDARD if rules is None else rules)

    def with_units(self, *units: Entity | Unit | Mapping[str, Entity]) -> Self:
        """The scenario with other loadouts.

        An Entity replaces that of the unit with its name, and a mapping does so for the units it names. A Unit
        replaces the one with its name, or joins, without what an earlier battle has kept on it.
        """
        placed = swapped(self.units, [as_new(it) if isinstance(it, Unit) else it for it in units])
        return self.updated(units=placed)

    def with_party(self, side: str, party: Sequence[Entity]) -> Self:
        """The scenario with these entities, under their own names, in the places of a side's units.

        The places are those of the side's varans or, if it has none, of its other units. Captives and reserves stay.
        Each entity takes the place of its namesake, or else the next one, and any more stand round the first.
        Objectives, keys, tasks and triggers follow. A smaller party shares out the roles of the places left over, and
        no `count` asks for more units than there are.
        """
        side, party = choose("side", side, self.sides), several("party", party, Entity)
        if not party:
            raise InvalidValueError(Fault(("party",), "must have at least one entity"))
        _check_once(it.name for it in party)
        ranked = [
            ((it.captive, it.entity.kind != "varan", bool(it.arrives)), it) for it in self.units if it.side == side
        ]
        best = min(rank for rank, _ in ranked)
        places = [it for rank, it in ranked if rank == best]
        return self.updated(**arguments_of(recast(parts_of(self), self.field, side, places, party)))

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.units)} units>"

    def _repr_svg_(self) -> str:
        units = [unchecked_copy(unit, status="waiting") if unit.arrives else unit for unit in self.units]
        return picture(
            Scene(self.name, self.field, self.sides, units, neutral=self.neutral, objectives=self.objectives)
        )


def parts_of(scenario: Scenario) -> Parts:
    return Parts(**arguments_of(scenario, Parts))


class Index:
    """What a turn looks up in a scenario, worked out once from its fields."""

    def __init__(self, scenario: Scenario) -> None:
        self.rules = scenario.rules or STANDARD
        # Each unit's place in the list, under its name as spelled and as compared.
        self.places = {key: place for place, it in enumerate(scenario.units) for key in (normal(it.name), it.name)}
        self.groups = groups_of(scenario.units)
        # Each side's required objectives, and for each of those, by its place in the list, how many come before it.
        self.missions: dict[str, tuple[Objective, ...]] = dict.fromkeys(scenario.sides, ())
        self.steps, self.optional = dict[int, int](), dict[int, Objective]()
        named: dict[str, list[int]] = {}
        for place, it in enumerate(scenario.objectives):
            if it.optional:
                self.optional[place] = it
            else:
                self.steps[place] = len(self.missions[it.side])
                self.missions[it.side] += (it,)
            if it.name:
                named.setdefault(normal(it.name), []).append(place)
        self.named_objectives = Catalog(named.items())
        self.has_custom_objectives = any(it.met for it in scenario.objectives)
        # The effects that can put an objective back within reach, each after its trigger.
        self.lifelines = [(by, it) for by in scenario.triggers for it in effects_of(by) if it.join or it.teleport]


def index_of(scenario: Scenario) -> Index:
    return scenario._index  # noqa: SLF001


def swapped(units: Sequence[Unit], given: Iterable[Entity | Unit | Mapping[str, Entity]]) -> list[Unit]:
    placed, names = {normal(unit.name): unit for unit in units}, []
    for each in given:
        if isinstance(each, Unit):
            placed[normal(each.name)] = each
            names.append(each.name)
            continue
        swaps = each if isinstance(each, Mapping) else {instance("units", each, Entity).name: each}
        for name, entity in swaps.items():
            if not isinstance(name, str) or normal(name) not in placed:
                raise unknown("unit", name, (unit.name for unit in placed.values()))
            placed[normal(name)] = placed[normal(name)].updated(entity=entity, jobs=())
            names.append(name)
    _check_once(names)
    return list(placed.values())


def _check_once(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if normal(name) in seen:
            raise InvalidValueError(f"{name!r} is given twice; each unit needs a name of its own")
        seen.add(normal(name))
