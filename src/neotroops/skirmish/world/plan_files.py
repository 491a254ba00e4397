"""The floor plan in a scenario file: its map, walls, doors and zones."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from neotroops.common.catalog import GIVEN_TWICE
from neotroops.common.checks import MOST_FAULTS, Between, flag, label, refusal
from neotroops.common.errors import Fault, Faults, FileError, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Value, frozen
from neotroops.files.structuring import by_normal_key, structure, unstructure
from neotroops.model.ruleset import Ruleset
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.map_files import load_map
from neotroops.skirmish.world.references import spellings
from neotroops.skirmish.world.scenario_checks import too_many
from neotroops.skirmish.world.terrain import MOST_WALLS, Bounds, Door, Wall, Zone


@frozen
class _Map(Value):
    file: str
    square: float = 1.5
    crop: bool = True


@frozen
class _Line(Value):
    through: Annotated[Sequence[Point], Between(0, MOST_WALLS + 1)]
    height: float | None = None
    window: bool = False


@contextmanager
def linked_file(folder: Path, name: str) -> Iterator[Path]:
    """The path of a file that a scenario names. Its faults are reported as the scenario's."""
    try:
        yield folder / name.replace("\\", "/")
    except FileError as error:
        raise InvalidValueError(f"{error.subject}: {fault}" for fault in error.faults) from None


def read_plan(
    keyed: Mapping[str, Any], bounds: Bounds | None, folder: Path, rules: Ruleset | None, faults: Faults
) -> Field:
    """The field, as far as its keys are sound. What the file gives is added to its map, and its `bounds` come first."""
    plan = None if "map" in keyed else Field()
    if plan is None:
        with faults.at("map"):
            plan = _map(keyed["map"], folder)
    walls, doors, zones = [*plan.walls] if plan else [], dict(plan.doors.items()) if plan else {}, {}
    if not isinstance(lines := keyed.get("walls", []), list):
        faults += refusal("walls", "a list", lines).faults
    for index, entry in enumerate(lines if isinstance(lines, list) else ()):
        if len(faults) <= MOST_FAULTS:
            with faults.at("walls", index):
                walls += _walls(entry)
        Faults(too_many(walls=len(walls))).raise_any()
    for name, entry in _named(keyed, "zones", faults):
        with faults.at("zones", name):
            zones[name] = structure(entry, Zone)
    for name, entry in _named(keyed, "doors", faults):
        with faults.at("doors", name):
            found, spelled = _door(name, entry, plan), spellings(plan.doors if plan else ()).get(name, name)
            if isinstance(found, Door):
                doors[spelled] = found
            elif found:
                doors.pop(spelled, None)
                walls.append(found)
    Faults(too_many(walls=len(walls), doors=len(doors))).raise_any()
    with faults.at():
        return Field(walls, zones, doors, bounds or (plan.bounds if plan else None), rules)
    return Field(walls, zones, doors, rules=rules)


def _map(given: object, folder: Path) -> Field:
    if not isinstance(given, str | Mapping):
        raise refusal("", "the path of a map file, or a table of file, square and crop", given)
    settings = _Map(given) if isinstance(given, str) else structure(given, _Map)
    with linked_file(folder, settings.file) as path:
        return load_map(path, square=settings.square, crop=settings.crop)


def _named(keyed: Mapping[str, Any], key: str, faults: Faults) -> Iterator[tuple[str, Any]]:
    if not isinstance(table := keyed.get(key, {}), Mapping):
        faults += refusal(key, "a table of names and values", table).faults
        return
    seen = set()
    for name, entry in table.items():
        with faults.at(key, name):
            if normal(label("", name)) in seen:
                raise InvalidValueError(GIVEN_TWICE)
            seen.add(normal(name))
            if len(faults) <= MOST_FAULTS:
                yield name, entry


def _walls(entry: object) -> list[Wall]:
    """One wall `from` and `to`, or a line of them `through` several points."""
    keys = by_normal_key(entry)
    if "through" not in keys:
        if keys and keys.keys().isdisjoint(("from", "to")):
            raise InvalidValueError("give `from` and `to`, or `through` with a list of points")
        return [structure(entry, Wall)]
    line = structure(entry, _Line)
    if not (ends := [(a, b) for a, b in pairwise(line.through) if a != b]):
        raise InvalidValueError(Fault(("through",), "must list at least two different points"))
    return [Wall(a, b, line.height, line.window) for a, b in ends]


def _door(name: str, entry: object, plan: Field | None) -> Door | Wall | None:
    """A new door, or a door of the map with some keys changed. With `window`, it is a window instead.

    None if it changes a door of a map that could not be read.
    """
    keys = by_normal_key(entry)
    if not isinstance(entry, Mapping) or len(keys) < len(entry):
        return structure(entry, Door)
    if keys.keys().isdisjoint(("from", "to")):
        if plan is None:
            return None
        if plan.doors and name not in plan.doors:
            raise InvalidValueError(
                f"needs `from` and `to`, or the name of a door of the map: {unknown('door', name, plan.doors)}"
            )
    imported = unstructure(plan.doors[name]) if plan and name in plan.doors else {}
    if flag("window", keys.pop("window", False)):
        return structure(
            {key: imported[key] for key in ("from", "to") if key in imported} | keys | {"window": True}, Wall
        )
    if keys.get("locked") is True:  # Locking a door that the map has open shuts it.
        imported.pop("open", None)
    return structure(imported | keys, Door)
