"""The calls that the library was designed around, as a user writes them."""

import inspect
import pickle
import random
from fractions import Fraction

import attrs
import pytest
from rules.combat.kit import ED, WEAPONS, armed, rolled, varan, with_item

import neotroops as nt
from neotroops.model.condition import ConditionChanges
from neotroops.rules.combat.situation import Situation


def test_one_rule_is_rolled_explained_replayed_solved_and_sampled():
    varan = nt.build_varan("A1", armor="combat", boost_ups=["body", "mobility", "biotech"], slots=["rail gun"])
    trooper = nt.STANDARD.entities["trooper"]

    def downed(dice):
        return not nt.attack(varan, "rail gun", trooper, distance=80, dice=dice).defender.in_action

    dice = nt.RecordingDice(nt.Dice(42))
    assert downed(nt.Dice(42)) is downed(dice) is downed(nt.ScriptedDice(dice.faces))
    assert "A1 rolls 3d6 for the attack against 4 (+2 ranged)" in str(dice.log)
    # The best of three dice reaches 4, and the trooper does not save with two sixes.
    assert nt.odds(downed)[True] == Fraction(7, 8) * Fraction(35, 36)
    low, high = nt.simulate(downed, trials=4_000, seed=1).interval(True)
    assert low < 245 / 288 < high


def test_tests_saves_and_explosions():
    dice = nt.ScriptedDice([6, 4, 2, 1] * 3)
    test = nt.roll_test(count=2, modifier=2, target=4, dice=dice)
    assert (test.rolled, test.kept, test.successes) == ((6, 4, 2, 1), (6, 4), 2)
    assert nt.successes(count=2, modifier=2, target=4, dice=dice) == 2
    save = nt.armor_save(nt.Hit(4, 2), armor_bonus=2, cover=0, agility=0, dice=dice)
    assert (save.saved, save.damage) == (2, 0)
    blast = nt.Explosion(4, 6, shape="shrapnel")
    assert (blast.diameter, blast.cloud_hit_at(2.5)) == (12, nt.Hit(4, 3))
    assert nt.combine_explosions([blast, blast]) == nt.Explosion(4, 9, shape="shrapnel")


def test_entities_and_the_stages_of_an_attack():
    brute = nt.Entity("Brute", max_hit_points=6, armor=nt.Armor(save=1))
    guard = nt.Entity("Guard", weapons=[nt.Weapon("Gun", range=50, rate_of_fire=4, hit=nt.Hit(5, 3))])
    assert (brute.condition, brute.with_condition(hit_points=3).hit_points) == (nt.Condition(6), 3)
    plan = nt.plan_attack(guard, "gun", brute, distance=30, shots=2, aimed=False, cover=0, modifiers={"smoke": -1})
    shot = rolled([6, 4, 3], nt.fire, plan)
    assert (shot.attacker, shot.hits) == (guard, (nt.Hit(5, 3),))
    after = rolled([5, 4, 3, 2], nt.take_hits, brute, shot.hits)
    assert (after.entity.hit_points, after.explosions) == (4, ())
    assert rolled([5, 4, 3, 2], nt.take_hit, brute, nt.Hit(5, 3)) == after
    result = nt.attack(guard, "gun", brute, distance=30, dice=nt.ScriptedDice([6, 1, 1, 1, 5, 4, 3, 2]))
    assert (result.attacker, result.defender, result.hits, result.explosions) == (guard, after.entity, shot.hits, ())
    blast = nt.Explosion(4, 6, shape="shrapnel")
    assert rolled([1, 1, 1, 4], nt.take_blast, brute, blast, distance=2).entity.hit_points == 4
    assert nt.end_turn(varan(), dice=nt.Dice(random.Random(42))).entity == varan()


def test_electricity_reaches_whoever_the_caller_says_is_touching():
    shock = rolled(
        [4, 6], nt.attack, armed(nt.Weapon("Prod", melee=True, hit=nt.Hit(kind="electric"))), "prod", ED, distance=1
    )
    assert rolled([6, 1], nt.take_hits, varan(), shock.hits).entity.cloaked is False


def test_an_entity_is_a_value():
    hurt = with_item(ED.with_condition(hit_points=1), "left Chain Gun", ammo=3)
    for it in (ED, hurt, varan("rocker", tools=["needler"])):
        copy = pickle.loads(pickle.dumps(it))
        assert (copy, hash(copy)) == (it, hash(it))
        assert copy.weapons == it.weapons
    assert len({ED, hurt, ED.updated(name="Other"), ED.with_condition()}) == 3
    assert eval(repr(hurt), vars(nt)) == hurt
    assert ED != "ED"


def test_updating_an_entity_keeps_its_damage():
    assert ED.updated(max_hit_points=9).hit_points == 9
    hurt = with_item(ED.with_condition(hit_points=2), "left Chain Gun", ammo=3)
    assert hurt.updated(max_hit_points=9).condition == hurt.updated(agility=2).condition == hurt.condition
    rearmed = hurt.updated(weapons=[WEAPONS["smg"]])
    assert (rearmed.hit_points, rearmed.weapons, rearmed.ammo("smg")) == (2, (WEAPONS["smg"],), 5)
    with pytest.raises(nt.InvalidValueError, match="hit_points: must be from 0 to 1, not 2"):
        hurt.updated(max_hit_points=1)


def test_twins_get_distinct_names():
    assert list(armed("law", "law", "smg").equipment) == ["LAW 1", "LAW 2", "SMG"]
    assert list(ED.equipment)[:4] == ["left Chain Gun", "left Rocket Pack", "left HE Rocket", "left Smash"]


def test_the_types_that_mirror_a_value_have_its_fields():
    assert list(ConditionChanges.__annotations__) == list(attrs.fields_dict(nt.Condition))
    options = inspect.signature(nt.plan_attack).parameters
    assert list(nt.AttackOptions.__annotations__) == list(Situation._fields) == list(options)[4:-1]
    assert all(
        Situation._field_defaults[name] == options[name].default for name in {*Situation._fields} - {"modifiers"}
    )
