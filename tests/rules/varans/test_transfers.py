"""Moving slots, ammo and single grenades between varans."""

import pytest
from rules.varans.kit import layout, state_of, varan, with_item

import neotroops as nt
from neotroops import Gear

GIVER = varan("G", armament="heavy", slots=["nailer", "mini gun", "rocker", "law", "patches", "frag grenades"])
EMPTY = varan("R")
FULL = varan("R", slots=["flamer", "nailer", "rocket pack", "maw", "charges"])


def moved(move, giver, what, receiver, face=1, **options):
    dice = nt.ScriptedDice([face])
    result = move(giver, what, receiver, dice=dice, **options)
    assert dice.remaining == ()
    for each in result.giver, result.receiver:
        assert nt.from_json(nt.to_json(each)) == each
    return result


def slot(*arguments, **options):
    return moved(nt.move_slot, *arguments, **options)


def ammo(*arguments, **options):
    return moved(nt.move_ammo, *arguments, **options)


@pytest.mark.parametrize(("face", "seconds"), [(1, 30), (2, 60)])
def test_a_transfer_takes_30_or_60_seconds(face, seconds):
    assert slot(GIVER, "nailer", EMPTY, face).seconds == ammo(GIVER, "law", EMPTY, face).seconds == seconds


def test_a_slot_moves_with_its_ammo_and_its_damage():
    worn = with_item(GIVER, "Nailer", ammo=5, ready=0, damaged=[2])
    result = slot(worn, 1, varan("R", slots=["flamer"]))
    assert layout(result.receiver) == [(1, "Flamer"), (2, "Nailer")]
    assert state_of(result.receiver, "Nailer") == state_of(worn, "Nailer")
    assert layout(result.giver) == layout(GIVER)[1:]


def test_a_launcher_and_an_ammo_slot_move_whole():
    assert layout(slot(GIVER, "he rockets", EMPTY).receiver) == [(1, "HE Rocket"), (1, "Rocker")]
    result = slot(GIVER, "patches", varan("R", slots=["law"]))
    assert layout(result.receiver) == [(1, "LAW"), (2, "Armor Patches"), (2, "Frag Grenade"), (2, "LAW")]
    assert result.receiver.ammo("grenade") == 4
    assert "Grenade" not in result.giver.equipment


@pytest.mark.parametrize("named", [2, 3, "mini gun"])
def test_a_heavy_gun_takes_two_slots_in_a_row_and_its_agility_with_it(named):
    result = slot(GIVER, named, varan("R", slots=[[], "flamer"]))
    assert layout(result.receiver) == [(2, "Flamer"), (3, "Mini Gun")]
    assert (GIVER.agility, result.giver.agility, EMPTY.agility, result.receiver.agility) == (1, 2, 3, 2)


def test_everything_else_about_the_two_stays_as_it_was():
    tuned = EMPTY.updated(sensors=5, melee=7, max_hit_points=9).with_condition(hit_points=2, doses=1)
    result = slot(GIVER.with_condition(hit_points=0, cloak_off=False), "mini gun", tuned)
    after = result.receiver
    assert (after.sensors, after.melee, after.max_hit_points, after.hit_points) == (5, 6, 9, 2)
    assert (after.condition.doses, result.giver.alive) == (1, False)


@pytest.mark.parametrize("replacing", [3, "rocket pack"])
def test_a_full_varan_throws_a_slot_away_for_the_new_one(replacing):
    receiver = slot(GIVER, "rocker", FULL, replacing=replacing).receiver
    assert [pair for pair in layout(receiver) if pair[0] == 3] == [(3, "HE Rocket"), (3, "Rocker")]
    assert (receiver.ammo("rocker"), len(layout(receiver))) == (6, len(layout(FULL)))


def test_a_destroyed_gun_gives_way_to_its_like():
    receiver = slot(GIVER, "nailer", with_item(FULL, "Nailer", ready=0, ammo=0)).receiver
    assert receiver.equipment.keys() == FULL.equipment.keys()
    assert (layout(receiver), receiver.ammo("nailer")) == (layout(FULL), 12)


def test_only_the_destroyed_like_gun_is_thrown_away():
    wrecked = with_item(with_item(varan("R", slots=["flamer", "nailer"]), "Nailer", ready=0), "Flamer", ready=0)
    assert layout(slot(GIVER, "nailer", wrecked).receiver) == [(1, "Flamer"), (2, "Nailer")]


def test_an_empty_pack_is_spent_but_an_empty_gun_is_not():
    receiver = varan("R", slots=["flamer", "beam cannon", "patches"])
    receiver = with_item(with_item(receiver, "Flamer", ammo=0), "Armor Patches", ammo=0)
    assert layout(slot(GIVER, "law", receiver).receiver)[:3] == [
        (1, "Flamer"),
        (2, "Beam Cannon"),
        (4, "Armor Patches"),
    ]
    assert layout(slot(GIVER, "nailer", receiver).receiver)[-1] == (4, "Nailer")


def test_a_slot_moved_there_and_back_changes_nothing():
    there = slot(GIVER, "mini gun", EMPTY)
    back = slot(there.receiver, "mini gun", there.giver)
    assert (back.receiver, back.giver) == (GIVER, EMPTY)


def test_spent_slots_are_cleared_only_when_there_is_no_free_one():
    spent = with_item(with_item(FULL, "MAW", ready=0), "HE Charge", ready=0)
    assert layout(slot(GIVER, "rocker", spent).receiver) == [*layout(FULL)[:4], (4, "HE Rocket"), (4, "Rocker")]
    roomy = with_item(varan("R", slots=["law"]), "LAW", ready=0)
    assert layout(slot(GIVER, "law", roomy).receiver)[:2] == [(1, "LAW"), (2, "Armor Patches")]
    wrecked = with_item(varan("R", slots=["beam cannon", "assault cannon"]), "Assault Cannon", ready=0)
    assert layout(slot(GIVER, "nailer", wrecked).receiver) == [(1, "Beam Cannon"), (3, "Nailer")]


@pytest.mark.parametrize(
    ("held", "room", "count", "left", "loaded"),
    [(12, 5, None, 7, 12), (3, 5, None, 0, 10), (12, 5, 2, 10, 9), (12, 5, 12, 7, 12)],
)
def test_a_gun_tops_up_its_like(held, room, count, left, loaded):
    giver, receiver = with_item(GIVER, "Nailer", ammo=held), with_item(FULL, "Nailer", ammo=12 - room)
    result = ammo(giver, "nailer", receiver, count=count)
    assert (result.giver, result.receiver) == (
        with_item(GIVER, "Nailer", ammo=left),
        with_item(FULL, "Nailer", ammo=loaded),
    )


def test_a_pack_goes_into_an_ammo_slot_with_room_or_else_a_free_slot():
    result = ammo(GIVER, "law", varan("R", slots=["flamer", ["maw", "law"], "maw"]))
    assert layout(result.receiver)[3:] == [(3, "LAW"), (3, "MAW")]
    assert layout(result.giver) == [pair for pair in layout(GIVER) if pair[1] != "LAW"]
    assert layout(ammo(GIVER, "patches", varan("R", slots=["maw", "law"])).receiver)[-1] == (2, "Armor Patches")


def test_an_empty_pack_is_thrown_out_only_if_its_room_is_needed():
    drained = with_item(FULL, "Flamer", ammo=0)
    receiver = ammo(GIVER, "grenades", with_item(drained, "HE Charge", ready=0)).receiver
    assert layout(receiver) == [*layout(FULL)[:4], (4, "Frag Grenade"), (4, "MAW")]
    roomy = with_item(varan("R", slots=["patches"]), "Armor Patches", ammo=0)
    assert layout(ammo(GIVER, "law", roomy).receiver) == [(1, "Armor Patches"), (1, "LAW")]


def test_warheads_come_out_of_a_launcher():
    giver = with_item(GIVER, "HE Rocket", ready=2, malfunctioning=1, damaged=[1], beyond_repair=1)
    result = ammo(giver, "he rockets", varan("R", slots=["rocket pack"]))
    assert result.giver == with_item(GIVER, "HE Rocket", ready=0)
    item, state = result.receiver.equipment["HE Rocket 2"]
    assert (item.slot, item.loaded, item.count, state) == (2, False, 5, state_of(giver, "HE Rocket"))
    assert result.receiver.ammo("rocket pack") == 6


def test_count_moves_a_part():
    result = ammo(GIVER, "rockets", varan("R", slots=["rocket pack"]), count=6)
    assert (result.giver.ammo("rocker"), result.receiver.ammo("rocket pack")) == (0, 10)
    result = ammo(GIVER, "patches", EMPTY, count=1)
    assert [state_of(each, "Armor Patches").ammo for each in (result.giver, result.receiver)] == [1, 1]
    assert result.receiver.equipment["Armor Patches"][0].count == 1
    result = ammo(varan("G", slots=["nailer ammo"]), "nailer ammo", varan("R", slots=["nailer"]), count=5)
    assert (state_of(result.giver, "Nailer ammo").ammo, result.receiver.ammo("nailer")) == (7, 17)


def test_a_grenade_is_handed_over_at_once_even_cloaked():
    result = nt.hand_over(GIVER.with_condition(cloak_off=False), "frag grenade", FULL.with_condition(cloak_off=False))
    assert (result.seconds, result.giver.ammo("grenade"), result.receiver.ammo("grenade")) == (0, 3, 1)
    assert layout(result.receiver) == layout(FULL)
    assert nt.can_attack(result.receiver, "frag grenade", GIVER, distance=10)
    assert nt.hand_over(FULL, "charge", EMPTY).receiver.ammo("charge") == 1


def test_a_handed_grenade_can_be_handed_on_but_never_stowed_or_kept():
    holder = nt.hand_over(GIVER, "grenade", FULL).receiver
    with pytest.raises(nt.IllegalActionError, match="^R's grenade was handed over, so it cannot go into a slot"):
        ammo(holder, "grenade", EMPTY)
    with pytest.raises(nt.IllegalActionError, match="no filled slot for 'grenade'"):
        slot(holder, "grenade", EMPTY)
    passed = nt.hand_over(holder, "grenade", EMPTY)
    assert (passed.receiver.ammo("grenade"), nt.resupply(passed.giver).ammo("grenade")) == (1, 0)
    assert nt.hand_over(GIVER, "grenade", passed.giver).receiver == holder
    assert nt.hand_over(GIVER, "grenade", holder).receiver.ammo("grenade") == 2
    assert nt.new_mission(holder) == nt.new_mission(FULL)


def test_handing_over_leaves_spent_packs_in_their_slots():
    spent = with_item(FULL, "MAW", ready=0)
    assert layout(nt.hand_over(GIVER, "grenade", spent).receiver) == layout(FULL)


def test_the_log_tells_of_each_transfer():
    dice = nt.RecordingDice(nt.ScriptedDice([2, 1, 1, 1]))
    nt.move_slot(GIVER, 4, EMPTY, dice=dice)
    for what in "law", "rockets", "nailer":
        nt.move_ammo(GIVER, what, with_item(varan("R", slots=["nailer"]), "Nailer", ammo=1), dice=dice)
    assert str(dice.log[0]) == "G rolls 1d2 for the transfer: 2"
    assert [str(event) for event in dice.log if event.kind == "transfer"] == [
        "G moves its Rocker to R in 60 s",
        "G moves its LAW to R in 30 s",
        "G moves its HE Rocket to R in 30 s",
        "G moves its ammo to R in 30 s",
    ]


@pytest.mark.parametrize(
    ("move", "giver", "what", "receiver", "options", "why"),
    [
        (slot, GIVER.with_condition(cloak_off=False), 1, EMPTY, {}, "G must be uncloaked first"),
        (ammo, GIVER, "law", EMPTY.with_condition(cloak_off=False), {}, "R must be uncloaked first"),
        (slot, GIVER, 1, EMPTY.with_condition(hit_points=0), {}, "R cannot take equipment: it is dead"),
        (slot, GIVER, 1, GIVER, {}, "G cannot give equipment"),
        (slot, nt.STANDARD.entities["trooper"], 1, EMPTY, {}, "Trooper cannot give equipment"),
        (slot, GIVER, 6, EMPTY, {}, "G has no filled slot for 6"),
        (slot, GIVER, "improvised attack", EMPTY, {}, "G has no filled slot for 'improvised attack'"),
        (slot, GIVER, "rocker", FULL, {}, "R has no room: that needs a free slot"),
        (slot, GIVER, 2, varan("R", slots=[[], "flamer", [], "law"]), {}, "R has no room: that needs 2 free slots"),
        (slot, GIVER, "nailer", FULL, {"replacing": 1}, "R cannot take that: a varan has 1 Nailer at most"),
        (ammo, GIVER, "law", FULL, {}, "R has no room"),
        (ammo, GIVER, "nailer", FULL, {}, "R has no Nailer with room for more ammo"),
        (ammo, GIVER, "nailer", with_item(FULL, "Flamer", ammo=1), {}, "R has no Nailer with room"),
        (ammo, GIVER, "nailer", with_item(FULL, "Nailer", ready=0, ammo=0), {}, "R has no Nailer with room"),
        (ammo, GIVER, "rocker", FULL, {}, "the Rocker has no ammo of its own to move"),
        (ammo, with_item(GIVER, "Nailer", ammo=0), "nailer", FULL, {}, "G has no nailer left to give"),
        (ammo, with_item(GIVER, "LAW", ready=0), "law", EMPTY, {}, "G has no law left to give"),
        (ammo, GIVER, "grenades", EMPTY, {"count": 5}, "G's Frag Grenade has 4 to give, not 5"),
        (ammo, GIVER, "nailer", EMPTY, {"count": 13}, "G's Nailer has 12 to give, not 13"),
        (
            ammo,
            with_item(GIVER, "Armor Patches", ready=0, damaged=[1]),
            "patches",
            EMPTY,
            {"count": 1},
            "G's Armor Patches has 0 to give",
        ),
        (ammo, varan("G", slots=["missile launcher"]), "missiles", EMPTY, {}, "that many of HE Missile do not fit"),
    ],
)
def test_a_transfer_that_cannot_be_made_is_refused_before_its_die(move, giver, what, receiver, options, why):
    # A face of 7 would be refused with another error.
    with pytest.raises(nt.IllegalActionError, match=f"^{why}"):
        move(giver, what, receiver, 7, **options)


def test_three_packs_fit_a_free_slot():
    assert layout(ammo(varan("G", slots=[Gear("grenades", count=12)]), "grenades", EMPTY).receiver) == [
        (1, "HE Grenade")
    ]


def test_only_a_loose_grenade_or_charge_is_handed_over():
    with pytest.raises(nt.IllegalActionError, match="^only a grenade or a charge is handed over, not 'rockets'"):
        nt.hand_over(GIVER, "rockets", EMPTY)
    with pytest.raises(nt.IllegalActionError, match="^G has no usable grenade left"):
        nt.hand_over(with_item(GIVER, "Frag Grenade", ready=0, damaged=[1]), "grenade", EMPTY)


def test_bad_arguments():
    for call, why in [
        (lambda: slot(GIVER, 0, EMPTY), "^slot: must be a whole number of 1 or more, not 0"),
        (lambda: slot(GIVER, 1, FULL, replacing=True), "^replacing: must be a whole number"),
        (lambda: slot(GIVER, "nailor", EMPTY), "did you mean 'Nailer'"),
        (lambda: slot("G", 1, EMPTY), "^giver: must be an Entity"),
        (lambda: slot(GIVER, 1, "R"), "^receiver: must be an Entity"),
        (lambda: ammo(GIVER, "law", EMPTY, count=0), "^count: must be a whole number of 1 or more, not 0"),
        (lambda: nt.move_slot(GIVER, 1, EMPTY, dice=None), "^dice: must be a Dice"),
        (lambda: nt.move_ammo(GIVER, "law", EMPTY, dice=None), "^dice: must be a Dice"),
    ]:
        with pytest.raises(nt.InvalidValueError, match=why):
            call()


def test_house_varans_need_their_rules():
    rules = nt.STANDARD.updated(repair={"transfer_die": 3, "transfer_seconds": 10})
    house = varan("H", slots=["grenades"], rules=rules)
    assert slot(house, 1, EMPTY, 3, rules=rules).seconds == ammo(GIVER, "law", house, 3, rules=rules).seconds == 30
    assert nt.hand_over(house, "grenade", EMPTY, rules=rules).giver.ammo("grenade") == 3
    for giver, receiver in (house, EMPTY), (GIVER, house):
        with pytest.raises(nt.InvalidValueError, match="H was built under the rules 'house'"):
            nt.hand_over(giver, "grenade", receiver)


def test_a_grenade_is_not_handed_to_one_without_arms():
    giver = nt.build_varan("A2", boost_ups=["body", "body", "biotech"], slots=["grenades"])
    assert nt.hand_over(giver, "grenade", varan().with_condition(severed=["left arm"])).receiver.ammo("grenade") == 1
    with pytest.raises(nt.IllegalActionError, match="cannot hold it: both arms are severed"):
        nt.hand_over(giver, "grenade", varan().with_condition(severed=["left arm", "right arm"]))


def test_warheads_taken_from_a_tool_are_no_longer_on_an_arm():
    popper = nt.STANDARD.weapons["rocker"].updated(name="Popper", mount="tool", ammo=2)
    giver = nt.build_varan("A2", boost_ups=["body", "body", "biotech"], tools=[popper]).with_condition(cloak_off=True)
    moved = nt.move_ammo(giver, "he rocket", varan().with_condition(cloak_off=True), dice=nt.Dice(1))
    rockets = moved.receiver.equipment["HE Rocket"][0]
    assert (rockets.count, rockets.slot, rockets.arm, rockets.loaded) == (2, 1, None, False)
