"""The options of an attack: as a caller gives them, and as the rules read them once they are checked."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict, get_args

from neotroops.chance.modifiers import situational
from neotroops.common.checks import flag
from neotroops.common.names import choose
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.saves import checked_cover

Position = Literal["superior", "even", "inferior"]


class AttackOptions(TypedDict, total=False):
    """The options of `plan_attack`, which the functions built on it pass along."""

    shots: int | None
    aimed: bool
    cover: int
    modifiers: Mapping[str, int] | None
    warhead: str | None
    position: Position | None
    switching: bool
    reloading: bool
    tracked: bool
    running: bool
    defender_running: bool
    parrying: bool
    can_react: bool
    dense: bool
    outclassed: bool
    average: bool
    tight: bool


class Situation(NamedTuple):
    """`modifiers` are (value, reason). `shots` and `warhead` are checked against the weapon, when it is readied."""

    shots: int | None = None
    aimed: bool = False
    cover: int = 0
    modifiers: Sequence[tuple[int, str]] = ()
    warhead: str | None = None
    position: Position | None = None
    switching: bool = False
    reloading: bool = False
    tracked: bool = False
    running: bool = False
    defender_running: bool = False
    parrying: bool = False
    can_react: bool = True
    dense: bool = False
    outclassed: bool = False
    average: bool = False
    tight: bool = False


_PLAIN = Situation()


def situation_of(options: AttackOptions, rules: Ruleset) -> Situation:
    if not options:
        return _PLAIN
    checked: dict[str, Any] = dict(options)
    for name, value in options.items():
        if name not in AttackOptions.__annotations__:
            raise TypeError(f"an attack got an unexpected keyword argument {name!r}")
        if AttackOptions.__annotations__[name] is bool:
            flag(name, value)
    checked["cover"] = checked_cover(options.get("cover", 0), rules)
    checked["modifiers"] = situational(options.get("modifiers"))
    if options.get("position") is not None:
        checked["position"] = choose("position", options["position"], get_args(Position))
    return Situation(**checked)
