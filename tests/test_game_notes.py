"""Each smaller game's page lists every kind of note, with its details."""

import ast
import re
from pathlib import Path

import pytest

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import xplorers as xp

ROOT = Path(__file__).parent.parent


def listed(game):
    section = (ROOT / f"docs/{game}.md").read_text("utf-8").split("## Notes in the log")[1].split("\n## ")[0]
    rows = re.findall(r"(?m)^\| `([a-z ]+)` \|([^|]*)\|", section)
    return {(kind, frozenset(re.findall(r"`(\w+)`", details))) for kind, details in rows}


def play_aberrant(dice):
    giant = ab.Character(
        "Giant", size=2, strength=9, brawl=9, weapons=[ab.Weapon("maul", adds=5, damage_type="bashing")]
    )
    ab.attack(giant.updated(firearms=20), "maul", ab.Character("Ada").with_condition(bashing=6), pull=5, dice=dice)
    ab.fight({"a": [giant], "b": [ab.Character("Ada")]}, dice=dice)
    ab.mass_battle([ab.Unit("North", morale=1), ab.Unit("South", morale=1)], dice=dice)


def play_xplorers(dice):
    laser = xp.Weapon("laser", "1d6", kind="laser")
    tank = xp.build("heavy vehicle", systems=["repair systems", "beam coating"], weapons=[laser])
    changer = xp.build("heavy vehicle", systems=["transformation gear"], weapons=[laser.updated(handheld=True)])
    xp.play(xp.Fight({"a": [tank, changer], "b": [xp.build("powered armor", weapons=[laser])] * 20}), dice=dice)
    xp.attack(xp.Unit("Ada", max_hit_points=1), laser, tank, modifiers={"aim": 20}, dice=dice)
    xp.detects(tank, changer, distance=5, dice=dice)
    van = xp.build("heavy vehicle", name="Van", systems=["teleporter", "passenger compartment"], weapons=[laser])
    ada, island = xp.Unit("Ada", max_hit_points=1, at=(0, 0)), [xp.Area((-50, -50), (50, 50), "water")]
    fight = xp.Fight(
        {"a": [ada, van.updated(at=(0, 0))], "b": [ada.updated(name="Bo")]},
        terrain=[*island, xp.Area((-1, -1), (1, 1))],
    )

    def fidget(situation):
        if situation.unit.seats:
            return xp.Order(to=(0, 0), by="teleport")
        return xp.Order(to=(0, 0)) if situation.unit.aboard else xp.Order(board="Van")

    xp.play(fight, max_rounds=2, tactics={"a": fidget}, dice=dice)


@pytest.mark.parametrize(("game", "play"), [("aberrant", play_aberrant), ("xplorers", play_xplorers)])
def test_the_page_lists_the_notes_that_play_makes(game, play):
    dice = nt.RecordingDice(nt.Dice(1))
    for _ in range(5):
        play(dice)
    assert {(note.kind, frozenset(note.details)) for note in dice.log if isinstance(note, nt.Note)} == listed(game)


@pytest.mark.parametrize("game", ["aberrant", "xplorers"])
def test_the_source_makes_no_other_kind_of_note(game):
    files = (ROOT / "src/neotroops" / game).glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "note"]
    kinds = {{keyword.arg: keyword.value for keyword in call.keywords}["kind"].value for call in calls}
    assert kinds == {kind for kind, _ in listed(game)}
