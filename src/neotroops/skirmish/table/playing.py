"""A turn, and a whole battle."""

from collections.abc import Iterable, Iterator

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance
from neotroops.skirmish.table.commanding import (
    Own,
    OwnTactics,
    asked,
    declared,
    idle,
    own_tactics,
    reaction,
    tactics_by_unit,
)
from neotroops.skirmish.turn.knowledge import Briefing
from neotroops.skirmish.turn.phases import play_turn, start
from neotroops.skirmish.turn.views import Tactics
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Scenario


def step(
    battle: Battle,
    orders: Iterable[Order] = (),
    *,
    auto: Iterable[str] = (),
    tactics: OwnTactics = None,
    react: Tactics | None = None,
    dice: Dice,
) -> Battle:
    """Play one turn. A bad order is refused before any dice are used.

    A unit without an order waits, unless it or its side is named in `auto` or in a mapping of `tactics`: then it plays
    and reacts as in `play`. For the rest, `react(view, unit)` is asked for each varan once the others have moved, and
    then for each enhanced unit. It may return `view.declared` with another target or path, or None.

    Dice, each in the order of the units: drugs; every attack with its scatter; the damage and blasts of each;
    burning; repairs, transfers and locks; a hack; spotting.
    """
    instance("dice", dice, Dice)
    intents, playing = declared(battle, orders, auto, tactics)
    if react:
        intents |= idle(battle, {*intents, *playing})
    return play_turn(battle, intents, {}, reaction(battle, playing, react), dice)


def play(scenario: Scenario | Battle, *, tactics: OwnTactics = None, dice: Dice) -> Battle:
    """Play a scenario, or the rest of a battle, to its end.

    Tactics are functions `(view, unit) -> Order | None`. `tactics` gives your own: one for everybody, or a mapping
    from the names of units or sides. They are asked again for a unit that can react, with `view.declared` set; if
    they then want another action or weapon, the declared order stands. A scenario's `spread` is rolled first.
    """
    battle, own = _begun(scenario, tactics, dice)
    return dice.until(_next_turn, battle, _finished, (own,))


def turns(scenario: Scenario | Battle, *, tactics: OwnTactics = None, dice: Dice) -> Iterator[Battle]:
    """As `play`, giving the battle after each turn."""
    return _turns(*_begun(scenario, tactics, dice), dice)


def _turns(battle: Battle, own: Own, dice: Dice) -> Iterator[Battle]:
    while not battle.finished:
        battle = _next_turn(battle, own, dice=dice)
        yield battle


def _begun(given: Scenario | Battle, tactics: OwnTactics, dice: Dice) -> tuple[Battle, Own]:
    instance("dice", dice, Dice)
    if isinstance(given, Battle):
        return given, own_tactics(given.scenario, tactics)
    own = own_tactics(instance("scenario", given, Scenario), tactics)
    return start(given, dice=dice), own


def _finished(battle: Battle) -> bool:
    return battle.outcome is not None


def _next_turn(battle: Battle, own: Own, *, dice: Dice) -> Battle:
    playing = dict(enumerate(tactics_by_unit(battle, own)))
    return play_turn(battle, asked(Briefing(battle), playing), {}, reaction(battle, playing, None), dice)
