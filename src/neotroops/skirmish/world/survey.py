"""Where a side has yet to look for the enemy.

A search goes in passes. The first needs only a glimpse, from any distance, of both faces of every wall, which finds
whoever is not cloaked. The second combs those places and the open ground from close by. Then it starts again.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from math import ceil, floor, inf

from neotroops.skirmish.world.field import Field, ground_of
from neotroops.skirmish.world.geometry import Point, beside, distance, toward
from neotroops.skirmish.world.sight import Barriers
from neotroops.skirmish.world.terrain import Bounds
from neotroops.skirmish.world.units import Unit

# Metres: how far from a wall its places lie, and how far apart. A long wall has no more than so many stretches.
_OFF_THE_WALL, _ALONG_THE_WALL, _MOST_STRETCHES = 0.4, 10, 4
_MOST_ROWS = 24
_ROUNDING, _MARGIN = 50, 10

# A record is the pass, and a bit in hexadecimal for each place that it has dealt with.
_RECORD = re.compile(r"([12]:[0-9a-f]{1,2000})?")


def is_record(looked: str) -> bool:
    return _RECORD.fullmatch(looked) is not None


def places_done(looked: str) -> int:
    return int(looked[2:] or "0", 16).bit_count()


def rounded_bounds(points: Iterable[Point]) -> Bounds:
    """A rectangle round some points, so coarse that it tells next to nothing about any of them."""
    xs, ys = zip(*points, strict=True)
    step = _ROUNDING
    while 4 * step < max(max(xs) - min(xs), max(ys) - min(ys)):
        step *= 2
    left, bottom = (floor((min(it) - _MARGIN) / step) * step for it in (xs, ys))
    right, top = (ceil((max(it) + _MARGIN) / step) * step for it in (xs, ys))
    return (left, bottom), (right, top)


class Survey:
    """The places to look at on a field. `places` are where the units start, which only widen the rounded bounds.

    Unless the field has its own, those `bounds` are measured from the middle of the terrain and along its axis, so
    that the places turn with the map.
    """

    def __init__(self, field: Field, places: Iterable[Point]) -> None:
        layout = ground_of(field).layout
        self._field, self._walls = field, layout.built
        self._frame = ((0, 0), (1, 0)) if field.bounds else (layout.bearings.middle, layout.bearings.axis)
        (x0, y0), (cos, sin) = self._frame
        points = [*places, *(end for wall in self._walls for end in wall), *(it.at for it in field.zones.values())]
        turned = (((x - x0) * cos + (y - y0) * sin, (y - y0) * cos - (x - x0) * sin) for x, y in points)
        self.bounds = field.bounds or rounded_bounds((round(x, 6), round(y, 6)) for x, y in turned)
        self._near = max(1, layout.rules.signatures.spotting_range / 2)
        self._seen = lru_cache(4096)(self._seen_from)
        self.unsearched = lru_cache(64)(self._unsearched)

    @cached_property
    def _passes(self) -> dict[str, list[Point]]:
        first = self._sifted([*self._by_walls(), *(zone.at for zone in self._field.zones.values())])
        return {"1": first, "2": self._sifted([*first, *self._in_the_open()])}

    def _by_walls(self) -> Iterator[Point]:
        for a, b in self._walls:
            length = distance(a, b)
            inset = min(_OFF_THE_WALL, length / 4)
            stretches = min(ceil(length / _ALONG_THE_WALL - 1e-6), _MOST_STRETCHES)
            for step in range(stretches + 1):
                spot = toward(a, b, inset + (length - 2 * inset) * step / stretches)
                yield from beside(spot, b, _OFF_THE_WALL)

    def _in_the_open(self) -> Iterator[Point]:
        rows = []
        for low, high in zip(*self.bounds, strict=True):
            count = min(ceil((high - low) / (2 * self._near)), _MOST_ROWS)
            rows.append([low + (high - low) * (row + 0.5) / count for row in range(count)])
        (x0, y0), (cos, sin) = self._frame
        return ((x0 + x * cos - y * sin, y0 + x * sin + y * cos) for x in rows[0] for y in rows[1])

    def _sifted(self, places: Iterable[Point]) -> list[Point]:
        return sorted(filter(self._field.can_stand, {(round(x, 8), round(y, 8)) for x, y in places}))

    def _seen_from(self, sight: Barriers, eye: Point, stage: str) -> int:
        places, reach = self._passes[stage], inf if stage == "1" else self._near + 1e-6
        near = [index for index, place in enumerate(places) if distance(eye, place) <= reach]
        return sum(1 << near[it] for it in sight.seen(eye, [places[index] for index in near])) if near else 0

    def _unsearched(self, looked: str) -> tuple[Point, ...]:
        """The places that the pass has yet to deal with. Some may be out of anybody's reach."""
        stage, done = self._read(looked)
        return tuple([place for index, place in enumerate(self._passes[stage]) if not done >> index & 1])

    def _read(self, looked: str) -> tuple[str, int]:
        return (looked[0], int(looked[2:], 16)) if looked else ("1" if self._passes["1"] else "2", 0)

    def after_looking(self, looked: str, field: Field, units: Sequence[Unit]) -> str:
        """A side's record once its active units have looked round the field as it knows it."""
        stage, done = self._read(looked)
        sight = ground_of(field).sight
        for _ in range(3):
            for unit in units:
                done |= self._seen(sight, unit.at, stage)
            looked = f"{stage}:{done:x}"
            if _any_in_reach(field, units, self.unsearched(looked)):
                break
            stage, done = "2" if stage == "1" else "1", 0
        return looked


def _any_in_reach(field: Field, units: Iterable[Unit], places: Sequence[Point]) -> bool:
    ground, tried = ground_of(field), set()
    for unit in units if places else ():
        if unit.entity.move or unit.entity.run:
            routes = ground.routes(unit, True)
            # Those who move alike in one region reach the same places.
            if (standing := (routes, routes.regions(unit.at) or unit.at)) not in tried:
                tried.add(standing)
                if any(routes.joins(unit.at, place) for place in places):
                    return True
    return False
