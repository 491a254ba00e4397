"""Whom a side knows of in a fight with positions."""

from collections.abc import Iterable, Sequence

from neotroops.chance import Dice
from neotroops.common.value import unchecked_copy
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.saves import detects, sensor_ranges
from neotroops.xplorers.terrain import Terrain, distance, in_line, medium, spot_of
from neotroops.xplorers.unit import Point, Unit


def is_found(target: Unit, side: str, observers: Sequence[Unit], terrain: Terrain, rules: Ruleset) -> bool:
    """Whether a side has found it out, senses it with no roll, or sees it."""
    if side in target.condition.known_to:
        return True
    there = spot_of(target)
    sight = rules.field.stealth_sight if target.stealth else rules.field.sight
    sight = min(sight, rules.field.reach) if medium(there, terrain) == "underwater" else sight
    return any(
        (apart := distance(spot_of(observer), there)) <= sensor_ranges(observer, target, rules)[0]
        or (apart <= sight and in_line(spot_of(observer), there, terrain, rules))
        for observer in observers
        if observer.aboard is None
    )


def scanned(observer: Unit, side: str, target: Unit, *, dice: Dice, rules: Ruleset) -> Unit:
    """The target after a try at finding it with sensors, if it is where that takes a save."""
    apart, (sure, possible) = distance(spot_of(observer), spot_of(target)), sensor_ranges(observer, target, rules)
    if sure < apart <= possible and detects(observer, target, distance=apart, dice=dice, rules=rules):
        return known_to(target, [*target.condition.known_to, side])
    return target


def known_to(unit: Unit, sides: Iterable[str]) -> Unit:
    return unchecked_copy(unit, condition=unchecked_copy(unit.condition, known_to=tuple(sorted(sides))))


def suspected(hidden: Iterable[Unit], rules: Ruleset) -> tuple[Point, ...]:
    """The middles of the squares of the map that hold them."""
    side = rules.field.square
    points = [spot_of(unit).at for unit in hidden]
    return tuple(sorted({(round(x / side) * side, round(y / side) * side) for x, y in points}))
