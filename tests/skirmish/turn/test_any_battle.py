"""Generated scenarios, played to the end. SKIRMISH_EXAMPLES=5000 makes a long run of it."""

import math
import os
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing
from neotroops.skirmish.world.field import layout

EXAMPLES = int(os.environ.get("SKIRMISH_EXAMPLES", 24))


def cross(a, b, wall):
    """Whether a path passes through a wall, in exact arithmetic."""

    def side(p, q, r):
        (px, py), (qx, qy), (rx, ry) = (map(Fraction, point) for point in (p, q, r))
        return (qx - px) * (ry - py) - (qy - py) * (rx - px)

    c, d = wall.start, wall.end
    return side(c, d, a) * side(c, d, b) < 0 and side(a, b, c) * side(a, b, d) <= 0


def barriers(before, entity):
    """What it cannot pass in this turn."""
    walls = layout(before.field).walls
    doors = [door for name, door in before.field.doors.items() if door.closed]
    return doors + [it for it in walls if it.height is None or not (entity.flies or entity.jump >= 3 * it.height)]


def check_turn(before, after, log):
    assert after.turn == before.turn + 1
    for old, new in zip(before.units, after.units, strict=True):
        own = [event for event in log if event.who == old.name]
        kinds = {event.kind for event in own}
        path = [old.at, *((leg.details["x"], leg.details["y"]) for leg in own if leg.kind == "leg")]
        attacks = [event for event in own if event.kind == "attack"]
        pace = old.entity.move if attacks else max(old.entity.move, old.entity.run)
        assert sum(math.dist(*leg) for leg in pairwise(path)) <= pace + 1e-6
        if "thrown" not in kinds:
            assert new.at == path[-1]
        assert not any(cross(*leg, wall) for leg in pairwise(path) for wall in barriers(before, old.entity))
        # Hurled more than once, its line has a bend.
        if sum(event.kind == "thrown" for event in own) == 1:
            shut = [door for name, door in after.field.doors.items() if door.closed and before.field.doors[name].closed]
            assert not any(cross(path[-1], new.at, wall) for wall in (*layout(before.field).walls, *shut))
        (left, bottom), (right, top) = before.scenario.bounds or ((-math.inf,) * 2, (math.inf,) * 2)
        assert all(left <= x <= right and bottom <= y <= top for x, y in (*path, new.at))
        if not old.active:
            assert not kinds & {"move", "attack", "hack", "extracted", "track", "help", "power", "spotted", "heard"}
        if not old.entity.alive or old.status != "present":
            # A friend may take gear from the fallen.
            assert new.at == old.at and (new.entity == old.entity or ("passed" in kinds and not new.entity.alive))
        # A shared burst is an attack on each of its targets, and is paid for once.
        on_each = Counter(attack.details["defender"] for attack in attacks)
        assert max(on_each.values(), default=0) <= old.entity.weapons_per_turn
        assert len({attack.details["weapon"] for attack in attacks}) <= old.entity.weapons_per_turn
        for weapon in {attack.details["weapon"] for attack in attacks}:
            had = old.entity.ammo(weapon)
            uses = max(Counter(it.details["defender"] for it in attacks if it.details["weapon"] == weapon).values())
            assert had is None or 0 <= new.entity.ammo(weapon) <= had - uses


def played(scenario, seed, turn):
    battle = sk.start(scenario, dice=(source := nt.Dice(seed)))
    while not battle.finished:
        dice = nt.RecordingDice(source)
        before, battle = battle, turn(battle, dice)
        # A trigger may move, harm or remove anybody.
        if battle.script.fired == before.script.fired:
            check_turn(before, battle, dice.log)
    assert battle.outcome.reason and battle.turn <= scenario.max_turns
    assert nt.from_json(nt.to_json(battle)) == battle
    return battle


@pytest.mark.slow
@settings(max_examples=EXAMPLES)
@given(testing.scenarios(damaged=True), st.integers())
def test_the_shipped_tactics_never_raise_nor_break_a_rule(scenario, seed):
    battle = played(scenario, seed, lambda battle, dice: next(sk.turns(battle, dice=dice)))
    assert battle == sk.play(scenario, dice=nt.Dice(seed))


@pytest.mark.slow
@settings(max_examples=EXAMPLES // 2)
@given(testing.scenarios(damaged=True), st.integers(), st.data())
def test_no_order_that_is_accepted_breaks_a_rule(scenario, seed, data):
    played(scenario, seed, lambda battle, dice: sk.step(battle, data.draw(testing.orders(battle)), dice=dice))
