"""Where a side has yet to look for the enemy.

A search goes in passes. An odd pass needs only a glimpse, from any distance, of both faces of every wall, which finds
whoever is not cloaked. An even pass combs those places and a grid over the open ground from close by. On a large field
each even pass takes another share of the grid, and on a field without bounds, one more ring round it as well.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from neotroops.common.value import Record, frozen
from neotroops.model.standard import STANDARD
from neotroops.skirmish.world.field import Field, layout, routes, sight_walls
from neotroops.skirmish.world.floor import rooms_at
from neotroops.skirmish.world.geometry import Point, beside, distance, on_the_plane, toward
from neotroops.skirmish.world.rooms import without_secrets
from neotroops.skirmish.world.sight import Array
from neotroops.skirmish.world.terrain import Bounds
from neotroops.skirmish.world.units import Unit

# Metres: how far from a wall its places lie, and how far apart. A long wall has no more than so many stretches.
_OFF_THE_WALL, _ALONG_THE_WALL, _MOST_STRETCHES = 0.4, 10, 4
_MOST_ROWS = 24
_ROUNDING, _MARGIN = 50, 10
_MOST_RINGS = 1000

# A record is the pass, and a bit in hexadecimal for each place that it has dealt with.
_RECORD = re.compile(r"([1-9][0-9]{0,7}:[0-9a-f]{1,100000})?")


def is_record(looked: str) -> bool:
    return _RECORD.fullmatch(looked) is not None


def places_done(looked: str) -> int:
    return int(looked.partition(":")[2] or "0", 16).bit_count()


def rounded_bounds(points: Iterable[Point]) -> Bounds:
    """A rectangle round some points, with a margin, rounded outwards."""
    xs, ys = zip(*points, strict=True)
    step = _ROUNDING
    while 4 * step < max(max(xs) - min(xs), max(ys) - min(ys)):
        step *= 2
    left, bottom = (floor((min(it) - _MARGIN) / step) * step for it in (xs, ys))
    right, top = (ceil((max(it) + _MARGIN) / step) * step for it in (xs, ys))
    return (left, bottom), (right, top)


@lru_cache(maxsize=32)
def survey_of(field: Field, starts: tuple[Point, ...]) -> "Survey":
    """The search of a side whose units start at these places. No secret of the field moves a place."""
    doors, zones = ([name for name, it in things.items() if it.secret] for things in (field.doors, field.zones))
    return Survey(without_secrets(field, doors, zones), () if field.bounds else starts)


class _Axis(NamedTuple):
    """The `rows` of a grid, one way. A pass takes only each `stride`-th of them."""

    low: float
    spacing: float
    rows: int
    stride: int

    def at(self, row: int) -> float:
        return self.low + self.spacing * (row + 0.5)


@frozen
class Survey(Record):
    """The places to look at on a field. Without bounds they are laid out along the terrain, and so turn with it."""

    field: Field
    starts: tuple[Point, ...]

    @cached_property
    def _built(self) -> list[tuple[Point, Point]]:
        return [*((it.start, it.end) for it in layout(self.field).walls), *layout(self.field).doorways]

    @cached_property
    def _near(self) -> float:
        return max(1, (self.field.rules or STANDARD).signatures.spotting_range / 2)

    @cached_property
    def _glimpsed(self) -> list[Point]:
        places = [zone.at for zone in self.field.zones.values()]
        for a, b in self._built:
            length = distance(a, b)
            stretches = min(ceil(length / _ALONG_THE_WALL - 1e-6), _MOST_STRETCHES)
            shares = [step / stretches for step in range(stretches + 1)] if length > 4 * _OFF_THE_WALL else [0.5]
            for share in shares:
                spot = toward(a, b, _OFF_THE_WALL + (length - 2 * _OFF_THE_WALL) * share)
                places += beside(spot, b, _OFF_THE_WALL)
        return self._sifted(places)

    @cached_property
    def _frame(self) -> tuple[Point, Point]:
        """The origin and the first axis of the grid."""
        bearings = layout(self.field).bearings
        return ((0, 0), (1, 0)) if self.field.bounds else (bearings.middle, bearings.axis)

    @cached_property
    def _axes(self) -> list[_Axis]:
        (x0, y0), (cos, sin) = self._frame
        points = [
            *self.starts,
            *(end for it in self._built for end in it),
            *(it.at for it in self.field.zones.values()),
        ]
        turned = [((x - x0) * cos + (y - y0) * sin, (y - y0) * cos - (x - x0) * sin) for x, y in points]
        bounds = self.field.bounds or rounded_bounds([(round(x, 6), round(y, 6)) for x, y in turned] or [(0, 0)])
        spans = [(low, high, ceil((high - low) / (2 * self._near))) for low, high in zip(*bounds, strict=True)]
        return [_Axis(low, (high - low) / rows, rows, ceil(rows / _MOST_ROWS)) for low, high, rows in spans]

    def places(self, stage: int) -> list[Point]:
        return self._glimpsed if stage % 2 else self._sifted([*self._glimpsed, *self._in_the_open(stage // 2 - 1)])

    def _in_the_open(self, before: int) -> Iterator[Point]:
        """The part of the grid that is combed after so many even passes."""
        across, along = self._axes
        shift, first = divmod(before, across.stride)
        cells = [
            *product(range(first, across.rows, across.stride), range(shift % along.stride, along.rows, along.stride))
        ]
        lap, ring = divmod(before, _MOST_RINGS)
        if ring and not self.field.bounds:
            xs, ys = (range(-ring, it.rows + ring) for it in self._axes)
            cells += product(xs[lap % across.stride :: across.stride], (ys[0], ys[-1]))
            cells += product((xs[0], xs[-1]), ys[lap % along.stride :: along.stride])
        (x0, y0), (cos, sin) = self._frame
        spots = ((across.at(x), along.at(y)) for x, y in cells)
        return (on_the_plane((x0 + x * cos - y * sin, y0 + x * sin + y * cos)) for x, y in spots)

    def _after(self, stage: int) -> int:
        across, along = self._axes
        return stage % min(2 * across.stride * along.stride * (1 if self.field.bounds else _MOST_RINGS), 10**7) + 1

    def _sifted(self, places: Iterable[Point]) -> list[Point]:
        return sorted(filter(self.field.can_stand, {(round(x, 8) + 0.0, round(y, 8) + 0.0) for x, y in places}))

    def _read(self, looked: str) -> tuple[int, int]:
        stage, _, done = looked.partition(":")
        return (int(stage), int(done, 16)) if looked else (1 if self._glimpsed else 2, 0)

    def unsearched(self, looked: str) -> tuple[Point, ...]:
        """The places that the pass has yet to deal with. Some may be out of anybody's reach."""
        return _unsearched(self, *self._read(looked))

    def after_looking(self, looked: str, field: Field, units: Sequence[Unit]) -> str:
        """A side's record once its active units have looked round the field as it knows it."""
        stage, done = self._read(looked)
        for _ in range(3):
            for unit in units:
                done |= _seen(self, stage, field, unit.at, None if stage % 2 else self._near + 1e-6)
            looked = f"{stage}:{done:x}"
            if _any_in_reach(field, units, _unsearched(self, stage, done)):
                break
            stage, done = self._after(stage), 0
        return looked


@lru_cache(maxsize=32)
def _pass(survey: Survey, stage: int) -> tuple[list[Point], Array]:
    places = survey.places(stage)
    return places, np.array(places, float).reshape(-1, 2)


@lru_cache(maxsize=128)
def _unsearched(survey: Survey, stage: int, done: int) -> tuple[Point, ...]:
    bits = f"{done:b}"[::-1].ljust(len(places := _pass(survey, stage)[0]), "0")
    return tuple([place for place, bit in zip(places, bits, strict=False) if bit == "0"])


@lru_cache(maxsize=512)
def _seen(survey: Survey, stage: int, field: Field, eye: Point, reach: float | None) -> int:
    """The mask of the places that an eye sees."""
    places = _pass(survey, stage)[1]
    x, y = (places - eye).T
    near = np.arange(len(places)) if reach is None else np.flatnonzero(x * x + y * y <= reach * reach)
    return sum(1 << it for it in near[sight_walls(field).visible(eye, places[near])].tolist()) if len(near) else 0


def _any_in_reach(field: Field, units: Iterable[Unit], places: Sequence[Point]) -> bool:
    tried = set()
    for unit in units if places else ():
        if unit.entity.move or unit.entity.run:
            ways = routes(field, unit, opening=True)
            # Those who move alike in one room reach the same places.
            if (standing := (ways, rooms_at(ways.floor, unit.at))) not in tried:
                tried.add(standing)
                if any(ways.joins(unit.at, place) for place in places):
                    return True
    return False
