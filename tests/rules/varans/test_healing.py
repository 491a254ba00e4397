"""Drugs at will, first aid and regeneration."""

from fractions import Fraction
from itertools import product

import pytest

import neotroops as nt

VARAN = nt.build_varan("A1", armor="combat", boost_ups=["body", "body", "biotech"], slots=["nailer"])
TROOPER = nt.STANDARD.entities["trooper"]


def resting(**damage):
    return nt.first_aid(VARAN.with_condition(**damage))


def wounds(varan):
    condition = varan.condition
    return condition.head_wounds, condition.leg_wounds, condition.left_arm_wounds, condition.right_arm_wounds


def test_a_dose_gives_a_hit_point_on_2_and_kills_on_1():
    hurt = VARAN.with_condition(hit_points=3)
    assert nt.use_drugs(hurt, dice=nt.ScriptedDice([2])).hit_points == 4
    assert not nt.use_drugs(hurt, dice=nt.ScriptedDice([1])).alive
    assert nt.use_drugs(VARAN, dice=nt.ScriptedDice([6])).hit_points == 6


@pytest.mark.parametrize("earlier", range(4))
def test_each_earlier_dose_is_one_more_die_that_must_not_be_1(earlier):
    varan = VARAN
    for _ in range(earlier):
        varan = nt.end_turn(nt.use_drugs(varan, dice=nt.ScriptedDice([6] * 4)), dice=nt.ScriptedDice([])).entity
    assert nt.odds(lambda dice: nt.use_drugs(varan, dice=dice).alive)[True] == Fraction(5, 6) ** (earlier + 1)


def test_one_dose_a_turn():
    with pytest.raises(nt.IllegalActionError, match="already had this turn's dose"):
        nt.use_drugs(nt.use_drugs(VARAN, dice=nt.ScriptedDice([6])), dice=nt.ScriptedDice([]))


@pytest.mark.parametrize(("minutes", "hit_points"), [(0, 1), (4.9, 1), (5, 2), (14, 3), (25, 6), (10**9, 6)])
def test_a_hit_point_every_5_minutes_and_never_an_armor_point(minutes, hit_points):
    varan = nt.regenerate(resting(hit_points=1, armor_points=0), minutes=minutes)
    assert (varan.hit_points, varan.armor_points) == (hit_points, 0)


def test_wounds_heal_head_first_then_legs_then_the_worse_arm():
    varan = resting(head_wounds=1, leg_wounds=2, left_arm_wounds=1, right_arm_wounds=2)
    assert [wounds(nt.regenerate(varan, minutes=5 * periods)) for periods in range(1, 8)] == [
        (0, 2, 1, 2),
        (0, 1, 1, 2),
        (0, 0, 1, 2),
        (0, 0, 1, 1),
        (0, 0, 0, 1),
        (0, 0, 0, 0),
        (0, 0, 0, 0),
    ]


def test_any_two_arms_heal_as_they_would_a_wound_at_a_time():
    for left, right in product(range(5), repeat=2):
        varan, arms = resting(left_arm_wounds=left, right_arm_wounds=right), [left, right]
        for periods in range(1, left + right + 1):
            arms[arms[1] > arms[0]] -= 1
            assert wounds(nt.regenerate(varan, minutes=5 * periods)) == (0, 0, *arms)


@pytest.mark.parametrize(
    ("severed", "left"),
    [
        (["legs"], (0, 2, 0, 1)),
        (["left arm"], (0, 0, 2, 1)),
        (["right arm"], (0, 0, 1, 2)),
        (["left arm", "right arm"], (0, 0, 2, 2)),
    ],
)
def test_a_severed_limb_does_not_grow_back(severed, left):
    varan = resting(leg_wounds=2, left_arm_wounds=2, right_arm_wounds=2, severed=severed)
    assert wounds(nt.regenerate(varan, minutes=15)) == left


def test_short_rests_add_up():
    varan = resting(hit_points=1)
    for _ in range(103):
        varan = nt.regenerate(varan, minutes=0.1)
    assert (varan.hit_points, varan.condition.rested) == (3, 0.3)
    assert nt.regenerate(varan, minutes=4.7).condition.rested == 0


def test_heavy_exercise_stops_regeneration_and_loses_the_spare_minutes():
    varan = nt.regenerate(resting(hit_points=1), minutes=4)
    for stopped in nt.exert(varan), nt.attack(varan, "nailer", TROOPER, distance=5, dice=nt.Dice(1)).attacker:
        with pytest.raises(nt.IllegalActionError, match="^A1 cannot regenerate: it needs `first_aid` first"):
            nt.regenerate(stopped, minutes=5)
        assert nt.regenerate(nt.first_aid(stopped), minutes=4).hit_points == 1


def test_house_rules_set_the_pace():
    rules = nt.STANDARD.updated(healing={"regeneration_minutes": 0.1})
    varan = nt.regenerate(resting(hit_points=1), minutes=0.3, rules=rules)
    assert (varan.hit_points, varan.condition.rested) == (4, 0)


@pytest.mark.parametrize(
    ("patient", "why"),
    [
        (TROOPER, "it is a creature, not a varan"),
        (VARAN.with_condition(hit_points=0), "it is dead"),
        (VARAN.with_condition(burning=True), "it is on fire"),
    ],
)
def test_who_cannot_heal(patient, why):
    with pytest.raises(nt.IllegalActionError, match=f"cannot take first aid: {why}$"):
        nt.first_aid(patient)
    with pytest.raises(nt.IllegalActionError, match=f"cannot regenerate: {why}$"):
        nt.regenerate(patient.with_condition(regenerating=True), minutes=5)


def test_bad_arguments():
    for call in nt.first_aid, nt.exert, lambda varan: nt.regenerate(varan, minutes=5):
        with pytest.raises(nt.InvalidValueError, match="^varan: must be an Entity, not 'A1'"):
            call("A1")
    for minutes in -1, float("nan"), True, "5":
        with pytest.raises(nt.InvalidValueError, match="^minutes: must be a number of 0 or more"):
            nt.regenerate(resting(), minutes=minutes)


def test_closed_turns_are_rest():
    # A turn is 5 s, so a hit point comes back every 60.
    it = nt.build_varan("A1", boost_ups=["body", "body", "biotech"]).with_condition(hit_points=1, head_wounds=1)
    it, dice = nt.first_aid(it), nt.RecordingDice(nt.Dice(1))
    left = []
    for _ in range(130):
        it = nt.end_turn(it, dice=dice).entity
        left.append(it.hit_points)
    assert (left, it.condition.head_wounds) == ([1] * 59 + [2] * 60 + [3] * 11, 0)
    assert [(note.kind, note.details["left"]) for note in dice.log] == [("regeneration", 2), ("regeneration", 3)]
    alight = it.with_condition(burning=True, just_ignited=True)
    assert nt.end_turn(alight, dice=dice).entity.condition.rested == it.condition.rested
    assert nt.end_turn(nt.exert(it), dice=dice).entity == nt.exert(it)
