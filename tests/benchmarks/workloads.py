"""What the benchmarks time. Each returns its answer, so that the two sides can be checked against each other."""

import random
import resource
from functools import partial

import d20
import icepool

import neotroops as nt
from neotroops import skirmish

DICE = nt.Dice(1)
VARAN = nt.build_varan("A1", armor="combat", boost_ups=["body", "mobility", "biotech"], slots=["chain gun"])
ED, TROOPER = nt.STANDARD.entities["ed"], nt.STANDARD.entities["trooper"]
GUNNER = nt.Entity("Gunner", weapons=[nt.Weapon("Gun", range=50, rate_of_fire=4, hit=nt.Hit(5, 3))])
BRUTE = nt.Entity("Brute", max_hit_points=20, armor=nt.Armor(save=1))
TESTS = [(count, modifier, target) for count in range(1, 11) for modifier in range(-5, 6) for target in range(2, 7)]


def our_test():
    return nt.successes(count=4, modifier=2, target=4, dice=DICE)


def d20_roll():
    return d20.roll("6d6kh4")


def sorted_by_hand():
    return sum(face >= 4 for face in sorted([random.randint(1, 6) for _ in range(6)])[2:])


def our_attack():
    return nt.attack(VARAN, "chain gun", ED, distance=30, dice=DICE)


def our_tests():
    return [nt.odds(partial(nt.successes, count=n, modifier=m, target=t)) for n, m, t in TESTS]


def _icepool_test(count, modifier, target):
    reached = (count + abs(modifier)) @ (icepool.d6 >= target)
    return reached.clip(None, count) if modifier >= 0 else (reached + modifier).clip(0, None)


def icepool_tests():
    return [_icepool_test(*test) for test in TESTS]


def _turn_of_fire(brute, *, dice):
    return nt.attack(GUNNER, "gun", brute, distance=30, dice=dice).defender


def our_kill():
    return nt.odds(lambda dice: dice.repeat(_turn_of_fire, BRUTE, 8).alive)[False]


def icepool_kill():
    damage = _icepool_test(4, 0, 4) @ (3 - _icepool_test(3, 1, 5))
    return icepool.map(lambda left, lost: max(0, left - lost), 20, damage, repeat=8).probability(0)


def front(lanes, walls=False):
    """So many lanes side by side, 30 m wide, each with 4 varans against 20 troopers, and perhaps a wall."""
    units = []
    for lane in range(lanes):
        units += skirmish.squad(f"Varan {lane}", "varans", VARAN, (0, 30 * lane), count=4)
        units += skirmish.squad(f"Trooper {lane}", "troopers", TROOPER, (50, 30 * lane), count=20)
    built = [skirmish.Wall((25, 30 * lane + 2), (25, 30 * lane + 12)) for lane in range(lanes * walls)]
    return skirmish.Scenario(units, walls=built)


def second_turn(scenario):
    """A function that plays the turn in which both sides first fire."""
    battle = next(skirmish.turns(scenario, dice=nt.Dice(1)))
    return lambda: next(skirmish.turns(battle, dice=nt.Dice(2)))


def battles(trials, executor=None):
    return dict(skirmish.report(front(1), trials=trials, seed=1, executor=executor).turns.counts)


def _hit_points_left(dice):
    return nt.attack(VARAN, "chain gun", ED, distance=30, dice=dice).defender.hit_points


def peak_memory(trials):
    nt.simulate(_hit_points_left, trials=trials, seed=1)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
