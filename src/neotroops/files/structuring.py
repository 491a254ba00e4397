"""Plain dicts and lists to values and back. Nothing is coerced, and every fault is listed with its keys."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, override

from neotroops.chance.log import Note, Roll
from neotroops.chance.table import Table
from neotroops.common.annotations import check_for, is_record
from neotroops.common.checks import MOST_FAULTS, refusal
from neotroops.common.errors import Fault, Faults, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Record, annotations, fields, stated

T = TypeVar("T")

_CONVERTER = cattrs.Converter()


def structure(raw: Any, cls: type[T], key: str | None = None) -> T:
    """Build a value from plain data. An entry with no `name` takes the `key` it is stored under."""
    if isinstance(raw, cls):
        return raw
    if not isinstance(raw, Mapping):
        raise refusal("", f"a table of keys ({', '.join(map(_spelled, annotations(cls)))})", raw)
    if cls is Roll and "text" in map(_normal_key, raw):
        return structure(raw, Note)  # type: ignore[return-value]
    if key is not None and "name" in annotations(cls) and "name" not in map(_normal_key, raw):
        raw = {**raw, "name": key}
    return _CONVERTER.structure(raw, cls)


def unstructure(value: Any) -> Any:
    """Plain data for a value, without the fields that have their defaults."""
    if isinstance(value, Record):
        return {_spelled(str(field.alias)): unstructure(held) for field, held in stated(value)}
    if isinstance(value, Table):
        return unstructure(value._plain())
    if isinstance(value, Mapping):
        return {key: unstructure(held) for key, held in value.items()}
    return [unstructure(held) for held in value] if isinstance(value, tuple | list) else value


def _spelled(alias: str) -> str:
    """A file says `from` where Python must say `from_`."""
    return alias.rstrip("_")


def _normal_key(key: object) -> object:
    return normal(key) if isinstance(key, str) else key


def _hook_for(cls: type) -> Callable[[Any, Any], Any]:
    hints = annotations(cls)
    aliases: dict[object, str] = {normal(alias): alias for alias in hints}
    alias_of = {field.name: str(field.alias) for field in fields(cls)}
    required = [str(field.alias) for field in fields(cls) if field.default is attrs.NOTHING]
    overrides: dict[str, Any] = {
        name: override(rename=alias, struct_hook=_field_hook(hints[alias])) for name, alias in alias_of.items()
    }
    build: Any = make_dict_structure_fn(cls, _CONVERTER, _cattrs_detailed_validation=True, **overrides)

    def hook(raw: Mapping[Any, Any], _: Any) -> Any:
        faults, keyed = Faults(), {}
        for key, value in raw.items():
            alias = aliases.get(_normal_key(key))
            if alias is None:
                faults.append(Fault((str(key),), str(unknown("key", key, map(_spelled, hints)))))
            elif alias in keyed:
                faults.add("is given twice (letter case, hyphens and spaces do not count)", key)
            else:
                keyed[alias] = value
            if len(faults) > MOST_FAULTS:
                faults.raise_any()
        faults += [Fault((_spelled(alias),), "is required") for alias in required if alias not in keyed]
        try:
            built = build(keyed, cls)
        except cattrs.ClassValidationError as group:
            for error in group.exceptions:
                keys = [_spelled(alias_of[note.name]) for note in getattr(error, "__notes__", ())]
                if isinstance(error, InvalidValueError):
                    faults += [fault.under(*keys) for fault in error.faults]
                elif not (isinstance(error, KeyError) and faults):
                    raise error from None
        faults.raise_any()
        return built

    return hook


def _field_hook(annotation: Any) -> Callable[[Any, Any], Any]:
    check = check_for(annotation, structure)
    return lambda value, _: check(value)


_CONVERTER.register_structure_hook_factory(is_record, _hook_for)
