"""Denying the enemy the zones that its mission needs."""

from .doors import door_ahead
from .moves import Goal, first_in, lookout, way_into
from .plane import gap
from .public import Objective, Unit, View, Zone
from .shots import best_shot

# How many stand in a zone that the enemy must hold, or watch one where it must work.
_KEEPERS = 2
# How near to a zone its guards stand, as a share of the range at which they could spot a cloak.
_CLOSE = 0.6
# One in so many of those who are free guards the way out.
_AT_THE_EXIT = 3
# Those this near to a zone where the enemy must work are not lured away, until it is that near itself.
_AT_HOME, _INTRUDING = 40, 12


def threats(view: View) -> list[Objective]:
    """Each other side's next objective in a zone, and its way out."""
    found: dict[tuple[str, bool], Objective] = {}
    for it in view.objectives:
        if it.zone and it.side != view.side:
            found.setdefault((it.side, it.kind == "extract"), it)
    return list(found.values())


def _zone(view: View, threat: Objective) -> Zone:
    return view.field.zones[threat.zone or ""]


def _able(view: View) -> list[Unit]:
    return [it for it in view.friends if it.entity.items and it.entity.base_move]


def _keepers(view: View, zone: str, count: int) -> set[str]:
    return {it.name for it in first_in(view, view.field.zones[zone], view.shared(_able), count)}


def _entered(view: View, zone: Zone) -> bool:
    """Whether an enemy is known to have a clear way to a zone."""
    known = [*(it.at for it in view.enemies), *view.leads]
    return any(view.field.approach(it, zone.at, zone.radius) for it in known)


def _station(view: View, unit: Unit, threat: Objective) -> Goal | None:
    """In a zone that the enemy must hold; for any other, close by and with the zone in sight."""
    zone, field = _zone(view, threat), view.field
    # A locked door is better guarded than opened.
    ahead = door_ahead(view, unit, zone.at, locked=True) if field.doors and not view.shared(_entered, zone) else None
    if ahead or threat.kind != "hold":
        point = ahead[1] if ahead else zone.at
        near = max(zone.radius, _CLOSE * view.rules.signatures.spotting_range)
        if goal := lookout(view, unit, point, near):
            return goal
    return way_into(view, unit, zone.at, zone.radius)


def keep(view: View, unit: Unit, leash: float) -> Goal | None:
    """Its station, if it is one of those best placed to keep a zone that is no further than this from its post."""
    post = view.posts.get(unit.name, unit.at)
    for threat in view.shared(threats):
        zone = _zone(view, threat)
        # What can stand a hit is better in the zone than any number beside it.
        if gap(post, zone.at) <= zone.radius + leash and threat.kind != "extract":
            hardy = threat.kind == "hold" and unit.entity.hit_points > 2 and not unit.entity.flies
            if hardy and _fires_from_afar(view, unit, zone):
                return None
            if hardy or unit.name in view.shared(_keepers, threat.zone or "", _KEEPERS):
                return _station(view, unit, threat)
    return None


def _fires_from_afar(view: View, unit: Unit, zone: Zone) -> bool:
    """While the enemy has yet to take a zone, a big gun does better where it stands than among its targets."""
    if zone.contains(unit.at) or any(zone.contains(it.at) for it in view.enemies):
        return False
    return best_shot(view, unit, unit.at) is not None


def _unapproached(view: View) -> list[Zone]:
    zones = [_zone(view, it) for it in view.shared(threats) if it.kind == "hack"]
    known = [*(it.at for it in view.enemies), *view.leads]
    return [] if any(gap(at, it.at) <= it.radius + _INTRUDING for it in zones for at in known) else zones


def lies_in_wait(view: View, unit: Unit) -> bool:
    """Whether to let the enemy come to it: the enemy must, and one who is prepared has the first shot."""
    if view.objective or unit.seen_by or not (view.alarm and (view.enemies or view.leads)):
        return False
    return any(gap(unit.at, it.at) <= _AT_HOME for it in view.shared(_unapproached))


def guard(view: View, unit: Unit) -> Goal | None:
    """Where a unit with no enemy to go after should wait for one: at the way out, or at the nearest other zone."""
    exits = [it for it in view.shared(threats) if it.kind == "extract"]
    others = [it for it in view.shared(threats) if it.kind != "extract"]
    count = len(view.shared(_able)) // _AT_THE_EXIT
    if view.alarm and count:
        others = [it for it in exits if unit.name in view.shared(_keepers, it.zone or "", count)] or others
    # One who is dug in near the zone keeps eyes on the way to it, so that no cloak comes there unseen.
    if view.field.cover_at(unit.at) and any(gap(unit.at, _zone(view, it).at) <= _AT_HOME for it in others):
        return Goal(unit.at, unit.at)
    stations = [goal for it in others or exits if (goal := _station(view, unit, it))]
    if len(stations) < 2:
        return stations[0] if stations else None
    return min(stations, key=lambda it: view.field.distance(unit.at, it.spot, by=unit, opening=True))
