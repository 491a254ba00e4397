"""Hacking, and leaving the field."""

from collections.abc import Sequence

from neotroops.skirmish.turn.actions.base import Action, Choices, Offers, Proposal, Work
from neotroops.skirmish.turn.actions.doors import door_at_hand
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.goals import roll_hack
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.units import Job


class Hack(Work):
    """A locked `door`, or else the side's next objective, whose progress is the side's."""

    name = "hack"
    takes = ("door",)

    def offers(self, choices: Choices) -> Offers:
        return [{}, *({"door": door} for door in choices.doors)]

    def check(self, it: Proposal) -> None:
        if it.order.door is None:
            hackers = _objective(it).units
            if hackers and it.unit.name not in hackers:
                raise it.refusal(f"that is for {' or '.join(hackers)} to do")
        elif (door := door_at_hand(it)).state != "locked":
            raise it.refusal(f"the door {it.order.door} is {door.state}, not locked")
        elif not door.hackable:
            raise it.refusal(f"the lock of the door {it.order.door} is not one that a computer opens")
        if not it.unit.can_hack:
            raise it.refusal("it has no working computer")

    def with_attacks(self, board: Board, index: int) -> None:
        if board.intents[index].order.door is None:
            board.hackers.append(board.units[index])

    def at_close(self, board: Board, index: int) -> None:
        if board.intents[index].order.door is not None:
            super().at_close(board, index)

    def job(self, it: Proposal) -> Job:
        return Job("hack", it.order.door or "")

    def doing(self, it: Proposal) -> str:
        return "works on the lock of the door {what}"

    def stages(self, board: Board, it: Proposal) -> Sequence[tuple[float, bool]]:
        return [(it.field.doors[it.order.door or ""].turns * it.rules.movement.turn_seconds, True)]

    def finish(self, board: Board, index: int, job: Job, *, succeeds: bool) -> None:
        if roll_hack(board, board.units[index], board.field.doors[job.what].target):
            board.set_door(job.what, "open")
            board.note(index, "door", "hacks the door {door} open", door=job.what, state="open")


class Extract(Action):
    name = "extract"
    takes = ("to",)

    def check(self, it: Proposal) -> None:
        _objective(it)

    def at_close(self, board: Board, index: int) -> None:
        unit = board.units[index]
        objective = board.battle.objective(unit.side)
        # A blast may have hurled it off the pad.
        if objective and objective.zone and board.scenario.zones[objective.zone].contains(unit.at):
            board.note(index, "extracted", "is extracted")
            board.change(index, status="extracted")


def _objective(it: Proposal) -> Objective:
    objective = next(iter(it.objectives), None)
    if objective is None or objective.kind != it.order.action or objective.zone is None:
        raise it.refusal(f"its side's next objective is {objective or 'none'}")
    if not it.field.zones[objective.zone].contains(it.end):
        raise it.refusal(f"it will not be in the zone {objective.zone}")
    return objective
