from collections import Counter
from fractions import Fraction

import pytest

import neotroops as nt
from neotroops import xplorers as xp
from neotroops.common.errors import IllegalActionError, InvalidValueError

GUN = xp.Weapon("gun", damage="1d6")
BAZOOKA = xp.Weapon("bazooka", damage="2d6", scale="vehicle")


def unit(name, scale="personal", weapons=(GUN,), **fields):
    return xp.Unit(name, scale=scale, weapons=weapons, **{"max_hit_points": 1, **fields})


def attacks(dice):
    return [(event.who, event.reason.split(",")[0]) for event in dice.log if getattr(event, "sides", 0) == 20]


def test_a_round_gives_4_2_and_1_actions():
    infantry = [unit("rifleman"), unit("gunner", weapons=[BAZOOKA])]
    fight = xp.Fight({"a": infantry, "b": [unit("tank", "vehicle"), unit("ship", "starship")]})
    dice = nt.RecordingDice(nt.ScriptedDice([1] * 9))
    assert xp.play_round(fight, dice=dice) == fight
    assert Counter(who for who, _ in attacks(dice)) == {"rifleman": 4, "gunner": 2, "tank": 2, "ship": 1}


def test_a_round_finishes_the_phases_that_are_left():
    fight = xp.play_phase(xp.Fight({"a": [unit("A")], "b": [unit("B", "vehicle")]}), dice=nt.ScriptedDice([1, 1]))
    dice = nt.ScriptedDice([1] * 5)
    assert (fight.phase, xp.play_round(fight, dice=dice).phase, dice.remaining) == (2, 1, (1,))


def test_actions_are_simultaneous():
    after = xp.play(xp.Fight({"a": [unit("A")], "b": [unit("B")]}), dice=nt.ScriptedDice([15, 1, 15, 1]))
    assert (after.finished, after.ending, after.winner) == (True, "draw", None)


@pytest.mark.parametrize(("good", "poor"), [("a", "b"), ("b", "a")])
def test_a_duel_equals_a_hand_calculation(good, poor):
    # They hit with 3/4 and 1/2, so a phase ends the duel with 7/8: 3/8 a win, 1/8 a loss and 3/8 a draw.
    fight = xp.Fight({good: [unit("A", attack_bonus=4)], poor: [unit("B", attack_bonus=-1)]})
    winners = nt.odds(lambda dice: dice.until(xp.play_round, fight, lambda each: each.finished).winner)
    assert dict(winners.items()) == {good: Fraction(3, 7), poor: Fraction(1, 7), None: Fraction(3, 7)}
    assert nt.odds(lambda dice: xp.play(fight, max_rounds=2, dice=dice).finished)[False] == Fraction(1, 8) ** 8


def test_a_fight_that_nobody_can_win_stops():
    unarmed = xp.Fight({"a": [unit("A", weapons=[])], "b": [unit("B", weapons=[])]})
    assert xp.play(unarmed, dice=nt.ScriptedDice([])).ending == "stalemate"
    idle = xp.Fight({"a": [unit("A")], "b": [unit("B")]})
    assert xp.play(idle, tactics=lambda situation: None, dice=nt.ScriptedDice([])).ending is None


def test_repairs_come_once_in_each_round_of_the_units_scale():
    tank = xp.build("heavy vehicle", systems=["repair systems"]).with_condition(hit_points=10)
    dice = nt.ScriptedDice([1, 14, 3, 1, 1, 14, 2, 1])
    after = xp.play_round(xp.Fight({"a": [unit("A")], "b": [tank]}), dice=dice)
    assert (after.sides["b"][0].hit_points, dice.remaining) == (15, ())


def test_default_tactics_match_weapons_to_targets_and_spread_fire():
    trooper = unit("trooper", weapons=[GUN, BAZOOKA])
    enemies = [unit(name, scale, [], max_hit_points=20) for name, scale in [("X", "personal"), ("Y", "personal")]]
    enemies.append(unit("T", "vehicle", [], max_hit_points=20))
    dice = nt.RecordingDice(nt.ScriptedDice([1] * 8))
    xp.play_round(xp.Fight({"a": [trooper, trooper], "b": enemies}), dice=dice)
    assert [what for _, what in attacks(dice)] == ["bazooka at T", "bazooka at T", "gun at X", "gun at Y"] * 2


def test_like_named_units_are_numbered_in_the_log_and_keep_their_names():
    fight = xp.Fight({"a": [unit("Grunt"), unit("grunt 1")], "b": [unit("Grunt"), unit("Boss")]})
    assert list(fight.units) == ["Grunt 2", "grunt 1", "Grunt 3", "Boss"]
    dice = nt.RecordingDice(nt.ScriptedDice([20, 1, 1, 1, 1]))
    after = xp.play_phase(fight, tactics={"a": lambda _: xp.Order("gun", "GRUNT-3")}, dice=dice)
    assert [who for who, _ in attacks(dice)] == list(fight.units)
    assert [(note.who, note.details["by"]) for note in dice.log if note.kind == "damage"] == [("Grunt 3", "Grunt 2")]
    assert after.sides["b"] == (unit("Grunt").with_condition(hit_points=0), unit("Boss"))


def test_a_shared_name_is_a_target_only_while_one_enemy_has_it():
    def aim(situation):
        return xp.Order("gun", "grunt")

    grunt, dice = unit("Grunt", weapons=[]), nt.RecordingDice(nt.ScriptedDice([1]))
    with pytest.raises(IllegalActionError, match="2 enemies named 'grunt': say which, such as 'Grunt 1'"):
        xp.play_phase(xp.Fight({"a": [unit("A")], "b": [grunt, grunt]}), tactics={"a": aim}, dice=dice)
    one_left = xp.Fight({"a": [unit("A")], "b": [grunt.with_condition(hit_points=0), grunt]})
    xp.play_phase(one_left, tactics={"a": aim}, dice=dice)
    assert attacks(dice) == [("A", "gun at Grunt 2")]


def test_transforming_takes_an_action():
    car = xp.build("heavy vehicle", systems=["transformation gear"], weapons=[GUN.updated(handheld=True)])
    after = xp.play_round(xp.Fight({"a": [car], "b": [unit("B", weapons=[])]}), dice=nt.ScriptedDice([20]))
    assert (after.sides["a"][0].chassis, after.winner) == ("heavy mecha", "a")


def test_tactics_by_side_choose_targets_and_modifiers():
    def snipe(situation):
        return xp.Order("gun", len(situation.enemies) - 1, modifiers={"aim": 8})

    fight = xp.Fight({"red": [unit("A")], "blue": [unit("B")], "green": [unit("C", weapons=[])]})
    after = xp.play_phase(fight, tactics={"Red": snipe}, dice=nt.ScriptedDice([2, 2, 1]))
    assert [side for side, units in after.sides.items() if not units[0].in_action] == ["green"]


@pytest.mark.parametrize(
    ("tactics", "message"),
    [
        ({"b": lambda _: xp.Order("bazooka", moved=True)}, "on the move"),
        ({"b": lambda _: xp.Order("bazooka", 1)}, "no target 1"),
        ({"b": lambda _: xp.Order("bazooka", "B")}, "unknown target for B: 'B'"),
        ({"b": lambda _: xp.Order(to=(1, 1))}, "without positions"),
        ({"b": lambda _: xp.Order("sword")}, "unknown weapon"),
        ({"b": lambda _: xp.Order(transform=True)}, "no transformation gear"),
        ({"b": lambda _: xp.Order("bazooka", transform=True)}, "not both"),
        ({"b": lambda _: "bazooka"}, "must be an Order"),
        ({"c": xp.engage}, "unknown side"),
        ("charge", "a function"),
        (lambda _: xp.engage(None), "must be a Situation"),
    ],
)
def test_a_bad_order_is_refused_before_any_dice(tactics, message):
    fight = xp.Fight({"a": [unit("A")], "b": [unit("B", weapons=[BAZOOKA])]})
    with pytest.raises((IllegalActionError, InvalidValueError), match=message):
        xp.play(fight, tactics=tactics, dice=nt.ScriptedDice([]))


@pytest.mark.parametrize(
    ("sides", "message"),
    [({"b": []}, "at least one unit"), ({}, "2 or more"), ({"b": [unit("B")] * 5000}, "5,000 units at most")],
)
def test_bad_sides(sides, message):
    with pytest.raises(InvalidValueError, match=message):
        xp.Fight({"a": [unit("A")], **sides})


def test_stored_replay_pins_the_order_of_dice():
    twin = xp.Weapon("twin laser", damage="1d6", kind="laser", twin_linked=True)
    marine = xp.build("powered armor", pilot=xp.Unit("Marine", max_hit_points=6, weapons=[twin]))
    tank = xp.build("heavy vehicle", name="Tank", systems=["repair systems", "beam coating"], weapons=[GUN])
    fight = xp.Fight({"raiders": [marine, unit("Fighter", "starship", max_hit_points=5)], "army": [tank]})
    dice = nt.RecordingDice(nt.ScriptedDice([14, 1, 2, 3, 4, 20, 5, 20, 15, 2, 3, 9, 20, 19, 2, 1]))
    after = xp.play_round(fight, tactics={"army": lambda _: xp.Order("gun", 0)}, dice=dice)
    assert str(dice.log).splitlines() == [
        "Phase 1",
        "Tank rolls 1d20 for gun at Marine, AC 14 (+0 attack bonus): 14 -> hit",
        "Tank rolls 3d6 for damage: 1 2 3 -> 6",
        "Marine loses 5 suit hit points, and has 0 left",
        "Marine loses 1 hit point, and has 5 left",
        "Marine rolls 2d20 for twin laser at Tank, AC 22 (+0 attack bonus): 4 20, keeps 20 -> natural 20",
        "Marine rolls 1d6 for damage: 5",
        "Tank halves the damage to 3 with beam coating",
        "Tank loses 3 hit points, and has 22 left",
        "Fighter rolls 1d20 for gun at Tank, AC 14 (+0 attack bonus): 20 -> natural 20",
        "Fighter does the maximum of 18 to a smaller target",
        "Tank loses 18 hit points, and has 4 left",
        "Tank rolls 1d20 for repair save of 15 (+1 physique): 15 -> made",
        "Tank rolls 1d3 for repair: 2",
        "Tank repairs 2 hit points",
        "Phase 2",
        "Marine rolls 2d20 for twin laser at Tank, AC 22 (+0 attack bonus): 3 9, keeps 9 -> miss",
        "Phase 3",
        "Tank rolls 1d20 for gun at Marine, AC 14 (+0 attack bonus): 20 -> natural 20",
        "Tank does the maximum of 18 to a smaller target",
        "Marine loses 5 hit points, and is out",
        "Marine rolls 2d20 for twin laser at Tank, AC 22 (+0 attack bonus): 19 2, keeps 19 -> miss",
        "Tank rolls 1d20 for repair save of 15 (+1 physique): 1 -> shut down",
        "Tank can repair no more in this fight",
        "Phase 4",
    ]
    assert after.sides["army"] == (tank.with_condition(hit_points=6, repair_shut_down=True),)
