"""Lays a user's changes over a ruleset of any game: entries merge key by key, and tables are replaced whole."""

import re
from collections.abc import Mapping
from contextlib import suppress
from types import UnionType
from typing import Any, Self, TypeVar, Union, get_args, get_origin

import attrs

from neotroops.chance.table import Table
from neotroops.common.annotations import check_for
from neotroops.common.catalog import GIVEN_TWICE
from neotroops.common.checks import MOST_FAULTS, label, refusal
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import Record, Value, annotations, arguments_of, unchecked_copy
from neotroops.files.reading import Path, faults_of, read_toml
from neotroops.files.structuring import by_normal_key, known_keys, required, sound_fields, spelled, structure

R = TypeVar("R", bound="Rules")

STANDARD_NAME = "standard"
MOST_ENTRIES = 1_000
_WORD = re.compile(r"\w+")


class Rules(Value):
    """The base of each game's Ruleset, which must have a `name` field."""

    name: str

    def updated(self, /, **changes: Any) -> Self:
        """A copy with changes, written as in a rules file: `updated(section={entry: {key: value}})`.

        An entry is either a dict of the keys to change, or a whole value. A changed entry gets the origin "user",
        unless you give another. Changed standard rules are named "house", unless you give a `name`.
        """
        return _amended(self, changes)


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
    """Two passes: each change is read for its shape, and then the ruleset checks what its names refer to."""
    for key, section in changes.items():
        if isinstance(section, Mapping) and len(section) > MOST_ENTRIES:
            raise InvalidValueError(Fault((key,), f"may have {MOST_ENTRIES:,} entries at most, not {len(section):,}"))
    faults, unread = Faults(), set[str]()
    arguments = _changed_fields(rules, changes, faults, unread)
    if arguments == arguments_of(rules):
        faults.raise_any()
        return rules
    if arguments["name"] == STANDARD_NAME:
        arguments["name"] = "house"
    try:
        amended = type(rules)(**arguments)
    except InvalidValueError as error:
        faults += [fault for fault in error.faults if not _names_one_of(unread, changes, fault.path)]
    faults.raise_any()
    return amended


def _names_one_of(entries: set[str], changes: Any, path: tuple[str | int, ...]) -> bool:
    """Whether what is written at a path names one of these entries, as "zap ammo" does the weapon "zap"."""
    for key in path:
        listed = dict(enumerate(changes)) if isinstance(changes, list | tuple) else changes
        changes = by_normal_key(listed).get(normal(str(key)), changes)
    words = f" {' '.join(_WORD.findall(normal(str(changes))))} "
    return any(f" {' '.join(_WORD.findall(entry))} " in words for entry in entries)


def _changed_fields(base: Record, changes: Mapping[str, Any], faults: Faults, unread: set[str]) -> dict[str, Any]:
    arguments, hints = arguments_of(base), annotations(type(base))
    for alias, change in known_keys(changes, type(base), faults):
        with faults.at(spelled(alias)) as inner:
            if alias == "name" or not _same_name(arguments[alias], change):
                arguments[alias] = _overlaid(arguments[alias], change, hints[alias], inner, unread)
    return arguments


def _same_name(old: object, new: object) -> bool:
    """A reference to an entry is not changed by spelling it differently."""
    return isinstance(old, str) and isinstance(new, str) and normal(old) == normal(new)


def _overlaid(base: Any, change: Any, annotation: Any, faults: Faults, unread: set[str]) -> Any:
    """`base` with the sound part of a change. The rest goes to `faults`, and new entries with any to `unread`."""
    if isinstance(change, Mapping):
        origin_given = "origin" in by_normal_key(change)
        if isinstance(base, Mapping):
            return _entries(base, change, annotation, faults, unread)
        if isinstance(base, Record):
            arguments = _changed_fields(base, change, faults, unread)
            if faults:
                return _salvaged(type(base), arguments) or base
            merged = type(base)(**arguments)
            return merged if origin_given else _marked(merged, base)
        if isinstance(base, Table):
            sides = {} if "sides" in by_normal_key(change) else {"sides": base.sides}
            table = check_for(annotation, structure)({**change, **sides})
            same = [normal(f"{each.rows}") for each in (table, base)]
            return base if same[0] == same[1] and not origin_given else table
    whole = check_for(annotation, structure)(change)
    return _marked(whole, base) if isinstance(whole, Record) and type(whole) is type(base) else whole


def _entries(
    base: Mapping[str, Any], changes: Mapping[Any, Any], annotation: Any, faults: Faults, unread: set[str]
) -> dict[str, Any]:
    kind = get_args(get_args(annotation)[0] if get_origin(annotation) in (Union, UnionType) else annotation)[1]
    entries, spellings, seen = dict(base), {normal(key): key for key in base}, set()
    for given, change in changes.items():
        key = spellings.get(normal(str(given)), given)
        if len(faults) > MOST_FAULTS:
            break
        with faults.at(key if isinstance(key, str) else "key") as inner:
            if normal(label("", key)) in seen:
                raise InvalidValueError(GIVEN_TWICE)
            seen.add(normal(key))
            if key in base:
                entries[key] = _overlaid(base[key], change, kind, inner, unread)
            elif not attrs.has(kind) or isinstance(change, kind):
                entries[key] = check_for(kind, structure)(change)
            else:
                arguments = sound_fields(change, kind, inner, key)
                if entry := _salvaged(kind, arguments) if inner else kind(**arguments):
                    entries[key] = entry
        if inner and key not in base:
            unread.add(normal(str(key)))
    return entries


def _salvaged(cls: type, arguments: dict[str, Any]) -> Any:
    """What the sound keys of a faulty entry make, if anything, so that the names among them are checked too."""
    with suppress(InvalidValueError):
        return cls(**arguments) if arguments.keys() >= set(required(cls)) else None
    return None


def _marked(new: Any, old: Any) -> Any:
    """What was changed without stating an origin is the user's."""
    if new == old:
        return old
    return unchecked_copy(new, origin="user") if hasattr(old, "origin") and new.origin == old.origin else new
