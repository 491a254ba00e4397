import re

import pytest
from hypothesis import given, settings

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import testing
from neotroops import xplorers as xp

BOOST_UPS = ["body", "mobility", "biotech"]
VARAN = nt.build_varan(
    "A1",
    armor="combat",
    armament="heavy",
    role="assault",
    boost_ups=BOOST_UPS,
    slots=["mini gun", nt.Gear("rocker", ["he", "frag", "frag"]), "law", "patches", "rail gun"],
    tools=["needler"],
)


def lines(entity, **options):
    return [
        re.sub(" {2,}", " | ", line.strip()) for line in nt.sheet(entity, **options).splitlines() if "--" not in line
    ]


def test_a_fresh_varan_slot_by_slot():
    # Load 3 gives agility +1 and move 10; the heavy gun takes 1, and the boost-ups add theirs.
    assert lines(VARAN) == [
        "A1",
        "Kind: varan, infrared, 245 kg, lifts 400 kg",
        "Build: assault role, heavy armament",
        "Boost-ups: body, mobility, biotech",
        "Hit points: 5/5",
        "Armor: combat, save +1, 2/2 points",
        "State: in action, cloaked",
        "",
        "Target | Agility | Sensors | Melee | Ranged | Thrown | Move | Run | Jump",
        "6 | +1 | +2 | +1 | +2 | +2 | 15 | 30 | 5",
        "",
        "Place | Item | Range | ROF | Hit | Ammo",
        "slots 1-2 | Mini Gun | 50 | 6 rapid | 5/1 | 10/10",
        "slot 3 | Rocker | 100 slow | 1 | rockets",
        "HE Rocket | 5/4 explosion | 1/1",
        "Frag Rocket | 4/4 shrapnel explosion | 2/2",
        "slot 4 | LAW | 100 slow | 1 | 6/4 shaped explosion | 1/1",
        "slot 4 | Armor Patches | 2/2",
        "slot 5 | Rail Gun | 100 | 1 | 6/2 | 10/10",
        "slot 6 | (empty)",
        "slot 7 | (empty)",
        "slot 8 | (empty)",
        "left arm | Needler | 10 limited | 2 | 3/1 | 10/10",
        "right arm | (empty)",
        "Improvised Attack | melee | 2 | 4/1",
    ]


def test_damage_states_and_ammo_are_as_they_stand():
    items = dict(zip(VARAN.equipment, VARAN.condition.items, strict=True)) | {
        "Mini Gun": nt.ItemCondition(ready=0, malfunctioning=1, ammo=3),
        "Frag Rocket": nt.ItemCondition(ready=1, damaged=[2]),
        "LAW": nt.ItemCondition(ready=0),
    }
    hurt = VARAN.with_condition(
        hit_points=2,
        armor_points=0,
        lost_armor_points=1,
        head_wounds=1,
        leg_wounds=2,
        damaged_systems=["mapper", "mapper"],
        lost_systems=["filters"],
        burning=True,
        doses=2,
        items=list(items.values()),
    )
    assert set(lines(nt.shut_down(hurt, "rail gun"))) >= {
        "Hit points: 2/5",
        "Armor: combat, save +1, 0/2 points (1 beyond repair)",
        "State: in action, burning, cloak not working, 2 doses of drugs taken",
        "Damage: head 1 wound, legs 2 wounds (useless), mapper damaged (2 levels), filters beyond repair",
        "Now | 3 | -1 | +1 | -1 | +1 | +1 | 0 | 0 | 0",
        "Fresh | 6 | +1 | +2 | +1 | +2 | +2 | 15 | 30 | 5",
        "slots 1-2 | Mini Gun | 50 | 6 rapid | 5/1 | 3/10 | malfunctioning",
        "Frag Rocket | 4/4 shrapnel explosion | 1/2 | 1 damaged",
        "slot 4 | LAW | 100 slow | 1 | 6/4 shaped explosion | 0/1 | gone",
        "slot 5 | Rail Gun | 100 | 1 | 6/2 | 10/10 | shut down",
    }


@pytest.mark.parametrize(
    ("entity", "changes", "line"),
    [
        ("jeep", {"hit_points": 0}, "State: destroyed"),
        ("jeep", {"drive_hits": 1, "move_change": -5}, "Damage: drive 1 hit, move -5"),
        ("trooper", {"hit_points": 0}, "State: dead"),
        ("trooper", {"disabled": True}, "State: out of action"),
        ("trooper", {"burning": True}, "State: in action, burning and cannot act"),
        ("stealth copter", {"cloak_off": True}, "State: in action, cloak off"),
    ],
)
def test_other_entities(entity, changes, line):
    assert line in lines(nt.STANDARD.entities[entity].with_condition(**changes))


def test_markdown_keeps_names_as_text():
    gun = nt.Weapon("a|*b*", range=5, hit=nt.Hit())
    page = nt.sheet(nt.Entity("<b> #", armor=nt.Armor(name="[x](y)"), weapons=[gun]), format="markdown")
    assert page.startswith("## &lt;b&gt; \\#\n\n- Kind: creature")
    assert "- Armor: \\[x\\](y), save 0" in page
    assert "| a\\|\\*b\\* | 5 " in page


def test_house_rules_are_needed_only_for_the_last_empty_slots():
    rules = nt.STANDARD.updated(name="roomy", varans={"heavy": {"slots": 9}})
    varan = nt.build_varan("A2", armament="heavy", boost_ups=BOOST_UPS, slots=["nailer"], rules=rules)
    assert "Rules: roomy" in lines(varan)
    assert "slot 9 | (empty)" in lines(varan, rules=rules)


@settings(max_examples=40)
@given(testing.entities(damaged=True))
def test_any_entity_has_a_sheet_with_all_it_carries(entity):
    for format in ("text", "markdown"):
        page = nt.sheet(entity, format=format)
        assert f"Hit points: {entity.hit_points}/{entity.max_hit_points}" in page
        assert all(name in page for name in entity.equipment)


def test_what_house_mechanics_read_is_shown():
    dart = nt.Weapon("Dart", range=5, hit=nt.Hit(), tags=["poison"])
    troll = nt.Entity("Troll", weapons=[dart], tags=["troll"]).with_counter("venom", 2).with_condition(cooling=3)
    shown = lines(troll)
    assert {"Tags: troll", "Counters: venom 2", "State: in action, hot for 3 turns"} <= set(shown)
    assert shown[-1] == "Dart | 5 | 1 | 4/1 | poison"


def test_an_xplorers_suit():
    ada = xp.Unit("Ada", max_hit_points=7, agility=13, ports=True, at=(3, 4))
    bazooka = xp.Weapon("bazooka", "2d6", scale="vehicle", range=80, handheld=True)
    suit = xp.build("powered armor", pilot=ada, systems=["jump booster"], weapons=[bazooka])
    assert lines(xp.take_damage(suit, 6)) == [
        "Ada",
        "Kind: powered armor, personal scale, cybernetic ports",
        "Hit points: 6/7, suit 0/5",
        "Systems: jump booster (1 point)",
        "State: in action",
        "Place: (3, 4)",
        "",
        "AC | Attack | Physique | Agility | Intelligence | Save | Speed",
        "19 | 0 | 12 | 15 | 10 | 15 | 4",
        "",
        "Weapon | Damage | Scale | Range | Traits",
        "bazooka | 2d6 kinetic | anti-vehicle | 80 m | handheld",
    ]


def test_an_aberrant_character_and_unit():
    gear = {"weapons": [ab.STANDARD.weapons["rifle"]], "armor": ab.STANDARD.armors["combat armor"]}
    ada = ab.Character("Ada", strength=4, stamina=4, dexterity=3, firearms=2, athletics=3, **gear)
    assert lines(ab.take_damage(ada, 9, "lethal")) == [
        "Ada",
        "Kind: baseline, willpower 3, moves 14 m",
        "Health: 4/11 levels",
        "Track: 0 x2, -1 x3, -2 x3, -3 x3, incapacitated x4, dying x16",
        "State: wounded, wound penalty -2",
        "Damage: 7 lethal",
        "Armor: combat armor, 0/2 levels",
        "Soak: 8 bashing, 6 lethal, 4 aggravated",
        "Defence: passive 1, dodge 3, parry 1",
        "Abilities: athletics 3, firearms 2",
        "",
        "Str | Dex | Sta | Per | Int | Wit | App | Man | Cha",
        "Dots | 4 | 3 | 4 | 2 | 2 | 2 | 2 | 2 | 2",
        "",
        "Weapon | Roll | Pool | Damage",
        "rifle | dexterity + firearms | 3 | 7 [1] lethal",
    ]
    assert "Strength: 7/10 tenths" in lines(ab.Unit("North").with_condition(losses=3))


@settings(max_examples=25)
@given(testing.xplorers_units(damaged=True) | testing.aberrant_characters(damaged=True) | testing.aberrant_units())
def test_anybody_of_the_smaller_games_has_a_sheet(fighter):
    page = nt.sheet(fighter, format="markdown")
    assert page.startswith(f"## {fighter.name}\n")
    assert all(weapon.name in page for weapon in getattr(fighter, "weapons", ()))


def test_bad_arguments():
    with pytest.raises(nt.InvalidValueError, match="this game's Ruleset"):
        nt.sheet(ab.Character("Ada"), rules=nt.STANDARD)
    with pytest.raises(nt.InvalidValueError, match="entity: must be an Entity"):
        nt.sheet("trooper")
    with pytest.raises(nt.UnknownNameError, match="choose from: text, markdown"):
        nt.sheet(VARAN, format="csv")
