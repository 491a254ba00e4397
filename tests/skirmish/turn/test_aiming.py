"""Whom an attack falls on, and what the target's company and doings add to it."""

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, bomber, lost, notes, red, shoot, stepped, told, varan
from skirmish.turn.kit import DOWN, FAR, KNIFE, SCREEN, uncloaked

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

HOSE = armed(GUN.updated(rapid=True))
SCYTHE = KNIFE.updated(rapid=True)
ROBOT = armed(SCYTHE, kind="vehicle")
SLOW = GUN.updated(slow=True)
BEHIND_THE_SCREEN = Order("B", "move", to=(30, 0))


def is_dense(battle, order):
    (plan,) = sk.preview(battle, order)
    return plan.rapid == "rolled"


def defenders(log):
    return [note.details["defender"] for note in notes(log, "attack")]


@pytest.mark.parametrize(
    ("other", "dense"),
    [
        (blue(at=(100, 0), name="C"), True),
        (blue(armed(agility=-1), (100, 0), "C"), True),
        (blue(armed(agility=2), (100, 0), "C"), False),
        (blue(at=(100.5, 0), name="C"), False),
        (blue(at=(99, 1.5), name="C"), False),
        (blue(DOWN, (100, 0), "C"), False),
        (red(at=(100, 0), name="C"), False),
    ],
    ids=["alike", "easier", "harder", "out of range", "behind a wall", "down", "of another side"],
)
def test_a_dense_group_is_of_those_who_could_be_hit_as_easily(other, dense):
    battle = begun(red(HOSE), blue(at=(99, 0)), other, walls=[sk.Wall((98, 1), (98, 9))])
    assert is_dense(battle, shoot()) == dense


def test_the_hidden_are_no_part_of_a_dense_group():
    nimble = blue(armed(agility=4))
    for cloak, faces in ((False, [6, 1, 6]), (True, [6, 6])):
        stepped(begun(red(HOSE), nimble, blue(armed(cloak=cloak), (30, 1), "C")), shoot(), faces=faces)


def test_an_attacker_is_no_part_of_the_group_that_it_fires_on():
    assert not is_dense(begun(red(HOSE), red(at=(1, 0), name="F"), FAR), shoot(target="F"))


def test_the_hits_of_a_burst_go_to_the_nearest_of_a_crowd():
    crowd = [blue(POST, (30, place / 4), f"B{place}") for place in (5, 4, 3, 2, 1, 0)]
    after = stepped(begun(red(HOSE), *crowd), shoot(target="B0"), faces=[4, 3, 1, 1, 1])
    assert [lost(after, unit.name) for unit in crowd] == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("attacker", "second", "dense"),
    [
        (ROBOT, GUARD, True),
        (armed(SCYTHE), GUARD, False),
        (ROBOT, armed(kind="vehicle"), False),
        (ROBOT, armed(flies=True), False),
    ],
)
def test_rapid_melee_mows_down_only_creatures_on_the_ground_and_is_not_for_a_creature(attacker, second, dense):
    battle = begun(red(attacker), blue(at=(1, 0)), blue(second, (1, 1), "C"))
    assert is_dense(battle, shoot(weapon="knife")) == dense


def test_a_blade_with_no_target_named_passes_over_a_flyer():
    battle = begun(red(armed(KNIFE)), blue(armed(flies=True), (1, 0)), blue(at=(2, 0), name="C"))
    assert defenders(told(battle, shoot(weapon="knife", target=None), faces=[1])[1]) == ["C"]


def test_a_gun_that_is_used_up_as_a_pack_is_kept_when_its_target_is_lost():
    units = red(armed(GUN.updated(mount="pack"))), blue(at=(30, 9)), blue(at=(30, 30), name="C")
    assert defenders(told(begun(*units, walls=SCREEN), shoot(), BEHIND_THE_SCREEN)[1]) == []


def test_a_warhead_with_no_target_named_takes_the_nearest_that_spares_its_friends():
    units = red(bomber(nt.Explosion(4, 4))), red(at=(30, 2), name="F"), blue(POST), blue(POST, (40, 0), "C")
    order = shoot(weapon="bomb", target=None, spare_friends=True)
    assert defenders(told(begun(*units), order, faces=[4] * 5)[1]) == ["C"]


@pytest.mark.parametrize(
    ("weapon", "walls"),
    [(GUN, []), (nt.Weapon("Gun", range=50, blast=nt.Explosion(4, 8)), [sk.Wall((28, 1), (32, 1))])],
)
def test_friends_need_no_sparing_from_a_gun_nor_behind_a_wall(weapon, walls):
    battle = begun(red(armed(weapon)), red(at=(30, 2), name="F"), blue(), walls=walls)
    assert len(sk.preview(battle, shoot(spare_friends=True))) == 1


def test_a_charge_is_planted_whoever_stands_near():
    battle = begun(red(varan("charges")), FAR)
    assert len(sk.preview(battle, Order("R", "plant", at=(1, 0), spare_friends=True))) == 1


def test_two_weapons_reach_only_as_far_as_the_shorter():
    both = armed(GUN, GUN.updated(name="Pistol", range=15), weapons_per_turn=2)
    order = shoot(weapon=["gun", "pistol"])
    assert [len(sk.preview(begun(red(both), blue(at=(x, 0))), order)) for x in (30, 31)] == [2, 0]


def test_one_who_runs_loses_the_target_value_that_its_agility_gives():
    battle = begun(red(), blue(armed(agility=2, run=20)))
    logs = [told(battle, shoot(), Order("B", action, to=(30, 5)), faces=[1])[1] for action in ("move", "run")]
    assert [notes(log, "roll")[0].target for log in logs] == [5, 4]


@pytest.mark.parametrize(("action", "faces"), [("attack", [4, 4]), ("prepare", [4, 6])])
def test_the_prepared_dodge_a_slow_shot_from_hiding(action, faces):
    battle = begun(red(armed(SLOW, cloak=True)), blue(armed(KNIFE)))
    _, log = told(battle, shoot(), Order("B", action, "knife"), faces=faces)
    assert ("dodge" in notes(log, "roll")[1].reason) == (action == "prepare")


def test_tracking_counts_only_for_a_tracking_weapon_and_against_the_one_tracked():
    seeker = armed(SLOW.updated(tracking=True), SLOW.updated(name="Dart"))
    battle = stepped(begun(red(seeker), blue(), blue(at=(30, 9), name="C")), Order("R", "track", "gun", "B"))
    orders = shoot(), shoot(target="C"), shoot(weapon="dart")
    assert [sk.preview(battle, order)[0].dodge is None for order in orders] == [True, False, False]


def test_tracking_is_lost_on_a_target_that_cloaks():
    units = red(armed(SLOW.updated(tracking=True))), blue(armed(cloak=True).with_condition(cloak_off=True))
    battle = stepped(begun(*units), Order("R", "track", "gun", "B"))
    _, log = told(battle, shoot(), Order("B", "cloak"), faces=[6, 6])
    assert "dodge" in notes(log, "roll")[1].reason


def test_an_aimed_shot_that_is_held_back_is_not_out_of_range_at_extreme_range():
    units = red(bomber(nt.Explosion(4, 4))), red(at=(400, 1), name="F"), blue(at=(400, 0))
    _, log = told(begun(*units), Order("R", "aim", "bomb", "B", spare_friends=True))
    assert notes(log, "no shot")[0].details["reason"] == "friends are too near"


def test_a_shot_at_nobody_in_particular_that_finds_nobody_is_not_noted():
    assert notes(told(begun(red(), FAR), shoot(target=None))[1], "no shot") == []


def test_a_varan_fires_on_one_who_has_only_just_come_round_a_wall():
    battle = begun(red(uncloaked("sniper rifle"), (30, 0)), blue(at=(12, 0)), walls=SCREEN)
    _, log = told(battle, shoot(weapon="sniper rifle", target=None), Order("B", "move", to=(12, 9)), faces=[1] * 3)
    assert defenders(log) == ["B"]


def test_both_weapons_are_aimed_at_a_spot():
    bomb = nt.Weapon("Bomb", range=50, blast=nt.Explosion(4, 1))
    battle = begun(red(armed(bomb, bomb.updated(name="Shell"), weapons_per_turn=2)), FAR)
    plans = sk.preview(battle, Order("R", "attack", ["bomb", "shell"], at=(30, 0)))
    assert [(plan.weapon.name, plan.distance) for plan in plans] == [("Bomb", 30), ("Shell", 30)]


def test_the_cloud_that_friends_are_spared_follows_house_rules():
    # A 4/4 shrapnel cloud is 8 m across, or here 12 m.
    units = red(bomber(nt.Explosion(4, 4, shape="shrapnel"))), red(at=(30, 5), name="F"), blue()
    battles = begun(*units), begun(*units, rules=nt.STANDARD.updated(blasts={"wide_cloud": 3}))
    assert [len(sk.preview(it, shoot(weapon="bomb", spare_friends=True))) for it in battles] == [1, 0]
