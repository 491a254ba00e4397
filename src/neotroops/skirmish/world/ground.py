"""What is worked out once about a field: for any state of its doors, and for each state."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import inf
from typing import Protocol

from neotroops.common.names import normal
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.skirmish.world.geometry import FURTHEST, Point, Segment, beside, closest, distance, toward
from neotroops.skirmish.world.routes import CLEARANCE, Bearings, Network, Routes, circle
from neotroops.skirmish.world.sight import LINES_KEPT, Barriers
from neotroops.skirmish.world.terrain import Bounds, Door, Wall, Zone, edges, inside

_PLANE = (-FURTHEST, -FURTHEST), (FURTHEST, FURTHEST)


class Mover(Protocol):
    """A Unit, or a Contact."""

    @property
    def name(self) -> str: ...
    @property
    def side(self) -> str: ...
    @property
    def entity(self) -> Entity: ...


def has_key(door: Door, unit: Mover) -> bool:
    return any(normal(key) in (normal(unit.name), normal(unit.side)) for key in door.keys)


def turns_to_open(door: Door, unit: Mover | None) -> float:
    """At best, and without force."""
    if not door.closed:
        return 0
    if not door.locked or (unit and has_key(door, unit)):
        return 1
    return door.turns if door.hackable and getattr(unit, "can_hack", False) else inf


def _segments(things: Iterable[Wall | Door]) -> list[Segment]:
    return [(it.start, it.end) for it in things]


class Layout:
    """What stays the same as doors open and shut."""

    def __init__(
        self, walls: Sequence[Wall], doors: Sequence[Door], zones: Sequence[Zone], bounds: Bounds | None, rules: Ruleset
    ) -> None:
        self.walls, self.bounds, self.rules = walls, bounds or _PLANE, rules
        self.heights = sorted({wall.height for wall in walls if wall.height})
        self.low = [wall for wall in walls if wall.height and wall.height < rules.skirmish.low_wall]
        self.high = [wall for wall in walls if not wall.height or wall.height >= rules.skirmish.low_wall]
        self.low_walls, self.doorways = Barriers(_segments(self.low)), Barriers(_segments(doors))
        self.cover = [zone for zone in zones if zone.cover]
        self._doors, self.built = _segments(doors), _segments([*walls, *doors])
        # The weights mean nothing, but that unlike things weigh differently.
        marks = [(end, 1 + 1 / (1 + (it.height or inf))) for it in walls for end in (it.start, it.end)]
        marks += [(end, 0.7) for it in (*self._doors, *(edges(bounds) if bounds else ())) for end in it]
        marks += [(it.at, 0.3 + it.cover + it.tight / 2 + 1 / (1 + it.radius)) for it in zones]
        self.bearings = Bearings(marks)
        self.cover_at = lru_cache(LINES_KEPT)(self._cover_at)
        self.network = cache(self._network)
        self.ground = lru_cache(64)(lambda doors: Ground(self, doors))

    def _cover_at(self, point: Point, source: Point | None) -> int:
        best = 0
        for zone in self.cover:
            if zone.cover > best and zone.contains(point) and not (source and zone.contains(source)):
                best = zone.cover
        if self.low and (numbers := self.rules.skirmish).wall_cover > best:
            walls = [self.low[it] for _, it in self.low_walls.met(point, source)] if source else self.low
            if any(distance(point, closest(point, it.start, it.end)) <= numbers.behind_wall + 1e-9 for it in walls):
                return numbers.wall_cover
        return best

    def _network(self, cleared: int) -> Network:
        """For one who clears so many of the `heights`."""
        passed = set(self.heights[:cleared])
        stopping = _segments(wall for wall in self.walls if wall.height not in passed)
        return Network(stopping, self._doors, lambda point: inside(self.bounds, point))

    def cleared_by(self, unit: Mover | None) -> int:
        """How many of the `heights` a unit gets over."""
        if unit is None:
            return 0
        entity = unit.entity
        height = inf if entity.flies else entity.jump / self.rules.movement.jump_length_per_height
        return bisect_right(self.heights, height + 1e-9)


class Ground:
    """A layout with its doors in one state."""

    def __init__(self, layout: Layout, doors: Sequence[Door]) -> None:
        self.layout, self._doors = layout, doors
        self.closed = [door for door in doors if door.closed]
        self.shut = Barriers(_segments(self.closed))
        self.sight = Barriers(_segments([*layout.high, *self.closed]))
        self.solid = Barriers(_segments([*layout.walls, *self.closed])) if layout.low else self.sight
        self._as_they_are = tuple(inf if door.closed else 0.0 for door in doors)
        self.can_stand = lru_cache(LINES_KEPT)(self._can_stand)
        self.walk = lru_cache(LINES_KEPT // 4)(self._walk)
        self._routes = lru_cache(16)(
            lambda cleared, tolls: Routes(layout.network(cleared), tolls, self.can_stand, layout.bearings)
        )
        cutting = [*layout.built, *edges(layout.bounds)]
        self.circle = lru_cache(256)(lambda centre, radius: circle(centre, radius, cutting, self.can_stand))

    def _can_stand(self, point: Point) -> bool:
        return inside(self.layout.bounds, point) and self.solid.clear(point, point)

    def route(self, routes: Routes, start: Point, goal: Point) -> tuple[Point, ...] | None:
        if inside(self.layout.bounds, goal) and self.solid.clear(start, goal):
            return (goal,)
        return routes.way(start, goal) if self.can_stand(goal) else None

    def _walk(self, routes: Routes, on_foot: Routes, start: Point, goal: Point, metres: float) -> tuple[Point, ...]:
        """The `routes` may lead through closed doors, and those `on_foot` do not."""
        path = [start]
        for corner in self.route(routes, start, goal) or ():
            leg = distance(path[-1], corner)
            if routes is not on_foot and (doors := self.shut.met(path[-1], corner)):
                metres = min(metres, doors[0][0] * leg - CLEARANCE)
            if metres <= 1e-9 or not leg:
                break
            path.append(corner if leg <= metres else toward(path[-1], corner, metres))
            metres -= leg
        # Rounding can put the end of a part of a leg on a wall that the whole leg grazes.
        while len(path) > 1 and path[-1] != goal and not self.solid.clear(path[-2], path[-1]):
            last, end = path[-2], path.pop()
            back = toward(end, last, min(CLEARANCE, distance(last, end) / 2))
            for stop in (end, back, *beside(back, end, min(CLEARANCE, distance(back, end)) / 2)):
                if self.can_stand(stop) and on_foot.straight(last, stop) < inf:
                    return (*path[1:], stop)
        return tuple(path[1:])

    def routes(self, unit: Mover | None, opening: bool) -> Routes:
        tolls = self._as_they_are
        if opening and self.closed:
            metres = self.layout.rules.skirmish.door_detour
            tolls = tuple([turns_to_open(door, unit) * metres for door in self._doors])
        return self._routes(self.layout.cleared_by(unit) if self.layout.heights else 0, tolls)
