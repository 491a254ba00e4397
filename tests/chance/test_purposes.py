"""The purpose of a roll: in the log, in NeedDice, as a route, and on every roll that the library makes."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import skirmish as sk
from neotroops import xplorers as xp
from neotroops.chance.log import PURPOSES

ROOT = Path(__file__).parents[2]
TROOPER = nt.STANDARD.entities["trooper"]
ADA = nt.build_varan("Ada", armor="combat", boost_ups=["body", "mobility", "biotech"], slots=["chain gun"])


def purposes_in(dice):
    return [event.purpose for event in dice.log if isinstance(event, nt.Roll)]


def test_a_users_own_roll_needs_no_purpose_but_may_not_misspell_one():
    dice = nt.RecordingDice(nt.Dice(1))
    dice.total(), dice.total(purpose="Save")
    assert purposes_in(dice) == ["other", "save"]
    assert nt.from_json(nt.to_json(dice.log)) == dice.log
    with pytest.raises(nt.UnknownNameError, match="did you mean 'attack'"):
        dice.total(purpose="atack")
    with pytest.raises(nt.InvalidValueError, match="did you mean 'save'"):
        nt.SplitDice({}, others=dice, purposes=["saves"])


@pytest.mark.parametrize("wrap", [lambda dice: dice, nt.RecordingDice])
def test_a_player_is_told_all_about_an_attack_roll(wrap):
    gunner = nt.Entity("Gunner", ranged=2, weapons=[nt.Weapon("Gun", range=50, rate_of_fire=3, hit=nt.Hit(4, 1))])
    dice = wrap(nt.SplitDice({"gunner": nt.ScriptedDice([])}, others=nt.Dice(1)))
    with pytest.raises(nt.NeedDice) as caught:
        nt.attack(gunner, "gun", nt.Entity("Post", target=5), distance=30, dice=dice)
    need = pickle.loads(pickle.dumps(caught.value))
    assert (need.purpose, need.weapon, need.target, need.modifier, need.count) == ("attack", "Gun", 5, 2, 3 + 2)
    assert str(need) == "the script needs 5d6 more for Gunner: the attack with the Gun against 5 at +2"


def test_a_player_rolls_saves_and_the_bot_rolls_the_damage():
    own, others = nt.RecordingDice(nt.ScriptedDice([1] * 20)), nt.RecordingDice(nt.Dice(1))
    nt.take_hit(ADA, nt.Hit(5, 2), dice=nt.SplitDice({"Ada": own}, others=others, purposes=["attack", "save"]))
    assert set(purposes_in(own)) == {"save"}
    assert purposes_in(others)[0] == "damage"


def test_every_roll_in_all_three_games_has_a_purpose():
    dice = nt.RecordingDice(nt.Dice(1))
    for _ in range(10):
        varan = nt.random_varan(dice=dice)
        nt.end_turn(nt.take_hit(varan, nt.Hit(5, 4, kind="flame"), dice=dice).entity, dice=dice)
    for name in ("ed-hunt", "lab-raid"):
        sk.play(sk.load_scenario(name), dice=dice)
    tank = xp.build("heavy vehicle", systems=["repair systems"], weapons=[xp.Weapon("gun", "1d6")])
    xp.play(xp.Fight({"a": [tank], "b": [tank]}), dice=dice)
    nova = ab.Character("Nova", quantum=1, mega_dexterity=1, brawl=5)
    ab.roll_pool(3, dice=dice), ab.roll_action(nova, "dexterity", "brawl", dice=dice)
    ab.fight({"a": [nova], "b": [nova]}, dice=dice)
    ab.mass_battle([ab.Unit("North"), ab.Unit("South")], dice=dice)
    assert {"attack", "save", "damage", "build", "initiative"} <= set(purposes_in(dice)) <= PURPOSES - {"other"}


def test_every_request_in_the_source_gives_a_purpose():
    requests = {"roll", "total", "keep", "count_at_least", "pick", "pick_many"}
    calls = [
        (file.name, node)
        for file in (ROOT / "src").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in requests
        if re.search(r"\b_?dice\b", ast.unparse(node.func.value))
    ]
    assert len(calls) > 30
    assert [(name, call.lineno) for name, call in calls if "purpose" not in [it.arg for it in call.keywords]] == []


def test_the_manual_lists_every_purpose():
    section = (ROOT / "docs/dice.md").read_text("utf-8").split("### Purposes")[1].split("\n#")[0]
    assert {word for cell in re.findall(r"(?m)^\| (`[^|]+)", section) for word in re.findall(r"\w+", cell)} == PURPOSES
