"""Attributes, target values and athletics."""

import pytest
from rules.combat.kit import ED, ENTITIES, POST, armed, listed, varan

import neotroops as nt


def target(defender, weapon="blaster", **options):
    return nt.plan_attack(armed(weapon), weapon, defender, distance=1, **options).target


def test_the_base_entity():
    it = nt.Entity("It")
    assert (it.agility, it.melee, it.sensors, it.ranged, it.thrown, it.armor.save) == (0,) * 6
    assert (it.move, it.run, it.target_value, it.hit_points, it.armor_points) == (10, 10, 4, 1, 0)
    assert (it.alive, it.in_action, it.can_act, it.cloaked, it.role) == (True, True, True, False, None)


def test_children_follow_their_parents_and_not_the_reverse():
    it = nt.Entity("It", agility=2, sensors=1)
    assert (it.melee, it.ranged, it.thrown) == (2, 1, 1)
    it = nt.Entity("It", agility=-1, melee=1, sensors=1, ranged=3, thrown=0)
    assert (it.agility, it.melee, it.sensors, it.ranged, it.thrown) == (-1, 1, 1, 3, 0)
    hurt = it.with_condition(agility_change=-1, sensors_change=-2)
    assert (hurt.agility, hurt.melee, hurt.sensors, hurt.ranged, hurt.thrown) == (-2, 0, -1, 1, -2)


def test_an_attacks_modifier_reaches_all_three_children_and_no_parent():
    it = nt.Entity("It", attacks=-1).with_condition(attacks_change=-2)
    assert (it.melee, it.ranged, it.thrown, it.agility, it.sensors) == (-3, -3, -3, 0, 0)


@pytest.mark.parametrize(("agility", "value"), [(-3, 3), (-1, 3), (0, 4), (1, 4), (2, 5), (3, 5), (4, 6), (9, 6)])
def test_target_follows_agility(agility, value):
    it = nt.Entity("It", agility=agility)
    assert it.target_value == target(it) == value
    assert target(it, defender_running=True) == it.updated(move=0).target_value == min(value, 4)
    assert it.with_condition(disabled=True).target_value == min(value, 4)
    assert it.updated(move=0.5).target_value == value
    assert target(it, parrying=True) == min(value + 1, 6)


def test_a_stat_line_may_fix_the_target_and_a_working_cloak_beats_it():
    assert nt.Entity("It", agility=4, target=2).target_value == 2
    stealth = ENTITIES["stealth copter"]
    assert stealth.target_value == target(stealth, defender_running=True) == 6
    for lost in ({"cloak_off": True}, {"burning": True}, {"damaged_systems": ["cloak"]}, {"lost_systems": ["cloak"]}):
        assert stealth.with_condition(**lost).target_value == 4


def test_melee_must_beat_the_higher_of_melee_and_agility():
    fencer, dancer = nt.Entity("Fencer", agility=-1, melee=2), nt.Entity("Dancer", agility=2, melee=-1)
    assert (fencer.target_value, target(fencer), target(fencer, "unarmed")) == (3, 3, 5)
    assert (target(dancer), target(dancer, "unarmed")) == (5, 5)
    assert target(fencer.with_condition(agility_change=-1), "unarmed") == 4
    assert target(nt.Entity("It", agility=1), "unarmed") == 4
    assert target(ED, "unarmed") == 3


def test_the_heaviest_load_with_a_heavy_gun():
    it = nt.build_varan(
        "A2", armor="heavy", armament="heavy", boost_ups=["body", "body", "biotech"], slots=["mini gun"]
    )
    assert (it.agility, it.target_value, it.with_condition(cloak_off=True).target_value) == (-1, 6, 3)


def test_useless_legs():
    assert varan().with_condition(leg_wounds=1).move == 25
    for loss in ({"leg_wounds": 2}, {"severed": ["legs"]}):
        it = varan().with_condition(cloak_off=True, **loss)
        assert (it.move, it.run, it.jump, it.agility, it.melee, it.target_value) == (0, 0, 0, -1, -1, 3)
    assert nt.Entity("It", agility=-2).with_condition(leg_wounds=2).agility == -2


@pytest.mark.parametrize(
    ("condition", "penalties"),
    [
        ({"left_arm_wounds": 1, "right_arm_wounds": 1}, {}),
        ({"left_arm_wounds": 2}, {"useless left arm": -2}),
        ({"right_arm_wounds": 3}, {"useless right arm": -2}),
        ({"severed": ["left arm", "right arm"]}, {"useless left arm": -2, "useless right arm": -2}),
        ({"head_wounds": 2}, {"damage to sensors": -2}),
        ({"damaged_systems": ["sensors", "mapper"], "head_wounds": 1}, {"damage to sensors": -2}),
        ({"lost_systems": ["sensors", "sensors"]}, {"damage to sensors": -2}),
        ({"attacks_change": -1, "agility_change": -1}, {"attacks": -1}),
    ],
)
def test_each_penalty_to_shooting_is_listed_with_its_reason(condition, penalties):
    it = varan("rail gun").with_condition(**condition)
    assert listed(nt.plan_attack(it, "rail gun", POST, distance=5).modifiers) == {"ranged": 2, **penalties}
    assert it.ranged == 2 + sum(penalties.values())


def test_each_weapon_uses_its_own_skill():
    it = armed("unarmed", "blaster", "grenade", melee=1, ranged=2, thrown=3).with_condition(leg_wounds=2)
    assert [
        listed(nt.plan_attack(it, name, POST, distance=1).modifiers) for name in ("unarmed", "blaster", "grenade")
    ] == [
        {"melee": 1, "damage to agility": -1},
        {"ranged": 2},
        {"thrown": 3},
    ]


def test_a_change_to_move_stops_at_nothing():
    it = nt.Entity("It", run=30)
    assert [(each.move, each.run) for each in (it.with_condition(move_change=n) for n in (-4, -15))] == [
        (6, 26),
        (0, 15),
    ]
    assert ENTITIES["scientist"].with_condition(move_change=5).move == 0


@pytest.mark.parametrize(("start", "length"), [("standing", 3), ("normal", 6), ("Running", 8)])
def test_jumps(start, length):
    leap = nt.athletics(nt.Entity("It", jump=6), start=start)
    assert (leap.jump_length, leap.jump_height) == (length, length / 3)


@pytest.mark.parametrize(
    ("agility", "feats", "wall_run"),
    [(0, 0, 0), (1, 1, 0), (2, 2, 0), (3, 3, 10)],
)
def test_feats_of_agility(agility, feats, wall_run):
    able = nt.athletics(nt.Entity("It", agility=agility, move=20, jump=3))
    assert able == nt.Athletics(3, 1, wall_run, ("acrobatics", "stunts", "wall running")[:feats])


@pytest.mark.parametrize("condition", [{"leg_wounds": 2}, {"hit_points": 0}])
def test_no_athletics_without_legs_or_life(condition):
    assert nt.athletics(varan().with_condition(**condition), start="running") == nt.Athletics(0, 0, 0, ())


def test_a_nimble_vehicle_does_no_acrobatics():
    copter = nt.STANDARD.entities["combat copter"]
    assert copter.agility == 1
    assert nt.athletics(copter).feats == ()
    assert nt.athletics(copter).jump_length == 0
