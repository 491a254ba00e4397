"""Playtests of a sound mission, and of the same mission with one fault planted in it."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from skirmish.kit import GUARD, GUN, POST, SCIENTIST, armed, blue, red
from skirmish.study.kit import ON_THE_LINE

import neotroops as nt
from neotroops import skirmish as sk

HACK = sk.Objective("red", "hack", "console", target=2)
SOUND = sk.Scenario(
    [red(computer=True), red(at=(0, 4), name="R2", computer=True), blue(at=(16, 2))],
    zones={"console": sk.Zone((24, 0), 2), "hut": sk.Zone(corners=[(20, -4), (28, 4)], walled=True)},
    doors={"hut": sk.Door((20, -1), (20, 1))},
    objectives=[HACK],
    bounds=((-10, -20), (300, 20)),
    max_turns=10,
    winner_on_timeout="blue",
)
SEALED = {"box": sk.Zone(corners=[(200, 5), (204, 9)], walled=True)}
DUD = nt.Weapon("Dud", range=1, hit=nt.Hit(1, 1))


def found(scenario, **options):
    return [(it.kind, it.subject) for it in sk.playtest(scenario, battles=100, seed=1, **options).findings]


def with_door(**state):
    return SOUND.updated(doors={"hut": SOUND.doors["hut"].updated(**state)})


@pytest.mark.slow
def test_a_sound_mission_has_no_findings():
    assert found(SOUND) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "kind", "subject", "words"),
    [
        (SOUND.updated(doors={}), "unreachable objective", "hack console", "even with every door open"),
        (with_door(locked=True, hackable=False), "unreachable objective", "hack console", "a locked door"),
        (
            SOUND.updated(zones={"console": sk.Zone((290, 0), 2)}, max_turns=3),
            "unreachable objective",
            "hack console",
            "too far away to reach in 3 turns",
        ),
        (SOUND.updated(objectives=[HACK.updated(turns=20)]), "unmet objective", "hack console", "red"),
        (SOUND.with_units(red(), red(at=(0, 4), name="R2")), "over at once", "Skirmish", "did not hack console"),
        (SOUND.updated(zones={**SOUND.zones, **SEALED}).with_units(blue(at=(202, 7), name="Lost", tactics="hold")),
         "idle unit", "Lost", "never moved"),
        (SOUND.with_units(blue(at=(50, 0), name="Late", arrives=sk.Arrival(turn=40))), "absent unit", "Late", "never"),
        (SOUND.with_units({"R": armed(GUN, DUD)}), "unused weapon", "Dud", "R never used the Dud"),
        (
            SOUND.updated(triggers=[sk.Trigger("dawn", when={"turn": 11}, do=[{"say": "Dawn."}])]),
            "unfired trigger",
            "dawn",
            "never fired",
        ),
        (sk.Scenario([red(POST), blue(POST)], max_turns=1), "stalemate", "Skirmish", "100"),
        (ON_THE_LINE, "starting places", "red", "spread"),
    ],
)  # fmt: skip
def test_a_planted_fault_is_named(scenario, kind, subject, words):
    (finding,) = sk.playtest(scenario, battles=100, seed=1).findings
    assert (finding.kind, finding.subject) == (kind, subject) and words in str(finding)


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
    assert "red   as written      100.00%" in str(test) and "&lt;b&gt;" in test.render("markdown")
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
        (lambda: sk.playtest(SOUND, battles=99), "battles: must be a whole number of 100 or more"),
        (lambda: sk.playtest(sk.start(SOUND)), "must be a Scenario"),
        (lambda: sk.playtest(SOUND, executor=4), "executor: must be"),
        (lambda: sk.playtest(ON_THE_LINE, battles=50).gain("blue"), "unknown side 'blue'"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        call()
