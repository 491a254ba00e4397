"""Field repair of items, electronics and armor."""

from typing import Any, get_args

from neotroops.chance.dice import Dice
from neotroops.common.checks import flag, instance
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import normal
from neotroops.common.value import Record, frozen
from neotroops.model.catalogue import System
from neotroops.model.entity import Entity, altered, inventory_of, with_item
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of

_CUMULATIVE = ("sensors", "mapper")
_MINUTE = 60


@frozen
class Repair(Record):
    """An `entity` after a repair that took `seconds`.

    `restored` gives the second at which each item, point or level came back. `lost` counts those beyond field repair.
    """

    entity: Entity
    seconds: int
    restored: tuple[int, ...]
    lost: int = 0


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

    It needs `quiet` and `tools`, which a varan has. Dice: a d6 of tens of seconds for a malfunction; otherwise a d6
    of minutes for each hit or level, where a 6 is beyond field repair for the rest of the mission. A stock of
    warheads is repaired one at a time, the malfunctioning first.
    """
    rules = rules_of(rules, entity)
    instance("dice", dice, Dice)
    tools, quiet = entity.kind == "varan" if tools is None else flag("tools", tools), flag("quiet", quiet)
    for wrong, reason in (
        (not entity.alive, "it is dead or destroyed"),
        (not tools, "there are no tools; pass tools=True"),
        (not quiet, "that needs quiet"),
        (entity.condition.burning, "it is on fire"),
    ):
        if wrong:
            raise IllegalActionError(f"{entity.name} cannot be repaired: {reason}")
    key = normal(what) if isinstance(what, str) else ""
    if key == "armor":
        result = _patch(entity, dice, rules)
    elif key in get_args(System):
        result = _system(entity, key, dice, rules)
    else:
        result = _item(entity, what, dice, rules)
    text = "spends {seconds} s on its {what}: {restored} repaired, {lost} beyond field repair"
    details = {"seconds": result.seconds, "restored": len(result.restored), "lost": result.lost}
    dice.note(text, who=entity.name, kind="repair", what=what, **details)
    return result


def _worst_minutes(entity: Entity, what: str, hits: int, dice: Dice) -> int:
    return max(dice.roll(hits, who=entity.name, reason=f"minutes to repair its {what}"))


def _patch(entity: Entity, dice: Dice, rules: Ruleset) -> Repair:
    condition = entity.condition
    if condition.armor_points + condition.lost_armor_points >= entity.armor.points:
        raise IllegalActionError(f"{entity.name} has no armor point that a patch could restore")
    for index, state in enumerate(condition.items):
        if entity.items[index].kind == "patches" and state.ready and state.ammo:
            minutes = _worst_minutes(entity, "armor", 1, dice)
            if minutes >= rules.repair.fails_on:
                return Repair(
                    altered(entity, lost_armor_points=condition.lost_armor_points + 1), minutes * _MINUTE, (), 1
                )
            patched = altered(with_item(entity, index, ammo=state.ammo - 1), armor_points=condition.armor_points + 1)
            return Repair(patched, minutes * _MINUTE, (minutes * _MINUTE,))
    raise IllegalActionError(f"{entity.name} has no usable armor patch")


def _system(entity: Entity, system: Any, dice: Dice, rules: Ruleset) -> Repair:
    condition = entity.condition
    levels = condition.damaged_systems.count(system)
    if system in condition.lost_systems and not (levels and system in _CUMULATIVE):
        raise IllegalActionError(f"{entity.name}'s {system} damage is beyond field repair")
    if not levels:
        raise IllegalActionError(f"{entity.name} has no {system} damage to repair")
    if system in _CUMULATIVE:
        minutes = sorted(dice.roll(levels, who=entity.name, reason=f"minutes to repair its {system}"))
    else:
        minutes = [_worst_minutes(entity, system, levels, dice)]
    restored = tuple(minute * _MINUTE for minute in minutes if minute < rules.repair.fails_on)
    lost = len(minutes) - len(restored)
    repaired = altered(
        entity,
        damaged_systems=tuple(other for other in condition.damaged_systems if other != system),
        lost_systems=tuple(sorted((*condition.lost_systems, *[system] * lost))),
    )
    return Repair(repaired, minutes[-1] * _MINUTE, restored, lost)


def _item(entity: Entity, name: str, dice: Dice, rules: Ruleset) -> Repair:
    inventory, states = inventory_of(entity), entity.condition.items
    indexes = inventory_of(entity).find(name, also=("armor", *get_args(System)))
    for index in indexes:
        state, name = states[index], inventory.names[index]
        if state.malfunctioning:
            tens = dice.total(1, who=entity.name, reason=f"clearing its {name}")
            seconds = tens * rules.repair.malfunction_seconds
            cleared = with_item(entity, index, malfunctioning=state.malfunctioning - 1, ready=state.ready + 1)
            return Repair(cleared, seconds, (seconds,))
        if state.damaged:
            minutes = _worst_minutes(entity, name, state.damaged[0], dice)
            entity, seconds = with_item(entity, index, damaged=state.damaged[1:]), minutes * _MINUTE
            if minutes >= rules.repair.fails_on:
                return Repair(with_item(entity, index, beyond_repair=state.beyond_repair + 1), seconds, (), 1)
            return Repair(with_item(entity, index, ready=state.ready + 1), seconds, (seconds,))
    if any(states[index].beyond_repair for index in indexes):
        raise IllegalActionError(f"{entity.name}'s {name} is beyond field repair")
    why = "needs no repair" if any(states[index].ready for index in indexes) else "is destroyed or used up"
    raise IllegalActionError(f"{entity.name}'s {name} {why}")
