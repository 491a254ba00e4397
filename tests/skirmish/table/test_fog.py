"""What a side's log holds."""

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, bomber, notes, red, shoot, stepped, told, varan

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
        "S is sighted at (12, -9)",
    ]


def test_what_happens_behind_a_wall_is_only_heard():
    battle = begun(red(bomber(nt.Explosion(4, 2))), blue(), walls=SCREEN)
    _, log = told(battle, Order("R", "attack", "bomb", at=(-20, 0)), faces=[4])
    heard = ["B hears an attack from (0, 0)", "The alarm is raised among blue", "B hears an explosion"]
    assert lines(log, "blue") == ["Turn 1", *heard]
    assert notes(sk.witnessed(log, "blue"), "heard")[0].details["by"] is None


def test_a_side_behind_a_door_hears_the_blast_that_blows_it():
    walls, doors = [sk.Wall((15, 1), (15, 9)), sk.Wall((15, -1), (15, -9))], {"lab": sk.Door((15, -1), (15, 1))}
    battle = begun(red(bomber(nt.Explosion(5, 6))), blue(), walls=walls, doors=doors)
    _, log = told(battle, Order("R", "attack", "bomb", door="lab"), faces=[4])
    assert {"The door lab is blown open", "B hears an explosion"} <= set(lines(log, "blue"))
    assert "R hears an explosion" not in lines(log, "red")


def test_one_who_is_seen_to_leave_is_not_lost_from_sight_too():
    mission = {"zones": {"z": sk.Zone((0, 0), 1)}, "objectives": [sk.Objective("red", "extract", "z")]}
    battle, spotted = told(begun(red(SNIPER), blue(at=(5, 0)), **mission), faces=[6])
    assert notes(spotted, "spotted")
    assert lines(told(battle, Order("R", "extract"))[1], "blue")[1:-1] == ["R is extracted"]


def test_a_preview_does_not_tell_of_a_hidden_watcher():
    def dodge(watcher):
        units = red(armed(GUN.updated(slow=True))), red(at=(30, 30), name="S"), blue(), blue(SNIPER, watcher, "C")
        return sk.preview(begun(*units, walls=SCREEN), shoot(to=(0, 9)))[0].dodge

    assert (dodge((0, -50)), dodge((40, 0))) == (None, None)


def test_a_paused_view_does_not_tell_whether_anybody_is_cloaked():
    # B steps out of R's sight, and stays in that of S.
    def paused(*more):
        units = red(), red(at=(30, 30), name="S"), blue(at=(30, 9)), *more
        battle = begun(*units, walls=SCREEN, bounds=((-99, -99), (99, 99)))
        return sk.declare(battle, [Order("B", "move", to=(30, 0))]).view("red")

    assert [unit.seen_by for unit in paused().friends] == [(), ("blue",)]
    assert paused() == paused(blue(SNIPER, (-60, 0), "C"))


def test_a_varan_sees_the_same_whether_or_not_anybody_reacts_for_it():
    # B is in sight from where R starts, and only once it has moved.
    battle = begun(red(varan()), blue(at=(30, 5)), walls=SCREEN, alarm=True)
    orders = Order("B", "move", to=(30, 9)), Order("R", "move", to=(14, 0))
    after = stepped(battle, *orders)
    assert sk.view(after, "red").leads == ((30, 9),)
    assert after == stepped(battle, *orders, react=lambda view, unit: None)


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


def test_a_slice_of_a_log_is_a_log():
    _, log = told(begun(red(), blue(POST)), shoot(), faces=[4, 1])
    assert log[:2] + log[2:] == log
    assert sk.account(log[-1:], side="red") == "  B loses 1 hit point (99 left)"


def test_a_side_is_named_in_any_letter_case_in_a_log_with_no_turn():
    dice = nt.RecordingDice(nt.Dice(1))
    sk.intervene(begun(red(), blue()), {"say": "Hello", "to": "red"}, dice=dice)
    assert [len(sk.witnessed(dice.log, side)) for side in ("RED", "blue")] == [1, 0]


def test_the_refusal_of_a_finished_battle_names_no_objective():
    mission = {
        "zones": {"hole": sk.Zone((90, 0), 2, secret=True)},
        "objectives": [sk.Objective("blue", "reach", "hole")],
    }
    over = stepped(begun(red(), blue(), max_turns=1, **mission))
    assert "hole" in over.outcome.reason
    assert sk.can_order(over, Order("R")).reason == "the battle is over. A draw on turn 1: time ran out"


@pytest.mark.parametrize(
    ("action", "locked", "found"), [("hack", True, False), ("lock", False, False), ("open", True, True)]
)
def test_a_secret_door_gives_itself_away_only_by_moving(action, locked, found):
    stash = sk.Door((31, -1), (31, 1), locked=locked, secret=True, keys=["blue"], turns=2)
    battle = begun(red(), blue(computer=True), doors={"stash": stash})
    after, log = told(battle, Order("B", action, door="stash"))
    assert "stash" in sk.account(log, side="blue")
    assert ("stash" in sk.account(log, side="red"), "stash" in sk.view(after, "red").field.doors) == (found, found)


def test_a_side_remembers_a_secret_door_that_it_used_after_it_loses_the_key():
    doors = {"stash": sk.Door((1, -1), (1, 1), secret=True, keys=["K"])}
    battle = begun(red(), red(at=(0, 1), name="K"), blue(), doors=doors)
    battle = stepped(stepped(battle, Order("K", "open", door="stash")), Order("R", "shut", door="stash"))
    assert "stash" in sk.view(sk.intervene(battle, {"join": "blue", "units": "K"}, dice=nt.Dice(1)), "red").field.doors
