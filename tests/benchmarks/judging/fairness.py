"""Nothing may depend on the compass, on names, or on the order of units or zones."""

import math
import random
from collections import Counter

import neotroops as nt
from neotroops import skirmish as sk

from .maps import moved, scattered, turning

ENTITIES = nt.STANDARD.entities
VARAN = nt.build_varan(
    "Varan", boost_ups=["body", "mobility", "biotech"], slots=["plasma gun", "rail gun"], tools=["combat blade"]
)
# The chance that a whole check cries wolf.
FALSE_ALARMS = 0.01


def winners(scenario, trials, seed, tactics=None):
    return Counter(
        sk.play(scenario, tactics=tactics, dice=nt.Dice(f"{seed} {trial}")).outcome.winner for trial in range(trials)
    )


def symmetric(seed):
    """The east is the west's mirror image, or the west turned half round. Then the whole is turned and mirrored.

    Places are whole metres, and often on an axis, so that there are ties to settle.
    """
    rng = random.Random(f"symmetric {seed}")
    across, reach = turning(180) if seed % 3 == 2 else turning(0, mirrored=True), rng.choice([25, 40, 60])

    def place(nearest, furthest):
        return -rng.randint(nearest, furthest), rng.choice([0, rng.randint(-15, 15), rng.randint(-15, 15)])

    walls, doors, zones = [], {}, {"middle": sk.Zone((0, 0), 4)}
    for _ in range(rng.randint(0, 3)):
        (x, y), half = place(5, reach - 8), rng.randint(2, 8)
        walls.append(sk.Wall((x, y - half), (x, y + half), height=rng.choice([None, None, 1, 2])))
    walls += [moved(it, turning(0, shift=(-reach / 2, 0))) for it in scattered(seed, rng.choice([0, 0, 2]), 5)]
    walls += [moved(it, across) for it in walls]
    # Like sides that are turned half round each other could never see past a wall across the middle.
    if seed % 2 == 0 and seed % 3 != 2:
        walls += [sk.Wall((0, -15), (0, 15))] if seed % 4 == 0 else [sk.Wall((0, y), (0, 20 * y)) for y in (-1, 1)]
        doors = {"gate": sk.Door((0, -1), (0, 1))} if seed % 12 == 6 else {}
    for number in range(rng.randint(0, 2)):
        zone = sk.Zone(place(6, reach), rng.randint(2, 4), cover=rng.randint(1, 2))
        zones |= {f"west {number}": zone, f"east {number}": moved(zone, across)}
    kinds = rng.choice([["trooper"] * 2, ["trooper"] * 3, ["trooper"] * 4, ["varan"], ["trooper", "varan"], ["ed"]])
    mission = rng.choice([None, None, "hold", "hack"])
    tactics = None if mission else rng.choice(["advance", "assault"])
    # Two cloaked varans alone seldom find each other, and a draw shows nothing.
    varan = VARAN.updated(cloak=len(kinds) > 1)
    west = [
        sk.Unit(f"W{n}", "west", varan if kind == "varan" else ENTITIES[kind], place(reach + 3 * n, reach + 3 * n))
        for n, kind in enumerate(kinds)
    ]
    west = [it.updated(tactics=tactics, computer=True) for it in west]
    east = [moved(it, across).updated(name=f"E{n}", side="east") for n, it in enumerate(west)]
    objectives = [sk.Objective(side, mission, "middle", turns=3) for side in ("west", "east") if mission]
    scenario = sk.Scenario(west + east, walls=walls, zones=zones, doors=doors, objectives=objectives, max_turns=25)
    return moved(scenario, turning(rng.choice([0, 90, 180, 270, rng.uniform(0, 360)]), rng.random() < 0.5))


def behind_one_wall(degrees=0, mirrored=False):
    """Six troopers a side, 120 m apart, with a wall half way."""
    west = sk.squad("W", "west", ENTITIES["trooper"], (-60, 0), count=6)
    east = [moved(it, turning(0, True)).updated(name=f"E{n}", side="east") for n, it in enumerate(west)]
    return moved(sk.Scenario([*west, *east], walls=[sk.Wall((0, -15), (0, 15))]), turning(degrees, mirrored))


def sign_test(one, other):
    """The chance of a split at least this uneven, between equals."""
    total = one + other
    return min(1, 2 * sum(math.comb(total, k) for k in range(min(one, other) + 1)) / 2**total)


def same_rate(one, other, trials):
    """Fisher's test: the chance of two counts of wins at least this far apart, at one rate."""
    wins = one + other
    tail = sum(math.comb(trials, k) * math.comb(trials, wins - k) for k in range(min(one, other) + 1))
    return min(1, 2 * tail / math.comb(2 * trials, wins))


def symmetry(seeds=range(30), trials=400):
    maps = {f"map {seed}": symmetric(seed) for seed in seeds} | {"behind one wall": behind_one_wall()}
    total, limit = Counter(), FALSE_ALARMS / (len(maps) + 1)
    for name, scenario in maps.items():
        wins = winners(scenario, trials, name)
        total += wins
        chance = sign_test(wins["west"], wins["east"])
        yield chance > limit, f"{name}: {wins['west']} to {wins['east']}, {wins[None]} drawn (p = {chance:.2g})"
    chance = sign_test(total["west"], total["east"])
    # Nobody is ahead in a draw, but that would prove nothing.
    decided = total[None] < total.total() / 2
    yield chance > limit and decided, f"all: {total['west']} to {total['east']}, {total[None]} drawn (p = {chance:.2g})"


def shuffled(scenario, seed):
    rng = random.Random(seed)

    def mixed(things):
        return rng.sample(list(things), len(things))

    units, walls, zones, doors = scenario.units, scenario.walls, scenario.zones.items(), scenario.doors.items()
    return scenario.updated(units=mixed(units), walls=mixed(walls), zones=dict(mixed(zones)), doors=dict(mixed(doors)))


def renamed(scenario):
    """The names of the sides and of the units sort the other way round. Also returns the new names."""
    names = {}
    for kind, old in (("side", scenario.sides), ("unit", [it.name for it in scenario.units])):
        names |= {name: f"{kind} {999 - rank}" for rank, name in enumerate(sorted(old))}
    return scenario.updated(
        units=[it.updated(name=names[it.name], side=names[it.side]) for it in scenario.units],
        objectives=[it.updated(side=names[it.side], units=[names[n] for n in it.units]) for it in scenario.objectives],
        doors={name: it.updated(keys=[names[key] for key in it.keys]) for name, it in scenario.doors.items()},
        winner_on_timeout=names.get(scenario.winner_on_timeout),
    ), names


def order_and_names(scenarios, trials=400):
    scenarios = list(scenarios)
    limit = FALSE_ALARMS / (2 * len(scenarios))
    for scenario in scenarios:
        name, side, (other, names) = scenario.name, scenario.sides[0], renamed(scenario)
        usual = winners(scenario, trials, "as it is")[side]
        for what, variant, called in (("shuffled", shuffled(scenario, 1), side), ("renamed", other, names[side])):
            wins = winners(variant, trials, what)[called]
            chance = same_rate(usual, wins, trials)
            yield chance > limit, f"{name}, {what}: {side} win {wins} of {trials}, against {usual} (p = {chance:.2g})"
