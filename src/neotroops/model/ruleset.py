"""Every table, number and catalogue entry that the rules read."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, Self

import attrs

from neotroops.chance.table import Table
from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import MOST_FAULTS, Between, Name
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import choose, normal
from neotroops.common.value import arguments_of, fields, frozen, unchecked_copy, using_earlier
from neotroops.files.house_rules import MOST_ENTRIES, STANDARD_NAME, Rules
from neotroops.files.reading import shipped_data
from neotroops.files.structuring import structure
from neotroops.model import sections
from neotroops.model.catalogue import UNARMORED, Armor, BoostUp, Effect, Warhead, Weapon
from neotroops.model.entity import Entity
from neotroops.model.item import Gear, Item, with_contents
from neotroops.model.mechanic import Mechanic
from neotroops.model.skirmish_rules import SkirmishRules
from neotroops.model.stats import MOST_ITEMS, Amendments, HouseRules, StatLine, Stats
from neotroops.model.stowing import RESERVED_NAMES, gear_for, items_for, with_blast, with_hands
from neotroops.model.tables import MOST_COMMON, Vocabularies, respelled, table_faults, vocabularies

FILES = tuple(f"neotroops/{name}.toml" for name in ("numbers", "skirmish", "tables", "catalogue", "entities"))
_CATALOGUES = ("weapons", "warheads", "armors", "boost_ups", "entities")
_NAMED = (Weapon, Warhead, Armor, BoostUp, Effect, Entity)


@frozen
class Ruleset(Rules):
    """A complete set of rules. Start from `STANDARD`, and change it with `updated` or `load_rules`.

    `weapons`, `warheads`, `armors`, `boost_ups`, `effects`, `entities` and `tables` are read-only mappings by name.
    `mechanics` are called in the order listed. The other fields are sections of numbers, which `export_rules` writes to
    a file with comments.
    """

    name: Name
    _weapons: Mapping[str, Weapon]
    warheads: Mapping[str, Warhead]
    armors: Mapping[str, Armor]
    boost_ups: Mapping[str, BoostUp]
    effects: Mapping[str, Effect]
    _entities: Mapping[str, StatLine]
    tables: Mapping[str, Table[str]] = attrs.field(converter=using_earlier(lambda it, self: self._respelled(it)))
    tests: sections.NamedTargets
    attributes: sections.AttributeRules
    movement: sections.MovementRules
    attacks: sections.AttackRules
    dodge: sections.DodgeRules
    blasts: sections.BlastRules
    fire: sections.FireRules
    damage: sections.DamageRules
    healing: sections.HealingRules
    repair: sections.RepairRules
    signatures: sections.SignatureRules
    varans: sections.VaranRules
    random_varans: sections.RandomVaranRules
    skirmish: SkirmishRules
    mechanics: Annotated[Sequence[Mechanic], Between(high=MOST_ENTRIES)] = ()

    def __hash__(self) -> int:
        # Hashing every catalogue would take as long as solving an attack.
        return hash((self.house_rules, self.attacks, self.blasts, self.skirmish, len(self.mechanics)))

    @cached_property
    def house_rules(self) -> HouseRules | None:
        """The record of these rules that their entities hold as `house_rules`. It is None for the standard rules."""
        ours, standard = arguments_of(self), arguments_of(STANDARD)
        amended: dict[str, Any] = {
            section: {key: it for key, it in ours[section].items() if standard[section].get(key) != it}
            for section in _CATALOGUES
        }
        amendments = Amendments(**amended, varans=None if self.varans == STANDARD.varans else self.varans)
        plain = (self.name, self.attributes, amendments) == (STANDARD_NAME, STANDARD.attributes, Amendments())
        return None if plain else HouseRules(self.name, self.attributes, amendments)

    @cached_property
    def weapons(self) -> Mapping[str, Weapon]:
        """The weapons and tools. A launcher's `blast` is the explosion of the warhead that it comes with."""
        return Catalog((key, self._loaded(key, Faults())) for key in self._weapons)

    @cached_property
    def entities(self) -> Mapping[str, Entity]:
        """The ready-made entities, undamaged and armed from these rules."""
        return Catalog((key, self._recorded(key, entity)) for key, entity in self._armed_entities[0].items())

    @cached_property
    def _armed_entities(self) -> tuple[Mapping[str, Entity], Faults]:
        """Looking up every name both builds the entities and checks the stat lines."""
        faults = Faults()
        return {key: self._armed(key, faults) for key in self._entities}, faults

    def _recorded(self, key: str, entity: Entity) -> Entity:
        if entity.build is None:
            return entity.updated(house_rules=self.house_rules, stat_line=normal(key))
        # A varan follows its build. One that was built under the standard rules is converted when it is used.
        return entity.updated(house_rules=self.house_rules) if entity.origin == "user" else entity

    def _vocabularies(self, slots: int) -> Vocabularies:
        names = {"warhead": self.warheads, "armor": self.armors, "boost-up": self.boost_ups, "effect": self.effects}
        return vocabularies(self._weapons, self._entities.values(), names, slots)

    def _respelled(self, tables: Mapping[str, Table[str]]) -> Mapping[str, Table[str]]:
        known = self._vocabularies(slots=100)
        return Catalog((name, respelled(name, table, known)) for name, table in tables.items())

    def _faults(self) -> Iterator[str | Fault]:
        faults, known = Faults(self._name_faults()), self._vocabularies(self.varans.light.slots)
        for key in self._weapons:
            self._loaded(key, faults)
        faults += [fault.under("tables") for fault in table_faults(self.tables, known)]
        damage_tables = [name for name in self.tables if known.get(name) is self.effects]
        for key, line in self._entities.items():
            if line.damage_table and len(faults) <= MOST_FAULTS:
                with faults.at("entities", key, "damage_table"):
                    choose("damage table", line.damage_table, damage_tables)
        faults += self._armed_entities[1]
        for section, key, mount in (
            ("varans", "natural_weapon", "natural"),
            ("random_varans", "spare_tool", "tool"),
            ("random_varans", "single_rocket", "pack"),
            ("random_varans", "double_rocket", "pack"),
        ):
            with faults.at(section, key):
                weapon = look_up("weapon", getattr(getattr(self, section), key), self._weapons)
                if weapon.mount != mount:
                    raise InvalidValueError(f"must name a {mount} weapon, but {weapon.name}'s mount is {weapon.mount}")
        return iter(faults)

    def _name_faults(self) -> Iterator[Fault]:
        for key, weapon in self._weapons.items():
            # "grenade" is both a stock of warheads and the hand that throws them.
            if normal(key) in RESERVED_NAMES and (weapon.mount, weapon.fires) != ("natural", normal(key)):
                yield Fault(("weapons", key), "is a word that builds and tables use for something else; rename it")
        names = [normal(mechanic.name) for mechanic in self.mechanics]
        for index, name in enumerate(names):
            if names.index(name) < index:
                yield Fault(("mechanics", index), f"two mechanics are named {self.mechanics[index].name!r}")
        if MOST_COMMON in self.warheads:
            yield Fault(("warheads", MOST_COMMON), "is a result of the warhead table; rename it")
        sections: dict[str, Mapping[str, Weapon | Warhead | BoostUp]]
        sections = {"weapons": self._weapons, "warheads": self.warheads, "boost_ups": self.boost_ups}
        for section, entries in sections.items():
            owners = {normal(key): key for key in entries}
            for key, entry in entries.items():
                if (owner := owners.setdefault(normal(entry.name), key)) != key:
                    yield Fault((section, key, "name"), f"must be unique, but {entry.name!r} already means {owner!r}")

    def _loaded(self, key: str, faults: Faults) -> Weapon:
        with faults.at("weapons", key, "warhead"):
            return with_blast(self._weapons[key], self)
        return self._weapons[key]

    def _armed(self, key: str, faults: Faults) -> Entity:
        line = self._entities[key]
        items = list(line.items)
        for index, gear in enumerate(line.weapons):
            if len(items) > MOST_ITEMS:
                faults.add(f"may add up to {MOST_ITEMS} items at most", "entities", key, "weapons")
            if len(items) > MOST_ITEMS or len(faults) > MOST_FAULTS:
                return Entity(key)
            with faults.at("entities", key, "weapons", index):
                items += items_for(gear, self)
        stats = _stats_of(line)
        stats.update(armor=UNARMORED, items=with_hands(items, self.weapons.values()))
        with faults.at("entities", key, "armor"):
            if isinstance(line.armor, Armor):
                stats["armor"] = line.armor
            elif line.armor in self.armors or normal(line.armor) != UNARMORED.name:
                stats["armor"] = look_up("armor", line.armor, self.armors)
        with faults.at("entities", key):
            return Entity(**stats)
        return Entity(key)

    def updated(self, /, **changes: Any) -> Self:
        """A copy with changes, written as in a rules file: `updated(section={entry: {key: value}})`.

        An entry is either a dict of the keys to change, or a whole value. A catalogue also takes a list of named
        values. A changed entry gets the origin "user", unless you give another. Changed standard rules are named
        "house", unless you give a `name`. `mechanics` replaces the whole list, so add one with `[*rules.mechanics,
        new]`.
        """
        plain = dict(changes)
        for key, entries in plain.items():
            if isinstance(entries, Sequence) and entries and all(isinstance(entry, _NAMED) for entry in entries):
                entries = plain[key] = Catalog((entry.name, entry) for entry in entries)
            if normal(key) in ("entities", "weapons") and isinstance(entries, Mapping):
                plain[key] = {name: self._as_kept(entry) for name, entry in entries.items()}
        return Rules.updated(self, **plain)

    def _as_kept(self, entry: Any) -> Any:
        if isinstance(entry, Entity):
            return StatLine(**_stats_of(entry) | ({} if entry.build else self._names_in(entry)))
        # A blast that was filled in from a warhead must go on following the warhead.
        if isinstance(entry, Weapon) and entry.fires:
            launchers = [self.weapons[key] for key, kept in self._weapons.items() if kept.fires and not kept.blast]
            if entry.warhead in self.warheads and any(entry.blast == launcher.blast for launcher in launchers):
                return unchecked_copy(entry, blast=None)
        return entry

    def _names_in(self, entity: Entity) -> dict[str, Any]:
        """The entity's armor and equipment, by name where they are catalogue entries, so that they follow changes."""
        source = recalled(entity.house_rules)
        stocks = [item for item in entity.items if not item.weapon]
        # The weapons that throw its grenades and plant its charges are added again when it is armed.
        hands = with_hands(stocks, source.weapons.values())[len(stocks) :]
        weapons: list[Gear] = []
        items: list[Item] = []
        for item, loaded in with_contents(entity.items):
            gear = gear_for(item, loaded, source) or gear_for(item, loaded, self)
            if gear and self._has(gear):
                weapons.append(gear)
            elif item not in hands:
                items += [item, *loaded]
        armors = (key for key in self.armors if entity.armor in (source.armors.get(key), self.armors[key]))
        return {"weapons": weapons, "items": items, "armor": next(armors, entity.armor)}

    def _has(self, gear: Gear) -> bool:
        faults = Faults()
        with faults.at():
            items_for(gear, self)
        return not faults

    def __reduce__(self) -> str | tuple[Any, ...]:
        # The standard rules travel by name, and not as a copy in every chunk of trials.
        return "STANDARD" if self is STANDARD else (Ruleset, tuple(arguments_of(self).values()))

    def __repr__(self) -> str:
        return f"<Ruleset {self.name!r}>"


@lru_cache(maxsize=32)
def recalled(recorded: HouseRules | None) -> Ruleset:
    """A ruleset made from an entity's record. It is complete enough to build that entity again, and no more."""
    if recorded is None or recorded.amendments is None:
        return STANDARD
    arguments, amendments = arguments_of(STANDARD), arguments_of(recorded.amendments)
    for section in _CATALOGUES:
        entries = [*arguments[section].items(), *amendments[section].items()]
        arguments[section] = Catalog({normal(key): entry for key, entry in entries}.items())
    arguments |= {"name": recorded.name, "attributes": recorded.attributes}
    arguments["varans"] = recorded.amendments.varans or STANDARD.varans
    # Unchecked, since its stat lines may name tables that are not recorded.
    rules = object.__new__(Ruleset)
    vars(rules).update({field.name: arguments[str(field.alias)] for field in fields(Ruleset)})
    return rules


def _stats_of(stats: Entity | StatLine) -> dict[str, Any]:
    return {"build": stats.build, **arguments_of(stats, Stats)}


STANDARD = structure({"name": STANDARD_NAME, **shipped_data(*FILES)}, Ruleset)
