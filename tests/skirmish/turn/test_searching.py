"""What a side makes out, follows up and remembers. A signature of 1, 2 or 3 carries 30, 120 or 600 m."""

import attrs
import pytest
from skirmish.kit import GUN, POST, armed, begun, blue, modifiers, notes, red, rolls, shoot, stepped, told, varan
from skirmish.turn.kit import DEAD, DOWN, FAR, KNIFE, SCREEN, green

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SHADE = armed(GUN, cloak=True)
QUIET = {"noise": 0, "heat": 0, "visibility": 0}


def seen(battle, side="blue"):
    return [enemy.name for enemy in sk.view(battle, side).enemies]


@pytest.mark.parametrize("part", QUIET)
@pytest.mark.parametrize(("x", "shown"), [(120, ["R"]), (121, [])])
def test_of_two_weapons_the_stronger_signature_gives_a_cloak_away(part, x, shown):
    rules = nt.STANDARD.updated(signatures={"projectile": QUIET, "energy": {**QUIET, part: 2}, "idle": QUIET})
    rifle = GUN.updated(range=500)
    both = armed(rifle, rifle.updated(name="Laser", energy=True), cloak=True, weapons_per_turn=2)
    battle = begun(red(both), blue(POST.updated(infrared=True), (x, 0)), rules=rules)
    assert seen(stepped(battle, shoot(weapon=["gun", "laser"]), faces=[1, 1])) == shown


def test_a_blade_gives_a_cloak_away_to_its_victim_and_to_no_other_side():
    battle = begun(red(armed(KNIFE, cloak=True)), blue(at=(1, 0)), green())
    assert stepped(battle, shoot(weapon="knife"), faces=[1]).unit("R").seen_by == ("blue",)


def test_an_attack_helps_the_spotting_test_of_its_turn():
    rules = nt.STANDARD.updated(skirmish={"carries": [0, 0, 0, 0]})
    battle = begun(red(SHADE), blue(POST, (9, 0)), rules=rules)
    # The gun's noise of 2 adds two dice.
    (test,) = rolls(told(battle, shoot(), faces=[1] * 4)[1], "spotting")
    assert sum(modifiers(test).values()) == 2


def test_an_idle_energy_weapon_is_best_spotted_by_a_watcher_with_infrared():
    units = red(armed("rail gun", cloak=True)), blue(at=(5, 0)), blue(armed(infrared=True), (9, 0), "C")
    assert [test.who for test in rolls(told(begun(*units), faces=[1, 1])[1], "spotting")] == ["C"]


def test_each_hidden_unit_in_action_and_near_enough_has_its_own_spotting_test():
    down = SHADE.with_condition(disabled=True)
    units = red(SHADE, (0, 90), "Off"), red(down, (0, 2), "Down"), red(SHADE), red(SHADE, (0, 1), "S"), blue(at=(9, 0))
    assert seen(stepped(begun(*units), faces=[1, 6])) == ["S"]


def test_a_friend_who_has_not_arrived_is_no_body_to_find_but_a_disabled_one_is():
    for entity, arrives, alarm in ((DEAD, sk.Arrival(turn=9), None), (DOWN, None, 1)):
        battle = begun(red(), blue(), blue(entity, (31, 0), "C", arrives=arrives), walls=SCREEN)
        assert [side.alarm for side in stepped(battle).sides] == [None, alarm]


def test_an_enemys_body_raises_no_alarm():
    battle = begun(red(), red(DEAD, (31, 0), "S"), blue(), walls=SCREEN)
    assert [side.alarm for side in stepped(battle).sides] == [None, None]


@pytest.mark.parametrize(("x", "leads"), [(17, ()), (17.5, ((12, 9),))])
def test_a_lead_is_followed_up_from_within_5_m(x, leads):
    battle = begun(red(SHADE.updated(move=90), (12, 9)), blue(armed(move=30), (40, 0)), walls=SCREEN)
    battle = stepped(stepped(battle, shoot(), faces=[1]), Order("R", "move", to=(-30, 0)))
    assert sk.view(stepped(battle, Order("B", "move", to=(x, 9))), "blue").leads == leads


def test_a_lead_is_not_followed_up_through_a_wall():
    battle = stepped(
        begun(red(at=(14, 0)), green(at=(0, 0)), blue(at=(16, 0)), walls=SCREEN), shoot(target="G"), faces=[1]
    )
    assert sk.view(stepped(battle), "blue").leads == ((14, 0),)


def test_each_side_keeps_its_own_lead_until_it_sees_the_unit_again():
    units = red(at=(12, 9)), blue(), green(at=(40, 0))
    battle = stepped(begun(*units, walls=SCREEN), Order("R", "move", to=(12, 0)))
    assert battle.unit("R").last_seen == (("blue", (12, 9)), ("green", (12, 9)))
    after = stepped(battle, Order("B", "move", to=(20, 0)), Order("G", "move", to=(40, 1)))
    after = stepped(after, Order("B", "move", to=(14, 5)))
    assert (after.unit("R").seen_by, after.unit("R").last_seen) == (("blue",), (("green", (12, 9)),))


def test_one_who_is_seen_to_die_leaves_no_lead_and_is_not_lost():
    after, log = told(begun(red(), blue(), FAR.updated(name="C")), shoot(), faces=[4, 1])
    assert (sk.view(after, "red").leads, after.unit("B").seen_by, notes(log, "lost")) == ((), (), [])


def test_a_search_goes_on_only_while_no_enemy_in_action_is_seen():
    # From where it starts R sees the two places on its own face of the wall.
    def searched(*enemies):
        return begun(red(), blue(), *enemies, walls=SCREEN).sides[0].searched

    assert [searched(), searched(blue(DOWN, (0, 50), "C")), searched(blue(at=(0, 50), name="C"))] == [2, 2, 0]


def test_with_nowhere_to_reach_the_landmark_is_a_place_that_is_left():
    view = sk.view(begun(red(), blue(), walls=SCREEN, bounds=((-9, -3), (40, 3))), "red")
    assert view.landmark in view.unsearched


def test_a_door_that_is_seen_to_stand_as_it_began_is_remembered_so():
    units = red(at=(9, 0)), blue(at=(20, 0))
    doors = {"lab": sk.Door((10, -1), (10, 1)), "shed": sk.Door((-50, -1), (-50, 1))}
    opened = stepped(begun(*units, doors=doors), Order("R", "open", door="lab"))
    shut = stepped(opened, Order("R", "shut", door="lab"))
    assert [dict(side.doors) for side in (*opened.sides, *shut.sides)] == [{"lab": "open"}] * 2 + [{}] * 2


def test_the_fallen_keep_no_watch_on_a_door():
    units = red(at=(9, 0)), blue(), blue(DOWN, (5, 0), "C")
    after = stepped(
        begun(*units, walls=SCREEN, doors={"lab": sk.Door((10, -1), (10, 1))}), Order("R", "open", door="lab")
    )
    assert [dict(side.doors) for side in after.sides] == [{"lab": "open"}, {}]


def test_tactics_are_not_told_of_a_cloaked_watcher():
    units = red(), red(at=(0, 30), name="S"), blue(), blue(SHADE, (0, -300), "Lurker")
    known = []
    sk.suggest(begun(*units, walls=SCREEN), "red", tactics=lambda view, unit: known.append(unit.seen_by))
    assert known == [(), ("blue",)]


def test_a_view_that_is_given_other_orders_counts_them():
    view = sk.view(begun(red(), red(at=(0, 4), name="S"), blue()), "red")
    view = attrs.evolve(view, orders=(shoot(to=(5, 0)),))
    assert (view.attackers_of("B"), view.friends_near((5, 0), 1)) == (1, {"R": (5, 0)})


def test_a_varan_has_not_yet_moved_when_the_turn_is_paused():
    turn = sk.declare(begun(red(varan()), blue()), [Order("R", "move", to=(0, 5)), Order("B", "move", to=(30, 5))])
    assert [it.at for it in (*turn.view("red").friends, *turn.view("red").enemies)] == [(0, 0), (30, 5)]


@pytest.mark.parametrize(("x", "stop"), [(20, 10.25), (10.1, 10.1)])
def test_a_move_stops_25_cm_short_of_a_door_that_was_shut_unseen(x, stop):
    battle = begun(red(at=(9, 0)), blue(armed(move=40), (x, 0)), doors={"lab": sk.Door((10, -1), (10, 1), open=True)})
    after = stepped(attrs.evolve(battle, doors={"lab": "shut"}), Order("B", "move", to=(0, 0)))
    assert after.unit("B").at == pytest.approx((stop, 0))


def test_a_search_adds_to_what_earlier_turns_have_seen():
    # The places are 0.4 m off each wall and 0.4 m from its ends. R sees one face, and then two more.
    battle = begun(red(at=(14, 0)), blue(at=(60, 0)), walls=[*SCREEN, sk.Wall((50, -9), (50, 9))])
    view = sk.view(stepped(battle, Order("R", "move", to=(16, 0))), "red")
    assert {x for x, _ in view.unsearched} == {50.4}


def test_a_search_of_the_open_ground_starts_again_behind_walls_once_an_enemy_is_seen():
    battle = begun(red(), blue(arrives=sk.Arrival(turn=2)))
    assert [it.sides[0].looked[:2] for it in (battle, stepped(battle))] == ["2:", ""]
