"""The worked examples, and the tables as the rules give them."""

import subprocess
import sys
from fractions import Fraction

import pytest

import neotroops as nt
from neotroops import xplorers as xp

LASER = xp.Weapon("Laser", damage="1d6")
FIGHTER = xp.Unit("Fighter", scale="starship", max_hit_points=5, armor_class=10)
SOLDIER = xp.Unit("Soldier", max_hit_points=6)


@pytest.mark.parametrize("ground", [SOLDIER, xp.build("medium vehicle")], ids=["person", "vehicle"])
def test_fighter_against_a_ground_unit(ground):
    assert xp.plan_attack(ground, LASER, FIGHTER).armor_class == 14
    assert xp.plan_attack(FIGHTER, LASER, ground).damage == "3d6"
    damage = nt.odds(lambda dice: xp.attack(ground, LASER, FIGHTER, dice=dice).damage)
    # Faces 14 to 19 do 1, and a 20 rolls a d6.
    assert damage[0] == Fraction(13, 20)
    assert damage[1] == Fraction(6, 20) + Fraction(1, 120)
    assert damage[6] == Fraction(1, 120)


def test_overlord_armor_under_personal_fire():
    overlord = xp.build("overlord armor")
    assert (overlord.armor_class, xp.plan_attack(SOLDIER, LASER, overlord).armor_class) == (16, 20)


@pytest.mark.parametrize(("chassis", "seats"), [("medium vehicle", 9), ("light vehicle", 6)])
def test_tanks_with_three_points_of_passenger_compartment(chassis, seats):
    assert xp.build(chassis, systems={"passenger compartment": 3}).seats == seats


def test_overlord_armor_with_transformation_gear():
    overlord = xp.build("overlord armor", systems=["transformation gear"])
    assert overlord.systems == {"transformation gear": 2}
    assert xp.transform(overlord).chassis == "super light vehicle"


def test_heavy_vehicle_with_construction_and_defence():
    tank = xp.build("heavy vehicle", systems={"improved construction systems": 3, "improved defensive systems": 2})
    assert (tank.hit_points, tank.armor_class) == (40, 20)


@pytest.mark.parametrize(
    ("name", "row", "origin"),
    [
        ("super light vehicle", (1, 12, 18, 10, 12, 20, 2, 2, 0), "related"),
        ("light vehicle", (2, 13, 16, 15, 14, 18, 3, 3, 0), "house"),
        ("medium vehicle", (3, 15, 14, 20, 16, 16, 4, 4, 0), "house"),
        ("heavy vehicle", (4, 16, 12, 25, 18, 14, 5, 5, 0), "related"),
        ("super heavy vehicle", (5, 17, 10, 30, 20, 12, 6, 6, 0), "house"),
        ("super light mecha", (1, 3, -2, 5, 16, 8, 2, 0, 2), "related"),
        ("light mecha", (2, 4, -2, 9, 17, 8, 3, 1, 2), "house"),
        ("medium mecha", (3, 5, -2, 13, 18, 8, 4, 2, 2), "house"),
        ("heavy mecha", (4, 6, -2, 17, 19, 8, 6, 3, 2), "house"),
        ("super heavy mecha", (5, 7, -2, 21, 20, 8, 7, 4, 2), "house"),
    ],
)
def test_chassis_table(name, row, origin):
    chassis = xp.STANDARD.chassis[name]
    keys = ["size", "physique", "agility", "hit_points", "armor_class", "speed", "system_points", "weapon_points"]
    assert (*[getattr(chassis, key) for key in keys], chassis.arm_weapon_points) == row
    assert chassis.origin == origin


def test_importing_neotroops_does_not_load_the_game():
    check = "import sys, neotroops; sys.exit('neotroops.xplorers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
