"""Every action that an order can name. A class holds one action's fields, check, effect and text."""

from neotroops.skirmish.turn.actions import attacks, care, doors, gear, missions, moves
from neotroops.skirmish.turn.actions.base import ACTIONS

__all__ = ["ACTIONS", "attacks", "care", "doors", "gear", "missions", "moves"]
