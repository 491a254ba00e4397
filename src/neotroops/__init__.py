"""A rules engine for Neo-Troops IV. Each rule is a function of its dice: roll, replay, explain, solve or sample it."""

from neotroops.chance import (
    Dice,
    Distribution,
    Estimate,
    Log,
    Luck,
    Modifier,
    Note,
    RecordingDice,
    Roll,
    ScriptedDice,
    Simulation,
    SplitDice,
    Table,
    estimate,
    luck,
    odds,
    simulate,
)
from neotroops.common.errors import (
    Fault,
    FileError,
    IllegalActionError,
    InvalidValueError,
    LimitError,
    NeedDice,
    NeoTroopsError,
    OddsError,
    UnknownNameError,
)
from neotroops.files.saving import from_dict, from_json, to_dict, to_json
from neotroops.model.catalogue import UNARMORED, Armor, BoostUp, Effect, Warhead, Weapon
from neotroops.model.condition import Condition
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.item import Gear, Item, ItemCondition
from neotroops.model.mechanic import Mechanic
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Signature
from neotroops.model.standard import STANDARD, export_rules, load_rules
from neotroops.model.stats import Build, HouseRules
from neotroops.reports.balance import balance_table
from neotroops.reports.balance_cells import BalanceCell, BalanceTable
from neotroops.reports.sheets import sheet
from neotroops.rules.combat.attacks import AttackResult, GroupAttackResult, attack, attack_group, take_attack, volley
from neotroops.rules.combat.damage import Aftermath, take_blast, take_hit, take_hits
from neotroops.rules.combat.drugs import use_drugs
from neotroops.rules.combat.explosions import combine_explosions
from neotroops.rules.combat.firing import Impact, Shot, fire, scatter
from neotroops.rules.combat.movement import Athletics, athletics
from neotroops.rules.combat.planning import AttackOptions, AttackPlan, Verdict, can_attack, plan_attack
from neotroops.rules.combat.rolling import RolledTest, roll_test, successes
from neotroops.rules.combat.saves import Save, armor_save
from neotroops.rules.combat.signatures import shut_down, signature, spot, start_up
from neotroops.rules.combat.turn_end import end_turn
from neotroops.rules.varans.building import build_varan
from neotroops.rules.varans.campaigns import add_boost_up, new_mission, refit, resupply
from neotroops.rules.varans.healing import exert, first_aid, regenerate
from neotroops.rules.varans.random_varans import random_varan
from neotroops.rules.varans.repair import Repair, repair
from neotroops.rules.varans.transfers import Transfer, hand_over, move_ammo, move_slot

__all__ = [
    "STANDARD",
    "UNARMORED",
    "Aftermath",
    "Armor",
    "Athletics",
    "AttackOptions",
    "AttackPlan",
    "AttackResult",
    "BalanceCell",
    "BalanceTable",
    "BoostUp",
    "Build",
    "Condition",
    "Dice",
    "Distribution",
    "Effect",
    "Entity",
    "Estimate",
    "Explosion",
    "Fault",
    "FileError",
    "Gear",
    "GroupAttackResult",
    "Hit",
    "HouseRules",
    "IllegalActionError",
    "Impact",
    "InvalidValueError",
    "Item",
    "ItemCondition",
    "LimitError",
    "Log",
    "Luck",
    "Mechanic",
    "Modifier",
    "NeedDice",
    "NeoTroopsError",
    "Note",
    "OddsError",
    "RecordingDice",
    "Repair",
    "Roll",
    "RolledTest",
    "Ruleset",
    "Save",
    "ScriptedDice",
    "Shot",
    "Signature",
    "Simulation",
    "SplitDice",
    "Table",
    "Transfer",
    "UnknownNameError",
    "Verdict",
    "Warhead",
    "Weapon",
    "add_boost_up",
    "armor_save",
    "athletics",
    "attack",
    "attack_group",
    "balance_table",
    "build_varan",
    "can_attack",
    "combine_explosions",
    "end_turn",
    "estimate",
    "exert",
    "export_rules",
    "fire",
    "first_aid",
    "from_dict",
    "from_json",
    "hand_over",
    "load_rules",
    "luck",
    "move_ammo",
    "move_slot",
    "new_mission",
    "odds",
    "plan_attack",
    "random_varan",
    "refit",
    "regenerate",
    "repair",
    "resupply",
    "roll_test",
    "scatter",
    "sheet",
    "shut_down",
    "signature",
    "simulate",
    "spot",
    "start_up",
    "successes",
    "take_attack",
    "take_blast",
    "take_hit",
    "take_hits",
    "to_dict",
    "to_json",
    "use_drugs",
    "volley",
]
