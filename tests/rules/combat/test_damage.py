"""Damage tables, armor points, limbs, drugs and wrecks."""

import pytest
from rules.combat.kit import (
    BODY,
    ED,
    ELECTRONICS,
    EQUIPMENT,
    HEAD,
    JEEP,
    LIMB,
    POST,
    TANK,
    rolled,
    told,
    varan,
    wounded,
)

import neotroops as nt

SCOUT, COMBAT = varan(), varan(armor="combat")
SHOCK = nt.Hit(4, 1, "electric")


def test_a_creature_loses_a_hit_point_for_each_point_and_never_reads_below_zero():
    brute = nt.Entity("Brute", max_hit_points=3)
    assert str(rolled([1, 6, 1], nt.take_hit, brute, nt.Hit(4, 3)).entity) == "Brute (1/3 hit points)"
    dead = rolled([1] * 5, nt.take_hits, brute, [nt.Hit(4, 5)] * 2).entity
    assert (dead.hit_points, dead.alive, dead.in_action, str(dead)) == (0, False, False, "Brute (dead)")
    assert rolled([], nt.take_hits, brute, []) == nt.Aftermath(brute)


@pytest.mark.parametrize(
    ("faces", "change"),
    [
        ([1, 1], {"damaged_systems": ["cloak"]}),
        ([1, 2], {"damaged_systems": ["cloak"]}),
        ([1, 3], {"damaged_systems": ["sensors"]}),
        ([1, 4], {"damaged_systems": ["mapper"]}),
        ([1, 5], {"damaged_systems": ["computer"]}),
        ([1, 6], {"damaged_systems": ["filters"]}),
        ([2], {}),
        ([3], {"hit_points": 4}),
        ([4], {"hit_points": 4}),
        *(([5, face], {"hit_points": 4, "left_arm_wounds": 1}) for face in (1, 2)),
        *(([5, face], {"hit_points": 4, "right_arm_wounds": 1}) for face in (3, 4)),
        *(([5, face], {"hit_points": 4, "leg_wounds": 1}) for face in (5, 6)),
        ([6, 2], {"hit_points": 5, "head_wounds": 1, "doses": 1, "dosed": True}),
    ],
)
def test_the_varan_table(faces, change):
    assert wounded(SCOUT, faces[:1], *faces[1:]) == nt.Aftermath(SCOUT.with_condition(**change))


@pytest.mark.parametrize(
    ("face", "change"),
    [
        (1, {"damaged_systems": ["sensors"]}),
        (2, {}),
        (3, {"hit_points": 5}),
        (4, {"hit_points": 5}),
        (5, {"hit_points": 5, "drive_hits": 1}),
        (6, {"hit_points": 4}),
    ],
)
def test_the_vehicle_table(face, change):
    hulk = TANK.updated(weapons=[])
    assert wounded(hulk, [face]) == nt.Aftermath(hulk.with_condition(**change))


def test_the_first_drive_hit_halves_the_move_and_the_second_stops_it():
    once = wounded(TANK, [5]).entity
    assert [once.move, wounded(once, [5]).entity.move, wounded(TANK, [5, 5, 5]).entity.move] == [15, 0, 0]
    assert told([1, 1, 1, 5], nt.take_hit, once, nt.Hit())[-1] == "[drive] Tank is hit in the drive (2 hits so far)"


def test_a_wreck_explodes_on_five_for_twice_its_full_hit_points():
    assert wounded(JEEP, [6], 4).explosions == ()
    assert wounded(JEEP, [6], 5).explosions == (nt.Explosion(4, 4),)
    assert str(wounded(JEEP, [6], 5).entity) == "Jeep (destroyed)"
    assert told([1, 1, 6, 6], nt.take_hit, ED.with_condition(hit_points=1), nt.Hit())[1:] == [
        "ED rolls 1d6 for damage: 6 -> core",
        "[hit points] ED loses 2 hit points (0 left)",
        "[death] ED is destroyed",
        "ED rolls 1d6 for the wreck exploding against 5: 6 -> 1 success",
        "[explosion] ED is the centre of a 4/8 explosion",
    ]


def test_an_armor_point_takes_the_first_hit_point_of_each_hit():
    def points(entity):
        return entity.hit_points, entity.armor_points

    assert points(wounded(COMBAT, [BODY] * 3).entity) == (3, 1)
    assert points(wounded(COMBAT, [EQUIPMENT]).entity) == (5, 2)
    assert points(rolled([1, 1, BODY] * 3, nt.take_hits, COMBAT, [nt.Hit()] * 3).entity) == (4, 0)
    assert told([1, 1, BODY], nt.take_hit, COMBAT, nt.Hit())[2:] == ["[armor point] A1 loses an armor point (1 left)"]


@pytest.mark.parametrize("face", [LIMB, HEAD])
def test_no_wound_if_the_armor_point_took_it_all(face):
    assert wounded(COMBAT, [face]).entity == COMBAT.with_condition(armor_points=1)


def test_otherwise_every_wound_stands():
    after = wounded(COMBAT, [LIMB, LIMB], 5, 5).entity
    assert after == COMBAT.with_condition(armor_points=1, hit_points=4, leg_wounds=2)


def test_one_directed_hit_strikes_one_limb_and_may_sever_it():
    assert wounded(SCOUT, [LIMB] * 3, 3, 5).entity == SCOUT.with_condition(hit_points=2, right_arm_wounds=3)
    maimed = SCOUT.with_condition(severed=["right arm"])
    assert wounded(maimed, [LIMB] * 2, 1, 6).entity.condition.severed == ("left arm", "right arm")
    assert told([1, 1, 1, 1, LIMB, HEAD, LIMB, 1, 6, 2], nt.take_hit, SCOUT, nt.Hit(4, 3))[1:] == [
        "A1 rolls 3d6 for damage: 5 6 5 -> limb, head, limb",
        "[hit points] A1 loses 3 hit points (2 left)",
        "A1 rolls 1d6 for the limb: 1 -> left arm",
        "A1 rolls 1d6 for losing the limb against 6: 6 -> 1 success",
        "[severed] A1 has its left arm torn off",
        "[wound] A1 is wounded in the head (1 wound)",
        "[wound] A1 is wounded in the left arm (2 wounds, now useless)",
        "A1 rolls 1d6 for surviving drugs against 2: 2 -> 1 success",
        "[dose] A1 survives the dose, with 3 hit points",
    ]


def test_wounds_from_separate_hits_add_up_but_sever_nothing():
    after = rolled([1, 1, LIMB, 6] * 2, nt.take_hits, SCOUT, [nt.Hit()] * 2).entity
    assert (after.condition.leg_wounds, after.condition.severed, after.move) == (2, (), 0)
    assert told([1, 1, LIMB, 6], nt.take_hit, SCOUT, nt.Hit())[-1] == "[wound] A1 is wounded in the legs (1 wound)"
    dazed = SCOUT.with_condition(head_wounds=1, dosed=True)
    assert told([1, 1, HEAD], nt.take_hit, dazed, nt.Hit())[-1] == "[wound] A1 is wounded in the head (2 wounds)"


@pytest.mark.parametrize("hits", [[nt.Hit(4, 2)], [nt.Hit(4, 2), nt.Hit(1)]])
def test_a_hit_among_unlike_ones_is_directed_too(hits):
    faces = [1, 1, 1, LIMB, LIMB, 1, 6] + [1, 1] * (len(hits) - 1)
    assert rolled(faces, nt.take_hits, SCOUT, hits).entity.condition.severed == ("left arm",)


def test_drugs_heal_one_point_up_to_the_maximum_or_kill():
    hurt = SCOUT.with_condition(hit_points=2)
    assert rolled([2], nt.use_drugs, hurt) == hurt.with_condition(hit_points=3, doses=1, dosed=True)
    assert rolled([2], nt.use_drugs, SCOUT).hit_points == 5
    assert rolled([1], nt.use_drugs, SCOUT).hit_points == 0


def test_each_earlier_dose_is_minus_one():
    assert told([6, 6, 1], nt.use_drugs, SCOUT.with_condition(doses=2)) == [
        "A1 rolls 3d6 for surviving drugs against 2 (-2 earlier doses): 6 6 1, keeps 1 -> 0 successes",
        "[dose] A1 does not survive the dose",
        "[death] A1 dies",
    ]


def test_the_end_of_the_turn_allows_the_next_dose():
    rested = rolled([], nt.end_turn, rolled([2], nt.use_drugs, SCOUT)).entity
    assert rested == SCOUT.with_condition(doses=1)
    assert rolled([2, 2], nt.use_drugs, rested).condition.doses == 2


def test_the_forced_dose():
    weak = SCOUT.with_condition(hit_points=1)
    assert wounded(weak, [BODY], 2).entity.hit_points == 1
    assert not wounded(weak, [BODY], 1).entity.alive
    assert not wounded(SCOUT, [HEAD], 1).entity.alive
    # Two head wounds and 0 hit points are still one dose.
    assert wounded(SCOUT.with_condition(hit_points=2), [HEAD, HEAD], 2).entity.hit_points == 1


def test_no_dose_below_zero_or_twice_in_a_turn():
    assert not wounded(SCOUT.with_condition(hit_points=1), [BODY, HEAD]).entity.alive
    assert not wounded(SCOUT.with_condition(hit_points=1, dosed=True), [BODY]).entity.alive
    assert wounded(SCOUT.with_condition(dosed=True), [HEAD]).entity.hit_points == 4


def test_each_electric_hit_is_one_more_electronics_damage_saved_or_not():
    assert rolled([6, 3], nt.take_hit, SCOUT, SHOCK).entity == SCOUT.with_condition(damaged_systems=["sensors"])
    assert wounded(SCOUT, [ELECTRONICS], 3, 3, kind="electric").entity.sensors == 0
    assert rolled([6, 6], nt.take_hits, ED, [SHOCK] * 2).entity.sensors == -1
    assert rolled([6], nt.take_hit, POST, SHOCK).entity == POST
    assert told([6, 4], nt.take_hit, SCOUT, SHOCK)[1:] == [
        "A1 rolls 1d6 for electronics damage: 4 -> mapper",
        "[system] A1 takes damage to its mapper",
    ]


def test_the_order_of_one_hit():
    it = varan("sniper rifle", armor="combat").with_condition(hit_points=2)
    faces = [*[1] * 6, *[1, 2, 5, 5, 6], 3, 5, *[1, 3], 1, 4, 1]
    dice = nt.RecordingDice(nt.ScriptedDice(faces))
    nt.take_hit(it, nt.Hit(4, 5, "flame"), dice=dice)
    assert [event.reason if event.kind == "roll" else event.kind for event in dice.log] == [
        *["an armor save of a 4/5 flame hit", "damage", "armor point", "hit points"],
        *["the limb", "losing the limb", "wound", "wound"],
        *["the equipment hit", "the effect on its Sniper Rifle", "equipment", "electronics damage", "system"],
        *["catching fire", "ignited", "surviving drugs", "dose", "death"],
    ]


def test_a_house_rule_forces_a_dose_even_after_the_turns():
    weak = SCOUT.with_condition(hit_points=1, dosed=True, doses=1)
    assert not wounded(weak, [BODY]).entity.alive
    rules = nt.STANDARD.updated(healing={"forced_dose_once_a_turn": False})
    saved = wounded(weak, [BODY], 2, 2, rules=rules).entity
    assert (saved.hit_points, saved.condition.doses) == (1, 2)
    with pytest.raises(nt.IllegalActionError, match="already had this turn's dose"):
        nt.use_drugs(saved, dice=nt.Dice(1), rules=rules)


def test_notes_of_harm_and_death_name_the_attacker():
    harmful = {"armor point", "hit points", "wound", "severed", "drive", "system", "disabled", "ignited", "death"}
    seen, stocked = set(), varan("chain gun", "rocker", "flamer", "grenades", armor="combat")
    victims = [stocked, nt.STANDARD.entities["ed"], nt.Entity("Clerk", max_hit_points=9, armor=nt.UNARMORED)]
    for seed in range(400):
        dice, weapon = nt.RecordingDice(nt.Dice(seed)), ["flamer", "maw", "beam cannon", "rocket pack"][seed % 4]
        gunner = nt.Entity("Gunner", ranged=3, weapons=[nt.STANDARD.weapons[weapon]])
        nt.attack(gunner, weapon, victims[seed % 3], distance=9, dice=dice)
        notes = [
            note for note in dice.log if note.kind in harmful or (note.kind == "equipment" and "by" in note.details)
        ]
        assert {note.details["by"] for note in notes} <= {"Gunner"}
        seen |= {note.kind for note in notes}
    assert seen >= {*harmful, "equipment"} - {"severed"}
    dice = nt.RecordingDice(nt.ScriptedDice([6, 1, 1, 1, LIMB, LIMB, 1, 6]))
    nt.attack(nt.Entity("Gunner", weapons=[nt.STANDARD.weapons["rail gun"]]), "rail gun", SCOUT, distance=9, dice=dice)
    assert [note.details["by"] for note in dice.log if note.kind == "severed"] == ["Gunner"]
    dice = nt.RecordingDice(nt.ScriptedDice([1]))
    nt.take_hit(nt.Entity("Clerk"), nt.Hit(), dice=dice)
    assert [note.details["by"] for note in dice.log if note.kind in harmful] == [None, None]


def test_a_changed_attribute_is_noted_with_the_attacker():
    rules = nt.STANDARD.updated(effects={"body": {"agility": -1}})
    dice, gunner = (
        nt.RecordingDice(nt.ScriptedDice([6, 1, 1, BODY])),
        nt.Entity("Gunner", weapons=[rules.weapons["blaster"]]),
    )
    nt.attack(gunner, "blaster", SCOUT, distance=9, dice=dice, rules=rules)
    assert dict(dice.log[-1].details) == {"attribute": "agility", "change": -1, "by": "Gunner"}


def test_what_was_read_of_an_entity_is_not_carried_into_its_damaged_copy():
    def state(it):
        return it.in_action, it.can_act, it.cloaked, it.move, it.run

    whole = nt.Entity("Spy", max_hit_points=3, cloak=True, move=10, run=30)
    assert state(whole) == (True, True, True, 10, 30)
    assert state(whole.with_condition(disabled=True, cloak_off=True, severed=["legs"])) == (False, False, False, 0, 0)
