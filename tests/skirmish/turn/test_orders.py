"""Each kind of order, and each refusal."""

from itertools import pairwise

import pytest
from skirmish.kit import (
    ED,
    ENTITIES,
    GUARD,
    POST,
    SCIENTIST,
    TROOPER,
    armed,
    begun,
    blue,
    lost,
    modifiers,
    notes,
    red,
    refused,
    rolls,
    shoot,
    stepped,
    told,
    varan,
)

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

BURNING = GUARD.with_condition(burning=True)
CELL = [sk.Wall(*ends) for ends in pairwise([(-9, 5), (-5, 5), (-5, 9), (-9, 9), (-9, 5)])]


@pytest.mark.parametrize(("action", "x"), [("move", 10), ("run", 30)])
def test_a_unit_goes_as_far_as_its_pace(action, x):
    battle = begun(red(TROOPER), blue())
    after = stepped(battle, Order("r", action.upper(), to=(99, 0)), Order("B", "wait"))
    assert (after.turn, after.unit("R").at, after.unit("B").at) == (1, (x, 0), (30, 0))
    assert (battle.turn, battle.unit("R").at) == (0, (0, 0))


def test_an_attack_is_made_from_where_the_move_ends():
    after, log = told(begun(red(), blue(POST, (58, 0))), shoot(to=(20, 0)), faces=[4, 3])
    assert (notes(log, "attack")[0].details["distance"], lost(after, "B")) == (48, 1)


@pytest.mark.parametrize(
    ("metres", "action", "expected"),
    [
        (50, "attack", {}),
        (50, "aim", {"aimed": 1}),
        (100, "attack", {"long range": -1}),
        (200, "aim", {"extreme range": -2}),
    ],
)
def test_range_and_aim(metres, action, expected):
    faces = [1] * (1 + abs(sum(expected.values())))
    _, log = told(begun(red(), blue(POST, (metres, 0))), Order("R", action, "gun", "B"), faces=faces)
    assert modifiers(rolls(log, "the attack")[0]) == expected


def test_a_target_that_runs_out_of_range_costs_no_ammo():
    battle = begun(red(armed("nailer")), blue(TROOPER, (25, 0)))
    after, log = told(battle, shoot(weapon="nailer"), Order("B", "run", to=(99, 0)))
    assert after.unit("R").entity.ammo("nailer") == 12
    assert str(notes(log, "no shot")[0]) == "R has no shot at B: out of range"


def test_a_gun_runs_dry():
    battle = begun(red(armed("smg")), blue(POST))
    for left in (4, 3, 2, 1, 0):
        battle = stepped(battle, shoot(weapon="smg", shots=2), faces=[1, 1])
        assert battle.unit("R").entity.ammo("smg") == left
    refused(battle, "out of ammo", shoot(weapon="smg"))


def test_a_throw_and_then_a_switch_of_weapon():
    battle = begun(red(TROOPER), blue(POST, (15, 0)))
    # Thrown true at a spot 1 m off. A 5/4 cloud falls from 3 to 1 over 2 m, so there it is 4/2.
    battle = stepped(battle, Order("R", "throw", at=(16, 0), warhead="he"), faces=[4, 3, 3])
    assert (lost(battle, "B"), battle.unit("R").entity.ammo("he grenade")) == (2, 0)
    _, log = told(battle, shoot(weapon="assault rifle", modifiers={"smoke": -2}), faces=[1] * 6)
    assert modifiers(rolls(log, "the attack")[0]) == {"switching weapon": -1, "smoke": -2}


def test_with_no_target_named_the_nearest_is_taken():
    battle = begun(red(), blue(POST), blue(POST, (20, 0), "Near"))
    after = stepped(battle, shoot(target=None), faces=[4, 1])
    assert (lost(after, "B"), lost(after, "Near")) == (0, 1)


def test_an_ed_uses_both_arms():
    after = stepped(begun(red(ED), blue(POST)), shoot(weapon=["chain gun", "chain gun"]), faces=[1] * 10)
    assert after.unit("R").entity.ammo("chain gun") == 18


def test_a_dose_comes_before_the_attack():
    battle = begun(red(varan("rail gun").with_condition(hit_points=2)), blue(POST))
    assert lost(stepped(battle, Order("R", "drugs"), faces=[2]), "R") == 2
    after = stepped(battle, shoot(weapon="rail gun", drugs=True), faces=[1])
    assert (after.outcome.winner, after.unit("R").entity.ammo("rail gun")) == ("blue", 10)


@pytest.mark.parametrize(
    ("helper", "at", "expected"),
    [
        (GUARD, (12, 0), {"helping": 1}),
        (armed("extinguisher"), (12, 0), {"helping": 1, "extinguishers": 2}),
        (varan(tools=["extinguisher"]).with_condition(severed=["left arm"], cloak_off=True), (12, 0), {"helping": 1}),
        (GUARD, (12.5, 0), {}),
    ],
)
def test_putting_out_a_friend(helper, at, expected):
    battle = begun(red(helper), red(BURNING, at, "Torch"), blue())
    faces = [1] * sum(expected.values()) + [6]
    after, log = told(battle, Order("R", "extinguish", target="torch", to=at), faces=faces)
    assert modifiers(rolls(log, "the fire")[0]) == expected
    assert not after.unit("Torch").entity.condition.burning


def test_a_varan_puts_itself_out():
    battle = begun(red(varan(tools=["extinguisher"]).with_condition(burning=True)), blue())
    _, log = told(battle, Order("R", "extinguish"), faces=[1, 1, 1, 6])
    assert modifiers(rolls(log, "the fire")[0]) == {"helping": 1, "extinguishers": 2}


def test_an_energy_weapon_takes_a_turn_to_start():
    battle, log = told(begun(red(armed("rail gun")), blue(POST)), Order("R", "shut down", "rail gun"))
    assert str(notes(log, "power")[0]) == "R shuts down its Rail Gun"
    refused(battle, "is shut down", shoot(weapon="rail gun"))
    battle = stepped(battle, Order("R", "start up", "rail gun"))
    assert lost(stepped(battle, shoot(weapon="rail gun"), faces=[4, 5, 5]), "B") == 2


def test_running_ends_regeneration():
    battle = begun(red(nt.first_aid(varan().with_condition(hit_points=2))), blue(at=(99, 0)))
    after = [stepped(battle, Order("R", action, to=(-9, 0))) for action in ("move", "run")]
    assert [each.unit("R").entity.condition.regenerating for each in after] == [True, False]


def crowd():
    units = [
        red(TROOPER),
        red(GUARD.with_condition(hit_points=0), name="Dead"),
        red(name="Late", arrives=sk.Arrival(turn=9)),
        red(BURNING, name="Torch"),
        red(SCIENTIST, name="Doc"),
        red(varan("missile launcher").with_condition(dosed=True), name="V"),
        red(armed("combat blade"), name="Blade"),
        blue(POST, (15, 0)),
        blue(POST, (101, 0), "Far"),
        blue(varan(), (40, 0), "Hidden"),
        blue(ENTITIES["combat copter"], (1, 0), "Copter"),
    ]
    objectives = [sk.Objective("red", "hack", "desk"), sk.Objective("blue", "extract", "desk")]
    return begun(*units, walls=CELL, zones={"desk": sk.Zone((0, 0), 0.5)}, objectives=objectives)


RIFLE = "assault rifle"


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (Order("Dead"), "Dead cannot wait: it is dead"),
        (Order("Late", "move", to=(1, 1)), "it has not arrived"),
        (shoot("Torch"), "Torch cannot attack: it is on fire"),
        (Order("Doc", "move", to=(1, 1)), "Doc has no combat move"),
        (Order("B", "run", to=(1, 1)), "B has no move"),
        (Order("R", "move", to=(-7, 7)), "no way to [-7, 7]"),
        (shoot("R", "Hidden", RIFLE), "its side does not see any such unit"),
        (shoot("R", "Dead", RIFLE), "it is dead"),
        (shoot("R", "R", RIFLE), "cannot attack itself"),
        (Order("R", "aim", RIFLE, "R"), "cannot aim at itself"),
        (shoot("R", "Far", RIFLE), "101 m is out of range"),
        (shoot("R", "B", [RIFLE, "grenade"]), "can use 1 weapon a turn"),
        (shoot("R", None, RIFLE, at=(5, 0)), "only an explosive can be aimed at a spot"),
        (shoot("Blade", "Copter", "combat blade"), "it flies"),
        (Order("Blade", "aim", "combat blade", "B"), "cannot be aimed"),
        (Order("R", "throw", at=(-7, 7)), "a wall is in the way"),
        (Order("R", "throw", at=(21, 0)), "21 m is out of range"),
        (Order("R", "throw", RIFLE, "B"), "cannot throw the Assault Rifle"),
        (Order("R", "plant", "grenade", "B"), "cannot plant the Grenade"),
        (Order("R", "track", RIFLE, "B"), "not a tracking weapon"),
        (Order("R", "drugs"), "not a varan"),
        (Order("V", "wait", drugs=True), "already had this turn's dose"),
        (Order("R", "extinguish"), "R is not on fire"),
        (Order("R", "shut down", RIFLE), "not an energy weapon"),
        (Order("R", "hack"), "no working computer"),
        (Order("Hidden", "hack"), "its side has no objective to hack"),
        (Order("Hidden", "extract", to=(0, 0)), "will not be in the zone desk"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_impossible_order_is_refused(order, message):
    refused(crowd(), message, shoot("Copter", "R", "mini gun"), order)


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (Order("Blaed"), "did you mean 'Blade'"),
        (shoot("R", "Coptr", RIFLE), "did you mean 'Copter'"),
        (shoot("R", "B", "assault rifel"), "did you mean 'Assault Rifle'"),
        (shoot("R", "B", RIFLE, shots=4), "from 1 to 3, not 4"),
        (shoot("R", "B", RIFLE, cover=3), "from 0 to 2, not 3"),
        ("R waits", "must be an Order"),
    ],
)
def test_a_malformed_order_is_refused(order, message):
    refused(crowd(), message, shoot("Copter", "R", "mini gun"), order, error=nt.InvalidValueError)


def test_two_orders_for_one_unit_and_orders_after_the_end():
    battle = begun(red(), blue())
    refused(battle, "has two orders", shoot(), Order("r", "move", to=(1, 1)))
    refused(stepped(battle, shoot(), faces=[4, 1]), "the battle is over. Won by red on turn 1")


@pytest.mark.parametrize(
    ("action", "keys", "message"),
    [
        ("atack", {}, "did you mean 'attack'"),
        ("move", {}, "to: is needed to move"),
        ("attack", {"target": "B"}, "weapon: is needed to attack"),
        ("run", {"to": (1, 1), "weapon": "gun"}, "weapon: does not go with 'run'"),
        ("aim", {"weapon": "gun", "to": (0, 0)}, "to: does not go with 'aim'"),
        ("throw", {"target": "B", "at": (0, 0)}, "not both"),
        ("move", {"to": (float("nan"), 0)}, "must be a number"),
    ],
)
def test_an_order_checks_its_own_fields(action, keys, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        Order("R", action, **keys)
