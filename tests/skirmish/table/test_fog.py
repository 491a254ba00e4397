"""What a side's log holds."""

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, bomber, notes, red, shoot, told

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SCREEN = [sk.Wall((15, -3), (15, 3))]
SNIPER = armed(GUN.updated(range=500), cloak=True)


def lines(log, side):
    return [str(event) for event in sk.witnessed(log, side) if event.kind not in ("leg", "line of fire")]


def test_a_shot_from_hiding_shows_its_harm_and_not_its_maker():
    _, log = told(begun(red(SNIPER), blue(POST, (200, 0))), shoot(), faces=[4, 1])
    assert lines(log, "Blue") == [
        "Turn 1",
        "B is attacked by somebody unseen",
        "B rolls 1d6 for an armor save of a 4/1 hit against 4: 1 -> 0 successes",
        "B loses 1 hit point (99 left)",
        "The alarm is raised among blue",
    ]
    causes = [notes(sk.witnessed(log, side), "hit points")[0].details["by"] for side in ("red", "blue")]
    assert causes == ["R", None]
    assert "'R'" not in repr(sk.witnessed(log, "blue"))
    assert "red" not in nt.to_json(sk.witnessed(log, "blue"))


def test_a_move_is_witnessed_only_if_all_of_it_is_seen():
    battle = begun(red(at=(12, 9)), red(at=(12, 0), name="S"), red(at=(0, 20), name="T"), blue(), walls=SCREEN)
    orders = Order("R", "move", to=(12, 1)), Order("S", "move", to=(12, -9)), Order("T", "move", to=(0, 25))
    assert lines(told(battle, *orders)[1], "blue") == [
        "Turn 1",
        "T moves 5 m to (0, 25)",
        "R is lost from sight",
        "S comes into sight at (12, -9)",
    ]


def test_what_happens_behind_a_wall_is_only_heard():
    battle = begun(red(bomber(nt.Explosion(4, 2))), blue(), walls=SCREEN)
    _, log = told(battle, Order("R", "attack", "bomb", at=(-20, 0)), faces=[4])
    heard = ["B hears an attack from (0, 0)", "The alarm is raised among blue", "B hears an explosion"]
    assert lines(log, "blue") == ["Turn 1", *heard]
    assert notes(sk.witnessed(log, "blue"), "heard")[0].details["by"] is None


def test_the_others_alarm_hack_and_arrivals_are_their_own():
    units = red(computer=True), blue(), blue(at=(31, 0), name="Late", arrives=sk.Arrival(turn=2))
    battle = begun(*units, walls=SCREEN, zones={"z": sk.Zone((0, 0), 1)}, objectives=[sk.Objective("red", "hack", "z")])
    _, log = told(battle, Order("R", "hack"), faces=[1])
    assert lines(log, "blue") == ["Turn 1", "The alarm is raised among blue", "Late arrives at (31, 0)"]
    assert [event.kind for event in sk.witnessed(log, "red")] == ["turn", "hack", "roll", "hack failed"]


def test_a_third_side_does_not_see_an_attack_on_one_hidden_from_it():
    units = red(at=(0, 30)), blue(POST, (0, 0)), sk.Unit("G", "green", GUARD, (30, 0))
    assert lines(told(begun(*units, walls=SCREEN), shoot(), faces=[4, 1])[1], "green") == ["Turn 1"]


def test_your_own_notes_stay_and_the_dice_are_left_as_they_were():
    dice = nt.RecordingDice(nt.Dice(1))
    sk.step(begun(red(), blue()), [shoot()], dice=dice)
    dice.note("Tea")
    once = sk.witnessed(dice.log, "red")
    assert (str(once[-1]), sk.witnessed(once, "red")) == ("Tea", once)


def test_a_log_that_cannot_be_told_apart_is_refused():
    with pytest.raises(nt.UnknownNameError, match="did you mean 'red'"):
        sk.witnessed(told(begun(red(), blue()))[1], "rde")
    with pytest.raises(nt.InvalidValueError, match="does not say who witnessed what"):
        sk.witnessed(nt.Log([nt.Note("Turn 1", kind="turn")]), "red")
    assert sk.witnessed(nt.Log(), "red") == nt.Log()
