"""An entity under other rules. The oracle: make it again, in the same way, from the new rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing
from neotroops.rules.converting import under_rules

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
    yield nt.Entity("Own", armor=rules.armors["combat"], weapons=[rules.weapons[it] for it in ("chain gun", "rocker")])
    yield nt.Entity("Trooper", run=30, weapons=[nt.Weapon("Assault Rifle", range=50, hit=nt.Hit())])


@pytest.mark.parametrize("change", CHANGES)
def test_it_is_as_if_made_under_the_new_rules(change):
    for old, new in (STANDARD, RULES[change]), (RULES[change], STANDARD), (RULES["gun"], RULES[change]):
        for before, after in zip(made(old), made(new), strict=True):
            assert under_rules(before, old, new) == after


@pytest.mark.parametrize("name", sk.world.scenario_files.SHIPPED)
def test_the_units_of_a_shipped_scenario_are_as_if_loaded_under_them(name):
    house = STANDARD.updated(**CHANGES["gun"] | CHANGES["armor"] | CHANGES["stat lines"] | CHANGES["boost-up"])
    before, after = sk.load_scenario(name), sk.load_scenario(name, rules=house)
    moved = [under_rules(unit.entity, before.rules or STANDARD, after.rules) for unit in before.units]
    assert moved == [unit.entity for unit in after.units] != [unit.entity for unit in before.units]


def test_a_standard_unit_in_a_house_scenario_follows_too():
    trooper = under_rules(STANDARD.entities["trooper"], RULES["gun"], RULES["stat lines"])
    assert trooper == RULES["stat lines"].entities["trooper"]


def test_damage_and_spent_ammo_stay():
    house = STANDARD.updated(weapons={"chain gun": {"ammo": 50}}, **CHANGES["varans"] | CHANGES["armor"])
    fresh = varan(STANDARD, "chain gun", armor="combat")
    fired = nt.attack(fresh, "chain gun", fresh, distance=9, dice=nt.Dice(1)).attacker
    hurt = fired.with_condition(hit_points=fresh.hit_points - 2, armor_points=fresh.armor_points - 1, leg_wounds=1)
    moved, whole = under_rules(hurt, STANDARD, house), varan(house, "chain gun", armor="combat")
    assert (moved.hit_points, moved.armor_points) == (whole.hit_points - 2, whole.armor_points - 1)
    assert (moved.ammo("chain gun"), moved.condition.leg_wounds) == (49, 1)


@given(testing.entities(damaged=True), st.sampled_from(list(CHANGES)))
def test_new_rules_kill_and_revive_nobody(entity, change):
    moved = under_rules(entity, STANDARD, RULES[change])
    for each in moved, under_rules(entity, STANDARD, RULES["name"]):
        assert (each.name, each.alive, each.in_action) == (entity.name, entity.alive, entity.in_action)
        assert nt.from_json(nt.to_json(each)) == each
    assert each.condition == entity.condition


def test_an_entity_that_the_new_rules_lack_is_kept():
    house = STANDARD.updated(entities={"hound": {"move": 25, "weapons": ["chain gun"]}})
    hound = under_rules(house.entities["hound"], house, RULES["gun"])
    assert (hound.move, hound.weapons[0].rate_of_fire, hound.house_rules.name) == (25, 8, "house")


def test_twin_stat_lines_are_told_apart_by_name_or_refused():
    old = STANDARD.updated(entities={"hound": {"move": 25}, "wolf": {"move": 25}})
    new = old.updated(entities={"wolf": {"move": 30}})
    assert [under_rules(old.entities["wolf"].updated(name=it), old, new).move for it in ("Wolf 2", "Hound")] == [30, 25]
    with pytest.raises(nt.InvalidValueError, match="Rex, under the rules 'house': it could be any of hound, wolf"):
        under_rules(old.entities["wolf"].updated(name="Rex"), old, new)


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
        under_rules(entity, STANDARD, STANDARD.updated(**change))


def test_an_entity_from_an_older_catalogue_still_finds_its_stat_line():
    saved = STANDARD.entities["scientist"].updated(name="Ada", origin="published")
    new = STANDARD.updated(entities={"scientist": {"max_hit_points": 3}, "trooper": {"max_hit_points": 7}})
    assert under_rules(saved, STANDARD, new).hit_points == 3
