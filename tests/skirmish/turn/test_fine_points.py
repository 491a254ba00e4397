"""The edges of the turn, and exactly what its notes and refusals say."""

import pytest
from skirmish.kit import (
    GUARD,
    GUN,
    JEEP,
    POST,
    armed,
    begun,
    blue,
    bomber,
    lost,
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

FAR = blue(at=(500, 0))
PAD = {"pad": sk.Zone((0, 0), 1)}


def said(log, kind):
    return [(note.who, dict(note.details)) for note in notes(log, kind)]


def test_a_rocket_in_flight_is_lost_on_a_target_that_has_been_extracted():
    battle = begun(
        red(POST),
        red(at=(0, 90), name="Rest"),
        blue(bomber(nt.Explosion(4, 1), slow=True).updated(ranged=2), at=(200, 0)),
        zones=PAD,
        objectives=[sk.Objective("red", "extract", "pad")],
        rules=nt.STANDARD.updated(dodge={"projectile_speed": 100}),
    )
    battle, log = told(battle, shoot("B", "R", "bomb"), Order("R", "extract"), faces=[6, 6])
    assert said(log, "pending") == [("B", {"weapon": "Bomb", "turn": 2, "door": None})]
    assert notes(log, "pending")[0].witnesses == ("blue",)
    after, log = told(battle)
    assert (lost(after, "R"), notes(log, "cloud")[0].details["unit"]) == (0, None)


def test_one_who_is_hurled_off_the_pad_is_not_extracted():
    battle = begun(
        red(POST.updated(weight=80)),
        blue(bomber(nt.Explosion(4, 8))),
        zones=PAD,
        objectives=[sk.Objective("red", "extract", "pad")],
    )
    # At 2 m the cloud is 4/4, and throws it 2 m.
    after = stepped(battle, Order("B", "attack", weapon="bomb", at=(2, 0)), Order("R", "extract"), faces=[6] * 5)
    assert (after.unit("R").at, after.unit("R").status) == ((-2, 0), "present")


def test_the_cloud_of_a_wreck_is_by_whoever_destroyed_it():
    # Hit, no save, core, and the wreck explodes.
    _, log = told(begun(red(), blue(JEEP)), shoot(), faces=[6, 1, 6, 6])
    assert [(note.details["unit"], note.details["by"]) for note in notes(log, "cloud")] == [("B", "R")]


@pytest.mark.parametrize(("direction", "spot"), [(1, (22.4, 26.2)), (4, (17.6, 19.8))])
def test_scatter_counts_from_the_line_of_fire(direction, spot):
    # The line runs along (0.6, 0.8), and the miss is by 4 m.
    battle = begun(red(bomber(nt.Explosion(4, 1)), at=(5, 3)), FAR)
    _, log = told(battle, Order("R", "attack", weapon="bomb", at=(20, 23)), faces=[1, 4, direction])
    (cloud,) = notes(log, "cloud")
    assert (cloud.details["x"], cloud.details["y"]) == pytest.approx(spot)


def test_holding_starts_over_for_the_next_objective():
    hold = sk.Objective("red", "hold", "pad", turns=2)
    battle, seen = begun(red(), FAR, zones=PAD, objectives=[hold, hold]), []
    while not battle.outcome:
        battle, log = told(battle)
        seen += said(log, "hold")
    assert seen == [("", {"zone": "pad", "side": "red", "progress": turn, "turns": 2}) for turn in (1, 2, 1, 2)]


def test_the_roll_of_a_hack_is_the_hackers():
    battle = begun(red(varan()), FAR, zones=PAD, objectives=[sk.Objective("red", "hack", "pad", target=5, turns=1)])
    _, log = told(battle, Order("R", "hack"), faces=[4])
    assert [(roll.who, roll.target) for roll in rolls(log, "the hack")] == [("R", 5)]
    assert said(log, "hack") == [("R", {"zone": "pad", "progress": 1, "turns": 1})]
    assert said(log, "hack failed") == [("R", {})]


def test_spotting_follows_house_rules():
    battle = begun(red(varan()), blue(at=(9, 0)), rules=nt.STANDARD.updated(signatures={"spotting_target": 2}))
    assert said(told(battle, faces=[2])[1], "spotted") == [("B", {"unit": "R"})]


def test_a_shot_that_has_lost_all_its_targets_names_them():
    battle = begun(red(armed("smg")), blue(at=(59, 0)), blue(at=(59, 9), name="C"))
    away = [Order(name, "move", to=(90, 0)) for name in "BC"]
    _, log = told(battle, shoot(target=["B", "C"], weapon="smg"), *away)
    assert said(log, "no shot") == [("R", {"target": "B or C", "reason": "out of range"})]


def test_a_shot_that_is_not_made_says_why():
    battle = begun(red(armed("law")), red(at=(30, 1), name="F"), blue(), walls=[sk.Wall((20, 3), (20, 9))])
    careful = shoot(weapon="law", spare_friends=True)
    for others, reason in (((), "friends are too near"), ((Order("B", "move", to=(30, 9)),), "out of sight")):
        assert said(told(battle, careful, *others)[1], "no shot") == [("R", {"target": "B", "reason": reason})]


def test_a_shared_burst_is_announced_if_it_is_still_shared():
    units = red(armed(GUN.updated(rate_of_fire=2))), blue(), blue(at=(30, 3), name="C")
    battle, both = begun(*units, walls=[sk.Wall((20, 3), (20, 9))]), shoot(target=["B", "C"])
    assert "R shares its shots among 2 targets" in str(told(battle, both, faces=[1] * 2)[1])
    assert not notes(told(battle, both, Order("C", "move", to=(30, 9)), faces=[1] * 2)[1], "shared")


def test_a_target_that_can_just_come_into_range_may_be_attacked():
    stepped(begun(red(), blue(at=(110, 0))), shoot())
    refused(begun(red(), blue(at=(111, 0))), "111 m is out of range: the Gun reaches 100 m", shoot())
    stepped(begun(red(), blue(at=(210, 0))), Order("R", "aim", weapon="gun", target="B"))


def test_a_refusal_says_what_is_in_the_way():
    low = [sk.Wall((5, -10), (5, 10), height=1), sk.Wall((10, -10), (10, -1)), sk.Wall((10, 1), (10, 10))]
    battle = begun(
        red(varan()),
        blue(at=(40, 9)),
        walls=low,
        doors={"lab": sk.Door((10, -1), (10, 1))},
        bounds=((-10, -10), (50, 10)),
    )
    with pytest.raises(nt.IllegalActionError, match=r"^R has no way to \[60, 0\]: it is out of bounds$"):
        stepped(battle, Order("R", "move", to=(60, 0)))
    assert stepped(battle, Order("R", "move", to=(20, 0))).unit("R").at == (9.75, 0)


@pytest.mark.parametrize(("enemies", "end"), [(48, "B 48)"), (49, "B 48, ...)")])
def test_only_so_many_of_those_in_view_are_listed(enemies, end):
    crowd = [blue(at=(30, place), name=f"B {place + 1}") for place in range(enemies)]
    refused(begun(red(), *crowd), end, shoot(target="zzz"))


def test_an_explosive_is_offered_against_a_door_and_a_gun_is_not():
    battle = begun(red(armed("smg", "law")), FAR, doors={"lab": sk.Door((10, -1), (10, 1))})
    assert {(it.action, it.weapon, it.door) for it in sk.legal_orders(battle, "R") if it.door} == {
        ("attack", "LAW", "lab"),
        ("aim", "LAW", "lab"),
    }


def test_what_is_done_for_a_friend_names_both():
    hurt = varan("grenades").with_condition(damaged_systems=["mapper"])
    battle = begun(red(varan("grenades")), red(hurt, at=(1, 0), name="F"), FAR)
    assert said(told(battle, Order("R", "first aid", target="F"))[1], "first aid") == [("R", {"unit": "F"})]
    _, log = told(battle, Order("R", "hand over", item="he grenade", target="F"))
    assert said(log, "passed") == [("R", {"item": "HE Grenade", "receiver": "F"})]
    _, log = told(battle, Order("R", "repair", item="mapper", target="F"), faces=[2])
    assert [roll.who for roll in rolls(log, "minutes to repair")] == ["R"]
    assert said(log, "job") == [("R", {"action": "repair", "what": "mapper", "unit": "F", "seconds": 5, "needed": 120})]
    assert "R works on the mapper of F: 5 of 120 s" in str(log)
    assert "F works on its mapper: 5 of 120 s" in str(told(battle, Order("F", "repair", item="mapper"), faces=[2])[1])
    assert "F gives itself first aid" in str(told(battle, Order("F", "first aid"))[1])
    alight = begun(red(), red(GUARD.with_condition(burning=True), at=(1, 0), name="F"), FAR)
    assert said(told(alight, Order("R", "extinguish", target="F"), faces=[6, 6])[1], "help") == [("R", {"unit": "F"})]


@pytest.mark.parametrize(
    ("action", "was_open", "state"), [("open", False, "open"), ("shut", True, "shut"), ("lock", True, "locked")]
)
def test_a_note_gives_the_state_that_a_door_is_left_in(action, was_open, state):
    battle = begun(red(), FAR, doors={"lab": sk.Door((1, -1), (1, 1), open=was_open, keys=["red"])})
    _, log = told(battle, Order("R", action, door="lab"))
    assert said(log, "door") == [("R", {"door": "lab", "state": state})]


def test_tracking_is_noted_for_the_tracker():
    _, log = told(
        begun(red(varan("missile launcher")), blue(JEEP, at=(90, 0))),
        Order("R", "track", weapon="missile launcher", target="B"),
    )
    assert [(note.who, dict(note.details), note.witnesses) for note in notes(log, "track")] == [
        ("R", {"target": "B"}, ("red",))
    ]
