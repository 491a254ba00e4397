"""Refuses orders that cannot be carried out, before any dice are used, and by what their side knows."""

from collections.abc import Iterable
from difflib import get_close_matches

from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError, UnknownNameError
from neotroops.common.names import choose, normal, shown
from neotroops.common.value import unchecked_copy
from neotroops.rules.combat.ammo import ready_weapon
from neotroops.rules.combat.drugs import check_dose
from neotroops.rules.combat.planning import why_idle
from neotroops.skirmish.turn.actions import ACTIONS
from neotroops.skirmish.turn.actions.attacks import Attack
from neotroops.skirmish.turn.actions.base import Proposal
from neotroops.skirmish.turn.board import Intent, reacts
from neotroops.skirmish.world.battle import Battle, known_field
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.terrain import inside
from neotroops.skirmish.world.units import Unit

_ABSENT = {"waiting": "it has not arrived", "extracted": "it has been extracted"}
_MOST_LISTED = 48


class NoSuchTargetError(UnknownNameError, IllegalActionError):
    """One error for a hidden unit and for none at all, so that not even its class tells them apart."""


def check_not_over(battle: Battle) -> None:
    if battle.outcome is not None:
        raise IllegalActionError(f"the battle is over. {battle.outcome}")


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
    """A unit's place. Anybody may be asking, so the error suggests only units that every side sees."""
    if (index := _find(battle, name)) is None:
        in_view = [unit.name for unit in battle.units if len(unit.seen_by) == len(battle.sides) - 1]
        raise UnknownNameError(f"unknown unit {shown(name)}{_slip(name, in_view)}")
    return index


def intent_of(battle: Battle, index: int, order: Order) -> Intent:
    """Check an order. The intent's copy spells every name as the scenario does."""
    unit, action = battle.units[index], ACTIONS[order.action]
    entity, field = unit.entity, known_field(battle, unit.side)
    if not unit.active or not (entity.can_act or action.while_burning):
        raise IllegalActionError(f"{unit.name} cannot {order.action}: {_ABSENT.get(unit.status) or why_idle(entity)}")
    path = () if order.to is None or order.to == unit.at else _path(field, unit, order, order.to)
    places = tuple([_target(battle, unit, name, order) for name in order.targets])
    targets = [battle.units[place] for place in places]
    if order.unit != unit.name or order.door or (targets and order.targets != tuple([it.name for it in targets])):
        order = _respelled(order, unit, targets, field)
    if order.drugs or order.action == "drugs":
        check_dose(entity)
    rules, end = index_of(battle.scenario).rules, path[-1] if path else unit.at
    return Intent(order, path, places, action.check(Proposal(battle, field, rules, unit, order, end, targets)))


def revised_intent(battle: Battle, index: int, declared: Order, revised: Order) -> Intent:
    """Check a reaction. In the `battle` the others have moved, and the unit has not."""
    unit = battle.units[index]
    if not reacts(unit):
        raise IllegalActionError(f"{unit.name} cannot change its order: only varans and enhanced units react")
    if not keeps_to(declared, revised, unit):
        raise IllegalActionError(f"{unit.name} may change its target and path, but not its action or weapon")
    return intent_of(battle, index, revised)


def keeps_to(declared: Order, revised: Order, unit: Unit) -> bool:
    """Whether a reaction changes no more than target and path."""
    same_action = revised.action == declared.action or {revised.action, declared.action} == {"attack", "aim"}
    if not same_action or revised.drugs != declared.drugs or normal(revised.item or "") != normal(declared.item or ""):
        return False
    if (revised.weapons, revised.warhead) == (declared.weapons, declared.warhead):
        return True
    if not isinstance(ACTIONS[declared.action], Attack):
        return [*map(normal, revised.weapons)] == [*map(normal, declared.weapons)]
    try:
        first, second = ([ready_weapon(unit.entity, w, it.warhead) for w in it.weapons] for it in (declared, revised))
    except IllegalActionError:
        return False
    return first == second


def pace(unit: Unit, order: Order) -> float:
    return unit.entity.run if order.action == "run" else unit.entity.move


def _path(field: Field, unit: Unit, order: Order, goal: Point) -> tuple[Point, ...]:
    if not (metres := pace(unit, order)):
        raise IllegalActionError(f"{unit.name} has no {'' if order.action == 'run' else 'combat '}move")
    path = field.walk(unit.at, goal, metres, by=unit)
    if not path and field.route(unit.at, goal, by=unit) is None:
        why = "walls are in the way" if inside(field.bounds, goal) else "it is out of bounds"
        if way := field.route(unit.at, goal, by=unit, opening=True):
            why = f"the door {next(it for it in field.doors_on(unit.at, way) if field.doors[it].closed)} is in the way"
        raise IllegalActionError(f"{unit.name} has no way to {list(goal)}: {why}")
    return path


def _find(battle: Battle, name: object) -> int | None:
    places = index_of(battle.scenario).places
    if not isinstance(name, str):
        return None
    return places[name] if name in places else places.get(normal(name))


def _target(battle: Battle, unit: Unit, name: str, order: Order) -> int:
    index, action = _find(battle, name), ACTIONS[order.action]
    if index is None or not _known(target := battle.units[index], unit.side):
        others = [it.name for it in battle.units if _known(it, unit.side) and it.active and it is not unit]
        listed = ", ".join(others[:_MOST_LISTED]) + (", ..." if len(others) > _MOST_LISTED else "")
        reason = f"its side does not see any such unit{_slip(name, others)}" + (
            f" (in view: {listed})" if others else ""
        )
        raise NoSuchTargetError(f"{unit.name} cannot {order.action} {name}: {reason}")
    if target.status != "present" or not (target.entity.alive or action.on_the_dead):
        raise IllegalActionError(f"{unit.name} cannot {order.action} {target.name}: it is dead or not on the field")
    if target is unit and not action.on_itself:
        itself = action.wording.get("target", "{}").format("itself")
        raise IllegalActionError(f"{unit.name} cannot {order.action} {itself}")
    return index


def _known(unit: Unit, side: str) -> bool:
    return unit.side == side or side in unit.seen_by


def _slip(name: object, known: list[str]) -> str:
    spellings = {normal(it): it for it in known}
    close = get_close_matches(normal(str(name)[:200]), spellings, n=1, cutoff=0.8)
    return f"; did you mean {spellings[close[0]]!r}?" if close else ""


def _respelled(order: Order, unit: Unit, targets: list[Unit], field: Field) -> Order:
    names = tuple(target.name for target in targets)
    door = order.door and choose("door", order.door, field.doors)
    return unchecked_copy(order, unit=unit.name, target=names if len(names) > 1 else (*names, None)[0], door=door)
