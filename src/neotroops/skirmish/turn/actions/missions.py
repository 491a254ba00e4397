"""Actions that serve the side's next objective."""

from neotroops.skirmish.turn.actions.base import Action, Proposal
from neotroops.skirmish.turn.board import Board


class Hack(Action):
    name = "hack"

    def check(self, it: Proposal) -> None:
        _check_objective(it)
        if not it.unit.can_hack:
            raise it.refusal("it has no working computer")

    def with_attacks(self, board: Board, index: int) -> None:
        board.hackers.append(board.units[index])


class Extract(Action):
    name = "extract"
    takes = ("to",)

    def check(self, it: Proposal) -> None:
        _check_objective(it)

    def at_close(self, board: Board, index: int) -> None:
        unit = board.units[index]
        objective = board.battle.objective(unit.side)
        # A blast may have hurled it off the pad.
        if objective and objective.zone and board.scenario.zones[objective.zone].contains(unit.at):
            board.change(index, status="extracted")
            board.dice.note("is extracted", who=unit.name, kind="extracted")


def _check_objective(it: Proposal) -> None:
    objective = it.battle.objective(it.unit.side)
    if objective is None or objective.kind != it.order.action or objective.zone is None:
        raise it.refusal(f"its side's next objective is {objective or 'none'}")
    if not it.battle.scenario.zones[objective.zone].contains(it.end):
        raise it.refusal(f"it will not be in the zone {objective.zone}")
