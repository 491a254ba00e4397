"""Scripted scenarios: a field, the reactive turn, objectives, tactics and reports."""

from neotroops.skirmish.study.accounts import account
from neotroops.skirmish.study.comparisons import Comparison, compare
from neotroops.skirmish.study.difference import Difference
from neotroops.skirmish.study.findings import Finding
from neotroops.skirmish.study.maps import draw
from neotroops.skirmish.study.optimizing import BestBuild, optimize
from neotroops.skirmish.study.playtests import Playtest, playtest
from neotroops.skirmish.study.replays import replay
from neotroops.skirmish.study.reports import Report, records, report
from neotroops.skirmish.table.advice import can_order, legal_orders, preview, suggest
from neotroops.skirmish.table.campaign import carry_over
from neotroops.skirmish.table.fog import witnessed
from neotroops.skirmish.table.intervening import intervene
from neotroops.skirmish.table.parsing import parse_order
from neotroops.skirmish.table.pausing import Turn, declare, resolve
from neotroops.skirmish.table.playing import play, step, turns
from neotroops.skirmish.tactics import Style, advance, assault, hold, pursue_objectives
from neotroops.skirmish.turn.knowledge import view
from neotroops.skirmish.turn.phases import start
from neotroops.skirmish.turn.prospects import Prospect
from neotroops.skirmish.turn.views import Tactics, View
from neotroops.skirmish.world.battle import Battle, Outcome, Strike
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.map_files import load_map
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.scenario_files import load_scenario
from neotroops.skirmish.world.sides import Side
from neotroops.skirmish.world.tasks import Task
from neotroops.skirmish.world.terrain import Door, Wall, Zone
from neotroops.skirmish.world.triggers import Trigger
from neotroops.skirmish.world.units import Arrival, Contact, Job, Unit, squad

__all__ = [
    "Arrival",
    "Battle",
    "BestBuild",
    "Comparison",
    "Contact",
    "Difference",
    "Door",
    "Field",
    "Finding",
    "Job",
    "Objective",
    "Order",
    "Outcome",
    "Playtest",
    "Prospect",
    "Report",
    "Scenario",
    "Side",
    "Strike",
    "Style",
    "Tactics",
    "Task",
    "Trigger",
    "Turn",
    "Unit",
    "View",
    "Wall",
    "Zone",
    "account",
    "advance",
    "assault",
    "can_order",
    "carry_over",
    "compare",
    "declare",
    "draw",
    "hold",
    "intervene",
    "legal_orders",
    "load_map",
    "load_scenario",
    "optimize",
    "parse_order",
    "play",
    "playtest",
    "preview",
    "pursue_objectives",
    "records",
    "replay",
    "report",
    "resolve",
    "squad",
    "start",
    "step",
    "suggest",
    "turns",
    "view",
    "witnessed",
]
