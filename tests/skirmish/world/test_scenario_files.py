"""Scenario files, well and badly written."""

import json
import os
import re
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from skirmish.mangling import mangled

import neotroops as nt
from neotroops import skirmish as sk

SAMPLES = Path(__file__).parents[1] / "samples"
RAID = (SAMPLES / "raid.toml").read_text("utf-8")
PAIR = """
[[units]]
side = "a"
entity = "trooper"
at = [0, 0]

[[units]]
side = "b"
entity = "trooper"
at = [30, 0]
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenario")
    shutil.copy(SAMPLES / "house.toml", folder)
    (folder / "bad.toml").write_text('[weapons."chain gun"]\nrate_of_fire = true\n')

    def load(text, encoding="utf-8"):
        (folder / "raid.toml").write_bytes(text.encode(encoding))
        return sk.load_scenario(folder / "raid.toml")

    return load


def faults(load, text):
    with pytest.raises(nt.FileError) as caught:
        load(text)
    assert caught.value.subject.endswith("raid.toml")
    return [str(fault) for fault in caught.value.faults]


def test_the_raid_is_what_python_would_build():
    rules = nt.load_rules(SAMPLES / "house.toml")
    boost_ups = ["body", "mobility", "biotech"]
    varan = nt.build_varan("A1", armor="combat", boost_ups=boost_ups, slots=["chain gun"], rules=rules)
    expected = sk.Scenario(
        [
            sk.Unit("A1", "varans", varan, (0, 0)),
            *sk.squad("Trooper", "garrison", rules.entities["trooper"], (38, 4), count=6, tactics="hold"),
            sk.Unit("ED", "garrison", rules.entities["ed"], (70, 0), arrives=sk.Arrival(after_alarm=3)),
        ],
        name="Lab raid",
        walls=[sk.Wall((30, -15), (30, -2)), sk.Wall((30, 2), (30, 15))],
        zones={"terminal": sk.Zone((45, 0), 2), "pad": sk.Zone((0, 0), 5), "sandbags": sk.Zone((36, 6), 3, cover=1)},
        objectives=[sk.Objective("varans", "hack", "terminal", turns=2), sk.Objective("varans", "extract", "pad")],
        max_turns=40,
        winner_on_timeout="garrison",
        rules=rules,
    )
    scenario = sk.load_scenario(SAMPLES / "raid.toml")
    assert scenario == expected
    assert sk.play(scenario, dice=nt.Dice(1)).finished


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: re.sub(r"\w+(?= =|\]\])", lambda key: key[0].upper().replace("_", "-"), text),
        lambda text: text.replace('"trooper"', '"TROOPER"').replace('"hold"', '"Hold"').replace("n gun", "n_Gun"),
        lambda text: text.replace('zone = "pad"', 'zone = "PAD"').replace('out = "garrison"', 'out = "Garrison"'),
        lambda text: text.replace('"house.toml"', r"'.\house.toml'").replace("[0, 0]", "[0.0, 0.0]"),
    ],
)
def test_a_file_may_be_typed_and_saved_in_many_ways(load, resave):
    text = resave(RAID).replace("TERMINAL =", "terminal =").replace("PAD =", "pad =").replace("SANDBAGS", "sandbags")
    assert text != RAID and load(text) == load(RAID)


def test_names_and_rules_in_the_file(load):
    scenario = load('name = "Yö"\n[rules.entities.trooper]\nmove = 12\n' + PAIR + 'count = 2\nspacing = 4\nname = "Ää"')
    assert [(unit.name, unit.at, unit.entity.move) for unit in scenario.units] == [
        ("Trooper", (0, 0), 12),
        ("Ää 1", (30, 0), 12),
        ("Ää 2", (30, -4), 12),
    ]
    assert [unit.name for unit in load(PAIR).units] == ["Trooper 1", "Trooper 2"]
    with pytest.raises(nt.FileError, match="save it as UTF-8"):
        load('name = "Yö"' + PAIR, "cp1252")


def test_every_fault_is_listed_at_once(load):
    text = RAID + '[[objectives]]\nside = "garrison"\nhakc = {}\n'
    for old, new in {
        "max_turns = 40": "max_turns = 2.5\narmuor = 3",
        'out = "garrison"': 'out = "garison"',
        "cover = 1": "cover = 3",
        'armor = "combat"': 'armor = "kombat", rol = "scout"',
        '"trooper"': '"troper"',
        "count = 6": "count = true",
        "at = [70, 0]": "at = [30, 5]",
        "after_alarm = 3": "turn = 0",
        "target = 4": "target = 7",
        'zone = "pad"': 'zone = "pda"',
    }.items():
        text = text.replace(old, new)
    found = dict(fault.split(": ", 1) for fault in faults(load, text))
    expected = {
        "armuor": "unknown key 'armuor'",
        "max_turns": "not 2.5",
        "winner_on_timeout": "did you mean 'garrison'?",
        "zones.sandbags.cover": "from 0 to 2, not 3",
        "units[0].varan.rol": "did you mean 'role'?",
        "units[0].varan.armor": "did you mean 'combat'?",
        "units[1].entity": "did you mean 'trooper'?",
        "units[1].count": "not True",
        "units[2].at": "[30, 5] is in a wall",
        "units[2].arrives.turn": "not 0",
        "objectives[0].hack.target": "from 1 to 6, not 7",
        "objectives[1].zone": "did you mean 'pad'?",
        "objectives[2].hakc": "did you mean 'hack'?",
    }
    assert found.keys() == expected.keys()
    assert [key for key, message in expected.items() if message not in found[key]] == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "units: is required"),
        ("units = [", "is not valid TOML"),
        ('[units]\nside = "a"', "units: must be a list of tables, each headed [[units]]"),
        (PAIR.replace('"b"', '"A"'), "units: must be of two sides or more"),
        (PAIR + "varan = {}", "units[1]: give exactly one of `entity` and `varan`"),
        (PAIR.replace("at =", 'name = "X"\nat ='), "units[1]: two units are named 'X'"),
        (PAIR.replace("at = [30, 0]", "at = [30]"), "units[1].at: must be a list of 2"),
        (PAIR + "arrives = {}", "units[1].arrives: give exactly one of"),
        ('rules = "gone.toml"' + PAIR, "gone.toml: cannot be read"),
        ('rules = "bad.toml"' + PAIR, 'bad.toml: weapons."Chain Gun".rate_of_fire: must be a whole number'),
        ("rules = { self = 1 }" + PAIR, "unknown key"),
        ("walls = [{ from = [1, 1], to = [1, 1] }]" + PAIR, "walls[0]: a wall's ends must be"),
        (PAIR + '[[objectives]]\nside = "a"', "objectives[0]: give `side` and exactly one of"),
        (PAIR + '[[objectives]]\nside = "a"\nsurvive = 5', "objectives[0].survive: must be a table of turns"),
        (PAIR + '[[objectives]]\nside = "a"\nsurvive = { count = 2 }', "count: does not apply to survive"),
        (PAIR + '[[objectives]]\nside = "a"\neliminate = { units = ["Troper 2"] }', "did you mean 'Trooper 2'?"),
        (PAIR + "count = 5000", "5,000 units at most"),
        ("walls = [" + "{}," * 2001 + "]" + PAIR, "2,000 walls at most, not 2,001"),
        ("triggers = [" + "{}," * 1001 + "]" + PAIR, "1,000 triggers at most"),
        ("objectives = [" + "{}," * 1001 + "]" + PAIR, "1,000 objectives at most"),
        (PAIR + "[zones]\n" + "".join(f"z{n} = 1\n" for n in range(1001)), "1,000 zones at most"),
        ("".join(PAIR.replace('"a"', f'"a{n}"') for n in range(20)), "20 sides at most, not 21"),
        (PAIR + "#" * 1_000_000, "larger than the limit of 1 MB"),
    ],
    ids=lambda each: each[-30:],
)
def test_one_fault(load, text, fault):
    (found,) = faults(load, text)
    assert fault.lower() in found.lower()


def test_shipped_scenarios_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert sk.load_scenario("Lab Raid").name == "Lab raid"
    with pytest.raises(nt.FileError, match="did you mean 'checkpoint'"):
        sk.load_scenario("chekpoint")
    Path("checkpoint").write_text(PAIR)
    assert sk.load_scenario("checkpoint").name == "Skirmish"


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="pipes have no paths here")
def test_a_scenario_may_come_through_a_pipe(monkeypatch):
    monkeypatch.chdir(SAMPLES)
    reading, writing = os.pipe()
    with open(writing, "w", encoding="utf-8") as pipe:
        pipe.write(RAID)
    with open(reading):
        assert sk.load_scenario(f"/dev/fd/{reading}") == sk.load_scenario("raid.toml")


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(held)}" for key, held in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


@given(st.randoms(use_true_random=True))
def test_a_mangled_file_is_refused_or_can_be_played(load, random):
    raw, scenario = tomllib.loads(RAID), None
    del raw["rules"]
    with suppress(nt.FileError):
        scenario = load("\n".join(f"{key} = {as_toml(held)}" for key, held in mangled(raw, random).items()))
    if scenario is not None:
        assert sk.draw(sk.play(scenario, dice=nt.Dice(1))).endswith("</svg>")


@pytest.mark.parametrize("own", ['rules = "house.toml"', 'rules.weapons."chain gun".rate_of_fire = 5'])
def test_a_files_own_rules_are_laid_over_those_given(tmp_path, own):
    shutil.copy(SAMPLES / "house.toml", tmp_path)
    (tmp_path / "pair.toml").write_text(own + PAIR.replace("trooper", "ed"))
    given = nt.STANDARD.updated(name="Ours", weapons={"chain gun": {"rate_of_fire": 8, "range": 7}})
    scenario = sk.load_scenario(tmp_path / "pair.toml", rules=given)
    gun = scenario.units[0].entity.weapons[0]
    assert (scenario.rules.name, gun.rate_of_fire, gun.range) == ("Ours", 5, 7)


def test_a_shipped_scenario_takes_other_rules():
    house = nt.STANDARD.updated(entities={"ed": {"max_hit_points": 9}})
    assert [it.entity.hit_points for it in sk.load_scenario("ED hunt", rules=house).units if "ED" in it.name] == [9] * 3
    assert sk.load_scenario("ed-hunt", rules=nt.STANDARD) == sk.load_scenario("ed-hunt")
    with pytest.raises(nt.InvalidValueError, match="^rules: must be this game's Ruleset, not 'house.toml'"):
        sk.load_scenario("ed-hunt", rules="house.toml")


GROUND = """
bounds = [[40, 20], [-10, -20]]
walls = [{ from = [10, -20], to = [10, -1] }, { from = [10, 1], to = [10, 20], height = 1 }]
doors.Gate = { from = [10, -1], to = [10, 1], locked = true, keys = ["B", "trooper-1"], turns = 3 }
zones.pad = { at = [20, 0], radius = 2 }
objectives = [{ side = "a", reach = { zone = "pad", units = ["trooper 1"] } }]
"""


def test_heights_doors_bounds_and_escorts(load):
    trooper = nt.STANDARD.entities["trooper"]
    assert load(GROUND + PAIR) == sk.Scenario(
        [sk.Unit("Trooper 1", "a", trooper, (0, 0)), sk.Unit("Trooper 2", "b", trooper, (30, 0))],
        walls=[sk.Wall((10, -20), (10, -1)), sk.Wall((10, 1), (10, 20), height=1)],
        doors={"gate": sk.Door((10, -1), (10, 1), locked=True, keys=["B", "trooper-1"], turns=3)},
        zones={"pad": sk.Zone((20, 0), 2)},
        objectives=[sk.Objective("a", "reach", "pad", units=["Trooper 1"])],
        bounds=((-10, -20), (40, 20)),
    )


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("height = 1", "height = 0", "walls[1].height: must be a number of 0.01 or more, not 0"),
        ("locked = true", "lockd = true", "doors.Gate.lockd: unknown key 'lockd'; did you mean 'locked'?"),
        ("locked = true", "locked = true, open = true", "doors.Gate: a door cannot be both `locked` and `open`"),
        ('"B"', '"c"', "doors.Gate.keys: unknown unit or side 'c'"),
        ("[[40, 20], [-10, -20]]", "[40, 20, -10, -20]", "bounds: must be a list of 2, not [40, 20, -10, -20]"),
        ("[[40, 20], [-10, -20]]", "[[40, 20], [40, -20]]", "bounds: must be opposite corners of a rectangle"),
        ("at = [30, 0]", "at = [41, 0]", "units[1].at: [41, 0] is out of bounds"),
        ("at = [30, 0]", "at = [10, 0]", "units[1].at: [10, 0] is in a wall or a door"),
        ("at = [30, 0]", "at = [10, 5]", "units[1].at: [10, 5] is in a wall or a door"),
        ('["trooper 1"]', '["trooper 2"]', "objectives[0].units: must be of a, and Trooper 2 is not"),
        ("reach = {", "custom = {", "objectives[0].custom: is code, which a file cannot hold"),
    ],
)
def test_one_fault_in_the_ground_is_one_message(load, old, new, fault):
    with pytest.raises(nt.FileError) as caught:
        load((GROUND + PAIR).replace(old, new))
    assert [str(each)[: len(fault)] for each in caught.value.faults] == [fault]


def test_a_squad_keeps_to_its_side_of_a_door_and_within_the_bounds(load):
    scenario = load(GROUND + PAIR.replace("at = [30, 0]", "at = [11, -19]\ncount = 30"))
    assert all(10 < x <= 40 and -20 <= y <= 20 for x, y in (unit.at for unit in scenario.units[1:]))


def test_a_units_tags_join_those_of_its_stat_line(load):
    scenario = load('rules.entities.trooper.tags = ["human"]' + PAIR + 'tags = ["Night vision"]')
    assert [("human" in it.entity.tags, "night-vision" in it.entity.tags) for it in scenario.units] == [
        (True, False),
        (True, True),
    ]
    with pytest.raises(nt.FileError, match=r"units\[1\].tags: must be a list, not 'troll'"):
        load(PAIR + 'tags = "troll"')


SCRIPTED = (SAMPLES / "scripted.toml").read_text("utf-8")


def test_a_scripted_file_is_what_python_would_build(load):
    trooper, scientist = (nt.STANDARD.entities[name] for name in ("trooper", "scientist"))
    gas = [{"say": "Gas hisses in.", "to": "raiders"}, {"lock": "front"}, {"hit": nt.Hit(4, 1), "zone": "vault"}]
    expected = sk.Scenario(
        [
            sk.Unit("Lead", "raiders", trooper, (0, 5), computer=True, spread=0),
            sk.Unit("Doctor", "raiders", scientist, (28, 5), captive=True),
            *sk.squad("Guard", "staff", trooper, (15, 5), count=2, task=sk.Task("patrol", ["front", (15, 8)])),
            sk.Unit("Reserve", "staff", trooper, (15, 1), arrives=sk.Arrival(trigger="gas")),
            sk.Unit("Clerk", "civilians", scientist, (12, 9)),
        ],
        name="Vault",
        neutral=["civilians"],
        spread=1,
        walls=[
            sk.Wall((20, 0), (10, 0)),
            sk.Wall((10, 0), (10, 10)),
            sk.Wall((10, 10), (20, 10)),
            sk.Wall((12, 0), (14, 0), window=True),
        ],
        zones={"vault": sk.Zone(corners=[(20, 0), (30, 10)], walled=True), "gate": sk.Zone((0, 5), 3, secret=True)},
        doors={
            "front": sk.Door((10, 4), (10, 6)),
            "vault": sk.Door((20, 4), (20, 6), locked=True, secret=True, keys=["staff"]),
        },
        objectives=[
            sk.Objective("raiders", "open", door="vault", name="break in", secret=True, optional=True),
            sk.Objective("raiders", "extract", "gate", units=["Doctor"]),
        ],
        triggers=[
            sk.Trigger("gas", {"any": [{"met": "break in"}, {"turn": 9}]}, gas, after=1),
            sk.Trigger("rout", {"fallen": "Guard", "count": 1}, [{"task": sk.Task("flee", "gate"), "units": "staff"}]),
        ],
    )
    assert load(SCRIPTED) == expected == nt.from_json(nt.to_json(expected))
    shouting = re.sub(r"\w+(?= =|\]\])", lambda key: key[0].upper(), SCRIPTED)
    shouting = shouting.replace('"Doctor"\nSIDE = "raiders"', '"Doctor"\nSIDE = "RAIDERS"')
    for name in ("civilians", "gas", "break in", "front", "gate"):
        shouting = re.sub(rf'(?<!NAME = )(?<!SIDE = )"{name}"', f'"{name.title()}"', shouting)
    assert load(re.sub(r"(?m)^(VAULT|GATE|FRONT)", lambda key: key[0].lower(), shouting)) == expected


def test_every_fault_of_a_script_is_listed_at_once(load):
    text = SCRIPTED + '[[triggers]]\nname = "a"\nwhen.fired = "b"\n[[triggers]]\nname = "b"\nwhen.fired = "a"\n'
    text += '[[triggers]]\nname = "A"\nwhen = true\n[[triggers]]\nwhen.turn = 1\n'
    for old, new in {
        'neutral = ["civilians"]': 'neutral = ["civilans"]',
        '["front", [15, 8]]': '["frnt", [15, 8]]',
        'trigger = "gas"': 'trigger = "gaz"',
        "captive = true": "captive = true\ntask = { flee = [1, 2] }",
        'door = "vault"': 'door = "valt"',
        'met = "break in"': 'met = "breakin"',
        "{ turn = 9 }": '{ trun = 9, opened = "fron" }',
        'to = "raiders"': 'to = "raders"',
        'lock = "front"': 'lok = "front"',
        'power = 4, damage = 1 }, zone = "vault"': 'power = 9 }, zone = "vaul"',
        "after = 1": "after = -1",
        'fallen = "Guard"': 'fallen = "Gaurd"',
        'flee = "gate"': 'flee = "gat"',
    }.items():
        assert old in text
        text = text.replace(old, new)
    found = dict(fault.split(": ", 1) for fault in faults(load, text))
    expected = {
        "neutral": "did you mean 'civilians'?",
        "units[1].task.flee": "must be the name of a zone",
        "units[2].task": "did you mean 'front'?",
        "units[3].arrives.trigger": "did you mean 'gas'?",
        "objectives[0].door": "did you mean 'vault'?",
        "triggers[0].after": "not -1",
        "triggers[0].when.any[0].met": "did you mean 'break in'?",
        "triggers[0].when.any[1].trun": "did you mean 'turn'?",
        "triggers[0].when.any[1].opened": "did you mean 'front'?",
        "triggers[0].do[0].to": "did you mean 'raiders'?",
        "triggers[0].do[1].lok": "did you mean 'lock'?",
        "triggers[0].do[2].hit.power": "not 9",
        "triggers[0].do[2].zone": "did you mean 'vault'?",
        "triggers[1].when.fallen": "did you mean 'Guard'?",
        "triggers[1].do[0].task": "did you mean 'gate'?",
        "triggers[2].when": "waits for 'b'",
        "triggers[3].when": "waits for 'a'",
        "triggers[4].name": "two triggers are named 'A'",
        "triggers[4].when": "must be a table",
        "triggers[5].name": "is required",
    }
    assert found.keys() == expected.keys()
    assert [key for key, message in expected.items() if message not in found[key]] == []


@given(st.randoms(use_true_random=True))
def test_a_mangled_script_is_refused_or_can_be_played(load, random):
    with suppress(nt.FileError):
        raw = mangled(tomllib.loads(SCRIPTED), random)
        scenario = load("\n".join(f"{key} = {as_toml(held)}" for key, held in raw.items()))
        assert sk.play(scenario.updated(max_turns=2), dice=nt.Dice(1)).finished


@pytest.fixture
def on_a_map(tmp_path):
    def point(x, y):
        return {"x": x, "y": y}

    portals = [{"bounds": [point(10, y), point(10, y + 1)], "closed": y != 7} for y in (1, 4, 7)]
    size = {"map_origin": point(0, 0), "map_size": point(30, 10)}
    plan = {"resolution": size, "line_of_sight": [[point(10, 0), point(10, 10)]], "portals": portals}
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "lab.dd2vtt").write_text(json.dumps(plan))

    def load(text):
        (tmp_path / "raid.toml").write_text(text + PAIR.replace("[0, 0]", "[1, 1]"))
        return sk.load_scenario(tmp_path / "raid.toml")

    return load


def test_a_map_is_imported_changed_and_saved_whole(on_a_map, tmp_path):
    plain = on_a_map('map = "maps/lab.dd2vtt"')
    assert (plain.bounds, plain.doors["door 2"]) == (((0, 0), (45, 15)), sk.Door((15, 9), (15, 7.5)))
    scenario = on_a_map(
        r"""
        map = { file = 'maps\lab.dd2vtt', square = 2 }
        walls = [{ from = [40, 0], to = [40, 5] }]
        [doors]
        Door-1 = { window = true }
        "door 3" = { locked = true, keys = ["B"] }
        back = { from = [40, 1], to = [40, 2] }
        """
    )
    assert {name: (door.state, door.keys) for name, door in scenario.doors.items()} == {
        "door 2": ("shut", ()),
        "door 3": ("locked", ("b",)),
        "back": ("shut", ()),
    }
    assert scenario.walls[-2:] == (sk.Wall((40, 0), (40, 5)), sk.Wall((20, 18), (20, 16), window=True))
    assert scenario.field.in_sight((19, 17), (21, 17))
    shutil.rmtree(tmp_path / "maps")
    assert nt.from_json(nt.to_json(scenario)) == scenario


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            'map = "gone.dd2vtt"\ndoors."door 1".locked = true\ntriggers = [{ name = "t", when.opened = "door 2" }]',
            "gone.dd2vtt: cannot be read",
        ),
        ("map = 3", "map: must be the path of a map file"),
        ('map = { file = "maps/lab.dd2vtt", square = 0 }', "map.square: must be a number"),
        ('map = { file = "maps/lab.dd2vtt", sqare = 2 }', "map.sqare: unknown key 'sqare'; did you mean 'square'?"),
        ('mapp = "maps/lab.dd2vtt"', "did you mean 'map'?"),
        ('map = "maps/lab.dd2vtt"\ndoors."door 4".locked = true', "unknown door 'door 4'"),
        ('map = "maps/lab.dd2vtt"\ndoors."door 1" = { window = true, locked = true }', "unknown key 'locked'"),
        ("walls = [{ through = [[0, 0], [0, 0]] }]", "walls[0].through: must list at least two different points"),
        ("walls = [{ thru = [[0, 0], [0, 1]] }]", "walls[0]: give `from` and `to`, or `through`"),
        ("walls = [{ through = [[5, 0], [5, 1], [6, 1]], height = 0 }]", "walls[0].height: must be a number of 0.01"),
        ("zones.lab = { at = [0, 0], radius = 1, walled = true }", "zones.lab.walled: needs `corners`"),
    ],
)
def test_one_fault_in_the_floor_plan(on_a_map, text, fault):
    assert [fault in found for found in faults(on_a_map, text)] == [True]
