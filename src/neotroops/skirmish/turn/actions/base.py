"""What an action consists of."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from neotroops.common.errors import IllegalActionError, UnknownNameError
from neotroops.common.names import called
from neotroops.common.value import unchecked_copy
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import has_an_arm
from neotroops.skirmish.turn.board import Armed, Board
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import FORMS, Order
from neotroops.skirmish.world.progress import unmet_objectives
from neotroops.skirmish.world.units import Job, Unit

ACTIONS: dict[str, "Action"] = {}

Offers = Iterable[Mapping[str, Any]]


class Proposal(NamedTuple):
    """An order to be checked, on the `field` that its side knows, with the place where its unit's move will `end`.

    `objectives` are those that its side has yet to meet. Until the moves are `settled`, a target may yet come
    closer, and only what is sure to fail is refused.
    """

    objectives: Sequence[Objective]
    field: Field
    rules: Ruleset
    unit: Unit
    order: Order
    end: Point
    targets: Sequence[Unit]
    settled: bool = False

    @property
    def subject(self) -> Unit:
        """The target, or else the unit itself."""
        return self.targets[0] if self.targets else self.unit

    @property
    def door(self) -> str:
        """The order's door, as a message names it."""
        return called(self.order.door or "", "the door")

    def closest(self, target: Unit) -> float:
        """The least distance at which the target can be when the unit acts."""
        pace = 0 if self.settled or not target.active else max(target.entity.move, target.entity.run)
        return max(0, distance(self.end, target.at) - pace)

    def refusal(self, why: str, what: str = "") -> IllegalActionError:
        return IllegalActionError(f"{self.unit.name} cannot {self.order.action}{what and ' '}{what}: {why}")

    def check_hands(self) -> None:
        if not has_an_arm(self.unit.entity):
            raise self.refusal("it has no arms")

    def check_friend_at_hand(self) -> None:
        self.check_hands()
        friend = self.subject
        if friend.side != self.unit.side:
            raise self.refusal(f"{friend.name} is not of its side")
        if friend is self.unit:
            return
        if self.closest(friend) > (reach := self.rules.attacks.melee_reach):
            away = distance(self.end, friend.at)
            raise self.refusal(f"{friend.name} is {away:.3g} m away, and its reach is {reach:g} m")
        if self.settled and not self.field.in_sight(self.end, friend.at):
            raise self.refusal(f"a wall is between it and {friend.name}")


class Choices(NamedTuple):
    """What a unit's orders can name: the enemies that its side sees, its fellows on the field, and the doors."""

    unit: Unit
    enemies: Sequence[str]
    friends: Sequence[Unit]
    doors: Sequence[str]
    places: Mapping[str, Point]
    rules: Ruleset


class Action:
    """An action that does nothing. A subclass with a `name` becomes one that orders can name."""

    name: ClassVar[str]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    wording: Mapping[str, str] = {}
    usual_weapon: str | None = None
    shares_fire = False
    while_burning = False
    on_itself = False
    on_the_dead = False

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            FORMS[cls.name] = ACTIONS[cls.name] = cls()

    def offers(self, choices: Choices) -> Offers:
        """The fields of each order that is worth checking, from where the unit stands."""
        return () if self.needs else ({},)

    def check(self, it: Proposal) -> Armed | None:
        """Raise if the order cannot be carried out. An attack returns what it has readied."""
        return None

    def after_move(self, board: Board, index: int) -> None:
        """What it does before any attack."""

    def with_attacks(self, board: Board, index: int) -> None:
        """What it does as the attacks are made, and so even if the unit falls this turn."""

    def at_close(self, board: Board, index: int) -> None:
        """What it does if the unit is still in action as the turn closes."""

    def checked_again(self, board: Board, index: int) -> Proposal | None:
        """The order as things now stand, or None if the turn has spoilt it."""
        unit, intent = board.units[index], board.intents[index]
        targets = [board.units[target] for target in intent.targets]
        objectives = unmet_objectives(board.frozen(), unit.side)
        it = Proposal(objectives, board.field, board.rules, unit, intent.order, unit.at, targets, settled=True)
        try:
            if not unit.entity.can_act:
                raise it.refusal("it is on fire")
            if any(target.status != "present" for target in targets):
                raise it.refusal(f"{it.subject.name} has left")
            self.check(it)
        except (IllegalActionError, UnknownNameError) as error:
            fail(board, index, str(error).removeprefix(f"{unit.name} cannot {self.name}: "))
            return None
        return it


def fail(board: Board, index: int, reason: str) -> None:
    unit, text = board.units[index], "cannot carry out its order ({action}): {reason}"
    board.tell(unit.side, "failed", text, unit.name, action=board.action(index), reason=reason)


class Work(Action):
    """An action that takes quiet and several turns. What is done is kept, in a Job, if the unit breaks off."""

    def holder(self, board: Board, index: int) -> int:
        """The unit that keeps the job."""
        return index

    def job(self, it: Proposal) -> Job:
        """What tells this job from others."""
        raise NotImplementedError

    def doing(self, it: Proposal) -> str:
        """The job in a note's words, which can quote its `what`, and the `unit` that it is done with."""
        raise NotImplementedError

    def stages(self, board: Board, it: Proposal) -> Sequence[tuple[float, bool]]:
        """Roll the second at which each part of a new job is over, and whether it succeeds."""
        raise NotImplementedError

    def finish(self, board: Board, index: int, job: Job, *, succeeds: bool) -> None:
        raise NotImplementedError

    def at_close(self, board: Board, index: int) -> None:
        holder = self.holder(board, index)
        if not (it := self.checked_again(board, index)):
            return
        if board.attacked.intersection((index, *board.intents[index].targets)):
            fail(board, index, "that needs quiet")
            return
        blank, jobs = self.job(it), board.units[holder].jobs
        if (holder, blank) in board.worked:
            fail(board, index, "somebody else is at it")
            return
        board.worked.add((holder, blank))
        board.about(index, *board.intents[index].targets, door=it.order.door)
        begun = next((job for job in jobs if unchecked_copy(job, seconds=0, stages=()) == blank), None)
        job = begun or unchecked_copy(blank, stages=tuple(self.stages(board, it)))
        seconds, needed = job.seconds + board.rules.movement.turn_seconds, job.stages[-1][0]
        board.dice.note(
            self.doing(it) + ": {seconds} of {needed} s",
            who=it.unit.name,
            kind="job",
            action=self.name,
            what=job.what,
            unit=it.subject.name,
            seconds=min(seconds, needed),
            needed=needed,
        )
        left = tuple(stage for stage in job.stages if stage[0] > seconds)
        kept = [other for other in jobs if other is not begun]
        if left:
            kept.append(unchecked_copy(job, seconds=seconds, stages=left))
        board.change(holder, jobs=tuple(sorted(kept, key=repr)))
        for second, succeeds in job.stages:
            if second <= seconds:
                self.finish(board, index, job, succeeds=succeeds)
