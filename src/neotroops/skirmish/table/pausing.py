"""The turn in two halves, so that people can react to the others' moves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from neotroops.chance.dice import Dice
from neotroops.chance.recording import ScriptedDice
from neotroops.common.checks import Name, instance, refusal
from neotroops.common.errors import Fault, IllegalActionError, InvalidValueError
from neotroops.common.names import choose, normal
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.skirmish.table.commanding import OwnTactics, declared, own_tactics, reaction, tactics_by_unit
from neotroops.skirmish.turn.board import Board, Intent, reacts
from neotroops.skirmish.turn.knowledge import Briefing, view
from neotroops.skirmish.turn.legality import by_unit, ordered_unit
from neotroops.skirmish.turn.moving import move_the_others, paused
from neotroops.skirmish.turn.phases import play_turn
from neotroops.skirmish.turn.views import Tactics, View, check_revision
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.orders import Order


@frozen
class Turn(Value):
    """A turn that `declare` has paused: the `battle` as it began, and every side's `orders`.

    The units in `auto` will react by their tactics, which for those in `own_tactics` are the caller's. Like a battle,
    it is the gamemaster's: show players its `view`.
    """

    battle: Battle
    orders: Sequence[Order]
    auto: Sequence[Name] = ()
    own_tactics: Sequence[Name] = ()

    def _faults(self) -> Iterator[str | Fault]:
        try:
            intents_of(self)
            for name in (*self.auto, *self.own_tactics):
                ordered_unit(self.battle, name)
        except (IllegalActionError, InvalidValueError) as error:
            yield str(error)

    def view(self, side: str) -> View:
        """What a side knows now that the others have moved. Its varans and enhanced units are yet to."""
        side = choose("side", side, self.battle.scenario.sides)
        return view(as_seen_by(self, intents_of(self), side), side)

    def __repr__(self) -> str:
        return f"<Turn {self.battle.turn + 1} of {self.battle.scenario.name!r}, paused>"


def declare(
    battle: Battle, orders: Iterable[Order] = (), *, auto: Iterable[str] = (), tactics: OwnTactics = None
) -> Turn:
    """Steps 1 and 2 of a turn: take the orders, as `step` does, and move all but the varans. It takes no dice."""
    intents, playing = declared(battle, orders, auto, tactics)
    shipped, reacting = tactics_by_unit(battle, ()), [it for it in playing if reacts(battle.units[it])]
    return Turn(
        battle,
        [intents[index].order for index in sorted(intents)],
        [battle.units[index].name for index in reacting],
        [battle.units[index].name for index in reacting if playing[index] is not shipped[index] and index in intents],
    )


def resolve(turn: Turn, orders: Iterable[Order] = (), *, tactics: OwnTactics = None, dice: Dice) -> Battle:
    """Steps 3 and 4. The `orders` of varans and enhanced units may have another target or path than was declared.

    A turn holds no code, so give the `tactics` again if a unit is to react by your own.
    """
    battle, intents = instance("turn", turn, Turn).battle, intents_of(turn)
    instance("dice", dice, Dice)
    given = by_unit(battle, orders)
    seen = {side: Briefing(as_seen_by(turn, intents, side)) for side in {battle.units[index].side for index in given}}
    revised = {index: revision(seen[battle.units[index].side], intents, index, order) for index, order in given.items()}
    playing = reacting_by(turn, tactics, but=given)
    kept = {index: intent for index, intent in revised.items() if index in intents or intent.path}
    return play_turn(battle, intents, kept, reaction(battle, playing, None), dice)


def reacting_by(turn: Turn, tactics: OwnTactics, but: Iterable[int] = ()) -> dict[int, Tactics]:
    battle, places = turn.battle, {ordered_unit(turn.battle, name) for name in turn.auto}.difference(but)
    chosen, shipped = tactics_by_unit(battle, own_tactics(battle.scenario, tactics)), tactics_by_unit(battle, ())
    for name in turn.own_tactics:
        if (index := ordered_unit(turn.battle, name)) in places and chosen[index] is shipped[index]:
            raise InvalidValueError(f"{name} was declared by tactics of your own; give the same `tactics` again")
    return {index: chosen[index] for index in sorted(places)}


def battle_of(where: Battle | Turn) -> Battle:
    if not isinstance(where, Battle | Turn):
        raise refusal("battle", "a Battle or a Turn", where)
    return where.battle if isinstance(where, Turn) else where


def intents_of(turn: Turn) -> dict[int, Intent]:
    return declared(turn.battle, turn.orders, (), None)[0]


def as_seen_by(turn: Turn, intents: Mapping[int, Intent], side: str) -> Battle:
    battle = turn.battle
    board = Board(battle, battle.turn + 1, dict(intents), ScriptedDice(()))
    move_the_others(board)
    return paused(board, (it for it in intents if reacts(unit := battle.units[it]) and unit.side == side), [side])


def revision(seen: Briefing, intents: Mapping[int, Intent], index: int, order: Order) -> Intent:
    """An order that is as declared stands, though its target may have left sight since."""
    unit = seen.battle.units[index]
    intent = intents.get(index) or seen.intent(index, Order(unit.name))
    if _plain(order) == _plain(intent.order):
        return intent
    check_revision(intent.order, order, unit)
    return seen.intent(index, order)


def _plain(order: Order) -> Order:
    door, targets = normal(order.door or ""), tuple(map(normal, order.targets))
    to = normal(order.to) if isinstance(order.to, str) else order.to
    return unchecked_copy(order, unit="", target=targets, door=door, to=to, weapon=tuple(map(normal, order.weapons)))
