"""Refuses orders that cannot be carried out, before any dice are used."""

from collections.abc import Iterable, Sequence

from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import changed
from neotroops.model.catalogue import Weapon
from neotroops.rules.combat.ammo import ready_weapon
from neotroops.rules.combat.attacks import plan_together
from neotroops.rules.combat.drugs import check_dose
from neotroops.rules.combat.planning import AttackOptions, plan_attack, why_idle
from neotroops.rules.combat.signatures import shut_down
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import FIRING, Order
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
        index = battle._place(instance("orders", order, Order).unit)
        if index in by_unit:
            raise IllegalActionError(f"{order.unit} has two orders; one order can both move (`to`) and act")
        by_unit[index] = checked_order(battle, battle.units, index, order)
    return dict(sorted(by_unit.items()))


def checked_order(battle: Battle, units: Sequence[Unit], index: int, order: Order) -> Order:
    """The order with its target spelled as the scenario does. `units` are as the side sees them at this step."""
    unit = units[index]
    entity, action = unit.entity, order.action
    if not unit.active or not (entity.can_act or action in ("wait", "move", "run")):
        raise IllegalActionError(f"{unit.name} cannot {action}: {_ABSENT.get(unit.status) or why_idle(entity)}")
    end = unit.at
    if order.to is not None and order.to != unit.at:
        if not pace(unit, order):
            raise IllegalActionError(f"{unit.name} has no {'' if action == 'run' else 'combat '}move")
        if battle.scenario.field.route(unit.at, order.to) is None:
            raise IllegalActionError(f"{unit.name} has no way to {list(order.to)}: walls are in the way")
        end = (unit.at, *battle.scenario.field.walk(unit.at, order.to, pace(unit, order)))[-1]
    target = None if order.target is None else _target(unit, units[battle._place(order.target)], action)
    if order.drugs or action == "drugs":
        check_dose(entity)
    if action in FIRING or action == "track":
        _check_weapons(battle, unit, order, end, target)
    elif action in ("shut down", "start up"):
        for weapon in order.weapons:
            shut_down(entity, weapon)
    elif action in ("hack", "extract"):
        _check_objective(battle, unit, action, end)
    elif action == "extinguish" and not (target or unit).entity.condition.burning:
        raise IllegalActionError(f"{(target or unit).name} is not on fire")
    return order if target is None or order.target == target.name else changed(order, target=target.name)


def pace(unit: Unit, order: Order) -> float:
    return unit.entity.run if order.action == "run" else unit.entity.move


def _target(unit: Unit, target: Unit, action: str) -> Unit:
    if target.side != unit.side and unit.side not in target.seen_by:
        raise IllegalActionError(f"{unit.name} cannot {action} {target.name}: its side does not see any such unit")
    if target.status != "present" or not target.entity.alive:
        raise IllegalActionError(f"{unit.name} cannot {action} {target.name}: it is dead or not on the field")
    if target.name == unit.name and action != "extinguish":
        raise IllegalActionError(f"{unit.name} cannot {action} itself")
    return target


def _check_weapons(battle: Battle, unit: Unit, order: Order, end: Point, target: Unit | None) -> None:
    rules, entity = battle.scenario._rules, unit.entity
    # A target may yet come closer, so only a shot that is sure to be out of range is refused.
    metres, defender = 0.0, None if order.at else entity
    if target is not None:
        metres, defender = max(0, distance(end, target.at) - max(target.entity.move, target.entity.run)), target.entity
    elif order.at is not None:
        metres = distance(end, order.at)
        if not battle.scenario.field.in_sight(end, order.at):
            raise IllegalActionError(f"{unit.name} will not see {list(order.at)}: a wall is in the way")
    if order.action == "track":
        for weapon in order.weapons:
            plan_attack(entity, weapon, defender, distance=0, tracked=True, rules=rules)
        return
    options = options_of(order)
    for plan in plan_together(entity, [(weapon, defender, metres, options) for weapon in order.weapons], rules):
        used = plan.weapon
        if (order.action == "throw" and not used.thrown) or (order.action == "plant" and not is_planted(used)):
            raise IllegalActionError(f"{unit.name} cannot {order.action} the {used.name}; attack with it")
        if used.melee and target is not None and target.entity.flies and not entity.flies:
            raise IllegalActionError(f"{unit.name} cannot reach {target.name} in melee: it flies")


def is_planted(weapon: Weapon) -> bool:
    return weapon.melee and not weapon.hit


def switching(unit: Unit, weapon: Weapon) -> bool:
    """A vehicle's weapons are all mounted and ready."""
    return unit.entity.kind != "vehicle" and unit.last_weapon not in (None, weapon.name)


def options_of(order: Order) -> AttackOptions:
    aimed = order.action == "aim"
    return {
        "shots": order.shots,
        "aimed": aimed,
        "warhead": order.warhead,
        "cover": order.cover,
        "modifiers": order.modifiers,
    }


def _check_objective(battle: Battle, unit: Unit, action: str, end: Point) -> None:
    objective = battle.objective(unit.side)
    if objective is None or objective.kind != action or objective.zone is None:
        raise IllegalActionError(f"{unit.name} cannot {action}: its side's next objective is {objective or 'none'}")
    if not battle.scenario.zones[objective.zone].contains(end):
        raise IllegalActionError(f"{unit.name} cannot {action}: it will not be in the zone {objective.zone}")
    if action == "hack" and not unit.can_hack:
        raise IllegalActionError(f"{unit.name} cannot hack: it has no working computer")


def keeps_to(declared: Order, revised: Order, unit: Unit) -> bool:
    """Whether a reaction changes no more than target and path."""
    same_action = revised.action == declared.action or {revised.action, declared.action} == {"attack", "aim"}
    if not same_action or revised.drugs != declared.drugs:
        return False
    if (revised.weapons, revised.warhead) == (declared.weapons, declared.warhead):
        return True
    if declared.action not in FIRING:
        return False
    first, second = ([ready_weapon(unit.entity, name, it.warhead) for name in it.weapons] for it in (declared, revised))
    return first == second
