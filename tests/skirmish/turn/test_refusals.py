"""Why an order is refused beforehand, or fails as the turn is played."""

import pytest
from skirmish.kit import (
    GUARD,
    GUN,
    POST,
    TROOPER,
    armed,
    begun,
    blue,
    bomber,
    red,
    refused,
    shoot,
    stepped,
    told,
    varan,
)
from skirmish.turn.kit import BURNING, DEAD, DOWN, FAR, KNIFE, SCREEN, failures, green, uncloaked, why_not

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order

PAD = {"pad": sk.Zone((0, 0), 1)}
BOMBER = bomber(nt.Explosion(4, 1))
HURT = uncloaked(hit_points=2)
AID = Order("R", "first aid", target="F")
ARMLESS = {"severed": ["left arm", "right arm"], "left_arm_wounds": 2, "right_arm_wounds": 2}


def test_what_is_no_list_of_orders_is_refused():
    with pytest.raises(nt.InvalidValueError, match="^orders: must be a list of Order, not 7$"):
        sk.step(begun(red(), blue()), 7, dice=nt.Dice(1))
    refused(begun(red(), blue()), "orders: must be an Order, not 7", 7, error=nt.InvalidValueError)


def test_an_absent_unit_is_told_why_it_cannot_act():
    units = red(), red(name="S"), red(name="Late", arrives=sk.Arrival(turn=9)), blue()
    battle = stepped(begun(*units, zones=PAD, objectives=[Objective("red", "extract", "pad")]), Order("R", "extract"))
    assert why_not(battle, Order("R")) == "R cannot wait: it has been extracted"
    assert why_not(battle, Order("Late")) == "Late cannot wait: it has not arrived"
    assert why_not(battle, shoot("S", "Late")).startswith("S cannot attack Late: its side does not see any such unit")


def test_an_unknown_unit_is_matched_only_against_those_that_every_side_sees():
    battle = begun(red(name="Ranger"), blue(name="Bishop"), green(name="Gunner"), walls=SCREEN)
    assert why_not(battle, Order("Guner")) == "unknown unit 'Guner'; did you mean 'Gunner'?"
    assert why_not(battle, Order("Rangr")) == "unknown unit 'Rangr'"
    assert why_not(battle, Order("Gunboat")) == "unknown unit 'Gunboat'"


def test_an_unknown_target_is_answered_with_the_others_that_are_in_view_and_in_action():
    reason = "R cannot attack Bishp: its side does not see any such unit"
    units = red(), red(at=(0, 5), name="S"), red(DOWN, name="Down"), blue(name="Bishop")
    assert why_not(begun(*units), shoot(target="Bishp")) == f"{reason}; did you mean 'Bishop'? (in view: Bishop)"
    assert (
        why_not(begun(red(), blue(name="Bishop"), walls=SCREEN), shoot(target="Bishp"))
        == f"{reason} (no enemy is in view)"
    )


def test_a_move_without_a_way_blames_the_walls_and_one_with_a_closed_door_stops_there():
    bounds, order = ((-9, -1), (50, 1)), Order("R", "move", to=(20, 0))
    walled = begun(red(), blue(), walls=SCREEN, bounds=bounds)
    assert why_not(walled, order) == "R has no way to [20, 0]: walls are in the way"
    doors = {name: sk.Door((x, -1), (x, 1), open=x == 5) for name, x in (("inner", 15), ("outer", 10), ("porch", 5))}
    assert stepped(begun(red(), blue(), doors=doors, bounds=bounds), order).unit("R").at == (9.75, 0)


def test_a_move_to_where_the_unit_stands_needs_no_legs():
    assert stepped(begun(red(POST), blue()), Order("R", "move", to=(0, 0))).unit("R").at == (0, 0)


def test_an_explosive_needs_a_closed_door_that_is_in_sight_and_in_range():
    doors = {
        "ajar": sk.Door((5, 5), (5, 6), open=True),
        "hidden": sk.Door((20, -1), (20, 1)),
        "far": sk.Door((-250, -1), (-250, 1)),
    }
    battle = begun(red(BOMBER), FAR, walls=SCREEN, doors=doors)
    reasons = {name: why_not(battle, Order("R", "attack", "bomb", door=name)) for name in doors}
    assert reasons["ajar"] == "R cannot attack: the door ajar is open"
    assert reasons["hidden"] == "R will not see the door hidden: a wall is in the way"
    assert "is out of range: the Bomb reaches 200 m" in reasons["far"]
    assert sk.can_order(battle, Order("R", "aim", "bomb", door="far"))
    assert why_not(battle, Order("R", "attack", "bomb", at=(20, 0))) == "R will not see [20, 0]: a wall is in the way"


@pytest.mark.parametrize(("aim", "word"), [({"door": "lab"}, "door"), ({"at": (5, 0)}, "spot")])
def test_a_gun_needs_a_defender(aim, word):
    battle = begun(red(), FAR, doors={"lab": sk.Door((9, -1), (9, 1))})
    reason = f"the Gun needs a defender; only an explosive can be aimed at a {word}"
    assert why_not(battle, Order("R", "attack", "gun", **aim)) == reason


def test_a_refusal_for_range_rounds_to_a_decimal_and_allows_for_aim():
    battle = begun(red(), blue(POST, (200.26, 0)))
    assert why_not(battle, Order("R", "aim", "gun", "B")).startswith("R cannot aim at B: 200.3 m is out of range")
    assert why_not(battle, shoot(to=(5, 0))).startswith("R cannot attack B: after its move, 195.3 m is out of range")


def test_one_who_is_down_will_come_no_closer():
    assert sk.can_order(begun(red(), blue(at=(105, 0))), shoot())
    assert "out of range" in why_not(begun(red(), blue(DOWN, (105, 0)), blue(name="C")), shoot())


def test_a_flyer_is_reached_in_melee_by_a_flyer_alone():
    flyer = blue(POST.updated(flies=True), (1, 0))
    assert why_not(begun(red(armed(KNIFE)), flyer), shoot(weapon="knife")) == "R cannot reach B in melee: it flies"
    assert len(sk.preview(begun(red(armed(KNIFE, flies=True)), flyer), shoot(weapon="knife"))) == 1


def test_tracking_follows_house_rules_and_fails_on_a_target_that_leaves_sight():
    rules = nt.STANDARD.updated(attacks={"aimed": 2})
    battle = begun(red(varan("missile launcher", rules=rules)), blue(at=(30, 9)), walls=SCREEN, rules=rules)
    order = Order("R", "track", "missile launcher", "B")
    assert stepped(battle, order).unit("R").tracking == "B"
    after, log = told(battle, order, Order("B", "move", to=(30, 0)))
    assert (after.unit("R").tracking, failures(log)) == (None, [("R", "B is out of its sight")])


@pytest.mark.parametrize(
    ("entity", "x", "walls", "why"),
    [
        (GUARD, 2, [], None),
        (GUARD, 2.125, [], "the door lab is 2.12 m from where it will stand, and its reach is 2 m; `to` adds a move"),
        (GUARD, 1.5, [sk.Wall((1, -5), (1, 5))], "a wall is between it and the door lab"),
        (uncloaked(**ARMLESS), 1, [], "it has no arms"),
    ],
)
def test_a_door_takes_a_hand_within_reach_and_no_wall_between(entity, x, walls, why):
    battle = begun(red(entity), FAR, walls=walls, doors={"lab": sk.Door((x, -1), (x, 1))})
    assert (why_not(battle, Order("R", "open", door="lab")) or None) == (why and f"R cannot open: {why}")


def test_those_who_lose_at_a_door_are_told_why():
    doors = {"lab": sk.Door((1, -1), (1, 1), open=True, keys=["blue"])}
    orders = Order("R", "shut", door="lab"), Order("B", "lock", door="lab")
    assert failures(told(begun(red(), blue(at=(2, 0)), doors=doors), *orders)[1]) == [("R", "the door is left locked")]
    _, log = told(begun(red(), blue(at=(2, 0)), green(at=(1, 0)), doors=doors), *orders)
    assert failures(log) == [(name, "something is in the doorway") for name in "RB"]


def test_a_mission_order_says_what_stands_in_its_way():
    assert why_not(begun(red(), FAR), Order("R", "extract")).startswith(
        "R cannot extract: its side has no objective to extract"
    )
    units = red(computer=True), red(name="S"), red(name="T", computer=True), FAR
    door = {"lab": sk.Door((1, -1), (1, 1), locked=True, hackable=False)}
    battle = begun(*units, zones=PAD, doors=door, objectives=[Objective("red", "hack", "pad", units=["S", "T"])])
    assert str(battle.objective("red")) == "hack pad with S or T"
    assert why_not(battle, Order("R", "hack")) == "R cannot hack: that is for S or T to do"
    assert why_not(battle, Order("S", "hack")) == "S cannot hack: it has no working computer"


def test_a_repair_takes_a_varan_that_is_not_on_fire():
    broken = uncloaked(damaged_systems=["mapper"])
    order = Order("R", "repair", item="mapper", target="F")
    for worker, why in ((GUARD, "only a varan has the tools"), (uncloaked(burning=True), "it is on fire")):
        assert why_not(begun(red(worker), red(broken, (1, 0), "F"), FAR), order) == f"R cannot repair: {why}"


def test_a_parry_takes_a_melee_weapon_that_deals_hits():
    reason = "R cannot parry: it has no melee weapon that it can use"
    for entity in (GUARD, armed(nt.Weapon("Mine", melee=True, blast=nt.Explosion(4, 1)))):
        assert why_not(begun(red(entity), FAR), Order("R", "parry")) == reason


@pytest.mark.parametrize(
    ("x", "walls", "why"),
    [
        (2, [], None),
        (2.125, [], "F is 2.12 m away, and its reach is 2 m"),
        (1.5, [sk.Wall((1, -5), (1, 5))], "a wall is between it and F"),
    ],
)
def test_first_aid_fails_on_a_friend_who_stays_out_of_reach_or_behind_a_wall(x, walls, why):
    after, log = told(begun(red(), red(HURT, (x, 0), "F"), FAR, walls=walls), AID)
    assert (failures(log), after.unit("F").entity.condition.regenerating) == ([("R", why)] if why else [], not why)


def test_a_fire_is_not_fought_through_a_wall():
    battle = begun(red(), red(BURNING, (1.5, 0), "F"), FAR, walls=[sk.Wall((1, -5), (1, 5))])
    assert failures(told(battle, Order("R", "extinguish", target="F"), faces=[6])[1]) == [
        ("R", "F is out of its reach")
    ]


def test_first_aid_fails_on_a_friend_who_has_just_left():
    battle = begun(red(HURT, name="F"), red(), FAR, zones=PAD, objectives=[Objective("red", "extract", "pad")])
    assert failures(told(battle, Order("F", "extract"), AID)[1]) == [("R", "F has left")]


def test_first_aid_fails_for_a_helper_who_has_just_caught_fire():
    battle = begun(red(POST), red(HURT, (-2, 0), "F"), blue(armed(GUN.updated(hit=nt.Hit(4, 1, kind="flame")))))
    # A hit, which is saved and sets it alight.
    assert failures(told(battle, AID, shoot("B", "R"), faces=[6, 6, 6])[1]) == [("R", "it is on fire")]


def test_a_job_fails_if_its_subject_is_attacked_or_somebody_else_is_at_it():
    battle = begun(red(varan()), red(uncloaked(damaged_systems=["mapper"]), (1, 0), "F"), blue())
    order = Order("R", "repair", item="mapper", target="F")
    assert failures(told(battle, order, shoot("B", "F"), faces=[1])[1]) == [("R", "that needs quiet")]
    _, log = told(battle, order, Order("F", "repair", item="mapper"), faces=[1])
    assert failures(log) == [("F", "somebody else is at it")]


def test_a_slow_transfer_needs_only_the_living_to_uncloak():
    order = Order("R", "move slot", item="nailer", target="F")
    battle = begun(red(uncloaked("nailer")), red(varan(), (1, 0), "F"), FAR)
    assert why_not(battle, order) == "R cannot move slot: F must uncloak first"
    assert sk.can_order(
        begun(red(uncloaked()), red(varan("nailer").with_condition(hit_points=0), name="F"), FAR), order
    )


def test_only_a_transfer_may_name_the_dead_and_none_may_name_the_unit_itself():
    battle = begun(red(uncloaked("grenades")), red(DEAD, name="F"), FAR)
    assert why_not(battle, AID) == "R cannot first aid F: it is dead, or fallen and out of sight"
    order = Order("R", "hand over", item="he grenade", target="R")
    assert why_not(battle, order) == "R cannot hand over to or from itself"


@pytest.mark.parametrize(
    ("declared", "revised", "kept"),
    [
        (shoot(weapon="nailer"), Order("R", "aim", "NAILER", "B"), True),
        (Order("R", "aim", "nailer", "B"), shoot(weapon="nailer"), True),
        (shoot(weapon="nailer"), Order("R", "prepare", "nailer"), False),
        (shoot(weapon="nailer"), shoot(weapon="nailer", drugs=True), False),
        (Order("R", "throw", warhead="he"), Order("R", "throw", warhead="HE", target="B"), True),
        (Order("R", "throw", warhead="he"), Order("R", "throw", warhead="emp"), False),
        (Order("R", "shut down", "rail gun"), Order("R", "shut down", "Rail Gun", to=(1, 0)), True),
        (Order("R", "shut down", "rail gun"), Order("R", "shut down", "plasma gun"), False),
        (Order("R", "repair", item="mapper"), Order("R", "repair", item="MAPPER"), True),
        (Order("R", "repair", item="mapper"), Order("R", "repair", item="sensors"), False),
    ],
)
def test_a_reaction_keeps_to_its_action_weapon_warhead_item_and_dose_however_they_are_spelled(declared, revised, kept):
    slots = "nailer", "rail gun", "plasma gun", "he grenades", "emp grenades"
    battle = begun(red(uncloaked(*slots, damaged_systems=["mapper", "sensors"])), blue(TROOPER, (15, 0)))
    reason = None if kept else "R may change its target and path, but not its action or weapon"
    assert (why_not(sk.declare(battle, [declared]), revised) or None) == reason


def test_a_reaction_may_not_turn_to_a_weapon_that_cannot_be_readied():
    battle = begun(red(nt.shut_down(varan("nailer", "rail gun"), "rail gun")), blue())
    reason = why_not(sk.declare(battle, [shoot(weapon="nailer")]), shoot(weapon="rail gun"))
    assert reason == "R may change its target and path, but not its action or weapon"


def test_an_order_is_kept_with_its_names_as_the_scenario_spells_them():
    turn = sk.declare(begun(red(), blue()), [shoot("r", "b")])
    assert tuple(turn.orders) == (shoot(),)
