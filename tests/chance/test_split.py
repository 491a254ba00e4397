"""Dice by roller, and the witnesses of a log."""

import pickle
from fractions import Fraction as F

import pytest
from chance.samples import COIN, add_die

from neotroops.chance import Dice, Modifier, RecordingDice, ScriptedDice, SplitDice, odds
from neotroops.chance.relays import signed
from neotroops.common.errors import InvalidValueError, NeedDice
from neotroops.files.saving import from_json, to_json

FACES = [3, 1, 6, 4, 2, 2, 5, 6, 1, 4, 4, 5, 3, 2, 6, 1, 5, 3, 3, 4, 6]


def every_request(dice, who):
    why = {"who": who, "reason": ("luck", 7)}
    dice.note("tries {times:time}", who=who, kind="try", times=2)
    return (
        dice.roll(2, 8, **why),
        dice.total(2, 7, **why),
        dice.keep(3, 2, 9, lowest=True, **why),
        dice.count_at_least(2, 4, sides=10, modifier={"scope": 2, "smoke": -1}, **why),
        dice.count_at_least(1, 5, modifier=-1, modifiers=[Modifier(-1, "dark")], **why),
        dice.pick(COIN, modifier={"luck": 1}, **why),
        dice.pick(COIN, modifier=-1, modifiers=[Modifier(-1, "curse")], **why),
        dice.pick_many(COIN, 2, **why),
    )


@pytest.mark.parametrize(("who", "mine"), [("Ada", True), ("ADA", True), ("Bo", False), ("", False)])
def test_every_request_and_note_goes_whole_to_the_rollers_dice(who, mine):
    alone, own, others = (RecordingDice(ScriptedDice(FACES)) for _ in range(3))
    assert every_request(SplitDice({"ada": own}, others=others), who) == every_request(alone, who)
    used, unused = (own, others) if mine else (others, own)
    assert (used.log, len(unused.log)) == (alone.log, 0)


def round_of(dice):
    first = dice.total(who="Ada"), dice.total(who="Bo")
    dice.set_witnesses(())
    secret = dice.total(who="Ada")
    dice.set_witnesses(["red"])
    return (*first, secret, dice.repeat(lambda total, dice: total + dice.total(who="Ada"), 0, 2))


@pytest.mark.parametrize("wrap", [lambda dice: dice, RecordingDice, lambda dice: RecordingDice(RecordingDice(dice))])
def test_a_secret_roll_goes_to_the_others_recorded_or_not(wrap):
    dice = wrap(SplitDice({"Ada": ScriptedDice([6, 5, 4])}, others=ScriptedDice([1, 2])))
    assert round_of(dice) == (6, 1, 2, 9)


def test_a_split_run_replays_from_its_faces():
    dice = RecordingDice(SplitDice({"Ada": ScriptedDice([6, 5, 4])}, others=ScriptedDice([1, 2])))
    result, replay = round_of(dice), RecordingDice(ScriptedDice([6, 1, 2, 5, 4]))
    assert (dice.faces, round_of(replay), replay.log) == ((6, 1, 2, 5, 4), result, dice.log)
    assert [event.witnesses for event in dice.log] == [None, None, (), ("red",), ("red",)]


def test_running_out_names_the_roller():
    with pytest.raises(NeedDice) as caught:
        round_of(SplitDice({"ADA": ScriptedDice([6])}, others=Dice(1)))
    need = pickle.loads(pickle.dumps(caught.value))
    assert (need.who, need.count, need.sides, need.reason) == ("Ada", 1, 6, "Ada: a roll")
    assert NeedDice(1, 6, "a roll").who == ""


def test_odds_can_solve_split_dice():
    assert odds(lambda dice: SplitDice({"Ada": dice}, others=dice).total(20, who="Ada")).mean() == F(70)


def test_it_records_if_any_of_its_dice_does():
    plain, recording = Dice(1), RecordingDice(Dice(1))
    pairs = [(plain, plain), (recording, plain), (plain, recording)]
    assert [SplitDice({"A": own}, others=others).recording for own, others in pairs] == [False, True, True]


def test_signed_dice_fill_in_who_and_why():
    recording = RecordingDice(SplitDice({"Troll": ScriptedDice([5])}, others=ScriptedDice([1])))
    dice = signed(recording, "Troll", "knitting", "mechanic")
    dice.set_witnesses(["trolls"])
    dice.repeat(lambda state, dice: dice.total(), 0, 1), dice.total(who="Bo", reason="awe"), dice.note("Dusk falls")
    assert str(recording.log) == "Troll rolls 1d6 for knitting: 5\nBo rolls 1d6 for awe: 1\nDusk falls"
    assert (dice.recording, recording.log[0].witnesses) == (True, ("trolls",))
    with pytest.raises(NeedDice, match="for Troll: knitting$"):
        signed(SplitDice({"Troll": ScriptedDice([])}, others=Dice(1)), "Troll", "knitting", "mechanic").total()
    with pytest.raises(NeedDice, match="for Troll: knitting$"):
        signed(ScriptedDice([]), "Troll", "knitting", "mechanic").total()
    assert odds(lambda dice: signed(dice, "Troll", "knitting", "mechanic").repeat(add_die, 0, 20)).mean() == 70


def test_witnesses_reach_every_log_in_one_order():
    inner = RecordingDice(Dice(1))
    inner.set_witnesses(side for side in ["red", "blue", "red"])
    outer = RecordingDice(inner)
    outer.total()
    outer.set_witnesses(None)
    inner.note("waits")
    SplitDice({"Ada": inner}, others=Dice(1)).set_witnesses(["green"])
    outer.note("shouts")
    assert [event.witnesses for event in inner.log] == [("blue", "red"), None, ("green",)]
    assert [event.witnesses for event in outer.log] == [("blue", "red"), ("green",)]


@pytest.mark.parametrize(("sides", "message"), [("red", "a list of sides, or None"), (3, "a list of"), ([3], "a name")])
def test_bad_witnesses(sides, message):
    for dice in (RecordingDice(Dice(1)), SplitDice({}, others=Dice(1))):
        with pytest.raises(InvalidValueError, match=f"^sides: must be {message}.*, not ('red'|3)$"):
            dice.set_witnesses(sides)


@pytest.mark.parametrize(
    ("own", "others", "message"),
    [
        ([Dice(1)], Dice(1), r"^dice: must be a mapping of roller to dice, such as .*, not \[<"),
        ({"Ada": [6, 2]}, Dice(1), r"^SplitDice: dice.Ada: must be a Dice, not \[6, 2\]$"),
        ({"": Dice(1)}, Dice(1), "^SplitDice: dice.who: must be a name"),
        ({"Ada": Dice(1), "ADA": Dice(2)}, Dice(1), "^SplitDice: dice: 'ADA' is given twice$"),
        ({}, 1, "^SplitDice: others: must be a Dice, not 1$"),
    ],
)
def test_bad_dice(own, others, message):
    with pytest.raises(InvalidValueError, match=message):
        SplitDice(own, others=others)


def test_witnesses_are_saved():
    dice = RecordingDice(Dice(1))
    round_of(dice)
    assert from_json(to_json(dice.log)) == dice.log


def test_modifiers_reach_the_rollers_log_with_their_reasons():
    own = RecordingDice(Dice(1))
    every_request(SplitDice({"A": own}, others=Dice(2)), "A")
    given = [[(it.value, it.reason) for it in roll.modifiers] for roll in own.log if getattr(roll, "modifiers", ())]
    assert given == [[(2, "scope"), (-1, "smoke")], [(-1, "dark")], [(1, "luck")], [(-1, "curse")]]
