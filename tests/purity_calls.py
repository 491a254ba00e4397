"""Calls whose results must not depend on what ran before. As a script, it prints them from a new process."""

import hashlib
from functools import partial

import neotroops as nt
from neotroops import skirmish as sk

TROOPER = nt.STANDARD.entities["trooper"]
HOUSE = nt.STANDARD.updated(attributes={"useless_arm": -5}, weapons={"chain gun": {"rate_of_fire": 1}})


def varan(rules=None):
    return nt.build_varan("A1", boost_ups=["body", "mobility", "biotech"], slots=["chain gun"], rules=rules)


def shot(rules, dice):
    return nt.attack(varan(), "chain gun", TROOPER, distance=20, dice=dice, rules=rules).defender.alive


def played(name, seed, turns=4):
    battle = sk.start(sk.load_scenario(name), dice=(dice := nt.RecordingDice(nt.Dice(seed))))
    while battle.turn < turns and not battle.finished:
        battle = sk.step(battle, auto=battle.scenario.sides, dice=dice)
    return nt.to_json(battle), nt.to_json(dice.log), str(sk.draw(battle, side=battle.scenario.sides[0]))


def one_turn(budget):
    battle = sk.start(sk.load_scenario("ed-hunt"))
    return nt.odds(lambda dice: sk.step(battle, auto=battle.scenario.sides, dice=dice).finished, budget=budget)


def prospects(entity):
    units = sk.Unit("R", "red", entity, (0, 0)), sk.Unit("B", "blue", TROOPER, (30, 0))
    view = sk.view(sk.start(sk.Scenario(units, rules=HOUSE)), "red")
    return [(it.weapon.name, it.shots, it.damage) for it in view.prospects(view.friends[0], view.enemies[0], 30)]


def route(start):
    field = sk.load_scenario("lab-raid").field
    return field.route(start, field.zones["terminal"].at, opening=True), field.distance(start, (0.5, 9), opening=True)


CALLS = [
    partial(nt.odds, partial(shot, None)),
    partial(nt.odds, partial(shot, HOUSE)),
    partial(one_turn, 1_000),
    partial(one_turn, 20),
    partial(prospects, TROOPER.updated(attacks=-2)),
    partial(route, (1, 1)),
    *(partial(played, name, 1) for name in ("lab-raid", "infiltration", "checkpoint")),
]


def results(calls):
    def result(call):
        try:
            return repr(call())
        except nt.NeoTroopsError as error:
            return repr(error)

    return [hashlib.sha256(result(call).encode()).hexdigest() for call in calls]


if __name__ == "__main__":
    print(*results(CALLS[::-1])[::-1])
