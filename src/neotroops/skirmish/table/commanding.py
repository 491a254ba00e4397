"""Who commands each unit, and the orders and reactions that tactics give."""

from collections.abc import Iterable, Mapping
from functools import partial

from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError, InvalidValueError, UnknownNameError
from neotroops.common.names import normal, shown
from neotroops.skirmish.tactics import SHIPPED
from neotroops.skirmish.turn.board import Intent, reacts
from neotroops.skirmish.turn.knowledge import Briefing, Tactics
from neotroops.skirmish.turn.legality import by_unit, check_not_over, intent_of, keeps_to, revised_intent
from neotroops.skirmish.turn.moving import Reaction
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Scenario, index_of

OwnTactics = Tactics | Mapping[str, Tactics] | None


def named(scenario: Scenario, name: object) -> list[int]:
    """The places of the units that the name of a side or a unit stands for."""
    key = normal(name) if isinstance(name, str) else None
    if found := [index for index, it in enumerate(scenario.units) if key in (normal(it.side), normal(it.name))]:
        return found
    # A unit's name might be news to whoever reads this.
    raise UnknownNameError(f"unknown unit or side {shown(name)} (the sides are: {', '.join(scenario.sides)})")


def tactics_by_unit(scenario: Scenario, tactics: OwnTactics) -> tuple[Tactics, ...]:
    given = (
        tactics if isinstance(tactics, Mapping) else dict.fromkeys(() if tactics is None else scenario.sides, tactics)
    )
    own = {}
    for name, function in given.items():
        if not callable(function):
            raise refusal("tactics", "a function of a view and a unit", function)
        named(scenario, name)
        own[normal(name)] = function
    missions = index_of(scenario).missions
    return tuple(
        own.get(normal(unit.name))
        or own.get(normal(unit.side))
        or SHIPPED[unit.tactics or ("pursue objectives" if missions[unit.side] else "advance")]
        for unit in scenario.units
    )


def declared(
    battle: Battle, orders: Iterable[Order], auto: Iterable[str], tactics: OwnTactics
) -> tuple[dict[int, Intent], dict[int, Tactics]]:
    """Step 1 of a turn: every unit's intent, and the tactics of those that have no order of their own."""
    check_not_over(instance("battle", battle, Battle))
    if isinstance(auto, str) or not isinstance(auto, Iterable):
        raise refusal("auto", "a list of the names of sides or units", auto)
    names = [*auto, *(tactics if isinstance(tactics, Mapping) else ())]
    if not names and callable(tactics):
        raise InvalidValueError("`tactics` would play nobody: name the sides or units in `auto`")
    given = by_unit(battle, orders)
    intents = {index: intent_of(battle, index, order) for index, order in given.items()}
    chosen = tactics_by_unit(battle.scenario, tactics) if names or tactics is not None else ()
    places = sorted({index for name in names for index in named(battle.scenario, name)} - given.keys())
    playing = {index: chosen[index] for index in places}
    return intents | asked(battle, playing, intents), playing


def asked(battle: Battle, playing: Mapping[int, Tactics], given: Mapping[int, Intent]) -> dict[int, Intent]:
    """Ask each unit's tactics in turn. They know of the orders that their side was `given`."""
    briefings, intents = dict[str, Briefing](), {}
    for index in _in_turn(battle, playing):
        unit, tactics = battle.units[index], playing[index]
        if not unit.active:
            continue
        if unit.side not in briefings:
            briefings[unit.side] = Briefing(battle, unit.side, between_turns=True)
            for order in (given[place].order for place in sorted(given) if battle.units[place].side == unit.side):
                briefings[unit.side].heed(order.unit, order)
        answer = _answer(battle, briefings[unit.side], tactics, index, None)
        # Tactics need not know that a creature on fire can only run.
        if answer is not None and (unit.entity.can_act or answer.action in ("move", "run")):
            intents[index] = _checked(battle, index, answer)
        briefings[unit.side].heed(unit.name, intents[index].order if index in intents else None)
    return intents


def reaction(battle: Battle, playing: Mapping[int, Tactics], react: Tactics | None) -> Reaction | None:
    """Units that are `playing` by tactics react by them, and the others by `react`."""
    if react is not None and not callable(react):
        raise refusal("react", "a function of a view and a unit", react)
    return partial(reacted, playing, react) if react or any(reacts(battle.units[it]) for it in playing) else None


def reacted(
    playing: Mapping[int, Tactics], react: Tactics | None, battle: Battle, intents: Mapping[int, Intent]
) -> dict[int, Intent]:
    briefings, revisions = dict[str, Briefing](), {}
    for index in _in_turn(battle, intents):
        unit, intent, tactics = battle.units[index], intents[index], playing.get(index, react)
        if unit.side not in briefings:
            briefings[unit.side] = Briefing(battle, unit.side)
        answer = tactics and _answer(battle, briefings[unit.side], tactics, index, intent.order)
        if answer and answer != intent.order:
            if index not in playing:
                revisions[index] = revised_intent(battle, index, intent.order, answer)
            elif keeps_to(intent.order, answer, unit):
                revisions[index] = _checked(battle, index, answer)
        briefings[unit.side].heed(unit.name, revisions.get(index, intent).order)
    return revisions


def _in_turn(battle: Battle, places: Iterable[int]) -> list[int]:
    """The order is the same whoever's tactics they are, or it would skew a comparison of them."""
    return sorted(places, key=index_of(battle.scenario).precedence.__getitem__)


def _answer(battle: Battle, briefing: Briefing, tactics: Tactics, index: int, order: Order | None) -> Order | None:
    name = battle.units[index].name
    try:
        answer = briefing.ask(tactics, name, order)
    except InvalidValueError as error:
        error.add_note(f"in {_culprit(battle, index)}")
        raise
    if answer is not None and not isinstance(answer, Order):
        raise InvalidValueError(f"must return an Order or None, not {shown(answer)}", _culprit(battle, index))
    if answer is not None and answer.unit != name and normal(answer.unit) != normal(name):
        raise IllegalActionError(f"{_culprit(battle, index)} gave an order for {answer.unit}")
    return answer


def _checked(battle: Battle, index: int, order: Order) -> Intent:
    try:
        return intent_of(battle, index, order)
    except InvalidValueError as error:
        raise type(error)(error.faults, _culprit(battle, index)) from None
    except IllegalActionError as error:
        raise IllegalActionError(f"{_culprit(battle, index)}: {error}") from None


def _culprit(battle: Battle, index: int) -> str:
    return f"the tactics of {battle.units[index].name} on turn {battle.turn + 1}"
