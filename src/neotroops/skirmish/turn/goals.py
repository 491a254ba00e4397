"""Every kind of objective. A class holds one kind's keys, wording, test, and when it is out of reach."""

from typing import ClassVar

from neotroops.common.names import counted
from neotroops.common.value import changed
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import place_of
from neotroops.skirmish.world.objectives import KEYS, WORDING, Objective
from neotroops.skirmish.world.units import Unit

GOALS: dict[str, "Goal"] = {}


class Goal:
    kind: ClassVar[str]
    keys: ClassVar[tuple[str, ...]]
    # Whether it takes a turn of its own, or can be found met as soon as the one before it is.
    takes_time = True

    def __init_subclass__(cls) -> None:
        GOALS[cls.kind] = goal = cls()
        KEYS[cls.kind], WORDING[cls.kind] = cls.keys, goal.wording

    def wording(self, objective: Objective) -> str:
        return f"{objective.kind} {objective.zone}"

    def met(self, board: Board, objective: Objective) -> bool:
        """Count this turn's progress, and say whether that completes it."""
        raise NotImplementedError

    def out_of_reach(self, board: Board, objective: Objective) -> bool:
        return False


class Hack(Goal):
    kind, keys = "hack", ("zone", "target", "turns")

    def met(self, board: Board, objective: Objective) -> bool:
        who = next((unit.name for unit in board.hackers if unit.side == objective.side), None)
        progress, turns = _in_a_row(board, objective, kept_up=who is not None), objective.turns
        if who is None:
            return False
        text = "hacks {zone}: turn {progress} of {turns}"
        board.dice.note(text, who=who, kind="hack", zone=objective.zone, progress=progress, turns=turns)
        if progress < turns:
            return False
        if board.dice.count_at_least(1, objective.target, who=who, reason="the hack"):
            return True
        board.dice.note("fails the hack, and must start again", who=who, kind="hack failed")
        _in_a_row(board, objective, kept_up=False)
        for side in board.sides:
            if side != objective.side:
                board.raise_alarm(side)
        return False

    def out_of_reach(self, board: Board, objective: Objective) -> bool:
        return not any(unit.can_hack for unit in _able(board, objective))


class Reach(Goal):
    kind, keys = "reach", ("zone", "count")
    takes_time = False

    def met(self, board: Board, objective: Objective) -> bool:
        return sum(unit.side == objective.side for unit in _in_zone(board, objective)) >= objective.count

    def out_of_reach(self, board: Board, objective: Objective) -> bool:
        return len(_able(board, objective)) < objective.count


class Hold(Goal):
    kind, keys = "hold", ("zone", "turns")

    def met(self, board: Board, objective: Objective) -> bool:
        side, turns = objective.side, objective.turns
        if progress := _in_a_row(board, objective, kept_up={it.side for it in _in_zone(board, objective)} == {side}):
            text = "The {zone} zone is held by {side}: turn {progress} of {turns}"
            board.dice.note(text, kind="hold", zone=objective.zone, side=side, progress=progress, turns=turns)
        return progress >= turns


class Eliminate(Goal):
    kind, keys = "eliminate", ("units",)
    takes_time = False

    def wording(self, objective: Objective) -> str:
        return f"eliminate {', '.join(objective.units) or 'the enemy'}"

    def met(self, board: Board, objective: Objective) -> bool:
        return not any(unit.entity.in_action for unit in self.quarry(board, objective))

    def out_of_reach(self, board: Board, objective: Objective) -> bool:
        return any(unit.status == "extracted" for unit in self.quarry(board, objective))

    def quarry(self, board: Board, objective: Objective) -> list[Unit]:
        if objective.units:
            return [board.units[place_of(board.battle, name)] for name in objective.units]
        return [unit for unit in board.units if unit.side != objective.side and unit.status != "extracted"]


class Survive(Goal):
    kind, keys = "survive", ("turns",)

    def wording(self, objective: Objective) -> str:
        return f"survive {counted(objective.turns, 'turn')}"

    def met(self, board: Board, objective: Objective) -> bool:
        return _in_a_row(board, objective, kept_up=bool(_in_action(board, objective))) >= objective.turns


class Extract(Goal):
    kind, keys = "extract", ("zone", "count")

    def wording(self, objective: Objective) -> str:
        return f"extract at {objective.zone}"

    def met(self, board: Board, objective: Objective) -> bool:
        if any(unit.active for unit in _able(board, objective)):
            return False
        return sum(it.side == objective.side and it.status == "extracted" for it in board.units) >= objective.count

    def out_of_reach(self, board: Board, objective: Objective) -> bool:
        return len(_able(board, objective)) < objective.count


def _in_a_row(board: Board, objective: Objective, *, kept_up: bool) -> int:
    """Count one more turn of the side's work, or start it over."""
    side = board.sides[objective.side]
    board.sides[side.name] = changed(side, progress=side.progress + 1 if kept_up else 0)
    return board.sides[side.name].progress


def _in_action(board: Board, objective: Objective) -> list[Unit]:
    return [unit for unit in board.units if unit.side == objective.side and unit.entity.in_action]


def _in_zone(board: Board, objective: Objective) -> list[Unit]:
    zone = board.scenario.zones[objective.zone or ""]
    return [unit for unit in board.units if unit.active and zone.contains(unit.at)]


def _able(board: Board, objective: Objective) -> list[Unit]:
    """Those of the side who are in the zone, or can still go there."""
    zone = board.scenario.zones[objective.zone or ""]
    return [it for it in _in_action(board, objective) if it.entity.move or it.entity.run or zone.contains(it.at)]
