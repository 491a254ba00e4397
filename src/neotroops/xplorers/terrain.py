"""The ground of a fight with positions: what lies where, who can be there, and the way from place to place."""

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from neotroops.common.checks import Measure, Name
from neotroops.common.errors import Fault
from neotroops.common.names import normal
from neotroops.common.value import Record, Value, frozen
from neotroops.xplorers.moving import share_of_move
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.unit import Metres, Point, Unit

# Routes keep this far from an edge, so that rounding never leaves a unit on the wrong side of it.
_MARGIN = 0.01


@frozen
class Area(Value):
    """A rectangle between two opposite corners: of one `kind` of terrain, and `height` metres above the plain.

    `kind` is "open", "rough", "water", or one that house rules add. With a height it is a wall, a building or a cliff.
    """

    from_: Point
    to: Point
    kind: Name = "open"
    height: Measure = 0

    def _faults(self) -> Iterator[Fault]:
        if any(abs(one - other) < 10 * _MARGIN for one, other in zip(self.from_, self.to, strict=True)):
            yield Fault(("to",), f"must be the opposite corner, {10 * _MARGIN:g} m or more away in both x and y")
        if normal(self.kind) in ("air", "underwater"):
            yield Fault(("kind",), f"cannot be {self.kind!r}, which a unit's altitude decides")


Terrain = Sequence[Area]
_PLAIN = Area((0, 0), (1, 1))


class Spot(NamedTuple):
    """A point, and an altitude above the plain."""

    at: Point
    altitude: Metres

    def __str__(self) -> str:
        return f"({self.at[0]:.6g}, {self.at[1]:.6g})" + (f" at {self.altitude:.6g} m" if self.altitude else "")


def spot_of(unit: Unit) -> Spot:
    assert unit.at is not None
    return Spot(unit.at, unit.altitude)


def distance(one: Spot, other: Spot) -> float:
    return round(math.dist((*one.at, one.altitude), (*other.at, other.altitude)), 6)


def between(start: Point, end: Point, share: float) -> Point:
    return round(start[0] + (end[0] - start[0]) * share, 9), round(start[1] + (end[1] - start[1]) * share, 9)


def area_at(point: Point, terrain: Terrain) -> Area:
    """A later area lies over an earlier one, and an edge belongs to its area."""
    x, y = point
    for area in reversed(terrain):
        if (x - area.from_[0]) * (x - area.to[0]) <= 0 and (y - area.from_[1]) * (y - area.to[1]) <= 0:
            return area
    return _PLAIN


def surface(point: Point, terrain: Terrain) -> Spot:
    return Spot(point, area_at(point, terrain).height)


def medium(spot: Spot, terrain: Terrain) -> str:
    """The terrain that a unit here is in, or "solid ground"."""
    area = area_at(spot.at, terrain)
    if spot.altitude >= area.height:
        return "air" if spot.altitude > area.height else area.kind
    return "underwater" if normal(area.kind) == "water" else "solid ground"


def can_be(unit: Unit, spot: Spot, terrain: Terrain, rules: Ruleset) -> bool:
    return share_of_move(unit, medium(spot, terrain), rules) > 0


def stretches(start: Point, end: Point, terrain: Terrain) -> Iterator[tuple[float, float, Area]]:
    """A straight line, cut where its terrain changes: the shares of it at which each piece begins and ends."""
    cuts, crossed = {0.0, 1.0}, []
    (west, east), (south, north) = sorted([start[0], end[0]]), sorted([start[1], end[1]])
    for area in terrain:
        (x1, y1), (x2, y2) = area.from_, area.to
        if (x1 < west > x2) or (x1 > east < x2) or (y1 < south > y2) or (y1 > north < y2):
            continue
        enters, leaves = 0.0, 1.0
        for here, there, one, other in zip(start, end, area.from_, area.to, strict=True):
            if here != there:
                first, second = sorted([(one - here) / (there - here), (other - here) / (there - here)])
                enters, leaves = max(enters, first), min(leaves, second)
            elif (here - one) * (here - other) > 0:
                leaves = -1
        if enters < leaves:
            cuts |= {enters, leaves}
            crossed.append(area)
    for begins, ends in pairwise(sorted(cuts)):
        yield begins, ends, area_at(between(start, end, (begins + ends) / 2), crossed)


def in_line(one: Spot, other: Spot, terrain: Terrain, rules: Ruleset) -> bool:
    """Whether no high ground stands between them."""
    low, high = (max(0, spot.altitude) + rules.field.eye_level for spot in (one, other))
    return all(
        area.height <= low + (high - low) * share
        for *shares, area in stretches(one.at, other.at, terrain)
        for share in shares
    )


@frozen
class Going(Record):
    """The ground as one unit walks it: the share of its move that it keeps in each kind, at its own level alone."""

    terrain: Terrain
    shares: tuple[tuple[str, float], ...]
    level: float

    def pace(self, area: Area) -> float:
        return dict(self.shares)[area.kind] if area.height == self.level else 0


def going_of(unit: Unit, start: Point, terrain: Terrain, rules: Ruleset) -> Going:
    kinds = sorted({area.kind for area in (_PLAIN, *terrain)})
    shares = tuple([(kind, share_of_move(unit, kind, rules)) for kind in kinds])
    return Going(terrain, shares, area_at(start, terrain).height)


def walk(going: Going, way: Sequence[Point], move: float) -> tuple[Point, float]:
    """Where a move along these points ends, or is stopped, and how much of it is left."""
    for start, end in pairwise(way):
        length = math.dist(start, end)
        for begins, ends, area in stretches(start, end, going.terrain) if length else ():
            pace = going.pace(area)
            if not pace:
                return between(start, end, max(0, begins - _MARGIN / length)), move
            if (cost := (ends - begins) * length / pace) > move + 1e-9:
                return _clear_of_edges(going, between(start, end, begins + move * pace / length), start), 0
            move -= cost
    return _clear_of_edges(going, way[-1], way[-2]), max(0, move)


def _clear_of_edges(going: Going, point: Point, came_from: Point) -> Point:
    if going.pace(area_at(point, going.terrain)):
        return point
    return between(point, came_from, min(1, _MARGIN / math.dist(point, came_from)))


@lru_cache(maxsize=1024)
def route(going: Going, start: Point, goal: Point) -> tuple[float, tuple[Point, ...]]:
    """The movement that the quickest way takes, and its points. With no way: infinity, and the straight line."""
    # 5 and 5.0 are one key to the cache, so both must give the same points.
    start, goal = (float(start[0]), float(start[1])), (float(goal[0]), float(goal[1]))
    places = [goal, *(corner for area in going.terrain for corner in _corners(area))]
    places = [place for place in places if going.pace(area_at(place, going.terrain))]
    # A way waits under the least that it could take. Its last leg is measured only if it comes to the front.
    waiting: list[tuple[float, bool, float, tuple[Point, ...]]] = [(0, True, 0, (start,))] if goal in places else []
    reached = set()
    while waiting:
        _, measured, spent, way = heapq.heappop(waiting)
        if (here := way[-1]) in reached:
            continue
        if not measured:
            if (spent := spent + _cost(going, way[-2], here)) < math.inf:
                heapq.heappush(waiting, (spent + math.dist(here, goal), True, spent, way))
        elif here == goal:
            return spent, (*way, goal)
        else:
            reached.add(here)
            for place in places:
                least = spent + math.dist(here, place) + math.dist(place, goal)
                heapq.heappush(waiting, (least, False, spent, (*way, place)))
    return math.inf, (start, goal)


def _cost(going: Going, start: Point, end: Point) -> float:
    paced = [(ends - begins, going.pace(area)) for begins, ends, area in stretches(start, end, going.terrain)]
    return sum(share / pace if pace else math.inf for share, pace in paced) * math.dist(start, end)


def _corners(area: Area) -> list[Point]:
    (west, east), (south, north) = (sorted(pair) for pair in zip(area.from_, area.to, strict=True))
    return [(x, y) for x in (west - _MARGIN, east + _MARGIN) for y in (south - _MARGIN, north + _MARGIN)]
