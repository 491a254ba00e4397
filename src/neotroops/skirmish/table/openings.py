"""The quiet start of a battle, which goes much the same way in every trial, and so is worked out once."""

from typing import NamedTuple, NoReturn

from neotroops.chance.recording import FaceDice
from neotroops.common.errors import NeoTroopsError
from neotroops.skirmish.table.commanding import asked, is_shipped, reaction
from neotroops.skirmish.turn.board import Intent
from neotroops.skirmish.turn.knowledge import Tactics
from neotroops.skirmish.turn.phases import play_turn
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.scenario import index_of

# Counted in units, since each position holds them all.
_MOST_KEPT = 20_000


class Opening(NamedTuple):
    """The orders given in a position, and the battle `after` them if the turn takes no dice."""

    intents: dict[int, Intent]
    after: Battle | None


class _NoDice(FaceDice):
    def _faces(self, *request: object) -> NoReturn:
        raise NeoTroopsError("this turn takes dice")


def opening(battle: Battle, chosen: tuple[Tactics, ...]) -> Opening | None:
    """None once every side is alarmed, and for a user's tactics, which may keep notes of their own."""
    if all(side.alarm is not None for side in battle.sides) or not all(map(is_shipped, chosen)):
        return None
    known = index_of(battle.scenario).openings
    position = battle.turn, battle.units, battle.sides, battle.pending, battle.doors, chosen
    if (found := known.get(position)) is None:
        playing = dict(enumerate(chosen))
        intents = asked(battle, playing, {})
        try:
            after = play_turn(battle, intents, {}, reaction(battle, playing, None), _NoDice())
        except NeoTroopsError:
            after = None
        if len(known) * len(battle.units) > _MOST_KEPT:
            known.clear()
        found = known[position] = Opening(intents, after)
    return found
