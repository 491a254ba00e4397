"""The gamemaster's changes, other rules, and the next mission."""

import pytest
from skirmish.kit import GUARD, POST, begun, blue, red, shoot, stepped, varan, waited

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

RAID = sk.load_scenario("lab-raid")
SCREEN = [sk.Wall((15, -3), (15, 3))]
FAST = nt.STANDARD.updated(weapons={"chain gun": {"rate_of_fire": 8}})


def seen(battle, side):
    return [enemy.name for enemy in sk.view(battle, side).enemies]


def test_a_unit_that_is_added_is_seen_and_can_be_ordered_at_once():
    battle = waited(begun(red(), blue(), walls=SCREEN), 2).with_units(sk.Unit("New", "BLUE", GUARD, (0, 30)))
    assert (battle.turn, seen(battle, "red"), seen(battle, "blue")) == (2, ["New"], ["R"])
    assert not stepped(battle, shoot("New", "R"), faces=[4, 1]).unit("R").active
    assert nt.from_json(nt.to_json(battle)) == battle


def test_a_unit_is_moved_hurt_or_turned():
    battle = begun(red(), red(at=(0, 9), name="S"), blue(POST), walls=SCREEN)
    assert seen(battle.with_units(battle.unit("S").updated(at=(0, 1))), "red") == []
    assert battle.with_units({"b": POST.with_condition(hit_points=7)}).unit("B").entity.hit_points == 7
    turned = battle.with_units(battle.unit("S").updated(side="green"))
    assert ([side.name for side in turned.sides], seen(turned, "red")) == (["red", "green", "blue"], ["S"])


def test_a_reserve_that_is_added_waits():
    battle = begun(red(), blue()).with_units(blue(name="Late", at=(9, 9), arrives=sk.Arrival(turn=3)))
    assert [waited(battle, turns).unit("Late").active for turns in (1, 2)] == [False, True]


def test_a_unit_may_be_added_in_a_doorway_only_while_it_is_open():
    battle = begun(red(at=(9, 0)), blue(), doors={"lab": sk.Door((10, -1), (10, 1))})
    with pytest.raises(nt.InvalidValueError, match=r"New stands in a wall, at \[10, 0\]"):
        battle.with_units(blue(name="New", at=(10, 0)))
    assert stepped(battle, Order("R", "open", door="lab")).with_units(blue(name="New", at=(10, 0))).unit("New").active


def test_a_finished_battle_takes_no_changes():
    with pytest.raises(nt.IllegalActionError, match="the battle is over"):
        stepped(begun(red(), blue()), shoot(), faces=[4, 1]).with_units(blue())


def rate_of_fire(scenario):
    return sk.start(scenario).unit("A1").entity.equipment["Chain Gun"][0].weapon.rate_of_fire


def test_a_scenarios_units_follow_it_under_other_rules():
    fast = RAID.updated(rules=FAST)
    assert (rate_of_fire(RAID), rate_of_fire(fast), fast.updated(rules=None)) == (4, 8, RAID)
    assert fast == sk.load_scenario("lab-raid", rules=FAST)


def test_the_rules_in_force_govern_a_unit_however_it_comes_in():
    plain, quick = varan("chain gun"), varan("chain gun", rules=FAST)
    for rules, given, rate in ((FAST, plain, 8), (nt.STANDARD, quick, 4)):
        units = [red(given, name="A1"), blue()]
        under = sk.Scenario([red(name="A1"), blue()], rules=rules)
        ways = [
            sk.Scenario(units, rules=rules),
            sk.Scenario([red(), blue()]).updated(rules=rules, units=units),
            under.updated(units=units),
            under.with_units(given),
            under.with_units(units[0]),
            under.with_party("red", [given]),
            sk.carry_over(begun(*units, rules=FAST if given is quick else None), "red", into=under),
        ]
        assert [rate_of_fire(it) for it in ways] == [rate] * 7
        assert ways[0] == sk.Scenario([red(varan("chain gun", rules=rules), name="A1"), blue()], rules=rules)


def test_a_unit_of_house_rules_is_refused_where_no_rules_are_named():
    with pytest.raises(nt.InvalidValueError, match=r"units\[0\].*pass them as rules="):
        sk.Scenario([red(varan("chain gun", rules=FAST)), blue()])


@pytest.mark.parametrize("given", [(red(), red(name="r")), (red(), {"R": POST}), ({"R": POST, "r": GUARD},)])
def test_one_name_twice_is_refused(given):
    for holder in (begun(red(), blue()), sk.Scenario([red(), blue()])):
        with pytest.raises(nt.InvalidValueError, match="given twice"):
            holder.with_units(*given)


def test_the_extracted_start_a_new_battle_afresh():
    left = [
        it.updated(status="extracted", seen_by=["patrol"], last_weapon="x") for it in RAID.units if it.side == "varans"
    ]
    assert RAID.with_units(*left) == RAID
    assert not sk.start(RAID.updated(units=[it.updated(seen_by=()) for it in left] + [*RAID.units[4:]])).finished


def survivors(count, hurt=1):
    team = [
        sk.Unit(f"V{n}", "Varans", varan("chain gun").with_condition(hit_points=hurt), (0, 3 * n)) for n in range(count)
    ]
    return begun(*team, sk.Unit("Dead", "Varans", varan().with_condition(hit_points=0), (9, 9)), blue(at=(500, 0)))


def team(scenario):
    return {it.name: (it.at, it.entity.hit_points) for it in scenario.units if it.side == "varans"}


def test_survivors_take_the_places_of_the_next_team_under_their_own_names():
    places = [unit.at for unit in RAID.units[:2]]
    for healed, hit_points in ((True, 5), (False, 1)):
        later = sk.carry_over(survivors(2), "varans", into=RAID, healed=healed)
        assert team(later) == {"V0": (places[0], hit_points), "V1": (places[1], hit_points)}
        assert (later.objectives[-1].count, later.sides, sk.start(later).finished) == (2, RAID.sides, False)


def test_those_left_behind_and_those_who_never_came_do_not_go_on():
    battle = survivors(2).with_units(sk.Unit("Late", "Varans", varan(), (0, 9), arrives=sk.Arrival(turn=9)))
    assert set(team(sk.carry_over(battle, "varans", into=RAID))) == {"V0", "V1"}
    battle = battle.with_units(battle.unit("V1").updated(status="extracted"))
    assert set(team(sk.carry_over(battle, "varans", into=RAID))) == {"V1"}


def test_more_survivors_than_places_stand_round_the_first():
    places = [at for at, _ in team(sk.carry_over(survivors(6), "varans", into=sk.load_scenario("ed-hunt"))).values()]
    assert len(set(places)) == 6


def test_survivors_come_under_the_next_rules_and_named_units_stay():
    objectives = [sk.Objective("varans", "reach", "pad", units=["A4"])]
    later = sk.carry_over(survivors(1), "varans", into=RAID.updated(rules=FAST, objectives=objectives))
    assert set(team(later)) == {"V0", "A4"}
    assert sk.start(later).unit("V0").entity.equipment["Chain Gun"][0].weapon.rate_of_fire == 8


def test_what_cannot_be_carried_over():
    with pytest.raises(nt.IllegalActionError, match="no survivors"):
        sk.carry_over(survivors(0), "varans", into=RAID)
    with pytest.raises(nt.UnknownNameError, match="side of the next scenario 'blue'"):
        sk.carry_over(survivors(1), "blue", into=RAID)
    with pytest.raises(nt.IllegalActionError, match="a unit of garrison has that name"):
        sk.carry_over(survivors(1), "varans", into=RAID.with_units(sk.Unit("v0", "garrison", GUARD, (5, 5))))


@pytest.mark.parametrize(("winner", "going_on"), [("Varans", {"V0", "V1", "V2"}), ("blue", {"V0"}), (None, {"V0"})])
def test_all_of_a_winning_sides_free_survivors_go_on(winner, going_on):
    battle = survivors(4)
    battle = battle.with_units(battle.unit("V0").updated(status="extracted"), battle.unit("V3").updated(captive=True))
    battle = battle.updated(outcome=sk.Outcome(winner, "objectives met", 0, ()))
    assert set(team(sk.carry_over(battle, "varans", into=RAID))) == going_on


def heist():
    units = [
        *sk.squad("A", "red", varan(), (0, 0), count=3),
        red(at=(20, 9), name="VIP", captive=True),
        red(at=(0, 20), name="Driver", task=sk.Task("guard", "A 3")),
        blue(),
        *sk.squad("Guard", "blue", GUARD, (40, 0), count=2),
    ]
    when = {"any": [{"entered": "pad", "by": "a"}, {"fallen": "red", "count": 5}, {"fallen": ["A", "B"], "count": 4}]}
    return sk.Scenario(
        units,
        zones={"pad": sk.Zone((0, 0), 5)},
        doors={"cell": sk.Door((19, 8), (19, 10), locked=True, keys=["A 2", "blue"])},
        objectives=[sk.Objective("red", "hack", "pad", units=["A 1"]), sk.Objective("red", "extract", "pad", count=5)],
        triggers=[sk.Trigger("trap", when, [{"remove": ["A 3", "Guard"]}])],
    )


def party(*names):
    return [varan("nailer").updated(name=name) for name in names]


def test_a_party_takes_the_varans_places_and_everything_follows():
    before, after = heist(), heist().with_party("RED", party("Ox", "Lynx", "Owl"))
    assert [(it.name, it.at) for it in after.units[:3]] == [
        (name, it.at) for name, it in zip(("Ox", "Lynx", "Owl"), before.units, strict=False)
    ]
    assert [it.name for it in after.units[3:]] == ["VIP", "Driver", "B", "Guard 1", "Guard 2"]
    assert (after.objectives[0].units, after.doors["cell"].keys) == (("Ox",), ("Lynx", "blue"))
    assert (after.units[4].task.goal, after.triggers[0].do[0].remove) == ("Owl", ("Owl", "Guard"))
    assert after.triggers[0].when.any[0].by == ("Ox", "Lynx", "Owl")


def test_a_smaller_party_shares_out_the_roles_and_no_count_is_too_high():
    after = heist().with_party("red", party("Ox"))
    assert (after.doors["cell"].keys, after.units[2].task.goal, after.objectives[1].count) == (("Ox", "blue"), "Ox", 3)
    assert [it.count for it in after.triggers[0].when.any] == [None, 3, 2]


def test_a_larger_party_stands_round_the_first_and_a_namesake_keeps_its_place():
    after = heist().with_party("red", party("Ox", "Lynx", "a 1", "Owl", "Elk"))
    assert [it.name for it in after.units if it.entity.kind == "varan"] == ["a 1", "Ox", "Lynx", "Owl", "Elk"]
    assert len({it.at for it in after.units}) == 10
    assert set(after.triggers[0].when.any[0].by) == {"a 1", "Ox", "Lynx", "Owl", "Elk"}


def test_a_side_without_varans_gives_up_its_other_places():
    assert [it.name for it in heist().with_party("blue", party("Ox")).units if it.side == "blue"] == ["Ox"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "must have at least one entity"),
        (party("Ox", "OX"), "'OX' is given twice"),
        (party("b"), "a unit of blue has that name"),
        (party("Guard"), "a squad of blue has that name"),
        (party("Blue"), "a side has that name"),
        ([red()], "party: must be an Entity"),
    ],
)
def test_a_party_that_is_refused(given, message):
    with pytest.raises(nt.NeoTroopsError, match=message):
        heist().with_party("red", given)


def test_a_winner_takes_along_the_reserves_that_it_did_not_need():
    battle = begun(red(), red(at=(0, 9), name="Late", arrives=sk.Arrival(turn=9)), blue())
    following = sk.carry_over(
        sk.intervene(battle, {"win": "red"}, dice=nt.Dice(1)), "red", into=begun(red(), blue()).scenario
    )
    assert {it.name for it in following.units if it.side == "red"} == {"R", "Late"}
