"""Playtests of sound missions, and of the same missions with one fault planted in each."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from skirmish.kit import GUARD, GUN, POST, SCIENTIST, armed, blue, red
from skirmish.study.kit import ON_THE_LINE

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish.study.findings import misspelled_sides

HACK, DOOR = sk.Objective("red", "hack", "console", target=2), sk.Door((6, -1), (6, 1))
ERRAND = sk.Scenario(
    [red(GUARD.updated(weapons=[]), computer=True)],
    zones={"console": sk.Zone((10, 0), 2), "hut": sk.Zone(corners=[(6, -4), (14, 4)], walled=True)},
    doors={"hut": DOOR},
    objectives=[HACK],
    max_turns=4,
    winner_on_timeout="red",
)
# Neither can move, so no style can do better than another.
TURRET = GUARD.updated(move=0, run=0)
DUEL = sk.Scenario(
    [red(TURRET), blue(TURRET)],
    zones={"box": sk.Zone(corners=[(20, 5), (24, 9)], walled=True)},
    max_turns=1,
    winner_on_timeout="blue",
)
DUD = nt.Weapon("Dud", range=1, hit=nt.Hit(1, 1))
DAWN = sk.Trigger("dawn", when={"turn": 2}, do=[{"say": "The sun rises."}])
UNREACHABLE = "unreachable objective", "hack console"
FAULTS = {
    "even with every door open": (ERRAND.updated(doors={}), *UNREACHABLE),
    "a locked door": (ERRAND.updated(doors={"hut": DOOR.updated(locked=True, hackable=False)}), *UNREACHABLE),
    "too far away to reach in 4 turns": (ERRAND.updated(zones={"console": sk.Zone((200, 0), 2)}), *UNREACHABLE),
    "of red was never met.": (ERRAND.updated(objectives=[HACK.updated(turns=5)]), "unmet objective", "hack console"),
    "did not hack console": (ERRAND.with_units(red()), "over at once", "Skirmish"),
    "never moved": (DUEL.with_units(blue(TURRET, (22, 7), "Lost")), "idle unit", "Lost"),
    "never arrived": (DUEL.with_units(blue(name="Late", arrives=sk.Arrival(turn=40))), "absent unit", "Late"),
    "R never used the Dud": (DUEL.with_units({"R": armed(GUN, DUD, move=0, run=0)}), "unused weapon", "Dud"),
    "spell them alike": (DUEL.with_units(sk.Unit("C", "blues", POST, (60, 0))), "misspelled side", "blues"),
    "never fired": (DUEL.updated(triggers=[DAWN]), "unfired trigger", "dawn"),
    "ran out of time": (sk.Scenario([red(POST), blue(POST)], max_turns=1), "stalemate", "Skirmish"),
}


def findings(scenario, battles_a_side=50):
    return sk.playtest(scenario, battles=battles_a_side * len(scenario.sides), seed=1).findings


def found(scenario, battles_a_side=50):
    return [(it.kind, it.subject) for it in findings(scenario, battles_a_side)]


@pytest.mark.parametrize("scenario", [ERRAND, DUEL])
def test_a_sound_mission_has_no_findings(scenario):
    assert found(scenario) == []


@pytest.mark.parametrize("words", FAULTS)
def test_a_planted_fault_is_named(words):
    scenario, kind, subject = FAULTS[words]
    (finding,) = findings(scenario)
    assert (finding.kind, finding.subject) == (kind, subject) and words in str(finding)


@pytest.mark.parametrize(
    ("usual", "odd", "alike"),
    [
        ("gang", "gangs", True),
        ("guards", "gaurds", True),
        ("north garrison", "north garison", True),
        ("team A", "team B", False),
        ("squad1", "squad2", False),
        ("north army", "south army", False),
        ("attackers", "defenders", False),
    ],
)
def test_sides_with_nearly_the_same_name(usual, odd, alike):
    units = [sk.Unit(f"U{n}", side, POST, (5 * n, 0)) for n, side in enumerate([odd, usual, usual])]
    assert [it.subject for it in misspelled_sides(sk.Scenario(units))] == [odd] * alike


def test_only_the_first_of_the_required_objectives_is_blamed():
    objectives = [sk.Objective("red", "survive", turns=turns) for turns in (5, 6)]
    objectives.append(sk.Objective("red", "survive", turns=7, optional=True, name="linger"))
    assert [subject for _, subject in found(ERRAND.updated(objectives=objectives, max_turns=1))] == [
        "survive 5 turns",
        "linger",
    ]


def test_neutral_and_unarmed_units_may_stand_still():
    bystanders = [sk.Unit("Clerk", "town", GUARD, (0, 50), tactics="hold"), red(SCIENTIST, (50, 0), "Doctor")]
    assert found(ON_THE_LINE.with_units(red(POST.updated(run=0), (9, 0)), *bystanders).updated(neutral=["town"])) == []


def test_a_gain_is_measured_against_your_own_tactics():
    def asleep(view, unit):
        return None

    reach = sk.Objective("red", "reach", "pad")
    stroll = sk.Scenario([red(SCIENTIST)], zones={"pad": sk.Zone((10, 0), 2)}, objectives=[reach], max_turns=2)
    test = sk.playtest(stroll, battles=50, seed=1, tactics=asleep)
    assert (test.report.winners["red"], test.gain("RED").value, test.timeouts[True]) == (0, 1, 1)
    assert ("better style", "red") in [(it.kind, it.subject) for it in test.findings]


def test_the_rate_as_written_is_the_report_with_that_seed():
    test = sk.playtest(ON_THE_LINE.updated(spread=1), battles=200, seed=4)
    assert test.report == sk.report(ON_THE_LINE.updated(spread=1), trials=test.report.winners.trials, seed=4)
    assert 0 < test.report.winners["red"] < 1


def test_shifted_starts_put_20_of_49_places_west_of_the_line():
    test = sk.playtest(ON_THE_LINE, battles=600, seed=1)
    assert test.report.winners["red"] == 1 and test.shift("red").value == pytest.approx(-20 / 49, abs=0.12)
    assert ("starting places", "red") in [(it.kind, it.subject) for it in test.findings]


@pytest.mark.parametrize(("sides", "budget"), [(1, 50), (1, 133), (2, 100), (5, 251)])
def test_it_keeps_to_its_budget(sides, budget):
    ended = []

    def watch(battle):
        ended.append(battle.turn)
        return False

    units = [sk.Unit(f"U{n}", f"side {n}", POST, (5 * n, 0)) for n in range(sides)]
    scenario = sk.Scenario(units, objectives=[sk.Objective("side 0", "custom", name="watch", met=watch)], max_turns=1)
    test = sk.playtest(scenario, battles=budget, seed=1)
    assert budget - sides - 2 < ended.count(1) == test.battles <= budget


def test_the_page_in_every_format():
    name = "=<b>pad</b>"
    scenario = ON_THE_LINE.updated(zones={name: sk.Zone((90, 0), 2)}, objectives=[sk.Objective("red", "survive")])
    test = sk.playtest(
        scenario.updated(name=name).with_units(red(GUARD, name=name, tactics="hold")), battles=50, seed=1
    )
    assert "red as written 100.00%" in " ".join(str(test).split()) and "&lt;b&gt;" in test.render("markdown")
    rows = list(csv.reader(io.StringIO(test.render("csv"))))
    assert rows[1][:4] == ["wins", "red", "as written", "1"] and not any(
        it.startswith("=") for row in rows for it in row
    )
    page = ElementTree.fromstring(f"<div>{test._repr_html_()}</div>")
    assert len(list(page.iter("table"))) == 3 and not list(page.iter("b"))
    data = json.loads(json.dumps(test.to_dict()))
    assert (data["scenario"], data["sides"][0]["gain"]["value"], data["timeouts"]["rate"]) == (name, 0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sk.playtest(DUEL, battles=99), "battles: must be a whole number of 100 or more"),
        (lambda: sk.playtest(sk.start(DUEL)), "must be a Scenario"),
        (lambda: sk.playtest(DUEL, executor=4), "executor: must be"),
        (lambda: sk.playtest(ON_THE_LINE, battles=50).gain("blue"), "unknown side 'blue'"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        call()
