"""Dice, logs, roll tables, exact odds and simulation. Knows no game."""

from neotroops.chance.dice import Dice
from neotroops.chance.distribution import Distribution
from neotroops.chance.exact.solver import odds
from neotroops.chance.log import Log, Modifier, Note, Roll
from neotroops.chance.luck import Luck, luck
from neotroops.chance.recording import RecordingDice, ScriptedDice
from neotroops.chance.relays import SplitDice
from neotroops.chance.sampled.estimation import Estimate, estimate
from neotroops.chance.sampled.simulation import Simulation, simulate
from neotroops.chance.table import Table

__all__ = [
    "Dice",
    "Distribution",
    "Estimate",
    "Log",
    "Luck",
    "Modifier",
    "Note",
    "RecordingDice",
    "Roll",
    "ScriptedDice",
    "Simulation",
    "SplitDice",
    "Table",
    "estimate",
    "luck",
    "odds",
    "simulate",
]
