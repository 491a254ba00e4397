"""What each roll table of a ruleset may say."""

from collections.abc import Collection, Iterable, Mapping
from typing import get_args

from neotroops.chance.table import Table
from neotroops.common.catalog import Catalog
from neotroops.common.checks import MOST_FAULTS
from neotroops.common.errors import Faults
from neotroops.common.names import normal, unknown
from neotroops.model.catalogue import Form, System, Weapon
from neotroops.model.condition import Limb
from neotroops.model.sections import Armament, Role
from neotroops.model.stats import StatLine

Names = Collection[str]
Vocabularies = Mapping[str, Names]

DAMAGE_TABLES = {"varan": "varan_damage", "vehicle": "vehicle_damage", "creature": None}
MOST_COMMON = "most common"


def vocabularies(
    weapons: Mapping[str, Weapon], lines: Iterable[StatLine], names: Vocabularies, slots: int
) -> Vocabularies:
    """The results that each table may give. `names` are those of each warhead, armor, boost-up and effect."""

    def mounted(*mounts: str) -> list[str]:
        return [name for name, weapon in weapons.items() if weapon.mount in mounts]

    packs = ["ammo", "patches", *(f"{form}s" for form in get_args(Form)), *mounted("pack")]
    used = [line.damage_table for line in lines if line.damage_table]
    words: dict[str, Names] = {
        **dict.fromkeys([*used, *filter(None, DAMAGE_TABLES.values())], names["effect"]),
        "limb": get_args(Limb),
        "equipment_location": [*(f"slot {n + 1}" for n in range(slots)), "left tool", "right tool"],
        "equipment_effect": ["none", "malfunction", "damaged", "explodes if susceptible", "explodes"],
        "electronics": get_args(System),
        "burning": ["burns equipment", "burns", "goes out"],
        "role": ["reroll", *get_args(Role)],
        "armor": names["armor"],
        "armament": get_args(Armament),
        "melee_weapon": ["none", *mounted("slot", "tool")],
        "heavy_gun": mounted("slot"),
        "pack": packs,
        "tool": mounted("tool"),
        "warhead": [MOST_COMMON, *names["warhead"]],
        **{f"{role}_boost_up": names["boost-up"] for role in get_args(Role)},
        **{f"{role}_slot": ["ammo slot", *mounted("slot"), *packs] for role in get_args(Role)},
    }
    return Catalog({normal(name): (name, results) for name, results in words.items()}.values())


def respelled(name: str, table: Table[str], known: Vocabularies) -> Table[str]:
    """The table with each result that it may give in that result's one spelling."""
    spellings = {normal(word): word for word in known.get(name, ())}
    rows = {
        faces: "/".join(spellings.get(normal(choice), choice) for choice in _choices(name, result))
        for faces, result in table.rows.items()
    }
    return table if rows == table.rows else Table(rows, sides=table.sides, origin=table.origin)


def table_faults(tables: Mapping[str, Table[str]], known: Vocabularies) -> Faults:
    """Unknown tables and results."""
    faults = Faults()
    for name, table in tables.items():
        if name not in known and len(faults) <= MOST_FAULTS:
            faults.add(f"{unknown('table', name, known)}; a new one must be some entity's damage_table", name)
        for faces, result in table.rows.items() if name in known else ():
            for choice in _choices(name, result):
                if choice not in known[name] and len(faults) <= MOST_FAULTS:
                    faults.add(str(unknown("result", choice, known[name])), name, faces)
    return faults


def _choices(table: str, result: str) -> list[str]:
    return result.split("/") if normal(table).endswith(" slot") else [result]
