"""Exact odds against icepool, and within the default budget."""

from fractions import Fraction

import icepool
import pytest

import neotroops as nt
from neotroops import aberrant as ab

PLAIN = icepool.d10.map(lambda face: int(face >= 7))


def mega_die(rerolls=10):
    if not rerolls:
        return PLAIN
    again = mega_die(rerolls - 1)
    return icepool.d10.map(lambda face: 1 + again if face == 10 else int(face >= 7))


def chances(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


def damage(pool, difficulty, dice, adds, soak, size):
    def dealt(successes):
        if successes <= difficulty:
            return 0
        count = dice + min(5, successes - difficulty - 1)
        if soak >= count + adds:
            rolled = PLAIN
        elif soak >= adds:
            rolled = (count + adds - soak) @ PLAIN
        else:
            rolled = count @ PLAIN + adds - soak
        return (rolled + size).map(lambda levels: max(0, levels))

    return chances(pool.map(dealt))


def test_a_mega_pool_of_ten_dice():
    found = nt.odds(lambda dice: ab.roll_pool(10, difficulty=2, mega=True, ability=3, dice=dice))
    assert dict(found.map(lambda result: result.successes)) == chances(10 @ mega_die())


@pytest.mark.parametrize(("armor", "size"), [(0, 0), (1, -1), (4, 2), (9, 0), (20, -2)])
def test_an_attack(armor, size):
    attacker = ab.Character("Ada", dexterity=4, firearms=3)
    defender = ab.Character("Bo", dexterity=4, wits=5, stamina=3, size=size, armor=ab.Armor("plate", soak=armor))
    found = nt.odds(lambda dice: ab.attack(attacker, ab.Weapon("gun", 5, 3), defender, dice=dice).damage)
    assert dict(found) == damage(7 @ PLAIN, 2, 5, 3, 1 + armor, -size)


def test_a_whole_mega_attack():
    nova = ab.Character("Nova", strength=5, dexterity=5, brawl=5, mega_strength=2, mega_dexterity=1, quantum=3)
    guard = ab.Character("Guard", stamina=3, willpower=0, athletics=2, armor=ab.Armor("plate", soak=4, health_levels=2))
    found = nt.odds(lambda dice: ab.attack(nova, "fist", guard, defence="dodge", called_for_damage="large", dice=dice))
    expected = damage(10 @ mega_die(), 2 + 1, 2 + 5 + 4, 1, 3 + 4, 0)
    assert dict(found.map(lambda result: result.damage)) == expected
    down = sum(chance for levels, chance in expected.items() if levels > 2 + 6)
    assert found.probability(lambda result: not result.defender.in_action) == down > 0


def test_a_barrage_without_end_is_solved():
    def fire(target, dice):
        return ab.attack(ab.Character("Ada"), ab.Weapon("dart", adds=4), target, dice=dice).defender

    def downed(dice):
        return dice.until(fire, ab.Character("Bo"), lambda target: not target.in_action)

    assert min(target.damage for target in nt.odds(downed)) == 8


def test_a_simulation_agrees_with_the_exact_odds():
    def hits(dice):
        return ab.roll_pool(4, difficulty=2, mega=True, dice=dice).succeeded

    low, high = nt.simulate(hits, trials=4_000, seed=1).interval(True)
    assert low < (4 @ mega_die() >= 3).probability(True) < high
