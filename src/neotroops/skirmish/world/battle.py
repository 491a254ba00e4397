"""A battle between turns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Self, get_args

import attrs

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import Between, Count, Name
from neotroops.common.errors import Fault, Faults, IllegalActionError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, frozen, unchecked_copy, using_earlier
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.skirmish.world.field import Field, seen_from_any
from neotroops.skirmish.world.geometry import Neighbours, Point
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.picture import Scene, picture
from neotroops.skirmish.world.references import spellings
from neotroops.skirmish.world.scenario import Scenario, index_of, swapped, under_rules
from neotroops.skirmish.world.scenario_checks import check_place
from neotroops.skirmish.world.sides import Side, field_with, looked_round, survey_for
from neotroops.skirmish.world.terrain import DoorState
from neotroops.skirmish.world.triggers import ScriptState
from neotroops.skirmish.world.units import Unit, as_new, hidden_from

Ending = Literal[
    "objectives met",
    "objectives met together",
    "objective out of reach",
    "last side in action",
    "no side left in action",
    "time ran out",
    "scripted",
]


@frozen
class Outcome(Value):
    """How a battle ended. The `reason` names any objective not met; `survivors` are still in action, anywhere."""

    winner: Name | None
    reason: str
    turn: Count
    survivors: Sequence[Name]

    @property
    def ending(self) -> Ending | None:
        """The kind of ending, as a code for programs. None only for a `reason` of your own."""
        return next((code for code in get_args(Ending) if code == self.reason.partition(";")[0]), None)

    def __str__(self) -> str:
        return f"{f'Won by {self.winner}' if self.winner else 'A draw'} on turn {self.turn}: {self.reason}"


def reason_told(reason: str, side: str | None) -> str:
    """The reason for an outcome, without what other sides failed to do. With None, it is what every side may know."""
    ending, *clauses = reason.split("; ")
    return "; ".join([ending, *(it for it in clauses if side and it.startswith(f"{side} did not "))])


def outcome_told(outcome: Outcome | None, side: str | None) -> str:
    return str(unchecked_copy(outcome, reason=reason_told(outcome.reason, side))) if outcome else ""


@frozen
class Strike(Value):
    """Hits or a blast from `origin`, which land on a turn: on a `target` wherever it is by then, or else `at` a spot.

    What was delivered in `melee`, such as a charge, is stopped by no wall or cover. `by` is the attacker. A blast that
    `missed` goes off by itself, and `cover` then applies to the unit that it was `aimed_at`. A strike with a `weapon`
    deals no damage: it reports an attack to the `attacked` mechanics.
    """

    lands: Annotated[int, Between(0)]
    side: Name
    origin: Point
    at: Point
    target: Name | None = None
    hits: Sequence[Hit] = ()
    blast: Explosion | None = None
    cover: Count = 0
    melee: bool = False
    by: Name | None = None
    missed: bool = False
    aimed_at: Name | None = None
    weapon: Weapon | None = None


def _under_its_rules(units: Sequence[Unit], battle: "Battle") -> Sequence[Unit]:
    faults = Faults()
    governed = under_rules(index_of(battle.scenario).rules, units, faults)
    faults.raise_any()
    return governed


@frozen
class Battle(Value):
    """A battle after `turn` turns. It is a frozen value: save it, branch from it, or draw it.

    `pending` holds projectiles in flight and planted charges. `outcome` is None until it is `finished`.
    `doors` are those that stand otherwise than at the start. `script` records the triggers that have fired.
    """

    scenario: Scenario
    units: Sequence[Unit] = attrs.field(converter=using_earlier(_under_its_rules))
    sides: Sequence[Side]
    turn: Count = 0
    pending: Sequence[Strike] = ()
    outcome: Outcome | None = None
    doors: Mapping[str, DoorState] = attrs.field(default=Catalog())
    script: ScriptState = ScriptState()

    def _faults(self) -> Iterator[str | Fault]:
        scenario, faults = self.scenario, Faults()
        if [unit.name for unit in self.units] != [unit.name for unit in scenario.units]:
            faults.add("must have the names of the scenario's units, in order", "units")
        if tuple(side.name for side in self.sides) != scenario.sides:
            faults.add("must be the scenario's sides, in order", "sides")
        if self.turn > (last := scenario.max_turns - (self.outcome is None and not self.script.closing)):
            faults.add(f"must be from 0 to {last:,}, not {self.turn:,}", "turn")
        for door in (door for doors in (self.doors, *(side.doors for side in self.sides)) for door in doors):
            with faults.at("doors"):
                look_up("door", door, scenario.doors)
        field = self.field if all(door in scenario.doors for door in self.doors) else scenario.field
        for index, unit in enumerate(self.units):
            with faults.at("units", index, "side"):
                if unit.side not in scenario.sides:
                    raise unknown("side", unit.side, scenario.sides)
            if not {*unit.seen_by, *dict(unit.last_seen)} <= {*scenario.sides} - {unit.side}:
                faults.add("can be seen only by the scenario's other sides", "units", index)
            if unit.status == "present":
                with faults.at("units", index):
                    check_place(unit, field)
        for index, strike in enumerate(self.pending):
            for name in filter(None, (strike.target, strike.by)):
                if name not in index_of(scenario).places:
                    faults.add(f"there is no unit {name!r}", "pending", index)
            if strike.cover > index_of(scenario).rules.attacks.most_cover:
                faults.add("has more cover than the rules allow", "pending", index)
        faults += [it.under("script") for it in self.script.faults_in(scenario.triggers, scenario.objectives)]
        return iter(faults)

    @property
    def finished(self) -> bool:
        """Whether it has an outcome."""
        return self.outcome is not None

    @property
    def field(self) -> Field:
        """The ground as it is now."""
        return field_with(self.scenario.field, self.doors)

    def updated(self, /, **changes: Any) -> Self:
        """A checked copy with some fields changed. After a change of units, doors or scenario, all sides look again."""
        battle = Value.updated(self, **changes)
        if changes.keys().isdisjoint(("scenario", "units", "doors")):
            return battle
        field, units = battle.field, battle.units
        eyes = {
            side: Neighbours((it.at, index) for index, it in enumerate(units) if it.side == side and it.active)
            for side in sorted(battle.scenario.sides)
        }
        units = tuple([_seen_anew(unit, eyes, field) for unit in units])
        sides = tuple([looked_round(it, battle.scenario, field, units, eyes[it.name]) for it in battle.sides])
        return unchecked_copy(battle, units=units, sides=sides)

    def with_units(self, *units: Entity | Unit | Mapping[str, Entity]) -> Self:
        """The battle with units changed or added, each given as in `Scenario.with_units`. All sides look again."""
        check_not_over(self)
        placed, listed = swapped(self.units, units), list(self.scenario.units)
        for index, unit in enumerate(placed):
            if index >= len(self.units) or unit is not self.units[index]:
                check_place(unit, self.field)
            if index == len(listed):
                # In a doorway that was shut at the start, it is listed at a place that was free.
                at = unit.at if self.scenario.field.can_stand(unit.at) else listed[0].at
                listed.append(unchecked_copy(as_new(unit), at=at))
                placed[index] = unchecked_copy(as_new(unit), status="waiting" if unit.arrives else "present")
            elif unit is not (was := self.units[index]):
                placed[index] = _edited(was, unit)
                if unit.side != was.side or unit.name != was.name:
                    listed[index] = unchecked_copy(listed[index], name=unit.name, side=unit.side)
        neutral = [side for side in self.scenario.neutral if any(normal(it.side) == normal(side) for it in listed)]
        scenario = self.scenario.updated(units=listed, neutral=neutral)
        spelled, known = spellings(scenario.sides), {side.name: side for side in self.sides}
        placed = [_among(scenario.sides, unchecked_copy(unit, side=spelled[unit.side])) for unit in placed]
        sides = [known.get(name) or Side(name, self.turn if scenario.alarm else None) for name in scenario.sides]
        sides = [
            it
            if survey_for(scenario, it.name) == survey_for(self.scenario, it.name)
            else it.updated(looked="", searched=0)
            for it in sides
        ]
        return self.updated(scenario=scenario, units=placed, sides=sides)

    def unit(self, name: str) -> Unit:
        """A unit by name, as it is now."""
        return self.units[place_of(self, name)]

    def objective(self, side: str) -> Objective | None:
        """The objective that a side must meet next, if any."""
        for state in self.sides:
            if state.name == side or (isinstance(side, str) and normal(state.name) == normal(side)):
                return next_objective(self.scenario, state)
        raise unknown("side", side, self.scenario.sides)

    def __repr__(self) -> str:
        return f"<Battle {self.scenario.name!r}: {self.outcome or f'after turn {self.turn}'}>"

    def _repr_svg_(self) -> str:
        return picture(scene_of(self))


def check_not_over(battle: Battle) -> None:
    if battle.outcome is not None:
        raise IllegalActionError(f"the battle is over. {outcome_told(battle.outcome, None)}")


def scene_of(battle: Battle) -> Scene:
    """The whole battle, for a map."""
    scenario, when = battle.scenario, f"after turn {battle.turn}" if battle.turn else "the start"
    starts, strikes = [unit.at for unit in scenario.units], [strike.at for strike in battle.pending]
    heading = f"{scenario.name}: {when}"
    return Scene(
        heading,
        battle.field,
        scenario.sides,
        battle.units,
        battle.outcome,
        starts,
        strikes,
        scenario.neutral,
        scenario.objectives,
    )


def _edited(was: Unit, unit: Unit) -> Unit:
    """A unit that is put elsewhere has its post there, and one that is given another arrival waits for it."""
    if unit.at != was.at and unit.post == was.post:
        unit = unchecked_copy(unit, post=unit.at)
    return unchecked_copy(unit, status="waiting") if unit.arrives not in (None, was.arrives) else unit


def _among(sides: Sequence[str], unit: Unit) -> Unit:
    others = set(sides) - {unit.side}
    seen_by, leads = [it for it in unit.seen_by if it in others], [it for it in unit.last_seen if it[0] in others]
    return unchecked_copy(unit, seen_by=tuple(seen_by), last_seen=tuple(leads))


def _seen_anew(unit: Unit, eyes: Mapping[str, Neighbours[int]], field: Field) -> Unit:
    there = unit.status == "present" and unit.entity.alive
    shows = [side for side in eyes if there and side != unit.side and not hidden_from(unit, side)]
    seen_by = tuple([side for side in shows if seen_from_any(field, eyes[side], unit.at)])
    return unchecked_copy(unit, seen_by=seen_by, last_seen=tuple([it for it in unit.last_seen if it[0] not in seen_by]))


def place_of(battle: Battle, name: str) -> int:
    """A unit's place in the battle's list."""
    places = index_of(battle.scenario).places
    if isinstance(name, str) and (name in places or (name := normal(name)) in places):
        return places[name]
    raise unknown("unit", name, (unit.name for unit in battle.units))


def next_objective(scenario: Scenario, side: Side) -> Objective | None:
    mission = index_of(scenario).missions[side.name]
    return mission[side.met] if side.met < len(mission) else None
