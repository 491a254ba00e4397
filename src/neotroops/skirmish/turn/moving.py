"""Steps 2 and 3 of the turn: the others move, the varans react and move, and the enhanced react to that.

No dice are used and nothing is logged until all have moved, so a reaction that is refused costs nothing.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

from neotroops.skirmish.turn.board import Board, Intent
from neotroops.skirmish.turn.sighting import look
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.field import up_to_a_door
from neotroops.skirmish.world.geometry import Point, distance

# Given the battle as some units of one side see it, and their intents, it returns those that they change.
Reaction = Callable[[Battle, Mapping[int, Intent]], Mapping[int, Intent]]


def move_the_others(board: Board) -> None:
    _move(board, (index for index in board.intents if board.units[index].entity.kind != "varan"))


def move_all(board: Board, revised: Mapping[int, Intent], react: Reaction | None) -> None:
    move_the_others(board)
    board.intents = dict(sorted((board.intents | dict(revised)).items()))
    varans = [index for index in board.intents if board.units[index].entity.kind == "varan"]
    enhanced = [index for index in board.intents if board.units[index].entity.enhanced and index not in varans]
    for group in (varans, enhanced):
        # They look round whether or not anybody is there to react.
        seen = paused(board, group) if group else None
        if seen is not None and react is not None:
            board.intents |= react(seen, {index: board.intents[index] for index in group})
        _move(board, group)
    board.dice.set_witnesses(board.sides)
    board.dice.note("Turn {turn}", kind="turn", turn=board.turn)
    for index, path in board.paths.items():
        if path and board.dice.recording:
            _note_path(board, index, path)


def paused(board: Board, group: Iterable[int], sides: Iterable[str] = ()) -> Battle:
    """The battle as a group sees it before its own move. Its sides, and any others given, look round."""
    looking = dict.fromkeys(sides)
    for index in group:
        board.place(index, board.battle.units[index].at)
        looking[board.units[index].side] = None
    for side in looking:
        look(board, side)
    return board.frozen()


def _move(board: Board, group: Iterable[int]) -> None:
    for index in group:
        unit, path = board.battle.units[index], board.intents[index].path
        if path and board.scenario.doors:  # A door that was thought open may have been shut.
            path = up_to_a_door(board.field, unit.at, path)
        if path or index in board.paths:
            board.paths[index] = path
            board.place(index, path[-1] if path else unit.at)


def _note_path(board: Board, index: int, path: tuple[Point, ...]) -> None:
    unit, verb = board.battle.units[index], "runs" if board.action(index) == "run" else "moves"
    watching = (side for side in unit.seen_by if all(board.in_sight_of(side, point) for point in path))
    board.dice.set_witnesses((unit.side, *watching))
    legs = list(pairwise((unit.at, *path)))
    for (x0, y0), (x, y) in legs:
        board.dice.note("heads for ({x}, {y})", who=unit.name, kind="leg", x0=x0, y0=y0, x=x, y=y)
    text = verb + " {metres} m" + (" round walls" if len(legs) > 1 else "") + " to ({x}, {y})"
    board.dice.note(text, who=unit.name, kind="move", metres=sum([distance(*leg) for leg in legs]), x=x, y=y)
