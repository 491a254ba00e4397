"""A seed gives the same faces everywhere, and any source of random numbers will do."""

import copy
import os
import pickle
import random
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from chance.samples import COIN, Always, add_die, d6

from neotroops.chance import Dice, RecordingDice, ScriptedDice, odds, simulate
from neotroops.common.errors import InvalidValueError

# Each is int(6 * random()) + 1 from the standard library's Random, seeded with the text beside it.
STREAMS = [
    (42, "number 2a", "154153414455"),
    (0, "number 0", "236651221261"),
    (-1, "number -1", "564131362666"),
    ("raid", "text 'raid'", "345243213642"),
    ("é", "text '\\xe9'", "462633336345"),
]


def faces_from(source, count):
    return tuple(int(6 * source.random()) + 1 for _ in range(count))


@pytest.mark.parametrize(("seed", "text", "faces"), STREAMS)
def test_streams_are_pinned(seed, text, faces):
    assert Dice(seed).roll(12) == faces_from(random.Random(text), 12) == tuple(map(int, faces))


def test_the_streams_of_trials_are_pinned():
    faces = simulate(d6, trials=8, seed=42).dice_for(7).roll(12)
    assert faces == faces_from(random.Random("text 'trial 7 of number 2a'"), 12) == tuple(map(int, "426524324222"))


@pytest.mark.slow
def test_no_result_depends_on_the_hash_seed():
    script = """
from neotroops.chance import *
names = Table({"1-2": "ash", "3-4": "elm", 5: "oak", 6: None})
def rule(dice): return dice.pick_many(names, 2)
print(Dice("raid").roll(12), odds(rule), simulate(rule, trials=50, seed="raid"))
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": hash_seed})
        for hash_seed in ("0", "4242")
    }
    assert len(outputs) == 1
    assert outputs.pop().decode().startswith(str(faces_from(random.Random("text 'raid'"), 12)))


def test_distinct_seeds_give_distinct_streams():
    seeds = [0, 1, -1, "1", "", "number 1", 2**64, 2**64 + 1, 10**5000, "\ud800", None, None]
    assert len({Dice(seed).roll(40) for seed in seeds}) == len(seeds)


def rolled_in_a_child(dice):
    reading, writing = os.pipe()
    if not (child := os.fork()):
        os.write(writing, bytes(dice.roll(40)))
        os._exit(0)
    os.waitpid(child, 0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        return tuple(pipe.read(40))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_only_unseeded_dice_differ_after_a_fork():
    for dice in (Dice(), RecordingDice(Dice()), copy.deepcopy(Dice())):
        assert len({rolled_in_a_child(dice), rolled_in_a_child(dice), dice.roll(40)}) == 3
    assert rolled_in_a_child(Dice(1)) == Dice(1).roll(40)


def test_faces_are_fair():
    counts = Counter(Dice(1).roll(6000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    # Chi-squared with five degrees of freedom passes 20.5 once in a thousand.
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 20.5


@pytest.mark.parametrize("source", [random.Random, np.random.default_rng, np.random.RandomState])
def test_a_source_is_drawn_from_once_for_each_die(source):
    faces = Dice(source(5)).roll(20)
    assert faces == faces_from(source(5), 20)
    assert {type(face) for face in faces} == {int}


def test_numpy_integers_are_whole_numbers():
    one, two, four = np.int64(1), np.int32(2), np.int8(4)
    assert Dice(np.int64(42)).roll(12) == Dice(42).roll(12)
    dice = ScriptedDice(np.array([4, 1, 5, 6, 2, 3]))
    assert dice.count_at_least(two, four, modifier=one) == 2
    assert dice.pick_many(COIN, one) == ("heads",)
    assert dice.repeat(add_die, 0, two) == 5
    assert Dice(1).repeat(lambda state, dice: state, 3, np.int64(100_000)) == 3


def test_numpy_outcomes_read_like_plain_ones():
    high = odds(lambda dice: np.int64(dice.total()) > 4)
    assert high[True] == high.mean() == Fraction(1, 3)
    assert odds(lambda dice: np.int64(dice.count_at_least(100, 4))).mean() == 50
    assert high[np.True_] == odds(d6)[np.int8(1)] * 2
    for chances, key in ((odds(d6), np.True_), (high, np.int64(1)), (high, np.float32(1)), (high, Fraction(1))):
        with pytest.raises(InvalidValueError, match="the outcomes are like"):
            chances[key]


@pytest.mark.parametrize("seed", [1.5, True, b"1", [1], random.Random, np.array([1, 2])])
def test_bad_seeds(seed):
    with pytest.raises(InvalidValueError, match=re.escape(f"seed: must be a whole number or text, not {seed!r}")):
        Dice(seed)


@pytest.mark.parametrize("drawn", [1, -0.1, float("nan"), None, 1 - Fraction(1, 10**20)])
def test_a_source_must_stay_in_range(drawn):
    message = f"must be from 0 up to but not including 1, not {drawn!r}"
    with pytest.raises(InvalidValueError, match=re.escape(f'"source.random()": {message}')):
        Dice(Always(drawn)).roll()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda dice: pickle.loads(pickle.dumps(dice))])
@pytest.mark.parametrize(
    "dice", [Dice(), Dice(3), Dice(np.random.default_rng(3)), RecordingDice(ScriptedDice([1, 2, 3] * 30))]
)
def test_a_copy_goes_on_alone_from_the_same_place(duplicate, dice):
    dice.roll(2)
    assert duplicate(dice).roll(20) == dice.roll(20)
