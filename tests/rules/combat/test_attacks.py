"""Rolled attacks: ammo, rapid fire, explosives, groups and volleys."""

import math

from rules.combat.kit import (
    ED,
    ENTITIES,
    POST,
    TROOPER,
    WEAPONS,
    armed,
    listed,
    refused,
    rolled,
    state,
    told,
    varan,
    with_item,
)

import neotroops as nt

HE, FRAG = nt.Explosion(5, 4), nt.Explosion(4, 4, "shrapnel")


def shot(faces, attacker, weapon, defender=POST, distance=1, **options):
    return rolled(faces, nt.fire, nt.plan_attack(attacker, weapon, defender, distance=distance, **options))


def test_an_attack_is_a_test_and_then_a_save_for_each_hit():
    guard = armed("assault cannon", sensors=1)
    result = rolled([4, 3, 6, 1, 5, 1, 2, 2], nt.attack, guard, "assault cannon", POST, distance=30)
    assert result.hits == (nt.Hit(5, 2),) * 2
    assert (result.defender.hit_points, result.attacker.ammo("assault cannon")) == (97, 9)
    assert result.explosions == result.impacts == ()


def test_cover_counts_once():
    assert told([4, 2, 1], nt.attack, armed("blaster"), "blaster", POST, distance=7.5, cover=1) == [
        "[attack] Guard attacks Post with the Blaster at 7.5 m",
        "Guard rolls 1d6 for the attack against 4: 4 -> 1 success",
        "Post rolls 2d6 for an armor save of a 3/1 hit against 3 (+1 cover): 2 1, keeps 2 -> 0 successes",
        "[hit points] Post loses 1 hit point (99 left)",
    ]


def test_a_gun_spends_a_turn_of_fire_whatever_its_rate():
    assert shot([1] * 3, armed("smg"), "smg").attacker.ammo("smg") == 4
    assert shot([1], armed("smg"), "smg", shots=1).attacker.ammo("smg") == 4
    assert shot([1], armed("blaster"), "blaster").attacker == armed("blaster")
    assert armed("blaster").ammo("blaster") is None


def test_an_empty_gun_takes_a_spare_load():
    it = with_item(varan("rail gun", "rail gun ammo", "rail gun ammo"), "Rail Gun", ammo=0)
    after = shot([1] * 3, it, "rail gun").attacker
    assert [state(after, name).ammo for name in ("Rail Gun", "Rail Gun ammo 1", "Rail Gun ammo 2")] == [9, 0, 10]
    assert (it.ammo("rail gun"), after.ammo("rail gun")) == (20, 19)
    last = shot([1] * 3, with_item(with_item(after, "Rail Gun", ammo=0), "Rail Gun ammo 2", ammo=3), "rail gun")
    assert last.attacker.ammo("rail gun") == 2


def test_anyone_else_reloads_at_a_penalty_and_not_from_a_damaged_load():
    it = armed("blaster").updated(items=[nt.Item(kind, WEAPONS["smg"]) for kind in ("weapon", "spare ammo")])
    assert nt.plan_attack(it, "smg", POST, distance=1).modifiers == ()
    it = with_item(it, "SMG", ammo=0)
    for shots in (None, 1):
        assert listed(nt.plan_attack(it, "smg", POST, distance=1, shots=shots).modifiers) == {"reloading": -2}
    spoiled = with_item(it, "SMG ammo", ready=0, damaged=[1])
    assert spoiled.ammo("smg") == 0
    assert not nt.can_attack(spoiled, "smg", POST, distance=1)


def test_a_launcher_reloads_only_when_it_fires_more_than_it_holds():
    gear = ["rocket pack", "frag rockets"]
    rules = nt.STANDARD.updated(entities={"gunner": {"weapons": gear}})
    it = with_item(rules.entities["gunner"], "HE Rocket", ready=2)
    plans = [nt.plan_attack(it, "rocket pack", POST, distance=1, shots=shots, rules=rules) for shots in (2, 3)]
    assert [listed(plan.modifiers) for plan in plans] == [{}, {"reloading": -2}]
    assert nt.plan_attack(it, "rocket pack", POST, distance=1, shots=2, switching=True, rules=rules).modifier == -1


def test_firing_charges_an_energy_weapon_for_the_turn_and_ends_regeneration():
    resting = varan("rail gun").with_condition(regenerating=True, rested=3)
    after = shot([1] * 3, resting, "rail gun").attacker
    assert (state(after, "Rail Gun").power, after.condition.regenerating, after.condition.rested) == (
        "charged",
        False,
        0,
    )
    assert state(rolled([], nt.end_turn, after).entity, "Rail Gun").power == "on"


def test_rapid_fire_makes_each_hit_d3_or_two():
    gunner = armed("chain gun")
    assert len(shot([4, 4, 1, 1, 3, 2], gunner, "chain gun", dense=True).hits) == 5
    assert len(shot([4, 4, 4, 1], gunner, "chain gun", dense=True, average=True).hits) == 6
    assert shot([1] * 4, gunner, "chain gun", dense=True).hits == ()


def test_a_burst_goes_round_the_group_before_anyone_takes_a_second():
    group = [POST.updated(name=name) for name in "ABC"]
    faces = [6, 6, 1, 1, 3, 1, *[1, 1], *[1], *[4]]
    result = rolled(faces, nt.attack_group, armed("chain gun"), "chain gun", group, distance=9, dense=True)
    assert [each.hit_points for each in result.defenders] == [98, 99, 100]
    assert (len(result.hits), result.explosions, result.attacker.ammo("chain gun")) == (4, ((), (), ()), 9)
    assert told(faces, nt.attack_group, armed("chain gun"), "chain gun", group, distance=9, dense=True)[2] == (
        "Guard rolls 2d3 for rapid fire: 3 1 -> 4"
    )


def test_an_explosive_strikes_one_of_a_group_and_its_cloud_the_rest():
    def losses(faces, **options):
        result = rolled(faces, nt.attack_group, TROOPER, "he grenade", [POST] * 2, distance=9, **options)
        assert [impact.explosion for impact in result.impacts] == [HE]
        return [100 - each.hit_points for each in result.defenders]

    # The cloud of a 5/4 is 4/3 at the centre, 4/2 at 1 m and 4/1 at 2 m.
    assert losses([4] + [1] * 6) == [4, 2]
    assert losses([4] + [1] * 7, spacing=0) == [4, 3]
    assert losses([4] + [1] * 4, spacing=3) == [4, 0]
    assert losses([4] + [1] * 8, cover=1) == [4, 2]
    assert losses([3, 2, 1, 1]) == [1, 1]


def test_each_rocket_of_a_salvo_at_a_group_finds_its_own_target():
    # The first takes two as one 5/6, and the 5/4's cloud at 1 m (2). The second takes a 5/4, and the 5/6's cloud (3).
    faces = [4, 4, 4] + [1] * (6 + 2) + [1] * (4 + 3)
    result = rolled(faces, nt.attack_group, armed("rocket pack"), "rocket pack", [POST] * 2, distance=9, shots=3)
    assert [each.hit_points for each in result.defenders] == [92, 93]
    assert result.hits == (nt.Hit(5, 6), nt.Hit(5, 4))
    assert result.impacts == (nt.Impact(nt.Explosion(5, 6)), nt.Impact(HE))


def test_four_rockets_on_one_target_are_one_explosion():
    # 4 + 4/2 + 4/3 + 4/4 is 8 and a third.
    gunner = armed("rocket pack")
    fired = shot([4] * 4, gunner, "rocket pack", POST, distance=9)
    assert (fired.hits, fired.impacts) == ((nt.Hit(5, 8),), (nt.Impact(HE),) * 4)
    result = rolled([4] * 4 + [1] * 8, nt.attack, gunner, "rocket pack", POST, distance=9)
    assert (result.defender.hit_points, result.hits, result.impacts) == (
        92,
        fired.hits,
        (nt.Impact(nt.Explosion(5, 8)),),
    )


def test_electric_warheads_of_a_salvo_stay_apart():
    it = varan(nt.Gear("rocket pack", warheads=["emp", "emp", "he", "he"]))
    emp = nt.Hit(4, 1, "electric")
    assert shot([6] * 6, it, "rocket pack", POST, distance=9).hits == (nt.Hit(5, 6), emp, emp)


def test_the_rockets_of_both_arms_add_up():
    # Two from each arm hit: 5/8. The one shot left over of each goes 6 m wide, out of reach.
    faces = [4, 4, 1, 1, 6] * 2 + [1] * 8
    result = rolled(faces, nt.volley, ED, ["rocket pack"] * 2, POST, distance=9, shots=3)
    assert (result.defender.hit_points, result.hits) == (92, (nt.Hit(5, 8),))
    assert result.impacts == (nt.Impact(nt.Explosion(5, 8)), nt.Impact(HE, 6), nt.Impact(HE, 6))


def test_a_miss_is_worse_in_a_tight_space():
    # An Inferno grenade's cloud is 4/1 throughout, or 4/2 within a metre if it is tight. It does not ignite here.
    thrower = varan("inferno grenades")
    for tight, saves in ((False, [1]), (True, [1, 1])):
        result = rolled([1, 1, 1, 1, *saves, 1], nt.attack, thrower, "grenade", POST, distance=9, tight=tight)
        assert result.defender.hit_points == 100 - len(saves)


def test_a_salvo_is_dodged_rocket_by_rocket_and_the_rest_scatter():
    it = varan(nt.Gear("rocket pack", warheads=["he", "he", "frag", "frag"]))
    faces = [*[6, 6, 6, 1, 1, 1], *[6, 1, 1, 1], *[5, 3]]
    result = shot(faces, it, "rocket pack", TROOPER, distance=50)
    assert result.hits == (nt.Hit(5, 6),)
    assert result.impacts == (nt.Impact(HE), nt.Impact(HE), nt.Impact(FRAG, 3), nt.Impact(FRAG, 5))
    assert result.attacker.ammo("rocket pack") == 0
    assert told(faces, nt.fire, nt.plan_attack(it, "rocket pack", TROOPER, distance=50))[1:] == [
        "A1 rolls 6d6 for the attack against 4 (+2 ranged): 6 6 6 1 1 1, keeps 6 6 6 1 -> 3 successes",
        "Trooper rolls 4d6 for a dodge against 6 (+1 range): 6 1 1 1, keeps 6 1 1 -> 1 success",
        "A1 rolls 2d6 for metres of scatter: 5 3 -> 5, 3",
        "[scatter] A1 misses by 3 m with a 4/4 shrapnel explosion",
        "[scatter] A1 misses by 5 m with a 4/4 shrapnel explosion",
    ]


def test_a_near_miss_catches_the_defender_in_the_cloud():
    result = rolled([3, 1, 1, 1], nt.attack, TROOPER, "he grenade", POST, distance=9)
    assert (result.hits, result.impacts, result.defender.hit_points) == ((), (nt.Impact(HE, 1),), 98)
    assert rolled([3, 3], nt.attack, TROOPER, "he grenade", POST, distance=9).defender == POST
    assert rolled([4, 1, 1, 1, 1], nt.attack, TROOPER, "he grenade", POST, distance=9).defender.hit_points == 96


def test_what_an_attack_sets_off_is_reported():
    wreck, truck = (nt.Explosion(4, 2),), nt.Entity("Truck", kind="vehicle", move=0)
    assert rolled([4, 1, 3, 5], nt.attack, armed("blaster"), "blaster", truck, distance=9).explosions == wreck
    assert rolled([3, 2, 1, 3, 5], nt.attack, TROOPER, "he grenade", truck, distance=9).explosions == wreck
    group = rolled([4, 1, 3, 5], nt.attack_group, armed("blaster"), "blaster", [truck, POST], distance=9)
    assert group.explosions == (wreck, ())
    volley = rolled([*[6, 1], *[1, 1], 1, 3, 5], nt.volley, ED, ["chain gun"] * 2, truck, distance=9, shots=1)
    assert volley.explosions == wreck


def test_a_throw_at_a_spot_needs_four_and_strikes_nobody():
    assert shot([4], TROOPER, "frag grenade", None).impacts == (nt.Impact(FRAG, 0),)
    assert shot([4], TROOPER, "frag grenade", None).hits == ()
    assert shot([3, 6], TROOPER, "frag grenade", None).impacts == (nt.Impact(FRAG, 6),)
    assert told([4], nt.fire, nt.plan_attack(TROOPER, "grenade", None, distance=5))[0] == (
        "[attack] Trooper attacks a spot with the Grenade at 5 m"
    )


def test_scatter_goes_in_one_of_six_directions():
    far = round(math.sqrt(3), 6)
    places = [rolled([face], nt.scatter, nt.Impact(HE, 2)) for face in range(1, 7)]
    assert repr(places) == repr([(2.0, 0.0), (1.0, far), (-1.0, far), (-2.0, 0.0), (-1.0, -far), (1.0, -far)])
    assert rolled([], nt.scatter, nt.Impact(HE)) == (0, 0)
    assert told([2], nt.scatter, nt.Impact(HE, 1)) == ["Rolled 1d6 for the direction of scatter: 2"]


def test_warheads_are_chosen_by_name_or_used_in_order():
    assert shot([4], TROOPER, "grenade").hits == (nt.Hit(5, 4),)
    for weapon, options in [("EMP grenade", {}), ("grenade", {"warhead": "emp"}), ("emp grenade", {"warhead": "emp"})]:
        result = shot([4], TROOPER, weapon, **options)
        assert result.hits == (nt.Hit(4, 1, "electric"),)
        assert (result.attacker.ammo("grenade"), result.attacker.ammo("emp grenade")) == (2, 0)
    assert nt.can_attack(result.attacker, "emp grenade", POST, distance=1).reason == (
        "Trooper's Grenade is out of ammo: no usable EMP grenades are left"
    )
    assert nt.can_attack(varan(tools=["grenade launcher"]), "grenade launcher", POST, distance=1).reason == (
        "A1's Grenade Launcher is out of ammo: no usable grenades are left"
    )


def test_a_grenade_launcher_fires_the_grenades_carried():
    it = varan("frag grenades", tools=["grenade launcher"])
    result = shot([1, 1, 4], it, "grenade launcher", distance=30)
    assert (result.impacts, result.attacker.ammo("grenade")) == ((nt.Impact(FRAG),), 3)


def test_a_one_use_rocket_is_gone_and_the_next_is_taken():
    it = ENTITIES["heavy copter"]
    for left in (3, 2, 1, 0):
        it = shot([6, 6, 6], it, "maw").attacker
        assert it.ammo("maw") == left
    assert not nt.can_attack(it, "maw", POST, distance=1)
    twin = armed(WEAPONS["law"].updated(rate_of_fire=2))
    assert nt.plan_attack(twin, "law", POST, distance=1).shots == 1


def test_the_ed_uses_both_arms_at_once():
    faces = [*[4, 1], *[1, 5], *[1], *[1, 1, 1, 1]]
    result = rolled(faces, nt.volley, ED, ["chain gun", "he rocket pack"], POST, distance=9, shots=1)
    assert (result.hits, result.impacts) == ((nt.Hit(4, 1), nt.Hit(5, 4)), (nt.Impact(HE),))
    assert result.defender.hit_points == 95
    names = ("left chain gun", "right chain gun", "left rocket pack", "right rocket pack")
    assert [result.attacker.ammo(name) for name in names] == [9, 10, 4, 3]
    smashed = rolled([4, 1, 4, 1, *[1] * 8], nt.volley, ED, ["smash", "smash"], POST, distance=2)
    assert smashed.defender.hit_points == 92


def test_one_weapon_an_arm():
    def refuses(message, attacker, weapons):
        refused(nt.IllegalActionError, message, nt.volley, attacker, weapons, POST, distance=1)

    refuses("ED cannot add its left Smash: it uses each weapon once, and one", ED, ["left chain gun", "left smash"])
    refuses("ED can use 2 weapons a turn, not 3", ED, ["chain gun"] * 3)
    refuses("Tank can use 1 weapon a turn, not 2", ENTITIES["tank"], ["chain gun", "tank cannon"])
    refuses("Guard cannot add its SMG", armed("smg", weapons_per_turn=2), ["smg", "smg"])
    refuses("ED's right Chain Gun is out of ammo", with_item(ED, "right Chain Gun", ammo=0), ["chain gun"] * 2)


def test_a_volley_passes_over_spent_twins():
    it = with_item(armed(*["law"] * 4, weapons_per_turn=3), "LAW 1", ready=0)
    assert rolled([1, 6] * 3, nt.volley, it, ["law"] * 3, POST, distance=9).attacker.ammo("law") == 0


def test_a_volley_keeps_to_the_warhead_named():
    rules = nt.STANDARD.updated(entities={"bot": {"weapons_per_turn": 2, "weapons": ["smg", "rocker", "frag rockets"]}})
    bot = rules.entities["bot"]
    after = nt.volley(bot, ["smg", "frag rocker"], bot, distance=9, dice=nt.Dice(1), rules=rules).attacker
    assert (after.ammo("he rocker"), after.ammo("frag rocker")) == (6, 2)


def test_the_killed_still_fire_if_their_attack_was_planned():
    plans = [nt.plan_attack(TROOPER, "assault rifle", TROOPER, distance=9, shots=1)] * 2
    shots = [rolled([6], nt.fire, plan) for plan in plans]
    assert [
        rolled([1], nt.take_hits, mine.attacker, theirs.hits).entity.alive for mine, theirs in (shots, shots[::-1])
    ] == [False] * 2


def test_an_attack_takes_the_callers_own_modifiers():
    rules = nt.STANDARD.updated(attacks={"aimed": 3})
    options = {"distance": 9, "aimed": True, "modifiers": {"smoke": -2}, "rules": rules}
    assert rolled([1, 4, 1], nt.attack, armed("blaster"), "blaster", POST, **options).defender.hit_points == 99


def test_a_gun_takes_no_more_from_a_spare_load_than_it_holds():
    drum = nt.Item("spare ammo", WEAPONS["smg"].updated(ammo=12))
    it = with_item(nt.Entity("Guard", items=[nt.Item("weapon", WEAPONS["smg"]), drum]), "SMG", ammo=0)
    after = shot([1] * 5, it, "smg").attacker
    assert (state(after, "SMG").ammo, state(after, "SMG ammo").ammo) == (4, 7)
