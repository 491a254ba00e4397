"""What looks wrong in a scenario, judged by what happened and what never happened in many battles."""

from collections.abc import Collection, Iterator, Sequence
from math import inf
from typing import Literal, NamedTuple

import attrs

from neotroops.chance.log import Log, Note
from neotroops.common.names import counted
from neotroops.model.catalogue import Weapon
from neotroops.skirmish.world.field import Field
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.units import Unit

# The notes whose `who` is a unit that did something of its own accord.
_ACTS = {"move", "attack", "track", "parry", "help", "first aid", "job", "passed", "door", "extracted", "hack"}


@attrs.frozen
class Finding:
    """Something that looks wrong in a scenario. The `subject` is an objective, a trigger, a unit, a weapon or a side.

    `kind` and `subject` are for programs, and `text` is for people.
    """

    kind: Literal[
        "over at once",
        "unreachable objective",
        "unmet objective",
        "unfired trigger",
        "absent unit",
        "idle unit",
        "unused weapon",
        "stalemate",
        "starting places",
        "better style",
    ]
    subject: str
    text: str

    def __str__(self) -> str:
        return self.text


class Deed(NamedTuple):
    """A unit acted, arrived or fired a weapon, or a door was opened."""

    kind: Literal["acted", "arrived", "fired", "opened"]
    name: object
    weapon: object = None


def deeds_in(log: Log) -> frozenset[Deed]:
    deeds = set()
    for note in (event for event in log if isinstance(event, Note)):
        if note.kind in _ACTS:
            deeds.add(Deed("acted", note.who))
        if note.kind == "attack":
            deeds.add(Deed("fired", note.who, note.details["weapon"]))
        elif note.kind == "arrival":
            deeds.add(Deed("arrived", note.who))
        elif note.kind == "door" and note.details["state"] in ("open", "blown"):
            deeds.add(Deed("opened", note.details["door"]))
    return frozenset(deeds)


def unmet_objectives(scenario: Scenario, never: Sequence[Objective], deeds: Collection[Deed]) -> Iterator[Finding]:
    """Objectives are met in order, so one that is never met explains those after it."""
    stuck = set()
    for objective in never:
        why = _obstacle(scenario, objective, deeds)
        if why or objective.side not in stuck:
            text = f"No battle saw {objective.side} {objective}{why and ': '}{why}."
            yield Finding("unreachable objective" if why else "unmet objective", str(objective), text)
        stuck.add(objective.side)


def _obstacle(scenario: Scenario, objective: Objective, deeds: Collection[Deed]) -> str:
    """Why the units cannot get to the objective's zone, or "" if they can."""
    if objective.zone is None:
        return ""
    own = [unit for unit in scenario.units if unit.side == objective.side]
    own = [unit for unit in own if unit.name in objective.units] or own
    # One hacker is enough, but every unit that another kind of objective names must get there.
    pick = max if objective.units and objective.kind != "hack" else min

    def turns(doors: Collection[str]) -> float:
        field = scenario.field.with_doors({it: scenario.doors[it].updated(open=True, locked=False) for it in doors})
        return pick(_turns_to(field, unit, objective.zone or "") for unit in own)

    closed = [name for name, door in scenario.doors.items() if not (door.open or door.blown)]
    opened = [name for name in closed if Deed("opened", name) in deeds]
    if (fastest := turns(closed)) == inf:
        return f"there is no way to {objective.zone}, even with every door open"
    if turns(opened) == inf:
        return f"every way to {objective.zone} has a locked door that they cannot unlock or hack, and never blew open"
    if fastest > scenario.max_turns:
        return f"{objective.zone} is too far away to reach in {counted(scenario.max_turns, 'turn')}"
    return ""


def _turns_to(field: Field, unit: Unit, zone: str) -> float:
    goal = field.approach(unit.at, field.zones[zone].at, field.zones[zone].radius, by=unit, opening=True)
    if goal == unit.at:
        return 0
    pace = max(unit.entity.move, unit.entity.run)
    return field.distance(unit.at, goal, by=unit, opening=True) / pace if goal and pace else inf


def idle_units(scenario: Scenario, deeds: Collection[Deed]) -> Iterator[Finding]:
    """Neutral and unarmed units may be meant to stand still."""
    for unit in scenario.units:
        if unit.arrives and unit.arrives.turn != 1 and Deed("arrived", unit.name) not in deeds:
            yield Finding("absent unit", unit.name, f"{unit.name} never arrived.")
        elif unit.entity.weapons and unit.side not in scenario.neutral and Deed("acted", unit.name) not in deeds:
            yield Finding("idle unit", unit.name, f"{unit.name} never moved, attacked or worked on anything.")


def unused_weapons(scenario: Scenario, deeds: Collection[Deed]) -> Iterator[Finding]:
    """A weapon counts as used if any unit of the side used one like it. Idle units have their own finding."""
    for side in (side for side in scenario.sides if side not in scenario.neutral):
        units = [unit for unit in scenario.units if unit.side == side and Deed("acted", unit.name) in deeds]
        bearers: dict[str, list[str]] = {}
        for unit in units:
            for name in dict.fromkeys(weapon.name for weapon in _main_weapons(unit)):
                bearers.setdefault(name, []).append(unit.name)
        for name, carrying in bearers.items():
            if not any(Deed("fired", unit.name, name) in deeds for unit in units):
                others = f" and {counted(len(carrying) - 1, 'other unit')}" if carrying[1:] else ""
                yield Finding("unused weapon", name, f"{carrying[0]}{others} never used the {name}.")


def _main_weapons(unit: Unit) -> Sequence[Weapon]:
    """Fists, hand grenades and arm tools are backups, which a sound mission may never call for."""
    return [weapon for weapon in unit.entity.weapons if weapon.mount not in ("natural", "tool")]
