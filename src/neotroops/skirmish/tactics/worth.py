"""What units are worth, and what a side works out once a turn about its enemies."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.circumstances import range_limits
from neotroops.rules.combat.forecasts import blast_damage, points_left
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.turn.prospects import Forecaster, Prospect
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import Field, layout
from neotroops.skirmish.world.geometry import Neighbours, Point, distance, toward
from neotroops.skirmish.world.units import Contact, Unit

# A unit considers only so many others, so that a turn's time is in step with the number of units.
NEAR = 8
# Firepower is measured against this target.
_DUMMY = Contact("Dummy", "dummies", Entity("Dummy", max_hit_points=8), (0, 0))


class Profile(NamedTuple):
    """An entity's `arms` at point-blank range, best first, and the `guns` among them.

    `rounds` has the ammunition of each, and `ranges` the distances at which some test changes.
    """

    arms: Sequence[Prospect]
    guns: Sequence[Prospect]
    rounds: dict[tuple[str, ...], int | None]
    ranges: Sequence[float]
    points: int
    full_points: int


@lru_cache(maxsize=4096)
def _profile(entity: Entity, rules: Ruleset) -> Profile:
    ways = Forecaster(rules, Field(), ()).prospects(Contact(entity.name, "", entity, (0, 0)), _DUMMY, 1.0, 0)
    arms = [it for it in ways if it.action != "aim"]
    ranges, points = range_limits([it.weapon for it in arms], rules), points_left(entity)
    guns, rounds = [it for it in arms if not it.weapon.melee], {it.names: entity.ammo(it.weapon) for it in arms}
    return Profile(arms, guns, rounds, ranges, points, max(points, entity.max_hit_points + entity.armor.points))


def profile(view: View, unit: Unit | Contact) -> Profile:
    return _profile(unit.entity, view.rules)


def is_hidden(unit: Unit) -> bool:
    return unit.entity.cloaked and not unit.seen_by


def meeting_place(view: View, unit: Unit, enemy: Contact) -> Point:
    """Where to expect an enemy. Two with only blades meet half way, or each would run past to the other's place."""
    reach, gap, theirs = view.rules.attacks.melee_reach, distance(unit.at, enemy.at), profile(view, enemy)
    if gap <= 2 * reach or theirs.guns or not theirs.arms or profile(view, unit).guns or is_hidden(unit):
        return enemy.at
    comes = view.field.in_sight(unit.at, enemy.at) and (not view.declared or enemy.entity.kind == "varan")
    return toward(enemy.at, unit.at, min(enemy.entity.move, (gap - reach / 2) / 2)) if comes else enemy.at


def _named(view: View, hunted_by_us: bool) -> frozenset[str]:
    objectives = (it for it in view.objectives if (it.kind == "eliminate" and it.side == view.side) == hunted_by_us)
    return frozenset(name for it in objectives for name in it.units)


def quarry(view: View) -> frozenset[str]:
    """The enemies whose fall the side needs."""
    return view.shared(_named, True)


def vital(view: View) -> frozenset[str]:
    """The side's units that its mission needs, or that the enemy hunts."""
    return view.shared(_named, False)


def by_name(view: View) -> dict[str, Unit | Contact]:
    units: tuple[Unit | Contact, ...] = (*view.friends, *view.captives, *view.enemies, *view.neutrals)
    return {it.name: it for it in units}


def _leads(view: View) -> Neighbours[Point]:
    return Neighbours((it, it) for it in view.leads)


def leads_near(view: View, point: Point) -> list[Point]:
    return [it for *_, it in islice(view.shared(_leads).nearest(point), NEAR)] if view.leads else []


class Appraisal:
    """One side's figures for one turn. None of them depends on the orders given so far."""

    def __init__(self, view: View, weights: Weights) -> None:
        self._view, self._weights, self.vital, self._quarry = view, weights, vital(view), quarry(view)
        self.has_cover = any(it.cover for it in view.field.zones.values()) or bool(layout(view.field).low)
        bystanders: tuple[Unit | Contact, ...] = (*view.captives, *view.neutrals)
        self._bystanders = Neighbours((it.at, it) for it in bystanders)
        # A neutral side fears the armed units that it sees, if they are of several sides and so may fight.
        armed = [it for it in view.neutrals if it.entity.items and not it.captive] if view.neutral else []
        threats = armed if len({it.side for it in armed}) > 1 else view.enemies
        self._threats = Neighbours((it.at, it) for it in threats)
        self._sizes: dict[str, tuple[Profile, float, float]] = {}
        self._targets: dict[str, list[str]] = {}
        self._splashes: dict[tuple[Explosion, Point], float] = {}

    def threats(self, point: Point) -> Iterator[tuple[float, int, Contact]]:
        return islice(self._threats.nearest(point), NEAR)

    def size(self, unit: Unit | Contact) -> tuple[Profile, float, float]:
        """A unit's profile, its worth as a fighter, and its worth with the mission counted."""
        if unit.name not in self._sizes:
            weights, theirs = self._weights, profile(self._view, unit)
            damage = max(weights.harmless, theirs.arms[0].damage if theirs.arms else 0)
            worth = theirs.full_points**weights.size * damage**weights.firepower
            stake = worth * (weights.vital if unit.name in self.vital else 1)
            if unit.name in self._quarry:  # It matters as much if it is unarmed.
                stake = weights.quarry * max(worth, theirs.full_points**weights.size)
            self._sizes[unit.name] = theirs, worth, stake
        return self._sizes[unit.name]

    def targets(self, enemy: Contact) -> list[str]:
        """The friends that an enemy can see. Its fire is spread over them."""
        if enemy.name not in self._targets:
            view = self._view
            near = (it for it in islice(view.nearest_friends(enemy.at), NEAR) if not is_hidden(it))
            self._targets[enemy.name] = [it.name for it in near if view.field.in_sight(enemy.at, it.at)]
        return self._targets[enemy.name]

    def blasted(self, blast: Explosion, at: Point, unit: Unit | Contact, place: Point, scatter: float = 0) -> float:
        """The share of a unit that a blast takes, if the unit stands at a place and the blast strays towards it."""
        if not self._view.field.in_sight(at, place):
            return 0
        damage = blast_damage(blast, unit.entity, max(0, distance(at, place) - scatter), self._view.rules)
        return damage / self.size(unit)[0].points

    def splash(self, blast: Explosion, at: Point) -> float:
        """What a blast does to the enemies round its target, less what it may do to captives and neutrals."""
        if (blast, at) not in self._splashes:
            weights, radius = self._weights, blast.danger_radius_under(self._view.rules)
            enemies = (it for metres, _, it in self.threats(at) if 0 < metres <= radius)
            value = sum(self.size(it)[2] * self.blasted(blast, at, it, it.at) for it in enemies)
            for *_, it in islice(self._bystanders.within(at, radius + weights.scatter), NEAR):
                value -= weights.friendly_fire * weights.bystander * self.blasted(blast, at, it, it.at, weights.scatter)
            self._splashes[blast, at] = value
        return self._splashes[blast, at]
