"""What one side knows, as tactics are shown it."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from math import inf
from typing import Any, TypeVar, TypeVarTuple

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import instance, number, refusal
from neotroops.common.names import choose
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.saves import checked_cover
from neotroops.skirmish.turn.legality import pace
from neotroops.skirmish.turn.prospects import Prospect, estimates_under
from neotroops.skirmish.world.battle import Battle, Side, Strike, known_field, next_objective
from neotroops.skirmish.world.field import Field, ground_of, seen_from_any
from neotroops.skirmish.world.geometry import Neighbours, Point, distance, middle_of
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Index, index_of
from neotroops.skirmish.world.units import Unit, hidden_from

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_MOST_REMEMBERED = 16_384
_MEMORY: dict[Any, Any] = {}


@frozen
class Contact(Record):
    """An enemy in action that the side can see."""

    name: str
    side: str
    entity: Entity
    at: Point


@frozen
class View(Record):
    """What a side knows as it gives orders for a `turn`, with `turns_left` counting that one.

    `friends` are its active units, and `posts` where each of its units began. `enemies` are those it sees, and
    `leads` where it last saw or heard others. It has yet to look at the `unsearched` places, of which `landmark` is
    the nearest to where it began. The `field` has its doors as the side last saw them.

    `objective` is its next. `objectives` are all that it has left, and then other sides' as far as it knows.
    `alarm` is its own; once that is raised, `enemy_alarm` is any other side's, a turn late. A friend's `seen_by`
    names only sides of which an enemy in view has it in sight. `pending` are its own shots in flight and charges.

    `orders` are those that friends have been given so far. `declared` is None, or the order that a reacting unit
    may now adjust.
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
    objectives: tuple[Objective, ...] = ()
    posts: Mapping[str, Point] = attrs.field(default=Catalog())
    unsearched: tuple[Point, ...] = ()
    turns_left: int = 1
    neutrals: tuple[Contact, ...] = ()
    captives: tuple[Unit, ...] = ()
    wrecks: tuple[Contact, ...] = ()
    rooms: tuple[Point, ...] = ()

    @cached_property
    def _notes(self) -> "_Notes":
        return _Notes(self, {})

    def attackers_of(self, enemy: str) -> int:
        """How many of the `orders` have that enemy as a target."""
        return bisect_left(self._notes.claims.get(enemy, ()), len(self.orders))

    def nearest_enemies(self, point: Point) -> Iterator[Contact]:
        """The enemies, nearest first. Taking only the first few is quick in a battle of any size."""
        return (enemy for _, _, enemy in self._notes.enemies.nearest(point))

    def nearest_friends(self, point: Point) -> Iterator[Unit]:
        """The side's active units, nearest first. Of two as near, the frailer comes first."""
        return (friend for _, _, friend in self._notes.friends.nearest(point))

    def friends_near(self, point: Point, metres: float) -> dict[str, Point]:
        """The friends who will stand within so many metres of a point once the `orders` are carried out, and where."""
        (x, y), known, places, moves = point, len(self.orders), self._notes.places, self._notes.moves
        return {
            name: at
            for _, rank, name, at in places[
                bisect_left(places, (x - metres,)) : bisect_left(places, (x + metres, known))
            ]
            if abs(at[1] - y) <= metres
            and (rank < known if rank >= 0 else moves.get(name, known) >= known)
            and distance(at, point) <= metres
        }

    def prospects(
        self, attacker: Unit | Contact, defender: Unit | Contact, distance: float, cover: int = 0
    ) -> tuple[Prospect, ...]:
        """The ways in which one could attack another so far off, the most damaging first. House mechanics count.

        Each ready weapon and warhead comes at its full rate of fire and aimed; a salvo, and a burst at long range, also
        at half that rate and with one shot.
        """
        if not (isinstance(attacker, (Unit, Contact)) and isinstance(defender, (Unit, Contact))):
            raise refusal("attacker and defender", "each a Unit or a Contact", (attacker, defender))
        return self._notes.estimates.prospects(
            attacker if isinstance(attacker, Unit) else None,
            attacker.entity,
            defender.entity,
            distance if type(distance) is float and 0 <= distance < inf else number("distance", distance, 0),
            cover and checked_cover(cover, self.rules),
        )

    def shared(self, function: Callable[["View", *Ts], T], *arguments: *Ts) -> T:
        """`function(view, *arguments)`, worked out once for all the side's units. Its view has no orders in it."""
        notes, key = self._notes, (function, *arguments)
        found: T = notes.shared.get(key, notes)
        if found is notes:
            bare = unchecked_copy(self, orders=(), declared=None) if self.orders or self.declared else self
            found = notes.shared[key] = function(bare, *arguments)
        return found

    def remembered(self, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """`function(*arguments)`, kept for later turns and battles of the scenario. It must be pure."""
        return _remembered(self._notes.memory, function, *arguments)


Tactics = Callable[[View, Unit], Order | None]


def _remembered(memory: dict[Any, Any], function: Callable[[*Ts], T], *arguments: *Ts) -> T:
    key = function, *arguments
    found: T = memory.get(key, memory)
    if found is memory:
        if len(memory) > _MOST_REMEMBERED:
            memory.clear()
        found = memory[key] = function(*arguments)
    return found


class _Notes:
    """What is worked out once for all of a side's units, so that no unit has to go through every other."""

    def __init__(self, view: View, memory: dict[Any, Any]) -> None:
        self._field, self._enemies, self.memory = view.field, view.enemies, memory
        self.by_name = {friend.name: friend for friend in view.friends}
        self.estimates, self.shared = estimates_under(view.rules), dict[Any, Any]()
        self.estimates.tidy()
        # Each order is entered under its rank, so that an earlier view can leave out the later ones.
        self.claims, self.moves = defaultdict[str, list[int]](list), dict[str, int]()
        self.places = sorted([(friend.at[0], -1, friend.name, friend.at) for friend in view.friends])
        for rank, order in enumerate(view.orders):
            self.enter(rank, order)

    def enter(self, rank: int, order: Order) -> None:
        for target in order.targets:
            self.claims[target].append(rank)
        if end := order.to:
            unit = self.by_name[order.unit]
            metres = pace(unit, order)
            if distance(unit.at, end) > metres + 1e-6 or not self._field.in_sight(unit.at, end):
                end = (unit.at, *self._field.walk(unit.at, end, metres, by=unit))[-1]
            self.moves[unit.name] = rank
            insort(self.places, (end[0], rank, unit.name, end))

    @cached_property
    def enemies(self) -> Neighbours[Contact]:
        return Neighbours((enemy.at, enemy) for enemy in self._enemies)

    @cached_property
    def friends(self) -> Neighbours[Unit]:
        frailest_first = sorted(self.by_name.values(), key=lambda it: it.entity.hit_points + it.entity.armor_points)
        return Neighbours((friend.at, friend) for friend in frailest_first)


class Briefing:
    """Asks a side's units for their orders one by one, each with a view that holds the orders so far."""

    def __init__(self, battle: Battle, side: str, *, between_turns: bool = False) -> None:
        known = _known(battle, side, between_turns)
        self._notes = _Notes(known, _MEMORY)
        self.view = unchecked_copy(known, _notes=self._notes)

    def ask(self, tactics: Tactics, unit_name: str, declared: Order | None = None) -> Order | None:
        view = unchecked_copy(self.view, declared=declared) if declared else self.view
        return tactics(view, self._notes.by_name[unit_name])

    def heed(self, unit_name: str, order: Order | None) -> None:
        """The order has been checked, and so spells names as the scenario does."""
        if order is not None:
            self._notes.enter(len(self.view.orders), order)
            self.view = unchecked_copy(self.view, orders=(*self.view.orders, order))


def view(battle: Battle, side: str) -> View:
    """What a side knows before the next turn."""
    return Briefing(battle, choose("side", side, instance("battle", battle, Battle).scenario.sides)).view


def _known(battle: Battle, side: str, between_turns: bool) -> View:
    scenario, units, index = battle.scenario, battle.units, index_of(battle.scenario)
    state, field = next(each for each in battle.sides if each.name == side), known_field(battle, side)
    others = [other for other in battle.sides if other is not state]
    enemies = tuple([Contact(it.name, it.side, it.entity, it.at) for it in units if side in it.seen_by and it.active])
    heard_of = [other.alarm is not None and (other.alarm < battle.turn or scenario.alarm) for other in others]
    return View(
        battle.turn + 1,
        side,
        field,
        index.rules,
        _friends(battle, side, enemies, field, between_turns),
        enemies,
        tuple(sorted([at for unit in units for seer, at in unit.last_seen if seer == side])),
        _landmark(index, side, field, state.looked),
        next_objective(scenario, state),
        state.alarm is not None,
        state.alarm is not None and any(heard_of),
        tuple([strike for strike in battle.pending if strike.side == side]),
        objectives=(
            *index.missions[side][state.met :],
            *(it for other in others for it in _aims(battle, other, state)),
        ),
        posts=index.posts[side],
        unsearched=index.survey.unsearched(state.looked),
        turns_left=scenario.max_turns - battle.turn,
    )


def _landmark(index: Index, side: str, field: Field, looked: str) -> Point:
    places, posts = index.survey.unsearched(looked), index.posts[side].values()
    middle = middle_of(posts)
    start = min(posts, key=lambda post: (distance(post, middle), post))
    routes = ground_of(field).routes(None, False)
    reachable = (place for place in sorted(places, key=partial(distance, start)) if routes.joins(start, place))
    return next(reachable, places[0] if places else start)


def _aims(battle: Battle, other: Side, side: Side) -> Iterator[Objective]:
    """Another side's objectives. They name none of its units, and only a hack is known to be done, once alarmed."""
    index = index_of(battle.scenario)
    mission, met = index.missions[other.name], 0 if side.alarm is None else other.met
    known = max([place for place, it in enumerate(mission[:met], 1) if it.kind == "hack"], default=0)
    for it in mission[known:]:
        own = tuple([name for name in it.units if name in index.posts[side.name]])
        if own == it.units:
            yield it
        elif own or it.kind != "eliminate":
            yield unchecked_copy(it, units=own)


def _friends(
    battle: Battle, side: str, enemies: tuple[Contact, ...], field: Field, between_turns: bool
) -> tuple[Unit, ...]:
    """Nobody knows that a hidden enemy is watching, nor where the enemy last saw it."""
    friends = [unit for unit in battle.units if unit.side == side and unit.active]
    in_view = doubtful = {enemy.side for enemy in enemies}
    if between_turns:  # Nobody has moved since all looked, so any watcher but a cloaked one is itself in view.
        doubtful = {it.side for it in battle.units if it.entity.cloak and hidden_from(it, side) and it.side != side}
    eyes = {other: Neighbours((it.at, it) for it in enemies if it.side == other) for other in doubtful}
    for place, unit in enumerate(friends):
        seen_by = [
            it for it in unit.seen_by if it in in_view and (it not in eyes or seen_from_any(field, eyes[it], unit.at))
        ]
        if unit.last_seen or len(seen_by) < len(unit.seen_by):
            friends[place] = unchecked_copy(unit, seen_by=tuple(seen_by), last_seen=())
    return tuple(friends)
