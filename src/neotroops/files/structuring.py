"""Plain dicts and lists to values and back. Nothing is coerced, and every fault is listed with its keys."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

import attrs

from neotroops.chance.log import Note, Roll
from neotroops.chance.table import Table
from neotroops.common.annotations import Check, check_for
from neotroops.common.catalog import GIVEN_TWICE
from neotroops.common.checks import MOST_FAULTS, refusal
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Record, annotations, fields, stated

T = TypeVar("T")


def structure(raw: Any, cls: type[T], key: str | None = None) -> T:
    """Build a value from plain data. An entry with no `name` takes the `key` it is stored under."""
    if isinstance(raw, cls):
        return raw
    if cls is Roll and "text" in by_normal_key(raw):
        return structure(raw, Note)  # type: ignore[return-value]
    faults = Faults()
    arguments = sound_fields(raw, cls, faults, key)
    faults.raise_any()
    return cls(**arguments)


def sound_fields(raw: Any, cls: type, faults: Faults, key: str | None = None) -> dict[str, Any]:
    """The arguments for `cls` that have the right shape. What is wrong with the others is added to the faults."""
    if not isinstance(raw, Mapping):
        faults += refusal("", f"a table of keys ({', '.join(map(spelled, annotations(cls)))})", raw).faults
        return {}
    given, checks, sound = dict(known_keys(raw, cls, faults)), _checks(cls), {}
    if key is not None and "name" in checks:
        given.setdefault("name", key)
    for alias in required(cls):
        if alias not in given:
            faults.add("is required", spelled(alias))
    for alias, value in given.items():
        try:
            sound[alias] = checks[alias](value)
        except InvalidValueError as error:
            faults += [fault.under(spelled(alias)) for fault in error.faults]
    return sound


def known_keys(raw: Mapping[Any, Any], cls: type, faults: Faults) -> Iterator[tuple[str, Any]]:
    """A table's values, each under the argument of `cls` that its key spells. Other keys are faults."""
    aliases, seen = _aliases(cls), set()
    for key, value in raw.items():
        alias = aliases.get(normal(str(key)))
        if len(faults) > MOST_FAULTS:
            return
        if alias is None:
            faults.add(str(unknown("key", key, map(spelled, aliases.values()))), str(key))
        elif alias in seen:
            faults.add(GIVEN_TWICE, key)
        else:
            seen.add(alias)
            yield alias, value


def by_normal_key(raw: object) -> dict[str, Any]:
    """A table under keys as they are compared. Anything else is empty."""
    return {normal(str(key)): value for key, value in raw.items()} if isinstance(raw, Mapping) else {}


def unstructure(value: Any) -> Any:
    """Plain data for a value, without the fields that have their defaults."""
    if isinstance(value, Record):
        return {spelled(str(field.alias)): unstructure(held) for field, held in stated(value)}
    if isinstance(value, Table):
        return {**unstructure(value.rows), "sides": value.sides, "origin": value.origin}
    if isinstance(value, Mapping):
        return {key: unstructure(held) for key, held in value.items()}
    return [unstructure(held) for held in value] if isinstance(value, tuple | list) else value


def spelled(alias: str) -> str:
    """A file says `from` where Python must say `from_`."""
    return alias.rstrip("_")


@cache
def required(cls: type) -> tuple[str, ...]:
    return tuple(str(field.alias) for field in fields(cls) if field.default is attrs.NOTHING)


@cache
def _aliases(cls: type) -> dict[str, str]:
    return {normal(alias): alias for alias in annotations(cls)}


@cache
def _checks(cls: type) -> dict[str, Check]:
    return {alias: check_for(annotation, structure) for alias, annotation in annotations(cls).items()}
