"""Bursts, projectiles, blasts, cover and fire on the field."""

import pytest
from skirmish.kit import (
    GUARD,
    JEEP,
    POST,
    TANK,
    TROOPER,
    armed,
    begun,
    blue,
    bomber,
    lost,
    modifiers,
    notes,
    red,
    rolls,
    shoot,
    stepped,
    told,
    varan,
)

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

# Its cloud is 8 m across, and falls from 4/6 beside the centre to 4/1 at the edge.
BOMBER = bomber(nt.Explosion(5, 8))
BOMB = shoot(weapon="bomb")
WALKER = nt.Entity("Walker", max_hit_points=100, weight=500)


def test_a_burst_goes_round_a_dense_group():
    group = [blue(POST), blue(POST, (30, 1), "C"), blue(POST, (30, -2), "D"), blue(POST, (30, 2.1), "Apart")]
    # Two of four dice hit, and their d3s make 5 hits, none saved.
    after = stepped(
        begun(red(armed("chain gun")), *group), shoot(weapon="chain gun"), faces=[4, 4, 1, 1, 3, 2] + [1] * 5
    )
    assert [lost(after, unit.name) for unit in group] == [2, 2, 1, 0]


@pytest.mark.parametrize(
    ("weapon", "first", "second", "faces"),
    [
        ("assault rifle", POST, POST, [4, 1, 1, 1]),
        ("chain gun", POST.updated(large=True), POST, [4, 1, 1, 1, 1]),
        ("chain gun", POST, POST.updated(large=True), [4, 1, 1, 1, 1]),
    ],
)
def test_hits_do_not_multiply_without_rapid_fire_nor_on_the_large(weapon, first, second, faces):
    after = stepped(
        begun(red(armed(weapon)), blue(first), blue(second, (30, 1), "C")), shoot(weapon=weapon), faces=faces
    )
    assert (lost(after, "B"), lost(after, "C")) == (1, 0)


@pytest.mark.parametrize(("zone", "given", "cover"), [(0, 1, 1), (1, 0, 1), (1, 1, 1), (2, 1, 2), (1, 2, 2)])
def test_cover_from_the_field_and_the_caller_counts_once(zone, given, cover):
    battle = begun(red(), blue(POST), zones={"bags": sk.Zone((30, 0), 2, cover=zone)})
    after, log = told(battle, shoot(cover=given), faces=[4] + [1] * cover + [4])
    assert (modifiers(rolls(log, "save")[0]), lost(after, "B")) == ({"cover": cover}, 0)


def test_cover_is_no_help_in_melee_nor_in_the_air():
    zones = {"bags": sk.Zone((30, 0), 0.5, cover=2)}
    battle = begun(red(armed("cutting torch"), (29, 0)), blue(POST), zones=zones)
    assert lost(stepped(battle, shoot(weapon="cutting torch"), faces=[4, 5]), "B") == 1
    assert lost(stepped(begun(red(), blue(POST.updated(flies=True)), zones=zones), shoot(), faces=[4, 3]), "B") == 1


def test_a_blast_reaches_friends_but_not_through_walls():
    units = [
        blue(POST),
        red(POST, (30, 2), "Friend"),
        blue(POST, (26, 0), "Edge"),
        blue(POST, (30, -4.1), "Outside"),
        blue(POST, (32, 0), "Walled"),
    ]
    battle = begun(red(BOMBER), *units, walls=[sk.Wall((31, -1), (31, 1))])
    # Halfway out, 3.5 rounds up to 4.
    after = stepped(battle, BOMB, faces=[4] + [1] * (8 + 4 + 1))
    assert [lost(after, unit.name) for unit in units] == [8, 4, 1, 0, 0]
    assert told(battle, BOMB.updated(spare_friends=True))[0].units[1:] == battle.units[1:]


def test_a_tight_zone_worsens_a_cloud_and_cover_helps_against_it():
    units = red(BOMBER), blue(POST, (32, 0))
    order = Order("R", "attack", "bomb", at=(30, 0))
    # Half as much again as 6 is capped at 8, and halfway from 8 to 1 rounds to 5.
    tight = begun(*units, zones={"hall": sk.Zone((30, 0), 5, tight=True)})
    assert lost(stepped(tight, order, faces=[4] + [1] * 5), "B") == 5
    dug_in = begun(*units, zones={"pit": sk.Zone((32, 0), 1, cover=1)})
    assert lost(stepped(dug_in, order, faces=[4, 1, 1, 1, 1, 6]), "B") == 3


@pytest.mark.parametrize(("direction", "place"), [(1, (36, 0)), (2, (33, 5.196)), (4, (24, 0)), (6, (33, -5.196))])
def test_a_miss_scatters(direction, place):
    after, log = told(begun(red(BOMBER), blue(POST)), BOMB, faces=[3, 6, direction])
    cloud = notes(log, "cloud")[0].details
    assert ((cloud["x"], cloud["y"]), lost(after, "B")) == (pytest.approx(place, abs=1e-3), 0)


def test_scatter_and_the_hurled_stop_at_a_wall():
    walls = [sk.Wall((32, -9), (32, 9))]
    _, log = told(begun(red(BOMBER), blue(POST), walls=walls), BOMB, faces=[3, 6, 1] + [6] * 4)
    assert notes(log, "cloud")[0].details["x"] == pytest.approx(31.75)
    light = POST.updated(weight=80)
    battle = begun(red(BOMBER), blue(light, (31, 0)), blue(light, (30, 1), "C"), walls=walls)
    after = stepped(battle, Order("R", "attack", "bomb", at=(30, 0)), faces=[4] + [6] * 10)
    assert [after.unit(name).at for name in "BC"] == [pytest.approx((31.75, 0)), pytest.approx((30, 4))]


def test_being_hurled_is_no_escape_from_a_simultaneous_blast():
    battle = begun(red(BOMBER), red(BOMBER, (0, 9), "S"), blue(POST.updated(weight=80), (32, 0)))
    # Each 5/8 is 2 m off and deals 4/4. Had the first hurled it at once, to (34, 0), the second would deal less.
    orders = Order("R", "attack", "bomb", at=(30, 0)), Order("S", "attack", "bomb", at=(32, 2))
    after = stepped(battle, *orders, faces=[4, 4] + [1] * 8)
    assert (lost(after, "B"), after.unit("B").at) == (8, (34, 0))


def test_stray_shrapnel_flies_five_times_the_damage():
    units = blue(POST, (70, 0)), blue(POST, (70.5, 0), "C")
    battle = begun(red(bomber(nt.Explosion(4, 4, shape="shrapnel"))), *units)
    after = stepped(battle, Order("R", "attack", "bomb", at=(50, 0)), faces=[4, 6, 1])
    assert (lost(after, "B"), lost(after, "C")) == (1, 0)


def test_a_slow_shot_may_be_dodged_but_not_by_one_who_runs_or_is_surprised():
    battle, order = begun(red(armed("law")), blue(WALKER, (60, 0))), shoot(weapon="law")
    after, log = told(battle, order, faces=[4, 1, 6, 6, 1])
    assert (modifiers(rolls(log, "dodge")[0]), lost(after, "B")) == ({"range": 1}, 0)
    assert lost(stepped(battle, order, Order("B", "run", to=(60, 5)), faces=[4, 1, 1, 1, 1]), "B") == 4
    ambush = sk.start(battle.scenario.with_units({"R": armed("law", cloak=True)}))
    assert lost(stepped(ambush, order, faces=[4, 1, 1, 1, 1]), "B") == 4


def test_a_turn_of_tracking_cancels_the_dodge():
    battle = begun(red(varan("missile launcher").with_condition(cloak_off=True)), blue(WALKER))
    order, tracked = shoot(weapon="missile launcher"), stepped(battle, Order("R", "track", "missile launcher", "B"))
    assert lost(stepped(tracked, order, faces=[6] * 3 + [1] * 8), "B") == 8
    for untracked in (battle, stepped(tracked)):
        assert lost(stepped(untracked, order, faces=[6] * 3 + [6, 6, 1]), "B") == 0


def test_a_far_shot_lands_a_turn_later_unless_its_target_reaches_a_wall():
    walls = [sk.Wall((240, 2), (240, 20))]
    battle = begun(red(varan("missile launcher")), blue(WALKER, (250, 0)), walls=walls)
    battle = stepped(battle, shoot(weapon="missile launcher"), faces=[6] * 3)
    assert ([strike.lands for strike in battle.pending], lost(battle, "B")) == ([2], 0)
    assert lost(stepped(battle, Order("B", "move", to=(250, -9)), faces=[1] * 8), "B") == 8
    after = stepped(battle, Order("B", "move", to=(250, 9)))
    assert (after.pending, lost(after, "B")) == ((), 0)


def test_the_last_side_must_live_through_what_is_in_flight():
    launcher = nt.Weapon("Rocket", range=500, slow=True, blast=nt.Explosion(5, 1))
    rifle = nt.Weapon("Gun", range=500, hit=nt.Hit(4, 1))
    battle = begun(red(armed(launcher)), blue(armed(rifle, move=0), (250, 0)))
    battle = stepped(battle, shoot(weapon="rocket"), shoot("B", "R"), faces=[4, 4, 1])
    assert not battle.finished
    assert [stepped(battle, faces=[save]).outcome.winner for save in (4, 5)] == [None, "blue"]


def test_charges_go_off_together_a_turn_later_and_travel_with_their_carrier():
    sapper = varan("charges").with_condition(cloak_off=True)
    battle = begun(red(sapper, (29, 0)), red(sapper, (31, 0), "S"), blue(WALKER))
    # Melee +3 and a superior position make five dice each.
    battle = stepped(battle, *(Order(name, "plant", target="B") for name in "RS"), faces=[6] * 10)
    assert (len(battle.pending), lost(battle, "B")) == (2, 0)
    # Two 5/8 make 5/12, whose cloud reaches 6 m.
    after = stepped(battle, Order("B", "move", to=(30, 10)), faces=[1] * 12)
    assert (lost(after, "B"), after.pending) == (12, ())


@pytest.mark.parametrize(("wreck", "cloud", "damage"), [(4, [], 0), (5, [1, 1], 2)])
def test_a_wreck_may_explode_on_those_nearby(wreck, cloud, damage):
    # A core hit destroys the jeep. Its 4/4 cloud falls from 3 to 1 over 2 m.
    after = stepped(begun(red(), blue(JEEP), blue(POST, (31, 0), "C")), shoot(), faces=[6, 1, 6, wreck, *cloud])
    assert (after.unit("B").entity.alive, lost(after, "C")) == (False, damage)


def test_fire_is_first_checked_when_the_next_turn_closes():
    battle = begun(red(armed("flamer")), blue(WALKER, (10, 0)))
    battle = stepped(battle, shoot(weapon="flamer", shots=1), faces=[4, 6, 4])
    assert battle.unit("B").entity.condition.burning
    battle = stepped(battle, Order("B", "run", to=(20, 0)), faces=[5, 1])
    assert (lost(battle, "B"), battle.unit("B").at) == (1, (20, 0))
    assert not stepped(battle, faces=[6]).unit("B").entity.condition.burning


def test_a_vehicle_changes_weapon_for_nothing():
    battle = stepped(begun(red(TANK), blue(POST)), shoot(weapon="chain gun"), faces=[1] * 4)
    _, log = told(battle, shoot(weapon="tank cannon"), faces=[1, 6, 1])
    assert modifiers(rolls(log, "the attack")[0]) == {}


def test_house_rules_reach_the_field():
    rules = nt.STANDARD.updated(skirmish={"fuse_turns": 3}, attacks={"aimed": 2})
    sapper = varan("charges", rules=rules)
    battle = begun(red(sapper), red(GUARD, (0, 9), "S"), blue(TROOPER), rules=rules)
    after, log = told(battle, Order("R", "plant", at=(1, 0)), Order("S", "aim", "gun", "B"), faces=[6] * 4 + [1] * 3)
    assert (after.pending[0].lands, modifiers(rolls(log, "the attack")[1])) == (4, {"aimed": 2})
    with pytest.raises(nt.InvalidValueError, match="built under the rules 'house'"):
        begun(red(sapper), blue())
