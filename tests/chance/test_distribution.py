"""Reading, printing and plotting a distribution."""

import pickle
import re
import sys
from fractions import Fraction as F
from xml.etree import ElementTree

import numpy as np
import pytest
from chance.samples import WOUNDS, d6, heads, two_d6

from neotroops.chance import Distribution, Simulation, Table, odds, simulate
from neotroops.common.errors import InvalidValueError, NeoTroopsError

TWO_D6 = odds(two_d6)


def of(*results):
    """A distribution with these equally likely results."""
    return odds(lambda dice: dice.pick(Table(dict(enumerate(results, 1)), sides=len(results))))


def test_it_reads_like_a_mapping():
    assert (len(TWO_D6), TWO_D6[7], TWO_D6[7.0], TWO_D6[13], TWO_D6["seven"]) == (11, F(1, 6), F(1, 6), 0, 0)
    assert (7 in TWO_D6, 13 in TWO_D6) == (True, False)
    assert pickle.loads(pickle.dumps(TWO_D6)) == dict(TWO_D6)
    with pytest.raises(TypeError):
        TWO_D6[7] = 1


def test_outcomes_come_sorted_or_else_likeliest_first():
    assert list(of(3, 1, 1, 2).items()) == [(1, F(1, 2)), (2, F(1, 4)), (3, F(1, 4))]
    mixed = of("a", None, 1, 1, 1, None)
    assert (list(mixed), list(mixed.values())) == ([1, None, "a"], [F(1, 2), F(1, 3), F(1, 6)])


def test_probability_mean_and_map():
    assert TWO_D6.probability(lambda total: total >= 10) == F(1, 6)
    assert TWO_D6.probability(lambda total: total > 12) == 0
    assert (TWO_D6.mean(), odds(heads).mean(), of(F(1, 3), 0.5, 0.5).mean()) == (7, F(1, 2), F(4, 9))
    assert of(10**400, 0).mean() == 10**400 // 2
    assert TWO_D6.map(lambda total: total % 3 == 0) == {False: F(2, 3), True: F(1, 3)}


def test_truth_values_and_numbers_are_not_confused():
    with pytest.raises(InvalidValueError, match="^the outcomes are like 1, not like True; ask a question with"):
        odds(d6)[True]
    for distribution, asked in [
        (TWO_D6, False),
        (odds(heads), 1),
        (of(True), 0),
        (of(False, 5), 0),
        (of(None, 2), True),
    ]:
        with pytest.raises(InvalidValueError, match="the outcomes are like"):
            distribution[asked]
    assert of(True)[False] == of(None)[True] == of(None)[1] == of(None, True)[False] == of(False, 5)[6] == 0
    assert of(False, 5)[False] == F(1, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TWO_D6[[7]], "[7] cannot be an outcome: it is not hashable"),
        (lambda: TWO_D6.probability(7), "a condition is a function of the outcome, not 7"),
        (lambda: TWO_D6.map(7), "`map` takes a function of the outcome, not 7"),
        (lambda: of("a").mean(), "'a' has no mean; `map` the outcomes to finite numbers first"),
        (lambda: of(-float("inf")).mean(), "-inf has no mean"),
        (lambda: Distribution({1: 1}), "a Distribution is not built directly"),
        (Simulation, "a Simulation is not built directly"),
    ],
)
def test_bad_questions(call, message):
    with pytest.raises(InvalidValueError, match=f"^{re.escape(message)}"):
        call()


def test_map_refuses_what_odds_would():
    with pytest.raises(NeoTroopsError, match="cannot be an outcome: a list"):
        TWO_D6.map(lambda total: [total])
    with pytest.raises(NeoTroopsError, match="different types"):
        TWO_D6.map(lambda total: total > 7 or 1)


def test_it_prints_as_a_table_with_bars():
    assert str(odds(lambda dice: dice.pick(WOUNDS))).splitlines() == [
        "critical   16.67%  " + "#" * 10,
        "hit        66.67%  " + "#" * 40,
        "miss       16.67%  " + "#" * 10,
    ]


def test_printing_never_rounds_to_impossible_or_certain():
    assert repr(odds(lambda dice: dice.count_at_least(500, 6) == 500)) == "<Distribution False: >99.99%, True: <0.01%>"
    assert str(odds(lambda dice: dice.count_at_least(9, 6) == 9)).endswith("\nTrue    <0.01%")
    assert repr(of("a")) == "<Distribution 'a': 100.00%>"


def test_long_things_are_cut_short():
    assert str(of("two\n lines")).startswith("two lines  100.00%")
    assert str(of("x" * 100)).startswith("x" * 100 + "  100.00%")
    assert str(of("x" * 101)).startswith("x" * 97 + "...  100.00%")
    assert repr(of(*range(12))).endswith("11: 8.33%>")
    assert repr(of(*range(13))).endswith("11: 7.69%, ...>")


@pytest.fixture
def pyplot():
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot

    yield pyplot
    pyplot.close("all")


def test_numbers_are_plotted_at_their_places(pyplot):
    axes = of(2, 4, 4, 4).plot()
    assert [(bar.get_center()[0], bar.get_height()) for bar in axes.patches] == [(2, 0.25), (4, 0.75)]
    assert all(tick == int(tick) for tick in axes.get_xticks())
    assert axes.get_ylabel() == "chance"
    assert axes.yaxis.get_major_formatter()(0.5) == "50%"


@pytest.mark.parametrize("outcome", [0, 2, -3, np.int64(2)])
def test_a_certain_outcome_has_whole_ticks(pyplot, outcome):
    axes = odds(lambda dice: outcome).plot()
    low, high = axes.get_xlim()
    assert [tick for tick in axes.get_xticks() if low <= tick <= high] == [outcome]


def test_other_outcomes_are_plotted_under_their_names(pyplot):
    axes = pyplot.subplots()[1]
    assert of("$\\x$", "b", "b", "b").plot(axes) is axes
    axes.figure.canvas.draw()
    assert [bar.get_height() for bar in axes.patches] == [0.25, 0.75]
    assert [(label.get_text(), label.get_rotation()) for label in axes.get_xticklabels()] == [(r"\$\x\$", 0), ("b", 0)]
    assert of("a" * 30, "b" * 31).plot().get_xticklabels()[0].get_rotation() == 90


def test_plotting_without_matplotlib_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(NeoTroopsError, match=r"^plot\(\) needs Matplotlib: install neotroops with its `plot` extra$"):
        TWO_D6.plot()


def test_a_notebook_shows_a_table_with_outcomes_as_text():
    table = ElementTree.fromstring(of("<b>", "a & b", "a & b")._repr_html_())
    rows = [[cell.text for cell in row] for row in table.iter("tr")]
    assert rows == [["Outcome", "Chance", None], ["<b>", "33.33%", "▮" * 20], ["a & b", "66.67%", "▮" * 40]]
    assert table.find("caption") is None


@pytest.mark.parametrize(("sides", "caption"), [(200, ""), (201, "the first 200 of 201 outcomes; ")])
def test_a_notebook_shows_only_so_many_rows(sides, caption):
    table = ElementTree.fromstring(simulate(lambda dice: dice.total(1, sides), trials=2_500, seed="<")._repr_html_())
    assert (len(table.find("tbody")), table.find("caption").text) == (200, f"{caption}2,500 trials, seed '<'")
