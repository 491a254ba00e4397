"""Every kind of objective. A class holds one kind's keys, wording, test, and when it is out of reach."""

from typing import ClassVar

from neotroops.common.errors import InvalidValueError
from neotroops.common.names import counted, shown
from neotroops.common.value import unchecked_copy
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
        return f"{objective.kind} {objective.zone}{_with(objective)}"

    def met(self, board: Board, objective: Objective) -> bool:
        """Count this turn's progress, and say whether that completes it."""
        raise NotImplementedError

    def obstacle(self, board: Board, objective: Objective) -> str:
        """Why it can never be met now, or "" while there is hope."""
        able = {unit.name for unit in _able(board, objective)}
        if lost := [name for name in objective.units if name not in able]:
            return f"it takes {lost[0]}"
        return f"it takes {counted(objective.count, 'unit')}" if len(able) < objective.count else ""


class Hack(Goal):
    kind, keys = "hack", ("zone", "target", "turns", "units")

    def wording(self, objective: Objective) -> str:
        return f"hack {objective.zone}{_with(objective, 'or')}"

    def met(self, board: Board, objective: Objective) -> bool:
        hacker = next((unit for unit in board.hackers if unit.side == objective.side), None)
        progress, turns = _in_a_row(board, objective, kept_up=hacker is not None), objective.turns
        if hacker is None:
            return False
        text = "hacks {zone}: turn {progress} of {turns}"
        board.tell(hacker.side, "hack", text, hacker.name, zone=objective.zone, progress=progress, turns=turns)
        if progress < turns:
            return False
        _in_a_row(board, objective, kept_up=False)
        return roll_hack(board, hacker, objective.target)

    def obstacle(self, board: Board, objective: Objective) -> str:
        hackers = (it for it in _able(board, objective) if it.name in objective.units or not objective.units)
        return "" if any(it.can_hack or _could_mend_computer(board, it) for it in hackers) else "it takes a computer"


def roll_hack(board: Board, hacker: Unit, target: int) -> bool:
    """A failure alarms every other side."""
    board.dice.set_witnesses((hacker.side,))
    if board.dice.count_at_least(1, target, who=hacker.name, reason="the hack", purpose="hack"):
        return True
    board.tell(hacker.side, "hack failed", "fails the hack, and must start again", hacker.name)
    for side in board.sides:
        if side != hacker.side:
            board.raise_alarm(side)
    return False


class Reach(Goal):
    kind, keys = "reach", ("zone", "count", "units")
    takes_time = False

    def met(self, board: Board, objective: Objective) -> bool:
        return _enough([unit for unit in _in_zone(board, objective) if unit.side == objective.side], objective)


class Hold(Goal):
    kind, keys = "hold", ("zone", "turns", "units")

    def met(self, board: Board, objective: Objective) -> bool:
        side, turns, there = objective.side, objective.turns, _in_zone(board, objective)
        held = all(unit.side == side for unit in there) and _enough(there, objective)
        if progress := _in_a_row(board, objective, kept_up=held):
            text = "The {zone} zone is held by {side}: turn {progress} of {turns}"
            board.tell(side, "hold", text, zone=objective.zone, side=side, progress=progress, turns=turns)
        return progress >= turns

    def obstacle(self, board: Board, objective: Objective) -> str:
        return super().obstacle(board, objective) if objective.units else ""


class Eliminate(Goal):
    kind, keys = "eliminate", ("units",)
    takes_time = False

    def wording(self, objective: Objective) -> str:
        return f"eliminate {', '.join(objective.units) or 'the enemy'}"

    def met(self, board: Board, objective: Objective) -> bool:
        enemies = (unit for unit in board.units if unit.side != objective.side and unit.status != "extracted")
        return not any(unit.entity.in_action for unit in _named(board, objective) or enemies)

    def obstacle(self, board: Board, objective: Objective) -> str:
        return next((f"{unit.name} has left" for unit in _named(board, objective) if unit.status == "extracted"), "")


class Survive(Goal):
    kind, keys = "survive", ("turns", "units")

    def wording(self, objective: Objective) -> str:
        return f"survive {counted(objective.turns, 'turn')}{_with(objective)}"

    def met(self, board: Board, objective: Objective) -> bool:
        return _in_a_row(board, objective, kept_up=_enough(_in_action(board, objective), objective)) >= objective.turns

    def obstacle(self, board: Board, objective: Objective) -> str:
        return next((f"it takes {unit.name}" for unit in _named(board, objective) if not unit.entity.in_action), "")


class Extract(Goal):
    kind, keys = "extract", ("zone", "count", "units")

    def wording(self, objective: Objective) -> str:
        return f"extract at {objective.zone}{_with(objective)}"

    def met(self, board: Board, objective: Objective) -> bool:
        zone, own = board.scenario.zones[objective.zone or ""], _in_action(board, objective)
        if not objective.units and any(it.active and (_moves(it) or zone.contains(it.at)) for it in own):
            return False
        return _enough([unit for unit in own if unit.status == "extracted"], objective)


class Custom(Goal):
    kind, keys = "custom", ("name", "met")
    takes_time = False

    def wording(self, objective: Objective) -> str:
        return objective.name or ""

    def met(self, board: Board, objective: Objective) -> bool:
        assert objective.met is not None
        subject = f"the objective {objective.name!r}"
        try:
            answer = objective.met(board.frozen(turn=board.turn))
        except Exception as error:
            raise InvalidValueError(f"raised {error!r}", subject) from error
        if not isinstance(answer, bool):
            raise InvalidValueError(f"must return True or False, not {shown(answer)}", subject)
        return answer

    def obstacle(self, board: Board, objective: Objective) -> str:
        return ""


def _with(objective: Objective, joined_by: str = "and") -> str:
    return " with " + f" {joined_by} ".join(objective.units) if objective.units else ""


def _in_a_row(board: Board, objective: Objective, *, kept_up: bool) -> int:
    """Count one more turn of the side's work, or start it over."""
    side = board.sides[objective.side]
    if kept_up or side.progress:
        board.sides[side.name] = unchecked_copy(side, progress=side.progress + 1 if kept_up else 0)
    return board.sides[side.name].progress


def _enough(units: list[Unit], objective: Objective) -> bool:
    return len(units) >= objective.count and {unit.name for unit in units}.issuperset(objective.units)


def _named(board: Board, objective: Objective) -> list[Unit]:
    return [board.units[place_of(board.battle, name)] for name in objective.units]


def _in_action(board: Board, objective: Objective) -> list[Unit]:
    return [unit for unit in board.units if unit.side == objective.side and unit.entity.in_action]


def _in_zone(board: Board, objective: Objective) -> list[Unit]:
    zone = board.scenario.zones[objective.zone or ""]
    return [unit for unit in board.units if unit.active and zone.contains(unit.at)]


def _able(board: Board, objective: Objective) -> list[Unit]:
    """Those of the side who are in the zone, or may yet go there."""
    zone, own = board.scenario.zones[objective.zone or ""], _in_action(board, objective)
    return [unit for unit in own if _moves(unit) or zone.contains(unit.at) or _could_regrow_legs(board, unit)]


def _moves(unit: Unit) -> bool:
    return bool(unit.entity.move or unit.entity.run)


def _minutes_left(board: Board, unit: Unit) -> float:
    """With those that it has already spent on mending."""
    spent = max([job.seconds / 60 for job in unit.jobs] + [unit.entity.condition.rested])
    return (board.scenario.max_turns - board.turn) * board.rules.movement.turn_seconds / 60 + spent


def _could_regrow_legs(board: Board, unit: Unit) -> bool:
    condition = unit.entity.condition
    wounded = unit.entity.kind == "varan" and condition.leg_wounds > 0 and "legs" not in condition.severed
    return wounded and _minutes_left(board, unit) > board.rules.healing.regeneration_minutes


def _could_mend_computer(board: Board, unit: Unit) -> bool:
    whole = "computer" not in unit.entity.condition.lost_systems
    return unit.entity.kind == "varan" and whole and _minutes_left(board, unit) > 1
