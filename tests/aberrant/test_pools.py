"""Pools, Mega rerolls, botches, qualities, actions and size."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import neotroops as nt
from neotroops import aberrant as ab


def rolled(faces, count=None, **options):
    dice = nt.ScriptedDice(faces)
    result = ab.roll_pool(len(faces) if count is None else count, dice=dice, **options)
    assert dice.remaining == ()
    return result


def test_seven_succeeds_and_a_roll_needs_one_more_than_its_difficulty():
    faces = [6, 7, 9, 10, 1]
    results = [rolled(faces, difficulty=difficulty) for difficulty in (0, 2, 3)]
    assert [(each.successes, each.succeeded, each.spare) for each in results] == [
        (3, True, 2),
        (3, True, 0),
        (3, False, 0),
    ]


def test_mega_tens_keep_their_success_and_chain():
    assert rolled([10, 10, 3, 10, 7, 1], 3, mega=True).successes == 4


def test_rerolls_end_on_dice_that_always_show_ten():
    class Top:
        def random(self):
            return 0.99

    assert ab.roll_pool(2, mega=True, dice=nt.Dice(Top())).successes == 22
    once = ab.STANDARD.updated(pools={"most_rerolls": 1})
    assert ab.roll_pool(2, mega=True, dice=nt.Dice(Top()), rules=once).successes == 4


def test_an_empty_pool_fails_without_botching():
    result = rolled([], difficulty=5, ability=0, automatic=9)
    assert (result.successes, result.succeeded, result.botched) == (0, False, False)


@pytest.mark.parametrize(
    ("faces", "difficulty", "ability", "botched"),
    [
        ([1, 1, 5], 0, 2, False),  # short by 1, and two 1s: 3 does not exceed 3
        ([1, 1, 5], 1, 2, True),
        ([2, 3, 5], 3, 2, True),  # the margin alone can do it
        ([1, 1, 7], 0, 0, False),  # a success never botches
        ([1, 5], 0, None, True),
        ([1, 7], 4, None, False),
        ([2, 5], 4, None, False),
    ],
)
def test_botches(faces, difficulty, ability, botched):
    assert rolled(faces, difficulty=difficulty, ability=ability).botched is botched


def test_odds_equal_a_count_of_every_face():
    counts = Counter()
    for faces in product(range(1, 11), repeat=3):
        successes = sum(face >= 7 for face in faces)
        counts[successes, successes < 2 and 2 - successes + faces.count(1) > 2] += 1
    found = nt.odds(lambda dice: ab.roll_pool(3, difficulty=1, ability=1, dice=dice))
    assert dict(found.map(lambda r: (r.successes, r.botched))) == {k: Fraction(n, 1000) for k, n in counts.items()}


def test_a_quality_adds_one_to_pools_and_fixed_values_while_it_applies():
    ada = ab.Character("Ada", dexterity=3, wits=4, stamina=3, qualities={"Quick": "dexterity", "tough": "stamina"})
    both = ada.with_condition(qualities=["quick", "TOUGH"])
    for character, expected in (ada, (3, 1, 9, 1, 8)), (both, (4, 2, 11, 2, 9)):
        assert (
            ab.plan_attack(character, "pistol", ada).pool,
            ab.defence(character),
            character.health_levels,
            ab.soak(character, "lethal"),
            ab.roll_initiative(character, dice=nt.ScriptedDice([1])),
        ) == expected


def test_two_qualities_of_one_attribute_do_not_stack():
    ada = ab.Character("Ada", qualities={"quick": "dexterity", "deft": "dexterity"})
    assert ada.with_condition(qualities=["quick", "deft"]).attribute("Dexterity") == 3


def test_a_mega_attribute_adds_no_dice_and_rerolls_only_with_an_ability():
    nova = ab.Character("Nova", wits=1, mega_wits=3, other_abilities={"awareness": 1})
    assert ab.roll_action(nova, "wits", "awareness", dice=nt.ScriptedDice([10, 2, 8])).successes == 2
    assert ab.roll_action(nova, "wits", dice=nt.ScriptedDice([10])).successes == 1
    assert ab.roll_action(nova, "strength", "awareness", dice=nt.ScriptedDice([10, 2, 2])).successes == 1
    assert ab.roll_initiative(nova, dice=nt.ScriptedDice([4])) == 2 + 1 + 6 + 4


def test_wounds_take_dice_from_a_pool():
    hurt = ab.Character("Ada", athletics=1).with_condition(lethal=4)
    assert ab.roll_action(hurt, "dexterity", "athletics", dice=nt.ScriptedDice([7])).successes == 1
    assert not ab.roll_action(hurt, "dexterity", bonus_dice=-1, dice=nt.ScriptedDice([])).succeeded


@pytest.mark.parametrize(
    ("reduction", "expected"),
    [
        (0, [(2, 0), (2, 1), (2, 2), (2, 3)]),
        (1, [(2, 0), (3, 1), (3, 2), (3, 3)]),
        (3, [(2, 0), (2, 0), (3, 1), (3, 2)]),  # the text's example
        (4, [(2, 0), (2, 0), (2, 0), (2, 1)]),
    ],
)
def test_dice_and_difficulty_of_several_actions(reduction, expected):
    ada = character = ab.Character("Ada", action_reduction=reduction)
    found = []
    for _ in expected:
        dice = nt.RecordingDice(nt.Dice(0))
        result = ab.roll_action(character, "wits", dice=dice)
        found.append((len(dice.faces), result.difficulty))
        character = result.character
    assert found == expected
    assert ab.end_turn(character) == ada


HEAVIEST = [1, 2, 5, 10, 20, 40, 125, 250, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 4e4, 8e4, 16e4]


@pytest.mark.parametrize(("size", "kilograms"), list(enumerate(HEAVIEST, -6)))
def test_a_band_includes_its_upper_bound(size, kilograms):
    assert (ab.size_for_mass(kilograms), ab.size_for_mass(kilograms + 0.5)) == (size, size + 1)


def test_the_ends_of_the_size_table():
    assert [ab.size_for_mass(mass) for mass in (0.01, 1500, 160e6, 1.3e9, 5.1e9)] == [-6, 4, 20, 23, 25]
