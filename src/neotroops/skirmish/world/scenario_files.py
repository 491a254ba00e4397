"""Scenario files."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path as FilePath
from typing import Annotated, Any

from neotroops.common.catalog import look_up
from neotroops.common.checks import MOST_FAULTS, Between, Measure, Name, refusal
from neotroops.common.errors import Fault, Faults, FileError, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, frozen
from neotroops.files.house_rules import rules_for
from neotroops.files.reading import Path, faults_of, read_toml, shipped_data, shipped_names
from neotroops.files.structuring import by_normal_key, sound_fields, structure
from neotroops.model.entity import Entity
from neotroops.model.item import Gear
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Armament, Role
from neotroops.model.standard import STANDARD, load_rules
from neotroops.model.tags import Tags
from neotroops.rules.varans.building import build_varan
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.objectives import KEYS, Objective
from neotroops.skirmish.world.scenario import Scenario, dangling, misplaced, too_many, unheld_keys
from neotroops.skirmish.world.terrain import inside
from neotroops.skirmish.world.units import MOST_UNITS, SPACING, Arrival, TacticsName, Unit, squad_places

SHIPPED = shipped_names("scenarios")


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
    """Its `varan` is read apart, so that a fault in one key does not hide those of the build."""

    side: Name
    at: Point
    name: Name | None = None
    entity: Name | None = None
    varan: object = None
    count: Annotated[int, Between(1, MOST_UNITS)] = 1
    spacing: Measure = SPACING
    tactics: TacticsName | None = None
    arrives: Arrival | None = None
    prepared: bool = False
    computer: bool = False
    tags: Tags = ()


def load_scenario(source: Path, *, rules: Ruleset | None = None) -> Scenario:
    """A scenario from a TOML file, or a shipped one by name, such as "lab-raid". A file of that name comes first.

    Its units are built under `rules`, with the file's own house rules laid over them. A bad file lists every fault.
    """
    rules = rules_for(rules, STANDARD)
    with faults_of(source):
        is_file = os.path.exists(source) and not os.path.isdir(source)
        if not is_file and isinstance(source, str) and not os.path.splitext(source)[1]:
            name = next((name for name in SHIPPED if normal(name) == normal(source)), None)
            if name is None:
                raise InvalidValueError(f"there is no such file, and it is an {unknown('scenario', source, SHIPPED)}")
            return _scenario(shipped_data(f"scenarios/{name}.toml"), FilePath(), rules)
        # A pipe is in no folder, so a rules file that it names is looked for in the current one.
        return _scenario(read_toml(source), FilePath(source).parent if os.path.isfile(source) else FilePath(), rules)


def _scenario(raw: Mapping[str, Any], folder: FilePath, base: Ruleset) -> Scenario:
    """Two passes: the shape of every key, and then what the sound ones refer to."""
    faults, keyed = Faults(), by_normal_key(raw)
    counted = ("walls", "zones", "doors", "objectives")
    sizes = {key: len(it) for key in counted if isinstance(it := keyed.get(key), list | dict)}
    Faults(too_many(**sizes)).raise_any()
    # These are read apart, so that a fault in one entry does not hide those of the others.
    apart: dict[str, Any] = {"units": (), "objectives": (), "rules": None}
    settings = sound_fields({key: apart.get(normal(key), value) for key, value in raw.items()}, Scenario, faults)
    rules = None
    with faults.at("rules"):
        rules = _rules(keyed.get("rules"), folder, base)
    field = Field(**{key: settings[key] for key in ("walls", "zones", "doors") if key in settings}, rules=rules)
    with faults.at():
        field = field.updated(bounds=settings.get("bounds"))
    raw_units = _listed(keyed, "units", faults)
    units = _units(raw_units, rules, field, faults)
    objectives = {}
    for index, entry in enumerate(_listed(keyed, "objectives", faults)):
        with faults.at("objectives", index):
            objectives[index] = _objective(entry)
    # Scenario checks these too, but only when all else is sound, and numbers units, not entries.
    faults += misplaced(units, field, rules) if rules else ()
    sides = [side for entry in raw_units if isinstance(side := by_normal_key(entry).get("side"), str)]
    names = [unit.name for _, unit in units]
    if len({index for index, _ in units}) < len(raw_units):
        names += [name for objective in objectives.values() for name in objective.units]  # They may be the faulty ones.
    else:
        faults += unheld_keys(field.doors, [*sides, *names])
    zones = keyed["zones"] if isinstance(keyed.get("zones"), Mapping) else ()
    faults += dangling(objectives, settings.get("winner_on_timeout"), sides, zones, names)
    faults.raise_any()
    settings.update(units=[unit for _, unit in units], objectives=list(objectives.values()), rules=rules)
    return Scenario(**settings)


def _listed(keyed: Mapping[str, Any], key: str, faults: Faults) -> list[Any]:
    entries = keyed.get(key, [])
    if isinstance(entries, list):
        return entries
    faults += refusal(key, f"a list of tables, each headed [[{key}]]", entries).faults
    return []


def _rules(given: object, folder: FilePath, base: Ruleset) -> Ruleset:
    if given is None:
        return base
    if isinstance(given, Mapping):
        return base.updated(**given)
    if not isinstance(given, str):
        raise refusal("", "the path of a rules file, or a table of house rules", given)
    try:
        return load_rules(folder / given.replace("\\", "/"), rules=base)
    except FileError as error:
        raise InvalidValueError(f"{error.subject}: {fault}" for fault in error.faults) from None


def _units(raw: list[Any], rules: Ruleset | None, field: Field, faults: Faults) -> list[tuple[int, Unit]]:
    """Each unit, after the index of its entry."""
    entries: dict[int, tuple[_Entry, Entity]] = {}
    total = 0
    for index, each in enumerate(raw):
        with faults.at("units", index) as inner:
            sound = sound_fields(each, _Entry, inner)
            faulty = by_normal_key(each).keys() - by_normal_key(sound).keys()
            entity = _entity(sound, faulty, rules, inner) if isinstance(each, Mapping) else None
            # Without a sound name and count, its units' names are not known.
            if entity and {"side", "at"} <= sound.keys() and not faulty & {"name", "count"}:
                entity = entity.updated(tags=[*entity.base_tags, *sound["tags"]]) if sound.get("tags") else entity
                entries[index] = _Entry(**sound), entity
        total += sound.get("count", 1)
        if total > MOST_UNITS:
            raise InvalidValueError(f"a scenario may have {MOST_UNITS:,} units at most")
        if len(faults) > MOST_FAULTS:
            faults.raise_any()
    totals, numbered, units = Counter[str](), Counter[str](), list[tuple[int, Unit]]()
    for entry, entity in entries.values():
        totals[normal(entry.name or entity.name)] += entry.count
    for index, (entry, entity) in entries.items():
        name = entry.name or entity.name
        alone = entry.count == 1 and (entry.name or totals[normal(name)] == 1)
        details = {key: getattr(entry, key) for key in ("tactics", "arrives", "prepared", "computer")}
        with faults.at("units", index):
            if not field.can_stand(entry.at):
                where = "in a wall or a door" if inside(field.bounds, entry.at) else "out of bounds"
                raise InvalidValueError(Fault(("at",), f"{list(entry.at)} is {where}"))
            for at in squad_places(entry.at, entry.count, entry.spacing, field):
                numbered[normal(name)] += 1
                own_name = name if alone else f"{name} {numbered[normal(name)]}"
                units.append((index, Unit(own_name, entry.side, entity, at, **details)))
    return units


def _entity(entry: Mapping[str, Any], faulty: set[str], rules: Ruleset | None, faults: Faults) -> Entity | None:
    """None if it cannot be made, for a fault here or in the rules."""
    if ("entity" in {*entry, *faulty}) == ("varan" in entry):
        raise InvalidValueError("give exactly one of `entity` and `varan`")
    if "varan" not in entry:
        with faults.at("entity"):
            return look_up("entity", entry["entity"], rules.entities) if rules and "entity" in entry else None
        return None
    with faults.at("varan") as inner:
        choices = sound_fields(entry["varan"], _Varan, inner)
        # Without one of these, the rest would seem wrong.
        blind = (by_normal_key(entry["varan"]).keys() - choices.keys()) & {"armament", "missions"}
        if rules and "boost_ups" in choices and not blind:
            return build_varan(entry.get("name") or "Varan", **choices, rules=rules)
    return None


def _objective(raw: object) -> Objective:
    """A file says `hack = { zone = ... }` where Python says `Objective(side, "hack", zone=...)`."""
    if not isinstance(raw, Mapping):
        raise refusal("", "a table", raw)
    faults, keyed = Faults(), by_normal_key(raw)
    known = [kind for kind in KEYS if kind != "custom"]
    for key in raw:
        if normal(key) == "custom":
            faults.add("is code, which a file cannot hold: add it with scenario.updated(objectives=...)", key)
        elif normal(key) not in ("side", *known):
            faults.add(str(unknown("key", key, ("side", *known))), key)
    kinds = [kind for kind in known if kind in keyed]
    if len(keyed) < len(raw) or (len(kinds) != 1 and not faults):
        faults.add(f"give `side` and exactly one of: {', '.join(known)}")
    faults.raise_any()
    details = keyed[kinds[0]]
    if not isinstance(details, Mapping) or {"side", "kind"} & by_normal_key(details).keys():
        raise refusal(kinds[0], f"a table of {', '.join(KEYS[kinds[0]])}", details)
    try:
        return structure(
            {**details, "kind": kinds[0], **({"side": keyed["side"]} if "side" in keyed else {})}, Objective
        )
    except InvalidValueError as error:
        raise InvalidValueError(it if it.path[:1] == ("side",) else it.under(kinds[0]) for it in error.faults) from None
