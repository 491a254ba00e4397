"""Clouds, cumulative explosions and burning."""

from itertools import permutations

import pytest
from rules.combat.kit import BODY, ED, JEEP, LIMB, POST, TROOPER, armed, rolled, state, told, varan

import neotroops as nt
from neotroops.rules.combat.explosions import gathered

E = nt.Explosion
FLAME = nt.Hit(4, 1, "flame")
ALIGHT = POST.with_condition(burning=True)


@pytest.mark.parametrize(
    ("blast", "diameter", "danger", "damage_at"),
    [
        # 6 falling by 5/4 a metre: 4.75, 3.5, 2.25.
        (E(5, 8), 8, 4, {0: 6, 0.4: 6, 0.41: 5, 1: 5, 2: 4, 3: 2, 4: 1, 4.01: None}),
        (E(4, 6, "shrapnel"), 12, 30, {0: 4, 1: 4, 2: 3, 5: 2, 6: 1, 6.5: None}),
        (E(4, 4, kind="flame"), 8, 4, {0: 3, 2: 2, 4: 1, 5: None}),
        (E(4, 4, kind="heat"), 4, 2, {0: 3, 2: 1, 3: None}),
        (E(6, 9, "shaped"), 4, 2, {0: 3, 2: 1, 2.1: None}),
        (E(6, 1, "shaped"), 0, 0, {0: None}),
        (E(6, 1), 1, 0.5, {0: 1, 0.5: 1, 0.6: None}),
    ],
)
def test_clouds(blast, diameter, danger, damage_at):
    assert (blast.diameter, blast.danger_radius) == (diameter, danger)
    assert blast.direct_hit == nt.Hit(blast.power, blast.damage, blast.kind)
    for distance, damage in damage_at.items():
        assert blast.cloud_hit_at(distance) == (damage and nt.Hit(4, damage, blast.kind))


@pytest.mark.parametrize(("damage", "near"), [(1, 1), (2, 2), (3, 3), (5, 4), (8, 8), (7, 7), (6, 6)])
def test_a_tight_space_adds_half_up_to_the_full_damage(damage, near):
    assert E(5, damage).cloud_hit_at(0, tight=True) == nt.Hit(4, near)
    assert E(5, damage).cloud_hit_at(damage / 2, tight=True) == nt.Hit(4, 1)


def test_an_electric_explosion_is_whole_throughout_its_radius():
    emp = E(5, 2, kind="electric", radius=6)
    assert (emp.diameter, emp.danger_radius) == (12, 6)
    assert [emp.cloud_hit_at(distance) for distance in (0, 6, 6.1)] == [nt.Hit(5, 2, "electric")] * 2 + [None]


def test_hits_and_explosions_print_as_in_the_rulebook():
    blasts = [E(5, 8), E(4, 6, "shrapnel", "heat"), E(4, 1, kind="electric", radius=3)]
    assert list(map(str, blasts)) == [
        "5/8 explosion",
        "4/6 heat shrapnel explosion",
        "4/1 electric explosion, radius 3",
    ]
    assert [repr(nt.Hit(5, 2)), repr(FLAME)] == ["Hit(5, 2)", "Hit(4, 1, kind='flame')"]


@pytest.mark.parametrize(
    ("blasts", "combined"),
    [
        ([E(4, 6)], E(4, 6)),
        ([E(4, 6)] * 2, E(4, 9)),
        ([E(4, 6)] * 3, E(4, 11)),
        ([E(4, 8), E(4, 6), E(4, 4)], E(4, 12)),
        # 5 + 5/2 + 5/3 is 9 1/6; rounding each part would give 8.
        ([E(4, 5)] * 3, E(4, 9)),
        ([E(6, 2, "shaped"), E(3, 4, kind="flame")], E(3, 5, kind="flame")),
        ([E(4, 4, "shrapnel"), E(5, 4)], E(5, 6)),
        ([E(4, 1, kind="electric", radius=3)], E(4, 1, kind="electric", radius=3)),
    ],
)
def test_explosions_add_up_in_any_order(blasts, combined):
    assert {nt.combine_explosions(order) for order in permutations(blasts)} == {combined}


def test_the_cloud_is_saved_like_any_hit():
    assert rolled([4, 3], nt.take_blast, POST, E(5, 8), distance=3) == nt.Aftermath(POST.with_condition(hit_points=99))
    assert rolled([1, 1, 4], nt.take_blast, POST, E(5, 8), distance=4, cover=2).entity == POST
    assert rolled([1] * 8, nt.take_blast, POST, E(5, 8), distance=0, tight=True).entity.hit_points == 92
    assert rolled([], nt.take_blast, POST, E(5, 8), distance=5) == nt.Aftermath(POST)
    assert rolled([4], nt.take_blast, POST.updated(agility=3), E(5, 8), distance=4).entity.hit_points == 100


def test_stray_shrapnel_hits_on_a_six_out_to_five_times_the_damage():
    frag = E(4, 6, "shrapnel")
    assert rolled([5], nt.take_blast, TROOPER, frag, distance=7) == nt.Aftermath(TROOPER)
    assert rolled([6, 4], nt.take_blast, TROOPER, frag, distance=7) == nt.Aftermath(TROOPER)
    assert rolled([], nt.take_blast, TROOPER, frag, distance=30.1) == nt.Aftermath(TROOPER)
    assert told([6, 3], nt.take_blast, POST, frag, distance=30) == [
        "Post rolls 1d6 for being hit by stray shrapnel against 6: 6 -> 1 success",
        "Post rolls 1d6 for an armor save of a 4/1 hit against 4: 3 -> 0 successes",
        "[hit points] Post loses 1 hit point (99 left)",
    ]


def test_the_light_are_thrown_to_the_edge_of_a_blast_wave():
    def thrown(weight, blast):
        return rolled([6, 6], nt.take_blast, POST.updated(weight=weight), blast, distance=3).thrown

    assert (thrown(149, E(5, 8)), thrown(150, E(5, 8)), thrown(80, E(4, 2, kind="electric", radius=6))) == (1, 0, 0)
    account = told([6, 6], nt.take_blast, TROOPER, E(5, 8), distance=3)
    assert account[::2] == ["[blast] Trooper is 3 m from a 5/8 explosion", "[thrown] Trooper is thrown 1 m"]
    assert told([1, 1], nt.take_blast, TROOPER, E(5, 8), distance=3)[-1] == "[death] Trooper dies"


def test_a_cloud_rolls_each_limb_by_itself_and_severs_none():
    after = rolled([1, 1, 1, LIMB, LIMB, 1, 5], nt.take_blast, varan(), E(5, 8), distance=3).entity.condition
    assert (after.left_arm_wounds, after.leg_wounds, after.severed) == (1, 1, ())


def test_the_dead_take_nothing_more():
    dead = JEEP.with_condition(hit_points=0, burning=True)
    assert rolled([], nt.take_blast, dead, E(4, 6, "shrapnel"), distance=9) == nt.Aftermath(dead)
    assert rolled([], nt.take_hit, dead, FLAME) == rolled([], nt.end_turn, dead) == nt.Aftermath(dead)


@pytest.mark.parametrize(("save", "face", "burning"), [(6, 3, False), (6, 4, True), (1, 4, True)])
def test_flame_ignites_on_four_saved_or_not(save, face, burning):
    assert rolled([save, face], nt.take_hit, POST, FLAME).entity.condition.burning is burning


def test_only_flame_ignites_and_only_once():
    assert rolled([1], nt.take_hit, POST, nt.Hit(4, 1, "heat")).entity == POST.with_condition(hit_points=99)
    assert rolled([6], nt.take_hit, ALIGHT, FLAME).entity == ALIGHT


def test_only_varans_vehicles_and_the_special_act_while_burning():
    burning = [each.with_condition(burning=True) for each in (TROOPER, TROOPER.updated(special=True), ED, varan())]
    assert [each.can_act for each in burning] == [False, True, True, True]
    assert all(each.in_action for each in burning)
    assert (burning[-1].cloaked, burning[-1].target_value) == (False, 5)


def test_a_fire_is_first_checked_at_the_close_of_the_next_turn():
    assert told([6, 4], nt.take_hit, POST, FLAME)[1:] == [
        "Post rolls 1d6 for catching fire against 4: 4 -> 1 success",
        "[ignited] Post catches fire",
    ]
    next_turn = rolled([], nt.end_turn, rolled([6, 4], nt.take_hit, POST, FLAME).entity).entity
    assert next_turn == ALIGHT
    assert rolled([5, 3], nt.end_turn, next_turn) == nt.Aftermath(ALIGHT.with_condition(hit_points=99))
    assert rolled([6], nt.end_turn, next_turn) == nt.Aftermath(POST)
    assert rolled([], nt.end_turn, POST) == nt.Aftermath(POST)


def test_helpers_and_extinguishers_add_dice():
    assert told([1, 1, 1, 1, 6], nt.end_turn, ALIGHT, helpers=2, extinguishers=1) == [
        "Post rolls 5d6 for the fire (+2 helping, +2 extinguishers): 1 1 1 1 6, keeps 6 -> goes out",
        "[extinguished] Post stops burning",
    ]


def test_one_who_can_act_fights_its_own_fire():
    it = varan().with_condition(burning=True)
    assert not rolled([1, 6], nt.end_turn, it).entity.condition.burning
    assert told([1, 3, 1, 1, BODY], nt.end_turn, it)[1] == (
        "A1 rolls 2d6 for an armor save of a 4/1 heat hit against 4 (+1 armor): 1 1, keeps 1 -> 0 successes"
    )


@pytest.mark.parametrize("face", [1, 2])
def test_a_low_roll_burns_equipment_even_if_the_hit_is_saved(face):
    it = armed("blaster").with_condition(burning=True)
    assert state(rolled([face, 6, 3], nt.end_turn, it).entity, "Blaster").status == "damaged"
    assert rolled([3, 6], nt.end_turn, it).entity == it


def test_fire_cooks_off_a_grenade():
    it = TROOPER.with_condition(burning=True)
    # The save, the second of four items, a 5 that heat makes an explosion, and its save.
    result = rolled([1, 6, 2, 5, 1, 1, 1, 1], nt.end_turn, it)
    assert (result.explosions, result.entity.alive) == ((E(5, 4),), False)


def test_fire_and_its_wound_can_both_strike_equipment():
    it = varan("rail gun", "sniper rifle").with_condition(burning=True)
    after = rolled([1, 1, 1, 1, 2, 2, 2, 3, 3], nt.end_turn, it).entity
    assert state(after, "Sniper Rifle").damaged == (2,)


@pytest.mark.parametrize("count", [1, 2])
def test_a_discharge_is_not_swapped_for_an_equal_one_of_an_earlier_attack(count):
    for radius in (3.0, 3):
        found = gathered((nt.Explosion(4, 1, kind="electric", radius=radius),) * count)
        assert [type(it.radius) for it in found] == [type(radius)] * count
