"""The numbers of the battlefield. data/neotroops/skirmish.toml holds and explains the standard ones."""

from neotroops.common.checks import Count, Measure, Origin
from neotroops.common.value import Value, frozen


@frozen
class SkirmishRules(Value):
    dense_group: Measure
    fuse_turns: Count
    origin: Origin = "user"
