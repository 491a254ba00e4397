"""Objectives for named units, your own objectives, and those that are out of reach from afar."""

import pytest
from skirmish.kit import begun, blue, red, refused, shoot, stepped, varan, waited

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order

ZONES = {"pad": sk.Zone((0, 0), 2)}
KILL = [4, 1]


def escort(*objectives, **settings):
    units = red(computer=True), red(at=(-9, 0), name="VIP", computer=True), blue()
    return begun(*units, zones=ZONES, objectives=objectives, **settings)


def winner(battle):
    return battle.outcome and battle.outcome.winner


@pytest.mark.parametrize("kind", ["reach", "hold"])
def test_nobody_stands_in_for_a_named_unit(kind):
    battle = waited(escort(Objective("red", kind, "pad", units=["vip"])), 2)
    assert not battle.finished
    assert winner(stepped(battle, Order("VIP", "move", to=(0, 1)))) == "red"


def test_an_escort_need_not_leave_with_its_charge():
    battle = escort(Objective("red", "extract", "pad", units=["VIP"]))
    assert winner(stepped(battle, Order("VIP", "extract", to=(0, 1)))) == "red"
    assert not stepped(battle, Order("R", "extract")).finished


def test_only_a_named_unit_may_hack():
    battle = escort(Objective("red", "hack", "pad", units=["VIP"]))
    refused(battle, "that is for VIP to do", Order("R", "hack"))
    assert winner(stepped(stepped(battle, Order("VIP", "move", to=(0, 1))), Order("VIP", "hack"), faces=[4])) == "red"


@pytest.mark.parametrize(
    ("objective", "wording"),
    [
        *((Objective("red", kind, "pad", units=["VIP"]), f"{kind} pad with VIP") for kind in ("reach", "hold", "hack")),
        (Objective("red", "extract", "pad", units=["VIP"]), "extract at pad with VIP"),
        (Objective("red", "survive", turns=3, units=["R", "VIP"]), "survive 3 turns with R and VIP"),
    ],
)
def test_the_mission_is_lost_with_the_named_unit(objective, wording):
    ending = stepped(escort(objective), shoot("B", "VIP"), faces=KILL).outcome
    assert (ending.winner, ending.reason) == ("blue", f"objective out of reach; red did not {wording}")


def test_named_units_must_be_of_the_side():
    with pytest.raises(nt.InvalidValueError, match=r"objectives\[0\].units: must be of red, and B is not"):
        escort(Objective("red", "reach", "pad", units=["B"]))


def test_a_later_objective_that_is_out_of_reach_ends_the_battle_at_once():
    ending = escort(Objective("red", "hack", "pad"), Objective("red", "extract", "pad", count=3)).outcome
    why = "red did not hack pad, and cannot extract at pad: it takes 3 units"
    assert (ending.turn, ending.winner, ending.reason) == (0, "blue", f"objective out of reach; {why}")


@pytest.mark.parametrize(
    ("damage", "kind", "turns", "over"),
    [
        ({"damaged_systems": ["computer"]}, "hack", 12, True),
        ({"damaged_systems": ["computer"]}, "hack", 13, False),
        ({"leg_wounds": 2}, "reach", 60, True),
        ({"leg_wounds": 2}, "reach", 61, False),
        ({"leg_wounds": 2, "severed": ["legs"]}, "reach", 500, True),
    ],
)
def test_there_is_hope_while_there_is_time_to_mend(damage, kind, turns, over):
    units = red(varan().with_condition(**damage), (-9, 0)), blue()
    assert begun(*units, zones=ZONES, objectives=[Objective("red", kind, "pad")], max_turns=turns).finished == over


def far_east(battle):
    return battle.unit("R").at[0] >= 15


def test_an_objective_of_your_own_sees_the_battle_as_each_turn_closes():
    battle = escort(Objective("red", "custom", name="cross the line", met=far_east), max_turns=2)
    east = Order("R", "move", to=(20, 0))
    assert stepped(stepped(battle, east), east).outcome.reason == "objectives met"
    assert waited(battle, 2).outcome.reason == "time ran out; red did not cross the line"
    assert waited(escort(Objective("red", "custom", name="last", met=lambda it: it.turn == 3)), 3).outcome.turn == 3


@pytest.mark.parametrize(("met", "why"), [(lambda it: 1 / 0, "raised ZeroDivision"), (lambda it: None, "must return")])
def test_a_faulty_objective_is_named(met, why):
    with pytest.raises(nt.NeoTroopsError, match=f"the objective 'odd': {why}"):
        stepped(escort(Objective("red", "custom", name="odd", met=met)))


def test_custom_objectives_need_a_function_and_a_name_of_their_own():
    with pytest.raises(nt.InvalidValueError, match="met: is required"):
        Objective("red", "custom", name="odd")
    with pytest.raises(nt.InvalidValueError, match="name of another custom objective"):
        escort(*(Objective("red", "custom", name="odd", met=it) for it in (far_east, bool)))
