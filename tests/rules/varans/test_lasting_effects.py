"""A penalty ends with its cause, and what lasts for a turn ends when time passes."""

import pytest

import neotroops as nt

BOOSTS = ["body", "body", "biotech"]


def varan(*slots, name="Ox", **options):
    return nt.build_varan(name, boost_ups=BOOSTS, slots=slots, **options).with_condition(cloak_off=True)


def with_first_gun(entity, **state):
    return entity.with_condition(items=[nt.ItemCondition(ready=0, ammo=0, **state), *entity.condition.items[1:]])


def numbers(entity):
    return entity.agility, entity.melee, entity.target_value


def test_a_varan_whose_only_heavy_gun_has_exploded_has_no_penalty():
    # The save fails, and the hit strikes equipment: slot 1, which explodes. The blast is saved.
    dice = nt.ScriptedDice([1, 1, 2, 1, 6, *[6] * 6])
    after = nt.take_hit(varan("mini gun"), nt.Hit(6, 1), dice=dice).entity
    assert after.equipment["Mini Gun"][1].status == "gone"
    assert (numbers(varan("mini gun")), numbers(after)) == ((1, 1, 4), (2, 2, 5))
    assert numbers(nt.new_mission(after).with_condition(cloak_off=True)) == (1, 1, 4)


def test_a_broken_heavy_gun_or_a_second_one_still_weighs():
    assert with_first_gun(varan("mini gun"), beyond_repair=1).agility == 1
    assert with_first_gun(varan("mini gun", "beam cannon")).agility == 1


def test_the_house_penalty_is_the_one_that_ends():
    house = nt.STANDARD.updated(varans={"heavy_gun_agility": -3})
    assert with_first_gun(varan("mini gun", rules=house)).agility == 2


def test_a_new_heavy_gun_brings_the_penalty_back():
    giver, receiver = varan("mini gun", name="Lynx"), with_first_gun(varan("mini gun"))
    move = nt.move_slot(giver, "mini gun", receiver, dice=nt.Dice(1))
    assert (move.giver.agility, move.receiver.agility) == (2, 1)


WAITS = {
    "regenerate": lambda it: nt.regenerate(nt.first_aid(it), minutes=5),
    "repair": lambda it: nt.repair(it, "mapper", dice=nt.ScriptedDice([1])).entity,
    "transfer": lambda it: nt.move_ammo(it, "patches", varan(name="Lynx"), dice=nt.Dice(1)).giver,
}


@pytest.mark.parametrize("wait", WAITS)
def test_after_half_a_minute_or_more_a_dose_is_allowed_and_the_heat_is_gone(wait):
    hurt = varan("patches").with_condition(hit_points=1, damaged_systems=["mapper"], cooling=6)
    later = WAITS[wait](nt.use_drugs(hurt, dice=nt.ScriptedDice([6])))
    assert nt.use_drugs(later, dice=nt.ScriptedDice([6, 6])).condition.doses == 2
    assert nt.signature(later).heat == 0


def test_a_rest_of_less_than_a_turn_allows_no_second_dose():
    dosed = nt.first_aid(nt.use_drugs(varan(), dice=nt.ScriptedDice([6])))
    with pytest.raises(nt.IllegalActionError, match="already had this turn's dose"):
        nt.use_drugs(nt.regenerate(dosed, minutes=0.05), dice=nt.Dice(1))
