"""The base of every frozen value."""

from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any, Self, TypeVar, dataclass_transform, get_type_hints

import attrs

from neotroops.common.annotations import Check, check_for
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import unknown

T = TypeVar("T")
V = TypeVar("V", bound="Record")

_new = object.__new__
_set = object.__setattr__


class Record:
    """A frozen, hashable attrs class that takes its fields on trust: what the rules return."""

    _hash: int | None = None
    _key: Callable[[Any], Any]

    def __hash__(self) -> int:
        found = self._hash
        if found is None:
            found = self.__dict__["_hash"] = hash(self._key(self))
        return found

    def __getstate__(self) -> dict[str, Any]:
        # A cached hash is wrong in another process.
        return {field.name: self.__dict__[field.name] for field in fields(type(self))}

    def __repr__(self) -> str:
        listed = ", ".join(f"{field.alias}={value!r}" for field, value in stated(self))
        return f"{type(self).__name__}({listed})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Hypothesis would report every attrs field, defaults too, and under names that the constructors do not take.
        printer.text(repr(self))


class Value(Record):
    """A record whose constructor checks each field against its annotation, and lists every fault."""

    def __attrs_post_init__(self) -> None:
        state, faults = self.__dict__, []
        for name, alias, default, check in _checks(type(self)):
            if state[name] is not default:
                try:
                    state[name] = check(state[name])
                except InvalidValueError as error:
                    faults += [fault.under(alias) for fault in error.faults]
        faults = faults or [Fault((), fault) if isinstance(fault, str) else fault for fault in self._faults()]
        if faults:
            raise InvalidValueError(faults, type(self).__name__)
        self._settle()

    def _faults(self) -> Iterator[str | Fault]:
        """What is wrong between fields, each of which is valid alone."""
        return iter(())

    def _settle(self) -> None:
        """Fill in, through `__dict__`, the fields whose default depends on others."""

    def updated(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        current = {str(field.alias): getattr(self, field.name) for field in fields(type(self))}
        for key in changes:
            if key not in current:
                raise unknown(f"{type(self).__name__} field", key, current)
        return type(self)(**(current | changes))


@dataclass_transform(frozen_default=True, field_specifiers=(attrs.field,))
def frozen(cls: type[V]) -> type[V]:
    """Declare a Record or a Value."""
    own_hash = cls.__dict__.get("__hash__") or Record.__hash__
    built: Any = attrs.frozen(cls, slots=False, repr=False, unsafe_hash=False, eq="__eq__" not in cls.__dict__)
    built.__hash__ = own_hash
    built._key = attrgetter(*(field.name for field in attrs.fields(built)))
    return built  # type: ignore[no-any-return]


def changed(value: V, /, **changes: Any) -> V:
    """An unchecked copy, for rules whose changes are valid by construction.

    Cached properties are carried over, so a class may cache only what does not depend on fields changed this way.
    """
    state = value.__dict__.copy()
    state.update(changes)
    state["_hash"] = None
    copy = _new(type(value))
    _set(copy, "__dict__", state)
    return copy


def with_part(value: V, name: str, changes: dict[str, Any]) -> V:
    """`changed(value, name=changed(value.name, **changes))` in one call, since every hit that hurts needs it."""
    state = value.__dict__.copy()
    part_state = state[name].__dict__ | changes
    state["_hash"] = part_state["_hash"] = None
    part = state[name] = _new(type(state[name]))
    _set(part, "__dict__", part_state)
    copy = _new(type(value))
    _set(copy, "__dict__", state)
    return copy


def _per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    return cache(function)


def fields(cls: type) -> tuple["attrs.Attribute[Any]", ...]:
    return cls.__attrs_attrs__  # type: ignore[attr-defined, no-any-return]


def stated(value: Record) -> Iterator[tuple["attrs.Attribute[Any]", Any]]:
    """The fields that differ from their defaults."""
    for field in fields(type(value)):
        held = getattr(value, field.name)
        if held != field.default:
            yield field, held


@_per_class
def annotations(cls: type) -> dict[str, Any]:
    """Each field's annotation, under the name that the constructor and files use."""
    hints = get_type_hints(cls, include_extras=True)
    return {str(field.alias): hints[field.name] for field in fields(cls)}


@_per_class
def _checks(cls: type) -> tuple[tuple[str, str, Any, Check], ...]:
    hints = annotations(cls)
    return tuple((f.name, str(f.alias), f.default, check_for(hints[str(f.alias)])) for f in fields(cls))
