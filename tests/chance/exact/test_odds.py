"""Exact odds against hand calculations, brute force and icepool."""

from fractions import Fraction as F
from functools import partial
from math import comb

import icepool
import pytest
from chance.samples import COIN, WOUNDS, add_die, heads, skirmish, two_d6
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import brute_force

from neotroops.chance import RecordingDice, Table, odds


def chances(die):
    return {outcome: F(ways, die.denominator()) for outcome, ways in die.items() if ways}


def test_two_dice_by_hand():
    expected = {total: F(6 - abs(total - 7), 36) for total in range(2, 13)}
    assert odds(two_d6) == brute_force(two_d6) == expected


def test_branches_of_unequal_depth_by_hand():
    def rule(dice):
        return dice.total(1, 4) if heads(dice) else 1

    assert odds(rule) == brute_force(rule) == {1: F(5, 8), 2: F(1, 8), 3: F(1, 8), 4: F(1, 8)}


def test_a_rule_needs_no_dice():
    assert odds(lambda dice: (dice.roll(0), dice.total(0), dice.count_at_least(3, 1))) == {((), 0, 3): 1}


def test_dice_are_passed_by_keyword():
    assert odds(partial(add_die, 10, sides=2)) == {11: F(1, 2), 12: F(1, 2)}


def test_a_rule_may_record_its_dice():
    assert odds(lambda dice: skirmish(RecordingDice(dice))) == brute_force(skirmish)


def test_a_rule_may_consult_other_odds():
    assert odds(lambda dice: odds(two_d6)[1 + dice.total(1, 2)]) == {F(1, 36): F(1, 2), F(2, 36): F(1, 2)}


def test_a_step_may_loop_over_itself():
    def split(state, *, dice):
        depth, total = state
        if depth == 0:
            return 0, total + dice.total(1, 2)
        return depth, dice.repeat(split, (depth - 1, total), dice.total(1, 2))[1]

    assert odds(partial(split, (2, 0))) == brute_force(partial(split, (2, 0)))


# A program is a tuple of instructions that each turn one small number into another.
SMALL = st.integers(1, 3)
MODIFIERS = st.integers(-1, 1)
TABLES = st.lists(st.integers(0, 2), min_size=1, max_size=4).map(
    lambda results: Table(dict(enumerate(results, 1)), sides=len(results))
) | st.just(Table({"1-2": 2, 3: 0}, sides=3))
REQUESTS = st.one_of(
    st.tuples(st.sampled_from(["roll", "total"]), st.integers(0, 2), SMALL),
    st.tuples(st.just("count"), st.integers(0, 2), SMALL, MODIFIERS),
    st.tuples(st.just("pick"), TABLES, MODIFIERS),
    st.tuples(st.just("pick many"), TABLES, st.integers(0, 3)),
)
INSTRUCTIONS = st.recursive(
    REQUESTS,
    lambda inner: st.one_of(
        st.tuples(st.sampled_from(["if", "then"]), inner, inner),
        st.tuples(st.sampled_from(["repeat", "closure", "until"]), inner, SMALL),
    ),
    max_leaves=4,
)


def run(value, instruction, *, dice):
    match instruction:
        case "roll", count, sides:
            return value + sum(place * face for place, face in enumerate(dice.roll(count, sides), 1))
        case "total", count, sides:
            return abs(value - dice.total(count, sides))
        case "count", count, target, modifier:
            return value + dice.count_at_least(count, target, sides=3, modifier=modifier)
        case "pick", table, modifier:
            return (2 * value + dice.pick(table, modifier=modifier)) % 5
        case "pick many", table, count:
            return value + sum(place * row for place, row in enumerate(dice.pick_many(table, count), 1))
        case "if", odd, even:
            return run(value, odd if (value + dice.total(1, 2)) % 2 else even, dice=dice)
        case "then", first, second:
            return run(run(value, first, dice=dice), second, dice=dice)
        case "repeat", body, times:
            return dice.repeat(run, value, (value + times) % (times + 1), (body,))
        case "closure", body, times:
            return dice.repeat(lambda state, dice: run(state, body, dice=dice) + value, 0, times)
        case "until", body, times:
            return dice.until(count_down, (times, value), lambda state: not state[0] or state[1] % 3 == 2, (body,))[1]


def count_down(state, body, *, dice):
    return state[0] - 1, run(state[1], body, dice=dice)


def most_paths(instruction):
    match instruction:
        case "roll" | "total", count, sides:
            return sides**count
        case "count", count, _, modifier:
            return 3 ** (count + abs(modifier))
        case "pick", table, modifier:
            return table.sides ** (1 + abs(modifier))
        case "pick many", table, count:
            return table.sides**count
        case "if", odd, even:
            return most_paths(odd) + most_paths(even)
        case "then", first, second:
            return most_paths(first) * most_paths(second)
        case _, body, times:
            return most_paths(body) ** times


@pytest.mark.slow
@settings(max_examples=150)
@given(st.tuples(st.just("then"), INSTRUCTIONS, INSTRUCTIONS).filter(lambda program: most_paths(program) <= 800))
def test_any_small_program_equals_brute_force(program):
    rule = partial(run, 1, program)
    solved = odds(rule)
    assert solved == brute_force(rule)
    assert sum(solved.values()) == 1


@pytest.mark.parametrize(("count", "sides"), [(1, 100), (30, 6), (7, 20), (5, 1)])
def test_totals_equal_icepool(count, sides):
    assert odds(lambda dice: dice.total(count, sides)) == chances(count @ icepool.d(sides))


@pytest.mark.parametrize("modifier", [-5, -1, 0, 2, 5])
@pytest.mark.parametrize(("count", "target", "sides"), [(1, 6, 6), (10, 2, 6), (7, 7, 10), (60, 5, 6)])
def test_successes_equal_icepool(count, target, sides, modifier):
    pool = (icepool.d(sides) >= target).map({False: 0, True: 1}).pool(count + abs(modifier))
    kept = pool.highest(count) if modifier > 0 else pool.lowest(count)
    assert odds(lambda dice: dice.count_at_least(count, target, sides=sides, modifier=modifier)) == chances(kept.sum())


def test_tables_equal_icepool():
    table = Table({"1-2": 0, "3-9": 1, "10-11": 30, 12: 900}, sides=12)
    die = icepool.Die([0] * 2 + [1] * 7 + [30] * 2 + [900])
    assert odds(lambda dice: sum(dice.pick_many(table, 12))) == chances(12 @ die)
    assert odds(lambda dice: dice.pick(table, modifier=7)) == chances(die.highest(8))
    assert odds(lambda dice: dice.pick(table, modifier=-7)) == chances(die.lowest(8))


def volley(hit_points, *, dice):
    return max(0, hit_points - dice.total(dice.count_at_least(4, 5), 3))


def test_a_long_fight_equals_icepool():
    damage = (4 @ (icepool.d6 >= 5)) @ icepool.d(3)
    expected = icepool.map(lambda left, lost: max(0, left - lost), 40, damage, repeat=12)
    assert odds(lambda dice: dice.repeat(volley, 40, 12)) == chances(expected)


def test_one_step_repeated_for_longer_and_shorter():
    def rule(dice):
        return tuple(dice.repeat(add_die, 0, times, (2,)) for times in (2, 4, 1, 3))

    assert odds(rule) == brute_force(rule)


def test_four_hundred_dice_are_solved_and_printed():
    solved = odds(lambda dice: dice.count_at_least(400, 4))
    assert solved[123] == F(comb(400, 123), 2**400)
    lines = str(solved).splitlines()
    assert (len(lines), lines[0], lines[200]) == (401, "0     <0.01%", "200    3.99%  " + "#" * 40)


def test_sixty_table_rolls_are_binomial():
    assert odds(lambda dice: dice.pick_many(COIN, 60).count("heads")) == {k: F(comb(60, k), 2**60) for k in range(61)}


@given(st.integers(1, 8), st.integers(1, 6), st.integers(-6, 6))
def test_a_bonus_die_never_hurts(count, target, modifier):
    worse = odds(lambda dice: dice.count_at_least(count, target, modifier=modifier))
    better = odds(lambda dice: dice.count_at_least(count, target, modifier=modifier + 1))
    for least in range(count + 1):
        assert better.probability(least.__le__) >= worse.probability(least.__le__)


def test_a_table_made_anew_on_each_run_is_the_same_request():
    assert odds(lambda dice: dice.pick(Table(WOUNDS.rows))) == {"miss": F(1, 6), "hit": F(2, 3), "critical": F(1, 6)}
