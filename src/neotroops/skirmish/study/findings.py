"""What looks wrong in a scenario, judged by what happened and what never happened in many battles."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from math import inf
from string import digits
from typing import Literal, NamedTuple

import attrs

from neotroops.chance.log import Log, Note
from neotroops.common.names import counted, normal
from neotroops.model.catalogue import Weapon
from neotroops.skirmish.tactics.ways import speed
from neotroops.skirmish.world.field import Field, turns_to_open
from neotroops.skirmish.world.geometry import distance
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.scenario import Scenario
from neotroops.skirmish.world.terrain import Zone
from neotroops.skirmish.world.units import Unit

# The notes whose `who` is a unit that did something of its own accord.
_ACTS = {"move", "attack", "track", "parry", "help", "first aid", "job", "passed", "door", "extracted", "hack"}
# The share of their letters that two names have in common, if one is a typing mistake for the other.
_ALIKE = 0.75


@attrs.frozen
class Finding:
    """Something that looks wrong in a scenario. The `subject` is an objective, a trigger, a unit, a weapon or a side.

    `kind` and `subject` are for programs, and `text` is for people.
    """

    kind: Literal[
        "misspelled side",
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


def misspelled_sides(scenario: Scenario) -> Iterator[Finding]:
    """Any name makes a side, so a typing mistake makes a new enemy. "team A" and "team B" differ on purpose."""
    size = Counter(unit.side for unit in scenario.units)
    for larger, smaller in combinations(sorted(size, key=size.__getitem__, reverse=True), 2):
        words = [set(normal(side).split()) for side in (larger, smaller)]
        one, other = (" ".join(sorted(it - (words[0] & words[1]))) for it in words)
        numbered = one.rstrip(digits) == other.rstrip(digits)
        if not numbered and SequenceMatcher(None, one, other).ratio() >= _ALIKE:
            text = f"{smaller!r} is a separate side from {larger!r}. If they are one side, spell them alike."
            yield Finding("misspelled side", smaller, text)


def missed_objectives(scenario: Scenario, never: Sequence[Objective], deeds: Collection[Deed]) -> Iterator[Finding]:
    """Required objectives are met in order, so one that is never met explains those after it."""
    stuck = set()
    for objective in never:
        why, name = _obstacle(scenario, objective, deeds), objective.name or str(objective)
        if why or objective.optional or objective.side not in stuck:
            text = f"The objective {name!r} of {objective.side} was never met{why and ': '}{why}."
            yield Finding("unreachable objective" if why else "unmet objective", name, text)
        if not objective.optional:
            stuck.add(objective.side)


def _obstacle(scenario: Scenario, objective: Objective, deeds: Collection[Deed]) -> str:
    """Why the side cannot get to the objective's zone, or "" if it can."""
    if objective.zone is None:
        return ""
    zone, side = objective.zone, [unit for unit in scenario.units if unit.side == objective.side]
    going = [unit for unit in side if unit.name in objective.units] or side
    # One hacker is enough, but every unit that another kind of objective names must get there.
    pick = max if objective.units and objective.kind != "hack" else min

    def turns(doors: Collection[str]) -> float:
        field = scenario.field.with_doors({it: scenario.doors[it].updated(open=True, locked=False) for it in doors})
        return pick(_turns_to(field, unit, field.zones[zone]) for unit in going)

    def gives_way(name: str) -> bool:
        return Deed("opened", name) in deeds or any(turns_to_open(scenario.doors[name], it) < inf for it in side)

    closed = [name for name, door in scenario.doors.items() if door.closed]
    if (fastest := turns(closed)) == inf:
        return f"there is no way to {zone}, even with every door open"
    if turns([*filter(gives_way, closed)]) == inf:
        return f"the way to {zone} has a locked door that the side cannot unlock or hack, and that was never blown open"
    if fastest > scenario.max_turns:
        return f"{zone} is too far away to reach in {counted(scenario.max_turns, 'turn')}"
    return ""


def _turns_to(field: Field, unit: Unit, zone: Zone) -> float:
    if zone.contains(unit.at):
        return 0
    pace, goal = speed(unit), field.approach(unit.at, zone.at, zone.radius, by=unit)
    if not (pace and goal):
        return inf
    # A polygon's corners reach beyond its circle, so the way into it may be that much shorter.
    beyond = max((distance(zone.at, corner) - zone.radius for corner in zone.corners), default=0)
    return (field.distance(unit.at, goal, by=unit) - beyond) / pace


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
