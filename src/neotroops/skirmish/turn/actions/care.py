"""Actions that look after a unit or its friends."""

from neotroops.common.errors import IllegalActionError
from neotroops.skirmish.turn.actions.base import Action, Proposal
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import place_of
from neotroops.skirmish.world.geometry import distance


class Drugs(Action):
    """The dose itself goes with any order that asks for one."""

    name = "drugs"
    takes = ("to",)


class Extinguish(Action):
    name = "extinguish"
    takes = ("to", "target")
    on_itself = True

    def check(self, it: Proposal) -> None:
        if not (it.target or it.unit).entity.condition.burning:
            raise IllegalActionError(f"{(it.target or it.unit).name} is not on fire")

    def with_attacks(self, board: Board, index: int) -> None:
        unit = board.units[index]
        place = place_of(board.battle, board.orders[index].target or unit.name)
        at = board.units[place].at
        if distance(unit.at, at) <= board.rules.attacks.melee_reach and board.field.in_sight(unit.at, at):
            board.dice.note("fights the fire on {unit}", who=unit.name, kind="help", unit=board.units[place].name)
            board.helpers[place] += place != index
            board.extinguishers[place] += unit.can_extinguish
