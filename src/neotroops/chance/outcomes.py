"""What may be counted as an outcome or merged as a loop's state, and what may be called for one."""

import dataclasses
import inspect
import sys
import types
from fractions import Fraction
from functools import cached_property
from typing import Any

import attrs

from neotroops.chance.exact.budget import RUN_COST
from neotroops.common.checks import refusal
from neotroops.common.errors import InvalidValueError, OddsError
from neotroops.common.names import shown
from neotroops.common.value import Record

PLAIN = frozenset({int, bool, str, bytes, types.NoneType})


def check_rule(fn: object) -> None:
    """Refuse what cannot be called as `fn(dice=...)`."""
    if not callable(fn):
        raise refusal("fn", "a function of `dice`", fn) from None
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):  # It would evaluate annotations, whose names may exist only for a type checker.
        from annotationlib import Format

        options["annotation_format"] = Format.STRING
    try:
        inspect.signature(fn, **options).bind(dice=None)
    except TypeError as error:
        raise InvalidValueError(
            f"the function is called as fn(dice=...), so name its argument `dice`: {error}"
        ) from None
    except ValueError:
        pass  # Some built-ins have no signature to check.


def is_just_a_tuple(value: Any) -> bool:
    """Whether it is a tuple, named or not, that holds and compares nothing but its items."""
    kind: Any = type(value)
    return kind is tuple or (kind.__eq__ is tuple.__eq__ and not hasattr(value, "__dict__"))


def has_parts(value: Any) -> bool:
    kind = type(value)
    return isinstance(value, tuple | frozenset) or attrs.has(kind) or dataclasses.is_dataclass(kind)


def parts(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple):
        return value
    if isinstance(value, frozenset):
        return tuple(value)
    if attrs.has(type(value)):
        return attrs.astuple(value, recurse=False)
    if dataclasses.is_dataclass(type(value)):
        return tuple(getattr(value, field.name) for field in dataclasses.fields(value))
    return ()


def attributes(value: Any) -> dict[str, Any]:
    """The public attributes of any object, without those that are only cached."""
    return {
        name: held
        for name, held in getattr(value, "__dict__", {}).items()
        if not name.startswith("_") and not isinstance(getattr(type(value), name, None), cached_property)
    }


def size(value: Any) -> int:
    """Roughly the number of small values in this one, itself aside: the work of hashing, comparing and keeping it."""
    if isinstance(value, int):
        return value.bit_length() >> 8
    if isinstance(value, str | bytes):
        return len(value) >> 5
    if value is None or isinstance(value, Record | type | types.FunctionType):
        return 0
    held = value.as_integer_ratio() if type(value) is Fraction else parts(value)
    return len(held) + sum(map(size, held))


def flaw(value: Any) -> str:
    """Why equal runs could not be merged on this value, or "" if they can."""
    kind: Any = type(value)
    if kind in PLAIN or isinstance(value, Record):
        return ""
    if kind.__hash__ is None:
        return f"a {kind.__name__} is not hashable; use a tuple or a frozen value"
    if kind.__hash__ is object.__hash__ and not _constant(value):
        return f"a {kind.__name__} is compared by identity, so equal results would count apart; use a frozen value"
    if value != value:
        return "NaN is not equal to itself"
    return next(filter(None, map(flaw, parts(value))), "")


def _constant(value: object) -> bool:
    return isinstance(value, type | types.FunctionType) and "<" not in value.__qualname__


def same_types(first: Any, second: Any) -> bool:
    """Whether two equal values are alike all through: (1, 2) equals (True, 2.0), but is not."""
    if first is second:
        return True
    kind = type(first)
    if kind is not type(second):
        return False
    if kind in PLAIN or kind is float or isinstance(first, Record):
        return True
    if is_just_a_tuple(first):
        return all(map(same_types, first, second))
    if isinstance(first, frozenset):
        twins = {member: member for member in second}
        return all(same_types(member, twins[member]) for member in first)
    alike = all(map(_alike, parts(first), parts(second)))
    if has_parts(first) and not isinstance(first, tuple):
        return alike
    held = attributes(second)
    return alike and all(_alike(value, held.get(name)) for name, value in attributes(first).items())


def _alike(first: Any, second: Any) -> bool:
    # The parts of equal values differ only where a field is left out of comparison.
    return first is second or (first == second and same_types(first, second))


class Index:
    """Numbers distinct values in order of first sight, and refuses those that cannot be merged soundly."""

    __slots__ = ("_numbers", "_role", "by_id", "costs", "values")

    def __init__(self, role: str) -> None:
        self.values: list[Any] = []
        # The work of a run that ends in each value. Its size counts, or a growing state would fill memory.
        self.costs: list[int] = []
        self._numbers: dict[Any, int] = {}
        # Most runs end in one of the very objects kept in `values`, which need no hashing.
        self.by_id: dict[int, int] = {}
        self._role = role

    def number(self, value: Any) -> int:
        values = self.values
        try:
            found = self._numbers.setdefault(value, len(values))
        except TypeError as error:
            raise OddsError(f"{shown(value)} cannot be {self._role}: {flaw(value) or error}") from None
        if found == len(values):
            if reason := flaw(value):
                raise OddsError(f"{shown(value)} cannot be {self._role}: {reason}")
            self.costs.append(RUN_COST + (size(value) >> 1))
            self.by_id[id(value)] = found
            values.append(value)
        elif values[found] is not value and not same_types(values[found], value):
            raise OddsError(
                f"{shown(values[found])} and {shown(value)} are equal but of different types or contents, and would "
                "be counted as one; return one type, and compare every field"
            )
        return found
