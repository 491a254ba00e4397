import math
import pickle
import random
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import neotroops as nt
from neotroops import xplorers as xp
from neotroops.common.errors import IllegalActionError
from neotroops.testing.xplorers import xplorers_fights, xplorers_units, xplorers_weapons

UNITS = xplorers_units(damaged=True)
FRESH = xplorers_units()
WEAPONS = xplorers_weapons(bearer="personal")
CLAW = xp.Weapon("claw", "1d3", close_combat=True)
SEEDS = st.integers(0, 10**6)
HOUSE = xp.STANDARD.updated(systems={"wings": {"points": 1, "crosses": ["air"]}})


def total(unit):
    return unit.hit_points + unit.suit_hit_points


@settings(max_examples=30)
@given(UNITS)
def test_a_unit_survives_json_and_pickle(unit):
    assert nt.from_json(nt.to_json(unit)) == unit == pickle.loads(pickle.dumps(unit)) == unit.updated()


@pytest.mark.slow
@given(UNITS, xplorers_weapons(), UNITS, SEEDS)
def test_an_attack_is_refused_or_stays_in_bounds_and_replays(attacker, weapon, defender, seed):
    dice = nt.RecordingDice(nt.Dice(seed))
    try:
        result = xp.attack(attacker, weapon, defender, dice=dice)
    except IllegalActionError:
        assert not attacker.in_action or (attacker.scale, weapon.scale) == ("personal", "starship")
        assert not dice.faces
        return
    assert total(result.defender) == max(0, total(defender) - result.damage)
    assert result.hit == (result.damage > 0)
    assert result.defender == result.defender.updated()
    assert result == xp.attack(attacker, weapon, defender, dice=nt.ScriptedDice(dice.faces))
    assert result == xp.attack(attacker, weapon, defender, dice=nt.Dice(seed))


@settings(max_examples=30)
@given(FRESH, WEAPONS, FRESH)
def test_armor_never_helps_the_attacker_nor_twin_linking_the_defender(attacker, weapon, defender):
    def mean(weapon, defender):
        return nt.odds(lambda dice: xp.attack(attacker, weapon, defender, dice=dice).damage).mean()

    armored = defender.updated(armor_class=defender.armor + 1)
    assert mean(weapon, armored) <= mean(weapon, defender) <= mean(weapon.updated(twin_linked=True), defender)


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(UNITS, min_size=1, max_size=3), st.lists(FRESH, min_size=1, max_size=3), SEEDS)
def test_any_fight_plays_stays_valid_and_replays(red, blue, seed):
    fight, dice = xp.Fight({"red": red, "blue": blue}), nt.RecordingDice(nt.Dice(seed))
    after = xp.play(fight, max_rounds=5, dice=dice)
    assert after == xp.play(xp.Fight({"blue": blue, "red": red}), max_rounds=5, dice=nt.ScriptedDice(dice.faces))
    assert nt.from_json(nt.to_json(dice.log)) == dice.log
    for before, unit in zip(red + blue, after.sides["red"] + after.sides["blue"], strict=True):
        assert unit == unit.updated()
        assert before.in_action or not unit.in_action


@pytest.mark.slow
@settings(max_examples=15)
@given(xplorers_fights(damaged=True), SEEDS)
def test_any_fight_with_positions_keeps_to_its_moves_and_can_be_saved_in_any_phase(start, seed):
    fight, dice = start, nt.RecordingDice(nt.Dice(seed))
    for _ in range(8):
        logged = len(dice.log)
        after = xp.play_phase(nt.from_json(nt.to_json(fight)), dice=dice)
        leapt = {note.who for note in dice.log[logged:] if note.kind == "teleport" or "jumps" in str(note)}
        for (name, was), now in zip(fight.units.items(), after.units.values(), strict=True):
            if name not in leapt and was.aboard is None:
                assert math.dist(was.at, now.at) <= xp.movement(was, phase=fight.phase) + 1e-6
        fight = after
    assert fight == xp.play(start, max_rounds=2, dice=nt.ScriptedDice(dice.faces))


@given(FRESH, st.sampled_from(["open", "rough", "water", "air"]))
def test_moves_by_phase_add_up_to_moves_by_round(unit, terrain):
    by_phase = sum(xp.movement(unit, terrain=terrain, phase=phase) for phase in (1, 2, 3, 4))
    assert by_phase == xp.movement(unit, terrain=terrain) * {"personal": 4, "vehicle": 2, "starship": 1}[unit.scale]
    assert unit.hit_points == unit.max_hit_points


def test_the_strategies_reach_house_systems_and_damage():
    quickly = settings(max_examples=500, phases=["generate"])
    unit = find(
        xplorers_units(rules=HOUSE, damaged=True),
        lambda u: "wings" in u.systems and u.condition.damage,
        settings=quickly,
    )
    assert xp.movement(unit.with_condition(hit_points=1), terrain="air", rules=HOUSE) > 0


def any_allowed_order(source, situation):
    (x, y), pick = situation.unit.at, source.choice
    for _ in range(20):
        move = {"to": (x + source.uniform(-9, 9), y + source.uniform(-9, 9)), "by": pick([None, "jump", "teleport"])}
        attack = {"weapon": pick([*situation.unit.weapons, CLAW]).name, "target": source.randrange(3)}
        action = pick([{}, attack, {"transform": True}, {"board": pick(situation.ally_names)}])
        with suppress(nt.InvalidValueError):
            order = xp.Order(**pick([{}, move, move | {"altitude": pick([-3, 0, 5])}]), **action)
            if situation.allows(order):
                return order
    return None


def crowded_shore():
    """Too few seats, and machines that can teleport and change into a form that cannot stay where they are."""
    van = xp.build("light vehicle", systems=["passenger compartment", "hover system"], weapons=[CLAW]).updated(seats=1)
    changer = xp.build("super heavy mecha", systems=["transformation gear"], weapons=[CLAW])
    changer = changer.updated(systems={**changer.systems, "teleporter": 3})
    flyer = changer.updated(scale="starship", intelligence=3)
    person = xp.Unit("Ada", max_hit_points=1, weapons=[CLAW], speed=1)
    side = [unit.updated(at=(0, 0)) for unit in (van, changer, flyer, person, person, person)]
    return xp.Fight({"a": side, "b": side}, terrain=[xp.Area((2, -30), (30, 30), "water")])


@pytest.mark.slow
@settings(max_examples=40)
@given(st.just(crowded_shore()) | xplorers_fights(damaged=True), SEEDS)
def test_an_allowed_order_never_aborts_a_fight(fight, seed):
    tactics, dice = partial(any_allowed_order, random.Random(seed)), nt.Dice(seed)
    for _ in range(10):
        fight = xp.play_phase(fight, tactics=tactics, dice=dice)
        assert fight == fight.updated()
