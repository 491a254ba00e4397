"""What the effects of a script do. Triggers and the gamemaster share this code."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice

from neotroops.common.names import called
from neotroops.common.value import unchecked_copy
from neotroops.skirmish.turn import endings, sighting, stealth, strikes
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.field import in_doorway, open_between
from neotroops.skirmish.world.geometry import Neighbours, Point, formation, rounded
from neotroops.skirmish.world.terrain import DoorState, Zone
from neotroops.skirmish.world.triggers import Effect
from neotroops.skirmish.world.units import SPACING


def apply_effects(board: Board, effects: Sequence[Effect]) -> None:
    """Apply effects in order, and then let every side see what has changed."""
    units, doors = list(board.units), board.doors
    for effect in effects:
        _EFFECTS[effect.verb](board, effect)
    if board.doors != doors or board.units != units:
        take_in_changes(board)


def take_in_changes(board: Board) -> None:
    """Captives are freed, objectives that take no time are met, and every side looks again."""
    board.regroup()
    sighting.free_captives(board)
    endings.pursue(board, time_passed=False)
    sighting.take_stock(board)


def _affected(board: Board, names: Sequence[str]) -> list[int]:
    """Those of the named who are alive, and on the field or yet to arrive."""
    named = ((index, board.units[index]) for index in board.named(names))
    return [index for index, it in named if it.entity.alive and it.status in ("present", "waiting")]


def _no_effect(board: Board, effect: Effect, reason: str) -> None:
    board.dice.set_witnesses(())
    board.dice.note("`{effect}` has no effect: {reason}", kind="no effect", effect=effect.verb, reason=reason)


def _note(board: Board, index: int, kind: str, text: str, /, **details: object) -> None:
    """Nobody sees what happens to a unit that has not arrived."""
    unit = board.units[index]
    if unit.status == "present":
        board.note(index, kind, text, **details)
    else:
        board.tell(unit.side, kind, text, unit.name, **details)


def _say(board: Board, effect: Effect) -> None:
    board.dice.set_witnesses([effect.to] if effect.to else board.sides)
    board.dice.note("{text}", kind="message", text=effect.say, to=effect.to)


def _swing(state: DoorState, text: str, board: Board, effect: Effect) -> None:
    name = getattr(effect, effect.verb)
    door = board.field.doors[name]
    if door.state in ("blown", state) or (door.state, state) == ("locked", "shut"):
        _no_effect(board, effect, f"{called(name, 'the door')} is already {door.state}")
    elif not door.closed and any(it.status == "present" and in_doorway(board.field, it.at, name) for it in board.units):
        _no_effect(board, effect, f"something is in the doorway {name}")
    else:
        board.set_door(name, state)
        # A door is seen to move, but a lock is not seen to turn.
        if door.closed != (state != "open"):
            board.about_door(name)
            board.dice.note(text, kind="door", door=name, state="open" if door.closed else "shut")
        if state == "locked":
            board.dice.set_witnesses(())
            board.dice.note("{door:The door} locks", kind="door", door=name, state=state)


def _unlock(board: Board, effect: Effect) -> None:
    """Nobody sees a lock turn, so a side finds out only at the door."""
    if (state := board.field.doors[name := effect.unlock or ""].state) != "locked":
        _no_effect(board, effect, f"{called(name, 'the door')} is {state}")
        return
    board.set_door(name, "shut")
    board.dice.set_witnesses(())
    board.dice.note("{door:The door} unlocks", kind="door", door=name, state="shut")


def _free(board: Board, effect: Effect) -> None:
    for index in _affected(board, effect.free):
        if (unit := board.units[index]).captive:
            board.change(index, captive=False)
            board.tell(unit.side, "freed", "is freed", unit.name, unit=None)
    board.regroup()


def _alarm(board: Board, effect: Effect) -> None:
    board.raise_alarm(effect.alarm or "")


def _win(board: Board, effect: Effect) -> None:
    if board.script.winner not in (None, effect.win):
        _no_effect(board, effect, f"{board.script.winner} won first")
    else:
        board.script = unchecked_copy(board.script, winner=effect.win)


def _task(board: Board, effect: Effect) -> None:
    for index in _affected(board, effect.units):
        if (unit := board.units[index]).task != effect.task:
            board.change(index, task=effect.task)
            board.tell(unit.side, "task", "has a new task: {task}", unit.name, task=str(effect.task))


def _join(board: Board, effect: Effect) -> None:
    """It leaves behind its old side's task and work."""
    side = effect.join or ""
    joining = [index for index in _affected(board, effect.units) if board.units[index].side != side]
    for index in joining:
        unit = board.units[index]
        if board.dice.recording:
            watching = board.watching(index) if unit.status == "present" else ()
            board.dice.set_witnesses(tuple(dict.fromkeys((unit.side, side, *watching))))
        board.dice.note("joins {side}", who=unit.name, kind="joined", side=side)
    for index in joining:
        sighting.forget(board, index, side)
        board.change(index, side=side, task=None, tracking=None, jobs=())
    board.regroup()


def _remove(board: Board, effect: Effect) -> None:
    leaving = _affected(board, effect.remove)
    for index in leaving:
        _note(board, index, "removed", "is removed from the battle")
    for index in leaving:
        board.change(index, status="removed")
    board.regroup()


def _teleport(board: Board, effect: Effect) -> None:
    """Whoever sees only one end of the jump learns nothing of the other. A reserve will arrive at the new place."""
    moving = _affected(board, effect.units)
    places = _free_places(board, board.scenario.zones[effect.teleport or ""], set(moving))
    if not (landings := list(zip(moving, cycle(places), strict=False))):
        if moving:
            _no_effect(board, effect, f"nobody can stand in the zone {effect.teleport}")
        return
    present = [index for index in moving if board.units[index].status == "present"]
    for index in present:
        board.note(index, "vanished", "vanishes")
    for index, at in landings:
        board.change(index, at=at, post=at)
    board.regroup()
    for index in present:
        x, y = board.units[index].at
        board.note(index, "teleported", "appears at ({x}, {y})", x=x, y=y)


def _free_places(board: Board, zone: Zone, moving: set[int]) -> Iterator[Point]:
    """From the middle outwards, ever closer together. Units share a place only when the zone has no other."""
    field, tries, found = board.field, 10 * len(moving) + 400, set[Point]()
    others = Neighbours((it.at, it) for at, it in enumerate(board.units) if it.status == "present" and at not in moving)
    walled_in = field.can_stand(zone.at)
    for spacing in (SPACING, SPACING / 2, SPACING / 4):
        for place in map(rounded, islice(formation(zone.at, spacing), tries)):
            if place in found or not (zone.contains(place) and field.can_stand(place)):
                continue
            if not any(others.within(place, spacing / 2)) and (not walled_in or open_between(field, zone.at, place)):
                found.add(place)
                yield place
    if not found and walled_in:
        yield zone.at


def _hit(board: Board, effect: Effect) -> None:
    assert effect.hit is not None
    zone = board.scenario.zones[effect.zone or ""]
    struck = [index for index, it in enumerate(board.units) if it.status == "present" and zone.contains(it.at)]
    stealth.notice_harm(board, strikes.scripted_hit(board, struck, effect.hit))


def _blast(board: Board, effect: Effect) -> None:
    assert effect.blast is not None
    stealth.notice_harm(board, strikes.scripted_blast(board, effect.blast, board.scenario.zones[effect.zone or ""].at))


_EFFECTS: dict[str, Callable[[Board, Effect], None]] = {
    "say": _say,
    "open": partial(_swing, "open", "{door:The door} opens"),
    "shut": partial(_swing, "shut", "{door:The door} shuts"),
    "lock": partial(_swing, "locked", "{door:The door} shuts"),
    "unlock": _unlock,
    "free": _free,
    "alarm": _alarm,
    "win": _win,
    "task": _task,
    "join": _join,
    "remove": _remove,
    "teleport": _teleport,
    "hit": _hit,
    "blast": _blast,
}
