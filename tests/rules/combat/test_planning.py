"""An attack before the dice: range, modifiers and who may dodge."""

import pytest
from rules.combat.kit import ED, ENTITIES, POST, TROOPER, WEAPONS, armed, listed, varan, with_item

import neotroops as nt
from neotroops.rules.combat.ammo import has_extinguisher, shares
from neotroops.rules.combat.planning import plan as plan_readied
from neotroops.rules.combat.planning import ready_attack
from neotroops.rules.combat.situation import Situation

RIFLEMAN = armed("assault rifle")


def modifiers(attacker, weapon, defender=POST, distance=1, **options):
    return listed(nt.plan_attack(attacker, weapon, defender, distance=distance, **options).modifiers)


@pytest.mark.parametrize(
    ("distance", "options", "shots", "expected"),
    [
        (0, {}, 3, {}),
        (50, {}, 3, {}),
        (50.1, {}, 3, {"long range": -3}),
        (100, {"shots": 2}, 2, {"long range": -2}),
        (50, {"aimed": True}, 1, {"aimed": 1}),
        (100, {"aimed": True, "shots": 1}, 1, {"aimed": 1, "long range": -1}),
        (100.1, {"aimed": True}, 1, {"extreme range": -2}),
        (200, {"aimed": True}, 1, {"extreme range": -2}),
        (5, {"position": "superior"}, 3, {"superior position": 1}),
        (5, {"position": "Inferior"}, 3, {"inferior position": -1}),
        (5, {"position": "even"}, 3, {}),
        (5, {"switching": True}, 3, {"switching weapon": -1}),
        (5, {"reloading": True}, 3, {"reloading": -2}),
        (60, {"shots": 1, "modifiers": {"smoke": -1, "calm": 0}}, 1, {"long range": -1, "smoke": -1}),
    ],
)
def test_modifiers(distance, options, shots, expected):
    plan = nt.plan_attack(RIFLEMAN, "assault rifle", POST, distance=distance, **options)
    assert (plan.shots, listed(plan.modifiers), plan.modifier) == (shots, expected, sum(expected.values()))


def test_modifiers_pile_up_and_the_plan_prints_them():
    sniper = armed("assault rifle", sensors=2)
    options = {"aimed": True, "position": "superior", "switching": True, "modifiers": {"smoke": -1}}
    assert str(nt.plan_attack(sniper, "assault rifle", POST, distance=80, **options)) == (
        "Guard's Assault Rifle on Post at 80 m: ROF 1 at +1 "
        "(+2 ranged, +1 aimed, -1 long range, +1 superior position, -1 switching weapon, -1 smoke) against 4"
    )
    assert str(nt.plan_attack(TROOPER, "grenade", None, distance=7.5)) == (
        "Trooper's Grenade on a spot at 7.5 m: ROF 1 at +0 against 4"
    )


@pytest.mark.parametrize(
    ("weapon", "aimed", "reach", "reason"),
    [
        ("assault rifle", False, 100, "the Assault Rifle reaches 100 m, or 200 m with one aimed shot"),
        ("assault rifle", True, 200, "the Assault Rifle reaches 100 m, or 200 m with one aimed shot"),
        ("nailer", False, 30, "the Nailer reaches 30 m"),
        ("nailer", True, 30, "the Nailer reaches 30 m"),
        ("unarmed", False, 2, "the Unarmed reaches 2 m"),
    ],
)
def test_reach(weapon, aimed, reach, reason):
    def verdict(distance):
        return nt.can_attack(armed(weapon), weapon, POST, distance=distance, aimed=aimed)

    assert verdict(reach) == nt.Verdict(True, "")
    assert verdict(reach + 0.5) == nt.Verdict(False, f"{reach + 0.5} m is out of range: {reason}")
    assert verdict(reach) and not verdict(reach + 0.5)


def test_a_varan_is_superior_in_melee_unless_against_a_varan():
    it = varan("rail gun", "charges")
    assert modifiers(it, "improvised attack") == {"melee": 3, "superior position": 1}
    assert modifiers(it, "improvised attack", it) == modifiers(it, "charge", None) == {"melee": 3}
    assert modifiers(it, "improvised attack", position="even") == {"melee": 3}
    assert modifiers(it, "rail gun") == {"ranged": 2}
    assert modifiers(armed("unarmed"), "unarmed") == {}


def test_a_varans_slots_switch_and_reload_freely_but_its_tools_do_not():
    it, busy = varan("rail gun", "law", "grenades", tools=["needler"]), {"switching": True, "reloading": True}
    assert modifiers(it, "rail gun", **busy) == modifiers(it, "law", **busy) == {"ranged": 2}
    assert modifiers(it, "grenade", **busy) == {"thrown": 2}
    assert modifiers(it, "needler", **busy) == {"ranged": 2, "switching weapon": -1, "reloading": -2}
    assert modifiers(armed("rail gun"), "rail gun", **busy) == {"switching weapon": -1, "reloading": -2}


def test_cover_is_for_the_save_alone_and_not_in_melee():
    plan = nt.plan_attack(RIFLEMAN, "assault rifle", POST, distance=5, cover=2)
    assert (plan.cover, plan.modifiers, plan.target) == (2, (), 4)
    assert nt.plan_attack(armed("unarmed"), "unarmed", POST, distance=1, cover=2).cover == 0


@pytest.mark.parametrize(
    ("weapon", "defender", "options", "rapid"),
    [
        ("chain gun", TROOPER, {}, "no"),
        ("chain gun", TROOPER, {"average": True}, "no"),
        ("chain gun", TROOPER, {"dense": True}, "rolled"),
        ("chain gun", TROOPER, {"dense": True, "average": True}, "average"),
        ("chain gun", ED, {"dense": True}, "no"),
        ("assault rifle", TROOPER, {"dense": True}, "no"),
        ("power blades", TROOPER, {"dense": True}, "no"),
        ("power blades", TROOPER, {"dense": True, "outclassed": True}, "rolled"),
    ],
)
def test_when_rapid_fire_counts(weapon, defender, options, rapid):
    assert nt.plan_attack(armed(weapon), weapon, [TROOPER, defender], distance=1, **options).rapid == rapid


def test_a_burst_is_against_the_first_of_the_hardest_targets():
    quick, also = nt.Entity("Quick", agility=2), nt.Entity("Also", agility=3)
    plan = nt.plan_attack(RIFLEMAN, "assault rifle", (ED, quick, also, TROOPER), distance=5)
    assert (plan.target, plan.defender) == (5, quick)
    barn = nt.Entity("Barn", target=1)
    assert nt.plan_attack(RIFLEMAN, "assault rifle", barn, distance=5).defender == barn


def dodge(defender, distance=10, weapon="missile launcher", **options):
    found = nt.plan_attack(armed(weapon), weapon, defender, distance=distance, **options).dodge
    return found if found is None else listed(found)


def test_a_dodge_uses_the_lower_of_agility_and_sensors_and_each_full_fifty_metres():
    assert dodge(nt.Entity("It", agility=3, sensors=1), 49.9) == {"reflexes": 1}
    assert dodge(nt.Entity("It", agility=-1, sensors=1), 50) == {"reflexes": -1, "range": 1}
    assert dodge(TROOPER, 149) == {"range": 2}
    assert dodge(TROOPER) == {}


def test_who_cannot_dodge():
    assert dodge(POST) is dodge(None) is dodge(TROOPER, weapon="rail gun") is None
    assert dodge(TROOPER, can_react=False) is dodge(TROOPER, defender_running=True) is None
    assert dodge(TROOPER.with_condition(burning=True)) is dodge(ED.with_condition(drive_hits=2)) is None


def test_tracking_cancels_the_dodge_of_a_large_or_uncloaked_target():
    assert dodge(TROOPER, tracked=True) is dodge(ENTITIES["stealth copter"], tracked=True) is None
    for hidden in (varan(), None):
        verdict = nt.can_attack(armed("missile launcher"), "missile launcher", hidden, distance=9, tracked=True)
        assert verdict.reason == "tracking needs an easily distinguished target: large, or not cloaked"


@pytest.mark.parametrize(("distance", "turns"), [(0, 0), (200, 0), (201, 1), (400, 1), (401, 2)])
def test_a_slow_projectile_covers_two_hundred_metres_a_turn(distance, turns):
    it = armed("missile launcher", "tank cannon")
    assert nt.plan_attack(it, "missile launcher", POST, distance=distance).flight_turns == turns
    assert nt.plan_attack(it, "tank cannon", POST, distance=distance).flight_turns == 0


def test_a_weapon_is_named_in_any_spelling_or_given_whole():
    for weapon in ("Assault Rifle", "ASSAULT_rifle", "assault-rifle", WEAPONS["assault rifle"]):
        assert nt.plan_attack(TROOPER, weapon, POST, distance=5).weapon == WEAPONS["assault rifle"]


@pytest.mark.parametrize(
    ("attacker", "options", "reason"),
    [
        (RIFLEMAN, {"running": True}, "Guard cannot attack: it is at non-combat move"),
        (RIFLEMAN.with_condition(hit_points=0), {}, "Guard cannot attack: it is dead"),
        (RIFLEMAN.updated(kind="vehicle").with_condition(hit_points=0), {}, "Guard cannot attack: it is destroyed"),
        (RIFLEMAN.with_condition(disabled=True), {}, "Guard cannot attack: it is out of action"),
        (RIFLEMAN.with_condition(burning=True), {}, "Guard cannot attack: it is on fire"),
        (RIFLEMAN, {"aimed": True, "shots": 2}, "an aimed attack is 1 shot, not 2"),
        (RIFLEMAN, {"tracked": True}, "the Assault Rifle is not a tracking weapon"),
        (RIFLEMAN, {"warhead": "he"}, "Guard's Assault Rifle fires no warheads"),
        (with_item(RIFLEMAN, "Assault Rifle", ammo=0), {}, "Guard's Assault Rifle is out of ammo"),
        (with_item(RIFLEMAN, "Assault Rifle", ready=0), {}, "Guard's Assault Rifle is destroyed or used up"),
        (
            with_item(RIFLEMAN, "Assault Rifle", ready=0, malfunctioning=1),
            {},
            "Guard's Assault Rifle is malfunctioning, and needs a repair",
        ),
        (
            with_item(RIFLEMAN, "Assault Rifle", ready=0, damaged=[1]),
            {},
            "Guard's Assault Rifle is damaged, and needs a repair",
        ),
        (
            with_item(RIFLEMAN, "Assault Rifle", ready=0, beyond_repair=1),
            {},
            "Guard's Assault Rifle is damaged beyond field repair",
        ),
    ],
)
def test_a_forbidden_attack_says_why_and_uses_no_dice(attacker, options, reason):
    assert nt.can_attack(attacker, "assault rifle", POST, distance=5, **options) == nt.Verdict(False, reason)
    with pytest.raises(nt.IllegalActionError, match=reason):
        nt.attack(attacker, "assault rifle", POST, distance=5, dice=nt.ScriptedDice([]), **options)


def test_more_reasons():
    def why(attacker, weapon, defender=POST, **options):
        return nt.can_attack(attacker, weapon, defender, distance=1, **options).reason

    assert why(armed("unarmed"), "unarmed", aimed=True) == "the Unarmed is a melee weapon, and cannot be aimed"
    assert why(armed("grapple line"), "grapple line") == "Guard's Grapple Line is a tool that cannot attack"
    assert why(armed("smg"), "smg", None) == "the SMG needs a defender; only an explosive can be aimed at a spot"
    assert "did you mean 'SMG'" in why(armed("smg"), "smgg")
    short = with_item(armed("rocket pack"), "HE Rocket", ready=2)
    assert why(short, "rocket pack", shots=3) == "Guard's Rocket Pack has ammo for 2, not 3 shots"
    assert why(short, "rocket pack", shots=2) == ""
    empty = with_item(with_item(ED, "left Chain Gun", ammo=0), "right Chain Gun", ready=0)
    assert why(empty, "chain gun") == "ED's left Chain Gun is out of ammo"
    with pytest.raises(nt.UnknownNameError, match="unknown position 'high'"):
        why(RIFLEMAN, "assault rifle", position="high")
    assert why(RIFLEMAN, "assault rifle", position="superior") == ""


@pytest.mark.parametrize(
    ("severed", "usable"),
    [
        (["legs"], ["needler", "combat blade", "grenade", "charge", "chain gun", "law", "improvised attack"]),
        (["left arm"], ["combat blade", "grenade", "charge", "chain gun", "law", "improvised attack"]),
        (["right arm"], ["needler", "grenade", "charge", "chain gun", "law", "improvised attack"]),
        (["left arm", "right arm"], ["chain gun", "law", "improvised attack"]),
    ],
)
def test_a_severed_arm_takes_its_tool_and_a_throw_takes_an_arm(severed, usable):
    it = varan("chain gun", "law", "grenades", "charges", tools=["needler", "combat blade"])
    maimed = it.with_condition(severed=severed)
    assert {weapon.name.lower() for weapon in it.weapons if nt.can_attack(maimed, weapon, POST, distance=1)} == {
        *usable
    }


def test_what_a_missing_arm_is_refused_with():
    it = varan("grenades", tools=["combat blade", "combat blade"]).with_condition(severed=["left arm"])
    assert nt.can_attack(it, "combat blade", POST, distance=1)
    reason = nt.can_attack(it, "left combat blade", POST, distance=1).reason
    assert reason == "A1's left Combat Blade is lost with its left arm"
    armless = TROOPER.with_condition(severed=["left arm", "right arm"])
    reason = nt.can_attack(armless, "assault rifle", POST, distance=1).reason
    assert reason == "Trooper's Assault Rifle takes a hand, and both arms are severed"


def test_an_extinguisher_needs_its_arm_and_to_be_whole():
    it = varan(tools=["extinguisher"])
    others = [it.with_condition(severed=["left arm"]), with_item(it, "Extinguisher", ready=0), varan(tools=["needler"])]
    assert [has_extinguisher(each) for each in (it, *others)] == [True, False, False, False]


def test_a_shared_burst_pays_for_the_range_of_all_its_shots():
    it, rules = varan(nt.Gear("rocket pack", warheads=["he", "frag", "emp", "inferno"])), nt.STANDARD
    ready = ready_attack(it, "rocket pack", Situation(), rules)
    plans = [plan_readied(it, share, [POST], 60, Situation(), rules) for share in shares(ready, 3)]
    assert [(each.shots, listed(each.modifiers)["long range"]) for each in plans] == [(2, -4), (1, -4), (1, -4)]
    fired = [[impact.explosion.kind for impact in nt.fire(each, dice=nt.Dice(1)).impacts] for each in plans]
    assert fired == [["normal", "flame"], ["normal"], ["electric"]]
    assert [share.shots for share in shares(ready, 4)] == [1] * 4
    with pytest.raises(nt.IllegalActionError, match=r"^4 shots of the Rocket Pack cannot be shared among 5 targets$"):
        shares(ready, 5)


def test_no_attack_sees_an_earlier_one():
    for reach in (50, 50.0, 50):
        gunner = armed(nt.Weapon("Gun", range=reach, hit=nt.Hit()))
        result = nt.attack(gunner, "gun", POST, distance=9, cover=1, dice=nt.Dice(1))
        assert type(result.attacker.weapons[0].range) is type(reach)
    with pytest.raises(nt.InvalidValueError, match="cover"):
        nt.attack(gunner, "gun", POST, distance=9, cover=True, dice=nt.Dice(1))
    smoke = {"smoke": -1}
    for thickness in (-1, -2):
        smoke["smoke"] = thickness
        dice = nt.RecordingDice(nt.Dice(1))
        nt.attack(gunner, "gun", POST, distance=9, modifiers=smoke, dice=dice)
        assert listed(dice.log[1].modifiers) == smoke


def test_a_plan_reads_in_one_line():
    plan = nt.plan_attack(TROOPER, "assault rifle", POST, distance=39.1695, cover=2)
    assert (
        repr([plan]) == "[<AttackPlan: Trooper's Assault Rifle on Post at 39.2 m: ROF 3 at +0 against 4, in cover 2>]"
    )
