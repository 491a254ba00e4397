"""A unit's way to a goal. Closed doors are steps on it."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from neotroops.common.catalog import Catalog
from neotroops.skirmish.tactics.harm import profile
from neotroops.skirmish.turn.destinations import destination
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import Field, open_between, sees_door, turns_to_open
from neotroops.skirmish.world.geometry import FURTHEST, Point, distance
from neotroops.skirmish.world.sides import field_with
from neotroops.skirmish.world.units import Unit

# The corners of a route that another place is measured against.
_CORNERS_AHEAD = 3
# The part of a turn that is lost, on average, by not having arrived.
_LAST_STEP = 0.5


class Goal(NamedTuple):
    """A place in the `zone`, or in sight of the point `at` and `within` so many metres of it; or a `door` to open."""

    at: Point
    within: float = 0
    zone: str | None = None
    door: str | None = None


def goal_named(view: View, name: str, within: float = 0) -> Goal | None:
    """The zone, door or unit of that name, if the side knows where it is."""
    if name in view.field.zones:
        return Goal(view.field.zones[name].at, within, zone=name)
    if name in view.field.doors:
        door = view.field.doors[name]
        return Goal(door.nearest(door.start), within, door=name)
    known = (*view.friends, *view.captives, *view.enemies, *view.neutrals)
    return next((Goal(it.at, within or view.rules.attacks.melee_reach) for it in known if it.name == name), None)


def speed(unit: Unit) -> float:
    return max(unit.entity.move, unit.entity.run)


def can_force(view: View, unit: Unit, door: str) -> bool:
    """Whether a unit can get a door open: by hand, with a key, by hacking or with an explosive."""
    if turns_to_open(view.field.doors[door], unit) < inf:
        return True
    return any(it.blast and view.field.blows(door, it.blast) for it in profile(view, unit).arms)


def _locked(view: View) -> list[str]:
    return [name for name, door in view.field.doors.items() if door.state == "locked"]


def _unlocked(view: View, doors: Iterable[str]) -> Field:
    states = Catalog((name, "shut") for name in doors)
    return field_with(view.field, states) if states else view.field


def _fields(view: View, unit: Unit) -> Iterable[Field]:
    """The field with more and more locks left out: those that the unit could blow, and then all."""
    yield view.field
    if barred := [it for it in view.shared(_locked) if turns_to_open(view.field.doors[it], unit) == inf]:
        yield _unlocked(view, [it for it in barred if can_force(view, unit, it)])
        yield _unlocked(view, barred)


def nearest(view: View, unit: Unit, places: Iterable[Point]) -> Iterable[Point]:
    """The places that a unit can reach by its own means, nearest first."""
    field = _unlocked(view, [it for it in view.shared(_locked) if _must_blow(view, unit, it)])
    return (place for _, place in field.nearest(unit.at, places, by=unit, opening=True))


def _must_blow(view: View, unit: Unit, door: str) -> bool:
    return turns_to_open(view.field.doors[door], unit) == inf and can_force(view, unit, door)


class Way:
    """The `corners` lead to the goal, or up to the first closed `door`. The unit cannot itself open the one `barred`.

    `metres` is the length of the whole way, which is infinite if walls seal the goal off.
    """

    def __init__(self, view: View, unit: Unit, goal: Goal) -> None:
        self._field, self._start, self.goal = view.field, unit.at, goal
        self._reach, self._speed = view.rules.attacks.melee_reach, speed(unit) or 1
        self.corners: tuple[Point, ...] = ()
        self.door, self.barred, self.metres = goal.door, None, 0.0
        if not self.reaches(unit.at):
            self._find(view, unit)
        back = (unit.at, *self.corners)[::-1]
        self._rest = list(zip(back, accumulate((distance(*leg) for leg in pairwise(back)), initial=0.0), strict=True))

    def _find(self, view: View, unit: Unit) -> None:
        goal, self.metres = self.goal, inf
        for field in _fields(view, unit):
            places = [goal.at]
            if name := goal.zone or goal.door:
                reach, kind = view.rules.attacks.melee_reach, "zone" if goal.zone else "door"
                places = [*destination(field, unit, name, {}, reach, prefer=kind).places]
            for metres, end in field.nearest(unit.at, places, by=unit, opening=True):
                self.metres = metres
                self.corners = field.route(unit.at, end, by=unit, opening=True) or ()
                passed = field.doors_on(unit.at, self.corners) if field.doors else ()
                if closed := [it for it in passed if field.doors[it].closed]:
                    self.corners = field.walk(unit.at, end, FURTHEST, by=unit, opening=True)
                closed += [goal.door] if goal.door else []
                self.door = closed[0] if closed else None
                self.barred = next((it for it in closed if not can_force(view, unit, it)), None)
                return

    def reaches(self, place: Point) -> bool:
        at, within, zone, door = self.goal
        if zone and self._field.zones[zone].contains(place):
            return True
        return not door and distance(place, at) <= within and self._field.in_sight(place, at)

    def left(self, place: Point) -> float:
        """Roughly the turns from a place nearby to the goal or the door. Even a last short step costs time."""
        at, within, _, _ = self.goal
        if self.reaches(place) or (self.door and self.at_door(place)):
            return 0
        if within and not self.door and self._field.in_sight(place, at):
            return max(0, self._onward(place) - within) / self._speed + _LAST_STEP
        return self._onward(place) / self._speed + _LAST_STEP

    def at_door(self, place: Point) -> bool:
        name = self.door or ""
        return distance(place, self._field.doors[name].nearest(place)) <= self._reach and sees_door(
            self._field, place, name
        )

    def _onward(self, place: Point) -> float:
        ahead = self._rest[:-1]
        near = sorted([(distance(place, corner), rest, corner) for corner, rest in ahead])[:_CORNERS_AHEAD]
        for metres, corner in sorted([(leg + rest, corner) for leg, rest, corner in near]):
            if open_between(self._field, place, corner):
                return metres
        # It may be on a leg that jumps a wall.
        (_, whole), start = self._rest[-1], self._start
        for (end, rest), (before, _) in pairwise(self._rest):
            if distance(before, place) + distance(place, end) <= distance(before, end) + 1e-6:
                return distance(place, end) + rest
        return whole + distance(place, start)
