"""The steps of a random varan, one at a time, on scripted dice."""

from collections import Counter

import pytest

import neotroops as nt
from neotroops import Gear

GUNS = ["chain gun", "flamer", "rail gun", "sniper rifle"]
FIXED = {
    "role": "assault",
    "armor": "scout",
    "boost_ups": ["body", "body", "biotech"],
    "armament": "light",
    "melee_weapon": "none",
    "heavy_weapons": 0,
    "slots": GUNS,
    "tools": ["cutting torch", "grapple line"],
}


def rolled(faces, **free):
    """A varan with every step fixed but those given, which must use up exactly these faces."""
    dice = nt.ScriptedDice(faces)
    varan = nt.random_varan(**{**FIXED, **free}, dice=dice)
    assert dice.remaining == ()
    return varan


def in_slots(varan, first):
    return [(item.slot, item.name) for item in varan.items if item.slot and item.slot >= first and not item.loaded]


def warheads(varan):
    return Counter(item.name for item in varan.items if item.form for _ in range(item.count))


def first_roll(reason, **free):
    dice = nt.RecordingDice(nt.Dice(1))
    nt.random_varan("R", **{**FIXED, **free}, dice=dice)
    return next(event for event in dice.log if event.reason == reason)


def test_with_every_step_fixed_it_is_the_plain_build():
    choices = {key: value for key, value in FIXED.items() if key not in ("melee_weapon", "heavy_weapons")}
    assert rolled([]) == nt.build_varan("Varan", **choices)


@pytest.mark.parametrize(
    ("faces", "role"),
    [
        ([2], "scout"),
        ([3], "melee"),
        ([4], "support"),
        ([5], "assault"),
        ([6], "firepower"),
        ([1, 2, 5, 1], "assault"),
        ([1, 1, 1, 1, 1, 2, 1], "scout"),
    ],
)
def test_role(faces, role):
    assert rolled(faces, role=None).role == role


@pytest.mark.parametrize(
    ("role", "faces", "armor"),
    [
        ("scout", [6, 2, 5], "scout"),
        ("scout", [6, 3, 5], "combat"),
        ("melee", [1], "scout"),
        ("melee", [4], "combat"),
        ("firepower", [1, 5], "heavy"),
        ("assault", [6, 1], "heavy"),
        ("support", [1, 2], "scout"),
    ],
)
def test_armor(role, faces, armor):
    assert rolled(faces, role=role, armor=None).armor.name == armor


@pytest.mark.parametrize(
    ("fixed", "faces", "names"),
    [
        ([], [1, 2, 6], ["biotech", "mobility", "body"]),
        ([], [2, 3, 4, 2, 5], ["mobility", "mobility", "body"]),
        (["body", "body"], [6, 1], ["body", "body", "biotech"]),
    ],
)
def test_a_third_like_boost_up_is_rerolled(fixed, faces, names):
    assert [each.name for each in rolled(faces, boost_ups=fixed).build.boost_ups] == names


@pytest.mark.parametrize(
    ("role", "light", "heavy"),
    [
        ("assault", [3], [4]),
        ("support", [3, 1], [1, 4]),
        ("firepower", [1, 3, 2], [1, 1, 4]),
        ("scout", [6, 6, 3, 6], [4, 6, 6, 6]),
        ("melee", [6, 6, 6, 3], [6, 4, 5, 6]),
    ],
)
def test_armament(role, light, heavy):
    assert rolled(light, role=role, armament=None).build.armament == "light"
    four_guns = [1, 2, 2, 2, 5, 2, 2, 2, 5, 2, 2, 2]
    varan = rolled(heavy + four_guns, role=role, armament=None)
    assert varan.build.armament == "heavy"
    assert in_slots(varan, 5)[:3] == [(5, "Nailer"), (6, "Plasma Gun"), (7, "Armor Patches")]


@pytest.mark.parametrize(
    ("role", "faces", "slots", "weapon"),
    [
        ("support", [6], GUNS[:3], "Power Blades"),
        ("firepower", [5], GUNS[:2], "Fusion Lance"),
        ("scout", [1, 6], GUNS[:3], "Power Blades"),
        ("assault", [5, 2], GUNS[:2], "Fusion Lance"),
        ("melee", [1, 1, 1, 1, 6], GUNS[:3], "Power Blades"),
    ],
)
def test_a_melee_weapon_takes_its_slots(role, faces, slots, weapon):
    varan = rolled(faces, role=role, melee_weapon=None, slots=slots)
    assert in_slots(varan, len(slots) + 1) == [(len(slots) + 1, weapon)]


def test_a_combat_blade_is_a_tool_and_a_low_roll_is_nothing():
    assert rolled([4, 3], role="support", melee_weapon=None, tools=[]).equipment["Combat Blade"][0].arm == "left"
    assert rolled([3], role="support", melee_weapon=None) == rolled([], role="support")


def test_a_rolled_melee_weapon_gives_way_to_fixed_choices():
    for face in 4, 5, 6:
        assert rolled([face], role="support", melee_weapon=None) == rolled([], role="support")
    varan = rolled([6, 1], role="support", melee_weapon=None, slots=GUNS[:2], heavy_weapons=1)
    assert in_slots(varan, 3) == [(3, "Mini Gun")]
    varan = rolled([6, 1], role="support", melee_weapon=None, slots=GUNS[:1], heavy_weapons=1)
    assert in_slots(varan, 2) == [(2, "Power Blades"), (3, "Mini Gun")]


def test_a_fixed_melee_weapon():
    assert in_slots(rolled([], melee_weapon="Power-Blades", slots=GUNS[:3]), 4) == [(4, "Power Blades")]
    assert in_slots(rolled([], melee_weapon="power blades", slots=[*GUNS[:3], "power blades"]), 4) == [
        (4, "Power Blades")
    ]
    assert "Combat Blade" in rolled([], melee_weapon="combat blade", tools=["needler"]).equipment


def test_a_firepower_varan_with_heavy_armament_rolls_4_dice_and_keeps_3_against_5():
    roll = first_roll("heavy weapons", role="firepower", armament="heavy", heavy_weapons=None)
    assert (roll.who, len(roll.faces), len(roll.kept), roll.target) == ("R", 4, 3, 5)
    assert roll.modifiers == (nt.Modifier(1, "firepower"),)


@pytest.mark.parametrize(
    ("role", "faces"), [("assault", [5]), ("support", [6]), ("scout", [5, 6, 5]), ("melee", [6, 6, 5])]
)
def test_light_armament_tests_once_for_a_heavy_weapon(role, faces):
    assert in_slots(rolled([*faces, 3], role=role, heavy_weapons=None, slots=GUNS[:2]), 3) == [(3, "Beam Cannon")]
    assert rolled([*faces[1:], 4], role=role, heavy_weapons=None) == rolled([], role=role)


def test_a_duplicate_heavy_weapon_is_rerolled():
    varan = rolled([5, 6, 5, 1, 1, 2, 2, 1, 3], armament="heavy", heavy_weapons=None, slots=GUNS[:2])
    assert in_slots(varan, 3) == [(3, "Mini Gun"), (5, "Assault Cannon"), (7, "Beam Cannon")]


def test_the_fusion_lance_is_one_of_the_heavy_weapons():
    free = {"armament": "heavy", "heavy_weapons": None, "melee_weapon": "fusion lance"}
    assert in_slots(rolled([6, 6, 6, 2, 1], **free, slots=GUNS[:2]), 3) == [
        (3, "Fusion Lance"),
        (5, "Assault Cannon"),
        (7, "Mini Gun"),
    ]
    varan = rolled([6, 1, 1, 1, 2, 2, 2], **free)
    assert in_slots(varan, 5) == [(5, "Fusion Lance"), (7, "Nailer"), (8, "Plasma Gun")]


def test_a_heavy_weapon_that_cannot_fit_is_not_drawn():
    assert in_slots(rolled([6, 1, 2], heavy_weapons=None, slots=GUNS[:3]), 4) == [(4, "Nailer")]


@pytest.mark.parametrize(
    ("role", "faces", "name"),
    [
        *(("support", [face, half], name) for face, half, name in [(1, 1, "Chain Gun"), (1, 2, "Nailer")]),
        *(("melee", [face, half], name) for face, half, name in [(2, 1, "Flamer"), (2, 2, "Plasma Gun")]),
        ("firepower", [3, 1, *[1] * 6], "Rocker"),
        ("firepower", [3, 2, *[1] * 4], "Rocket Pack"),
        ("assault", [4, 1], "Rail Gun"),
        ("assault", [4, 2], "Sniper Rifle"),
        ("scout", [6], "Sniper Rifle"),
        ("assault", [6, 2], "Nailer"),
    ],
)
def test_a_free_slot_gets_a_weapon(role, faces, name):
    assert in_slots(rolled(faces, role=role, slots=["mini gun", "power blades"]), 4) == [(4, name)]


@pytest.mark.parametrize(
    ("role", "faces", "names"),
    [
        ("assault", [5, 1, 2, 3, 1, 1], ["LAW", "Armor Patches", "HE Charge"]),
        ("assault", [5, 5, 4, 6, 2, 2, 2, 2], ["Frag Grenade", "Chain Gun ammo", "Flamer ammo"]),
        ("support", [6, 2, 2, 2], ["Armor Patches"] * 3),
        ("firepower", [6], ["Chain Gun ammo", "Flamer ammo", "Rail Gun ammo"]),
        ("melee", [6, *[3] * 12], ["EMP Grenade"] * 3),
        ("assault", [2, 1, 2, 2, 2], ["Armor Patches"] * 3),
    ],
)
def test_an_ammo_slot_also_stands_in_for_a_duplicate(role, faces, names):
    assert in_slots(rolled(faces, role=role, slots=GUNS[:3]), 4) == [(4, name) for name in names]


def test_ammo_goes_to_its_own_weapons_in_turn_or_becomes_patches():
    varan = rolled([6, 2, 4], role="firepower", slots=["missile launcher", "nailer"])
    assert [name for _, name in in_slots(varan, 4)] == ["Frag Missile", "Nailer ammo", "Shaped Missile"]
    stranger = nt.Weapon("Stranger", range=9, hit=nt.Hit(), ammo=3)
    varan = rolled([6], role="firepower", slots=["power blades", stranger, "law"])
    assert in_slots(varan, 4) == [(4, "Armor Patches")] * 3


@pytest.mark.parametrize(
    ("faces", "names"),
    [
        ([5, 1, 1, 2, 3], ["MAW", "Armor Patches"]),
        ([5, 1, 1, 2, 2], ["LAW", "LAW", "Armor Patches"]),
        ([5, 1, 1, 1, 2, 3], ["MAW", "LAW"]),
        ([5, 1, 1, 1, 6], ["MAW", "LAW"]),
        ([5, 1, 1, 1, 1, 2], ["LAW"] * 3),
    ],
)
def test_two_laws_become_a_maw_on_3_or_more(faces, names):
    assert [name for _, name in in_slots(rolled(faces, slots=GUNS[:3]), 4)] == names


def test_packs_are_pooled_and_no_maw_straddles_two_slots():
    varan = rolled([5, 1, 1, 1, 5, 1, 1, 1, 6, 6], slots=GUNS[:2])
    assert in_slots(varan, 3) == [(3, "MAW"), (3, "LAW"), (4, "MAW"), (4, "LAW")]
    varan = rolled([5, 1, 2, 2, 5, 2, 2, 1, 3], slots=GUNS[:2])
    assert in_slots(varan, 3) == [(3, "MAW"), (3, "Armor Patches"), *[(4, "Armor Patches")] * 3]


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ([1, 2, 3, 4], {"HE": 1, "Frag": 1, "EMP": 1, "Shaped": 1}),
        ([6, 6, 5, 6, 6, 6], {"Inferno": 4}),
        ([1, 2, 2, 6], {"HE": 1, "Frag": 3}),
        ([1, 2, 6, 1, 6], {"HE": 3, "Frag": 1}),
        ([1, 2, 6, 2, 6], {"HE": 1, "Frag": 3}),
    ],
)
def test_a_six_is_the_most_common_warhead(faces, expected):
    varan = rolled([3, 2, *faces], slots=GUNS[:3])
    assert warheads(varan) == {f"{name} Rocket": count for name, count in expected.items()}


def test_the_most_common_warhead_is_of_the_same_form_and_counts_fixed_ones():
    fixed = [[Gear("emp rockets", count=1), Gear("frag rockets", count=2), Gear("emp rockets", count=2)], "flamer"]
    varan = rolled([3, 2, 6, 6, 6, 6], slots=[*fixed, "shaped grenades"])
    assert warheads(varan) == {"EMP Rocket": 7, "Frag Rocket": 2, "Shaped Grenade": 4}
    varan = rolled([3, 2, 6, 1, 6, 6, 6], slots=[*GUNS[:2], "shaped grenades"])
    assert warheads(varan)["HE Rocket"] == 4


@pytest.mark.parametrize(
    ("faces", "tools"),
    [
        ([2, 3], ["Cutting Torch", "Needler"]),
        ([4, 6, 4, 2], ["Grapple Line", "Cutting Torch"]),
        ([1, 1], ["Combat Blade", "Combat Blade"]),
        ([3, 3], ["Needler", "Extinguisher"]),
        ([5, 5, 5, 2], ["Extinguisher", "Cutting Torch"]),
    ],
)
def test_tools(faces, tools):
    assert [item.name for item in rolled(faces, tools=[]).items if item.arm] == tools


def test_a_grenade_launcher_is_kept_if_there_are_grenades():
    varan = rolled([4, 6], slots=[*GUNS[:3], "grenades"], tools=[])
    assert varan.ammo("grenade launcher") == 4


MORTAR = nt.STANDARD.updated(
    weapons={"mortar": {"range": 90, "fires": "rocket"}},
    tables={"assault_slot": {"1-3": "mortar", "4-5": "flamer/nailer/chain gun", "6": "ammo slot"}},
)


@pytest.mark.parametrize(
    ("options", "launcher"),
    [({}, "Grenade Launcher"), ({"tools": ["grenade launcher"]}, "Grenade Launcher"), ({"rules": MORTAR}, "mortar")],
)
def test_every_launcher_has_something_to_fire(options, launcher):
    dice = nt.Dice("launchers")
    varans = [nt.random_varan(dice=dice, **options) for _ in range(150)]
    launchers = [(varan, weapon.name) for varan in varans for weapon in varan.weapons if weapon.fires]
    assert launcher in [name for _, name in launchers]
    assert all(varan.ammo(name) for varan, name in launchers)


def test_choices_that_need_heavy_armament_get_it_unrolled():
    assert rolled([1, 2], armament=None, heavy_weapons=2).build.armament == "heavy"
    varan = rolled([1, 2, 3], armament=None, melee_weapon="fusion lance", heavy_weapons=3, slots=[])
    assert [slot for slot, _ in in_slots(varan, 1)] == [1, 3, 5, 7]


def test_empty_slots_at_the_end_are_rolled_for():
    assert in_slots(rolled([1, 2], slots=[*GUNS[:3], [], ()]), 4) == [(4, "Nailer")]


def test_the_log_explains_each_roll_in_the_documented_order():
    faces = [1, 1, 1, 5, 2, 3, 1, 2, 5, 1, 1, 1, 4, 3, 2, 5, 1, 1, 2, 1, 1, 2, 1, 1, 2, 3, 1, 2, 6, 2, 1]
    dice = nt.RecordingDice(nt.ScriptedDice(faces))
    nt.random_varan("R", dice=dice)
    assert {event.who for event in dice.log} == {"R"}
    assert [event.reason for event in dice.log] == [
        *["role", "role", "armor", *["assault boost up"] * 3, "armament", "melee weapon", "heavy weapons"],
        *["assault slot", "which of them", "assault slot", "pack", "pack", "pack"],
        *["assault slot", "which of them", "assault slot", "which of them", "tool", "tool", "making two LAWs a MAW"],
        *[*["a rocket's warhead"] * 3, "the most common warhead", "a rocket's warhead"],
    ]
    assert [str(part) for event in dice.log for part in event.modifiers] == ["+2 reroll", "+1 assault", "+1 assault"]


@pytest.mark.parametrize(
    ("choices", "fault"),
    [
        ({"name": " "}, "name: must be a name"),
        ({"role": "cook"}, "role: unknown role 'cook'"),
        ({"armor": "tin"}, "armor: unknown armor 'tin'"),
        ({"armament": "huge"}, "armament: unknown armament 'huge'"),
        ({"boost_ups": ["body", "body", "biotech", "biotech"]}, "boost_ups: a varan has 3 boost-ups, not 4"),
        ({"boost_ups": ["body"] * 3}, "boost_ups: at most 2 may be alike"),
        ({"melee_weapon": "nailer"}, "melee_weapon: unknown melee weapon 'nailer'"),
        ({"melee_weapon": "smash"}, "melee_weapon: unknown melee weapon 'smash'"),
        ({"melee_weapon": "combat blade", "tools": FIXED["tools"]}, "melee_weapon: the combat blade does not fit"),
        ({"heavy_weapons": 5}, "heavy_weapons: must be a whole number from 0 to 4, not 5"),
        ({"heavy_weapons": 4, "slots": ["mini gun"]}, "heavy_weapons: must be a whole number from 0 to 3, not 4"),
        ({"heavy_weapons": 3, "armament": "light"}, "armament: light armament has 4 slots, but these choices fill 6"),
        ({"heavy_weapons": 3, "slots": GUNS[:3]}, "armament: heavy armament has 8 slots, but these choices fill 9"),
        ({"slots": ["nailer", "nailer"]}, "slots: a varan has 1 Nailer at most, not 2"),
        ({"slots": 4}, "slots: must be a list, not 4"),
        ({"tools": 2}, "tools: must be a list, not 2"),
    ],
)
def test_choices_that_cannot_fit_are_refused_before_any_dice(choices, fault):
    dice = nt.RecordingDice(nt.Dice(1))
    with pytest.raises(nt.InvalidValueError) as caught:
        nt.random_varan(**choices, dice=dice)
    assert str(caught.value).startswith(f"random varan: {fault}")
    assert dice.faces == ()


def test_it_needs_dice():
    with pytest.raises(nt.InvalidValueError, match="^dice: must be a Dice, not 7"):
        nt.random_varan(dice=7)


def test_a_source_that_always_shows_its_top_face_ends():
    class Top:
        def random(self):
            return 0.999

    with pytest.raises(nt.LimitError, match="not done after"):
        nt.random_varan(dice=nt.Dice(Top()))


def test_rolled_warheads_are_weighed_with_fixed_ones():
    varan = rolled([3, 2, 1, 1, 6, 6], slots=[*GUNS[:2], "frag rockets"])
    assert warheads(varan) == {"HE Rocket": 2, "Frag Rocket": 5}


def test_fixed_ammo_is_not_the_gun():
    assert in_slots(rolled([1, 2], slots=[*GUNS[:2], "nailer ammo"]), 4) == [(4, "Nailer")]


def test_the_role_is_named_as_the_modifier_to_armament():
    assert first_roll("armament", role="scout", armament=None).modifiers == (nt.Modifier(-3, "scout"),)


def test_house_packs_are_pooled_as_far_as_they_fit():
    roomy = nt.STANDARD.updated(varans={"packs_per_slot": 4})
    assert in_slots(rolled([5, 1, 1, 1, 1, 6, 6], slots=GUNS[:3], rules=roomy), 4) == [(4, "MAW")] * 2
    bulky = nt.STANDARD.updated(tables={"pack": {"1-6": "maw"}})
    assert in_slots(rolled([5, 1, 1, 1], slots=GUNS[:3], rules=bulky), 4) == [(4, "MAW")]


def test_house_tables_are_rolled_on():
    rules = nt.STANDARD.updated(
        warheads={"smoke": {"grenade": {"power": 1, "damage": 1}}},
        tables={"warhead": {"1-5": "smoke", "6": "he"}, "assault_boost_up": {"1-6": "body"}},
    )
    varan = rolled([3, 2, 1, 6, 6, 6, 6], slots=GUNS[:3], rules=rules)
    assert (warheads(varan), varan.house_rules.name) == ({"HE Rocket": 4}, "house")
    with pytest.raises(nt.InvalidValueError, match="the table for assault boost up has nothing left that Varan may"):
        rolled([1, 1], boost_ups=[], rules=rules)
