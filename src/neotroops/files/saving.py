"""Versioned JSON for the values of every game."""

import importlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextvars import copy_context
from itertools import islice
from typing import Any

from neotroops.common.checks import MOST_FAULTS, refusal, whole
from neotroops.common.errors import Faults, FileError, InvalidValueError
from neotroops.common.names import choose, normal, shown
from neotroops.files.reading import faults_of, quoted_line
from neotroops.files.structuring import SUPPLIED, functions_of, structure, unstructure

VERSION = 3
MOST_JSON_BYTES = 50_000_000

# The only classes that saved data can name. Each is imported on first use, so one game does not load another.
_KINDS = {
    "entity": ("neotroops.model.entity", "Entity"),
    "ruleset": ("neotroops.model.ruleset", "Ruleset"),
    "log": ("neotroops.chance.log", "Log"),
    "scenario": ("neotroops.skirmish", "Scenario"),
    "battle": ("neotroops.skirmish", "Battle"),
    "turn": ("neotroops.skirmish", "Turn"),
    "order": ("neotroops.skirmish", "Order"),
    "xplorers unit": ("neotroops.xplorers", "Unit"),
    "xplorers fight": ("neotroops.xplorers", "Fight"),
    "xplorers order": ("neotroops.xplorers", "Order"),
    "xplorers ruleset": ("neotroops.xplorers", "Ruleset"),
    "aberrant character": ("neotroops.aberrant", "Character"),
    "aberrant unit": ("neotroops.aberrant", "Unit"),
    "aberrant fight": ("neotroops.aberrant", "Fight"),
    "aberrant order": ("neotroops.aberrant", "Order"),
    "aberrant ruleset": ("neotroops.aberrant", "Ruleset"),
}
# The module that prepares the data of a kind for loading, in a function of that kind's name.
_MIGRATIONS = {
    "log": "neotroops.files.migrating",
    **dict.fromkeys(["entity", "ruleset"], "neotroops.model.migrating"),
    **dict.fromkeys(["scenario", "battle", "turn"], "neotroops.skirmish.table.migrating"),
}
_ENVELOPE = ("format", "version", "kind", "data")
_SOURCE = "saved data"


def to_dict(value: object) -> dict[str, Any]:
    """A value as plain data with its format version.

    It may be an entity, ruleset, log, scenario, battle, paused turn or order, or a unit, character, fight or ruleset
    of another game. Of a function, only the name of its mechanic, objective or trigger is saved.
    """
    cls = type(value)
    for kind, (module, name) in _KINDS.items():
        if cls.__name__ == name and cls.__module__.startswith(module):
            # A scenario holds its rules whole, so its entities need not repeat them.
            data = unstructure(value, without="amendments" if kind in ("scenario", "battle", "turn") else "")
            return {"format": "neotroops", "version": VERSION, "kind": kind, "data": data}
    raise refusal("value", f"one of: {', '.join(_KINDS)}", value)


def from_dict(
    saved: Mapping[str, Any],
    *,
    mechanics: Sequence[Any] = (),
    objectives: Sequence[Any] = (),
    triggers: Sequence[Any] = (),
) -> Any:
    """The value that `to_dict` saved. Loading runs no code, and lists every fault it finds.

    Each mechanic, custom objective and trigger that has functions takes them from the one of its name among
    `mechanics`, `objectives` or `triggers`. Those that it does not name are not added.
    """
    supplied = _by_name("mechanics", mechanics, "Mechanic") | _by_name("objectives", objectives, "Objective")
    supplied |= _by_name("triggers", triggers, "Trigger")
    with faults_of(_SOURCE):
        if not isinstance(saved, Mapping):
            raise refusal("", "an object with format, version, kind and data", saved)
        envelope = {normal(str(key)): value for key, value in saved.items()}
        if not isinstance(envelope.get("format"), str) or normal(envelope["format"]) != "neotroops":
            raise InvalidValueError('was not saved by neotroops: it lacks "format": "neotroops"')
        version = whole("version", envelope.get("version"), 1)
        if version > VERSION:
            raise InvalidValueError(
                f"has format version {version}, newer than version {VERSION}, the latest this release reads; "
                "upgrade neotroops"
            )
        faults = Faults()
        if len(envelope) < len(saved):
            faults.add("gives a key twice (letter case does not count)")
        for key in islice(saved, MOST_FAULTS + len(_ENVELOPE) + 1):
            with faults.at():
                choose("key", key, _ENVELOPE)
        with faults.at("kind"):
            kind = choose("kind", envelope.get("kind"), _KINDS)
            with faults.at("data"):
                context = copy_context()
                context.run(SUPPLIED.set, supplied)
                value = context.run(_loaded, kind, envelope.get("data"), version)
        faults.raise_any()
        return value


def _loaded(kind: str, data: Any, version: int) -> Any:
    if kind in _MIGRATIONS:
        data = getattr(importlib.import_module(_MIGRATIONS[kind]), kind)(data, version)
    module, name = _KINDS[kind]
    return structure(data, getattr(importlib.import_module(module), name))


def _by_name(what: str, values: Any, kind: str) -> dict[tuple[type, str], Any]:
    if not isinstance(values, list | tuple) or any(type(value).__name__ != kind for value in values):
        raise refusal(what, f"a list of {kind}", values)
    found: dict[tuple[type, str], Any] = {}
    for value in values:
        functions = functions_of(value)
        if any(functions.values()) and found.setdefault((type(value), normal(value.name)), functions) != functions:
            raise InvalidValueError(f"two {what} are named {value.name!r}")
    return found


def to_json(value: object, *, indent: int | None = None) -> str:
    """`to_dict` as JSON text."""
    text = json.dumps(to_dict(value), indent=None if indent is None else whole("indent", indent, 0, 16))
    _check_size(text)
    return text


def from_json(
    text: str | bytes, *, mechanics: Sequence[Any] = (), objectives: Sequence[Any] = (), triggers: Sequence[Any] = ()
) -> Any:
    """`from_dict` for JSON text. Give a file as `path.read_bytes()`, and any Unicode encoding will do."""
    if not isinstance(text, str | bytes):
        raise refusal("text", "JSON as text or bytes", text)
    _check_size(text)
    with faults_of(_SOURCE):
        try:
            saved = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text, object_pairs_hook=_once)
        except json.JSONDecodeError as error:
            raise InvalidValueError(f"is not valid JSON: {error}{quoted_line(error.doc, error)}") from None
        except (InvalidValueError, UnicodeDecodeError):
            raise
        except ValueError as error:
            raise InvalidValueError(f"is not valid JSON: {error}") from None
    return from_dict(saved, mechanics=mechanics, objectives=objectives, triggers=triggers)


def _check_size(text: str | bytes) -> None:
    plain = len(text) > MOST_JSON_BYTES or isinstance(text, bytes) or text.isascii()
    if len(text if plain else str(text).encode(errors="replace")) > MOST_JSON_BYTES:
        raise FileError(f"is larger than the limit of 50 MB ({MOST_JSON_BYTES:,} bytes)", _SOURCE)


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise InvalidValueError(f"gives the key {shown(Counter(key for key, _ in pairs).most_common(1)[0][0])} twice")
    return found
