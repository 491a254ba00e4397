"""`until` as an absorbing chain, cycles included."""

from fractions import Fraction as F

import icepool
import pytest
from chance.samples import add_die, heads, not_six, reroll
from hypothesis import given, settings
from hypothesis import strategies as st

from neotroops.chance import Table, odds
from neotroops.common.errors import OddsError


def test_rerolling_sixes_makes_a_d5():
    assert odds(lambda dice: dice.until(reroll, 6, not_six)) == dict.fromkeys(range(1, 6), F(1, 5))


def test_done_is_asked_first():
    assert odds(lambda dice: dice.until(reroll, 2, not_six)) == {2: 1}


def bet(coins, *, dice):
    return coins + (1 if dice.count_at_least(1, 5) else -1)


@pytest.mark.parametrize(("start", "goal"), [(1, 3), (3, 7), (40, 100)])
def test_gamblers_ruin(start, goal):
    # With losing twice as likely as winning, the textbook chance is (2^start - 1) / (2^goal - 1).
    win = F(2**start - 1, 2**goal - 1)
    assert odds(lambda dice: dice.until(bet, start, lambda coins: coins in (0, goal))) == {0: 1 - win, goal: win}


def test_taking_turns_favours_the_first():
    def shoot(state, *, dice):
        return f"{state} wins" if dice.total() == 6 else {"a": "b", "b": "c", "c": "a"}[state]

    # Each waits for one more miss than the last: 36 : 30 : 25.
    solved = odds(lambda dice: dice.until(shoot, "a", lambda state: "wins" in state))
    assert solved == {"a wins": F(36, 91), "b wins": F(30, 91), "c wins": F(25, 91)}


def test_craps():
    def throw(point, *, dice):
        total = dice.total(2)
        if not point:
            return "win" if total in (7, 11) else "lose" if total in (2, 3, 12) else total
        return "win" if total == point else "lose" if total == 7 else point

    assert odds(lambda dice: dice.until(throw, 0, lambda state: isinstance(state, str)))["win"] == F(244, 495)


def test_penneys_game():
    def flip(last, *, dice):
        return last[-2:] + ("H" if heads(dice) else "T")

    # HHH comes before THH only if it opens the game.
    assert odds(lambda dice: dice.until(flip, "", {"HHH", "THH"}.__contains__)) == {"HHH": F(1, 8), "THH": F(7, 8)}


def test_one_step_with_two_endings():
    def rule(dice):
        return dice.until(add_die, 0, lambda n: n >= 1, (2,)), dice.until(add_die, 0, lambda n: n >= 2, (2,))

    assert odds(rule) == {(1, 2): F(3, 8), (1, 3): F(1, 8), (2, 2): F(3, 8), (2, 3): F(1, 8)}


def test_an_ending_whose_closure_is_rebound():
    def rule(dice):
        def done(total):
            return total >= goal

        goal = 1
        first = dice.until(add_die, 0, done, (1,))
        goal = 5
        return first, dice.until(add_die, 0, done, (1,))

    assert odds(rule) == {(1, 5): 1}


def test_an_ending_need_not_be_hashable():
    class AtLeastTwo:
        __hash__ = None

        def __call__(self, total):
            return total >= 2

    assert odds(lambda dice: dice.until(add_die, 0, AtLeastTwo(), (2,))) == {2: F(3, 4), 3: F(1, 4)}


def follow(state, tables, *, dice):
    return dice.pick(tables[state])


@pytest.mark.parametrize(
    ("exits", "stuck"), [([(0, 0)], "0"), ([(1, -1), (1, 1)], "1"), ([(1, -1), (2, 2), (1, 1)], "[12]")]
)
def test_a_state_that_can_never_finish_is_named(exits, stuck):
    tables = tuple(Table(dict(enumerate(pair, 1)), sides=2) for pair in exits)
    with pytest.raises(OddsError, match=f"^`until` can never finish once its state is {stuck}$"):
        odds(lambda dice: dice.until(follow, 0, lambda state: state < 0, (tables,)))


@settings(max_examples=120)
@given(st.lists(st.tuples(*[st.integers(-3, 6)] * 3), min_size=7, max_size=7))
def test_any_graph_equals_icepool_or_is_refused(exits):
    """States 0 to 6 each lead three ways, and the negative ones are ends."""

    def reach(state):
        found = {state}
        for _ in exits:
            found |= {target for each in found if each >= 0 for target in exits[each]}
        return found

    def rule(dice):
        return dice.until(follow, 0, lambda state: state < 0, (tables,))

    tables = tuple(Table(dict(enumerate(targets, 1)), sides=3) for targets in exits)
    if any(min(reach(state)) >= 0 for state in reach(0)):
        with pytest.raises(OddsError, match="can never finish"):
            odds(rule)
    else:
        die = icepool.Die([0]).map(lambda state: state if state < 0 else icepool.Die(exits[state]), repeat="inf")
        assert odds(rule) == {end: F(ways, die.denominator()) for end, ways in die.items() if ways}
