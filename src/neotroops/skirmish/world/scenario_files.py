"""Scenario files."""

import os
from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path as FilePath
from typing import Annotated, Any

from neotroops.common.catalog import look_up
from neotroops.common.checks import MOST_FAULTS, Between, Measure, Name, refusal
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, annotations, arguments_of, frozen
from neotroops.files.house_rules import rules_for
from neotroops.files.migrating import edited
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
from neotroops.skirmish.world.objectives import KEYS, OF_ANY_KIND, Objective
from neotroops.skirmish.world.plan_files import linked_file, read_plan
from neotroops.skirmish.world.references import Names, Parts
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.scenario_checks import checked_parts, too_many
from neotroops.skirmish.world.tasks import read_task
from neotroops.skirmish.world.terrain import inside
from neotroops.skirmish.world.triggers import Trigger, When, read_effects, read_when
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
    task: object = None
    spread: Measure | None = None
    captive: bool = False


_UNIT_DETAILS = ("tactics", "arrives", "prepared", "computer", "task", "spread", "captive")
_LISTS = ("units", "objectives", "triggers")
_Entries = Mapping[str, list[Any]]


@frozen
class _File(Scenario):
    """The keys of a file's top level."""

    map: object = None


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
        # A pipe is in no folder, so a file that it names is looked for in the current one.
        return _scenario(read_toml(source), FilePath(source).parent if os.path.isfile(source) else FilePath(), rules)


def _scenario(raw: Mapping[str, Any], folder: FilePath, base: Ruleset) -> Scenario:
    """Two passes: the shape of every key, and then what the sound ones refer to."""
    faults, keyed = Faults(), by_normal_key(raw)
    counted = ("walls", "zones", "doors", "objectives", "triggers")
    Faults(too_many(**{key: len(it) for key in counted if isinstance(it := keyed.get(key), list | dict)})).raise_any()
    # These are read apart, so that a fault in one entry does not hide those of the others.
    apart: dict[str, Any] = {**dict.fromkeys((*_LISTS, "walls"), ()), "zones": {}, "doors": {}, "rules": None}
    settings = sound_fields({key: apart.get(normal(key), value) for key, value in raw.items()}, _File, faults)
    settings.pop("map", None)
    rules = None
    with faults.at("rules"):
        rules = _rules(keyed.get("rules"), folder, base)
    field = read_plan(keyed, settings.get("bounds"), folder, rules, faults)
    settings |= arguments_of(field)
    entries = {key: _listed(keyed, key, faults) for key in _LISTS}
    found: dict[str | int, list[tuple[int, Any]]] = {
        "units": _units(entries["units"], rules, field, faults),
        "objectives": _each("objectives", entries, _objective, faults),
        "triggers": _each("triggers", entries, _trigger, faults),
    }
    settings |= {key: tuple(it for _, it in found[key]) for key in _LISTS}
    # Scenario checks these too, but only when all else is sound, and it numbers units, not entries.
    parts, between = Parts(**{key: settings[key] for key in annotations(Parts) if key in settings}), Faults()
    checked_parts(parts, _names(parts, keyed, entries, dict(found["units"]), faults), field, between)
    for (key, *rest), message in between:
        if key in found and isinstance(rest[0], int):
            rest[0] = found[key][rest[0]][0]
        faults.add(message, key, *rest)
    Faults(dict.fromkeys(faults)).raise_any()
    return Scenario(**settings)


def _each(key: str, entries: _Entries, read: Callable[[Any, Faults], Any], faults: Faults) -> list[tuple[int, Any]]:
    """What each entry of a list stands for, after its index."""
    found = []
    for index, entry in enumerate(entries[key]):
        if len(faults) <= MOST_FAULTS:
            with faults.at(key, index) as inner:
                found.append((index, read(entry, inner)))
    return found


def _names(parts: Parts, keyed: Mapping[str, Any], entries: _Entries, placed: Container[int], faults: Faults) -> Names:
    """The names of faulty entries count too, or every reference to one would be a second fault."""

    def given(tables: Sequence[Any], key: str) -> list[str]:
        return [name for table in tables if isinstance(name := by_normal_key(table).get(key), str) and name]

    faulty = [entry for index, entry in enumerate(entries["units"]) if index not in placed]
    unsure = [(given([entry], "name") or given([entry], "entity") or ["Varan"])[0] for entry in faulty]
    unsure += ["door" for fault in faults if fault.path[:1] == ("map",)]
    zones, doors = (list(it) if isinstance(it := keyed.get(key), Mapping) else [] for key in ("zones", "doors"))
    details = [it for entry in entries["objectives"] for it in (entry, *by_normal_key(entry).values())]
    return Names(
        parts,
        zones,
        unsure,
        side=given(entries["units"], "side"),
        door=doors,
        objective=given(details, "name"),
        trigger=given(entries["triggers"], "name"),
    )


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
    with linked_file(folder, given) as path:
        return load_rules(path, rules=base)


def _units(raw: list[Any], rules: Ruleset | None, field: Field, faults: Faults) -> list[tuple[int, Unit]]:
    """Each unit, after the index of its entry."""
    entries: dict[int, tuple[_Entry, Entity]] = {}
    total = 0
    for index, each in enumerate(raw):
        with faults.at("units", index) as inner:
            sound = sound_fields(each, _Entry, inner)
            if (task := sound.pop("task", None)) is not None:
                with inner.at("task"):
                    sound["task"] = read_task(task)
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
        details = {key: getattr(entry, key) for key in _UNIT_DETAILS}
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


def _objective(raw: object, _: Faults) -> Objective:
    """A file says `hack = { zone = ... }` where Python says `Objective(side, "hack", zone=...)`."""
    if not isinstance(raw, Mapping):
        raise refusal("", "a table", raw)
    wrong, keyed = Faults(), by_normal_key(raw)
    known = [kind for kind in KEYS if kind != "custom"]
    for key in raw:
        if normal(key) == "custom":
            wrong.add("is code, which a file cannot hold: add it with scenario.updated(objectives=...)", key)
        elif normal(key) not in (*OF_ANY_KIND, *known):
            wrong.add(str(unknown("key", key, (*OF_ANY_KIND, *known))), key)
    kinds = [kind for kind in known if kind in keyed]
    if len(keyed) < len(raw) or (len(kinds) != 1 and not wrong):
        wrong.add(f"give `side` and exactly one of: {', '.join(known)}")
    wrong.raise_any()
    details, outer = keyed[kinds[0]], {key: keyed[key] for key in OF_ANY_KIND if key in keyed}
    if not isinstance(details, Mapping) or {"side", "kind"} & by_normal_key(details).keys():
        raise refusal(kinds[0], f"a table of {', '.join(KEYS[kinds[0]])}", details)
    if twice := sorted(by_normal_key(details).keys() & outer.keys()):
        raise InvalidValueError(Fault((kinds[0], twice[0]), "is given twice; keep the one beside `side`"))
    details = edited(details, "units", lambda units: [units] if isinstance(units, str) else units)
    try:
        return structure({**details, "kind": kinds[0], **outer}, Objective)
    except InvalidValueError as error:
        placed = (it if it.path and it.path[0] in ("side", *outer) else it.under(kinds[0]) for it in error.faults)
        raise InvalidValueError(placed) from None


def _trigger(raw: object, faults: Faults) -> Trigger:
    """It keeps the sound keys of its condition and effects, so that the names in them can be checked too."""
    sound = sound_fields(raw, Trigger, faults)
    for key, read in (("when", read_when), ("do", read_effects)):
        if key in sound:
            with faults.at(key) as inner:
                sound[key] = read(sound[key], inner)
    if "name" not in sound:
        raise InvalidValueError(())  # Its faults are listed already.
    sound.setdefault("when", When())
    return Trigger(**sound)
