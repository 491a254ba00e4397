"""Checks of single arguments, and the annotations that ask for them on the fields of a value."""

import math
import numbers
import re
from typing import Annotated, Literal, NamedTuple, TypeVar

from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import shown

T = TypeVar("T")

LARGEST = 10**12
LONGEST_NAME = 200
# Checking a long list stops after this many faults, since each suggestion of a name takes time.
MOST_FAULTS = 200

# Control characters, surrogates and non-characters cannot be printed on a line or written into XML.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Between(NamedTuple):
    """Bounds a number, both ends included: `Annotated[int, Between(1, 6)]`. On a Sequence, `high` caps its length."""

    low: float = -LARGEST
    high: float = LARGEST


Name = Annotated[str, "name"]
Count = Annotated[int, Between(0, 10_000)]
Positive = Annotated[int, Between(1, 10_000)]
Bonus = Annotated[int, Between(-1_000, 1_000)]
Measure = Annotated[float, Between(0)]
Origin = Literal["published", "related", "house", "user"]


def refusal(what: str, wanted: str, value: object) -> InvalidValueError:
    return InvalidValueError(Fault((what,) if what else (), f"must be {wanted}, not {shown(value)}"))


def _span(low: float, high: float, value: object) -> str:
    vast = isinstance(value, int | float) and LARGEST < abs(value) < math.inf
    if high < LARGEST or vast:
        return f" from {low:,} to {high:,}"
    return f" of {low:,} or more" if low > -LARGEST else ""


def whole(what: str, value: object, low: float = -LARGEST, high: float = LARGEST) -> int:
    """An integer within bounds. True and 2.0 are not integers."""
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, numbers.Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise refusal(what, f"a whole number{_span(low, high, value)}", value)


def number(what: str, value: object, low: float = -LARGEST, high: float = LARGEST) -> float:
    """A finite number within bounds."""
    if (type(value) is int or type(value) is float) and low <= value <= high:
        return value
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and value <= high and not value < low:
        return float(value)
    raise refusal(what, f"a number{_span(low, high, value)}", value)


def flag(what: str, value: object) -> bool:
    """True or False, and nothing that merely looks like them."""
    if value is True or value is False:
        return value
    raise refusal(what, "true or false", value)


def label(what: str, value: object) -> str:
    """A name: short, printable and not blank."""
    if isinstance(value, str) and value.strip() and len(value) <= LONGEST_NAME and not _UNPRINTABLE.search(value):
        return str(value)
    raise refusal(what, f"a name of 1 to {LONGEST_NAME} printable characters", value)


def instance(what: str, value: object, kind: type[T]) -> T:
    """A value of one class."""
    if isinstance(value, kind):
        return value
    name = "text" if kind is str else f"{'an' if kind.__name__[0] in 'AEIO' else 'a'} {kind.__name__}"
    raise refusal(what, name, value)


def several(what: str, values: object, kind: type[T]) -> tuple[T, ...]:
    """A list or tuple of values of one class."""
    if not isinstance(values, list | tuple):
        raise refusal(what, f"a list of {kind.__name__}", values)
    return tuple([value if isinstance(value, kind) else instance(what, value, kind) for value in values])
