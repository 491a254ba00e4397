"""A wall along x = 10 with a door in it, low walls, and bounds."""

import pytest
from skirmish.kit import (
    GUARD,
    GUN,
    POST,
    armed,
    begun,
    blue,
    bomber,
    lost,
    notes,
    red,
    refused,
    shoot,
    stepped,
    told,
    varan,
)

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

WALLS = [sk.Wall((10, -50), (10, -1)), sk.Wall((10, 1), (10, 50))]
BOUNDS = ((-50, -50), (50, 50))
OPEN, SHUT, LOCK, HACK = (Order("R", action, door="Lab") for action in ("open", "shut", "lock", "hack"))


def at_the_door(entity=GUARD, *others, **door):
    doors = {"lab": sk.Door((10, -1), (10, 1), **door)}
    return begun(red(entity, (9, 0)), *(others or [blue(at=(40, 0))]), walls=WALLS, doors=doors, bounds=BOUNDS)


def state(battle, side=None):
    return (sk.view(battle, side) if side else battle).field.doors["lab"].state


def test_a_shut_door_is_a_wall_until_it_is_opened():
    battle = at_the_door()
    assert stepped(battle, Order("R", "move", to=(15, 0))).unit("R").at == (9.75, 0)
    assert sk.view(battle, "red").enemies == ()
    after = stepped(battle, OPEN)
    assert (after.doors, [it.name for it in sk.view(after, "red").enemies]) == ({"lab": "open"}, ["B"])
    assert stepped(after, Order("R", "move", to=(15, 0))).unit("R").at == (15, 0)
    assert stepped(after, SHUT).doors == {}


def test_only_the_prepared_fire_through_a_door_as_it_opens():
    assert notes(told(at_the_door(), OPEN, shoot("B", None))[1], "attack") == []
    assert lost(stepped(at_the_door(), OPEN, Order("B", "prepare", "gun"), faces=[4, 1]), "R") == 1


def test_a_door_is_worked_from_within_reach():
    battle = stepped(at_the_door(), Order("R", "move", to=(0, 0)))
    refused(battle, "10 m from where it will stand", OPEN)
    refused(battle, "unknown door 'lob'", OPEN.updated(door="lob"), error=nt.UnknownNameError)
    assert state(stepped(battle, OPEN.updated(to=(8, 0)))) == "open"


@pytest.mark.parametrize("key", ["RED", "r"])
def test_keys_open_and_lock(key):
    opened = stepped(at_the_door(locked=True, keys=[key]), OPEN)
    assert [state(it) for it in (opened, stepped(opened, SHUT), stepped(opened, LOCK))] == ["open", "shut", "locked"]


@pytest.mark.parametrize(
    ("door", "order", "why"),
    [
        ({"locked": True, "keys": ["blue"]}, OPEN, "no key to the door lab, which is locked"),
        ({}, LOCK, "no key"),
        ({}, SHUT, "already shut"),
        ({"locked": True, "keys": ["red"]}, SHUT, "already locked"),
        ({"open": True}, OPEN, "already open"),
        ({"blown": True}, SHUT, "already blown"),
        ({"open": True}, HACK, "is open, not locked"),
        ({"locked": True}, HACK, "no working computer"),
        ({"locked": True, "hackable": False}, HACK, "not one that a computer opens"),
        ({}, Order("R", "attack", "gun", door="lab"), "only an explosive can be aimed at a door"),
    ],
)
def test_what_a_door_does_not_allow(door, order, why):
    battle = at_the_door(**door)
    if sk.can_order(battle, OPEN) and door.get("locked") and "red" not in door.get("keys", ()):
        battle = stepped(battle, OPEN)  # It finds the lock.
    refused(battle, why, order)


def test_opening_beats_locking_and_locking_beats_shutting_whoever_is_listed_first():
    other = blue(at=(11, 0))
    for ours, theirs, door, left in [
        (OPEN, LOCK, {}, "open"),
        (LOCK, OPEN, {}, "open"),
        (SHUT, LOCK, {"open": True}, "locked"),
        (LOCK, SHUT, {"open": True}, "locked"),
    ]:
        after, log = told(at_the_door(GUARD, other, keys=["red", "blue"], **door), ours, theirs.updated(unit="B"))
        assert (state(after), len(notes(log, "door")), len(notes(log, "failed"))) == (left, 1, 1)


@pytest.mark.parametrize("blocker", [blue(at=(10, 0)), blue(GUARD.with_condition(hit_points=0), (10, 0))])
def test_a_door_does_not_shut_on_anybody(blocker):
    assert state(stepped(at_the_door(GUARD, blocker, blue(at=(40, 0), name="C"), open=True), SHUT)) == "open"


def test_one_who_is_due_in_a_doorway_waits_for_the_door_to_open():
    battle = stepped(at_the_door(GUARD, blue(at=(10, 0), arrives=sk.Arrival(turn=2)), open=True), SHUT)
    assert (state(battle), battle.unit("B").status, nt.from_json(nt.to_json(battle))) == ("shut", "waiting", battle)
    assert stepped(battle, OPEN).unit("B").active


def test_a_lock_is_hacked_in_its_turns_and_a_failure_raises_the_alarm():
    battle = stepped(at_the_door(varan(), locked=True, turns=2, target=5), HACK)
    assert state(stepped(battle, HACK, faces=[5])) == "open"
    failed = stepped(battle, HACK, faces=[4])
    assert (state(failed), failed.sides[1].alarm, failed.unit("R").jobs) == ("locked", 2, ())


def test_a_charge_blows_a_door_a_turn_later_and_the_door_shields_those_behind():
    battle = at_the_door(varan("charges"), blue(POST, (11, 0)), locked=True, hackable=False)
    battle, log = told(battle, Order("R", "plant", door="lab"), faces=[6] * 4)
    assert "R has a Charge set on the door lab, to go off on turn 2" in str(log)
    assert state(battle) == "locked"
    after, log = told(battle, Order("R", "run", to=(-21, 0)))
    assert (state(after), lost(after, "B"), notes(log, "door")[0].details["by"]) == ("blown", 0, "R")


@pytest.mark.parametrize(("shots", "left"), [(1, "shut"), (2, "blown")])
def test_a_door_gives_to_a_salvo_that_is_strong_enough(shots, left):
    battle = stepped(at_the_door(bomber(nt.Explosion(5, 4), rate_of_fire=2)), Order("R", "move", to=(0, 0)))
    assert state(stepped(battle, Order("R", "attack", "bomb", door="lab", shots=shots), faces=[4] * shots)) == left


def test_a_side_knows_a_door_as_it_last_saw_it():
    doors = {"lab": sk.Door((10, -1), (10, 1), open=True)}
    units = red(at=(9, 0)), blue(armed(GUN, move=40), (20, 5))
    battle = stepped(begun(*units, walls=[*WALLS, sk.Wall((15, 1.2), (15, 9))], doors=doors, bounds=BOUNDS), SHUT)
    assert (state(battle, "red"), state(battle, "blue")) == ("shut", "open")
    after = stepped(battle, Order("B", "move", to=(0, 0)))
    assert (10 < after.unit("B").at[0] < 10.5, state(after, "blue")) == (True, "shut")
    assert nt.from_json(nt.to_json(battle)) == battle


@pytest.mark.parametrize(("stats", "x"), [({"jump": 3}, 15), ({"jump": 2.9}, None), ({"flies": True, "jump": 0}, 15)])
def test_a_wall_is_crossed_by_a_jump_of_three_times_its_height(stats, x):
    battle = begun(red(armed(**stats), (5, 0)), blue(), walls=[sk.Wall((10, -50), (10, 50), 1)], bounds=BOUNDS)
    order = Order("R", "move", to=(15, 0))
    assert (stepped(battle, order).unit("R").at[0] if sk.can_order(battle, order) else None) == x


def test_a_low_wall_is_cover_to_one_just_behind_it():
    battle = begun(red(), blue(at=(11, 0)), blue(at=(20, 0), name="C"), walls=[sk.Wall((10, -5), (10, 5), 1)])
    assert [sk.preview(battle, shoot(target=name))[0].cover for name in "BC"] == [1, 0]
    assert lost(stepped(battle, shoot(), faces=[4, 1, 4]), "B") == 0


def test_nobody_leaves_the_bounds():
    refused(at_the_door(), "it is out of bounds", Order("R", "move", to=(-51, 0)))
    with pytest.raises(nt.InvalidValueError, match="B stands out of bounds"):
        at_the_door(GUARD, blue(at=(51, 0)))


def test_a_key_must_be_held_by_somebody():
    with pytest.raises(nt.InvalidValueError, match="doors.lab.keys: unknown unit or side 'rde'"):
        at_the_door(keys=["rde"])


@pytest.mark.parametrize(
    ("name", "text"), [("lab", "the door lab"), ("door 3", "door 3"), ("Back door", "the Back door")]
)
def test_a_door_is_not_called_a_door_twice(name, text):
    battle = begun(red(at=(9, 0)), blue(), doors={name: sk.Door((10, -1), (10, 1))})
    assert str(notes(told(battle, Order("R", "open", door=name))[1], "door")[0]) == f"R opens {text}"
    refused(battle, f": {text} is already shut", Order("R", "shut", door=name))
