"""Actions with a door. What several units do to one door is settled together, in `swing`."""

from neotroops.skirmish.turn.actions.base import Action, Choices, Offers, Proposal, fail
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.field import at_door, has_key, in_doorway, sees_door
from neotroops.skirmish.world.geometry import distance
from neotroops.skirmish.world.orders import FORMS
from neotroops.skirmish.world.terrain import Door, DoorState


def door_at_hand(it: Proposal) -> Door:
    name = it.order.door or ""
    door, reach = it.field.doors[name], it.rules.attacks.melee_reach
    if (away := distance(it.end, door.nearest(it.end))) > reach:
        hint = "" if it.order.to or it.settled or "to" not in FORMS[it.order.action].takes else "; `to` adds a move"
        raise it.refusal(f"{it.door} is {away:.3g} m from where it will stand, and its reach is {reach:g} m{hint}")
    if not sees_door(it.field, it.end, name):
        raise it.refusal(f"a wall is between it and {it.door}")
    return door


class Open(Action):
    name = "open"
    needs, takes = ("door",), ("to",)
    leaves: DoorState = "open"
    text = "opens {door:the door}"

    def offers(self, choices: Choices) -> Offers:
        return ({"door": door} for door in choices.doors)

    def check(self, it: Proposal) -> None:
        it.check_hands()
        door = door_at_hand(it)
        if door.state in ("blown", self.leaves) or (door.state, self.leaves) == ("locked", "shut"):
            raise it.refusal(f"{it.door} is already {door.state}")
        if "locked" in (door.state, self.leaves) and not has_key(door, it.unit):
            raise it.refusal(f"it has no key to {it.door}, which is {door.state}")

    def after_move(self, board: Board, index: int) -> None:
        if it := self.checked_again(board, index):
            board.handles.setdefault(it.order.door or "", []).append(index)


class Shut(Open):
    name = "shut"
    leaves, text = "shut", "shuts {door:the door}"


class Lock(Open):
    """It shuts an open door too."""

    name = "lock"
    leaves, text = "locked", "locks {door:the door}"


def try_handles(board: Board) -> None:
    """A unit that sets to work on a door finds out whether it is locked."""
    for index, (order, *_) in board.intents.items():
        if order.door and order.action in ("open", "shut", "lock", "hack"):
            unit = board.units[index]
            if at_door(board.field, unit.at, order.door, board.rules.attacks.melee_reach):
                board.learn_door(unit.side, order.door)


def swing(board: Board) -> None:
    """Opening beats locking, and locking beats shutting. Nothing shuts on one who is in the doorway."""
    for name, hands in board.handles.items():
        action = next(it() for it in (Open, Lock, Shut) if it.name in map(board.action, hands))
        places = (unit.at for unit in board.units if unit.status == "present")
        blocked = action.leaves != "open" and any(in_doorway(board.field, at, name) for at in places)
        # A secret door gives itself away only by moving.
        moves = board.field.doors[name].closed == (action.leaves == "open")
        if not blocked:
            board.set_door(name, action.leaves)
        for index in hands:
            if blocked or board.action(index) != action.name:
                fail(board, index, "something is in the doorway" if blocked else f"the door is left {action.leaves}")
            else:
                watching = board.watching(index, door=None if moves else name)
                board.dice.set_witnesses(watching)
                board.dice.note(action.text, who=board.units[index].name, kind="door", door=name, state=action.leaves)
                for side in watching:
                    board.learn_door(side, name)
