"""The turn of mass combat, and whole battles."""

from fractions import Fraction

import neotroops as nt
from neotroops import aberrant as ab

RED = ab.Unit("Red", combat_skill=1, coordination=0, firepower=1, endurance=0, morale=1)
BLUE = RED.updated(name="Blue", side="Blue")


def scripted(rule, faces, *args, **options):
    dice = nt.ScriptedDice(faces)
    result = rule(*args, dice=dice, **options)
    assert dice.remaining == ()
    return result


def test_only_a_unit_with_new_losses_rolls_morale():
    red, blue = scripted(ab.mass_turn, [7, 7] + [2] + [2], [RED.with_condition(losses=4), BLUE])
    assert (red.state, blue.state) == ("fighting", "routed")


def test_morale_is_against_the_most_advanced_attacker():
    enemies = [BLUE.updated(name=f"Tech {level}", tech_level=level) for level in (3, 1, 9)]
    orders = {"Red": [], "Tech 3": "Red", "Tech 1": "Red", "Tech 9": []}
    dice = nt.RecordingDice(nt.ScriptedDice([2] + [7, 7] + [7]))
    red, *_ = ab.mass_turn([RED, *enemies], orders=orders, dice=dice)
    notes = {event.kind: event.details for event in dice.log if isinstance(event, nt.Note)}
    assert (notes["pool"]["difficulty"], red.state) == (3, "routed")
    assert (notes["losses"]["by"], notes["rout"]["by"]) == ("Tech 1", "Tech 3")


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
