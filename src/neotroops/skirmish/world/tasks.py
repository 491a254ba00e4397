"""What a unit is to do, when the scenario says so."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, get_args

import attrs

from neotroops.common.annotations import check_for
from neotroops.common.checks import Name, refusal
from neotroops.common.errors import Fault, InvalidValueError
from neotroops.common.names import choose
from neotroops.common.value import Value, frozen
from neotroops.files.structuring import by_normal_key, structure
from neotroops.skirmish.world.geometry import Point

Place = Name | Point
_Kind = Literal["go", "patrol", "guard", "flee"]

_place, _places = check_for(Place), check_for(Sequence[Place])


def _goal(given: Any) -> Any:
    is_list = isinstance(given, list | tuple) and not any(isinstance(it, int | float) for it in given)
    return _places(given) if is_list else _place(given)


@frozen
class Task(Value):
    """A standing order, which the shipped tactics follow: `Task("patrol", ["gate", (10, 4)])`.

    - "go": go to the `goal`, which is a zone, a door, a unit or a point, and stay there.
    - "patrol": walk round a list of such places until the alarm, and again once the leads run out.
    - "guard": stay by a unit, a zone or a point, and defend it.
    - "flee": go to a zone, and leave the field there.
    """

    kind: _Kind
    goal: object = attrs.field(converter=_goal)

    def _faults(self) -> Iterator[str | Fault]:
        if self.kind == "flee" and not isinstance(self.goal, str):
            yield Fault(("goal",), "must be the name of a zone to flee through")
        elif self.kind == "patrol" and not self.places:
            yield Fault(("goal",), "must list at least one place to patrol")
        elif self.kind != "patrol" and self.places != (self.goal,):
            yield Fault(("goal",), f"must be one place to {self.kind}, not a list of them")

    def __str__(self) -> str:
        places = ", ".join(it if isinstance(it, str) else f"({it[0]:g}, {it[1]:g})" for it in self.places)
        return f"{self.kind}{ {'go': ' to', 'flee': ' through'}.get(self.kind, '') } {places}"

    @property
    def places(self) -> tuple[Place, ...]:
        """The names and points in the `goal`, in order."""
        goal: Any = self.goal
        return (goal,) if isinstance(goal, str) or (goal and isinstance(goal[0], int | float)) else goal


def read_task(raw: object) -> Task:
    """A file says `{ flee = "gate" }` where Python says `Task("flee", "gate")`."""
    if isinstance(raw, Task) or "kind" in by_normal_key(raw):
        return structure(raw, Task)
    if not isinstance(raw, Mapping) or len(raw) != 1:
        raise refusal("", f"a table with exactly one of the keys {', '.join(get_args(_Kind))}", raw)
    ((key, goal),) = raw.items()
    kind: Any = choose("task", key, get_args(_Kind))
    try:
        return Task(kind, goal)
    except InvalidValueError as error:
        raise InvalidValueError(Fault((key, *it.path[1:]), it.message) for it in error.faults) from None
