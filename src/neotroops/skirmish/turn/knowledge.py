"""What one side knows, as tactics are shown it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from neotroops.common.checks import instance
from neotroops.common.names import choose
from neotroops.common.value import Record, changed, frozen
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion
from neotroops.model.ruleset import Ruleset
from neotroops.skirmish.turn.legality import pace
from neotroops.skirmish.world.battle import Battle, Side, Strike, known_field, next_objective
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Neighbours, Point, distance
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.units import SPACING, Unit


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
    `landmark` is the next place to search. `alarm` is its own; once that is raised, `enemy_alarm` is any other side's.
    `pending` are its own shots in flight and charges. `declared` is None, or the order that a reacting unit may now
    adjust. A friend's `seen_by` names only sides that are themselves in view. `orders` are those of the friends
    who were asked before this one.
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
    orders: tuple[Order, ...] = ()

    @cached_property
    def _notes(self) -> "_Notes":
        return _Notes(self)

    def attackers_of(self, enemy: str) -> int:
        """How many friends, asked before this one, have chosen that enemy as their target."""
        return bisect_left(self._notes.claims.get(enemy, ()), len(self.orders))

    def nearest_enemies(self, point: Point) -> Iterator[Contact]:
        """The enemies, nearest first. Taking only the first few is quick in a battle of any size."""
        return (enemy for _, _, enemy in self._notes.enemies.nearest(point))

    def nearest_friends(self, point: Point) -> Iterator[Unit]:
        """The side's active units, nearest first."""
        return (friend for _, _, friend in self._notes.friends.nearest(point))


Tactics = Callable[[View, Unit], Order | None]


class _Notes:
    """What is worked out once for all of a side's units, so that no unit has to go through every other."""

    def __init__(self, view: View) -> None:
        self._view = changed(view)  # A copy, so that the two do not keep each other alive.
        self.ranks = {friend.name: rank for rank, friend in enumerate(view.friends)}
        self.wanted = frozenset(view.objective.units if view.objective else ())
        # Orders are entered under their rank, so that an earlier view can leave out the later ones.
        self.claims = defaultdict[str | None, list[int]](list)
        self.taken = defaultdict[Point, list[tuple[int, Point]]](list)
        for rank, order in enumerate(view.orders):
            self.enter(rank, order)

    def enter(self, rank: int, order: Order) -> None:
        unit = self._view.friends[self.ranks[order.unit]]
        end = (unit.at, *(self._view.field.walk(unit.at, order.to, pace(unit, order)) if order.to else ()))[-1]
        for target in order.targets:
            self.claims[target].append(rank)
        self.taken[end[0] // SPACING, end[1] // SPACING].insert(0, (rank, end))

    def crowded(self, point: Point, view: View) -> bool:
        """Whether a friend will stand so near that the two would be a dense group."""
        x, y, near = point[0] // SPACING, point[1] // SPACING, view.rules.skirmish.dense_group
        cells = filter(None, (self.taken.get((x + dx, y + dy)) for dx in (0, -1, 1) for dy in (0, -1, 1)))
        others = (next((end for rank, end in cell if rank < len(view.orders)), None) for cell in cells)
        return any(other and distance(other, point) <= near for other in others)

    @cached_property
    def enemies(self) -> Neighbours[Contact]:
        return Neighbours((enemy.at, enemy) for enemy in self._view.enemies)

    @cached_property
    def quarry(self) -> Neighbours[Contact]:
        return Neighbours((enemy.at, enemy) for enemy in self._view.enemies if enemy.name in self.wanted)

    @cached_property
    def friends(self) -> Neighbours[Unit]:
        return Neighbours((friend.at, friend) for friend in self._view.friends)

    @cached_property
    def leads(self) -> Neighbours[Point]:
        return Neighbours((lead, lead) for lead in self._view.leads)

    @cached_property
    def charges(self) -> Neighbours[tuple[Point, Explosion]]:
        view = self._view
        planted = [(it, it.blast) for it in view.pending if it.blast and it.melee]
        places: dict[str | None, Point] = {enemy.name: enemy.at for enemy in view.enemies} if planted else {}
        charges = [(places.get(it.target, it.at), blast) for it, blast in planted]
        return Neighbours((charge[0], charge) for charge in charges)

    @cached_property
    def hacker(self) -> Unit | None:
        """The nearest to the objective's zone who can hack, and can get there."""
        view = self._view
        assert view.objective and view.objective.zone
        zone = view.field.zones[view.objective.zone]
        able = (it for *_, it in self.friends.nearest(zone.at) if it.can_hack and it.entity.can_act)
        return next((it for it in able if it.entity.move or it.entity.run or zone.contains(it.at)), None)


def notes_of(view: View) -> _Notes:
    return view._notes  # noqa: SLF001


class Briefing:
    """Asks a side's units for their orders one by one, each with a view that holds the orders so far."""

    def __init__(self, battle: Battle, side: str) -> None:
        self.view = _view(battle, side)
        self._notes = notes_of(self.view)

    def ask(self, tactics: Tactics, unit_name: str, declared: Order | None = None) -> Order | None:
        view = changed(self.view, declared=declared) if declared else self.view
        return tactics(view, view.friends[self._notes.ranks[unit_name]])

    def heed(self, unit_name: str, order: Order | None) -> None:
        order = changed(order, unit=unit_name) if order else Order(unit_name)
        self._notes.enter(len(self.view.orders), order)
        self.view = changed(self.view, orders=(*self.view.orders, order))


def view(battle: Battle, side: str) -> View:
    """What a side knows before the next turn."""
    return _view(battle, choose("side", side, instance("battle", battle, Battle).scenario.sides))


def _view(battle: Battle, side: str) -> View:
    scenario, units, sides, index = battle.scenario, battle.units, battle.sides, index_of(battle.scenario)
    state = next(each for each in sides if each.name == side)
    enemies = tuple([Contact(it.name, it.side, it.entity, it.at) for it in units if side in it.seen_by and it.active])
    in_view = {enemy.side for enemy in enemies}
    return View(
        battle.turn + 1,
        side,
        known_field(battle, side),
        index.rules,
        tuple([_as_known(unit, in_view) for unit in units if unit.side == side and unit.active]),
        enemies,
        tuple([at for unit in units for seer, at in unit.last_seen if seer == side]),
        _landmark(battle, state, enemies),
        next_objective(scenario, state),
        state.alarm is not None,
        state.alarm is not None and any(other.alarm is not None for other in sides if other is not state),
        tuple([strike for strike in battle.pending if strike.side == side]),
    )


def _landmark(battle: Battle, side: Side, enemies: object) -> Point:
    survey, field = index_of(battle.scenario).survey, known_field(battle, side.name)
    scout = next((unit for unit in battle.units if unit.side == side.name and unit.active), None)
    places = field.nearest(scout.at, survey.unsearched(side.looked), by=scout) if scout and not enemies else ()
    return next((place for _, place in places), scout.at if scout else survey.bounds[0])


def _as_known(unit: Unit, in_view: set[str]) -> Unit:
    """Nobody knows that a hidden enemy is watching, nor where the enemy last saw it."""
    if not unit.last_seen and in_view.issuperset(unit.seen_by):
        return unit
    return changed(unit, seen_by=tuple(side for side in unit.seen_by if side in in_view), last_seen=())
