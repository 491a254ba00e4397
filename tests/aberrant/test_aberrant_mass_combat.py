"""Units, their attacks and morale, turns and battles."""

from fractions import Fraction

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


def test_morale_gets_harder_every_three_tenths():
    steady = RED.updated(morale=3)
    states = [scripted(ab.check_morale, [7, 7, 2], steady.with_condition(losses=n)).state for n in (5, 6)]
    assert states == ["fighting", "routed"]


def test_only_a_unit_with_new_losses_rolls_morale():
    red, blue = scripted(ab.mass_turn, [7, 7] + [2] + [2], [RED.with_condition(losses=4), BLUE])
    assert (red.state, blue.state) == ("fighting", "routed")


def test_higher_coordination_strikes_first_and_equals_strike_at_once():
    red, blue = RED.with_condition(losses=9), BLUE.with_condition(losses=9)
    result = scripted(ab.mass_battle, [2, 7], [red, blue.updated(coordination=1)])
    assert (result.winner, result.reason, result.turns, result.seconds) == ("Blue", "last side standing", 1, 30)
    result = scripted(ab.mass_battle, [7, 7, 7, 7], [red, blue])
    assert (result.winner, result.reason) == (None, "no side standing")


def test_units_declare_from_the_lowest_up_and_hear_only_those_below():
    heard = []

    def tactics(unit, units, declared):
        heard.append((unit.name, dict(declared)))
        return []

    units = [
        ab.Unit("High", coordination=5),
        ab.Unit("A"),
        ab.Unit("B"),
        ab.Unit("Low", combat_skill=0, coordination=1),
    ]
    scripted(ab.mass_turn, [], units, orders={"low": "a"}, tactics=tactics)
    assert heard == [("A", {"Low": ("A",)}), ("B", {"Low": ("A",)}), ("High", {"Low": ("A",), "A": (), "B": ()})]


def test_an_attack_on_a_unit_already_destroyed_is_lost_but_counts_as_an_action():
    green = RED.updated(name="Green", side="Blue")
    units = [RED.updated(combat_skill=2), BLUE.with_condition(losses=9), green]
    orders = {"Red": ["Blue", "Blue", "Green"], "Blue": [], "Green": []}
    after = scripted(ab.mass_turn, [7, 2, 7] + [7, 7], units, orders=orders)
    assert [unit.condition.losses for unit in after] == [0, 10, 0]


def test_by_default_a_unit_attacks_the_most_battered_enemy_while_it_has_no_penalty():
    units = [RED.updated(coordination=5), BLUE, RED.updated(name="Green", side="blue").with_condition(losses=1)]
    dice = nt.RecordingDice(nt.Dice(1))
    ab.mass_turn(units, dice=dice)
    declared = [(event.who, event.details["targets"]) for event in dice.log if event.kind == "declaration"]
    assert declared == [("Blue", "Red"), ("Green", "Red"), ("Red", "Green, Green, Green")]


def test_battles_that_cannot_be_fought_still_end():
    harmless = [unit.updated(combat_skill=0) for unit in (RED, BLUE)]
    result = scripted(ab.mass_battle, [], harmless, max_turns=7)
    assert (result.winner, result.reason, result.turns) == (None, "out of turns", 7)
    assert scripted(ab.mass_battle, [], [RED]).winner == "Red"


def test_a_battle_solved_exactly_equals_a_hand_calculation():
    # In a turn each breaks if it is hit (2/5), takes a loss (2/5) and fails its morale (3/5).
    breaks = Fraction(12, 125)
    found = nt.odds(lambda dice: ab.mass_battle([RED, BLUE], max_turns=2, dice=dice).winner)
    assert found["Red"] == found["Blue"] == breaks * (1 - breaks) * (1 + (1 - breaks) ** 2)
