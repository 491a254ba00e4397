"""Several objectives in one turn, those that are out of reach, and who wins then."""

import pytest
from skirmish.kit import GUARD, POST, begun, blue, notes, red, shoot, stepped, told, varan, waited
from skirmish.turn.kit import DEAD, FAR, green

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order, Outcome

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
