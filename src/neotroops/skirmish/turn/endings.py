"""Progress on objectives, arrivals, and the end of the battle."""

from neotroops.common.value import unchecked_copy
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.goals import GOALS
from neotroops.skirmish.world.battle import Outcome, next_objective
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.units import Unit


def pursue(board: Board) -> None:
    """Advance each side's mission. A further objective may be met already, but this turn's time is spent."""
    for name in board.sides:
        objective = next_objective(board.scenario, board.sides[name])
        while objective and GOALS[objective.kind].met(board, objective):
            board.sides[name] = unchecked_copy(board.sides[name], met=board.sides[name].met + 1, progress=0)
            text = "Objective met by {side}: {objective}"
            board.tell(name, "objective", text, side=name, objective=str(objective))
            objective = next_objective(board.scenario, board.sides[name])
            if objective and GOALS[objective.kind].takes_time:
                break


def arrive(board: Board) -> bool:
    """Place those who act on the coming turn, and say whether there were any."""
    arrived = [index for index, unit in enumerate(board.units) if unit.status == "waiting" and _is_due(board, unit)]
    for index in arrived:
        board.change(index, status="present")
        board.regroup()
    for index in arrived:
        x, y = board.units[index].at
        board.note(index, "arrival", "arrives at ({x}, {y})", x=x, y=y)
    return bool(arrived)


def _is_due(board: Board, unit: Unit) -> bool:
    assert unit.arrives is not None
    due, alarm = unit.arrives.turn, board.sides[unit.side].alarm
    if unit.arrives.after_alarm is not None and alarm is not None:
        due = alarm + unit.arrives.after_alarm
    # One who would arrive in a doorway waits while the door is shut.
    return due is not None and due <= board.turn + 1 and board.field.can_stand(unit.at)


def outcome(board: Board) -> Outcome | None:
    scenario = board.scenario
    todo = {name: next_objective(scenario, side) for name, side in board.sides.items()}
    done = [name for name in board.sides if index_of(scenario).missions[name] and todo[name] is None]
    standing = {unit.side for unit in board.units if unit.status != "extracted" and unit.entity.in_action}
    hopeless = {name: found for name in board.sides if name in standing and (found := _out_of_reach(board, name))}
    left = [name for name in board.sides if name in standing and name not in hopeless]
    # The last side in action must still meet its own objectives, and live through what is in flight.
    decided = not left or (len(left) == 1 and todo[left[0]] is None and not board.pending)
    if done:
        winner, reason = (done[0], "objectives met") if len(done) == 1 else (None, "objectives met together")
    elif decided and hopeless:
        fallback = scenario.winner_on_timeout
        winner, reason = left[0] if left else fallback if fallback not in hopeless else None, "objective out of reach"
    elif decided:
        winner, reason = (left[0], "last side in action") if left else (None, "no side left in action")
    elif board.turn >= scenario.max_turns:
        winner, reason = scenario.winner_on_timeout, "time ran out"
    else:
        return None
    for name, objective in todo.items():
        if objective:
            reason += f"; {name} did not {objective}"
            if name in hopeless and (later := hopeless[name])[0] is not objective:
                reason += f", and cannot {later[0]}: {later[1]}"
    return Outcome(winner, reason, board.turn, [unit.name for unit in board.units if unit.entity.in_action])


def _out_of_reach(board: Board, side: str) -> tuple[Objective, str] | None:
    """The first objective still ahead of a side that it can never meet, and why."""
    for objective in index_of(board.scenario).missions[side][board.sides[side].met :]:
        if obstacle := GOALS[objective.kind].obstacle(board, objective):
            return objective, obstacle
    return None
