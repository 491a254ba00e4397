"""A battle between turns."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

from neotroops.common.checks import Between, Count, Name
from neotroops.common.errors import Fault, Faults
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, frozen
from neotroops.model.hit import Explosion, Hit
from neotroops.model.standard import rules_of
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.picture import Scene, picture
from neotroops.skirmish.world.scenario import Scenario, index_of
from neotroops.skirmish.world.units import Unit

Ending = Literal[
    "objectives met",
    "objectives met together",
    "objective out of reach",
    "last side in action",
    "no side left in action",
    "time ran out",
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


@frozen
class Side(Value):
    """A side's progress: the turn of its `alarm`, objectives `met`, and turns of `progress` on the next.

    `searched` counts the landmarks it has looked at for the enemy.
    """

    name: Name
    alarm: Count | None = None
    met: Count = 0
    progress: Count = 0
    searched: Count = 0


@frozen
class Strike(Value):
    """Hits or a blast from `origin`, which land on a turn: on a `target` wherever it is by then, or else `at` a spot.

    What was delivered in `melee`, such as a charge, is stopped by no wall or cover.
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


@frozen
class Battle(Value):
    """A battle after `turn` turns. It is a frozen value: save it, branch from it, or draw it.

    `pending` holds projectiles in flight and planted charges. `outcome` is None until it is `finished`.
    """

    scenario: Scenario
    units: Sequence[Unit]
    sides: Sequence[Side]
    turn: Count = 0
    pending: Sequence[Strike] = ()
    outcome: Outcome | None = None

    def _faults(self) -> Iterator[str | Fault]:
        scenario, faults = self.scenario, Faults()
        if [(unit.name, unit.side) for unit in self.units] != [(unit.name, unit.side) for unit in scenario.units]:
            faults.add("must have the names and sides of the scenario's units, in order", "units")
        if tuple(side.name for side in self.sides) != scenario.sides:
            faults.add("must be the scenario's sides, in order", "sides")
        if self.turn > (last := scenario.max_turns - (self.outcome is None)):
            faults.add(f"must be from 0 to {last:,}, not {self.turn:,}", "turn")
        for index, unit in enumerate(self.units):
            with faults.at("units", index):
                rules_of(scenario.rules, unit.entity)
            if not {*unit.seen_by, *dict(unit.last_seen)} <= {*scenario.sides} - {unit.side}:
                faults.add("can be seen only by the scenario's other sides", "units", index)
            if not scenario.field.in_sight(unit.at, unit.at):
                faults.add(f"{unit.name} stands in a wall, at {list(unit.at)}", "units", index)
        for index, strike in enumerate(self.pending):
            if strike.target is not None and strike.target not in index_of(scenario).places:
                faults.add(f"there is no unit {strike.target!r}", "pending", index)
            if strike.cover > index_of(scenario).rules.attacks.most_cover:
                faults.add("has more cover than the rules allow", "pending", index)
        return iter(faults)

    @property
    def finished(self) -> bool:
        """Whether it has an outcome."""
        return self.outcome is not None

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


def scene_of(battle: Battle) -> Scene:
    """The whole battle, for a map."""
    scenario, when = battle.scenario, f"after turn {battle.turn}" if battle.turn else "the start"
    starts, strikes = [unit.at for unit in scenario.units], [strike.at for strike in battle.pending]
    heading = f"{scenario.name}: {when}"
    return Scene(heading, scenario.field, scenario.sides, battle.units, battle.outcome, starts, strikes)


def place_of(battle: Battle, name: str) -> int:
    """A unit's place in the battle's list."""
    places = index_of(battle.scenario).places
    if isinstance(name, str) and (name in places or (name := normal(name)) in places):
        return places[name]
    raise unknown("unit", name, (unit.name for unit in battle.units))


def next_objective(scenario: Scenario, side: Side) -> Objective | None:
    mission = index_of(scenario).missions[side.name]
    return mission[side.met] if side.met < len(mission) else None
