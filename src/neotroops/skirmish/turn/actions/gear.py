"""Actions that pass equipment from one varan to another. From one who has fallen, the unit takes it."""

from collections.abc import Sequence

from neotroops.model.entity import Entity, inventory_of
from neotroops.model.item import in_pack, is_natural
from neotroops.rules.varans.transfers import ammo_moved, hand_over, slot_moved, transfer_seconds
from neotroops.skirmish.turn.actions.base import Action, Choices, Offers, Proposal, Work
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.units import Job, Unit


def _giver_and_receiver(unit: Unit, target: Unit) -> tuple[Unit, Unit]:
    return (unit, target) if target.entity.in_action else (target, unit)


def _item_name(it: Proposal) -> str:
    giver = _giver_and_receiver(it.unit, it.subject)[0].entity
    return giver.items[inventory_of(giver).find(it.order.item or "")[0]].name


class Transfer(Action):
    needs = ("item", "target")
    wording = {"target": "to or from {}"}  # noqa: RUF012
    on_the_dead = True

    def offers(self, choices: Choices) -> Offers:
        for friend in choices.friends:
            if friend.entity.build and choices.unit.entity.build:
                giver, _ = _giver_and_receiver(choices.unit, friend)
                yield from ({"item": item, "target": friend.name} for item in dict.fromkeys(self.items(giver.entity)))

    def items(self, giver: Entity) -> list[str]:
        raise NotImplementedError

    def moved(self, giver: Entity, item: str, receiver: Entity, it: Proposal) -> tuple[Entity, Entity]:
        """The giver and the receiver afterwards."""
        raise NotImplementedError

    def check(self, it: Proposal) -> None:
        it.check_friend_at_hand()
        giver, receiver = _giver_and_receiver(it.unit, it.subject)
        self.moved(giver.entity, it.order.item or "", receiver.entity, it)

    def carry_out(self, board: Board, index: int) -> None:
        if not (it := self.checked_again(board, index)):
            return
        giver, receiver = _giver_and_receiver(it.unit, it.subject)
        places = (index, *board.intents[index].targets)[:: 1 if giver is it.unit else -1]
        entities = self.moved(giver.entity, it.order.item or "", receiver.entity, it)
        for place, entity in zip(places, entities, strict=True):
            # What was being repaired may have gone, or go by another name now.
            jobs = tuple(job for job in board.units[place].jobs if job.action != "repair")
            board.change(place, entity=entity, jobs=jobs)
        board.about(*places)
        text = "passes its {item} to {receiver}"
        board.dice.note(text, who=giver.name, kind="passed", item=_item_name(it), receiver=receiver.name)


class HandOver(Transfer):
    name = "hand over"
    takes = ("to",)

    def items(self, giver: Entity) -> list[str]:
        return [item.name for item in giver.items if item.form in ("grenade", "charge")]

    def moved(self, giver: Entity, item: str, receiver: Entity, it: Proposal) -> tuple[Entity, Entity]:
        done = hand_over(giver, item, receiver, rules=it.rules)
        return done.giver, done.receiver

    def at_close(self, board: Board, index: int) -> None:
        self.carry_out(board, index)


class SlowTransfer(Transfer, Work):
    cargo: str

    def check(self, it: Proposal) -> None:
        for varan in (it.unit, it.subject):
            if varan.side == it.unit.side and varan.entity.alive and varan.entity.cloaked:
                raise it.refusal(f"{varan.name} must uncloak first")
        super().check(it)

    def job(self, it: Proposal) -> Job:
        return Job(it.order.action, _item_name(it), it.subject.name)

    def doing(self, it: Proposal) -> str:
        return f"moves {self.cargo} {'to' if it.subject.entity.in_action else 'from'} {{unit}}"

    def stages(self, board: Board, it: Proposal) -> Sequence[tuple[float, bool]]:
        return [(transfer_seconds(it.unit.name, board.dice, it.rules), True)]

    def finish(self, board: Board, index: int, job: Job, *, succeeds: bool) -> None:
        self.carry_out(board, index)


class MoveSlot(SlowTransfer):
    name, cargo = "move slot", "the slot with the {what}"
    takes = ("replacing",)

    def items(self, giver: Entity) -> list[str]:
        firsts = {item.slot: name for name, (item, _) in reversed(giver.equipment.items()) if not is_natural(item)}
        return [name for slot, name in reversed(firsts.items()) if slot]

    def moved(self, giver: Entity, item: str, receiver: Entity, it: Proposal) -> tuple[Entity, Entity]:
        return slot_moved(giver, item, receiver, it.order.replacing, it.rules)[:2]


class MoveAmmo(SlowTransfer):
    name, cargo = "move ammo", "{what} ammo"

    def items(self, giver: Entity) -> list[str]:
        return [item.name for item in giver.items if item.loaded or in_pack(item) or item.fresh.ammo]

    def moved(self, giver: Entity, item: str, receiver: Entity, it: Proposal) -> tuple[Entity, Entity]:
        return ammo_moved(giver, item, receiver, it.rules)[:2]
