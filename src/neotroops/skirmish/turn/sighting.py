"""Who sees whom: sight, cloaks and spotting."""

from collections.abc import Iterable, Mapping

from neotroops.common.value import changed
from neotroops.model.sections import Signature
from neotroops.rules.combat.signatures import signature, spot, spotting_modifiers
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.field import seen_from_any
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.units import Unit

# A side has looked a place over once one of it stands this near, and in sight.
_LOOKED_OVER = 5
_NOTHING = Signature(0, 0, 0)


def in_sight_of(board: Board, side: str, point: Point) -> bool:
    """Whether any active unit of a side has a line of sight to a point."""
    members = board.members(side)
    if not board.field.walls:
        return bool(members)
    return seen_from_any(board.field, members, point)


def hidden_from(unit: Unit, side: str) -> bool:
    return unit.entity.cloak and side not in unit.seen_by and unit.entity.cloaked


def look(board: Board, side: str) -> None:
    """Bring up to date whom a side sees. One who leaves its sight leaves a lead, and if cloaked is hidden again."""
    for index, unit in enumerate(board.units):
        if unit.side != side:
            if unit.status != "present" or not unit.entity.alive:
                _forget(board, index, side)
            elif not hidden_from(unit, side) and in_sight_of(board, side, unit.at):
                reveal(board, index, side)
            elif side in unit.seen_by:
                _forget(board, index, side)
                _leave_lead(board, index, side, board.battle.units[index].at)


def reveal(board: Board, index: int, side: str) -> None:
    unit = board.units[index]
    if side not in unit.seen_by:
        _forget(board, index, side)
        board.change(index, seen_by=tuple(sorted((*unit.seen_by, side))))


def _forget(board: Board, index: int, side: str) -> None:
    unit = board.units[index]
    if side in unit.seen_by or unit.last_seen:
        seen_by = tuple(other for other in unit.seen_by if other != side)
        board.change(index, seen_by=seen_by, last_seen=tuple(lead for lead in unit.last_seen if lead[0] != side))


def _leave_lead(board: Board, index: int, side: str, at: Point) -> None:
    board.change(index, last_seen=tuple(sorted((dict(board.units[index].last_seen) | {side: at}).items())))


def give_away(board: Board, index: int) -> bool:
    """An attacker shows itself to every side that has it in sight. Returns whether its cloak had hidden it."""
    uncovered = False
    for side in board.sides:
        unit = board.units[index]
        if side != unit.side and side not in unit.seen_by and in_sight_of(board, side, unit.at):
            if unit.entity.cloaked:
                board.dice.note("gives itself away to {side}", who=unit.name, kind="revealed", side=side)
                uncovered = True
            reveal(board, index, side)
            board.raise_alarm(side)
    return uncovered


def spot_the_hidden(board: Board, emitted: Mapping[int, Signature]) -> None:
    """One test a side for each unit that it does not see.

    The best observer in sight and near enough tries for a cloaked unit. For one that attacked, any observer does.
    """
    for side in board.sides:
        listeners: dict[Signature, Unit | None] = {}
        for index, unit in enumerate(board.units):
            if unit.side == side or side in unit.seen_by or not unit.active:
                continue
            if index in emitted and (unit.entity.cloaked or emitted[index] != _NOTHING):
                emitting = emitted[index]
                if emitting not in listeners:
                    everyone = (each for each in board.units if each.side == side and each.active)
                    listeners[emitting] = _keenest(board, everyone, emitting)
                best = listeners[emitting]
            elif unit.entity.cloaked:
                emitting = signature(unit.entity, rules=board.rules)
                near = board.members(side).within(unit.at, board.rules.signatures.spotting_range)
                watching = (board.units[i] for *_, i in near if board.field.in_sight(board.units[i].at, unit.at))
                best = _keenest(board, watching, emitting)
            else:
                continue
            if best is not None:
                _try_to_spot(board, index, best, emitting)


def _keenest(board: Board, observers: Iterable[Unit], emitting: Signature) -> Unit | None:
    return max(observers, key=lambda it: sum(spotting_modifiers(it.entity, emitting, board.rules)), default=None)


def _try_to_spot(board: Board, index: int, best: Unit, emitting: Signature) -> None:
    unit = board.units[index]
    if spot(best.entity, unit.entity, emitting=emitting, dice=board.dice, rules=board.rules):
        if in_sight_of(board, best.side, unit.at):
            if unit.entity.cloaked:
                board.dice.note("spots {unit}", who=best.name, kind="spotted", unit=unit.name)
            reveal(board, index, best.side)
        else:
            board.dice.note("hears {unit}", who=best.name, kind="heard", unit=unit.name)
            _leave_lead(board, index, best.side, unit.at)
        board.raise_alarm(best.side)


def take_stock(board: Board) -> None:
    """At the close of a turn: who sees whom, alarms, and which leads and landmarks have been looked over."""
    for side, state in board.sides.items():
        look(board, side)
        for index, unit in enumerate(board.units):
            if unit.last_seen and (lead := dict(unit.last_seen).get(side)) and _looked_over(board, side, lead):
                _forget(board, index, side)
        landmarks = index_of(board.scenario).landmarks
        scout = next((unit for unit in board.units if unit.side == side and unit.active), None)
        landmark = landmarks[state.searched % len(landmarks)]
        if scout and (_looked_over(board, side, landmark) or board.field.route(scout.at, landmark) is None):
            board.sides[side] = changed(state, searched=(state.searched + 1) % len(landmarks))
        if any(side in unit.seen_by for unit in board.units):
            board.raise_alarm(side)


def _looked_over(board: Board, side: str, point: Point) -> bool:
    near = board.members(side).within(point, _LOOKED_OVER)
    return any(board.field.in_sight(board.units[index].at, point) for *_, index in near)
