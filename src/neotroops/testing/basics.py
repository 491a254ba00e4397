"""What the strategies of every game share."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from hypothesis import strategies as st

from neotroops.common.checks import flag
from neotroops.common.errors import InvalidValueError

T = TypeVar("T")
P = TypeVar("P")

_TEXT = st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=8)


def names(plain: str) -> st.SearchStrategy[str]:
    """Names in any script, which shrink to a readable one."""
    return st.just(plain) | _TEXT


def one_of_these(values: Iterable[T]) -> st.SearchStrategy[T]:
    """Any of the values. With none it is empty, and drops out of a `|`."""
    listed = list(values)
    return st.sampled_from(listed) if listed else st.nothing()


def some_of(**options: st.SearchStrategy[Any]) -> st.SearchStrategy[dict[str, Any]]:
    """Keyword arguments, each of which may be left out. It shrinks to none."""
    return st.fixed_dictionaries({}, optional=options)


def sides_of(fighters: st.SearchStrategy[T]) -> st.SearchStrategy[dict[str, list[T]]]:
    side = st.lists(fighters, min_size=1, max_size=3)
    return st.fixed_dictionaries({"blue": side, "red": side}, optional={"green": side})


def fresh_or_hurt(
    fresh: st.SearchStrategy[T], hurt: Callable[[T], st.SearchStrategy[T]], damaged: bool
) -> st.SearchStrategy[T]:
    return fresh.flatmap(hurt) if flag("damaged", damaged) else fresh


def with_what_fits(build: Callable[[list[P]], T], offers: Iterable[P]) -> T:
    """Offers parts one at a time. The game's own builder is the judge, so this follows any house rules."""
    taken: list[P] = []
    built = build(taken)
    for offer in offers:
        with suppress(InvalidValueError):
            built = build([*taken, offer])
            taken.append(offer)
    return built
