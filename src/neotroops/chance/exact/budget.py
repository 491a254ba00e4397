"""The work that one `odds` call may do, and how it stops."""

from collections.abc import Iterable
from math import lcm
from typing import Any, NoReturn

from neotroops.common.errors import LimitError

# A unit is about a microsecond of typical work.
DEFAULT_BUDGET = 10_000_000
RUN_COST = 12
REQUEST_COST = 2


class Abort(BaseException):
    """Ends a solve. Not an Exception, so that a rule's `except Exception` cannot turn it into an outcome."""


class Budget:
    """What is left of the work, and what has been worked out already."""

    __slots__ = ("cache", "failure", "left", "size")

    def __init__(self, size: int) -> None:
        self.size = self.left = size
        self.failure: BaseException | None = None
        self.cache: dict[Any, Any] = {}

    def abort(self, error: BaseException) -> NoReturn:
        # Remembered, in case a bare `except` swallows the Abort.
        if self.failure is None:
            self.failure = error
        raise Abort

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            self.abort(
                LimitError(
                    f"these odds need more than the work budget of {self.size:,}. Use `estimate`, loop with "
                    "`dice.repeat` or `dice.until` so that equal states merge, or raise `budget`"
                )
            )

    def lcm(self, numbers: Iterable[int]) -> int:
        """Paid for as it grows: the least common multiple of many small numbers can be vast."""
        common = 1
        for number in set(numbers):
            common = lcm(common, number)
            if work := common.bit_length() >> 11:
                self.spend(work)
        return common


def arithmetic(operations: int, bits: int) -> int:
    """The cost of multiplying and adding integers of this size."""
    words = bits >> 9
    return operations * (8 + words + (words * words >> 3)) >> 4
