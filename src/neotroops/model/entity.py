"""Anything that can fight or be hit."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack, final

import attrs

from neotroops.common.checks import Name, label
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import Value, fields, frozen, is_sound, unchecked_copy
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.condition import Condition, ConditionChanges
from neotroops.model.inventory import Inventory
from neotroops.model.item import Item, ItemCondition, as_it_comes
from neotroops.model.sections import STANDARD_ATTRIBUTES, AttributeRules, Role
from neotroops.model.stats import Build, HouseRules, Stats
from neotroops.model.tags import as_tags

_FRESH: Any = None


class _Unchanging:
    """Every field but the condition, hashed and indexed once for all of an entity's damaged copies."""

    def __init__(self, entity: "Entity") -> None:
        self._name, self._items = entity.name, entity.items
        # What copies are made from, since an entity's own cached properties depend on its condition.
        self.blank = object.__new__(Entity)
        vars(self.blank).update(entity.__getstate__(), _unchanging=self)
        self.values = tuple(getattr(entity, field.name) for field in fields(Entity) if field.name != "condition")

    @cached_property
    def hash(self) -> int:
        return hash(self.values)

    @cached_property
    def fresh(self) -> "Entity":
        return unchecked_copy(self.blank, condition=fresh_condition(self.blank), _unchanging=self)

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self._name, self._items)


@final
@frozen
class Entity(attributes.Fighter):
    """The stat block of a creature, a varan, or a vehicle or robot (`kind`), with its current `condition`.

    Give `agility`, `melee`, `sensors`, `ranged`, `thrown`, `attacks`, `move`, `run` (the non-combat move) and `jump`
    as undamaged values. They are stored as `base_agility` and so on, and the properties of the same names include
    damage. `melee` defaults to agility, `ranged` and `thrown` to sensors, and `run` to move.

    `target` sets the target value, which otherwise follows from agility. A `special` creature can act while burning,
    and an `enhanced` one can react to varans. `damage_table` replaces the usual table for its kind. `weapons` are
    added to `items`, fully loaded. `width` is the narrowest gap that it can pass in a battle, in metres. `tags` are
    for a `Mechanic` to read.

    `house_rules`, `stat_line` (its key in `rules.entities`) and a varan's `build` record where its numbers came from,
    so that other rules can replace them.
    """

    _weapons: Sequence[Weapon] = attrs.field(default=(), alias="weapons")
    build: Build | None = None
    house_rules: HouseRules | None = None
    condition: Condition = attrs.field(default=_FRESH)
    stat_line: Name | None = attrs.field(default=None, kw_only=True)

    def __attrs_post_init__(self) -> None:
        # No converter can do this, since `items` comes before `weapons` among the arguments.
        if is_sound(self):
            carried = [item for weapon in self._weapons for item in as_it_comes(weapon)]
            object.__setattr__(self, "items", (*carried, *self.items))
            object.__setattr__(self, "_weapons", ())
            object.__setattr__(self, "condition", self.condition or fresh_condition(self))
        super().__attrs_post_init__()

    def _faults(self) -> Iterator[str | Fault]:
        yield from super()._faults()
        yield from (fault.under("condition") for fault in _condition_faults(self))
        if self.build is not None and self.kind != "varan":
            yield Fault(("build",), f"is for a varan, not a {self.kind}")

    if TYPE_CHECKING:
        # Repeated, or mypy would give the properties of these names the types of the arguments.
        base_melee: int | None = attrs.field(default=None, alias="melee")
        base_ranged: int | None = attrs.field(default=None, alias="ranged")
        base_thrown: int | None = attrs.field(default=None, alias="thrown")
        base_run: float | None = attrs.field(default=None, alias="run")

    @cached_property
    def _unchanging(self) -> _Unchanging:
        return _Unchanging(self)

    def __hash__(self) -> int:
        return self._unchanging.hash ^ hash(self.condition)

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Entity):
            return NotImplemented
        ours, theirs = self._unchanging, other._unchanging
        return self.condition == other.condition and (ours is theirs or ours.values == theirs.values)

    def __str__(self) -> str:
        state = f"{self.hit_points}/{self.max_hit_points} hit points"
        if not self.alive:
            state = "destroyed" if self.kind == "vehicle" else "dead"
        return f"{self.name} ({state}{', out of action' if self.alive and not self.in_action else ''})"

    def updated(self, /, **changes: Any) -> "Entity":
        """A copy with some constructor arguments changed. `weapons` replaces all its items.

        An undamaged entity stays undamaged, even if its hit points, armor or items change.
        """
        if "weapons" in changes:
            changes.setdefault("items", ())
        if "condition" not in changes and changes.keys() & {"max_hit_points", "armor", "items"}:
            whole = Value.updated(self, **changes, condition=_FRESH)
            if self.condition == fresh_condition(self):
                return whole
            items = self.condition.items if whole.items == self.items else whole.condition.items
            return in_condition(whole, unchecked_copy(self.condition, items=items)).with_condition()
        return Value.updated(self, **changes)

    def with_condition(self, **changes: Unpack[ConditionChanges]) -> "Entity":
        """A copy with some fields of its `condition` changed: `with_condition(hit_points=3)`."""
        copy = in_condition(self, self.condition.updated(**changes))
        if faults := list(_condition_faults(copy)):
            raise InvalidValueError(faults, self.name)
        return copy

    def counter(self, name: str) -> int:
        """The value of a named counter that a mechanic keeps, such as "poison". It is 0 until it is set."""
        return self.condition.counters.get(label("name", name), 0)

    def with_counter(self, name: str, value: int) -> "Entity":
        """A copy with one counter set. The other counters stay."""
        name = label("name", name)
        others = {key: count for key, count in self.condition.counters.items() if normal(key) != normal(name)}
        return self.with_condition(counters=others | {name: value})

    @property
    def tags(self) -> Sequence[str]:
        """Its own tags, with those of its armor and boost-ups. `in` ignores letter case."""
        boosts = [tag for boost_up in self.build.boost_ups for tag in boost_up.tags] if self.build else ()
        return as_tags((*self.base_tags, *self.armor.tags, *boosts))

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
        """Its agility, including damage."""
        return attributes.agility(self, numbers_of(self))

    @property
    def sensors(self) -> int:
        """Its sensors, including damage."""
        return attributes.sensors(self, numbers_of(self))

    @property
    def melee(self) -> int:
        """Its total modifier to melee attacks, including damage."""
        return self._skill("melee")

    @property
    def ranged(self) -> int:
        """Its total modifier to shooting, including damage."""
        return self._skill("ranged")

    @property
    def thrown(self) -> int:
        """Its total modifier to throwing, including damage."""
        return self._skill("thrown")

    def _skill(self, skill: attributes.Skill) -> int:
        return sum(value for value, _ in attributes.attack_modifiers(self, skill, numbers_of(self)))

    @cached_property
    def move(self) -> float:
        """Its combat move in metres, including damage."""
        return attributes.pace(self, self.base_move, numbers_of(self))

    @cached_property
    def run(self) -> float:
        """Its non-combat move in metres, including damage."""
        return attributes.pace(self, self.base_move if self.base_run is None else self.base_run, numbers_of(self))

    @property
    def jump(self) -> float:
        """How many metres it can jump after a few steps, including damage."""
        return 0 if attributes.legs_useless(self, numbers_of(self)) else self.base_jump

    @property
    def target_value(self) -> int:
        """The number that a ranged attack on it must roll."""
        return attributes.target_value(self, numbers_of(self))

    @property
    def role(self) -> Role | None:
        """A varan's role, if it has one."""
        return self.build.role if self.build else None

    @property
    def weapons(self) -> tuple[Weapon, ...]:
        """All its weapons that can attack, including damaged and empty ones."""
        return tuple(weapon for weapon in inventory_of(self).weapons.values() if weapon.offensive)

    @property
    def equipment(self) -> dict[str, tuple[Item, ItemCondition]]:
        """Each item with its condition, under a unique name, such as "left Chain Gun" or "MAW 2"."""
        return dict(zip(inventory_of(self).names, zip(self.items, self.condition.items, strict=True), strict=True))

    def ammo(self, weapon: str | Weapon) -> int | None:
        """Turns of fire or usable warheads left for the weapons of this name, with spares. None means unlimited."""
        inventory, states = inventory_of(self), self.condition.items
        indexes, warhead = inventory.weapon(weapon)
        found = inventory.weapons[indexes[0]]
        sources = {supply for index in indexes for supply in inventory.supplies[index]}
        if found.fires:
            return sum(states[source].ready for source in sources if warhead in (None, self.items[source].warhead))
        if found.mount == "pack":
            return sum(states[index].ready for index in indexes)
        holders = {*indexes, *(source for source in sources if states[source].ready)}
        return None if found.ammo is None else sum(states[holder].ammo or 0 for holder in holders)


def inventory_of(entity: Entity) -> Inventory:
    return entity._unchanging.inventory  # noqa: SLF001


def undamaged(entity: Entity) -> Entity:
    return entity._unchanging.fresh  # noqa: SLF001


def numbers_of(entity: Entity) -> AttributeRules:
    """The numbers that the entity's properties use: those of the rules that it is under."""
    return STANDARD_ATTRIBUTES if entity.house_rules is None else entity.house_rules.attributes


def in_condition(entity: Entity, condition: Condition) -> Entity:
    """The same entity in another condition. This and the next two check nothing."""
    fixed = entity._unchanging  # noqa: SLF001
    return unchecked_copy(fixed.blank, condition=condition, _unchanging=fixed)


def with_condition(entity: Entity, **changes: Unpack[ConditionChanges]) -> Entity:
    return in_condition(entity, unchecked_copy(entity.condition, **changes))


def with_item(entity: Entity, index: int, state: ItemCondition | None = None, **changes: Any) -> Entity:
    """The entity with one item in a new `state`, or with changes to the state that it has."""
    states = list(entity.condition.items)
    states[index] = state or unchecked_copy(states[index], **changes)
    return in_condition(entity, unchecked_copy(entity.condition, items=tuple(states)))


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
