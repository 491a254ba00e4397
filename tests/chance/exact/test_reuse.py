"""What the solver has worked out for one loop serves another only when that is sound."""

import enum
import math
from collections import deque
from dataclasses import dataclass
from fractions import Fraction as F
from functools import cached_property, partial, wraps
from types import SimpleNamespace

import pytest
from chance.samples import COIN, add_die, d6, heads

from neotroops.chance import Modifier, ScriptedDice, odds
from neotroops.chance.dice import merged
from neotroops.common.catalog import Catalog
from neotroops.common.errors import OddsError


def twice(dice, step, change, args=()):
    first = dice.repeat(step, 0, 1, args)
    change()
    return first, dice.repeat(step, 0, 1, args)


def call(state, function, *, dice):
    return function()


def test_a_closure_variable_rebound_between_loops():
    def rule(dice):
        def step(state, *, dice):
            return state + bonus

        bonus = 0
        first = dice.repeat(step, 0, 2)
        bonus = 5
        return first, dice.repeat(step, 0, 2)

    assert odds(rule) == {(0, 10): 1}


class Unit:
    """Mutable, yet hashable by its name."""

    def __init__(self):
        self.bonus = 0

    def __eq__(self, other):
        return isinstance(other, Unit)

    def __hash__(self):
        return 1

    def step(self, state, *, dice):
        return self.bonus


@dataclass(frozen=True, slots=True)
class Holder:
    unit: Unit


@pytest.mark.parametrize(
    "loop",
    [
        lambda unit: (lambda state, dice, unit=unit: unit.bonus, ()),
        lambda unit: (lambda state, *, dice, unit=unit: unit.bonus, ()),
        lambda unit: (unit.step, ()),
        lambda unit: (partial(Unit.step, unit), ()),
        lambda unit: (lambda state, unit, dice: unit.bonus, (unit,)),
        lambda unit: (lambda state, holder, dice: holder.unit.bonus, (Holder(unit),)),
        lambda unit: (lambda state, get, dice: get("bonus"), (vars(unit).get,)),
        lambda unit: (lambda state, held, dice: held["bonus"], (vars(unit),)),
        lambda unit: (call, (wraps(d6)(lambda: unit.bonus),)),
    ],
)
def test_an_object_changed_between_loops(loop):
    def rule(dice):
        unit = Unit()
        step, args = loop(unit)
        return twice(dice, step, partial(setattr, unit, "bonus", 5), args)

    assert odds(rule) == {(0, 5): 1}


@dataclass(eq=False)
class Sheet:
    bonus: int = 0


def test_a_mutable_dataclass_changed_between_loops():
    def rule(dice):
        sheet = Sheet()
        return twice(dice, lambda state, sheet, dice: sheet.bonus, partial(setattr, sheet, "bonus", 5), (sheet,))

    assert odds(rule) == {(0, 5): 1}


def describe(state, value, *, dice):
    return repr(value)


def test_equal_arguments_of_different_types():
    solved = odds(lambda dice: tuple(dice.repeat(describe, "", 1, (value,)) for value in (1, True, 1.0, True)))
    assert solved == {("1", "True", "1.0", "True"): 1}


def negate(state, value, *, dice):
    return -value


def test_two_steps_with_the_same_arguments():
    assert odds(lambda dice: (dice.repeat(describe, 0, 1, (1,)), dice.repeat(negate, 0, 1, (1,)))) == {("1", -1): 1}


SETTINGS = {"bonus": 0}


def add_setting(state, *, dice):
    return state + SETTINGS["bonus"]


def test_nothing_is_kept_from_one_call_to_the_next(monkeypatch):
    for bonus in (1, 2):
        monkeypatch.setitem(SETTINGS, "bonus", bonus)
        assert odds(lambda dice: dice.repeat(add_setting, 0, 3)) == {3 * bonus: 1}


class Side(enum.Enum):
    RED = 1


@dataclass(frozen=True)
class Gun:
    calibre: float


def slow_step(state, *args, dice, spare=None):
    return (state + dice.total(1, 100)) % 2


def slow_step_with_default(state, value=1, *, dice):
    return (state + dice.total(1, 100)) % 2


@pytest.mark.parametrize("step", [slow_step, slow_step_with_default])
@pytest.mark.parametrize(
    "value",
    [
        1,
        2.5,
        F(1, 2),
        (1, ("a",)),
        frozenset([1]),
        Gun(9),
        Side.RED,
        COIN,
        Modifier(1, "a"),
        Catalog(),
        d6,
        math.sqrt,
        int,
    ],
)
def test_a_plain_step_is_solved_once_for_all_loops(step, value):
    def rule(dice):
        dice.total(1, 50)
        return dice.repeat(step, 0, 2, (value,)) + dice.until(step, 0, lambda state: state == 1, (value,))

    # Solving the step anew in each of the 50 branches would take 50 x 300 runs.
    assert odds(rule, budget=20_000) == {1: F(1, 2), 2: F(1, 2)}


@pytest.mark.parametrize(
    ("make", "change", "read"),
    [
        (list, lambda held: held.append(1), len),
        (deque, lambda held: held.append(1), len),
        (set, lambda held: held.add(1), len),
        (lambda: [0] * 100, lambda held: held.append(1), sum),
        (lambda: ([0],), lambda held: held[0].__setitem__(0, 1), lambda held: held[0][0]),
        (lambda: {"a": 0}, lambda held: held.update(a=1), lambda held: held["a"]),
        (lambda: SimpleNamespace(a=0), lambda held: setattr(held, "a", 1), lambda held: held.a),
        (lambda: Holder(Unit()), lambda held: setattr(held.unit, "bonus", 1), lambda held: held.unit.bonus),
        (lambda: [].append, lambda held: held(1), lambda held: len(held.__self__)),
    ],
)
@pytest.mark.parametrize("given", ["closure", "args", "partial", "default", "keyword default"])
def test_a_step_that_changes_its_surroundings_is_refused(make, change, read, given):
    def step(state, held, *, dice):
        if heads(dice):
            change(held)
        return 1

    def rule(dice):
        held = make()
        loop, args = {
            "closure": (lambda state, dice: step(state, held, dice=dice), ()),
            "args": (step, (held,)),
            "partial": (partial(step, held=held), ()),
            "default": (lambda state, held=held, *, dice: step(state, held, dice=dice), ()),
            "keyword default": (lambda state, *, dice, held=held: step(state, held, dice=dice), ()),
        }[given]
        dice.repeat(loop, 0, 1, args)
        # The change shows on neither the first path nor the last.
        return read(held) if dice.total(1, 3) == 2 else 0

    with pytest.raises(OddsError, match="step changed a variable or an object outside itself"):
        odds(rule)


def test_a_step_that_rebinds_a_variable_is_refused():
    def rule(dice):
        def step(state, *, dice):
            nonlocal rolled
            rolled = True
            return dice.total()

        rolled = False
        dice.until(step, 0, bool)
        return dice.total(1, 3) == 2 and rolled

    with pytest.raises(OddsError, match="step changed a variable"):
        odds(rule)


SEEN = []


def tell(state, *, dice):
    SEEN.append(state)
    return state


def test_a_step_that_reports_through_a_global_is_refused():
    def rule(dice):
        SEEN.clear()
        return dice.repeat(tell, 0, 1) + len(SEEN) if dice.total(1, 3) == 2 else 0

    with pytest.raises(OddsError, match="must be pure"):
        odds(rule)


def test_a_step_may_read_anything_that_holds_still():
    class Lazy:
        @cached_property
        def sides(self):
            return 2

    def rule(dice):
        def step(state, *, dice):
            return add_die(state, lazy.sides * len(ring), dice=dice) if module else later

        lazy, ring, module = Lazy(), [], math
        ring.append(ring)
        total = dice.repeat(step, 0, 1)
        later = None
        return total

    assert odds(rule) == {1: F(1, 2), 2: F(1, 2)}


def _is_high(count, least, *, dice):
    return sum(dice.roll(count)) >= least


def test_merged_results_do_not_multiply_the_branches():
    def rule(dice):
        return sum(merged(_is_high, 1, 4, dice=dice) for _ in range(8))

    assert odds(rule, budget=300_000)[8] == 1 / 256
    assert rule(ScriptedDice([1, 2, 3, 4, 5, 6, 6, 6])) == 5
