"""The working copy of a battle while one turn is played. It never leaves the turn."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from neotroops.chance.dice import Dice
from neotroops.common.catalog import Catalog
from neotroops.common.value import unchecked_copy
from neotroops.model.entity import Entity
from neotroops.rules.combat.ammo import Readied
from neotroops.rules.combat.situation import Situation
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.field import seen_from_any, sees_door
from neotroops.skirmish.world.geometry import Neighbours, Point
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.references import chosen
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.sides import field_with, known_field, learn_door
from neotroops.skirmish.world.terrain import DoorState
from neotroops.skirmish.world.units import Contact, Unit, are_enemies, hidden_from


class Armed(NamedTuple):
    """The weapons that an order has readied, its options, and the `spot` aimed at, if it is no unit."""

    weapons: Sequence[Readied]
    situation: Situation
    spot: Point | None


class Intent(NamedTuple):
    """An order that has been checked, with what the check worked out. The `path` is over the field as it is known."""

    order: Order
    path: tuple[Point, ...]
    targets: tuple[int, ...]
    armed: Armed | None


class Board:
    """Units are referred to by their index."""

    def __init__(self, battle: Battle, turn: int, intents: dict[int, Intent], dice: Dice) -> None:
        self.turn, self.intents, self.dice = turn, intents, dice
        self.take_up(battle)
        self.paths: dict[int, tuple[Point, ...]] = {}
        # Where a side saw a unit earlier in this turn.
        self.glimpsed: dict[tuple[int, str], Point] = {}
        # Who has a hand on which door, and who works on which job.
        self.handles: dict[str, list[int]] = {}
        self.worked: set[object] = set()
        self.hackers: list[Unit] = []
        # Those who were shot at or caught in a blast, hurt or not.
        self.attacked: set[int] = set()
        # How far, and to where, blasts have hurled units. They come down once everything has landed.
        self.hurled: dict[int, tuple[float, Point]] = {}
        # For each burning unit, the others who fight its fire, and the extinguishers in use.
        self.fire_fighters: dict[int, tuple[int, int]] = {}

    def take_up(self, battle: Battle) -> None:
        """Go on from this battle."""
        self.battle, self.scenario, self.field = battle, battle.scenario, battle.field
        self.rules, self.neutral = index_of(battle.scenario).rules, frozenset(battle.scenario.neutral)
        self.units, self.sides = list(battle.units), {side.name: side for side in battle.sides}
        self.pending, self.doors, self.script = list(battle.pending), battle.doors, battle.script
        self.unhidden: dict[str, Neighbours[int]] = {}
        self._members: dict[str | None, Neighbours[int]] = {}

    def change(self, index: int, **changes: Any) -> None:
        self.units[index] = unchecked_copy(self.units[index], **changes)

    def set_entity(self, index: int, entity: Entity) -> None:
        if entity is not self.units[index].entity:
            self.change(index, entity=entity)

    def place(self, index: int, at: Point) -> None:
        if at != self.units[index].at:
            self.change(index, at=at)
            self._members.pop(self.units[index].side, None)
            self._members.pop(None, None)

    def set_door(self, name: str, state: DoorState) -> None:
        states = {**self.doors, name: state}
        self.doors = Catalog((key, it) for key, it in states.items() if it != self.scenario.doors[key].state)
        self.field = field_with(self.scenario.field, self.doors)

    def learn_door(self, side: str, name: str) -> None:
        """The side finds out how a door stands, its lock included."""
        self.sides[side] = learn_door(self.sides[side], name, self.field.doors[name].state, self.scenario, self.units)

    def hostile(self, side: str, unit: Unit) -> bool:
        """Whether a unit is an enemy of a side. Captives and neutrals are nobody's."""
        return are_enemies(side, unit, self.neutral)

    def regroup(self) -> None:
        """Units have come or gone, or fallen."""
        self._members.clear()

    def members(self, side: str | None) -> Neighbours[int]:
        """A side's active units, or with None all who are alive on the field, by place."""
        if side not in self._members:
            units = enumerate(self.units)
            if side is None:
                found = [(it.at, index) for index, it in units if it.status == "present" and it.entity.alive]
            else:
                found = [(it.at, index) for index, it in units if it.side == side and it.active]
            self._members[side] = Neighbours(found)
        return self._members[side]

    def unhidden_enemies(self, side: str) -> Neighbours[int]:
        """The active enemies that no cloak hides from a side. Forget `unhidden` whenever one gives itself away."""
        if side not in self.unhidden:
            enemies = [(index, it) for index, it in enumerate(self.units) if self.hostile(side, it) and it.active]
            self.unhidden[side] = Neighbours([(it.at, index) for index, it in enemies if not hidden_from(it, side)])
        return self.unhidden[side]

    def in_sight_of(self, side: str, point: Point) -> bool:
        """Whether any active unit of a side has a line of sight to a point."""
        return seen_from_any(self.field, self.members(side), point)

    def sees(self, side: str, index: int) -> bool:
        unit = self.units[index]
        return unit.side == side or (not hidden_from(unit, side) and self.in_sight_of(side, unit.at))

    def named(self, names: Sequence[str]) -> list[int]:
        """The units that these sides, squads and units are now, in order."""
        return chosen(names, self.units, index_of(self.scenario).groups)

    def action(self, index: int) -> str:
        return self.intents[index].order.action if index in self.intents else "wait"

    def watching(self, *indexes: int, door: str | None = None) -> tuple[str, ...]:
        """The sides that see all of these units, and know that there is such a door."""
        sides = [it for it in self.sides.values() if all(self.sees(it.name, index) for index in indexes)]
        return tuple([it.name for it in sides if not door or door in known_field(self.scenario, it, self.units).doors])

    def about(self, *indexes: int, door: str | None = None) -> None:
        """What is logged next is witnessed by the sides that are `watching`."""
        if self.dice.recording:
            self.dice.set_witnesses(self.watching(*indexes, door=door))

    def about_door(self, name: str) -> None:
        """What is logged next is witnessed by the sides that see this door."""
        if self.dice.recording:
            seeing = (it.side for it in self.units if it.active and sees_door(self.field, it.at, name))
            self.dice.set_witnesses(tuple(dict.fromkeys(seeing)))

    def note(self, index: int, kind: str, text: str, /, **details: object) -> None:
        """Log what a unit does, for all who see it."""
        self.about(index)
        self.dice.note(text, who=self.units[index].name, kind=kind, **details)

    def tell(self, side: str, kind: str, text: str, /, who: str = "", **details: object) -> None:
        """Log what only one side knows."""
        self.dice.set_witnesses((side,))
        self.dice.note(text, who=who, kind=kind, **details)

    def raise_alarm(self, side: str) -> None:
        if self.sides[side].alarm is None and side not in self.neutral:
            self.sides[side] = unchecked_copy(self.sides[side], alarm=self.turn)
            self.tell(side, "alarm", "The alarm is raised among {side}", side=side)

    def frozen(self, **changes: Any) -> Battle:
        """The battle as it stands. Until the turn has closed, it counts as not yet played."""
        now: Mapping[str, Any] = {"units": tuple(self.units), "sides": tuple(self.sides.values()), "doors": self.doors}
        return unchecked_copy(self.battle, **now, pending=tuple(self.pending), script=self.script, **changes)

    def closing(self) -> Battle:
        """The battle that a user's function is given as the turn closes. Its ending is yet to be judged."""
        battle = self.frozen(turn=self.turn)
        return unchecked_copy(battle, script=unchecked_copy(self.script, closing=True))


def reacts(unit: Unit | Contact) -> bool:
    return unit.entity.kind == "varan" or unit.entity.enhanced
