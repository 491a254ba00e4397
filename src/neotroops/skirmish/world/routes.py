"""The shortest routes over a floor, with its doors in one state."""

import heapq
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf
from threading import Lock
from typing import NamedTuple

from neotroops.skirmish.world.floor import Floor, foothold, landing, rooms_at
from neotroops.skirmish.world.geometry import TIE, Point, closest, distance
from neotroops.skirmish.world.graph import Links, graph_of
from neotroops.skirmish.world.layout import Bearings

# Metres. A corner so close to the line between its neighbours is no corner.
_IN_LINE = 1e-7


class Tolls(NamedTuple):
    """Masks of doors: those that are `closed`, those that are `barred` to the unit, and the metres that others add."""

    closed: int = 0
    barred: int = 0
    prices: tuple[tuple[int, float], ...] = ()


@lru_cache(maxsize=256)
def _barred(floor: Floor, tolls: Tolls) -> int:
    """The gates that cannot be passed. The gap beside a closed door is one, even for a unit that can open the door."""
    gaps = enumerate(floor.gaps, len(floor.doors))
    return tolls.barred | sum(1 << gate for gate, (door, _) in gaps if tolls.closed >> door & 1)


def _paid(links: Links, floor: Floor, tolls: Tolls) -> dict[int, float]:
    """The cost of each link that can be used."""
    barred = _barred(floor, tolls) if tolls.closed else 0
    paid = {corner: metres for corner, metres, gates in links if not gates & barred}
    for doors, price in tolls.prices:
        for corner, _, gates in links:
            if gates & doors and corner in paid:
                paid[corner] += price * (gates & doors).bit_count()
    return paid


@lru_cache(maxsize=2048)
def _lines_from(floor: Floor, point: Point) -> Links:
    return graph_of(floor).links_from(point)


@lru_cache(maxsize=512)
def _least_tolls(floor: Floor, tolls: Tolls, rooms: tuple[int, ...]) -> dict[int, float]:
    """For each room that can be reached from these, the least that the doors on the way add to a route."""
    barred, found, heap = _barred(floor, tolls), dict[int, float](), [(0.0, room) for room in rooms]
    while heap:
        paid, room = heapq.heappop(heap)
        if room not in found:
            found[room] = paid
            for gates, beyond, _ in floor.exits.get(room, ()):
                if not gates & barred:
                    toll = min([price for doors, price in tolls.prices if doors & gates], default=0)
                    for other in beyond:
                        heapq.heappush(heap, (paid + toll, other))
    return found


class _Search:
    """A* from a goal. It goes on from where it stopped for each new start, so it serves every unit bound there."""

    def __init__(self, floor: Floor, tolls: Tolls, goal: Point) -> None:
        self._floor, self._tolls, self._lock = floor, tolls, Lock()
        self.last_legs = _paid(_lines_from(floor, goal), floor, tolls)
        self.costs, self._waiting = dict(self.last_legs), set(self.last_legs)

    def cost(self, start: Point, first_legs: dict[int, float], best: float) -> float:
        """The cost of the best route, if it beats `best`. `costs` is then final for each corner on such a route."""
        floor, costs, waiting, graph = self._floor, self.costs, self._waiting, graph_of(self._floor)
        points = graph.points
        with self._lock:
            best = min([best, *[leg + costs[it] for it, leg in first_legs.items() if it in costs]])
            heap = [(costs[it] + distance(points[it], start), it) for it in waiting]
            heapq.heapify(heap)
            while heap and heap[0][0] <= best + 2 * TIE:
                if (corner := heapq.heappop(heap)[1]) not in waiting:
                    continue
                for it, leg in _paid(graph.links(corner), floor, self._tolls).items():
                    if (cost := costs[corner] + leg) < costs.get(it, inf):
                        waiting.add(it)
                        costs[it], best = cost, min(best, cost + first_legs.get(it, inf))
                        heapq.heappush(heap, (cost + distance(points[it], start), it))
                waiting.remove(corner)
        return best


_search = lru_cache(maxsize=256)(_Search)


class Routes(NamedTuple):
    """The routes of one kind of unit. A start or a goal that is close to a wall is reached by way of its foothold."""

    floor: Floor
    tolls: Tolls
    bearings: Bearings

    def straight(self, a: Point, b: Point) -> float:
        """Metres and tolls in a straight line between two points of the floor."""
        floor, tolls = self.floor, self.tolls
        if not floor.clear(a, b):
            return inf
        gates = sum(1 << gate for _, gate in floor.gates.met(a, b)) if tolls.closed else 0
        return _paid([(0, distance(a, b), gates)], floor, tolls).get(0, inf) if gates else distance(a, b)

    def least_toll(self, a: Point, b: Point) -> float:
        """The least that doors add to any route between two points: infinity if there is none. This needs no search."""
        tolls = _least_tolls(self.floor, self.tolls, rooms_at(self.floor, a))
        return min([tolls.get(room, inf) for room in rooms_at(self.floor, b)], default=inf)

    def joins(self, start: Point, goal: Point) -> bool:
        """Whether there is any route."""
        return landing(self.floor, goal) is not None and self.least_toll(start, goal) < inf

    def _between(self, a: Point, b: Point) -> float:
        direct = self.straight(a, b)
        if direct <= distance(a, b) or (direct == inf and self.least_toll(b, a) == inf):
            return direct
        floor, tolls = self.floor, self.tolls
        return _search(floor, tolls, b).cost(a, _paid(_lines_from(floor, a), floor, tolls), direct)

    def cost(self, start: Point, goal: Point, *, backwards: bool = False) -> float:
        """Metres and tolls by the best route. Searching `backwards` lets one search serve many goals."""
        if start == goal:
            return 0
        a, b = foothold(self.floor, start), landing(self.floor, goal)
        if a is None or b is None:
            return inf
        between = self._between(b, a) if backwards else self._between(a, b)
        return between if (a, b) == (start, goal) else distance(start, a) + between + distance(b, goal)

    def way(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """The corners of the best route, and then the goal."""
        here, end = foothold(self.floor, start), landing(self.floor, goal)
        if start == goal or here is None or end is None or (total := self._between(here, end)) == inf:
            return (goal,) if start == goal else None
        corners = self._corners(here, end, total) if self.straight(here, end) > total + TIE else ()
        way = [start]
        for point in (here, *corners, end, goal):
            if len(way) > 1 and distance(way[-1], closest(way[-1], way[-2], point)) <= _IN_LINE:
                way.pop()
            if point != way[-1]:
                way.append(point)
        return tuple(way[1:])

    def _corners(self, here: Point, end: Point, total: float) -> Iterator[Point]:
        floor, tolls, graph = self.floor, self.tolls, graph_of(self.floor)
        search, links = _search(floor, tolls, end), _paid(_lines_from(floor, here), floor, tolls)
        search.cost(here, links, total)  # In case the cache has dropped the search since.
        costs = search.costs
        while True:
            best = {
                graph.points[it]: it for it, leg in links.items() if total > costs.get(it, inf) <= total + TIE - leg
            }
            yield (here := self.bearings.choose(best, here, end))
            total, links = costs[best[here]], _paid(graph.links(best[here]), floor, tolls)
            if search.last_legs.get(best[here], inf) <= total + TIE:
                return

    def nearest(self, start: Point, places: Iterable[Point]) -> Iterator[tuple[float, Point]]:
        """Those that can be reached, with their costs, cheapest first. No route is shorter than a straight line."""
        untried = [(distance(start, it), False, it) for it in places]
        heapq.heapify(untried)
        found: list[tuple[float, Point]] = []
        while untried or found:
            while untried and (not found or untried[0][0] <= found[0][0] + TIE):
                metres, tolled, place = heapq.heappop(untried)
                if self.tolls.prices and not tolled and metres:  # Its doors may put it behind the others.
                    heapq.heappush(untried, (metres + self.least_toll(start, place), True, place))
                elif metres < inf and (cost := self.cost(start, place, backwards=True)) < inf:
                    heapq.heappush(found, (cost, place))
            if found:
                tied = {place: cost for cost, place in found if cost <= found[0][0] + TIE}
                place = self.bearings.choose(tied, start, self.bearings.middle)
                found.remove((tied[place], place))
                heapq.heapify(found)
                yield tied[place], place
