"""Filling a varan's slots and arms."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from neotroops.common.annotations import check_for
from neotroops.common.checks import Name
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import counted
from neotroops.common.value import changed
from neotroops.model.item import Gear, Item, in_pack
from neotroops.model.ruleset import Ruleset
from neotroops.model.stowing import items_for
from neotroops.rules.equipment import slots_filled

# A weapon or a pack, or a list of the packs of one ammo slot.
Slot = str | Gear | Sequence[str | Gear]

ARMS = ("left", "right")

_check_slots = check_for(Sequence[Name | Gear | Sequence[Name | Gear]])
_check_tools = check_for(Sequence[Name | Gear])


def packs_needed(items: Iterable[Item], rules: Ruleset) -> int:
    """The room that items take in an ammo slot. Warheads of one form share packs."""
    packs, loose = 0, Counter[str]()
    for item in items:
        if item.weapon:
            packs += item.weapon.size if item.kind == "weapon" else 1
        else:
            loose[item.form or "patch"] += item.count
    return packs + sum(math.ceil(count / getattr(rules.varans.pack, form)) for form, count in loose.items())


def slots_used(items: Iterable[Item]) -> int:
    return max((slots_filled(item).stop - 1 for item in items if item.slot), default=0)


def slot_items(slots: Sequence[Slot], rules: Ruleset, faults: Faults) -> list[Item]:
    """Items with their slot numbers, in build order. Packs named one after another share an ammo slot."""
    placed: list[Item] = []
    shared: list[Item] = []
    with faults.at("slots"):
        for index, entry in enumerate(_check_slots(slots)):
            with faults.at("slots", index):
                listed = isinstance(entry, tuple)
                items = [item for gear in (entry if listed else [entry]) for item in items_for(gear, rules)]
                packs = listed or in_pack(items[0])
                _check_slot(items, packs, rules)
                joins = (
                    packs
                    and not listed
                    and shared
                    and packs_needed(shared + items, rules) <= rules.varans.packs_per_slot
                )
                slot = slots_used(placed) + (0 if joins else 1)
                shared = (shared if joins else []) + items if packs and not listed else []
                placed += [changed(item, slot=slot, arm=None) for item in items]
    return placed


def _check_slot(items: list[Item], packs: bool, rules: Ruleset) -> None:
    if not packs:
        _check_weapon(items, "slot")
    elif stray := next((item for item in items if not in_pack(item)), None):
        raise InvalidValueError(f"an ammo slot holds packs, and the {stray.name} is not one")
    elif (needed := packs_needed(items, rules)) > rules.varans.packs_per_slot:
        raise InvalidValueError(f"an ammo slot holds {rules.varans.packs_per_slot} packs, not {needed}")


def _check_weapon(items: list[Item], mount: str) -> None:
    first = items[0]
    found = "pack" if in_pack(first) or first.weapon is None else first.weapon.mount
    if found != mount:
        where = {"tool": "list it in `tools`", "npc": "no varan carries one", "natural": "it takes no room"}
        raise InvalidValueError(f"the {first.name} is not a {mount} item: {where.get(found, 'list it in `slots`')}")
    if sum(item.kind == "weapon" for item in items) > 1:
        raise InvalidValueError(f"list each {first.name} by itself, without a count")


def tool_items(tools: Sequence[str | Gear], rules: Ruleset, faults: Faults) -> list[Item]:
    """Items with their arms: left first, unless a Gear names its own."""
    placed: list[Item] = []
    with faults.at("tools"):
        checked = _check_tools(tools)
        taken = [tool.arm for tool in checked if isinstance(tool, Gear) and tool.arm]
        free = [arm for arm in ARMS if arm not in taken]
        if len(checked) > len(ARMS) or len(set(taken)) < len(taken):
            faults.add(f"a varan has one tool on each of 2 arms, not {len(checked)} as given", "tools")
        for index, tool in enumerate(checked):
            with faults.at("tools", index):
                items = items_for(tool, rules)
                _check_weapon(items, "tool")
                arm = items[0].arm or (free.pop(0) if free else None)
                placed += [changed(item, arm=arm) for item in items]
    return placed


def check_loadout(items: Sequence[Item], armament: str, slots: int, faults: Faults) -> None:
    if (used := slots_used(items)) > slots:
        faults.add(f"{armament} armament has {counted(slots, 'slot')}, but these fill {used}", "slots")
    weapons = [item.weapon for item in items if item.kind == "weapon" and item.weapon]
    for weapon, count in Counter(weapon for weapon in weapons if weapon.mount in ("slot", "tool")).items():
        if count > 1 + weapon.paired:
            faults.add(f"the {weapon.name} appears {count} times; a varan has each only once", f"{weapon.mount}s")
