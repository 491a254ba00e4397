"""Actions that are no more than a move or a stance."""

from neotroops.model.entity import inventory_of, with_condition
from neotroops.rules.combat.ammo import Readied, readied
from neotroops.rules.varans.healing import exert
from neotroops.skirmish.turn.actions.base import Action, Proposal
from neotroops.skirmish.turn.board import Board


class Wait(Action):
    name = "wait"
    while_burning = True


class Move(Action):
    name = "move"
    needs = ("to",)
    wording = {"to": "towards {}"}  # noqa: RUF012
    while_burning = True


class Run(Move):
    name = "run"

    def after_move(self, board: Board, index: int) -> None:
        unit = board.units[index]
        if unit.entity.condition.regenerating and board.paths.get(index):
            board.set_entity(index, exert(unit.entity))


class Parry(Action):
    """It counts in the plan of each melee attack on the unit."""

    name = "parry"
    takes = ("to",)

    def check(self, it: Proposal) -> None:
        entity = it.unit.entity
        blades = (index for index, weapon in inventory_of(entity).weapons.items() if weapon.melee and weapon.hit)
        if not any(isinstance(readied(entity, index), Readied) for index in blades):
            raise it.refusal("it has no melee weapon that it can use")

    def after_move(self, board: Board, index: int) -> None:
        board.note(index, "parry", "stands ready to parry")


class Cloak(Action):
    name = "cloak"
    takes = ("to",)
    on = True

    def check(self, it: Proposal) -> None:
        entity = it.unit.entity
        if not entity.cloak:
            raise it.refusal("it has no cloak")
        if entity.condition.cloak_off != self.on:
            raise it.refusal(f"its cloak is already {'on' if self.on else 'off'}")
        if self.on and entity.condition.damage_to("cloak"):
            raise it.refusal("its cloak is damaged")

    def after_move(self, board: Board, index: int) -> None:
        board.set_entity(index, with_condition(board.units[index].entity, cloak_off=not self.on))
        board.note(index, "cloak", f"switches its cloak {'on' if self.on else 'off'}", on=self.on)


class Uncloak(Cloak):
    name = "uncloak"
    on = False
