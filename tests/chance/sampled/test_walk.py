"""One pass of `estimate`: exact where the weight is heavy, and without bias where it is not."""

import itertools
import random
import statistics
import tracemalloc
from functools import partial

import pytest
from chance.samples import COIN, WOUNDS, add_die, d6, skirmish

from neotroops.chance import Dice, RecordingDice, Table, odds
from neotroops.chance.dice import merged
from neotroops.chance.sampled.walk import Walk
from neotroops.common.errors import LimitError, OddsError


def passes(rule, size, count=1, stage="walk"):
    walk = Walk(stage, size)
    return [dict(walk.run(rule, str(index)).shares) for index in range(count)]


def duel(turn, *, dice):
    return turn + 10 if dice.count_at_least(1, 5) else 1 - turn


def twice(total, *, dice):
    return dice.repeat(add_die, total, 2, (3,)) % 5


RULES = {
    "roll": lambda dice: dice.roll(2, 3),
    "total": lambda dice: dice.total(3, 4),
    "keep": lambda dice: dice.keep(4, 2, 3, lowest=True),
    "count": lambda dice: dice.count_at_least(3, 6, sides=8, modifier=-1),
    "pick": lambda dice: dice.pick(WOUNDS, modifier=1),
    "pick_many": lambda dice: dice.pick_many(WOUNDS, 2),
    "repeat": lambda dice: dice.repeat(twice, dice.total(1, 2), 3),
    "until": lambda dice: dice.until(duel, 0, (9).__lt__) + dice.total(1, 2),
    "done at once": lambda dice: dice.until(duel, dice.total(1, 2) * 10, (9).__lt__),
    "merged": lambda dice: merged(add_die, dice.total(), dice=dice),
    "recorded": lambda dice: RecordingDice(dice).count_at_least(2, 5),
    "skirmish": skirmish,
}


@pytest.mark.parametrize("name", RULES)
def test_a_large_pass_is_all_but_exact(name):
    (found,), exact = passes(RULES[name], 10**9, stage="pilot"), odds(RULES[name])
    assert found == pytest.approx({outcome: float(chance) for outcome, chance in exact.items()}, abs=1e-8)


@pytest.mark.parametrize(("stage", "size"), [("walk", 1), ("walk", 3), ("pilot", 11), ("plain", 2)])
@pytest.mark.parametrize("name", RULES)
def test_small_passes_keep_the_weight_and_have_no_bias(name, stage, size):
    found, exact = passes(RULES[name], size, 200, stage), odds(RULES[name])
    assert [sum(each.values()) for each in found] == pytest.approx([1] * 200)
    assert set().union(*found) <= set(exact)
    for outcome, chance in exact.items():
        mean = statistics.fmean(each.get(outcome, 0) for each in found)
        assert abs(mean - chance) < (4 * (200 * size * chance * (1 - chance)) ** 0.5 + 1) / (200 * size)


def test_light_answers_are_evenly_spaced_and_heavy_ones_exact():
    table = Table({"1-6": "heavy", 7: "a", 8: "b", 9: "c", 10: "d"}, sides=10)
    found = passes(lambda dice: dice.pick(table), 4, 40)
    assert {frozenset(each) for each in found} == {frozenset(["heavy", "a", "c"]), frozenset(["heavy", "b", "d"])}
    assert all(sorted(each.values()) == pytest.approx([0.2, 0.2, 0.6]) for each in found)


def test_what_is_heavy_to_the_end_is_settled():
    table = Table({"1-6": "heavy", 7: "a", 8: "b", 9: "c", 10: "d"}, sides=10)
    assert Walk("walk", 4).run(lambda dice: dice.pick(table), "").settled == pytest.approx(0.6)
    assert Walk("walk", 12).run(lambda dice: dice.pick(table), "").settled == pytest.approx(1)
    assert Walk("plain", 12).run(lambda dice: 1, "").settled == 0


def test_a_vast_die_is_sampled_evenly():
    found = passes(lambda dice: dice.roll(1, 10**6)[0], 4, 50)
    assert all([(face - 1) // 250_000 for face in sorted(each)] == [0, 1, 2, 3] for each in found)
    assert 100_000 < statistics.fmean(min(each) for each in found) < 150_000


WIDE = Table({face: face for face in range(1, 2_001)}, sides=2_000)


@pytest.mark.parametrize(
    ("rule", "mean", "deviation"),
    [
        (lambda dice: dice.total(1_000), 3_500, 54),
        (lambda dice: dice.total(1, 2_000), 1_000.5, 577),
        (lambda dice: sum(dice.roll(40, 10**6)), 20_000_020, 1.9e6),
        (lambda dice: dice.count_at_least(2_000, 5, modifier=-100), 600, 22),
        (lambda dice: dice.pick_many(COIN, 1_000).count("heads"), 500, 16),
        (lambda dice: dice.pick(WIDE, modifier=1), 1_333.8, 472),
        # The ten highest of twenty evenly drawn numbers average (11 + ... + 20) / 21.
        (lambda dice: sum(dice.keep(20, 10, 1_000)), 1_000 * 155 / 21 + 5, 700),
    ],
)
def test_a_request_with_very_many_answers_is_split_and_not_listed(rule, mean, deviation):
    runs = []
    (found,) = passes(lambda dice: runs.append(0) or rule(dice), 60)
    assert abs(sum(outcome * share for outcome, share in found.items()) - mean) < 4 * deviation / 60**0.5
    assert 60 <= len(runs) <= 120


def test_listing_stays_small():
    tracemalloc.start()
    passes(lambda dice: (dice.total(2, 10**6), dice.keep(30, 15, 30), dice.pick_many(WOUNDS, 60)) and 1, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000


def test_a_long_loop_keeps_few_states():
    def drift(place, *, dice):
        STEPS.append(0)
        return place * 7 % 1_000_003 + dice.count_at_least(3, 6)

    STEPS.clear()
    passes(lambda dice: dice.repeat(drift, 1, 60), 20)
    assert len(STEPS) < 60 * 20 * 2.5


STEPS = []


def climb(height, *, dice):
    return height + 1 + (height == 0) * dice.total(1, 2)


def test_an_until_of_very_many_steps_ends_or_is_refused():
    (found,) = passes(lambda dice: dice.until(climb, 0, lambda height: height > 1_200 and height % 2 == 0), 3)
    assert found == pytest.approx({1_202: 1})
    (found,) = passes(lambda dice: dice.repeat(climb, 0, 1_200), 3)
    assert found == pytest.approx({1_201: 0.5, 1_202: 0.5})
    with pytest.raises(LimitError, match="`until` is not done after 100,000 steps"):
        passes(lambda dice: dice.until(climb, 0, (0).__gt__), 50)


def changes_its_list(dice):
    seen = []
    dice.repeat(lambda state, dice: seen.append(dice.total()), None, 2)
    return len(seen)


def note_down(state, seen, *, dice):
    seen.append(dice.total())


def counts_its_asking(dice):
    asked = []
    return dice.until(add_die, 0, lambda total: asked.append(0) or total > 3)


def changes_a_global(dice):
    STEPS.clear()
    dice.repeat(log_step, 0, 2)
    return len(STEPS)


def log_step(state, *, dice):
    return STEPS.append(dice.total())


def changeable(*sizes):
    """A rule that rolls so many dice on each call in turn."""
    counts = itertools.cycle(sizes)
    return lambda dice: [dice.total(count) for count in next(counts)] and 1


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda dice: random.random(), "same thing twice"),
        (lambda dice: dice.roll(9) and random.random(), "same thing twice"),
        (lambda dice: dice.repeat(lambda state, dice: random.random(), 0, 1) > 2, "same thing twice"),
        (changeable([1], [2]), "same thing twice"),
        (changeable([1], []), "same thing twice"),
        (changes_a_global, "same thing twice"),
        (changes_its_list, "changed a variable or an object"),
        (lambda dice: dice.repeat(note_down, None, 1, ([],)), "changed a variable or an object"),
        (counts_its_asking, "changed a variable or an object"),
        (lambda dice: Dice(1).count_at_least(1, 4), "rolled other dice"),
        (lambda dice: dice.repeat(lambda state, **_: d6(dice), 0, 1), "rolled other dice"),
        (lambda dice: dice.until(add_die, 0, lambda total: d6(dice)), "rolled other dice"),
        (lambda dice: [dice.total()], "cannot be an outcome: a list"),
        (lambda dice: dice.repeat(lambda state, dice: [], 0, 1) or 1, "cannot be a loop's state: a list"),
        (lambda dice: dice.until(add_die, [], lambda state: True) or 1, "cannot be a loop's state: a list"),
    ],
)
def test_an_impure_function_is_refused(rule, message):
    with pytest.raises(OddsError, match=message):
        passes(rule, 30, stage="pilot")


def fails_on_six(state, *, dice):
    return 1 // (6 - dice.total())


def catching(kind, rule, *, dice):
    try:
        return rule(dice)
    except kind:
        return 0


@pytest.mark.parametrize("kind", [Exception, BaseException])
def test_a_function_cannot_swallow_a_guard_or_a_steps_error(kind):
    with pytest.raises(ZeroDivisionError):
        passes(partial(catching, kind, lambda dice: dice.repeat(fails_on_six, 0, 1)), 30)
    with pytest.raises(OddsError, match="rolled other dice"):
        passes(partial(catching, kind, lambda dice: d6(Dice(1))), 30)
    assert Dice(1).total() in range(1, 7)


def test_a_loop_that_follows_a_light_branch_is_rolled_to_its_end():
    def rule(dice):
        dice.total(1, 20)
        return dice.until(lambda total, by, dice: total + by * dice.total(1, 1), 0, lambda total: total > 4, (3,))

    assert passes(rule, 4) == [{6: pytest.approx(1)}]
