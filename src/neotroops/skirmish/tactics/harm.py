"""Harm dealt and harm risked by one unit, from the rules' own forecasts."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from neotroops.model.hit import Explosion
from neotroops.rules.combat.forecasts import blast_damage
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.tactics.worth import NEAR, Appraisal, by_name, meeting_place
from neotroops.skirmish.turn.prospects import Prospect
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.units import Contact, Unit

# How many enemies a unit weighs, and how many explosives against each.
_FOES, _BLASTS = 4, 3


class Shot(NamedTuple):
    """An attack, its `value`, and the `share` of its first target's points that it is expected to take."""

    value: float
    way: Prospect
    foes: tuple["Foe", ...]
    share: float


class Foe:
    """An enemy as one unit sees it: where it is expected to be `at`, and how much nearer it may come by `closing`."""

    def __init__(self, view: View, unit: Unit, enemy: Contact, side: Appraisal, weights: Weights) -> None:
        self.contact, self.at, targets = enemy, enemy.at, side.targets(enemy)
        self.profile, as_a_fighter, self.worth = side.size(enemy)
        if self.profile.guns and not side.vital.isdisjoint(targets):
            self.worth = max(self.worth, weights.quarry * as_a_fighter)
        # The share of its fire that the unit draws.
        self.attention = 1 if unit.name in side.vital else 1 / (len(targets) + (unit.name not in targets))
        self.claims = weights.claimed * view.attackers_of(enemy.name) / self.profile.points
        # A reacting unit has seen the others move, but not the varans.
        move = enemy.entity.move if not view.declared or enemy.entity.kind == "varan" else 0
        self.closing = move if unit.name in side.vital or not self.profile.guns else move * weights.closing
        if not self.profile.guns and (met := meeting_place(view, unit, enemy)) != enemy.at:
            self.at, self.closing = met, 0
        # By band of range and cover: the unit's attacks on it, and the damage of its own best attack.
        self.shots: dict[tuple[int, int], list[Shot]] = {}
        self.answers: dict[tuple[int, int], float] = {}


Seen = Sequence[tuple[Foe, float]]


class Fight:
    """One unit against the few enemies that matter most to it.

    `thrift` prices its ammunition. It holds its fire until a weapon does a share of its best damage, its `patience`.
    """

    def __init__(self, view: View, unit: Unit, weights: Weights, thrift: float, patience: float) -> None:
        self._view, self._unit, self._weights, self._thrift, self._patience = view, unit, weights, thrift, patience
        self.side = view.shared(Appraisal, weights)
        self.profile, self.worth, self.stake = self.side.size(unit)
        near = [*self.side.threats(unit.at)]
        if len(near) > _FOES:
            near = sorted(near, key=lambda it: self._remoteness(it[0], it[2]))[:_FOES]
        self.foes = [Foe(view, unit, it, self.side, weights) for *_, it in near]
        self._found: dict[object, list[Shot]] = {}

    def _remoteness(self, metres: float, enemy: Contact) -> float:
        view, (theirs, _, worth) = self._view, self.side.size(enemy)
        taken = 1 + view.attackers_of(enemy.name) / theirs.points
        return round(metres * taken * (1 if view.field.in_sight(self._unit.at, enemy.at) else 2) / worth, 6)

    def in_sight(self, place: Point) -> Seen:
        """The foes in sight of a place, and how far off each is."""
        in_sight = self._view.field.in_sight
        return [(foe, distance(place, foe.at)) for foe in self.foes if in_sight(place, foe.at)]

    def risk(self, place: Point, seen: Seen) -> float:
        """What the unit stands to lose at a place, to the foes in sight of it."""
        view, damage = self._view, 0.0
        sheltered = seen and self.side.has_cover and view.field.cover_at(place)
        for foe, gap in seen:
            metres, cover = max(1.0, gap - foe.closing), view.field.cover_at(place, foe.at) if sheltered else 0
            key = bisect_left(foe.profile.ranges, metres), cover
            if (answer := foe.answers.get(key)) is None:
                ways = view.prospects(foe.contact, self._unit, metres, cover) if foe.profile.arms else ()
                answer = foe.answers[key] = ways[0].damage * foe.attention if ways else 0
            # Even within range, one who cannot fire back is better off further away.
            damage += answer if self.profile.guns or not answer else answer * (1 - metres / foe.profile.ranges[-1] / 2)
        return self.loss(damage)

    def loss(self, damage: float) -> float:
        """The worth of so much damage to the unit itself, which can be lost only once."""
        return self.stake * damage / (self.profile.points + damage / 2)

    def shots(self, place: Point, seen: Seen) -> list[Shot]:
        """The attacks worth making from a place, best first. Most places are alike in range and cover."""
        field, ranges, covered = self._view.field, self.profile.ranges, self.side.has_cover
        step = 2 * self._weights.scatter  # Close by, the unit's own blasts tell places apart.
        covers = [field.cover_at(foe.at, place) if covered else 0 for foe, _ in seen]
        bands = [(bisect_left(ranges, gap), cover) for (_, gap), cover in zip(seen, covers, strict=True)]
        key = (*bands, *[(foe, min(3, int(gap / step))) for foe, gap in seen])
        if key not in self._found:
            shots = []
            for band, (foe, metres) in zip(bands, seen, strict=True):
                if band not in foe.shots:
                    foe.shots[band] = [*self._against(foe, metres, band[1])]
                shots += [self._less_own_blast(it, metres) for it in foe.shots[band]]
            shots += _split([it for it in shots if it.foes[0].profile.points == 1]) if len(seen) > 1 else ()
            self._found[key] = sorted(shots, key=lambda it: -round(it.value, 9))
        return self._found[key]

    def _less_own_blast(self, shot: Shot, metres: float) -> Shot:
        if not shot.way.blast or shot.way.action == "plant":  # The unit has a turn to get clear of a charge.
            return shot
        return shot._replace(value=shot.value - self.own_blast(shot.way.blast, metres - self._weights.scatter))

    def _against(self, foe: Foe, metres: float, cover: int) -> Iterator[Shot]:
        """The best attack with a gun or a blade, the best aimed one if that is better, and any better explosives."""
        view, best = self._view, 0.0
        ways = [it for it in view.prospects(self._unit, foe.contact, metres, cover) if it.damage]
        if view.declared:
            ways = [it for it in ways if (it.names, it.warhead) == (view.declared.weapons, view.declared.warhead)]
        elif self._patience:
            ideals = {it.names: it.damage for it in reversed(view.prospects(self._unit, foe.contact, 1.0))}
            ways = [it for it in ways if it.damage >= self._patience * ideals.get(it.names, 0)]
        for aimed in (False, True):
            shots = [self.valued(foe, it, metres) for it in ways if not it.blast and (it.action == "aim") == aimed]
            if shots and (shot := max(shots, key=lambda it: it.value)).value > best:
                best = shot.value
                yield shot
        for way in islice((it for it in ways if it.blast), _BLASTS):
            if way.blast and (shot := self.valued(foe, way, metres)).value > best:
                shot = shot._replace(value=shot.value - self.friendly_fire(way.blast, foe.at))
                yield from [shot] * (shot.value > best)

    def valued(self, foe: Foe, way: Prospect, metres: float) -> Shot:
        share = min(1, way.damage / foe.profile.points)
        unclaimed = (1 - min(share, self._weights.surest)) ** foe.claims
        value = foe.worth * (share + way.damage_to_others / foe.profile.points) * unclaimed
        value += self.side.splash(way.blast, foe.contact.at) if way.blast else 0
        value *= self._weights.delayed if way.action == "plant" else 1
        in_range = metres <= (way.weapon.range or metres)
        return Shot(value - self.ammo_cost(way, foe.profile.full_points * in_range), way, (foe,), share)

    def ammo_cost(self, way: Prospect, points: float = 0) -> float:
        """Scarce ammunition is kept for a target in range that has the `points` to take all of its damage."""
        if not (left := self.profile.rounds.get(way.names)):
            return 0
        best = next(it for it in self.profile.arms if it.names == way.names)
        damage = best.damage * (way.shots / best.shots if way.blast else 1)
        return self._thrift * max(0, damage - points) / left

    def friendly_fire(self, blast: Explosion, at: Point) -> float:
        """What a blast may do to the unit's friends, where their orders put them."""
        view, side, scatter = self._view, self.side, self._weights.scatter
        near = view.friends_near(at, blast.danger_radius_under(view.rules) + scatter)
        near.pop(self._unit.name, None)
        friends = ((view.shared(by_name)[name], place) for name, place in islice(near.items(), NEAR))
        harm = sum(side.size(friend)[2] * side.blasted(blast, at, friend, place, scatter) for friend, place in friends)
        return self._weights.friendly_fire * harm

    def own_blast(self, blast: Explosion, metres: float) -> float:
        """What the unit stands to lose to a blast of its own side."""
        rules = self._view.rules
        if metres > blast.danger_radius_under(rules):
            return 0
        return self._weights.friendly_fire * self.loss(blast_damage(blast, self._unit.entity, max(0, metres), rules))


def _split(shots: Sequence[Shot]) -> Iterator[Shot]:
    """Each burst, split between targets that have one point."""
    bursts: dict[tuple[tuple[str, ...], int], list[Shot]] = {}
    for shot in shots:
        if shot.way.shots > 1 and shot.share < 1 and not (shot.way.blast or shot.way.damage_to_others):
            bursts.setdefault((shot.way.names, shot.way.shots), []).append(shot)
    for (_, most), burst in bursts.items():
        if len(split := sorted(burst, key=lambda it: -round(it.value, 9))[:most]) > 1:
            shares = [1 - (1 - it.share) ** (1 / len(split)) for it in split]
            value = sum([it.value * share / it.share for it, share in zip(split, shares, strict=True)])
            yield Shot(value, split[0].way, tuple([it.foes[0] for it in split]), shares[0])
