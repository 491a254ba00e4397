"""The names by which one part of a scenario refers to another: checking, respelling and replacing them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from neotroops.common.catalog import Catalog
from neotroops.common.checks import MOST_FAULTS
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import normal, unknown
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.tasks import Task
from neotroops.skirmish.world.terrain import Door
from neotroops.skirmish.world.triggers import Effect, Trigger, When
from neotroops.skirmish.world.units import Arrival, Unit

T = TypeVar("T")

# What a name may stand for. If it fits several, the first wins.
Kinds = tuple[str, ...]
Keys = tuple[str | int, ...]
Rename = Callable[[Kinds, str, Keys], Sequence[str]]
Groups = Mapping[str, Sequence[int]]


@frozen
class Parts(Record):
    """The fields of a scenario that hold references."""

    units: Sequence[Unit]
    objectives: Sequence[Objective]
    triggers: Sequence[Trigger]
    doors: Mapping[str, Door]
    neutral: Sequence[str] = ()
    winner_on_timeout: str | None = None


_SIDE, _ZONE, _DOOR, _GROUP = ("side",), ("zone",), ("door",), ("side", "unit", "squad")
_FIGHTING = ("fighting side",)
_WITHIN = ()
_REFERENCES: dict[type, dict[str, Kinds]] = {
    Parts: {
        **dict.fromkeys(("units", "objectives", "triggers", "doors"), _WITHIN),
        "neutral": _SIDE,
        "winner_on_timeout": _FIGHTING,
    },
    Unit: {"side": _SIDE, "arrives": _WITHIN, "task": _WITHIN},
    Arrival: {"trigger": ("trigger",)},
    Door: {"keys": ("unit", "side")},
    Objective: {"side": _FIGHTING, "zone": _ZONE, "door": _DOOR, "units": ("unit",)},
    Trigger: {"when": _WITHIN, "do": _WITHIN},
    When: {
        "alarm": _FIGHTING,
        "opened": _DOOR,
        "entered": _ZONE,
        **dict.fromkeys(("by", "fallen", "freed"), _GROUP),
        "met": ("objective",),
        "fired": ("trigger",),
        "any": _WITHIN,
    },
    Effect: {
        **dict.fromkeys(("to", "join"), _SIDE),
        **dict.fromkeys(("open", "shut", "lock", "unlock"), _DOOR),
        **dict.fromkeys(("alarm", "win"), _FIGHTING),
        **dict.fromkeys(("teleport", "zone"), _ZONE),
        **dict.fromkeys(("units", "free", "remove"), _GROUP),
        "task": _WITHIN,
    },
}
_TASK_GOALS = {"flee": _ZONE, "guard": ("zone", "unit")}
_NUMBER = re.compile(r"(?<=[^\s_-])[\s_-]+\d+$")


def renamed(value: Any, rename: Rename, keys: Keys = ()) -> Any:
    """A value with each name in it replaced. Only in a list of names can one become several."""
    if isinstance(value, tuple):
        return tuple([renamed(it, rename, (*keys, index)) for index, it in enumerate(value)])
    if isinstance(value, Catalog):
        return Catalog((name, renamed(it, rename, (*keys, name))) for name, it in value.items())
    if isinstance(value, Task):
        kinds = _TASK_GOALS.get(value.kind, ("zone", "door", "unit"))
        places = tuple(rename(kinds, it, keys)[0] if isinstance(it, str) else it for it in value.places)
        return unchecked_copy(value, goal=places if value.places is value.goal else places[0])
    changes: dict[str, Any] = {}
    for key, kinds in _REFERENCES.get(type(value), {}).items():
        if not (held := getattr(value, key)):
            continue
        if kinds == _WITHIN:
            changes[key] = renamed(held, rename, (*keys, key))
        elif isinstance(held, str):
            changes[key] = rename(kinds, held, (*keys, key))[0]
        else:
            changes[key] = tuple(dict.fromkeys(new for name in held for new in rename(kinds, name, (*keys, key))))
    return unchecked_copy(value, **changes) if changes else value


class Names:
    """What a scenario's names stand for. `more` gives further names, by kind.

    A faulty entry of a file makes no units or doors, so the names that are `unsure`, numbered or not, are accepted.
    """

    def __init__(self, parts: Parts, zones: Iterable[str], unsure: Collection[str] = (), **more: Iterable[str]) -> None:
        units = [unit.name for unit in parts.units]
        found = {
            "side": [unit.side for unit in parts.units],
            "unit": units,
            "squad": [squad for name in units if (squad := squad_of(name)) != name],
            "zone": zones,
            "door": parts.doors,
            "objective": [it.name for it in parts.objectives if it.name],
            "trigger": [it.name for it in parts.triggers],
        }
        self.known = {kind: spellings([*more.get(kind, ()), *names]) for kind, names in found.items()}
        self._neutral, self._unsure = spellings(parts.neutral), spellings(unsure)

    def resolve(self, kinds: Kinds, name: str) -> tuple[str, str]:
        """The kind of thing that a name stands for, and its own spelling."""
        if kinds == _FIGHTING:
            if name in self._neutral and name in self.known["side"]:
                raise InvalidValueError(f"{name} is neutral, and so has no objectives, no alarm and no way to win")
            kinds = _SIDE
        for kind in kinds:
            if spelled := self.known[kind].get(name):
                return kind, spelled
        if name in self._unsure or squad_of(name) in self._unsure:
            return kinds[0], name
        what = " or ".join(filter(None, (", ".join(kinds[:-1]), kinds[-1])))
        raise unknown(what, name, [each for kind in kinds for each in self.known[kind]])

    def respelled(self, value: T, faults: Faults, *keys: str | int) -> T:
        """A value with one spelling for each thing, so that a turn can compare names as they are."""

        def respell(kinds: Kinds, name: str, path: Keys) -> list[str]:
            try:
                return [name if len(faults) > MOST_FAULTS else self.resolve(kinds, name)[1]]
            except InvalidValueError as error:
                faults.extend(fault.under(*path) for fault in error.faults)
                return [name]

        found: T = renamed(value, respell, keys)
        return found


def spellings(names: Iterable[str]) -> Catalog[str]:
    """Each name's first spelling."""
    first: dict[str, str] = {}
    for name in dict.fromkeys(names):
        first.setdefault(normal(name), name)
    return Catalog((name, name) for name in first.values())


def squad_of(name: str) -> str:
    """The name without its number: the squad of "Guard 2" is "Guard"."""
    return _NUMBER.sub("", name)


def groups_of(units: Sequence[Unit]) -> Groups:
    """The indexes that each unit's and squad's name stands for, unless it is a side's name too."""
    squads: dict[str, list[int]] = {}
    for index, unit in enumerate(units):
        squads.setdefault(normal(squad_of(unit.name)), []).append(index)
    sides = {normal(unit.side) for unit in units}
    named = squads | {normal(unit.name): [index] for index, unit in enumerate(units)}
    return {name: indexes for name, indexes in named.items() if name not in sides}


def chosen(names: Sequence[str], units: Sequence[Unit], groups: Groups) -> list[int]:
    """The indexes of the units that these sides, squads and units are now, in order."""
    named = {index for name in names for index in groups.get(normal(name), ())}
    return [index for index, unit in enumerate(units) if index in named or unit.side in names]
