"""Modifiers as every game handles them: (value, reason) pairs, made into values only to be shown."""

from collections.abc import Mapping
from functools import lru_cache

from neotroops.chance.log import Modifier
from neotroops.common.checks import label, refusal, whole
from neotroops.common.errors import Faults


@lru_cache(maxsize=1024)
def modifier_of(value: int, reason: str) -> Modifier:
    """Cached, because validating a Modifier costs more than the roll that it explains."""
    return Modifier(value, reason)


def situational(modifiers: object) -> list[tuple[int, str]]:
    """A caller's own modifiers, given as {reason: value}."""
    if modifiers is None:
        return []
    if not isinstance(modifiers, Mapping):
        raise refusal("modifiers", 'a mapping of reason to value, such as {"smoke": -1}', modifiers)
    faults, parts = Faults(), []
    for reason, value in modifiers.items():
        with faults.at("modifiers"):
            parts.append((whole(label("reason", reason), value, -1_000, 1_000), reason))
    faults.raise_any()
    return parts
