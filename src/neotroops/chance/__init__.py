"""Dice, logs, roll tables, exact odds and simulation. Knows no game."""

from neotroops.chance.dice import Dice
from neotroops.chance.distribution import Distribution
from neotroops.chance.exact.solver import odds
from neotroops.chance.log import Log, Modifier, Note, Roll
from neotroops.chance.recording import RecordingDice, ScriptedDice
from neotroops.chance.sampled.simulation import Simulation, simulate
from neotroops.chance.split import SplitDice
from neotroops.chance.table import Table

__all__ = [
    "Dice",
    "Distribution",
    "Log",
    "Modifier",
    "Note",
    "RecordingDice",
    "Roll",
    "ScriptedDice",
    "Simulation",
    "SplitDice",
    "Table",
    "odds",
    "simulate",
]
