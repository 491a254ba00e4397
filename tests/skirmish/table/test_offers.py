"""The orders that `legal_orders` lists for each action."""

from skirmish.kit import GUARD, GUN, TROOPER, armed, begun, blue, red, varan
from skirmish.turn.kit import BURNING, FAR, KNIFE, uncloaked

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Objective, Order


def offered(battle, action, *fields):
    return [tuple(getattr(it, field) for field in fields) for it in sk.legal_orders(battle, "R") if it.action == action]


def beside(ours, theirs):
    return begun(red(ours), red(theirs, (1, 0), "F"), FAR)


def test_each_tracking_weapon_is_offered_against_each_enemy():
    battle = begun(red(armed(GUN, "missile launcher")), blue(), blue(at=(30, 9), name="C"))
    assert offered(battle, "track", "weapon", "target") == [("Missile Launcher", "B"), ("Missile Launcher", "C")]


def test_an_energy_weapon_is_offered_the_switch_that_changes_it():
    battle = begun(red(nt.shut_down(armed(GUN, "rail gun", "plasma gun"), "rail gun")), FAR)
    assert offered(battle, "shut down", "weapon") == [("Plasma Gun",)]
    assert offered(battle, "start up", "weapon") == [("Rail Gun",)]


def test_only_what_suits_is_thrown_or_planted_and_one_kind_of_warhead_goes_unnamed():
    battle = begun(red(uncloaked("grenades", "charges", "nailer")), blue(at=(1, 0)))
    fields = "weapon", "warhead", "target"
    assert offered(battle, "throw", *fields) == [("Grenade", None, None), ("Grenade", None, "B")]
    assert offered(battle, "plant", *fields) == [("Charge", None, None), ("Charge", None, "B")]


def test_two_kinds_of_warhead_are_a_choice():
    battle = begun(red(varan("he grenades", "emp grenades")), FAR)
    assert offered(battle, "throw", "warhead") == [("HE",), ("EMP",)]


def test_weapons_are_offered_singly_and_in_pairs_but_in_no_larger_sets():
    guns = [GUN.updated(name=name) for name in "XYZ"]
    listed = offered(begun(red(armed(*guns, weapons_per_turn=3)), FAR), "prepare", "weapons")
    assert ["".join(names) for (names,) in listed] == ["X", "Y", "Z", "XY", "XZ", "YZ"]


def test_care_is_offered_for_the_unit_and_for_friends_that_need_it():
    for action, hurt in (("extinguish", uncloaked(burning=True)), ("first aid", uncloaked(hit_points=2))):
        assert offered(beside(hurt, hurt), action, "target") == [(None,), ("F",)]
    assert offered(beside(GUARD, BURNING), "extinguish", "target") == [("F",)]


def test_each_thing_that_is_damaged_is_offered_for_repair():
    battle = beside(uncloaked(damaged_systems=["mapper"]), uncloaked(damaged_systems=["sensors"]))
    assert offered(battle, "repair", "item", "target") == [("mapper", None), ("sensors", "F")]


def test_grenades_and_charges_are_offered_to_a_varan_or_taken_from_a_fallen_one():
    stocked, both = uncloaked("nailer", "grenades", "charges"), [("HE Grenade", "F"), ("HE Charge", "F")]
    assert offered(beside(stocked, uncloaked()), "hand over", "item", "target") == both
    assert offered(beside(uncloaked(), stocked.with_condition(hit_points=0)), "hand over", "item", "target") == both
    assert offered(beside(uncloaked(), stocked), "hand over") == offered(beside(stocked, TROOPER), "hand over") == []


def test_each_slot_is_offered_once_by_the_first_thing_in_it():
    giver = varan("nailer", "rocker", ["grenades", "charges"], tools=["needler"]).with_condition(cloak_off=True)
    listed = offered(beside(giver, uncloaked()), "move slot", "item")
    assert listed == [("Nailer",), ("Rocker",), ("HE Grenade",)]


def test_packs_and_loaded_warheads_are_offered_as_ammo():
    assert offered(beside(uncloaked("law", "grenades"), uncloaked()), "move ammo", "item") == [
        ("LAW",),
        ("HE Grenade",),
    ]
    assert ("HE Rocket",) in offered(beside(uncloaked("rocker"), uncloaked()), "move ammo", "item")


def test_a_door_within_reach_is_offered_what_can_be_done_to_it():
    doors = {
        "shut": sk.Door((1, -0.5), (1, 0.5), keys=["red"]),
        "open": sk.Door((-1, -0.5), (-1, 0.5), open=True),
        "locked": sk.Door((-0.5, 1), (0.5, 1), locked=True),
        "far": sk.Door((-0.5, -9), (0.5, -9)),
    }
    mission = {"zones": {"desk": sk.Zone((0, 0), 1)}, "objectives": [Objective("red", "hack", "desk")]}
    battle = begun(red(computer=True), FAR, doors=doors, **mission)
    listed = [offered(battle, action, "door") for action in ("open", "shut", "lock", "hack")]
    # Nobody has tried the locked one yet.
    assert listed == [[("shut",), ("locked",)], [("open",)], [("shut",)], [(None,), ("shut",), ("locked",)]]


def test_an_action_that_names_nothing_is_offered_where_it_is_legal():
    mission = {"zones": {"pad": sk.Zone((0, 0), 1)}, "objectives": [Objective("red", "extract", "pad")]}
    listed = sk.legal_orders(begun(red(armed(KNIFE, cloak=True)), FAR, **mission), "R")
    assert {it for it in listed if not it.weapon} == {Order("R", it) for it in ("wait", "parry", "uncloak", "extract")}
