"""Repair, first aid and transfers. A turn is 5 seconds."""

import pytest
from skirmish.kit import (
    GUARD,
    JEEP,
    armed,
    begun,
    blue,
    modifiers,
    notes,
    red,
    refused,
    rolls,
    shoot,
    stepped,
    told,
    varan,
    waited,
)

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

FAR = blue(at=(500, 0))
LONG = {"max_turns": 500}
REPAIR = Order("R", "repair", item="chain gun")


def with_gun(**state):
    whole = varan("chain gun")
    states = [it.updated(ready=0, **state) if item.name == "Chain Gun" else it for item, it in whole.equipment.values()]
    return whole.with_condition(items=states)


def status(battle, name="R", item="Chain Gun"):
    return battle.unit(name).entity.equipment[item][1].status


def kept_at(battle, turns, *orders):
    for _ in range(turns):
        battle = stepped(battle, *orders)
    return battle


def bare(*slots):
    return varan(*slots).with_condition(cloak_off=True)


@pytest.mark.parametrize(
    ("state", "face", "turns", "result"),
    [
        ({"malfunctioning": 1}, 1, 2, "ready"),
        ({"malfunctioning": 1}, 6, 12, "ready"),
        ({"damaged": [1]}, 2, 24, "ready"),
        ({"damaged": [1]}, 6, 72, "beyond repair"),
    ],
)
def test_a_repair_takes_as_many_turns_as_its_one_roll_says(state, face, turns, result):
    battle = begun(red(with_gun(**state)), FAR, **LONG)
    nearly = kept_at(stepped(battle, REPAIR, faces=[face]), turns - 2, REPAIR)
    assert status(nearly) == status(battle)
    done, log = told(nearly, REPAIR)
    assert (status(done), done.unit("R").jobs) == (result, ())
    assert [note.details["succeeded"] for note in notes(log, "mended")] == [result == "ready"]


def test_levels_of_damage_come_back_one_by_one():
    # The rulebook's example: 3, 5 and 6 for three levels of the mapper.
    order = Order("R", "repair", item="mapper")
    battle = begun(red(varan().with_condition(damaged_systems=["mapper"] * 3)), FAR, **LONG)
    battle, levels = stepped(battle, order, faces=[5, 3, 6]), []
    while battle.unit("R").jobs:
        battle = stepped(battle, order)
        levels.append(battle.unit("R").entity.condition.damage_to("mapper"))
    assert (levels.index(2) + 2, levels.index(1) + 2, battle.turn) == (36, 60, 72)
    assert battle.unit("R").entity.condition.lost_systems == ("mapper",)


def test_a_job_broken_off_is_taken_up_where_it_was_even_from_a_save():
    battle = stepped(begun(red(with_gun(malfunctioning=1)), FAR), REPAIR, faces=[2])
    assert battle.unit("R").jobs == (sk.Job("repair", "Chain Gun", seconds=5, stages=[(20, True)]),)
    battle = nt.from_json(nt.to_json(stepped(battle, Order("R", "move", to=(5, 0)))))
    assert [status(kept_at(battle, turns, REPAIR)) for turns in (2, 3)] == ["malfunctioning", "ready"]


def test_a_turn_under_fire_does_not_count_and_harm_spoils_the_job():
    hurt = with_gun(malfunctioning=1).with_condition(cloak_off=True)
    battle = stepped(begun(red(hurt), blue()), REPAIR, faces=[2])
    missed, log = told(battle, REPAIR, shoot("B", "R"), faces=[1])
    assert missed.unit("R").jobs == battle.unit("R").jobs
    assert [note.details["reason"] for note in notes(log, "failed")] == ["that needs quiet"]
    hit = stepped(battle, REPAIR, shoot("B", "R"), faces=[6, 1, 1, 3])
    assert (hit.unit("R").entity.hit_points, hit.unit("R").jobs) == (4, ())


def test_a_miss_does_not_spoil_the_job_of_one_who_regenerates():
    hurt = with_gun(malfunctioning=1).with_condition(cloak_off=True, hit_points=4, regenerating=True)
    battle = stepped(begun(red(hurt), blue()), REPAIR, faces=[2])
    assert stepped(battle, REPAIR, shoot("B", "R"), faces=[1]).unit("R").jobs[0].seconds == 5


def test_a_friend_repairs_from_within_reach_and_two_are_no_quicker():
    battle = begun(red(with_gun(malfunctioning=1)), red(varan(), (1, 0), "S"), FAR)
    helping = Order("S", "repair", item="CHAIN GUN", target="r")
    battle, log = told(battle, REPAIR, helping, faces=[1])
    assert (battle.unit("R").jobs[0].seconds, len(notes(log, "failed"))) == (5, 1)
    assert status(stepped(battle, helping)) == "ready"
    left, log = told(battle, helping, Order("R", "move", to=(-9, 0)))
    assert (status(left), notes(log, "failed")[0].details["reason"]) == (
        "malfunctioning",
        "R is 10 m away, and its reach is 2 m",
    )


def test_impossible_repairs_are_refused():
    broken = with_gun(malfunctioning=1)
    units = red(broken), red(GUARD, (1, 0), "Man"), red(varan("chain gun"), (90, 0), "S"), blue(JEEP, (0, 1))
    battle = begun(*units)
    refused(battle, "only a varan has the tools", Order("Man", "repair", item="chain gun", target="R"))
    refused(battle, "needs no repair", Order("S", "repair", item="chain gun"))
    refused(battle, "R is 90 m away", Order("S", "repair", item="chain gun", target="R"))
    refused(battle, "B is not of its side", Order("R", "repair", item="armor", target="B"))
    refused(battle, "did you mean 'Chain Gun'", Order("R", "repair", item="chain gnu"), error=nt.UnknownNameError)
    refused(begun(red(broken.with_condition(burning=True)), FAR), "on fire", REPAIR)
    armless = broken.with_condition(severed=["left arm", "right arm"], left_arm_wounds=2, right_arm_wounds=2)
    refused(begun(red(armless), FAR), "it has no arms", REPAIR)


def test_first_aid_starts_a_hit_point_every_five_minutes():
    battle = stepped(begun(red(varan().with_condition(hit_points=1)), FAR, **LONG), Order("R", "first aid"))
    refused(battle, "already regenerating", Order("R", "first aid"))
    assert [waited(battle, turns).unit("R").entity.hit_points for turns in (59, 60, 130)] == [1, 2, 3]
    assert not stepped(battle, Order("R", "run", to=(9, 0))).unit("R").entity.condition.regenerating
    assert stepped(battle, Order("R", "move", to=(9, 0))).unit("R").entity.condition.regenerating


def test_anybody_gives_a_varan_first_aid():
    battle = begun(red(varan().with_condition(hit_points=1)), red(GUARD, (8, 0), "Medic"), FAR)
    assert stepped(battle, Order("Medic", "first aid", target="R", to=(1, 0))).unit("R").entity.condition.regenerating
    assert not stepped(battle, Order("Medic", "first aid", target="R")).unit("R").entity.condition.regenerating
    refused(battle, "varan", Order("Medic", "first aid"))


def test_a_grenade_is_handed_over_in_a_turn_cloaked_or_not():
    battle = begun(red(varan("he grenades")), red(varan(), (9, 0), "S"), FAR)
    after = stepped(battle, Order("R", "hand over", item="he grenade", target="S", to=(8, 0)))
    assert battle.unit("R").entity.ammo("grenade") - 1 == after.unit("R").entity.ammo("grenade")
    assert after.unit("S").entity.ammo("grenade") == 1
    refused(battle, "only a grenade or a charge", Order("R", "hand over", item="improvised attack", target="S"))


@pytest.mark.parametrize(("face", "turns"), [(1, 6), (2, 12)])
def test_a_slot_takes_30_or_60_seconds_to_move(face, turns):
    battle, order = (
        begun(red(bare("nailer")), red(bare(), (1, 0), "S"), FAR),
        Order("R", "move slot", target="S", item="nailer"),
    )
    nearly = kept_at(stepped(battle, order, faces=[face]), turns - 2, order)
    holders = [
        [it.name for it in each.units if "Nailer" in it.entity.equipment] for each in (nearly, stepped(nearly, order))
    ]
    assert holders == [["R"], ["S"]]


def test_a_slot_is_taken_from_the_dead_in_place_of_another():
    dead, full = varan("rail gun").with_condition(hit_points=0), bare("nailer", "chain gun", "flamer", "sniper rifle")
    battle, order = begun(red(full), red(dead, (1, 0), "S"), FAR), Order("R", "move slot", target="S", item="rail gun")
    refused(battle, "no room", order)
    order = order.updated(replacing="nailer")
    carried = kept_at(stepped(battle, order, faces=[1]), 5, order).unit("R").entity.equipment
    assert ("Rail Gun" in carried, "Nailer" in carried) == (True, False)


def test_ammo_tops_up_a_like_gun_once_both_are_uncloaked():
    full = varan("chain gun")
    empty = full.with_condition(items=[it.updated(ammo=0) if it.ammo else it for it in full.condition.items])
    battle, order = (
        begun(red(full), red(empty, (1, 0), "S"), FAR),
        Order("R", "move ammo", target="S", item="chain gun"),
    )
    refused(battle, "R must uncloak first", order)
    battle = stepped(battle, Order("R", "uncloak"), Order("S", "uncloak"))
    assert order.updated(item="Chain Gun") in sk.legal_orders(battle, "R")
    after = kept_at(stepped(battle, order, faces=[1]), 5, order)
    assert [after.unit(name).entity.ammo("chain gun") for name in "RS"] == [0, full.ammo("chain gun")]


def test_all_who_fight_one_fire_add_up():
    torch, fireman = GUARD.with_condition(burning=True), armed("extinguisher")
    battle = begun(red(torch), red(fireman, (1, 0), "S"), red(fireman, (0, 1), "T"), FAR)
    _, log = told(battle, *(Order(name, "extinguish", target="R") for name in "ST"), faces=[6] * 7)
    assert modifiers(rolls(log, "the fire")[0]) == {"helping": 2, "extinguishers": 4}


def test_two_jobs_are_kept_apart_and_alike_in_whichever_order_they_were_begun():
    battle = begun(red(varan().with_condition(damaged_systems=["mapper", "sensors"])), FAR)
    mapper, sensors = (Order("R", "repair", item=item) for item in ("mapper", "sensors"))
    jobs = tuple(sk.Job("repair", item, seconds=5, stages=[(60, True)]) for item in ("mapper", "sensors"))
    for first, second in ((mapper, sensors), (sensors, mapper)):
        assert stepped(stepped(battle, first, faces=[1]), second, faces=[1]).unit("R").jobs == jobs


def test_a_transfer_ends_the_repairs_of_both_but_no_other_job():
    hurt = bare("grenades").with_condition(damaged_systems=["mapper"])
    battle = begun(red(hurt), red(hurt, (1, 0), "S"), FAR, doors={"lab": sk.Door((-1, -1), (-1, 1), locked=True)})
    battle = stepped(battle, *(Order(name, "repair", item="mapper") for name in "RS"), faces=[1, 1])
    battle = stepped(battle, Order("R", "hack", door="lab"))
    after = stepped(battle, Order("R", "hand over", item="he grenade", target="S"))
    assert [[job.action for job in after.unit(name).jobs] for name in "RS"] == [["hack"], []]


@pytest.mark.parametrize(
    ("action", "item", "faces"),
    [("hand over", "he grenade", []), ("move slot", "nailer", [1]), ("move ammo", "law", [1])],
)
def test_transfers_follow_house_rules(action, item, faces):
    rules = nt.STANDARD.updated(repair={"transfer_seconds": 5})
    giver, receiver = (
        varan(*slots, rules=rules).with_condition(cloak_off=True) for slots in (["nailer", "grenades", "law"], [])
    )
    battle = begun(red(giver), red(receiver, (1, 0), "S"), FAR, rules=rules)
    _, log = told(battle, Order("R", action, item=item, target="S"), faces=faces)
    assert [note.details["item"].lower() for note in notes(log, "passed")] == [item]


def test_a_dose_follows_house_rules():
    rules = nt.STANDARD.updated(healing={"drug_hit_points": 2})
    battle = begun(red(varan(rules=rules).with_condition(hit_points=1)), FAR, rules=rules)
    assert stepped(battle, Order("R", "drugs"), faces=[2]).unit("R").entity.hit_points == 3


def test_a_run_that_goes_nowhere_is_no_exercise():
    battle = begun(red(nt.first_aid(varan().with_condition(hit_points=2))), FAR)
    assert stepped(battle, Order("R", "run", to=(0, 0))).unit("R").entity.condition.regenerating
