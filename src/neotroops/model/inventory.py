"""An index of an entity's items, worked out once and shared by all its damaged copies."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from neotroops.common.checks import refusal
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.model.catalogue import Weapon
from neotroops.model.item import FORMS, PATCHES, Item, is_natural


class Named(NamedTuple):
    """The weapons that answer to a name, and the warhead that a name like "frag grenade" asks for."""

    indexes: tuple[int, ...]
    warhead: str | None = None


class Inventory:
    """Items are referred to by their index."""

    def __init__(self, owner: str, items: Sequence[Item]) -> None:
        self._owner = owner
        self._items = items
        self.names = _distinct_names(items)
        self.weapons = {index: item.weapon for index, item in enumerate(items) if item.weapon and item.kind == "weapon"}
        self.contents: dict[int, tuple[int, ...]] = _contents(items)
        # Where each weapon draws warheads or spare loads from, in order of use.
        self.supplies = {index: self._supplies(index, weapon) for index, weapon in self.weapons.items()}
        self.equipment = tuple(index for index, item in enumerate(items) if not item.loaded and not is_natural(item))
        self.mounted = tuple(index for index in self.equipment if index in self.weapons)
        self._by_name: dict[str, tuple[int, ...]] = {}
        for index, item in enumerate(items):
            for name in {normal(item.name), normal(self.names[index])}:
                self._by_name[name] = (*self._by_name.get(name, ()), index)
        self._weapons_by_name = self._weapon_names()

    def _supplies(self, index: int, weapon: Weapon) -> tuple[int, ...]:
        def feeds(item: Item) -> bool:
            if weapon.fires:
                return item.form == weapon.fires and not item.loaded
            return item.kind == "spare ammo" and item.weapon is not None and item.weapon.name == weapon.name

        return self.contents.get(index, ()) + tuple(other for other, item in enumerate(self._items) if feeds(item))

    def _weapon_names(self) -> dict[str, Named]:
        found: dict[str, Named] = {}
        for name, indexes in self._by_name.items():
            if weapons := tuple(index for index in indexes if index in self.weapons):
                found[name] = Named(weapons)
        for name, (weapons, _) in list(found.items()):
            for supply in (supply for index in weapons for supply in self.supplies[index]):
                if warhead := self._items[supply].warhead:
                    found.setdefault(normal(f"{warhead} {name}"), Named(weapons, warhead))
        return found

    def weapon(self, weapon: str | Weapon) -> Named:
        if isinstance(weapon, str):
            found = self._weapons_by_name.get(normal(weapon))
        elif isinstance(weapon, Weapon):
            indexes = tuple(index for index, carried in self.weapons.items() if carried == weapon)
            if not indexes:
                raise InvalidValueError(f"{self._owner} does not carry that {weapon.name}")
            found = Named(indexes)
        else:
            raise refusal("weapon", "a weapon's name or a Weapon", weapon)
        if found is None:
            raise unknown(f"weapon of {self._owner}:", weapon, (self.names[index] for index in self.weapons))
        return found

    def find(self, name: str, also: Sequence[str] = ()) -> tuple[int, ...]:
        """Every item that answers to a name, a build's "patches" and "grenades" too. `also` are only suggested."""
        key = normal(name) if isinstance(name, str) else ""
        stores = tuple(
            index
            for index, item in enumerate(self._items)
            if (item.form == FORMS[key] if key in FORMS else key in PATCHES and item.kind == "patches")
        )
        found = stores or self._by_name.get(key) or self._by_name.get(key.removesuffix("s"))
        if found is None:
            raise unknown(f"item of {self._owner}:", name, [*self.names, *also])
        return found

    def gun_of(self, index: int) -> int:
        """The gun that a spare load belongs to; any other item is its own."""
        if self._items[index].kind != "spare ammo":
            return index
        return next((gun for gun, supplies in self.supplies.items() if index in supplies), index)


def _contents(items: Sequence[Item]) -> dict[int, tuple[int, ...]]:
    contents: dict[int, tuple[int, ...]] = {}
    launcher = 0
    for index, item in enumerate(items):
        if item.loaded:
            contents[launcher] = (*contents.get(launcher, ()), index)
        else:
            launcher = index
    return contents


def _distinct_names(items: Sequence[Item]) -> tuple[str, ...]:
    """Twins are told apart by arm, as "left Chain Gun", or else by number, as "MAW 2"."""
    twins = Counter(normal(item.name) for item in items)
    names = [f"{item.arm} {item.name}" if item.arm and twins[normal(item.name)] > 1 else item.name for item in items]
    twins, seen = Counter(map(normal, names)), Counter[str]()
    for index, name in enumerate(names):
        if twins[key := normal(name)] > 1:
            seen[key] += 1
            names[index] = f"{name} {seen[key]}"
    return tuple(names)
