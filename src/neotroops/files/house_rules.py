"""Lays a user's changes over a ruleset of any game: entries merge key by key, and tables are replaced whole."""

import types
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self, TypeVar, Union, get_args, get_origin

from neotroops.chance.table import Table
from neotroops.common.annotations import check_for
from neotroops.common.checks import MOST_FAULTS, refusal
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import Record, Value, annotations, changed, fields
from neotroops.files.reading import Path, faults_of, read_toml
from neotroops.files.structuring import structure

R = TypeVar("R", bound="Rules")

STANDARD_NAME = "standard"
MOST_ENTRIES = 1_000


class Rules(Value):
    """The base of each game's Ruleset, which must have a `name` field."""

    name: str

    def updated(self, **changes: Any) -> Self:
        """These rules with changes, given as in a rules file: `updated(section={entry: {key: value}})`.

        An entry is a dict of the keys to change, or a whole value. What changes gets the origin "user", unless it
        states another. Changed standard rules are named "house", unless `name` is given.
        """
        return _amended(self, changes)

    def _plain_changes(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """A chance to translate a game's own shorthand."""
        return changes


def load_over(rules: R, path: Path) -> R:
    """The rules with a TOML file laid over them."""
    with faults_of(path):
        return _amended(rules, read_toml(path))


def rules_for(rules: R | None, standard: R, *built_under: tuple[str, str | None]) -> R:
    """The rules that a call uses. `built_under` pairs each subject's name with its house rules' name, or None."""
    if rules is None:
        for subject, ruleset in built_under:
            if ruleset is not None:
                raise InvalidValueError(f"{subject} was built under the rules {ruleset!r}; pass them as rules=")
        return standard
    if not isinstance(rules, type(standard)):
        raise refusal("rules", "this game's Ruleset", rules)
    return rules


def _amended(rules: R, changes: Mapping[str, Any]) -> R:
    faults, changes = Faults(), rules._plain_changes(changes)
    for key, section in changes.items():
        if isinstance(section, Mapping) and len(section) > MOST_ENTRIES:
            faults.add(f"may have {MOST_ENTRIES:,} entries at most, not {len(section):,}", key)
    faults.raise_any()
    # Named beforehand, because what the rules build remembers their name.
    base = changed(rules, name="house") if rules.name == STANDARD_NAME else rules
    # Names are checked against each other only in a ruleset that is otherwise sound. So after a failure the
    # faulty keys are set aside, and the rest is tried again for the faults that they hid.
    set_aside: list[list[str]] = []
    for _ in range(4):
        try:
            amended = structure(_merged_record(base, changes), type(rules))
        except InvalidValueError as error:
            missing = _new_entries(base, set_aside)
            faults += [fault for fault in error.faults if not _echoes(fault, set_aside, missing)]
            set_aside += [_keys(fault.path) for fault in error.faults]
            remaining = _without(changes, [fault.path for fault in error.faults])
            if remaining == changes or len(faults) > MOST_FAULTS:
                break
            changes = remaining
        else:
            break
    faults.raise_any()
    named = "name" in map(normal, changes)
    if amended == (rules if named else base):
        return rules
    return Value.updated(amended, name="house") if amended.name == STANDARD_NAME else amended


def _keys(path: tuple[str | int, ...]) -> list[str]:
    return [normal(str(key)) for key in path]


def _new_entries(rules: Rules, paths: list[list[str]]) -> set[str]:
    """The entries on these paths that the rules do not have already."""
    sections = {normal(str(field.alias)): getattr(rules, field.name) for field in fields(type(rules))}
    entries = [(sections.get(path[0]), path[1]) for path in paths if len(path) > 1]
    return {name for section, name in entries if isinstance(section, Mapping) and name not in section}


def _echoes(fault: Fault, set_aside: list[list[str]], missing: set[str]) -> bool:
    """Whether a fault only follows from setting keys aside: it is at one, or it names an entry now missing."""
    path = _keys(fault.path)
    if any(keys[: len(path)] == path or path[: len(keys)] == keys for keys in set_aside):
        return True
    return any(f" {name} " in f" {fault.unknown_name} " for name in missing)


def _without(changes: Mapping[str, Any], paths: list[tuple[str | int, ...]]) -> dict[str, Any]:
    by_key: dict[str, list[tuple[str | int, ...]]] = {}
    for path in filter(None, paths):
        by_key.setdefault(normal(str(path[0])), []).append(path[1:])
    kept = {}
    for key, value in changes.items():
        below = by_key.get(normal(str(key)))
        if below is None:
            kept[key] = value
        elif all(below) and isinstance(value, Mapping) and (rest := _without(value, below)) != value:
            kept[key] = rest
    return kept


def _merged(base: Any, change: Any, annotation: Any) -> Any:
    if isinstance(base, Table) and isinstance(change, Mapping):
        given = {normal(str(key)) for key in change}
        table = dict(change) if "sides" in given else {**change, "sides": base.sides}
        with suppress(InvalidValueError):
            if "origin" not in given and check_for(annotation, structure)({**table, "origin": base.origin}) == base:
                return base
        return table
    if isinstance(base, Record) and isinstance(change, Mapping):
        return _merged_record(base, change)
    if isinstance(base, Mapping) and isinstance(change, Mapping):
        part = get_args(_required(annotation))[1]
        return _overlaid(base, change, dict.fromkeys(base, part))
    if type(change) is type(base) and hasattr(base, "origin") and isinstance(change, Record) and change != base:
        return change.updated(origin="user") if change.origin == base.origin else change  # type: ignore[attr-defined]
    return change


def _merged_record(base: Record, change: Mapping[str, Any]) -> Any:
    cls = type(base)
    current = {str(field.alias): getattr(base, field.name) for field in fields(cls)}
    merged = _overlaid(current, change, annotations(cls))
    if "origin" in current and "origin" not in {normal(str(key)) for key in change}:
        with suppress(InvalidValueError):
            if structure(merged, cls) == base:
                return base
        merged["origin"] = "user"
    return merged


def _overlaid(base: Mapping[str, Any], change: Mapping[Any, Any], parts: Mapping[str, Any]) -> dict[Any, Any]:
    merged = dict(base)
    spellings = {normal(key): key for key in base}
    for key, value in change.items():
        known = spellings.pop(normal(str(key)), None)
        if known is not None:
            merged[known] = _merged(base[known], value, parts[known])
        else:
            # A second spelling of one key is kept apart, to be reported as given twice.
            merged[f"{key} " if key in merged else key] = value
    return merged


def _required(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) in (Union, types.UnionType) else annotation
