"""Refuses orders that cannot be carried out, before any dice are used."""

from collections.abc import Iterable, Sequence

from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import changed
from neotroops.model.catalogue import Weapon
from neotroops.rules.combat.ammo import ready_weapon
from neotroops.rules.combat.drugs import check_dose
from neotroops.rules.combat.planning import why_idle
from neotroops.skirmish.turn.actions import ACTIONS
from neotroops.skirmish.turn.actions.base import Proposal
from neotroops.skirmish.world.battle import Battle, place_of
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import Unit

_ABSENT = {"waiting": "it has not arrived", "extracted": "it has been extracted"}


def checked_orders(battle: Battle, orders: Iterable[Order]) -> dict[int, Order]:
    """The orders by unit index, in the order of the units, so that the order of the list changes no dice."""
    if battle.outcome is not None:
        raise IllegalActionError(f"the battle is over. {battle.outcome}")
    if not isinstance(orders, Iterable):
        raise refusal("orders", "a list of Order", orders)
    by_unit: dict[int, Order] = {}
    for order in orders:
        index = place_of(battle, instance("orders", order, Order).unit)
        if index in by_unit:
            raise IllegalActionError(f"{order.unit} has two orders; one order can both move (`to`) and act")
        by_unit[index] = checked_order(battle, battle.units, index, order)
    return dict(sorted(by_unit.items()))


def checked_order(battle: Battle, units: Sequence[Unit], index: int, order: Order) -> Order:
    """The order with its target spelled as the scenario does. `units` are as the side sees them at this step."""
    unit = units[index]
    entity, action = unit.entity, order.action
    if not unit.active or not (entity.can_act or ACTIONS[action].while_burning):
        raise IllegalActionError(f"{unit.name} cannot {action}: {_ABSENT.get(unit.status) or why_idle(entity)}")
    end = unit.at
    if order.to is not None and order.to != unit.at:
        if not pace(unit, order):
            raise IllegalActionError(f"{unit.name} has no {'' if action == 'run' else 'combat '}move")
        if battle.scenario.field.route(unit.at, order.to) is None:
            raise IllegalActionError(f"{unit.name} has no way to {list(order.to)}: walls are in the way")
        end = (unit.at, *battle.scenario.field.walk(unit.at, order.to, pace(unit, order)))[-1]
    target = None if order.target is None else _target(unit, units[place_of(battle, order.target)], action)
    if order.drugs or action == "drugs":
        check_dose(entity)
    ACTIONS[action].check(Proposal(battle, unit, order, end, target))
    return order if target is None or order.target == target.name else changed(order, target=target.name)


def pace(unit: Unit, order: Order) -> float:
    return unit.entity.run if order.action == "run" else unit.entity.move


def _target(unit: Unit, target: Unit, action: str) -> Unit:
    if target.side != unit.side and unit.side not in target.seen_by:
        raise IllegalActionError(f"{unit.name} cannot {action} {target.name}: its side does not see any such unit")
    if target.status != "present" or not target.entity.alive:
        raise IllegalActionError(f"{unit.name} cannot {action} {target.name}: it is dead or not on the field")
    if target.name == unit.name and not ACTIONS[action].on_itself:
        raise IllegalActionError(f"{unit.name} cannot {action} itself")
    return target


def switching(unit: Unit, weapon: Weapon) -> bool:
    """A vehicle's weapons are all mounted and ready."""
    return unit.entity.kind != "vehicle" and unit.last_weapon not in (None, weapon.name)


def keeps_to(declared: Order, revised: Order, unit: Unit) -> bool:
    """Whether a reaction changes no more than target and path."""
    same_action = revised.action == declared.action or {revised.action, declared.action} == {"attack", "aim"}
    if not same_action or revised.drugs != declared.drugs:
        return False
    if (revised.weapons, revised.warhead) == (declared.weapons, declared.warhead):
        return True
    if not ACTIONS[declared.action].fires:
        return False
    first, second = ([ready_weapon(unit.entity, name, it.warhead) for name in it.weapons] for it in (declared, revised))
    return first == second
