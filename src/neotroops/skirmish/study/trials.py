"""Plays numbered battles, in this process or on an executor."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from neotroops.chance.dice import Dice
from neotroops.chance.recording import RecordingDice
from neotroops.chance.sampled.executors import checked_run, in_order, note_trial, progress_bar, trial_dice
from neotroops.common.checks import refusal, whole
from neotroops.skirmish.study.findings import Deed, deeds_in
from neotroops.skirmish.table.commanding import OwnTactics, own_tactics
from neotroops.skirmish.table.pausing import Turn, reacting_by, resolve
from neotroops.skirmish.table.playing import play
from neotroops.skirmish.world.battle import Battle, Outcome
from neotroops.skirmish.world.progress import objectives_met
from neotroops.skirmish.world.scenario import Scenario

Position = Scenario | Battle | Turn


class Setup(NamedTuple):
    """Where each trial begins, and who gives the orders.

    An error in a trial names the `variant`. The result of a `watched` trial lists what each unit did.
    """

    position: Position
    tactics: OwnTactics
    variant: str = ""
    watched: bool = False

    @property
    def scenario(self) -> Scenario:
        position = self.position.battle if isinstance(self.position, Turn) else self.position
        return position.scenario if isinstance(position, Battle) else position

    @property
    def turn(self) -> int:
        position = self.position.battle if isinstance(self.position, Turn) else self.position
        return position.turn if isinstance(position, Battle) else 0


class Result(NamedTuple):
    """The parts of a finished battle that a study needs. A whole battle is slow to send back from a worker."""

    outcome: Outcome
    in_action: tuple[bool, ...]
    hit_points: tuple[int, ...]
    met: tuple[bool, ...]
    fired: tuple[bool, ...]
    deeds: frozenset[Deed]


def set_up(what: str, position: object, tactics: OwnTactics) -> Setup:
    if not isinstance(position, Scenario | Battle | Turn):
        raise refusal(what, "a Scenario, a Battle or a Turn", position)
    setup = Setup(position, tactics)
    if isinstance(position, Turn):
        reacting_by(position, tactics)
    else:
        own_tactics(setup.scenario, tactics)
    return setup


def finish(setup: Setup, seed: int | str, trial: int) -> tuple[Battle, Dice]:
    """Play one trial. A scenario's starting places are rolled with the trial's own dice."""
    position, dice = setup.position, trial_dice(seed, trial)
    dice = RecordingDice(dice) if setup.watched else dice
    try:
        begun = resolve(position, tactics=setup.tactics, dice=dice) if isinstance(position, Turn) else position
        return play(begun, tactics=setup.tactics, dice=dice), dice
    except Exception as error:
        note_trial(error, seed, trial)
        if setup.variant and hasattr(error, "__notes__"):
            error.__notes__[-1] += f", with {setup.variant}"
        raise


class Trials:
    """The checked options of a study."""

    def __init__(self, trials: int, seed: int | str | None, executor: Executor | None, progress: bool) -> None:
        self.count, self.executor, self.progress = whole("trials", trials, 1), executor, progress
        self.seed = checked_run(seed, executor, progress)

    def results(self, setups: Sequence[Setup]) -> Generator[tuple[Result, ...], None, None]:
        with progress_bar(self.count * len(setups), "battle", self.progress) as advance:
            yield from side_by_side(setups, self.seed, self.count, self.executor, advance)


def side_by_side(
    setups: Sequence[Setup], seed: int | str, trials: int, executor: Executor | None, advance: Callable[[int], object]
) -> Generator[tuple[Result, ...], None, None]:
    """For each trial, the result of every setup on that trial's dice."""
    row = []
    with closing(in_order(partial(_result, setups, seed), trials * len(setups), executor)) as results:
        for result in results:
            advance(1)
            row.append(result)
            if len(row) == len(setups):
                yield tuple(row)
                row.clear()


def _result(setups: Sequence[Setup], seed: int | str, index: int) -> Result:
    trial, place = divmod(index, len(setups))
    battle, dice = finish(setups[place], seed, trial)
    assert battle.outcome is not None
    return Result(
        battle.outcome,
        tuple(unit.entity.in_action for unit in battle.units),
        tuple(unit.entity.hit_points for unit in battle.units),
        tuple(objectives_met(battle)),
        tuple(trigger.name in battle.script.fired for trigger in battle.scenario.triggers),
        deeds_in(dice.log) if isinstance(dice, RecordingDice) else frozenset(),
    )
