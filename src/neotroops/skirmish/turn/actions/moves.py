"""Actions that are no more than a move."""

from neotroops.rules.varans.healing import exert
from neotroops.skirmish.turn.actions.base import Action
from neotroops.skirmish.turn.board import Board


class Wait(Action):
    name = "wait"
    while_burning = True


class Move(Action):
    name = "move"
    needs = ("to",)
    while_burning = True


class Run(Move):
    name = "run"

    def after_move(self, board: Board, index: int) -> None:
        unit = board.units[index]
        if unit.at != board.battle.units[index].at and unit.entity.condition.regenerating:
            board.set_entity(index, exert(unit.entity))
