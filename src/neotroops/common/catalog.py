"""A frozen, hashable mapping of names."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import normal, unknown

T = TypeVar("T")

GIVEN_TWICE = "is given twice (letter case, hyphens and spaces do not count)"


class Catalog(Mapping[str, T]):
    """Looks names up in any spelling, and suggests the closest when there is none."""

    def __init__(self, entries: Iterable[tuple[str, T]] = ()) -> None:
        self._entries: dict[str, T] = {}
        self._by_normal: dict[str, T] = {}
        for name, entry in entries:
            key = normal(name)
            if key in self._by_normal:
                raise InvalidValueError(Fault((name,), GIVEN_TWICE))
            self._entries[name] = self._by_normal[key] = entry

    def __getitem__(self, name: str) -> T:
        if isinstance(name, str):
            if name in self._entries:
                return self._entries[name]
            if (key := normal(name)) in self._by_normal:
                return self._by_normal[key]
        raise unknown("name", name, self._entries)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and (name in self._entries or normal(name) in self._by_normal)

    def get(self, name: str, default: Any = None) -> Any:
        return self._by_normal.get(normal(name), default) if isinstance(name, str) else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Catalog):
            return self._by_normal == other._by_normal
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(frozenset(self._by_normal.items())) if self._entries else 0

    def __repr__(self) -> str:
        return repr(self._entries)


def look_up(what: str, name: object, entries: Mapping[str, T]) -> T:
    """An entry by name, or an error that says what kind of thing was wanted."""
    if isinstance(name, str) and name in entries:
        return entries[name]
    raise unknown(what, name, entries)
