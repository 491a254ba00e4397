"""Signatures, spotting and shutting down."""

import pytest
from rules.combat.kit import TROOPER, armed, rolled, state, told, varan, with_item

import neotroops as nt

S = nt.Signature


@pytest.mark.parametrize(
    ("weapon", "shots", "expected"),
    [
        ("sniper rifle", None, S(2, 1, 1)),
        ("chain gun", None, S(3, 1, 1)),
        ("chain gun", 3, S(2, 1, 1)),
        ("chain gun", 1, S(2, 1, 1)),
        ("flamer", None, S(1, 3, 3)),
        ("cutting torch", None, S(1, 3, 3)),
        ("rail gun", None, S(2, 2, 2)),
        ("plasma gun", None, S(2, 3, 3)),
        ("power blades", None, S(3, 2, 2)),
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
    assert reason(rolled([], nt.end_turn, off).entity) == "A1's Rail Gun is shut down; `start_up` takes a turn"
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
