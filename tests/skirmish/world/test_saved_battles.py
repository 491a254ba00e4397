"""Battles as JSON, and the order in which a turn uses its dice."""

import copy
import pickle
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from skirmish.kit import GUN, POST, armed, begun, blue, bomber, lost, red, shoot, stepped, told, varan
from skirmish.mangling import mangled

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SAMPLE = Path(__file__).parents[1] / "samples" / "battle-v1.json"


def with_a_charge_set(rules=None):
    units = red(varan("charges", "chain gun", rules=rules), (29, 0)), blue(POST), blue(at=(50, 9), name="C")
    late = blue(name="Late", arrives=sk.Arrival(after_alarm=4))
    battle = begun(
        *units,
        late,
        walls=[sk.Wall((40, -5), (40, 0))],
        zones={"pad": sk.Zone((0, 0), 3, cover=1)},
        objectives=[sk.Objective("red", "survive", turns=3), sk.Objective("red", "extract", "pad")],
        max_turns=8,
        rules=rules,
    )
    return stepped(battle, Order("R", "plant", target="B"), faces=[6] * 5)


def ends_the_same(battle):
    for twin in (nt.from_json(nt.to_json(battle)), pickle.loads(pickle.dumps(battle))):
        assert twin == battle and hash(twin) == hash(battle)
        assert sk.play(twin, dice=nt.Dice(9)) == sk.play(battle, dice=nt.Dice(9))


@pytest.mark.parametrize("name", ["checkpoint", "lab-raid", "ed-hunt"])
def test_a_battle_saved_mid_fight_ends_as_it_would_have(name):
    scenario, dice = sk.load_scenario(name), nt.Dice(3)
    *_, battle = islice(sk.turns(scenario, dice=dice), 3)
    assert not battle.finished
    ends_the_same(battle)
    assert sk.play(nt.from_json(nt.to_json(battle)), dice=dice) == sk.play(scenario, dice=nt.Dice(3))


def test_house_rules_and_pending_strikes_are_saved():
    battle = with_a_charge_set(nt.STANDARD.updated(skirmish={"fuse_turns": 2}, attacks={"aimed": 3}))
    loaded = nt.from_json(nt.to_json(battle))
    assert (loaded.pending[0].lands, loaded.scenario.rules.attacks.aimed) == (3, 3)
    ends_the_same(battle)


def test_a_version_1_battle_still_loads():
    battle = nt.from_json(SAMPLE.read_bytes())
    assert (battle.turn, battle.unit("Late").status, battle.unit("R").entity.ammo("charge")) == (1, "waiting", 1)
    assert lost(stepped(battle, Order("R", "run", to=(0, 0)), faces=[1] * 8), "B") == 8


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data["units"].pop(), "data.units: must have the names"),
        (lambda data: data.update(turn=8), "data.turn: must be from 0 to 7"),
        (lambda data: data["units"][0].update(at=[40, -1]), "R stands in a wall"),
        (lambda data: data["units"][0].update(seen_by=["red"]), "only by the scenario's other sides"),
        (lambda data: data["units"][0].update(status="waiting"), "cannot be waiting"),
        (lambda data: data["pending"][0].update(target="Z"), "there is no unit 'Z'"),
    ],
)
def test_a_saved_battle_that_contradicts_itself_is_refused(change, message):
    saved = nt.to_dict(with_a_charge_set())
    change(saved["data"])
    with pytest.raises(nt.FileError, match=message):
        nt.from_dict(saved)


SAVED = nt.to_dict(with_a_charge_set())


@given(st.randoms(use_true_random=True))
def test_a_mangled_battle_is_refused_or_can_be_played(random):
    battle = None
    with suppress(nt.FileError):
        battle = nt.from_dict(mangled(copy.deepcopy(SAVED), random))
    if battle is not None:
        assert sk.draw(sk.play(battle, dice=nt.Dice(1))).endswith("</svg>")


def test_the_order_of_dice_in_a_turn():
    units = [
        red(varan().with_condition(hit_points=3), (0, 60), "Hacker"),
        red(bomber(nt.Explosion(5, 2)), name="Bomber"),
        blue(armed(GUN, max_hit_points=9, weight=500, special=True).with_condition(burning=True)),
        blue(POST, (0, 70), "Watcher"),
    ]
    battle = begun(*units, zones={"desk": sk.Zone((0, 60), 1)}, objectives=[sk.Objective("red", "hack", "desk")])
    orders = shoot("B", "Bomber"), shoot("Bomber", "B", "bomb"), Order("Hacker", "hack", drugs=True)
    script = [
        ("Hacker", "surviving drugs", (2,)),
        ("Bomber", "the attack", (3,)),
        ("Bomber", "metres of scatter", (1,)),
        ("", "the direction of scatter", (4,)),
        ("B", "the attack", (5,)),
        ("B", "an armor save", (1,)),
        ("Bomber", "an armor save", (6,)),
        ("B", "the fire", (2, 3)),
        ("B", "an armor save", (2,)),
        ("Hacker", "the hack", (3,)),
        ("Watcher", "spotting Hacker", (6,)),
    ]
    after, log = told(battle, *orders, faces=[face for *_, faces in script for face in faces])
    for roll, (who, reason, faces) in zip([it for it in log if it.kind == "roll"], script, strict=True):
        assert (roll.who, roll.faces) == (who, faces) and roll.reason.startswith(reason)
    assert [unit.entity.hit_points for unit in after.units] == [4, 1, 7, 100]
    assert after.unit("Hacker").seen_by == ("blue",)
