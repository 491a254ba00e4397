"""The start of a battle, and the phases of one turn in their order."""

from collections.abc import Mapping

from neotroops.chance.dice import Dice
from neotroops.chance.recording import ScriptedDice
from neotroops.common.checks import instance
from neotroops.common.value import unchecked_copy
from neotroops.rules.combat.drugs import use_drugs
from neotroops.rules.combat.turn_end import close_turn
from neotroops.rules.varans.passing_time import worn_off
from neotroops.skirmish.turn import endings, sighting, stealth, strikes
from neotroops.skirmish.turn.actions import ACTIONS
from neotroops.skirmish.turn.actions.doors import swing, try_handles
from neotroops.skirmish.turn.board import Board, Intent
from neotroops.skirmish.turn.moving import Reaction, move_all
from neotroops.skirmish.turn.reserves import arrive
from neotroops.skirmish.turn.script import run_triggers
from neotroops.skirmish.turn.shooting import shoot_all
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.sides import Side
from neotroops.skirmish.world.spreading import spread_out


def start(scenario: Scenario, *, dice: Dice | None = None) -> Battle:
    """The battle before its first turn.

    With `dice`, each unit that has a `spread` rolls one die for its place. Without them, all start as written.
    """
    instance("scenario", scenario, Scenario)
    placed = scenario.units if dice is None else spread_out(scenario, instance("dice", dice, Dice))
    units = tuple([unchecked_copy(unit, status="waiting" if unit.arrives else "present") for unit in placed])
    battle = Battle(scenario, units, [Side(side, 0 if scenario.alarm else None) for side in scenario.sides])
    sighting.take_stock(board := Board(battle, 0, {}, ScriptedDice(())))
    return closed(board)


def play_turn(
    battle: Battle, intents: Mapping[int, Intent], revised: Mapping[int, Intent], react: Reaction | None, dice: Dice
) -> Battle:
    # In the order of the units, so that the order in which they were given changes no dice.
    board = Board(battle, battle.turn + 1, {index: intents[index] for index in sorted(intents)}, dice)
    sightings = sighting.Sightings(board) if dice.recording else None
    try:
        move_all(board, revised, react)
        _get_ready(board)
        if sightings:
            sightings.report()
        _act(board)
        sighting.take_stock(board)
        run_triggers(board)
        return closed(board, sightings)
    finally:
        dice.set_witnesses(None)


def _get_ready(board: Board) -> None:
    """Switches, doors and doses follow the move."""
    try_handles(board)
    for index, intent in board.intents.items():
        ACTIONS[intent.order.action].after_move(board, index)
    swing(board)
    for index, intent in board.intents.items():
        if intent.order.drugs or intent.order.action == "drugs":
            board.about(index)
            board.set_entity(index, use_drugs(board.units[index].entity, dice=board.dice, rules=board.rules))
            board.regroup()


def _act(board: Board) -> None:
    for index, unit in enumerate(board.units):
        if unit.tracking:
            board.change(index, tracking=None)
    for index, intent in board.intents.items():
        if board.units[index].active:
            ACTIONS[intent.order.action].with_attacks(board, index)
    ambushes = shoot_all(board)
    bangs = strikes.land_all(board)
    strikes.settle(board, bangs)
    bangs += _close_turns(board)
    for index, intent in board.intents.items():
        if board.units[index].active:
            ACTIONS[intent.order.action].at_close(board, index)
    board.regroup()
    sighting.free_captives(board)
    endings.pursue(board)
    stealth.take_notice(board, ambushes, bangs)


def _close_turns(board: Board) -> list[strikes.Bang]:
    """Every turn closes before any blast from a fire spreads, so that nobody's place in the list matters."""
    bangs = []
    closing = [index for index, unit in enumerate(board.units) if unit.status == "present" and unit.entity.alive]
    for index in closing:
        entity, (hands, foam) = board.units[index].entity, board.fire_fighters.get(index, (0, 0))
        board.about(index)
        if (after := close_turn(entity, hands, foam, board.dice, board.rules)).entity is not entity:
            bangs += strikes.keep_damage(board, index, after, None)
    bangs = strikes.land_blasts(board, bangs)
    strikes.settle(board, bangs)
    for index in closing:
        board.set_entity(index, worn_off(board.units[index].entity))
    return bangs


def closed(board: Board, sightings: sighting.Sightings | None = None) -> Battle:
    """Arrivals, and then the ending."""
    if arrive(board):
        sighting.take_stock(board)
    if sightings:
        sightings.report()
    outcome = endings.outcome(board)
    if outcome is not None:
        board.dice.set_witnesses(None)
        winner, reason, ending = outcome.winner, outcome.reason, outcome.ending
        board.dice.note("{outcome}", kind="outcome", outcome=outcome, winner=winner, reason=reason, ending=ending)
    return board.frozen(turn=board.turn, outcome=outcome)
