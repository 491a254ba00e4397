"""The strategies for scenarios, battles and orders reach what they promise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing


def drawn(strategy, count):
    found = []
    settings(max_examples=count)(given(strategy)(lambda value: found.append(value)))()
    return found


@pytest.mark.slow
def test_scenarios_reach_every_feature_of_the_field():
    scenarios = drawn(testing.scenarios(), 60)
    assert {wall.height for it in scenarios for wall in it.walls} >= {None, 1, 3}
    assert {door.state for it in scenarios for door in it.doors.values()} == {"open", "shut", "locked"}
    assert {(bool(it.bounds), len(it.sides)) for it in scenarios} == {(False, 2), (False, 3), (True, 2), (True, 3)}
    objectives = [objective for it in scenarios for objective in it.objectives]
    assert {it.kind for it in objectives} == {"hack", "reach", "hold", "eliminate", "survive", "extract"}
    assert any(it.units and it.kind != "eliminate" for it in objectives)
    assert any(unit.arrives for it in scenarios for unit in it.units)
    assert all(unit.entity.in_action for it in scenarios for unit in it.units)


@pytest.mark.slow
def test_battles_are_unfinished_and_under_the_rules_given():
    house = nt.STANDARD.updated(name="Ours", attacks={"most_cover": 1})
    battles = drawn(testing.battles(rules=house), 15)
    assert {(it.finished, it.scenario.rules) for it in battles} == {(False, house)}
    assert len({it.turn for it in battles}) > 1


def at_a_door():
    def varan(name, *slots):
        built = nt.build_varan(name, boost_ups=["body", "body", "biotech"], slots=slots)
        return built.with_condition(cloak_off=True, hit_points=2, damaged_systems=["sensors"])

    ed = nt.STANDARD.entities["ed"]
    units = [
        sk.Unit("A", "red", varan("A", "chain gun", "chain gun ammo", "grenades"), (0, 1)),
        sk.Unit("B", "red", varan("B", "nailer"), (0, 2)),
        *sk.squad("ED", "blue", ed, (0, 30), count=2),
    ]
    return sk.start(sk.Scenario(units, doors={"hatch": sk.Door((-1, 0), (1, 0), locked=True)}, alarm=True))


@pytest.mark.slow
def test_orders_reach_every_legal_action_and_go_beyond_the_list():
    battle = at_a_door()
    orders = [order for turn in drawn(testing.orders(battle), 120) for order in turn]
    listed = {order.action for unit in battle.units for order in sk.legal_orders(battle, unit.name)}
    assert {order.action for order in orders} == listed | {"move", "run"}
    assert listed >= {"hack", "repair", "hand over", "move slot", "move ammo", "first aid", "cloak"}
    for beyond in "to", "at", "drugs":
        assert any(getattr(order, beyond) for order in orders if order.action == "attack")
    assert any(order.targets[1:] for order in orders) and any(order.weapons[1:] for order in orders)
    assert all(sk.can_order(battle, order) for order in orders)


@settings(max_examples=10)
@given(st.data())
def test_the_orders_for_a_paused_turn_are_revisions(data):
    turn = sk.declare(at_a_door(), [sk.Order("A", "attack", weapon="chain gun", target="ED 1")], auto=["blue"])
    assert sk.resolve(turn, data.draw(testing.orders(turn)), dice=nt.Dice(1)).turn == 1


def test_a_finished_battle_has_no_orders_and_a_scenario_is_no_battle():
    battle = at_a_door()
    assert not any(drawn(testing.orders(sk.play(battle, dice=nt.Dice(1))), 3))
    with pytest.raises(nt.InvalidValueError, match="battle: must be a Battle or a Turn"):
        testing.orders(battle.scenario)
    with pytest.raises(nt.InvalidValueError, match="damaged: must be true or false"):
        testing.battles(damaged="yes")
