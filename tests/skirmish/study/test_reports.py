"""Whole battles, solved and sampled."""

import csv
import io
from fractions import Fraction
from functools import partial
from xml.etree import ElementTree

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blaze_away, blue, red, shoot, stepped
from skirmish.study.kit import ON_THE_LINE

import neotroops as nt
from neotroops import skirmish as sk

SURE = nt.Entity("Duellist", target=1, armor=nt.UNARMORED, weapons=[GUN])
DUEL = sk.Scenario([red(), blue()])


def winner(scenario, tactics=None, *, dice):
    return sk.play(scenario, tactics=tactics, dice=dice).outcome.winner


def outcome(scenario, *, dice):
    return sk.play(scenario, dice=dice).outcome


def by_hand(red_kills, blue_kills, turns):
    """Each turn both fire at once, and the duel goes on only if both fail."""
    neither = (1 - red_kills) * (1 - blue_kills)
    rounds = sum(neither**turn for turn in range(turns))
    wins = {"red": red_kills * (1 - blue_kills) * rounds, "blue": blue_kills * (1 - red_kills) * rounds}
    return wins | {None: 1 - sum(wins.values())}


def test_a_duel_is_solved_exactly():
    # Red hits and blue fails to save on 1/2 each. Red's armor +1 fails only if both of its dice do.
    scenario = sk.Scenario([red(GUARD.updated(armor=nt.Armor(save=1))), blue()], max_turns=12)
    assert dict(nt.odds(partial(winner, scenario, blaze_away))) == by_hand(Fraction(1, 4), Fraction(1, 8), 12)


def test_a_duel_is_solved_under_the_shipped_tactics_too():
    # Both aim, and hit unless both dice fail: 3/4, times 1/2 for the save.
    scenario = DUEL.updated(max_turns=5)
    assert dict(nt.odds(partial(winner, scenario))) == by_hand(Fraction(3, 8), Fraction(3, 8), 5)


def test_two_who_surely_kill_each_other_draw():
    solved = nt.odds(partial(outcome, sk.Scenario([red(SURE), blue(SURE)])))
    assert dict(solved) == {sk.Outcome(None, "no side left in action", 1, ()): 1}


def test_swapping_the_sides_mirrors_the_odds():
    strong, weak = armed("smg", max_hit_points=2, enhanced=True), armed(GUN, cloak=True)
    first, second = (
        nt.odds(partial(winner, sk.Scenario([red(one, (-15, 0)), blue(other, (15, 0))], max_turns=3)))
        for one, other in ((strong, weak), (weak, strong))
    )
    assert (first["red"], first["blue"], first[None]) == (second["blue"], second["red"], second[None])
    assert 0 < first["red"] != first["blue"] > 0


def test_a_report_agrees_with_the_exact_odds():
    report = sk.report(DUEL, trials=600, seed=1, tactics=blaze_away)
    # A turn ends the duel on 7/16: 3/16 for each side, and 1/16 for a draw.
    for side, chance in (("red", 3 / 7), ("blue", 3 / 7), (None, 1 / 7)):
        assert report.winners[side] == pytest.approx(chance, abs=0.06)
    assert report.turns.mean() == pytest.approx(16 / 7, abs=0.25)
    assert report.mean_losses("RED") == report.losses["r"][True] == 1 - report.winners["red"]
    assert report.endings[None, "no side left in action"] == report.winners[None]


def test_a_report_from_the_middle_of_a_battle():
    tough = sk.Scenario([red(GUARD.updated(max_hit_points=2)), blue(GUARD.updated(max_hit_points=2))], max_turns=2)
    # Red hits and blue fails to save, so red alone can win on the one turn that is left: on 1/4.
    battle = stepped(sk.start(tough), shoot(), faces=[6, 1])
    report = sk.report(battle, trials=300, seed=1, tactics=blaze_away)
    assert report.winners["red"] == pytest.approx(1 / 4, abs=0.06) and report.winners["blue"] == 0
    assert (report.from_turn, set(report.turns)) == (1, {2}) and "Skirmish, after turn 1" in str(report)
    won = report.winners.dice_for(report.winners.find(lambda side: side == "red"))
    assert dict(sk.report(sk.play(battle, tactics=blaze_away, dice=won), trials=3).winners) == {"red": 1}


def test_a_report_from_a_paused_turn_keeps_its_orders():
    turn = sk.declare(sk.start(sk.Scenario([red(SURE), blue(SURE)])), [shoot()])
    assert dict(sk.report(turn, trials=5).winners) == {"red": 1}
    assert sk.compare({"before": turn.battle, "now": turn}, trials=5).difference("now", "before", side="red").value == 1


def test_a_paused_turn_needs_the_tactics_that_declared_it():
    own = {"R": blaze_away}
    turn = sk.declare(begun(red(SURE.updated(enhanced=True)), blue(SURE)), tactics=own)
    with pytest.raises(nt.InvalidValueError, match="give the same `tactics` again"):
        sk.records(turn)
    assert dict(sk.compare({"now": (turn, own)}, trials=2).reports["now"].winners) == {"red": 1}


def test_a_mission_that_cannot_be_done_is_counted_with_its_reason():
    zones = {"gate": sk.Zone((0, 50), 2), "pad": sk.Zone((0, 0), 2)}
    mission = [sk.Objective("red", "reach", "gate"), sk.Objective("red", "extract", "pad", count=2)]
    scenario = DUEL.updated(zones=zones, objectives=mission)
    (ending,) = sk.report(scenario, trials=3).to_dict()["endings"]
    assert (ending["winner"], ending["ending"], ending["count"]) == ("blue", "objective out of reach", 3)
    assert "red did not reach gate, and cannot extract" in ending["reason"]


def test_records_are_the_trials_of_a_report():
    import pandas

    frame = pandas.DataFrame(sk.records(DUEL, trials=40, seed=3, tactics=blaze_away))
    report = sk.report(DUEL, trials=40, seed=3, tactics=blaze_away)
    assert list(frame.trial) == list(range(40)) and frame.turns.value_counts().to_dict() == report.turns.counts
    assert (frame.winner == "red").sum() == report.winners.counts["red"]
    assert frame["blue lost"].sum() == (~frame["B in action"]).sum() == report.losses["B"].counts[True]


def test_a_record_is_flat_and_comes_when_it_is_asked_for():
    assert next(sk.records(massacre(), trials=10**12, seed=5)) == {
        "trial": 0,
        "seed": 5,
        "winner": "red",
        "ending": "last side in action",
        "reason": "last side in action",
        "turns": 1,
        "red lost": 0,
        "blue lost": 1,
        "R in action": True,
        "R hit points": 1,
        "B in action": False,
        "B hit points": 0,
    }


def test_tactics_that_raise_stop_iteration_do_not_end_a_study_quietly():
    def exhausted(view, unit):
        return next(iter(()))

    with pytest.raises(StopIteration, match="in trial 0 of seed 1"):
        sk.report(DUEL, seed=1, tactics=exhausted)
    with pytest.raises(RuntimeError, match="StopIteration") as caught:
        list(sk.records(DUEL, seed=1, tactics=exhausted))
    cause = caught.value.__cause__
    assert (type(caught.value), type(cause), cause.__notes__) == (RuntimeError, StopIteration, ["in trial 0 of seed 1"])


def test_each_trial_rolls_its_own_starting_places():
    scenario = ON_THE_LINE.updated(spread=2)
    report = sk.report(scenario, trials=200, seed=1)
    # Of the 49 places of a spread, 9 lie on the line and 20 east of it.
    assert report.winners["red"] == report.objectives[0][True] == pytest.approx(29 / 49, abs=0.1)
    replays = [winner(scenario, dice=report.winners.dice_for(trial)) for trial in range(30)]
    assert replays == [record["winner"] for record in sk.records(scenario, trials=30, seed=1)]
    # Variants start in the same places, so these two never end differently.
    twins = sk.compare({"one": scenario, "other": scenario.updated(name="Other")}, trials=200, seed=1)
    assert twins.difference("one", "other", side="red").interval == pytest.approx((0, 0), abs=0.02)


def test_triggers_and_objectives_are_counted():
    # Red wins on turn 2. By then a roll of 4 has had two chances, and turn 3 never comes.
    objectives = [
        sk.Objective("red", "reach", "far", optional=True, name="loot"),
        sk.Objective("red", "survive", turns=2),
    ]
    whens = {"coin": {"roll": 4}, "late": {"turn": 3}}
    triggers = [sk.Trigger(name, when=when, do=[{"say": "Now."}]) for name, when in whens.items()]
    scenario = ON_THE_LINE.updated(
        zones={"far": sk.Zone((9, 9), 1)}, objectives=objectives, triggers=triggers, max_turns=5
    )
    report = sk.report(scenario, trials=200, seed=1)
    assert [it[True] for it in report.objectives] == [0, 1] and report.triggers["LATE"][True] == 0
    assert report.triggers["coin"][True] == pytest.approx(3 / 4, abs=0.1)
    lines = [" ".join(line.split()[:5]) for line in str(report).splitlines()]
    assert {"loot red 0.00% 0.00% to", "survive 2 turns red 100.00%"} <= set(lines)
    assert "fired,,late,0," in report.render("csv")
    records = list(sk.records(scenario, trials=200, seed=1))
    assert sum(it["coin fired"] for it in records) == report.triggers["coin"].counts[True]
    assert {(it["objective 1 met"], it["objective 2 met"]) for it in records} == {(False, True)}


def test_notebooks_show_tables_in_which_names_stay_text():
    name = "<img src=x onerror=alert(1)> & co"
    scenario = massacre(name).updated(name=name)
    for study, tables in ((sk.report(scenario, trials=2), 4), (sk.compare({name: scenario}, trials=2), 1)):
        page = ElementTree.fromstring(f"<div>{study._repr_html_()}</div>")
        cells = ["".join(cell.itertext()) for cell in page.iter("td")]
        assert len(list(page.iter("table"))) == tables and not list(page.iter("img"))
        assert name in cells and "100.00%" in cells


def test_dice_for_replays_any_trial():
    scenario = DUEL
    report = sk.report(scenario, trials=21, seed=5)
    replays = [outcome(scenario, dice=report.winners.dice_for(trial)) for trial in range(21)]
    assert {turn: sum(it.turn == turn for it in replays) for turn in report.turns} == report.turns.counts
    for ending in report.to_dict()["endings"]:
        assert replays[ending["first_trial"]].reason == ending["reason"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["checkpoint", "lab-raid", "ed-hunt"])
def test_no_shipped_scenario_is_a_foregone_conclusion(name):
    assert 0.2 <= sk.report(sk.load_scenario(name), trials=40, seed=1).winners["varans"] <= 0.9


def massacre(name="R"):
    return sk.Scenario([red(SURE, name=name), blue(SURE.updated(weapons=[], move=0))], name="Massacre")


def test_a_report_as_text():
    # With all of 4 trials, Wilson's lower bound is 4 / (4 + 1.96²) = 51.01%.
    lines = [" ".join(line.split()) for line in str(sk.report(massacre(), trials=4, seed=0)).splitlines()]
    assert "Massacre 4 0 1 1 1" in lines
    assert any(line.startswith("red last side in action 100") and "51.0" in line for line in lines)
    assert any(line.startswith("B blue 100") for line in lines)


def test_loadouts_are_compared_on_one_seed():
    loadouts = {"armed": massacre(), "unarmed": massacre().with_units({"R": POST}).updated(max_turns=3)}
    comparison = sk.compare(loadouts, trials=4)
    assert len({report.winners.seed for report in comparison.reports.values()}) == 1
    rows = csv.DictReader(io.StringIO(comparison.render("csv")))
    figures = [[row[key] for key in ("loadout", "red wins", "mean turns", "blue lost")] for row in rows]
    assert figures == [["armed", "1", "1", "1"], ["unarmed", "0", "3", "0"]]


def test_names_stay_text_in_tables():
    scenario = massacre("=1+1")
    for table in (sk.report(scenario, trials=1), sk.compare({"=1+1": scenario}, trials=1)):
        cells = [cell for row in csv.reader(io.StringIO(table.render("csv"))) for cell in row]
        assert "'=1+1" in cells and "=1+1" not in cells
    assert "&lt;script&gt;" in sk.report(massacre("<script>"), trials=1).render("markdown")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sk.report(DUEL, trials=0), "trials: must be a whole number of 1 or more"),
        (lambda: sk.report("checkpoint"), "must be a Scenario"),
        (lambda: sk.records(DUEL, trials=0), "trials: must be a whole number of 1 or more"),
        (lambda: sk.records(DUEL, executor=4), "executor: must be"),
        (lambda: sk.compare({}), "one or more scenarios"),
        (lambda: sk.compare({"a": DUEL, "A": DUEL}, trials=10**9), "is given twice"),
        (lambda: sk.report(DUEL, trials=1).render("pdf"), "unknown format 'pdf'"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        call()
