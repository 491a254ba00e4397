"""Every table, number and catalogue entry that the rules read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from neotroops.chance.table import Table
from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import Name
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import changed, fields, frozen
from neotroops.files.house_rules import STANDARD_NAME, Rules
from neotroops.model import numbers
from neotroops.model.catalogue import UNARMORED, Armor, BoostUp, Effect, Warhead, Weapon
from neotroops.model.entity import Entity
from neotroops.model.stats import HouseRules, StatLine, Stats
from neotroops.model.stowing import explosion_of, items_for, with_hands
from neotroops.model.tables import checked_tables


@frozen
class Ruleset(Rules):
    """A whole set of rules. Start from `STANDARD`, and change it with `updated` or `load_rules`.

    `weapons`, `warheads`, `armors`, `boost_ups`, `effects`, `entities` and `tables` are read-only mappings by name.
    The other fields are sections of numbers, as in the file that `export_rules` writes.
    """

    name: Name
    _weapons: Mapping[str, Weapon]
    warheads: Mapping[str, Warhead]
    armors: Mapping[str, Armor]
    boost_ups: Mapping[str, BoostUp]
    effects: Mapping[str, Effect]
    _entities: Mapping[str, StatLine]
    tables: Mapping[str, Table[str]]
    tests: numbers.NamedTargets
    attributes: numbers.AttributeRules
    movement: numbers.MovementRules
    attacks: numbers.AttackRules
    dodge: numbers.DodgeRules
    blasts: numbers.BlastRules
    fire: numbers.FireRules
    damage: numbers.DamageRules
    healing: numbers.HealingRules
    repair: numbers.RepairRules
    signatures: numbers.SignatureRules
    varans: numbers.VaranRules
    random_varans: numbers.RandomVaranRules
    skirmish: numbers.SkirmishRules

    @property
    def weapons(self) -> Mapping[str, Weapon]:
        """Weapons and tools, each launcher with the explosion of the warhead it comes with."""
        return self.__dict__["_loaded_weapons"]  # type: ignore[no-any-return]

    @property
    def entities(self) -> Mapping[str, Entity]:
        """The stat lines as fresh entities, armed from these rules."""
        return self.__dict__["_armed_entities"]  # type: ignore[no-any-return]

    def _faults(self) -> Iterator[str | Fault]:
        # Following every name is both the check and the work, so what it finds is kept.
        faults, state = Faults(), self.__dict__
        state["_loaded_weapons"] = Catalog((key, self._loaded(key, faults)) for key in self._weapons)
        state["tables"] = Catalog(checked_tables(self, faults).items())
        state["_armed_entities"] = Catalog((key, self._armed(key, faults)) for key in self._entities)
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

    def _loaded(self, key: str, faults: Faults) -> Weapon:
        weapon = self._weapons[key]
        if weapon.fires and not weapon.blast:
            with faults.at("weapons", key, "warhead"):
                return changed(weapon, blast=explosion_of(weapon.warhead, weapon.fires, self))
        return weapon

    def _armed(self, key: str, faults: Faults) -> Entity:
        line = self._entities[key]
        items = list(line.items)
        for index, gear in enumerate(line.weapons):
            with faults.at("entities", key, "weapons", index):
                items += items_for(gear, self)
        armor: Any = line.armor
        if isinstance(armor, str):
            armor = UNARMORED
            with faults.at("entities", key, "armor"):
                armor = look_up("armor", line.armor, Catalog({"unarmored": UNARMORED, **self.armors}.items()))
        with faults.at("entities", key):
            stats: dict[str, Any] = _stats_of(line) | {
                "armor": armor,
                "items": with_hands(items, self.weapons.values()),
            }
            return Entity(**stats, house_rules=house_rules_of(self))
        return Entity(key)

    def _plain_changes(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """Accept a list of named values for a catalogue, and an Entity for a stat line."""
        plain = dict(changes)
        for key, entries in plain.items():
            if isinstance(entries, Sequence) and entries and all(hasattr(entry, "name") for entry in entries):
                plain[key] = {entry.name: entry for entry in entries}
            if normal(key) == "entities" and isinstance(plain[key], Mapping):
                plain[key] = {name: _stat_line(entry) for name, entry in plain[key].items()}
        return plain

    def __reduce__(self) -> tuple[Any, ...]:
        from neotroops.model import standard  # It imports this module.

        if self is standard.STANDARD:
            return standard.standard, ()
        return Ruleset, tuple(getattr(self, field.name) for field in fields(Ruleset))

    def __repr__(self) -> str:
        return f"<Ruleset {self.name!r}>"


def house_rules_of(rules: Ruleset) -> HouseRules | None:
    return None if rules.name == STANDARD_NAME else HouseRules(rules.name, rules.attributes)


def _stats_of(stats: Stats) -> dict[str, Any]:
    return {str(field.alias): getattr(stats, field.name) for field in fields(Stats)}


def _stat_line(entry: Any) -> Any:
    return StatLine(**_stats_of(entry)) if isinstance(entry, Entity) else entry
