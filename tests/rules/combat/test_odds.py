"""Exact odds of the rules against brute force, icepool and sums worked by hand."""

from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import comb, sqrt

import icepool
import pytest
from icepool import d3, d6
from oracle import brute_force
from rules.combat.kit import ED, ENTITIES, JEEP, POST, TROOPER, armed, varan, with_item

import neotroops as nt

BRUTE = nt.Entity("Brute", max_hit_points=3)
PLAIN = nt.Entity("Plain", kind="varan", max_hit_points=1)
SMALL = {
    "test": partial(nt.roll_test, count=2, modifier=-1, target=3),
    "save": partial(nt.armor_save, nt.Hit(5, 2), armor_bonus=1, cover=1),
    "gun": partial(nt.attack, armed("needler"), "needler", BRUTE, distance=5),
    "rapid": partial(nt.attack, armed("chain gun"), "chain gun", BRUTE, distance=5, shots=1, dense=True),
    "dodge": partial(nt.fire, nt.plan_attack(armed("rocket pack"), "rocket pack", BRUTE, distance=5, shots=2)),
    "grenade": partial(nt.attack, TROOPER, "emp grenade", BRUTE, distance=5),
    "group": partial(nt.attack_group, armed("needler"), "needler", [BRUTE, TROOPER], distance=5),
    "vehicle": partial(nt.take_hit, JEEP, nt.Hit(4, 2)),
    "varan": partial(nt.take_hit, PLAIN, nt.Hit(4, 1, "flame")),
    "fire": partial(nt.end_turn, armed("cutting torch", max_hit_points=2).with_condition(burning=True)),
    "shrapnel": partial(nt.take_blast, BRUTE, nt.Explosion(4, 2, "shrapnel"), distance=9),
}


@pytest.mark.parametrize("case", SMALL)
def test_odds_equal_brute_force(case):
    assert dict(nt.odds(SMALL[case])) == brute_force(SMALL[case])


def chances(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


def scored(count, modifier, target):
    """Sorts and keeps the dice, where the library only counts them."""
    pool = d6.pool(count + abs(modifier))
    kept = pool.highest(count) if modifier >= 0 else pool.lowest(count)
    return kept.keep_outcomes(range(target, 7)).size()


@pytest.mark.parametrize("count", [1, 4, 10])
@pytest.mark.parametrize("modifier", [-5, -1, 0, 3])
def test_tests_equal_icepool(count, modifier):
    for target in (2, 4, 6):
        ours = nt.odds(partial(nt.successes, count=count, modifier=modifier, target=target))
        assert dict(ours) == chances(scored(count, modifier, target))


def under_fire(defender, attacker, weapon, *, dice):
    return nt.attack(attacker, weapon, defender, distance=5, dense=True, dice=dice).defender


@pytest.mark.parametrize(("rapid", "turns"), [(False, 8), (True, 2)])
def test_turns_of_fire_equal_icepool(rapid, turns):
    gunner = armed(nt.Weapon("Gun", range=50, rate_of_fire=4, hit=nt.Hit(5, 3), rapid=rapid), sensors=1)
    giant = nt.Entity("Giant", max_hit_points=20, armor=nt.Armor(save=1), agility=2)
    hits = scored(4, 1, 5) @ d3 if rapid else scored(4, 1, 5)
    left = (20 - turns @ (hits @ (3 - scored(3, 1, 5)))).clip(0, None)
    ours = nt.odds(lambda dice: dice.repeat(under_fire, giant, turns, (gunner, "gun")).hit_points)
    assert dict(ours) == chances(left)


def test_a_rocket_with_its_dodge_and_scatter_equals_icepool():
    giant = nt.Entity("Giant", max_hit_points=20, agility=1, sensors=2)
    lands = (scored(1, -1, 4) == 1) & (scored(1, 1 + 3, 6) == 0)
    # The cloud of a 5/4 is 4/2 at 1 m and 4/1 at 2 m.
    near_miss = d6.map(lambda metres: {1: 2 @ (d6 < 4), 2: 1 @ (d6 < 4)}.get(metres, 0))
    ours = nt.odds(
        lambda dice: 20 - nt.attack(armed("rocker"), "rocker", giant, distance=150, dice=dice).defender.hit_points
    )
    assert dict(ours) == chances(lands.if_else(4 @ (d6 < 5), near_miss))


def test_a_vehicle_equals_icepool():
    hulk = ENTITIES["tank"].updated(weapons=[])
    loss = (6 - scored(6, 2, 6)) @ icepool.Die([0, 0, 1, 1, 1, 2])
    ours = nt.odds(lambda dice: nt.take_hit(hulk, nt.Hit(6, 6), dice=dice).entity.hit_points)
    assert dict(ours) == chances((6 - loss).clip(0, None))


def binomial(n, k, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


@pytest.mark.slow
def test_the_chance_that_an_unequipped_varan_dies_of_one_five_seven_hit():
    expected = 0
    for fives in range(9):
        points = 7 - min(7, fives)
        for wounds in range(2, points + 1):
            # An armor point takes one of the wounds, and 5 hit points are left. A dose kills on a 1.
            no_head = Fraction(3, 4) ** wounds
            dies = 1 if wounds > 6 else Fraction(1, 6) * (1 if wounds == 6 else 1 - no_head)
            expected += binomial(8, fives, Fraction(1, 3)) * binomial(points, wounds, Fraction(2, 3)) * dies
    it = varan(armor="combat")
    assert nt.odds(lambda dice: nt.take_hit(it, nt.Hit(5, 7), dice=dice).entity.alive)[False] == expected


def test_the_chance_of_a_chain_explosion():
    carrier = with_item(varan("grenades"), "HE Grenade", ready=1).with_condition(hit_points=1, dosed=True)
    rules = nt.STANDARD.updated(tables={"varan_damage": {"1": "equipment", "2-6": "body"}})
    bangs = nt.odds(lambda dice: len(nt.take_hit(carrier, nt.Hit(4, 1, "heat"), dice=dice, rules=rules).explosions))
    # The save fails on two dice, then equipment, the first slot, and a 5 or 6.
    assert bangs[1] == Fraction(1, 4) * Fraction(1, 6) * Fraction(1, 6) * Fraction(1, 3)


def test_warheads_that_can_chain_are_refused_and_left_to_estimate():
    with pytest.raises(nt.LimitError, match="estimate"):
        nt.odds(partial(nt.take_hit, ED, nt.Hit(6, 2)), budget=50_000)


@pytest.mark.parametrize("case", ["gun", "rapid", "grenade", "vehicle", "varan", "fire"])
def test_a_seeded_simulation_agrees(case):
    trials = 2_000
    exact, sampled = nt.odds(SMALL[case]), nt.simulate(SMALL[case], trials=trials, seed=1)
    assert set(sampled) <= set(exact)
    for outcome, chance in exact.items():
        assert abs(sampled[outcome] - chance) <= 4 * sqrt(chance / trials) + 1 / trials


def damage(sensors=0, shots=2, power=4, points=2, armor=0, cover=0, agility=0, distance=5):
    gun = nt.Weapon("Gun", range=10, rate_of_fire=shots, hit=nt.Hit(power, points))
    it, other = armed(gun, sensors=sensors), POST.updated(armor=nt.Armor(save=armor), agility=agility, move=10)
    return nt.odds(
        lambda dice: 100 - nt.attack(it, gun, other, distance=distance, cover=cover, dice=dice).defender.hit_points
    )


@pytest.mark.parametrize(
    ("name", "worse_and_worse"),
    [
        ("sensors", range(-3, 4)),
        ("shots", range(1, 5)),
        ("power", range(1, 7)),
        ("points", range(1, 5)),
        ("armor", range(3, -4, -1)),
        ("cover", [2, 1, 0]),
        ("agility", [4, 2, 0, -1]),
        ("distance", [20, 10]),
    ],
)
def test_an_advantage_never_moves_the_odds_against_its_side(name, worse_and_worse):
    for less, more in pairwise(damage(**{name: value}) for value in worse_and_worse):
        assert less.mean() < more.mean()
        for least in range(1, 9):
            assert less.probability(least.__le__) <= more.probability(least.__le__)


@pytest.mark.parametrize("armors", [[(save, 0) for save in range(-1, 3)], [(1, 0), (1, 1)]])
def test_more_armor_never_kills_a_varan(armors):
    def dies(save, points):
        it = PLAIN.updated(max_hit_points=2, armor=nt.Armor(save=save, points=points))
        return nt.odds(lambda dice: nt.take_hit(it, nt.Hit(4, 3), dice=dice).entity.alive)[False]

    assert all(thin > thick for thin, thick in pairwise(dies(*armor) for armor in armors))


def test_attacks_that_follow_other_dice_and_each_other_equal_brute_force():
    """The solver skips the start of an attack on later branches, and must never reuse that of another."""
    gunner = nt.Entity("Gunner", weapons=[nt.Weapon("Gun", range=50, hit=nt.Hit(4, 1))])
    target = nt.Entity("Target", max_hit_points=2, armor=nt.Armor(save=0))

    def exchange(dice):
        cover = dice.count_at_least(1, 2, sides=2)
        first = nt.attack(gunner, "gun", target, distance=5, cover=cover, dice=dice)
        again = dice.count_at_least(1, 2, sides=2) if first.hits else not cover
        second = nt.attack(gunner, "gun", first.defender, distance=5, dice=dice) if again else first
        return cover, len(first.hits), again, len(second.hits), second.defender.hit_points

    assert dict(nt.odds(exchange)) == brute_force(exchange)


def test_a_refused_attack_leaves_no_trace_on_later_branches():
    gunner = nt.Entity("Gunner", weapons=[nt.Weapon("Gun", range=50, hit=nt.Hit(4, 1))])

    def retried(dice):
        shot = partial(nt.attack, gunner, "gun", BRUTE, distance=5, dice=dice)
        try:
            return shot(cover=1 if dice.total(1, 2) == 1 else True).defender.hit_points
        except nt.InvalidValueError:
            return 10 + shot(cover=1).defender.hit_points

    assert dict(nt.odds(retried)) == brute_force(retried)
