"""A battle as an SVG map."""

from neotroops.chance.log import Log
from neotroops.common.checks import instance
from neotroops.skirmish.study.accounts import by_turn
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.world.battle import Battle, scene_of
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
    return Svg(picture(scene_of(battle)._replace(notes=notes)))
