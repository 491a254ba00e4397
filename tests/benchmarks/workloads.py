"""What the benchmarks time. Each returns its answer, so that the two sides can be checked against each other."""

import random
import resource
import time
from functools import partial

import d20
import icepool
from judging.maps import scattered

import neotroops as nt
from neotroops import skirmish

DICE = nt.Dice(1)
BOOST_UPS = ["body", "mobility", "biotech"]
VARAN = nt.build_varan("A1", armor="combat", boost_ups=BOOST_UPS, slots=["chain gun"])
PLASMA = nt.build_varan("A2", armor="combat", boost_ups=BOOST_UPS, slots=["plasma gun"])
ED_HUNT = skirmish.load_scenario("ed-hunt")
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


def our_pool(count, keep, sides):
    return dict(nt.odds(lambda dice: sum(dice.keep(count, keep, sides))).items())


def icepool_pool(count, keep, sides):
    total = icepool.d(sides).highest(count, keep)
    return dict(zip(total.outcomes(), total.probabilities(), strict=True))


def plasma_stops_ed(dice):
    return not nt.attack(PLASMA, "plasma gun", ED, distance=30, dice=dice).defender.in_action


def varans_win(dice):
    return skirmish.play(ED_HUNT, dice=dice).outcome.winner == "varans"


def _armed_with_each():
    """For each weapon of the catalogue, and each warhead of a launcher: an attacker, the name and a distance."""
    for name, weapon in nt.STANDARD.weapons.items():
        blasts = {key: getattr(it, weapon.fires) for key, it in nt.STANDARD.warheads.items()} if weapon.fires else {}
        loaded = {f"{key} {name}": weapon.updated(warhead=key, blast=it) for key, it in blasts.items() if it}
        for label, each in (loaded or {name: weapon}).items() if weapon.offensive else ():
            yield label, nt.Entity("Attacker", weapons=[each]), each.name, min(10, each.range or 0)


def _left(attacker, weapon, target, distance, *, dice):
    return nt.attack(attacker, weapon, target, distance=distance, dice=dice).defender.hit_points


def estimate_every_attack():
    """The seconds that the hit points left take, for every weapon on every entity and on two new random varans."""
    times = {}
    for label, attacker, weapon, distance in _armed_with_each():
        varans = [nt.random_varan(dice=DICE).updated(name=f"random varan {number}") for number in (1, 2)]
        for target in [*nt.STANDARD.entities.values(), *varans]:
            if not nt.can_attack(attacker, weapon, target, distance=distance):
                continue
            began = time.process_time()
            nt.estimate(partial(_left, attacker, weapon, target, distance), within=0.01, seed=1)
            times[f"{label} on {target.name}"] = time.process_time() - began
    return times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _long_shot(dice):
    return dice.total(3) + 20 * dice.count_at_least(6, 6) // 5 if dice.count_at_least(1, 3) else 0


def solved_questions():
    """Questions with their exact odds, which include chances under 0.0001."""
    questions = [
        partial(_left, VARAN, "chain gun", nt.STANDARD.entities["jeep"], 30),
        partial(_left, GUNNER, "gun", BRUTE, 30),
        partial(_left, PLASMA, "plasma gun", nt.build_varan("Bare", armor="combat", boost_ups=BOOST_UPS), 30),
        lambda dice: dice.repeat(_turn_of_fire, BRUTE, 3).hit_points,
        lambda dice: sum(dice.roll(6)),
        lambda dice: sum(dice.keep(8, 3)),
        _long_shot,
    ]
    return [(question, nt.odds(question)) for question in questions]


def _fight():
    varans = skirmish.squad("Varan", "varans", VARAN, (0, 0), count=4)
    return skirmish.Scenario([*varans, *skirmish.squad("Trooper", "troopers", TROOPER, (50, 0), count=20)])


def large_battle(units, walls):
    """The seconds of each of eight turns as two armies advance with walls between, and the peak memory."""
    sides = (("red", -1), ("blue", 1))
    reach, times = 125 if units > 1_000 else 50, []
    armies = [it for side, x in sides for it in skirmish.squad(side, side, TROOPER, (x * reach, 0), count=units // 2)]
    began = time.process_time()
    scenario = skirmish.Scenario(armies, walls=scattered(1, walls, 100), max_turns=8)
    for _ in skirmish.turns(scenario, dice=nt.Dice(1)):
        times.append(time.process_time() - began - sum(times))
    return times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def raid_positions():
    """Each varan that has enemies in view in three seeded lab raids, with the battle as it then stands."""
    raid = skirmish.load_scenario("lab-raid")
    for seed in range(3):
        for battle in skirmish.turns(raid, dice=nt.Dice(seed)):
            view = skirmish.view(battle, "varans")
            if view.enemies and not battle.finished:
                yield from ((battle, varan.name) for varan in view.friends)


def battles(trials, executor=None):
    return dict(skirmish.report(_fight(), trials=trials, seed=1, executor=executor).turns.counts)


def _hit_points_left(dice):
    return nt.attack(VARAN, "chain gun", ED, distance=30, dice=dice).defender.hit_points


def peak_memory(trials):
    nt.simulate(_hit_points_left, trials=trials, seed=1)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
