"""Suits, vehicles, mecha and their saves."""

from fractions import Fraction

import pytest

import neotroops as nt
from neotroops import xplorers as xp
from neotroops.common.errors import InvalidValueError

RIFLE = xp.Weapon("Rifle", damage="1d8")
CANNON = xp.Weapon("Cannon", damage="2d6", scale="vehicle")
TWIN = xp.Weapon("Twin", damage="1d8", scale="personal", twin_linked=True)
ADA = xp.Unit("Ada", max_hit_points=7, physique=13, agility=14, intelligence=16, attack_bonus=2, weapons=[RIFLE])


@pytest.mark.parametrize(
    ("chassis", "ports", "scale", "physique", "agility", "armor_class"),
    [
        ("powered armor", False, "personal", 14, 15, 19),
        ("powered armor", True, "personal", 15, 16, 19),
        ("overlord armor", False, "vehicle", 16, 12, 16),
        ("overlord armor", True, "vehicle", 17, 13, 16),
    ],
)
def test_suits(chassis, ports, scale, physique, agility, armor_class):
    suit = xp.build(chassis, pilot=ADA.updated(ports=ports))
    assert (suit.scale, suit.physique, suit.agility, suit.armor_class) == (scale, physique, agility, armor_class)
    assert (suit.name, suit.hit_points, suit.suit_hit_points, suit.intelligence) == ("Ada", 7, 5, 16)


def test_what_suits_cost_and_hold():
    suits = [xp.STANDARD.chassis[name] for name in ("powered armor", "overlord armor")]
    assert [(suit.cost, suit.system_points) for suit in suits] == [(2400, 1), (10_000, 2)]


@pytest.mark.parametrize("chassis", ["powered armor", "overlord armor"])
def test_damage_comes_off_the_suit_first_and_it_still_works(chassis):
    suit = xp.build(chassis, pilot=ADA.with_condition(hit_points=6))
    states = [xp.take_damage(suit, damage) for damage in (3, 5, 7, 11)]
    assert [(unit.suit_hit_points, unit.hit_points) for unit in states] == [(2, 6), (0, 6), (0, 4), (0, 0)]
    assert [unit.in_action for unit in states] == [True, True, True, False]
    assert (states[2].armor_class, states[2].physique) == (suit.armor_class, suit.physique)


@pytest.mark.parametrize(("chassis", "sealed"), [("powered armor", 8), ("overlord armor", 11), ("light vehicle", 6)])
def test_environmental_saves(chassis, sealed):
    def faces(unit, **options):
        return 20 * nt.odds(lambda dice: xp.save(unit, "Intelligence", dice=dice, **options))[True]

    suit = xp.build(chassis)
    breached = xp.take_damage(suit, 5)
    assert faces(suit) == 6
    assert faces(suit, environmental=True, breach_counts=True) == faces(breached, environmental=True) == sealed
    assert faces(breached, environmental=True, breach_counts=True) == 6


def test_a_save_uses_its_attribute_number_and_modifiers():
    unit = ADA.updated(save_number=12)
    assert nt.odds(lambda dice: xp.save(unit, "intelligence", modifiers={"aid": 2}, dice=dice))[True] == Fraction(3, 5)
    assert [xp.save(unit, "physique", dice=nt.ScriptedDice([face])) for face in (11, 12)] == [False, True]
    with pytest.raises(InvalidValueError, match="did you mean 'agility'"):
        xp.save(unit, "agilty", dice=nt.ScriptedDice([]))


def test_a_wearer_keeps_weapons_only_in_powered_armor():
    assert xp.build("powered armor", pilot=ADA, weapons=[CANNON]).weapons == (RIFLE, CANNON)
    for arms in [(CANNON, CANNON), (CANNON, TWIN), (TWIN, TWIN)]:
        assert xp.build("overlord armor", pilot=ADA, weapons=arms).weapons == arms


@pytest.mark.parametrize(("pace", "moves"), [("personal", [2, 2, 2, 2]), ("vehicle", [4, 0, 4, 0])])
def test_overlord_pace(pace, moves):
    rules = xp.STANDARD.updated(campaign={"overlord_pace": pace})
    assert [xp.movement(xp.build("overlord armor"), phase=phase, rules=rules) for phase in (1, 2, 3, 4)] == moves
    assert [xp.movement(xp.build("powered armor"), phase=phase, rules=rules) for phase in (1, 2, 3, 4)] == [4] * 4


def test_a_vehicle_has_its_own_body_and_its_pilots_mind():
    car = xp.build("Super-Light Vehicle", pilot=ADA.updated(ports=True).with_condition(hit_points=1))
    assert (car.physique, car.agility, car.intelligence, car.attack_bonus) == (12, 18, 16, 2)
    assert (car.hit_points, car.armor_class, car.weapons, car.hands) == (10, 14, (), False)


@pytest.mark.parametrize(("ports", "physique", "agility"), [(False, 19, 12), (True, 20, 13)])
def test_a_mecha_adds_to_its_pilot(ports, physique, agility):
    mecha = xp.build("heavy mecha", pilot=ADA.updated(ports=ports), weapons=[CANNON.updated(cost=5)])
    assert (mecha.physique, mecha.agility, mecha.hit_points, mecha.suit_hit_points) == (physique, agility, 17, 0)


@pytest.mark.parametrize(
    ("chassis", "options", "message"),
    [
        ("heavy vehicel", {}, "did you mean 'heavy vehicle'"),
        ("powered armor", {"systems": ["aquatic system"]}, "cost 2 points, but the chassis has 1"),
        ("light mecha", {"systems": ["jump booster", "Jump-Booster"]}, "only once"),
        ("light mecha", {"systems": {"jump booster": True}}, "takes 1 point, not True"),
        ("light mecha", {"systems": "jump booster"}, "a list of names"),
        ("light mecha", {"weapons": [CANNON.updated(cost=4)]}, "cost 4 points, but the chassis has 3"),
        ("light mecha", {"weapons": ["cannon"]}, "weapons: must be a Weapon"),
        ("light mecha", {"weapons": [CANNON, CANNON.updated(damage="d4")]}, "two different weapons"),
        ("light vehicle", {"weapons": [CANNON.updated(handheld=True)]}, "no hands"),
        ("overlord armor", {"weapons": [TWIN] * 3}, "mounts 2"),
        ("overlord armor", {"weapons": [TWIN.updated(twin_linked=False)]}, "twin-linked"),
        ("overlord armor", {"weapons": [CANNON.updated(scale="starship")]}, "anti-vehicle"),
        ("powered armor", {"weapons": [CANNON.updated(scale="starship")]}, "one scale up"),
        ("light mecha", {"pilot": xp.build("powered armor")}, "must be a person"),
        ("light mecha", {"pilot": ADA.with_condition(hit_points=0)}, "must be in action"),
        ("light mecha", {"name": ""}, "name: must be a name"),
        ("light mecha", {"other_form": "light vehicle"}, "needs transformation gear"),
        ("light mecha", {"animal": "land"}, "needs animal form"),
    ],
)
def test_illegal_builds(chassis, options, message):
    with pytest.raises(InvalidValueError, match=message):
        xp.build(chassis, **options)


def test_every_fault_is_listed():
    systems = {"flight booster": 2, "improved defensive systems": 5, "teleportr": 3, "repair systems": 3}
    with pytest.raises(InvalidValueError) as caught:
        xp.build("light vehicle", systems=systems, weapons=[CANNON.updated(cost=9)], pilot="Ada")
    expected = ["pilot: must be", "not vehicle", "1 to 4 points", "mean 'teleporter'", "cost 6 points", "cost 9 points"]
    assert all(text in str(fault) for text, fault in zip(expected, caught.value.faults, strict=True))


def test_with_condition_is_checked():
    with pytest.raises(InvalidValueError) as caught:
        ADA.with_condition(hit_points=8, suit_hit_points=1, repair_shut_down=0, hit_pionts=1)
    expected = ["from 0 to 7", "from 0 to 0", "true or false", "did you mean 'hit_points'"]
    assert all(text in str(fault) for text, fault in zip(expected, caught.value.faults, strict=True))
    with pytest.raises(InvalidValueError, match="damage: must be from 0 to 2"):
        ADA.with_condition(hit_points=1).updated(max_hit_points=2)
