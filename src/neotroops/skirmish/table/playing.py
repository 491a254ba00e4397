"""Whole battles, with orders from tactics."""

from collections.abc import Iterator, Mapping
from functools import partial

from neotroops.chance.dice import Dice
from neotroops.common.catalog import look_up
from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import normal
from neotroops.skirmish.tactics import SHIPPED
from neotroops.skirmish.turn.knowledge import Briefing, Tactics, View
from neotroops.skirmish.turn.legality import keeps_to
from neotroops.skirmish.turn.phases import start, step
from neotroops.skirmish.world.battle import Battle, place_of
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Scenario, index_of, spellings
from neotroops.skirmish.world.units import Unit

OwnTactics = Tactics | Mapping[str, Tactics] | None


def play(scenario: Scenario | Battle, *, tactics: OwnTactics = None, dice: Dice) -> Battle:
    """Play a scenario, or the rest of a battle, to its end.

    Tactics are functions `(view, unit) -> Order | None`. `tactics` gives your own: one for everybody, or a mapping
    from the names of units or sides. They are asked again for a unit that can react, with `view.declared` set; if
    they then want another action or weapon, the declared order stands.
    """
    battle, chosen = _begun(scenario, tactics)
    return instance("dice", dice, Dice).until(_next_turn, battle, _finished, (chosen,))


def turns(scenario: Scenario | Battle, *, tactics: OwnTactics = None, dice: Dice) -> Iterator[Battle]:
    """As `play`, giving the battle after each turn."""
    return _turns(*_begun(scenario, tactics), instance("dice", dice, Dice))


def _turns(battle: Battle, chosen: tuple[Tactics, ...], dice: Dice) -> Iterator[Battle]:
    while not battle.finished:
        battle = _next_turn(battle, chosen, dice=dice)
        yield battle


def _begun(scenario: Scenario | Battle, tactics: OwnTactics) -> tuple[Battle, tuple[Tactics, ...]]:
    battle = scenario if isinstance(scenario, Battle) else start(scenario)
    return battle, tactics_by_unit(battle.scenario, tactics)


def tactics_by_unit(scenario: Scenario, tactics: OwnTactics) -> tuple[Tactics, ...]:
    given = (
        tactics if isinstance(tactics, Mapping) else {} if tactics is None else dict.fromkeys(scenario.sides, tactics)
    )
    own, known = {}, spellings([*scenario.sides, *(unit.name for unit in scenario.units)] if given else ())
    for name, function in given.items():
        if not callable(function):
            raise refusal("tactics", "a function of a view and a unit", function)
        own[normal(look_up("unit or side", name, known))] = function
    return tuple(
        own.get(normal(unit.name))
        or own.get(normal(unit.side))
        or SHIPPED[unit.tactics or ("pursue objectives" if index_of(scenario).missions[unit.side] else "advance")]
        for unit in scenario.units
    )


def _finished(battle: Battle) -> bool:
    return battle.outcome is not None


def _next_turn(battle: Battle, chosen: tuple[Tactics, ...], *, dice: Dice) -> Battle:
    briefings = {side.name: Briefing(battle, side.name) for side in battle.sides}
    orders = []
    for index, unit in enumerate(battle.units):
        if unit.active:
            if (order := briefings[unit.side].ask(chosen[index], unit.name)) is not None:
                if place_of(battle, instance("the result of tactics", order, Order).unit) != index:
                    raise IllegalActionError(f"the tactics of {unit.name} gave an order for {order.unit}")
                # Tactics need not know that a creature on fire can only run.
                if unit.entity.can_act or order.action in ("move", "run"):
                    orders.append(order)
            briefings[unit.side].heed(unit.name, order)
    return step(battle, orders, react=partial(_reaction, battle, chosen), dice=dice)


def _reaction(battle: Battle, chosen: tuple[Tactics, ...], view: View, unit: Unit) -> Order | None:
    revised = chosen[place_of(battle, unit.name)](view, unit)
    if isinstance(revised, Order) and view.declared and not keeps_to(view.declared, revised, unit):
        return None
    return revised
