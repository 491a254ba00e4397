"""The Neo-V test and armor saves."""

from fractions import Fraction
from functools import partial

import pytest
from rules.combat.kit import BODY, POST, armed, rolled, told, varan, wounded

import neotroops as nt


@pytest.mark.parametrize(
    ("count", "modifier", "target", "faces", "kept", "successes"),
    [
        (3, 0, 4, [3, 4, 6], (6, 4, 3), 2),
        (2, 2, 4, [1, 6, 3, 4], (6, 4), 2),
        (2, -2, 4, [1, 6, 5, 4], (4, 1), 1),
        (2, 1, 3, [4, 2, 2], (4, 2), 1),
        (1, 5, 6, [5] * 6, (5,), 0),
        (1, -1, 1, [1, 1], (1,), 1),
        (0, 3, 4, [], (), 0),
    ],
)
def test_a_modifier_adds_dice_and_never_changes_a_face(count, modifier, target, faces, kept, successes):
    options = {"count": count, "modifier": modifier, "target": target}
    assert rolled(faces, nt.roll_test, **options) == nt.RolledTest(tuple(faces), kept, successes)
    assert rolled(faces, nt.successes, **options) == successes


@pytest.mark.parametrize(("face", "successes"), [(3, 0), (4, 1)])
def test_the_default_test_is_one_die_against_four(face, successes):
    assert rolled([face], nt.successes) == rolled([face], nt.roll_test).successes == successes


@pytest.mark.parametrize(("name", "target"), [("simple", 2), ("easy", 3), ("normal", 4), ("Hard", 5), ("very_hard", 6)])
def test_named_targets(name, target):
    assert rolled([1, 2, 3, 4, 5, 6], nt.successes, count=6, target=name) == 7 - target


def test_a_test_is_logged_once():
    assert told([2, 5], nt.roll_test, modifier=1) == [
        "Rolled 2d6 for a test against 4 (+1 modifier): 2 5, keeps 5 -> 1 success"
    ]


@pytest.mark.parametrize("modifiers", [{"smoke": -2, "scope": 2}, {"scope": 2, "smoke": -2}])
def test_opposite_modifiers_cancel_before_any_die_is_added(modifiers):
    plan = nt.plan_attack(armed("blaster"), "blaster", POST, distance=5, modifiers=modifiers)
    assert rolled([4], nt.fire, plan).hits == (nt.Hit(3, 1),)


def test_four_hundred_dice_are_solved_and_printed():
    chances = nt.odds(partial(nt.successes, count=400, target=4))
    assert chances[400] == Fraction(1, 2**400)
    assert "200" in str(chances)


def test_armor_two_against_four_two_keeps_the_two_highest_of_four():
    assert rolled([4, 1, 3, 2], nt.armor_save, nt.Hit(4, 2), armor_bonus=2) == nt.Save(saved=1, damage=1)
    assert rolled([4, 6, 5, 4], nt.armor_save, nt.Hit(4, 2), armor_bonus=2) == nt.Save(saved=2, damage=0)


def test_a_hit_is_power_four_and_damage_one_unless_stated():
    assert nt.Hit() == nt.Hit(4, 1, "normal")
    assert rolled([3], nt.armor_save, nt.Hit()) == nt.Save(0, 1)


def test_a_fall_is_saved_at_armor_plus_agility():
    faces = [1, 1, 1, 4, 4, 4, 4]
    assert rolled(faces, nt.armor_save, nt.Hit(4, 4), armor_bonus=1, agility=2).damage == 0
    faller = nt.Entity("Faller", agility=2, armor=nt.Armor(save=1))
    assert told(faces, nt.take_hit, faller, nt.Hit(4, 4), agility_enhanced=True) == [
        "Faller rolls 7d6 for an armor save of a 4/4 hit against 4 (+1 armor, +2 agility): "
        "1 1 1 4 4 4 4, keeps 4 4 4 4 -> 4 successes"
    ]
    assert rolled([1, 4], nt.take_hits, faller, [nt.Hit()]).entity == faller
    assert rolled([1, 1, 1, 4] * 2, nt.take_hits, faller, [nt.Hit(), nt.Hit(3)], agility_enhanced=True).entity == faller


def test_cover_adds_to_the_save():
    assert told([1, 2, 5], nt.armor_save, nt.Hit(5), cover=2) == [
        "Rolled 3d6 for an armor save of a 5/1 hit against 5 (+2 cover): 1 2 5, keeps 5 -> 1 success"
    ]
    assert rolled([1, 4, 1, 5], nt.take_hits, POST, [nt.Hit(4), nt.Hit(5)], cover=1).entity == POST


def test_each_hit_is_saved_by_itself():
    brute = nt.Entity("Brute", max_hit_points=6, armor=nt.Armor(save=1))
    # As one test of four dice keeping two, these would all be saved.
    assert rolled([6, 6, 1, 1], nt.take_hits, brute, [nt.Hit(), nt.Hit()]).entity.hit_points == 5
    hits = [nt.Hit(4), nt.Hit(4), nt.Hit(6, 2)]
    assert rolled([1, 1, 1, 1, 5, 5, 5], nt.take_hits, brute, hits).entity.hit_points == 2


@pytest.mark.parametrize("armor", [nt.UNARMORED, nt.Armor(unarmored=True)])
def test_the_unarmored_get_no_save_and_drop_out(armor):
    clerk = nt.Entity("Clerk", max_hit_points=3, armor=armor)
    after = rolled([], nt.take_hit, clerk, nt.Hit(1, 2)).entity
    assert (after.hit_points, after.alive, after.in_action, after.can_act) == (1, True, False, False)
    assert str(after) == "Clerk (1/3 hit points, out of action)"
    assert told([], nt.take_hits, clerk, [nt.Hit()] * 3) == [
        "[unarmored] Clerk has no armor against a 4/1 hit",
        "[hit points] Clerk loses 1 hit point (2 left)",
        "[disabled] Clerk is out of action",
        "[unarmored] Clerk has no armor against a 4/1 hit",
        "[hit points] Clerk loses 1 hit point (1 left)",
        "[unarmored] Clerk has no armor against a 4/1 hit",
        "[hit points] Clerk loses 1 hit point (0 left)",
        "[death] Clerk dies",
    ]
    assert rolled([], nt.take_hit, clerk, nt.Hit(4, 3)).entity == clerk.with_condition(hit_points=0)


@pytest.mark.parametrize("armor", [nt.UNARMORED, nt.Armor(unarmored=True)])
def test_the_unarmored_save_at_minus_one_when_they_must(armor):
    clerk = nt.Entity("Clerk", max_hit_points=3, armor=armor)
    assert rolled([4], nt.take_hit, clerk, nt.Hit(), cover=1).entity == clerk
    assert not rolled([6, 3], nt.take_hit, clerk, nt.Hit(), agility_enhanced=True).entity.in_action
    assert rolled([4], nt.take_hit, clerk, nt.Hit(kind="electric"), cover=1).entity == clerk


def test_an_unarmored_varan_that_its_drugs_save_is_still_out_of_action():
    naked = varan(armor=nt.UNARMORED).with_condition(hit_points=1)
    after = rolled([BODY, 6], nt.take_hit, naked, nt.Hit()).entity
    assert (after.alive, after.in_action) == (True, False)


def test_electricity_ignores_an_armor_bonus_but_not_a_penalty_or_cover():
    shock = nt.Hit(4, 1, "electric")
    assert rolled([3], nt.armor_save, shock, armor_bonus=1).damage == 1
    assert rolled([6, 3], nt.armor_save, shock, armor_bonus=-1).damage == 1
    assert rolled([3, 4], nt.armor_save, shock, armor_bonus=3, cover=1).damage == 0


def test_electricity_passes_armor_points():
    after = wounded(varan(armor="combat"), [BODY], 4, kind="electric").entity
    assert (after.hit_points, after.armor_points) == (4, 2)


def damage(hit, armor):
    return nt.odds(lambda dice: nt.armor_save(hit, armor_bonus=armor, dice=dice).damage)


@pytest.mark.parametrize("power", [2, 4, 6])
@pytest.mark.parametrize("armor", [0, 1, 3])
@pytest.mark.parametrize("hits", [1, 5])
def test_a_batch_may_reroll_its_failures_once_for_each_armor_bonus(power, armor, hits):
    def by_hand(dice):
        failed = hits
        for _ in range(1 + armor):
            failed -= dice.count_at_least(failed, power)
        return failed

    wall = POST.updated(armor=nt.Armor(save=armor))
    one_by_one = nt.odds(lambda dice: 100 - nt.take_hits(wall, [nt.Hit(power)] * hits, dice=dice).entity.hit_points)
    assert one_by_one == nt.odds(by_hand)


@pytest.mark.parametrize("points", [2, 3, 5])
@pytest.mark.parametrize("armor", [-2, -1, 0, 1, 2])
def test_extra_damage_on_one_hit_point_is_negative_armor_only_without_a_bonus(points, armor):
    def survival(hit, save):
        victim = nt.Entity("Victim", armor=nt.Armor(save=save))
        return nt.odds(lambda dice: nt.take_hit(victim, hit, dice=dice).entity.alive)[True]

    powers = range(2, 7)
    real = [survival(nt.Hit(power, points), armor) for power in powers]
    shortcut = [survival(nt.Hit(power), armor - (points - 1)) for power in powers]
    assert (real == shortcut) == (armor <= 0)
    assert armor > 0 or real == [Fraction(7 - power, 6) ** (points - armor) for power in powers]
