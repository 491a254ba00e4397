"""What each side sees and remembers: enemies, leads, doors and the ground that it has searched."""

from neotroops.common.value import unchecked_copy
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import next_objective
from neotroops.skirmish.world.field import open_between
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.sides import known_field, looked_round, survey_for
from neotroops.skirmish.world.survey import places_done
from neotroops.skirmish.world.units import hidden_from

# A side has followed up a lead once one of it stands this near, and in sight.
_LOOKED_OVER = 5


def look(board: Board, side: str) -> None:
    """Bring up to date whom a side sees. One who leaves its sight leaves a lead, and if cloaked is hidden again."""
    for index, unit in enumerate(board.units):
        if unit.side == side:
            continue
        seen, there = side in unit.seen_by, unit.status == "present" and unit.entity.alive
        if not seen and (not there or hidden_from(unit, side)):
            continue
        in_sight = board.in_sight_of(side, unit.at)
        if in_sight and there:
            reveal(board, index, side)
        elif seen:
            forget(board, index, side)
            # A sentry who fell before it could raise the alarm has told nobody.
            if not in_sight and board.sides[side].alarm is not None and board.hostile(side, unit):
                leave_lead(board, index, side, board.glimpsed.get((index, side), board.battle.units[index].at))
    board.sides[side] = looked_round(board.sides[side], board.scenario, board.field, board.units, board.members(side))


def reveal(board: Board, index: int, side: str) -> None:
    unit = board.units[index]
    board.glimpsed[index, side] = unit.at
    if side not in unit.seen_by:
        forget(board, index, side)
        board.change(index, seen_by=tuple(sorted((*unit.seen_by, side))))


def forget(board: Board, index: int, side: str) -> None:
    unit = board.units[index]
    if side in unit.seen_by or unit.last_seen:
        seen_by = tuple(other for other in unit.seen_by if other != side)
        board.change(index, seen_by=seen_by, last_seen=tuple(lead for lead in unit.last_seen if lead[0] != side))


def leave_lead(board: Board, index: int, side: str, at: Point) -> None:
    board.change(index, last_seen=tuple(sorted((dict(board.units[index].last_seen) | {side: at}).items())))


def free_captives(board: Board) -> None:
    """All are freed together, so that one who is freed frees no other in the same turn."""
    reach, freed = board.rules.attacks.melee_reach, []
    for index, unit in enumerate(board.units):
        if unit.captive and unit.status == "present" and unit.entity.in_action:
            near = (board.units[it] for *_, it in board.members(unit.side).within(unit.at, reach))
            freed += [(index, it.name) for it in near if open_between(board.field, it.at, unit.at)][:1]
    for index, friend in freed:
        board.change(index, captive=False)
        board.regroup()
        board.tell(board.units[index].side, "freed", "is freed by {unit}", board.units[index].name, unit=friend)


def take_stock(board: Board) -> None:
    """At the close of a turn. A side that sees an enemy is alarmed; it searches until it sees one that it is after."""
    for side in board.sides:
        look(board, side)
        for index, unit in enumerate(board.units):
            if unit.last_seen and (lead := dict(unit.last_seen).get(side)) and _looked_over(board, side, lead):
                forget(board, index, side)
        seen = [unit for unit in board.units if side in unit.seen_by and board.hostile(side, unit)]
        if seen:
            board.raise_alarm(side)
        objective = next_objective(board.scenario, board.sides[side])
        hunted = objective.units if objective and objective.kind == "eliminate" else ()
        if side not in board.neutral and not any(it.active and (it.name in hunted or not hunted) for it in seen):
            state, searchers = board.sides[side], [unit for unit in board.units if unit.side == side and unit.active]
            field = known_field(board.scenario, state, board.units)
            looked = survey_for(board.scenario, side).after_looking(state.looked, field, searchers)
            if looked != state.looked:
                board.sides[side] = unchecked_copy(state, looked=looked, searched=places_done(looked))
        elif not board.sides[side].looked.startswith("1:") and any(it.active and not it.entity.cloaked for it in seen):
            # If this enemy is lost, it is behind a wall, and combing the open ground would not find it.
            board.sides[side] = unchecked_copy(board.sides[side], looked="", searched=0)


def _looked_over(board: Board, side: str, point: Point) -> bool:
    near = board.members(side).within(point, _LOOKED_OVER)
    return any(board.field.in_sight(board.units[index].at, point) for *_, index in near)


class Sightings:
    """Tells each side, in the log alone, of the enemies that come into its sight and leave it."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._told = {(index, side) for index, unit in enumerate(board.units) for side in unit.seen_by}

    def report(self) -> None:
        board = self._board
        for index, unit in enumerate(board.units):
            for side in filter(board.members, board.sides):
                there, (x, y) = unit.status == "present" and unit.entity.alive, unit.at
                if side == unit.side or (seen := board.sees(side, index)) == ((index, side) in self._told):
                    continue
                if seen and there:
                    board.tell(side, "sighted", "is sighted at ({x}, {y})", unit.name, x=x, y=y)
                elif not seen and there:
                    board.tell(side, "lost", "is lost from sight", unit.name)
                if there or not seen:
                    self._told ^= {(index, side)}
