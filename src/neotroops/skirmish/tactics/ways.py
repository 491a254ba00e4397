"""A unit's way to a goal. Closed doors are steps on it."""

from collections.abc import Iterable
from itertools import accumulate, islice, pairwise
from math import inf
from typing import NamedTuple

from neotroops.common.catalog import Catalog
from neotroops.skirmish.tactics.worth import by_name, profile
from neotroops.skirmish.turn.destinations import destination
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import (
    CLEARANCE,
    Field,
    at_door,
    open_between,
    turns_to_open,
    up_to_a_door,
)
from neotroops.skirmish.world.geometry import TIE, Point, distance, middle_of, rounded, toward
from neotroops.skirmish.world.sides import field_with
from neotroops.skirmish.world.units import Contact, Unit

# The corners of a route that another place is measured against.
_CORNERS_AHEAD = 3


class Goal(NamedTuple):
    """A place in the `zone`, or in sight of the point `at` and `within` so many metres of it; or a `door` to open."""

    at: Point
    within: float = 0
    zone: str | None = None
    door: str | None = None


def goal_named(view: View, name: str) -> Goal | None:
    """The zone, door or unit of that name, if the side knows where it is."""
    if name in view.field.zones:
        return Goal(view.field.zones[name].at, zone=name)
    if name in view.field.doors:
        return door_goal(view, name)
    unit = view.shared(by_name).get(name)
    return Goal(unit.at, view.rules.attacks.melee_reach) if unit else None


def door_goal(view: View, name: str) -> Goal:
    door = view.field.doors[name]
    return Goal(middle_of((door.start, door.end)), door=name)


def home(view: View) -> Point:
    return middle_of([*view.posts.values()] or [(0, 0)])


def nudged(view: View, point: Point) -> Point:
    """A millimetre towards the side's home. That settles ties between left and right alike on a mirrored map."""
    return rounded(toward(point, view.shared(home), 1e-3))


def speed(unit: Unit | Contact) -> float:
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
    return (place for _, place in field.nearest(nudged(view, unit.at), places, by=unit, opening=True))


def _must_blow(view: View, unit: Unit, door: str) -> bool:
    return turns_to_open(view.field.doors[door], unit) == inf and can_force(view, unit, door)


def way_of(view: View, unit: Unit, goal: Goal) -> "Way":
    return view.shared(Way, unit, goal)


class Way:
    """The `corners` lead to the goal, or up to the first closed `door`. The unit cannot itself open the one `barred`.

    The whole way leads to its `end`. `metres` is its length, which is infinite if walls seal the goal off.
    """

    def __init__(self, view: View, unit: Unit, goal: Goal) -> None:
        self._view, self._field, self._unit, self.goal = view, view.field, unit, goal
        self.door, self.barred, self.metres = goal.door, None, 0.0
        route = () if self.reaches(unit.at) else self._route()
        self.end = route[-1] if route else None
        if passed := self._field.doors and self._field.doors_on(unit.at, route):
            route = up_to_a_door(self._field, unit.at, route)
        if closed := [it for it in (*(passed or ()), goal.door) if it and self._field.doors[it].closed]:
            self.door, self.barred = closed[0], next((it for it in closed if not can_force(view, unit, it)), None)
            self.metres += len(closed) * view.rules.skirmish.door_detour
        self.corners = route
        back = (unit.at, *route)[::-1]
        # Each point, from the end back to the unit, with the metres that remain from it.
        self._rest = [*zip(back, accumulate((distance(*leg) for leg in pairwise(back)), initial=0.0), strict=True)]

    def _route(self) -> tuple[Point, ...]:
        view, unit, goal = self._view, self._unit, self.goal
        for field in _fields(view, unit):
            at = nudged(view, goal.at) if goal.within or goal.zone else goal.at
            route = None if goal.door else field.route(unit.at, at, by=unit, opening=True)
            if route is None and (name := goal.zone or goal.door):
                kind, reach = "zone" if goal.zone else "door", view.rules.attacks.melee_reach
                ends = destination(field, unit, name, {}, reach, prefer=kind).places
                for _, end in islice(field.nearest(unit.at, ends, by=unit, opening=True), 1):
                    route = field.route(unit.at, end, by=unit, opening=True)
            if route:
                self.metres = sum(distance(*leg) for leg in pairwise((unit.at, *route)))
                return route
        self.metres = inf
        return ()

    def reaches(self, place: Point) -> bool:
        at, within, zone, door = self.goal
        if zone and self._field.zones[zone].contains(place):
            return True
        return not door and distance(place, at) <= within and (within == inf or self._field.in_sight(place, at))

    def at_door(self, place: Point) -> bool:
        return at_door(self._field, place, self.door or "", self._view.rules.attacks.melee_reach)

    def after(self, metres: float) -> tuple[Point, float, Point]:
        """The last corner that a move of so many metres passes, the metres that it has left there, and its end."""
        corner = self._unit.at
        for end in self.corners:
            if (leg := distance(corner, end)) > metres:
                stop = rounded(toward(corner, end, metres))
                return corner, metres, stop if self._field.can_stand(stop) else toward(stop, corner, CLEARANCE)
            if end == self.corners[-1]:  # The goal may be another unit's spot.
                short = 0 if self.door else min(self.goal.within, leg) / 2
                return corner, metres, rounded(toward(end, corner, short))
            corner, metres = end, metres - leg
        return corner, metres, corner

    def left(self, place: Point) -> float | None:
        """Roughly the metres from a place nearby to the goal or the door, or None if the place is there."""
        if self.reaches(place) or (self.door and self.at_door(place)):
            return None
        at, within, _, _ = self.goal
        metres = self._onward(place)
        if within and not self.door and self._field.in_sight(place, at):
            metres = max(0, metres - within)
        return metres

    def _onward(self, place: Point) -> float:
        for (end, rest), (before, further) in pairwise(self._rest):
            if distance(before, place) + (leg := distance(place, end)) <= further - rest + TIE:
                return leg + rest
        for corner, rest in self._rest[-_CORNERS_AHEAD - 1 : -1]:
            if open_between(self._field, place, corner):
                return distance(place, corner) + rest
        return self._rest[-1][1] + distance(place, self._unit.at)
