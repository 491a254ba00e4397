"""Harm dealt and harm risked, from the rules' own forecasts."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion
from neotroops.rules.combat.circumstances import reach
from neotroops.rules.combat.forecasts import blast_damage
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.turn.prospects import Prospect
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import layout
from neotroops.skirmish.world.geometry import FURTHEST, Neighbours, Point, distance, toward
from neotroops.skirmish.world.units import SPACING, Contact, Unit

# A unit considers only so many others, so that a turn's time is in step with the number of units.
NEAR, _FOES, _BLASTS = 8, 4, 3
# Firepower is measured against this target.
_BUTT = Contact("Butt", "nobody", Entity("Butt", max_hit_points=8), (FURTHEST, FURTHEST))


class Profile(NamedTuple):
    """A unit's `arms` at point-blank range, best first, the `ranges` where they change, and its `points` left."""

    arms: Sequence[Prospect]
    ranges: Sequence[float]
    points: int
    full_points: int

    @property
    def guns(self) -> list[Prospect]:
        return [it for it in self.arms if not it.weapon.melee]

    @property
    def reach(self) -> float:
        return self.ranges[-1] if self.ranges else inf

    def worth(self, weights: Weights) -> float:
        damage = max(weights.harmless, self.arms[0].damage if self.arms else 0)
        return float(self.full_points**weights.size * damage**weights.firepower)


def profile(view: View, unit: Unit | Contact) -> Profile:
    return view.shared(_profile, unit)


def _profile(view: View, unit: Unit | Contact) -> Profile:
    entity, arms = unit.entity, [it for it in view.prospects(unit, _BUTT, 1.0) if it.action != "aim"]
    ranges = {reach(it.weapon, view.rules, aimed=aimed) for it in arms for aimed in (False, True)}
    ranges |= {it.weapon.range or 0 for it in arms}
    points = 1 if entity.armor.unarmored else entity.hit_points + entity.armor_points
    return Profile(arms, sorted(ranges), points, max(points, entity.max_hit_points + entity.armor.points))


def is_hidden(unit: Unit) -> bool:
    return unit.entity.cloaked and not unit.seen_by


def _named(view: View) -> tuple[frozenset[str], frozenset[str]]:
    """The enemies whose fall the side needs, and its own units that a mission needs or hunts."""
    hunts = [it for it in view.objectives if it.kind == "eliminate" and it.side == view.side]
    others = [it for it in view.objectives if it not in hunts]
    return frozenset(name for it in hunts for name in it.units), frozenset(name for it in others for name in it.units)


def quarry(view: View) -> frozenset[str]:
    return view.shared(_named)[0]


def vital(view: View) -> frozenset[str]:
    return view.shared(_named)[1]


def _has_cover(view: View) -> bool:
    return any(it.cover for it in view.field.zones.values()) or bool(layout(view.field).low)


def by_name(view: View) -> dict[str, Unit | Contact]:
    return {it.name: it for it in (*view.friends, *view.captives, *view.enemies, *view.neutrals)}


def _leads(view: View) -> Neighbours[Point]:
    return Neighbours((it, it) for it in view.leads)


def leads_near(view: View, point: Point) -> list[Point]:
    return [it for *_, it in islice(view.shared(_leads).nearest(point), NEAR)] if view.leads else []


def _others(view: View) -> Neighbours[Unit | Contact]:
    return Neighbours((it.at, it) for it in (*view.captives, *view.neutrals))


def _in_its_sight(view: View, enemy: Contact) -> list[str]:
    near = islice(view.nearest_friends(enemy.at), NEAR)
    return [it.name for it in near if not is_hidden(it) and view.field.in_sight(enemy.at, it.at)]


def _combatants(view: View) -> Neighbours[Contact]:
    """The armed units that a neutral side sees, if they are of several sides and so may fight."""
    armed = [it for it in view.neutrals if it.entity.items and not it.captive]
    return Neighbours((it.at, it) for it in (armed if len({it.side for it in armed}) > 1 else ()))


class Shot(NamedTuple):
    """An attack, its `value`, and the `share` of its first target's points that it is expected to take."""

    value: float
    way: Prospect
    targets: tuple[Contact, ...]
    share: float


class Foe:
    """An enemy as one unit sees it: where it is expected to be `at`, and what its loss is worth."""

    def __init__(self, view: View, unit: Unit, enemy: Contact, weights: Weights) -> None:
        self.contact, self.profile, self.at = enemy, profile(view, enemy), enemy.at
        self.worth = self.profile.worth(weights) * (weights.quarry if enemy.name in quarry(view) else 1)
        self.claims = weights.claimed * view.attackers_of(enemy.name) / self.profile.points
        # A reacting unit has seen the others move, but not the varans.
        move = enemy.entity.move if not view.declared or enemy.entity.kind == "varan" else 0
        self.closing = move if unit.name in vital(view) or not self.profile.guns else move * weights.closing
        if enemy.entity.items and self.profile.arms and not self.profile.guns and not is_hidden(unit):
            # It must come to the unit to hurt it. Two who each ran to the other's place would never meet.
            step = min(move, (distance(unit.at, enemy.at) - view.rules.attacks.melee_reach / 2) / 2)
            if step > 0 and not profile(view, unit).guns and view.field.in_sight(unit.at, enemy.at):
                self.at, self.closing = toward(enemy.at, unit.at, step), 0
        # Its fire is spread over all whom it can see.
        rivals = [it for it in view.shared(_in_its_sight, enemy) if it != unit.name]
        self.attention = 1.0 if unit.name in vital(view) else 1 / (1 + len(rivals))
        self.shots: dict[tuple[int, int], list[Shot]] = {}
        self.ideals: dict[tuple[str, ...], float] = {}
        self.answers: dict[tuple[int, int], float] = {}


class Fight:
    """One unit against the few enemies that matter most to it."""

    def __init__(self, view: View, unit: Unit, weights: Weights, thrift: float, patience: float) -> None:
        self._view, self._unit, self._weights, self._thrift = view, unit, weights, thrift
        self.profile = profile(view, unit)
        self.worth = self.profile.worth(weights)
        self.stake = self.worth * (weights.vital if unit.name in vital(view) else 1)
        self.patience, self._has_cover = patience, view.shared(_has_cover)
        self._costs: dict[tuple[tuple[str, ...], int], float] = {}
        self._side_effects: dict[tuple[str, Explosion], float] = {}
        enemies = view.nearest_enemies(unit.at)
        if view.neutral:
            enemies = (it for *_, it in view.shared(_combatants).nearest(unit.at))
        near = [*islice(enemies, NEAR)]
        if len(near) > _FOES:
            near = sorted(near, key=self._remoteness)[:_FOES]
        self.foes = [Foe(view, unit, it, weights) for it in near]

    def _remoteness(self, enemy: Contact) -> float:
        view, at, theirs = self._view, self._unit.at, profile(self._view, enemy)
        worth = theirs.worth(self._weights) * (self._weights.quarry if enemy.name in quarry(view) else 1)
        taken = 1 + view.attackers_of(enemy.name) / theirs.points
        return round(distance(at, enemy.at) * taken * (1 if view.field.in_sight(at, enemy.at) else 2) / worth, 6)

    def in_sight(self, place: Point) -> list[tuple[Foe, float]]:
        """The foes in sight of a place, and how far off each is."""
        in_sight = self._view.field.in_sight
        return [(foe, distance(place, foe.at)) for foe in self.foes if in_sight(place, foe.at)]

    def risk(self, place: Point, seen: Sequence[tuple[Foe, float]], *, melee: bool = False) -> float:
        """What the unit stands to lose at a place, to the foes in sight of it."""
        view, unit, damage = self._view, self._unit, 0.0
        sheltered = self._has_cover and view.field.cover_at(place)
        for foe, metres in seen:
            if melee and foe.profile.guns:
                continue
            metres, cover = max(1.0, metres - foe.closing), view.field.cover_at(place, foe.at) if sheltered else 0
            key = bisect_left(foe.profile.ranges, metres), cover
            if key not in foe.answers:
                ways = view.prospects(foe.contact, unit, metres, cover)
                foe.answers[key] = ways[0].damage * foe.attention if ways else 0
            # Even within range, one who cannot fire back is better off further away.
            damage += foe.answers[key] * (1 if self.profile.guns else 1 - min(1, metres / foe.profile.reach) / 2)
        return self.loss(damage)

    def loss(self, damage: float) -> float:
        """The worth of so much damage to the unit itself. It can be lost only once."""
        return self.stake * damage / (self.profile.points + damage / 2)

    def best_shot(self, place: Point, seen: Sequence[tuple[Foe, float]], cost: Callable[[Shot], float]) -> Shot | None:
        """The attack from a place that is worth most, less its `cost`. A burst may be split between frail targets."""
        view, still = self._view, place == self._unit.at
        shots, bursts = [], dict[tuple[tuple[str, ...], int], list[Shot]]()
        for foe, metres in () if view.neutral else seen:
            cover = view.field.cover_at(foe.at, place) if self._has_cover else 0
            if (key := (bisect_left(self.profile.ranges, metres), cover)) not in foe.shots:
                foe.shots[key] = [*self._against(foe, metres, cover)]
            for shot in foe.shots[key]:
                way = shot.way
                if way.blast and way.action != "plant" and (own := self.own_blast(way.blast, metres, scatters=True)):
                    shot = shot._replace(value=shot.value - own)
                if still or way.action != "aim":
                    shots.append(shot)
                if (
                    way.shots > 1
                    and not (way.blast or way.damage_to_others)
                    and foe.profile.points == 1
                    and shot.share < 1
                ):
                    bursts.setdefault((way.names, way.shots), []).append(shot)
        for (_, most), burst in bursts.items():
            if len(burst) > 1:
                split = sorted(burst, key=lambda it: -round(it.value, 9))[:most]
                shares = [1 - (1 - it.share) ** (1 / len(split)) for it in split]
                value = sum([it.value * share / it.share for it, share in zip(split, shares, strict=True)])
                shots.append(Shot(value, split[0].way, tuple([it.targets[0] for it in split]), shares[0]))
        best = max(shots, key=lambda it: round(it.value - cost(it), 9), default=None)
        return best and best._replace(value=best.value - cost(best))

    def _against(self, foe: Foe, metres: float, cover: int) -> Iterator[Shot]:
        """The best way with a gun, the best aimed one if that is better, and the explosives that may beat both."""
        ways = [it for it in self._view.prospects(self._unit, foe.contact, metres, cover) if self._may_use(foe, it)]
        best = 0.0
        for aimed in (False, True):
            shots = [self.valued(foe, it) for it in ways if not it.blast and (it.action == "aim") == aimed]
            if shots and (shot := max(shots, key=lambda it: it.value)).value > best:
                best = shot.value
                yield shot
        crowd = 1 + sum(distance(it.at, foe.at) <= SPACING * 2 for it in self.foes if it is not foe)
        hopeful = (it for it in ways if it.blast and crowd * foe.worth * it.damage / foe.profile.points > best)
        yield from (shot for it in islice(hopeful, _BLASTS) if (shot := self.valued(foe, it)).value > best)

    def _may_use(self, foe: Foe, way: Prospect) -> bool:
        """A reaction keeps its weapon. A hidden unit holds its fire until the weapon is at a good range."""
        view, unit = self._view, self._unit
        if view.declared:
            return (way.names, way.warhead) == (view.declared.weapons, view.declared.warhead)
        if not (self.patience and way.damage):
            return way.damage > 0
        if not foe.ideals:
            foe.ideals = {it.names: it.damage for it in reversed(view.prospects(unit, foe.contact, 1.0))}
        return way.damage >= self.patience * foe.ideals.get(way.names, 0)

    def valued(self, foe: Foe, way: Prospect) -> Shot:
        share = min(1, way.damage / foe.profile.points)
        value = foe.worth * (share + way.damage_to_others / foe.profile.points) * (1 - min(share, 0.99)) ** foe.claims
        if way.blast:
            if (key := (foe.contact.name, way.blast)) not in self._side_effects:
                self._side_effects[key] = self.side_effects(way.blast, foe.at, foe.contact.name)
            value += self._side_effects[key]
        value *= self._weights.delayed if way.action == "plant" else 1
        return Shot(value - self.ammo_cost(way), way, (foe.contact,), share)

    def ammo_cost(self, way: Prospect) -> float:
        """Scarce ammunition is kept for targets that are worth it, for as long as there is time to meet them."""
        if (key := (way.names, way.shots)) not in self._costs:
            left = self._unit.entity.ammo(way.weapon)
            best = next((it for it in self.profile.arms if it.names == way.names), way)
            spent = way.shots / best.shots if way.blast else 1
            self._costs[key] = self._thrift * best.damage * spent / left if left else 0
        return self._costs[key]

    def side_effects(self, blast: Explosion, at: Point, target: str | None = None) -> float:
        """What a blast does to other enemies, less what it does to friends, captives and neutrals."""
        view, weights, friends = self._view, self._weights, self._view.shared(by_name)
        scatter = view.rules.attacks.scatter_die / 2
        radius = blast.danger_radius_under(view.rules) + scatter

        def share(it: Unit | Contact, place: Point, margin: float) -> float:
            if (metres := distance(at, place)) > radius or not view.field.in_sight(at, place):
                return 0
            damage = sum(blast_damage(blast, it.entity, max(0, metres - off), view.rules) for off in (0, margin)) / 2
            return min(1, damage / profile(view, it).points)

        value = sum(it.worth * share(it.contact, it.at, -scatter) for it in self.foes if it.contact.name != target)
        for name, place in islice(view.friends_near(at, radius).items(), NEAR):
            if name != self._unit.name:
                worth = profile(view, friends[name]).worth(weights) * (weights.vital if name in vital(view) else 1)
                value -= weights.friendly_fire * worth * share(friends[name], place, scatter)
        for *_, it in islice(view.shared(_others).within(at, radius), NEAR):
            value -= weights.friendly_fire * weights.bystander * share(it, it.at, scatter)
        return value

    def own_blast(self, blast: Explosion, metres: float, *, scatters: bool = False) -> float:
        """What the unit stands to lose to a blast of its own side, which may scatter if it is yet to be fired."""
        view, entity = self._view, self._unit.entity
        scatter = view.rules.attacks.scatter_die / 2 if scatters else 0
        if metres > blast.danger_radius_under(view.rules) + scatter:
            return 0
        damage = sum(blast_damage(blast, entity, max(0, metres - off), view.rules) for off in (0, scatter)) / 2
        return self._weights.friendly_fire * self.loss(damage)
