"""Tunes the weights of the shipped tactics by self-play, and prints them for data/tactics.toml.

Each round raises or lowers every tuned weight at random, and plays those weights against the opposite choice on a
generated mission from the tuning seeds. After a batch of rounds, each weight moves in the direction that won more
often, if that is clearly more than chance. The other weights stay, so that they do not drift.

    python tests/benchmarks/tuning.py --batches 4 --rounds 600
"""

import argparse
import math
import random
import re

from judging.missions import KINDS, TUNING, mission

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.files.reading import shipped_text
from neotroops.skirmish.tactics.score import decide
from neotroops.skirmish.tactics.weights import WEIGHTS

TUNED = re.findall(r"(?m)^(\w+) = [\d.]+ +# T\b", shipped_text("tactics.toml"))
# The factor by which a weight is tried on each side, and the standard errors that a result must reach to count.
TRIED, CLEAR = 1.7, 1.5
# Longer battles cost more, and tell no more.
MOST_TURNS = 25


def playing(weights, signs, way):
    tried = weights._replace(**{name: getattr(weights, name) * TRIED ** (way * sign) for name, sign in signs.items()})
    return lambda view, unit: decide(view, unit, tried, unit.tactics or "pursue objectives")


def lead(label, one, other):
    """1 if the first tactics do better, -1 if they do worse. An uneven mission is played from both sides."""
    scenario, total = mission(label), 0
    scenario = scenario.updated(max_turns=min(scenario.max_turns, MOST_TURNS))
    turns = [("red", "blue")] if label.startswith("mirrored") else [("red", "blue"), ("blue", "red")]
    for ours, theirs in turns:
        winner = sk.play(scenario, tactics={ours: one, theirs: other}, dice=nt.Dice(label)).outcome.winner
        total += (winner == ours) - (winner == theirs)
    return total / len(turns)


def batch(weights, rounds, rng):
    """For each weight, how much better a higher value did than a lower one, in standard errors."""
    totals, squares = dict.fromkeys(TUNED, 0), 0
    for number in range(rounds):
        kind = "mirrored" if number % 4 else f"{rng.choice(list(KINDS))}/even"
        signs = {name: rng.choice((-1, 1)) for name in TUNED}
        label = f"{kind}/{TUNING + rng.randrange(100_000)}"
        result = lead(label, playing(weights, signs, 1), playing(weights, signs, -1))
        totals = {name: total + result * signs[name] for name, total in totals.items()}
        squares += result * result
    return {name: total / math.sqrt(squares or 1) for name, total in totals.items()}


def moved(weights, gains):
    """A result of three standard errors moves a weight all the way to the value that was tried."""
    steps = {name: max(-1, min(gain / 3, 1)) for name, gain in gains.items() if abs(gain) >= CLEAR}
    return weights._replace(**{name: getattr(weights, name) * TRIED**step for name, step in steps.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--batches", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    best, generator = WEIGHTS, random.Random(options.seed)
    for _ in range(options.batches):
        best = moved(best, found := batch(best, options.rounds, generator))
        print(
            *(f"{name} = {getattr(best, name):.2g} ({gain:+.1f})" for name, gain in found.items()), sep=", ", flush=True
        )
