"""Places by name, closed doors on the way, and `view.toward`."""

import math

import pytest
from skirmish.kit import GUARD, POST, begun, blue, red, refused, stepped, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

WALKER = GUARD.updated(move=10, run=20)


def wing(entity=WALKER, at=(0, 0), computer=False, **inner):
    """Three rooms in a row, with a door at x = 30 and another at x = 50."""
    return begun(
        red(entity, at, computer=computer),
        blue(POST, (68, 9)),
        walls=[sk.Wall((30, -10), (30, 10)), sk.Wall((50, -10), (50, 10))],
        doors={"outer": sk.Door((30, -1), (30, 1)), "lab": sk.Door((50, -1), (50, 1), **inner)},
        zones={"lab": sk.Zone(corners=[(55, -4), (65, 4)]), "mat": sk.Zone((0, 6), 1)},
        bounds=((-9, -10), (70, 10)),
    )


def test_a_zone_a_door_and_a_unit_are_places():
    assert stepped(wing(), Order("R", "move", to="MAT")).unit("R").at == (0, 6)
    assert stepped(wing(at=(22, 0)), Order("R", "move", to="outer")).unit("R").at == pytest.approx((29, 0))
    battle = begun(red(WALKER), blue(at=(8, 0)))
    assert stepped(battle, Order("R", "move", to="b")).unit("R").at == pytest.approx((7, 0))


def test_a_unit_that_is_there_stays():
    assert stepped(wing(at=(0.5, 6)), Order("R", "move", to="mat")).unit("R").at == (0.5, 6)


def test_the_door_that_an_order_works_comes_before_a_zone_of_its_name():
    after = stepped(wing(at=(42, 0)), Order("R", "open", door="lab", to="lab"))
    assert (after.field.doors["lab"].state, after.unit("R").at) == ("open", pytest.approx((49, 0)))


def test_a_hidden_unit_is_no_place():
    refused(wing(), "unknown place 'B'", Order("R", "move", to="B"), error=nt.UnknownNameError)


@pytest.mark.parametrize("to", [(40, 0), (60, 3), "lab"])
@pytest.mark.parametrize("lock", [{}, {"locked": True, "keys": ["blue"]}])
def test_a_move_to_a_place_behind_a_door_walks_up_to_it(to, lock):
    battle = wing(**lock)
    for _ in range(4):
        battle = stepped(battle, Order("R", "move", to=to))
    assert 28 < battle.unit("R").at[0] < 30 and sk.can_order(battle, Order("R", "open", door="outer"))


def test_it_walks_up_even_to_a_door_that_it_knows_it_cannot_open():
    battle = stepped(wing(at=(49, 0), locked=True), Order("R", "open", door="lab"))
    battle = stepped(stepped(battle, Order("R", "move", to=(41, 0))), Order("R", "move", to="lab"))
    assert 48 < battle.unit("R").at[0] < 50
    assert sk.view(battle, "red").toward(battle.unit("R"), "lab") is None


def heading_for(goal, battle, **options):
    actions, dice = [], nt.ScriptedDice([6])
    while order := sk.view(battle, "red").toward(battle.unit("R"), goal, **options):
        actions.append(order.action)
        battle = sk.step(battle, [order], dice=dice)
    return actions, battle.unit("R").at


def test_toward_opens_the_doors_on_the_way():
    # 29 m to the first door, 20 m to the second, and 6 m into the zone.
    actions, at = heading_for("lab", wing(at=(0.5, 0)))
    assert actions == ["move", "move", "open", "move", "open", "move"] and 55 <= at[0] <= 65


def test_toward_hacks_a_door_that_it_finds_locked():
    actions, at = heading_for((60, 0), wing(at=(45, 0), computer=True, locked=True), run=True)
    assert (actions, at) == (["open", "hack", "hack", "run"], (60, 0))


def test_toward_has_no_order_for_a_sealed_place():
    battle = begun(red(WALKER), blue(), zones={"cell": sk.Zone(corners=[(5, 5), (9, 9)], walled=True)})
    assert heading_for((7, 7), battle) == ([], (0, 0))


def test_a_view_checks_an_order_as_the_turn_does():
    battle = wing()
    view = sk.view(battle, "red")
    for order in (Order("R", "move", to="lab"), Order("R", "open", door="outer"), Order("R", "attack", "gun", "B")):
        assert view.can_order(order) == sk.can_order(battle, order)
    assert [bool(view.can_order(Order(name))) for name in "RB"] == [True, False]


def test_tactics_that_react_are_told_what_may_change():
    verdicts = []

    def react(view, unit):
        verdicts.extend(view.can_order(Order("R", action, to=(0, 5))).allowed for action in ("move", "run"))

    stepped(wing(varan()), Order("R"), react=react)
    assert verdicts == [True, False]


@pytest.mark.parametrize("declared", [[Order("R", "wait")], []])
def test_a_varan_that_waits_may_react_by_moving_into_cover(declared):
    turn = sk.declare(wing(varan()), declared)
    after = sk.resolve(turn, [Order("R", "move", to="mat")], dice=nt.ScriptedDice([]))
    assert math.dist(after.unit("R").at, (0, 6)) == 0
