"""The strategies for scenarios, battles and orders reach what they promise."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing
from neotroops.testing.skirmish import scripted


def drawn(strategy, count):
    found = []
    settings(max_examples=count)(given(strategy)(lambda value: found.append(value)))()
    return found


def reaches(strategy, features, wanted):
    """Draw until every wanted feature has been seen, and return all that were."""
    seen = set()
    options = settings(max_examples=1000, phases=[Phase.generate])
    with suppress(NoSuchExample):
        find(strategy, lambda value: seen.update(features(value)) or seen >= wanted, settings=options, random=Random(1))
    assert wanted - seen == set()
    return seen


@pytest.mark.slow
def test_scenarios_reach_every_feature_of_the_field():
    def features(scenario):
        assert all(unit.entity.in_action for unit in scenario.units)
        yield from (("height", wall.height) for wall in scenario.walls)
        yield from (door.state for door in scenario.doors.values())
        yield from ("escort" if it.units and it.kind == "reach" else it.kind for it in scenario.objectives)
        yield from ("reserve" for unit in scenario.units if unit.arrives)
        yield from ("window" for wall in scenario.walls if wall.window)
        yield from ("room" for zone in scenario.zones.values() if zone.walled)
        yield from ("secret door" for door in scenario.doors.values() if door.secret)
        assert not scenario.triggers
        yield from (("bounds", bool(scenario.bounds)), ("sides", len(scenario.sides)))

    wanted = {"open", "shut", "locked", "hack", "reach", "escort", "hold", "eliminate", "survive", "extract", "reserve"}
    wanted |= {("height", None), ("height", 1), ("height", 3), ("bounds", True), ("bounds", False), ("sides", 3)}
    reaches(testing.scenarios(scripts=False), features, wanted | {"window", "room", "secret door"})


@pytest.mark.slow
def test_scenarios_reach_every_feature_of_a_script():
    def features(scenario):
        for trigger in scenario.triggers:
            yield from (key for key in conditions if getattr(trigger.when, key))
            yield from (effect.verb for effect in trigger.do)
        yield from (unit.task.kind for unit in scenario.units if unit.task)
        yield from ("captive" for unit in scenario.units if unit.captive)
        yield from ("reserve" for unit in scenario.units if unit.arrives and unit.arrives.trigger)
        yield from (key for key in ("optional", "secret") for it in scenario.objectives if getattr(it, key))
        yield from (key for key in ("neutral", "spread") if getattr(scenario, key))

    conditions = {"turn", "opened", "entered", "by", "fallen", "count", "met", "fired", "roll", "any"}
    effects = {"say", "open", "shut", "lock", "alarm", "win", "task", "join", "teleport", "remove", "hit", "blast"}
    rest = {"go", "patrol", "guard", "flee", "captive", "reserve", "optional", "secret", "neutral", "spread"}
    reaches(testing.scenarios(), lambda scenario: [bool(scenario.triggers)], {True, False})
    units = [sk.Unit(side, side, nt.Entity(side), (0, y)) for y, side in enumerate(("red", "blue", "green"))]
    ground = {"zones": {"pad": sk.Zone((9, 9), 1)}, "doors": {"hatch": sk.Door((5, 0), (5, 1))}}
    plain = sk.Scenario(units, objectives=[sk.Objective("red", "reach", "pad")], **ground)
    reaches(scripted(plain), features, conditions | effects | rest)


@pytest.mark.slow
def test_battles_are_unfinished_and_under_the_rules_given():
    house = nt.STANDARD.updated(name="Ours", attacks={"most_cover": 1})
    battles = drawn(testing.battles(rules=house), 8)
    assert {(it.finished, it.scenario.rules) for it in battles} == {(False, house)}
    reaches(testing.battles(), lambda battle: [battle.turn > 1], {True})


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
    listed = {order.action for unit in battle.units for order in sk.legal_orders(battle, unit.name)}
    assert listed >= {"hack", "repair", "hand over", "move slot", "move ammo", "first aid", "cloak"}

    def features(orders):
        for order in orders:
            assert sk.can_order(battle, order)
            beyond = {"to": order.to, "at": order.at, "dose": order.drugs, "shared": order.targets[1:]}
            yield from (order.action, *(key for key, held in beyond.items() if held))
            yield from ("weapons" for _ in order.weapons[1:])

    wanted = listed | {"move", "run", "to", "at", "dose", "shared", "weapons"}
    assert reaches(testing.orders(battle), features, wanted) == wanted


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
