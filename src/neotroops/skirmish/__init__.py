"""Scripted scenarios: a field, the reactive turn, objectives, tactics and reports."""

from neotroops.skirmish.accounts import account
from neotroops.skirmish.battle import Battle, Outcome, Side, Strike
from neotroops.skirmish.field import Field, Wall, Zone
from neotroops.skirmish.knowledge import Contact, View, view
from neotroops.skirmish.loading import load_scenario
from neotroops.skirmish.maps import draw
from neotroops.skirmish.objectives import Objective
from neotroops.skirmish.orders import Order
from neotroops.skirmish.playing import play, turns
from neotroops.skirmish.scenario import Scenario
from neotroops.skirmish.tactics import advance, assault, hold, pursue_objectives
from neotroops.skirmish.trials import Comparison, Report, compare, report
from neotroops.skirmish.turn import start, step
from neotroops.skirmish.units import Arrival, Unit, squad

__all__ = [
    "Arrival",
    "Battle",
    "Comparison",
    "Contact",
    "Field",
    "Objective",
    "Order",
    "Outcome",
    "Report",
    "Scenario",
    "Side",
    "Strike",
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
    "play",
    "pursue_objectives",
    "report",
    "squad",
    "start",
    "step",
    "turns",
    "view",
]
