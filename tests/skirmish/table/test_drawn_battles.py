"""What holds in any battle. SKIRMISH_EXAMPLES=2000 makes a long run of it."""

import json
import os
from functools import partial

import attrs
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from skirmish.resuming import resumed

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing
from neotroops.skirmish.turn.actions import ACTIONS

pytestmark = pytest.mark.slow
REFUSALS = (nt.IllegalActionError, nt.InvalidValueError)
SEEDS = st.integers(0, 10**6)


def drawn(test):
    examples = settings(max_examples=int(os.environ.get("SKIRMISH_EXAMPLES", 20)))
    return examples(given(battle=testing.battles(damaged=True), seed=SEEDS, data=st.data())(test))


def logged(play, seed):
    dice = nt.RecordingDice(nt.Dice(seed))
    return play(dice=dice), dice.log


def reloaded(value):
    return nt.from_json(json.dumps(nt.to_dict(value), sort_keys=True))


def refusal(battle, order):
    """Why `step` refuses it, or None."""
    dice = nt.RecordingDice(nt.ScriptedDice([]))
    try:
        sk.step(battle, [order], dice=dice)
    except nt.NeedDice:
        pass
    except REFUSALS as error:
        assert not len(dice.log), "an order is refused before any die"
        return str(error)
    return None


@drawn
def test_saving_and_loading_at_any_turn_changes_nothing(battle, seed, data):
    orders, twin = data.draw(testing.orders(battle)), reloaded(battle)
    assert (twin, hash(twin)) == (battle, hash(battle))
    expected = logged(partial(sk.step, battle, orders, auto=battle.scenario.sides), seed)
    assert logged(partial(sk.step, twin, map(reloaded, orders), auto=battle.scenario.sides), seed) == expected
    assert tuple(map(reloaded, expected)) == expected


@drawn
def test_every_listed_order_is_accepted(battle, seed, data):
    unit = data.draw(st.sampled_from(battle.units))
    listed = sk.legal_orders(battle, unit.name)
    assert bool(listed) == unit.active and len(set(listed)) == len(listed)
    assert [refusal(battle, order) for order in listed] == [None] * len(listed)


def any_order(battle, random):
    """Of the right form, but seldom a sensible one."""
    unit, action = random.choice(battle.units), random.choice([*ACTIONS.values()])
    scenario, names = battle.scenario, [*(it.name for it in battle.units), "Nobody"]
    places = [it.at for it in (*battle.units, *scenario.zones.values())] + [it.end for it in scenario.walls]
    items = [*unit.entity.equipment, "armor", "cloak", "nothing"]
    choices = {
        "weapon": [*(weapon.name for weapon in unit.entity.weapons), "club"],
        "target": [*names, names[:2]] if action.shares_fire else names,
        "door": [*scenario.doors, "no door"],
        "warhead": ["he", "frag"],
        "shots": [1, 2, 50],
        "cover": [1, 9],
        **dict.fromkeys(["at", "to"], places),
        **dict.fromkeys(["item", "replacing"], items),
    }
    keys = [*action.needs, *(key for key in action.takes if key in choices and random.random() < 0.3)]
    keys = [key for key in keys if key not in ("at", "door") or not {"target", "door"} - {key} & set(keys)]
    return sk.Order(unit.name, action.name, drugs=random.random() < 0.1, **{k: random.choice(choices[k]) for k in keys})


@drawn
def test_can_order_agrees_with_step(battle, seed, data):
    random = data.draw(st.randoms(use_true_random=True))
    for order in (any_order(battle, random) for _ in range(40)):
        verdict, why = sk.can_order(battle, order), refusal(battle, order)
        assert (bool(verdict), verdict.reason) == (why is None, why or ""), order
        if verdict:
            assert sk.step(battle, [order], dice=nt.Dice(seed)).turn == battle.turn + 1


@drawn
def test_declare_and_then_resolve_is_step(battle, seed, data):
    orders, auto = data.draw(testing.orders(battle)), data.draw(st.lists(st.sampled_from(battle.scenario.sides)))
    turn = sk.declare(battle, orders, auto=auto)
    expected = logged(partial(sk.step, battle, orders, auto=auto), seed)
    assert logged(partial(sk.resolve, turn), seed) == expected
    assert logged(partial(sk.resolve, reloaded(turn)), seed) == expected


@settings(max_examples=max(5, int(os.environ.get("SKIRMISH_EXAMPLES", 0))))
@given(battle=testing.battles(damaged=True), seed=SEEDS, data=st.data())
def test_a_paused_turn_is_resumed_in_another_process(processes, battle, seed, data):
    turn = sk.declare(battle, data.draw(testing.orders(battle)), auto=battle.scenario.sides)
    revised = data.draw(testing.orders(turn))
    saved = processes.submit(resumed, nt.to_json(turn), [*map(nt.to_json, revised)], seed).result()
    assert nt.from_json(saved) == sk.resolve(turn, revised, dice=nt.Dice(seed))


@drawn
def test_every_side_on_auto_is_a_turn_of_play(battle, seed, data):
    expected = logged(lambda dice: next(sk.turns(battle, dice=dice)), seed)
    assert logged(partial(sk.step, battle, auto=battle.scenario.sides), seed) == expected
    assert sk.step(battle, auto=battle.scenario.sides, dice=nt.Dice(seed)) == expected[0]


@drawn
def test_a_preview_is_the_plan_that_is_rolled_when_nobody_else_moves(battle, seed, data):
    for order in data.draw(testing.orders(battle)):
        unit = battle.unit(order.unit)
        # A dose may kill first, and a move may bring somebody into view whom a preview must not tell of.
        hidden = [it for it in battle.units if it.active and unit.side not in (it.side, *it.seen_by)]
        if order.drugs or (hidden and order.to):
            continue
        _, log = logged(partial(sk.step, battle, [order]), seed)
        notes = [it.details for it in log if it.kind == "attack"]
        rolls = [it for it in log if it.kind == "roll" and it.reason == "the attack"]
        rolled = [
            (note["weapon"], note["defender"], note["distance"], len(roll.kept), roll.target, roll.modifiers)
            for note, roll in zip(notes, rolls, strict=True)
        ]
        previewed = [
            (it.weapon.name, getattr(it.defender, "name", "a spot"), it.distance, it.shots, it.target, it.modifiers)
            for it in sk.preview(battle, order)
        ]
        assert previewed == rolled, order


def all_that_is_told(battle, side, probes):
    own = [unit.name for unit in battle.units if unit.side == side]
    listed = [order for name in own for order in sk.legal_orders(battle, name)]
    return {
        "view": sk.view(battle, side),
        "map": str(sk.draw(battle, side=side)),
        "orders": listed,
        "suggestions": sk.suggest(battle, side),
        "previews": [sk.preview(battle, order) for order in listed[:20]],
        "errors": [(sk.can_order(battle, order), refusal(battle, order)) for order in probes if order.unit in own],
    }


@drawn
def test_a_side_is_told_the_same_wherever_its_hidden_enemies_stand(battle, seed, data):
    scenario, random = battle.scenario, data.draw(st.randoms(use_true_random=True))
    pairs = [(side, it) for side in scenario.sides for it in battle.units if side not in (it.side, *it.seen_by)]
    assume(pairs)
    side = data.draw(st.sampled_from(pairs))[0]
    hidden = {unit.name for unaware, unit in pairs if unaware == side}
    xs, ys = zip(*(it.at for it in (*battle.units, *scenario.units, *scenario.zones.values())), strict=True)
    bounds = scenario.bounds or ((min(xs) - 1, min(ys) - 1), (min(max(xs) + 9, 10**6), min(max(ys) + 9, 10**6)))
    battle = battle.updated(scenario=scenario.updated(bounds=bounds))

    def elsewhere(unit):
        at = tuple(random.uniform(*span) for span in zip(*bounds, strict=True))
        clear = scenario.field.can_stand(at)
        return unit.updated(at=at) if unit.name in hidden and clear else unit

    other = battle.scenario.updated(units=[*map(elsewhere, scenario.units)])
    # Nobody looks again, as they would after `updated`.
    other = attrs.evolve(battle, scenario=other, units=[*map(elsewhere, battle.units)])
    probes = [any_order(battle, random) for _ in range(40)]
    assert all_that_is_told(other, side, probes) == all_that_is_told(battle, side, probes)
