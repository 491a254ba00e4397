"""Fights between characters."""

from fractions import Fraction
from functools import partial

import pytest

import neotroops as nt
from neotroops import aberrant as ab

# One die to hit, at difficulty 0, and any hit fells a FRAIL character.
DART = ab.Weapon("dart", adds=3)
FRAIL = {"dexterity": 1, "wits": 1, "stamina": 1, "willpower": 0}
ADA, BO = (ab.Character(name, weapons=[DART], **FRAIL) for name in ("Ada", "Bo"))
ONE_ACTION = ab.STANDARD.updated(fights={"actions": 1})


def idle(situation):
    return None


def played(sides, faces, **options):
    script = nt.ScriptedDice(faces)
    dice = nt.RecordingDice(script)
    after = ab.fight(sides, dice=dice, **options)
    assert script.remaining == ()
    return after, dice.log


def details(log, kind, key):
    return [(event.who, event.details[key]) for event in log if event.kind == kind]


def winner(sides, *, dice):
    return ab.fight(sides, dice=dice).winner


def test_the_higher_initiative_strikes_first_and_the_fallen_do_not_answer():
    after, log = played({"a": [ADA], "b": [BO]}, [3, 8, 7])
    assert (after.winner, after.ending, after.characters["ada"].in_action) == ("b", "victory", False)
    assert (details(log, "damage", "by"), str(log[-1])) == ([("Ada", "Bo")], "b wins")


def test_a_tie_goes_to_the_quicker_and_then_to_a_roll_off():
    quick = ADA.updated(name="Cy", wits=3)
    _, log = played({"a": [ADA, quick], "b": [BO]}, [5, 3, 5] + [4, 4] + [2, 9], tactics=idle)
    assert details(log, "order", "order") == [("", "Cy, Bo, Ada")]


def test_initiative_is_kept_unless_the_rules_roll_it_each_turn():
    after, _ = played({"a": [ADA], "b": [BO]}, [3, 8] + [2, 2] * 2, max_turns=2, rules=ONE_ACTION)
    assert (after.initiative, after.finished) == (("Bo", "Ada"), False)
    rules = ONE_ACTION.updated(fights={"initiative": "each turn"})
    assert played({"a": [ADA], "b": [BO]}, [3, 8, 2, 2] + [8, 3, 7], rules=rules)[0].winner == "a"


def test_a_duel_equals_a_hand_calculation():
    # Each hits with 2/5, so the first wins (2/5) / (1 - 9/25) = 5/8. With a point more of Wits, Ada is first on 55 of
    # the 100 pairs of faces, and on the 9 that tie.
    duel = {"a": [ADA.updated(wits=2)], "b": [BO]}
    found = nt.odds(lambda dice: ab.fight(duel, defences=lambda _: "passive", dice=dice).winner)
    undecided, first = Fraction(9, 25) ** 100, Fraction(64, 100)
    assert found["a"] == (first * Fraction(5, 8) + (1 - first) * Fraction(3, 8)) * (1 - undecided)
    assert found[None] == undecided


def test_equals_have_equal_chances_and_simulation_agrees():
    duel = partial(winner, {"a": [ADA], "b": [BO]})
    found = nt.odds(duel)
    assert found["a"] == found["b"]
    low, high = nt.simulate(duel, trials=200, seed=1).interval("a")
    assert low < 0.5 < high


@pytest.mark.parametrize(("reduction", "difficulties"), [(0, [0, 1, 2]), (3, [0, 0, 1, 2]), (4, [0, 0, 0, 1, 2])])
def test_actions_are_limited_and_each_is_harder(reduction, difficulties):
    dice = nt.RecordingDice(nt.Dice(1))
    sides = {"a": [ADA.updated(action_reduction=reduction)], "b": [BO]}
    tactics = {"a": lambda _: ab.Order("dart", bonus_dice=-9), "b": idle}
    after = ab.fight(sides, tactics=tactics, max_turns=2, dice=dice)
    assert details(dice.log, "pool", "difficulty") == [("Ada", each) for each in difficulties * 2]
    assert after.characters["Ada"].condition.actions == 0


def test_a_defence_is_an_action_and_the_default_keeps_one_for_attacking():
    # Bo dodges with (1 + 9) // 2 = 5, then with (10 - 1) // 2 = 4 less 1 for the attack already faced.
    tactics = {"a": lambda _: ab.Order("dart", "bo"), "b": lambda _: ab.Order("dart")}
    _, log = played({"a": [ADA], "b": [BO.updated(athletics=9)]}, [9, 1] + [2] * 4, tactics=tactics, max_turns=1)
    assert [causes for _, causes in details(log, "pool", "causes")] == [
        " (+5 dodge)",
        " (+3 dodge, +1 multiple actions)",
        " (+2 multiple actions)",
        " (+2 multiple actions)",
    ]


def test_custom_defences_see_the_attack():
    seen = []

    def block(situation):
        seen.append((situation.character.name, situation.attacker.name, situation.weapon.name, situation.has_gone))
        return "shield"

    nova = BO.updated(quantum=2, powers=[ab.Power("shield", 3)])
    options = {"tactics": {"b": idle}, "defences": {"b": block}, "max_turns": 1, "rules": ONE_ACTION}
    _, log = played({"a": [ADA], "b": [nova]}, [1, 9, 8], **options)
    assert (seen, details(log, "pool", "causes")) == ([("Bo", "Ada", "dart", True)], [("Ada", " (+3 shield)")])


def test_by_default_only_blows_are_parried():
    fencer = BO.updated(melee=5)
    for weapon, causes in ("dart", ""), ("fist", " (+3 parry)"):
        tactics = {"a": lambda _, weapon=weapon: ab.Order(weapon), "b": idle}
        _, log = played({"a": [ADA], "b": [fencer]}, [1, 9, 2], tactics=tactics, max_turns=1, rules=ONE_ACTION)
        assert details(log, "pool", "causes") == [("Ada", causes)]


def test_an_order_carries_called_shots_and_pulls():
    order = ab.Order("dart", called_for_damage="large", pull=1, bonus_dice=3)
    options = {"tactics": {"a": lambda _: order, "b": idle}, "max_turns": 1, "rules": ONE_ACTION}
    after, log = played({"a": [ADA], "b": [BO]}, [9, 1, 7, 7, 7, 7], **options)
    assert (details(log, "pool", "difficulty"), after.characters["Bo"].damage) == ([("Ada", 3)], 1)


def test_default_tactics_take_the_better_weapon_and_the_weakest_enemy_that_can_be_hurt():
    shooter = ADA.updated(firearms=3, weapons=[ab.STANDARD.weapons[name] for name in ("pistol", "rifle")])
    enemies = [BO.updated(name="Tank", size=40), BO.updated(name="Ox", stamina=5), BO.updated(stamina=2)]
    dice = nt.RecordingDice(nt.Dice(1))
    ab.fight({"a": [shooter], "b": enemies}, tactics={"b": idle}, max_turns=1, dice=dice)
    assert next(roll.reason for roll in dice.log if "attack" in getattr(roll, "reason", "")).endswith("Bo with rifle")


def test_a_crowd_wears_down_a_defence_that_none_of_them_could_beat():
    nimble = BO.updated(dexterity=6, wits=6)
    assert ab.fight({"a": [ADA], "b": [nimble]}, tactics={"b": idle}, dice=nt.Dice(1)).ending == "stalemate"
    after = ab.fight({"a": [ADA] * 4, "b": [nimble]}, tactics={"b": idle}, dice=nt.Dice(1))
    assert (after.winner, list(after.characters)) == ("a", ["Ada 1", "Ada 2", "Ada 3", "Ada 4", "Bo"])


def test_fights_that_cannot_be_fought_still_end():
    down = BO.with_condition(lethal=3)
    assert played({"a": [ADA], "b": [down]}, [])[0].winner == "a"
    assert played({"a": [down], "b": [down]}, [])[0].ending == "draw"
    spent = {"a": [ADA.with_condition(actions=3)], "b": [BO]}
    assert played(spent, [9, 1, 7], tactics={"b": idle})[0].winner == "a"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sides": {"a": [ADA]}}, "2 or more"),
        ({"sides": {"a": [ADA], "b": []}}, "at least one character"),
        ({"sides": {"a": [ADA], "b": [ab.Unit("B")]}}, "must be a Character"),
        ({"sides": {"a": [ADA], "b": [BO] * 500}}, "500 characters at most"),
        ({"sides": [ADA, BO]}, "a table of names"),
        ({"tactics": {"c": idle}}, "unknown side"),
        ({"tactics": {"a": idle, "A": idle}}, "given twice"),
        ({"defences": "dodge"}, "defences: must be a function"),
        ({"max_turns": 0}, "max_turns"),
        ({"rules": nt.STANDARD}, "this game's Ruleset"),
    ],
)
def test_bad_arguments_are_refused_before_any_die(options, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        ab.fight(**{"sides": {"a": [ADA], "b": [BO]}, **options}, dice=nt.ScriptedDice([]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tactics": lambda _: ab.Order("rocket launcher")}, "unknown weapon for Ada"),
        ({"tactics": lambda _: ab.Order("dart", "Ada")}, "unknown target for Ada"),
        ({"tactics": lambda _: ab.Order("dart", 1)}, "no target 1"),
        ({"tactics": lambda _: "dart"}, "must be an Order"),
        ({"defences": lambda _: "duck"}, "unknown defence"),
    ],
)
def test_a_bad_order_is_refused_before_its_dice(options, message):
    with pytest.raises(nt.NeoTroopsError, match=message):
        ab.fight(ab.Fight({"a": [ADA], "b": [BO]}, initiative=["ada", "bo"]), **options, dice=nt.ScriptedDice([]))


def test_an_initiative_must_name_everybody():
    with pytest.raises(nt.InvalidValueError, match="must name each character once: Ada, Bo"):
        ab.Fight({"a": [ADA], "b": [BO]}, initiative=["Ada", "Ada"])
