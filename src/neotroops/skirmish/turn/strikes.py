"""Strikes land, and their blasts reach friend and enemy alike."""

from collections import deque

from neotroops.common.value import changed
from neotroops.model.hit import Explosion
from neotroops.rules.combat.damage import Aftermath, take_blast, take_hits
from neotroops.rules.combat.explosions import gathered
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import Strike, place_of
from neotroops.skirmish.world.field import as_far_as, is_tight
from neotroops.skirmish.world.geometry import Point, away

# An explosion, its centre, and the index of whoever has already taken it directly.
Cloud = tuple[Explosion, Point, int | None]


def land_all(board: Board) -> None:
    due = [strike for strike in board.pending if strike.lands <= board.turn]
    board.pending = [strike for strike in board.pending if strike.lands > board.turn]
    for strike in _charges_combined(due):
        _land(board, strike)
    come_down(board)


def come_down(board: Board) -> None:
    """Move the hurled only now, so that simultaneous strikes find them where they stood. The longest throw counts."""
    for index, (_, at) in board.hurled.items():
        if board.units[index].entity.alive:
            board.place(index, at)
    board.hurled.clear()


def _charges_combined(strikes: list[Strike]) -> list[Strike]:
    """Charges planted on one unit or one spot go off as one explosion."""
    others, charges = [], dict[object, list[Strike]]()
    for strike in strikes:
        if strike.melee and strike.blast:
            charges.setdefault(strike.target or strike.at, []).append(strike)
        else:
            others.append(strike)
    for together in charges.values():
        others += [
            changed(together[0], blast=blast) for blast in gathered(tuple(it.blast for it in together if it.blast))
        ]
    return others


def _land(board: Board, strike: Strike) -> None:
    index = None if strike.target is None else place_of(board.battle, strike.target)
    at = strike.at
    if index is not None:
        target = board.units[index]
        # A shot in flight is lost on a target that has since left, or stepped behind a wall.
        if target.status == "present" and (strike.melee or _still_open(board, strike, index)):
            at = target.at
        else:
            index = None
    clouds = [_going_off(board, strike.blast, at, index)] if strike.blast else []
    if index is not None:
        cover = 0 if strike.melee else max(strike.cover, _cover(board, index, strike.origin))
        hits = (strike.blast.direct_hit,) if strike.blast else strike.hits
        after = take_hits(board.units[index].entity, hits, cover=cover, dice=board.dice, rules=board.rules)
        clouds += keep_damage(board, index, after)
    spread(board, clouds)


def _still_open(board: Board, strike: Strike, index: int) -> bool:
    at = board.units[index].at
    return at == strike.at or board.field.in_sight(strike.origin, at)


def _cover(board: Board, index: int, source: Point) -> int:
    unit = board.units[index]
    return 0 if unit.entity.flies else board.field.cover_at(unit.at, source)


def keep_damage(board: Board, index: int, after: Aftermath) -> list[Cloud]:
    """Keep a unit's damage, and return the clouds of whatever exploded on it."""
    board.set_entity(index, after.entity)
    return [_going_off(board, explosion, board.units[index].at, index) for explosion in after.explosions]


def _going_off(board: Board, blast: Explosion, centre: Point, struck: int | None) -> Cloud:
    (x, y), radius = centre, blast.diameter_under(board.rules) / 2
    text = "A {blast} goes off at ({x}, {y})" + ("" if struck is None else ", on {unit}")
    unit = None if struck is None else board.units[struck].name
    board.dice.note(text, kind="cloud", blast=blast, x=x, y=y, radius=radius, unit=unit)
    return blast, centre, struck


def spread(board: Board, clouds: list[Cloud]) -> None:
    """Each cloud strikes all in reach and in sight of its centre, nearest first; what they set off follows."""
    waiting, dice, rules = deque(clouds), board.dice, board.rules
    while waiting:
        blast, centre, struck = waiting.popleft()
        tight = is_tight(board.field, centre)
        for metres, _, index in board.members(None).within(centre, blast.danger_radius_under(rules)):
            unit = board.units[index]
            if index == struck or not unit.entity.alive or not board.field.in_sight(centre, unit.at):
                continue
            cover = _cover(board, index, centre)
            after = take_blast(unit.entity, blast, distance=metres, cover=cover, tight=tight, dice=dice, rules=rules)
            waiting += keep_damage(board, index, after)
            board.raise_alarm(unit.side)
            if after.thrown > board.hurled.get(index, (0, None))[0]:
                board.hurled[index] = after.thrown, as_far_as(board.field, unit.at, away(unit.at, centre, after.thrown))
