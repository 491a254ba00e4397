"""Times the field: python tests/benchmarks/field.py [--old SRC] [--map FILE] [NAME ...].

Each figure is the median processor time of a first call in a new process. `--old` is the `src` folder of another
version, which is timed in turn with its limits on walls and doors lifted. `--map` is a Universal VTT file for `fight`.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish.world import field, scenario

TROOPER = nt.STANDARD.entities["trooper"]
ROUNDS = 3


def squads(first, second):
    places = {"red": first, "blue": second}
    return [sk.Unit(f"{side} {n}", side, TROOPER, at) for side in places for n, at in enumerate(places[side], 1)]


def corridor(doors):
    """The first turn of 12 troopers, six at each end of a corridor of shut doors."""
    xs = [20 + 3 * n for n in range(doors)]
    walls = [sk.Wall((x, y), (x, 20 * y)) for x in xs for y in (-1, 1)]
    shut = {f"door {x}": sk.Door((x, -1), (x, 1)) for x in xs}
    units = squads(*([(x, 3 * n - 7) for n in range(6)] for x in (5, xs[-1] + 15)))
    bounds = (0, -20), (xs[-1] + 20, 20)
    return lambda: next(
        sk.turns(sk.start(sk.Scenario(units, walls=walls, doors=shut, bounds=bounds, alarm=True)), dice=nt.Dice(1))
    )


def maze():
    """A first route from corner to corner of 24 by 24 rooms: about 2,000 walls and 260 doors."""
    rng, walls, doors = random.Random(1), [], {}
    for x, y, dx, dy in ((x, y, d, 1 - d) for x in range(0, 144, 6) for y in range(0, 144, 6) for d in (0, 1)):
        a, b, c, d = ((x + dx * metres, y + dy * metres) for metres in (0, 2, 3.5, 6))
        if rng.random() >= 0.75:
            walls.append(sk.Wall(a, d))
            continue
        walls += [sk.Wall(a, b), sk.Wall(c, d)]
        if rng.random() < 0.3:
            doors[f"door {len(doors)}"] = sk.Door(b, c)
    return lambda: sk.Field(walls[:2000], doors=doors).route((3, 3), (135, 141), opening=True)


def order():
    """One `can_order` of a move across 36 square pillars: 144 walls."""
    walls = []
    for x, y in ((x, y) for x in range(5, 65, 10) for y in range(5, 65, 10)):
        corners = (x, y), (x + 4, y), (x + 4, y + 4), (x, y + 4)
        walls += [sk.Wall(corners[n - 1], corners[n]) for n in range(4)]
    units = squads([(0, 0)], [(70, 70)])
    return lambda: sk.can_order(sk.start(sk.Scenario(units, walls=walls)), sk.Order("red 1", "move", to=(62, 61)))


def fight(walls, doors, first, second):
    """A whole battle of four troopers a side."""
    walls = [sk.Wall(*ends) for ends in walls]
    doors = {name: sk.Door(*ends) for name, ends in doors.items()}
    return lambda: sk.play(sk.Scenario(squads(first, second), walls=walls, doors=doors, alarm=True), dice=nt.Dice(1))


def on_map(path):
    """The arguments of `fight` for all of a map's walls. The sides start in rooms at its two ends."""
    plan, outside = sk.load_map(path, crop=False).updated(bounds=None), (-99, -99)
    grid, sides = [n / 2 + 0.1 for n in range(-4, 4)], []
    for x, y in sorted(door.start for door in plan.doors.values()):
        reached = plan.nearest(outside, [(x + dx, y + dy) for dx in grid for dy in grid], opening=True)
        indoors = [at for _, at in reached if not plan.route(outside, at)]
        sides += [indoors[-8::2]] if len(indoors) >= 8 else []
    walls, doors = [(it.start, it.end) for it in plan.walls], {k: (it.start, it.end) for k, it in plan.doors.items()}
    return walls, doors, sides[0], sides[-1]


def time_once():
    name, arguments = json.load(sys.stdin)
    if getattr(scenario, "_MOST", {}).get("walls") == 200:
        scenario._MOST.update(walls=2000, doors=300)
        field.MOST_DOORS = 300
    call = globals()[name](*arguments)
    # Imports are not timed, and some are put off until the first route.
    sk.Field([sk.Wall((1, -1), (1, 1))]).route((0, 0), (2, 0))
    began = time.process_time()
    call()
    print(time.process_time() - began)


def seconds(source, name, arguments):
    command, given = [sys.executable, __file__, "--once"], json.dumps([name, arguments])
    env = os.environ | {"PYTHONPATH": str(source)}
    return float(subprocess.run(command, input=given, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*")
    parser.add_argument("--old")
    parser.add_argument("--map")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    cases = [*(("corridor", [doors]) for doors in (25, 50, 100, 300)), ("maze", []), ("order", [])]
    cases += [("fight", on_map(options.map))] if options.map else []
    sources = [Path(nt.__file__).parents[1], *filter(None, [options.old])]
    for name, arguments in cases:
        if name in (options.names or [name]):
            # An older version would take many minutes over these two.
            timed = sources[:1] if name == "maze" or arguments == [300] else sources
            rounds = [[seconds(source, name, arguments) for source in timed] for _ in range(options.rounds)]
            figures = " against ".join(f"{statistics.median(it):.3f} s" for it in zip(*rounds, strict=True))
            print(name, *(arguments if name == "corridor" else ()), figures, flush=True)


if __name__ == "__main__":
    time_once() if "--once" in sys.argv else main()
