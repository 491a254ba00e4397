"""The start of a rule is run once for all the branches that part after it."""

from fractions import Fraction as F
from itertools import product

import pytest

from neotroops.chance import ScriptedDice, odds
from neotroops.common.errors import OddsError


def start(bonus, dice):
    if bonus is True:
        raise ValueError
    return dice.total(1, 2) + bonus


def retraced(dice, rule, bonus):
    return dice._retrace(rule, (bonus,))


def test_real_dice_simply_run_it():
    assert retraced(ScriptedDice([2]), start, 10) == 12


def test_it_is_skipped_on_later_branches():
    runs = []

    def counted(bonus, dice):
        runs.append(bonus)
        return start(bonus, dice)

    found = odds(lambda dice: (retraced(dice, counted, 10), dice.total(1, 20)))
    assert dict(found) == dict.fromkeys(product((11, 12), range(1, 21)), F(1, 40))
    # Once for each of its two results, and once for each of the two paths that are rerun.
    assert len(runs) == 4


def test_each_call_keeps_its_own_result():
    def rule(dice):
        bonus = 10 * dice.total(1, 2)
        return retraced(dice, start, bonus), retraced(dice, start, bonus), dice.total(1, 2)

    expected = [(bonus + a, bonus + b, c) for bonus in (10, 20) for a, b, c in product((1, 2), repeat=3)]
    assert dict(odds(rule)) == dict.fromkeys(expected, F(1, 16))


def test_a_refusal_is_met_on_every_branch():
    def rule(dice):
        try:
            return retraced(dice, start, True)
        except ValueError:
            return retraced(dice, start, 1), dice.total(1, 3)

    assert dict(odds(rule)) == dict.fromkeys(product((2, 3), (1, 2, 3)), F(1, 6))


def test_an_impure_start_is_still_caught():
    bonuses = iter(range(99))
    with pytest.raises(OddsError, match="pure"):
        odds(lambda dice: retraced(dice, lambda _, dice: start(next(bonuses), dice), 0) + dice.total())
