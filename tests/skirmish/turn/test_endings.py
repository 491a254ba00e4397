"""Several objectives in one turn, those that are out of reach, and who wins then."""

from contextlib import nullcontext

import pytest
from skirmish.kit import GUARD, POST, begun, blue, notes, red, shoot, stepped, told, varan, waited
from skirmish.turn.kit import DEAD, FAR, SCREEN, green

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order, Outcome
from neotroops.skirmish.world.progress import objectives_met

ZONES = {"pad": sk.Zone((0, 0), 2), "hill": sk.Zone((90, 0), 2)}
KILL = [4, 1]
LONG = Objective("red", "survive", turns=40)
REACH = Objective("red", "reach", "pad")


def mission(units, *objectives, **settings):
    return begun(*units, zones=ZONES, objectives=objectives, **settings)


def always(battle):
    return True


@pytest.mark.parametrize(
    ("second", "turn"),
    [
        (REACH, 1),
        (Objective("red", "eliminate", units=["C"]), 1),
        (Objective("red", "custom", name="be there", met=always), 1),
        (Objective("red", "hold", "pad"), 2),
        (Objective("red", "survive"), 2),
    ],
)
def test_a_further_objective_is_met_in_the_same_turn_unless_it_takes_time(second, turn):
    assert waited(mission([red(), FAR, blue(DEAD, name="C")], REACH, second), turn).outcome.turn == turn


def test_every_side_pursues_its_mission_in_the_same_turn():
    after = stepped(mission([red(), blue()], REACH, LONG, Objective("blue", "survive")))
    assert (after.sides[0].met, after.outcome.winner) == (1, "blue")


@pytest.mark.parametrize(
    ("later", "why"),
    [
        (Objective("red", "hack", "pad"), "hack pad: it takes a computer"),
        (Objective("red", "hack", "hill", units=["Stuck"]), "hack hill with Stuck: it takes a computer"),
        (Objective("red", "reach", "hill", count=2), "reach hill: it takes 2 units"),
        (
            Objective("red", "hold", "hill", units=["R", "Stuck", "Dead"]),
            "hold hill with R and Stuck and Dead: it takes Stuck",
        ),
        (Objective("red", "survive", units=["R", "Dead"]), "survive 1 turn with R and Dead: it takes Dead"),
    ],
)
def test_the_reason_says_what_a_later_objective_takes(later, why):
    units = red(), red(POST, (9, 9), "Stuck", computer=True), red(DEAD, name="Dead"), blue()
    reason = f"objective out of reach; red did not survive 40 turns, and cannot {why}"
    assert mission(units, LONG, later).outcome == Outcome("blue", reason, 0, ("R", "Stuck", "B"))


def test_the_reason_names_a_quarry_that_has_left():
    hunt = Objective("red", "eliminate", units=["C", "B"])
    units = red(at=(30, 0)), blue(at=(0, 0)), blue(at=(0, 9), name="C")
    battle = mission(units, LONG, hunt, Objective("blue", "extract", "pad"), max_turns=1)
    assert stepped(battle, Order("B", "extract")).outcome.reason == (
        "time ran out; red did not survive 40 turns, and cannot eliminate C, B: B has left; blue did not extract at pad"
    )


def test_enemies_who_have_left_need_not_be_eliminated():
    units = red(at=(30, 0)), blue(at=(0, 0)), blue(at=(0, 9), name="C")
    battle = mission(units, Objective("red", "eliminate"), Objective("blue", "extract", "pad", units=["B", "C"]))
    assert str(battle.objective("red")) == "eliminate the enemy"
    assert stepped(battle, Order("B", "extract"), shoot(target="C"), faces=KILL).outcome.winner == "red"


@pytest.mark.parametrize(
    ("entity", "at", "over"),
    [(POST, (0, 0), False), (POST, (9, 0), True), (POST.updated(run=10), (9, 0), False), (GUARD, (9, 0), False)],
)
def test_a_zone_is_in_reach_of_one_who_is_there_or_can_move_or_run(entity, at, over):
    assert mission([red(entity, at), FAR], REACH).finished == over


def test_a_hold_that_names_nobody_is_never_out_of_reach():
    assert not mission([red(POST, (9, 0)), FAR], Objective("red", "hold", "pad")).finished


def test_an_empty_zone_is_held_by_nobody_and_the_fallen_do_not_contest_one():
    hold = Objective("red", "hold", "pad")
    assert notes(told(mission([red(at=(9, 0)), FAR], hold))[1], "hold") == []
    assert stepped(mission([red(), FAR, blue(DEAD, (1, 0), "C")], hold)).outcome.winner == "red"


def test_an_enemy_in_a_zone_does_not_reach_it_for_the_side():
    assert not stepped(mission([red(at=(9, 0)), blue(at=(0, 0))], REACH)).finished


def test_an_enemys_hacker_does_nothing_for_the_side():
    hacks = [Objective(side, "hack", "pad") for side in ("red", "blue")]
    battle = mission([red(computer=True), blue(at=(1, 0), computer=True)], *hacks)
    assert stepped(battle, Order("B", "hack"), faces=[4]).outcome.winner == "blue"


def test_extraction_waits_for_one_who_cannot_move_but_is_in_the_zone():
    battle = mission([red(), red(POST, (1, 0), "S"), FAR], Objective("red", "extract", "pad"))
    battle = stepped(battle, Order("R", "extract"))
    assert (battle.finished, stepped(battle, Order("S", "extract")).outcome.winner) == (False, "red")


@pytest.mark.parametrize(("fallback", "winner"), [("blue", "blue"), ("red", None), (None, None)])
def test_with_no_side_left_the_winner_on_timeout_wins_unless_it_failed(fallback, winner):
    units = red(computer=True), red(at=(0, 9), name="S"), blue()
    battle = mission(units, Objective("red", "hack", "pad"), winner_on_timeout=fallback)
    ending = stepped(battle, shoot(), shoot("B", "R"), faces=[4, 4, 1, 1]).outcome
    assert ending == Outcome(winner, "objective out of reach; red did not hack pad", 1, ("S",))


def test_two_sides_fight_on_when_a_third_has_lost_hope():
    assert not mission([red(), blue(), green()], Objective("red", "hack", "pad")).finished


@pytest.mark.parametrize(
    ("damage", "kind", "turns"), [({"damaged_systems": ["computer"]}, "hack", 15), ({"leg_wounds": 2}, "reach", 63)]
)
def test_hope_of_mending_ends_when_too_few_turns_are_left(damage, kind, turns):
    # A computer takes a minute at least, which is 12 turns, and a leg 5 minutes.
    battle = mission(
        [red(varan().with_condition(**damage), (-9, 0)), FAR], Objective("red", kind, "pad"), max_turns=turns
    )
    assert waited(battle, 3).outcome.ending == "objective out of reach"


def test_time_that_is_spent_on_mending_keeps_hope_alive():
    broken = varan().with_condition(damaged_systems=["computer"])
    battle = mission([red(broken), FAR], Objective("red", "hack", "pad"), max_turns=14)
    repair = Order("R", "repair", item="computer")
    battle = stepped(stepped(battle, repair, faces=[1]), repair)
    assert waited(battle, 2).outcome.ending == "objective out of reach"
    lame = nt.first_aid(varan().with_condition(leg_wounds=2))
    assert not waited(mission([red(lame, (-9, 0)), FAR], REACH, max_turns=61), 3).finished


def test_only_a_varan_mends_a_computer_and_a_lost_one_stays_lost():
    hack = Objective("red", "hack", "pad")
    for entity in (GUARD, varan().with_condition(lost_systems=["computer"])):
        assert mission([red(entity), FAR], hack, max_turns=500).finished


def test_an_objective_of_your_own_is_quoted_when_it_answers_wrongly():
    battle = mission([red(), FAR], Objective("red", "custom", name="odd", met=lambda battle: 7))
    with pytest.raises(nt.InvalidValueError, match="^the objective 'odd': must return True or False, not 7$"):
        stepped(battle)


def test_a_varan_that_cannot_move_has_no_hope_but_wounds_that_may_heal():
    assert mission([red(varan().updated(move=0, run=0), (9, 0)), FAR], REACH, max_turns=500).finished


HACK_AND_LEAVE = Objective("red", "hack", "hill"), Objective("red", "extract", "pad")


def test_a_beaten_team_may_leave_and_survives_and_loses():
    battle = mission([red(computer=True), FAR], *HACK_AND_LEAVE)
    after = stepped(battle, Order("R", "extract"))
    assert after.outcome == Outcome("blue", "last side in action; red did not hack hill", 1, ("R", "B"))
    empty = mission([red(computer=True), blue(DEAD)], *HACK_AND_LEAVE, winner_on_timeout="blue")
    assert stepped(empty, Order("R", "extract")).outcome.winner == "blue"


def test_one_who_has_left_early_counts_as_extracted_but_does_no_more_work():
    units = red(), red(at=(90, 0), name="S", computer=True), blue(at=(90, 30))
    battle = stepped(mission(units, *HACK_AND_LEAVE), Order("R", "extract"))
    assert stepped(battle, Order("S", "hack"), shoot("B", "S"), faces=[*KILL, 4]).outcome.winner == "red"
    battle = mission([red(computer=True), red(at=(9, 0), name="S"), FAR], *HACK_AND_LEAVE)
    assert stepped(battle, Order("R", "extract")).outcome.ending == "objective out of reach"


def test_a_unit_flees_only_through_the_zone_of_its_task_and_that_is_no_extraction():
    units = red(at=(90, 0), task=sk.Task("flee", "HILL")), red(at=(90, 1), name="S"), FAR
    battle = mission(units, Objective("red", "extract", "pad", units=["R"]))
    assert sk.can_order(battle, Order("S", "extract")).reason == "S cannot extract: it will not be in the zone pad"
    after, log = told(battle, Order("R", "extract"))
    assert (str(notes(log, "extracted")[0]), after.outcome.ending) == ("R flees the field", "objective out of reach")


def test_a_hack_that_is_refused_says_why():
    battle = mission([red(computer=True), blue(computer=True)], LONG, Objective("red", "hack", "pad"))
    assert sk.can_order(battle, Order("R", "hack")).reason == "R cannot hack: its side must first survive 40 turns"
    assert "has no objective to hack" in sk.can_order(battle, Order("B", "hack")).reason


def reserve(name="Late", **arrives):
    return blue(at=(600, 0), name=name, arrives=sk.Arrival(**arrives))


@pytest.mark.parametrize(
    ("reserves", "triggers", "can_come"),
    [
        ([reserve(turn=10)], [], True),
        ([reserve(turn=11)], [], False),
        ([reserve(after_alarm=1)], [], False),
        ([reserve(after_alarm=1)], [({"turn": 5}, [{"alarm": "blue"}])], True),
        ([reserve(after_alarm=1)], [({"alarm": "blue"}, [{"alarm": "blue"}])], False),
        ([reserve(trigger="0")], [({"turn": 9}, [])], True),
        ([reserve(trigger="0")], [({"turn": 10}, [])], False),
        ([reserve(trigger="0")], [({"alarm": "blue"}, [])], False),
        ([reserve(trigger="0")], [({"entered": "hill", "by": "B"}, [])], False),
        ([reserve(trigger="0")], [({"entered": "hill", "by": "R"}, [])], True),
        ([reserve(trigger="0")], [({"fallen": "red", "count": 2}, [])], False),
        ([reserve(trigger="0")], [({"fallen": "red"}, [])], True),
        ([reserve(trigger="0")], [({"fired": "1"}, []), ({"alarm": "blue"}, [])], False),
        ([reserve(trigger="0")], [({"fired": "1"}, []), ({"any": [{"alarm": "blue"}, {"turn": 4}]}, [])], True),
        ([reserve(trigger="0"), reserve("Later", after_alarm=0)], [({"alarm": "blue"}, [])], False),
    ],
)
@pytest.mark.parametrize("objectives", [(), [Objective("red", "eliminate")]])
def test_only_a_reserve_that_can_still_come_keeps_its_side_in_action(reserves, triggers, can_come, objectives):
    script = [sk.Trigger(str(number), *it) for number, it in enumerate(triggers)]
    settings = {"walls": SCREEN, "triggers": script, "max_turns": 10, "winner_on_timeout": "blue"}
    battle = mission([red(), blue(), *reserves], *objectives, **settings)
    after = stepped(battle.with_units({"B": DEAD}))
    assert after.sides[1].alarm is None
    assert (after.outcome and after.outcome.winner) == (None if can_come else "red")


def test_a_neutral_side_is_nobodys_enemy_and_contests_no_zone():
    units = red(), blue(), green(at=(1, 0))
    for objectives in ([], [Objective("red", "eliminate")]):
        assert stepped(mission(units, *objectives, neutral=["GREEN"]), shoot(), faces=KILL).outcome.winner == "red"
    assert stepped(mission(units, Objective("red", "hold", "pad"), neutral=["green"])).outcome.winner == "red"
    ending = stepped(mission(units, neutral=["green"]), shoot(), shoot("B", "R"), faces=[4, 4, 1, 1]).outcome
    assert ending == Outcome(None, "no side left in action", 1, ("G",))


def test_a_captive_keeps_no_side_in_action():
    for objectives in ([], [Objective("red", "eliminate")]):
        battle = mission([red(), blue(), blue(at=(0, 9), name="C", captive=True)], *objectives)
        assert stepped(battle, shoot(), faces=KILL).outcome.winner == "red"


def test_optional_objectives_are_met_in_any_order_and_neither_block_nor_decide():
    optional = [
        Objective("red", "reach", "hill", count=9, optional=True),
        Objective("red", "hold", "pad", turns=2, optional=True),
        Objective("red", "hack", "pad", optional=True),
    ]
    battle = mission([red(computer=True), blue()], *optional, Objective("red", "survive", turns=3))
    battle, log = told(battle, Order("R", "hack"), faces=[4])
    assert [str(it) for it in notes(log, "objective")] == ["Optional objective met by red: hack pad"]
    assert (battle.script.met, battle.script.progress) == ((2,), ((1, 1),))
    assert [str(it) for it in sk.view(battle, "red").objectives] == ["survive 3 turns", "reach hill", "hold pad"]
    battle = stepped(nt.from_json(nt.to_json(battle)))
    assert (battle.finished, objectives_met(battle)) == (False, (False, True, True, False))
    assert stepped(battle).outcome == Outcome("red", "objectives met", 3, ("R", "B"))
    assert stepped(mission([red(), blue()], *optional), shoot(), faces=KILL).outcome.reason == "last side in action"


def test_one_turn_of_hacking_serves_one_objective():
    hacks = Objective("red", "hack", "pad", optional=True), Objective("red", "hack", "pad"), LONG
    after = stepped(mission([red(computer=True), FAR], *hacks), Order("R", "hack"), faces=[4])
    assert objectives_met(after) == (False, True, False)


def test_a_door_objective_is_met_when_the_door_is_open_or_blown():
    for door, orders, met in (
        ({}, [], False),
        ({}, [Order("R", "open", door="lab")], True),
        ({"blown": True}, [], True),
    ):
        doors = {"Lab": sk.Door((1, -1), (1, 1), **door)}
        assert (
            stepped(mission([red(), FAR], Objective("red", "open", door="lab"), doors=doors), *orders).finished == met
        )


def test_the_outcome_names_no_secret_objective():
    secret = Objective("red", "hack", "hill", secret=True)
    assert mission([red(), FAR], secret).outcome.reason == "objective out of reach"
    assert mission([red(), FAR], LONG, secret).outcome.reason == "objective out of reach; red did not survive 40 turns"


@pytest.mark.parametrize(
    ("zone", "inside"),
    [
        (sk.Zone((55, 0), 4.9), False),
        (sk.Zone((55, 0), 5.1), True),
        (sk.Zone((54, 14), 5), False),
        (sk.Zone((200, 0), 900), True),
        (sk.Zone(corners=[(51, -1), (90, 1)]), False),
        (sk.Zone(corners=[(49, -1), (90, 1)]), True),
        (sk.Zone(corners=[(-90, -90), (900, 900)]), True),
    ],
)
def test_an_objectives_zone_must_reach_into_the_bounds(zone, inside):
    with nullcontext() if inside else pytest.raises(nt.InvalidValueError, match="the zone pad lies outside the bounds"):
        sk.Scenario([red(), blue()], zones={"pad": zone}, objectives=[REACH], bounds=((-10, -10), (50, 10)))
