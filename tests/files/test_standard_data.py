"""The shipped data against the rulebook's tables, typed in a second time."""

import pytest

import neotroops as nt

RULES = nt.STANDARD

# Name (* for energy) | kind | range (: for limited) | rate of fire (+ for rapid) | hit | ammo | explodes, with marks
CATALOGUE = """
Combat Blade | tool | melee | 3 | 5/1 | |
Cutting Torch | tool | melee | 1 | 6/1 heat | | 4/2 heat h
Needler | tool | 10: | 2 | 3/1 | 10 |
Grenade Launcher | tool | 30 slow | 1 | grenade | |
Extinguisher | tool | | 1 | | |
Grapple Line | tool | | 1 | | |
Chain Gun | 1 slot | 50 | 4+ | 4/1 | 10 | 4/3 h
Nailer | 1 slot | 30: | 3+ | 5/1 | 12 | 4/2 s
Flamer | 1 slot | 15: | 2+ | 4/1 flame | 6 | 4/4 flame h
Plasma Gun* | 1 slot | 30 | 1 | 5/3 heat | 8 | 5/4 heat s e
Rocker | 1 slot | 100 slow | 1 | rocket | 6 |
Rocket Pack | 1 slot | 50 slow | 4 | rocket | 4 |
Rail Gun* | 1 slot | 100 | 1 | 6/2 | 10 | 4/2 s e
Sniper Rifle | 1 slot | 200 | 1 | 5/2 | 20 |
Power Blades* | 1 slot | melee | 4+ | 5/2 | | 4/2 s e
Mini Gun | heavy 2 slot | 50 | 6+ | 5/1 | 10 | 4/5 h
Assault Cannon | heavy 2 slot | 100 | 3 | 5/2 | 10 | 4/6 h
Beam Cannon* | heavy 2 slot | 200 | 1 | 6/4 beam | 6 | 5/6 heat s e
Missile Launcher | heavy 2 slot | 500 slow tracking | 1 | missile | 4 |
Fusion Lance* | heavy 2 slot | melee | 1 | 6/5 heat | 10 | 5/8 heat s e
LAW | 1 pack | 100 slow | 1 | 6/4 shaped | |
MAW | 2 pack | 200 slow | 1 | 6/8 shaped | |
Grenade | natural | 20: thrown | 1 | grenade | |
Charge | natural | melee | 1 | charge | |
Improvised Attack | natural | melee | 2 | 4/1 | |
Unarmed | natural | melee | 1 | 2/1 | |
Smash | natural | melee | 1 | 4/4 | |
Blaster | npc | 20 | 1 | 3/1 | |
SMG | npc | 30 | 3 | 3/1 | 5 |
Assault Rifle | npc | 50 | 3 | 4/1 | 10 |
Sniper Laser* | npc | 100 | 1 | 5/1 beam | |
Tank Cannon | npc | 500 | 1 | 6/6 shaped | 20 | 5/8
"""


def harm(hit):
    return str(hit or "").replace(" explosion", "")


def marks(weapon, **words):
    return "".join(word for flag, word in words.items() if getattr(weapon, flag))


def row(it):
    return [
        it.name + marks(it, energy="*"),
        marks(it, heavy="heavy ") + (f"{it.size} " if it.mount in ("slot", "pack") else "") + it.mount,
        str(it.range or "")
        + marks(it, melee="melee", limited=":", slow=" slow", tracking=" tracking", thrown=" thrown"),
        str(it.rate_of_fire) + marks(it, rapid="+"),
        it.fires or harm(it.hit or it.blast),
        str(it.ammo or ""),
        harm(it.explodes) + marks(it, super_safe=" s", heat_susceptible=" h", electric_susceptible=" e"),
    ]


def test_weapons():
    typed = [[cell.strip() for cell in line.split("|")] for line in CATALOGUE.strip().splitlines()]
    assert [row(weapon) for weapon in RULES.weapons.values()] == typed
    assert [key for key, weapon in RULES.weapons.items() if weapon.origin != "house"] == ["improvised attack"]


def test_warheads():
    found = {it.name: [*map(harm, (it.grenade, it.rocket, it.missile, it.charge))] for it in RULES.warheads.values()}
    assert found == {
        "HE": ["5/4", "5/4", "5/8", "5/8"],
        "Frag": ["4/4 shrapnel"] * 2 + ["4/6 shrapnel"] * 2,
        "EMP": ["4/1 electric, radius 3"] * 2 + ["4/2 electric, radius 6"] * 2,
        "Shaped": ["6/2 shaped", "6/3 shaped", "6/6 shaped", "6/8 shaped"],
        "Inferno": ["4/2 flame"] * 2 + ["4/4 flame"] * 2,
    }


COPTER = ["Mini Gun", *["Missile Launcher", "HE Missile"] * 2]


@pytest.mark.parametrize(
    ("name", "numbers", "items"),
    [
        # Hit points, armor, target, agility, melee, sensors, move, non-combat move.
        (
            "trooper",
            (1, 0, 4, 0, 0, 0, 10, 30),
            ["Assault Rifle", "HE Grenade", "Frag Grenade", "EMP Grenade", "Grenade"],
        ),
        ("scientist", (1, -1, 4, 0, 0, 1, 0, 30), []),
        ("jeep", (2, 0, 4, 0, 0, 0, 50, 50), []),
        ("ed", (4, 1, 3, -1, 1, 1, 10, 10), ["Chain Gun", "Rocket Pack", "HE Rocket", "Smash"] * 2),
        ("combat copter", (3, 1, 4, 1, 1, 2, 50, 50), COPTER),
        ("stealth copter", (3, 1, 6, 1, 1, 2, 50, 50), COPTER),
        ("heavy copter", (4, 2, 4, 1, 1, 2, 50, 50), COPTER + ["MAW"] * 4),
        ("apc", (4, 1, 3, 0, 0, 0, 30, 30), ["Chain Gun"]),
        ("tank", (6, 2, 3, 0, 0, 0, 30, 30), ["Chain Gun", "Tank Cannon"]),
        ("super tank", (8, 3, 3, 0, 0, 0, 30, 30), ["Chain Gun", "Tank Cannon"]),
    ],
)
def test_entities(name, numbers, items):
    it = RULES.entities[name]
    assert (it.hit_points, it.armor.save, it.target_value, it.agility, it.melee, it.sensors, it.move, it.run) == numbers
    assert [item.name for item in it.items] == items
    assert it.large == (it.kind == "vehicle") == (name not in ("trooper", "scientist"))
    assert it.flies == name.endswith("copter")


SLOTS = "chain gun/nailer, flamer/plasma gun, rocker/rocket pack, rail gun/sniper rifle, ammo slot"
TABLES = {
    "varan_damage": "electronics, equipment, body, body, limb, head",
    "vehicle_damage": "sensors, equipment, hull, hull, drive, core",
    "limb": "left arm, left arm, right arm, right arm, legs, legs",
    "equipment_location": "slot 1, slot 2, slot 3, slot 4, left tool, right tool",
    "equipment_effect": "malfunction, malfunction, damaged, damaged, explodes if susceptible, explodes",
    "electronics": "cloak, cloak, sensors, mapper, computer, filters",
    "burning": "burns equipment, burns equipment, burns, burns, burns, goes out",
    "role": "reroll, scout, melee, support, assault, firepower",
    "armor": "scout, scout, combat, combat, heavy, heavy",
    "scout_boost_up": "body, biotech, biotech, biotech, mobility, mobility",
    "firepower_boost_up": "mobility, biotech, biotech, biotech, body, body",
    "melee_boost_up": "biotech, mobility, mobility, mobility, body, body",
    "assault_boost_up": "biotech, mobility, mobility, mobility, body, body",
    "support_boost_up": "biotech, biotech, mobility, mobility, body, body",
    "armament": "light, light, light, heavy, heavy, heavy",
    "melee_weapon": "none, none, none, combat blade, fusion lance, power blades",
    "heavy_gun": "mini gun, assault cannon, beam cannon, missile launcher",
    "scout_slot": f"{SLOTS}, sniper rifle",
    "firepower_slot": f"{SLOTS}, ammo",
    "melee_slot": f"{SLOTS}, grenades",
    "assault_slot": f"{SLOTS}, chain gun/nailer",
    "support_slot": f"{SLOTS}, ammo slot",
    "pack": "law, patches, charges, grenades, ammo, ammo",
    "tool": "combat blade, cutting torch, needler, grenade launcher, extinguisher, grapple line",
    "warhead": "he, frag, emp, shaped, inferno, most common",
}


def test_tables():
    assert {name: ", ".join(map(it.result, range(1, it.sides + 1))) for name, it in RULES.tables.items()} == TABLES


def test_nothing_shipped_is_the_users():
    catalogues = "weapons warheads armors boost_ups effects entities tables".split()  # noqa: SIM905
    assert all(entry.origin != "user" for name in catalogues for entry in getattr(RULES, name).values())
