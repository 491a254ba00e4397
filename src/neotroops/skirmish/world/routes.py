"""The shortest ways round walls.

A route bends only at corners, just off the ends of walls and doors. A `Network` knows which corners see each other,
whatever the state of the doors. `Routes` searches it for one state of them.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from math import fsum, inf
from typing import NamedTuple

from neotroops.skirmish.world.geometry import TIE, Point, Segment, distance, least, on_circle, toward
from neotroops.skirmish.world.sight import Barriers

# Routes pass this far from a wall's end, and what is thrown stops this far short of a wall.
CLEARANCE = 0.25
# A way into a circle ends this far inside it, and this far from a wall that cuts it.
_WELL_INSIDE = 0.05
_REMEMBERED = 4096

# Metres to each corner that can be reached in a straight line, by the corner's index.
Links = dict[int, float]


class Bearings:
    """Chooses between equally good places by the lie of the land, so that the compass never decides."""

    def __init__(self, marks: Iterable[tuple[Point, float]]) -> None:
        self._marks = list(marks)
        xs, ys = [x for (x, _), _ in self._marks], [y for (_, y), _ in self._marks]
        self.middle = fsum(xs) / (len(xs) or 1), fsum(ys) / (len(ys) or 1)
        self.remoteness = lru_cache(_REMEMBERED)(lambda it: fsum(w * distance(it, at) for at, w in self._marks))

    @property
    def axis(self) -> Point:
        """One metre along the direction in which the land stretches furthest, or along x if there is none."""
        offsets = [(x - self.middle[0], y - self.middle[1]) for (x, y), _ in self._marks]
        wider, skew = fsum(x * x - y * y for x, y in offsets), fsum(2 * x * y for x, y in offsets)
        if (stretch := distance((0, 0), (wider, skew))) <= TIE * (1 + fsum(x * x + y * y for x, y in offsets)):
            return 1, 0
        return toward((0, 0), (stretch + wider, skew) if wider > 0 else (skew, stretch - wider), 1)

    def choose(self, places: Iterable[Point], here: Point, ahead: Point) -> Point:
        """The nearest; then the most central; and where the land is the same on both hands, the one on the right."""
        x, y = ahead[0] - here[0], ahead[1] - here[1]
        return least(
            places,
            partial(distance, here),
            self.remoteness,
            lambda it: x * (it[1] - here[1]) - y * (it[0] - here[0]),
            lambda it: distance(it, ahead),
        )


class Network:
    """The corners of the walls that stop some way of moving, and the straight lines between them."""

    def __init__(self, walls: Sequence[Segment], doors: Sequence[Segment], allowed: Callable[[Point], bool]) -> None:
        self.walls, self.doors = Barriers(walls), Barriers(doors)
        corners = set()
        for a, b in (*walls, *doors):
            for end, other in ((a, b), (b, a)):
                x, y = toward(end, other, -CLEARANCE)
                dx, dy = x - end[0], y - end[1]
                corners |= {(x - dy, y + dx), (x + dy, y - dx)}
        self.corners = sorted(it for it in corners if allowed(it) and self.walls.clear(it, it))
        self.from_point = lru_cache(_REMEMBERED)(self._lines)
        self.from_corner = cache(lambda corner: self._lines(self.corners[corner]))

    def _lines(self, point: Point) -> tuple[Links, dict[int, list[int]]]:
        """The links from a point if every door is open, and the doors on each link that has any."""
        corners = self.corners
        links = {it: distance(point, corners[it]) for it in self.walls.seen(point, corners)}
        met = ((it, self.doors.met(point, corners[it])) for it in links) if self.doors else ()
        return links, {it: [door for _, door in doors] for it, doors in met if doors}


class _Goal(NamedTuple):
    """A circle to get into, or with no radius, a point. `gates` lie on it beside each wall that cuts it."""

    centre: Point
    radius: float = 0
    gates: tuple[Point, ...] = ()


class Routes:
    """Ways through a network in which each door has a toll in metres: none if it is open, and endless if it is a wall.

    Every answer depends on its question alone, though the work done for earlier ones is kept.
    """

    def __init__(
        self, network: Network, tolls: Sequence[float], can_stand: Callable[[Point], bool], bearings: Bearings
    ) -> None:
        self._network, self._tolls, self._can_stand, self._bearings = network, tolls, can_stand, bearings
        self._tolled = any(tolls)
        self._corners = network.corners
        self._links = lru_cache(_REMEMBERED)(lambda point: self._paid(*network.from_point(point)))
        self._onward = cache(lambda corner: self._paid(*network.from_corner(corner)))
        self._region: dict[int, int] = {}
        self._searches: dict[_Goal, tuple[list[float], set[int]]] = {}
        self._last_legs = lru_cache(256)(self._find_last_legs)
        self.regions = lru_cache(4 * _REMEMBERED)(lambda point: self._regions_of(self._links(point)))
        self.cost = lru_cache(4 * _REMEMBERED)(self._cost)
        self.way = lru_cache(_REMEMBERED)(self._way)

    def _paid(self, links: Links, doors: dict[int, list[int]]) -> Links:
        if not (doors and self._tolled):
            return links
        paid = links | {it: links[it] + fsum(self._tolls[door] for door in met) for it, met in doors.items()}
        return {corner: metres for corner, metres in paid.items() if metres < inf}

    def straight(self, a: Point, b: Point) -> float:
        """Metres and tolls in a straight line."""
        if not self._network.walls.clear(a, b):
            return inf
        toll = fsum(self._tolls[door] for _, door in self._network.doors.met(a, b)) if self._tolled else 0
        return distance(a, b) + toll

    def _regions_of(self, corners: Iterable[int]) -> frozenset[int]:
        """A region is all the corners that can be reached from one another, and is known by the first of them."""
        region = self._region
        for corner in corners:
            if corner not in region:
                found, fresh = {corner}, {corner}
                while fresh:
                    new = self._onward(fresh.pop()).keys() - found
                    found |= new
                    fresh |= new
                region.update(dict.fromkeys(found, min(found)))
        return frozenset([region[corner] for corner in corners])

    def joins(self, a: Point, b: Point) -> bool:
        """Whether there is any way at all."""
        return not self.regions(a).isdisjoint(self.regions(b)) or self.straight(a, b) < inf

    def _endings(self, point: Point, goal: _Goal) -> dict[Point, float]:
        """Where a last leg from a point might end, and its cost."""
        if not goal.radius:
            return {goal.centre: self.straight(point, goal.centre)}
        entry = point if distance(point, goal.centre) <= goal.radius else toward(goal.centre, point, goal.radius)
        cost = self.straight(point, entry) if self._can_stand(entry) else inf
        if cost <= distance(point, entry):
            return {entry: cost}
        return {entry: cost} | {gate: self.straight(point, gate) for gate in goal.gates}

    def _find_last_legs(self, goal: _Goal) -> tuple[Links, frozenset[int]]:
        if not goal.radius:
            return self._links(goal.centre), self.regions(goal.centre)
        costs = ((index, min(self._endings(at, goal).values())) for index, at in enumerate(self._corners))
        legs = {index: cost for index, cost in costs if cost < inf}
        return legs, self._regions_of(legs)

    def _search(self, start: Point, goal: _Goal, best: float) -> tuple[float, list[float]]:
        """The cost of the best way, if it beats `best`, and the cost onward from each corner that could lie on it.

        This is A* from the goal, taken up where the last search for that goal stopped.
        """
        last_legs, regions = self._last_legs(goal)
        if regions.isdisjoint(self.regions(start)):
            return best, []
        corners, links = self._corners, self._links(start)
        # It is taken out while in use, since threads may share a field.
        search = self._searches.pop(goal, None)
        rest, waiting = search or ([last_legs.get(it, inf) for it in range(len(corners))], set(last_legs))
        best = min(best, *[leg + rest[it] for it, leg in links.items()])
        heap = [(rest[it] + distance(corners[it], start), it) for it in waiting]
        heapq.heapify(heap)
        while heap and heap[0][0] <= best + 2 * TIE:
            if (corner := heapq.heappop(heap)[1]) in waiting:
                waiting.remove(corner)
                so_far = rest[corner]
                for it, leg in self._onward(corner).items():
                    if (cost := so_far + leg) < rest[it]:
                        rest[it] = cost
                        waiting.add(it)
                        heapq.heappush(heap, (cost + distance(corners[it], start), it))
                        if it in links and cost + links[it] < best:
                            best = cost + links[it]
        if len(self._searches) * len(corners) > 64 * _REMEMBERED or len(self._searches) > _REMEMBERED:
            self._searches.clear()
        self._searches[goal] = rest, waiting
        return best, rest

    def _cost(self, start: Point, goal: Point) -> float:
        """Metres and tolls by the best way."""
        direct = self.straight(start, goal)
        return direct if direct <= distance(start, goal) else self._search(start, _Goal(goal), direct)[0]

    def _way(self, start: Point, goal: Point | _Goal) -> tuple[Point, ...] | None:
        goal = goal if isinstance(goal, _Goal) else _Goal(goal)
        endings = self._endings(start, goal)
        total, rest = min(endings.values()), list[float]()
        if total > distance(start, goal.centre) - goal.radius + TIE:
            total, rest = self._search(start, goal, total)
        if total == inf:
            return None
        way, here, links = list[Point](), start, self._links(start) if rest else {}
        while not (ends := [end for end, cost in endings.items() if cost <= total + TIE]):
            best = {self._corners[it]: it for it, leg in links.items() if total > rest[it] <= total + TIE - leg}
            turn = self._bearings.choose(best, here, goal.centre)
            in_line = (it for it in best if distance(here, turn) + distance(turn, it) <= distance(here, it) + 1e-10)
            here = max(in_line, key=partial(distance, here))
            way.append(here)
            total, links = rest[best[here]], self._onward(best[here])
            endings = self._endings(here, goal) if best[here] in self._last_legs(goal)[0] else {}
        return (*way, self._bearings.choose(ends, here, goal.centre))

    def nearest(self, start: Point, places: Iterable[Point]) -> Iterator[tuple[float, Point]]:
        """Those that can be reached, with their costs, cheapest first. No way is shorter than a straight line."""
        untried = sorted([(distance(start, it), it) for it in places], reverse=True)
        found: list[tuple[float, Point]] = []
        while untried or found:
            while untried and (not found or untried[-1][0] <= found[0][0] + TIE):
                place = untried.pop()[1]
                # Backwards, so that one search serves them all.
                if self._can_stand(place) and (cost := self.cost(place, start)) < inf:
                    heapq.heappush(found, (cost, place))
            if found:
                tied = {place: cost for cost, place in found if cost <= found[0][0] + TIE}
                place = self._bearings.choose(tied, start, self._bearings.middle)
                found.remove((tied[place], place))
                heapq.heapify(found)
                yield tied[place], place


def circle(centre: Point, radius: float, cutting: Iterable[Segment], can_stand: Callable[[Point], bool]) -> _Goal:
    """The goal of getting within a radius of a point, whatever walls run through that circle."""
    radius -= min(_WELL_INSIDE, radius / 10)
    gates = set()
    for a, b in cutting:
        for x, y in on_circle(centre, radius, a, b):
            dx, dy = toward((0, 0), (centre[1] - y, x - centre[0]), _WELL_INSIDE)
            gates |= {toward(centre, (x + dx, y + dy), radius), toward(centre, (x - dx, y - dy), radius)}
    return _Goal(centre, radius, tuple(sorted(filter(can_stand, gates))))
