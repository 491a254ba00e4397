"""Turns a field's annotation into its check, so that one declaration serves Python callers and files."""

import math
import types
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import repeat
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import MOST_FAULTS, flag, instance, label, number, refusal, whole
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import choose

Check = Callable[[Any], Any]
# Reads a nested class: (raw, class, key it is stored under or None) -> instance.
Nested = Callable[[Any, type, str | None], Any]

_PLAIN: dict[object, Callable[..., Any]] = {int: whole, float: number, bool: flag}


def check_for(annotation: Any, nested: Nested | None = None) -> Check:
    """A function that returns the frozen, canonical form of a value, or raises InvalidValueError.

    Files pass `nested`, which builds the classes that Python callers pass ready-made.
    """
    kind, parts = get_origin(annotation), get_args(annotation)
    if kind is Annotated and get_origin(parts[0]) is Sequence:
        return partial(_sequence, check_for(get_args(parts[0])[0], nested), most=parts[1].high)
    if kind is Annotated:
        return partial(label, "") if parts[0] is str else partial(_PLAIN[parts[0]], "", **parts[1]._asdict())
    if kind is Literal:
        return lambda value: value if type(value) is str and value in parts else choose("value", value, parts)
    if kind in (Union, types.UnionType):
        return _either(parts, nested)
    if kind is Sequence or (kind is tuple and parts[-1] is ...):
        return partial(_sequence, check_for(parts[0], nested))
    if kind is tuple:
        return partial(_fixed, [check_for(part, nested) for part in parts])
    if kind is Callable:
        return _function
    if kind is Mapping:
        check, keyed = check_for(parts[1], nested), nested if attrs.has(parts[1]) else None
        return partial(_mapping, lambda value, key: keyed(value, parts[1], key) if keyed else check(value))
    if hasattr(kind, "_checked"):
        return partial(kind._checked, check_for(parts[0], nested))  # noqa: SLF001 - kept off Table's public face
    if annotation in _PLAIN:
        return partial(_PLAIN[annotation], "")
    if nested is not None and attrs.has(annotation):
        return lambda value: nested(value, annotation, None)
    return lambda value: value if type(value) is annotation else instance("", value, annotation)


def _function(value: Any) -> Any:
    if not (callable(value) and isinstance(value, Hashable)):
        raise refusal("", "a function", value)
    return value


def is_function(annotation: Any) -> bool:
    """Whether it is a function, or an optional one."""
    optional = get_origin(annotation) in (Union, types.UnionType)
    return get_origin(get_args(annotation)[0] if optional else annotation) is Callable


def _shapes(annotation: Any, nested: Nested | None) -> tuple[type, ...]:
    """The Python types that tell this member of a union from the others."""
    kind = get_origin(annotation)
    if kind is Annotated:
        return _shapes(get_args(annotation)[0], nested)
    if kind is Literal:
        return (str,)
    if kind in (Sequence, tuple):
        return (list, tuple)
    if nested is not None and attrs.has(annotation):
        return (annotation, Mapping)
    return (int, float) if annotation is float else (kind or annotation,)


def _either(parts: tuple[Any, ...], nested: Nested | None) -> Check:
    optional = types.NoneType in parts
    members = [(_shapes(part, nested), check_for(part, nested)) for part in parts if part is not types.NoneType]
    # TOML has no null, so a file spells it "none" wherever text could not be meant.
    spelled = optional and nested is not None and not any(str in shapes for shapes, _ in members)

    def check(value: Any) -> Any:
        if (optional and value is None) or (spelled and isinstance(value, str) and value.lower() == "none"):
            return None
        for shapes, member in members:
            if isinstance(value, shapes):
                return member(value)
        return members[0][1](value)

    return check


def _sequence(check: Check, values: Any, most: float = math.inf) -> tuple[Any, ...]:
    if not isinstance(values, list | tuple):
        raise refusal("", "a list", values)
    if len(values) > most:
        raise InvalidValueError(f"may be {most:,} at most, not {len(values):,}")
    return _each(repeat(check), values)


def _fixed(checks: list[Check], values: Any) -> tuple[Any, ...]:
    if not isinstance(values, list | tuple) or len(values) != len(checks):
        raise refusal("", f"a list of {len(checks)}", values)
    return _each(checks, values)


def _each(checks: Iterable[Check], values: Sequence[Any]) -> tuple[Any, ...]:
    faults, checked = [], []
    for index, (check, value) in enumerate(zip(checks, values, strict=False)):
        try:
            checked.append(check(value))
        except InvalidValueError as error:
            faults += [fault.under(index) for fault in error.faults]
            if len(faults) > MOST_FAULTS:
                break
    if faults:
        raise InvalidValueError(faults)
    return tuple(checked)


def _mapping(check: Callable[[Any, str], Any], values: Any) -> Catalog[Any]:
    if not isinstance(values, Mapping):
        raise refusal("", "a table of names and values", values)
    faults, checked = Faults(), []
    for key, value in values.items():
        with faults.at(key if isinstance(key, str) else "key"):
            checked.append((label("", key), check(value, key)))
        if len(faults) > MOST_FAULTS:
            break
    with faults.at():
        catalog = Catalog(checked)
    faults.raise_any()
    return catalog
