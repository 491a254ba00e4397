"""What holds for any characters, weapons, units and dice."""

import pickle
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neotroops as nt
from neotroops import aberrant as ab
from neotroops.testing.aberrant import aberrant_characters, aberrant_fights, aberrant_units, aberrant_weapons

HOUSE = ab.STANDARD.updated(
    wounds={"track": "printed"}, damage={"extra_dice": 3}, weapons={"bow": {"damage": 4, "ability": "archery"}}
)
SEEDS = st.integers(0, 10**6)
HURT = aberrant_characters(damaged=True)
few = settings(max_examples=25)


@pytest.mark.slow
@given(aberrant_characters(rules=HOUSE), aberrant_weapons(rules=HOUSE), HURT, SEEDS)
def test_an_attack_stays_in_bounds_and_replays(attacker, weapon, defender, seed):
    before = nt.to_json(attacker), nt.to_json(defender)
    dice = nt.RecordingDice(nt.Dice(seed))
    result = ab.attack(attacker, weapon, defender, dice=dice, rules=HOUSE)
    for other in nt.Dice(seed), nt.ScriptedDice(dice.faces):
        assert ab.attack(attacker, weapon, defender, dice=other, rules=HOUSE) == result
    assert (nt.to_json(attacker), nt.to_json(defender)) == before
    assert defender.damage <= result.defender.damage <= defender.damage + result.damage
    assert result.defender.updated() == result.defender
    assert result.defender.updated().state == result.defender.state
    assert result.hit or not result.damage
    assert "{" not in str(dice.log)


@few
@given(HURT | aberrant_units(rules=HOUSE, damaged=True))
def test_values_survive_json_pickle_and_repr(value):
    assert nt.from_json(nt.to_json(value)) == pickle.loads(pickle.dumps(value)) == value
    assert eval(repr(value), vars(ab).copy()) == value


@few
@given(HURT.filter(lambda character: character.alive), st.integers(0, 10**6), st.integers(0, 10**6))
def test_healing_adds_up_and_ends_when_promised(character, first, second):
    def rest(character, seconds):
        return ab.heal(character, timedelta(seconds=seconds), staff="physician", place="hospital")

    assert rest(rest(character, first), second) == rest(character, first + second)
    needed = ab.healing_time(character, staff="physician", place="hospital").total_seconds()
    assert rest(character, needed).damage == 0
    assert not needed or rest(character, needed - 1).damage == 1


@few
@given(aberrant_characters(), aberrant_weapons(), HURT)
def test_another_die_never_hurts_and_armor_never_raises_the_mean_damage(attacker, weapon, defender):
    attacker = attacker.updated(mega_strength=0, mega_dexterity=0, mega_perception=0)

    def mean(soak, bonus):
        target = defender.updated(armor=ab.Armor("plate", soak=soak))
        return nt.odds(lambda dice: ab.attack(attacker, weapon, target, bonus_dice=bonus, dice=dice).damage).mean()

    assert mean(1, 0) <= mean(0, 0) <= mean(0, 1)


@few
@given(st.lists(aberrant_units(damaged=True), min_size=1, max_size=5), SEEDS)
def test_a_battle_ends_and_replays(units, seed):
    units = [unit.updated(name=f"unit {place}", side="AB"[place % 2]) for place, unit in enumerate(units)]
    dice = nt.RecordingDice(nt.Dice(seed))
    result = ab.mass_battle(units, max_turns=5, dice=dice)
    assert ab.mass_battle(units, max_turns=5, dice=nt.ScriptedDice(dice.faces)) == result
    standing = {unit.side for unit in result.units if unit.in_action}
    assert result.reason == ["no side standing", "last side standing", "out of turns"][len(standing)]
    for before, after in zip(units, result.units, strict=True):
        assert before.condition.losses <= after.condition.losses <= 10
        assert before.in_action or after == before


@pytest.mark.slow
@settings(max_examples=12)
@given(aberrant_fights(rules=HOUSE, damaged=True), SEEDS)
def test_a_fight_saved_after_each_turn_goes_on_as_if_unbroken(start, seed):
    fight, dice = start, nt.RecordingDice(nt.Dice(seed))
    for _ in range(3):
        fight = nt.from_json(nt.to_json(ab.fight(fight, max_turns=1, dice=dice, rules=HOUSE)))
    assert fight == ab.fight(start, max_turns=3, dice=nt.ScriptedDice(dice.faces), rules=HOUSE)
    for name, before in start.characters.items():
        assert before.damage <= fight.characters[name].damage
        assert before.in_action or before.damage == fight.characters[name].damage


@few
@given(aberrant_units(rules=HOUSE))
def test_generated_units_remember_house_rules(unit):
    with pytest.raises(nt.InvalidValueError, match="built under the rules 'house'"):
        ab.check_morale(unit, dice=nt.Dice(1))
