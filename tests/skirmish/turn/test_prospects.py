"""`View.prospects`, against hand calculations and the exact odds of `attack`.

Its figures are cached, so each test asks about cases that differ in one thing, which too short a key would confuse.
"""

import math

import pytest
from pytest import approx
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, bomber, red, varan

import neotroops as nt
from neotroops import skirmish as sk

KNIFE = nt.Weapon("Knife", melee=True, hit=nt.Hit(4, 1))
BURST = GUN.updated(rate_of_fire=5, hit=nt.Hit(5, 2))
DART = GUN.updated(range=200, slow=True, tracking=True)
SHELL = nt.Explosion(5, 6)
DUEL = begun(red(), blue())


def prospects(attacker=GUARD, defender=POST, distance=30, cover=0, battle=DUEL, **unit):
    return sk.view(battle, "red").prospects(red(attacker, **unit), blue(defender), distance, cover)


def hits(*args, **options):
    return {(it.action, it.shots): it.hits for it in prospects(*args, **options)}


def snap(*args, **options):
    """The unaimed attack with the most shots."""
    return max((it for it in prospects(*args, **options) if it.action != "aim"), key=lambda it: it.shots)


def under(mechanic):
    return begun(red(), blue(), rules=nt.STANDARD.updated(mechanics=[mechanic]))


def test_a_gun_is_aimed_or_not_and_the_more_damaging_comes_first():
    assert prospects() == (
        sk.Prospect("aim", ("Gun",), GUN, 1, None, None, hits=3 / 4, damage=3 / 8),
        sk.Prospect("attack", ("Gun",), GUN, 1, None, None, hits=1 / 2, damage=1 / 4),
    )
    assert [it.action for it in prospects(armed(BURST))] == ["attack", "aim"]


def test_each_band_of_range():
    # At long range the -1 cancels the aim, and at extreme range three dice must all hit.
    near, long = {("aim", 1): 3 / 4, ("attack", 1): 1 / 2}, {("aim", 1): 1 / 2, ("attack", 1): 1 / 4}
    bands = {0: near, 50: near, 50.5: long, 100: long, 100.5: {("aim", 1): 1 / 8}, 200: {("aim", 1): 1 / 8}, 200.5: {}}
    assert {distance: hits(distance=distance) for distance in bands} == bands


def test_a_burst_at_long_range_and_a_salvo_also_come_with_fewer_shots():
    assert set(hits(armed(BURST), distance=50)) == {("attack", 5), ("aim", 1)}
    fewer = {("attack", 5), ("attack", 3), ("attack", 1), ("aim", 1)}
    assert set(hits(armed(BURST), distance=51)) == set(hits(bomber(SHELL, rate_of_fire=5))) == fewer


@pytest.mark.parametrize(
    ("weapon", "distance", "cover"),
    [
        (BURST, 30, 0),
        (BURST, 30, 2),
        (BURST, 70, 1),
        (BURST.updated(slow=True, rate_of_fire=3), 30, 0),
        (nt.Weapon("Bomb", range=50, blast=SHELL), 30, 1),
        (nt.Weapon("Bomb", range=50, blast=SHELL), 30, 0),
        (nt.Weapon("Bomb", range=50, blast=nt.Explosion(4, 3), rate_of_fire=2, slow=True), 30, 0),
    ],
)
def test_the_damage_is_the_mean_of_the_real_attack(weapon, distance, cover):
    attacker, tough = armed(weapon, sensors=1), nt.Entity("B", max_hit_points=4, weight=500)
    for defender in (tough, tough.with_condition(hit_points=2), tough.updated(armor=nt.Armor(save=1), agility=2)):
        found = prospects(attacker, defender, distance, cover)
        assert len(found) > 1
        for way in found:
            options = {"distance": distance, "cover": cover, "shots": way.shots, "aimed": way.action == "aim"}

            def left(dice, defender=defender, options=options):
                return nt.attack(attacker, weapon, defender, dice=dice, **options).defender.hit_points

            assert way.damage == approx(defender.hit_points - nt.odds(left).mean())


def test_damage_counts_armor_points_and_stops_at_the_last_point():
    # Half the shots hit, and then two saves fail half the time each.
    gunner, frail = armed(GUN.updated(hit=nt.Hit(4, 2))), nt.Entity("B", max_hit_points=1)
    assert snap(gunner, frail).damage == 1 / 2 * 3 / 4
    assert snap(gunner, frail.updated(armor=nt.Armor(save=0, points=1))).damage == 1 / 2
    assert snap(gunner, POST.updated(armor=nt.Armor(save=0, unarmored=True))).damage == 1 / 2


def test_a_vast_attack_is_scaled_up_from_a_small_one():
    wall = POST.updated(max_hit_points=1000)
    storm = snap(armed(GUN.updated(rate_of_fire=48)), wall)
    assert (storm.hits, storm.damage) == approx((24, 12), abs=1 / 64)
    assert snap(armed(GUN.updated(hit=nt.Hit(4, 60))), wall).damage == approx(15)


def test_skill_and_wounds_count():
    hurt = GUARD.with_condition(head_wounds=1)
    gunners = GUARD, hurt, armed(GUN, sensors=1), armed(GUN, ranged=2)
    assert [snap(it).hits for it in gunners] == [1 / 2, 1 / 4, 3 / 4, 7 / 8]
    assert prospects(GUARD.with_condition(burning=True)) == prospects(armed()) == ()


def test_melee_needs_reach_and_wings_and_ignores_cover():
    knifer, flyer = armed(KNIFE), POST.updated(flies=True)
    assert [(it.action, it.hits, it.damage) for it in prospects(knifer, POST, 2, 2)] == [("attack", 1 / 2, 1 / 4)]
    assert prospects(knifer, POST, 2.5) == prospects(knifer, flyer, 1) == ()
    assert snap(armed(KNIFE, flies=True), flyer, 1).hits == 1 / 2
    # Its skill at melee makes the fencer's target 5, but only in melee.
    fencer = GUARD.updated(melee=2)
    pairs = (knifer, GUARD), (knifer, fencer), (GUARD, fencer)
    assert [snap(*it, 1).hits for it in pairs] == approx([1 / 2, 1 / 3, 1 / 2])


def test_a_flyer_has_no_cover():
    assert [snap(GUARD, it, cover=1).damage for it in (POST, POST.updated(flies=True))] == [1 / 8, 1 / 4]


def test_a_change_of_weapon_costs_1_but_an_enemy_keeps_that_to_itself():
    assert [snap(last_weapon=it).hits for it in (None, "Knife", "Gun")] == [1 / 2, 1 / 4, 1 / 2]
    view = sk.view(DUEL.with_units(blue(last_weapon="Knife")), "red")
    assert [it.hits for it in view.prospects(view.enemies[0], view.friends[0], 30)] == [3 / 4, 1 / 2]


def test_a_slow_shot_is_dodged_more_often_from_further_off():
    darter = armed(DART)
    found = [snap(darter, GUARD, metres).hits for metres in (0, 49, 50, 100)]
    assert found == approx([5 / 12, 5 / 12, (5 / 6) ** 2 / 2, (5 / 6) ** 3 / 2])
    assert snap(darter, GUARD.updated(agility=1, sensors=1)).hits == approx((5 / 6) ** 2 / 2)
    assert snap(darter, GUARD.updated(move=0)).hits == 1 / 2


def test_a_tracked_target_does_not_dodge_unless_it_is_cloaked():
    assert [snap(armed(DART), GUARD, tracking=it).hits for it in ("B", "C")] == approx([1 / 2, 5 / 12])
    assert snap(armed(DART.updated(tracking=False)), GUARD, tracking="B").hits == approx(5 / 12)
    assert snap(armed(DART), GUARD.updated(cloak=True), tracking="B").hits == approx(1 / 6 * 5 / 6)


def test_grenades_are_thrown_and_charges_planted():
    found = prospects(varan("he grenades", "charges"), POST, 1)
    assert {(it.action, it.warhead) for it in found if it.blast} == {("throw", "HE"), ("plant", "HE")}


def test_a_salvo_is_one_blast():
    salvo = snap(bomber(nt.Explosion(4, 4), rate_of_fire=2))
    assert (salvo.shots, salvo.blast, salvo.hits) == (2, nt.Explosion(4, 6), 1)


def test_like_weapons_fire_together_as_far_as_the_arms_allow():
    for arms, names, mean in ((1, ("Gun 1",), 1 / 2), (2, ("Gun 1", "Gun 2"), 1)):
        found = prospects(armed(GUN, KNIFE, GUN, GUN, weapons_per_turn=arms))
        assert [(it.names, it.hits, it.damage) for it in found if it.action == "attack"] == [(names, mean, mean / 2)]


@pytest.mark.parametrize("slot", ["chain gun", "rocker", "law", "flamer", "sniper rifle"])
def test_every_prospect_makes_an_order_as_it_stands(slot):
    battle = begun(red(varan(slot)), blue(at=(1.5, 0)))
    ways = prospects(varan(slot), GUARD, 1.5)
    assert "aim" in [it.action for it in ways]
    for it in ways:
        assert sk.can_order(battle, sk.Order("R", it.action, it.names, "B", shots=it.shots, warhead=it.warhead))


def test_an_aimed_burst_is_refused():
    verdict = sk.can_order(begun(red(armed(BURST)), blue()), sk.Order("R", "aim", "gun", "B", shots=2))
    assert "an aimed attack is 1 shot, not 2" in verdict.reason


def test_a_weapon_without_ammo_is_left_out():
    loaded = armed(GUN.updated(ammo=1), GUN.updated(ammo=1), weapons_per_turn=2)
    once = nt.attack(loaded, "gun 2", POST, distance=30, dice=nt.ScriptedDice([1])).attacker
    twice = nt.attack(once, "gun 1", POST, distance=30, dice=nt.ScriptedDice([1])).attacker
    assert (snap(loaded).names, snap(once).names, prospects(twice)) == (("Gun 1", "Gun 2"), ("Gun 1",), ())


def test_house_mechanics_count_whatever_they_look_at():
    def scope(attacker, weapon, defender, distance):
        return {"scope": (distance > 20) + ("sniper" in attacker.tags) + ("bright" in defender.tags)}

    def ward(defender, hit):
        return {"ward": int("warded" in defender.tags)}

    battle, sniper, bright = under(nt.Mechanic("scope", attack=scope)), armed(GUN, tags=["sniper"]), ["bright"]
    cases = [(GUARD, POST, 20), (GUARD, POST, 21), (sniper, POST, 21), (sniper, POST.updated(tags=bright), 21)]
    assert [snap(*it, battle=battle).hits for it in cases] == [1 / 2, 3 / 4, 7 / 8, 15 / 16]
    battle = under(nt.Mechanic("ward", save=ward))
    assert [snap(GUARD, POST.updated(tags=it), battle=battle).damage for it in ([], ["warded"])] == [1 / 4, 1 / 8]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((GUARD, blue(), 30), "must be each a Unit or a Contact"),
        ((red(), "B", 30), "must be each a Unit or a Contact"),
        ((red(), blue(), -1.0), "distance: must be a number of 0 or more, not -1.0"),
        ((red(), blue(), math.inf), "distance: must be a number of 0 or more, not inf"),
        ((red(), blue(), math.nan), "distance: must be a number of 0 or more, not nan"),
        ((red(), blue(), 30, 3), "cover: must be a whole number from 0 to 2, not 3"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        sk.view(DUEL, "red").prospects(*arguments)
