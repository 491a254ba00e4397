"""Numbered battles, here or on an executor."""

from collections.abc import Generator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from neotroops.chance.sampled.executors import checked_run, in_order, note_trial, progress_bar, trial_dice
from neotroops.common.checks import refusal, whole
from neotroops.skirmish.table.commanding import OwnTactics, own_tactics
from neotroops.skirmish.table.pausing import Turn, reacting_by, resolve
from neotroops.skirmish.table.playing import play
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.world.battle import Battle, Outcome
from neotroops.skirmish.world.scenario import Scenario

Position = Scenario | Battle | Turn


class Setup(NamedTuple):
    """Where each trial begins, and who gives the orders. A `paused` turn is resolved first.

    An error in a trial names the `variant`.
    """

    battle: Battle
    tactics: OwnTactics
    paused: Turn | None = None
    variant: str = ""


class Result(NamedTuple):
    """As much of a finished battle as is worth sending back from a worker."""

    outcome: Outcome
    in_action: tuple[bool, ...]
    hit_points: tuple[int, ...]


def set_up(what: str, position: object, tactics: OwnTactics) -> Setup:
    if isinstance(position, Turn):
        reacting_by(position, tactics)
        return Setup(position.battle, tactics, position)
    if not isinstance(position, Scenario | Battle):
        raise refusal(what, "a Scenario, a Battle or a Turn", position)
    battle = start(position) if isinstance(position, Scenario) else position
    own_tactics(battle.scenario, tactics)
    return Setup(battle, tactics)


def finish(setup: Setup, seed: int | str, trial: int) -> Battle:
    dice = trial_dice(seed, trial)
    try:
        battle = setup.battle if setup.paused is None else resolve(setup.paused, tactics=setup.tactics, dice=dice)
        return play(battle, tactics=setup.tactics, dice=dice)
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
        """For each trial, the result of every setup on that trial's dice."""
        total, row = self.count * len(setups), []
        results = in_order(partial(_result, setups, self.seed), total, self.executor)
        with closing(results), progress_bar(total, "battle", self.progress) as advance:
            for result in results:
                advance(1)
                row.append(result)
                if len(row) == len(setups):
                    yield tuple(row)
                    row.clear()


def _result(setups: Sequence[Setup], seed: int | str, index: int) -> Result:
    trial, place = divmod(index, len(setups))
    battle = finish(setups[place], seed, trial)
    assert battle.outcome is not None
    entities = [unit.entity for unit in battle.units]
    return Result(battle.outcome, tuple(it.in_action for it in entities), tuple(it.hit_points for it in entities))
