"""Recording dice, their events and the text of the account."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from chance.samples import WOUNDS, skirmish
from hypothesis import given
from hypothesis import strategies as st

from neotroops.chance import Dice, Log, Modifier, Note, RecordingDice, Roll, ScriptedDice, Table, odds
from neotroops.common.errors import InvalidValueError

WHY = {"who": "Ada", "reason": "aim"}
LISTED = [Modifier(2, "scope"), Modifier(-1, "smoke")]


@pytest.mark.parametrize(
    ("ask", "event", "line"),
    [
        (lambda d: d.roll(2), Roll("", 6, (2, 4), (4, 2)), "Rolled 2d6: 2 4"),
        (lambda d: d.roll(1, 8, **WHY), Roll("aim", 8, (2,), (2,), "Ada"), "Ada rolls 1d8 for aim: 2"),
        (lambda d: d.total(), Roll("", 6, (2,), (2,)), "Rolled 1d6: 2"),
        (
            lambda d: d.total(2, **WHY),
            Roll("aim", 6, (2, 4), (4, 2), "Ada", result=6),
            "Ada rolls 2d6 for aim: 2 4 -> 6",
        ),
        (
            lambda d: d.count_at_least(2, 4, modifier=1, modifiers=LISTED, **WHY),
            Roll("aim", 6, (2, 4, 2), (4, 2), "Ada", LISTED, 4, 1),
            "Ada rolls 3d6 for aim against 4 (+2 scope, -1 smoke): 2 4 2, keeps 4 2 -> 1 success",
        ),
        (
            lambda d: d.count_at_least(2, 3, modifier=-1),
            Roll("", 6, (2, 4, 2), (2, 2), "", [Modifier(-1, "modifier")], 3, 0),
            "Rolled 3d6 against 3 (-1 modifier): 2 4 2, keeps 2 2 -> 0 successes",
        ),
        (lambda d: d.pick(WOUNDS), Roll("", 6, (2,), (2,), result="hit"), "Rolled 1d6: 2 -> hit"),
        (
            lambda d: d.pick(WOUNDS, modifier=3),
            Roll("", 6, (2, 4, 2, 6), (6,), "", [Modifier(3, "modifier")], result="critical"),
            "Rolled 4d6 (+3 modifier): 2 4 2 6, keeps 6 -> critical",
        ),
        (
            lambda d: d.pick(WOUNDS, modifier=1, modifiers=LISTED, **WHY),
            Roll("aim", 6, (2, 4), (4,), "Ada", LISTED, result="hit"),
            "Ada rolls 2d6 for aim (+2 scope, -1 smoke): 2 4, keeps 4 -> hit",
        ),
        (
            lambda d: d.pick_many(WOUNDS, 5, **WHY),
            Roll("aim", 6, (2, 4, 2, 6, 1), (6, 4, 2, 2, 1), "Ada", result="hit, hit, hit, critical, miss"),
            "Ada rolls 5d6 for aim: 2 4 2 6 1 -> hit, hit, hit, critical, miss",
        ),
    ],
)
def test_each_request_is_one_event_and_one_line(ask, event, line):
    faces = [2, 4, 2, 6, 1]
    dice = RecordingDice(ScriptedDice(faces))
    assert ask(dice) == ask(ScriptedDice(faces))
    assert list(dice.log) == [event]
    assert str(dice.log) == line
    assert dice.faces == event.faces


@given(st.integers())
def test_recording_changes_nothing_and_its_faces_replay(seed):
    dice = RecordingDice(Dice(seed))
    assert skirmish(dice) == skirmish(Dice(seed))
    replay = RecordingDice(ScriptedDice(dice.faces))
    assert skirmish(replay) == skirmish(Dice(seed))
    assert replay.log == dice.log


@pytest.mark.parametrize(
    ("text", "details", "line"),
    [
        ("takes {n:hit}", {"n": 1}, "takes 1 hit"),
        ("takes {n:armor point}", {"n": 2}, "takes 2 armor points"),
        ("takes {n:hit}", {"n": np.int64(2)}, "takes 2 hits"),
        ("{n:die}, {n}", {"n": 1234567}, "1234567 dice, 1234567"),
        ("{a} {b} {c}", {"a": 2.0, "b": 2.349, "c": 1234567.81}, "2 2.3 1234567.8"),
        ("{a} {b} {c}", {"a": None, "b": True, "c": Fraction(1, 2)}, "None True 0.5"),
        ("{a} {b} {c}", {"a": float("nan"), "b": 10**12, "c": [1]}, "nan 1000000000000 [1]"),
        ("{a:hit}", {"a": -(10**13)}, "-10000000000000"),
        ("meets {name:hit}", {"name": "{name}"}, "meets {name}"),
        ("{missing} {n.real} {", {"n": 1}, "{missing} {n.real} {"),
    ],
)
def test_notes_quote_their_details(text, details, line):
    dice = RecordingDice(Dice(1))
    dice.note(text, **details)
    assert str(dice.log) == line


def test_a_log_is_a_frozen_sequence_of_events():
    dice = RecordingDice(ScriptedDice([3, 4]))
    dice.roll(0)
    dice.note("falls {metres}", who="Ada", kind="fall", metres=3, hurt=True)
    dice.roll()
    dice.note("over")
    log = dice.log
    dice.roll()
    assert len(log) == 3
    assert log[0] == Note("falls {metres}", "Ada", "fall", {"metres": 3, "hurt": True})
    assert [type(detail) for detail in log[0].details.values()] == [int, bool]
    assert [event.kind for event in log] == ["fall", "roll", "note"]
    assert str(log) == "Ada falls 3\nRolled 1d6: 3\nover"
    assert {pickle.loads(pickle.dumps(log))} == {log}
    assert dice.faces == (3, 4)
    assert str(Log()) == ""


def test_only_recording_dice_keep_notes():
    dice = ScriptedDice([1])
    dice.note("lost", who="Ada", anything=object())
    assert (dice.recording, RecordingDice(dice).recording, dice.remaining) == (False, True, (1,))


def test_a_recorder_inside_another_reports_to_both():
    whole = RecordingDice(ScriptedDice([1, 2]))
    whole.roll()
    part = RecordingDice(whole)
    part.roll()
    part.note("done")
    assert str(part.log) == "Rolled 1d6: 2\ndone"
    assert str(whole.log) == "Rolled 1d6: 1\nRolled 1d6: 2\ndone"


def test_a_recorder_needs_dice():
    with pytest.raises(InvalidValueError, match="^dice: must be a Dice, not 42$"):
        RecordingDice(42)


class Loud:
    def __str__(self):
        raise AssertionError("nobody reads this")


def test_silent_dice_spell_nothing_out():
    def rule(dice):
        dice.note("takes a {hit} hit", hit=Loud())
        return dice.count_at_least(1, 4, modifier={"armor": 2, "cover": -1}, reason=("a save of", Loud()))

    assert rule(Dice(1)) in (0, 1)
    assert odds(rule)[1] == 0.75


def test_a_modifier_by_reason_is_summed_and_explained():
    dice = RecordingDice(ScriptedDice([1, 5, 6, 2]))
    parts = {"armor": 2, "cover": 0, "acid": -1}
    assert dice.count_at_least(1, 4, modifier=parts, who="A1", reason=("a save of a", Fraction(5, 2), "hit")) == 1
    assert dice.pick(Table({"1-3": "low", "4-6": "high"}), modifier={"bad luck": -1}) == "low"
    assert str(dice.log).splitlines() == [
        "A1 rolls 2d6 for a save of a 5/2 hit against 4 (+2 armor, -1 acid): 1 5, keeps 5 -> 1 success",
        "Rolled 2d6 (-1 bad luck): 6 2, keeps 2 -> low",
    ]


@pytest.mark.parametrize(
    "options",
    [{"modifier": {"armor": 1.5}}, {"modifier": {"armor": True}}, {"modifier": {}, "modifiers": [Modifier(1, "x")]}],
)
def test_a_bad_modifier_by_reason_is_refused(options):
    with pytest.raises(InvalidValueError, match="modifier"):
        ScriptedDice([]).count_at_least(1, 4, **options)


def test_logs_add_up():
    first, second = Log([Note("waits")]), Log([Note("runs"), Note("falls")])
    assert str(first + second) == "waits\nruns\nfalls"
    with pytest.raises(TypeError):
        first + "runs"
