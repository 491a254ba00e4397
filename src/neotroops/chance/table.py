"""Roll tables."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar, get_args

from neotroops.chance.outcomes import same_types
from neotroops.common.checks import Origin, refusal, whole
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import choose, normal, shown

T = TypeVar("T", covariant=True)

MOST_TABLE_SIDES = 10_000
_FACES = re.compile(r"\s*([0-9]{1,9})\s*(?:[-\u2013]\s*([0-9]{1,9})\s*)?")


class Table(Generic[T]):
    """What each face of a die means: `Table({1: "miss", "2-5": "hit", 6: "critical"})`.

    A key is a face, a span such as "2-5", or a `range`. Every face from 1 to `sides` needs exactly one row.
    """

    __slots__ = ("_by_face", "_hash", "_identity", "_origin", "_rows", "_sides")

    def __init__(self, rows: Mapping[Any, T], *, sides: int = 6, origin: Origin = "user") -> None:
        if not isinstance(rows, Mapping):
            raise refusal("rows", "a mapping of faces to results", rows)
        self._sides = whole("sides", sides, 1, MOST_TABLE_SIDES)
        self._origin: Any = choose("origin", origin, get_args(Origin))
        self._rows = _read_rows(rows, self._sides)
        self._by_face: tuple[Any, ...] = (
            None,
            *(result for low, high, result in self._rows for _ in range(low, high + 1)),
        )
        # The repr tells True from 1, at any depth.
        self._identity = (self._rows, self._origin, repr(self._rows))
        self._hash = hash(self._identity)

    @property
    def sides(self) -> int:
        """The die that this table is rolled on."""
        return self._sides

    @property
    def origin(self) -> Origin:
        """Whose table this is: published, related, house or user."""
        return self._origin  # type: ignore[no-any-return]

    @property
    def rows(self) -> dict[str, T]:
        """The results, lowest faces first, under keys such as "1" and "2-4"."""
        return {_spelled(low, high): result for low, high, result in self._rows}

    def result(self, face: int) -> T:
        """The result on one face."""
        return results_of(self, [whole("face", face, 1, self._sides)])[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self._identity == other._identity and same_types(self._rows, other._rows)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.rows, self._sides, self._origin)

    def __repr__(self) -> str:
        return f"Table({self.rows!r}, sides={self._sides}, origin={self._origin!r})"

    @classmethod
    def _checked(cls, check: Callable[[Any], Any], value: Any) -> "Table[Any]":
        """The table for a field, from a Table or from a file's rows with `sides` and `origin` among them."""
        if isinstance(value, Table):
            value = {**value.rows, "sides": value.sides, "origin": value.origin}
        if not isinstance(value, Mapping):
            raise refusal("", "a table of faces and results", value)
        faults = Faults()
        options: dict[str, Any] = {}
        rows: dict[Any, Any] = {}
        for key, result in value.items():
            if isinstance(key, str) and normal(key) in ("sides", "origin"):
                options[normal(key)] = result
                continue
            rows[key] = None
            with faults.at(str(key)):
                rows[key] = check(result)
        with faults.at():
            table = cls(rows, **options)
        faults.raise_any()
        return table


def results_of(table: Table[T], faces: list[int]) -> tuple[T, ...]:
    """The results on faces that the die is known to have, in the order of the rows."""
    by_face = table._by_face  # noqa: SLF001
    return (by_face[faces[0]],) if len(faces) == 1 else tuple([by_face[face] for face in sorted(faces)])


def spans(table: Table[T]) -> list[tuple[int, int, T]]:
    """Each row's lowest face, highest face and result."""
    return [(*_faces(key, table.sides), result) for key, result in table.rows.items()]


def _rebuilt(rows: dict[str, Any], sides: int, origin: Origin) -> Table[Any]:
    return Table(rows, sides=sides, origin=origin)


def _spelled(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def _faces(key: object, sides: int) -> tuple[int, int]:
    low = high = 0
    if type(key) is int:
        low = high = key
    elif isinstance(key, range) and key.step == 1:
        low, high = key.start, key.stop - 1
    elif isinstance(key, str) and (match := _FACES.fullmatch(key)):
        low, high = int(match[1]), int(match[2] or match[1])
    if not 1 <= low <= high <= sides:
        raise InvalidValueError(
            f"row {shown(key)} must be a face or a span such as 2-4, from 1 to {sides} (set `sides` for another die)"
        )
    return low, high


def _read_rows(rows: Mapping[Any, T], sides: int) -> tuple[tuple[int, int, T], ...]:
    faults, spans = Faults(), []
    for key, result in rows.items():
        with faults.at():
            spans.append((*_faces(key, sides), result))
        try:
            hash(result if isinstance(result, Hashable) else [])
        except TypeError:
            faults.add(f"row {shown(key)} must have a hashable result, not {shown(result)}")
    spans.sort(key=lambda span: span[:2])
    for message in _gaps_and_overlaps((span[:2] for span in spans), sides):
        faults.add(message)
    faults.raise_any("Table")
    return tuple(spans)


def _gaps_and_overlaps(spans: Iterable[tuple[int, int]], sides: int) -> Iterable[str]:
    last = (0, 0)
    for low, high in [*spans, (sides + 1, sides + 1)]:
        if low > last[1] + 1:
            yield f"there is a gap: no row for {_spelled(last[1] + 1, low - 1)}"
        elif low <= last[1]:
            yield f"rows {_spelled(*last)} and {_spelled(low, high)} overlap on {_spelled(low, min(high, last[1]))}"
        if high > last[1]:
            last = (low, high)
