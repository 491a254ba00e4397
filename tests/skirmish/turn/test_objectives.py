"""Arrivals, objectives and endings."""

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, red, refused, shoot, stepped, varan, waited

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order, Outcome

ZONES = {"home": sk.Zone((0, 0), 2), "hill": sk.Zone((10, 0), 2)}
HACK, KILL = Order("R", "hack"), [4, 1]


def mission(*objectives, units=(), **settings):
    return begun(*units or (red(computer=True), blue()), zones=ZONES, objectives=objectives, **settings)


def go(name, x):
    return Order(name, "move", to=(x, 0))


def test_a_unit_arrives_in_time_to_act_on_its_turn():
    battle = begun(red(), blue(arrives=sk.Arrival(turn=3)))
    assert [waited(battle, turns).unit("B").status for turns in (0, 1, 2)] == ["waiting", "waiting", "present"]
    assert stepped(waited(battle, 2), shoot("B", "R"), faces=KILL).outcome.turn == 3


def test_reserves_wait_for_their_own_sides_alarm():
    units = red(armed(GUN, cloak=True)), blue(), blue(name="Late", arrives=sk.Arrival(after_alarm=3))
    assert stepped(begun(*units), shoot(), faces=KILL).sides[1].alarm is None
    units += (blue(at=(30, 9), name="Witness"),)
    battle = stepped(waited(begun(*units), 4), shoot(), faces=KILL)
    assert (battle.finished, battle.sides[1].alarm) == (False, 5)
    assert [waited(battle, turns).unit("Late").active for turns in (1, 2)] == [False, True]
    assert [waited(begun(*units, alarm=True), turns).unit("Late").active for turns in (1, 2)] == [False, True]


def test_a_hack_takes_its_turns_in_a_row_and_then_a_test():
    battle = stepped(mission(Objective("red", "hack", "home", target=5, turns=2)), HACK)
    assert stepped(battle, HACK, faces=[5]).outcome == Outcome("red", "objectives met", 2, ("R", "B"))
    for spoiled in (stepped(battle, HACK, faces=[4]), stepped(battle)):
        assert (spoiled.finished, stepped(spoiled, HACK).sides[0].progress) == (False, 1)


def test_a_failed_hack_raises_the_alarm():
    battle = mission(Objective("red", "hack", "home"), units=(red(varan()), blue()))
    assert (battle.sides[1].alarm, stepped(battle, HACK, faces=[3]).sides[1].alarm) == (None, 1)


def test_the_dying_finish_a_hack():
    after = stepped(mission(Objective("red", "hack", "home")), HACK, shoot("B", "R"), faces=[*KILL, 4])
    assert after.outcome == Outcome("red", "objectives met", 1, ("B",))


def test_objectives_are_met_in_order():
    battle = stepped(mission(Objective("red", "reach", "hill"), Objective("red", "extract", "home")))
    assert str(battle.objective("red")) == "reach hill"
    battle = stepped(battle, go("R", 8))
    assert str(battle.objective("RED")) == "extract at home"
    assert stepped(battle, Order("R", "extract", to=(2, 0))).outcome == Outcome("red", "objectives met", 3, ("R", "B"))


def test_reach_counts_units():
    battle = mission(Objective("red", "reach", "hill", count=2), units=(red(), red(name="S"), blue()))
    battle = stepped(battle, go("R", 10))
    assert (battle.finished, stepped(battle, go("S", 10)).outcome.winner) == (False, "red")
    ending = stepped(battle, shoot("B", "S"), faces=KILL).outcome
    assert (ending.winner, ending.reason) == ("blue", "objective out of reach; red did not reach hill")


def test_an_enemy_in_the_zone_breaks_a_hold():
    battle = stepped(mission(Objective("red", "hold", "home", turns=2), units=(red(), blue(at=(10, 0)))))
    assert stepped(battle).outcome.winner == "red"
    assert waited(stepped(stepped(battle, go("B", 2)), go("B", 9)), 1).outcome.turn == 4


def test_eliminate_the_named_or_everyone():
    units = red(), blue(), blue(name="C")
    assert stepped(mission(Objective("red", "eliminate", units=["b"]), units=units), shoot(), faces=KILL).finished
    battle = stepped(mission(Objective("red", "eliminate"), units=units), shoot(), faces=KILL)
    assert stepped(battle, shoot(target="C"), faces=KILL).outcome == Outcome("red", "objectives met", 2, ("R",))


def test_survive():
    battle = mission(Objective("red", "survive", turns=3))
    assert waited(battle, 3).outcome.winner == "red"
    ending = stepped(battle, shoot("B", "R"), faces=KILL).outcome
    assert str(ending) == "Won by blue on turn 1: last side in action; red did not survive 3 turns"


def test_extraction_waits_for_all_who_can_move():
    units = red(), red(name="S"), red(POST, (9, 9), "Stuck"), blue()
    battle = stepped(mission(Objective("red", "extract", "home"), units=units), Order("R", "extract"))
    assert not battle.finished
    refused(battle, "it has been extracted", go("R", 1))
    refused(battle, "does not see", shoot("B", "R"))
    assert stepped(battle, Order("S", "extract")).outcome.survivors == ("R", "S", "Stuck", "B")
    assert stepped(battle, shoot("B", "S"), faces=KILL).outcome.winner == "red"


def test_one_who_is_shot_on_the_pad_is_not_extracted():
    battle = mission(Objective("red", "extract", "home"))
    ending = stepped(battle, Order("R", "extract"), shoot("B", "R"), faces=KILL).outcome
    assert (ending.winner, ending.reason) == ("blue", "last side in action; red did not extract at home")


def test_the_last_side_must_still_meet_its_objectives():
    battle = stepped(mission(Objective("red", "reach", "hill"), max_turns=2), shoot(), faces=KILL)
    assert stepped(battle).outcome == Outcome(None, "time ran out; red did not reach hill", 2, ("R",))


def test_objectives_met_together_are_a_draw():
    battle = stepped(mission(Objective("red", "survive"), Objective("blue", "survive")))
    assert str(battle.outcome) == "A draw on turn 1: objectives met together"


def test_a_hack_with_no_computer_and_a_quarry_that_escaped_are_out_of_reach():
    broken = varan().with_condition(lost_systems=["computer"])
    ending = mission(Objective("red", "hack", "home"), units=(red(broken), blue())).outcome
    assert ending == Outcome("blue", "objective out of reach; red did not hack home", 0, ("R", "B"))
    objectives = Objective("red", "extract", "home", count=2), Objective("blue", "eliminate", units=["R"])
    battle = mission(*objectives, units=(red(), red(name="S"), blue()))
    ending = stepped(battle, Order("R", "extract"), shoot("B", "S"), faces=KILL).outcome
    assert ending.reason == "objective out of reach; red did not extract at home; blue did not eliminate R"


@pytest.mark.parametrize("winner", [None, "blue"])
def test_two_unarmed_units_run_out_of_time(winner):
    scenario = sk.Scenario([red(armed()), blue(armed())], winner_on_timeout=winner)
    assert sk.play(scenario, dice=nt.ScriptedDice([])).outcome == Outcome(winner, "time ran out", 50, ("R", "B"))


def test_a_third_side_fights_on():
    battle = stepped(begun(red(), blue(), sk.Unit("G", "green", GUARD, (0, 30))), shoot(), faces=KILL)
    assert stepped(battle, shoot("G", "R"), faces=KILL).outcome == Outcome("green", "last side in action", 2, ("G",))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"units": []}, "must be of two sides or more"),
        ({"units": [red()]}, "must be of two sides or more"),
        ({"units": [red(), blue(name="r")]}, "two units are named 'r'"),
        ({"walls": [sk.Wall((0, -1), (0, 1))]}, "R stands in a wall"),
        ({"winner_on_timeout": "bleu"}, "did you mean 'blue'"),
        ({"objectives": [Objective("red", "reach", "hil")]}, "did you mean 'hill'"),
        ({"objectives": [Objective("red", "extract", "hill"), Objective("red", "survive")]}, "cannot follow"),
        ({"zones": {"pit": sk.Zone((0, 0), 1, cover=3)}}, "zones.pit.cover: must be from 0 to 2"),
        ({"max_turns": 10_001}, "from 1 to 10,000"),
        ({"units": [red(), blue()] * 2_501}, "5,000 units at most, not 5,002"),
    ],
)
def test_a_bad_scenario_is_refused(settings, message):
    with pytest.raises(nt.InvalidValueError, match=message):
        sk.Scenario(**{"units": [red(), blue()], "zones": ZONES, **settings})


def test_with_units_swaps_and_adds():
    scenario = sk.Scenario([red(), blue(tactics="hold")])
    changed = scenario.with_units(POST.updated(name="b"), {"R": varan()}, blue(name="C"))
    assert [(unit.name, unit.entity.max_hit_points, unit.tactics) for unit in changed.units] == [
        ("R", 5, None),
        ("B", 100, "hold"),
        ("C", 1, None),
    ]
    with pytest.raises(nt.UnknownNameError, match="unknown unit 'Post'"):
        scenario.with_units(POST)
