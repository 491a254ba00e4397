"""The solver is never silently wrong: each misuse gets the right answer or an error."""

import contextlib
import enum
import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fractions import Fraction as F
from functools import partial
from typing import NamedTuple

import attrs
import pytest
from chance.samples import COIN, add_die, d6, heads, not_six, reroll

from neotroops.chance import Dice, Modifier, RecordingDice, ScriptedDice, Table, odds, simulate
from neotroops.common.errors import InvalidValueError, LimitError, OddsError

OTHER_DICE = "^the function rolled other dice than those it was given; pass its `dice` to every rule$"
WRONG_DICE = "a loop's step must use its own `dice` argument"
IMPURE = "must be pure"


@pytest.mark.parametrize("other", [Dice(1), ScriptedDice([1] * 9), RecordingDice(Dice(1))])
@pytest.mark.parametrize(
    "ask", [d6, heads, lambda dice: dice.pick(COIN), lambda dice: simulate(lambda dice: 0, trials=1)]
)
def test_other_dice_are_refused(other, ask):
    for rule in (
        lambda dice: dice.total() == 3 and ask(other),
        lambda dice: dice.repeat(lambda state, dice: ask(other), 0, 2),
        lambda dice: dice.until(reroll, 0, lambda state: ask(other)),
    ):
        with pytest.raises(OddsError, match=OTHER_DICE):
            odds(rule)
    assert 1 <= Dice(1).total() <= 6


def test_other_threads_may_roll_during_a_solve():
    with ThreadPoolExecutor(1) as pool:
        assert odds(lambda dice: len(pool.submit(Dice(1).roll, 3).result())) == {3: 1}


@pytest.mark.parametrize(
    "misuse",
    [
        lambda outer: outer.repeat(lambda state, dice: state + outer.total(), 0, 2),
        lambda outer: outer.total() + outer.until(reroll, 0, lambda state: heads(outer)),
        lambda outer: odds(lambda dice: outer.total()).mean(),
    ],
)
def test_the_enclosing_dice_are_refused(misuse):
    with pytest.raises(OddsError, match=WRONG_DICE):
        odds(lambda dice: misuse(dice))


def test_the_solvers_dice_work_nowhere_else():
    kept = []
    odds(lambda dice: kept.append(dice) or dice.total())
    with pytest.raises(OddsError, match=WRONG_DICE):
        kept[0].total()
    with ThreadPoolExecutor(1) as pool, pytest.raises(OddsError, match=WRONG_DICE):
        odds(lambda dice: pool.submit(dice.total).exception() is None)


def forever(dice):
    while dice.total() == 6:
        pass


def refuse_six(state, *, dice):
    if dice.total() == 6:
        raise KeyError("six")
    return state


@pytest.mark.parametrize("caught", [Exception, BaseException])
@pytest.mark.parametrize(
    ("rule", "error"),
    [
        (lambda dice: Dice(1).total(), OddsError),
        (forever, OddsError),
        (lambda dice: dice.roll(50), LimitError),
        (lambda dice: dice.until(reroll, 6, lambda state: False), OddsError),
        (lambda dice: dice.repeat(add_die, [], 1), OddsError),
        (lambda dice: dice.repeat(refuse_six, 0, 2), KeyError),
    ],
)
def test_catching_errors_cannot_hide_a_failed_solve(caught, rule, error):
    def careless(dice):
        with contextlib.suppress(caught):
            rule(dice)
        return 0

    with pytest.raises(error):
        odds(careless)


def test_the_first_failure_is_the_one_reported():
    def careless(dice):
        with contextlib.suppress(BaseException):
            Dice(1).total()
        with contextlib.suppress(BaseException):
            dice.roll(50)
        raise KeyError

    with pytest.raises(OddsError, match=OTHER_DICE):
        odds(careless)


def test_a_rule_may_catch_its_own_errors_or_let_them_out():
    def careful(dice):
        try:
            return refuse_six("fine", dice=dice)
        except Exception:
            return "refused"

    assert odds(careful) == {"fine": F(5, 6), "refused": F(1, 6)}
    with pytest.raises(KeyError, match="six"):
        odds(partial(refuse_six, 0))


@pytest.mark.parametrize(
    "rule",
    [
        lambda calls, dice: random.random(),
        lambda calls, dice: calls,
        lambda calls, dice: dice.total(1, 2 + calls),
        lambda calls, dice: dice.total() * 0 if calls == 0 else 0,
        lambda calls, dice: dice.total() * 0 if calls < 2 else 0,
        lambda calls, dice: dice.total() * 0 if calls else 0,
        lambda calls, dice: dice.total() == 1 and calls,
        lambda calls, dice: dice.total() == 6 and calls,
        lambda calls, dice: dice.repeat(add_die, calls, 1),
        lambda calls, dice: dice.until(reroll, calls, lambda state: state == 6),
        lambda calls, dice: dice.repeat(add_die, 0, 1, (2 + calls,)),
        lambda calls, dice: dice.repeat(partial(add_die, sides=2 + calls), 0, 1),
        lambda calls, dice: dice.repeat(lambda state, dice: calls, 0, 1),
        lambda calls, dice: dice.until(add_die, 0, lambda state: state > calls),
        lambda calls, dice: dice.until(add_die, 0, bool, (2 + calls,)),
        lambda calls, dice: dice.until(lambda state, dice: 1 + calls, 0, bool),
        lambda calls, dice: dice.repeat(lambda state, dice: random.random(), 0, 1),
    ],
)
def test_impure_functions_are_refused(rule):
    calls = itertools.count()
    with pytest.raises(OddsError, match=IMPURE):
        odds(lambda dice: rule(next(calls), dice))


class Level(enum.Enum):
    LOW = 1


class Pair(NamedTuple):
    left: object


@dataclass(frozen=True)
class Data:
    held: object
    hidden: object = field(default=0, compare=False)


@attrs.frozen
class Attrs:
    held: object


class Named:
    """Equal by name alone."""

    def __init__(self, hit_points):
        self.name, self.hit_points, self._serial = "Ada", hit_points, object()

    def __eq__(self, other):
        return isinstance(other, Named)

    def __hash__(self):
        return 1


def test_rows_that_are_equal_stay_distinct():
    table = Table({1: True, "2-3": 1, "4-6": 1.0})
    assert odds(lambda dice: repr(dice.pick(table))) == {"True": F(1, 6), "1": F(1, 3), "1.0": F(1, 2)}
    assert odds(lambda dice: repr(dice.pick_many(table, 2)))["(True, 1.0)"] == F(1, 6)
    both = odds(lambda dice: repr((dice.pick(Table({"1-6": 1})), dice.pick(Table({"1-6": True})))))
    assert both == {"(1, True)": 1}


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: (0, (x,)), lambda x: frozenset([x]), Pair, Data, Attrs, Named])
@pytest.mark.parametrize("other", [True, 1.0, F(1)])
def test_equal_outcomes_of_different_types_are_refused(wrap, other):
    def rule(dice):
        return wrap(other if heads(dice) else 1)

    for asked in (rule, lambda dice: repr(dice.repeat(lambda state, dice: rule(dice), None, 1))):
        with pytest.raises(OddsError, match="are equal but of different types or contents"):
            odds(asked)


@pytest.mark.parametrize("make", [partial(Data, 0), Named])
def test_a_field_left_out_of_comparison_is_not_merged_away(make):
    with pytest.raises(OddsError, match="would be counted as one; return one type, and compare every field$"):
        odds(lambda dice: make(dice.total()))


def test_the_clash_names_both_outcomes():
    with pytest.raises(OddsError, match="^1 and True are equal"):
        odds(lambda dice: heads(dice) or 1)


@pytest.mark.parametrize(
    "make",
    [
        lambda order: frozenset(order),  # -1 and -2 have one hash, so the set's order follows theirs.
        lambda order: (None, b"", "", 2.5 * len(order), F(1, 3), Level.LOW, int, d6, range(2)),
        lambda order: Data(Attrs(Pair(tuple(sorted(order))))),
        lambda order: Modifier(1, "cover"),
        lambda order: Named((len(order),)),
    ],
)
def test_equal_values_merge(make):
    assert odds(lambda dice: make([-1, -2] if heads(dice) else [-2, -1])) == {make([-1, -2]): 1}


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: [1], "a list is not hashable"),
        (lambda: (1, {}), "a dict is not hashable"),
        (lambda: Data(0, []), "a list is not hashable"),
        (lambda: Attrs(set()), "a set is not hashable"),
        (lambda: (n for n in [1]), "a generator is compared by identity"),
        (lambda: frozenset([object()]), "is compared by identity"),
        (lambda: lambda: 1, "a function is compared by identity"),
        (lambda: (float("nan"),), "NaN is not equal to itself$"),
    ],
)
def test_what_cannot_be_merged_is_refused(make, reason):
    with pytest.raises(OddsError, match=f"cannot be an outcome: .*{reason}"):
        odds(lambda dice: make())
    with pytest.raises(OddsError, match=f"cannot be a loop's state: .*{reason}"):
        odds(lambda dice: dice.repeat(lambda state, dice: make(), 0, 1) and 0)


def test_a_hash_that_fails_is_explained():
    class Bag:
        def __hash__(self):
            return hash([])

        def __repr__(self):
            return "Bag"

    with pytest.raises(OddsError, match="^Bag cannot be an outcome: .*unhashable type: 'list'"):
        odds(lambda dice: Bag())
    with pytest.raises(OddsError, match=r"^\[1\] cannot be an outcome"):
        odds(lambda dice: [1])


def explode(dice):
    face = dice.total()
    return face + explode(dice) if face == 6 else face


def recurse(dice):
    return recurse(dice)


def nest(state, *, dice):
    return dice.repeat(nest, state, 1)


@pytest.mark.parametrize("rule", [forever, explode, recurse, partial(nest, 0)])
def test_an_unbounded_reroll_points_to_until(rule):
    with pytest.raises(OddsError, match="Write a reroll with `dice.until`"):
        odds(rule, budget=1_000_000)


def test_one_run_makes_three_hundred_requests_at_most():
    assert odds(lambda dice: sum(dice.total(1, 1) for _ in range(300))) == {300: 1}
    with pytest.raises(OddsError, match="more than 300 times"):
        odds(lambda dice: sum(dice.total(1, 1) for _ in range(301)))


@pytest.mark.parametrize("run", [odds, simulate])
def test_the_function_must_take_dice_by_name(run):
    with pytest.raises(InvalidValueError, match="so name its argument `dice`: missing a required argument"):
        run(not_six)
    with pytest.raises(InvalidValueError, match="^fn: must be a function of `dice`, not 3$"):
        run(3)


def test_tuples_whose_own_equality_leaves_out_a_part_are_refused():
    class ByFirst(tuple):
        __slots__ = ()

        def __eq__(self, other):
            return self[0] == other[0]

        def __hash__(self):
            return hash(self[0])

    with pytest.raises(OddsError, match="are equal but of different types or contents"):
        odds(lambda dice: ByFirst((0, dice.total(1))))


def test_tuples_with_unlike_attributes_are_refused():
    class Marked(tuple):
        pass

    def rule(dice):
        result = Marked((0,))
        result.mark = dice.total(1)
        return result

    with pytest.raises(OddsError, match="are equal but of different types or contents"):
        odds(rule)
