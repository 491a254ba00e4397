"""Sharing out what is left, so that a varan whose guns are spent has one for the next fight."""

from collections.abc import Iterator
from contextlib import suppress

from .care import beside, can_work, has_time
from .plane import Point
from .public import Entity, IllegalActionError, Order, ScriptedDice, Unit, View, move_ammo, move_slot

# A transfer takes up to a minute, and is worth it only with so many seconds left.
_WORTHWHILE = 180


def supply(view: View, unit: Unit) -> Order | None:
    """The unit's part in a transfer, if it has one. None is made with an enemy about."""
    if view.enemies or view.leads or not unit.entity.build or not has_time(view, _WORTHWHILE):
        return None
    order, to = view.shared(_transfer)
    if order is None or unit.name not in (order.unit, order.target):
        return None
    giving, slow = unit.name == order.unit, order.action != "hand over"
    if slow and unit.entity.cloaked:
        return Order(unit.name, "uncloak", to=to if giving else None)
    if giving and to:
        return Order(unit.name, "move", to=to) if slow else order.updated(to=to)
    cloaked = slow and any(it.name == order.target and it.entity.cloaked for it in view.friends)
    return order if giving and not cloaked else Order(unit.name)


def _fitted(entity: Entity) -> dict[str, bool]:
    """The guns in its slots, and whether each could fire or is worth mending."""
    return {
        name: bool(state.pieces) and entity.ammo(name) != 0
        for name, (item, state) in entity.equipment.items()
        if item.kind == "weapon" and item.weapon and item.weapon.mount == "slot" and item.weapon.range
    }


def _guns(entity: Entity) -> list[str]:
    return [name for name, usable in _fitted(entity).items() if usable]


def _transfer(view: View) -> tuple[Order | None, Point | None]:
    """The next transfer, and where its giver has yet to go."""
    varans = [it for it in view.friends if it.entity.build and can_work(it.entity) and it.entity.can_act]
    for needy in [it for it in varans if {*_fitted(it.entity).values()} == {False}]:
        for giver in varans:
            if _guns(giver.entity) and (spot := beside(view, giver, needy)):
                for order in _gifts(view, giver, needy):
                    return order, None if spot == giver.at else spot
    return None, None


def _gifts(view: View, giver: Unit, needy: Unit) -> Iterator[Order]:
    """Ammo for an empty gun, or else a spare gun, or else a warhead for one who has none. The giver keeps a gun."""
    ours, theirs = (it.entity.with_condition(cloak_off=it.entity.cloak) for it in (giver, needy))
    for name in reversed(ours.equipment):
        with suppress(IllegalActionError, LookupError):
            done = move_ammo(ours, name, theirs, dice=ScriptedDice([1]), rules=view.rules)
            if _guns(done.giver) and _guns(done.receiver):
                yield Order(giver.name, "move ammo", target=needy.name, item=name)
    for name in _guns(ours)[:0:-1]:
        for spent in (None, *_fitted(theirs)):
            with suppress(IllegalActionError):
                done = move_slot(ours, name, theirs, replacing=spent, dice=ScriptedDice([1]), rules=view.rules)
                if _guns(done.receiver):
                    yield Order(giver.name, "move slot", target=needy.name, item=name, replacing=spent)
    if not any(_warheads(theirs)):
        yield from (Order(giver.name, "hand over", target=needy.name, item=it) for it in _warheads(ours))


def _warheads(entity: Entity) -> Iterator[str]:
    stocks = entity.equipment.values()
    return (it.name for it, state in stocks if it.form in ("grenade", "charge") and state.ready and not it.loaded)
