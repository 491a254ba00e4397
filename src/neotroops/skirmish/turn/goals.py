"""Every kind of objective. A class holds one kind's keys, wording, test, and when it is out of reach."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from neotroops.common.errors import InvalidValueError
from neotroops.common.names import called, counted, shown
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.reserves import sides_in_action
from neotroops.skirmish.world.battle import place_of
from neotroops.skirmish.world.objectives import KEYS, WORDING, Objective
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.units import Unit

GOALS: dict[str, "Goal"] = {}


class Goal:
    kind: ClassVar[str]
    keys: ClassVar[tuple[str, ...]]
    # Whether it takes a turn of its own, or can be found met as soon as the one before it is.
    takes_time = False

    def __init_subclass__(cls) -> None:
        GOALS[cls.kind] = goal = cls()
        KEYS[cls.kind], WORDING[cls.kind] = cls.keys, goal.wording

    def wording(self, objective: Objective) -> str:
        return f"{objective.kind} {objective.zone}{_with(objective)}"

    def met(self, board: Board, objective: Objective) -> bool:
        """For a kind that takes no time: whether it is met as things stand."""
        raise NotImplementedError

    def work(self, board: Board, objective: Objective, progress: int) -> tuple[bool, int]:
        """Whether it is met as this turn closes, and if not, the turns of progress on it."""
        return self.met(board, objective), 0

    def obstacle(self, board: Board, objective: Objective) -> str:
        """Why it can never be met now, or "" while there is hope."""
        able = {unit.name for unit in _able(board, objective)}
        if lost := [name for name in objective.units if name not in able]:
            return f"it takes {lost[0]}"
        return f"it takes {counted(objective.count, 'unit')}" if len(able) < objective.count else ""


class Hack(Goal):
    kind, keys = "hack", ("zone", "target", "turns", "units")
    takes_time = True

    def wording(self, objective: Objective) -> str:
        return f"hack {objective.zone}{_with(objective, 'or')}"

    def work(self, board: Board, objective: Objective, progress: int) -> tuple[bool, int]:
        hacker = next((it for it in board.hackers if _works_on(board, it, objective)), None)
        if hacker is None:
            return False, 0
        board.hackers.remove(hacker)  # One turn's work serves one objective.
        progress, turns = progress + 1, objective.turns
        text = "hacks {zone}: turn {progress} of {turns}"
        board.tell(hacker.side, "hack", text, hacker.name, zone=objective.zone, progress=progress, turns=turns)
        return (False, progress) if progress < turns else (roll_hack(board, hacker, objective.target), 0)

    def obstacle(self, board: Board, objective: Objective) -> str:
        hackers = (it for it in _able(board, objective) if it.name in objective.units or not objective.units)
        return "" if any(it.can_hack or _could_mend_computer(board, it) for it in hackers) else "it takes a computer"


def _works_on(board: Board, hacker: Unit, objective: Objective) -> bool:
    named = hacker.name in objective.units or not objective.units
    return named and hacker.side == objective.side and board.scenario.zones[objective.zone or ""].contains(hacker.at)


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

    def met(self, board: Board, objective: Objective) -> bool:
        return _enough([unit for unit in _in_zone(board, objective) if unit.side == objective.side], objective)


class Hold(Goal):
    kind, keys = "hold", ("zone", "turns", "units")
    takes_time = True

    def work(self, board: Board, objective: Objective, progress: int) -> tuple[bool, int]:
        side, turns = objective.side, objective.turns
        there = [unit for unit in _in_zone(board, objective) if unit.side not in board.neutral]
        if not (all(unit.side == side for unit in there) and _enough(there, objective)):
            return False, 0
        text = "The {zone} zone is held by {side}: turn {progress} of {turns}"
        board.tell(side, "hold", text, zone=objective.zone, side=side, progress=progress + 1, turns=turns)
        return progress + 1 >= turns, progress + 1

    def obstacle(self, board: Board, objective: Objective) -> str:
        return super().obstacle(board, objective) if objective.units else ""


class Eliminate(Goal):
    kind, keys = "eliminate", ("units",)

    def wording(self, objective: Objective) -> str:
        return f"eliminate {', '.join(objective.units) or 'the enemy'}"

    def met(self, board: Board, objective: Objective) -> bool:
        if objective.units:
            return not any(unit.entity.in_action for unit in _named(board, objective))
        return sides_in_action(board) <= {objective.side}

    def obstacle(self, board: Board, objective: Objective) -> str:
        gone = (it for it in _named(board, objective) if it.status in ("extracted", "removed") and it.entity.in_action)
        return next((f"{unit.name} has left" for unit in gone), "")


class Survive(Goal):
    kind, keys = "survive", ("turns", "units")
    takes_time = True

    def wording(self, objective: Objective) -> str:
        return f"survive {counted(objective.turns, 'turn')}{_with(objective)}"

    def work(self, board: Board, objective: Objective, progress: int) -> tuple[bool, int]:
        alive = _enough(_in_action(board, objective), objective)
        if not (alive and (objective.units or objective.side in sides_in_action(board))):
            return False, 0
        return progress + 1 >= objective.turns, progress + 1

    def obstacle(self, board: Board, objective: Objective) -> str:
        alive = {unit.name for unit in _in_action(board, objective, hoped_for=True)}
        return next((f"it takes {name}" for name in objective.units if name not in alive), "")


class Extract(Goal):
    kind, keys = "extract", ("zone", "count", "units")

    def wording(self, objective: Objective) -> str:
        return f"extract at {objective.zone}{_with(objective)}"

    def met(self, board: Board, objective: Objective) -> bool:
        zone, own = board.scenario.zones[objective.zone or ""], _in_action(board, objective)
        if not objective.units and any(it.active and (_moves(it) or zone.contains(it.at)) for it in own):
            return False
        return _enough([unit for unit in own if unit.status == "extracted" and zone.contains(unit.at)], objective)


class Open(Goal):
    kind, keys = "open", ("door",)

    def wording(self, objective: Objective) -> str:
        return f"open {called(objective.door or '', 'the door')}"

    def met(self, board: Board, objective: Objective) -> bool:
        return not board.field.doors[objective.door or ""].closed

    def obstacle(self, board: Board, objective: Objective) -> str:
        return ""


class Custom(Goal):
    kind, keys = "custom", ("name", "met")

    def wording(self, objective: Objective) -> str:
        return objective.name or ""

    def met(self, board: Board, objective: Objective) -> bool:
        assert objective.met is not None
        return ask(objective.met, board, f"the objective {objective.name!r}")

    def obstacle(self, board: Board, objective: Objective) -> str:
        return ""


def ask(test: Callable[[Any], object], board: Board, subject: str) -> bool:
    """The answer of a user's function about the battle as the turn closes."""
    try:
        answer = test(board.closing())
    except Exception as error:
        raise InvalidValueError(f"raised {error!r}", subject) from error
    if not isinstance(answer, bool):
        raise InvalidValueError(f"must return True or False, not {shown(answer)}", subject)
    return answer


def _with(objective: Objective, joined_by: str = "and") -> str:
    return " with " + f" {joined_by} ".join(objective.units) if objective.units else ""


def _enough(units: list[Unit], objective: Objective) -> bool:
    return len(units) >= objective.count and {unit.name for unit in units}.issuperset(objective.units)


def _named(board: Board, objective: Objective) -> list[Unit]:
    return [board.units[place_of(board.battle, name)] for name in objective.units]


def _in_action(board: Board, objective: Objective, *, hoped_for: bool = False) -> list[Unit]:
    """The side's units that are in action anywhere, and if asked those that a trigger may yet have join it."""
    side, joining = objective.side, set(_in_store(board, objective.side)) if hoped_for else ()
    own = [unit for unit in board.units if unit.side == side or unit.name in joining]
    return [unit for unit in own if unit.entity.in_action and unit.status != "removed"]


def _in_store(board: Board, side: str | None) -> Iterator[str]:
    """The units that a trigger may yet have join a side, or with None may yet teleport."""
    for trigger, effect in index_of(board.scenario).lifelines:
        if effect.join == side and (trigger.repeat or trigger.name not in board.script.fired):
            yield from (board.units[place].name for place in board.named(effect.units))


def _in_zone(board: Board, objective: Objective) -> list[Unit]:
    zone = board.scenario.zones[objective.zone or ""]
    return [unit for unit in board.units if unit.active and zone.contains(unit.at)]


def _able(board: Board, objective: Objective) -> list[Unit]:
    """Those of the side who are in the zone, or may yet go there. One who has left counts only for that extraction."""
    zone, carried = board.scenario.zones[objective.zone or ""], set(_in_store(board, None))

    def able(unit: Unit) -> bool:
        if unit.status == "extracted":
            return objective.kind == "extract" and zone.contains(unit.at)
        return _moves(unit) or unit.name in carried or zone.contains(unit.at) or _could_regrow_legs(board, unit)

    return [unit for unit in _in_action(board, objective, hoped_for=True) if able(unit)]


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
