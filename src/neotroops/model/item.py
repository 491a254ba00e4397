"""The things an entity carries, and the state of each."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, get_args

from neotroops.common.checks import Between, Count, Name, Positive
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.value import Value, frozen
from neotroops.model.catalogue import Form, Weapon
from neotroops.model.hit import Explosion
from neotroops.model.sections import Few

Arm = Literal["left", "right"]

# What a build calls a stock of warheads, and armor patches.
FORMS: dict[str, Form] = {name: form for form in get_args(Form) for name in (f"{form}s", form)}
PATCHES = ("patches", "patch", "armor patches", "armor patch")


@frozen
class Gear(Value):
    """A catalogue name with details, for a build or a stat line: `Gear("rocker", warheads=["frag"])`.

    Give one warhead name to fill the launcher or pack, or a name for each warhead. `count` is the number of warheads or
    patches. For any other item, it is the number of copies.
    """

    name: Name
    warheads: Sequence[Name] = ()
    count: Few | None = None
    arm: Arm | None = None


@frozen
class ItemCondition(Value):
    """The state of an Item's pieces. A gun is one piece, and a stock of warheads has one piece for each warhead.

    A piece is `ready`, `malfunctioning`, `damaged`, `beyond_repair` or gone. `damaged` lists the number of hits on each
    damaged piece. `ammo` is what is left in a gun, a spare load or a pack of patches. `power` is the state of an energy
    weapon.
    """

    ready: Count = 1
    ammo: Count | None = None
    malfunctioning: Count = 0
    damaged: Sequence[Positive] = ()
    beyond_repair: Count = 0
    power: Literal["on", "charged", "off", "starting"] = "on"

    @property
    def pieces(self) -> int:
        """How many pieces are still there, working or not."""
        return self.ready + self.malfunctioning + len(self.damaged) + self.beyond_repair

    @property
    def status(self) -> Literal["ready", "malfunctioning", "damaged", "beyond repair", "gone"]:
        """The state of its least damaged piece."""
        if self.ready:
            return "ready"
        if self.malfunctioning:
            return "malfunctioning"
        if self.damaged:
            return "damaged"
        return "beyond repair" if self.beyond_repair else "gone"


@frozen
class Item(Value):
    """Something that an entity carries: a weapon or tool, warheads of one kind, a gun's spare load, or patches.

    `slot` is the first varan slot that it fills. `loaded` warheads are inside the nearest launcher before them in the
    entity's `items`.
    """

    kind: Literal["weapon", "warheads", "spare ammo", "patches"]
    weapon: Weapon | None = None
    warhead: Name | None = None
    form: Form | None = None
    explosion: Explosion | None = None
    count: Annotated[int, Between(1, 10_000)] = 1
    loaded: bool = False
    slot: Few | None = None
    arm: Arm | None = None

    def _faults(self) -> Iterator[str | Fault]:
        if (self.weapon is None) == (self.kind in ("weapon", "spare ammo")):
            yield Fault(("weapon",), "is needed by a weapon and by spare ammo, and allowed for nothing else")
        elif self.kind == "spare ammo" and self.weapon and (self.weapon.fires or not self.weapon.ammo):
            yield f"{self.weapon.name} takes no spare load"
        if any((part is None) == (self.kind == "warheads") for part in (self.warhead, self.form, self.explosion)):
            yield "warhead, form and explosion are needed by warheads, and allowed for nothing else"
        if (self.loaded and self.kind != "warheads") or (self.count > 1 and self.weapon):
            yield "only warheads are loaded, and only warheads and patches have a count"

    @property
    def name(self) -> str:
        """Such as "Chain Gun", "Chain Gun ammo" or "HE Rocket"."""
        if self.weapon:
            return self.weapon.name if self.kind == "weapon" else f"{self.weapon.name} ammo"
        return f"{self.warhead} {self.form.title()}" if self.form else "Armor Patches"

    @property
    def fresh(self) -> ItemCondition:
        """Its condition when undamaged and fully loaded."""
        if self.weapon:
            return ItemCondition(ammo=None if self.weapon.fires else self.weapon.ammo)
        return ItemCondition(ready=self.count) if self.form else ItemCondition(ammo=self.count)


def in_pack(item: Item) -> bool:
    """Whether it is ammunition or a store, which a varan keeps in an ammo slot."""
    return not item.loaded and (item.kind != "weapon" or (item.weapon is not None and item.weapon.mount == "pack"))


def is_natural(item: Item) -> bool:
    return item.kind == "weapon" and item.weapon is not None and item.weapon.mount == "natural"


def is_heavy_gun(item: Item) -> bool:
    return item.kind == "weapon" and item.weapon is not None and item.weapon.heavy


def slots_filled(item: Item) -> range:
    if item.slot is None:
        return range(0)
    in_slot = item.kind == "weapon" and item.weapon is not None and item.weapon.mount == "slot"
    return range(item.slot, item.slot + (item.weapon.size if in_slot and item.weapon else 1))


def with_contents(items: Sequence[Item]) -> list[tuple[Item, list[Item]]]:
    """Each item that is not inside another, with the warheads that are loaded in it."""
    groups: list[tuple[Item, list[Item]]] = []
    for item in items:
        if item.loaded:
            groups[-1][1].append(item)
        else:
            groups.append((item, []))
    return groups


def as_it_comes(weapon: Weapon) -> list[Item]:
    """A weapon's items when no ruleset is at hand: itself, and the warheads it comes with."""
    items = [Item("weapon", weapon)]
    if weapon.fires:
        if weapon.blast is None:
            raise InvalidValueError(f"{weapon.name} needs a `blast` to be loaded with; or take it from a ruleset")
        stock = Item("warheads", None, weapon.warhead, weapon.fires, weapon.blast, weapon.ammo or 1, bool(weapon.ammo))
        items.append(stock)
    return items
