"""docs/catalogue.md is written from the data. Run this file to write it again."""

import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import get_args

import attrs

import neotroops as nt
from neotroops.common.names import counted
from neotroops.common.sheet import signed
from neotroops.files.reading import shipped_text
from neotroops.model.catalogue import Form
from neotroops.model.ruleset import FILES

PAGE = Path(__file__).parent.parent / "docs" / "catalogue.md"
RULES = nt.STANDARD

TEXT = """\
# Catalogue

<!-- Written from the data by tests/test_catalogue_page.py. -->

This page lists the equipment and the entities of the standard Neo-Troops rules. In Python, they are in
`nt.STANDARD.weapons`, `.warheads`, `.armors`, `.boost_ups`, `.entities` and `.effects`. [House rules](house-rules.md)
can change them or add more, and a [balance table](balance.md) compares weapons.

Most of the names are the game author's, but **nearly all weapon and warhead numbers are this library's own**. The
[origin](house-rules.md#origins) of each entry says whose numbers they are, and names any exceptions.

Distances are in metres. A "5/3" hit has power 5 and damage 3. The [rules reference](rules.md) explains how hits,
explosions and weapon traits work.

## Weapons

| Column | Meaning |
|---|---|
| Range | The basic range. Most weapons can fire further at a penalty, but a `limited` one cannot |
| ROF | The rate of fire: attack dice per turn |
| Hit | What each success deals. A launcher deals the explosion of its [warhead](#warheads) |
| Ammo | Turns of fire for a gun, or warheads for a launcher. "carried" means that it uses its owner's warheads |
| Explodes as | The explosion when equipment damage sets off the fully loaded weapon |

### Slot weapons

A varan carries these in its weapon slots. Other entities may carry them too.

{slot}

### Tools

A varan carries one tool on each arm.

{tool}

### Single-use weapons

A varan carries these in an ammo slot.

{pack}

### Natural weapons

These take no slot, and equipment damage cannot hit them. An entity that carries grenades or charges gets the Grenade or
Charge weapon automatically.

{natural}

### Weapons of other entities

A varan cannot carry these.

{npc}

## Warheads

Put the warhead's name before a launcher or a pack to choose it: `"frag rocker"`, `"emp grenades"`. The default is HE.

{warheads}

## Ammo and other gear

One ammo slot holds {packs_per_slot} packs.

{packs}

## Armor

Load adds to a varan's [load level](rules.md#varans), which lowers its agility, move and jump.

{armors}

## Boost-ups

{boost_ups}

## Entities

"Target" is the target value against ranged attacks, with any cloak working. "Run" is the non-combat move, and "Width"
is the narrowest gap that the entity can pass. Varans are [built or rolled](varans.md), so they are not listed.

{attributes}

{equipment}

## Damage effects

These are the results of the [damage tables](rules.md#damage).

{effects}
"""


def table(header, rows):
    """Markdown, without the columns that are empty in every row."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    lines = [f"| {' | '.join(map(str, line))} |" for line in zip(*columns, strict=True)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])


def remarks():
    """The comments that stand directly above entries of the data and say which parts have another origin."""
    found = re.findall(r"(?m)^# ((?:Published|Related): .*)\.\n\[(\w+)\.\"?([^\"\]]+)", shipped_text(*FILES))
    return {(section, key): remark[0].lower() + remark[1:] for remark, section, key in found}


def entries(section):
    """Each entry of a section, with the text of its origin."""
    noted = remarks()
    return [
        (entry, "; ".join(filter(None, [entry.origin, noted.get((section, key))])))
        for key, entry in getattr(RULES, section).items()
    ]


def flags(entry):
    return [f"`{field.name}`" for field in attrs.fields(type(entry)) if getattr(entry, field.name) is True]


def changes(entry):
    """What a boost-up or an effect does, in the keys of a rules file."""
    values = attrs.asdict(entry, filter=lambda field, value: value and field.name not in ("name", "origin"))
    return ", ".join(f"`{key}` {value if isinstance(value, str) else signed(value)}" for key, value in values.items())


def explosion(blast):
    return str(blast).replace(" explosion", "") if blast else ""


def weapons(mount):
    def row(weapon, origin):
        attack = ["", "", "no attack", ""]
        if weapon.offensive:
            ammo = weapon.ammo or ("carried" if weapon.fires else 1 if mount == "pack" else "unlimited")
            hit = f"{weapon.fires}s" if weapon.fires else weapon.hit or weapon.blast
            attack = ["melee" if weapon.melee else f"{weapon.range:g}", weapon.rate_of_fire, hit, ammo]
        traits = ", ".join(flag for flag in flags(weapon) if flag != "`melee`")
        slots = weapon.size if mount == "slot" else ""
        return [weapon.name, slots, *attack, traits, explosion(weapon.explodes), origin]

    header = ["Weapon", "Slots", "Range", "ROF", "Hit", "Ammo", "Traits", "Explodes as", "Origin"]
    return table(header, [row(weapon, origin) for weapon, origin in entries("weapons") if weapon.mount == mount])


def warheads():
    forms = get_args(Form)
    rows = [[it.name, *(explosion(getattr(it, form)) for form in forms), origin] for it, origin in entries("warheads")]
    return table(["Warhead", *map(str.title, forms), "Origin"], rows)


def packs():
    sizes, origin = RULES.varans.pack, RULES.varans.origin
    rows = [[f'`"{form}s"`', counted(getattr(sizes, form), form), 1, origin] for form in get_args(Form)]
    rows.append(['`"patches"`', f"{sizes.patch} patches, each of which repairs one armor point", 1, origin])
    rows.append(['`"chain gun ammo"`, and so on', "a full load for that gun", 1, origin])
    single = [(weapon, its) for weapon, its in entries("weapons") if weapon.mount == "pack"]
    rows += [[f'`"{weapon.name.lower()}"`', f"1 {weapon.name}", weapon.size, its] for weapon, its in single]
    return table(["Name in a build", "Contents", "Packs", "Origin"], rows)


def attributes():
    def row(it):
        armor = "unarmored" if it.armor.unarmored else signed(it.armor.save)
        skills = [signed(skill) for skill in (it.agility, it.sensors, it.melee, it.ranged)]
        sizes = [f"{size:,g}" for size in (it.move, it.run, it.jump, it.width, it.weight)]
        return [it.name, it.max_hit_points, armor, it.target_value, *skills, *sizes]

    header = ["Entity", "Hit points", "Armor save", "Target", "Agility", "Sensors", "Melee", "Ranged"]
    return table([*header, "Move", "Run", "Jump", "Width", "Weight (kg)"], map(row, RULES.entities.values()))


def equipment():
    def row(entity, origin):
        listed = [it for it in entity.items if not it.loaded and not (it.weapon and it.weapon.name == "Grenade")]
        counts = Counter(item.name for item in listed for _ in range(item.count))
        carried = ", ".join(name if count == 1 else f"{name} ({count})" for name, count in counts.items())
        several = [f"{entity.weapons_per_turn} weapons per turn"] if entity.weapons_per_turn > 1 else []
        return [entity.name, entity.kind, ", ".join(flags(entity) + several), carried or "none", origin]

    return table(["Entity", "Kind", "Traits", "Weapons", "Origin"], [row(*entry) for entry in entries("entities")])


def page():
    armors = [[it.name, signed(it.save), it.points, it.load, origin] for it, origin in entries("armors")]
    boost_ups, effects = ([[it.name, changes(it), its] for it, its in entries(of)] for of in ("boost_ups", "effects"))
    return TEXT.format(
        **{mount: weapons(mount) for mount in {weapon.mount for weapon in RULES.weapons.values()}},
        warheads=warheads(),
        packs_per_slot=RULES.varans.packs_per_slot,
        packs=packs(),
        armors=table(["Armor", "Save", "Armor points", "Load", "Origin"], armors),
        boost_ups=table(["Boost-up", "Adds", "Origin"], boost_ups),
        attributes=attributes(),
        equipment=equipment(),
        effects=table(["Effect", "Does", "Origin"], effects),
    )


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == page(), "run python tests/test_catalogue_page.py"


def test_every_entry_of_the_data_files_has_a_row_with_its_origin():
    data, lines = tomllib.loads(shipped_text(*FILES)), PAGE.read_text("utf-8").splitlines()
    rows = {(cells[0], cells[-1].split(";")[0]) for line in lines if (cells := line.strip("| ").split(" | "))}
    for section in ("weapons", "warheads", "armors", "boost_ups", "entities", "effects"):
        assert {(entry.get("name", key), entry["origin"]) for key, entry in data[section].items()} <= rows


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
