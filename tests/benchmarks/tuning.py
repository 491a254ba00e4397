"""Tunes the weights of the shipped tactics by self-play, and prints them for data/tactics.toml.

Each round raises or lowers every tuned weight at random, and plays those weights against the opposite choice on a
generated mission from the tuning seeds. The weights then move a little towards the winner's. This is simultaneous
perturbation stochastic approximation (SPSA), on the logarithms of the weights.

    python tests/benchmarks/tuning.py --rounds 3000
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
# In logarithms: how far a weight is tried on each side, and how far one win moves it.
TRIED, STEP = 0.5, 0.025
# Longer battles cost more, and tell no more.
MOST_TURNS = 25


def playing(logs):
    weights = WEIGHTS._replace(**{name: math.exp(log) for name, log in logs.items()})
    return lambda view, unit: decide(view, unit, weights, unit.tactics or "pursue objectives")


def lead(label, one, other):
    """1 if the first tactics do better, -1 if they do worse. An uneven mission is played from both sides."""
    scenario, total = mission(label), 0
    scenario = scenario.updated(max_turns=min(scenario.max_turns, MOST_TURNS))
    turns = [("red", "blue")] if label.startswith("mirrored") else [("red", "blue"), ("blue", "red")]
    for ours, theirs in turns:
        winner = sk.play(scenario, tactics={ours: one, theirs: other}, dice=nt.Dice(label)).outcome.winner
        total += (winner == ours) - (winner == theirs)
    return total / len(turns)


def tune(rounds, seed):
    """Yields the weights as they stand after each round."""
    rng, logs = random.Random(seed), {name: math.log(getattr(WEIGHTS, name)) for name in TUNED}
    for number in range(rounds):
        kind = "mirrored" if number % 3 else f"{rng.choice(list(KINDS))}/even"
        signs = {name: rng.choice((-1, 1)) for name in TUNED}
        tried = (playing({name: logs[name] + way * TRIED * signs[name] for name in TUNED}) for way in (1, -1))
        result = lead(f"{kind}/{TUNING + rng.randrange(100_000)}", *tried)
        logs = {name: logs[name] + STEP * result * signs[name] for name in TUNED}
        yield {name: math.exp(log) for name, log in logs.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for done, weights in enumerate(tune(options.rounds, options.seed), 1):
        if done % 100 == 0 or done == options.rounds:
            print(f"after {done} rounds:", ", ".join(f"{name} = {it:.2g}" for name, it in weights.items()), flush=True)
