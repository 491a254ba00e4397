"""Tasks, styles, captives, neutrals and optional objectives."""

import math
import pickle

import pytest
from benchmarks.judging.maps import box
from skirmish.kit import POST, SCIENTIST, TROOPER, begun, blue, red, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Door, Objective, Task, Wall, Zone

# An enemy who is never found, so that the battle goes on.
FAR = blue(varan(), (900, 900), tactics="hold")
GATE = {"zones": {"gate": Zone((60, 0), 3)}}
FENCE = {"walls": [Wall((30, -20), (30, -1)), Wall((30, 1), (30, 20))], "bounds": ((-10, -20), (70, 20))}


def trail(*units, name="R", **settings):
    return [it.unit(name).at for it in sk.turns(sk.Scenario(units, **settings), dice=nt.Dice(1))]


def played(*units, **settings):
    return sk.play(sk.Scenario(units, **settings), dice=nt.Dice(1))


@pytest.mark.parametrize("goal", ["gate", (60, 0), "Friend"])
def test_a_unit_goes_where_it_is_sent_and_stays(goal):
    units = red(TROOPER, task=Task("go", goal)), red(POST, (60, 1), "Friend"), FAR
    *_, last_but_one, last = trail(*units, max_turns=5, **GATE)
    assert last == last_but_one
    assert math.dist(last, (60, 0)) <= 3


def test_a_patrol_walks_its_round_again_and_again():
    places = trail(red(TROOPER, task=Task("patrol", [(20, 0), (20, 10), (0, 10), (0, 0)])), FAR, max_turns=12)
    assert places == [(10, 0), (20, 0), (20, 10), (10, 10), (0, 10), (0, 0)] * 2


def test_a_patrol_opens_doors_and_comes_back():
    doors = {"door": Door((30, -1), (30, 1))}
    guard, hidden = red(TROOPER, task=Task("patrol", [(40, 0), (0, 0)])), FAR.updated(at=(70, 20))
    places = trail(guard, hidden, doors=doors, max_turns=10, **FENCE)
    assert (0, 0) in places[places.index((40, 0)) :]


def test_a_patrol_breaks_off_for_an_enemy_and_resumes_after():
    guard = red(TROOPER, task=Task("patrol", [(0, 10), (0, 0)]))
    places = trail(guard, blue(SCIENTIST.updated(run=0), (130, 0)), FAR.updated(name="Far"), max_turns=30)
    assert max(x for x, _ in places) > 25
    assert set(places[-2:]) == {(0, 0), (0, 10)}


def test_a_bodyguard_keeps_up_with_its_ward():
    units = red(TROOPER, task=Task("guard", "Ward")), red(TROOPER, (-3, 0), "Ward", task=Task("go", "gate")), FAR
    for battle in sk.turns(sk.Scenario(units, max_turns=4, **GATE), dice=nt.Dice(1)):
        assert math.dist(battle.unit("R").at, battle.unit("Ward").at) < 6
    assert math.dist(battle.unit("R").at, (60, 0)) < 9


def test_a_fleeing_unit_leaves_the_field():
    battle = played(red(SCIENTIST, task=Task("flee", "gate")), red(POST, (0, 9), "Post"), FAR, max_turns=4, **GATE)
    assert battle.unit("R").status == "extracted"


@pytest.mark.parametrize(
    ("entity", "lock"),
    [(TROOPER, {}), (TROOPER, {"keys": ["red"], "locked": True}), (varan(), {"locked": True})]
    + [(varan(it), {"locked": True, "hackable": False}) for it in ("charges", "rocket pack")],
)
def test_a_door_that_is_the_objective_is_got_open(entity, lock):
    mission = {
        "doors": {"door": Door((30, -1), (30, 1), **lock)},
        "objectives": [Objective("red", "open", door="door")],
    }
    assert played(red(entity), **mission, **FENCE).outcome.winner == "red"


def test_no_haste_makes_a_unit_fire_rockets_at_a_door_from_arms_length():
    doors = {"door": Door((30, -1), (30, 1), locked=True, hackable=False)}
    mission = {"doors": doors, "objectives": [Objective("red", "open", door="door")], "max_turns": 3}
    battle = played(red(varan("rocket pack"), (29, 0)), **mission, **FENCE)
    assert (battle.outcome.winner, battle.unit("R").entity.hit_points) == ("red", 5)


def test_a_lock_is_left_to_the_hacker_who_began_it():
    doors = {"door": Door((30, -1), (30, 1), locked=True, turns=3)}
    units = red(varan(), (29, 0.6), "Second"), red(varan(), (29, -0.6), "First")
    battle = begun(*units, doors=doors, objectives=[Objective("red", "reach", "gate")], **FENCE | GATE)
    battle = sk.step(battle, [sk.Order("First", "hack", door="door")], dice=nt.Dice(1))
    assert [it.unit for it in sk.suggest(battle, "red") if it.action == "hack"] == ["First"]


def test_a_friend_blows_the_door_that_bars_the_hacker():
    battle = played(
        red(TROOPER, computer=True, name="Hacker"),
        red(varan("charges"), (0, 5)),
        doors={"door": Door((30, -1), (30, 1), locked=True, hackable=False)},
        objectives=[Objective("red", "hack", "gate", target=2, units=["Hacker"])],
        **FENCE | GATE,
    )
    assert battle.outcome.winner == "red"


def test_a_captive_is_not_freed_while_a_guard_stands_over_her():
    units = red(varan("chain gun")), red(SCIENTIST, (50, 0), "VIP", captive=True), blue(TROOPER, (54, 0))
    mission = [Objective("red", "extract", "gate", units=["VIP"])]
    scenario = sk.Scenario(units, walls=[Wall((45, -9), (45, 9))], objectives=mission, **GATE)
    for battle in sk.turns(scenario, dice=nt.Dice(1)):
        assert battle.unit("VIP").captive or not battle.unit("B").active
    assert battle.outcome.winner == "red"


@pytest.mark.parametrize("bystander", [{"side": "folk"}, {"side": "red", "captive": True}])
def test_blasts_are_kept_off_neutrals_and_captives(bystander):
    def action(*others):
        enemies = [blue(TROOPER, (18, y), f"B{y}") for y in (-1, 0, 1)]
        neutral = [it.side for it in others if it.side == "folk"]
        return sk.suggest(begun(red(varan("he grenades")), *enemies, *others, neutral=neutral), "red")[0].action

    assert action() == "throw"
    assert action(sk.Unit("Bystander", entity=SCIENTIST, at=(19, 0), **bystander)) != "throw"


def test_neutrals_keep_their_posts_in_peace_and_get_out_of_a_fight():
    def place(*others):
        clerk = sk.Unit("Clerk", "folk", SCIENTIST, (15, 2))
        scene = {"walls": box(12, 8, 18, 14)[:1] + [Wall((-30, 9), (60, 9))], "neutral": ["folk"], "max_turns": 1}
        return trail(clerk, red(TROOPER), *others, name="Clerk", **scene)[0]

    assert place(FAR) == (15, 2)
    assert math.dist(place(blue(TROOPER)), (15, 2)) > 10


@pytest.mark.parametrize(("y", "visited"), [(20, True), (400, False)])
def test_an_optional_objective_is_met_if_it_is_cheap(y, visited):
    zones = {"gate": Zone((60, 0), 3), "extra": Zone((30, y), 2)}
    mission = [Objective("red", "reach", "gate"), Objective("red", "reach", "extra", optional=True)]
    places = trail(red(TROOPER), zones=zones, objectives=mission, max_turns=20)
    assert (any(map(zones["extra"].contains, places)), zones["gate"].contains(places[-1])) == (visited, True)


def test_a_team_leaves_once_its_mission_cannot_be_done_in_time():
    zones = {"desk": Zone((600, 0), 2), "pad": Zone((-20, 0), 3)}
    mission = [Objective("red", "hack", "desk"), Objective("red", "extract", "pad")]
    assert played(red(varan()), FAR, zones=zones, objectives=mission, max_turns=8).unit("R").status == "extracted"


def test_the_plain_style_is_the_shipped_tactics_and_any_style_pickles():
    scenario = sk.load_scenario("ed-hunt")
    assert sk.play(scenario, tactics=sk.Style(), dice=nt.Dice(1)) == sk.play(scenario, dice=nt.Dice(1))
    assert pickle.loads(pickle.dumps(sk.Style(caution=2))) == sk.Style(2, 1, 1)
    with pytest.raises(nt.InvalidValueError, match="haste"):
        sk.Style(haste=-1)


def order_in(style, *units, **settings):
    view = sk.view(begun(*units, **settings), "red")
    return style(view, view.friends[0])


def test_caution_and_haste_decide_between_a_shot_a_run_and_hiding():
    units = red(TROOPER), *sk.squad("B", "blue", TROOPER, (30, 30), count=2)
    scene = {"walls": [Wall((-8, 5), (-1, 5))], "objectives": [Objective("red", "reach", "gate")], **GATE}
    assert order_in(sk.Style(haste=50), *units, **scene).action == "run"
    assert order_in(sk.Style(caution=0, haste=0.1), *units, **scene).targets
    assert not sk.Field(scene["walls"]).in_sight(order_in(sk.Style(caution=50), *units, **scene).to, (30, 30))


def test_stealth_decides_whether_a_raider_opens_fire():
    units, mission = (red(varan("chain gun")), blue(at=(30, 30))), {"objectives": [Objective("red", "reach", "gate")]}
    assert order_in(sk.Style(stealth=0, haste=0.1), *units, **mission, **GATE).targets
    assert not order_in(sk.Style(stealth=5), *units, **mission, **GATE).targets
