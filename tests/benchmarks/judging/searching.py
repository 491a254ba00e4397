"""A still enemy must be found, and a zone entered, wherever there is a way."""

import random
import statistics

import neotroops as nt
from neotroops import skirmish as sk

from .maps import hide_and_seek

TROOPER, STILL = nt.STANDARD.entities["trooper"], nt.Entity("Still", move=0, run=0)
MOST_TURNS = 300


def turns_to_find(seed):
    walls, doors, start, hidden = hide_and_seek(seed, doors=0.3)
    units = [sk.Unit("Searcher", "red", TROOPER, start), sk.Unit("Still", "blue", STILL, hidden)]
    battles = sk.turns(sk.Scenario(units, walls=walls, doors=doors, max_turns=MOST_TURNS), dice=nt.Dice(seed))
    return next((it.turn for it in battles if "red" in it.unit("Still").seen_by or it.finished), None)


def turns_to_enter(seed):
    walls, doors, start, centre = hide_and_seek(seed, doors=0.3)
    rng = random.Random(seed)
    if seed % 3 == 0:
        wall = rng.choice(walls)
        centre = tuple((a + b) / 2 for a, b in zip(wall.start, wall.end, strict=True))
    scenario = sk.Scenario(
        [sk.Unit("Runner", "red", TROOPER, start)],
        walls=walls,
        doors=doors,
        zones={"goal": sk.Zone(centre, rng.choice([0.5, 1, 3]))},
        objectives=[sk.Objective("red", "reach", "goal")],
        max_turns=MOST_TURNS,
    )
    outcome = sk.play(scenario, dice=nt.Dice(seed)).outcome
    return outcome.turn if outcome.winner == "red" else MOST_TURNS


def search(seeds=range(200)):
    for what, turns_to in (("a still enemy is found", turns_to_find), ("a zone is entered", turns_to_enter)):
        turns = {seed: turns_to(seed) for seed in seeds}
        done = [it for it in turns.values() if it < MOST_TURNS]
        missed = [seed for seed, it in turns.items() if it == MOST_TURNS]
        text = f"{what} in {len(done)} of {len(turns)}"
        text += f", in a median of {statistics.median(done):g} turns and at most {max(done)}" if done else ""
        yield len(done) >= 0.99 * len(turns), text + (f"; missed with seeds {missed}" if missed else "")
