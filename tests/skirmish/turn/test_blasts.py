"""Where explosions meet, whose they are, and what they do to cover, doors and the light."""

import pytest
from skirmish.kit import (
    GUN,
    JEEP,
    POST,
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
)
from skirmish.turn.kit import FAR, SCREEN, green

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

HE = nt.Explosion(5, 4)
LIGHT = POST.updated(weight=80)
LOW_WALL = [sk.Wall((29, -1), (29, 1), height=1)]


def lob(name, spot):
    return Order(name, "attack", "bomb", at=spot)


def clouds(log, *keys):
    return [tuple(note.details[key] for key in keys) for note in notes(log, "cloud")]


def pair(*others, first=HE, second=HE, **settings):
    return begun(red(bomber(first)), red(bomber(second), (30, 30), "S"), *others, **settings)


def test_explosions_that_add_up_are_centred_between_their_spots_each_counted_once():
    battle = pair(red(bomber(HE), (0, 9), "T"), FAR)
    _, log = told(battle, lob("R", (30, 2)), lob("S", (30, 2)), lob("T", (30.5, 2.5)), faces=[4] * 3)
    assert clouds(log, "x", "y") == [(30.25, 2.25)]


def test_explosions_that_add_up_are_centred_on_a_unit_that_was_hit():
    _, log = told(pair(blue(POST)), lob("R", (30, 1)), shoot("S", "B", "bomb"), faces=[4, 4] + [6] * 6)
    assert clouds(log, "blast", "x", "y", "unit") == [("5/6 explosion", 30, 0, "B")]


def test_explosions_do_not_chain_round_the_end_of_a_wall():
    # Each is in sight of the next, but the third is across the wall from the first.
    battle = pair(red(bomber(HE), (60, 0), "T"), FAR, walls=[sk.Wall((30, -9), (30, 0.2))])
    _, log = told(battle, lob("R", (29.9, -0.1)), lob("S", (30, 0.6)), lob("T", (30.7, 0.1)), faces=[4] * 3)
    assert clouds(log, "blast", "x", "y") == [("5/6 explosion", 29.95, 0.25), ("5/4 explosion", 30.7, 0.1)]


@pytest.mark.parametrize(("damage", "by"), [(2, "R"), (6, "S")])
def test_explosions_that_add_up_are_by_the_maker_of_the_largest(damage, by):
    battle = pair(FAR, second=nt.Explosion(5, damage))
    assert clouds(told(battle, lob("R", (30, 0)), lob("S", (30, 0)), faces=[4, 4])[1], "by") == [(by,)]


def test_an_electric_explosion_stays_apart():
    battle = pair(FAR, second=nt.Explosion(4, 1, kind="electric", radius=3))
    _, log = told(battle, lob("R", (30, 0)), lob("S", (30, 0)), faces=[4, 4])
    assert sorted(clouds(log, "radius")) == [(2,), (3,)]


def test_a_direct_hit_has_the_least_cover_of_those_that_add_up():
    battle, first, second = pair(blue(POST), walls=LOW_WALL), shoot(weapon="bomb"), shoot("S", "B", "bomb")
    assert modifiers(rolls(told(battle, first, faces=[4] + [6] * 5)[1], "save")[0]) == {"cover": 1}
    assert modifiers(rolls(told(battle, first, second, faces=[4, 4] + [6] * 6)[1], "save")[0]) == {}
    _, log = told(battle, first, second.updated(cover=2), faces=[4, 4] + [6] * 7)
    assert modifiers(rolls(log, "save")[0]) == {"cover": 1}


def test_a_shot_in_flight_meets_the_cover_that_its_target_has_when_it_lands():
    units = red(armed(GUN.updated(range=500, slow=True)), (-220, 0)), blue(POST.updated(move=10), (30, 9))
    battle = stepped(begun(*units, walls=LOW_WALL), shoot(), faces=[4] + [1] * 6)
    _, log = told(battle, Order("B", "move", to=(30, 0)), faces=[6, 6])
    assert modifiers(rolls(log, "save")[0]) == {"cover": 1}


def test_a_charge_goes_off_after_other_strikes_and_follows_its_carrier_behind_a_wall():
    sapper = armed(nt.Weapon("Mine", melee=True, blast=nt.Explosion(4, 1)))
    units = red(sapper, (12, 8)), red(bomber(HE), (0, 20), "S"), blue(POST.updated(move=20), (13, 8))
    battle = stepped(begun(*units, walls=SCREEN), Order("R", "plant", "mine", "B"), faces=[4])
    _, log = told(battle, lob("S", (0, 40)), Order("B", "move", to=(16, 0)), faces=[4, 6])
    assert clouds(log, "by", "unit", "x", "y") == [("S", None, 0, 40), ("R", "B", 16, 0)]


def test_a_cloud_passes_over_the_dead_and_those_behind_a_wall_to_reach_those_further_off():
    units = blue(armed(), (30, 0.5)), blue(POST, (31, 0), "Walled"), blue(POST, (28, 0), "C")
    battle = begun(red(armed(GUN)), red(bomber(HE), (0, 9), "S"), *units, walls=[sk.Wall((30.5, -1), (30.5, 1))])
    after = stepped(battle, shoot(), lob("S", (30, 0)), faces=[4, 4, 1, 1])
    assert (lost(after, "Walled"), lost(after, "C")) == (0, 1)


def test_a_wreck_that_a_cloud_sets_off_is_by_the_maker_of_the_cloud():
    # The jeep is on the rim: no save, a core hit, and the wreck explodes on C alone.
    battle = begun(red(bomber(HE)), blue(JEEP, (32, 0)), blue(POST, (34, 0), "C"))
    after, log = told(battle, lob("R", (30, 0)), faces=[4, 1, 6, 6, 1])
    assert (clouds(log, "x", "unit", "by"), lost(after, "C")) == ([(30, None, "R"), (32, "B", "R")], 1)


def test_a_wreck_that_a_fire_sets_off_is_by_nobody_and_hurls_as_any_blast():
    # The jeep fights its fire and takes a hit: no save, a core hit, and the wreck's 4/4 cloud is 4/2 at 1 m.
    battle = begun(red(at=(0, 0)), blue(JEEP.with_condition(burning=True)), blue(LIGHT, (31, 0), "C"), walls=SCREEN)
    after, log = told(battle, faces=[3, 3, 1, 6, 6, 1, 1])
    assert (clouds(log, "unit", "by"), lost(after, "C"), after.unit("C").at) == ([("B", None)], 2, (32, 0))
    assert after.sides[0].alarm == 1


def test_of_two_blasts_the_one_that_hurls_further_counts():
    # At 1 m the 5/4 hurls it 1 m, and at 2 m the 5/8 hurls it 2 m. The clouds are 4/2 and 4/4 there.
    small, large = (29, 0), (30, 2)
    for blasts, spots in (((4, 8), (small, large)), ((8, 4), (large, small))):
        battle = pair(blue(LIGHT), first=nt.Explosion(5, blasts[0]), second=nt.Explosion(5, blasts[1]))
        after = stepped(battle, lob("R", spots[0]), lob("S", spots[1]), faces=[4, 4] + [6] * 6)
        assert after.unit("B").at == (30, -2)


def test_a_blast_hurls_a_short_way_too_but_the_dead_stay_where_they_fell():
    battle = begun(red(bomber(HE)), blue(at=(31.5, 0)), FAR.updated(name="C"))
    # The cloud is 4/2 at 1.5 m.
    assert [stepped(battle, lob("R", (30, 0)), faces=[4, save, save]).unit("B").at for save in (6, 1)] == [
        (32, 0),
        (31.5, 0),
    ]


@pytest.mark.parametrize(("x", "state"), [(29, "blown"), (28, "shut")])
def test_a_door_takes_a_blast_in_full_within_a_metre_and_else_its_cloud(x, state):
    battle = begun(red(bomber(nt.Explosion(5, 5))), FAR, doors={"lab": sk.Door((30, -1), (30, 1))})
    assert stepped(battle, lob("R", (x, 0)), faces=[4]).field.doors["lab"].state == state


@pytest.mark.parametrize(("x", "faces", "alarm"), [(28, [4, 6], 1), (27, [4], None)])
def test_one_who_lives_through_a_cloud_raises_the_alarm_however_quiet_it_was(x, faces, alarm):
    rules = nt.STANDARD.updated(skirmish={"carries": [0, 0, 0, 0]})
    battle = begun(red(bomber(HE).updated(cloak=True)), blue(POST), rules=rules)
    assert stepped(battle, lob("R", (x, 0)), faces=faces).sides[1].alarm == alarm


def test_a_miss_at_the_throwers_own_feet_scatters_by_the_compass():
    battle = begun(red(bomber(nt.Explosion(4, 1)), (5, 5)), FAR)
    assert clouds(told(battle, lob("R", (5, 5)), faces=[1, 4, 1])[1], "x", "y") == [(9, 5)]


def test_scatter_to_the_left_of_a_slanting_line_of_fire():
    # The line runs along (0.6, 0.8). 4 m at 60 degrees to its left is 2 m along it and 3.464 m along (-0.8, 0.6).
    battle = begun(red(bomber(nt.Explosion(4, 1)), (5, 3)), FAR)
    (spot,) = clouds(told(battle, lob("R", (20, 23)), faces=[1, 4, 2])[1], "x", "y")
    assert spot == pytest.approx((18.429, 26.678), abs=1e-3)


@pytest.mark.parametrize(("x", "faces", "cover"), [(28, [6] * 2, {"cover": 1}), (32, [6], {})])
def test_a_low_wall_is_cover_only_against_a_cloud_that_comes_over_it(x, faces, cover):
    _, log = told(pair(blue(POST), walls=LOW_WALL), lob("R", (x, 0)), faces=[4, *faces])
    assert modifiers(rolls(log, "save")[0]) == cover


def test_a_wreck_is_heard_whatever_lands_after_it():
    units = red(), red(at=(0, 9), name="S"), blue(JEEP), blue(POST, (30, 9), "C"), green(at=(500, 0))
    battle = begun(*units, walls=[sk.Wall((490, -9), (490, 9))])
    # Two hits. The jeep fails its save, takes a core hit and explodes; C saves.
    assert stepped(battle, shoot(), shoot("S", "C"), faces=[6, 6, 1, 6, 6, 6]).sides[-1].alarm == 1
