"""Field repair of items, electronics and armor. The dice are apart from the mending, which a battle spreads out."""

from contextlib import suppress
from typing import Any, NamedTuple, get_args

from neotroops.chance.dice import Dice
from neotroops.common.checks import flag, instance
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import normal
from neotroops.common.value import Record, frozen
from neotroops.model.catalogue import System
from neotroops.model.condition import in_order
from neotroops.model.entity import Entity, inventory_of, with_condition, with_item
from neotroops.model.ruleset import Ruleset
from neotroops.rules.converting import in_force
from neotroops.rules.varans.passing_time import after_seconds

_SYSTEMS = get_args(System)
_CUMULATIVE = ("sensors", "mapper")
_MINUTE = 60


@frozen
class Repair(Record):
    """The `entity` after a repair that took `seconds`.

    `restored` lists the second at which each item, armor point or level of damage was repaired. `lost` counts those
    that proved to be beyond field repair.
    """

    entity: Entity
    seconds: int
    restored: tuple[int, ...]
    lost: int = 0


class Stage(NamedTuple):
    """When the work on one piece, point or level ends, and whether it `works` or proves beyond field repair."""

    second: int
    works: bool


def repair(
    entity: Entity,
    what: str,
    *,
    tools: bool | None = None,
    quiet: bool = True,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Repair:
    """Repair one thing: an item by name, a system such as "mapper", or "armor" for one point with a patch.

    A repair needs `quiet` and `tools`. A varan has tools by default. Warheads are repaired one at a time, and
    malfunctioning ones come first.

    Dice: for a malfunction, one d6, times 10 seconds. Otherwise one d6 of minutes for each hit or level of damage,
    where a 6 means that it is beyond repair for the rest of the mission.
    """
    rules, entity = in_force(rules, entity)
    instance("dice", dice, Dice)
    tools, quiet = entity.kind == "varan" if tools is None else flag("tools", tools), flag("quiet", quiet)
    if entity.alive and not (tools and quiet):
        reason = "that needs quiet" if tools else "there are no tools; pass tools=True"
        raise IllegalActionError(f"{entity.name} cannot be repaired: {reason}")
    name = check_repair(entity, what)
    stages = roll_repair(entity, name, dice, rules)
    for stage in stages:
        entity = mended(entity, name, works=stage.works)
    restored, seconds = tuple(stage.second for stage in stages if stage.works), stages[-1].second
    lost = len(stages) - len(restored)
    text = "spends {seconds} s on its {what}: {restored} repaired, {lost} beyond field repair"
    dice.note(text, who=entity.name, kind="repair", what=what, seconds=seconds, restored=len(restored), lost=lost)
    return Repair(after_seconds(entity, seconds, rules), seconds, restored, lost)


def repairables(entity: Entity) -> list[str]:
    """All that `check_repair` allows."""
    items = [name for name, (_, state) in entity.equipment.items() if state.malfunctioning or state.damaged]
    found = []
    for what in (*items, *dict.fromkeys(entity.condition.damaged_systems), "armor"):
        with suppress(IllegalActionError):
            found.append(check_repair(entity, what))
    return found


def check_repair(entity: Entity, what: str) -> str:
    """The exact name of the thing to repair, if it can be repaired now."""
    condition, key = entity.condition, normal(what) if isinstance(what, str) else ""
    if not entity.alive or condition.burning:
        reason = "it is on fire" if entity.alive else "it is dead or destroyed"
        raise IllegalActionError(f"{entity.name} cannot be repaired: {reason}")
    if key == "armor":
        if condition.armor_points + condition.lost_armor_points >= entity.armor.points:
            raise IllegalActionError(f"{entity.name} has no armor point that a patch could restore")
        _patches(entity)
    elif key in _SYSTEMS:
        if key in condition.lost_systems and not (key in condition.damaged_systems and key in _CUMULATIVE):
            raise IllegalActionError(f"{entity.name}'s {key} damage is beyond field repair")
        if key not in condition.damaged_systems:
            raise IllegalActionError(f"{entity.name} has no {key} damage to repair")
    else:
        return inventory_of(entity).names[_broken_item(entity, what)]
    return key


def roll_repair(entity: Entity, what: str, dice: Dice, rules: Ruleset, *, who: str = "") -> list[Stage]:
    """The stages of a checked repair, in order. `who` does the work, if the entity does not."""
    who, hits = who or entity.name, 1
    if what in _SYSTEMS:
        hits = entity.condition.damaged_systems.count(what)
    elif what != "armor":
        state = entity.condition.items[_broken_item(entity, what)]
        if state.malfunctioning:
            tens = dice.total(1, who=who, reason=("clearing its", what), purpose="repair")
            return [Stage(tens * rules.repair.malfunction_seconds, works=True)]
        hits = state.damaged[0]
    minutes = sorted(dice.roll(hits, who=who, reason=("minutes to repair its", what), purpose="repair"))
    # Each level of cumulative damage has its own die. Otherwise the highest counts.
    kept = minutes if what in _CUMULATIVE else minutes[-1:]
    return [Stage(minute * _MINUTE, works=minute < rules.repair.fails_on) for minute in kept]


def mended(entity: Entity, what: str, *, works: bool) -> Entity:
    """The entity after one stage of a repair."""
    condition, name = entity.condition, check_repair(entity, what)
    if name == "armor":
        if not works:
            return with_condition(entity, lost_armor_points=condition.lost_armor_points + 1)
        index = _patches(entity)
        entity = with_item(entity, index, ammo=(condition.items[index].ammo or 0) - 1)
        return with_condition(entity, armor_points=condition.armor_points + 1)
    if name in _SYSTEMS:
        system: Any = name
        left = [other for other in condition.damaged_systems if other != system]
        left += [system] * (condition.damaged_systems.count(system) - 1 if system in _CUMULATIVE else 0)
        lost = condition.lost_systems if works else in_order((*condition.lost_systems, system))
        return with_condition(entity, damaged_systems=in_order(left), lost_systems=lost)
    index = _broken_item(entity, name)
    state = condition.items[index]
    if works and state.malfunctioning:
        return with_item(entity, index, malfunctioning=state.malfunctioning - 1, ready=state.ready + 1)
    if works:
        return with_item(entity, index, damaged=state.damaged[1:], ready=state.ready + 1)
    return with_item(entity, index, damaged=state.damaged[1:], beyond_repair=state.beyond_repair + bool(state.damaged))


def _patches(entity: Entity) -> int:
    for index, state in enumerate(entity.condition.items):
        if entity.items[index].kind == "patches" and state.ready and state.ammo:
            return index
    raise IllegalActionError(f"{entity.name} has no usable armor patch")


def _broken_item(entity: Entity, name: str) -> int:
    inventory, states = inventory_of(entity), entity.condition.items
    indexes = inventory.find(name, also=("armor", *_SYSTEMS))
    for index in indexes:
        if states[index].malfunctioning or states[index].damaged:
            return index
    name = inventory.names[indexes[-1]]
    if any(states[index].beyond_repair for index in indexes):
        raise IllegalActionError(f"{entity.name}'s {name} is beyond field repair")
    why = "needs no repair" if any(states[index].ready for index in indexes) else "is destroyed or used up"
    raise IllegalActionError(f"{entity.name}'s {name} {why}")
