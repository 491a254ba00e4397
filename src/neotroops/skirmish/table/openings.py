"""The start of a battle, which goes much the same way in every trial, and so is worked out once."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple, NoReturn

from neotroops.chance.recording import FaceDice
from neotroops.common.errors import NeoTroopsError
from neotroops.skirmish.table.commanding import asked, reaction
from neotroops.skirmish.tactics import SHIPPED
from neotroops.skirmish.turn.board import Intent
from neotroops.skirmish.turn.knowledge import Tactics
from neotroops.skirmish.turn.moving import Reaction
from neotroops.skirmish.turn.phases import play_turn
from neotroops.skirmish.world.battle import Battle
from neotroops.skirmish.world.scenario import index_of

# Counted in units, since each position holds them all.
_MOST_KEPT = 20_000
# After so many turns of fighting, two trials are seldom alike.
_ALIKE_FOR = 4
_SHIPPED = frozenset(map(id, SHIPPED.values()))


class Opening(NamedTuple):
    """The orders given in a position, the reactions to them, and the battle `after` if the turn takes no dice."""

    intents: dict[int, Intent]
    react: Reaction | None
    after: Battle | None


class _NoDice(FaceDice):
    def _faces(self, *request: object) -> NoReturn:
        raise NeoTroopsError("this turn takes dice")


def opening(battle: Battle, chosen: tuple[Tactics, ...]) -> Opening | None:
    """None once the fighting is under way, and for a user's tactics, which may keep notes of their own."""
    alarms = [side.alarm for side in battle.sides if side.alarm is not None]
    quiet = len(alarms) < len(battle.sides)
    if not (quiet or battle.turn + 1 < max(alarms) + _ALIKE_FOR) or not _SHIPPED.issuperset(map(id, chosen)):
        return None
    known = index_of(battle.scenario).openings
    position = battle.turn, battle.units, battle.sides, battle.pending, battle.doors, chosen
    if (found := known.get(position)) is None:
        playing = dict(enumerate(chosen))
        intents, react, after = asked(battle, playing, {}), reaction(battle, playing, None), None
        react = react and partial(_once_for_each_group, react, {})
        if quiet:
            with suppress(NeoTroopsError):
                after = play_turn(battle, intents, {}, react, _NoDice())
        if len(known) * len(battle.units) > _MOST_KEPT:
            known.clear()
        found = known[position] = Opening(intents, react, after)
    return found


def _once_for_each_group(
    react: Reaction, known: dict[object, Mapping[int, Intent]], battle: Battle, intents: Mapping[int, Intent]
) -> Mapping[int, Intent]:
    """All move before the first die, so the position settles the reactions too."""
    if (group := tuple(intents)) not in known:
        known[group] = react(battle, intents)
    return known[group]
