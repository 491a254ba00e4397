"""Generated scenarios, played to the end. SKIRMISH_EXAMPLES=5000 makes a long run of it."""

import math
import os
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing

EXAMPLES = int(os.environ.get("SKIRMISH_EXAMPLES", 60))
SIDES = ["red", "blue", "green"]
ACTIONS = ["attack"] * 6 + ["aim", "throw", "plant", "prepare", "track", "move", "run", "run", "drugs", "extinguish"]
ACTIONS += ["hack", "extract", "shut down", "start up", "wait"]
ENTITIES = testing.entities() | testing.entities() | testing.entities(damaged=True)


@st.composite
def scenarios(draw):
    # Small whole numbers make walls meet and lie in line. Some fields are vast, and some at the edge of the plane.
    scale, shift = draw(st.sampled_from([(1, 0), (1, 0), (4, 0), (4, 0), (0.37, 0), (30, 0), (1, 999_990)]))
    points = st.tuples(*[st.integers(-10, 10).map(lambda n: n * scale + shift)] * 2)
    walls = [sk.Wall(*ends) for ends in draw(st.lists(st.tuples(points, points), max_size=5)) if ends[0] != ends[1]]
    zone = st.builds(sk.Zone, points, st.sampled_from([0, 2, 5, 30]), st.integers(0, 2), st.booleans())
    zones = {f"zone {index}": each for index, each in enumerate(draw(st.lists(zone, min_size=1, max_size=3)))}
    arrivals = st.sampled_from([None] * 6 + [sk.Arrival(turn=3), sk.Arrival(after_alarm=1)])
    tactics = st.sampled_from([None, None, "hold", "advance", "assault", "pursue objectives"])
    units, clear = [], points.filter(lambda at: sk.Field(walls).in_sight(at, at))
    for index in range(draw(st.integers(2, 6))):
        side = SIDES[index] if index < 2 else draw(st.sampled_from(SIDES))
        details = draw(st.tuples(ENTITIES, clear, tactics, arrivals, st.booleans(), st.booleans()))
        units.append(sk.Unit(f"U{index}", side, *details))
    objectives = []
    for side in dict.fromkeys(unit.side for unit in units):
        kinds = draw(st.lists(st.sampled_from(["hack", "reach", "hold", "eliminate", "survive"]), max_size=2))
        for kind in kinds + draw(st.sampled_from([[], [], ["extract"]])):
            keys = {"turns": draw(st.integers(1, 4))} if kind in ("hack", "hold", "survive") else {}
            if kind == "eliminate":
                keys["units"] = draw(st.lists(st.sampled_from([unit.name for unit in units]), max_size=2))
            elif kind != "survive":
                keys["zone"] = draw(st.sampled_from(list(zones)))
            objectives.append(sk.Objective(side, kind, **keys))
    scenario = sk.Scenario(
        units, walls=walls, zones=zones, objectives=objectives, max_turns=10, alarm=draw(st.booleans())
    )
    assume(not sk.start(scenario).finished)
    return scenario


def cross(a, b, wall):
    """Whether a path passes through a wall, in exact arithmetic."""

    def side(p, q, r):
        (px, py), (qx, qy), (rx, ry) = (map(Fraction, point) for point in (p, q, r))
        return (qx - px) * (ry - py) - (qy - py) * (rx - px)

    c, d = wall.start, wall.end
    return side(c, d, a) * side(c, d, b) < 0 and side(a, b, c) * side(a, b, d) <= 0


def check_turn(before, after, log):
    assert after.turn == before.turn + 1
    walls = before.scenario.walls
    for old, new in zip(before.units, after.units, strict=True):
        own = [event for event in log if event.who == old.name]
        kinds = {event.kind for event in own}
        path = [old.at, *((leg.details["x"], leg.details["y"]) for leg in own if leg.kind == "leg")]
        attacks = [event for event in own if event.kind == "attack"]
        pace = old.entity.move if attacks else max(old.entity.move, old.entity.run)
        assert sum(math.dist(*leg) for leg in pairwise(path)) <= pace + 1e-6
        if "thrown" not in kinds:
            assert new.at == path[-1]
        # It can be hurled twice in a turn, the second time by what a fire set off, and then the line has a bend.
        if not any(unit.entity.condition.burning for unit in before.units):
            path.append(new.at)
        assert not any(cross(*leg, wall) for leg in pairwise(path) for wall in walls)
        if not old.active:
            assert not kinds & {"move", "attack", "hack", "extracted", "track", "help", "power", "spotted", "heard"}
        if not old.entity.alive or old.status != "present":
            assert (new.entity, new.at) == (old.entity, old.at)
        assert len(attacks) <= old.entity.weapons_per_turn
        for weapon in {attack.details["weapon"] for attack in attacks}:
            had, uses = old.entity.ammo(weapon), sum(attack.details["weapon"] == weapon for attack in attacks)
            assert had is None or 0 <= new.entity.ammo(weapon) <= had - uses


def played(scenario, seed, turn):
    battle, source = sk.start(scenario), nt.Dice(seed)
    while not battle.finished:
        dice = nt.RecordingDice(source)
        before, battle = battle, turn(battle, dice)
        check_turn(before, battle, dice.log)
    assert battle.outcome.reason and battle.turn <= scenario.max_turns
    assert nt.from_json(nt.to_json(battle)) == battle
    return battle


@pytest.mark.slow
@settings(max_examples=EXAMPLES)
@given(scenarios(), st.integers())
def test_the_shipped_tactics_never_raise_nor_break_a_rule(scenario, seed):
    battle = played(scenario, seed, lambda battle, dice: next(sk.turns(battle, dice=dice)))
    assert battle == sk.play(scenario, dice=nt.Dice(seed))


def any_order(battle, unit, random):
    view, action = sk.view(battle, unit.side), random.choice(ACTIONS)
    places = [other.at for other in battle.units] + [zone.at for zone in view.field.zones.values()]
    keys = {
        "weapon": random.choice([weapon.name for weapon in unit.entity.weapons] or [None]),
        "target": random.choice([other.name for other in (*view.enemies, *view.enemies, *view.friends)] or [None]),
        "at": random.choice(places),
        "to": random.choice(places),
    }
    chances = {"weapon": 0.1 if action in ("move", "run") else 0.8, "target": 0.4, "at": 0.2, "to": 0.5}
    return sk.Order(unit.name, action, **{key: keys[key] for key in keys if random.random() < chances[key]})


@pytest.mark.slow
@settings(max_examples=EXAMPLES // 2)
@given(scenarios(), st.integers(), st.randoms(use_true_random=True))
def test_no_order_that_is_accepted_breaks_a_rule(scenario, seed, random):
    def turn(battle, dice):
        orders = []
        for unit in battle.units:
            for _ in range(8):
                with suppress(nt.IllegalActionError, nt.InvalidValueError):
                    # An order is refused before any dice, so one that asks for dice is legal.
                    order, probe = any_order(battle, unit, random), nt.RecordingDice(nt.ScriptedDice([]))
                    try:
                        sk.step(battle, [order], dice=probe)
                    except nt.NeedDice:
                        pass
                    except nt.NeoTroopsError as error:
                        assert not len(probe.log), error
                        raise
                    orders.append(order)
                    break
        return sk.step(battle, orders, dice=dice)

    played(scenario, seed, turn)
