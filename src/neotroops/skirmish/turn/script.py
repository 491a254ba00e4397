"""Checks a scenario's triggers as a turn closes, and fires them."""

from collections.abc import Callable
from itertools import pairwise

from neotroops.common.catalog import Catalog
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import shown
from neotroops.common.value import unchecked_copy
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.effects import apply_effects, take_in_changes
from neotroops.skirmish.turn.goals import ask
from neotroops.skirmish.turn.reserves import enough_fallen
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.progress import is_met
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.triggers import Trigger, When, effects_of


def run_triggers(board: Board) -> None:
    """Each trigger is checked once, in the order written, and sees what those before it did."""
    if board.scenario.triggers:
        run = _Run(board)
        for trigger in board.scenario.triggers:
            run.check(trigger)
        run.record()


class _Run:
    def __init__(self, board: Board) -> None:
        self.board, self.began = board, board.battle.units
        self._recall()

    def _recall(self) -> None:
        script = self.board.script
        self.fired, self.due, self.changed = dict(script.fired.items()), set(script.due), False
        self.delayed = {name for _, name in script.due}
        # Who has entered each zone, until the next firing.
        self.visitors: dict[str, list[int]] = {}

    def record(self) -> None:
        if self.changed:
            fired, due = Catalog(self.fired.items()), tuple(sorted(self.due))
            self.board.script, self.changed = unchecked_copy(self.board.script, fired=fired, due=due), False

    def check(self, trigger: Trigger) -> None:
        name, turn = trigger.name, self.board.turn
        if name in self.delayed and (turn, name) in self.due:
            self.due.remove((turn, name))
            self._fire(trigger)
        if not trigger.repeat and (name in self.fired or name in self.delayed):
            return
        if isinstance(trigger.when, When):
            holds = self._holds(trigger.when)
        else:
            assert callable(trigger.when)
            self.record()
            holds = ask(trigger.when, self.board, f"the condition of the trigger {name!r}")
        if holds and trigger.after:
            self.due.add((turn + trigger.after, name))
            self.changed = True
        elif holds:
            self._fire(trigger)

    def _holds(self, when: When) -> bool:
        board = self.board
        return (
            (when.turn is None or board.turn >= when.turn)
            and (when.fired is None or when.fired in self.fired)
            and (when.alarm is None or board.sides[when.alarm].alarm is not None)
            and (when.opened is None or not board.field.doors[when.opened].closed)
            and (when.met is None or is_met(when.met, board.scenario, board.sides, board.script))
            and (not when.fallen or self._have_fallen(when))
            and (not when.freed or self._are_free(when))
            and (when.entered is None or self._has_entered(when.entered, when))
            and (not when.any or any(map(self._holds, when.any)))
            and (when.roll is None or self._rolls(when.roll))
        )

    def _are_free(self, when: When) -> bool:
        units = self.board.units
        return not any(units[index].captive for index in self.board.named(when.freed))

    def _have_fallen(self, when: When) -> bool:
        units = self.board.units
        named = self.board.named(when.fallen)
        return enough_fallen(when, units, named, {it for it in named if not units[it].entity.in_action})

    def _has_entered(self, zone: str, when: When) -> bool:
        if zone not in self.visitors:
            self.visitors[zone] = self._visitors(zone)
        if not (visitors := self.visitors[zone]) or not when.by:
            return bool(visitors)
        return not set(visitors).isdisjoint(self.board.named(when.by))

    def _visitors(self, name: str) -> list[int]:
        """Those who are in a zone, and those whose move took them into it: a fast unit cannot run through a trap."""
        zone, found = self.board.scenario.zones[name], []
        for index, unit in enumerate(self.board.units):
            if unit.active and zone.contains(unit.at):
                found.append(index)
            elif path := self.board.paths.get(index):
                start = self.began[index].at
                if any(zone.crossed_by(*leg) for leg in pairwise((start, *path))) and not zone.contains(start):
                    found.append(index)
        return found

    def _rolls(self, target: int) -> bool:
        # The reason names no trigger, since a player may be asked for this die.
        self.board.dice.set_witnesses(())
        return bool(self.board.dice.count_at_least(1, target, reason="a trigger", purpose="trigger"))

    def _fire(self, trigger: Trigger) -> None:
        board = self.board
        self.fired[trigger.name], self.changed = self.fired.get(trigger.name, 0) + 1, True
        self.visitors.clear()
        board.dice.set_witnesses(())
        board.dice.note("The trigger {trigger} fires", kind="trigger", trigger=trigger.name)
        if index_of(board.scenario).has_custom_objectives or callable(trigger.do):
            self.record()
        if callable(trigger.do):
            _call(trigger.do, board, trigger.name)
            self._recall()
        else:
            apply_effects(board, effects_of(trigger))


def _call(do: Callable[..., object], board: Board, name: str) -> None:
    """Go on from the battle that a trigger's own function returns."""
    subject, before = f"the effect of the trigger {name!r}", board.closing()
    try:
        after = do(before, dice=board.dice)
    except Exception as error:
        error.add_note(f"in {subject}")
        raise
    if not isinstance(after, Battle):
        raise InvalidValueError(f"must return a Battle, not {shown(after)}", subject)
    if after.outcome is not None:
        raise InvalidValueError("must not set an outcome; end the battle with `intervene` and a `win`", subject)
    kept = [unit.name for unit in after.units[: len(before.units)]] == [unit.name for unit in before.units]
    if not kept or (after.turn, after.scenario.triggers) != (before.turn, before.scenario.triggers):
        raise InvalidValueError("must return a battle with the same turn, triggers and units, or more units", subject)
    board.take_up(unchecked_copy(after, script=unchecked_copy(after.script, closing=False)))
    take_in_changes(board)
