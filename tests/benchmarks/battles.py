"""The processor time of battles: python tests/benchmarks/battles.py [turn] [studies] [scale] [--beside COMMIT]."""

import argparse
import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from itertools import islice
from pathlib import Path

from judging.maps import box, scattered

import neotroops as nt
from neotroops import skirmish as sk

ROOT = Path(__file__).parents[2]
TROOPER = nt.STANDARD.entities["trooper"]

TIMER = """
import sys, time
import neotroops as nt
from neotroops import skirmish as sk
scenario, trials = sk.load_scenario(sys.argv[1]), int(sys.argv[2])
began = time.process_time()
turns = sum(sk.play(scenario, dice=nt.Dice(seed)).turn for seed in range(trials))
print((time.process_time() - began) / turns)
"""


def turn(given):
    """A turn of each shipped scenario, in a new process. Beside a commit, both play that commit's scenario files."""

    def seconds(source, file):
        command, env = [sys.executable, "-c", TIMER, file, str(given.battles)], os.environ | {"PYTHONPATH": str(source)}
        return float(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)

    with tempfile.TemporaryDirectory() as folder:
        sources = [ROOT / "src"]
        if given.beside:
            archive = subprocess.run(["git", "archive", given.beside, "src"], cwd=ROOT, capture_output=True, check=True)
            with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
                tar.extractall(folder, filter="data")
            sources.append(Path(folder, "src"))
        for file in sorted(sources[-1].glob("neotroops/data/scenarios/*.toml")):
            times = [[seconds(source, file) for source in sources] for _ in range(given.rounds)]
            now, *then = map(statistics.median, zip(*times, strict=True))
            print(f"{file.stem}: {now * 1e3:.1f} ms", *(f"against {it * 1e3:.1f}, {now / it:.2f} times" for it in then))


def timed(function, *arguments, **options):
    began = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - began, result


def studies(given):
    """A battle in `optimize`, and one after `with_units` adds a squad, against a battle in `report`."""
    for name in ("ed-hunt", "lab-raid"):
        scenario, count = sk.load_scenario(name), max(50, 2 * given.battles)
        varan = next(it for it in scenario.units if it.entity.build)
        guard = next(it for it in scenario.units if it.side != varan.side)
        usual = timed(sk.report, scenario, trials=count, seed=1)[0] / count
        seconds, best = timed(sk.optimize, scenario, varan.name, battles=count, seed=1)
        print(f"{name}: {usual * 1e3:.0f} ms a battle in report; optimize, {seconds / best.battles / usual:.2f} times")
        squad = sk.squad("Extra", guard.side, TROOPER, guard.at, count=3, spacing=0.3, walls=scenario.walls)

        def reinforced(seed, scenario=scenario, squad=squad):
            dice = nt.Dice(seed)
            return sk.play(sk.start(scenario, dice=dice).with_units(*squad), dice=dice)

        edited = sum(timed(reinforced, seed)[0] for seed in range(given.battles))
        written = timed(sk.report, scenario.with_units(*squad), trials=given.battles, seed=1)[0]
        print(f"{name}: a squad added to each battle, {edited / written:.2f} times a report with that squad written in")


def armies(units):
    """Two like armies of troopers, within range of each other."""
    sides = ("red", -30), ("blue", 30)
    return sk.Scenario([it for side, x in sides for it in sk.squad(side, side, TROOPER, (x, 0), count=units // 2)])


def siege(sealed, units=240, walls=200):
    """One army makes for a room beyond scattered walls, and the other waits further off. The room may lack a wall."""
    room = box(110, -5, 120, 5)
    built = [*scattered(1, walls - 4, 90), *room[:3], room[3] if sealed else sk.Wall((130, -5), (130, 5))]
    red = sk.squad("red", "red", TROOPER, (-120, 0), count=units // 2)
    blue = sk.squad("blue", "blue", TROOPER, (400, 0), count=units // 2, tactics="hold")
    objectives = [sk.Objective("red", "reach", "room")]
    return sk.Scenario([*red, *blue], walls=built, zones={"room": sk.Zone((115, 0), 3)}, objectives=objectives)


def seconds_a_turn(scenario, turns, seeds):
    began = time.process_time()
    played = sum(len(list(islice(sk.turns(scenario, dice=nt.Dice(seed)), turns))) for seed in seeds)
    return (time.process_time() - began) / played


def scale(given):
    small, large, rounds = armies(24), armies(240), range(given.rounds)
    times = [(seconds_a_turn(large, 2, [n]), seconds_a_turn(small, 2, range(10 * n, 10 * n + 10))) for n in rounds]
    many, few = map(statistics.median, zip(*times, strict=True))
    print(f"240 units against 24: {many * 1e3:.1f} ms a turn against {few * 1e3:.1f}, {many / few:.1f} times")
    times = [[seconds_a_turn(siege(sealed), 5, [n]) for sealed in (True, False)] for n in rounds]
    sealed, unsealed = map(statistics.median, zip(*times, strict=True))
    print(f"240 units and 200 walls, with the objective sealed off: {sealed:.2f} s a turn against {unsealed:.2f}")


if __name__ == "__main__":
    groups = {it.__name__: it for it in (turn, studies, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help="by default, all")
    parser.add_argument("--beside", metavar="COMMIT", help="also time a turn on this commit")
    parser.add_argument("--battles", type=int, default=100, help="the battles in each run")
    parser.add_argument("--rounds", type=int, default=3, help="the runs that each median is taken over")
    options = parser.parse_args()
    for group in options.groups or groups:
        groups[group](options)
