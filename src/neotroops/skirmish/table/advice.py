"""What a unit may be ordered to do, and what would come of it. Each takes a battle, or a paused turn."""

from collections.abc import Iterator

from neotroops.chance.recording import ScriptedDice
from neotroops.common.checks import instance
from neotroops.common.errors import IllegalActionError, InvalidValueError
from neotroops.rules.combat.planning import AttackPlan, Verdict
from neotroops.skirmish.table.commanding import OwnTactics, asked, named, own_tactics, reacted, tactics_by_unit
from neotroops.skirmish.table.pausing import Turn, as_seen_by, battle_of, intents_of, revision
from neotroops.skirmish.turn.actions import ACTIONS
from neotroops.skirmish.turn.actions.base import Choices
from neotroops.skirmish.turn.aiming import plans_of
from neotroops.skirmish.turn.board import Board, Intent, reacts
from neotroops.skirmish.turn.knowledge import Briefing, as_known, view
from neotroops.skirmish.turn.legality import ordered_unit
from neotroops.skirmish.world.battle import Battle, check_not_over
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import as_unit


class _Moment:
    """A unit about to be given an order or, in a paused turn, to have it revised."""

    def __init__(self, where: Battle | Turn, name: str) -> None:
        self.began = now = battle_of(where)
        self.index = ordered_unit(self.began, name)
        self.declared: dict[int, Intent] | None = None
        if isinstance(where, Turn):
            self.declared = intents_of(where)
            now = as_seen_by(where, self.declared, self.began.units[self.index].side)
        self.now, self.unit = Briefing(now), now.units[self.index]

    def intent(self, order: Order) -> Intent:
        check_not_over(self.began)
        if self.declared is None:
            return self.now.intent(self.index, order)
        return revision(self.now, self.declared, self.index, order)

    def allows(self, order: Order) -> bool:
        try:
            self.intent(order)
        except (IllegalActionError, InvalidValueError):
            return False
        return True

    def candidates(self) -> Iterator[Order]:
        unit, known = self.unit, self.now.view(self.index)
        fallen = [as_unit(it) for it in known.wrecks if it.side == unit.side]
        friends = [it for it in (*known.friends, *known.captives, *fallen) if it.name != unit.name]
        places = {it.name: it.at for it in known.enemies}
        choices = Choices(unit, [*places], friends, [*known.field.doors], places, known.rules)
        if self.declared is None:
            for name, action in ACTIONS.items():
                yield from (Order(unit.name, name, **fields) for fields in action.offers(choices))  # type: ignore[arg-type]
            return
        yield (order := self.declared[self.index].order if self.index in self.declared else Order(unit.name))
        action = ACTIONS[order.action]
        for target, door in dict.fromkeys((it.get("target"), it.get("door")) for it in action.offers(choices)):
            to = target if order.to is not None and order.to == order.target else order.to
            if (other := order.updated(target=target, door=door, at=None, to=to)) != order:
                yield other


def legal_orders(battle: Battle | Turn, unit: str) -> list[Order]:
    """Every order that a unit can be given where it stands: each action, weapon, warhead, door and target in view.

    Places, shared bursts and options are endless, so add those with `order.updated(to=...)`. In a paused turn, the list
    is the declared order with each target that it could turn to.
    """
    moment = _Moment(battle, unit)
    return list(filter(moment.allows, moment.candidates()))


def can_order(battle: Battle | Turn, order: Order) -> Verdict:
    """Whether `step` would take an order or, for a paused turn, `resolve`; and if not, why."""
    battle_of(battle)
    instance("order", order, Order)
    try:
        _Moment(battle, order.unit).intent(order)
    except (IllegalActionError, InvalidValueError) as error:
        return Verdict(False, str(error))
    return Verdict(True)


def preview(battle: Battle | Turn, order: Order) -> list[AttackPlan]:
    """The plans that an order would roll if nobody else moved, one for each weapon and target; none if it has no shot.

    It counts the unit's own move, and only what its side knows. An order that would be refused raises.
    """
    moment = _Moment(battle, instance("order", order, Order).unit)
    intent, known = moment.intent(order), moment.now.view(moment.index)
    began = as_known(moment.began, known if moment.declared is None else view(moment.began, known.side))
    # Of other sides' orders, a side knows only that those who have moved were running.
    intents = {
        index: it
        for index, it in (moment.declared or {}).items()
        if (unit := began.units[index]).side == known.side or (it.order.action == "run" and unit.entity.kind != "varan")
    }
    board = Board(began, began.turn + 1, intents | {moment.index: intent}, ScriptedDice(()))
    board.units, board.field = list(as_known(moment.now.battle, known).units), known.field
    if intent.path:
        board.place(moment.index, intent.path[-1])
    return [planned.plan for planned in plans_of(board, moment.index)]


def suggest(battle: Battle | Turn, who: str, *, tactics: OwnTactics = None) -> list[Order]:
    """The orders that `play` would give a side or a unit; in a paused turn, as its tactics would revise them."""
    began = battle_of(battle)
    check_not_over(began)
    wanted = named(began.units, began.scenario.sides, who)
    chosen = tactics_by_unit(began, own_tactics(began.scenario, tactics))
    intents: dict[int, Intent] = {}
    # Each is asked knowing what the friends before it chose.
    for side in dict.fromkeys(began.units[index].side for index in wanted):
        playing = {index: chosen[index] for index, unit in enumerate(began.units) if unit.side == side}
        if isinstance(battle, Turn):
            declared = intents_of(battle)
            own = {index: intent for index, intent in declared.items() if index in playing}
            reacting = {index: own[index] for index in sorted(own) if reacts(began.units[index])}
            intents |= own | reacted(playing, None, as_seen_by(battle, declared, side), reacting)
        else:
            intents |= asked(Briefing(began), playing)
    return [intents[index].order for index in wanted if index in intents]
