"""How far win rates can be trusted on the held-out missions."""

import math
import random
import statistics
from collections import Counter
from pathlib import Path

from neotroops import skirmish as sk
from neotroops.skirmish.study.racing import Tally, race

from .rivals import RIVALS

MISSIONS = sorted((Path(__file__).parents[1] / "unseen").glob("*.toml"))
MOST_GAIN, MOST_SHIFT, METRES, ARRANGEMENTS = 10, 5, 2, 8


def winners(scenario, trials, seed, tactics=None):
    return Counter(sk.report(scenario, trials=trials, seed=seed, tactics=tactics).winners.counts)


def best_rival(scenario, side, battles, seed):
    def play(rivals, each):
        return [Tally(winners(scenario, each, f"{seed} search {len(rivals)}", {side: it})[side]) for it in rivals]

    return race(RIVALS, battles, play)


def shifted(scenario, seed):
    """One arrangement, in which each side as a whole starts 2 m away. A unit that a wall would stop stays put."""
    rng, field = random.Random(seed), scenario.field
    angles, units = {side: rng.uniform(0, math.tau) for side in scenario.sides}, []
    for unit in scenario.units:
        at = unit.at[0] + METRES * math.cos(angles[unit.side]), unit.at[1] + METRES * math.sin(angles[unit.side])
        units.append(unit.updated(at=at) if field.distance(unit.at, at) < METRES + 0.01 else unit)
    return scenario.updated(units=units)


def variance_beyond_chance(wins, trials):
    """The variance of some win rates, less the part that their dice explain. It is unbiased, so it can be negative."""
    rates = [it / trials for it in wins]
    return statistics.variance(rates) - statistics.fmean(it * (1 - it) for it in rates) / (trials - 1)


def unseen(trials, seed, paths=MISSIONS):
    """Each side races the rivals in `trials` battles, and the winner plays as many again on fresh seeds."""
    gains, worst, shifts = [], [], []
    for path in paths:
        scenario = sk.load_scenario(path)
        sides, usual = [it for it in scenario.sides if it not in scenario.neutral], winners(scenario, trials, seed)
        for side in sides:
            rival = best_rival(scenario, side, trials, seed)
            gains.append(100 * (winners(scenario, trials, seed, {side: rival})[side] - usual[side]) / trials)
            yield True, f"{path.stem}: {side} win {usual[side] / trials:.0%}; {rival.__name__} gains {gains[-1]:+.0f}"
        worst.append(max(gains[-len(sides) :]))
        each = max(2, 2 * trials // ARRANGEMENTS)
        wins = [winners(shifted(scenario, f"{seed} {n}"), each, f"{seed} {n}")[sides[0]] for n in range(ARRANGEMENTS)]
        shifts.append(100 * math.sqrt(max(0, variance_beyond_chance(wins, each))))
        yield True, f"{path.stem}: shifted, {sides[0]} win {wins} of {each}; {shifts[-1]:.0f} points beyond chance"
    for what, values, most in (
        ("the best rival's gain, over sides", gains, MOST_GAIN),
        ("the best rival's gain, over missions, for the side that gains more", worst, MOST_GAIN),
        ("the standard deviation of shifted win rates, beyond chance", shifts, MOST_SHIFT),
    ):
        median = statistics.median(values)
        yield median <= most, f"{what}: a median of {median:.1f} points, and at most {max(values):.1f}"
