"""What `==` ignores, the order of keys, changes nothing."""

import json

import pytest

import neotroops as nt
from neotroops import aberrant as ab
from neotroops import skirmish as sk
from neotroops import xplorers as xp
from neotroops.skirmish.world.scenario_files import SHIPPED

SLING = {"mount": "natural", "fires": "grenade", "range": 60, "thrown": True}
HOUSE = nt.STANDARD.updated(weapons={"sling": SLING, "atlatl": SLING | {"range": 90}})


def backwards(data):
    if isinstance(data, dict):
        return {key: backwards(data[key]) for key in reversed(data)}
    return [backwards(each) for each in data] if isinstance(data, list) else data


def twins(value):
    saved = nt.to_dict(value)
    found = [nt.from_json(json.dumps(saved, sort_keys=True)), nt.from_dict(backwards(saved))]
    assert [(twin, hash(twin)) for twin in found] == [(value, hash(value))] * 2
    return found


@pytest.mark.parametrize("name", SHIPPED)
def test_a_battle_plays_alike(name):
    def played(battle):
        dice = nt.RecordingDice(nt.Dice(2))
        return sk.play(battle, dice=dice), sk.account(dice.log)

    battle = next(sk.turns(sk.load_scenario(name, rules=nt.STANDARD.updated(name="Ours")), dice=nt.Dice(1)))
    assert [played(twin) for twin in twins(battle)] == [played(battle)] * 2


@pytest.mark.parametrize("rules", [nt.STANDARD, HOUSE])
def test_a_ruleset_makes_the_same_entities(rules):
    def made(rules):
        dice = nt.RecordingDice(nt.Dice(1))
        return dict(rules.entities), [nt.random_varan(dice=dice, rules=rules) for _ in range(12)], dice.log

    assert [made(twin) for twin in twins(rules)] == [made(rules)] * 2


def test_xplorers_rules_build_the_same_units():
    def built(rules):
        bodies = [name for name, body in sorted(xp.STANDARD.chassis.items()) if body.kind == "mecha" and body.size > 2]
        return [xp.build(body, systems=["transformation gear"], rules=rules) for body in bodies]

    assert [built(twin) for twin in twins(xp.STANDARD)] == [built(xp.STANDARD)] * 2


def test_the_other_kinds_come_back_equal():
    order = sk.Order("A1", "attack", weapon=["nailer", "law"], to=(1.5, 2), modifiers={"smoke": -1, "scope": 2})
    others = ab.Order(weapon="fist"), ab.STANDARD
    for value in order, xp.Order("laser", 1, modifiers={"b": 1, "a": 2}), *others, sk.load_scenario("ed-hunt"):
        assert twins(value) == [value] * 2
