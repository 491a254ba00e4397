from contextlib import suppress
from typing import get_args

import attrs
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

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


def never_reached(strategy, facts, wanted):
    """Draws until every wanted fact has been seen, so that no luck of one Hypothesis release is relied on."""
    missing = set(wanted)

    def all_seen(value):
        missing.difference_update(facts(value))
        return not missing

    with suppress(NoSuchExample):
        find(strategy, all_seen, settings=settings(max_examples=3_000, phases=[Phase.generate]))
    return missing


def fields_of(cls):
    return {field.name for field in attrs.fields(cls)}


def fields_set(value):
    return {name for name in fields_of(type(value)) if getattr(value, name)}


def test_hits_and_explosions_reach_every_sort():
    wanted = [*get_args(Kind), *range(1, 7), nt.Hit(5, 40)]
    assert not never_reached(testing.hits(rules=HOUSE), lambda hit: [hit, hit.kind, hit.power], wanted)
    wanted = [*get_args(Kind), "plain", "shaped", "shrapnel", nt.Explosion(6, 50)]
    assert not never_reached(testing.explosions(rules=HOUSE), lambda it: [it, it.kind, it.shape], wanted)


def test_weapons_reach_every_sort_and_each_can_be_fired():
    def facts(weapon):
        assert nt.can_attack(nt.Entity("A", weapons=[weapon]), weapon, nt.Entity("B"), distance=1)
        return [*fields_set(weapon), weapon.mount] if weapon.origin == "user" else ["catalogue"]

    wanted = fields_of(nt.Weapon) - {"paired", "extinguisher"} | {"slot", "tool", "pack", "natural", "npc", "catalogue"}
    assert not never_reached(testing.weapons(), facts, wanted)


def test_damaged_entities_reach_every_kind_item_and_condition():
    able = []

    def facts(entity):
        able.append(entity.can_act)
        yield from (entity.kind, entity.armor.name, entity.alive or "dead", *fields_set(entity.condition))
        for item, state in entity.equipment.values():
            yield from (item.kind, state.status, state.power, state.ready and state.ammo == 0 and "empty")

    wanted = fields_of(nt.Condition) | {"creature", "varan", "vehicle", "unarmored", "dead"}
    wanted |= {"weapon", "warheads", "spare ammo", "patches", "empty", "on", "charged", "off", "starting"}
    wanted |= {"ready", "malfunctioning", "damaged", "beyond repair", "gone"}
    assert not never_reached(testing.entities(damaged=True), facts, wanted)
    assert sum(able) > len(able) / 4


def test_varans_use_all_that_house_rules_add():
    def facts(varan):
        yield from (part.name for part in (varan.armor, *varan.build.boost_ups, *varan.items))
        yield max(item.slot or 0 for item in varan.items)

    wanted = ["scout", "combat", "heavy", "mirror", "body", "rage", "coil gun", "nuke Missile", 0, 4, 8]
    assert not never_reached(testing.varans(rules=HOUSE), facts, wanted)


def test_the_search_can_fail():
    assert never_reached(st.booleans(), lambda value: [value], [True, "heads"]) == {"heads"}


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


TAGGED = nt.STANDARD.updated(
    weapons={"stake": {"melee": True, "hit": {"power": 3, "damage": 1}, "tags": ["wooden"]}},
    warheads={"holy": {"missile": {"power": 3, "damage": 1}, "tags": ["blessed"]}},
    armors={"mirror": {"save": 3, "tags": ["shiny"]}},
    boost_ups={"rage": {"melee": 2, "tags": ["angry"]}},
    entities={"vampire": {"tags": ["undead"]}},
)


@pytest.mark.parametrize("strategy", [testing.entities, testing.hits, testing.explosions, testing.weapons])
def test_every_tag_of_the_rules_is_drawn(strategy):
    assert not never_reached(
        strategy(rules=TAGGED), lambda it: it.tags, ["wooden", "blessed", "shiny", "angry", "undead"]
    )


def test_a_bug_that_needs_a_tag_and_a_counter_is_found_in_200_examples():
    def breaks(entity):
        return "undead" in entity.tags and entity.counter("thirst") > 2 and entity.max_hit_points > 1

    assert find(
        testing.entities(rules=TAGGED, counters=["Thirst"]),
        breaks,
        settings=settings(max_examples=200, phases=[Phase.generate]),
    )


@pytest.mark.parametrize("counters", ["thirst", [""], [3]])
def test_counters_must_be_a_list_of_names(counters):
    with pytest.raises(nt.InvalidValueError, match="counters: must be"):
        testing.varans(counters=counters)
