"""Prepares a saved scenario, battle or paused turn for loading, whatever its version."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from neotroops.common.errors import InvalidValueError
from neotroops.common.value import unchecked_copy
from neotroops.files.migrating import each, edited, get
from neotroops.files.structuring import structure
from neotroops.model import migrating
from neotroops.model.entity import Entity
from neotroops.model.ruleset import STANDARD, Ruleset
from neotroops.rules.converting import in_force
from neotroops.skirmish.table.advice import can_order
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.terrain import Zone, inside


def scenario(data: Any, version: int) -> Any:
    with suppress(InvalidValueError):
        data = edited(data, "rules", lambda it: it and structure(migrating.ruleset(it, version), Ruleset))
        data = _with_entities(data, get(data, "rules"), version)
        return _round_its_objectives(data) if version < 3 else data
    return data


def battle(data: Any, version: int) -> Any:
    """In an old save, searches start again, and each side has seen the rooms that it can see now."""
    data = edited(data, "scenario", partial(scenario, version=version))
    with suppress(InvalidValueError):
        data = _with_entities(data, get(get(data, "scenario"), "rules"), version)
        if version < 3:
            restarted = each(lambda side: edited(edited(side, "looked", lambda _: ""), "searched", lambda _: 0))
            saved = structure(edited(data, "sides", restarted), Battle)
            return unchecked_copy(saved, sides=saved.updated(doors=saved.doors).sides)
    return data


def turn(data: Any, version: int) -> Any:
    """An old order that the rules now refuse, such as a move through a narrow gap, does as much as it still can."""
    data = edited(data, "battle", partial(battle, version=version))
    with suppress(InvalidValueError):
        if version < 3 and isinstance(began := get(data, "battle"), Battle):
            return edited(data, "orders", each(lambda it: _allowed(began, structure(it, Order))))
    return data


def _allowed(began: Battle, order: Order) -> Order:
    def lesser() -> Iterator[Order]:
        yield order
        if order.to:
            with suppress(InvalidValueError):
                yield order.updated(to=None)
            yield Order(order.unit, "move", to=order.to, drugs=order.drugs)
        yield Order(order.unit, drugs=order.drugs)

    return next((it for it in lesser() if can_order(began, it)), order)


def _with_entities(data: Any, rules: Any, version: int) -> Any:
    """Entities are saved without the amendments of their rules, since the scenario holds those rules whole."""
    rules = rules if isinstance(rules, Ruleset) else STANDARD
    recorded = rules.house_rules

    def prepared(saved: Any) -> Any:
        saved = migrating.entity(saved, version, rules)
        if recorded is None or not isinstance(saved, Mapping):
            return saved
        if get(saved, "house_rules"):
            return edited(saved, "house_rules", lambda _: recorded)
        entity = structure(saved, Entity)
        # Version 2 let a varan play under rules that forbid its build. It stays as it is.
        with suppress(InvalidValueError):
            return in_force(rules, entity)[1]
        return entity.updated(house_rules=recorded)

    return edited(data, "units", each(lambda unit: edited(unit, "entity", prepared)))


def _round_its_objectives(data: Any) -> Any:
    """Version 2 allowed an objective in a zone that lies outside the bounds, so the bounds grow to reach it."""
    zones, objectives = get(data, "zones"), get(data, "objectives")
    bounds = structure({"bounds": get(data, "bounds")}, Field).bounds
    if bounds is None or not isinstance(objectives, list):
        return data
    corners = list(bounds)
    for saved in filter(None, (get(zones, str(get(it, "zone"))) for it in objectives)):
        zone = structure(saved, Zone)
        (x, y), ((left, bottom), (right, top)) = zone.at, bounds
        if not inside(bounds, zone.at) and not zone.contains((min(max(x, left), right), min(max(y, bottom), top))):
            corners.append(zone.at)
    xs, ys = zip(*corners, strict=True)
    return edited(data, "bounds", lambda _: ((min(xs), min(ys)), (max(xs), max(ys))))
