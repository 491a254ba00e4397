"""A battle as an SVG map."""

from neotroops.chance.log import Log
from neotroops.common.checks import instance
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.picture import picture
from neotroops.skirmish.world.scenario import Scenario


class Svg(str):
    """SVG text that a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def draw(battle: Battle | Scenario, *, log: Log | None = None) -> str:
    """A map of the whole field as SVG text, which notebooks show as a picture.

    With the battle's `log`, it also shows the moves, shots and blasts of the turn just played.
    """
    battle = start(battle) if isinstance(battle, Scenario) else instance("battle", battle, Battle)
    notes = [] if log is None else by_turn(instance("log", log, Log)).get(battle.turn, [])
    scenario, strikes = battle.scenario, [strike.at for strike in battle.pending]
    heading, starts = (scenario.name, battle.turn, battle.outcome), [unit.at for unit in scenario.units]
    return Svg(picture(*heading, scenario.field, battle.units, strikes=strikes, notes=notes, extent=starts))
