"""The gamemaster's changes to a running battle."""

from collections.abc import Mapping

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance
from neotroops.common.errors import Faults
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.effects import apply_effects
from neotroops.skirmish.turn.phases import closed
from neotroops.skirmish.turn.sighting import Sightings
from neotroops.skirmish.world.battle import Battle, check_not_over
from neotroops.skirmish.world.references import Names
from neotroops.skirmish.world.scenario import parts_of
from neotroops.skirmish.world.triggers import read_effects


def intervene(battle: Battle, *effects: Mapping[str, object], dice: Dice) -> Battle:
    """Apply effects between turns: `intervene(battle, {"open": "vault"}, {"remove": "Guard 2"}, dice=dice)`.

    They are the effects of a trigger. Each has one of these keys:

    - `say` a text, optionally `to` one side;
    - `open`, `shut`, `lock` or `unlock` a door;
    - raise a side's `alarm`, or have a side `win`;
    - give a `task` to `units`, have them `join` a side, or `teleport` them to a zone; `free` or `remove` units;
    - deal a `hit` to everyone in a `zone`, or set off a `blast` at its middle.

    All are checked before any is applied. No time passes and no trigger is checked, but the battle may end.
    """
    check_not_over(instance("battle", battle, Battle))
    instance("dice", dice, Dice)
    faults, scenario = Faults(), battle.scenario
    with faults.at("effects") as inner:
        checked = Names(parts_of(scenario), scenario.zones).respelled(read_effects(effects, inner), inner)
    faults.raise_any()
    board = Board(battle, battle.turn, {}, dice)
    sightings = Sightings(board) if dice.recording else None
    try:
        apply_effects(board, checked)
        # A trigger's function is still inside its turn, which judges the ending itself.
        return board.frozen() if battle.script.closing else closed(board, sightings)
    finally:
        dice.set_witnesses(None)
