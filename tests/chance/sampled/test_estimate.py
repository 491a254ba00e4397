"""`estimate`: its door, what it returns, and how far its intervals can be trusted."""

import itertools
import math
import pickle
import random
import re
from fractions import Fraction as F
from xml.etree import ElementTree

import pytest
from chance.samples import FrozenError, d6, frozen_error, mostly_settled, never_settled, skirmish, stops

from neotroops.chance import Dice, Estimate, estimate, odds, simulate
from neotroops.chance.sampled.estimation import estimated
from neotroops.common.errors import InvalidValueError, LimitError, OddsError

# A sum of 12 dice, listed die by die, is past any budget. As one request it is the oracle.
TWELVE = odds(lambda dice: dice.total(12))
HIGH = TWELVE.probability(lambda total: total > 45)
SAMPLED = pytest.mark.parametrize(("rule", "share"), [(never_settled, 1), (mostly_settled, F(1, 6))])


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def runs(found):
    return found._passes.number * found._passes.size


def half(interval):
    return (interval[1] - interval[0]) / 2


def test_a_cheap_question_is_exact():
    found = estimate(skirmish, seed=3)
    assert (found.exact, found.seed, dict(found)) == (True, 3, dict(odds(skirmish)))
    die = estimate(d6)
    assert (die.interval(2), die.interval(7), die.interval(lambda face: face > 3)) == ((1 / 6,) * 2, (0, 0), (0.5, 0.5))
    assert die.mean_interval() == (3.5, 3.5)
    assert die.map(lambda face: face % 2).exact
    assert str(die) == f"{odds(d6)}\n(exact)"


def test_a_narrower_width_tries_harder_to_be_exact():
    def rule(dice):
        return max(dice.roll(4))

    assert not estimate(rule, within=0.05).exact
    assert estimate(rule, within=0.005, seed=1)[1] == F(1, 6**4)


@SAMPLED
def test_every_interval_is_as_narrow_as_asked_and_near_the_truth(rule, share):
    found = estimate(rule, within=0.01, seed=1)
    assert not found.exact
    assert sum(found.values()) == 1
    for total in range(12, 73):
        assert half(found.interval(total)) <= 0.01
        assert abs(found[total] - share * TWELVE[total]) < 0.015
    assert holds(found.interval(lambda total: total > 45), share * HIGH)
    assert 0.003 < max(half(found.interval(least.__le__)) for least in range(12, 73)) < 0.0105
    assert holds(found.mean_interval(), 42 * share)
    assert half(found.mean_interval()) < 0.3


def test_with_few_outcomes_every_condition_is_as_narrow_as_asked():
    found = estimate(lambda dice: mostly_settled(dice) % 6, within=0.006, seed=1)
    widths = [
        half(found.interval(some.__contains__)) for size in (1, 2, 3) for some in itertools.combinations(found, size)
    ]
    assert 0.004 < max(widths) <= 0.006


def test_plain_runs_have_the_textbook_intervals():
    found = estimate(never_settled, within=0.02, seed=1)
    # Two standard errors of 2,500 runs; 12 dice have a variance of 35.
    assert half(found.mean_interval()) == pytest.approx(math.hypot(2 * (35 / 2_500) ** 0.5, 40 * 4 / 2_500), rel=0.08)
    assert half(found.interval(lambda total: total > 45)) == pytest.approx(
        2 * (HIGH * (1 - HIGH) / 2_500) ** 0.5, rel=0.06
    )
    assert found.interval(12) == (0, pytest.approx(4 / 2_500, rel=0.06))
    assert 2_400 < runs(found) < 2_650


def test_settled_weight_saves_runs():
    found = estimate(lambda dice: mostly_settled(dice) > 41, within=0.004, seed=1)
    # Plain runs would be 4 p (1 - p) / 0.004 ** 2 = 20,000.
    # Here five runs in six are settled at once, and never made.
    assert runs(found) / 6 < 3_000
    assert not found._passes.plain


@pytest.mark.slow
@SAMPLED
def test_intervals_hold_about_95_times_in_100(rule, share):
    found = [estimated(rule, 0.05, seed, budget=0) for seed in range(60)]
    assert sum(holds(each.interval(lambda total: total > 45), share * HIGH) for each in found) >= 54
    assert sum(holds(each.mean_interval(), 42 * share) for each in found) >= 54
    assert all(holds(each.interval(70), share * TWELVE[70]) for each in found)


@SAMPLED
def test_a_seed_repeats_it_and_a_drawn_one_is_kept(rule, share):
    found = estimate(rule, within=0.1)
    assert str(estimate(rule, within=0.1, seed=found.seed)) == str(found)
    assert len({estimate(rule, within=0.1, seed=seed).mean() for seed in (1, -1, "1")}) == 3


@SAMPLED
def test_it_maps_and_pickles_with_its_intervals(rule, share):
    found = estimate(rule, within=0.05, seed=1)
    high = pickle.loads(pickle.dumps(found.map(lambda total: total > 45)))
    assert (type(high), high.exact, high.seed, high[True]) == (Estimate, False, 1, found.probability((45).__lt__))
    assert high.interval(True) == high.mean_interval() == pytest.approx(found.interval((45).__lt__))
    assert high.interval(False) == pytest.approx([1 - end for end in reversed(high.interval(True))])
    assert found.map(lambda total: 10**9 - 2 * total).mean_interval() == pytest.approx(
        [10**9 - 2 * end for end in reversed(found.mean_interval())], abs=1e-4
    )


def test_runs_that_all_agree_claim_no_certainty():
    found = estimate(lambda dice: 5 if never_settled(dice) < 72 else 6, within=0.01, seed=1)
    assert (dict(found), found.exact) == ({5: 1}, False)
    assert found.interval(5) == (pytest.approx(0.99, abs=0.001), 1)
    assert found.mean_interval() == pytest.approx((4.99, 5.01), abs=0.001)


def test_it_prints_and_shows_its_intervals():
    found = estimate(lambda dice: "<b>" if never_settled(dice) > 45 else "low", within=0.05, seed="a")
    low, high = found.interval("<b>")
    chance, ends = f"{float(found['<b>']):.2%}", f"{math.floor(low * 1e4) / 100:.2f}-{math.ceil(high * 1e4) / 100:.2f}%"
    first, second, last = str(found).splitlines()
    assert re.fullmatch(rf"<b>   {chance}   \({ends}\)  #+", first)
    assert (second.count("#"), last) == (40, "(estimated, with 95% intervals; seed 'a')")
    assert repr(found).startswith(f"<Estimate '<b>': {chance}")
    table = ElementTree.fromstring(found._repr_html_())
    rows = [[cell.text for cell in row] for row in table.iter("tr")]
    assert rows[:2] == [["Outcome", "Chance", "95% interval", None], ["<b>", chance, ends, "▮" * first.count("#")]]
    assert table.find("caption").text == last[1:-1]


@pytest.mark.parametrize("kind", [int, str])
def test_a_plot_has_the_intervals_as_whiskers(kind):
    from matplotlib.figure import Figure

    found = estimate(lambda dice: kind(never_settled(dice) // 45), within=0.1, seed=1)
    (whiskers,) = found.plot(Figure().subplots()).collections
    assert [tuple(line[:, 1]) for line in whiskers.get_segments()] == [
        pytest.approx(found.interval(it)) for it in found
    ]


def explodes(dice):
    return 1 + explodes(dice) if dice.total() == 1 else 0


def rerolls(dice):
    while (face := dice.total()) == 1:
        pass
    return face


def counts_sixes(dice):
    return dice.until(lambda state, dice: (state[0] + 1, dice.total() < 6), (0, False), lambda state: state[1])[0]


@pytest.mark.parametrize(("rule", "mean"), [(explodes, 0.2), (rerolls, 4), (counts_sixes, 1.2)])
def test_what_odds_finds_endless_is_estimated(rule, mean):
    with pytest.raises((LimitError, OddsError), match="`estimate`"):
        odds(rule, budget=50_000)
    assert holds(estimate(rule, within=0.02, seed=1).mean_interval(), mean)


@pytest.mark.parametrize("within", [0, -0.1, math.nan, math.inf, 1e-7, 0.6, 5, "0.1", True, None])
def test_a_bad_width_is_refused_before_any_run(within):
    with pytest.raises(InvalidValueError, match=f"^within: must be a number from 0.000001 to 0.5, not {within!r}$"):
        estimate(pytest.fail, within=within)


@pytest.mark.parametrize("options", [{"seed": 1.5}, {"progress": 1}, {"executor": 4}, {"fn": 3}])
def test_other_bad_options(options):
    with pytest.raises(InvalidValueError, match=f"^{next(iter(options))}: must be"):
        estimate(**{"fn": d6} | options)


def test_bad_questions():
    found = estimate(never_settled, within=0.5)
    with pytest.raises(InvalidValueError, match="the outcomes are like"):
        found.interval(True)
    with pytest.raises(InvalidValueError, match="has no mean"):
        found.map(str).mean_interval()
    with pytest.raises(InvalidValueError, match="not built directly"):
        Estimate({1: 1})


@pytest.mark.parametrize(("rule", "error"), [(stops, StopIteration), (frozen_error, FrozenError)])
def test_any_error_is_raised_as_itself(rule, error):
    for asked in (rule, lambda dice: never_settled(dice) and rule(dice)):
        with pytest.raises(error):
            estimate(asked, progress=True)


def test_a_rules_own_limit_is_not_taken_for_the_budget():
    with pytest.raises(LimitError, match="10,000 dice at most") as caught:
        estimate(lambda dice: dice.roll(10_001), seed=4)
    assert not hasattr(caught.value, "__notes__")
    with pytest.raises(LimitError, match="10,000 dice at most") as caught:
        estimate(lambda dice: never_settled(dice) and dice.roll(10_001), seed=4)
    assert caught.value.__notes__ == ["in an estimate with seed 4"]


def test_the_guards_hold_past_the_budget():
    with pytest.raises(OddsError, match="must be pure"):
        estimate(lambda dice: (never_settled(dice), random.random()))
    with pytest.raises(OddsError, match="rolled other dice"):
        estimate(lambda dice: never_settled(dice) + Dice(1).total())
    for inner in (simulate, estimate):
        with pytest.raises(OddsError, match="rolled other dice"):
            estimate(lambda dice, inner=inner: never_settled(dice) + inner(d6).mean())
    assert estimate(lambda dice: never_settled(dice) and odds(d6).mean(), within=0.2)[3.5] == 1


def test_equal_outcomes_of_two_types_clash_across_passes():
    runs = itertools.count()
    with pytest.raises(OddsError, match="different types"):
        estimated(lambda dice: never_settled(dice) and (True if next(runs) < 40 else 1), 0.02, 1, budget=0)


@pytest.mark.parametrize("rule", [d6, never_settled])
def test_progress_goes_to_standard_error(capsys, rule):
    estimate(rule, within=0.1)
    assert capsys.readouterr() == ("", "")
    estimate(rule, within=0.05, progress=True)
    out, err = capsys.readouterr()
    assert (out, "100/100" in err.split("\r")[-1]) == ("", True)


def test_progress_rises_by_steps_to_a_hundred():
    steps = []
    estimated(never_settled, 0.02, 1, budget=0, advance=steps.append)
    assert (sum(steps), min(steps) >= 0, max(steps) < 25) == (100, True, True)
