"""Aberrant 2.1 combat, the Sphere wiki's fan rules: characters, fights, wounds, healing and mass combat."""

from neotroops.aberrant import sheets  # noqa: F401 (it registers them with `neotroops.sheet`)
from neotroops.aberrant.actions import ActionResult, end_turn, roll_action, roll_initiative
from neotroops.aberrant.attacks import AttackPlan, AttackResult, attack, plan_attack
from neotroops.aberrant.character import Character, Condition
from neotroops.aberrant.defences import defence
from neotroops.aberrant.fights import Fight, fight
from neotroops.aberrant.healing import heal, healing_time
from neotroops.aberrant.health import soak, take_damage, wound_penalty, wound_track
from neotroops.aberrant.mass_attacks import MassAttackResult, check_morale, mass_attack
from neotroops.aberrant.mass_battles import BattleResult, mass_battle, mass_turn
from neotroops.aberrant.pools import PoolResult, roll_pool
from neotroops.aberrant.ruleset import STANDARD, Ruleset, export_rules, load_rules
from neotroops.aberrant.size import size_for_mass
from neotroops.aberrant.tactics import Order, Situation, engage
from neotroops.aberrant.traits import Armor, Power, Weapon
from neotroops.aberrant.units import Unit, UnitCondition, build_unit

__all__ = [
    "STANDARD",
    "ActionResult",
    "Armor",
    "AttackPlan",
    "AttackResult",
    "BattleResult",
    "Character",
    "Condition",
    "Fight",
    "MassAttackResult",
    "Order",
    "PoolResult",
    "Power",
    "Ruleset",
    "Situation",
    "Unit",
    "UnitCondition",
    "Weapon",
    "attack",
    "build_unit",
    "check_morale",
    "defence",
    "end_turn",
    "engage",
    "export_rules",
    "fight",
    "heal",
    "healing_time",
    "load_rules",
    "mass_attack",
    "mass_battle",
    "mass_turn",
    "plan_attack",
    "roll_action",
    "roll_initiative",
    "roll_pool",
    "size_for_mass",
    "soak",
    "take_damage",
    "wound_penalty",
    "wound_track",
]
