"""Building a varan, with the figures of the rulebook."""

import pytest

import neotroops as nt
from neotroops import Gear

ONE_OF_EACH = ["body", "mobility", "biotech"]
UNBOOSTED = nt.STANDARD.updated(varans={"boost_ups": 0})


def build(**choices):
    return nt.build_varan("A1", **{"boost_ups": ONE_OF_EACH, **choices})


def bare(**choices):
    return build(boost_ups=[], rules=UNBOOSTED, **choices)


def layout(varan):
    return [(item.slot or item.arm, item.name, item.count) for item in varan.items if item.slot or item.arm]


def faults(**choices):
    with pytest.raises(nt.InvalidValueError) as caught:
        build(**choices)
    return [str(fault) for fault in caught.value.faults]


def test_the_base_varan():
    varan = bare()
    assert (varan.name, varan.kind, varan.role, varan.build.missions) == ("A1", "varan", None, 0)
    assert (varan.hit_points, varan.lift, varan.run, varan.agility, varan.sensors) == (4, 300, 30, 2, 1)
    assert (varan.melee, varan.ranged, varan.thrown) == (2, 1, 1)
    assert (varan.base_melee, varan.base_ranged, varan.base_thrown) == (None, None, None)
    assert varan.cloaked and varan.infrared
    assert (varan.target_value, varan.with_condition(cloak_off=True).target_value) == (6, 5)
    assert [(weapon.melee, weapon.rate_of_fire, weapon.hit) for weapon in varan.weapons] == [(True, 2, nt.Hit(4, 1))]
    assert (build().origin, varan.origin) == ("house", "user")


@pytest.mark.parametrize(
    ("armor", "armament", "points", "agility", "move", "jump", "weight"),
    [
        ("scout", "light", 0, 2, 20, 6, 190),
        ("combat", "light", 2, 2, 15, 5, 200),
        ("heavy", "light", 4, 1, 15, 4, 210),
        ("scout", "heavy", 0, 1, 15, 4, 230),
        ("combat", "heavy", 2, 1, 10, 4, 240),
        ("Heavy", "HEAVY", 4, 0, 10, 3, 250),
    ],
)
def test_load_level(armor, armament, points, agility, move, jump, weight):
    varan = bare(armor=armor, armament=armament)
    assert (varan.armor.save, varan.armor_points, varan.run) == (1, points, 30)
    assert (varan.agility, varan.move, varan.jump, varan.weight) == (agility, move, jump, weight)


@pytest.mark.parametrize("slots", [["mini gun"], ["fusion lance"], ["nailer", "mini gun", "beam cannon"]])
def test_the_most_loaded_varan_has_agility_minus_1_and_target_3(slots):
    varan = bare(armor="heavy", armament="heavy", slots=slots).with_condition(cloak_off=True)
    assert (varan.agility, varan.melee, varan.target_value) == (-1, -1, 3)


def test_ammo_for_a_heavy_gun_is_no_heavy_gun():
    assert bare(slots=["mini gun ammo", "rail gun"]).agility == 2


@pytest.mark.parametrize(
    ("boost_ups", "expected"),
    [
        (["body", "body", "mobility"], (6, 500, 8, 3, 25, 1)),
        (["mobility", "Mobility", "biotech"], (4, 300, 6, 4, 30, 2)),
        (["biotech", nt.STANDARD.boost_ups["biotech"], "body"], (5, 400, 7, 2, 20, 3)),
    ],
)
def test_boost_ups(boost_ups, expected):
    varan = build(boost_ups=boost_ups)
    assert (varan.hit_points, varan.lift, varan.jump, varan.agility, varan.move, varan.sensors) == expected


def test_the_lightest_and_the_heaviest_varan():
    lightest = build(boost_ups=["mobility", "mobility", "biotech"])
    heaviest = build(armor="heavy", armament="heavy", boost_ups=["body", "body", "biotech"])
    assert (lightest.weight, lightest.build.naked_weight) == (190, 150)
    assert (heaviest.weight, heaviest.build.naked_weight) == (260, 160)
    assert heaviest.with_condition(hit_points=1, armor_points=0).weight == 260


@pytest.mark.parametrize(("share", "weights"), [(0.1, (209, 165)), (-0.1, (171, 135)), (0.033, (196.3, 155))])
def test_weight_varies_by_a_tenth(share, weights):
    varan = bare(weight_variation=share)
    assert (varan.weight, varan.build.naked_weight) == pytest.approx(weights, abs=0.11 if share == 0.033 else 0)
    assert varan.weight == weights[0]


def test_the_role_changes_nothing_else():
    assert build(role="Scout").role == "scout"
    assert build(role="melee").updated(build=build().build) == build()


def test_each_survived_mission_is_one_more_boost_up():
    veteran = build(boost_ups=ONE_OF_EACH * 2, missions=3)
    assert (veteran.hit_points, veteran.agility, veteran.sensors, veteran.build.missions) == (6, 4, 3, 3)


def test_a_house_boost_up_reaches_every_attribute():
    boost = nt.BoostUp("odd", armor_points=1, save=2, melee=3, ranged=4, thrown=5, attacks=10)
    varan = build(armor="combat", boost_ups=[boost, "mobility", "biotech"])
    assert (varan.armor_points, varan.armor.save, varan.weight, varan.build.armor.points) == (3, 3, 205, 2)
    assert (varan.agility, varan.sensors, varan.melee, varan.ranged, varan.thrown) == (3, 2, 16, 16, 17)
    assert build(boost_ups=[nt.BoostUp("hide", save=1), "body", "body"]).armor.save == 2
    assert build(boost_ups=[nt.BoostUp("plate", armor_points=1), "body", "body"]).armor_points == 1


def test_a_house_flaw_leaves_the_least_that_makes_sense():
    flaw = nt.BoostUp("flaw", hit_points=-9, armor_points=-9, move=-99, jump=-99, lift=-999)
    varan = build(armor=nt.Armor(points=1, load=9), boost_ups=[flaw, "biotech", "biotech"])
    assert (varan.hit_points, varan.armor_points, varan.base_move, varan.jump, varan.lift) == (1, 0, 0, 0, 0)
    assert varan.agility == 0


def test_house_numbers_cannot_make_a_varan_that_would_not_load_again():
    with pytest.raises(nt.InvalidValueError, match="naked_weight: must be a number from 0 to"):
        build(rules=nt.STANDARD.updated(varans={"naked_weight": 10**12}))


def test_items_fill_slots_in_order_and_a_heavy_weapon_two():
    varan = build(
        armament="heavy",
        slots=["Mini-Gun", "law", "maw", "patches", "frag grenades", "rocker", [], ["rockets", "mini gun ammo"]],
        tools=["needler", "grenade_launcher"],
    )
    assert layout(varan) == [
        (1, "Mini Gun", 1),
        (3, "LAW", 1),
        (3, "MAW", 1),
        (4, "Armor Patches", 2),
        (4, "Frag Grenade", 4),
        (5, "Rocker", 1),
        (5, "HE Rocket", 6),
        (7, "HE Rocket", 3),
        (7, "Mini Gun ammo", 1),
        ("left", "Needler", 1),
        ("right", "Grenade Launcher", 1),
    ]
    ammo = [varan.ammo(weapon) for weapon in ("mini gun", "rocker", "grenade", "grenade launcher", "law")]
    assert ammo == [20, 9, 4, 4, 1]


@pytest.mark.parametrize(
    ("slots", "numbers"),
    [
        (["law", "law", "law", "law"], [1, 1, 1, 2]),
        (["law", ["law"], "law"], [1, 2, 3]),
        (["law", "nailer", "law"], [1, 2, 3]),
        (["maw", "maw", "law"], [1, 2, 2]),
        (["nailer ammo"] * 4, [1, 1, 1, 2]),
        ([[], "nailer"], [2]),
        ([Gear("grenades", count=2), Gear("emp grenades", count=2), "maw"], [1, 1, 1]),
        ([Gear("grenades", count=2), Gear("emp grenades", count=3), "maw"], [1, 1, 2]),
        ([Gear("patches", count=3), "law", "law"], [1, 1, 2]),
    ],
)
def test_an_ammo_slot_holds_three_packs(slots, numbers):
    assert [slot for slot, _, _ in layout(build(slots=slots))] == numbers


def test_pack_sizes():
    varan = build(slots=["law", "patches", "charges", "grenades", "rockets", "missiles", "flamer ammo"])
    assert [count for _, _, count in layout(varan)] == [1, 2, 2, 4, 3, 1, 1]
    assert varan.equipment["Flamer ammo"][1].ammo == 6


def test_warheads_are_he_unless_the_build_says_otherwise():
    mixed = Gear("rocket pack", ["frag", "emp", "Frag", "shaped"])
    varan = build(slots=["inferno rocker", mixed, "emp rocker ammo"])
    stocks = [(item.name, item.count, item.loaded) for item in varan.items if item.form]
    assert stocks == [
        ("Inferno Rocket", 6, True),
        ("Frag Rocket", 2, True),
        ("EMP Rocket", 1, True),
        ("Shaped Rocket", 1, True),
        ("EMP Rocket", 3, False),
    ]
    assert varan.equipment["Shaped Rocket"][0].explosion == nt.Explosion(6, 3, shape="shaped")


def test_tools_take_the_left_arm_first_and_only_blades_come_in_pairs():
    assert layout(build(tools=["combat blade"] * 2)) == [("left", "Combat Blade", 1), ("right", "Combat Blade", 1)]
    assert [arm for arm, _, _ in layout(build(tools=["needler", Gear("extinguisher", arm="left")]))] == [
        "right",
        "left",
    ]


def test_a_weapon_may_be_given_as_a_value():
    tube = nt.Weapon("Tube", range=40, fires="rocket", warhead="frag", ammo=2)
    varan = build(slots=[tube, nt.STANDARD.weapons["nailer"]], tools=[nt.STANDARD.weapons["needler"]])
    assert layout(varan) == [(1, "Tube", 1), (1, "Frag Rocket", 2), (2, "Nailer", 1), ("left", "Needler", 1)]


@pytest.mark.parametrize(
    ("choices", "fault"),
    [
        ({"boost_ups": ["body"] * 3}, "boost_ups: at most 2 may be alike, but 3 are body"),
        ({"boost_ups": ["body"] * 2}, "boost_ups: a varan has 3 boost-ups, not 2"),
        ({"missions": 1}, "boost_ups: a varan has 4 boost-ups, not 3"),
        ({"missions": -1, "boost_ups": []}, "missions: must be a whole number from 0 to 100, not -1"),
        ({"boost_ups": "body"}, "boost_ups: must be a list of names, not 'body'"),
        ({"boost_ups": ["body", "bodi", "body"]}, "boost_ups[1]: unknown boost-up 'bodi'; did you mean 'body'?"),
        ({"armor": "combot"}, "armor: unknown armor 'combot'; did you mean 'combat'?"),
        ({"armament": "medium", "slots": ["mini gun", "beam cannon", "nailer"]}, "armament: unknown armament 'medium'"),
        ({"role": "cook"}, "role: unknown role 'cook'"),
        ({"weight_variation": 0.11}, "weight_variation: must be a number from -0.1 to 0.1, not 0.11"),
        ({"slots": ["mini gun", "beam cannon", "law"]}, "slots: light armament has 4 slots, but these fill 5"),
        ({"slots": [["law"]] * 9, "armament": "heavy"}, "slots: heavy armament has 8 slots, but these fill 9"),
        ({"slots": ["nailer", "Nailer"]}, "slots: a varan has 1 Nailer at most, not 2"),
        ({"slots": "nailer"}, "slots: must be a list, not 'nailer'"),
        ({"slots": [7]}, "slots[0]: must be a name"),
        ({"slots": ["law", ["law", "lawn"]]}, "slots[1][1]: unknown item 'lawn'; did you mean 'law'?"),
        ({"slots": [["maw", "maw"]]}, "slots[0]: an ammo slot holds 3 packs, not 4"),
        ({"slots": [["law", "nailer"]]}, "slots[0]: an ammo slot holds packs, and the Nailer is not one"),
        ({"slots": ["needler"]}, "slots[0]: the Needler is not a slot item: list it in `tools`"),
        ({"slots": ["smg"]}, "slots[0]: the SMG is not a slot item: no varan carries one"),
        ({"slots": ["smash"]}, "slots[0]: the Smash is not a slot item: it takes no room"),
        ({"slots": [Gear("nailer", count=2)]}, "slots[0]: list each Nailer by itself, without a count"),
        ({"slots": [Gear("nailer", arm="left")]}, "slots[0]: the Nailer is in a slot, and only a tool has an arm"),
        ({"slots": ["frag nailer"]}, "slots[0]: Nailer holds no warheads"),
        ({"slots": ["frag nailer ammo"]}, "slots[0]: Nailer fires no warheads"),
        ({"slots": ["power blades ammo"]}, "slots[0]: Power Blades takes no spare load"),
        ({"slots": [Gear("rocket pack", ["he"] * 5)]}, "slots[0]: Rocket Pack holds 4 warheads, not 5"),
        ({"slots": [Gear("frag rocker", ["he"])]}, "slots[0]: frag rocker names its warheads twice"),
        ({"slots": [Gear("grenades", ["he", "emp"], count=3)]}, "slots[0]: count is 3, but 2 warheads are named"),
        ({"tools": ["nailer"]}, "tools[0]: the Nailer is not a tool item: list it in `slots`"),
        ({"tools": ["needler", "grenades"]}, "tools[1]: the HE Grenade is not a tool item: list it in `slots`"),
        ({"tools": ["needler", "needler"]}, "tools: a varan has 1 Needler at most, not 2"),
        ({"tools": ["needler", "extinguisher", "combat blade"]}, "tools: a varan has 2 tools at most, not 3"),
        ({"tools": [Gear("combat blade", arm="left")] * 2}, "tools: an arm has one tool, but both are on the left"),
        ({"tools": None}, "tools: must be a list, not None"),
    ],
)
def test_an_illegal_build_says_why(choices, fault):
    (found,) = faults(**choices)
    assert found.startswith(fault)


def test_every_fault_is_listed_at_once():
    with pytest.raises(nt.InvalidValueError, match="9 faults:\n  varan '': name: must be a name") as caught:
        nt.build_varan(
            "", armor="tin", boost_ups=["body"] * 4, slots=[3, "chian gun", "flamer", "flamer"], tools=["law", None]
        )
    assert [fault.path for fault in caught.value.faults] == [
        ("name",),
        ("armor",),
        ("boost_ups",),
        ("boost_ups",),
        ("slots", 0),
        ("slots", 1),
        ("tools", 0),
        ("tools", 1),
        ("slots",),
    ]
