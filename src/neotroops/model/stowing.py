"""Turns names such as "chain gun", "frag grenades" or "rail gun ammo" into items."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Protocol, get_args

from neotroops.common.catalog import look_up
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import unchecked_copy
from neotroops.model.catalogue import STANDARD_WARHEAD, Form, Warhead, Weapon, explosion_in
from neotroops.model.hit import Explosion
from neotroops.model.item import FORMS, PATCHES, Gear, Item, is_natural
from neotroops.model.sections import VaranRules

# What a build or a random table would read as something other than a weapon.
RESERVED_NAMES = (*FORMS, *PATCHES, "ammo", "ammo slot", "none")


class Armory(Protocol):
    """As much of a Ruleset as it takes to arm somebody."""

    @property
    def weapons(self) -> Mapping[str, Weapon]: ...
    @property
    def warheads(self) -> Mapping[str, Warhead]: ...
    @property
    def varans(self) -> VaranRules: ...


def items_for(gear: str | Gear | Weapon, rules: Armory) -> list[Item]:
    """The items that one name stands for: a launcher, say, and the warheads in it."""
    if isinstance(gear, Weapon):
        return _weapon(with_blast(gear, rules), (), rules)
    gear = Gear(gear) if isinstance(gear, str) else gear
    name, warheads = _split(normal(gear.name), rules)
    if warheads and gear.warheads:
        raise InvalidValueError(f"{gear.name} names its warheads twice")
    warheads = warheads or gear.warheads
    if name in FORMS:
        items = _stocks(FORMS[name], warheads, gear.count, getattr(rules.varans.pack, FORMS[name]), rules)
    elif name in rules.weapons:
        items = _weapon(rules.weapons[name], warheads, rules) * (gear.count or 1)
    elif name in PATCHES and not warheads:
        items = [Item("patches", count=gear.count or rules.varans.pack.patch)]
    elif name.removesuffix(" ammo") in rules.weapons:
        items = _spare(rules.weapons[name.removesuffix(" ammo")], warheads, rules) * (gear.count or 1)
    else:
        raise unknown("item", gear.name, _all_names(rules))
    return [unchecked_copy(item, arm=gear.arm) for item in items] if gear.arm else items


def gear_for(item: Item, loaded: Sequence[Item], rules: Armory) -> Gear | None:
    """The inverse of `items_for`, for an item and the warheads in it. None if they are not from these rules."""
    with suppress(InvalidValueError):
        if item.weapon is None:
            gear = Gear(item.form or "patches", [item.warhead] if item.warhead else [], item.count, item.arm)
            return gear if items_for(gear, rules) == [item] else None
        named = [stock.warhead for stock in loaded if stock.warhead for _ in range(stock.count)]
        for key in (key for key, weapon in rules.weapons.items() if weapon == item.weapon):
            for warheads in ([], named[:1], named):
                gear = Gear(key if item.kind == "weapon" else f"{key} ammo", warheads, arm=item.arm)
                if items_for(gear, rules) == [item, *loaded]:
                    return gear
    return None


def with_hands(items: Sequence[Item], weapons: Iterable[Weapon]) -> list[Item]:
    """The items, and the natural weapons by which their grenades are thrown and their charges planted."""
    forms = {item.form for item in items if item.form and not item.loaded}
    forms -= {item.weapon.fires for item in items if item.weapon and is_natural(item)}
    fitting = [weapon for weapon in weapons if weapon.mount == "natural" and weapon.fires in forms]
    # The last is taken: a house one before the plain "grenade", whatever their order in the rules.
    hands = {it.fires: it for it in sorted(fitting, key=lambda it: (normal(it.name) != it.fires, it.name))}
    return [*items, *(Item("weapon", hands[form]) for form in get_args(Form) if form in hands)]


def explosion_of(warhead: str, form: Form, rules: Armory) -> Explosion:
    found = look_up("warhead", warhead, rules.warheads)
    explosion = explosion_in(found, form)
    if explosion is None:
        raise InvalidValueError(f"there is no {found.name} {form}")
    return explosion


def with_blast(weapon: Weapon, rules: Armory) -> Weapon:
    """A launcher with the explosion of the warhead that it names, unless it has its own."""
    if not weapon.fires or weapon.blast:
        return weapon
    blast = explosion_of(weapon.warhead, weapon.fires, rules)
    return unchecked_copy(weapon, blast=blast, warhead=rules.warheads[weapon.warhead].name)


def _split(name: str, rules: Armory) -> tuple[str, Sequence[str]]:
    if name not in rules.weapons and name.removesuffix(" ammo") not in rules.weapons:
        for warhead in sorted(map(normal, rules.warheads), key=len, reverse=True):
            if name.startswith(f"{warhead} "):
                return name.removeprefix(f"{warhead} "), (warhead,)
    return name, ()


def _all_names(rules: Armory) -> list[str]:
    spares = [f"{name} ammo" for name, weapon in rules.weapons.items() if weapon.ammo and not weapon.fires]
    return [*rules.weapons, *(f"{form}s" for form in get_args(Form)), "patches", *spares]


def _weapon(weapon: Weapon, warheads: Sequence[str], rules: Armory) -> list[Item]:
    if not (weapon.fires and weapon.ammo):
        if warheads:
            raise InvalidValueError(f"{weapon.name} holds no warheads")
        return [Item("weapon", weapon)]
    if len(warheads) > weapon.ammo:
        raise InvalidValueError(f"{weapon.name} holds {weapon.ammo} warheads, not {len(warheads)}")
    if warheads:
        stocks = _stocks(weapon.fires, warheads, None, weapon.ammo, rules)
    else:
        stocks = [Item("warheads", None, weapon.warhead, weapon.fires, weapon.blast, weapon.ammo)]
    return [Item("weapon", weapon), *(unchecked_copy(stock, loaded=True) for stock in stocks)]


def _spare(weapon: Weapon, warheads: Sequence[str], rules: Armory) -> list[Item]:
    if weapon.fires:
        return _stocks(weapon.fires, warheads, None, getattr(rules.varans.pack, weapon.fires), rules)
    if warheads:
        raise InvalidValueError(f"{weapon.name} fires no warheads")
    return [Item("spare ammo", weapon)]


def _stocks(form: Form, warheads: Sequence[str], count: int | None, full: int, rules: Armory) -> list[Item]:
    if len(warheads) > 1 and count not in (None, len(warheads)):
        raise InvalidValueError(f"count is {count}, but {len(warheads)} warheads are named")
    if len(warheads) > 1:
        counts = Counter(map(normal, warheads))
    else:
        counts = Counter({warheads[0] if warheads else STANDARD_WARHEAD: count or full})
    return [
        Item("warheads", None, look_up("warhead", name, rules.warheads).name, form, explosion_of(name, form, rules), n)
        for name, n in counts.items()
    ]
