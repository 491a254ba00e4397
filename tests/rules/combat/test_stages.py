"""What passes between the stages of an attack: cover, added explosions, and the `incoming` and `attacked` mechanics."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rules.combat.kit import ED, JEEP, POST, SHIELDS, SUPPRESSION, TROOPER, armed, refused, rolled, told, varan

import neotroops as nt
from neotroops.rules.combat.explosions import gathered

GUNNER = armed(nt.Weapon("Gun", range=50, rate_of_fire=2, hit=nt.Hit(4, 1)))
SHIELDED = POST.with_counter("shield", 1)


def rules_with(**functions):
    return nt.STANDARD.updated(mechanics=[nt.Mechanic("odd", **functions)])


@pytest.mark.parametrize("again", [0, 1, 2])
def test_hits_carry_their_cover_and_it_counts_once(again):
    plan = nt.plan_attack(GUNNER, "gun", POST, distance=9, shots=1, cover=2)

    def hurt(dice):
        return nt.take_hits(POST, nt.fire(plan, dice=dice).hits, cover=again, dice=dice).entity != POST

    assert nt.odds(hurt)[True] == Fraction(1, 2) * Fraction(1, 8)
    (hit,) = rolled([4], nt.fire, plan).hits
    assert hit == eval(repr(hit), vars(nt)) == nt.Hit(cover=2)
    assert rolled([1, 1, 4], nt.armor_save, hit, cover=again).saved == 1


def test_a_hit_may_not_carry_more_cover_than_the_rules_allow():
    refused(nt.InvalidValueError, "cover: must be a whole number from 0 to 2", nt.take_hit, POST, nt.Hit(cover=3))


def test_take_attack_completes_an_attack():
    options = {"distance": 9, "cover": 1, "tight": True, "rules": SUPPRESSION}
    plan = nt.plan_attack(ED, "rocket pack", POST, **options)
    for seed in range(20):
        dice = nt.Dice(seed)
        after = nt.take_attack(POST, plan, nt.fire(plan, dice=dice), dice=dice)
        assert after.entity == nt.attack(ED, "rocket pack", POST, dice=nt.Dice(seed), **options).defender
    group = nt.plan_attack(GUNNER, "gun", [POST, POST], distance=9)
    refused(nt.InvalidValueError, "plan: must be an attack on one", nt.take_attack, POST, group, nt.Shot(GUNNER, ()))


BLASTS = st.builds(
    nt.Explosion,
    st.integers(3, 6),
    st.integers(1, 9),
    st.sampled_from(["plain", "shaped", "shrapnel"]),
    st.sampled_from(["normal", "heat", "flame"]),
)


@given(st.lists(BLASTS, min_size=2, max_size=4), st.integers(0, 24), st.booleans())
def test_added_explosions_deal_the_worst_of_their_sum_and_their_parts(blasts, half_metres, tight):
    (whole,), total = gathered(tuple(blasts)), nt.combine_explosions(blasts)

    def damage(blast):
        hit = blast.cloud_hit_at(half_metres / 2, tight=tight)
        return hit.damage if hit else 0

    assert (whole.direct_hit, total.parts) == (total.direct_hit, ())
    assert damage(whole) == max(map(damage, [total, *blasts]))
    assert whole.danger_radius == max(it.danger_radius for it in [total, *blasts])
    assert whole.updated() == whole


def test_the_impact_of_a_mixed_salvo_keeps_its_shrapnel():
    attacker = varan(nt.Gear("rocket pack", warheads=["he", "frag"]))
    (impact,) = rolled([6] * 10, nt.attack, attacker, "rocket pack", POST, distance=9).impacts
    assert (str(impact.explosion), impact.explosion.danger_radius) == ("5/6 explosion", 20)
    assert rolled([6, 1], nt.take_blast, POST, impact.explosion, distance=20).entity.hit_points == 99


def test_the_odds_of_an_attack_on_a_shield():
    # A hit is stopped with 2/3, and else saved with 1/2. Once the shield has stopped one, it is spent.
    stop, half = Fraction(2, 3), Fraction(1, 2)
    through = (1 - stop) * half
    both = through * through
    unhurt_by_two = stop * half + through * (stop + through)
    unhurt = Fraction(1, 4) + half * (1 - through) + Fraction(1, 4) * unhurt_by_two

    def lost(dice):
        return 100 - nt.attack(GUNNER, "gun", SHIELDED, distance=9, dice=dice, rules=SHIELDS).defender.hit_points

    assert dict(nt.odds(lost).items()) == {0: unhurt, 1: 1 - unhurt - both / 4, 2: both / 4}
    assert nt.estimate(lost)[0] == unhurt == Fraction(113, 144)


def test_a_shield_meets_clouds_fires_and_the_entitys_own_explosions():
    assert rolled([3], nt.take_blast, SHIELDED, nt.Explosion(4, 4), distance=1, rules=SHIELDS).entity.hit_points == 100
    assert rolled([3, 3], nt.end_turn, SHIELDED.with_condition(burning=True), rules=SHIELDS).entity.hit_points == 100
    bomb = nt.Weapon("Gun", range=5, hit=nt.Hit(), ammo=1, explodes=nt.Explosion(4, 4))
    robot = armed(bomb, kind="vehicle").with_counter("shield", 1)
    after = rolled([1, 1, 2, 6, 3], nt.take_hit, robot, nt.Hit(), rules=SHIELDS)
    assert (after.entity.alive, len(after.explosions)) == (True, 1)


def test_a_new_hit_from_a_mechanic_keeps_the_cover_and_is_logged():
    rules = rules_with(incoming=lambda entity, hit, *, dice: (entity, nt.Hit(3, 1)))
    assert told([1, 3], nt.take_hit, POST, nt.Hit(5, 3, cover=1), rules=rules) == [
        "[mechanic] Post is affected by odd: a 5/3 hit becomes 3/1",
        "Post rolls 2d6 for an armor save of a 3/1 hit against 3 (+1 cover): 1 3, keeps 3 -> 1 success",
    ]


def test_an_entity_that_either_function_leaves_at_zero_dies_as_from_a_hit():
    overload = rules_with(incoming=lambda entity, hit, *, dice: (entity.with_condition(hit_points=0), hit))
    assert len(rolled([6], nt.take_hit, JEEP, nt.Hit(), rules=overload).explosions) == 1
    fright = rules_with(attacked=lambda entity, weapon, hits, *, dice: entity.with_condition(hit_points=0))
    assert rolled([1, 1, 6], nt.attack, GUNNER, "gun", varan(), distance=9, rules=fright).defender.hit_points == 1


def test_attacked_follows_each_weapon_and_each_defender_but_not_the_dead():
    def pinned(faces, rule, *args):
        result = rolled(faces, rule, *args, distance=9, rules=SUPPRESSION)
        return [it.counter("pinned") for it in getattr(result, "defenders", None) or [result.defender]]

    assert pinned([1, 1], nt.attack, GUNNER, "gun", POST) == [1]
    assert pinned([4, 1, 6], nt.attack_group, GUNNER, "gun", [POST, POST]) == [2, 1]
    assert pinned([1] * 10, nt.volley, ED, ["chain gun", "chain gun"], POST) == [2]
    assert pinned([4, 1, 1], nt.attack, GUNNER, "gun", TROOPER) == [0]


@pytest.mark.parametrize("returned", [None, POST, (POST, 3), (None, nt.Hit()), (POST, None, None)])
def test_a_wrong_result_from_incoming_names_the_mechanic(returned):
    rules = rules_with(incoming=lambda entity, hit, *, dice: returned)
    with pytest.raises(nt.NeoTroopsError, match="the `incoming` function of the mechanic 'odd' must return"):
        nt.take_hit(POST, nt.Hit(), dice=nt.Dice(1), rules=rules)


def test_every_entry_point_takes_a_weapon_from_the_rules_in_force():
    house, it = nt.STANDARD.updated(weapons={"chain gun": {"rate_of_fire": 1}}), varan("chain gun")
    for weapon in ("chain gun", nt.STANDARD.weapons["chain gun"], house.weapons["chain gun"]):
        options = {"distance": 9, "rules": house}
        assert nt.plan_attack(it, weapon, POST, **options).shots == 1
        assert rolled([1] * 3, nt.attack, it, weapon, POST, **options).hits == ()
        assert rolled([1] * 3, nt.volley, it, [weapon], POST, **options).hits == ()
        assert rolled([1] * 3, nt.attack_group, it, weapon, [POST], **options).hits == ()
    assert nt.plan_attack(varan("chain gun", rules=house), "chain gun", POST, distance=9, rules=nt.STANDARD).shots == 4


def test_a_result_prints_as_one_line():
    assert str(rolled([4, 4, 1, 6], nt.attack, GUNNER, "gun", POST, distance=9)) == (
        "Guard scores 2 hits (4/1): Post (99/100 hit points)"
    )
    missed = rolled([1, 6], nt.attack_group, TROOPER, "he grenade", [POST, JEEP], distance=9)
    assert str(missed) == "Trooper scores no hits and misses by 6 m: Post (100/100 hit points), Jeep (2/2 hit points)"
