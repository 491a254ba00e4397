"""What a `View` holds and offers. A guard moves 10 m."""

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, red, shoot, stepped, waited

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order

SCREEN = [sk.Wall((15, -3), (15, 3))]
ZONES = {"desk": sk.Zone((30, 0), 2), "gate": sk.Zone((90, 0), 2)}
LINE = red(), red(at=(0, 4), name="S"), red(at=(0, 8), name="T"), red(at=(0, 12), name="U")


def names(units):
    return [it.name for it in units]


def views_while_ordering(battle, *orders):
    """The view that each red unit's tactics are shown, as they give these orders."""
    views, by_unit = [], {order.unit: order for order in orders}

    def tactics(view, unit):
        views.append(view)
        return by_unit.get(unit.name)

    sk.suggest(battle, "red", tactics=tactics)
    return views


def test_a_view_holds_the_side_and_what_it_sees():
    down = GUARD.with_condition(disabled=True)
    ours = red(), red(down, (0, 1), "Down"), red(at=(0, -1), name="Late", arrives=sk.Arrival(turn=9))
    theirs = blue(at=(30, 20)), blue(name="Screened"), blue(down, (30, 30), "Fallen")
    battle = stepped(begun(*ours, *theirs, walls=SCREEN, max_turns=10), Order("R", "move", to=(1, 0)))
    view = sk.view(battle, "RED")
    assert (view.turn, view.turns_left, view.side, view.rules) == (2, 9, "red", nt.STANDARD)
    assert [(it.name, it.at) for it in view.friends] == [("R", (1, 0))]
    assert view.enemies == (sk.Contact("B", "blue", GUARD.updated(name="B"), (30, 20)),)
    assert dict(view.posts) == {"R": (0, 0), "Down": (0, 1), "Late": (0, -1)}
    assert (view.objective, view.objectives, view.orders, view.declared) == (None, (), (), None)


def test_bad_input():
    with pytest.raises(nt.UnknownNameError, match="side 'green'"):
        sk.view(begun(red(), blue()), "green")
    with pytest.raises(nt.InvalidValueError, match="^battle: must be a Battle"):
        sk.view(sk.Scenario([red(), blue()]), "red")


def test_an_enemys_alarm_is_known_a_turn_late_and_only_to_the_alarmed():
    def alarms(battle, side="red"):
        return sk.view(battle, side).alarm, sk.view(battle, side).enemy_alarm

    face_to_face = begun(red(), blue())
    assert [alarms(face_to_face), alarms(waited(face_to_face, 1))] == [(True, False), (True, True)]
    assert alarms(begun(red(), blue(), walls=SCREEN)) == (False, False)
    assert alarms(begun(red(), blue(), walls=SCREEN, alarm=True)) == (True, True)
    unseen = waited(begun(red(armed(GUN, cloak=True)), blue(at=(300, 0))), 1)
    assert [alarms(unseen), alarms(unseen, "blue")] == [(True, False), (False, False)]


def test_a_friend_knows_only_of_the_watchers_that_are_in_view():
    lurker = blue(armed(GUN, cloak=True), (300, 0), "Lurker")
    alone = begun(red(), lurker)
    assert (alone.unit("R").seen_by, sk.view(alone, "red").friends[0].seen_by) == (("blue",), ())
    # The wall hides R from B, but not from the lurker.
    battle = begun(red(), red(at=(0, 30), name="S"), blue(), lurker.updated(at=(0, -300)), walls=SCREEN)
    assert [it.seen_by for it in battle.units[:2]] == [("blue",), ("blue",)]
    assert [it.seen_by for it in sk.view(battle, "red").friends] == [(), ("blue",)]
    assert sk.view(begun(red(), blue()), "red").friends[0].seen_by == ("blue",)


def test_a_friend_does_not_know_where_it_was_last_seen():
    battle = stepped(begun(red(at=(0, 9)), blue(), walls=SCREEN), Order("R", "move", to=(0, 0)))
    assert battle.unit("R").last_seen and sk.view(battle, "red").friends[0].last_seen == ()
    assert sk.view(battle, "red").leads == ((30, 0),)


def test_the_objectives_of_others_name_none_of_their_units():
    ours = [Objective("red", "survive"), Objective("red", "reach", "gate")]
    theirs = [
        Objective("blue", "reach", "gate", units=["B"]),
        Objective("blue", "eliminate", units=["R", "G"]),
        Objective("blue", "eliminate", units=["G"]),
        Objective("blue", "eliminate"),
    ]
    battle = begun(red(), blue(), sk.Unit("G", "green", GUARD, (0, 50)), zones=ZONES, objectives=theirs + ours)
    known = Objective("blue", "reach", "gate"), Objective("blue", "eliminate", units=["R"]), theirs[3]
    assert (sk.view(battle, "red").objective, sk.view(battle, "red").objectives) == (ours[0], (*ours, *known))
    later = sk.view(waited(battle, 1), "red")
    assert (later.objective, later.objectives) == (ours[1], (ours[1], *known))


@pytest.mark.parametrize(("alarm", "known_done"), [(False, 0), (True, 1)])
def test_of_anothers_progress_only_a_hack_is_known_and_only_once_alarmed(alarm, known_done):
    mission = [Objective("blue", *it) for it in (["survive"], ["hack", "desk"], ["survive"], ["reach", "gate"])]
    battle = begun(red(), blue(computer=True), walls=SCREEN, zones=ZONES, objectives=mission, alarm=alarm)
    battle = waited(battle, 1)
    assert sk.view(battle, "red").objectives == tuple(mission[1::2])
    battle = waited(stepped(battle, Order("B", "hack"), faces=[6]), 1)
    assert battle.objective("blue") == mission[3]
    assert sk.view(battle, "red").objectives == tuple(mission[1::2][known_done:])


def test_the_landmark_is_the_nearest_unsearched_place_that_can_be_reached():
    # The places are 0.4 m off each wall and 0.4 m from its ends. Nobody can get into the box.
    corners = [(-9, -2), (-5, -2), (-5, 2), (-9, 2)]
    box = [sk.Wall(corners[it - 1], corners[it]) for it in range(4)]
    view = sk.view(begun(red(), blue(), walls=SCREEN), "red")
    assert view.unsearched == ((15.4, -2.6), (15.4, 2.6))
    view = sk.view(begun(red(at=(0, 1)), blue(at=(-7, 0)), walls=box + SCREEN), "red")
    assert (-5.4, 1.6) in view.unsearched and view.landmark == (-8.6, 2.4)


def test_the_search_starts_from_the_post_nearest_the_middle_of_the_side():
    for y, landmark in ((1, (15.4, 2.6)), (-1, (15.4, -2.6))):
        line = red(at=(0, -2 * y)), red(at=(0, y), name="S"), red(at=(0, 2 * y), name="T")
        assert sk.view(begun(*line, blue(), walls=SCREEN), "red").landmark == landmark


def test_the_nearest_come_first():
    view = sk.view(begun(*LINE, blue(), blue(at=(30, 9), name="C"), blue(at=(60, 9), name="D")), "red")
    assert names(view.nearest_friends((1, 7))) == ["T", "S", "U", "R"]
    assert names(view.nearest_enemies((50, 9))) == ["D", "C", "B"]


def test_each_unit_sees_the_orders_before_its_own_and_no_later_ones():
    gunners = [red(armed(GUN.updated(rate_of_fire=2)), it.at, it.name) for it in LINE]
    battle = begun(*gunners, blue(POST), blue(POST, (30, 9), "C"))
    orders = shoot("R", ["B", "C"]), shoot("T", "B"), shoot("U", "B")
    views = views_while_ordering(battle, *orders)
    assert [it.orders for it in views] == [(), orders[:1], orders[:1], orders[:2]]
    assert [[it.attackers_of(name) for it in views] for name in "BCR"] == [[0, 1, 1, 2], [0, 1, 1, 1], [0] * 4]


def test_friends_are_near_by_where_their_orders_will_take_them():
    orders = Order("R", "move", to=(6, 8)), Order("S", "move", to=(50, 4)), Order("T", "move", to=(0, 9))
    first, second, third, last = views_while_ordering(begun(*LINE, blue()), *orders)
    assert first.friends_near((0, 4), 4) == {"R": (0, 0), "S": (0, 4), "T": (0, 8)}
    assert second.friends_near((0, 4), 4) == {"S": (0, 4), "T": (0, 8)}
    assert (third.friends_near((0, 4), 4), last.friends_near((0, 4), 4)) == ({"T": (0, 8)}, {})
    assert [it.friends_near((10, 8), 4) for it in (first, second)] == [{}, {"R": (6, 8)}]
    assert last.friends_near((6, 4), 4) == {"R": (6, 8), "S": (10, 4)}
    assert last.friends_near((3, 3), 5) == {}


def test_a_friend_who_must_go_round_a_wall_falls_short():
    battle = begun(*LINE[:2], blue(), walls=[sk.Wall((4, -20), (4, 20))])
    order = Order("R", "move", to=(8, 0))
    expected = views_while_ordering(battle, order)[1].friends_near((0, 0), 50)["R"]
    assert expected == stepped(battle, order).unit("R").at and expected[0] < 4


def test_shared_work_is_done_once_a_turn_for_each_argument_and_sees_no_orders():
    calls = []

    def work(view, number):
        calls.append((view.turn, view.orders, number))
        return -number

    battle = begun(*LINE, blue())
    for each in (battle, waited(battle, 1)):
        views = views_while_ordering(each, shoot())
        assert [view.shared(work, number) for view in reversed(views) for number in (1, 2)] == [-1, -2] * 4
    assert calls == [(1, (), 1), (1, (), 2), (2, (), 1), (2, (), 2)]


def test_a_friend_is_expected_over_a_wall_that_it_jumps_and_past_each_corner_that_it_reaches():
    jumper = red(armed(GUN, jump=6))
    for height, goal in ((2, (8, 0)), (None, (5, 0))):
        battle = begun(
            jumper, red(POST, (0, 4), "S"), blue(), walls=[sk.Wall((4, -20 if height else -1), (4, 20), height)]
        )
        assert views_while_ordering(battle, Order("R", "move", to=goal))[1].friends_near((0, 0), 50)["R"] == goal
