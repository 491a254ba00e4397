"""What an action consists of."""

from typing import ClassVar, NamedTuple

from neotroops.common.errors import IllegalActionError
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.orders import FORMS, Order
from neotroops.skirmish.world.units import Unit

ACTIONS: dict[str, "Action"] = {}


class Proposal(NamedTuple):
    """An order to be checked, with the place where its unit's move will `end`."""

    battle: Battle
    unit: Unit
    order: Order
    end: Point
    target: Unit | None

    def refusal(self, why: str, what: str = "") -> IllegalActionError:
        return IllegalActionError(f"{self.unit.name} cannot {self.order.action}{what and ' '}{what}: {why}")


class Action:
    """An action that does nothing. A subclass with a `name` becomes one that orders can name."""

    name: ClassVar[str]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    usual_weapon: str | None = None
    fires = False
    while_burning = False
    on_itself = False

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            FORMS[cls.name] = ACTIONS[cls.name] = cls()

    def check(self, it: Proposal) -> None:
        """Raise if the order cannot be carried out."""

    def after_move(self, board: Board, index: int) -> None:
        """What it does before any attack."""

    def with_attacks(self, board: Board, index: int) -> None:
        """What it does as the attacks are made, and so even if the unit falls this turn."""

    def at_close(self, board: Board, index: int) -> None:
        """What it does if the unit is still in action as the turn closes."""
