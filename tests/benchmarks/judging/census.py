"""Every action and every weapon must be used somewhere."""

import random
from collections import Counter
from typing import get_args

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish.world.orders import ActionName

from .exploits import ours
from .maps import building

ENTITIES, WEAPONS = nt.STANDARD.entities, nt.STANDARD.weapons
CARRIED = [it for it in WEAPONS.values() if it.mount == "npc"]


def raid(seed):
    """Random varans against a random garrison, in and round a building with doors and a fence."""
    rng, dice = random.Random(f"raid {seed}"), nt.Dice(f"raid {seed}")
    walls, doors, rooms = building(seed, doors=0.5)
    locks = [{}, {"open": True, "keys": ["garrison"]}, {"locked": True, "keys": ["garrison"]}]
    locks += [{"locked": True, "keys": ["garrison"], "hackable": False}] * (seed % 4 == 0)
    doors = {name: door.updated(**rng.choice(locks)) for name, door in doors.items()}
    walls.append(sk.Wall((-20, -12), (70, -12), height=rng.choice([0.5, 1, 2])))
    pad = rng.randint(-20, 60), -rng.choice([30, 60, 150])

    def indoors():
        left, bottom, right, top = rng.choice(rooms)
        return rng.uniform(left + 1, right - 1), rng.uniform(bottom + 1, top - 1)

    def outdoors():
        return rng.uniform(-20, 70), rng.uniform(-10, -2)

    units = [
        sk.Unit(f"V{n}", "varans", nt.random_varan(dice=dice), (pad[0] + 3 * n, pad[1]))
        for n in range(rng.randint(1, 4))
    ]
    for n in range(rng.randint(3, 9)):
        guard = rng.choice([ENTITIES["trooper"], nt.Entity("Guard", run=30, weapons=[rng.choice(CARRIED)])])
        entity, tactics = guard if n else ENTITIES["scientist"], rng.choice(["hold", "advance", "assault"])
        units.append(sk.Unit(f"G{n}", "garrison", entity, rng.choice([indoors, outdoors])(), tactics=tactics))
    heavies = [it for it in ENTITIES.values() if it.large]
    for n in range(rng.randint(0, 2)):
        arrives = rng.choice([None, sk.Arrival(after_alarm=2)])
        units.append(sk.Unit(f"H{n}", "garrison", rng.choice(heavies), outdoors(), arrives=arrives))
    missions = [
        [sk.Objective("varans", "hack", "core", turns=3), sk.Objective("varans", "extract", "pad")],
        [sk.Objective("varans", "hold", "core", turns=20)],
        [sk.Objective("varans", "eliminate")],
        [sk.Objective("varans", "eliminate", units=["G0"]), sk.Objective("varans", "survive", turns=40)],
    ]
    zones = {
        "pad": sk.Zone(pad, 5),
        "core": sk.Zone(indoors(), 2, tight=True),
        "hedge": sk.Zone(outdoors(), 4, cover=1),
    }
    return sk.Scenario(units, walls=walls, doors=doors, zones=zones, objectives=rng.choice(missions), max_turns=80)


def worn(varan, rng):
    """As a hard mission might leave it: hurt, and with some or all of its ammunition gone."""
    spent = rng.choice([0, 0.5, 1])
    items = [
        state.updated(ammo=0) if state.ammo else state.updated(ready=0) if item.kind == "warheads" else state
        for item, state in zip(varan.items, varan.condition.items, strict=True)
    ]
    items = [rng.choices(pair, [spent, 1 - spent])[0] for pair in zip(items, varan.condition.items, strict=True)]
    return varan.with_condition(items=items, hit_points=rng.randint(1, varan.hit_points))


def aftermath(seed):
    """A worn team, two of them built alike, is hunted by renegades with no cloaks and by a mob."""
    rng, dice = random.Random(f"aftermath {seed}"), nt.Dice(f"aftermath {seed}")
    team = [nt.random_varan(dice=dice) for _ in range(2)]
    units = [sk.Unit(f"V{n}", "varans", worn(it, rng), (0, 3 * n)) for n, it in enumerate([*team, team[0]])]
    arrives = rng.choice([None, sk.Arrival(turn=16)])
    renegade = nt.random_varan(dice=dice).updated(cloak=False)
    units.append(sk.Unit("Renegade", "hunters", renegade, (rng.choice([40, 150, 300]), 0), arrives=arrives))
    for n in range(rng.randint(2, 5)):
        thug = nt.Entity("Thug", run=30, weapons=[WEAPONS[rng.choice(["unarmed", "cutting torch", "combat blade"])]])
        units.append(sk.Unit(f"T{n}", "hunters", thug, (20, 3 * n), tactics="assault", arrives=arrives))
    return sk.Scenario(units, objectives=[sk.Objective("varans", "survive", turns=60)], max_turns=60)


def uses(scenarios, trials):
    """How often each action is ordered, and each weapon attacks."""
    actions, weapons = Counter(), Counter()
    for scenario in scenarios:
        usual = ours(scenario)

        def counting(view, unit, usual=usual):
            order = usual(view, unit)
            if view.declared is None:
                actions[order.action if order else "wait"] += 1
                if order:
                    actions.update(["drugs"] * order.drugs + ["a shared burst"] * (len(order.targets) > 1))
                    actions.update([f"{order.action} a door"] * (order.door is not None))
            return order

        for trial in range(trials):
            dice = nt.RecordingDice(nt.Dice(trial))
            sk.play(scenario, tactics=counting, dice=dice)
            weapons.update(it.details["weapon"] for it in dice.log if it.kind == "attack")
    return actions, weapons


def generated(seeds):
    return [(raid if seed % 2 else aftermath)(seed // 2) for seed in seeds]


def census(shipped, seeds=range(200), trials=20):
    actions, weapons = map(Counter.__add__, uses(shipped.values(), trials), uses(generated(seeds), 1))
    for what, counts, wanted in (
        ("actions", actions, [*get_args(ActionName), "a shared burst", "hack a door", "plant a door"]),
        ("weapons", weapons, [it.name for it in WEAPONS.values() if it.hit or it.blast]),
    ):
        used = {
            name: sum(n for key, n in counts.items() if key == name or (key.endswith(f" {name}") and what == "weapons"))
            for name in wanted
        }
        unused = [name for name, count in used.items() if not count]
        listed = ", ".join(f"{name} {count}" for name, count in used.items() if count)
        yield not unused, f"{what}: {listed}; unused: {', '.join(unused) or 'none'}"
