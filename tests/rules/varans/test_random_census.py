"""8,000 random varans, against a checker and odds that owe nothing to the code."""

from collections import Counter
from fractions import Fraction as F
from math import ceil, sqrt

import pytest

import neotroops as nt

VARANS = 8_000
HEAVY = {"Mini Gun", "Assault Cannon", "Beam Cannon", "Missile Launcher", "Fusion Lance"}
LIGHT = {"Chain Gun", "Nailer", "Flamer", "Plasma Gun", "Rocker", "Rocket Pack", "Rail Gun", "Sniper Rifle"}
LIGHT |= {"Power Blades"}
TOOLS = {"Combat Blade", "Cutting Torch", "Needler", "Grenade Launcher", "Extinguisher", "Grapple Line"}
LOADED = {"Rocker": 6, "Rocket Pack": 4, "Missile Launcher": 4}
PER_PACK = {"Grenade": 4, "Rocket": 3, "Missile": 1, "Charge": 2, "Patches": 2, "LAW": 1, "MAW": 0.5, "ammo": 1}

# A first roll of 1 becomes the highest of 3d6, which is k in k³ - (k-1)³ ways: 7, 19, 37, 61 and 91, of the 215
# that are not a 1.
ROLES = {
    role: F(1, 6) + F(ways, 6 * 215)
    for role, ways in {"scout": 7, "melee": 19, "support": 37, "assault": 61, "firepower": 91}.items()
}
# Scout, combat and heavy armor. The lowest of three dice is 3 or more in (2/3)³, and 5 or more in (1/3)³; the
# highest of two is 2 or less in (1/3)², and 4 or less in (2/3)².
ARMOR = dict.fromkeys(ROLES, (F(1, 9), F(3, 9), F(5, 9)))
ARMOR |= {"scout": (F(19, 27), F(7, 27), F(1, 27)), "melee": (F(1, 3),) * 3}
# Half the faces mean heavy armament.
HEAVY_ARMAMENT = {"scout": F(1, 16), "melee": F(1, 16), "assault": F(1, 2), "support": F(3, 4), "firepower": F(7, 8)}


def check_legal(varan):
    heavy = varan.build.armament == "heavy"
    boosts = Counter(boost_up.name for boost_up in varan.build.boost_ups)
    assert boosts.total() == 3 and max(boosts.values()) <= 2
    guns, tools, filled, loaded, packs = {}, {}, [], Counter(), {}
    for item in varan.items:
        name = item.name
        if item.arm:
            assert name in TOOLS and item.arm not in tools
            tools[item.arm] = name
        elif item.loaded:
            loaded[item.slot] += item.count
        elif name in HEAVY or name in LIGHT:
            assert name not in guns
            guns[name] = item.slot
            filled += [item.slot, item.slot + 1] if name in HEAVY else [item.slot]
        elif item.slot:
            packs.setdefault(item.slot, Counter())[name.split()[-1]] += item.count
        else:
            assert name in ("Improvised Attack", "Grenade", "Charge")
    assert sorted([*filled, *packs]) == list(range(1, 9 if heavy else 5))
    assert all(sum(ceil(count / PER_PACK[kind]) for kind, count in slot.items()) == 3 for slot in packs.values())
    assert loaded == {slot: LOADED[name] for name, slot in guns.items() if name in LOADED}
    assert len(tools) == 2 and (tools["left"] != tools["right"] or tools["left"] == "Combat Blade")
    spares = {item.weapon.name for item in varan.items if item.kind == "spare ammo"}
    assert spares <= {*guns, *tools.values()}
    assert "Grenade Launcher" not in tools.values() or any("Grenade" in slot for slot in packs.values())
    big = len(HEAVY & guns.keys())
    assert big <= (3 if heavy else 1)
    points = {"scout": 0, "combat": 2, "heavy": 4}[varan.armor.name]
    assert varan.agility == (2, 2, 1, 1, 0)[points // 2 + 2 * heavy] - (big > 0) + boosts["mobility"]
    assert (varan.hit_points, varan.armor_points, varan.sensors) == (4 + boosts["body"], points, 1 + boosts["biotech"])
    assert varan.weight == 170 + 5 * points + 5 * varan.hit_points + 40 * heavy


@pytest.mark.slow
def test_all_are_legal_and_as_frequent_as_the_steps_make_them():
    dice, seen = nt.Dice("census"), Counter()
    for _ in range(VARANS):
        varan = nt.random_varan(dice=dice)
        check_legal(varan)
        role, armor, armament = varan.role, f"{varan.armor.name} armor", f"{varan.build.armament} armament"
        seen.update([role, armor, armament, (role, armor), (role, armament)])
    expected = Counter(ROLES)
    for role, chance in ROLES.items():
        shares = dict(zip(("scout armor", "combat armor", "heavy armor"), ARMOR[role], strict=True))
        shares |= {"heavy armament": HEAVY_ARMAMENT[role], "light armament": 1 - HEAVY_ARMAMENT[role]}
        for choice, share in shares.items():
            expected.update({choice: chance * share, (role, choice): chance * share})
    assert sum(ROLES.values()) == 1 and seen.keys() == expected.keys()
    for outcome, chance in expected.items():
        assert abs(seen[outcome] - VARANS * chance) < 4 * sqrt(VARANS * chance * (1 - chance)), outcome


def test_a_recorded_varan_replays():
    for seed in range(20):
        dice = nt.RecordingDice(nt.Dice(seed))
        varan = nt.random_varan(dice=dice)
        assert varan == nt.random_varan(dice=nt.ScriptedDice(dice.faces)) == nt.random_varan(dice=nt.Dice(seed))
