"""What a side must do to win."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from neotroops.common.checks import Name, Positive
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen, stated
from neotroops.model.sections import Face

# Each kind enters the keys that it takes, and its wording, as it is defined in turn/goals.py.
KEYS: dict[str, tuple[str, ...]] = {}
WORDING: dict[str, Callable[["Objective"], str]] = {}
OF_ANY_KIND = ("side", "name", "secret", "optional")


@frozen
class Objective(Value):
    """One step of a side's mission.

    - "hack": spend `turns` in a row hacking in the `zone`, then pass a test against `target`.
    - "reach": have `count` units in the zone.
    - "hold": be the only side in the zone at the end of `turns` turns in a row.
    - "eliminate": put the named `units` out of action; by default, every enemy.
    - "survive": stay in action for `turns` turns.
    - "extract": take all who can still move out through the zone, and at least `count`.
    - "open": have the `door` open or blown as a turn closes.
    - "custom": your own, under a `name`. It is met when `met(battle)` is true as a turn closes.

    For the other kinds, `units` are of the side itself. One of them must do a hack; all of them must reach, hold,
    survive or be extracted, and then nobody else need be.

    A trigger can wait for an objective that has a `name`. Other sides learn nothing of a `secret` one. `optional` ones
    are met in any order, and never block or decide a battle.
    """

    side: Name
    kind: Literal["hack", "reach", "hold", "eliminate", "survive", "extract", "open", "custom"]
    zone: Name | None = None
    target: Face = 4
    turns: Positive = 1
    count: Positive = 1
    units: Sequence[Name] = ()
    name: Name | None = None
    met: Callable[[Any], bool] | None = None
    door: Name | None = None
    secret: bool = False
    optional: bool = False

    def _faults(self) -> Iterator[str | Fault]:
        keys = KEYS[self.kind]
        for key in ("zone", "door", "name", "met"):
            if key in keys and getattr(self, key) is None:
                yield Fault((key,), "is required")
        for field, _ in stated(self):
            if field.name not in ("kind", *OF_ANY_KIND, *keys):
                yield Fault((field.name,), f"does not apply to {self.kind}, which takes {', '.join(keys)}")

    def __str__(self) -> str:
        return WORDING[self.kind](self)


def at_hand(unmet: Sequence[Objective]) -> list[Objective]:
    """Of a side's unmet objectives, those that it can work on now: the next required one, and the optional ones."""
    return [it for it in unmet if not it.optional][:1] + [it for it in unmet if it.optional]
