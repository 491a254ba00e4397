"""House rules and saved units."""

import json
import re
from pathlib import Path

import pytest

import neotroops as nt
from neotroops import xplorers as xp
from neotroops.common.errors import FileError, InvalidValueError
from neotroops.files.reading import shipped_text

GUN = xp.Weapon("Gun", damage="1d6")
SAMPLE = Path(__file__).with_name("unit_v1.json")
HOUSE = """
[attributes]
bonuses = [[1, -1], [9, 0], [12, 3]]

[scaling]
damage_multiplier = 2
personal_actions = 6

[chassis."Heavy Vehicle"]
hit_points = 30

[chassis.jet]
kind = "vehicle"
size = 3
flies = true
hit_points = 12
armor_class = 12
physique = 10
agility = 18
speed = 60
system_points = 2

[systems.shield]
points = 2
halves = ["kinetic"]
armor_per_point = 1
"""


@pytest.fixture
def house(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE)
    return xp.load_rules(tmp_path / "house.toml")


def test_the_stored_version_1_sample():
    ada = xp.Unit("Ada", max_hit_points=7, intelligence=16, attack_bonus=2, save_number=13, ports=True)
    laser = xp.Weapon("Twin laser", damage="d8+1", scale="personal", kind="laser", twin_linked=True)
    suit = xp.take_damage(xp.build("overlord armor", pilot=ada, systems=["transformation gear"], weapons=[laser]), 6)
    assert nt.from_json(SAMPLE.read_bytes()) == suit
    assert nt.to_dict(suit)["data"] == json.loads(SAMPLE.read_text())["data"]


def test_a_fight_stored_in_version_1_ends_the_same():
    ada, bo = (xp.Unit(name, max_hit_points=20, weapons=[GUN]) for name in ("Ada", "Bo"))
    fight = xp.Fight({"red": [ada], "blue": [xp.take_damage(bo, 3)]}, phase=3)
    loaded = nt.from_json(SAMPLE.with_name("fight_v1.json").read_bytes())
    assert loaded == fight == nt.from_json(nt.to_json(fight))
    assert xp.play(loaded, dice=nt.Dice(1)) == xp.play(fight, dice=nt.Dice(1))


def test_a_stored_fight_with_positions():
    boat = xp.build("heavy vehicle", name="Boat", systems=["aquatic system", "passenger compartment"])
    ada = xp.Unit("Ada", max_hit_points=5, weapons=[GUN.updated(range=30)])
    sides = {
        "red": [boat.updated(at=(5, 5), altitude=-2), ada.updated(aboard="Boat")],
        "blue": [ada.updated(at=(20, 0))],
    }
    fight = xp.Fight(sides, terrain=[xp.Area((0, 0), (10, 10), "water"), xp.Area((12, 0), (13, 9), height=3)])
    assert nt.from_json(SAMPLE.with_name("fight_v2.json").read_bytes()) == fight


def test_a_bad_saved_unit_is_refused():
    saved = json.loads(SAMPLE.read_text())
    saved["data"]["condition"]["damage"] = 8
    with pytest.raises(FileError, match="data.condition.damage: must be from 0 to 7"):
        nt.from_dict(saved)


def test_house_rules_change_play(house):
    tank = xp.build("heavy vehicle", systems=["shield"], rules=house)
    assert (tank.hit_points, tank.armor_class) == (30, 23)
    ship = xp.Unit("Ship", scale="starship", max_hit_points=5)
    assert xp.attack(ship, GUN, tank, dice=nt.ScriptedDice([19, 6, 3]), rules=house).damage == 5
    assert xp.schedule(rules=house)["vehicle"] == (1, 4)
    assert nt.from_json(nt.to_json(tank)) == tank
    assert [house.chassis[name].origin for name in ("heavy vehicle", "super light vehicle")] == ["user", "related"]


def test_a_flying_form_needs_a_flight_booster(house):
    assert xp.movement(xp.build("jet", rules=house), terrain="air", rules=house) == 60
    with pytest.raises(InvalidValueError, match="jet flies, so the unit needs a flight booster"):
        xp.build("medium mecha", systems=["transformation gear"], other_form="jet", rules=house)


def test_the_default_other_form_does_not_depend_on_the_order_of_chassis():
    body = {"size": 9, "hit_points": 9, "armor_class": 9, "physique": 9, "agility": 9, "system_points": 4}
    chassis = [
        ("van", body | {"kind": "vehicle"}),
        ("bus", body | {"kind": "vehicle"}),
        ("big", body | {"kind": "mecha"}),
    ]
    for listed in chassis, chassis[::-1]:
        rules = xp.STANDARD.updated(chassis=dict(listed))
        assert xp.build("big", systems=["transformation gear"], rules=rules).other_form.chassis == "bus"


def test_a_unit_built_under_house_rules_needs_them(house):
    tank, plain, dice = xp.build("heavy vehicle", rules=house), xp.build("heavy vehicle"), nt.ScriptedDice([])
    for call in [
        lambda: xp.attack(plain, GUN, tank, dice=dice),
        lambda: xp.save(tank, "agility", dice=dice),
        lambda: xp.movement(tank),
        lambda: xp.play(xp.Fight({"a": [plain], "b": [tank]}), dice=dice),
    ]:
        with pytest.raises(InvalidValueError, match="built under the rules 'house'"):
            call()


def test_exported_rules_load_as_the_standard(tmp_path):
    xp.export_rules(tmp_path / "rules.toml")
    assert xp.load_rules(tmp_path / "rules.toml") == xp.STANDARD


def test_every_entry_states_its_origin():
    entries = re.split(r"(?m)^\[", shipped_text("xplorers.toml"))[1:]
    assert len(entries) == 7 + 12 + 19
    assert all(re.search(r'(?m)^origin = "(published|related|house)"$', entry) for entry in entries)


def test_an_entry_with_a_ruling_of_ours_is_not_called_published():
    rules = xp.STANDARD
    ruled_on = ["repair systems", "transformation gear", "beam coating", "heat coating", "passenger compartment"]
    entries = [rules.chassis["overlord armor"], rules.scaling, rules.field, *(rules.systems[name] for name in ruled_on)]
    assert {entry.origin for entry in entries} == {"house"}
    assert rules.systems["targeting systems"].origin == rules.chassis["powered armor"].origin == "published"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[scaling]\nignored_armuor = 3", "did you mean 'ignored_armor'"),
        ("[scaling]\npersonal_actions = 5", "a multiple of vehicle_actions"),
        ("[attributes]\nbonuses = [[1, 0], [9, 1], [5, 2]]", "start at 1 and rise"),
        ("[systems.teleporter]\npoints = 2.5", "teleporter.points: must be a whole number"),
        ("[systems.teleporter]\nmost_points = 2", "at least its points"),
        ("[systems.teleporter]\ncrosses = ['watr']", "did you mean 'water'"),
        ("[systems.teleporter]\nbite = 'hard'", "must be dice"),
        ("[chassis.'light vehicle']\nagility = -2", "own score"),
        ("[chassis.'light vehicle']\nscale = 'starship'", "for a starship and for nothing else"),
        ("[tables.scatter]\n1-7 = 'north'", "no row for 8"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(FileError, match=f"bad.toml.*{message}"):
        xp.load_rules(tmp_path / "bad.toml")
