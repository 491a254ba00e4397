from itertools import product

import icepool
import pytest

import neotroops as nt
from neotroops import xplorers as xp
from neotroops.common.errors import IllegalActionError, InvalidValueError

GUN = xp.Weapon("Gun", damage="1d6")
BAZOOKA = xp.Weapon("Bazooka", damage="2d6", scale="vehicle")
HAMMER = xp.Weapon("Hammer", damage="1d8", scale="vehicle", close_combat=True)
SCALES = ["personal", "vehicle", "starship"]


def unit(scale="personal", **fields):
    return xp.Unit("Unit", scale=scale, **{"max_hit_points": 50, **fields})


def rolled(attacker, weapon, defender, *faces, **options):
    dice = nt.ScriptedDice(faces)
    result = xp.attack(attacker, weapon, defender, dice=dice, **options)
    assert not dice.remaining
    return result


def test_a_hit_must_reach_the_armor_class():
    attacker, defender = unit(attack_bonus=2, agility=15), unit(armor_class=14, agility=18)
    assert defender.armor_class == 16
    assert not rolled(attacker, GUN, defender, 12).hit
    result = rolled(attacker, GUN, defender, 13, 4)
    assert (result.hit, result.critical, result.damage, result.defender.hit_points) == (True, False, 4, 46)
    assert result.attacker == attacker


@pytest.mark.parametrize(
    ("score", "bonus"), [(1, -2), (3, -2), (4, -1), (6, -1), (7, 0), (14, 0), (15, 1), (17, 1), (18, 2), (30, 2)]
)
def test_attribute_bonuses(score, bonus):
    club = xp.Weapon("Club", damage="d4", close_combat=True)
    assert unit(agility=score).armor_class == 10 + bonus
    assert [xp.plan_attack(unit(agility=score), weapon, unit()).needs for weapon in (GUN, club)] == [10 - bonus, 10]
    assert [xp.plan_attack(unit(physique=score), weapon, unit()).needs for weapon in (GUN, club)] == [10, 10 - bonus]


def test_natural_1_misses_and_natural_20_hits():
    assert not rolled(unit(attack_bonus=50), GUN, unit(), 1).hit
    assert rolled(unit(), GUN, unit(armor_class=99), 20, 2).damage == 2


def test_damage_is_reported_whole_and_hit_points_stop_at_0():
    result = rolled(unit(), GUN, unit(max_hit_points=2), 15, 6)
    assert (result.damage, result.defender.hit_points, result.defender.in_action) == (6, 0, False)


def test_a_damage_roll_does_at_least_1():
    assert rolled(unit(), xp.Weapon("Stick", damage="1d4-3"), unit(), 15, 1).damage == 1


@pytest.mark.parametrize(("armor", "agility", "left"), [(18, 10, 14), (12, 10, 10), (10, 18, 12), (8, 10, 8)])
def test_only_physical_armor_of_a_smaller_target_is_ignored(armor, agility, left):
    assert xp.plan_attack(unit("vehicle"), GUN, unit(armor_class=armor, agility=agility)).armor_class == left


def test_dice_and_bonus_are_tripled_against_a_smaller_target():
    cannon = xp.Weapon("Cannon", damage="1d6+1")
    assert rolled(unit("vehicle"), cannon, unit(), 10, 1, 2, 4).damage == 10
    assert rolled(unit("starship"), cannon, unit(), 20).damage == 21


def test_a_larger_target_loses_1_unless_on_a_natural_20():
    assert not rolled(unit(), GUN, unit("vehicle"), 13).hit
    assert rolled(unit(), GUN, unit("vehicle"), 14).damage == 1
    assert rolled(unit(), GUN, unit("starship"), 20, 5).damage == 5


def test_a_twin_linked_weapon_uses_the_better_die():
    twin = GUN.updated(twin_linked=True)
    assert rolled(unit(), twin, unit(), 1, 10, 3).damage == 3
    assert rolled(unit(), twin, unit(), 20, 2, 3).critical
    assert not rolled(unit(), twin, unit(), 9, 9).hit


@pytest.mark.parametrize(
    ("bearer", "weapon", "target", "armor_class", "damage"),
    [
        ("personal", BAZOOKA, "personal", 12, "6d6"),
        ("personal", BAZOOKA, "vehicle", 16, "2d6"),
        ("personal", BAZOOKA, "starship", 20, "2d6"),
        ("personal", HAMMER, "personal", 16, "3d8"),
        ("personal", HAMMER, "vehicle", 16, "1d8"),
        ("vehicle", HAMMER, "personal", 12, "3d8"),
        ("vehicle", BAZOOKA, "vehicle", 16, "2d6"),
        ("vehicle", BAZOOKA.updated(scale="starship"), "starship", 16, "2d6"),
        ("vehicle", HAMMER.updated(scale="starship"), "vehicle", 16, "3d8"),
        ("vehicle", GUN.updated(scale="personal"), "personal", 16, "1d6"),
        ("vehicle", GUN.updated(scale="personal"), "vehicle", 20, "1d6"),
    ],
)
def test_the_weapon_decides_the_scale(bearer, weapon, target, armor_class, damage):
    plan = xp.plan_attack(unit(bearer), weapon, unit(target, armor_class=16))
    assert (plan.armor_class, plan.damage) == (armor_class, damage)


def test_the_schedule():
    assert xp.schedule() == {"personal": (1, 2, 3, 4), "vehicle": (1, 3), "starship": (1,)}


@pytest.mark.parametrize(
    ("bearer", "weapon", "phases", "on_the_move"),
    [
        ("personal", GUN, [1, 2, 3, 4], True),
        ("personal", BAZOOKA, [1, 3], False),
        ("personal", HAMMER, [1, 2, 3, 4], True),
        ("vehicle", BAZOOKA, [1, 3], True),
        ("vehicle", GUN.updated(scale="personal"), [1, 3], True),
        ("vehicle", BAZOOKA.updated(scale="starship"), [1], False),
        ("vehicle", HAMMER.updated(scale="starship"), [1, 3], True),
        ("starship", GUN, [1], True),
    ],
)
def test_rates_of_fire_and_firing_on_the_move(bearer, weapon, phases, on_the_move):
    armed = unit(bearer, weapons=[weapon])
    assert [phase for phase in (1, 2, 3, 4) if xp.ready_weapons(armed, phase=phase)] == phases
    assert bool(xp.ready_weapons(armed, moved=True)) is on_the_move


def test_modifiers_are_listed_with_their_reasons():
    mecha = xp.build("light mecha", pilot=unit(attack_bonus=1, agility=8), systems=["targeting systems"])
    plan = xp.plan_attack(mecha, GUN, unit("vehicle"), modifiers={"smoke": -2})
    assert list(map(str, plan.modifiers)) == ["+1 attack bonus", "-1 agility", "+4 targeting systems", "-2 smoke"]
    assert plan.needs == 8


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"weapon": "gnu"}, InvalidValueError, "did you mean 'Gun'"),
        ({"weapon": 3}, InvalidValueError, "weapon: must be a Weapon"),
        ({"defender": "tank"}, InvalidValueError, "defender: must be a Unit"),
        ({"attacker": unit(weapons=[GUN]).with_condition(hit_points=0)}, IllegalActionError, "out of action"),
        ({"weapon": BAZOOKA, "moved": True}, IllegalActionError, "on the move"),
        ({"weapon": BAZOOKA, "phase": 2}, IllegalActionError, "vehicle rate"),
        ({"weapon": BAZOOKA.updated(scale="starship")}, IllegalActionError, "one scale up at most"),
        ({"phase": 5}, InvalidValueError, "from 1 to 4"),
        ({"moved": 1}, InvalidValueError, "true or false"),
        ({"modifiers": {"smoke": 1.5}}, InvalidValueError, "modifiers.smoke"),
        ({"rules": "house"}, InvalidValueError, "Ruleset"),
        ({"dice": 42}, InvalidValueError, "dice: must be a Dice"),
    ],
)
def test_a_refused_attack_uses_no_dice(changes, error, message):
    dice = nt.ScriptedDice([20, 6])
    with pytest.raises(error, match=message):
        xp.attack(**{"attacker": unit(weapons=[GUN]), "weapon": "GUN", "defender": unit(), "dice": dice, **changes})
    assert dice.remaining == (20, 6)


@pytest.mark.parametrize("damage", ["", "6", "0d6", "1d0", "1000d6", "1d6+", "1d6*2", "2d6+1d4", 6, None])
def test_bad_damage_is_refused(damage):
    with pytest.raises(InvalidValueError, match="damage"):
        xp.Weapon("Gun", damage=damage)


def test_damage_is_spelled_one_way():
    assert xp.Weapon("Gun", damage=" D6 + 0") == GUN


def fractions(die):
    return {outcome: die.probability(outcome) for outcome in die if die[outcome]}


@pytest.mark.parametrize(("mine", "theirs", "twin", "coated"), list(product(SCALES, SCALES, *[[False, True]] * 2)))
def test_odds_equal_icepool(mine, theirs, twin, coated):
    gap = SCALES.index(mine) - SCALES.index(theirs)
    armor_class = 14 + (-3 if gap > 0 else 4 if gap < 0 else 0)  # 13 armor, of which 3 is physical, and +1 Agility
    normal = 2 @ icepool.d6 + 1

    def damage(face):
        if face == 1 or (face < 20 and face + 3 < armor_class):
            return 0
        if gap > 0:
            return 39 if face == 20 else 3 @ normal
        return normal if gap == 0 or face == 20 else 1

    expected = (icepool.d20.highest(2) if twin else icepool.d20).map(damage)
    if coated:
        expected = expected.map(lambda points: -(-points // 2))
    weapon = xp.Weapon("Laser", damage="2d6+1", kind="laser", twin_linked=twin)
    attacker = unit(mine, attack_bonus=1, agility=18)
    defender = unit(theirs, armor_class=13, agility=15, systems={"beam coating": 1} if coated else {})
    solved = nt.odds(lambda dice: xp.attack(attacker, weapon, defender, dice=dice).damage)
    assert dict(solved.items()) == fractions(expected)


def test_forty_swings_at_a_tank_equal_icepool():
    tank, person = xp.build("light vehicle"), unit()

    def swing(target, *, dice):
        return xp.attack(person, GUN, target, dice=dice).defender

    one = icepool.d20.map(lambda face: icepool.d6 if face == 20 else int(face >= 19))  # AC 14 + 1 + 4
    solved = nt.odds(lambda dice: dice.repeat(swing, tank, 40).hit_points)
    assert dict(solved.items()) == fractions((40 @ one).map(lambda lost: max(0, 15 - lost)))
