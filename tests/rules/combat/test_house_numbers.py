"""Each number and table of a ruleset reaches the rule that it belongs to."""

import pytest
from rules.combat.kit import (
    BODY,
    ED,
    EQUIPMENT,
    JEEP,
    LIMB,
    POST,
    TROOPER,
    armed,
    listed,
    refused,
    rolled,
    told,
    varan,
    wounded,
)

import neotroops as nt

house = nt.STANDARD.updated
E = nt.Explosion


def plan(rules, attacker, weapon, defender=POST, distance=1, **options):
    return nt.plan_attack(attacker, weapon, defender, distance=distance, rules=rules, **options)


def test_named_targets():
    rules = house(tests={"targets": {"hard": 2}})
    assert rolled([2], nt.successes, target="hard", rules=rules) == 1
    assert rolled([2], nt.roll_test, target="hard", rules=rules).successes == 1


def test_target_values():
    numbers = {"lowest_target": 1, "target_steps": [1, 2, 3], "undodged_target": 2, "cloaked_target": 5, "parry": 2}
    rules, quick = house(attributes=numbers), nt.Entity("Quick", agility=3)
    cases = [(POST, {}), (quick, {}), (quick, {"defender_running": True}), (varan(), {}), (POST, {"parrying": True})]
    assert [plan(rules, TROOPER, "grenade", it, **options).target for it, options in cases] == [1, 4, 2, 5, 3]
    assert varan(rules=rules).target_value == 5


def test_wounds():
    numbers = {"useless_at": 1, "useless_arm": -5, "useless_legs_agility": -3, "head_wound": -2, "damaged_sensors": -4}
    rules = house(attributes=numbers | {"drive_moves": [0.8, 0.4, 0.2]})
    it = varan("rail gun", rules=rules).with_condition(left_arm_wounds=1, leg_wounds=1, head_wounds=1)
    it = it.with_condition(damaged_systems=["sensors"])
    assert (it.agility, it.sensors, it.move) == (-3, -4, 0)
    expected = {"ranged": 2, "damage to sensors": -6, "useless left arm": -5}
    assert listed(plan(rules, it, "rail gun").modifiers) == expected
    assert [rules.entities["jeep"].with_condition(drive_hits=hits).move for hits in (1, 2, 3, 4)] == [40, 20, 10, 10]


def test_movement():
    numbers = {"wall_run": 0.2, "jump_length_per_height": 4, "running_jump": 6, "standing_jump": 0.25}
    rules = house(movement=numbers | {"feats": {"wall running": 0}})
    assert nt.athletics(TROOPER, start="running", rules=rules) == nt.Athletics(8, 2, 2, ("wall running",))
    assert nt.athletics(TROOPER, start="standing", rules=rules).jump_length == 0.5


def test_attack_modifiers_and_ranges():
    numbers = {"aimed": 3, "superior_position": 4, "inferior_position": -4, "switching": -5, "reloading": -6}
    numbers |= {"long_range_per_shot": -2, "long_range": 3, "extreme_range": 5, "extreme_range_modifier": -7}
    rules = house(attacks=numbers | {"melee_reach": 4, "most_cover": 3})

    def values(distance, **options):
        return [part.value for part in plan(rules, TROOPER, "assault rifle", distance=distance, **options).modifiers]

    assert values(150, aimed=True, position="superior", switching=True, reloading=True) == [3, -2, 4, -5, -6]
    assert (values(150, position="inferior"), values(250, aimed=True)) == ([-6, -4], [-7])
    assert nt.can_attack(armed("unarmed"), "unarmed", POST, distance=4, rules=rules)
    assert rolled([1, 1, 1, 4], nt.armor_save, nt.Hit(), cover=3, rules=rules).saved == 1
    assert plan(house(attacks={"long_range": 5}), TROOPER, "assault rifle", distance=250, aimed=True).modifier == 0


def test_rapid_fire_and_scatter():
    numbers = {"rapid_die": 8, "rapid_average": 5, "spot_target": 6, "scatter_die": 10, "scatter_directions": 4}
    rules, gunner = house(attacks=numbers), armed("chain gun")
    assert len(rolled([4, 8], nt.fire, plan(rules, gunner, "chain gun", shots=1, dense=True)).hits) == 8
    assert len(rolled([4], nt.fire, plan(rules, gunner, "chain gun", shots=1, dense=True, average=True)).hits) == 5
    (impact,) = rolled([5, 10], nt.fire, plan(rules, TROOPER, "grenade", None)).impacts
    assert rolled([2], nt.scatter, impact, rules=rules) == (0, 10)
    refused(
        nt.InvalidValueError, "die 1 of the script is 5", nt.scatter, impact, rules=rules, dice=nt.ScriptedDice([5])
    )


def test_dodging():
    rules = house(dodge={"target": 3, "range_step": 10, "projectile_speed": 5})
    shot = plan(rules, armed("law"), "law", TROOPER, 20)
    assert (listed(shot.dodge), shot.flight_turns) == ({"range": 2}, 3)
    assert rolled([4, 1, 1, 3, 1], nt.fire, shot).hits == ()


def test_clouds():
    numbers = {"cloud_power": 2, "near_share": 0.25, "shaped_share": 0.25, "wide_cloud": 3, "tight_space": 3}
    rules = house(blasts=numbers | {"thrown_under": 600})
    assert E(5, 8).cloud_hit_at(0, rules=rules) == nt.Hit(2, 2)
    assert E(5, 8).cloud_hit_at(0, tight=True, rules=rules) == nt.Hit(2, 6)
    assert E(5, 8, "shaped").cloud_hit_at(1.5, rules=rules) is None
    assert E(4, 2, kind="flame").danger_radius_under(rules) == 3
    assert rolled([2], nt.take_blast, POST, E(4, 4, "shrapnel"), distance=5, rules=rules) == nt.Aftermath(POST, (), 1)
    assert rolled([1, 1, 2], nt.attack, TROOPER, "grenade", POST, distance=5, rules=rules).defender == POST
    group = rolled([4, *[5] * 4, 2], nt.attack_group, TROOPER, "grenade", [POST] * 2, distance=5, rules=rules)
    assert group.defenders == (POST, POST)


def test_stray_shrapnel():
    rules = house(blasts={"shrapnel_reach": 9, "stray_target": 2, "stray_power": 6, "stray_damage": 3})
    after = rolled([2, 5, 5, 5], nt.take_blast, POST, E(4, 2, "shrapnel"), distance=18, rules=rules)
    assert after.entity.hit_points == 97


def test_fire():
    rules = house(
        fire={"ignites_on": 2, "power": 6, "damage": 2, "helper": 2, "extinguisher": 3},
        tables={"burning": {"1": "goes out", "2-6": "burns"}},
    )
    assert rolled([6, 2], nt.take_hit, POST, nt.Hit(kind="flame"), rules=rules).entity.condition.burning
    alight = POST.with_condition(burning=True)
    assert (
        rolled([*[6] * 6, 5, 5], nt.end_turn, alight, helpers=1, extinguishers=1, rules=rules).entity.hit_points == 98
    )


def test_damage():
    rules = house(
        damage={"severs_on": 2, "wreck_explodes_on": 1, "wreck_power": 6, "wreck_damage": 5, "super_safe": -2}
    )
    assert wounded(varan(), [LIMB] * 2, 1, 2, rules=rules).entity.condition.severed == ("left arm",)
    assert wounded(JEEP, [6], 1, rules=rules).explosions == (E(6, 10),)
    assert wounded(varan("nailer"), [EQUIPMENT], 1, 6, 6, 1, rules=rules).explosions == ()


def test_drugs():
    rules = house(healing={"drug_target": 5, "drug_per_dose": -2, "drug_hit_points": 3})
    weak = varan().with_condition(hit_points=1, doses=1)
    assert rolled([5, 5, 5], nt.use_drugs, weak, rules=rules).hit_points == 4
    assert not wounded(weak, [BODY], 6, 6, 4, rules=rules).entity.alive


def test_signatures():
    names = ["projectile", "heat", "energy", "explosion", "idle"]
    levels = {name: nt.Signature(level, level, level) for level, name in zip([5, 6, 7, 8, 2], names, strict=True)}
    rules = house(signatures=levels | {"loud_rate_of_fire": 2, "loudest": 6, "spotting_target": 2})
    weapons = ["blaster", "smg", "flamer", "rail gun", "rocket pack"]
    assert [nt.signature(armed(name), name, rules=rules).noise for name in weapons] == [5, 6, 6, 7, 8]
    assert rolled([1, 1, 1, 2], nt.spot, TROOPER, varan("rail gun"), rules=rules)
    rules = house(signatures={"telling": 1, "heat_turns": 5})
    assert rolled([1, 1, 6], nt.spot, TROOPER, varan(), emitting=nt.Signature(1, 0, 1), rules=rules)
    fired = rolled([1, 1], nt.attack, armed("flamer"), "flamer", POST, distance=5, rules=rules).attacker
    assert (fired.condition.cooling, nt.signature(fired, rules=rules).heat) == (15, 3)
    assert nt.Explosion(4, 2).cloud_hit_at(0, tight=True, rules=house(blasts={"tight_space": 1})) == nt.Hit(4, 1)


def test_tables():
    tables = {
        "varan_damage": {"1-3": "limb", "4-5": "electronics", "6": "equipment"},
        "vehicle_damage": {"1-6": "core"},
        "limb": {"1-6": "legs"},
        "electronics": {"1-6": "mapper"},
        "equipment_location": {"1-6": "slot 2"},
        "equipment_effect": {"1-5": "none", "6": "malfunction"},
    }
    rules = house(tables=tables)
    it = varan("flamer", "chain gun", rules=rules)
    after = wounded(it, [1, 4, 6], 1, 1, 5, 1, rules=rules).entity
    assert after == it.with_condition(hit_points=4, leg_wounds=1, damaged_systems=["mapper"])
    assert not nt.can_attack(wounded(it, [6], 1, 6, rules=rules).entity, "chain gun", POST, distance=1, rules=rules)
    assert wounded(ED, [1], rules=rules).entity.hit_points == 2


def test_a_new_effect_on_a_table_of_an_entitys_own():
    effects = {
        "stagger": {"agility": -1, "sensors": -2, "attacks": -3, "move": -4},
        "flare": {"ignites": True, "electronics": 1},
        "stun": {"disables": True},
    }
    rules = house(
        effects=effects,
        tables={"beast": {"1-2": "stagger", "3": "flare", "4": "stun", "5-6": "body"}},
        entities={"beast": {"max_hit_points": 9, "damage_table": "beast"}},
    )
    beast = rules.entities["beast"]
    after = wounded(wounded(beast, [1], rules=rules).entity, [1, 5], rules=rules).entity
    assert (after.agility, after.sensors, after.melee, after.move, after.hit_points) == (-2, -4, -8, 2, 8)
    assert after.can_act
    assert wounded(beast, [3], rules=rules).entity == beast.with_condition(burning=True, just_ignited=True)
    assert wounded(beast, [4], rules=rules).entity == beast.with_condition(disabled=True)
    assert told([1, 1], nt.take_hit, beast, nt.Hit(), rules=rules)[2] == "[change] beast has its agility changed by -1"


def test_an_unknown_damage_table_is_refused_before_the_dice():
    beast = POST.updated(damage_table="beats")
    message = "unknown damage table 'limb' (choose from: varan_damage, vehicle_damage)"
    refused(nt.UnknownNameError, message, nt.take_hit, POST.updated(damage_table="limb"), nt.Hit())
    refused(nt.UnknownNameError, "unknown damage table 'beats'", nt.take_blast, beast, E(4, 4), distance=1)
    refused(nt.UnknownNameError, "unknown damage table 'beats'", nt.end_turn, beast)
    refused(nt.UnknownNameError, "unknown damage table 'beats'", nt.attack, TROOPER, "grenade", beast, distance=5)


CALLS = {
    "attacker": lambda it, **more: nt.attack(it, "rail gun", POST, distance=5, **more),
    "defender": lambda it, **more: nt.attack(TROOPER, "grenade", it, distance=5, **more),
    "group": lambda it, **more: nt.attack_group(TROOPER, "grenade", [POST, it], distance=5, **more),
    "volley": lambda it, **more: nt.volley(it, ["rail gun"], POST, distance=5, **more),
    "hit": lambda it, **more: nt.take_hit(it, nt.Hit(), **more),
    "blast": lambda it, **more: nt.take_blast(it, E(4, 4), distance=1, **more),
    "drugs": nt.use_drugs,
    "turn": nt.end_turn,
    "observer": lambda it, **more: nt.spot(it, POST, **more),
    "spotted": lambda it, **more: nt.spot(POST, it, **more),
}


@pytest.mark.parametrize("call", CALLS)
def test_house_rules_cannot_be_left_out(call):
    rules = house(fire={"power": 5})
    it = varan("rail gun", rules=rules)
    refused(nt.InvalidValueError, "A1 was built under the rules 'house'", CALLS[call], it)
    assert CALLS[call](it, dice=nt.Dice(1), rules=rules) is not None


def test_a_fiercer_fire_burns_one_limb():
    rules, alight = house(fire={"damage": 2}), varan().with_condition(burning=True)
    after = rolled([3, 3, *[1, 1, 1], LIMB, LIMB, 1, 6], nt.end_turn, alight, rules=rules).entity
    assert after.condition.severed == ("left arm",)


def test_scatter_is_rounded_and_has_no_negative_zero():
    rules, miss = house(attacks={"scatter_directions": 8}), nt.Impact(E(4, 4), 1)
    places = [rolled([face], nt.scatter, miss, rules=rules) for face in (2, 7)]
    assert repr(places) == "[(0.707107, 0.707107), (0.0, -1.0)]"
