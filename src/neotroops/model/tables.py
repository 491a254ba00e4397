"""What each roll table of a ruleset may say."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, get_args

from neotroops.chance.table import Table
from neotroops.common.checks import MOST_FAULTS
from neotroops.common.errors import Faults
from neotroops.common.names import choose, normal, unknown
from neotroops.model.catalogue import Form, System, Weapon
from neotroops.model.condition import Limb
from neotroops.model.sections import Armament, Role

if TYPE_CHECKING:
    from neotroops.model.ruleset import Ruleset

DAMAGE_TABLES = {"varan": "varan_damage", "vehicle": "vehicle_damage", "creature": None}
MOST_COMMON = "most common"


def _vocabularies(rules: "Ruleset") -> dict[str, Iterable[str]]:
    def weapons(wanted: Callable[[Weapon], bool]) -> list[str]:
        return [name for name, weapon in rules._weapons.items() if wanted(weapon)]

    packs = ["ammo", "patches", *(f"{form}s" for form in get_args(Form)), *weapons(lambda it: it.mount == "pack")]
    slot_weapons = weapons(lambda it: it.mount == "slot")
    used = [line.damage_table for line in rules._entities.values() if line.damage_table]
    return {
        **dict.fromkeys([*used, *filter(None, DAMAGE_TABLES.values())], rules.effects),
        "limb": get_args(Limb),
        "equipment_location": [*(f"slot {n + 1}" for n in range(rules.varans.light.slots)), "left tool", "right tool"],
        "equipment_effect": ["none", "malfunction", "damaged", "explodes if susceptible", "explodes"],
        "electronics": get_args(System),
        "burning": ["burns equipment", "burns", "goes out"],
        "role": ["reroll", *get_args(Role)],
        "armor": rules.armors,
        "armament": get_args(Armament),
        "melee_weapon": ["none", *weapons(lambda it: it.mount in ("slot", "tool"))],
        "heavy_gun": slot_weapons,
        "pack": packs,
        "tool": weapons(lambda it: it.mount == "tool"),
        "warhead": [MOST_COMMON, *rules.warheads],
        **{f"{role}_boost_up": rules.boost_ups for role in get_args(Role)},
        **{f"{role}_slot": ["ammo slot", *slot_weapons, *packs] for role in get_args(Role)},
    }


def checked_tables(rules: "Ruleset", faults: Faults) -> dict[str, Table[str]]:
    """The tables with every result in its one spelling. Unknown tables and results are added to the faults."""
    by_name = _vocabularies(rules)
    vocabularies = {normal(name): words for name, words in by_name.items()}
    tables = {}
    for name, table in rules.tables.items():
        if normal(name) in vocabularies:
            tables[name] = _respelled(name, table, vocabularies[normal(name)], faults)
        elif len(faults) <= MOST_FAULTS:
            hint = "a new one must be some entity's damage_table"
            faults.add(f"{unknown('table', name, by_name)}; {hint}", "tables", name)
    damage_tables = [name for name in rules.tables if vocabularies.get(normal(name)) is rules.effects]
    for key, line in rules._entities.items():
        if line.damage_table and len(faults) <= MOST_FAULTS:
            with faults.at("entities", key, "damage_table"):
                choose("damage table", line.damage_table, damage_tables)
    return tables


def _respelled(name: str, table: Table[str], words: Iterable[str], faults: Faults) -> Table[str]:
    rows, spellings = table.rows, {normal(word): word for word in words}
    for faces, result in table.rows.items():
        if len(faults) <= MOST_FAULTS:
            with faults.at("tables", name, faces):
                choices = result.split("/") if normal(name).endswith(" slot") else [result]
                rows[faces] = "/".join(spellings.get(normal(it)) or choose("result", it, words) for it in choices)
    return table if rows == table.rows else Table(rows, sides=table.sides, origin=table.origin)
