"""The numbers of the battlefield. data/neotroops/skirmish.toml holds and explains the standard ones."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from neotroops.common.checks import Between, Count, Measure, Origin, Positive
from neotroops.common.errors import Fault
from neotroops.common.value import Value, frozen


@frozen
class SkirmishRules(Value):
    dense_group: Measure
    fuse_turns: Count
    origin: Origin = "user"
    low_wall: Measure = 1.5
    wall_cover: Count = 1
    behind_wall: Measure = 2
    door_strength: Positive = 5
    door_blast: Measure = 1
    door_detour: Annotated[float, Between(1)] = 10
    carries: Sequence[Measure] = (0, 30, 120, 600)
    body_range: Measure = 30
    one_place: Measure = 1

    def _faults(self) -> Iterator[str | Fault]:
        if not self.carries:
            yield Fault(("carries",), "must give the metres for a signature of 0, 1 and so on")
