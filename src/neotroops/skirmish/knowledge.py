"""What one side knows, as tactics are shown it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

from neotroops.common.checks import instance
from neotroops.common.names import choose
from neotroops.common.value import Record, changed, frozen
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.skirmish.battle import Battle, Side, Strike, next_objective
from neotroops.skirmish.field import Field
from neotroops.skirmish.geometry import Neighbours, Point
from neotroops.skirmish.objectives import Objective
from neotroops.skirmish.orders import Order
from neotroops.skirmish.units import Unit


@frozen
class Contact(Record):
    """An enemy in action that the side can see."""

    name: str
    side: str
    entity: Entity
    at: Point


@frozen
class View(Record):
    """What a side knows as it gives orders for a `turn`.

    `friends` are its active units and `enemies` those it sees. `leads` are where it last saw or heard others, and
    `landmark` is the next place to search. `alarm` is its own, and `enemy_alarm` any other side's. `pending` are its
    own shots in flight and charges. `declared` is None, or the order that a reacting unit may now adjust.
    """

    turn: int
    side: str
    field: Field
    rules: Ruleset
    friends: tuple[Unit, ...]
    enemies: tuple[Contact, ...]
    leads: tuple[Point, ...]
    landmark: Point
    objective: Objective | None
    alarm: bool
    enemy_alarm: bool
    pending: tuple[Strike, ...]
    declared: Order | None = None

    @cached_property
    def _enemies(self) -> Neighbours[Contact]:
        return Neighbours((enemy.at, enemy) for enemy in self.enemies)

    @cached_property
    def _friends(self) -> Neighbours[Unit]:
        return Neighbours((friend.at, friend) for friend in self.friends)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {friend.name: rank for rank, friend in enumerate(self.friends)}

    @cached_property
    def _claims(self) -> Counter[str | None]:
        return Counter()

    def attackers_of(self, enemy: str) -> int:
        """How many friends, asked before this one, have chosen that enemy as their target."""
        return self._claims[enemy]

    def nearest_enemies(self, point: Point) -> Iterator[Contact]:
        """The enemies, nearest first. Taking only the first few is quick in a battle of any size."""
        return (enemy for _, _, enemy in self._enemies.nearest(point))

    def nearest_friends(self, point: Point) -> Iterator[Unit]:
        """The side's active units, nearest first."""
        return (friend for _, _, friend in self._friends.nearest(point))

    def _adjusting(self, declared: Order) -> Self:
        # Touched first, so that every copy shares them.
        self._enemies, self._friends, self._ranks, self._claims  # noqa: B018
        return changed(self, declared=declared)


def view(battle: Battle, side: str) -> View:
    """What a side knows before the next turn."""
    name = choose("side", side, instance("battle", battle, Battle).scenario.sides)
    return view_of(battle, battle.units, battle.sides, name)


def view_of(battle: Battle, units: Sequence[Unit], sides: Sequence[Side], side: str) -> View:
    scenario, state = battle.scenario, next(each for each in sides if each.name == side)
    return View(
        battle.turn + 1,
        side,
        scenario.field,
        scenario._rules,
        tuple([unit for unit in units if unit.side == side and unit.active]),
        tuple([Contact(it.name, it.side, it.entity, it.at) for it in units if side in it.seen_by and it.active]),
        tuple([at for unit in units for seer, at in unit.last_seen if seer == side]),
        scenario._landmarks[state.searched % len(scenario._landmarks)],
        next_objective(scenario, state),
        state.alarm is not None,
        any(other.alarm is not None for other in sides if other is not state),
        tuple([strike for strike in battle.pending if strike.side == side]),
    )
