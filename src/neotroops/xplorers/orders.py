"""What a unit may be told to do in a phase, what its tactics see, and the check of an order."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Bonus, Count, Name, instance
from neotroops.common.errors import IllegalActionError, UnknownNameError
from neotroops.common.names import choose, normal
from neotroops.common.sides import target_among
from neotroops.common.value import Record, Value, frozen, unchecked_copy
from neotroops.xplorers.attacks import AttackPlan, out_of_range, plan_attack
from neotroops.xplorers.moving import can_jump, share_of_move, teleporter, transform
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.terrain import (
    Area,
    Spot,
    between,
    can_be,
    distance,
    going_of,
    in_line,
    medium,
    route,
    spot_of,
    stretches,
    surface,
    walk,
)
from neotroops.xplorers.timing import acts
from neotroops.xplorers.unit import Metres, Point, Unit
from neotroops.xplorers.weapon import Weapon


@frozen
class Order(Value):
    """One action: attack with `weapon`, `transform`, or `board` the friend of that name. Any may follow a move.

    `target` is an enemy's name, or its index among the enemies. `moved` and `modifiers` are as in `attack`.

    In a fight with positions, the unit moves towards `to` and `altitude` until its move runs out. With `by` set to
    "jump" or "teleport", it must arrive in one move. A passenger who moves gets out.
    """

    weapon: Name | None = None
    target: Count | Name = 0
    moved: bool = attrs.field(default=False, kw_only=True)
    modifiers: Mapping[str, Bonus] = attrs.field(default=Catalog(), kw_only=True)
    transform: bool = attrs.field(default=False, kw_only=True)
    to: Point | None = attrs.field(default=None, kw_only=True)
    altitude: Metres | None = attrs.field(default=None, kw_only=True)
    by: Literal["jump", "teleport"] | None = attrs.field(default=None, kw_only=True)
    board: Name | None = attrs.field(default=None, kw_only=True)

    def _faults(self) -> Iterator[str]:
        if self.transform and self.weapon is not None:
            yield "an action is an attack or a transformation, not both"
        if self.board is not None and (self.transform or self.weapon is not None or self.by == "teleport"):
            yield "boarding takes the action, and cannot follow a teleport"
        if isinstance(self.target, str) and self.weapon is None:
            yield f"an attack on {self.target} needs a weapon"
        if self.by is not None and not self.moves:
            yield f"a {self.by} needs somewhere to go: give `to`"
        if self.by == "teleport" and self.altitude is not None:
            yield "a teleport ends on the surface, and takes no altitude"

    @property
    def moves(self) -> bool:
        """Whether it gives a place or an altitude to go to."""
        return self.to is not None or self.altitude is not None


@frozen
class Situation(Record):
    """What tactics know when a unit has an action or a move.

    `allies` and `enemies` are the units in action as the phase begins. The unit itself is `allies[place]`. `ally_names`
    and `enemy_names` are their names in orders and in the log. `weapons` are those that the unit can use in this phase
    without moving. With positions, `enemies` holds only those that the side has found, `suspected` holds points near
    the others, and `move` is the metres of open ground that the unit can cover in this phase.
    """

    unit: Unit
    side: str
    place: int
    phase: int
    weapons: tuple[Weapon, ...]
    allies: tuple[Unit, ...]
    enemies: tuple[Unit, ...]
    rules: Ruleset
    ally_names: tuple[str, ...] = ()
    enemy_names: tuple[str, ...] = ()
    terrain: tuple[Area, ...] = ()
    suspected: tuple[Point, ...] = ()
    move: float = 0

    def allows(self, order: Order) -> bool:
        """Whether the unit may be given this order now."""
        try:
            intent_of(instance("order", order, Order), self)
        except (IllegalActionError, UnknownNameError):
            return False
        return True


Tactics = Callable[[Situation], Order | None]


class Intent(NamedTuple):
    """A checked order: the unit as it acts, where its move `ends`, its attack on an enemy, the ally that it boards."""

    unit: Unit
    ends: Spot | None = None
    target: int = 0
    plan: AttackPlan | None = None
    carrier: int | None = None


def intent_of(order: Order, situation: Situation) -> Intent:
    """Refuses an impossible order. Everybody else is taken to be where the phase found them."""
    unit, rules = situation.unit, situation.rules
    if unit.at is None and (order.moves or order.board is not None):
        raise _refusal(situation, "cannot move or board in a fight without positions")
    acting = order.weapon is not None or order.transform or order.board is not None
    if (acting or order.by) and not acts(unit.scale, situation.phase, rules):
        raise _refusal(situation, f"has no action in phase {situation.phase}, only a move")
    if acting and unit.aboard is not None and not order.moves:
        raise _refusal(situation, f"is aboard {unit.aboard}, and must move to get out first")
    ends = _destination(order, situation) if order.moves else None
    if ends is not None:
        # An attack may be made from the top of a jump.
        top = order.altitude if order.by == "jump" and order.altitude is not None else ends.altitude
        unit = unchecked_copy(unit, at=ends.at, altitude=top, aboard=None)
    if order.transform:
        other = transform(unit)
        if unit.at is not None and not can_be(other, ends or spot_of(unit), situation.terrain, rules):
            raise _refusal(situation, "cannot transform where its other form cannot be")
    if order.board is not None:
        return Intent(unit, ends, carrier=_carrier(order.board, unit, situation))
    if order.weapon is None:
        return Intent(unit, ends)
    target = target_of(order, situation)
    enemy, weapon = situation.enemies[target], unit.weapon(order.weapon)
    if reason := obstacle(unit, weapon, enemy, situation.terrain, rules):
        raise _refusal(situation, f"cannot attack {situation.enemy_names[target]} with {weapon.name}: {reason}")
    moved, phase = order.moved or ends is not None, situation.phase
    plan = plan_attack(unit, weapon, enemy, moved=moved, phase=phase, modifiers=order.modifiers, rules=rules)
    return Intent(unit, ends, target, plan)


def target_of(order: Order, situation: Situation) -> int:
    """A name that units share will do while only one enemy has it."""
    names, target = situation.enemy_names, order.target
    if isinstance(target, str) and target not in names:
        alike = [names[index] for index, each in enumerate(situation.enemies) if normal(each.name) == normal(target)]
        if len(alike) > 1:
            raise _refusal(situation, f"has {len(alike)} enemies named {target!r}: say which, such as {alike[0]!r}")
        target = alike[0] if alike else target
    return target_among(target, names, situation.ally_names[situation.place])


def obstacle(unit: Unit, weapon: Weapon, enemy: Unit, terrain: tuple[Area, ...], rules: Ruleset) -> str:
    """Why the weapon cannot get at the enemy from here, or "" if it can."""
    if unit.at is None:
        return ""
    too_far = out_of_range(unit, weapon, enemy, rules)
    return too_far or ("" if in_line(spot_of(unit), spot_of(enemy), terrain, rules) else "high ground is in the way")


def _refusal(situation: Situation, reason: str) -> IllegalActionError:
    return IllegalActionError(f"{situation.ally_names[situation.place]} {reason}")


def _carrier(name: str, unit: Unit, situation: Situation) -> int:
    place = situation.ally_names.index(name := choose("friend to board", name, situation.ally_names))
    carrier = situation.allies[place]
    if unit.scale != "personal" or unit.seats:
        raise _refusal(situation, "is too large to be a passenger")
    if sum(ally.aboard == name for ally in situation.allies) >= carrier.seats:
        raise _refusal(situation, f"cannot board {name}, which has no free seat")
    here, there, rules = spot_of(unit), spot_of(carrier), situation.rules
    if distance(here, there) > rules.field.reach or not in_line(here, there, situation.terrain, rules):
        raise _refusal(situation, f"cannot board {name}, which is out of reach, {distance(here, there):.4g} m off")
    return place


def _destination(order: Order, situation: Situation) -> Spot:
    unit, terrain, rules = situation.unit, situation.terrain, situation.rules
    start = spot_of(unit)
    goal = surface(start.at if order.to is None else order.to, terrain)
    if not can_be(unit, start, terrain, rules):
        raise _refusal(situation, f"cannot get out in {medium(start, terrain)}")
    if order.by is not None:
        if reason := _leap_fault(order, start, goal, situation):
            raise _refusal(situation, f"cannot {order.by} to {goal}: {reason}")
        return goal
    # With no altitude given, one on the surface follows it, and any other keeps its own.
    kept = goal.altitude if start == surface(start.at, terrain) else start.altitude
    wish = Spot(goal.at, kept if order.altitude is None else order.altitude)
    if order.altitude is not None and wish != goal and not can_be(unit, wish, terrain, rules):
        raise _refusal(situation, f"cannot go to {wish}, which is in {medium(wish, terrain)}")
    if share_of_move(unit, "air", rules):
        return _flight(start, wish, situation)
    going = going_of(unit, start.at, terrain, rules)
    at, left = walk(going, route(going, start.at, goal.at)[1], situation.move)
    # What is left of the move goes to diving or rising.
    depth = start.altitude + max(-left, min(left, wish.altitude - start.altitude))
    return _settled(Spot(at, depth), situation)


def _flight(start: Spot, goal: Spot, situation: Situation) -> Spot:
    """A straight line, whatever is in the way."""
    move, length = situation.move * share_of_move(situation.unit, "air", situation.rules), distance(start, goal)
    if move >= length:
        return _settled(goal, situation)
    altitude = round(start.altitude + (goal.altitude - start.altitude) * move / length, 9)
    return _settled(Spot(between(start.at, goal.at, move / length), altitude), situation)


def _settled(spot: Spot, situation: Situation) -> Spot:
    """The spot itself, or else the surface there; failing that, where the unit began."""
    unit, terrain = situation.unit, situation.terrain
    choices = spot, surface(spot.at, terrain)
    return next((each for each in choices if can_be(unit, each, terrain, situation.rules)), spot_of(unit))


def _leap_fault(order: Order, start: Spot, goal: Spot, situation: Situation) -> str:
    unit, terrain, rules = situation.unit, situation.terrain, situation.rules
    if not can_be(unit, goal, terrain, rules):
        return f"that is in {medium(goal, terrain)}"
    if order.by == "teleport":
        device = teleporter(unit, rules)
        return "" if distance(start, goal) <= device.range else f"that is over {device.range:g} m off"
    if order.altitude is not None and order.altitude < goal.altitude:
        return "the top of the jump is below the ground"
    top = max(order.altitude or 0, goal.altitude, *(area.height for *_, area in stretches(start.at, goal.at, terrain)))
    across, up = round(math.dist(start.at, goal.at), 6), max(0, top - start.altitude)
    # A ledge within reach is as good as straight up.
    if can_jump(unit, distance=0 if across <= rules.field.reach else across, height=up, rules=rules):
        return ""
    return f"it has no jump of {across:.4g} m across and {up:.4g} m up"
