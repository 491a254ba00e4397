"""The work budget bounds time and memory, and is counted the same way every time."""

import tracemalloc
from fractions import Fraction as F
from functools import cache

import pytest
from chance.samples import COIN, add_die, d6, heads

from neotroops.chance import Table, odds
from neotroops.common.errors import InvalidValueError, LimitError


def least_budget(rule):
    low, high = 0, 1 << 22
    while high - low > 1:
        middle = (low + high) // 2
        try:
            odds(rule, budget=middle)
            high = middle
        except LimitError:
            low = middle
    return high


def test_the_budget_is_repeatable_and_can_be_raised():
    def rule(dice):
        return dice.repeat(add_die, 0, 4)

    least = least_budget(rule)
    assert least_budget(rule) == least
    assert odds(rule, budget=least)[24] == F(1, 6**4)
    with pytest.raises(LimitError, match=f"work budget of {least - 1:,}. Use `estimate`, .* or raise `budget`$"):
        odds(rule, budget=least - 1)


@pytest.mark.parametrize("budget", [0, -1, 1e6, True, None, 10**18 + 1])
def test_bad_budgets(budget):
    with pytest.raises(InvalidValueError, match="^budget: must be a whole number"):
        odds(d6, budget=budget)


@pytest.mark.parametrize(
    "ask",
    [
        lambda dice: dice.roll(8),
        lambda dice: dice.roll(10_000, 10**6),
        lambda dice: dice.total(10_000),
        lambda dice: dice.total(100, 10**6),
        lambda dice: dice.pick_many(COIN, 5_900),
        lambda dice: dice.pick_many(Table({face: face for face in range(1, 101)}, sides=100), 10),
    ],
)
def test_a_vast_request_is_refused_before_any_of_it_is_run(ask):
    answers = []
    with pytest.raises(LimitError, match="work budget of 10,000,000"):
        odds(lambda dice: answers.append(ask(dice)))
    assert answers == []


def growing(grow, start):
    return lambda dice: dice.until(lambda state, dice: (grow(state[0]), heads(dice)), (start, False), lambda s: s[1])


def wander(state, *, dice):
    return state + dice.total(2, 10) - 11


@pytest.mark.parametrize(
    "rule",
    [
        pytest.param(lambda dice: tuple(d6(dice) for _ in range(30)), id="paths"),
        pytest.param(growing(lambda n: n + 1, 0), id="endless states"),
        pytest.param(growing(lambda faces: faces + (1,) * 20, ()), id="growing tuple"),
        pytest.param(growing(lambda text: text + "x" * 500, ""), id="growing text"),
        pytest.param(growing(lambda n: n << 4000, 1), id="growing number"),
        pytest.param(growing(lambda n: n / (1 << 4000), F(1)), id="growing fraction"),
        pytest.param(lambda dice: dice.repeat(add_die, 0, 100_000), id="long repeat"),
        pytest.param(lambda dice: dice.repeat(lambda state, dice: d6(dice), 0, 100_000), id="growing weights"),
        pytest.param(lambda dice: dice.until(wander, 50, lambda n: not 0 < n < 100), id="dense cycle"),
        pytest.param(lambda dice: dice.count_at_least(2_000, 500_000, sides=10**6), id="vast weights"),
        pytest.param(lambda dice: dice.pick(COIN, modifier=9_999) + str(dice.total(1, 1000)), id="vast table weights"),
        pytest.param(lambda dice: dice.count_at_least(1, 2, sides=900_000 + dice.total(1, 1200)), id="many totals"),
        pytest.param(lambda dice: dice.pick(Table({"1-2000": dice.total(1, 1000)}, sides=2000)), id="many tables"),
    ],
)
def test_runaway_work_stops_within_its_memory(rule):
    """The default budget may take 1 GB, which is 100 bytes a unit."""
    budget = 50_000
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="work budget"):
            odds(rule, budget=budget)
        assert tracemalloc.get_traced_memory()[1] < 100 * budget
    finally:
        tracemalloc.stop()


def test_cost_follows_states_and_not_paths():
    solved = odds(lambda dice: dice.repeat(add_die, 0, 50), budget=70_000)
    assert (solved[50], solved.mean()) == (F(1, 6**50), 175)


def add_to_parity(state, *, dice):
    return (state + dice.total(1, 2)) % 2


def test_a_longer_loop_goes_on_from_a_shorter_one():
    def rule(dice):
        return dice.repeat(add_to_parity, 0, dice.total(1, 200))

    # Starting each loop afresh would take 200 x 200 / 2 steps.
    assert odds(rule, budget=20_000) == {0: F(1, 2), 1: F(1, 2)}


def reached_a_hundred(total):
    return total >= 100


def test_an_until_is_solved_once_for_all_branches():
    def rule(dice):
        dice.total(1, 100)
        return dice.until(add_die, 0, reached_a_hundred, (1,))

    # Solving it in each branch would pass through 100 x 100 states.
    assert odds(rule, budget=20_000) == {100: 1}


def test_a_chain_without_cycles_takes_linear_work():
    solved = odds(lambda dice: dice.until(add_die, 0, lambda total: total == 2_000, (1,)), budget=100_000)
    assert solved == {2_000: 1}


def test_neighbouring_rows_with_one_result_are_one_branch():
    table = Table({face: face > 25 for face in range(1, 101)}, sides=100)
    assert odds(lambda dice: sum(dice.pick_many(table, 5)), budget=1_000)[0] == F(1, 4**5)


def test_the_work_counted_does_not_depend_on_what_a_cache_already_holds():
    @cache
    def chance_of_seven():
        return odds(lambda dice: sum(dice.roll(4)))[7]

    # 20 of the 1,296 rolls of four dice add up to 7. Listing them costs far more than the outer budget.
    cold, warm = (odds(lambda dice: heads(dice) * chance_of_seven(), budget=1000) for _ in range(2))
    assert cold == warm == {0: F(1, 2), F(20, 1296): F(1, 2)}
