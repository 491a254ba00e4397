"""All that the tactics take from the library. In a copy, import these from `neotroops` and `neotroops.skirmish`."""

from neotroops.chance.recording import ScriptedDice
from neotroops.common.errors import IllegalActionError
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion
from neotroops.rules.combat.signatures import signature
from neotroops.rules.varans.transfers import move_ammo, move_slot
from neotroops.skirmish.turn.prospects import Prospect
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.terrain import Door, Zone
from neotroops.skirmish.world.units import Contact, Unit

__all__ = [
    "Contact",
    "Door",
    "Entity",
    "Explosion",
    "Field",
    "IllegalActionError",
    "Objective",
    "Order",
    "Prospect",
    "ScriptedDice",
    "Unit",
    "View",
    "Zone",
    "move_ammo",
    "move_slot",
    "signature",
]
