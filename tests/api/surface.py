"""The public API as data. Run it to pin what has been added, and to rewrite docs/api.md."""

import importlib
import inspect
import json
import re
from functools import cached_property
from pathlib import Path

import attrs

from neotroops.__main__ import _parser

MODULES = ("neotroops", "neotroops.skirmish", "neotroops.xplorers", "neotroops.aberrant", "neotroops.testing")
PINNED = Path(__file__).with_name("released.json")
REFERENCE = Path(__file__).parents[2] / "docs" / "api.md"
CONSTANTS = {"STANDARD": "The standard `Ruleset`.", "UNARMORED": "The `Armor` of one who has none."}


def public(module_name):
    module = importlib.import_module(module_name)
    return {name: getattr(module, name) for name in module.__all__}


def members(cls):
    """Methods and properties that the library defines, inherited ones included."""
    found = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("neotroops"):
            for name, member in vars(base).items():
                if not name.startswith("_") and (
                    inspect.isfunction(member) or isinstance(member, property | cached_property)
                ):
                    found[name] = member
    return found


def fields(cls):
    return [field.name for field in attrs.fields(cls) if not field.name.startswith("_")] if attrs.has(cls) else []


def is_result(cls):
    """Results are read and never built by users, so their constructors are not public."""
    return (attrs.has(cls) and not hasattr(cls, "updated")) or issubclass(cls, Exception) or hasattr(cls, "probability")


def _default(value):
    text = value.__name__ if inspect.isfunction(value) else repr(value)
    return text if len(text) <= 40 else "..."


def parameters(function):
    """Each as written in a signature, with "*" before the keyword-only ones."""
    listed = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any(each.startswith("*") for each in listed):
            listed.append("*")
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        default = "" if parameter.default is parameter.empty else f"={_default(parameter.default)}"
        if parameter.name != "self":
            listed.append(f"{stars}{parameter.name}{default}")
    return listed


def surface():
    """Each public name, with its parameters or with None if it is not called."""
    found = {}
    for module in MODULES:
        for name, thing in public(module).items():
            is_class = inspect.isclass(thing)
            found[f"{module}.{name}"] = (
                parameters(thing) if callable(thing) and not (is_class and is_result(thing)) else None
            )
            if is_class:
                found |= dict.fromkeys(f"{module}.{name}.{field}" for field in fields(thing))
                for key, member in members(thing).items():
                    found[f"{module}.{name}.{key}"] = parameters(member) if inspect.isfunction(member) else None
    flags = re.findall(r"--\w+", _parser().format_usage())
    return found | dict.fromkeys(f"python -m neotroops {flag}" for flag in flags)


def _positional(listed):
    return listed[: next((index for index, each in enumerate(listed) if each.startswith("*")), len(listed))]


def breaks(released, current):
    """How a program written against `released` could stop working."""
    found = []
    for name, before in released.items():
        if name not in current:
            found.append(f"{name} is gone")
        elif before is not None:
            now = current[name] or []
            found += [f"{name} lost or changed {each}" for each in before if each not in now and each != "*"]
            found += [f"{name} now needs {each}" for each in now if each not in before and not {"=", "*"} & set(each)]
            if _positional(now)[: len(_positional(before))] != _positional(before):
                found.append(f"{name} changed its positional arguments")
    return found


def _entry(name, thing):
    if not callable(thing):
        return f"### {name}\n\n{CONSTANTS[name]}\n"
    is_class = inspect.isclass(thing)
    parts = [f"### {name}"]
    if not (is_class and is_result(thing)):
        parts.append(f"`{name}({', '.join(parameters(thing))})`")
    elif fields(thing):
        parts.append(f"Fields: {', '.join(f'`{field}`' for field in fields(thing))}.")
    parts.append(inspect.getdoc(thing))
    lines = []
    for key, member in (members(thing) if is_class else {}).items():
        own = key in vars(thing) or not any(key in members(base) for base in thing.__mro__[1:] if base in _exported())
        if own and (key != "updated" or key in vars(thing) or thing.__name__ == "Ruleset"):
            call = f"({', '.join(parameters(member))})" if inspect.isfunction(member) else ""
            lines.append(f"- `.{key}{call}`: {' '.join((inspect.getdoc(member) or '').split())}")
    return "\n\n".join(filter(None, [*parts, "\n".join(lines)])) + "\n"


def _exported():
    return [thing for module in MODULES for thing in public(module).values() if inspect.isclass(thing)]


def reference():
    text = """# API reference

<!-- Written from the docstrings by tests/api/surface.py. -->

The public API is the names on this page, the command line and the file formats. A program written against them
keeps working in later releases. Everything else is internal, as are names that start with `_` and the constructors
of results, which are listed here by their fields.

Options and `dice` are keyword-only. Names match in any letter case, with spaces, hyphens and underscores alike.
Values are frozen and hashable, and each has `.updated(**changes)` for a checked copy. `rules=None` means the standard
rules, and is an error for anything built under others.
"""
    for module in MODULES:
        entries = sorted(public(module).items(), key=lambda item: (not inspect.isfunction(item[1]), item[0].lower()))
        text += f"\n## {module}\n\n" + "\n".join(_entry(name, thing) for name, thing in entries)
    return text


if __name__ == "__main__":
    current = surface()
    if found := breaks(json.loads(PINNED.read_text("utf-8")), current):
        raise SystemExit("\n".join(found))
    lines = [f"{json.dumps(name)}: {json.dumps(current[name])}" for name in sorted(current)]
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    REFERENCE.write_text(reference(), "utf-8")
