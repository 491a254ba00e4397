"""Where to stand: clear of friends, in cover, or out of harm's way."""

from collections.abc import Callable
from functools import partial

from .plane import Point, foot, gap, middle, shifted, toward
from .public import Contact, Unit, View, Zone

# Where to stand in place of a spot that is taken, best first: so many steps ahead, and so many to either side.
_STEPS = (
    (0, 0),
    (-0.2, 1),
    (1, 0),
    (-1, 0),
    (0.9, 1),
    (-1.2, 1),
    (-0.4, 2),
    (2, 0),
    (-2, 0),
    (1.9, 1),
    (0.8, 2),
    (-2.2, 1),
)
_DEEPEST_FIRST = sorted(_STEPS, key=lambda it: -it[0])
_STEP = 1.25
# With more friends than this within two steps, there is no room worth looking for.
_PACKED = 12
_BEHIND_A_WALL = 0.75
_MOST_SHELTERS = 3
# The ways to leave a danger, best first: so much of a step away from it, and so much to one side.
RETREATS = ((1, 0), (0.7, 0.7), (0.7, -0.7), (0, 1), (0, -1), (-0.7, 0.7), (-0.7, -0.7))


def _centre(view: View) -> Point:
    return middle([it.at for it in view.friends])


def is_free(view: View, unit: Unit, place: Point) -> bool:
    """Whether it would be in no dense group there."""
    near = view.friends_near(place, view.rules.skirmish.dense_group)
    return len(near) <= (unit.name in near)


def free_place(
    view: View, unit: Unit, spot: Point, metres: float, suits: Callable[[Point], bool], into: Point | None = None
) -> Point | None:
    """A free place that suits, at or near a spot and within so many metres of the unit by route.

    On the way `into` somewhere it would rather go further, to leave room for those who follow.
    """
    field, step = view.field, view.rules.skirmish.dense_group * _STEP
    if len(view.friends) > _PACKED and len(view.friends_near(spot, 2 * step)) > _PACKED:
        return None
    line, steps = ((spot, into), _DEEPEST_FIRST) if into and into != spot else ((unit.at, spot), _STEPS)
    # The side on which its friends are not comes first.
    right, left = (gap(shifted(spot, *line, 0, side), view.shared(_centre)) for side in (1, -1))
    hand = step if right > left - 1e-6 else -step
    for ahead, aside in steps:
        for side in (hand, -hand) if aside else (0,):
            place = shifted(spot, *line, ahead * step, aside * side)
            if gap(unit.at, place) > metres and ahead <= 0:
                place = toward(unit.at, place, metres - 1e-6)
            if (
                gap(unit.at, place) <= metres
                and is_free(view, unit, place)
                and suits(place)
                and field.distance(unit.at, place, by=unit) <= metres
            ):
                return place
    return None


def _shelters(view: View) -> tuple[list[Zone], list[tuple[Point, Point]]]:
    low = view.rules.skirmish.low_wall
    walls = [(it.start, it.end) for it in view.field.walls if it.height and it.height < low]
    return [it for it in view.field.zones.values() if it.cover], walls


def _spots(view: View, unit: Unit, enemy: Contact, metres: float) -> list[tuple[int, float, Point]]:
    """The nearest spot of each cover within so many metres, after its cover and its distance. The best come first."""
    (zones, walls), spots = view.shared(_shelters), []
    if unit.entity.flies or unit.entity.large:
        return []
    for zone in zones:
        if (away := gap(unit.at, zone.at) - zone.radius) < metres:
            spots.append((zone.cover, away, toward(zone.at, unit.at, zone.radius - min(0.3, zone.radius / 2))))
    for wall in walls:
        spot = foot(unit.at, toward(wall[0], wall[1], 1), toward(wall[1], wall[0], 1))
        if (away := gap(unit.at, spot)) < metres:
            spots.append((view.rules.skirmish.wall_cover, away, toward(spot, enemy.at, -_BEHIND_A_WALL)))
    return sorted(spots, key=lambda it: (-it[0], it[1]))


def shelters_near(view: View, unit: Unit, enemy: Contact, metres: float) -> list[Point]:
    """A free spot in each of the best few covers within so many metres, even where the enemy is in it too."""
    found = []
    for cover, _, spot in _spots(view, unit, enemy, metres)[:_MOST_SHELTERS]:
        covered = partial(lambda cover, place: view.field.cover_at(place) >= cover, cover)
        found.append(free_place(view, unit, spot, metres, covered, toward(spot, unit.at, -1)))
    return [it for it in found if it]


def cover_from(view: View, unit: Unit, enemy: Contact, near: Point, within: float) -> Point | None:
    """A free place in better cover, one move away and `within` so far of a point, with the enemy still in sight."""
    field, move = view.field, unit.entity.move
    if not (spots := _spots(view, unit, enemy, move)):
        return None
    here = field.cover_at(unit.at, enemy.at)

    def suits(place: Point) -> bool:
        return gap(place, near) <= within and field.cover_at(place, enemy.at) > here and field.in_sight(place, enemy.at)

    for cover, _, spot in spots:
        better = cover > here and gap(spot, near) <= within + 2 * _STEP and field.cover_at(spot, enemy.at) > here
        if better and (place := free_place(view, unit, spot, move, suits, toward(spot, unit.at, -1))):
            return place
    return None


def refuge(view: View, unit: Unit, danger: Point, metres: float, behind: Point | None = None) -> Point | None:
    """A place so many metres off, out of a danger's sight or else as far from it as can be."""
    field, best, furthest = view.field, None, gap(unit.at, danger) + 1
    # On top of the danger, any way is away: it takes the one it came by.
    away = next(
        (it for it in (unit.at, behind, view.posts.get(unit.name), view.landmark) if it and it != danger), danger
    )
    for ahead, aside in RETREATS:
        for share in (1, 0.5, 0.25):
            goal = shifted(unit.at, danger, away, ahead * metres * share, aside * metres * share)
            if path := field.walk(unit.at, goal, metres, by=unit):
                safety = gap(path[-1], danger) + metres * (not field.in_sight(path[-1], danger))
                if safety > furthest + 1e-6:
                    best, furthest = path[-1], safety
                if path[-1] == goal:
                    break
        if furthest >= gap(unit.at, danger) + metres - 1e-6:
            break
    return best
