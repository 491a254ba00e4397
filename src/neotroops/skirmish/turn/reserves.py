"""Units that have yet to arrive: when they come, and whether they still can."""

from collections.abc import Callable, Iterable, Sequence

from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.progress import is_met
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.scenario_checks import derivable
from neotroops.skirmish.world.triggers import When, effects_of
from neotroops.skirmish.world.units import Unit

# Something that may yet happen: ("unit", its index), ("alarm", a side) or ("trigger", its name).
_Event = tuple[str, int | str]
_Can = Callable[[_Event], bool]


def arrive(board: Board) -> bool:
    """Place those who act on the coming turn, and say whether there were any."""
    arrived = [index for index, unit in enumerate(board.units) if unit.status == "waiting" and _is_due(board, unit)]
    for index in arrived:
        board.change(index, status="present")
        board.regroup()
    for index in arrived:
        x, y = board.units[index].at
        board.note(index, "arrival", "arrives at ({x}, {y})", x=x, y=y)
    return bool(arrived)


def _is_due(board: Board, unit: Unit) -> bool:
    due = _first_turn(board, unit)
    # One who would arrive in a doorway waits while the door is shut.
    return due is not None and due <= board.turn + 1 and board.field.can_stand(unit.at)


def _first_turn(board: Board, unit: Unit) -> int | None:
    """The turn on which a reserve first acts, or None while it waits for an alarm or a trigger."""
    arrives, alarm = unit.arrives, board.sides[unit.side].alarm
    assert arrives is not None
    if arrives.trigger is not None:
        return board.turn if arrives.trigger in board.script.fired else None
    if arrives.after_alarm is not None:
        return None if alarm is None else alarm + arrives.after_alarm
    return arrives.turn


def sides_in_action(board: Board) -> set[str]:
    """The sides that have a free unit in action on the field, or a reserve that can still come. None is neutral."""
    sides = {unit.side for unit in board.units if unit.active} | board.neutral
    if any(unit.status == "waiting" and unit.side not in sides for unit in board.units):
        sides |= {unit.side for unit in _Outlook(board).coming() if not unit.captive}
    return sides - board.neutral


def enough_fallen(when: When, units: Sequence[Unit], named: Iterable[int], fallen: set[int]) -> bool:
    """All of the named leaves out removed units, and a side's reserves, which may be waiting for this very trigger."""
    if when.count or not fallen:
        return len(fallen) >= (when.count or 1)
    others = (units[index] for index in named if index not in fallen)
    return all(it.status == "removed" or (it.status == "waiting" and it.side in when.fallen) for it in others)


class _Outlook:
    """What can still happen before time runs out. Anything that depends on orders, dice or a function can."""

    def __init__(self, board: Board) -> None:
        self.board, self.last = board, board.scenario.max_turns
        self.triggers = {it.name: it for it in board.scenario.triggers}

    def coming(self) -> list[Unit]:
        waiting = [index for index, unit in enumerate(self.board.units) if unit.status == "waiting"]
        events: list[_Event] = [("unit", index) for index in waiting]
        events += [("alarm", side) for side in self.board.sides] + [("trigger", name) for name in self.triggers]
        possible = derivable(events, self._can_happen)
        return [self.board.units[index] for index in waiting if ("unit", index) in possible]

    def _can_happen(self, event: _Event, can: _Can) -> bool:
        kind, subject = event
        if isinstance(subject, int):
            return self._can_come(self.board.units[subject], can)
        return self._can_be_alarmed(subject, can) if kind == "alarm" else self._can_fire(subject, can)

    def _can_come(self, unit: Unit, can: _Can) -> bool:
        assert unit.arrives is not None
        if not unit.entity.in_action:
            return False
        if (due := _first_turn(self.board, unit)) is not None:
            return due <= self.last
        if unit.arrives.trigger is not None:
            return can(("trigger", unit.arrives.trigger))
        return self.board.turn + 1 + (unit.arrives.after_alarm or 0) <= self.last and can(("alarm", unit.side))

    def _can_be_alarmed(self, side: str, can: _Can) -> bool:
        board = self.board
        if board.sides[side].alarm is not None or self._any_can_act([side], can):
            return True
        ahead = (it for it in self.triggers.values() if it.repeat or it.name not in board.script.fired)
        raising = (it for it in ahead if callable(it.do) or any(effect.alarm == side for effect in effects_of(it)))
        return any(can(("trigger", it.name)) for it in raising)

    def _can_fire(self, name: str, can: _Can) -> bool:
        """It counts only if a turn is left after it."""
        trigger, script = self.triggers[name], self.board.script
        if name in script.fired:
            return True
        if due := [turn for turn, each in script.due if each == name]:
            return min(due) < self.last
        latest = self.last - 1 - trigger.after
        return self.board.turn < latest and (
            not isinstance(trigger.when, When) or self._can_hold(trigger.when, latest, can)
        )

    def _can_hold(self, when: When, latest: int, can: _Can) -> bool:
        return (
            (when.turn or 0) <= latest
            and (when.fired is None or can(("trigger", when.fired)))
            and (when.alarm is None or can(("alarm", when.alarm)))
            and (when.met is None or self._can_be_met(when.met, can))
            and (not when.fallen or self._can_fall(when, can))
            and (when.entered is None or self._any_can_act(when.by or [*self.board.sides], can))
            and (not when.any or any(self._can_hold(it, latest, can) for it in when.any))
        )

    def _can_be_met(self, name: str, can: _Can) -> bool:
        board, scenario = self.board, self.board.scenario
        sides = [scenario.objectives[place].side for place in index_of(scenario).named_objectives[name]]
        return is_met(name, scenario, board.sides, board.script) or self._any_can_act(sides, can)

    def _can_fall(self, when: When, can: _Can) -> bool:
        units = self.board.units
        named = self.board.named(when.fallen)
        mortal = {it for it in named if not units[it].entity.in_action or self._can_act(it, can)}
        return enough_fallen(when, units, named, mortal)

    def _any_can_act(self, names: Sequence[str], can: _Can) -> bool:
        """A side's captives do not count: it takes another of its units to free them."""
        units = self.board.units
        named = self.board.named(names)
        return any(self._can_act(it, can) for it in named if not (units[it].captive and units[it].side in names))

    def _can_act(self, index: int, can: _Can) -> bool:
        unit = self.board.units[index]
        return can(("unit", index)) if unit.status == "waiting" else unit.status == "present" and unit.entity.in_action
