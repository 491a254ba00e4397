"""Every catalogue entry has the rulebook's numbers and can be used."""

import pytest
from rules.combat.kit import ENTITIES, POST, WEAPONS, armed, rolled, varan

import neotroops as nt

# Name: range (None is melee), rate of fire, what one hit deals, ammo, what it explodes as, and its marks.
GUNS = {
    "combat blade": (None, 3, "5/1", None, None, ""),
    "cutting torch": (None, 1, "6/1 heat", None, "4/2 heat", "h"),
    "needler": (10, 2, "3/1", 10, None, ":"),
    "grenade launcher": (30, 1, "5/4", 1, None, "slow"),
    "chain gun": (50, 4, "4/1", 10, "4/3", "+ h"),
    "nailer": (30, 3, "5/1", 12, "4/2", ": + s"),
    "flamer": (15, 2, "4/1 flame", 6, "4/4 flame", ": + h"),
    "plasma gun": (30, 1, "5/3 heat", 8, "5/4 heat", "* s e"),
    "rocker": (100, 1, "5/4", 6, None, "slow"),
    "rocket pack": (50, 4, "5/4", 4, None, "slow"),
    "rail gun": (100, 1, "6/2", 10, "4/2", "* s e"),
    "sniper rifle": (200, 1, "5/2", 20, None, ""),
    "power blades": (None, 4, "5/2", None, "4/2", "+ * s e"),
    "mini gun": (50, 6, "5/1", 10, "4/5", "+ h heavy"),
    "assault cannon": (100, 3, "5/2", 10, "4/6", "h heavy"),
    "beam cannon": (200, 1, "6/4 beam", 6, "5/6 heat", "* s e heavy"),
    "missile launcher": (500, 1, "5/8", 4, None, "slow tracking heavy"),
    "fusion lance": (None, 1, "6/5 heat", 10, "5/8 heat", "* s e heavy"),
    "law": (100, 1, "6/4", 1, None, "slow"),
    "maw": (200, 1, "6/8", 1, None, "slow"),
    "grenade": (20, 1, "5/4", 1, None, ": thrown"),
    "charge": (None, 1, "5/8", 1, None, ""),
    "blaster": (20, 1, "3/1", None, None, ""),
    "smg": (30, 3, "3/1", 5, None, ""),
    "assault rifle": (50, 3, "4/1", 10, None, ""),
    "sniper laser": (100, 1, "5/1 beam", None, None, "*"),
    "tank cannon": (500, 1, "6/6", 20, "5/8", ""),
    "unarmed": (None, 1, "2/1", None, None, ""),
    "improvised attack": (None, 2, "4/1", None, None, ""),
    "smash": (None, 1, "4/4", None, None, ""),
}
MARKS = {":": "limited", "+": "rapid", "*": "energy", "s": "super_safe", "h": "heat_susceptible"}
MARKS |= {"e": "electric_susceptible"} | {word: word for word in ("slow", "tracking", "thrown", "heavy")}

# Grenade, rocket, missile, charge; then the shape and kind of all four.
WARHEADS = {
    "he": ([(5, 4), (5, 4), (5, 8), (5, 8)], "plain", "normal"),
    "frag": ([(4, 4), (4, 4), (4, 6), (4, 6)], "shrapnel", "normal"),
    "emp": ([(4, 1), (4, 1), (4, 2), (4, 2)], "plain", "electric"),
    "shaped": ([(6, 2), (6, 3), (6, 6), (6, 8)], "shaped", "normal"),
    "inferno": ([(4, 2), (4, 2), (4, 4), (4, 4)], "plain", "flame"),
}


def test_nothing_is_left_out():
    assert set(WEAPONS) == {*GUNS, "extinguisher", "grapple line"}
    assert set(nt.STANDARD.warheads) == set(WARHEADS)


@pytest.mark.parametrize("name", GUNS)
def test_each_weapon_fires(name):
    reach, rate, dealt, ammo, explodes, marks = GUNS[name]
    weapon, it = WEAPONS[name], armed(name)
    assert (weapon.range, weapon.melee, it.ammo(name)) == (reach, reach is None, ammo)
    assert (weapon.explodes and str(weapon.explodes.direct_hit)) == explodes
    assert [mark for mark, field in MARKS.items() if getattr(weapon, field)] == marks.split()
    shot = rolled([4] * rate, nt.fire, nt.plan_attack(it, name, POST, distance=reach or 2))
    assert list(map(str, shot.hits)) == (["5/8"] if name == "rocket pack" else [dealt] * rate)
    assert shot.attacker.ammo(name) == (ammo and ammo - (rate if weapon.fires else 1))


@pytest.mark.parametrize("warhead", WARHEADS)
def test_each_warhead_goes_off_in_each_form(warhead):
    numbers, shape, kind = WARHEADS[warhead]
    gear = [f"{warhead} {name}" for name in ("grenades", "rocker", "missile launcher", "charges")]
    it = varan(*gear, armament="heavy", tools=["grenade launcher"])
    launchers = ["grenade", "rocker", "missile launcher", "charge", "grenade launcher"]
    for weapon, (power, damage) in zip(launchers, [*numbers, numbers[0]], strict=True):
        result = nt.attack(it, weapon, POST, distance=2, dice=nt.ScriptedDice([4] * 30))
        radius = 3 * damage if kind == "electric" else None
        assert result.impacts == (nt.Impact(nt.Explosion(power, damage, shape, kind, radius)),)
        assert result.defender.hit_points == 100 - (damage if power > 4 else 0)


@pytest.mark.parametrize(
    ("name", "numbers", "weapons"),
    [
        # Hit points, armor, target, agility, melee, sensors, move.
        (
            "trooper",
            (1, 0, 4, 0, 0, 0, 10),
            {"assault rifle": 10, "he grenade": 1, "frag grenade": 1, "emp grenade": 1},
        ),
        ("scientist", (1, -1, 4, 0, 0, 1, 0), {}),
        ("jeep", (2, 0, 4, 0, 0, 0, 50), {}),
        ("ed", (4, 1, 3, -1, 1, 1, 10), {"chain gun": 20, "he rocket pack": 8, "smash": None}),
        ("combat copter", (3, 1, 4, 1, 1, 2, 50), {"mini gun": 10, "he missile launcher": 8}),
        ("stealth copter", (3, 1, 6, 1, 1, 2, 50), {"mini gun": 10, "he missile launcher": 8}),
        ("heavy copter", (4, 2, 4, 1, 1, 2, 50), {"mini gun": 10, "he missile launcher": 8, "maw": 4}),
        ("apc", (4, 1, 3, 0, 0, 0, 30), {"chain gun": 10}),
        ("tank", (6, 2, 3, 0, 0, 0, 30), {"chain gun": 10, "tank cannon": 20}),
        ("super-tank", (8, 3, 3, 0, 0, 0, 30), {"chain gun": 10, "tank cannon": 20}),
    ],
)
def test_each_entity_fights(name, numbers, weapons):
    it = ENTITIES[name]
    assert (it.hit_points, it.armor.save, it.target_value, it.agility, it.melee, it.sensors, it.move) == numbers
    assert {weapon: it.ammo(weapon) for weapon in weapons} == weapons
    for weapon in weapons:
        assert nt.attack(it, weapon, POST, distance=2, dice=nt.ScriptedDice([6] * 50)).hits
