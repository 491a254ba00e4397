"""An entity under other rules. The oracle: make it again, in the same way, from the new rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing
from neotroops.rules.converting import in_force

STANDARD = nt.STANDARD
BOOSTS = ["body", "mobility", "biotech"]
TAGGED = {"warheads": "he", "armors": "combat", "boost_ups": "body", "entities": "trooper"}
CHANGES = {
    "gun": {"weapons": {"chain gun": {"rate_of_fire": 8, "ammo": 3}, "assault rifle": {"range": 7}}},
    "renamed gun": {"weapons": {"chain gun": {"name": "Shredder"}}},
    "launcher": {"weapons": {"rocker": {"ammo": 9}, "rocket pack": {"ammo": 2, "warhead": "frag"}}},
    "hands": {"weapons": {"grenade": {"range": 5}, "improvised attack": {"hit": {"power": 6}}}},
    "smaller gun": {"weapons": {"rail gun": {"size": 1, "heavy": False}}},
    "warheads": {
        "warheads": {"he": {"rocket": {"damage": 9}, "grenade": {"damage": 7}}, "frag": {"rocket": {"power": 2}}}
    },
    "armor": {"armors": {"combat": {"points": 5, "load": 0}, "scout": {"save": 2}}},
    "boost-up": {"boost_ups": {"body": {"hit_points": 4, "melee": 1}}},
    "varans": {"varans": {"hit_points": 9, "run": 11, "pack": {"grenade": 2, "patch": 7}}},
    "stat lines": {"entities": {"trooper": {"max_hit_points": 3, "armor": "combat"}, "ed": {"weapons": ["nailer"]}}},
    "tags": {
        **{section: {key: {"tags": [section]}} for section, key in TAGGED.items()},
        "weapons": {"rocker": {"tags": ["loud"]}, "chain gun": {"tags": ["piercing"]}},
    },
    "name": {"name": "Ours"},
}
RULES = {"standard": STANDARD} | {key: STANDARD.updated(**change) for key, change in CHANGES.items()}


def under(rules, entity):
    return in_force(rules, entity)[1]


def varan(rules, *slots, **options):
    return nt.build_varan("A1", boost_ups=BOOSTS, slots=slots, rules=rules, **options)


def made(rules):
    yield from (entity.updated(name="Somebody") for entity in rules.entities.values())
    yield rules.entities["trooper"].updated(agility=3, move=1)
    yield rules.entities["jeep"].updated(weapons=[rules.weapons["chain gun"]], armor=rules.armors["combat"])
    yield varan(rules, "chain gun", "chain gun ammo", "patches", armor="combat", weight_variation=0.05)
    yield varan(rules, "rail gun", "rocker", "grenades", armament="heavy").updated(sensors=5)
    yield varan(rules, "frag rocker", [], nt.Gear("grenades", warheads=["he", "emp"]), tools=["combat blade"])
    yield varan(rules, nt.Gear("rocker", warheads=["he", "frag"]), rules.weapons["chain gun"].updated(range=3))
    guns, own = [rules.weapons[it] for it in ("chain gun", "rocker")], nt.Weapon("Assault Rifle", 40, hit=nt.Hit())
    yield nt.Entity("Own", armor=rules.armors["combat"], weapons=guns, house_rules=rules.house_rules)
    yield nt.Entity("Trooper", run=30, weapons=[own], house_rules=rules.house_rules)


@pytest.mark.parametrize("change", CHANGES)
def test_it_is_as_if_made_under_the_new_rules(change):
    for old, new in (STANDARD, RULES[change]), (RULES[change], STANDARD), (RULES["gun"], RULES[change]):
        for before, after in zip(made(old), made(new), strict=True):
            assert under(new, before).updated(house_rules=new.house_rules) == after


@pytest.mark.parametrize("name", sk.world.scenario_files.SHIPPED)
def test_the_units_of_a_shipped_scenario_are_as_if_loaded_under_them(name):
    house = STANDARD.updated(**CHANGES["gun"] | CHANGES["armor"] | CHANGES["stat lines"] | CHANGES["boost-up"])
    before, after = sk.load_scenario(name), sk.load_scenario(name, rules=house)
    moved = [under(after.rules, unit.entity) for unit in before.units]
    assert moved == [unit.entity for unit in after.units] != [unit.entity for unit in before.units]


def test_damage_and_spent_ammo_stay():
    house = STANDARD.updated(weapons={"chain gun": {"ammo": 50}}, **CHANGES["varans"] | CHANGES["armor"])
    fresh = varan(STANDARD, "chain gun", armor="combat")
    fired = nt.attack(fresh, "chain gun", fresh, distance=9, dice=nt.Dice(1)).attacker
    hurt = fired.with_condition(hit_points=fresh.hit_points - 2, armor_points=fresh.armor_points - 1, leg_wounds=1)
    moved, whole = under(house, hurt), varan(house, "chain gun", armor="combat")
    assert (moved.hit_points, moved.armor_points) == (whole.hit_points - 2, whole.armor_points - 1)
    assert (moved.ammo("chain gun"), moved.condition.leg_wounds) == (49, 1)


@given(testing.entities(damaged=True), st.sampled_from(list(CHANGES)))
def test_new_rules_kill_and_revive_nobody(entity, change):
    moved = under(RULES[change], entity)
    for each in moved, under(RULES["name"], entity):
        assert (each.name, each.alive, each.in_action) == (entity.name, entity.alive, entity.in_action)
        assert nt.from_json(nt.to_json(each)) == each
    assert each.condition == entity.condition


def test_an_entity_that_the_new_rules_lack_is_kept():
    house = STANDARD.updated(entities={"hound": {"move": 25, "weapons": ["chain gun"]}})
    hound = under(RULES["gun"], house.entities["hound"])
    assert (hound.move, hound.weapons[0].rate_of_fire, hound.house_rules.name) == (25, 8, "house")


def test_an_entity_follows_its_own_stat_line_however_much_it_resembles_another():
    tank = STANDARD.entities["tank"].updated(name="Rex", max_hit_points=8, weight=100_000)
    new = STANDARD.updated(entities={"tank": {"move": 11}, "super-tank": {"move": 22}})
    assert (under(new, tank).move, under(new, tank).hit_points) == (11, 8)


def test_an_entity_that_has_lost_its_stat_line_is_refused_if_it_differs_from_it():
    house = STANDARD.updated(entities={"hound": {"move": 25, "weapons": ["chain gun"]}})
    stray = under(STANDARD, house.entities["hound"])
    assert under(house, stray) == house.entities["hound"]
    with pytest.raises(nt.InvalidValueError, match="differs from their hound"):
        under(house.updated(entities={"hound": {"move": 30}}), stray)


def test_a_hand_made_entity_records_house_rules_only_if_it_uses_them():
    plain, armed = nt.Entity("Own"), nt.Entity("Own", weapons=[STANDARD.weapons["chain gun"]])
    assert under(RULES["gun"], plain) is plain
    assert under(RULES["gun"], armed).weapons[0].rate_of_fire == 8
    assert under(STANDARD, under(RULES["gun"], armed)) == armed


def test_a_weapon_that_may_be_from_other_house_rules_is_refused_until_the_user_says():
    one, other = (STANDARD.updated(weapons={"chain gun": {"rate_of_fire": rate}}) for rate in (1, 2))
    gun = one.weapons["chain gun"]
    own = nt.Entity("Own", weapons=[gun])
    assert under(one, own).weapons == (gun,)
    with pytest.raises(nt.InvalidValueError, match=r"Chain Gun differs from theirs.*Rename it.*house_rules="):
        under(other, own)
    assert under(other, own.updated(house_rules=one.house_rules)).weapons[0].rate_of_fire == 2
    assert under(other, own.updated(weapons=[gun.updated(name="Mine")])).weapons[0].rate_of_fire == 1


@pytest.mark.parametrize("line", ["trooper", "ed", "heavy copter"])
def test_an_entity_that_is_stored_whole_in_a_ruleset_follows_its_weapons_and_warheads(line):
    changes = CHANGES["gun"] | CHANGES["warheads"]
    stored = STANDARD.updated(entities=[STANDARD.entities[line].updated(name="Copy")])
    assert stored.entities["copy"].items == STANDARD.entities[line].items
    assert stored.updated(**changes).entities["copy"].items == STANDARD.updated(**changes).entities[line].items


def test_a_varan_that_is_stored_in_a_ruleset_follows_it_in_use():
    house = RULES["gun"].updated(entities=[varan(STANDARD, "chain gun")])
    assert under(house, house.entities["a1"]) == varan(house, "chain gun")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"weapons": {"chain gun": {"size": 4}}}, "light armament has 4 slots, but these fill"),
        ({"weapons": {"rocker": {"ammo": 1}}}, "the Rocker does not hold the warheads that are in it"),
        ({"warheads": {"frag": {"rocket": "none"}}}, "there is no Frag rocket"),
        ({"varans": {"boost_ups": 2}}, "a varan has 2 boost-ups, not 3"),
    ],
)
def test_a_varan_that_the_new_rules_forbid_is_refused(change, why):
    entity = varan(STANDARD, "chain gun", nt.Gear("rocker", warheads=["he", "frag"]))
    with pytest.raises(nt.InvalidValueError, match=f"A1, under the rules 'house': .*{why}"):
        under(STANDARD.updated(**change), entity)


def as_in_version_2(entity):
    saved = nt.to_dict(entity) | {"version": 2}
    for key in "stat_line", "width":
        saved["data"].pop(key, None)
    saved["data"].get("house_rules", {}).pop("amendments", None)
    return nt.from_dict(saved)


def test_an_entity_from_an_older_catalogue_still_finds_its_stat_line():
    saved = as_in_version_2(STANDARD.entities["scientist"].updated(name="Ada", origin="published"))
    new = STANDARD.updated(entities={"scientist": {"max_hit_points": 3}, "trooper": {"max_hit_points": 7}})
    assert under(new, saved).hit_points == 3


@pytest.mark.parametrize("change", CHANGES)
def test_an_old_save_is_taken_up_by_its_own_rules(change):
    for entity in [*RULES[change].entities.values(), varan(RULES[change], "chain gun", "frag rocker")]:
        assert under(RULES[change], as_in_version_2(entity)) == entity


@pytest.mark.parametrize(("other", "advice"), [("standard", "Use those rules"), ("armor", "Chain Gun differs")])
def test_an_old_save_is_refused_by_other_rules(other, advice):
    with pytest.raises(nt.InvalidValueError, match=f"does not record what it took from the rules 'house'.*{advice}"):
        under(RULES[other], as_in_version_2(varan(RULES["gun"], "chain gun")))
