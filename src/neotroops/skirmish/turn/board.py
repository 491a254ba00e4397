"""The working copy of a battle while one turn is played. It never leaves `step`."""

from collections import Counter
from typing import Any

from neotroops.chance.dice import Dice
from neotroops.common.value import changed
from neotroops.model.entity import Entity
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.geometry import Neighbours, Point
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.units import Unit


class Board:
    def __init__(self, battle: Battle, turn: int, orders: dict[int, Order], dice: Dice) -> None:
        self.battle, self.turn, self.orders, self.dice = battle, turn, orders, dice
        self.scenario = battle.scenario
        self.field, self.rules = battle.scenario.field, index_of(battle.scenario).rules
        self.units = list(battle.units)
        self.sides = {side.name: side for side in battle.sides}
        self.pending = list(battle.pending)
        # How far, and to where, blasts have hurled units. They come down once everything has landed.
        self.hurled: dict[int, tuple[float, Point]] = {}
        # For each burning unit, the others who fight its fire, and the extinguishers in use.
        self.helpers, self.extinguishers = Counter[int](), Counter[int]()
        self.hackers: list[Unit] = []
        self._trees: dict[str | None, Neighbours[int]] = {}

    def change(self, index: int, **changes: Any) -> None:
        self.units[index] = changed(self.units[index], **changes)

    def set_entity(self, index: int, entity: Entity) -> None:
        if entity is not self.units[index].entity:
            self.change(index, entity=entity)

    def place(self, index: int, at: Point) -> None:
        self.change(index, at=at)
        self._trees.clear()

    def regroup(self) -> None:
        """Units have come or gone, or fallen."""
        self._trees.clear()

    def members(self, side: str | None) -> Neighbours[int]:
        """The indexes of a side's active units, or with None of all who are alive on the field, by place."""
        if side not in self._trees:
            self._trees[side] = Neighbours(
                (unit.at, index)
                for index, unit in enumerate(self.units)
                if (unit.side == side and unit.active)
                or (side is None and unit.status == "present" and unit.entity.alive)
            )
        return self._trees[side]

    def action(self, index: int) -> str:
        return self.orders[index].action if index in self.orders else "wait"

    def raise_alarm(self, side: str) -> None:
        if self.sides[side].alarm is None:
            self.sides[side] = changed(self.sides[side], alarm=self.turn)
            self.dice.note("The alarm is raised among {side}", kind="alarm", side=side)

    def frozen(self) -> Battle:
        units, sides, pending = tuple(self.units), tuple(self.sides.values()), tuple(self.pending)
        return changed(self.battle, units=units, sides=sides, turn=self.turn, pending=pending)


def reacts(unit: Unit) -> bool:
    return unit.entity.kind == "varan" or unit.entity.enhanced
