"""Armor piercing, poison and an objective of one's own, and what each does to a shipped scenario.

Usage: python house_mechanics.py [trials]. It takes a hundred or more to tell the variants apart.
"""

import sys

import neotroops as nt
from neotroops import skirmish as sk


def pierce(defender, hit):
    return {"piercing": -2} if "piercing" in hit.tags else {}


PIERCING = nt.STANDARD.updated(
    weapons={"chain gun": {"tags": ["piercing"]}}, mechanics=[nt.Mechanic("piercing", save=pierce)]
)


def envenom(entity, hit, *, dice):
    return entity.with_counter("poison", 3) if "poison" in hit.tags and entity.kind != "vehicle" else entity


def sicken(entity, *, dice):
    if not entity.counter("poison"):
        return entity
    weaker = entity.with_condition(hit_points=entity.hit_points - 1 + dice.count_at_least(1, 5))
    return weaker.with_counter("poison", entity.counter("poison") - 1)


POISON = nt.STANDARD.updated(
    weapons={"assault rifle": {"tags": ["poison"]}}, mechanics=[nt.Mechanic("poison", damaged=envenom, end_turn=sicken)]
)


def crippled(battle):
    return sum(unit.entity.hit_points for unit in battle.units if unit.name.startswith("ED")) <= 6


CRIPPLE = sk.Objective("varans", "custom", name="cripple the EDs", met=crippled)

if __name__ == "__main__":
    hunt = sk.load_scenario("ed-hunt")
    variants = {
        "as shipped": hunt,
        "piercing": hunt.updated(rules=PIERCING),
        "poison": hunt.updated(rules=POISON),
        "cripple": hunt.updated(objectives=[CRIPPLE]),
    }
    comparison = sk.compare(variants, trials=int(sys.argv[1]) if sys.argv[1:] else 15, seed=1)
    print(comparison, end="\n\n")
    for name in list(variants)[1:]:
        print(f"{name}: {comparison.difference(name, 'as shipped', side='varans')}")
