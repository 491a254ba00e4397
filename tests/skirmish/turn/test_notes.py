"""Each kind of note in docs/events.md that a battle adds: its words, its details and its witnesses."""

import pytest
from skirmish.kit import GUARD, GUN, POST, armed, begun, blue, bomber, notes, red, rolls, shoot, stepped, told, varan
from skirmish.turn.kit import (
    BURNING,
    DEAD,
    FAR,
    KNIFE,
    SCREEN,
    SEE_BOTH,
    SEE_F,
    SEE_R,
    entries,
    green,
    uncloaked,
    watched,
)

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order

SHADE = armed(GUN, cloak=True)
PAD = {"pad": sk.Zone((0, 0), 1)}
# It is within reach of R, and stands in nobody's line to R or F.
HATCH = (0.2, -1), (0.8, -1)


def test_a_turn_opens_for_every_side():
    assert entries(told(stepped(watched()))[1], "turn") == [("Turn 2", {"turn": 2}, SEE_R | SEE_F)]


@pytest.mark.parametrize(("action", "verb"), [("move", "moves"), ("run", "runs")])
def test_a_straight_move_is_one_leg(action, verb):
    _, log = told(begun(red(armed(run=20), (1, 2)), FAR), Order("R", action, to=(4, 6)))
    assert entries(log, "leg") == [("R heads for (4, 6)", {"x0": 1, "y0": 2, "x": 4, "y": 6}, {"red", "blue"})]
    assert entries(log, "move") == [(f"R {verb} 5 m to (4, 6)", {"metres": 5, "x": 4, "y": 6}, {"red", "blue"})]


def test_the_legs_of_a_move_round_a_wall_join_up():
    _, log = told(begun(red(at=(14, 2)), FAR, walls=SCREEN), Order("R", "move", to=(16, 2)))
    legs, (move,) = [it.details for it in notes(log, "leg")], notes(log, "move")
    assert [(it["x0"], it["y0"]) for it in legs] + [(16, 2)] == [(14, 2)] + [(it["x"], it["y"]) for it in legs]
    # The end of the wall is 1.41 m from either place, and the route keeps 25 cm from it.
    assert 2.82 < move.details["metres"] < 3.6
    assert str(move).endswith(" m round walls to (16, 2)")


def test_a_line_of_fire_is_for_those_who_see_both_its_ends():
    _, log = told(watched(), shoot("F", "R"), faces=[1])
    line = {"x0": 0, "y0": 1.5, "x": 0, "y": 0}
    assert entries(log, "line of fire") == [("F takes aim at (0, 0)", line, SEE_BOTH)]
    assert entries(log, "unseen attack") == []
    _, log = told(watched(GUARD, bomber(nt.Explosion(4, 1))), Order("F", "attack", "bomb", at=(2, 9)), faces=[4])
    assert entries(log, "line of fire") == [("F takes aim at (2, 9)", {**line, "x": 2, "y": 9}, SEE_F)]


def test_an_attack_from_hiding_is_told_to_its_target_alone():
    _, log = told(begun(red(armed(GUN.updated(range=500), cloak=True)), green(), FAR), shoot(), faces=[1])
    assert entries(log, "unseen attack") == [("B is attacked by somebody unseen", {}, {"blue"})]


def test_a_shared_burst_is_for_those_who_see_the_attacker_and_every_target():
    battle = watched(armed(GUN.updated(rate_of_fire=2)))
    _, log = told(battle, shoot(target=["B", "F"]), faces=[1, 1])
    assert entries(log, "shared") == [("R shares its shots among 2 targets", {"count": 2}, SEE_BOTH)]
    units = red(armed(GUN.updated(rate_of_fire=2), cloak=True)), blue(), blue(at=(30, 9), name="C"), green(at=(0, 500))
    _, log = told(begun(*units), shoot(target=["B", "C"]), faces=[1, 1])
    assert set(notes(log, "shared")[0].witnesses) == {"red", "blue"}


def test_tracking_is_for_those_who_see_the_tracker_and_its_target():
    _, log = told(watched(armed("missile launcher")), Order("R", "track", "missile launcher", "F"))
    assert entries(log, "track") == [("R tracks F", {"target": "F"}, SEE_BOTH)]


@pytest.mark.parametrize(
    ("aim", "door", "words"),
    [
        ({"at": (1, 0)}, None, "R has a Charge set to go off on turn 2"),
        ({"door": "hatch"}, "hatch", "R has a Charge set on the door hatch, to go off on turn 2"),
    ],
)
def test_a_charge_is_pending_for_its_own_side(aim, door, words):
    battle = begun(red(uncloaked("charges")), FAR, doors={"hatch": sk.Door(*HATCH)})
    _, log = told(battle, Order("R", "plant", **aim), faces=[6] * 4)
    assert entries(log, "pending") == [(words, {"weapon": "Charge", "turn": 2, "door": door}, {"red"})]


@pytest.mark.parametrize(
    ("aim", "door", "words"),
    [
        ({"at": (250, 9)}, None, "R has a Rocket shot in flight, to land on turn 2"),
        ({"door": "gate"}, "gate", "R has a Rocket shot in flight towards the door gate, to land on turn 2"),
    ],
)
def test_a_slow_shot_is_pending_for_its_own_side(aim, door, words):
    launcher = armed(nt.Weapon("Rocket", range=500, slow=True, blast=nt.Explosion(5, 1)))
    battle = begun(red(launcher), blue(), doors={"gate": sk.Door((250, -1), (250, 1))})
    _, log = told(battle, Order("R", "attack", "rocket", **aim), faces=[4])
    assert entries(log, "pending") == [(words, {"weapon": "Rocket", "turn": 2, "door": door}, {"red"})]


def test_a_shot_that_lands_at_once_is_not_pending():
    after, log = told(begun(red(), blue(POST)), shoot(), faces=[4, 4])
    assert (notes(log, "pending"), after.pending) == ([], ())


@pytest.mark.parametrize(("aim", "words"), [({"at": (9, 0)}, "the spot"), ({"door": "gate"}, "the door gate")])
def test_a_shot_at_a_place_that_is_held_back_names_the_place(aim, words):
    units = red(bomber(nt.Explosion(4, 8))), red(at=(8, 1), name="F"), FAR
    battle = begun(*units, doors={"gate": sk.Door((10, -1), (10, 1))})
    _, log = told(battle, Order("R", "attack", "bomb", spare_friends=True, **aim))
    reason = "friends are too near"
    assert entries(log, "no shot") == [
        (f"R has no shot at {words}: {reason}", {"target": words, "reason": reason}, {"red"})
    ]


def test_a_cloud_on_a_spot_is_for_those_who_see_the_spot():
    battle = begun(red(bomber(nt.Explosion(4, 3))), blue(), green(), walls=SCREEN)
    _, log = told(battle, Order("R", "attack", "bomb", at=(9, 1)), faces=[4])
    details = {"blast": "4/3 explosion", "x": 9, "y": 1, "radius": 1.5, "unit": None, "by": "R"}
    assert entries(log, "cloud") == [("A 4/3 explosion goes off at (9, 1)", details, {"red", "green"})]
    assert entries(log, "bang") == [("B hears an explosion", {}, {"blue"})]


def test_a_cloud_on_a_unit_is_for_those_who_see_the_unit():
    units = red(bomber(nt.Explosion(4, 1))), red(POST.updated(cloak=True), (9, 1), "F"), FAR
    _, log = told(begun(*units), shoot(target="F", weapon="bomb"), faces=[6, 6])
    details = {"blast": "4/1 explosion", "x": 9, "y": 1, "radius": 0.5, "unit": "F", "by": "R"}
    assert entries(log, "cloud") == [("A 4/1 explosion goes off at (9, 1), on F", details, {"red"})]


def test_harm_is_for_those_who_see_the_victim():
    _, log = told(watched(GUARD, POST), shoot(target="F"), faces=[4, 1])
    assert [set(it.witnesses) for it in notes(log, "hit points")] == [SEE_F]
    # The cloud on R, who saves, reaches F with one point of damage.
    battle = watched(POST, POST, blue(bomber(nt.Explosion(4, 3)), (0, -30), "C"))
    _, log = told(battle, shoot("C", "R", "bomb"), faces=[6] * 4 + [1])
    assert [(it.who, it.details["by"], set(it.witnesses)) for it in notes(log, "hit points")] == [("F", "C", SEE_F)]


def test_a_dose_and_a_fire_are_for_those_who_see_the_unit():
    _, log = told(watched(uncloaked(hit_points=2), BURNING), Order("R", "drugs"), faces=[2, 6])
    assert [set(notes(log, kind)[0].witnesses) for kind in ("dose", "extinguished")] == [SEE_R, SEE_F]


@pytest.mark.parametrize(
    ("entity", "order", "kind", "words", "details"),
    [
        (armed(KNIFE), Order("R", "parry"), "parry", "R stands ready to parry", {}),
        (SHADE.with_condition(cloak_off=True), Order("R", "cloak"), "cloak", "R switches its cloak on", {"on": True}),
        (SHADE, Order("R", "uncloak"), "cloak", "R switches its cloak off", {"on": False}),
        (
            armed(GUN, "rail gun"),
            Order("R", "shut down", "rail gun"),
            "power",
            "R shuts down its Rail Gun",
            {"weapon": "Rail Gun"},
        ),
        (
            nt.shut_down(armed(GUN, "rail gun"), "rail gun"),
            Order("R", "start up", "rail gun"),
            "power",
            "R starts up its Rail Gun",
            {"weapon": "Rail Gun"},
        ),
    ],
)
def test_a_stance_or_a_switch_is_for_those_who_see_the_unit(entity, order, kind, words, details):
    assert entries(told(watched(entity), order)[1], kind) == [(words, details, SEE_R)]


def test_fighting_a_fire_is_for_those_who_see_helper_and_helped():
    _, log = told(watched(GUARD, BURNING), Order("R", "extinguish", target="F"), faces=[6, 6])
    assert entries(log, "help") == [("R fights the fire on F", {"unit": "F"}, SEE_BOTH)]
    _, log = told(watched(uncloaked(burning=True)), Order("R", "extinguish"), faces=[6, 6])
    assert entries(log, "help") == [("R fights its own fire", {"unit": "R"}, SEE_R)]


def test_first_aid_is_for_those_who_see_helper_and_helped():
    battle = watched(GUARD, uncloaked(hit_points=2))
    _, log = told(battle, Order("R", "first aid", target="F"))
    assert entries(log, "first aid") == [("R gives first aid to F", {"unit": "F"}, SEE_BOTH)]
    _, log = told(battle, Order("F", "first aid"))
    assert entries(log, "first aid") == [("F gives itself first aid", {"unit": "F"}, SEE_F)]


@pytest.mark.parametrize(
    ("face", "words"), [(1, "F has its mapper repaired"), (6, "F has damage to its mapper that is beyond field repair")]
)
def test_a_repair_is_for_those_who_see_both_and_its_end_for_those_who_see_the_repaired(face, words):
    # A turn of 7 minutes outlasts any repair, and the note counts no more of it than is needed.
    rules = nt.STANDARD.updated(movement={"turn_seconds": 420})
    worker = varan(rules=rules).with_condition(cloak_off=True)
    battle = watched(worker, worker.with_condition(damaged_systems=["mapper"]), rules=rules)
    _, log = told(battle, Order("R", "repair", item="mapper", target="F"), faces=[face])
    seconds = 60 * face
    job = {"action": "repair", "what": "mapper", "unit": "F", "seconds": seconds, "needed": seconds}
    assert entries(log, "job") == [(f"R works on the mapper of F: {seconds} of {seconds} s", job, SEE_BOTH)]
    assert entries(log, "mended") == [(words, {"what": "mapper", "succeeded": face == 1}, SEE_F)]


def test_what_changes_hands_is_for_those_who_see_giver_and_receiver():
    order, details = Order("R", "hand over", item="he grenade", target="F"), {"item": "HE Grenade"}
    _, log = told(watched(uncloaked("grenades"), uncloaked()), order)
    assert entries(log, "passed") == [("R passes its HE Grenade to F", {**details, "receiver": "F"}, SEE_BOTH)]
    _, log = told(begun(red(varan()), red(uncloaked("grenades", hit_points=0), (1, 0), "F"), FAR), order)
    assert [(it.who, dict(it.details)) for it in notes(log, "passed")] == [("F", {**details, "receiver": "R"})]


@pytest.mark.parametrize(
    ("action", "ours", "theirs", "words"),
    [
        ("move slot", uncloaked("nailer"), uncloaked(), "the slot with the Nailer to F"),
        ("move slot", uncloaked(), uncloaked("nailer", hit_points=0), "the slot with the Nailer from F"),
        ("move ammo", uncloaked("law"), uncloaked(), "LAW ammo to F"),
    ],
)
def test_a_slow_transfer_says_what_goes_which_way(action, ours, theirs, words):
    item = "Nailer" if action == "move slot" else "LAW"
    battle = begun(red(ours), red(theirs, (1, 0), "F"), FAR)
    after, log = told(battle, Order("R", action, item=item.lower(), target="F"), faces=[2])
    details = {"action": action, "what": item, "unit": "F", "seconds": 5, "needed": 60}
    assert [entry[:2] for entry in entries(log, "job")] == [(f"R moves {words}: 5 of 60 s", details)]
    assert after.unit("R").jobs == (sk.Job(action, item, "F", 5, [(60, True)]),)
    assert [roll.who for roll in rolls(log, "")] == ["R"]


@pytest.mark.parametrize(("action", "state"), [("open", "open"), ("shut", "shut"), ("lock", "locked")])
def test_working_a_door_is_for_those_who_see_the_unit(action, state):
    battle = watched(doors={"hatch": sk.Door(*HATCH, open=action != "open", keys=["red"])})
    _, log = told(battle, Order("R", action, door="hatch"))
    assert entries(log, "door") == [(f"R {action}s the door hatch", {"door": "hatch", "state": state}, SEE_R)]


def test_hacking_a_lock_is_a_job_that_ends_with_the_door_open():
    order = Order("R", "hack", door="hatch")
    battle, log = told(watched(uncloaked(), doors={"hatch": sk.Door(*HATCH, locked=True)}), order)
    job = {"action": "hack", "what": "hatch", "unit": "R", "seconds": 5, "needed": 10}
    assert entries(log, "job") == [("R works on the lock of the door hatch: 5 of 10 s", job, SEE_R)]
    assert battle.unit("R").jobs == (sk.Job("hack", "hatch", None, 5, [(10, True)]),)
    _, log = told(battle, order, faces=[4])
    assert entries(log, "door") == [("R hacks the door hatch open", {"door": "hatch", "state": "open"}, SEE_R)]
    assert [(it.who, it.reason, it.witnesses) for it in rolls(log, "hack")] == [("R", "the hack", ("red",))]


def test_a_blown_door_is_for_the_sides_that_have_a_unit_in_action_in_sight_of_it():
    units = red(bomber(nt.Explosion(5, 6))), blue(), blue(DEAD, (0, 20), "C"), green()
    battle = begun(*units, walls=SCREEN, doors={"gate": sk.Door((9, -1), (9, 1))})
    _, log = told(battle, Order("R", "attack", "bomb", door="gate"), faces=[4])
    details = {"door": "gate", "state": "blown", "by": "R"}
    assert entries(log, "door") == [("The door gate is blown open", details, {"red", "green"})]


def test_an_order_that_the_turn_spoils_is_told_to_its_own_side():
    _, log = told(
        watched(GUARD, BURNING), Order("R", "extinguish", target="F"), Order("F", "move", to=(0, 9)), faces=[6]
    )
    details = {"action": "extinguish", "reason": "F is out of its reach"}
    assert entries(log, "failed") == [
        ("R cannot carry out its order (extinguish): F is out of its reach", details, {"red"})
    ]


def test_an_arrival_and_an_extraction_are_for_those_who_see_the_unit():
    late = red(at=(0.1, 1.6), name="Late", arrives=sk.Arrival(turn=2))
    battle = watched(GUARD, GUARD, late, zones=PAD, objectives=[Objective("red", "extract", "pad")])
    _, log = told(battle, Order("R", "extract"))
    assert entries(log, "extracted") == [("R is extracted", {}, SEE_R)]
    assert entries(log, "arrival") == [("Late arrives at (0.1, 1.6)", {"x": 0.1, "y": 1.6}, SEE_F)]


def test_progress_on_an_objective_is_its_own_sides_secret():
    mission = [Objective("red", "hold", "pad", turns=2), Objective("red", "hack", "pad", turns=2)]
    battle, log = told(watched(uncloaked(), zones=PAD, objectives=mission))
    hold = {"zone": "pad", "side": "red", "progress": 1, "turns": 2}
    assert entries(log, "hold") == [("The pad zone is held by red: turn 1 of 2", hold, {"red"})]
    battle, log = told(battle)
    met = {"side": "red", "objective": "hold pad"}
    assert entries(log, "objective") == [("Objective met by red: hold pad", met, {"red"})]
    battle, log = told(battle, Order("R", "hack"))
    assert entries(log, "hack") == [("R hacks pad: turn 1 of 2", {"zone": "pad", "progress": 1, "turns": 2}, {"red"})]
    _, log = told(battle, Order("R", "hack"), faces=[3])
    assert entries(log, "hack failed") == [("R fails the hack, and must start again", {}, {"red"})]


def test_a_cloak_that_fails_is_told_once_to_each_side_that_it_fails_against():
    _, log = told(begun(red(SHADE), blue(), green(at=(0, 500))), shoot(), faces=[1])
    assert entries(log, "revealed") == [("R gives itself away to blue", {"side": "blue"}, {"blue"})]


def test_one_without_a_cloak_who_steps_out_to_fire_is_sighted_and_not_revealed():
    battle = begun(red(at=(12, 0)), red(at=(0, 30), name="S"), blue(), walls=SCREEN)
    _, log = told(battle, shoot(to=(12, 9)), faces=[1])
    assert (notes(log, "revealed"), notes(log, "heard")) == ([], [])
    assert entries(log, "sighted") == [("R is sighted at (12, 9)", {"x": 12, "y": 9}, {"blue"})]


def test_an_enemy_that_steps_out_of_sight_is_lost():
    _, log = told(begun(red(at=(12, 9)), blue(), walls=SCREEN), Order("R", "move", to=(12, 0)))
    assert entries(log, "lost") == [("R is lost from sight", {}, {"blue"}), ("B is lost from sight", {}, {"red"})]


def test_a_unit_that_is_spotted_raises_the_alarm():
    _, log = told(begun(red(SHADE), blue(at=(9, 0))), faces=[6])
    assert entries(log, "spotted") == [("B spots R", {"unit": "R"}, {"blue"})]
    assert entries(log, "alarm") == [("The alarm is raised among blue", {"side": "blue"}, {"blue"})]
    assert entries(log, "sighted") == [("R is sighted at (0, 0)", {"x": 0, "y": 0}, {"blue"})]


def test_the_nearest_listener_hears_where_an_attack_came_from():
    units = red(at=(1, 2)), green(), blue(at=(60, 0), name="C"), blue()
    _, log = told(begun(*units, walls=SCREEN), shoot(target="G"), faces=[1])
    assert entries(log, "heard") == [("B hears an attack from (1, 2)", {"x": 1, "y": 2, "by": "R"}, {"blue"})]


def test_a_body_is_found_once_by_the_nearest():
    units = red(), blue(at=(40, 0), name="C"), blue(), blue(DEAD, (25, 0), "D"), blue(DEAD, (25, 1), "E")
    battle, log = told(begun(*units, walls=SCREEN))
    assert entries(log, "body") == [("B finds D fallen", {"unit": "D"}, {"blue"})]
    assert notes(told(battle)[1], "body") == []


def test_the_outcome_is_for_everybody():
    hold = Objective("red", "hold", "pad", turns=2)
    _, log = told(begun(red(), blue(), max_turns=1, winner_on_timeout="blue", zones=PAD, objectives=[hold]))
    (note,) = notes(log, "outcome")
    reason = "time ran out; red did not hold pad"
    words = f"Won by blue on turn 1: {reason}"
    assert dict(note.details) == {"outcome": words, "winner": "blue", "reason": reason, "ending": "time ran out"}
    assert (str(note), note.witnesses) == (words, None)


def test_a_cloak_is_seen_to_fail_before_its_attack_is_rolled():
    _, log = told(begun(red(SHADE), blue()), shoot(), faces=[1])
    assert [it.kind for it in log if it.kind in ("revealed", "attack")] == ["revealed", "attack"]


def test_an_enemy_is_sighted_or_lost_once_a_turn_and_a_body_never():
    battle = begun(red(at=(12, 0)), blue(), blue(DEAD, (30, 1), "C"), walls=SCREEN)
    battle, log = told(battle, Order("R", "move", to=(12, 9)))
    assert [it.who for it in notes(log, "sighted")] == ["R", "B"]
    assert [it.kind for it in told(battle)[1]] == ["turn"]


def test_a_burst_on_a_group_is_for_those_who_see_the_attacker_and_the_target():
    battle = watched(POST, POST, blue(armed(GUN.updated(rapid=True)), (0, -30), "C"))
    _, log = told(battle, shoot("C", "R"), faces=[1])
    assert set(notes(log, "line of fire")[0].witnesses) == SEE_R
