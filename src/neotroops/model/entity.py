"""Anything that can fight or be hit."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import attrs

from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.value import Value, changed, fields, frozen, with_part
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.condition import Condition
from neotroops.model.inventory import Inventory
from neotroops.model.item import Item, ItemCondition, as_it_comes
from neotroops.model.sections import STANDARD_ATTRIBUTES, AttributeRules, Role
from neotroops.model.stats import Build, HouseRules, Stats

_FRESH: Any = None


class _Unchanging:
    """Every field but the condition, hashed and indexed once for all of an entity's damaged copies."""

    def __init__(self, entity: "Entity") -> None:
        self._name, self._items = entity.name, entity.items
        self.values = tuple(getattr(entity, field.name) for field in fields(Entity) if field.name != "condition")

    @cached_property
    def hash(self) -> int:
        return hash(self.values)

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self._name, self._items)

    def equals(self, other: "_Unchanging") -> bool:
        if self.values != other.values:
            return False
        # A worker gets a new copy with each chunk of trials, and caches compare it with the last on every attack.
        # Once they share one tuple, that is quick.
        self.values = other.values = min(self.values, other.values, key=id)
        return True


@frozen
class Entity(Stats):
    """A creature, a varan, or a vehicle or robot (`kind`). What is left out is as on the base entity.

    `agility`, `melee`, `sensors`, `ranged`, `thrown`, `attacks`, `move`, `run` (the non-combat move) and `jump` are
    given undamaged and kept as `base_agility` and so on; the properties of those names count damage. `melee`
    defaults to agility, `ranged` and `thrown` to sensors, and `run` to move. `target` fixes the target value.
    A `special` creature can act while burning, and an `enhanced` one reacts to varans. `damage_table` names a
    table in place of the one for its kind. `weapons` come loaded and become `items`.
    """

    _weapons: Sequence[Weapon] = ()
    build: Build | None = None
    house_rules: HouseRules | None = None
    condition: Condition = attrs.field(default=_FRESH)

    def _faults(self) -> Iterator[str | Fault]:
        if self._weapons:
            carried = [item for weapon in self._weapons for item in as_it_comes(weapon)]
            self.__dict__.update(items=(*carried, *self.items), _weapons=())
        yield from Stats._faults(self)
        if self.condition is not _FRESH:
            yield from (fault.under("condition") for fault in _condition_faults(self))
        if self.build is not None and self.kind != "varan":
            yield Fault(("build",), f"is for a varan, not a {self.kind}")

    def _settle(self) -> None:
        if self.condition is _FRESH:
            self.__dict__["condition"] = fresh_condition(self)
        self.__setstate__({})

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.__dict__["_unchanging"] = _Unchanging(self)

    if TYPE_CHECKING:
        # Repeated, or mypy would give the properties of these names the types of the arguments.
        base_melee: int | None = attrs.field(default=None, alias="melee")
        base_ranged: int | None = attrs.field(default=None, alias="ranged")
        base_thrown: int | None = attrs.field(default=None, alias="thrown")
        base_run: float | None = attrs.field(default=None, alias="run")

        @property
        def _unchanging(self) -> _Unchanging: ...

    @property
    def _inventory(self) -> Inventory:
        return self._unchanging.inventory

    def __hash__(self) -> int:
        found = self._hash
        if found is None:
            found = self.__dict__["_hash"] = self._unchanging.hash ^ hash(self.condition)
        return found

    def __eq__(self, other: object) -> bool:
        if type(other) is not Entity:
            return NotImplemented
        ours, theirs = self._unchanging, other._unchanging
        return self.condition == other.condition and (ours is theirs or ours.equals(theirs))

    def __str__(self) -> str:
        state = f"{self.hit_points}/{self.max_hit_points} hit points"
        if not self.alive:
            state = "destroyed" if self.kind == "vehicle" else "dead"
        return f"{self.name} ({state}{', out of action' if self.alive and not self.in_action else ''})"

    def updated(self, **changes: Any) -> Self:
        """A checked copy with some arguments changed. `weapons` replaces all items; the undamaged stay so."""
        if "weapons" in changes:
            changes.setdefault("items", ())
        if "condition" not in changes and changes.keys() & {"max_hit_points", "armor", "items"}:
            whole = Value.updated(self, **changes, condition=_FRESH)
            if self.condition == fresh_condition(self):
                return whole
            items = self.condition.items if whole.items == self.items else whole.condition.items
            return whole._with(changed(self.condition, items=items)).with_condition()
        return Value.updated(self, **changes)

    def with_condition(self, **changes: Any) -> Self:
        """A copy with fields of its `condition` overridden, and checked: `with_condition(hit_points=3)`."""
        copy = self._with(self.condition.updated(**changes))
        if faults := list(_condition_faults(copy)):
            raise InvalidValueError(faults, self.name)
        return copy

    def _with(self, condition: Condition) -> Self:
        return changed(self, condition=condition)

    def _but(self, **changes: Any) -> Self:
        """`with_condition`, unchecked."""
        return with_part(self, "condition", changes)

    def _with_item(self, index: int, **changes: Any) -> Self:
        return self._with_item_state(index, changed(self.condition.items[index], **changes))

    def _with_item_state(self, index: int, state: ItemCondition) -> Self:
        items = list(self.condition.items)
        items[index] = state
        return with_part(self, "condition", {"items": tuple(items)})

    @property
    def _numbers(self) -> AttributeRules:
        return STANDARD_ATTRIBUTES if self.house_rules is None else self.house_rules.attributes

    @property
    def alive(self) -> bool:
        """Not dead or destroyed."""
        return self.condition.hit_points > 0

    @property
    def in_action(self) -> bool:
        """Alive, and not put out of the fight."""
        return self.condition.hit_points > 0 and not self.condition.disabled

    @property
    def can_act(self) -> bool:
        """In action, and not an ordinary creature on fire."""
        condition = self.condition
        if condition.burning and self.kind == "creature" and not self.special:
            return False
        return condition.hit_points > 0 and not condition.disabled

    @property
    def cloaked(self) -> bool:
        """Whether it has a cloak that is on and working."""
        condition = self.condition
        return self.cloak and not (condition.cloak_off or condition.burning or condition.damage_to("cloak"))

    @property
    def hit_points(self) -> int:
        """Hit points left."""
        return self.condition.hit_points

    @property
    def armor_points(self) -> int:
        """Armor points left."""
        return self.condition.armor_points

    @property
    def agility(self) -> int:
        """Agility now."""
        return attributes.agility(self, self._numbers)

    @property
    def sensors(self) -> int:
        """Sensors now."""
        return attributes.sensors(self, self._numbers)

    @property
    def melee(self) -> int:
        """Its whole modifier to melee attacks now."""
        return self._skill("melee")

    @property
    def ranged(self) -> int:
        """Its whole modifier to shooting now."""
        return self._skill("ranged")

    @property
    def thrown(self) -> int:
        """Its whole modifier to throwing now."""
        return self._skill("thrown")

    def _skill(self, skill: attributes.Skill) -> int:
        return sum(value for value, _ in attributes.attack_modifiers(self, skill, self._numbers))

    @property
    def move(self) -> float:
        """Metres of combat move now."""
        return attributes.pace(self, self.base_move, self._numbers)

    @property
    def run(self) -> float:
        """Metres of non-combat move now."""
        return attributes.pace(self, self.base_move if self.base_run is None else self.base_run, self._numbers)

    @property
    def jump(self) -> float:
        """Metres it can jump now, with a few steps' start."""
        return 0 if attributes.legs_useless(self, self._numbers) else self.base_jump

    @property
    def target_value(self) -> int:
        """What a ranged attack on it must roll now."""
        return attributes.target_value(self, self._numbers)

    @property
    def role(self) -> Role | None:
        """A varan's role, if it has one."""
        return self.build.role if self.build else None

    @property
    def weapons(self) -> tuple[Weapon, ...]:
        """Everything it has to attack with, working or not."""
        return tuple(weapon for weapon in self._inventory.weapons.values() if weapon.offensive)

    @property
    def equipment(self) -> dict[str, tuple[Item, ItemCondition]]:
        """Each item with its condition, under a name that tells twins apart: "left Chain Gun", "MAW 2"."""
        return dict(zip(self._inventory.names, zip(self.items, self.condition.items, strict=True), strict=True))

    def ammo(self, weapon: str | Weapon) -> int | None:
        """Turns of fire or usable warheads left for all weapons of this name, spares included. None is unlimited."""
        inventory, states = self._inventory, self.condition.items
        indexes, warhead = inventory.weapon(weapon)
        found = inventory.weapons[indexes[0]]
        sources = {supply for index in indexes for supply in inventory.supplies[index]}
        if found.fires:
            return sum(states[source].ready for source in sources if warhead in (None, self.items[source].warhead))
        if found.mount == "pack":
            return sum(states[index].ready for index in indexes)
        holders = {*indexes, *(source for source in sources if states[source].ready)}
        return None if found.ammo is None else sum(states[holder].ammo or 0 for holder in holders)


def fresh_condition(stats: Stats) -> Condition:
    return Condition(stats.max_hit_points, stats.armor.points, items=[item.fresh for item in stats.items])


def _condition_faults(entity: Entity) -> Iterator[Fault]:
    condition = entity.condition
    if condition.hit_points > entity.max_hit_points:
        yield Fault(("hit_points",), f"must be from 0 to {entity.max_hit_points}, not {condition.hit_points}")
    if condition.armor_points > (most := entity.armor.points - condition.lost_armor_points):
        yield Fault(("armor_points",), f"must be from 0 to {most}, not {condition.armor_points}")
    if len(condition.items) != len(entity.items):
        yield Fault(("items",), f"must have one entry for each of {len(entity.items)} items; use Entity.updated")
        return
    for index, (item, state) in enumerate(zip(entity.items, condition.items, strict=True)):
        full = item.fresh
        if state.pieces > full.pieces:
            yield Fault(("items", index), f"{item.name} has {full.pieces} pieces at most, not {state.pieces}")
        if (state.ammo is None) != (full.ammo is None) or (state.ammo or 0) > (full.ammo or 0):
            wanted = "left out" if full.ammo is None else f"from 0 to {full.ammo}"
            yield Fault(("items", index, "ammo"), f"must be {wanted} for {item.name}, not {state.ammo}")
