"""Moving, jumping, teleporting and transforming."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neotroops.chance import Dice
from neotroops.common.checks import instance, number, refusal
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose, normal
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.xplorers.parts import Teleport
from neotroops.xplorers.ruleset import Direction, Ruleset
from neotroops.xplorers.saves import roll_save
from neotroops.xplorers.timing import acts, checked_phase, phases_in
from neotroops.xplorers.unit import Form, Unit, chassis_of, require_in_action, rules_of, systems_of
from neotroops.xplorers.weapon import RANK, SCALES

_DIAGONAL = math.sqrt(0.5)
_HEADINGS: dict[Direction, tuple[float, float]] = {
    "north": (0, 1),
    "northeast": (_DIAGONAL, _DIAGONAL),
    "east": (1, 0),
    "southeast": (_DIAGONAL, -_DIAGONAL),
    "south": (0, -1),
    "southwest": (-_DIAGONAL, -_DIAGONAL),
    "west": (-1, 0),
    "northwest": (-_DIAGONAL, _DIAGONAL),
}


@frozen
class TeleportResult(Record):
    """Where a teleport ends (x is east and y north), and how many metres off it is in which direction."""

    at: tuple[float, float]
    deviation: float
    direction: Direction | None


class _Missed(NamedTuple):
    points: int

    def __str__(self) -> str:
        return f"failed by {self.points}" if self.points else "made"


def movement(unit: Unit, *, terrain: str = "open", phase: int | None = None, rules: Ruleset | None = None) -> float:
    """How far a unit may move in one round of its own scale, or in one `phase`.

    `terrain` is "open", "rough", "water" (the surface), "underwater" or "air". A Speed Booster's move comes in the
    next round of the next smaller scale; at Personal scale it doubles each move.
    """
    rules = rules_of(rules, unit=unit)
    terrain, phase = choose("terrain", terrain, rules.terrain.shares), checked_phase(phase, rules)
    systems, chassis = systems_of(unit, rules), chassis_of(unit, rules)
    move = speed_of(unit, rules) * share_of_move(unit, terrain, rules)
    extra_moves = sum(system.extra_moves for system in systems)
    if not unit.in_action:
        return 0.0
    if phase is None:
        return float(move * (1 + extra_moves))
    length, smaller = phases_in(unit.scale, rules), SCALES[max(0, RANK[unit.scale] - 1)]
    if chassis and chassis.kind == "armor" and rules.campaign.overlord_pace == "personal":
        regular = move / length
    else:
        regular = move if acts(unit.scale, phase, rules) else 0
    boosted = (phase - 1) % length == phases_in(smaller, rules) % length
    return float(regular + (move * extra_moves if boosted else 0))


def can_jump(unit: Unit, *, distance: float = 0, height: float = 0, rules: Ruleset | None = None) -> bool:
    """Whether a Jump Booster takes it `distance` across (measured as its speed is) and `height` metres up."""
    rules = rules_of(rules, unit=unit)
    distance, height = number("distance", distance, 0), number("height", height, 0)
    return unit.in_action and any(
        (distance <= jump.share * speed_of(unit, rules) and height <= jump.height)
        or (distance == 0 and height <= jump.straight_up)
        for system in systems_of(unit, rules)
        if (jump := system.jump)
    )


def teleport(
    unit: Unit, *, to: Sequence[float], start: Sequence[float] = (0, 0), dice: Dice, rules: Ruleset | None = None
) -> TeleportResult:
    """Teleport, in place of a move, between two points given in metres.

    Dice: a d20 for the Intelligence save, then a d8 for the direction if it is missed.
    """
    rules = rules_of(rules, unit=unit)
    (x, y), origin = _point("to", to), _point("start", start)
    require_in_action(unit, "teleport")
    device, distance = teleporter(unit, rules), round(math.dist(origin, (x, y)), 6)
    if distance > device.range:
        raise IllegalActionError(f"{unit.name} can teleport {device.range:g} m at most, not {distance:g} m")
    missed = roll_save(unit, "intelligence", "teleport save", _missed_by, dice=dice, rules=rules)
    deviation = float(missed.points * device.scatter)
    if not deviation:
        dice.note("teleports to ({x}, {y})", who=unit.name, kind="teleport", x=x, y=y, deviation=0)
        return TeleportResult((x, y), 0.0, None)
    direction = dice.pick(rules.tables.scatter, who=unit.name, reason="scatter", purpose="scatter")
    east, north = _HEADINGS[direction]
    x, y = x + east * deviation, y + north * deviation
    text = "teleports to ({x}, {y}), {deviation} m off"
    dice.note(text, who=unit.name, kind="teleport", x=x, y=y, deviation=deviation)
    return TeleportResult((x, y), deviation, direction)


def transform(unit: Unit) -> Unit:
    """The unit in its other form, with the same hit points, systems and weapons. Doing it again changes it back."""
    form = instance("unit", unit, Unit).other_form
    require_in_action(unit, "transform")
    if form is None:
        raise IllegalActionError(f"{unit.name} has no transformation gear")
    return unchecked_copy(
        unit,
        other_form=Form(unit.scale, unit.armor, unit.physique, unit.agility, unit.chassis, unit.speed, unit.hands),
        scale=form.scale,
        armor=form.armor,
        physique=form.physique,
        agility=form.agility,
        chassis=form.chassis,
        speed=form.speed,
        _hands=form.hands,
    )


def share_of_move(unit: Unit, terrain: str, rules: Ruleset) -> float:
    """How much of its move a unit keeps in a terrain. With none, it cannot be there."""
    chassis = chassis_of(unit, rules)
    crossed = {normal(each) for system in systems_of(unit, rules) for each in system.crosses}
    if unit.scale == "starship" or (chassis and chassis.flies):
        crossed |= {"rough", "water", "air"}
    return 1.0 if normal(terrain) in crossed else rules.terrain.shares.get(terrain, 0)


def teleporter(unit: Unit, rules: Ruleset) -> Teleport:
    devices = [system.teleport for system in systems_of(unit, rules) if system.teleport]
    if not devices:
        raise IllegalActionError(f"{unit.name} has no teleporter")
    return max(devices, key=lambda each: each.range)


def speed_of(unit: Unit, rules: Ruleset) -> float:
    return rules.base.speed if unit.speed is None else unit.speed


def _point(what: str, point: object) -> tuple[float, float]:
    if not isinstance(point, list | tuple) or len(point) != 2:
        raise refusal(what, "a point (x, y)", point)
    return float(number(what, point[0])), float(number(what, point[1]))


def _missed_by(face: int, needed: int) -> _Missed:
    return _Missed(max(0, needed - face))
