"""Scenario files."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path as FilePath
from typing import Annotated, Any

import attrs

from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import Between, Measure, Name, refusal
from neotroops.common.errors import Fault, Faults, FileError, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, fields, frozen
from neotroops.files.reading import Path, faults_of, read_toml, shipped_data
from neotroops.files.structuring import structure
from neotroops.model.entity import Entity
from neotroops.model.item import Gear
from neotroops.model.numbers import Armament, Role
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD, load_rules
from neotroops.rules.varans import build_varan
from neotroops.skirmish.field import MOST_WALLS, Field, Wall, Zone
from neotroops.skirmish.geometry import Point
from neotroops.skirmish.objectives import KEYS, Objective
from neotroops.skirmish.scenario import MOST_TURNS, Scenario, dangling
from neotroops.skirmish.units import MOST_UNITS, SPACING, Arrival, TacticsName, Unit, spread

SHIPPED = ("checkpoint", "lab-raid", "ed-hunt")


@frozen
class _Varan(Value):
    boost_ups: Sequence[Name]
    armor: Name = "scout"
    armament: Armament = "light"
    slots: Sequence[Name | Gear | Sequence[Name | Gear]] = ()
    tools: Sequence[Name | Gear] = ()
    role: Role | None = None
    missions: int = 0
    weight_variation: float = 0


@frozen
class _Entry(Value):
    side: Name
    at: Point
    name: Name | None = None
    entity: Name | None = None
    varan: _Varan | None = None
    count: Annotated[int, Between(1, MOST_UNITS)] = 1
    spacing: Measure = SPACING
    tactics: TacticsName | None = None
    arrives: Arrival | None = None
    prepared: bool = False
    computer: bool = False

    def _faults(self) -> Iterator[str | Fault]:
        if (self.entity is None) == (self.varan is None):
            yield "give exactly one of `entity` and `varan`"


@frozen
class _File(Value):
    """Its lists are read apart, so that a fault in one entry does not hide those of the others."""

    units: object
    objectives: object = ()
    rules: object = None
    name: Name = "Skirmish"
    description: str = ""
    walls: Sequence[Wall] = ()
    zones: Mapping[str, Zone] = attrs.field(default=Catalog())
    max_turns: Annotated[int, Between(1, MOST_TURNS)] = 50
    winner_on_timeout: Name | None = None
    alarm: bool = False


def load_scenario(source: Path) -> Scenario:
    """A scenario from a TOML file, or a shipped one by name: "checkpoint", "lab-raid" or "ed-hunt".

    A file of that name comes first. A bad file lists every fault.
    """
    with faults_of(source):
        if not os.path.isfile(source) and isinstance(source, str) and not os.path.splitext(source)[1]:
            name = next((name for name in SHIPPED if normal(name) == normal(source)), None)
            if name is None:
                raise InvalidValueError(f"there is no such file, and it is an {unknown('scenario', source, SHIPPED)}")
            return _scenario(shipped_data(f"scenarios/{name}.toml"), FilePath())
        return _scenario(read_toml(source), FilePath(source).parent)


def _scenario(raw: Mapping[str, Any], folder: FilePath) -> Scenario:
    faults, keyed, file = Faults(), _by_normal_key(raw), _File(())
    with faults.at():
        file = structure(raw, _File)
    if len(file.walls) > MOST_WALLS:
        raise InvalidValueError(f"a scenario may have {MOST_WALLS} walls at most, not {len(file.walls):,}")
    rules = None
    with faults.at("rules"):
        rules = _rules(keyed.get("rules"), folder)
    raw_units = _listed(keyed, "units", faults)
    units = _units(raw_units, rules, Field(file.walls), faults)
    objectives = {}
    for index, entry in enumerate(_listed(keyed, "objectives", faults)):
        with faults.at("objectives", index):
            objectives[index] = _objective(entry)
    if faults:
        # Scenario checks names too, but only among sound parts.
        sides = [side for entry in raw_units if isinstance(side := _by_normal_key(entry).get("side"), str)]
        named = [name for objective in objectives.values() for name in objective.units]
        winner = keyed.get("winner on timeout")
        zones = _by_normal_key(keyed.get("zones"))
        faults += dangling(objectives, winner if isinstance(winner, str) else None, sides, zones, named)
    faults.raise_any()
    settings = {field.name: getattr(file, field.name) for field in fields(_File)}
    settings.update(units=[unit for unit, _ in units], objectives=list(objectives.values()), rules=rules)
    try:
        return Scenario(**settings)
    except InvalidValueError as error:
        # Number a unit's fault by its entry in the file, where one entry may be several units.
        entries = [index for _, index in units]
        raise InvalidValueError(
            fault._replace(path=("units", entries[fault.path[1]], *fault.path[2:]))
            if fault.path[:1] == ("units",) and len(fault.path) > 1 and isinstance(fault.path[1], int)
            else fault
            for fault in error.faults
        ) from None


def _by_normal_key(raw: object) -> dict[str, Any]:
    return {normal(key): value for key, value in raw.items()} if isinstance(raw, Mapping) else {}


def _listed(keyed: Mapping[str, Any], key: str, faults: Faults) -> list[Any]:
    entries = keyed.get(key, [])
    if isinstance(entries, list):
        return entries
    faults += refusal(key, f"a list of tables, each headed [[{key}]]", entries).faults
    return []


def _rules(given: object, folder: FilePath) -> Ruleset:
    if given is None:
        return STANDARD
    if isinstance(given, Mapping):
        return STANDARD.updated(**given)
    if not isinstance(given, str):
        raise refusal("", "the path of a rules file, or a table of house rules", given)
    try:
        return load_rules(folder / given.replace("\\", "/"))
    except FileError as error:
        raise InvalidValueError(f"{error.subject}: {fault}" for fault in error.faults) from None


def _units(raw: list[Any], rules: Ruleset | None, field: Field, faults: Faults) -> list[tuple[Unit, int]]:
    """Each unit, with the index of its entry."""
    entries: dict[int, tuple[_Entry, Entity]] = {}
    total = 0
    for index, each in enumerate(raw):
        with faults.at("units", index):
            entry = structure(each, _Entry)
            total += entry.count
            if rules is not None and total <= MOST_UNITS:
                entries[index] = entry, _entity(entry, rules)
        if max(total, index + 1) > MOST_UNITS:
            raise InvalidValueError(f"a scenario may have {MOST_UNITS:,} units at most")
    totals, numbered, units = Counter[str](), Counter[str](), []
    for entry, entity in entries.values():
        totals[normal(entry.name or entity.name)] += entry.count
    for index, (entry, entity) in entries.items():
        name = entry.name or entity.name
        details = {key: getattr(entry, key) for key in ("tactics", "arrives", "prepared", "computer")}
        with faults.at("units", index):
            on_wall = not field.in_sight(entry.at, entry.at)
            for at in [entry.at] if on_wall else spread(entry.at, entry.count, entry.spacing, field):
                numbered[normal(name)] += 1
                alone = entry.count == 1 and (entry.name or totals[normal(name)] == 1)
                units.append(
                    (
                        Unit(name if alone else f"{name} {numbered[normal(name)]}", entry.side, entity, at, **details),
                        index,
                    )
                )
    return units


def _entity(entry: _Entry, rules: Ruleset) -> Entity:
    faults = Faults()
    with faults.at("entity" if entry.varan is None else "varan"):
        if entry.varan is None:
            return look_up("entity", entry.entity, rules.entities)
        choices = {field.name: getattr(entry.varan, field.name) for field in fields(_Varan)}
        return build_varan(entry.name or "Varan", **choices, rules=rules)
    raise InvalidValueError(faults)


def _objective(raw: object) -> Objective:
    """A file says `hack = { zone = ... }` where Python says `Objective(side, "hack", zone=...)`."""
    if not isinstance(raw, Mapping):
        raise refusal("", "a table", raw)
    faults, keyed = Faults(), _by_normal_key(raw)
    for key in raw:
        if normal(key) not in ("side", *KEYS):
            faults.add(str(unknown("key", key, ("side", *KEYS))), key)
    kinds = [kind for kind in KEYS if kind in keyed]
    if len(keyed) < len(raw) or (len(kinds) != 1 and not faults):
        faults.add(f"give `side` and exactly one of: {', '.join(KEYS)}")
    faults.raise_any()
    details = keyed[kinds[0]]
    if not isinstance(details, Mapping) or {"side", "kind"} & _by_normal_key(details).keys():
        raise refusal(kinds[0], f"a table of {', '.join(KEYS[kinds[0]])}", details)
    try:
        return structure(
            {**details, "kind": kinds[0], **({"side": keyed["side"]} if "side" in keyed else {})}, Objective
        )
    except InvalidValueError as error:
        raise InvalidValueError(it if it.path[:1] == ("side",) else it.under(kinds[0]) for it in error.faults) from None
