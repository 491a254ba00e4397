"""Each roller's successes against what was likely."""

import itertools
from fractions import Fraction as F
from math import comb

import pytest
from chance.samples import COIN

from neotroops.chance import Dice, Log, Luck, Modifier, RecordingDice, Roll, ScriptedDice, luck, odds
from neotroops.common.errors import InvalidValueError, LimitError


def test_a_hand_calculation():
    dice = RecordingDice(ScriptedDice([5, 6, 1, 3, 3, 2, 4, 4, 1]))
    dice.count_at_least(3, 5, who="Ada")
    dice.note("smiles", who="Cy")
    dice.total(2, who="Ada"), dice.pick(COIN, who="Cy")
    dice.count_at_least(1, 4, modifier=1, who="Bo"), dice.count_at_least(1, 2)
    # Ada scores 0, 1 or 2 in 8, 12 and 6 ways of 27. Bo fails 1 time in 4.
    assert luck(dice.log) == {
        "Ada": Luck(1, 1, 2, 100 * F(8 + 12 + 3, 27)),
        "Bo": Luck(1, F(3, 4), 1, 100 * F(5, 8)),
        "": Luck(1, F(5, 6), 0, 100 * F(1, 12)),
    }
    assert str(luck(dice.log)["Ada"]) == "2 successes in 1 test, against 1.0 expected: percentile 85.2"
    assert str(luck(dice.log)["Bo"]) == "1 success in 1 test, against 0.8 expected: percentile 62.5"
    assert luck(Log()) == {}


def four_tests(dice):
    asked = [(2, 3, 0), (1, 2, -1), (1, 2, -1), (2, 1, 1)]
    return sum(dice.count_at_least(count, target, sides=3, modifier=modifier) for count, target, modifier in asked)


def test_it_equals_a_list_of_every_roll():
    rolls = [(*faces, 1, 2, 3) for faces in itertools.product((1, 2, 3), repeat=6)]
    scores = [four_tests(ScriptedDice(faces)) for faces in rolls]
    for faces, score in list(zip(rolls, scores, strict=True))[::7]:
        dice = RecordingDice(ScriptedDice(faces))
        four_tests(dice)
        below = sum(other < score for other in scores) + F(scores.count(score), 2)
        assert luck(dice.log)[""] == Luck(4, F(sum(scores), 729), score, 100 * below / 729)


def test_many_kinds_of_test_agree_with_odds():
    def step(state, *, dice):
        index, total = state
        return index + 1, total + dice.count_at_least(1 + index % 4, 2 + index % 5, modifier=index % 7 - 3)

    dice = RecordingDice(Dice(1))
    score = dice.repeat(step, (0, 0), 30)[1]
    exact = odds(lambda dice: dice.repeat(step, (0, 0), 30)[1])
    assert luck(dice.log)[""] == Luck(
        30, exact.mean(), score, 100 * (exact.probability(score.__gt__) + exact[score] / 2)
    )


def test_a_long_log_is_exact():
    faces = Dice(1).roll(3_000)
    log = Log([Roll("", 6, [face], [face], target=4, result=int(face >= 4)) for face in faces])
    score = sum(face >= 4 for face in faces)
    ways = list(itertools.accumulate(range(score), lambda way, hits: way * (3_000 - hits) // (hits + 1), initial=1))
    assert ways[-1] == comb(3_000, score)
    assert luck(log)[""].percentile == 100 * (sum(ways) - F(ways[-1], 2)) / 2**3_000


@pytest.mark.parametrize(("faces", "modifier", "expected"), [([2, 5], -1, F(1, 4)), ([2, 5], 1, F(3, 4))])
def test_the_kept_faces_count_for_more_than_the_reasons_given(faces, modifier, expected):
    dice = RecordingDice(ScriptedDice(faces))
    dice.count_at_least(1, 4, modifier=modifier, modifiers=[Modifier(-modifier, "misleading")])
    assert luck(dice.log)[""].expected == expected


def test_too_many_dice_are_refused():
    dice = RecordingDice(Dice(1))
    dice.count_at_least(9_000, 4, modifier=1)
    with pytest.raises(
        LimitError, match="^one roller has too many dice in this log to count exactly; take a part of it$"
    ):
        luck(dice.log)


@pytest.mark.parametrize(
    "changes",
    [
        {"target": 0},
        {"target": 7, "result": 0},
        {"result": 0},
        {"faces": [7]},
        {"faces": [0], "result": 0},
        {"kept": [5, 5]},
    ],
)
def test_a_test_that_no_dice_rolled_is_refused(changes):
    with pytest.raises(InvalidValueError, match="^no dice could have rolled this test: Rolled 1d6"):
        luck(Log([Roll("", 6, [5], [5], target=4, result=1).updated(**changes)]))


def test_it_takes_a_log():
    with pytest.raises(InvalidValueError, match=r"^log: must be a Log, such as the `.log` of RecordingDice, not \[\]$"):
        luck([])


def test_a_roller_is_found_in_any_letter_case():
    dice = RecordingDice(ScriptedDice([6, 1]))
    dice.count_at_least(1, 4, who="Ada"), dice.count_at_least(1, 4, who="ADA")
    found = luck(dice.log)
    assert (list(found), found["ada"].tests, found["ada"].actual) == (["Ada"], 2, 1)
