"""Plain dicts and lists to values and back. Nothing is coerced, and every fault is listed with its keys."""

from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import attrs

from neotroops.chance.log import Note, Roll
from neotroops.chance.table import Table
from neotroops.common.annotations import Check, check_for, is_function
from neotroops.common.catalog import GIVEN_TWICE
from neotroops.common.checks import MOST_FAULTS, refusal
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import normal, shown, unknown
from neotroops.common.value import Record, annotations, fields, stated

T = TypeVar("T")

# While a save is read: the functions of the caller's mechanics and custom objectives, by class and name.
SUPPLIED: ContextVar[Mapping[tuple[type, str], Any]] = ContextVar("supplied")


def structure(raw: Any, cls: type[T], key: str | None = None) -> T:
    """Build a value from plain data. An entry with no `name` takes the `key` it is stored under."""
    if isinstance(raw, cls):
        return raw
    if cls is Roll and "text" in by_normal_key(raw):
        return structure(raw, Note)  # type: ignore[return-value]
    faults = Faults()
    arguments = sound_fields(_with_functions(raw, cls), cls, faults, key)
    faults.raise_any()
    return cls(**arguments)


def _with_functions(raw: Any, cls: type) -> Any:
    """A file has `true` for each function. They all come from the caller's value of the same name."""
    if not _functions(cls):
        return raw
    keyed, functions = by_normal_key(raw), {normal(alias) for alias in _functions(cls)}
    name = raw if isinstance(raw, str) else any(keyed.get(key) is True for key in functions) and keyed.get("name")
    if not isinstance(name, str):
        return raw
    what, supplied = cls.__name__.lower(), SUPPLIED.get(None)
    if supplied is None:
        raise InvalidValueError(f"the {what} {shown(name)} is code: give it in Python, as a {cls.__name__}")
    if (cls, normal(name)) not in supplied:
        raise InvalidValueError(f"needs the {what} {shown(name)}; a save holds no code, so pass it in {what}s=")
    given = {"name": name} if isinstance(raw, str) else raw
    plain = {key: it for key, it in given.items() if not (it is True and normal(str(key)) in functions)}
    return plain | supplied[cls, normal(name)]


def functions_of(value: Any) -> dict[str, Any]:
    cls: type = type(value)
    return {alias: held for alias in _functions(cls) if callable(held := getattr(value, alias))}


def sound_fields(raw: Any, cls: type, faults: Faults, key: str | None = None) -> dict[str, Any]:
    """The arguments for `cls` that have the right shape. What is wrong with the others is added to the faults."""
    if not isinstance(raw, Mapping):
        keys = f"a table of keys ({', '.join(map(spelled, annotations(cls)))})"
        faults += refusal("", f"a {cls.__name__}" if callable(raw) else keys, raw).faults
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


def unstructure(value: Any, without: str = "") -> Any:
    """Plain data for a value. It leaves out the fields that have their defaults, and any of the name `without`."""
    if isinstance(value, Record):
        return {spelled(str(it.alias)): unstructure(held, without) for it, held in stated(value) if it.name != without}
    if isinstance(value, Table):
        return {**unstructure(value.rows), "sides": value.sides, "origin": value.origin}
    if isinstance(value, Mapping):
        return {key: unstructure(held, without) for key, held in value.items()}
    if callable(value):
        return True
    return [unstructure(held, without) for held in value] if isinstance(value, tuple | list) else value


def spelled(alias: str) -> str:
    """A file says `from` where Python must say `from_`."""
    return alias.rstrip("_")


@cache
def required(cls: type) -> tuple[str, ...]:
    return tuple(str(field.alias) for field in fields(cls) if field.default is attrs.NOTHING)


@cache
def _functions(cls: type) -> tuple[str, ...]:
    return tuple(alias for alias, annotation in annotations(cls).items() if is_function(annotation))


@cache
def _aliases(cls: type) -> dict[str, str]:
    return {normal(alias): alias for alias in annotations(cls)}


@cache
def _checks(cls: type) -> dict[str, Check]:
    return {alias: check_for(annotation, structure) for alias, annotation in annotations(cls).items()}
