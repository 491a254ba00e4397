"""Who commands each unit, and the orders and reactions that tactics give."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import partial

from neotroops.common.checks import instance, refusal
from neotroops.common.errors import IllegalActionError, InvalidValueError, UnknownNameError
from neotroops.common.names import normal, shown
from neotroops.skirmish.tactics import SHIPPED
from neotroops.skirmish.tactics.places import remoteness
from neotroops.skirmish.turn.board import Intent, reacts
from neotroops.skirmish.turn.knowledge import Briefing
from neotroops.skirmish.turn.legality import by_unit, keeps_to
from neotroops.skirmish.turn.moving import Reaction
from neotroops.skirmish.turn.views import Tactics, check_revision
from neotroops.skirmish.world.battle import Battle, check_not_over
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.units import Unit

OwnTactics = Tactics | Mapping[str, Tactics] | None
# The same once it is checked: each function after the name of its unit or side, as names are compared.
Own = tuple[tuple[str, Tactics], ...]


def named(units: Sequence[Unit], sides: Sequence[str], name: object) -> list[int]:
    """The places of the units that the name of a side or a unit stands for."""
    key = normal(name) if isinstance(name, str) else ""
    found = [index for index, it in enumerate(units) if key in (normal(it.side), normal(it.name))]
    if found or key in map(normal, sides):
        return found
    # A unit's name might be news to whoever reads this.
    raise UnknownNameError(f"unknown unit or side {shown(name)} (the sides are: {', '.join(sides)})")


def own_tactics(scenario: Scenario, tactics: OwnTactics) -> Own:
    if not isinstance(tactics, Mapping):
        tactics = {} if tactics is None else dict.fromkeys(scenario.sides, tactics)
    for name, function in tactics.items():
        if not callable(function):
            raise refusal("tactics", "a function of a view and a unit", function)
        named(scenario.units, scenario.sides, name)
    return tuple((normal(name), function) for name, function in tactics.items())


def tactics_by_unit(battle: Battle, own: Own) -> list[Tactics]:
    given = dict(own)
    return [
        given.get(normal(unit.name)) or given.get(normal(unit.side)) or SHIPPED[unit.tactics or "pursue objectives"]
        for unit in battle.units
    ]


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
    given, briefing = by_unit(battle, orders), Briefing(battle)
    intents = {index: briefing.intent(index, order) for index, order in given.items()}
    chosen = tactics_by_unit(battle, own_tactics(battle.scenario, tactics))
    places = {index for name in names for index in named(battle.units, battle.scenario.sides, name)}
    playing = {index: chosen[index] for index in sorted(places - given.keys())}
    for index in sorted(intents) if playing else ():
        briefing.heed(index, intents[index])
    return intents | asked(briefing, playing), playing


def asked(briefing: Briefing, playing: Mapping[int, Tactics]) -> dict[int, Intent]:
    """Ask each unit's tactics in turn."""
    battle, intents = briefing.battle, {}
    for index in _in_turn(briefing, [it for it in playing if battle.units[it].active]):
        answer = _answer(briefing, playing[index], index, None)
        # Tactics need not know that a creature on fire can only run.
        if answer is not None and (battle.units[index].entity.can_act or answer.action in ("move", "run")):
            intents[index] = _checked(briefing, index, answer)
            briefing.heed(index, intents[index])
    return intents


def idle(battle: Battle, busy: Container[int]) -> dict[int, Intent]:
    """A unit that has no order waits, and so may still react with a move."""
    waiting = ((index, it) for index, it in enumerate(battle.units) if index not in busy and it.active and reacts(it))
    return {index: Intent(Order(unit.name), (), (), None) for index, unit in waiting}


def reaction(battle: Battle, playing: Mapping[int, Tactics], react: Tactics | None) -> Reaction | None:
    """Units that are `playing` by tactics react by them, and the others by `react`."""
    if react is not None and not callable(react):
        raise refusal("react", "a function of a view and a unit", react)
    return partial(reacted, playing, react) if react or any(reacts(battle.units[it]) for it in playing) else None


def reacted(
    playing: Mapping[int, Tactics], react: Tactics | None, battle: Battle, intents: Mapping[int, Intent]
) -> dict[int, Intent]:
    briefing, revisions = Briefing(battle), {}
    for index in _in_turn(briefing, intents):
        unit, intent, tactics = battle.units[index], intents[index], playing.get(index, react)
        answer = tactics and _answer(briefing, tactics, index, intent.order)
        if answer and answer != intent.order:
            if index not in playing:
                check_revision(intent.order, answer, unit)
                revisions[index] = briefing.intent(index, answer)
            elif keeps_to(intent.order, answer, unit):
                revisions[index] = _checked(briefing, index, answer)
        briefing.heed(index, revisions.get(index, intent))
    return revisions


def _in_turn(briefing: Briefing, places: Iterable[int]) -> list[int]:
    """The frailest have first pick of cover and targets. One with no gun waits to see if it should parry.

    Like units go by where they stand. The order is the same whoever's tactics they are, or it would skew a comparison.
    """

    def precedence(index: int) -> tuple[int, bool, list[tuple[int, float]], float]:
        unit = briefing.battle.units[index]
        entity, place = unit.entity, round(remoteness(briefing.view(index), unit.at), 6)
        fire = sorted([(weapon.rate_of_fire, weapon.range) for weapon in entity.weapons if weapon.range], reverse=True)
        return entity.max_hit_points + entity.armor.points, not fire, fire, place

    return sorted(places, key=precedence)


def _answer(briefing: Briefing, tactics: Tactics, index: int, order: Order | None) -> Order | None:
    battle, name = briefing.battle, briefing.battle.units[index].name
    try:
        answer = briefing.ask(tactics, index, order)
    except InvalidValueError as error:
        error.add_note(f"in {_culprit(battle, index)}")
        raise
    if answer is not None and not isinstance(answer, Order):
        raise InvalidValueError(f"must return an Order or None, not {shown(answer)}", _culprit(battle, index))
    if answer is not None and answer.unit != name and normal(answer.unit) != normal(name):
        raise IllegalActionError(f"{_culprit(battle, index)} gave an order for {answer.unit}")
    return answer


def _checked(briefing: Briefing, index: int, order: Order) -> Intent:
    try:
        return briefing.intent(index, order)
    except InvalidValueError as error:
        raise type(error)(error.faults, _culprit(briefing.battle, index)) from None
    except IllegalActionError as error:
        raise IllegalActionError(f"{_culprit(briefing.battle, index)}: {error}") from None


def _culprit(battle: Battle, index: int) -> str:
    return f"the tactics of {battle.units[index].name} on turn {battle.turn + 1}"
