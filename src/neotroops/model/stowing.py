"""Turns names such as "chain gun", "frag grenades" or "rail gun ammo" into items."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, get_args

from neotroops.common.catalog import look_up
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import changed
from neotroops.model.catalogue import STANDARD_WARHEAD, Form, Weapon
from neotroops.model.hit import Explosion
from neotroops.model.item import Gear, Item, is_natural

if TYPE_CHECKING:
    from neotroops.model.entity import Entity
    from neotroops.model.ruleset import Ruleset

_FORMS: dict[str, Form] = {name: form for form in get_args(Form) for name in (f"{form}s", form)}
PATCHES = ("patches", "patch", "armor patches", "armor patch")
# What a build or a random table would read as something other than a weapon.
RESERVED_NAMES = (*_FORMS, *PATCHES, "ammo", "ammo slot", "none")


def items_for(gear: str | Gear | Weapon, rules: "Ruleset") -> list[Item]:
    """The items that one name stands for: a launcher, say, and the warheads in it."""
    if isinstance(gear, Weapon):
        return _weapon(with_blast(gear, rules), (), rules)
    gear = Gear(gear) if isinstance(gear, str) else gear
    name, warheads = _split(normal(gear.name), rules)
    if warheads and gear.warheads:
        raise InvalidValueError(f"{gear.name} names its warheads twice")
    warheads = warheads or gear.warheads
    if name in _FORMS:
        items = _stocks(_FORMS[name], warheads, gear.count, getattr(rules.varans.pack, _FORMS[name]), rules)
    elif name in rules.weapons:
        items = _weapon(rules.weapons[name], warheads, rules) * (gear.count or 1)
    elif name in PATCHES and not warheads:
        items = [Item("patches", count=gear.count or rules.varans.pack.patch)]
    elif name.removesuffix(" ammo") in rules.weapons:
        items = _spare(rules.weapons[name.removesuffix(" ammo")], warheads, rules) * (gear.count or 1)
    else:
        raise unknown("item", gear.name, _all_names(rules))
    return [changed(item, arm=gear.arm) for item in items] if gear.arm else items


def with_hands(items: Sequence[Item], weapons: Iterable[Weapon]) -> list[Item]:
    """The items, and the natural weapons by which their grenades are thrown and their charges planted."""
    forms = {item.form for item in items if item.form and not item.loaded}
    forms -= {item.weapon.fires for item in items if item.weapon and is_natural(item)}
    hands = {weapon.fires: weapon for weapon in weapons if weapon.mount == "natural" and weapon.fires in forms}
    return [*items, *(Item("weapon", hands[form]) for form in get_args(Form) if form in hands)]


def explosion_of(warhead: str, form: Form, rules: "Ruleset") -> Explosion:
    found = look_up("warhead", warhead, rules.warheads)
    explosion: Explosion | None = getattr(found, form)
    if explosion is None:
        raise InvalidValueError(f"there is no {found.name} {form}")
    return explosion


def with_blast(weapon: Weapon, rules: "Ruleset") -> Weapon:
    """A launcher with the explosion of the warhead that it names, unless it has its own."""
    if not weapon.fires or weapon.blast:
        return weapon
    blast = explosion_of(weapon.warhead, weapon.fires, rules)
    return changed(weapon, blast=blast, warhead=rules.warheads[weapon.warhead].name)


def carried_as(entity: "Entity", name: str, also: Sequence[str] = ()) -> tuple[int, ...]:
    """The items that answer to a name, a build's "patches" and "grenades" included. `also` are only suggested."""
    key = normal(name) if isinstance(name, str) else ""
    found = tuple(
        index
        for index, item in enumerate(entity.items)
        if (item.form == _FORMS[key] if key in _FORMS else key in PATCHES and item.kind == "patches")
    )
    return found or entity._inventory.find(name, also)


def _split(name: str, rules: "Ruleset") -> tuple[str, Sequence[str]]:
    if name not in rules.weapons and name.removesuffix(" ammo") not in rules.weapons:
        for warhead in sorted(map(normal, rules.warheads), key=len, reverse=True):
            if name.startswith(f"{warhead} "):
                return name.removeprefix(f"{warhead} "), (warhead,)
    return name, ()


def _all_names(rules: "Ruleset") -> list[str]:
    spares = [f"{name} ammo" for name, weapon in rules.weapons.items() if weapon.ammo and not weapon.fires]
    return [*rules.weapons, *(f"{form}s" for form in get_args(Form)), "patches", *spares]


def _weapon(weapon: Weapon, warheads: Sequence[str], rules: "Ruleset") -> list[Item]:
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
    return [Item("weapon", weapon), *(changed(stock, loaded=True) for stock in stocks)]


def _spare(weapon: Weapon, warheads: Sequence[str], rules: "Ruleset") -> list[Item]:
    if weapon.fires:
        return _stocks(weapon.fires, warheads, None, getattr(rules.varans.pack, weapon.fires), rules)
    if warheads:
        raise InvalidValueError(f"{weapon.name} fires no warheads")
    return [Item("spare ammo", weapon)]


def _stocks(form: Form, warheads: Sequence[str], count: int | None, full: int, rules: "Ruleset") -> list[Item]:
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
