"""The processor time of a turn: beside an earlier commit, and as battles grow."""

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

import neotroops as nt
from neotroops import skirmish as sk

from .maps import box, scattered

EARLIER = "d81e2a9"
ROOT = Path(__file__).parents[3]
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


def beside_the_earlier(trials=100, rounds=3):
    """Each run is a new process, so whatever is worked out once is paid for. The two take turns."""
    archive = subprocess.run(["git", "archive", EARLIER, "src"], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        earlier = Path(folder, "src")

        def seconds(source, file):
            command, env = [sys.executable, "-c", TIMER, file, str(trials)], os.environ | {"PYTHONPATH": str(source)}
            return float(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)

        for file in sorted(earlier.glob("neotroops/data/scenarios/*.toml")):
            times = [(seconds(ROOT / "src", file), seconds(earlier, file)) for _ in range(rounds)]
            now, then = map(statistics.median, zip(*times, strict=True))
            yield (
                now <= then / 2,
                f"{file.stem}: {now * 1e3:.2f} ms a turn against {then * 1e3:.2f}, {now / then:.2f} times",
            )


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


def at_scale(rounds=5):
    small, large = armies(24), armies(240)
    times = [
        (seconds_a_turn(large, 2, [n]), seconds_a_turn(small, 2, range(10 * n, 10 * n + 10))) for n in range(rounds)
    ]
    many, few = map(statistics.median, zip(*times, strict=True))
    yield (
        many <= 15 * few,
        f"240 units against 24: {many * 1e3:.1f} ms a turn against {few * 1e3:.1f}, {many / few:.1f} times",
    )
    times = [[seconds_a_turn(siege(sealed), 5, [n]) for sealed in (True, False)] for n in range(rounds)]
    sealed, unsealed = map(statistics.median, zip(*times, strict=True))
    text = f"{sealed:.2f} s a turn against {unsealed:.2f}, {sealed / unsealed:.2f} times"
    yield sealed <= unsealed, f"240 units and 200 walls, sealed against open, over the first five turns: {text}"
