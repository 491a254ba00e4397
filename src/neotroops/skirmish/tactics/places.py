"""The few places that a unit considers in a turn."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import ceil, inf, sqrt

from neotroops.skirmish.tactics.ways import Way, home, nudged
from neotroops.skirmish.tactics.worth import NEAR
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import hurled_to, layout, open_between
from neotroops.skirmish.world.geometry import Neighbours, Point, beside, distance, rounded, toward
from neotroops.skirmish.world.terrain import Wall
from neotroops.skirmish.world.units import SPACING, Unit

# The cosine and sine of each sixth of a turn.
_HEXAGON = [(1.0, 0.0), *((x, y * sqrt(0.75)) for x in (0.5, -0.5) for y in (-1, 1)), (-1.0, 0.0)]
_SHELTERS, _MOST_ALONG_A_WALL = 2, 8


def on_the_way(view: View, unit: Unit, way: Way, metres: float) -> Iterator[Point]:
    """As far along the way as so many metres go. If a friend will stand there, also the places round it."""
    corner, left, end = way.after(metres)
    yield end
    if view.friends_near(end, view.rules.skirmish.dense_group).keys() - {unit.name}:
        zone = way.goal.zone
        room = view.rules.attacks.melee_reach if way.door else view.field.zones[zone].radius if zone else inf
        for place in around(view, end, way.goal.at if corner == end else corner, min(SPACING, 0.75 * room)):
            if open_between(view.field, corner, place):
                yield rounded(toward(corner, place, min(left, distance(corner, place))))


def around(view: View, centre: Point, ahead: Point, metres: float) -> Iterator[Point]:
    """A ring of places, the first towards another point. Each stops short of any wall."""
    dx, dy = toward((0, 0), (ahead[0] - centre[0], ahead[1] - centre[1]) if ahead != centre else (1, 0), metres)
    for cos, sin in _HEXAGON:
        yield hurled_to(view.field, centre, rounded((centre[0] + dx * cos - dy * sin, centre[1] + dx * sin + dy * cos)))


def in_reach(view: View, unit: Unit, point: Point) -> Iterator[Point]:
    """A place beside a point, if one move gets there."""
    reach = view.rules.attacks.melee_reach
    if reach / 2 < distance(unit.at, point) <= unit.entity.move + reach:
        metres = view.field.distance(unit.at, point, by=unit) - reach / 2
        if metres <= unit.entity.move + reach / 2:
            yield from view.field.walk(unit.at, point, min(metres, unit.entity.move), by=unit)[-1:]


def in_a_fight(view: View, unit: Unit, threat: Point, metres: float) -> Iterator[Point]:
    """Places on every side, and in cover from a threat or out of its sight."""
    field = view.field
    yield from around(view, unit.at, threat, metres)
    found = 0
    for *_, place in islice(view.shared(_shelters).within(nudged(view, unit.at), metres), NEAR):
        if (field.cover_at(place, threat) or not field.in_sight(place, threat)) and field.can_stand(place):
            taken = view.friends_near(place, view.rules.skirmish.dense_group).keys() - {unit.name}
            if not taken and field.distance(place, unit.at, by=unit) <= metres:
                yield place
                if (found := found + 1) == _SHELTERS:
                    return


def _shelters(view: View) -> Neighbours[Point]:
    field, centre = view.field, layout(view.field).bearings.middle
    zones = tuple([(it.at, it.radius) for it in field.zones.values() if it.cover])
    return _spots(tuple(layout(field).walls), zones, centre, view.rules.skirmish.behind_wall / 2)


def remoteness(view: View, place: Point) -> float:
    """A measure that turns and mirrors with the map. It settles ties, so that the compass never does."""
    return distance(place, layout(view.field).bearings.middle) + distance(place, view.shared(home)) / 3


def free_units(view: View) -> list[Unit]:
    """The friends that have no task. They are in order of place, so that the scenario's list settles no tie."""
    return sorted([it for it in view.friends if not it.task], key=lambda it: round(remoteness(view, it.at), 6))


@lru_cache(maxsize=32)
def _spots(walls: Sequence[Wall], zones: Sequence[tuple[Point, float]], centre: Point, off: float) -> Neighbours[Point]:
    """Places on both sides of each wall's ends, all along a low wall, and over each zone that gives cover."""
    spots: list[Point] = []
    for wall in walls:
        length = distance(wall.start, wall.end)
        inset = min(off, length / 4)
        steps = min(ceil(length / (2 * SPACING) - 1e-6), _MOST_ALONG_A_WALL) if wall.height else 1
        for step in range(steps + 1):
            spots += beside(toward(wall.start, wall.end, inset + (length - 2 * inset) * step / steps), wall.end, off)
    for (x, y), radius in zones:
        dx, dy = toward((0, 0), (centre[0] - x, centre[1] - y) if centre != (x, y) else (1, 0), 0.8 * radius)
        spots += [(x, y), *((x + dx * cos - dy * sin, y + dx * sin + dy * cos) for cos, sin in _HEXAGON)]
    return Neighbours((it, it) for it in sorted(map(rounded, spots), key=lambda it: round(distance(it, centre), 6)))
