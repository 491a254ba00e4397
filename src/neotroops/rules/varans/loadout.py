"""Filling a varan's slots and arms."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from neotroops.common.annotations import check_for
from neotroops.common.checks import Name, refusal
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import counted
from neotroops.common.value import unchecked_copy
from neotroops.model.catalogue import Weapon
from neotroops.model.item import Gear, Item, in_pack, is_heavy_gun, slots_filled
from neotroops.model.ruleset import Ruleset
from neotroops.model.stowing import items_for

Choice = str | Gear | Weapon
# A weapon or a pack, or a list of the packs of one ammo slot.
Slot = Choice | Sequence[Choice]

ARMS = ("left", "right")

_check_choice = check_for(Name | Gear | Weapon)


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
    used = 0
    for index, entry in enumerate(_listed("slots", slots, faults)):
        listed, found, items = isinstance(entry, list | tuple), len(faults), []
        for place, choice in enumerate(entry if listed else [entry]):
            with faults.at("slots", index, *([place] if listed else [])):
                items += items_for(_check_choice(choice), rules)
        if len(faults) > found:
            continue
        with faults.at("slots", index):
            packs = listed or in_pack(items[0])
            _check_slot(items, packs, rules)
            shares = packs and not listed
            joins = shares and shared and packs_needed(shared + items, rules) <= rules.varans.packs_per_slot
            shared = (shared if joins else []) + items if shares else []
            items = [unchecked_copy(item, slot=used if joins else used + 1) for item in items]
            used = slots_used(items) or used + 1
            placed += items
    return placed


def _listed(what: str, entries: object, faults: Faults) -> Sequence[Any]:
    if isinstance(entries, list | tuple):
        return entries
    faults += refusal(what, "a list", entries).faults
    return ()


def _check_slot(items: list[Item], packs: bool, rules: Ruleset) -> None:
    if armed := next((item for item in items if item.arm), None):
        raise InvalidValueError(f"the {armed.name} is in a slot, and only a tool has an arm")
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


def tool_items(tools: Sequence[Choice], rules: Ruleset, faults: Faults) -> list[Item]:
    """Items with their arms: left first, unless a Gear names its own."""
    placed: list[Item] = []
    tools = _listed("tools", tools, faults)
    taken = [tool.arm for tool in tools if isinstance(tool, Gear) and tool.arm]
    free = [arm for arm in ARMS if arm not in taken]
    if len(tools) > len(ARMS):
        faults.add(f"a varan has {len(ARMS)} tools at most, not {len(tools)}", "tools")
    elif len(set(taken)) < len(taken):
        faults.add(f"an arm has one tool, but both are on the {taken[0]}", "tools")
    for index, tool in enumerate(tools):
        with faults.at("tools", index):
            items = items_for(_check_choice(tool), rules)
            _check_weapon(items, "tool")
            arm = items[0].arm or (free.pop(0) if free else None)
            placed += [unchecked_copy(item, arm=arm) for item in items]
    return placed


def check_loadout(items: Sequence[Item], armament: str, slots: int, faults: Faults) -> None:
    if (used := slots_used(items)) > slots:
        faults.add(f"{armament} armament has {counted(slots, 'slot')}, but these fill {used}", "slots")
    weapons = [item.weapon for item in items if item.kind == "weapon" and item.weapon]
    counts = Counter(weapon.name for weapon in weapons)
    for weapon in {weapon.name: weapon for weapon in weapons if weapon.mount in ("slot", "tool")}.values():
        if counts[weapon.name] > (most := 1 + weapon.paired):
            faults.add(f"a varan has {most} {weapon.name} at most, not {counts[weapon.name]}", f"{weapon.mount}s")


def has_heavy_gun(items: Iterable[Item]) -> bool:
    return any(map(is_heavy_gun, items))
