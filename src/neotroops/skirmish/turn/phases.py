"""The start of a battle, and one turn of it."""

from collections.abc import Iterable

from neotroops.chance.dice import Dice
from neotroops.chance.recording import ScriptedDice
from neotroops.common.checks import instance, refusal
from neotroops.common.value import changed
from neotroops.rules.combat.drugs import use_drugs
from neotroops.rules.combat.turn_end import end_turn
from neotroops.skirmish.turn import endings, sighting, strikes
from neotroops.skirmish.turn.actions import ACTIONS
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.knowledge import Tactics
from neotroops.skirmish.turn.legality import checked_orders
from neotroops.skirmish.turn.moving import move_all
from neotroops.skirmish.turn.shooting import shoot_all
from neotroops.skirmish.world.battle import Battle, Side
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Scenario


def start(scenario: Scenario) -> Battle:
    """The battle before its first turn. It takes no dice."""
    instance("scenario", scenario, Scenario)
    units = [changed(unit, status="waiting") if unit.arrives else unit for unit in scenario.units]
    battle = Battle(scenario, units, [Side(side, 0 if scenario.alarm else None) for side in scenario.sides])
    board = Board(battle, 0, {}, ScriptedDice(()))
    return _closed(board)


def step(battle: Battle, orders: Iterable[Order], *, react: Tactics | None = None, dice: Dice) -> Battle:
    """Play one turn. A unit without an order waits, and a bad order is refused before any dice are used.

    `react(view, unit)` is asked for each varan once the others have moved, and then for each enhanced unit. It may
    return `view.declared` with another target or path, or None.

    Dice, each in the order of the units: drugs; every attack with its scatter; the damage and blasts of each;
    burning; a hack; spotting.
    """
    instance("dice", dice, Dice)
    if react is not None and not callable(react):
        raise refusal("react", "a function of a view and a unit", react)
    board = Board(battle, instance("battle", battle, Battle).turn + 1, checked_orders(battle, orders), dice)
    move_all(board, react)
    for index, order in board.orders.items():
        ACTIONS[order.action].after_move(board, index)
        if order.drugs or order.action == "drugs":
            board.set_entity(index, use_drugs(board.units[index].entity, dice=board.dice, rules=board.rules))
            board.regroup()
    for index, unit in enumerate(board.units):
        if unit.tracking:
            board.change(index, tracking=None)
        if unit.active:
            ACTIONS[board.action(index)].with_attacks(board, index)
    emitted = shoot_all(board)
    strikes.land_all(board)
    _close_turns(board)
    for index, order in board.orders.items():
        if board.units[index].active:
            ACTIONS[order.action].at_close(board, index)
    endings.pursue(board)
    board.regroup()
    sighting.spot_the_hidden(board, emitted)
    return _closed(board)


def _close_turns(board: Board) -> None:
    """Every turn closes before any blast from a fire spreads, so that nobody's place in the list matters."""
    clouds = []
    for index, unit in enumerate(board.units):
        if unit.status == "present" and unit.entity.alive:
            hands, foam = min(board.helpers[index], 1_000), min(board.extinguishers[index], 1_000)
            after = end_turn(unit.entity, helpers=hands, extinguishers=foam, dice=board.dice, rules=board.rules)
            clouds += strikes.keep_damage(board, index, after)
    strikes.spread(board, clouds)
    strikes.come_down(board)


def _closed(board: Board) -> Battle:
    sighting.take_stock(board)
    if endings.arrive(board):
        board.regroup()
        sighting.take_stock(board)
    outcome = endings.outcome(board)
    if outcome is not None:
        board.dice.note("{outcome}", kind="outcome", outcome=outcome, winner=outcome.winner, reason=outcome.reason)
    return changed(board.frozen(), outcome=outcome)
