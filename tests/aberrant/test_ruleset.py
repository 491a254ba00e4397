"""Saved values, house rules, and the stored replay that pins the order of dice."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import neotroops as nt
from neotroops import aberrant as ab

SAMPLES = Path(__file__).parent / "samples"

ZOE = ab.Character(
    "Zoë",
    stamina=4,
    appearance=0,
    quantum=3,
    mega_dexterity=1,
    athletics=2,
    other_abilities={"stealth": 0},
    qualities={"quick": "dexterity"},
    powers=[ab.Power("bolt", 2, "dexterity")],
    weapons=[ab.Weapon("bolt", 8, 3, "aggravated", ability="bolt")],
    armor=ab.Armor("eufiber", soak=3, health_levels=2, aggravated_soak=0),
    pain_editor=True,
).with_condition(bashing=2, lethal=1, armor_damage=2, qualities=["quick"], actions=1, defence_lost=1, rested=600)
FIRST = ab.Unit(
    "First Battalion", 6, 0, 9, mobility=12.5, size=9, tech_level=4, morale=7, side="north", ruleset="house"
).with_condition(losses=4, routed=True)


@pytest.mark.parametrize(("name", "value"), [("character-v1.json", ZOE), ("unit-v1.json", FIRST)])
def test_version_1_samples(name, value):
    saved = (SAMPLES / name).read_bytes()
    assert nt.from_json(saved) == value
    assert nt.to_dict(value)["data"] == json.loads(saved)["data"]


def test_a_stored_fight():
    fight = ab.Fight({"novas": [ZOE], "police": [ab.Character("Cop")] * 2}, initiative=["Cop 2", "Zoë", "Cop 1"])
    assert nt.from_json((SAMPLES / "fight-v2.json").read_bytes()) == fight


def test_the_stored_replay():
    account = (SAMPLES / "replay.txt").read_text("utf-8").splitlines()
    faces = [int(face) for rolled in re.findall(r": ([\d ]+) ->", "\n".join(account)) for face in rolled.split()]
    dice = nt.RecordingDice(nt.ScriptedDice(faces))
    nova = ab.Character("Nova", strength=5, brawl=2, mega_dexterity=1, size=1, qualities={"quick": "dexterity"})
    guard = ab.Character("Guard", armor=ab.STANDARD.armors["combat armor"])
    ab.attack(nova.with_condition(lethal=2, qualities=["quick"]), "fist", guard, called_for_damage="large", dice=dice)
    units = [ab.Unit("Mob", combat_skill=3, coordination=0, morale=2), ab.Unit("Drilled", combat_skill=2, morale=1)]
    assert ab.mass_battle(units, dice=dice).winner == "Drilled"
    assert str(dice.log).splitlines() == account
    assert nt.from_json(nt.to_json(dice.log)) == dice.log


def test_exported_rules_load_as_the_standard_ones(tmp_path):
    ab.export_rules(tmp_path / "all.toml")
    assert ab.load_rules(tmp_path / "all.toml") == ab.STANDARD == pickle.loads(pickle.dumps(ab.STANDARD))


def test_every_shipped_entry_states_its_origin():
    assert "origin='house'" in repr(ab.STANDARD)
    for section in vars(ab.STANDARD).values():
        for entry in section.values() if hasattr(section, "values") else [section]:
            assert getattr(entry, "origin", None) != "user"


def test_an_entry_with_a_ruling_of_ours_is_not_called_published():
    rules = ab.STANDARD
    assert {entry.origin for entry in (rules.actions, rules.size, rules.mass_combat, rules.fights)} == {"house"}


def test_house_rules_change_play(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text("[pools]\ntarget = 10\n[weapons.Axe]\ndamage = 1\n[called_shots.tiny]\ndifficulty = 0\n")
    rules = ab.load_rules(path)
    dice = nt.ScriptedDice([10, 9, 10])
    result = ab.attack(
        ab.Character("A"), "axe", ab.Character("B", wits=1), called_for_damage="tiny", dice=dice, rules=rules
    )
    assert (result.damage, dice.remaining) == (4, ())
    assert (rules.name, rules.weapons["axe"].origin, rules.called_shots["large"].origin) == (
        "house",
        "user",
        "published",
    )


def test_a_bad_file_lists_every_fault(tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text('[wounds]\ntrack = "prnted"\n[pools]\ntaget = 8\nmost_rerolls = 2.5\n')
    with pytest.raises(nt.FileError, match="bad.toml") as caught:
        ab.load_rules(path)
    assert {fault.path[-1] for fault in caught.value.faults} == {"track", "taget", "most_rerolls"}


def test_importing_the_package_does_not_load_this_game():
    check = "import sys, neotroops; sys.exit('neotroops.aberrant' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
