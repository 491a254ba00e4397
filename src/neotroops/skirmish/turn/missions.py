"""Progress on objectives, arrivals, and the end of the battle."""

from neotroops.common.value import changed
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import Outcome, next_objective
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.units import Unit


def pursue(board: Board, acted: list[int]) -> None:
    """Advance each side's mission. `acted` are those in action as the attacks began: the dying finish a hack."""
    for name in board.sides:
        turn_counts = True
        while (objective := next_objective(board.scenario, board.sides[name])) is not None:
            if not _met(board, objective, acted, turn_counts):
                break
            board.sides[name] = changed(board.sides[name], met=board.sides[name].met + 1, progress=0)
            board.dice.note(
                "Objective met by {side}: {objective}", kind="objective", side=name, objective=str(objective)
            )
            # The next objective may be met already, but this turn's time is spent.
            turn_counts = False


def _met(board: Board, objective: Objective, acted: list[int], turn_counts: bool) -> bool:
    own = [unit for unit in board.units if unit.side == objective.side]
    if objective.kind == "eliminate":
        return not any(unit.entity.in_action for unit in _quarry(board, objective))
    if objective.kind == "reach":
        return sum(unit.active and _inside(board, objective, unit) for unit in own) >= objective.count
    if not turn_counts:
        return False
    if objective.kind == "extract":
        return _extracted(board, objective)
    if objective.kind == "hack":
        return _hacked(board, objective, acted)
    if objective.kind == "hold":
        holders = {unit.side for unit in board.units if unit.active and _inside(board, objective, unit)}
        done = _kept_up(board, objective, holders == {objective.side})
        if progress := board.sides[objective.side].progress:
            text, side, turns = (
                "The {zone} zone is held by {side}: turn {progress} of {turns}",
                objective.side,
                objective.turns,
            )
            board.dice.note(text, kind="hold", zone=objective.zone, side=side, progress=progress, turns=turns)
        return done
    return _kept_up(board, objective, any(unit.entity.in_action for unit in own))


def _quarry(board: Board, objective: Objective) -> list[Unit]:
    if objective.units:
        return [board.units[board.battle._place(name)] for name in objective.units]
    return [unit for unit in board.units if unit.side != objective.side and unit.status != "extracted"]


def _inside(board: Board, objective: Objective, unit: Unit) -> bool:
    return objective.zone is not None and board.scenario.zones[objective.zone].contains(unit.at)


def _kept_up(board: Board, objective: Objective, this_turn: bool) -> bool:
    side = board.sides[objective.side]
    progress = side.progress + 1 if this_turn else 0
    board.sides[side.name] = changed(side, progress=progress)
    return progress >= objective.turns


def _hacked(board: Board, objective: Objective, acted: list[int]) -> bool:
    hackers = [board.units[i] for i in acted if board.action(i) == "hack" and board.units[i].side == objective.side]
    done = _kept_up(board, objective, bool(hackers))
    if hackers:
        text, progress = "hacks {zone}: turn {progress} of {turns}", board.sides[objective.side].progress
        board.dice.note(
            text, who=hackers[0].name, kind="hack", zone=objective.zone, progress=progress, turns=objective.turns
        )
    if not done:
        return False
    if board.dice.count_at_least(1, objective.target, who=hackers[0].name, reason="the hack"):
        return True
    board.dice.note("fails the hack, and must start again", who=hackers[0].name, kind="hack failed")
    _kept_up(board, objective, False)
    for side in board.sides:
        if side != objective.side:
            board.raise_alarm(side)
    return False


def _extracted(board: Board, objective: Objective) -> bool:
    for index in board.orders:
        unit = board.units[index]
        if (
            unit.side == objective.side
            and board.action(index) == "extract"
            and unit.active
            and _inside(board, objective, unit)
        ):
            board.change(index, status="extracted")
            board.dice.note("is extracted", who=unit.name, kind="extracted")
    own = [unit for unit in board.units if unit.side == objective.side]
    if any(unit.active and _can_leave(board, objective, unit) for unit in own):
        return False
    return sum(unit.status == "extracted" for unit in own) >= objective.count


def _can_leave(board: Board, objective: Objective, unit: Unit) -> bool:
    return bool(unit.entity.move or unit.entity.run) or _inside(board, objective, unit)


def _hopeless(board: Board, objective: Objective) -> bool:
    able = [unit for unit in board.units if unit.side == objective.side and unit.entity.in_action]
    if objective.kind == "hack":
        return not any(unit.can_hack and _can_leave(board, objective, unit) for unit in able)
    if objective.kind in ("reach", "extract"):
        return sum(_can_leave(board, objective, unit) for unit in able) < objective.count
    return objective.kind == "eliminate" and any(unit.status == "extracted" for unit in _quarry(board, objective))


def arrive(board: Board) -> bool:
    """Place those who act on the coming turn, and say whether there were any."""
    anyone = False
    for index, unit in enumerate(board.units):
        if unit.status == "waiting" and unit.arrives is not None:
            due, alarm = unit.arrives.turn, board.sides[unit.side].alarm
            if unit.arrives.after_alarm is not None and alarm is not None:
                due = alarm + unit.arrives.after_alarm
            if due is not None and due <= board.turn + 1:
                board.change(index, status="present")
                board.dice.note("arrives at ({x}, {y})", who=unit.name, kind="arrival", x=unit.at[0], y=unit.at[1])
                anyone = True
    return anyone


def outcome(board: Board) -> Outcome | None:
    scenario = board.scenario
    todo = {name: next_objective(scenario, side) for name, side in board.sides.items()}
    done = [name for name in board.sides if scenario._missions[name] and todo[name] is None]
    standing = {unit.side for unit in board.units if unit.status != "extracted" and unit.entity.in_action}
    hopeless = [
        name for name, objective in todo.items() if name in standing and objective and _hopeless(board, objective)
    ]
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
    reason += "".join(f"; {name} did not {objective}" for name, objective in todo.items() if objective)
    return Outcome(winner, reason, board.turn, [unit.name for unit in board.units if unit.entity.in_action])
