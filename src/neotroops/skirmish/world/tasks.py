"""What a unit is to do, when the scenario says so."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import attrs

from neotroops.common.annotations import check_for
from neotroops.common.checks import Name
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen
from neotroops.skirmish.world.geometry import Point

Place = Name | Point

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

    kind: Literal["go", "patrol", "guard", "flee"]
    goal: object = attrs.field(converter=_goal)

    def _faults(self) -> Iterator[str | Fault]:
        if self.kind == "flee" and not isinstance(self.goal, str):
            yield Fault(("goal",), "must be the name of a zone to flee through")
        elif self.kind == "patrol" and not self.places:
            yield Fault(("goal",), "must list at least one place to patrol")
        elif self.kind != "patrol" and self.places != (self.goal,):
            yield Fault(("goal",), f"must be one place to {self.kind}, not a list of them")

    @property
    def places(self) -> tuple[Place, ...]:
        """The names and points in the `goal`, in order."""
        goal: Any = self.goal
        return (goal,) if isinstance(goal, str) or (goal and isinstance(goal[0], int | float)) else goal
