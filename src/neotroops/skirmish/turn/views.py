"""What one side knows, and the questions that its tactics can ask about that."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from math import inf
from typing import Any, TypeVar, TypeVarTuple

import attrs

from neotroops.common.annotations import check_for
from neotroops.common.catalog import Catalog
from neotroops.common.checks import instance, number, refusal
from neotroops.common.errors import IllegalActionError, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.planning import Verdict
from neotroops.rules.combat.saves import checked_cover
from neotroops.skirmish.turn.board import Intent, reacts
from neotroops.skirmish.turn.destinations import next_door, path_to
from neotroops.skirmish.turn.legality import Known, checked, keeps_to, route_of
from neotroops.skirmish.turn.prospects import Forecaster, Prospect
from neotroops.skirmish.world.battle import Strike
from neotroops.skirmish.world.field import Field, routes
from neotroops.skirmish.world.geometry import Neighbours, Point, distance, middle_of
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import Contact, Unit

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_place = check_for(Point | str)


@frozen
class View(Record):
    """What a side knows as it gives orders for a `turn`. `turns_left` counts that turn.

    `friends` are its active units, `captives` those of its units who wait to be freed, and `posts` the places where its
    units began. `enemies` are the enemies that it sees, and `leads` the places where it last saw or heard others.
    `neutrals` are the other units that it sees, and `wrecks` the fallen of any side that it sees or remembers.

    The `field` has doors as the side believes them to be, and no secret that it has not found. `rooms` has a point in
    each room that it has seen into. It has yet to look for the enemy at the `unsearched` places.

    `objective` is its next. `objectives` are all that it has left, followed by what it knows of other sides': the zones
    to hack, hold or reach, and which of its own units are hunted. `alarm` is its own. Once that is raised,
    `enemy_alarm` is any other side's, a turn late. A friend's `seen_by` names only the sides of which an enemy in view
    has that friend in sight. `pending` are its own charges and shots in flight. A `neutral` side is nobody's enemy.
    One that is `on_guard` has no objective, and need only keep another side from meeting its own, or hold out.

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
    neutral: bool = False
    on_guard: bool = False

    @cached_property
    def _scratch(self) -> "Scratch":
        return Scratch(self)

    @property
    def landmark(self) -> Point:
        """The unsearched place that is nearest to where the side began, among those that can be reached from there."""
        return self.shared(_landmark)

    def can_order(self, order: Order) -> Verdict:
        """Whether one of the side's units can be given an order now and, if not, why."""
        try:
            unit = self._friend(instance("order", order, Order).unit)
            if self.declared is not None and self.declared.unit == unit.name:
                check_revision(self.declared, order, unit)
            if order != self.declared:
                checked(self._scratch.known, unit, order)
        except (IllegalActionError, InvalidValueError) as error:
            return Verdict(False, str(error))
        return Verdict(True)

    def toward(self, unit: Unit, goal: Point | str, *, run: bool = False) -> Order | None:
        """The order that takes a unit nearer to a point, or to the zone, door or unit of that name.

        It opens the doors on its way, and hacks those that it finds locked. With `run`, it runs between them. The
        answer is None if the unit is there already, or has no way there.
        """
        unit, known = self._friend(instance("unit", unit, Unit).name), self._scratch.known
        place = known.destination(unit, goal := _place(goal))
        if door := next_door(self.field, unit, place):
            for order in (Order(unit.name, "open", door=door), Order(unit.name, "hack", door=door)):
                if self.can_order(order):
                    return order
            if self.can_order(order := Order(unit.name, "open", door=door, to=door)):
                return order
            # A zone may have the door's name, so the unit is sent to a point.
            place = known.destination(unit, door, "door")
            goal = next((it for _, it in self.field.nearest(unit.at, place.places, by=unit)), goal)
        elif not any(self.field.nearest(unit.at, place.places, by=unit)):
            return None
        runs = (run or not unit.entity.move) and unit.entity.run
        moves = path_to(self.field, unit, place, unit.entity.run if runs else unit.entity.move)
        order = Order(unit.name, "run" if runs else "move", to=goal)
        return order if moves and distance(moves[-1], unit.at) > 1e-3 and self.can_order(order) else None

    def _friend(self, name: str) -> Unit:
        found = self._scratch.known.units.get(normal(name))
        if not isinstance(found, Unit):
            raise unknown(f"active unit of {self.side}:", name, (it.name for it in self.friends))
        return found

    def attackers_of(self, enemy: str) -> int:
        """How many of the `orders` have that enemy as a target."""
        return bisect_left(self._scratch.claims.get(enemy, ()), len(self.orders))

    def nearest_enemies(self, point: Point) -> Iterator[Contact]:
        """The enemies, nearest first. Taking only the first few is quick in a battle of any size."""
        return (enemy for _, _, enemy in self._scratch.enemies.nearest(point))

    def nearest_friends(self, point: Point) -> Iterator[Unit]:
        """The side's active units, nearest first. Of two as near, the frailer comes first."""
        return (friend for _, _, friend in self._scratch.friends.nearest(point))

    def friends_near(self, point: Point, metres: float) -> dict[str, Point]:
        """The friends who will stand within so many metres of a point once the `orders` are carried out, and where."""
        (x, y), known, places, moves = point, len(self.orders), self._scratch.places, self._scratch.moves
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
        """The ways in which a unit could attack another at a distance, the most damaging first.

        Each ready weapon and warhead comes at its full rate of fire, and aimed. A salvo, and a burst at long range,
        also come at half that rate and with one shot. The figures count house mechanics, surprise, a tight zone and a
        dense group round the defender, as the battle would.
        """
        if not (isinstance(attacker, (Unit, Contact)) and isinstance(defender, (Unit, Contact))):
            raise refusal("attacker and defender", "each a Unit or a Contact", (attacker, defender))
        return self._scratch.forecaster.prospects(
            attacker,
            defender,
            distance if type(distance) is float and 0 <= distance < inf else number("distance", distance, 0),
            cover and checked_cover(cover, self.rules),
        )

    def shared(self, function: Callable[["View", *Ts], T], *arguments: *Ts) -> T:
        """`function(view, *arguments)`, worked out once for all the side's units. Its view has no orders in it."""
        scratch, key = self._scratch, (function, *arguments)
        found: T = scratch.shared.get(key, scratch)
        if found is scratch:
            bare = unchecked_copy(self, orders=(), declared=None, _scratch=scratch)
            found = scratch.shared[key] = function(bare, *arguments)
        return found


Tactics = Callable[[View, Unit], Order | None]


def check_revision(declared: Order, revised: Order, unit: Unit) -> None:
    if not reacts(unit):
        raise IllegalActionError(f"{unit.name} cannot change its order: only varans and enhanced units react")
    if not keeps_to(declared, revised, unit):
        raise IllegalActionError(f"{unit.name} may change its target and path, but not its action or weapon")


def _landmark(view: View) -> Point:
    posts = [*view.posts.values()] or [(0, 0)]
    middle = middle_of(posts)
    start = min(posts, key=lambda post: (distance(post, middle), post))
    places = sorted(view.unsearched, key=partial(distance, start))
    return next((it for it in places if routes(view.field, None, opening=False).joins(start, it)), (*places, start)[0])


def scratch_of(view: View) -> "Scratch":
    return view._scratch  # noqa: SLF001


def with_order(view: View, intent: Intent) -> View:
    """The view that the next friend is shown. It takes over the scratch, so the old view must be the latest."""
    scratch_of(view).enter(len(view.orders), intent.order, intent.path)
    return unchecked_copy(view, orders=(*view.orders, intent.order), _scratch=scratch_of(view))


class Scratch:
    """What is worked out once for a side's turn, so that no unit has to go through every other."""

    def __init__(self, view: View) -> None:
        self._friends, self._enemies = view.friends, view.enemies
        units: list[Unit | Contact] = [*view.wrecks, *view.neutrals, *view.enemies, *view.captives, *view.friends]
        objectives = [it for it in view.objectives if it.side == view.side]
        self.known = Known(view.field, view.rules, objectives, {normal(it.name): it for it in units}, view.enemies)
        self.forecaster = Forecaster(view.rules, view.field, (*view.friends, *view.enemies))
        self.shared = dict[Any, Any]()
        # Each order is entered under its rank, so that an earlier view can leave out the later ones.
        self.claims, self.moves = defaultdict[str, list[int]](list), dict[str, int]()
        self.places = sorted([(friend.at[0], -1, friend.name, friend.at) for friend in view.friends])
        for rank, order in enumerate(view.orders):
            unit = self.known.units[normal(order.unit)]
            self.enter(rank, order, route_of(self.known, unit, order)[0] if isinstance(unit, Unit) else ())

    def enter(self, rank: int, order: Order, path: tuple[Point, ...]) -> None:
        for target in order.targets:
            self.claims[target].append(rank)
        if path:
            self.moves[order.unit] = rank
            insort(self.places, (path[-1][0], rank, order.unit, path[-1]))

    @cached_property
    def enemies(self) -> Neighbours[Contact]:
        return Neighbours((enemy.at, enemy) for enemy in self._enemies)

    @cached_property
    def friends(self) -> Neighbours[Unit]:
        frailest_first = sorted(self._friends, key=lambda it: it.entity.hit_points + it.entity.armor_points)
        return Neighbours((friend.at, friend) for friend in frailest_first)
