"""The health track and wound penalties."""

from collections import Counter

import pytest

from neotroops import aberrant as ab

# The text's example. By the formula her levels have the penalties 0 0 1 1 1 2 2 2 3 3 3.
ADA = ab.Character("Ada", strength=4, stamina=4, willpower=3)
PRINTED = ab.STANDARD.updated(wounds={"track": "printed"})


def levels(character):
    return character.health_levels, character.incapacitated_levels, character.dying_levels


def marks(character):
    return character.condition.bashing, character.condition.lethal, character.condition.aggravated


def test_the_texts_example_under_both_of_its_readings():
    assert levels(ADA) == (11, 4, 16)
    assert Counter(ab.wound_track(ADA, rules=PRINTED)) == {0: 2, 1: 2, 2: 2, 3: 2, 4: 2, 5: 1}
    assert ab.wound_track(ADA) == (0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3)


@pytest.mark.parametrize(
    ("traits", "expected"),
    [
        ({"quantum": 3}, (14, 4, 16)),
        ({"psi": 2}, (13, 4, 16)),
        ({"mega_stamina": 2}, (23, 8, 24)),
        ({"mega_strength": 2}, (13, 4, 24)),
        ({"mega_dexterity": 2}, (13, 4, 16)),
        ({"extra_health_levels": 4}, (15, 4, 16)),
    ],
)
def test_what_adds_levels(traits, expected):
    assert levels(ADA.updated(**traits)) == expected


def test_extra_health_levels_cost_a_point_for_two():
    assert [ADA.updated(extra_health_levels=n).extra_health_cost for n in (0, 2, 3, 6)] == [0, 1, 2, 3]


def test_the_edges_of_each_state():
    hurt = [ab.take_damage(ADA, n, "lethal") for n in (0, 11, 12, 14, 15, 30, 31, 500)]
    states = ["unhurt", "wounded", "incapacitated", "incapacitated", "dying", "dying", "dead", "dead"]
    assert [each.state for each in hurt] == states
    assert [each.in_action for each in hurt] == [True] * 2 + [False] * 6
    assert [each.alive for each in hurt] == [True] * 6 + [False] * 2
    assert hurt[-1] == hurt[-2]


@pytest.mark.parametrize(
    ("traits", "damage", "penalty"),
    [
        ({}, 8, 2),
        ({}, 20, 3),
        ({"resistance": 1}, 9, 3),
        ({"resistance": 2}, 7, 1),
        ({"mega_stamina": 1}, 7, 1),
        ({"high_pain_tolerance": True}, 9, 2),
        ({"high_pain_tolerance": True, "pain_editor": True}, 9, 1),
        ({"pain_editor": True}, 1, 0),
        ({"low_pain_tolerance": True}, 0, 0),
        ({"low_pain_tolerance": True}, 1, 1),
    ],
)
def test_wound_penalty(traits, damage, penalty):
    assert ab.wound_penalty(ADA.updated(**traits).with_condition(lethal=damage)) == penalty


def test_bashing_that_newly_overflows_turns_lethal_once():
    assert marks(ab.take_damage(ADA, 15, "bashing")) == (15, 0, 0)
    beaten = ab.take_damage(ADA, 18, "bashing")
    assert marks(beaten) == (15, 3, 0)
    assert marks(ab.take_damage(beaten, 1, "bashing")) == (15, 4, 0)
    assert marks(ab.take_damage(ADA.with_condition(bashing=14), 3, "aggravated")) == (12, 2, 3)


def test_armor_levels_go_first():
    worn = ab.take_damage(ADA.updated(armor=ab.Armor("plate", health_levels=3)), 2, "lethal")
    assert (worn.damage, worn.condition.armor_damage) == (0, 2)
    worn = ab.take_damage(worn, 4, "lethal")
    assert (worn.damage, worn.condition.armor_damage) == (3, 3)
