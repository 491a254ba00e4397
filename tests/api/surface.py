"""The public API as data. Run it to pin what has been added, and to rewrite docs/api.md."""

import importlib
import inspect
import json
import re
import sys
import types
import typing
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

import attrs

from neotroops.command.options import new_parser
from neotroops.common.value import Value

MODULES = ("neotroops", "neotroops.skirmish", "neotroops.xplorers", "neotroops.aberrant", "neotroops.testing")
PINNED = Path(__file__).with_name("released.json")
REFERENCE = Path(__file__).parents[2] / "docs" / "api.md"
CONSTANTS = {
    "STANDARD": "The standard `Ruleset`.",
    "UNARMORED": "The `Armor` of one who has none.",
    "Tactics": "The type of a function that gives a unit its order.",
}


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
    """The public fields and their types."""
    if attrs.has(cls):
        return {field.name: field.type for field in attrs.fields(cls) if not field.name.startswith("_")}
    return dict(cls.__annotations__) if typing.is_typeddict(cls) or hasattr(cls, "_fields") else {}


def is_result(cls):
    """Results are read and never built by users, so their constructors are not public."""
    unbuilt = issubclass(cls, Exception) or hasattr(cls, "probability") or typing.is_typeddict(cls)
    return unbuilt or (attrs.has(cls) and not hasattr(cls, "updated"))


def is_called(thing):
    return inspect.isfunction(inspect.unwrap(thing)) or (is_class(thing) and not is_result(thing))


def is_class(thing):
    return inspect.isclass(thing) and not typing.get_origin(thing)


def spelled(annotation, owner):
    """A type as a user would write it: no bounds and no module paths. `owner` is what it annotates."""
    if isinstance(annotation, str | typing.ForwardRef):
        text = getattr(annotation, "__forward_arg__", annotation)
        try:
            annotation = eval(text, vars(sys.modules[owner.__module__]))
        except (NameError, TypeError):  # Imported, or generic, only for type checking.
            return text
    kind, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if isinstance(annotation, list):
        return f"[{', '.join(spelled(part, owner) for part in annotation)}]"
    if kind is typing.Annotated:
        return spelled(parts[0], owner)
    if kind is typing.Literal:
        return f"Literal[{', '.join(map(repr, parts))}]"
    if kind in (typing.Union, types.UnionType):
        return " | ".join(dict.fromkeys(spelled(part, owner) for part in parts))
    if kind is Callable and annotation == getattr(sys.modules["neotroops.skirmish"], "Tactics", None):
        return "Tactics"
    if kind:
        return f"{spelled(kind, owner)}[{', '.join(spelled(part, owner) for part in parts)}]"
    plain = {None: "None", types.NoneType: "None", ...: "..."}
    return plain.get(annotation) or annotation.__name__


def _default(value):
    text = value.__name__ if inspect.isfunction(value) else repr(value)
    return text if len(text) <= 40 else "..."


def parameters(function, *, typed=False):
    """Each as written in a signature, with "*" before the keyword-only ones."""
    listed = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any(each.startswith("*") for each in listed):
            listed.append("*")
        text = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "") + parameter.name
        if typed and parameter.annotation is not parameter.empty:
            text += f": {spelled(parameter.annotation, function)}"
        if parameter.default is not parameter.empty:
            text += f"{' = ' if typed else '='}{_default(parameter.default)}"
        if parameter.name != "self":
            listed.append(text)
    return listed


def surface():
    """Each public name, with its parameters or with None if it is not called."""
    found = {}
    for module in MODULES:
        for name, thing in public(module).items():
            found[f"{module}.{name}"] = parameters(thing) if is_called(thing) else None
            if is_class(thing):
                found |= dict.fromkeys(f"{module}.{name}.{field}" for field in fields(thing))
                for key, member in members(thing).items():
                    found[f"{module}.{name}.{key}"] = parameters(member) if inspect.isfunction(member) else None
    flags = re.findall(r"--[\w-]+", new_parser().format_usage())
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
            # An argument that was required may gain a default.
            now = [bare if (bare := each.partition("=")[0]) in before else each for each in current[name] or []]
            found += [f"{name} lost or changed {each}" for each in before if each not in now and each != "*"]
            found += [f"{name} now needs {each}" for each in now if each not in before and not {"=", "*"} & set(each)]
            if _positional(now)[: len(_positional(before))] != _positional(before):
                found.append(f"{name} changed its positional arguments")
    return found


def _returned(function):
    return spelled(inspect.signature(function).return_annotation, function)


def _signature(name, thing):
    """A call as a block of code, with an argument on each line if it is long."""
    listed, end = parameters(thing, typed=True), "" if is_class(thing) else f" -> {_returned(thing)}"
    line = f"{name}({', '.join(listed)}){end}"
    lines = [line] if len(line) <= 100 else [f"{name}(", *(f"    {each}," for each in listed), f"){end}"]
    return "\n".join(["```python", *lines, "```"])


def _member(name, member):
    if inspect.isfunction(member):
        call = f"({', '.join(parameters(member, typed=True))}) -> {_returned(member)}"
    else:
        call = f": {_returned(member.fget if isinstance(member, property) else member.func)}"
    return f"- `.{name}{call}`: {' '.join((inspect.getdoc(member) or '').split())}"


def _entry(name, thing):
    if not is_called(thing) and not is_class(thing):
        alias = f"`Callable[{', '.join(spelled(part, None) for part in typing.get_args(thing))}]`. " * callable(thing)
        return f"### {name}\n\n{alias}{CONSTANTS[name]}\n"
    parts = [f"### {name}"]
    if is_called(thing):
        parts.append(_signature(name, thing))
    elif fields(thing):
        listed = (f"`{key}: {spelled(kind, thing)}`" for key, kind in fields(thing).items())
        parts.append(f"{'Keys' if typing.is_typeddict(thing) else 'Fields'}: {', '.join(listed)}.")
    parts.append(inspect.getdoc(thing))
    lines = []
    for key, member in (members(thing) if is_class(thing) else {}).items():
        own = key in vars(thing) or not any(key in members(base) for base in thing.__mro__[1:] if base in _exported())
        if own and member is not Value.updated:
            lines.append(_member(key, member))
    return "\n\n".join(filter(None, [*parts, "\n".join(lines)])) + "\n"


@cache
def _exported():
    return [thing for module in MODULES for thing in public(module).values() if is_class(thing)]


def reference():
    text = """# API reference

<!-- Written from the docstrings by tests/api/surface.py. -->

The public API is the names on this page, the command line and the file formats. A program written against them
keeps working in later releases. Everything else is internal, as are names that start with `_` and the constructors
of results, which are listed here by their fields.

Options and `dice` are keyword-only. Names match in any letter case, with spaces, hyphens and underscores alike.
Values and results are frozen and hashable. A value that you build, such as a `Weapon`, has `.updated(**changes)` for a
checked copy; a result has not. `rules=None` means the standard rules, and is an error for anything built under others.
`from_` is `from` in a file.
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
