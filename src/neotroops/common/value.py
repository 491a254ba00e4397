"""The base of every frozen value."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, Self, TypeVar, cast, dataclass_transform

import attrs

from neotroops.common.annotations import check_for
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import unknown

T = TypeVar("T")
V = TypeVar("V", bound="Record")


class Record:
    """A frozen, hashable attrs class that takes its fields on trust: what the rules return."""

    _hash: int | None = None

    def __hash__(self) -> int:
        found = self._hash
        if found is None:
            object.__setattr__(self, "_hash", found := hash(self._reader()(self)))
        return found

    @classmethod
    @cache
    def _reader(cls) -> Callable[[Any], object]:
        return attrgetter(*(field.name for field in fields(cls)))

    def __getstate__(self) -> dict[str, Any]:
        # A cached hash is wrong in another process.
        return {field.name: getattr(self, field.name) for field in fields(type(self))}

    def __repr__(self) -> str:
        listed = ", ".join(f"{field.alias}={value!r}" for field, value in stated(self))
        return f"{type(self).__name__}({listed})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Hypothesis would report every attrs field, defaults too, and under names that the constructors do not take.
        printer.text(repr(self))


class Value(Record):
    """A record whose constructor checks each field against its annotation, and lists every fault.

    A field's own `converter` is given only what passed that check, and `_faults` sees only converted fields.
    """

    def __attrs_post_init__(self) -> None:
        if not is_sound(self):
            faults = [fault for held in vars(self).values() if type(held) is _Refused for fault in held.faults]
            raise InvalidValueError(faults, type(self).__name__)
        if found := tuple(self._faults()):
            raise InvalidValueError(found, type(self).__name__)

    def _faults(self) -> Iterable[str | Fault]:
        """What is wrong between fields, each of which is valid alone."""
        return ()

    def updated(self, /, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        current = arguments_of(self)
        for key in changes:
            if key not in current:
                raise unknown(f"{type(self).__name__} field", key, current)
        return type(self)(**(current | changes))


class _Refused(NamedTuple):
    """Stands in for a bad argument, so that the constructor can go on to the others."""

    faults: list[Fault]


def is_sound(value: Value) -> bool:
    """Whether every field so far of a value under construction has passed its check."""
    return _Refused not in map(type, vars(value).values())


def using_earlier(convert: Callable[[T, Any], T]) -> Callable[[T], T]:
    """A converter `convert(given, self)` that may read the fields declared before its own."""
    return cast("Callable[[T], T]", attrs.Converter(convert, takes_self=True))


def _checking(field: "attrs.Attribute[Any]") -> "attrs.Attribute[Any]":
    """The field, with the check of its annotation put before any converter of its own."""
    check, default, key = check_for(field.type), field.default, field.alias or field.name.lstrip("_")
    own: Any = field.converter
    takes_self = isinstance(own, attrs.Converter)

    def checked(given: Any, value: Any = None) -> Any:
        try:
            held = given if given is default else check(given)
            if takes_self:
                return own.converter(held, value) if is_sound(value) else held
            return held if own is None else own(held)
        except InvalidValueError as error:
            return _Refused([fault.under(key) for fault in error.faults])

    return field.evolve(converter=attrs.Converter(checked, takes_self=True) if takes_self else checked)


def _with_checks(cls: type, declared: list[Any]) -> list[Any]:
    return [_checking(field) if issubclass(cls, Value) and not field.inherited else field for field in declared]


@dataclass_transform(frozen_default=True, field_specifiers=(attrs.field,))
def frozen(cls: type[V]) -> type[V]:
    """Declare a Record or a Value."""
    own_hash, eq = cls.__dict__.get("__hash__") or Record.__hash__, "__eq__" not in cls.__dict__
    built: Any = attrs.frozen(cls, slots=False, repr=False, unsafe_hash=False, eq=eq, field_transformer=_with_checks)
    built.__hash__ = own_hash
    built.__init__.__annotations__ = annotations(built)  # For help(), in place of those of the converters.
    return built  # type: ignore[no-any-return]


def unchecked_copy(value: V, /, **changes: Any) -> V:
    """An unchecked copy, for rules whose changes are valid by construction.

    Cached properties are carried over, so a class may cache only what does not depend on fields changed this way.
    """
    copy = object.__new__(type(value))
    # Going through the constructor would check every field again, on every hit.
    changes["_hash"] = None
    object.__setattr__(copy, "__dict__", value.__dict__ | changes)
    return copy


def fields(cls: type) -> tuple["attrs.Attribute[Any]", ...]:
    return cls.__attrs_attrs__  # type: ignore[attr-defined, no-any-return]


def arguments_of(value: Record, cls: type | None = None) -> dict[str, Any]:
    """The fields, or those of the base `cls`, under the names that the constructor and files use."""
    return {str(field.alias): getattr(value, field.name) for field in fields(cls or type(value))}


def stated(value: Record) -> Iterator[tuple["attrs.Attribute[Any]", Any]]:
    """The fields that differ from their defaults."""
    for field in fields(type(value)):
        held = getattr(value, field.name)
        if held != field.default:
            yield field, held


def annotations(cls: type) -> dict[str, Any]:
    return {str(field.alias): field.type for field in fields(cls)}
