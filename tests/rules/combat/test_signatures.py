"""Signatures, spotting and shutting down."""

from fractions import Fraction

import pytest
from rules.combat.kit import ENTITIES, POST, TROOPER, WEAPONS, armed, rolled, state, told, varan, with_item

import neotroops as nt

S = nt.Signature


@pytest.mark.parametrize(
    ("weapon", "shots", "expected"),
    [
        ("sniper rifle", None, S(2, 1, 1)),
        ("chain gun", None, S(2, 1, 2)),
        ("chain gun", 3, S(2, 1, 1)),
        ("chain gun", 1, S(2, 1, 1)),
        ("flamer", None, S(1, 3, 3)),
        ("cutting torch", None, S(1, 3, 3)),
        ("rail gun", None, S(2, 2, 2)),
        ("plasma gun", None, S(2, 3, 3)),
        ("power blades", None, S(2, 2, 3)),
        ("charge", None, S(0, 0, 0)),
        ("law", None, S(3, 2, 3)),
        ("grenade", None, S(3, 2, 3)),
        ("rocket pack", None, S(3, 2, 3)),
        ("combat blade", None, S(0, 0, 0)),
        ("extinguisher", None, S(0, 0, 0)),
    ],
)
def test_a_weapon_in_use(weapon, shots, expected):
    assert nt.signature(armed(weapon), weapon, shots=shots) == expected


def test_a_thrown_knife_shows_nothing():
    assert nt.signature(armed(nt.Weapon("Knife", range=9, hit=nt.Hit(), thrown=True)), "knife") == S()


def test_a_launcher_is_as_hot_as_the_warhead_it_fires():
    it = varan(nt.Gear("rocker", warheads=["he", "inferno"]), tools=["grenade launcher"])
    assert [nt.signature(it, name).heat for name in ("rocker", "inferno rocker", "grenade launcher")] == [2, 3, 2]
    it = with_item(it, "HE Rocket", ready=0)
    assert [nt.signature(it, name).heat for name in ("rocker", "he rocker")] == [3, 2]
    assert nt.signature(with_item(it, "Inferno Rocket", ready=0), "rocker").heat == 3


def test_an_idle_energy_weapon_is_hot_until_shut_down_or_gone():
    it = varan("rail gun", "chain gun")
    assert nt.signature(it) == nt.signature(it, "improvised attack") == S(0, 1, 0)
    assert nt.signature(nt.shut_down(it, "rail gun")) == nt.signature(with_item(it, "Rail Gun", ready=0)) == S()
    assert nt.signature(varan("chain gun")) == S()


def test_starting_up_takes_a_turn():
    def reason(it):
        return nt.can_attack(it, "rail gun", TROOPER, distance=5).reason

    it = varan("chain gun", "rail gun")
    off = nt.shut_down(it, "rail gun")
    starting = nt.start_up(off, "rail gun")
    assert reason(rolled([], nt.end_turn, off).entity) == "A1's Rail Gun is shut down, and takes a turn to start up"
    assert reason(starting) == "A1's Rail Gun is starting up, and will be ready next turn"
    assert rolled([], nt.end_turn, starting).entity == nt.start_up(it, "rail gun") == it
    assert state(off, "Chain Gun").power == "on"
    with pytest.raises(nt.IllegalActionError, match="A1's Chain Gun is not an energy weapon"):
        nt.shut_down(it, "chain gun")


def test_spotting_is_a_test_against_six():
    assert rolled([6], nt.spot, TROOPER, varan()) is True
    assert rolled([5], nt.spot, TROOPER, varan()) is False
    assert told([1, 1, 1, 6], nt.spot, TROOPER.updated(sensors=1), varan(), emitting=S(2, 3, 1)) == [
        "Trooper rolls 4d6 for spotting A1 against 6 (+1 sensors, +2 signature): 1 1 1 6, keeps 6 -> 1 success"
    ]
    assert rolled([1, 1, 1, 6], nt.spot, TROOPER, varan(), emitting=S(1, 0, 3))


def test_heat_shows_only_in_working_infrared():
    hot, goggles = varan("rail gun"), TROOPER.updated(infrared=True)
    assert rolled([1, 6], nt.spot, goggles, hot)
    assert rolled([6], nt.spot, TROOPER, hot)
    assert rolled([6], nt.spot, goggles.with_condition(damaged_systems=["filters"]), hot)


def test_the_uncloaked_are_seen_and_the_dead_see_nothing():
    assert rolled([], nt.spot, TROOPER, TROOPER) is True
    dead = TROOPER.with_condition(hit_points=0)
    assert rolled([], nt.spot, dead, TROOPER) is rolled([], nt.spot, dead, varan()) is False


def test_an_emptied_launcher_shows_the_last_warhead_it_held():
    it = varan("inferno rocker")
    assert nt.signature(with_item(it, "Inferno Rocket", ready=0), "rocker").heat == 3
    it = varan(nt.Gear("rocker", warheads=["he", "frag", "inferno"]))
    for name in ("HE Rocket", "Frag Rocket", "Inferno Rocket"):
        it = with_item(it, name, ready=0)
    assert nt.signature(it, "rocker").heat == 3


def test_only_an_explosion_is_loudest():
    loudest = {name for name, it in WEAPONS.items() if nt.signature(armed(name), name).noise == 3}
    assert loudest == {name for name, it in WEAPONS.items() if it.blast and not it.melee}


@pytest.mark.parametrize(
    ("energy", "rate", "dice"), [(False, 1, 1 + 2), (True, 1, 1 + 3), (False, 4, 1 + 3), (True, 4, 1 + 4)]
)
def test_energy_and_a_high_rate_of_fire_are_each_easier_to_spot(energy, rate, dice):
    sneak = armed(nt.Weapon("Gun", range=9, hit=nt.Hit(), rate_of_fire=rate, energy=energy), cloak=True)
    emitting = nt.signature(sneak, "gun")
    chance = nt.odds(lambda dice: nt.spot(TROOPER, sneak, emitting=emitting, dice=dice))[True]
    assert chance == 1 - Fraction(5, 6) ** dice


@pytest.mark.parametrize(
    ("weapon", "heats"),
    [("flamer", [3, 3, 2, 2, 1, 1, 0]), ("sniper rifle", [1, 1, 0]), ("improvised attack", [0, 0])],
)
def test_heat_lasts_two_turns_a_level(weapon, heats):
    it = nt.attack(varan("flamer", "sniper rifle"), weapon, POST, distance=2, dice=nt.Dice(1)).attacker
    for heat in heats:
        assert nt.signature(it) == S(0, heat, 0)
        it = rolled([], nt.end_turn, it).entity
    assert it.condition.cooling == 0


def test_a_cooler_weapon_does_not_cool_its_bearer():
    hot = varan("sniper rifle").with_condition(cooling=5)
    assert nt.signature(hot, "sniper rifle") == S(2, 3, 1)
    assert nt.attack(hot, "sniper rifle", POST, distance=2, dice=nt.Dice(1)).attacker.condition.cooling == 5


def test_without_a_cloak_only_more_heat_than_a_guns_is_kept():
    fired = [nt.attack(armed(it), it, POST, distance=2, dice=nt.Dice(1)).attacker for it in ("smg", "law", "flamer")]
    assert [it.condition.cooling for it in fired] == [0, 4, 6]


def test_robots_copters_and_tanks_see_a_live_plasma_gun():
    assert {name for name, it in ENTITIES.items() if not it.infrared} == {"trooper", "scientist", "jeep"}
    assert told([1, 1, 6], nt.spot, ENTITIES["ed"], varan("plasma gun")) == [
        "ED rolls 3d6 for spotting A1 against 6 (+1 sensors, +1 signature): 1 1 6, keeps 6 -> 1 success"
    ]
