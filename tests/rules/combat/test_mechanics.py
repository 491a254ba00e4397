"""Tags, counters, and the four points at which a mechanic is called."""

import pickle
from fractions import Fraction

import pytest
from rules.combat.kit import BODY, JEEP, POST, TROOPER, armed, listed, rolled, told, varan, wounded

import neotroops as nt


def pierce(defender, hit):
    return {"piercing": -1} if "piercing" in hit.tags else {}


def knit(entity, *, dice):
    if "troll" in entity.tags and entity.hit_points < entity.max_hit_points and dice.count_at_least(1, 5):
        return entity.with_condition(hit_points=entity.hit_points + 1)
    return entity


def envenom(entity, hit, *, dice):
    return entity.with_counter("poison", entity.counter("poison") + 2)


def sicken(entity, *, dice):
    if not entity.counter("poison"):
        return entity
    return entity.with_counter("poison", entity.counter("poison") - 1).with_condition(hit_points=entity.hit_points - 1)


def rules_with(**points):
    return nt.STANDARD.updated(mechanics=[nt.Mechanic("odd", **points)])


PIERCING, POISON = rules_with(save=pierce), rules_with(damaged=envenom, end_turn=sicken)
DART = nt.Weapon("Dart", range=50, hit=nt.Hit(4, 1), tags=["piercing"])


def test_tags_are_found_in_any_spelling_and_their_order_means_nothing():
    hit = nt.Hit(tags=["Armor-Piercing", "acid", "acid"])
    assert hit == nt.Hit(tags=("acid", "Armor-Piercing")) == eval(repr(hit), vars(nt))
    assert hit.tags == ("acid", "Armor-Piercing")
    for tags in (hit.tags, pickle.loads(pickle.dumps(hit)).tags):
        assert [tag in tags for tag in ("armor piercing", "ACID", "armor", None)] == [True, True, False, False]
    with pytest.raises(nt.InvalidValueError, match="tags: must be a list"):
        nt.Weapon("Tool", tags="piercing")


def test_the_tags_of_weapons_and_warheads_reach_their_hits():
    rules = nt.STANDARD.updated(
        weapons={name: {"tags": [name]} for name in ("rail gun", "rocket pack", "law")},
        warheads={"frag": {"tags": ["barbed"]}},
    )
    it = varan("rail gun", nt.Gear("rocket pack", warheads=["he", "frag"]), "law", "frag grenades", rules=rules)

    def tags(weapon):
        plan = nt.plan_attack(it, weapon, POST, distance=5, rules=rules)
        return [hit.tags for hit in nt.fire(plan, dice=nt.ScriptedDice([6] * 9)).hits]

    assert (tags("rail gun"), tags("law"), tags("grenade")) == ([("rail gun",)], [("law",)], [("barbed",)])
    assert (tags("he rocket pack"), tags("rocket pack")) == ([("rocket pack",)], [("barbed", "rocket pack")])
    assert nt.from_json(nt.to_json(it)) == it


def test_tags_reach_a_cloud_and_stray_shrapnel():
    blast = nt.Explosion(4, 2, "shrapnel", tags=["piercing"])
    assert "(-1 piercing)" in told([6, 6], nt.take_blast, POST, blast, distance=1, rules=PIERCING)[-1]
    assert "(-1 piercing)" in told([6, 6, 6], nt.take_blast, POST, blast, distance=5, rules=PIERCING)[-1]


def test_the_tags_of_armor_and_boost_ups_reach_their_entity(tmp_path):
    file = tmp_path / "tags.toml"
    file.write_text('armors.scout.tags = ["slick"]\nboost_ups.body.tags = ["big"]\nentities.jeep.tags = ["open"]\n')
    rules = nt.load_rules(file)
    it = varan(rules=rules)
    assert (it.tags, rules.entities["jeep"].tags, JEEP.tags) == (("big", "slick"), ("open",), ())
    assert it.updated(tags=["troll"], armor=nt.Armor()).tags == ("big", "troll")
    assert nt.refit(it, armor="combat", rules=rules).tags == ("big",)


def test_a_varan_keeps_its_own_tags_through_a_campaign():
    troll = varan().updated(tags=["troll"])
    for later in (nt.new_mission(troll), nt.add_boost_up(troll, "body"), nt.refit(troll, armor="heavy")):
        assert later.tags == ("troll",)


def test_counters():
    sick = TROOPER.with_counter("poison", 2).with_counter("rage", -1)
    assert (sick.counter("Poison"), sick.counter("rage"), sick.counter("luck")) == (2, -1, 0)
    assert sick == TROOPER.with_condition(counters={"rage": -1, "luck": 0, "poison": 2})
    assert list(sick.with_counter("anger", 1).condition.counters) == ["anger", "poison", "rage"]
    assert nt.from_json(nt.to_json(sick)) == pickle.loads(pickle.dumps(sick)) == eval(repr(sick), vars(nt)) == sick
    assert {sick.with_counter("POISON", 0).with_counter("rage", 0), nt.new_mission(sick)} == {TROOPER}
    for name, value in (("poison", 1.5), ("", 1), (3, 1)):
        with pytest.raises(nt.InvalidValueError):
            TROOPER.with_counter(name, value)


def test_an_attack_mechanic_sees_the_attack_and_adds_to_its_test():
    def scope(attacker, weapon, defender, distance):
        return {f"{attacker.name}, {weapon.name}, {defender and defender.name}": int(distance)}

    rules = rules_with(attack=scope)
    assert listed(nt.plan_attack(armed(DART), "dart", POST, distance=2, rules=rules).modifiers) == {
        "Guard, Dart, Post": 2
    }
    assert listed(nt.plan_attack(armed("law"), "law", None, distance=1, rules=rules).modifiers) == {
        "Guard, LAW, None": 1
    }
    hits = nt.odds(lambda dice: len(nt.attack(armed(DART), "dart", POST, distance=2, dice=dice, rules=rules).hits))
    assert hits[0] == Fraction(1, 8)


def test_a_save_mechanic_is_logged_and_solved():
    assert told([4, 6, 3], nt.attack, armed(DART), "dart", POST, distance=5, rules=PIERCING)[2] == (
        "Post rolls 2d6 for an armor save of a 4/1 hit against 4 (-1 piercing): 6 3, keeps 3 -> 0 successes"
    )
    left = nt.odds(lambda dice: nt.attack(armed(DART), "dart", POST, distance=5, dice=dice, rules=PIERCING).defender)
    assert left[POST.with_condition(hit_points=99)] == Fraction(1, 2) * Fraction(3, 4)
    saved = nt.odds(lambda dice: nt.armor_save(nt.Hit(tags=["piercing"]), dice=dice, rules=PIERCING).saved)
    assert saved[1] == Fraction(1, 4)


def test_modifiers_of_one_reason_add_up():
    more = [nt.Mechanic(name, save=lambda defender, hit: {"armor": defender.armor.save}) for name in "ab"]
    rules = nt.STANDARD.updated(mechanics=more)
    assert "(+3 armor)" in told([6] * 4, nt.take_hit, varan(), nt.Hit(), rules=rules)[0]
    assert "(+3 armor)" in told([6] * 4, nt.armor_save, nt.Hit(), armor_bonus=1, rules=rules)[0]


def test_only_a_hit_that_is_not_wholly_saved_calls_damaged():
    assert rolled([6, 1], nt.take_hit, POST, nt.Hit(kind="flame"), rules=POISON).entity == POST
    assert told([1], nt.take_hit, POST, nt.Hit(), rules=POISON)[-1] == (
        "[mechanic] Post is affected by odd: poison counter 0 -> 2"
    )
    assert wounded(varan(armor="combat"), [BODY], rules=POISON).entity.counter("poison") == 2
    burnt = rolled([3, 3, 1], nt.end_turn, POST.updated(special=True).with_condition(burning=True), rules=POISON).entity
    assert (burnt.hit_points, burnt.counter("poison")) == (98, 1)


def test_an_end_turn_mechanic_is_logged_and_solved():
    rules, troll = rules_with(end_turn=knit), nt.Entity("Troll", max_hit_points=5, tags=["troll"])
    hurt = troll.with_condition(hit_points=1)
    assert told([], nt.end_turn, troll, rules=rules) == []
    assert told([5], nt.end_turn, hurt, rules=rules) == [
        "Troll rolls 1d6 for odd against 5: 5 -> 1 success",
        "[mechanic] Troll is affected by odd: hit points 1 -> 2",
    ]

    def turn(entity, *, dice):
        return nt.end_turn(entity, dice=dice, rules=rules).entity

    assert nt.odds(lambda dice: dice.repeat(turn, hurt, 3).hit_points)[3] == 3 * Fraction(1, 3) ** 2 * Fraction(2, 3)
    assert rolled([], turn, troll.with_condition(hit_points=0)).hit_points == 0


def test_the_log_puts_any_change_into_words():
    def curse(entity, *, dice):
        return entity.updated(armor=nt.Armor(save=-1), move=2.5).with_condition(burning=True, disabled=False)

    assert told([], nt.end_turn, POST.with_condition(disabled=True), rules=rules_with(end_turn=curse)) == [
        "[mechanic] Post is affected by odd: armor changed, move 0 -> 2.5, no longer disabled, now burning"
    ]


def test_one_whom_a_mechanic_leaves_at_0_dies_as_from_a_hit():
    def ill(entity):
        return entity.with_condition(hit_points=1, counters={"poison": 1})

    assert told([], nt.end_turn, ill(TROOPER), rules=POISON)[-1] == "[death] Trooper dies"
    saved = rolled([2], nt.end_turn, ill(varan()), rules=POISON).entity
    assert (saved.hit_points, saved.condition.doses, saved.condition.dosed) == (1, 1, False)
    assert not rolled([1], nt.end_turn, ill(varan()), rules=POISON).entity.alive
    assert rolled([5], nt.end_turn, ill(JEEP), rules=POISON).explosions == (nt.Explosion(4, 4),)
    deadly = rules_with(damaged=lambda entity, hit, *, dice: entity.with_condition(hit_points=0))
    assert told([1], nt.take_hit, POST, nt.Hit(), rules=deadly)[-1] == "[death] Post dies"


def test_mechanics_are_called_in_order():
    def double(entity, *, dice):
        return entity.with_counter("n", 2 * entity.counter("n"))

    def add(entity, *, dice):
        return entity.with_counter("n", entity.counter("n") + 3)

    pair = [nt.Mechanic("double", end_turn=double), nt.Mechanic("add", end_turn=add)]
    after = [rolled([], nt.end_turn, POST, rules=nt.STANDARD.updated(mechanics=it)) for it in (pair, pair[::-1])]
    assert [it.entity.counter("n") for it in after] == [3, 6]


def whole_turn(rules, dice):
    nt.can_attack(armed(DART), "dart", POST, distance=5, rules=rules)
    struck = nt.attack(armed(DART), "dart", POST, distance=5, dice=dice, rules=rules).defender
    return nt.end_turn(struck, dice=dice, rules=rules)


@pytest.mark.parametrize("point", ["attack", "save", "damaged", "end_turn"])
@pytest.mark.parametrize("error", [KeyError("x"), nt.IllegalActionError("x"), StopIteration("x")], ids=repr)
def test_a_mechanic_that_raises_is_named(point, error):
    def broken(*arguments, **dice):
        raise error

    message = f"^the `{point}` function of the mechanic 'odd' raised {type(error).__name__}: '?x"
    for run in (lambda rule: rule(nt.ScriptedDice([6, 1])), nt.odds):
        with pytest.raises(nt.NeoTroopsError, match=message) as caught:
            run(lambda dice: whole_turn(rules_with(**{point: broken}), dice))
        assert caught.value.__cause__ is error


@pytest.mark.parametrize(
    ("point", "returned", "fault"),
    [
        ("attack", None, 'must return modifiers by reason, such as {"piercing": -1} or {}, not None'),
        ("save", -1, 'must return modifiers by reason, such as {"piercing": -1} or {}, not -1'),
        ("save", {"half": 0.5}, "returned bad modifiers.half: must be a whole number from -1,000 to 1,000, not 0.5"),
        ("damaged", None, "must return the entity 'Post', changed or not, and not None"),
        ("end_turn", TROOPER, "must return the entity 'Post', changed or not, and not 'Trooper'"),
    ],
    ids=lambda it: type(it).__name__,
)
def test_a_mechanic_that_returns_the_wrong_thing_is_named(point, returned, fault):
    with pytest.raises(nt.NeoTroopsError) as caught:
        whole_turn(rules_with(**{point: lambda *arguments, **dice: returned}), nt.ScriptedDice([6, 1]))
    assert str(caught.value) == f"the `{point}` function of the mechanic 'odd' {fault}"


def test_a_mechanic_can_ask_the_table_for_dice():
    hurt = nt.Entity("Troll", max_hit_points=5, tags=["troll"]).with_condition(hit_points=1)
    with pytest.raises(nt.NeedDice, match="1d6 more for Troll: odd against 5$"):
        nt.end_turn(hurt, dice=nt.ScriptedDice([]), rules=rules_with(end_turn=knit))


def test_every_kind_of_roll_is_open_to_a_mechanic_and_logged_under_its_name():
    table, used = nt.Table({"1-6": 1}), {"recording", "set_witnesses"}

    def gamble(entity, *, dice):
        dice.note("gambles", who=entity.name)
        rolls = [dice.roll(), dice.total(), dice.keep(1, 1), dice.count_at_least(1, 1), dice.pick(table)]
        rolls += [dice.pick_many(table, 1), nt.roll_test(dice=dice), dice.roll(who="Fate", reason="luck")]
        again = dice.repeat(lambda n, dice: n + 1, dice.until(lambda n, dice: n + 1, 0, bool), 2)
        return entity.with_counter("rolls", len(rolls) + again)

    used |= {*gamble.__code__.co_names}
    assert {name for name in dir(nt.Dice) if not name.startswith("_")} <= used
    dice = nt.RecordingDice(nt.Dice(1))
    assert nt.end_turn(POST, dice=dice, rules=rules_with(end_turn=gamble)).entity.counter("rolls") == 11
    rolls = [(event.who, event.reason) for event in dice.log if event.kind == "roll"]
    assert rolls[:6] == [("Post", "odd")] * 6
    assert rolls[7:] == [("Fate", "luck")]


def test_damaged_can_save_the_dying_but_end_turn_never_meets_the_dead():
    undying = rules_with(damaged=lambda entity, hit, *, dice: entity.with_condition(hit_points=1))
    assert rolled([1], nt.take_hit, TROOPER, nt.Hit(), rules=undying).entity == undying.entities["trooper"]
    twice = nt.STANDARD.updated(mechanics=[nt.Mechanic(name, end_turn=sicken) for name in "ab"])
    dead = rolled([], nt.end_turn, TROOPER.with_counter("poison", 3), rules=twice).entity
    assert (dead.alive, dead.counter("poison")) == (False, 2)
