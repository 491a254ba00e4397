"""Reads and writes TOML files, and the data files that ship with the package."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from typing import Any

from neotroops.common.checks import MOST_FAULTS, refusal
from neotroops.common.errors import Fault, FileError, InvalidValueError

Path = str | os.PathLike[str]

MOST_TOML_BYTES = 1_000_000
# tomllib takes quadratic time and memory over the parts of one dotted key.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")


def _named(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise refusal("path", "the path of a file", path)
    return str(os.fspath(path))


def _printable(key: str | int) -> str | int:
    return key if isinstance(key, int) or key.isprintable() else ascii(key)[1:-1]


@contextmanager
def faults_of(source: Path) -> Iterator[None]:
    """Report the faults found inside as this file's."""
    name = _named(source)
    try:
        yield
    except FileError:
        raise
    except InvalidValueError as error:
        faults = [fault._replace(path=tuple(map(_printable, fault.path))) for fault in error.faults[:MOST_FAULTS]]
        if len(error.faults) > MOST_FAULTS:
            faults.append(Fault((), f"has more faults than the {MOST_FAULTS} listed"))
        raise FileError(faults, name) from None
    except RecursionError:
        raise FileError("is nested too deeply", name) from None


def read_toml(path: Path) -> dict[str, Any]:
    name = _named(path)
    try:
        with open(name, "rb") as file:
            content = file.read(MOST_TOML_BYTES + 1)
    except (OSError, ValueError) as error:
        raise FileError(f"cannot be read: {getattr(error, 'strerror', None) or error}", name) from None
    if len(content) > MOST_TOML_BYTES:
        raise FileError(f"is larger than the limit of 1 MB ({MOST_TOML_BYTES:,} bytes)", name)
    try:
        text = content.decode("utf-8-sig")
        if _DEEP_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise FileError(f"is not UTF-8 text (at byte {error.start}); save it as UTF-8", name) from None
    except RecursionError:
        raise FileError("is nested too deeply", name) from None
    except ValueError as error:
        raise FileError(f"is not valid TOML: {error}", name) from None


def shipped_text(*names: str) -> str:
    """Data files of the package, one after another."""
    return "\n".join(resources.files("neotroops").joinpath(f"data/{name}").read_text("utf-8") for name in names)


def shipped_data(*names: str) -> dict[str, Any]:
    return tomllib.loads(shipped_text(*names))


def export_shipped(path: Path, *names: str) -> None:
    """Write data files out for editing. Origins become comments, so that an edited entry counts as the user's."""
    name = _named(path)
    text = re.sub(r"(?m)^origin = ", "# origin = ", shipped_text(*names))
    text = re.sub(r', origin = "\w+"', "", text)  # No comment can stand inside an inline table.
    try:
        with open(name, "x", encoding="utf-8") as file:
            file.write(text)
    except (OSError, ValueError) as error:
        raise FileError(f"cannot be written: {getattr(error, 'strerror', None) or error}", name) from None
