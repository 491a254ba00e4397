"""A battle as an SVG map, whole or as one side knows it."""

from neotroops.chance.log import Log, Note
from neotroops.chance.recording import ScriptedDice
from neotroops.common.checks import instance, refusal
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import choose
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.table.fog import witnessed
from neotroops.skirmish.table.pausing import Turn, as_seen_by, intents_of
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.knowledge import view
from neotroops.skirmish.turn.moving import move_the_others
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.world.battle import Battle, scene_of
from neotroops.skirmish.world.picture import Scene, picture
from neotroops.skirmish.world.scenario import Scenario


class Svg(str):
    """SVG text that a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def draw(battle: Battle | Scenario | Turn, *, log: Log | None = None, side: str | None = None) -> str:
    """A map as SVG text, which notebooks show as a picture: of everything, or of only what one `side` knows.

    With the battle's `log`, it also shows the moves, shots and blasts of the turn just played.
    """
    if not isinstance(battle, Battle | Scenario | Turn):
        raise refusal("battle", "a Battle, a Scenario or a Turn", battle)
    now = start(battle) if isinstance(battle, Scenario) else battle.battle if isinstance(battle, Turn) else battle
    side = None if side is None else choose("side", side, now.scenario.sides)
    if not isinstance(battle, Turn):
        log = Log() if log is None else instance("log", log, Log)
        return Svg(picture(_scene(now, side, by_turn(witnessed(log, side) if side else log).get(now.turn, []))))
    if log is not None:
        raise InvalidValueError(Fault(("log",), "has nothing of a paused turn until it is resolved"))
    heading = f"{now.scenario.name}: turn {now.turn + 1}, paused"
    return Svg(picture(_scene(_paused(battle, side), side, [])._replace(heading=heading)))


def _paused(turn: Turn, side: str | None) -> Battle:
    if side:
        return as_seen_by(turn, intents_of(turn), side)
    board = Board(turn.battle, turn.battle.turn + 1, intents_of(turn), ScriptedDice(()))
    move_the_others(board)
    return board.frozen()


def _scene(battle: Battle, side: str | None, notes: list[Note]) -> Scene:
    whole = scene_of(battle)._replace(notes=notes)
    if side is None:
        return whole
    known, died = view(battle, side), {note.who for note in notes if note.kind == "death"}
    # A view does not tell its units that a hidden enemy is watching them.
    friends = {unit.name: unit for unit in known.friends}
    units = [
        friends.get(unit.name, unit)
        for unit in battle.units
        if side in (unit.side, *unit.seen_by)
        or (unit.name in died and any(battle.field.in_sight(friend.at, unit.at) for friend in known.friends))
    ]
    starts = [unit.at for unit in battle.scenario.units if unit.side == side]
    strikes = [strike.at for strike in known.pending]
    return whole._replace(
        field=known.field, units=units, extent=starts, strikes=strikes, leads=known.leads, viewer=side
    )
