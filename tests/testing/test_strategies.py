from typing import get_args

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neotroops as nt
from neotroops import aberrant, testing
from neotroops.model.hit import Kind

HOUSE = nt.STANDARD.updated(
    weapons={"coil gun": {"range": 60, "hit": {"power": 5, "damage": 40}, "ammo": 6}},
    warheads={"nuke": {"missile": {"power": 6, "damage": 50}}},
    armors={"mirror": {"save": 3}},
    boost_ups={"rage": {"melee": 2}},
    entities={"guard": {"weapons": ["coil gun"]}},
)


def sample(strategy, count):
    seen = []

    @settings(max_examples=count)
    @given(strategy)
    def collect(value):
        seen.append(value)

    collect()
    return seen


def fields_varied(values):
    return {field.name for value in values for field in attrs.fields(type(value)) if getattr(value, field.name)}


def test_hits_and_explosions_reach_every_sort():
    hits, blasts = sample(testing.hits(rules=HOUSE), 300), sample(testing.explosions(rules=HOUSE), 300)
    assert {hit.kind for hit in hits} == {blast.kind for blast in blasts} == set(get_args(Kind))
    assert {hit.power for hit in hits} == set(range(1, 7))
    assert {blast.shape for blast in blasts} == {"plain", "shaped", "shrapnel"}
    assert nt.Hit(5, 40) in hits
    assert nt.Explosion(6, 50) in blasts


def test_every_weapon_can_be_carried_and_fired():
    weapons = sample(testing.weapons(), 200)
    for weapon in weapons:
        assert nt.can_attack(nt.Entity("A", weapons=[weapon]), weapon, nt.Entity("B"), distance=1)
    invented = [weapon for weapon in weapons if weapon.origin == "user"]
    assert {field.name for field in attrs.fields(nt.Weapon)} - fields_varied(invented) == {"paired", "extinguisher"}
    assert {weapon.mount for weapon in invented} == {"slot", "tool", "pack", "natural", "npc"}
    assert len(invented) < len(weapons)


def test_damaged_entities_reach_every_kind_item_and_condition():
    entities = sample(testing.entities(damaged=True), 400)
    states = [state for entity in entities for state in entity.condition.items]
    assert {entity.kind for entity in entities} == {"creature", "varan", "vehicle"}
    assert {item.kind for it in entities for item in it.items} == {"weapon", "warheads", "spare ammo", "patches"}
    assert fields_varied(it.condition for it in entities) == {field.name for field in attrs.fields(nt.Condition)}
    assert {state.status for state in states} == {"ready", "malfunctioning", "damaged", "beyond repair", "gone"}
    assert {state.power for state in states} == {"on", "charged", "off", "starting"}
    assert any(state.ready and state.ammo == 0 for state in states)
    assert any(entity.armor.unarmored for entity in entities)
    assert len(entities) / 2 < sum(entity.can_act for entity in entities) < sum(entity.alive for entity in entities)
    assert not all(entity.alive for entity in entities)


def test_varans_use_all_that_house_rules_add():
    varans = sample(testing.varans(rules=HOUSE), 100)
    assert {varan.armor.name for varan in varans} == {"scout", "combat", "heavy", "mirror"}
    assert {each.name for varan in varans for each in varan.build.boost_ups} == {"body", "mobility", "biotech", "rage"}
    assert "coil gun" in {item.name for varan in varans for item in varan.items}
    assert {max(item.slot or 0 for item in varan.items) for varan in varans} >= {0, 4, 8}


@settings(max_examples=30)
@given(testing.entities(rules=HOUSE))
def test_fresh_entities_are_whole_and_know_their_rules(entity):
    assert nt.new_mission(entity) == entity
    with pytest.raises(nt.InvalidValueError, match="pass them as rules="):
        nt.take_hit(entity, nt.Hit(), dice=nt.Dice(1))


@settings(max_examples=10)
@given(st.data())
def test_rules_with_no_room_for_experience(data):
    rules = nt.STANDARD.updated(varans={"boost_ups_alike": 1})
    assert data.draw(testing.varans(rules=rules)).build.missions == 0


@pytest.mark.parametrize("name", ["hits", "explosions", "weapons", "entities", "varans"])
def test_another_games_rules_are_refused_at_once(name):
    with pytest.raises(nt.InvalidValueError, match="rules"):
        getattr(testing, name)(rules=aberrant.STANDARD)


def test_damaged_must_be_a_flag():
    with pytest.raises(nt.InvalidValueError, match="damaged"):
        testing.entities(damaged="no")
