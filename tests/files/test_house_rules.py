"""House rules, from a file and in Python."""

import gc
import pickle
import tomllib
import weakref
from fractions import Fraction
from pathlib import Path

import pytest

import neotroops as nt
from neotroops import aberrant, xplorers

SAMPLE = Path(__file__).parent / "samples" / "house.toml"
HOUSE = nt.load_rules(SAMPLE)
STANDARD = nt.STANDARD
BOOSTS = ["body", "mobility", "biotech"]


@pytest.fixture
def load(tmp_path):
    def loaded(content, **options):
        path = tmp_path / "house.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return nt.load_rules(path, **options)

    return loaded


def test_an_entry_is_merged_key_by_key_and_reaches_those_who_carry_it():
    assert HOUSE.weapons["chain gun"] == STANDARD.weapons["chain gun"].updated(rate_of_fire=5, origin="user")
    assert [rules.entities["apc"].weapons[0].rate_of_fire for rules in (HOUSE, STANDARD)] == [5, 4]
    assert STANDARD.updated(weapons={"nailer": {"hit": {"damage": 2}}}).weapons["nailer"].hit == nt.Hit(5, 2)


def test_a_table_is_replaced_whole():
    assert HOUSE.tables["varan damage"] == nt.Table({1: "equipment", "2-4": "body", 5: "limb", 6: "head"})
    varan = nt.build_varan("A1", boost_ups=BOOSTS, rules=HOUSE)
    # Armor +1 fails against power 4 in 1 of 4; then 3 faces are the body alone.
    odds = nt.odds(lambda dice: nt.take_hit(varan, nt.Hit(4, 1), dice=dice, rules=HOUSE).entity)
    assert odds[varan.with_condition(hit_points=4)] == Fraction(1, 4) * Fraction(3, 6)


def test_new_entries_play():
    choices = {"armor": "foam", "boost_ups": ["claws", "claws", "body"], "slots": ["SA\u0308DE-gun", "thermite rocker"]}
    varan, hound = nt.build_varan("A1", **choices, rules=HOUSE), HOUSE.entities["hound"]
    assert (varan.armor.save, varan.armor_points, varan.melee, varan.target_value) == (2, 1, 6, 5)
    assert varan.equipment["thermite Rocket"][0].explosion == nt.Explosion(6, 2, kind="heat")
    # A hit; four failed save dice; two staggers, of which the armor point takes one hit point.
    dice = nt.ScriptedDice([6, 6, 1, 1, 1, 1, 4, 6])
    after = nt.attack(varan, "säde gun", hound, distance=40, dice=dice, rules=HOUSE)
    assert (after.defender.hit_points, after.defender.agility, after.attacker.ammo("säde gun")) == (2, -2, 2)
    assert dice.remaining == ()


def test_python_takes_the_same_changes_as_a_file():
    assert STANDARD.updated(**tomllib.loads(SAMPLE.read_text("utf-8"))) == HOUSE


def test_another_spelling_of_a_name_that_an_entry_refers_to_is_no_change():
    same = {"random_varans": {"spare_tool": "Extinguisher"}, "varans": {"natural_weapon": "improvised\xa0attack"}}
    assert STANDARD.updated(**same, weapons={"rocker": {"warhead": "he"}}) is STANDARD
    assert STANDARD.updated(weapons={"rocker": {"name": "ROCKER"}}).weapons["rocker"].name == "ROCKER"


def test_python_takes_whole_values():
    zap = nt.Weapon("Zap", range=5, hit=nt.Hit(3, 1))
    guard = nt.Entity("Guard", weapons=[zap])
    rules = STANDARD.updated(
        weapons=[zap],
        entities=[guard],
        armors=[nt.Armor(save=3, name="plate")],
        tables={"limb": nt.Table({1: "Legs", 2: "left_arm"}, sides=2)},
    )
    assert (rules.weapons["zap"], rules.entities["guard"].weapons, rules.armors["plate"].save) == (zap, (zap,), 3)
    assert rules.tables["limb"].rows == {"1": "legs", "2": "left arm"}
    with pytest.raises(nt.InvalidValueError, match="given twice"):
        STANDARD.updated(weapons=[zap, zap.updated(ammo=1)])


def test_a_varan_stays_a_varan_as_a_stat_line():
    varan = nt.build_varan("Rogue", boost_ups=BOOSTS, slots=["nailer"], role="scout")
    assert STANDARD.updated(entities=[varan]).entities["rogue"] == varan


def test_a_launcher_follows_its_warhead():
    rocker = STANDARD.weapons["rocker"]
    assert STANDARD.updated(weapons=[rocker]) is STANDARD
    for change in rocker.updated(warhead="frag"), {"warhead": "FRAG"}:
        changed = STANDARD.updated(weapons={"rocker": change}).weapons["rocker"]
        assert (changed.warhead, changed.blast) == ("Frag", nt.Explosion(4, 4, shape="shrapnel"))
    stronger = STANDARD.updated(warheads={"he": {"rocket": {"damage": 9}}})
    assert stronger.entities["ed"].equipment["left HE Rocket"][0].explosion == nt.Explosion(5, 9)


def test_a_weapon_may_begin_with_a_warheads_name():
    rules = STANDARD.updated(weapons={"Frag Cannon": {"range": 9, "hit": {}, "ammo": 2}})
    varan = nt.build_varan("A1", boost_ups=BOOSTS, slots=["frag cannon", "frag cannon ammo"], rules=rules)
    assert varan.ammo("frag cannon") == 4


def test_none_takes_a_key_away(load):
    rules = load('[weapons.nailer]\nammo = "none"\nexplodes = "None"')
    assert (rules.weapons["nailer"].ammo, rules.weapons["nailer"].explodes) == (None, None)


def test_origins(load):
    rules = load(
        """
        armors.combat.points = 3
        armors.heavy.points = 4
        weapons.nailer = { range = 35, origin = "published" }
        entities.ed.armor.save = 2
        fire.power = 5
        tables.armament = { 1-3 = "light", 4-6 = "heavy" }
        tables.limb = { 1-6 = "legs", origin = "related" }
        """
    )
    entries = (*rules.armors.values(), rules.weapons["nailer"], rules.entities["ed"].armor, rules.fire)
    assert [entry.origin for entry in entries] == ["published", "user", "published", "published", "user", "user"]
    assert [rules.tables[name].origin for name in ("armament", "limb")] == ["published", "related"]
    assert {HOUSE.weapons["säde gun"].origin, HOUSE.entities["hound"].origin, HOUSE.tables["beast"].origin} == {"user"}
    whole = STANDARD.updated(armors={"scout": STANDARD.armors["scout"].updated(save=2)})
    assert whole.armors["scout"].origin == "user"


def test_names_and_layers(load):
    assert (HOUSE.name, load("fire.power = 5").name, load('name = "standard"\nfire.power = 5').name) == (
        "Café rules",
        "house",
        "house",
    )
    assert load("") is load("fire.power = 4") is load('name = "standard"') is STANDARD
    assert load('name = "house"').name == "house"
    layered = load("fire.power = 5", rules=HOUSE)
    assert (layered.name, layered.fire.power, layered.weapons["chain gun"].rate_of_fire) == ("Café rules", 5, 5)


@pytest.mark.parametrize("game", [nt, xplorers, aberrant])
def test_exported_rules_load_as_the_standard_and_overwrite_nothing(game, tmp_path):
    game.export_rules(tmp_path / "rules.toml")
    assert game.load_rules(tmp_path / "rules.toml") is game.STANDARD
    with pytest.raises(nt.FileError, match="rules.toml: cannot be written"):
        game.export_rules(tmp_path / "rules.toml")


def test_what_is_edited_in_exported_rules_is_the_users(tmp_path, load):
    nt.export_rules(tmp_path / "rules.toml")
    rules = load((tmp_path / "rules.toml").read_text("utf-8").replace("{ save = 3", "{ save = 4"))
    tank, other = rules.entities["super-tank"], rules.entities["tank"]
    assert (tank.armor.save, tank.armor.origin, tank.origin) == (4, "user", "user")
    assert (other.armor.origin, other.origin) == ("published", "house")


HOUSE_VARAN = nt.build_varan("H", boost_ups=BOOSTS, slots=["nailer"], rules=HOUSE)


@pytest.mark.parametrize(
    "call",
    [
        lambda it, dice: nt.attack(it, "nailer", STANDARD.entities["ed"], distance=5, dice=dice),
        lambda it, dice: nt.attack(STANDARD.entities["apc"], "chain gun", it, distance=5, dice=dice),
        lambda it, dice: nt.take_hit(it, nt.Hit(), dice=dice),
        lambda it, dice: nt.take_blast(it, nt.Explosion(4, 4), distance=1, dice=dice),
        lambda it, dice: nt.end_turn(it, dice=dice),
        lambda it, dice: nt.use_drugs(it, dice=dice),
        lambda it, dice: nt.repair(it, "armor", dice=dice),
        lambda it, dice: nt.regenerate(it, minutes=5),
        lambda it, dice: nt.add_boost_up(it, "body"),
        lambda it, dice: nt.refit(it),
    ],
)
def test_leaving_rules_out_for_a_house_entity_is_an_error(call):
    with pytest.raises(nt.InvalidValueError, match="H was built under the rules 'Café rules'; pass them as rules="):
        call(nt.from_json(nt.to_json(HOUSE_VARAN)), nt.ScriptedDice([]))


def test_another_games_rules_are_refused():
    with pytest.raises(nt.InvalidValueError, match="rules: must be this game's Ruleset"):
        nt.build_varan("A1", boost_ups=BOOSTS, rules=xplorers.STANDARD)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n\n".join([text.split("\n\n")[0], *reversed(text.split("\n\n")[1:])]),
        lambda text: text.replace("rate_of_fire", '"Rate of Fire"').replace("[tables.", "[TABLES."),
        lambda text: text.replace('"body"', '"Body"').replace('"beam"', '"BEAM"').replace("chain gun", "Chain-Gun"),
        lambda text: text.replace("chain gun", "\uff43hain\u00a0gun").replace("2-4", '"2 \u2013 4"'),
    ],
)
def test_a_file_loads_alike_however_it_was_saved(load, saved):
    assert load(saved(SAMPLE.read_text("utf-8"))) == HOUSE


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("entities.ed.armuor = 3", "entities.ed.armuor: unknown key 'armuor'; did you mean 'armor'?"),
        ("wepons.nailer.ammo = 3", "wepons: unknown key 'wepons'; did you mean 'weapons'?"),
        ("weapons.nailer.rate_of_fire = true", "weapons.nailer.rate_of_fire: must be a whole number from 1 to 1,000"),
        ("weapons.nailer.rate_of_fire = 2.5", "weapons.nailer.rate_of_fire: must be a whole number from 1 to 1,000"),
        ('weapons.nailer.range = "30"', "weapons.nailer.range: must be a number of 0 or more, not '30'"),
        ("weapons.nailer.range = nan", "weapons.nailer.range: must be a number of 0 or more, not nan"),
        ("weapons.nailer.rapid = 1", "weapons.nailer.rapid: must be true or false, not 1"),
        ("weapons.nailer.hit.power = 7", "weapons.nailer.hit.power: must be a whole number from 1 to 6, not 7"),
        ("weapons.nailer = 3", "weapons.nailer: must be a table of keys"),
        ("weapons.nailer.melee = true", "weapons.nailer.melee: cannot go with a range"),
        ("weapons.nailer = { ammo = 1, AMMO = 2 }", "weapons.nailer.AMMO: is given twice"),
        ('weapons.rocker.warhead = "frog"', "weapons.rocker.warhead: unknown warhead 'frog'; did you mean 'frag'?"),
        ("weapons.Rocket = { range = 5, hit = {} }", "weapons.Rocket: is a word that builds and tables use"),
        ('weapons.nailer.name = "Flamer"', "weapons.nailer.name: must be unique, but 'Flamer' already means 'flamer'"),
        ('warheads."most common" = {}', 'warheads."most common": is a result of the warhead table'),
        (
            'entities.ed.weapons = ["chian gun"]',
            "entities.ed.weapons[0]: unknown item 'chian gun'; did you mean 'chain",
        ),
        ('entities.ed.armor = "combot"', "entities.ed.armor: unknown armor 'combot'; did you mean 'combat'?"),
        ('entities.ed.damage_table = "limb"', "entities.ed.damage_table: unknown damage table 'limb'"),
        ('tables.limb = { 1-3 = "legs", 3-6 = "legs" }', "tables.limb: rows 1-3 and 3-6 overlap on 3"),
        ('tables.limb = { 1-2 = "legs", 4-6 = "legs" }', "tables.limb: there is a gap: no row for 3"),
        ('tables.limb = { 1-8 = "legs", 1-6 = "legs" }', "tables.limb: row '1-8' must be a face or a span"),
        (
            'tables.varan_damage.1-6 = "bodi"',
            "tables.varan_damage.\"1-6\": unknown result 'bodi'; did you mean 'body'?",
        ),
        ('tables.varan_damge.1-6 = "body"', "tables.varan_damge: unknown table 'varan_damge'; did you mean 'varan_d"),
        ('varans.natural_weapon = "nailer"', "varans.natural_weapon: must name a natural weapon"),
        ("varans.heavy.slots = 3", "varans.heavy.slots: must be at least light's 4, not 3"),
        ("varans.load_levels = []", "varans.load_levels: needs at least one level"),
        ('"a\\u001bb" = 1', '"a\\x1bb": unknown key'),
        ("[weapons", "is not valid TOML"),
        ('name = "Café"'.encode("cp1252"), "is not UTF-8 text (at byte 11); save it as UTF-8"),
        ('name = "x"'.encode("utf-16"), "is not UTF-8 text"),
    ],
)
def test_a_fault_names_the_file_and_the_key(load, content, fault, tmp_path):
    with pytest.raises(nt.FileError) as caught:
        load(content)
    assert str(caught.value).startswith(f"{tmp_path / 'house.toml'}: {fault}")


def test_every_fault_is_listed_at_once_and_none_twice(load):
    with pytest.raises(nt.FileError) as caught:
        load(
            """
            colour = "red"
            weapons.nailer = { rate_of_fire = 2.5, amo = 3 }
            weapons.zap = { range = true, hit = {} }
            entities.ed = { weapons = ["zap", "zorch", "zap ammo"], armor = "tin", large = 1 }
            tables.limb = { 1-3 = "legs", 3-5 = "legs" }
            tables.tool.1-6 = "nailer"
            """
        )
    assert sorted(".".join(map(str, fault.path)) for fault in caught.value.faults) == [
        "colour",
        "entities.ed.armor",
        "entities.ed.large",
        "entities.ed.weapons.1",
        "tables.limb",
        "tables.limb",
        "tables.tool.1-6",
        "weapons.nailer.amo",
        "weapons.nailer.rate_of_fire",
        "weapons.zap.range",
    ]
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.faults, str(copy)) == (nt.FileError, caught.value.faults, str(caught.value))


@pytest.mark.parametrize(
    ("content", "paths"),
    [
        ('weapons.zap.mount = "tol"\ntables.tool.1-6 = "Zap"', {"weapons.zap.mount"}),
        (
            'armors.tin = 3\nentities.ed.armor = "tin"\nentities.apc.armor = "tinny"',
            {"armors.tin", "entities.apc.armor"},
        ),
        ('warheads.gas = 1\nentities.ed.weapons = [{ name = "rocker", warheads = ["gas"] }]', {"warheads.gas"}),
        ('entities.rat = { move = "x", damage_table = "pest" }\ntables.pest.1-6 = "body"', {"entities.rat.move"}),
        ('entities.rat = { move = "x", weapons = ["zorch"] }', {"entities.rat.move", "entities.rat.weapons.0"}),
    ],
)
def test_a_faulty_entry_hides_no_fault_and_makes_none_where_it_is_named(load, content, paths):
    with pytest.raises(nt.FileError) as caught:
        load(content)
    assert {".".join(map(str, fault.path)) for fault in caught.value.faults} == paths


@pytest.mark.parametrize("value", ["\u201cfive\u201d", "True", "2,5", "\u22121"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_invalid_toml_is_quoted(load, value, ending):
    with pytest.raises(nt.FileError) as caught:
        load(ending.join(["[fire]", f"  power = {value}", "ignites_on = 4"]))
    assert "line 2" in str(caught.value) and str(caught.value).endswith(f": power = {value}")


def test_a_long_or_unfinished_line_is_quoted_where_it_is_wrong(load):
    for text, end in (
        (f"a = [{'1, ' * 500}True]", "1, True]"),
        ('a = 1\nb = "\x1b', 'b = "\\x1b'),
        ("a = [1,\n", "a = [1,"),
    ):
        with pytest.raises(nt.FileError) as caught:
            load(text)
        assert str(caught.value).endswith(end) and len(caught.value.faults[0].message) < 200


@pytest.mark.parametrize("ending", ["", "\n", "\r\nfire.damage = 2\r\n"])
@pytest.mark.parametrize(
    "line",
    [
        "name = \u201cOurs\u201d",
        "weapons.nailer.rapid = True",
        "varans.run = 2,5",
        "armors.scout.save = \u22121",
        'name = "Ours',
    ],
)
def test_a_line_that_is_not_toml_is_shown(load, line, ending):
    with pytest.raises(nt.FileError, match="is not valid TOML") as caught:
        load(f"# Our table\n\nfire.power = 5\n{line}{ending}")
    assert str(caught.value).endswith(f": {line}")


def test_a_long_bad_line_is_shown_round_its_fault(load):
    with pytest.raises(nt.FileError) as caught:
        load("a = [" + "1, " * 10_000 + "True, " + "2, " * 10_000 + "]")
    assert "1, True, 2" in caught.value.faults[0].message and len(caught.value.faults[0].message) < 200


def test_the_rule_functions_keep_no_dropped_ruleset():
    kept = []
    for power in range(1, 7):
        rules = STANDARD.updated(name=f"Rules {power}", fire={"power": power})
        nt.athletics(STANDARD.entities["ed"], rules=rules)
        varan = nt.build_varan("A1", boost_ups=BOOSTS, slots=["flamer"], rules=rules)
        nt.attack(varan, "flamer", varan, distance=5, dice=nt.Dice(power), rules=rules)
        nt.take_hit(varan, nt.Hit(6, 4), dice=nt.Dice(power), rules=rules)
        kept.append(weakref.ref(rules))
    del rules
    gc.collect()
    assert [each() for each in kept] == [None] * 6


def test_a_path_that_cannot_be_read(tmp_path):
    for path in tmp_path / "missing.toml", tmp_path, "nul\0":
        with pytest.raises(nt.FileError, match="cannot be read"):
            nt.load_rules(path)
    with pytest.raises(nt.InvalidValueError, match="path: must be the path of a file, not 0"):
        nt.load_rules(0)


def test_rulesets_pickle():
    copy = pickle.loads(pickle.dumps(HOUSE))
    assert (copy, hash(copy), copy.entities["hound"]) == (HOUSE, hash(HOUSE), HOUSE.entities["hound"])
    assert pickle.loads(pickle.dumps(STANDARD)) is STANDARD
