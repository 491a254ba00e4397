"""The Wargame Dork's mecha and vehicle rules for X-Plorers: three scales of combat, suits, machines and systems."""

from neotroops.xplorers import sheets  # noqa: F401 (it registers them with `neotroops.sheet`)
from neotroops.xplorers.attacks import AttackPlan, AttackResult, attack, plan_attack
from neotroops.xplorers.building import build
from neotroops.xplorers.damage import repair, take_damage
from neotroops.xplorers.fight import Fight, play, play_phase, play_round
from neotroops.xplorers.moving import TeleportResult, can_jump, movement, teleport, transform
from neotroops.xplorers.orders import Order, Situation
from neotroops.xplorers.parts import Chassis, System
from neotroops.xplorers.ruleset import STANDARD, Ruleset, export_rules, load_rules
from neotroops.xplorers.saves import detects, maneuver, save
from neotroops.xplorers.tactics import engage
from neotroops.xplorers.terrain import Area
from neotroops.xplorers.timing import ready_weapons, schedule
from neotroops.xplorers.unit import Unit
from neotroops.xplorers.weapon import Weapon

__all__ = [
    "STANDARD",
    "Area",
    "AttackPlan",
    "AttackResult",
    "Chassis",
    "Fight",
    "Order",
    "Ruleset",
    "Situation",
    "System",
    "TeleportResult",
    "Unit",
    "Weapon",
    "attack",
    "build",
    "can_jump",
    "detects",
    "engage",
    "export_rules",
    "load_rules",
    "maneuver",
    "movement",
    "plan_attack",
    "play",
    "play_phase",
    "play_round",
    "ready_weapons",
    "repair",
    "save",
    "schedule",
    "take_damage",
    "teleport",
    "transform",
]
