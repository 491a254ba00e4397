"""Property tests for a set of house rules. Run it with pytest, or as a script. Needs the `testing` extra."""

from pathlib import Path

from hypothesis import given, settings

import neotroops as nt
from neotroops import testing

RULES = nt.load_rules(Path(__file__).with_name("house_rule.toml"))

# The same cases on every run. Raise max_examples, and drop derandomize, for a longer search.
repeatable = settings(max_examples=50, derandomize=True, deadline=None)


@repeatable
@given(entity=testing.entities(rules=RULES, damaged=True), hit=testing.hits(rules=RULES), dice=testing.dice())
def test_a_hit_repairs_nothing(entity, hit, dice):
    after = nt.take_hit(entity, hit, dice=dice, rules=RULES).entity
    assert after.armor_points <= entity.armor_points
    assert after.in_action <= entity.in_action
    # A head hit forces a varan to take its drugs, and they give a hit point back.
    assert after.hit_points <= entity.hit_points + after.condition.doses - entity.condition.doses


@repeatable
@given(target=testing.entities(rules=RULES), dice=testing.dice())
def test_the_coil_gun_uses_one_turn_of_ammo(target, dice):
    gunner = nt.Entity("Gunner", weapons=[RULES.weapons["coil gun"]])
    result = nt.attack(gunner, "coil gun", target, distance=40, dice=dice, rules=RULES)
    assert result.attacker.ammo("coil gun") == gunner.ammo("coil gun") - 1
    assert len(result.hits) <= 2


@repeatable
@given(varan=testing.varans(rules=RULES, damaged=True))
def test_a_saved_varan_comes_back_the_same(varan):
    assert nt.from_json(nt.to_json(varan)) == varan


if __name__ == "__main__":
    for check in (
        test_a_hit_repairs_nothing,
        test_the_coil_gun_uses_one_turn_of_ammo,
        test_a_saved_varan_comes_back_the_same,
    ):
        check()
        print("passed:", check.__name__)
