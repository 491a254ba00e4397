"""Steps 2 and 3 of the turn: the others move, the varans react and move, and the enhanced react to that."""

from itertools import pairwise

from neotroops.common.checks import instance
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import changed
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.knowledge import Briefing, Tactics
from neotroops.skirmish.turn.legality import checked_order, keeps_to, pace
from neotroops.skirmish.turn.sighting import look
from neotroops.skirmish.world.battle import place_of
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import Order


def move_all(board: Board, react: Tactics | None) -> None:
    """No dice are used here, so a reaction that is refused wastes none."""
    varans = [index for index in board.orders if board.units[index].entity.kind == "varan"]
    others = [index for index in board.orders if board.units[index].entity.kind != "varan"]
    enhanced = [index for index in others if board.units[index].entity.enhanced]
    paths = {index: _move(board, index) for index in others}
    for group in (varans, enhanced):
        if react is not None and group:
            for index in group:
                board.place(index, board.battle.units[index].at)
            _adjust(board, group, react)
        paths |= {index: _move(board, index) for index in group}
    board.dice.note("Turn {turn}", kind="turn", turn=board.turn)
    for index, path in paths.items():
        if path:
            _note_path(board, index, path)


def _move(board: Board, index: int) -> tuple[Point, ...]:
    unit, order = board.battle.units[index], board.orders[index]
    path = () if order.to is None else board.field.walk(unit.at, order.to, pace(unit, order))
    if path:
        board.place(index, path[-1])
    return path


def _adjust(board: Board, group: list[int], react: Tactics) -> None:
    briefings = {}
    for side in dict.fromkeys(board.units[index].side for index in group):
        look(board, side)
        briefings[side] = Briefing(changed(board.battle, units=board.units, sides=[*board.sides.values()]), side)
    for index in group:
        unit, declared = board.units[index], board.orders[index]
        revised = briefings[unit.side].ask(react, unit.name, declared)
        if revised is not None and revised != declared:
            if place_of(board.battle, instance("a reaction", revised, Order).unit) != index:
                raise IllegalActionError(f"{unit.name} cannot react with an order for {revised.unit}")
            if not keeps_to(declared, revised, unit):
                raise IllegalActionError(f"{unit.name} may change its target and path, but not its action or weapon")
            board.orders[index] = checked_order(board.battle, board.units, index, revised)
        briefings[unit.side].heed(unit.name, board.orders[index])


def _note_path(board: Board, index: int, path: tuple[Point, ...]) -> None:
    unit, verb = board.battle.units[index], "runs" if board.action(index) == "run" else "moves"
    legs = list(pairwise((unit.at, *path)))
    for (x0, y0), (x, y) in legs:
        board.dice.note("heads for ({x}, {y})", who=unit.name, kind="leg", x0=x0, y0=y0, x=x, y=y)
    text = verb + " {metres} m" + (" round walls" if len(legs) > 1 else "") + " to ({x}, {y})"
    board.dice.note(text, who=unit.name, kind="move", metres=sum(distance(*leg) for leg in legs), x=x, y=y)
