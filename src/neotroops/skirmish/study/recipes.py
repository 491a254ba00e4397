"""A varan read back into the arguments of `build_varan`."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from neotroops.common.names import normal
from neotroops.common.value import arguments_of
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.item import Gear, Item, in_pack
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.model.stats import Stats
from neotroops.rules.varans.building import assemble
from neotroops.rules.varans.loadout import ARMS, Choice, Slot, slots_used

T = TypeVar("T")
Recipe = dict[str, Any]


def recipe_of(varan: Entity, rules: Ruleset) -> Recipe:
    """What the catalogue has goes by its name, and anything else as itself."""
    assert varan.build is not None
    build = varan.build
    history = {"role": build.role, "missions": build.missions, "weight_variation": build.weight_variation}
    return {
        "armor": _named(build.armor, rules.armors),
        "armament": build.armament,
        "boost_ups": [_named(boost_up, rules.boost_ups) for boost_up in build.boost_ups],
        "slots": _slots(varan.items, rules),
        "tools": _tools(varan.items, rules),
        **{key: value for key, value in history.items() if value},
    }


def set_by_hand(varan: Entity, rules: Ruleset) -> dict[str, Any]:
    """What the varan has that its build did not give it, such as tags, as arguments of `updated`."""
    assert varan.build is not None
    built = arguments_of(
        assemble(varan.name, varan.build, varan.items, rules if varan.house_rules else STANDARD), Stats
    )
    return {key: value for key, value in arguments_of(varan, Stats).items() if value != built[key] and key != "items"}


def described(part: Any) -> Any:
    """A part of a recipe in words, or in lists of words."""
    if isinstance(part, list | tuple):
        return [described(entry) for entry in part]
    if isinstance(part, Gear):
        details = [str(detail) for detail in (part.count, *part.warheads, part.arm) if detail]
        return f"{part.name} ({', '.join(details)})" if details else part.name
    return part if isinstance(part, str) else part.name


def _named(entry: T, catalogue: Mapping[str, T]) -> T | str:
    return next((key for key, listed in catalogue.items() if listed == entry), entry)


def _slots(items: Sequence[Item], rules: Ruleset) -> list[Slot]:
    slots: list[Slot] = []
    number = 1
    while number <= slots_used(items):
        held = [item for item in items if item.slot == number]
        if held and held[0].weapon and not in_pack(held[0]):
            slots.append(_weapon(held[0].weapon, held[1:], rules))
            number += held[0].weapon.size
        else:
            slots.append([_pack(item, rules) for item in held])
            number += 1
    return slots


def _tools(items: Sequence[Item], rules: Ruleset) -> list[Choice]:
    tools: list[Choice] = []
    for item in items:
        if item.arm and item.weapon:
            tool = _weapon(item.weapon, [it for it in items if it.arm == item.arm and it.loaded], rules)
            if item.arm != ARMS[len(tools)] and not isinstance(tool, Weapon):
                tool = (Gear(tool) if isinstance(tool, str) else tool).updated(arm=item.arm)
            tools.append(tool)
    return tools


def _weapon(weapon: Weapon, loaded: Sequence[Item], rules: Ruleset) -> Choice:
    name = _named(weapon, rules.weapons)
    warheads = [normal(stock.warhead or "") for stock in loaded for _ in range(stock.count)]
    if not isinstance(name, str) or set(warheads) <= {normal(weapon.warhead)}:
        return name
    return f"{warheads[0]} {name}" if len(loaded) == 1 else Gear(name, warheads)


def _pack(item: Item, rules: Ruleset) -> Choice:
    if item.weapon:
        name = _named(item.weapon, rules.weapons)
        return name if item.kind == "weapon" else f"{name if isinstance(name, str) else name.name} ammo"
    name = f"{normal(item.warhead or '')} {item.form}s" if item.form else "patches"
    return name if item.count == getattr(rules.varans.pack, item.form or "patch") else Gear(name, count=item.count)
