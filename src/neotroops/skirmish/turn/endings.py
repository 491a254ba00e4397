"""Progress on objectives, and the end of the battle."""

from neotroops.common.value import unchecked_copy
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.goals import GOALS
from neotroops.skirmish.turn.reserves import sides_in_action
from neotroops.skirmish.world.battle import Outcome, next_objective
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.scenario import index_of


def pursue(board: Board, *, time_passed: bool = True) -> None:
    """Advance each side's mission. A further objective may be met already, but this turn's time is spent."""
    for name in board.sides:
        has_time = time_passed
        while (objective := next_objective(board.scenario, side := board.sides[name])) is not None:
            if GOALS[objective.kind].takes_time and not has_time:
                break
            met, progress = _work(board, objective, side.progress)
            if not met:
                if progress != side.progress:
                    board.sides[name] = unchecked_copy(board.sides[name], progress=progress)
                break
            board.sides[name], has_time = unchecked_copy(board.sides[name], met=side.met + 1, progress=0), False
    if index_of(board.scenario).optional:
        _pursue_the_optional(board, time_passed)


def _pursue_the_optional(board: Board, time_passed: bool) -> None:
    done, under_way = set(board.script.met), dict(board.script.progress)
    for place, objective in index_of(board.scenario).optional.items():
        if place not in done and (time_passed or not GOALS[objective.kind].takes_time):
            met, under_way[place] = _work(board, objective, under_way.get(place, 0))
            if met:
                done.add(place)
    progress = tuple(sorted((place, turns) for place, turns in under_way.items() if turns and place not in done))
    board.script = unchecked_copy(board.script, met=tuple(sorted(done)), progress=progress)


def _work(board: Board, objective: Objective, progress: int) -> tuple[bool, int]:
    met, progress = GOALS[objective.kind].work(board, objective, progress)
    if met:
        text = f"{'Optional objective' if objective.optional else 'Objective'} met by {{side}}: {{objective}}"
        board.tell(objective.side, "objective", text, side=objective.side, objective=str(objective))
    return met, progress


def outcome(board: Board) -> Outcome | None:
    scenario = board.scenario
    todo = {name: next_objective(scenario, side) for name, side in board.sides.items()}
    done = [name for name in board.sides if index_of(scenario).missions[name] and todo[name] is None]
    standing = sides_in_action(board)
    hopeless = {name: found for name in board.sides if name in standing and (found := _out_of_reach(board, name))}
    left = [name for name in board.sides if name in standing and name not in hopeless]
    # The last side in action must still meet its own objectives, and live through what is in flight.
    decided = not left or (len(left) == 1 and todo[left[0]] is None and not board.pending)
    # With nobody left, a side that has withdrawn from its mission has still failed.
    withdrawn = () if left else {it.side for it in board.units if it.status == "extracted" and todo[it.side]}
    winner: str | None
    if board.script.winner:
        winner, reason = board.script.winner, "scripted"
    elif done:
        winner, reason = (done[0], "objectives met") if len(done) == 1 else (None, "objectives met together")
    elif decided and (hopeless or withdrawn):
        fallback = None if scenario.winner_on_timeout in (*hopeless, *withdrawn) else scenario.winner_on_timeout
        winner, reason = left[0] if left else fallback, "objective out of reach"
    elif decided:
        winner, reason = (left[0], "last side in action") if left else (None, "no side left in action")
    elif board.turn >= scenario.max_turns:
        winner, reason = scenario.winner_on_timeout, "time ran out"
    else:
        return None
    # Every side is told the outcome, so it names no secret objective.
    for name, objective in todo.items():
        if objective and not objective.secret:
            reason += f"; {name} did not {objective}"
            if name in hopeless and (later := hopeless[name])[0] is not objective and not later[0].secret:
                reason += f", and cannot {later[0]}: {later[1]}"
    return Outcome(winner, reason, board.turn, [unit.name for unit in board.units if unit.entity.in_action])


def _out_of_reach(board: Board, side: str) -> tuple[Objective, str] | None:
    """The first objective still ahead of a side that it can never meet, and why."""
    for objective in index_of(board.scenario).missions[side][board.sides[side].met :]:
        if obstacle := GOALS[objective.kind].obstacle(board, objective):
            return objective, obstacle
    return None
