"""Two battles that differ only in what a side cannot know look the same to that side."""

import random

import pytest
from skirmish.kit import GUARD, GUN, JEEP, POST, TROOPER, armed, begun, blue, red, shoot, stepped, told, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order

CLOAKED = GUARD.updated(cloak=True)
# A wall with a door in it, right across the field.
HALL = {"walls": [sk.Wall((30, -20), (30, 20))], "bounds": ((-9, -20), (60, 20))}


def hall(*units, **door):
    return begun(*units, doors={"gate": sk.Door((30, -1), (30, 1), **door)}, **HALL)


def gate(battle, side="red"):
    return sk.view(battle, side).field.doors["gate"]


@pytest.mark.parametrize("hidden", [{"entity": CLOAKED}, {"arrives": sk.Arrival(turn=9)}])
def test_a_search_does_not_lean_towards_a_hidden_enemy(hidden):
    east, west, north = (sk.view(begun(red(), blue(at=at, **hidden)), "red") for at in [(900, 0), (-900, 0), (0, 70)])
    assert east == west == north
    assert east.unsearched and east.landmark == west.landmark


def test_a_view_holds_no_unseen_name_and_no_way_out():
    zones = {name: sk.Zone((50, 4 * place - 8), 1) for place, name in enumerate(["desk", "roof", "pad", "den"])}
    objectives = [
        Objective("blue", "hack", "desk", target=6, turns=3, units=["Spy"]),
        Objective("blue", "hold", "den", secret=True),
        Objective("blue", "eliminate", units=["R"]),
        Objective("blue", "survive", turns=7),
        Objective("blue", "reach", "roof", name="Plan Spy"),
        Objective("blue", "extract", "pad", units=["Spy"]),
    ]
    units = red(), blue(at=(50, 0)), blue(at=(55, 0), name="Spy", computer=True, arrives=sk.Arrival(turn=5))
    doors = {"gate": sk.Door((30, -1), (30, 1), locked=True, keys=["Spy", "blue", "R"])}
    view = sk.view(begun(*units, zones=zones, objectives=objectives, doors=doors, **HALL), "red")
    assert "Spy" not in repr(view)
    assert view.field.doors["gate"].keys == ("R",)
    assert view.objectives == (
        Objective("blue", "hack", "desk"),
        Objective("blue", "eliminate", units=["R"]),
        Objective("blue", "reach", "roof"),
    )


@pytest.mark.parametrize("theirs", [Order("B", "prepare", "gun"), Order("B", "parry"), Order("B", "attack", "gun")])
@pytest.mark.parametrize("weapon", ["rocker", "power blades"])
def test_a_preview_does_not_tell_what_the_target_declared(theirs, weapon):
    battle = begun(red(varan(weapon)), blue(armed(GUN, "power blades"), (20, 0)))
    mine = shoot(weapon=weapon, to=(19, 0))
    plans = [sk.preview(sk.declare(battle, orders), mine) for orders in ([mine], [mine, theirs])]
    assert plans[0] and plans[0] == plans[1]


def test_a_door_locked_from_behind_looks_shut_until_it_is_tried():
    battle = stepped(hall(red(at=(2, 0)), blue(at=(31, 0)), keys=["blue"]), Order("B", "lock", door="gate"))
    assert (gate(battle).state, gate(battle, "blue").state) == ("shut", "locked")
    while battle.unit("R").at[0] < 28:
        battle = stepped(battle, Order("R", "run", to="gate"))
    assert gate(battle).state == "shut"
    battle, log = told(battle, Order("R", "open", door="gate"))
    assert gate(battle).state == "locked" and "no key" in str(sk.witnessed(log, "red"))
    assert not sk.can_order(battle, Order("R", "open", door="gate"))


def test_a_lock_that_is_seen_to_be_turned_is_known():
    battle = stepped(hall(red(at=(2, 0)), blue(at=(29, 0)), keys=["blue"]), Order("B", "lock", door="gate"))
    assert gate(battle).state == "locked"


def test_a_lock_that_nobody_has_met_is_in_no_view_or_map():
    units = red(at=(29, 0), computer=True), blue(at=(50, 0))
    plain, strong = hall(*units), hall(*units, locked=True, hackable=False, strength=9, keys=["blue"])
    assert all_that_is_told(plain, "red") == all_that_is_told(strong, "red")
    assert gate(stepped(strong, Order("R", "hack", door="gate"))) == strong.field.doors["gate"].updated(keys=[])


def test_a_secret_door_is_a_wall_until_it_is_seen_open():
    battle = hall(red(at=(29, 0)), blue(POST, (31, 0)), secret=True, keys=["blue"])
    assert not sk.view(battle, "red").field.doors and gate(battle, "blue").state == "shut"
    assert "walls are in the way" in sk.can_order(battle, Order("R", "move", to=(40, 0))).reason
    assert "gate" not in sk.can_order(battle, Order("R", "open", door="gat")).reason
    battle = stepped(stepped(battle, Order("B", "open", door="gate")), Order("B", "shut", door="gate"))
    assert gate(battle).state == "shut" and sk.can_order(battle, Order("R", "open", door="gate"))


def test_a_side_knows_the_secret_door_that_its_objective_names_but_not_its_lock():
    doors = {"gate": sk.Door((30, -1), (30, 1), secret=True, locked=True)}
    battle = begun(red(), blue(at=(50, 0)), doors=doors, objectives=[Objective("red", "open", door="gate")], **HALL)
    assert gate(battle).state == "shut" and not sk.view(battle, "blue").field.doors


def test_a_hunter_searches_on_until_it_sees_its_quarry():
    units, hunt = (red(at=(20, 0)), blue(at=(9, 9)), blue(at=(50, 0), name="Boss")), ["Boss"]
    battles = [begun(*units, objectives=[Objective("red", "eliminate", units=it)], **HALL) for it in (hunt, ["B"])]
    assert [it.sides[0].searched > 0 for it in battles] == [True, False]


def test_a_secret_zone_is_known_only_to_a_side_whose_objective_names_it():
    zones = {"den": sk.Zone((5, 5), 2, secret=True)}
    battle = begun(red(), blue(), zones=zones, objectives=[Objective("blue", "reach", "den")])
    assert "den" not in repr(sk.view(battle, "red")) and "den" in sk.view(battle, "blue").field.zones


def test_a_wreck_is_remembered_where_it_was_seen_and_an_unseen_one_is_not():
    dead = GUARD.with_condition(hit_points=0)
    units = red(at=(20, 0)), blue(dead, (40, 0)), blue(dead, (40, 15), "C"), blue(at=(40, -15), name="D")
    battle = hall(*units, open=True)
    for _ in range(2):
        assert [(it.name, it.at) for it in sk.view(battle, "red").wrecks] == [("B", (40, 0))]
        battle = battle.updated(doors={"gate": "shut"})


def test_the_outcome_tells_a_side_only_of_its_own_objectives():
    zones = {"desk": sk.Zone((5, 5), 1), "pad": sk.Zone((25, 5), 1)}
    objectives = [Objective("red", "reach", "desk"), Objective("blue", "extract", "pad")]
    _, log = told(begun(red(), blue(), zones=zones, objectives=objectives, max_turns=1))
    assert sk.account(log, side="red").endswith("A draw on turn 1: time ran out; red did not reach desk")
    assert "pad" not in nt.to_json(sk.witnessed(log, "red"))


def test_a_refusal_lists_enemies_for_an_attack_and_friends_for_care():
    battle = begun(red(varan("chain gun")), red(name="Torch", at=(1, 0)), blue(CLOAKED, (90, 0)))
    assert sk.can_order(battle, shoot(weapon="chain gun")).reason.endswith("any such unit (no enemy is in view)")
    assert sk.can_order(battle, Order("R", "first aid", target="B")).reason.endswith("(its friends: Torch)")


def all_that_is_told(battle, side, names=()):
    own = [unit.name for unit in battle.units if unit.side == side]
    offered = [order for name in own for order in sk.legal_orders(battle, name)]
    probes = [Order(own[0], "throw", target=name) for name in names] + [Order(own[0], "run", to=name) for name in names]
    errors = []
    for name in names:
        with pytest.raises(nt.InvalidValueError) as caught:
            sk.parse_order(battle, f"{own[0]}: move to {name}", side=side)
        errors.append(str(caught.value))
    return {
        "view": sk.view(battle, side),
        "map": str(sk.draw(battle, side=side)),
        "offered": offered,
        "suggested": sk.suggest(battle, side),
        "previews": [sk.preview(battle, order) for order in offered if order.target and order.weapon][:6],
        "refusals": [sk.can_order(battle, order).reason for order in probes] + errors,
    }


def mission(shared, hidden):
    """Red and a few of blue fight in the west. Whatever `hidden` draws is behind a wall, or has not arrived."""
    rng, secret = random.Random(shared), random.Random(hidden)
    kinds = [TROOPER, JEEP, varan("chain gun", "rocker")]
    units = [red(rng.choice(kinds), (rng.randint(-60, -40), 5 * n), f"R{n}") for n in range(2)]
    units += [blue(rng.choice([TROOPER, POST]), (rng.randint(-9, 9), 5 * n), f"B{n}") for n in range(2)]
    names = secret.sample(["Xena", "Yuri", "Zed", "Quill", "Wraith"], 3)
    units += [
        blue(POST, (secret.randint(705, 740), secret.randint(-9, 9)), names[0]).updated(entity=secret.choice(kinds))
    ]
    units += [
        blue(secret.choice(kinds), (secret.randint(-60, 60), -9), it, arrives=sk.Arrival(turn=40)) for it in names[1:]
    ]
    triggers = [
        sk.Trigger(f"trap {names[0]}", when={"turn": 30}, do=[{"remove": names[1]}]),
        sk.Trigger(
            f"radio {names[1]}", when={"turn": secret.randint(1, 2)}, do=[{"say": f"Go, {names[2]}", "to": "blue"}]
        ),
    ]
    objectives = [
        Objective("blue", "reach", "den", name=f"plan {names[0]}", secret=True, optional=True, units=[names[1]]),
        Objective("blue", "extract", "pad", units=[names[2]]),
    ]
    return sk.Scenario(
        units,
        walls=[sk.Wall((700, -20), (700, 20)), sk.Wall((rng.randint(-30, -15), -4), (-20, 4))],
        doors={"hatch": sk.Door((700, 5), (700, 7), locked=secret.random() < 0.5, secret=True, keys=[names[0]])},
        zones={"den": sk.Zone((secret.randint(-50, 50), 15), 2, secret=True), "pad": sk.Zone((745, 0), 2)},
        objectives=objectives,
        triggers=triggers,
        bounds=((-70, -20), (750, 20)),
        max_turns=rng.choice([3, 50]),
    ), names[0]


@pytest.mark.parametrize("seed", range(8))
def test_generated_pairs_that_differ_in_hidden_places_names_orders_and_scripts(seed):
    def played(hidden):
        scenario, lurker = mission(seed, hidden)
        battle, dice, seen = sk.start(scenario), nt.RecordingDice(nt.Dice(seed)), []
        while battle.turn < 3 and not battle.finished:
            seen.append(all_that_is_told(battle, "red", ["Xena", "Yuri", "Zed", "Quil", "hatch", "den"]))
            theirs = [Order(lurker, "move", to=(710 + hidden % 30, battle.turn))]
            turn = sk.declare(battle, theirs, auto=["red"])
            seen.append((turn.view("red"), sk.suggest(turn, "red")))
            battle = sk.resolve(turn, dice=dice)
        return seen, sk.account(dice.log, side="red"), sk.witnessed(dice.log, "red"), str(sk.draw(battle, side="red"))

    assert mission(seed, 100 + seed) != mission(seed, 211 + seed)
    assert played(100 + seed) == played(211 + seed)
