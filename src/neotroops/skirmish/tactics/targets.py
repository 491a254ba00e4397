"""Who the enemies are: which of them matter, and how much."""

from collections.abc import Iterator, Sequence
from math import inf
from operator import itemgetter
from typing import NamedTuple

from .plane import Point, gap
from .public import Contact, Entity, Unit, View

# What an enemy is worth, beside the damage that it could do in a turn: for being armed, and for being there at all.
_ARMED, _UNARMED = 0.15, 0.03
# How many times as much for one whom the mission names, and for one in a zone that either side needs.
_QUARRY, _IN_THE_WAY = 4, 3
# The points that drugs are likely to give a varan back, less this for each dose that it has had.
_DRUGS, _A_DOSE = 2, 0.7
# What a point of a side's own is worth: in those of an equal force, and in those of a varan, which are hard to take.
_LOYALTY, _FOR_A_VARAN = 1.5, 0.15
# Sorting more than this many for each unit is slower than asking the view.
_MANY = 40


class Kind(NamedTuple):
    """Enemies who are much alike, so that the nearest of them in the open is the best target among them."""

    enemies: list[Contact]
    armed: bool
    frail: bool
    wanted: bool
    weight: float


def points(entity: Entity) -> float:
    """The damage that it takes to put an entity out of action."""
    if entity.armor.unarmored:
        return 1
    condition = entity.condition
    left = condition.hit_points + condition.armor_points
    return left + max(0, _DRUGS - _A_DOSE * condition.doses) if entity.kind == "varan" else left


def kinds(view: View) -> list[Kind]:
    """The enemies that are worth attacking, the weightiest first. The unarmed are left alone if the mission allows."""
    objective = view.objective
    quarry = set(objective.units) if objective and objective.kind == "eliminate" else set()
    spares = objective is not None and (bool(quarry) or objective.kind not in ("eliminate", "custom"))
    contested = [
        view.field.zones[it.zone]
        for it in view.objectives
        if it.zone and (it.kind == "hold" or (it.kind == "hack" and it.side != view.side))
    ]
    found: dict[tuple[object, ...], Kind] = {}
    for enemy in view.enemies:
        entity, wanted = enemy.entity, enemy.name in quarry
        armed, in_the_way = bool(entity.items), bool(contested) and any(it.contains(enemy.at) for it in contested)
        if armed or wanted or in_the_way or not spares:
            weight = _QUARRY if wanted else _IN_THE_WAY if in_the_way else 1
            key = weight, armed, entity.flies, entity.cloaked, entity.armor.save, int(points(entity)).bit_length()
            if key not in found:
                found[key] = Kind([], armed, key[-1] == 1, wanted, weight)
            found[key].enemies.append(enemy)
    return [found[key] for key in sorted(found, reverse=True)]


def nearest(view: View, enemies: Sequence[Contact], at: Point) -> Iterator[tuple[float, Contact]]:
    """Some of the enemies with their distances, nearest first."""
    if len(enemies) == 1:
        return iter([(gap(at, enemies[0].at), enemies[0])])
    if len(enemies) > _MANY:
        names = view.shared(_names, enemies[0].name)
        return ((gap(at, it.at), it) for it in view.nearest_enemies(at) if it.name in names)
    return iter(sorted([(gap(at, it.at), it) for it in enemies], key=itemgetter(0)))


def _names(view: View, first: str) -> set[str]:
    return next({it.name for it in kind.enemies} for kind in view.shared(kinds) if kind.enemies[0].name == first)


def menace(view: View, enemy: Contact, unit: Unit, metres: float) -> float:
    """The damage that an enemy could do to a unit in a turn."""
    ways = view.prospects(enemy, unit, metres)
    return ways[0].damage if ways else 0


def danger(view: View, unit: Unit, place: Point, most: float = inf) -> float:
    """The damage that all in view could do to a unit at a place, from where they stand. It stops counting at `most`."""
    total, field = 0.0, view.field
    for enemy in view.shared(_armed):
        if total > most:
            break
        if field.in_sight(enemy.at, place):
            ways = view.prospects(enemy, unit, gap(enemy.at, place), field.cover_at(place, enemy.at))
            total += ways[0].damage if ways else 0
    return total


def price(view: View) -> float:
    """The damage to the enemy that pays for a point of the side's own. At 1 or more, it risks no friend at all.

    A side with neither a mission nor a varan accepts losses against varans, and against a far weaker force.
    """
    if view.objective or any(it.entity.kind == "varan" for it in view.friends):
        return inf
    if any(it.entity.kind == "varan" for it in view.enemies):
        return _FOR_A_VARAN
    ours, theirs = (sum([points(it.entity) for it in side if it.entity.items]) for side in (view.friends, view.enemies))
    return _LOYALTY * theirs / ours if ours and theirs else inf


def _armed(view: View) -> list[Contact]:
    """The large first, since they do most."""
    return sorted([it for it in view.enemies if it.entity.items], key=lambda it: not it.entity.large)


def worth_of(view: View, kind: Kind, enemy: Contact) -> float:
    """What each point of damage to an enemy is worth."""
    worths = view.shared(_worths)
    if enemy.name not in worths:
        worth = 1 if kind.weight > 1 else _UNARMED
        if kind.armed:
            friend = next(view.nearest_friends(enemy.at))
            worth = _ARMED + menace(view, enemy, friend, max(0, gap(enemy.at, friend.at) - enemy.entity.move))
        worths[enemy.name] = kind.weight * worth / points(enemy.entity)
    return worths[enemy.name]


def _worths(view: View) -> dict[str, float]:
    return {}
