"""Resupply, experience, refit and the next mission."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rules.varans.kit import layout, state_of, varan, with_item

import neotroops as nt
from neotroops import testing

CHOICES = {
    "armor": "combat",
    "boost_ups": ["body", "mobility", "biotech"],
    "slots": ["nailer", "rail gun", "frag rocker", "nailer ammo", "grenades", "patches"],
    "tools": ["needler"],
    "role": "assault",
    "weight_variation": 0.1,
}
FRESH = nt.build_varan("A1", **CHOICES)
DEAD = FRESH.with_condition(hit_points=0)
TROOPER = nt.STANDARD.entities["trooper"]


def worn():
    entity = FRESH.with_condition(
        hit_points=2, armor_points=0, lost_armor_points=1, severed=["legs"], lost_systems=["cloak"], doses=3
    )
    for name, state in {
        "Nailer": {"ready": 0, "damaged": [1], "ammo": 2},
        "Rail Gun": {"ready": 0, "ammo": 0},
        "Frag Rocket": {"ready": 1, "damaged": [1]},
        "Nailer ammo": {"ready": 0, "ammo": 0},
        "HE Grenade": {"ready": 0},
        "Armor Patches": {"ammo": 0},
        "Needler": {"ammo": 0},
    }.items():
        entity = with_item(entity, name, **state)
    return entity


def test_resupply_fills_and_replaces_but_repairs_nothing():
    after = nt.resupply(worn())
    expected = with_item(with_item(FRESH, "Nailer", ready=0, damaged=[1]), "Rail Gun", ready=0, ammo=0)
    assert after == worn().with_condition(items=expected.condition.items)


def test_resupply_and_a_new_mission_serve_any_entity():
    spent = with_item(with_item(TROOPER, "Assault Rifle", ammo=0), "EMP Grenade", ready=0)
    assert nt.resupply(spent) == nt.new_mission(spent.with_condition(disabled=True)) == TROOPER


def test_a_new_mission_makes_a_survivor_whole():
    assert nt.new_mission(worn()) == FRESH


def test_experience_is_one_more_boost_up():
    veteran = nt.add_boost_up(nt.add_boost_up(FRESH, "Body"), nt.STANDARD.boost_ups["mobility"])
    assert veteran == nt.build_varan(
        "A1", **{**CHOICES, "boost_ups": [*CHOICES["boost_ups"], "body", "mobility"]}, missions=2
    )
    assert (veteran.hit_points, veteran.agility, veteran.move, veteran.weight) == (6, 4, 25, 231)


def test_experience_leaves_the_damage():
    veteran = nt.add_boost_up(worn(), "body")
    assert (veteran.max_hit_points, veteran.condition) == (6, worn().condition.updated(hit_points=3))


def test_a_house_boost_up_may_add_or_take_points():
    plated = nt.add_boost_up(worn(), nt.BoostUp("plate", armor_points=3))
    assert (plated.armor.points, plated.armor_points, plated.condition.lost_armor_points) == (5, 3, 1)
    frail = nt.add_boost_up(worn(), nt.BoostUp("frail", hit_points=-3, armor_points=-2))
    assert (frail.hit_points, frail.armor_points, frail.condition.lost_armor_points) == (1, 0, 0)


def test_still_at_most_two_alike():
    with pytest.raises(nt.InvalidValueError, match="^A1: boost_ups: at most 2 may be alike, but 3 are body"):
        nt.add_boost_up(nt.add_boost_up(FRESH, "body"), "body")
    with pytest.raises(nt.UnknownNameError, match="^unknown boost-up 'bodi'; did you mean 'body'"):
        nt.add_boost_up(FRESH, "bodi")


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"armor": "heavy"},
        {"armor": nt.Armor(save=2)},
        {"armament": "Heavy", "slots": ["mini gun", "beam cannon", "charges"]},
        {"slots": []},
        {"tools": ["combat blade", "combat blade"]},
    ],
)
def test_a_refit_is_the_same_varan_built_anew(changes):
    assert nt.refit(worn(), **changes) == nt.build_varan("A1", **{**CHOICES, **changes})


def test_a_refit_keeps_experience_and_what_was_taken_over():
    taken = nt.move_slot(varan("G", slots=["flamer"]), 1, varan(slots=["nailer"]), dice=nt.Dice(1)).receiver
    after = nt.refit(nt.add_boost_up(taken, "body"), armor="heavy")
    assert (after.hit_points, after.build.missions, layout(after)) == (6, 1, [(1, "Nailer"), (2, "Flamer")])


def test_an_illegal_refit_lists_every_fault():
    with pytest.raises(nt.InvalidValueError, match="A1: armor: unknown armor 'tin'") as caught:
        nt.refit(FRESH, armor="tin", armament="huge", slots=["flamer"] * 2, tools=["law"])
    assert [fault.path for fault in caught.value.faults] == [("armor",), ("armament",), ("tools", 0), ("slots",)]
    assert "unknown armament 'huge'" in str(caught.value)
    heavy = varan(armament="heavy", slots=["mini gun", "beam cannon", "law"])
    with pytest.raises(nt.InvalidValueError, match="light armament has 4 slots, but these fill 5"):
        nt.refit(heavy, armament="light")


def test_house_rules_reach_experience_and_refit():
    rules = nt.STANDARD.updated(boost_ups={"claws": {"melee": 2}}, armors={"foam": {"points": 7}})
    house = nt.add_boost_up(FRESH, "claws", rules=rules)
    assert (house.melee, nt.refit(house, armor="foam", rules=rules).armor_points) == (5, 7)


@pytest.mark.parametrize(
    ("call", "entity", "why"),
    [
        (nt.resupply, DEAD, "A1 cannot be resupplied: it is dead or destroyed"),
        (nt.new_mission, DEAD, "A1 has no next mission: it is dead or destroyed"),
        (nt.refit, DEAD, "A1 cannot be refitted: it is dead"),
        (nt.refit, nt.Entity("V", kind="varan"), "V cannot be refitted: it did not come from build_varan"),
        (lambda entity: nt.add_boost_up(entity, "body"), TROOPER, "Trooper cannot gain a boost-up: it is a creature"),
    ],
)
def test_who_has_no_career(call, entity, why):
    with pytest.raises(nt.IllegalActionError, match=f"^{why}"):
        call(entity)
    with pytest.raises(nt.InvalidValueError, match="^(entity|varan): must be an Entity, not 'A1'"):
        call("A1")


def warheads(*varans):
    return sum(state.pieces for each in varans for item, state in each.equipment.values() if item.form)


@settings(max_examples=30)
@given(testing.varans(damaged=True), testing.varans(damaged=True), st.data())
def test_any_career_keeps_both_varans_valid_and_makes_no_warheads(first, second, data):
    dice = nt.Dice(1)
    first, second = (each.with_condition(cloak_off=True, burning=False, hit_points=1) for each in (first, second))
    for _ in range(6):
        name, before = data.draw(st.sampled_from(list(first.equipment))), warheads(first, second)
        with suppress(nt.IllegalActionError):
            first = nt.repair(first, name, dice=dice).entity
        with suppress(nt.IllegalActionError):
            move = data.draw(st.sampled_from([nt.move_slot, nt.move_ammo, nt.hand_over]))
            result = move(first, name, second, **({} if move is nt.hand_over else {"dice": dice}))
            first, second = result.receiver, result.giver
        assert warheads(first, second) == before
    for each in first, second:
        assert each.updated() == each
        assert nt.resupply(each).updated() == nt.resupply(each)
        assert nt.new_mission(each) == nt.refit(each)
        assert state_of(each, "Improvised Attack").ready
