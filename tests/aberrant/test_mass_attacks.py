"""Units, their attacks and their morale."""

import pytest

import neotroops as nt
from neotroops import aberrant as ab

RED = ab.Unit("Red", combat_skill=1, coordination=0, firepower=1, endurance=0, morale=1)
BLUE = RED.updated(name="Blue", side="Blue")
WEAPONS = ab.STANDARD.weapons


def scripted(rule, faces, *args, **options):
    dice = nt.ScriptedDice(faces)
    result = rule(*args, dice=dice, **options)
    assert dice.remaining == ()
    return result


def to_hit(attacker, defender, **options):
    """The difficulty and the automatic successes of an attack."""
    dice = nt.RecordingDice(nt.Dice(1))
    ab.mass_attack(attacker, defender, dice=dice, **options)
    return dice.log[0].details["difficulty"], dice.log[0].details["automatic"]


def test_a_unit_derived_from_its_members():
    rifleman = ab.Character("Rifleman", dexterity=3, firearms=2, weapons=[WEAPONS["knife"], WEAPONS["rifle"]])
    gunner = ab.Character("Gunner", dexterity=4, firearms=4, movement=9, psi=5, weapons=[WEAPONS["machine gun"]])
    casualty = gunner.updated(movement=0).with_condition(lethal=13)
    unit = ab.build_unit("Squad", [rifleman] * 7 + [gunner] * 2 + [casualty], coordination=3, endurance=4, morale=7)
    assert unit == ab.Unit(
        "Squad", combat_skill=5, coordination=3, firepower=10, mobility=9, endurance=4, size=3, power=1, morale=7
    )
    assert ab.build_unit("Rifles", [rifleman], coordination=0, endurance=0).firepower == 8


def test_units_of_tanks_and_of_the_unarmed_and_wounded():
    tank = ab.Character("Tank", size=9, perception=4, gunnery=3, weapons=[WEAPONS["tank gun"]])
    tanks = ab.build_unit("Tanks", [tank] * 4, coordination=0, endurance=0)
    assert (tanks.combat_skill, tanks.firepower, tanks.size) == (7, 22, 11)
    mob = ab.build_unit("Mob", [ab.Character("Rioter").with_condition(bashing=2)] * 1023, coordination=0, endurance=0)
    assert (mob.combat_skill, mob.firepower, mob.size) == (1, 4, 9)


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, [1, 3, 9]), ({"tech_halved": True}, [1, 2, 5]), ({"tech_cap": 4}, [1, 3, 4]), ({"tech_cap": 0}, [0, 0, 0])],
)
def test_lower_tech_is_harder(options, expected):
    rules = ab.STANDARD.updated(mass_combat=options)
    assert [to_hit(RED, BLUE.updated(tech_level=gap), rules=rules)[0] for gap in (1, 3, 9)] == expected
    assert to_hit(RED.updated(tech_level=5), BLUE, rules=rules) == (0, 0)


def test_coordination_helps_one_side_and_hinders_the_other():
    drilled = RED.updated(coordination=1)
    assert (to_hit(drilled, BLUE), to_hit(BLUE, drilled), to_hit(RED, BLUE)) == ((0, 1), (1, 0), (0, 0))
    assert scripted(ab.mass_attack, [2, 7], drilled, BLUE).losses == 1


@pytest.mark.parametrize(("coordination", "cancelled"), [(0, 0), (5, 2), (10, 5)])
def test_coordination_cancels_multiple_action_penalty(coordination, cancelled):
    assert to_hit(RED.updated(coordination=coordination), BLUE, earlier_actions=6)[0] == 6 - cancelled


def test_casualty_dice():
    attacker, defender = RED.updated(combat_skill=3, firepower=4, support=2, size=3), BLUE.updated(size=1, endurance=5)
    result = scripted(ab.mass_attack, [7, 8, 1] + [7, 10, 6, 9], attacker, defender)
    assert (result.hit, result.losses, result.defender.condition.losses) == (True, 3, 3)
    assert scripted(ab.mass_attack, [7, 7], RED, BLUE.updated(endurance=50)).losses == 1
    assert not scripted(ab.mass_attack, [6], RED, BLUE).hit


def test_ten_tenths_destroy_a_unit():
    result = scripted(ab.mass_attack, [7] * 4, RED.updated(firepower=3), BLUE.with_condition(losses=8))
    assert (result.losses, result.defender.state, result.defender.in_action) == (2, "destroyed", False)


@pytest.mark.parametrize(("options", "expected"), [({}, 3), ({"tech_halved": True}, 2), ({"tech_cap": 1}, 1)])
def test_lower_tech_makes_morale_harder_too(options, expected):
    rules, dice = ab.STANDARD.updated(mass_combat=options), nt.RecordingDice(nt.Dice(1))
    ab.check_morale(RED, against=BLUE.updated(tech_level=3), dice=dice, rules=rules)
    ab.check_morale(RED.updated(tech_level=3), against=BLUE, dice=dice, rules=rules)
    assert [event.details["difficulty"] for event in dice.log if event.kind == "pool"] == [expected, 0]


def test_morale_gets_harder_every_three_tenths():
    steady = RED.updated(morale=3)
    states = [scripted(ab.check_morale, [7, 7, 2], steady.with_condition(losses=n)).state for n in (5, 6)]
    assert states == ["fighting", "routed"]
