"""The base of every frozen value."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast, dataclass_transform

import attrs

from neotroops.common.annotations import check_for
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import unknown

T = TypeVar("T")
V = TypeVar("V", bound="Record")


class Record:
    """A frozen, hashable attrs class that does not check its fields. The rules return these."""

    _hash: int | None = None
    # Set by `frozen`: a getter of all the fields, and the names of the cached properties.
    _field_values: ClassVar["attrgetter[object]"]
    _cached: ClassVar[tuple[str, ...]]

    def __hash__(self) -> int:
        found = self._hash
        if found is None:
            object.__setattr__(self, "_hash", found := hash(self._field_values(self)))
        return found

    def __getstate__(self) -> dict[str, Any]:
        # A cached hash is wrong in another process.
        return {field.name: getattr(self, field.name) for field in fields(type(self))}

    def __repr__(self) -> str:
        return _as_call(self, repr)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Hypothesis and IPython both call this. A failing example must be complete, even if its `repr` is a summary.
        printer.text(_in_full(self) if type(printer).__module__.startswith("hypothesis") else repr(self))


def _as_call(value: Record, write: Callable[[Any], str]) -> str:
    listed = ", ".join(f"{field.alias}={write(held)}" for field, held in stated(value))
    return f"{type(value).__name__}({listed})"


def _in_full(value: object) -> str:
    """Python source that rebuilds a value."""
    if isinstance(value, Record):
        return _as_call(value, _in_full)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_in_full(held)}" for key, held in value.items()) + "}"
    if type(value) is tuple:
        return f"({', '.join(map(_in_full, value))}{',' if len(value) == 1 else ''})"
    return getattr(value, "__qualname__", None) or repr(value)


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
        """A checked copy with some fields changed. Name each as the constructor does, or as its attribute."""
        arguments = arguments_of(self)
        for key, value in changes.items():
            alias = key if key in arguments else _alias_of(type(self), key)
            if alias != key and alias in changes:
                raise InvalidValueError(f"`{key}` and `{alias}` are the same field; give only one", type(self).__name__)
            arguments[alias] = value
        return type(self)(**arguments)


def _alias_of(cls: type, name: str) -> str:
    for field in fields(cls):
        if field.name == name and not name.startswith("_"):
            return str(field.alias)
    raise unknown(f"{cls.__name__} field", name, annotations(cls))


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
    built._field_values = attrgetter(*[field.name for field in fields(built)] or ["__class__"])  # noqa: SLF001
    members = {name: member for base in reversed(built.__mro__) for name, member in vars(base).items()}
    built._cached = tuple(name for name, it in members.items() if isinstance(it, cached_property))  # noqa: SLF001
    for field in fields(built):
        if issubclass(cls, Value) and field.alias != field.name and field.alias not in members:
            setattr(built, str(field.alias), _reader(field))
    return built  # type: ignore[no-any-return]


def _reader(field: "attrs.Attribute[Any]") -> property:
    def read(value: Value) -> Any:
        return getattr(value, field.name)

    read.__annotations__["return"] = field.type
    return property(read, doc="As given to the constructor.")


def unchecked_copy(value: V, /, **changes: Any) -> V:
    """An unchecked copy, for rules whose changes are valid by construction.

    The copy computes its cached properties again. To keep one that is still valid, pass it among the `changes`.
    """
    # Going through the constructor would check every field again, on every hit.
    copy, state = object.__new__(type(value)), value.__dict__.copy()
    for name in value._cached:  # noqa: SLF001
        state.pop(name, None)
    state.update(changes, _hash=None)
    object.__setattr__(copy, "__dict__", state)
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
