"""Real and scripted dice: what each request answers, and what it refuses."""

import itertools
import pickle
import re

import pytest
from chance.samples import COIN, WOUNDS, Always, add_die, not_six, reroll
from hypothesis import given
from hypothesis import strategies as st

from neotroops.chance import Dice, RecordingDice, ScriptedDice, Table
from neotroops.chance.dice import merged
from neotroops.common.errors import InvalidValueError, LimitError, NeedDice


def test_roll_and_total_read_faces_in_order():
    dice = ScriptedDice([2, 6, 1, 20, 3, 4, 5, 1])
    assert dice.roll(3) == (2, 6, 1)
    assert dice.roll(sides=20) == (20,)
    assert dice.total(2) == 7
    assert dice.total() == 5
    assert dice.remaining == (1,)
    assert repr(dice) == "ScriptedDice([1])"


@pytest.mark.parametrize(
    ("faces", "count", "modifier", "successes"),
    [
        ([4, 3, 6], 3, 0, 2),
        ([1, 5, 6], 2, 1, 2),
        ([1, 5, 6], 2, -1, 1),
        ([6, 6, 6], 1, 2, 1),
        ([6, 3, 6], 1, -2, 0),
        ([6, 4, 6], 1, -2, 1),
        ([4], 1, -2 + 2, 1),
    ],
)
def test_a_modifier_adds_dice_and_keeps_the_best_or_worst(faces, count, modifier, successes):
    dice = ScriptedDice(faces)
    assert dice.count_at_least(count, 4, modifier=modifier) == successes
    assert dice.remaining == ()


@given(st.integers(), st.integers(1, 8), st.integers(1, 20), st.integers(-4, 4), st.data())
def test_real_dice_count_the_faces_they_would_have_shown(seed, count, sides, modifier, data):
    target = data.draw(st.integers(1, sides))
    counting, rolling = Dice(seed), Dice(seed)
    kept = sorted(rolling.roll(count + abs(modifier), sides), reverse=modifier > 0)[:count]
    assert counting.count_at_least(count, target, sides=sides, modifier=modifier) == sum(f >= target for f in kept)
    assert counting.roll(5) == rolling.roll(5)


@pytest.mark.parametrize(("drawn", "face"), [(0, 1), (0.4999, 3), (0.5, 4), (1 - 2**-53, 6)])
def test_the_edges_of_a_face(drawn, face):
    dice = Dice(Always(drawn))
    assert dice.roll() + dice.roll(2) == (face,) * 3
    assert dice.count_at_least(1, 4) == (face >= 4)


def test_picks():
    assert ScriptedDice([6]).pick(WOUNDS) == "critical"
    assert ScriptedDice([1, 6]).pick(WOUNDS, modifier=1) == "critical"
    assert ScriptedDice([6, 1, 3]).pick(WOUNDS, modifier=-2) == "miss"
    assert ScriptedDice([6, 1, 3]).pick_many(WOUNDS, 3) == ("miss", "hit", "critical")
    assert ScriptedDice([6, 1]).pick_many(WOUNDS, 2) == ("miss", "critical")
    assert ScriptedDice([5]).pick_many(WOUNDS, 1) == ("hit",)
    assert ScriptedDice([20]).pick(Table({"1-19": 0, 20: 1}, sides=20)) == 1


def test_nothing_is_rolled_for_a_count_of_zero():
    dice = ScriptedDice([])
    assert dice.count_at_least(0, 4, modifier=3) == dice.total(0) == 0
    assert dice.roll(0) == dice.pick_many(COIN, 0) == ()
    assert dice.repeat(add_die, 7, 0) == 7
    assert dice.until(reroll, 1, not_six) == 1


def test_loops_pass_state_and_arguments():
    assert ScriptedDice([8, 9, 10]).repeat(add_die, 100, 3, (10,)) == 127
    assert ScriptedDice([8]).repeat(add_die, 100, 1, [10]) == 108
    assert ScriptedDice([8, 9, 10]).until(add_die, 0, lambda total: total > 10, (10,)) == 17


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.roll(-1), "count: must be a whole number of 0 or more, not -1"),
        (lambda d: d.roll(True), "count: must be a whole number of 0 or more, not True"),
        (lambda d: d.total(2.0), "count: must be a whole number of 0 or more, not 2.0"),
        (lambda d: d.roll(1, 0), "sides: must be a whole number from 1 to 1,000,000, not 0"),
        (lambda d: d.roll(1, 10**6 + 1), "sides: must be a whole number from 1 to 1,000,000, not 1000001"),
        (lambda d: d.total(1, 0), "sides: must be a whole number from 1 to 1,000,000, not 0"),
        (lambda d: d.total(1, 10**6 + 1), "sides: must be a whole number from 1 to 1,000,000, not 1000001"),
        (lambda d: d.count_at_least(-1, 4), "count: must be a whole number of 0 or more, not -1"),
        (lambda d: d.count_at_least(1, 7), "target: must be a whole number from 1 to 6, not 7"),
        (lambda d: d.count_at_least(1, 0), "target: must be a whole number from 1 to 6, not 0"),
        (lambda d: d.count_at_least(1, 1, sides=0), "sides: must be a whole number from 1 to 1,000,000, not 0"),
        (
            lambda d: d.count_at_least(1, 1, sides=10**7),
            "sides: must be a whole number from 1 to 1,000,000, not 10000000",
        ),
        (lambda d: d.count_at_least(1, 4, modifier=True), "modifier: must be a whole number, not True"),
        (lambda d: d.pick({1: "a"}), "table: must be a Table, not {1: 'a'}"),
        (lambda d: d.pick(COIN, modifier=0.0), "modifier: must be a whole number, not 0.0"),
        (lambda d: d.pick_many(None, 1), "table: must be a Table, not None"),
        (lambda d: d.pick_many(COIN, -1), "count: must be a whole number of 0 or more, not -1"),
        (lambda d: d.pick_many(COIN, True), "count: must be a whole number of 0 or more, not True"),
        (lambda d: d.repeat(add_die, 0, -1), "times: must be a whole number of 0 or more, not -1"),
        (lambda d: d.repeat(add_die, 0, True), "times: must be a whole number of 0 or more, not True"),
        (lambda d: d.repeat(5, 0, 1), "step: must be a function, not 5"),
        (lambda d: d.repeat(add_die, 0, 1, 6), "args: must be a tuple, not 6"),
        (lambda d: d.until(5, 0, not_six), "step: must be a function, not 5"),
        (lambda d: d.until(reroll, 0, 6), "done: must be a function, not 6"),
    ],
)
def test_bad_arguments_use_no_dice(call, message):
    dice = ScriptedDice([1, 2])
    with pytest.raises(InvalidValueError, match=f"^{re.escape(message)}$"):
        call(dice)
    assert dice.remaining == (1, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda d, n: d.roll(n),
        lambda d, n: d.total(n),
        lambda d, n: d.count_at_least(n, 4),
        lambda d, n: d.count_at_least(n - 5, 4, modifier=-5),
        lambda d, n: d.pick(COIN, modifier=1 - n),
        lambda d, n: d.pick_many(COIN, n),
    ],
)
def test_a_roll_has_ten_thousand_dice_at_most(call):
    dice = ScriptedDice([1] * 10_000)
    with pytest.raises(LimitError, match="^a roll may have 10,000 dice at most, not 10001$"):
        call(dice, 10_001)
    with pytest.raises(LimitError):
        call(dice, 10**9)
    call(dice, 10_000)
    assert dice.remaining == ()


def test_the_smallest_and_largest_dice():
    dice = Dice(Always(1 - 2**-53))
    assert dice.roll(1, 1) + dice.roll(1, 10**6) == (dice.total(1, 1), dice.total(1, 10**6)) == (1, 10**6)
    assert dice.count_at_least(0, 1, sides=1) == 0


def test_a_loop_takes_a_hundred_thousand_steps_at_most():
    def count(state, *, dice):
        return state + 1

    assert Dice(1).repeat(count, 0, 100_000) == Dice(1).until(count, 0, lambda n: n == 100_000) == 100_000
    with pytest.raises(LimitError, match="^a loop may take 100,000 steps at most, not 100,001$"):
        Dice(1).repeat(count, 0, 100_001)
    with pytest.raises(LimitError, match="not done after 100,000 steps; its last state is 100000"):
        Dice(1).until(count, 0, lambda n: n == 100_001)


def test_a_reroll_ends_on_dice_that_always_show_six():
    with pytest.raises(LimitError, match="its last state is 6"):
        Dice(Always(0.99)).until(reroll, 6, not_six)


REQUESTS = [
    lambda d, **why: d.roll(2, **why),
    lambda d, **why: d.total(2, **why),
    lambda d, **why: d.count_at_least(1, 4, modifier=1, **why),
    lambda d, **why: d.pick(COIN, modifier=-1, **why),
    lambda d, **why: d.pick_many(COIN, 2, **why),
]


@pytest.mark.parametrize("wrap", [lambda dice: dice, RecordingDice])
@pytest.mark.parametrize("ask", REQUESTS)
@pytest.mark.parametrize(
    ("why", "reason"),
    [
        ({}, "a roll"),
        ({"who": "Ada"}, "Ada: a roll"),
        ({"reason": "aim"}, "aim"),
        ({"who": "A", "reason": "b"}, "A: b"),
    ],
)
def test_a_short_script_asks_for_what_is_missing(wrap, ask, why, reason):
    script = ScriptedDice([3])
    with pytest.raises(NeedDice) as caught:
        ask(wrap(script), **why)
    need = pickle.loads(pickle.dumps(caught.value))
    assert (need.count, need.sides, need.reason) == (1, 6, reason)
    assert str(need).startswith(f"the script needs 1d6 more for {reason}")
    assert script.remaining == (3,)


@pytest.mark.parametrize("face", [0, 7])
def test_an_impossible_face_names_its_roll(face):
    dice = ScriptedDice([1, 2, face])
    dice.roll()
    with pytest.raises(InvalidValueError, match=f"^die 3 of the script is {face}, but it is a d6 for armor save$"):
        dice.roll(2, reason="armor save")


@pytest.mark.parametrize("faces", [6, "66", b"\x06", {1, 2}, {1: 2}])
def test_a_script_is_an_ordered_list(faces):
    with pytest.raises(InvalidValueError, match=re.escape(f"faces: must be a list of whole numbers, not {faces!r}")):
        ScriptedDice(faces)


@pytest.mark.parametrize("face", [True, 2.0, "3", None])
def test_a_script_holds_whole_numbers(face):
    with pytest.raises(InvalidValueError, match="^faces: must be a whole number"):
        ScriptedDice([face])


def test_a_script_may_come_from_an_iterator_that_ends():
    assert ScriptedDice(map(int, "352")).remaining == (3, 5, 2)
    with pytest.raises(LimitError, match="1,000,000 faces at most"):
        ScriptedDice(itertools.repeat(6))


def test_a_mergeable_rule_is_simply_called_by_real_dice():
    def rule(subject, bonus, *, dice):
        return [subject, bonus + dice.total()]

    assert merged(rule, "A", 10, dice=ScriptedDice([4])) == ["A", 14]
