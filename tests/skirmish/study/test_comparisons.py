"""Variants side by side."""

import csv
import io
import json
import math
from itertools import product

import pytest
from skirmish.kit import GUARD, POST, blaze_away, blue, red

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish.study.difference import paired, unpaired

# Red's one shot kills on 1/4, or on 3/8 if it aims.
SHOT = sk.Scenario([red(), blue(GUARD.updated(weapons=[], move=0))], max_turns=1, winner_on_timeout="blue")


def aim(view, unit):
    return sk.Order(unit.name, "aim", weapon="gun", target="B")


def wait(view, unit):
    return None


@pytest.fixture(scope="module")
def styles():
    variants = {"aimed": (SHOT, {"red": aim}), "snap": SHOT, "idle": (SHOT, wait)}
    return sk.compare(variants, trials=400, seed=1, tactics={"R": blaze_away, "blue": wait})


def test_variants_may_differ_in_tactics(styles):
    rates = [float(report.winners["red"]) for report in styles.reports.values()]
    assert rates == pytest.approx([3 / 8, 1 / 4, 0], abs=0.06) and rates[2] == 0


def test_a_difference_is_the_first_less_the_second(styles):
    gain = styles.difference("Aimed", "snap", side="RED")
    aimed, snap = (styles.reports[name].winners["red"] for name in ("aimed", "snap"))
    assert gain.value == pytest.approx(aimed - snap) and 0 < gain.interval[0] < 1 / 8 < gain.interval[1]
    for mirrored in styles.difference("snap", "aimed", side="red"), styles.difference("aimed", "snap", side="blue"):
        assert (-mirrored.value, -mirrored.interval[1]) == pytest.approx((gain.value, gain.interval[0]))
    assert styles.difference("aimed", "snap", side=None).value == 0


def test_trials_on_the_same_dice_are_paired():
    twins = sk.compare({"a": SHOT, "b": SHOT}, trials=50, seed=1, tactics={"red": blaze_away})
    # With no trial that differs, the score interval reaches z² / (n + z²) to either side.
    assert twins.difference("a", "b", side="red").interval == pytest.approx((-0.07135, 0.07135), abs=1e-5)
    assert str(twins.difference("a", "b", side="red")) == "+0.0 points (95% interval -7.1 to +7.1)"
    assert sk.Comparison(twins.reports).difference("a", "b", side="red").interval[1] > 0.14


@pytest.mark.parametrize(("gains", "losses"), [(0.3, 0.1), (0.02, 0), (0.45, 0.45), (0.01, 0.01), (0.9, 0.02)])
def test_the_paired_interval_holds_the_truth(gains, losses):
    trials, held = 40, 0
    for gained, lost in product(range(trials + 1), repeat=2):
        if (rest := trials - gained - lost) >= 0:
            ways = math.comb(trials, gained) * math.comb(trials - gained, lost)
            if (chance := ways * gains**gained * losses**lost * (1 - gains - losses) ** rest) > 1e-6:
                low, high = paired(gained, lost, trials).interval
                held += chance * (low <= gains - losses <= high)
    assert held >= 0.94


def test_the_unpaired_interval_by_hand():
    # Below, the root of 0.3² + 0.4²; above, of 0.05² + 0.12².
    assert unpaired(0.6, (0.3, 0.65), 0.2, (0.08, 0.6)).interval == pytest.approx((-0.1, 0.53))


def test_variants_may_differ_in_rules():
    scenario = SHOT.with_units({"R": GUARD.updated(weapons=[nt.STANDARD.weapons["assault rifle"]])})
    short = nt.STANDARD.updated(weapons={"assault rifle": {"range": 1}})
    variants = {"standard": scenario, "short": scenario.updated(rules=short)}
    comparison = sk.compare(variants, trials=30, seed=1)
    assert comparison.reports["short"].winners["red"] == 0
    assert comparison.difference("standard", "short", side="red").interval[0] > 0


def test_variants_may_be_positions_in_a_battle():
    lost = sk.step(sk.start(SHOT), [], dice=nt.Dice(1))
    data = sk.compare({"before": SHOT, "after": lost}, trials=3, seed=1).to_dict()
    assert json.loads(json.dumps(data)) == data
    assert [(name, it["from_turn"]) for name, it in data.items()] == [("before", 0), ("after", 1)]
    assert [it["count"] for it in data["after"]["winners"]] == [0, 3, 0]


def test_every_column_of_the_csv_has_its_own_header(styles):
    header, *rows = csv.reader(io.StringIO(styles.render("csv")))
    wins = [f"{side} wins{end}" for side in ("red", "blue") for end in ("", " low", " high")]
    assert header == ["loadout", *wins, "mean turns", "red lost", "blue lost"]
    # Wilson's bound for none of 400 is 1.96² / (400 + 1.96²).
    assert list(map(float, rows[2][1:])) == pytest.approx([0, 0, 0.00951, 1, 0.99049, 1, 1, 0, 0], abs=1e-5)


def test_variants_may_have_other_sides():
    other = SHOT.updated(units=[red(), sk.Unit("G", "green", POST, (9, 0))], winner_on_timeout="green")
    comparison = sk.compare({"blue": SHOT, "green": other}, trials=5, tactics=wait)
    assert [comparison.difference("blue", "green", side=side).value for side in ("blue", "green")] == [1, -1]
    assert len(str(comparison).splitlines()) == 4


def test_a_plot_has_each_rate_with_its_interval(styles):
    from matplotlib.figure import Figure

    axes = styles.plot(Figure().subplots())
    assert [label.get_text() for label in axes.get_yticklabels()] == ["aimed", "snap", "idle"]
    assert [label.get_text() for label in axes.get_legend().get_texts()] == ["red", "blue"]
    for side, (dots, _, (bars,)) in zip(("red", "blue"), axes.containers, strict=True):
        winners = [report.winners for report in styles.reports.values()]
        assert list(dots.get_xdata()) == [float(it[side]) for it in winners]
        assert [tuple(bar[:, 0]) for bar in bars.get_segments()] == [pytest.approx(it.interval(side)) for it in winners]
    assert len(styles.plot(Figure().subplots(), side="Red").containers) == 1


def test_a_plot_shows_names_as_they_are():
    from matplotlib.figure import Figure

    scenario = sk.Scenario([sk.Unit("A", "_$\\x$", POST, (0, 0)), blue(POST)], max_turns=1)
    axes = sk.compare({"$\\nothing$": scenario}, trials=1).plot(Figure().subplots())
    axes.figure.savefig(io.BytesIO(), format="svg")
    assert len(axes.get_legend().get_texts()) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.difference("aimd", "snap", side="red"), "did you mean 'aimed'"),
        (lambda it: it.difference("aimed", "snap", side="green"), "unknown side 'green'"),
        (lambda it: it.plot(side="green"), "unknown side 'green'"),
        (lambda it: sk.compare({"a": SHOT, "b": (SHOT, "hold")}, trials=10**9), "tactics: must be a function"),
        (lambda it: sk.compare({"a": SHOT, "b": (SHOT, {"green": wait})}, trials=10**9), "'green'"),
        (
            lambda it: sk.compare({"a": SHOT, "b": nt.STANDARD}, trials=10**9),
            "b: must be a Scenario, a Battle or a Turn",
        ),
    ],
)
def test_bad_arguments(styles, call, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        call(styles)
