"""What may be counted as an outcome, or merged as a loop's state."""

import dataclasses
import types
from typing import Any

import attrs

from neotroops.common.errors import OddsError
from neotroops.common.names import shown
from neotroops.common.value import Record

PLAIN = frozenset({int, bool, str, bytes, types.NoneType})


def _parts(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple):
        return value
    if isinstance(value, frozenset):
        return tuple(sorted(value, key=hash))
    if attrs.has(type(value)):
        return attrs.astuple(value, recurse=False)
    if dataclasses.is_dataclass(value):
        return tuple(getattr(value, field.name) for field in dataclasses.fields(value))
    return ()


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
    return next(filter(None, map(flaw, _parts(value))), "")


def _constant(value: object) -> bool:
    return isinstance(value, type) or (isinstance(value, types.FunctionType) and "<" not in value.__qualname__)


def check(value: object, role: str) -> None:
    if reason := flaw(value):
        raise OddsError(f"{shown(value)} cannot be {role}: {reason}")


def same_types(first: Any, second: Any) -> bool:
    """Whether two equal values are alike all through: (1, 2) equals (True, 2.0), but is not."""
    if first is second:
        return True
    kind = type(first)
    if kind is not type(second):
        return False
    if kind in PLAIN or isinstance(first, Record):
        return True
    return all(map(_alike, _parts(first), _parts(second)))


def _alike(first: Any, second: Any) -> bool:
    # The parts of equal values differ only where a field is left out of comparison.
    return first is second or (first == second and same_types(first, second))


def clash(first: object, second: object) -> OddsError:
    return OddsError(
        f"{shown(first)} and {shown(second)} are equal but of different types or contents, and would be counted "
        "as one; return one type, and compare every field"
    )


class Index:
    """Numbers distinct values in order of first sight, and refuses those that cannot be merged soundly."""

    __slots__ = ("_numbers", "_role", "values")

    def __init__(self, role: str) -> None:
        self.values: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self._role = role

    def number(self, value: Any) -> int:
        values = self.values
        try:
            found = self._numbers.setdefault(value, len(values))
        except TypeError as error:
            check(value, self._role)
            raise OddsError(f"{shown(value)} cannot be {self._role}: {error}") from None
        if found == len(values):
            if type(value) not in PLAIN:
                check(value, self._role)
            values.append(value)
        elif values[found] is not value and not same_types(values[found], value):
            raise clash(values[found], value)
        return found
