"""Repairs of items, electronics and armor."""

from fractions import Fraction

import pytest
from rules.varans.kit import state_of, varan, with_item

import neotroops as nt
from neotroops.rules.varans.repair import check_repair, mended, repairables, roll_repair

WHOLE = varan(armor="heavy", slots=["nailer", "rocker", "patches", "patches", "law", "law"])


def repaired(entity, what, *faces, **options):
    dice = nt.ScriptedDice(faces)
    result = nt.repair(entity, what, dice=dice, **options)
    assert dice.remaining == ()
    return result


def outcome(result):
    return result.seconds, result.restored, result.lost


@pytest.mark.parametrize("face", [1, 4, 6])
def test_a_malfunction_takes_d6_times_10_seconds_and_never_fails(face):
    result = repaired(with_item(WHOLE, "Nailer", ready=0, malfunctioning=1), "nailer", face)
    assert (result.entity, outcome(result)) == (WHOLE, (10 * face, (10 * face,), 0))


@pytest.mark.parametrize(("faces", "seconds"), [([1], 60), ([5], 300), ([2, 4, 1], 240)])
def test_damage_takes_the_highest_of_a_die_for_each_hit_in_minutes(faces, seconds):
    result = repaired(with_item(WHOLE, "Nailer", ready=0, damaged=[len(faces)]), "Nailer", *faces)
    assert (result.entity, outcome(result)) == (WHOLE, (seconds, (seconds,), 0))


def test_a_6_is_final_for_the_mission():
    result = repaired(with_item(WHOLE, "Nailer", ready=0, damaged=[2]), "nailer", 1, 6)
    assert (result.entity, outcome(result)) == (with_item(WHOLE, "Nailer", ready=0, beyond_repair=1), (360, (), 1))
    with pytest.raises(nt.IllegalActionError, match="^A1's Nailer is beyond field repair"):
        repaired(result.entity, "nailer")


def test_the_odds_of_repairing_an_item_hit_twice():
    broken = with_item(WHOLE, "Nailer", ready=0, damaged=[2])
    assert nt.odds(lambda dice: nt.repair(broken, "nailer", dice=dice).lost)[0] == Fraction(25, 36)


def test_a_stock_is_repaired_a_warhead_at_a_time():
    entity = with_item(WHOLE, "HE Rocket", ready=1, malfunctioning=2, damaged=[1, 2], beyond_repair=1)
    for faces in [3], [3], [2], [6, 1]:
        entity = repaired(entity, "rockets", *faces).entity
    assert entity == with_item(WHOLE, "HE Rocket", ready=4, beyond_repair=2)


def test_of_twins_the_broken_one_is_repaired():
    assert repaired(with_item(WHOLE, "LAW 2", ready=0, damaged=[1]), "law", 1).entity == WHOLE


def test_a_mapper_damaged_three_times_with_dice_3_5_6():
    result = repaired(WHOLE.with_condition(damaged_systems=["mapper"] * 3 + ["cloak"]), "mapper", 6, 3, 5)
    assert outcome(result) == (360, (180, 300), 1)
    assert result.entity == WHOLE.with_condition(damaged_systems=["cloak"], lost_systems=["mapper"])


def test_new_sensor_damage_can_be_repaired_beside_a_lost_level():
    entity = WHOLE.with_condition(damaged_systems=["sensors"] * 3, lost_systems=["sensors"])
    result = repaired(entity, "Sensors", 6, 2, 6)
    assert (entity.sensors, result.entity.sensors, outcome(result)) == (-2, -1, (360, (120,), 2))


def test_other_systems_are_repaired_like_items():
    entity = WHOLE.with_condition(damaged_systems=["cloak"] * 2, lost_systems=["mapper"])
    result = repaired(entity, "cloak", 2, 5)
    assert (result.entity, outcome(result)) == (WHOLE.with_condition(lost_systems=["mapper"]), (300, (300,), 0))
    result = repaired(entity, "cloak", 6, 1)
    assert (result.entity, outcome(result)) == (WHOLE.with_condition(lost_systems=["cloak", "mapper"]), (360, (), 1))


def test_an_armor_point_takes_a_patch_and_d6_minutes():
    entity = WHOLE.with_condition(armor_points=0)
    for left, patches in (1, [1, 2]), (2, [0, 2]), (3, [0, 1]):
        result = repaired(entity, "armor", 5)
        entity = result.entity
        assert (entity.armor_points, outcome(result)) == (left, (300, (300,), 0))
        assert [state_of(entity, f"Armor Patches {pack}").ammo for pack in (1, 2)] == patches


def test_on_a_6_the_point_is_lost_and_the_patch_kept():
    result = repaired(WHOLE.with_condition(armor_points=2, lost_armor_points=1), "armor", 6)
    assert (result.entity, outcome(result)) == (WHOLE.with_condition(armor_points=2, lost_armor_points=2), (360, (), 1))


def test_a_vehicle_is_repaired_with_tools():
    jeep = nt.STANDARD.entities["jeep"]
    assert repaired(jeep.with_condition(damaged_systems=["sensors"]), "sensors", 1, tools=True).entity == jeep


def test_house_rules_may_make_repairs_sure():
    rules = nt.STANDARD.updated(repair={"fails_on": 7})
    entity = with_item(WHOLE, "Nailer", ready=0, damaged=[1]).with_condition(armor_points=1, damaged_systems=["mapper"])
    assert [repaired(entity, what, 6, rules=rules).restored for what in ("nailer", "armor", "mapper")] == [(360,)] * 3


def test_the_log_tells_of_each_repair():
    entity = with_item(with_item(WHOLE, "Nailer", ready=0, damaged=[1]), "Rocker", ready=0, malfunctioning=1)
    entity = entity.with_condition(armor_points=1, damaged_systems=["mapper", "cloak"])
    dice = nt.RecordingDice(nt.ScriptedDice([1, 2, 3, 4, 6]))
    for what in "nailer", "rocker", "armor", "mapper", "cloak":
        nt.repair(entity, what, dice=dice)
    assert str(dice.log).splitlines()[::2] == [
        "A1 rolls 1d6 for minutes to repair its Nailer: 1",
        "A1 rolls 1d6 for clearing its Rocker: 2",
        "A1 rolls 1d6 for minutes to repair its armor: 3",
        "A1 rolls 1d6 for minutes to repair its mapper: 4",
        "A1 rolls 1d6 for minutes to repair its cloak: 6",
    ]
    last = dice.log[-1]
    assert (last.kind, str(last)) == ("repair", "A1 spends 360 s on its cloak: 0 repaired, 1 beyond field repair")


@pytest.mark.parametrize(
    ("entity", "what", "options", "why"),
    [
        (WHOLE, "nailer", {}, "A1's Nailer needs no repair"),
        (with_item(WHOLE, "Nailer", ready=0), "nailer", {}, "A1's Nailer is destroyed or used up"),
        (WHOLE, "filters", {}, "A1 has no filters damage to repair"),
        (WHOLE.with_condition(lost_systems=["mapper"]), "mapper", {}, "A1's mapper damage is beyond field repair"),
        (WHOLE.with_condition(lost_systems=["cloak"], damaged_systems=["cloak"]), "cloak", {}, "beyond field repair"),
        (WHOLE, "armor", {}, "A1 has no armor point that a patch could restore"),
        (WHOLE.with_condition(armor_points=3, lost_armor_points=1), "armor", {}, "that a patch could restore"),
        (varan(armor="heavy", slots=["nailer"]).with_condition(armor_points=1), "armor", {}, "no usable armor patch"),
        (
            with_item(varan(armor="heavy", slots=["patches"]), "Armor Patches", ready=0, damaged=[1]).with_condition(
                armor_points=1
            ),
            "armor",
            {},
            "A1 has no usable armor patch",
        ),
        (WHOLE, "nailer", {"quiet": False}, "A1 cannot be repaired: that needs quiet"),
        (WHOLE, "nailer", {"tools": False}, ": there are no tools; pass tools=True"),
        (nt.STANDARD.entities["ed"], "sensors", {}, ": there are no tools; pass tools=True"),
        (WHOLE.with_condition(burning=True), "nailer", {}, ": it is on fire"),
        (WHOLE.with_condition(hit_points=0), "nailer", {}, ": it is dead or destroyed"),
    ],
)
def test_what_cannot_be_repaired_is_refused_without_dice(entity, what, options, why):
    with pytest.raises(nt.IllegalActionError, match=f"{why}$"):
        repaired(entity, what, **options)


@pytest.mark.parametrize(
    ("what", "options", "why"),
    [
        ("armour", {}, "did you mean 'armor'"),
        ("maper", {}, "did you mean 'mapper'"),
        (3, {}, "unknown item of A1: 3"),
        ("nailer", {"tools": 1}, "^tools: must be true or false, not 1"),
        ("nailer", {"quiet": "yes"}, "^quiet: must be true or false, not 'yes'"),
        ("nailer", {"dice": 6}, "^dice: must be a Dice, not 6"),
    ],
)
def test_bad_arguments(what, options, why):
    with pytest.raises(nt.InvalidValueError, match=why):
        nt.repair(WHOLE, what, **{"dice": nt.ScriptedDice([]), **options})


def test_a_repair_can_be_rolled_at_once_and_mended_stage_by_stage():
    it = varan().with_condition(damaged_systems=["mapper"] * 3)
    name, dice = check_repair(it, "Mapper"), nt.RecordingDice(nt.ScriptedDice([5, 6, 3]))
    assert roll_repair(it, name, dice, nt.STANDARD, who="A2") == [(180, True), (300, True), (360, False)]
    assert dice.log[0].who == "A2"
    for works, damaged, lost in ((True, 2, 0), (True, 1, 0), (False, 0, 1)):
        it = mended(it, name, works=works)
        assert (len(it.condition.damaged_systems), len(it.condition.lost_systems)) == (damaged, lost)
    with pytest.raises(nt.IllegalActionError, match="beyond field repair"):
        mended(it, name, works=True)


def test_the_list_of_what_can_be_repaired():
    it = nt.build_varan(
        "A1", armor="combat", boost_ups=["body", "body", "biotech"], slots=["chain gun", "nailer", "flamer", "patches"]
    )
    assert repairables(it) == []
    it = with_item(with_item(it, "Chain Gun", ready=0, damaged=[1]), "Flamer", ready=0, malfunctioning=1)
    it = with_item(it, "Nailer", ready=0, beyond_repair=1)
    it = it.with_condition(armor_points=1, damaged_systems=["cloak", "sensors", "sensors"], lost_systems=["cloak"])
    assert repairables(it) == ["Chain Gun", "Flamer", "sensors", "armor"]
    assert "armor" not in repairables(with_item(it, "Armor Patches", ammo=0))
    assert repairables(it.with_condition(burning=True)) == []
