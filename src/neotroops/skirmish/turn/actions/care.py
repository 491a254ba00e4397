"""Actions that look after a unit or its friends."""

from collections.abc import Sequence

from neotroops.common.errors import IllegalActionError
from neotroops.rules.varans.healing import first_aid
from neotroops.rules.varans.repair import check_repair, mended, repairables, roll_repair
from neotroops.skirmish.turn.actions.base import Action, Choices, Offers, Proposal, Work, fail
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.geometry import distance
from neotroops.skirmish.world.units import Job

_MOST_HELPERS = 1_000


class Drugs(Action):
    """The dose itself goes with any order that asks for one."""

    name = "drugs"
    takes = ("to",)


class Care(Action):
    """For a `target`, or else for the unit itself."""

    takes = ("to", "target")
    on_itself = True

    def offers(self, choices: Choices) -> Offers:
        return [{}, *({"target": friend.name} for friend in choices.friends)]


def _patient(board: Board, index: int) -> int:
    return (*board.intents[index].targets, index)[0]


class Extinguish(Care):
    name = "extinguish"

    def check(self, it: Proposal) -> None:
        if not it.subject.entity.condition.burning:
            raise IllegalActionError(f"{it.subject.name} is not on fire")

    def with_attacks(self, board: Board, index: int) -> None:
        place = _patient(board, index)
        unit, at = board.units[index], board.units[place].at
        if distance(unit.at, at) <= board.rules.attacks.melee_reach and board.field.in_sight(unit.at, at):
            board.about(index, place)
            text = "fights its own fire" if place == index else "fights the fire on {unit}"
            board.dice.note(text, who=unit.name, kind="help", unit=board.units[place].name)
            helpers, extinguishers = board.fire_fighters.get(place, (0, 0))
            helpers, extinguishers = helpers + (place != index), extinguishers + unit.can_extinguish
            board.fire_fighters[place] = min(helpers, _MOST_HELPERS), min(extinguishers, _MOST_HELPERS)
        else:
            fail(board, index, f"{board.units[place].name} is out of its reach")


class FirstAid(Care):
    name = "first aid"
    wording = {"target": "for {}"}  # noqa: RUF012

    def check(self, it: Proposal) -> None:
        it.check_friend_at_hand()
        if it.subject.entity.condition.regenerating:
            raise IllegalActionError(f"{it.subject.name} is already regenerating")
        first_aid(it.subject.entity)

    def at_close(self, board: Board, index: int) -> None:
        if it := self.checked_again(board, index):
            place = _patient(board, index)
            board.set_entity(place, first_aid(it.subject.entity))
            board.about(index, place)
            text = "gives itself first aid" if place == index else "gives first aid to {unit}"
            board.dice.note(text, who=it.unit.name, kind="first aid", unit=it.subject.name)


class Repair(Work):
    name = "repair"
    needs, takes = ("item",), ("target",)
    wording = {"target": "of {}"}  # noqa: RUF012
    on_itself = True

    def offers(self, choices: Choices) -> Offers:
        yield from ({"item": item} for item in repairables(choices.unit.entity))
        yield from ({"item": item, "target": it.name} for it in choices.friends for item in repairables(it.entity))

    def check(self, it: Proposal) -> None:
        if it.unit.entity.kind != "varan":
            raise it.refusal("only a varan has the tools")
        if it.unit.entity.condition.burning:
            raise it.refusal("it is on fire")
        it.check_friend_at_hand()
        self.job(it)

    def holder(self, board: Board, index: int) -> int:
        return _patient(board, index)

    def job(self, it: Proposal) -> Job:
        return Job("repair", check_repair(it.subject.entity, it.order.item or ""))

    def doing(self, it: Proposal) -> str:
        return "works on its {what}" if it.subject is it.unit else "works on the {what} of {unit}"

    def stages(self, board: Board, it: Proposal) -> Sequence[tuple[float, bool]]:
        return roll_repair(it.subject.entity, self.job(it).what, board.dice, it.rules, who=it.unit.name)

    def finish(self, board: Board, index: int, job: Job, *, succeeds: bool) -> None:
        place = _patient(board, index)
        board.set_entity(place, mended(board.units[place].entity, job.what, works=succeeds))
        text = "has its {what} repaired" if succeeds else "has damage to its {what} that is beyond field repair"
        board.note(place, "mended", text, what=job.what, succeeded=succeeds)
