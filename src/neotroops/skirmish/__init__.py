"""Scripted scenarios: a field, the reactive turn, objectives, tactics and reports."""

from neotroops.skirmish.study.accounts import account
from neotroops.skirmish.study.comparisons import Comparison, compare
from neotroops.skirmish.study.difference import Difference
from neotroops.skirmish.study.maps import draw
from neotroops.skirmish.study.optimizing import BestBuild, optimize
from neotroops.skirmish.study.reports import Report, records, report
from neotroops.skirmish.table.playing import play, turns
from neotroops.skirmish.tactics import advance, assault, hold, pursue_objectives
from neotroops.skirmish.turn.knowledge import Contact, Tactics, View, view
from neotroops.skirmish.turn.phases import start, step
from neotroops.skirmish.world.battle import Battle, Outcome, Side, Strike
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.scenario_files import load_scenario
from neotroops.skirmish.world.terrain import Door, Wall, Zone
from neotroops.skirmish.world.units import Arrival, Unit, squad

__all__ = [
    "Arrival",
    "Battle",
    "BestBuild",
    "Comparison",
    "Contact",
    "Difference",
    "Door",
    "Field",
    "Objective",
    "Order",
    "Outcome",
    "Report",
    "Scenario",
    "Side",
    "Strike",
    "Tactics",
    "Unit",
    "View",
    "Wall",
    "Zone",
    "account",
    "advance",
    "assault",
    "compare",
    "draw",
    "hold",
    "load_scenario",
    "optimize",
    "play",
    "pursue_objectives",
    "records",
    "report",
    "squad",
    "start",
    "step",
    "turns",
    "view",
]
