"""Refuses orders that cannot be carried out. The check uses no dice, and reads only what the unit's side knows."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError, UnknownNameError
from neotroops.common.names import choose, normal, shown
from neotroops.common.value import unchecked_copy
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import ready_weapon
from neotroops.rules.combat.drugs import check_dose
from neotroops.rules.combat.planning import why_idle
from neotroops.skirmish.turn.actions import ACTIONS
from neotroops.skirmish.turn.actions.attacks import Attack
from neotroops.skirmish.turn.actions.base import Proposal
from neotroops.skirmish.turn.board import Intent
from neotroops.skirmish.turn.destinations import Destination, destination, path_to
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.terrain import inside
from neotroops.skirmish.world.units import Contact, Unit, as_unit

_MOST_LISTED = 48
# A reaction may change an action to the other of its pair.
_ALIKE = ({"attack", "aim"}, {"wait", "move"})


class Known(NamedTuple):
    """The part of a side's view that orders are checked against. The `units` are under their names as compared."""

    field: Field
    rules: Ruleset
    objectives: Sequence[Objective]
    units: Mapping[str, Unit | Contact]
    enemies: Sequence[Contact]

    def destination(self, unit: Unit, to: Point | str, prefer: str = "") -> Destination:
        return destination(self.field, unit, to, self.units, self.rules.attacks.melee_reach, prefer=prefer)


class NoSuchTargetError(UnknownNameError, IllegalActionError):
    """One error for a hidden unit and for none at all, so that not even its class tells them apart."""


def by_unit(battle: Battle, orders: Iterable[Order]) -> dict[int, Order]:
    if not isinstance(orders, Iterable):
        raise refusal("orders", "a list of Order", orders)
    found: dict[int, Order] = {}
    for order in orders:
        index = ordered_unit(battle, instance("orders", order, Order).unit)
        if index in found:
            raise IllegalActionError(f"{order.unit} has two orders; one order can both move (`to`) and act")
        found[index] = order
    return found


def ordered_unit(battle: Battle, name: str) -> int:
    """A unit's place in the list."""
    if not isinstance(name, str) or (index := index_of(battle.scenario).places.get(normal(name))) is None:
        raise UnknownNameError(f"unknown unit {shown(name)}{_suggestion(name, seen_by_all(battle))}")
    return index


def seen_by_all(battle: Battle) -> list[str]:
    """The units that an error may name, when anybody could be reading it."""
    return [unit.name for unit in battle.units if len(unit.seen_by) == len(battle.sides) - 1]


def check_able(unit: Unit, order: Order) -> None:
    if unit.status != "present":
        why = "it has not arrived" if unit.status == "waiting" else f"it has been {unit.status}"
    elif unit.active and (unit.entity.can_act or ACTIONS[order.action].while_burning):
        return
    else:
        why = "it is a captive until a friend is within reach" if unit.captive else why_idle(unit.entity)
    raise IllegalActionError(f"{unit.name} cannot {order.action}: {why}")


def checked(known: Known, unit: Unit, order: Order) -> Intent:
    """Check an order. The intent's copy spells each name as the scenario does, and its `targets` are not yet set."""
    check_able(unit, order)
    targets = [_target(known, unit, name, order) for name in order.targets]
    names = tuple([target.name for target in targets])
    door = order.door and choose("door", order.door, known.field.doors)
    path, to = route_of(known, unit, order)
    if (order.unit, order.targets, order.door, order.to) != (unit.name, names, door, to):
        target = names if len(names) > 1 else (*names, None)[0]
        order = unchecked_copy(order, unit=unit.name, target=target, door=door, to=to)
    if order.drugs or order.action == "drugs":
        check_dose(unit.entity)
    proposal = Proposal(known.objectives, known.field, known.rules, unit, order, (unit.at, *path)[-1], targets)
    return Intent(order, path, (), ACTIONS[order.action].check(proposal))


def route_of(known: Known, unit: Unit, order: Order) -> tuple[tuple[Point, ...], Point | str | None]:
    """The path that an order's move takes this turn, and its `to` as the scenario spells it."""
    to = order.to
    if to is None or to == unit.at:
        return (), to
    if not (metres := unit.entity.run if order.action == "run" else unit.entity.move):
        raise IllegalActionError(f"{unit.name} has no {'' if order.action == 'run' else 'combat '}move")
    prefer = ""
    if isinstance(to, str):
        prefer = "door" if normal(to) == normal(order.door or "") else ""
        prefer = "unit" if normal(to) in map(normal, order.targets) else prefer
    goal = known.destination(unit, to, prefer)
    if (path := path_to(known.field, unit, goal, metres)) is None:
        why = "walls are in the way" if inside(known.field.bounds, goal.places[0]) else "it is out of bounds"
        raise IllegalActionError(f"{unit.name} has no way to {goal.name or list(to)}: {why}")
    return path, goal.name or to


def keeps_to(declared: Order, revised: Order, unit: Unit) -> bool:
    """Whether a reaction changes no more than target and path."""
    same_action = revised.action == declared.action or {revised.action, declared.action} in _ALIKE
    if not same_action or revised.drugs != declared.drugs or normal(revised.item or "") != normal(declared.item or ""):
        return False
    same_names = [*map(normal, revised.weapons)] == [*map(normal, declared.weapons)]
    if (same_names and revised.warhead == declared.warhead) or not isinstance(ACTIONS[declared.action], Attack):
        return same_names
    try:
        first, second = ([ready_weapon(unit.entity, w, it.warhead) for w in it.weapons] for it in (declared, revised))
    except (IllegalActionError, UnknownNameError):
        return False
    return first == second


def _target(known: Known, unit: Unit, name: str, order: Order) -> Unit:
    action, found = ACTIONS[order.action], known.units.get(normal(name))
    for_friends, refused = action.on_itself or action.on_the_dead, f"{unit.name} cannot {order.action}"
    if found is None:
        friends = (it for it in known.units.values() if it.side == unit.side and it is not unit)
        others = [it.name for it in (friends if for_friends else known.enemies)]
        listed = ", ".join(others[:_MOST_LISTED]) + (", ..." if len(others) > _MOST_LISTED else "")
        some, none = ("its friends", "it is alone") if for_friends else ("in view", "no enemy is in view")
        hint = f"{_suggestion(name, others)} ({f'{some}: {listed}' if others else none})"
        raise NoSuchTargetError(f"{refused} {name}: its side does not see any such unit{hint}")
    target = found if isinstance(found, Unit) else as_unit(found)
    if not (target.entity.alive or action.on_the_dead):
        raise IllegalActionError(f"{refused} {target.name}: it is dead, or fallen and out of sight")
    if target.captive and not for_friends:
        raise IllegalActionError(f"{refused} {target.name}: a captive is no target")
    if target is unit and not action.on_itself:
        raise IllegalActionError(f"{refused} {action.wording.get('target', '{}').format('itself')}")
    return target


def _suggestion(name: object, known: list[str]) -> str:
    spellings = {normal(it): it for it in known}
    close = get_close_matches(normal(str(name)[:200]), spellings, n=1, cutoff=0.8)
    return f"; did you mean {spellings[close[0]]!r}?" if close else ""
