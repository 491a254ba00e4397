"""What a loop's step depends on besides its state: whether that can change, and whether it did."""

import enum
import numbers
import types
from collections import deque
from functools import partial
from itertools import islice
from typing import Any

from neotroops.chance.outcomes import PLAIN, attributes, flaw, has_parts, is_just_a_tuple, parts
from neotroops.chance.table import Table
from neotroops.common.catalog import Catalog
from neotroops.common.value import Record

IMPURE = (
    "the function did not do the same thing twice on the same dice. It must be pure: no `random`, "
    "no clock, and no changing anything outside itself"
)
SIDE_EFFECT = (
    "a loop's step changed a variable or an object outside itself. It must be pure: keep all that changes in its state"
)

# A snapshot looks this far into containers, so that taking one stays cheap.
_DEPTH = 5
_WIDTH = 64


def given(step: Any, args: tuple[Any, ...], end: object) -> list[Any]:
    """A snapshot of all that a loop is given besides its state."""
    return [snapshot(step), snapshot(args), snapshot(end)]


def self_contained(function: Any) -> bool:
    """Whether a function holds nothing that could change between two loops."""
    return (
        type(function) is types.FunctionType
        and function.__closure__ is None
        and (function.__defaults__ is None or fixed(function.__defaults__))
        and (function.__kwdefaults__ is None or fixed(tuple(function.__kwdefaults__.values())))
    )


def fixed(value: Any) -> bool:
    """Whether a value is known never to change. Being hashable is not enough: a dict's `get` is hashable."""
    if is_just_a_tuple(value):
        for part in value:  # noqa: SIM110 (a loop is quicker than `all` here)
            if not (type(part) in PLAIN or isinstance(part, Record) or fixed(part)):
                return False
        return True
    if type(value) in PLAIN or isinstance(value, Record | Table | Catalog | enum.Enum | range):
        return True
    if flaw(value):
        return False
    if has_parts(value):
        return fixed(tuple(parts(value)))
    if isinstance(value, types.BuiltinFunctionType):
        return isinstance(value.__self__, types.ModuleType)
    return isinstance(value, numbers.Number | type) or self_contained(value)


def snapshot(value: Any, depth: int = _DEPTH) -> Any:
    """What a value holds now, in a form that compares equal to a later snapshot unless something has changed."""
    # A function is made anew on each run, so only what it holds can be compared.
    if not isinstance(value, types.FunctionType) and fixed(value):
        return value
    if not depth:
        return None
    held = _held(value)
    return len(held), [snapshot(part, depth - 1) for part in islice(held, _WIDTH)]


def _held(value: Any) -> Any:
    if isinstance(value, list | tuple | deque):
        return value
    if isinstance(value, dict):
        return value.values()
    if isinstance(value, set):
        return [None] * len(value)  # Its order is no guide to its contents.
    if isinstance(value, types.FunctionType):
        cells = map(_contents, value.__closure__ or ())
        return [*cells, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, types.MethodType | types.BuiltinFunctionType):
        return [value.__self__]
    if isinstance(value, type | types.ModuleType):
        return ()
    return parts(value) or attributes(value).values()


def _contents(cell: types.CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # The variable has no value yet.
        return None
