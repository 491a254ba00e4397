"""The highest or lowest few of a pool."""

import itertools
from collections import Counter
from fractions import Fraction as F
from functools import partial

import icepool
import pytest

from neotroops.chance import Dice, RecordingDice, ScriptedDice, odds
from neotroops.common.errors import InvalidValueError, LimitError


def kept(*args, dice, **options):
    return dice.keep(*args, **options)


def test_faces_come_highest_first():
    dice = ScriptedDice([2, 6, 1, 4] * 3)
    assert [dice.keep(4, 3), dice.keep(4, 2, lowest=True), dice.keep(4, 0)] == [(6, 4, 2), (2, 1), ()]
    assert dice.keep(4, 4, lowest=True) == (6, 4, 2, 1)


def test_real_dice_keep_from_the_faces_that_they_would_roll():
    assert list(Dice(5).keep(9, 4, sides=20)) == sorted(Dice(5).roll(9, 20), reverse=True)[:4]


def test_the_log_shows_what_was_kept():
    dice = RecordingDice(ScriptedDice([2, 6, 1, 8, 3]))
    assert (dice.keep(3, 2, who="Ada", reason="luck"), dice.keep(2, 1, 8, lowest=True)) == ((6, 2), (3,))
    assert str(dice.log) == "Ada rolls 3d6 for luck: 2 6 1, keeps 6 2\nRolled 2d8: 8 3, keeps 3"


@pytest.mark.parametrize("lowest", [False, True])
@pytest.mark.parametrize(("count", "sides"), [(1, 1), (3, 1), (1, 6), (4, 6), (6, 3), (7, 2), (2, 11)])
def test_odds_equal_a_list_of_every_roll(count, sides, lowest):
    rolls = [sorted(faces, reverse=True) for faces in itertools.product(range(1, sides + 1), repeat=count)]
    for keep in range(1, count + 1):
        ways = Counter(tuple(faces[-keep:] if lowest else faces[:keep]) for faces in rolls)
        expected = {faces: F(times, len(rolls)) for faces, times in ways.items()}
        assert dict(odds(partial(kept, count, keep, sides, lowest=lowest))) == expected


@pytest.mark.parametrize(("count", "keep", "sides"), [(8, 3, 6), (12, 4, 10), (200, 2, 6)])
def test_large_pools_equal_icepool(count, keep, sides):
    theirs = icepool.d(sides).highest(count, keep)
    ours = odds(lambda dice: sum(dice.keep(count, keep, sides)), budget=20_000)
    assert dict(ours) == {total: theirs.probability(total) for total in theirs}


@pytest.mark.parametrize("pool", [(20, 10, 20), (10_000, 5_000, 2), (10_000, 10_000, 10**6), (10_000, 1, 500_000)])
def test_too_much_to_count_is_refused_at_once(pool):
    with pytest.raises(LimitError, match="work budget"):
        odds(partial(kept, *pool))


@pytest.mark.parametrize(
    ("args", "options", "message"),
    [
        ((3, 4), {}, "^keep: must be at most the 3 dice rolled, not 4$"),
        ((3, -1), {}, "^keep: must be a whole number of 0 or more, not -1$"),
        ((2.0, 1), {}, "^count: "),
        ((3, 1, 0), {}, "^sides: must be a whole number from 1 to 1,000,000, not 0$"),
        ((3, 1), {"lowest": 1}, "^lowest: must be true or false, not 1$"),
    ],
)
def test_bad_pools_use_no_die(args, options, message):
    with pytest.raises(InvalidValueError, match=message):
        ScriptedDice([]).keep(*args, **options)
