"""Names match in any letter case, with spaces, hyphens and underscores alike."""

import difflib
import reprlib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from neotroops.common.errors import UnknownNameError

_SEPARATORS = str.maketrans("-_", "  ")
_MOST_LISTED = 12


def normal(name: str) -> str:
    """The spelling by which names are compared."""
    # Long text is no name, and must not be kept alive by the cache.
    return _remembered(name) if len(name) <= 200 else _normal(name)


def _normal(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_SEPARATORS).split())


_remembered = lru_cache(maxsize=4096)(_normal)


def shown(value: object) -> str:
    """A value as an error message quotes it: never long."""
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 60
    try:
        return brief.repr(value)
    except ValueError:
        return "a number too long to print"


def unknown(what: str, name: object, known: Iterable[str]) -> UnknownNameError:
    """The error for a name that is not among `known`."""
    spellings = {normal(each): each for each in known}
    wanted = normal(name[:200]) if isinstance(name, str) else ""
    close = difflib.get_close_matches(wanted, spellings, n=1)
    message = f"unknown {what} {shown(name)}"
    if close:
        message += f"; did you mean {spellings[close[0]]!r}?"
    if not spellings:
        message += "; there is none to choose from"
    elif len(spellings) <= _MOST_LISTED or not close:
        listed = ", ".join(list(spellings.values())[: 4 * _MOST_LISTED])
        message += f" (choose from: {listed}{', ...' if len(spellings) > 4 * _MOST_LISTED else ''})"
    return UnknownNameError(message)


def choose(what: str, name: object, known: Iterable[str]) -> str:
    """The one of `known` that `name` spells."""
    options = tuple(known)
    if isinstance(name, str):
        wanted = normal(name)
        for option in options:
            if normal(option) == wanted:
                return option
    raise unknown(what, name, options)


def called(name: str, title: str) -> str:
    """A name after a title such as "the door", unless it has that noun: 'the door lab', 'door 3', 'the front door'."""
    (article, _, noun), words = title.partition(" "), normal(name).split()
    if words[:1] == [noun]:
        return name[:1].upper() + name[1:] if article.istitle() else name
    return f"{article if noun in words else title} {name}"


def counted(count: float, noun: str) -> str:
    """'1 hit', '2 hits'."""
    plural = "dice" if noun == "die" else f"{noun}s"
    return f"{count:.13g} {noun if count == 1 else plural}"
