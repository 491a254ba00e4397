"""Situations in which simple tactics stall, lose or break the rules."""

import math
from itertools import combinations

import pytest
from benchmarks.judging.maps import box
from skirmish.kit import ENTITIES, JEEP, SCIENTIST, TROOPER, WEAPONS, armed, begun, blue, notes, red, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Door, Objective, Wall, Zone

GUNNER = varan("chain gun", "rail gun", tools=["combat blade"])


def battles(scenario, count, **options):
    return [sk.play(scenario, dice=nt.Dice(seed), **options) for seed in range(count)]


def wins(scenario, count):
    return sum(it.outcome.winner == "red" for it in battles(scenario, count))


def room(left, bottom, right, top):
    """Its walls, with a gap from y = -1 to 1 on the left."""
    return [*box(left, bottom, right, top)[:3], Wall((left, top), (left, 1)), Wall((left, -1), (left, bottom))]


def test_duels_of_varans_with_missiles_have_no_illegal_order():
    gunner = varan("missile launcher", "nailer", armament="heavy")
    for seed in range(6):
        others = [nt.random_varan(dice=nt.Dice(f"{seed} {n}")) for n in range(2)]
        units = [red(gunner), red(others[0], (0, 5), "R2"), blue(gunner, (60, 0)), blue(others[1], (15, 0), "B2")]
        assert sk.play(sk.Scenario(units, alarm=True, max_turns=8), dice=nt.Dice(seed)).finished


@pytest.mark.parametrize("captive", [False, True])
def test_a_prisoner_is_let_out_of_a_locked_cell_and_brought_home(captive):
    scenario = sk.Scenario(
        [red(GUNNER), red(SCIENTIST, (64, 2), "VIP", captive=captive), blue(TROOPER, (55, 5))],
        walls=room(60, -4, 68, 4),
        doors={"cell": Door((60, -1), (60, 1), locked=True, keys=["blue"])},
        zones={"pad": Zone((0, 0), 3)},
        objectives=[Objective("red", "extract", "pad", units=["VIP"])],
        max_turns=30,
    )
    assert wins(scenario, 20) >= 19


def test_a_noise_from_just_behind_a_wall_is_followed_round_it():
    battle = begun(red(GUNNER, (-8, 0)), blue(TROOPER, (0.5, 0)), walls=[Wall((0, -20), (0, 20))], alarm=True)
    battle = battle.with_units(battle.unit("B").updated(last_seen=[("red", (0.5, 0))]))
    outcome = sk.play(battle, tactics={"blue": lambda view, unit: None}, dice=nt.Dice(1)).outcome
    assert (outcome.winner, outcome.turn <= 6) == ("red", True)


def test_a_team_in_a_small_room_gets_clear_of_its_own_charge():
    units = red(varan("charges"), (3, 0)), red(TROOPER, (2, 1.5), "T1"), red(TROOPER, (2, -1.5), "T2")
    scenario = sk.Scenario(
        units,
        walls=room(0, -3, 6, 3),
        doors={"door": Door((0, -1), (0, 1), locked=True, hackable=False)},
        zones={"out": Zone((-20, 0), 3)},
        objectives=[Objective("red", "reach", "out", count=3)],
    )
    for battle in battles(scenario, 10):
        assert battle.outcome.winner == "red"
        assert [it.entity.hit_points for it in battle.units] == [5, 1, 1]


def test_a_guard_who_spoils_the_hacking_of_a_door_is_dealt_with():
    scenario = sk.Scenario(
        [red(GUNNER, (39, 0), "Hacker"), red(GUNNER), blue(TROOPER, (36, 2.6), tactics="hold")],
        walls=room(40, -4, 48, 4),
        doors={"vault": Door((40, -1), (40, 1), locked=True, turns=4)},
        zones={"desk": Zone((45, 0), 2), "pad": Zone((0, 0), 3)},
        objectives=[Objective("red", "hack", "desk", target=2), Objective("red", "extract", "pad")],
        alarm=True,
        max_turns=40,
    )
    battle = sk.start(scenario)
    battle = battle.with_units(battle.unit("Hacker").updated(seen_by=["blue"]))
    assert not any(it.unit("B").active for it in battles(battle, 5))


def test_an_unarmed_vip_steps_out_of_the_line_of_a_door():
    units = red(SCIENTIST, (4, 0), "VIP"), red(TROOPER, (2, 0.5)), *sk.squad("B", "blue", TROOPER, (-25, 0), count=3)
    mission = {"zones": {"pad": Zone((-70, 0), 3)}, "objectives": [Objective("red", "extract", "pad", units=["VIP"])]}
    battle = begun(*units, walls=room(0, -5, 8, 5), max_turns=30, **mission)
    after = sk.step(battle, [it for it in sk.suggest(battle, "red") if it.unit == "VIP"], dice=nt.Dice(1))
    assert not any(after.field.in_sight(after.unit("VIP").at, it.at) for it in units[2:])


def test_guards_keep_their_posts_until_the_alarm_and_never_share_a_spot():
    guards = [blue(TROOPER, (40 + 9 * n, 20), f"B{n}") for n in range(3)]
    mission = {"zones": {"desk": Zone((0, 0), 2)}, "objectives": [Objective("red", "hack", "desk")], "max_turns": 6}
    scenario, idle = sk.Scenario([*guards, red(GUNNER, (400, 0))], **mission), {"red": lambda view, unit: None}
    for battle in sk.turns(scenario, tactics=idle, dice=nt.Dice(1)):
        assert [it.at for it in battle.units[:3]] == [it.at for it in guards]
    for battle in sk.turns(scenario.updated(alarm=True), tactics=idle, dice=nt.Dice(1)):
        assert min(math.dist(a.at, b.at) for a, b in combinations(battle.units, 2)) > 1
    assert max(math.hypot(*it.at) for it in battle.units[:3]) < 30


def test_cloaked_ambushers_wait_in_cover_for_a_convoy():
    ambushers = [red(varan("chain gun", "nailer"), (0, 29 + 3 * n), f"R{n}") for n in range(2)]
    convoy = [blue(it, (190 + 10 * n, 0), f"B{n}") for n, it in enumerate([ENTITIES["apc"], JEEP, ENTITIES["apc"]])]
    scenario = sk.Scenario(
        ambushers + convoy,
        zones={"wood": Zone((0, 30), 5, cover=2), "exit": Zone((-150, 0), 8)},
        objectives=[Objective("blue", "extract", "exit"), Objective("red", "eliminate")],
    )
    dice = nt.RecordingDice(nt.Dice(1))
    before = sk.start(scenario)
    for battle in sk.turns(scenario, dice=dice):
        assert all(scenario.zones["wood"].contains(it.at) for it in battle.units[:2])
        if notes(dice.log, "attack"):
            break
        before = battle
    assert not battle.finished
    assert min(math.dist(before.units[0].at, it.at) for it in before.units[2:]) <= WEAPONS["chain gun"].range


def test_squads_on_both_sides_of_a_long_wall_fight_it_out():
    units = [*sk.squad("R", "red", TROOPER, (-60, 0), count=6), *sk.squad("B", "blue", TROOPER, (60, 0), count=6)]
    scenario = sk.Scenario(units, walls=[Wall((0, -22), (0, 22))])
    assert not [it for it in battles(scenario, 12) if it.outcome.ending == "time ran out"]


def test_two_who_have_only_blades_meet():
    fighter = armed("combat blade")
    assert sk.play(sk.Scenario([red(fighter), blue(fighter, (47, 0))]), dice=nt.Dice(1)).turn < 8


def test_own_tactics_may_send_a_unit_to_a_place_behind_a_shut_door():
    def onward(view, unit):
        return sk.Order(unit.name, "move", to=(35, 0))

    doors = {"door": Door((30, -1), (30, 1))}
    scenario = sk.Scenario([red(), blue(at=(36, 0))], walls=room(30, -4, 38, 4), doors=doors, max_turns=5)
    battle = sk.play(scenario, tactics={"red": onward, "blue": lambda view, unit: None}, dice=nt.Dice(1))
    assert 28 < battle.unit("R").at[0] < 30
