"""Reads and writes TOML files, and the data files that ship with the package."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from typing import Any

from neotroops.common.checks import MOST_FAULTS, refusal
from neotroops.common.errors import FileError, InvalidValueError

Path = str | os.PathLike[str]

MOST_TOML_BYTES = 1_000_000
# tomllib takes quadratic time and memory over the parts of one dotted key. Comments and strings are stepped over.
_BASIC, _LITERAL = r'''"(?:[^"\\\n]|\\.)*+"''', r"'[^'\n]*+'"
_PASSED = r"#.*|'''(?s:.*?)(?:'{3,5}|\Z)|" r'"""(?s:[^"\\]|\\.|"(?!""))*+"{0,5}'
_DEEP_KEY = re.compile(rf"{_PASSED}|{_BASIC}?|{_LITERAL}?|((?:\.[ \t]*+(?:[\w-]++|{_BASIC}|{_LITERAL})[ \t]*+){{32}})")


@contextmanager
def faults_of(source: Path) -> Iterator[None]:
    """Report the faults found inside as this file's."""
    if not isinstance(source, str | os.PathLike):
        raise refusal("path", "the path of a file", source)
    name = str(os.fspath(source))
    try:
        yield
    except UnicodeDecodeError as error:
        raise FileError(f"is not UTF-8 text (at byte {error.start}); save it as UTF-8", name) from None
    except InvalidValueError as error:
        more = [f"has more faults than the {MOST_FAULTS} listed"] if len(error.faults) > MOST_FAULTS else []
        raise FileError([*error.faults[:MOST_FAULTS], *more], name) from None
    except RecursionError:
        raise FileError("is nested too deeply", name) from None


def read_toml(path: Path) -> dict[str, Any]:
    """To be called inside `faults_of(path)`."""
    try:
        with open(path, "rb") as file:
            content = file.read(MOST_TOML_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InvalidValueError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if len(content) > MOST_TOML_BYTES:
        raise InvalidValueError(f"is larger than the limit of 1 MB ({MOST_TOML_BYTES:,} bytes)")
    text = content.decode("utf-8-sig")
    if any(_DEEP_KEY.findall(text)):
        raise RecursionError
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InvalidValueError(f"is not valid TOML: {error}{quoted_line(text, error)}") from None


def quoted_line(text: str, error: ValueError) -> str:
    """The line that a parser's error points at, or the part of a long one around the column."""
    place = re.search(r"line (\d+),? column (\d+)(?:\)| \(char \d+\))$", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    start = max(0, (int(place[2]) if place else len(line)) - 80)
    part = "".join(it if it.isprintable() else ascii(it)[1:-1] for it in line[start : start + 120].strip())
    return f": {part}" if text.strip() else ": it is empty"


def shipped_text(*names: str) -> str:
    """Data files of the package, one after another."""
    return "\n".join(resources.files("neotroops").joinpath(f"data/{name}").read_text("utf-8") for name in names)


def shipped_names(folder: str) -> tuple[str, ...]:
    """The TOML files in a folder of the package's data, without their suffix."""
    files = resources.files("neotroops").joinpath(f"data/{folder}").iterdir()
    return tuple(sorted(file.name.removesuffix(".toml") for file in files if file.name.endswith(".toml")))


def shipped_data(*names: str) -> dict[str, Any]:
    return tomllib.loads(shipped_text(*names))


def export_shipped(path: Path, *names: str) -> None:
    """Write data files out for editing. Origins become comments, so that an edited entry counts as the user's."""
    text = re.sub(r"(?m)^origin = ", "# origin = ", shipped_text(*names))
    text = re.sub(r', origin = "\w+"', "", text)  # No comment can stand inside an inline table.
    with faults_of(path):
        try:
            with open(path, "x", encoding="utf-8") as file:
                file.write(text)
        except (OSError, ValueError) as error:
            raise InvalidValueError(f"cannot be written: {getattr(error, 'strerror', None) or error}") from None
