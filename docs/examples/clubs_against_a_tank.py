"""X-Plorers: how many people with clubs does it take to wreck a tank?"""

from functools import partial

import neotroops as nt
from neotroops import xplorers as xp

person = xp.Unit("Rioter", max_hit_points=4, weapons=[xp.Weapon("club", damage="1d6", close_combat=True)])
tank = xp.build("heavy vehicle", name="Tank", weapons=[xp.Weapon("cannon", damage="2d6", cost=3)])

plan = xp.plan_attack(person, "club", tank)
print(f"The tank has {tank.hit_points} hit points and AC {plan.armor_class} against a club, which needs {plan.needs}.")


def swing(target, *, dice):
    return xp.attack(person, "club", target, dice=dice).defender


def wrecked_while_parked(people, *, dice):
    swings = people * len(xp.schedule()["personal"])
    return not dice.repeat(swing, tank, swings).in_action


print("\nA parked tank is wrecked within one Starship round (exact):")
for people in (10, 20, 30, 40, 60, 80):
    chance = nt.odds(partial(wrecked_while_parked, people))[True]
    print(f"{people:4} people {float(chance):7.1%}")


def mob_wins(people, *, dice):
    fight = xp.Fight({"mob": [person] * people, "army": [tank]})
    return xp.play(fight, dice=dice).winner == "mob"


print("\nA tank that shoots back loses the fight (150 trials each, with 95% intervals):")
for people in (4, 7, 10, 13, 16):
    trials = nt.simulate(partial(mob_wins, people), trials=150, seed=1)
    low, high = trials.interval(True)
    print(f"{people:4} people {float(trials[True]):7.1%}  ({low:.0%} to {high:.0%})")
