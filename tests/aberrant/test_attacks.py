"""Defence, called shots, soak and damage."""

import pytest

import neotroops as nt
from neotroops import aberrant as ab

ADA = ab.Character("Ada", dexterity=3, firearms=1)
DUMMY = ab.Character("Dummy", dexterity=1, stamina=1, willpower=30)
GUN = ab.Weapon("gun", damage=3, adds=2)
BARELY = [7, 2, 2, 2]


def shot(faces, weapon=GUN, defender=DUMMY, attacker=ADA, **options):
    dice = nt.ScriptedDice(faces)
    result = ab.attack(attacker, weapon, defender, dice=dice, **options)
    assert dice.remaining == ()
    return result


def armored(soak, **options):
    return DUMMY.updated(armor=ab.Armor("plate", soak=soak, **options))


def test_a_hit_deals_its_adds_and_a_level_for_each_die_of_seven_or_more():
    result = shot([7, 8, 2, 2] + [10, 7, 6, 1])
    assert (result.hit, result.damage, result.defender.condition.lethal) == (True, 4, 4)
    assert result.attacker == ADA.with_condition(actions=1)


def test_a_miss_rolls_no_damage_and_may_botch():
    miss, botch = shot([2, 3, 4, 1]), shot([2, 3, 1, 1])
    assert (miss.hit, miss.botched, miss.defender.damage, botch.botched) == (False, False, 0, True)


def test_spare_successes_add_five_dice_at_most():
    assert shot([7] * 9 + [7] * 8, bonus_dice=5).damage == 10


@pytest.mark.parametrize(
    ("soak", "count", "damage", "damage_type"),
    [(1, 3, 4, "lethal"), (2, 3, 3, "lethal"), (4, 1, 1, "lethal"), (5, 1, 1, "bashing"), (50, 1, 1, "bashing")],
)
def test_soak_removes_adds_then_dice_and_leaves_one_bashing_die(soak, count, damage, damage_type):
    result = shot(BARELY + [9] * count, defender=armored(soak))
    assert (result.damage, result.damage_type) == (damage, damage_type)
    assert getattr(result.defender.condition, damage_type) == damage


def test_adds_that_get_through_are_not_soaked_away():
    assert shot(BARELY, ab.Weapon("needle", adds=3), armored(1)).defender.condition.lethal == 2


def test_the_log_tells_when_bashing_turns_lethal():
    dice = nt.RecordingDice(nt.ScriptedDice(BARELY + [7, 7, 2]))
    ab.attack(ADA, GUN, DUMMY.with_condition(bashing=32), dice=dice)
    assert str(dice.log).splitlines()[-2:] == [
        "Dummy takes 4 levels of lethal damage and is dying",
        "Dummy has 3 levels of bashing turn lethal",
    ]


def test_natural_and_armor_soak():
    kinds = "bashing", "lethal", "aggravated"
    tough = ab.Character("Tough", stamina=3, mega_stamina=1)
    assert [ab.soak(tough, kind) for kind in kinds] == [5, 2, 0]
    assert [ab.soak(tough.updated(armor=ab.Armor("a", soak=2)), kind) for kind in kinds] == [7, 4, 2]
    mail = ab.Armor("mail", soak=3, bashing_soak=1, aggravated_soak=0)
    assert [ab.soak(tough.updated(armor=mail), kind) for kind in kinds] == [6, 5, 0]


def test_strength_and_twice_mega_strength_add_to_a_blow():
    assert ab.plan_attack(ADA.updated(strength=4, mega_strength=2), "Club", DUMMY).damage_dice == 4 + 4 + 4


@pytest.mark.parametrize(("size", "levels", "damage"), [(2, -2, 3), (9, -9, 0), (-4, 4, 9)])
def test_size_changes_the_levels_after_soak(size, levels, damage):
    target = DUMMY.updated(size=size)
    assert ab.plan_attack(ADA, GUN, target).size_levels == levels
    to_hit = [7, 7, 2, 2] if size == -4 else BARELY
    assert shot(to_hit + [7, 7, 7], defender=target).damage == damage


def test_a_human_and_a_cat_attack_each_other():
    human, cat = ab.Character("Human"), ab.Character("Cat", size=-4)
    assert ab.defence(human) == ab.defence(cat) == 1
    assert ab.plan_attack(human, "fist", cat).difficulty == 2
    assert ab.plan_attack(cat, "fist", human).difficulty == 0
    assert ab.plan_attack(human, "fist", cat.updated(size=-2)).difficulty == 1
    assert ab.plan_attack(cat, "fist", human.updated(size=9)).difficulty == 0


def test_a_weapon_of_larger_scale_changes_damage_but_not_difficulty():
    plan = ab.plan_attack(ADA, GUN.updated(size_bonus=3), DUMMY)
    assert (plan.size_levels, plan.difficulty) == (3, 0)


@pytest.mark.parametrize(
    ("target", "difficulty", "adds", "soak"),
    [("large", 1, 1, 2), ("small", 2, 2, 4), ("tiny", 3, 4, 8), ("minuscule", 4, 5, 10)],
)
def test_called_shots(target, difficulty, adds, soak):
    plan = ab.plan_attack(ADA, GUN, armored(12), called_for_damage=target)
    assert (plan.difficulty, plan.adds, plan.soak) == (difficulty, 2 + adds, 12)
    plan = ab.plan_attack(ADA, GUN, armored(12), called_for_soak=target)
    assert (plan.difficulty, plan.adds, plan.soak) == (difficulty, 2, 12 - soak)


def test_called_shots_combine_and_soak_stops_at_zero():
    plan = ab.plan_attack(ADA, GUN, armored(3), called_for_damage=["large", "small"], called_for_soak="tiny", pull=1)
    assert (plan.difficulty, plan.adds, plan.soak) == (8, 5, 0)


def test_a_pulled_blow_is_two_harder_and_never_deals_more():
    assert not shot([7, 7, 2, 2], pull=1).hit
    faces = [7, 7, 7, 2] + [7, 7, 2]
    assert [shot(faces, pull=pull).defender.damage for pull in (0, 3, 9, lambda levels: levels // 2)] == [0, 3, 4, 2]
    with pytest.raises(nt.InvalidValueError, match="from 0 to 4, not 5"):
        shot(faces, pull=lambda levels: levels + 1)


def test_the_extra_damage_option_raises_weapons_and_armor_but_not_fists():
    rules = ab.STANDARD.updated(damage={"extra_dice": 2, "extra_adds": 1})
    plan = ab.plan_attack(ADA, GUN, armored(1), rules=rules)
    assert (plan.damage_dice, plan.adds, plan.soak) == (5, 3, 4)
    plan = ab.plan_attack(ADA, "fist", DUMMY, rules=rules)
    assert (plan.damage_dice, plan.adds, plan.soak) == (4, 0, 1)
    assert ab.take_damage(armored(1, health_levels=1), 6, "lethal", rules=rules).damage == 2


NOVA = ab.Character(
    "Nova",
    dexterity=5,
    wits=3,
    stamina=5,
    mega_stamina=1,
    quantum=4,
    athletics=3,
    brawl=1,
    melee=5,
    powers=[ab.Power("force field", 3, "stamina"), ab.Power("bolt", 1, "charisma")],
)


def test_passive_and_active_defence():
    maneuvers = "passive", "dodge", "parry", "Force-Field", "bolt"
    assert [ab.defence(NOVA, each) for each in maneuvers] == [1, 4, 5, 7, 5]
    assert ab.defence(NOVA.updated(mega_wits=1)) == 2


def test_earlier_actions_weaken_an_active_defence_but_not_below_passive():
    assert [ab.defence(NOVA.with_condition(actions=n), "dodge") for n in (1, 2, 3, 20)] == [3, 3, 2, 1]
    assert ab.defence(NOVA.updated(action_reduction=4).with_condition(actions=2), "dodge") == 4


def test_an_active_defence_is_an_action_and_works_once():
    after = shot([7, 7, 7, 7], defender=NOVA, defence="dodge")
    assert not after.hit
    assert after.defender == NOVA.with_condition(actions=1, defence_lost=1)
    assert (ab.defence(after.defender), ab.defence(after.defender, "dodge")) == (0, 2)


def test_each_attack_lowers_defence_until_the_turn_ends():
    target, seen = NOVA.updated(wits=5), []
    for _ in range(9):
        seen.append((ab.defence(target), ab.defence(target, "force field")))
        target = shot([2, 2, 2, 2], defender=target).defender
    assert seen == list(zip([2, 1, 0, 0, 0, 0, 0, 0, 0], [7, 6, 5, 4, 3, 2, 1, 0, 0], strict=True))
    assert ab.defence(ab.end_turn(target)) == 2


def test_the_incapacitated_have_no_defence():
    assert ab.defence(ab.Character("Out", dexterity=5, wits=5).with_condition(bashing=8)) == 0


def test_a_power_can_attack_and_the_attackers_own_weapon_is_found_first():
    bolt = ab.Weapon("rifle", damage=20, attribute="stamina", ability="force field", accuracy=1)
    plan = ab.plan_attack(NOVA.updated(weapons=[bolt]), "RIFLE", DUMMY)
    assert (plan.pool, plan.damage_dice) == (9, 20)


def test_a_plan_lists_what_its_pool_and_difficulty_are_made_of():
    plan = ab.plan_attack(ADA, GUN, DUMMY, called_for_damage="tiny")
    # Dexterity 3 and Firearms 1, at a tiny target on a defenceless dummy.
    assert sum(modifier.value for modifier in plan.pool_modifiers) == 4
    assert [modifier.value for modifier in plan.difficulty_modifiers if modifier.value] == [3]
