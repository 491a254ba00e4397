"""Hacking, and leaving the field."""

from collections.abc import Sequence

from neotroops.skirmish.turn.actions.base import Action, Choices, Offers, Proposal, Work
from neotroops.skirmish.turn.actions.doors import door_at_hand
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.goals import roll_hack
from neotroops.skirmish.world.objectives import Objective, at_hand
from neotroops.skirmish.world.progress import unmet_objectives
from neotroops.skirmish.world.units import Job, Unit


class Hack(Work):
    """A locked `door`, or else one of the side's objectives, whose progress is the side's."""

    name = "hack"
    takes = ("door",)

    def offers(self, choices: Choices) -> Offers:
        return [{}, *({"door": door} for door in choices.doors)]

    def check(self, it: Proposal) -> None:
        if it.order.door is None:
            _check_hack(it)
        # Until a side has tried a shut door, it does not know whether there is a lock.
        elif not (door := door_at_hand(it)).closed or (it.settled and not door.locked):
            raise it.refusal(f"{it.door} is {door.state}, not locked")
        elif not door.hackable:
            raise it.refusal(f"the lock of {it.door} is not one that a computer opens")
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
        return "works on the lock of {what:the door}"

    def stages(self, board: Board, it: Proposal) -> Sequence[tuple[float, bool]]:
        return [(it.field.doors[it.order.door or ""].turns * it.rules.movement.turn_seconds, True)]

    def finish(self, board: Board, index: int, job: Job, *, succeeds: bool) -> None:
        if roll_hack(board, board.units[index], board.field.doors[job.what].target):
            board.set_door(job.what, "open")
            board.note(index, "door", "hacks {door:the door} open", door=job.what, state="open")


def _check_hack(it: Proposal) -> None:
    if not (hacks := [each for each in at_hand(it.objectives) if each.kind == "hack"]):
        if any(each.kind == "hack" for each in it.objectives):
            raise it.refusal(f"its side must first {it.objectives[0]}")
        raise it.refusal("its side has no objective to hack; to hack a lock, name the `door`")
    _check_in_one_of(it, [each.zone or "" for each in hacks])
    here = [each for each in hacks if it.field.zones[each.zone or ""].contains(it.end)]
    if all(each.units and it.unit.name not in each.units for each in here):
        raise it.refusal(f"that is for {' or '.join(here[0].units)} to do")


class Extract(Action):
    """A unit may leave before its side's other objectives are met, so that a beaten team can save itself."""

    name = "extract"
    takes = ("to",)

    def check(self, it: Proposal) -> None:
        if not (exits := _exits(it.unit, it.objectives)):
            raise it.refusal("its side has no objective to extract, and it has no task to flee")
        _check_in_one_of(it, exits)

    def at_close(self, board: Board, index: int) -> None:
        unit = board.units[index]
        # A blast may have hurled it off the pad.
        exits = _exits(unit, unmet_objectives(board.battle, unit.side))
        if any(board.scenario.zones[name].contains(unit.at) for name in exits):
            flees = unit.task is not None and unit.task.kind == "flee"
            board.note(index, "extracted", "flees the field" if flees else "is extracted")
            board.change(index, status="extracted")


def _exits(unit: Unit, objectives: Sequence[Objective]) -> list[str]:
    """The zones through which a unit may leave the field."""
    own = [str(unit.task.goal)] if unit.task and unit.task.kind == "flee" else []
    return own + [each.zone or "" for each in objectives if each.kind == "extract"]


def _check_in_one_of(it: Proposal, zones: Sequence[str]) -> None:
    if not any(it.field.zones[name].contains(it.end) for name in zones):
        raise it.refusal(f"it will not be in the zone {' or '.join(dict.fromkeys(zones))}")
