"""A battle as an SVG map, whole or as one side knows it."""

from collections.abc import Iterable

from neotroops.chance.log import Log, Note, Roll
from neotroops.chance.recording import ScriptedDice
from neotroops.common.checks import flag, instance, refusal
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import choose
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.table.fog import witnessed
from neotroops.skirmish.table.pausing import Turn, as_seen_by, battle_of, intents_of
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.knowledge import units_known, view
from neotroops.skirmish.turn.moving import move_the_others
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.battle import Battle, outcome_told, scene_of
from neotroops.skirmish.world.explored import explored
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.picture import Scene, picture
from neotroops.skirmish.world.scenario import Scenario


class Svg(str):
    """SVG text that a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def draw(
    battle: Battle | Scenario | Turn | Field, *, log: Log | None = None, side: str | None = None, plan: bool = False
) -> str:
    """A map of a battle, a scenario, a paused turn or a bare field, as SVG text. Notebooks show it as a picture.

    With the battle's `log`, the map also shows the moves, shots and blasts of the turn just played.

    With a `side`, it shows only what that side knows: the rooms that it has seen into, the units that it sees or
    remembers, and its own objectives. `plan=True` adds the rest of the floor plan, without its secrets.
    """
    flag("plan", plan)
    if not isinstance(battle, Battle | Scenario | Turn | Field):
        raise refusal("battle", "a Battle, a Scenario, a Turn or a Field", battle)
    if isinstance(battle, Field):
        if log is not None or side is not None:
            raise InvalidValueError("a Field has no sides and no turns; draw it without `side` and `log`")
        return Svg(picture(Scene("Floor plan, in metres", battle)))
    now = start(battle) if isinstance(battle, Scenario) else battle_of(battle)
    side = None if side is None else choose("side", side, now.scenario.sides)
    if not isinstance(battle, Turn):
        return Svg(picture(scene_for(now, side, plan, turns_known(log, side).get(now.turn, ()))))
    if log is not None:
        raise InvalidValueError(Fault(("log",), "has nothing of a paused turn until it is resolved"))
    heading = f"{now.scenario.name}: turn {now.turn + 1}, paused"
    return Svg(picture(scene_for(_paused(battle, side), side, plan, ())._replace(heading=heading)))


def turns_known(log: Log | None, side: str | None) -> dict[object, list[Roll | Note]]:
    log = Log() if log is None else instance("log", log, Log)
    return by_turn(witnessed(log, side) if side else log)


def _paused(turn: Turn, side: str | None) -> Battle:
    if side:
        return as_seen_by(turn, intents_of(turn), side)
    board = Board(turn.battle, turn.battle.turn + 1, intents_of(turn), ScriptedDice(()))
    move_the_others(board)
    return board.frozen()


def scene_for(battle: Battle, side: str | None, plan: bool, events: Iterable[Roll | Note]) -> Scene:
    """For a side, the `events` must be those that it witnessed."""
    scene = scene_of(battle)
    if side:
        outcome = outcome_told(battle.outcome, side)
        scene = _as_known(view(battle, side), plan)._replace(heading=scene.heading, outcome=outcome)
    return scene._replace(neutral=battle.scenario.neutral, notes=[it for it in events if isinstance(it, Note)])


def _as_known(known: View, plan: bool) -> Scene:
    units = units_known(known)
    objectives = [it for it in known.objectives if it.side == known.side]
    friends = [it.at for it in known.friends]
    field, area = (known.field, None) if plan else explored(known.field, known.rooms, objectives, friends)
    return Scene(
        heading="",
        field=field,
        # Colours are dealt among the known sides alone, or they would tell how many others there are.
        sides=[known.side, *sorted({it.side for it in units} - {known.side})],
        units=units,
        extent=[*known.posts.values()],
        strikes=[strike.at for strike in known.pending],
        objectives=objectives,
        viewer=known.side,
        leads=known.leads,
        explored=area,
    )
