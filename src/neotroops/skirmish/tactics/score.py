"""One score for a place and an action: harm dealt, less harm risked, plus progress, plus staying unseen."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf, sqrt
from operator import itemgetter
from typing import Any

from neotroops.common.value import unchecked_copy
from neotroops.rules.combat.signatures import at_rest, spotting_modifiers
from neotroops.skirmish.tactics import places
from neotroops.skirmish.tactics.chores import Deed, bar_doors, chores, dose_pays
from neotroops.skirmish.tactics.harm import NEAR, Fight, Foe, Shot, is_hidden, leads_near
from neotroops.skirmish.tactics.missions import Errand
from neotroops.skirmish.tactics.planner import errand_of
from neotroops.skirmish.tactics.ways import Goal, speed, way_of
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.turn.board import reacts
from neotroops.skirmish.turn.prospects import Prospect
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import door_face, has_key
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import TacticsName, Unit

Seen = Sequence[tuple[Foe, float]]

_BLANK = Order("nobody")
_MOVE, _RUN = Deed(0, "move"), Deed(0, "run")
_FIRING = ("attack", "aim", "throw", "plant")
# Too small to outweigh anything. It keeps a unit from moving for nothing.
_EFFORT = 1e-5


def decide(view: View, unit: Unit, weights: Weights, stance: TacticsName) -> Order | None:
    """The legal order with the best score."""
    declared = view.declared
    if declared and (not view.enemies or declared.door or declared.action not in (*_FIRING, "move", "run", "wait")):
        return declared
    if stance == "assault":
        weights = weights._replace(caution=weights.caution * weights.rash, cover=0)
    choice = Choice(view, unit, weights, errand_of(view, unit, weights, stance), stance)
    for _, place, deed in sorted(choice.options(), key=itemgetter(0), reverse=True):
        order = choice.order(place, deed)
        if order.action == "wait" and not order.drugs:
            return order if declared else None
        if view.can_order(order):
            return order
    return declared


def _fields_of(way: Prospect) -> dict[str, Any]:
    names, most = way.names, way.shots == way.weapon.rate_of_fire or way.action == "aim"
    return {"weapon": names if names[1:] else names[0], "warhead": way.warhead, "shots": None if most else way.shots}


class Choice:
    """One unit's options for one turn."""

    def __init__(self, view: View, unit: Unit, weights: Weights, errand: Errand, stance: TacticsName) -> None:
        self.view, self.unit, self.weights, self.errand, self.stance = view, unit, weights, errand, stance
        self.way = way = way_of(view, unit, errand.goal or Goal(unit.at, inf))
        self.left = way.left(unit.at)
        # The share of the battle's time that will be gone once the errand is done.
        needed = errand.later + (way.metres / (speed(unit) or 1) if way.metres < inf else 0)
        spent = min(0.95, (view.turn - 1 + needed) / (view.turn + view.turns_left))
        self.pressure = 1 + weights.urgency * spent * spent / (1 - spent) if errand.drive != "post" else 1
        self.hidden = is_hidden(unit)
        patience = weights.patience if self.hidden and self.pressure < weights.urgency else 0
        self.fight = fight = Fight(view, unit, weights, weights.ammo * (1 - spent), patience)
        self.pace = getattr(weights, errand.drive) * fight.worth * self.pressure
        self.zeal = sqrt(self.pressure) if errand.fights else 1
        self.sneaking = self.hidden and not view.enemy_alarm and not errand.fights and errand.drive != "post"
        self.leads = leads_near(view, unit.at)[:2]
        # A charge that was planted on an enemy goes where it goes.
        carriers = {it.contact.name: it.at for it in fight.foes}
        self.charges = [(carriers.get(it.target or "", it.at), it.blast) for it in view.pending[:NEAR] if it.blast]
        self.brawlers = any(not it.profile.guns for it in fight.foes)
        self.in_danger, self.chores = bool(self.charges), list[Deed]()
        self.threat = next(iter([*(it.at for it in fight.foes), *self.leads]), None)

    def options(self) -> list[tuple[float, Point, Deed]]:
        """Each place with each thing to do there, and their score. Only a unit in danger looks beyond its way."""
        view, unit, declared, way = self.view, self.unit, self.view.declared, self.way
        self.chores = [*self._chores()] if unit.entity.can_act and not declared else []
        move, run = unit.entity.move, unit.entity.run
        # The metres of each pace, and whether it is a run.
        paces = [(run, True)] if declared and declared.action == "run" else [(move, False)]
        if run > move and not declared and not (self.errand.walks and move):
            paces.append((run, True))
        found = dict.fromkeys([unit.at, *(it.place for it in self.chores if it.place)], paces[0][1])
        for metres, runs in paces:
            found = dict.fromkeys(places.on_the_way(view, unit, way, metres) if metres else (), runs) | found
        options = [it for place, runs in found.items() for it in self._options_at(place, runs=runs)]
        locked = way.door and view.field.doors[way.door].locked and way.at_door(unit.at)
        if self.in_danger or locked or (self.errand.leashed and self.threat):
            leash = way.goal.within * 0.9 if self.errand.leashed else inf
            ahead = way.after(move)[2] if self.sneaking or not self.threat else self.threat
            for metres, runs in paces:
                # A run gives up the attack, so a unit with a gun runs only to get on, or to get clear of a charge.
                if metres and (not runs or self.sneaking or self.charges or declared or not self.fight.profile.guns):
                    for place in places.in_a_fight(view, unit, self.fight, ahead, min(metres, leash)):
                        if place not in found:
                            found[place] = runs
                            options += self._options_at(place, runs=runs)
        return options

    def _options_at(self, place: Point, *, runs: bool) -> list[tuple[float, Point, Deed]]:
        unit, goal = self.unit, self.way.goal
        if self.errand.leashed and distance(place, goal.at) > max(goal.within, distance(unit.at, goal.at)):
            return []
        seen = self.fight.in_sight(place)
        risk = self.fight.risk(place, seen) if seen else 0
        deeds = [_RUN if runs else _MOVE]
        if unit.entity.can_act and not runs:
            deeds += self._attacks(place, seen, risk)
            deeds += self._work(place, risk) if self.errand.work or self.way.door else ()
            deeds += [it for it in self.chores if it.place in (None, place)]
        if declared := self.view.declared:
            deeds = [it for it in deeds if (it.action in _FIRING) == (declared.action in _FIRING)]
        standing = self._standing(place, seen, risk)
        return [(round(standing + it.value, 10), place, it) for it in deeds]

    def _standing(self, place: Point, seen: Seen, risk: float) -> float:
        """The part of the score that depends on the place alone."""
        view, unit, weights, fight = self.view, self.unit, self.weights, self.fight
        score = self.pace * (self.left - self.way.left(place))
        if self.hidden:
            spotted = self._spotting(seen)
            self.in_danger |= bool(spotted if self.sneaking else seen)
            score -= spotted * (weights.caution * risk + weights.spotted * fight.worth * self.sneaking)
        else:
            lurkers = sum(view.field.in_sight(place, it) for it in self.leads)
            self.in_danger |= bool(seen or lurkers)
            score -= weights.caution * (risk + fight.loss(weights.lead * lurkers))
        if self.threat and not unit.entity.flies and (cover := view.field.cover_at(place, self.threat)):
            lies_in_wait = self.hidden and seen and not self.sneaking and place == unit.at
            score += fight.worth * (weights.cover * cover + (weights.lurking if lies_in_wait else 0))
        for at, blast in self.charges:
            if view.field.in_sight(at, place):  # No haste is worth this.
                score -= self.zeal * self.pressure * fight.own_blast(blast, distance(place, at))
        group = view.rules.skirmish.dense_group
        for name, at in view.friends_near(place, group).items():
            if name != unit.name:
                score -= fight.worth * weights.crowd * bool(self.threat)
                # Only for the mission's sake does a unit squeeze onto a friend's spot.
                if distance(place, at) < group / 4:
                    score -= self.pace * (0.25 if self.errand.drive == "mission" and self.way.goal.zone else 1)
        if place != unit.at:
            score -= self.pace * any(metres < group / 4 for _, metres in seen)
            score -= _EFFORT * (1 + distance(place, places.centre_of(view)) / 1000)
        return score

    def _spotting(self, seen: Seen) -> float:
        """The chance that a hidden unit is spotted."""
        rules = self.view.rules
        numbers = rules.signatures
        near = [foe.contact.entity for foe, metres in seen if metres - foe.closing / 2 <= numbers.spotting_range]
        if not near:
            return 0
        modifier = max(sum(spotting_modifiers(it, at_rest(self.unit.entity, rules), rules)) for it in near)
        return min(1, max(0, 7 - numbers.spotting_target + modifier) / 6)

    def _attacks(self, place: Point, seen: Seen, risk: float) -> Iterator[Deed]:
        """The best attack from a place, and the ways to be ready for one."""
        view, unit, weights, fight = self.view, self.unit, self.weights, self.fight
        shot = fight.best_shot(place, seen, partial(self._showing, seen, risk) if self.hidden else lambda _: 0)
        if shot:
            names = tuple([it.name for it in shot.targets])
            fields = _fields_of(shot.way) | {"target": names if names[1:] else names[0]}
            # One who cannot react may lose a target that moves as it does.
            sure = 1 if place == unit.at or reacts(unit) else 1 - weights.unsteady
            yield Deed(self.zeal * sure * shot.value, shot.way.action, fields)
        if view.declared:
            if view.declared.action in _FIRING and not (shot and self.hidden):
                yield Deed(0, view.declared.action, self._as_declared())
            return
        if place == unit.at:
            yield from self._tracking(seen)
        if risk and self.brawlers and (blows := fight.risk(place, seen, melee=True)):
            yield Deed(weights.parry * blows, "parry")
        on_alert = (view.alarm or unit.prepared) and not (self.hidden and (view.enemies or self.sneaking))
        if on_alert and not shot and not view.neutral and (guns := fight.profile.guns):
            gun = next((it for it in guns if not it.blast), guns[0])
            fields = _fields_of(gun) | {"spare_friends": bool(gun.blast)}
            if gun.blast and (view.enemies or view.neutrals or view.captives):
                return
            # It fires on the nearest enemy in range, so it must not be one that is not worth the shot.
            wasted = fight.ammo_cost(gun) * bool(seen)
            if place == unit.at:
                yield Deed((weights.prepared * fight.worth if self.threat else _EFFORT) - wasted, "prepare", fields)
            elif self.threat and gun.action == "attack":
                yield Deed(weights.ready * fight.worth - wasted, "attack", fields)

    def _showing(self, seen: Seen, risk: float, shot: Shot) -> float:
        """What a hidden unit gives up by an attack. A blade is silent, if it kills and nobody finds the body."""
        weights, fight = self.weights, self.fight
        noticed = 1.0
        if shot.way.weapon.melee and sum(metres <= self.view.rules.skirmish.body_range for _, metres in seen) == 1:
            noticed = 1 - shot.share
        return (
            noticed
            * (weights.alarm * fight.worth * self.sneaking + weights.caution * weights.exposed * risk)
            / self.zeal
        )

    def _tracking(self, seen: Seen) -> Iterator[Deed]:
        view, unit, fight = self.view, self.unit, self.fight
        if not any(it.weapon.tracking for it in fight.profile.arms):
            return
        for foe, metres in seen:
            if foe.contact.name != unit.tracking:
                for way in view.prospects(unchecked_copy(unit, tracking=foe.contact.name), foe.contact, metres):
                    if way.weapon.tracking:
                        value = self.zeal * self.weights.delayed * fight.valued(foe, way).value
                        yield Deed(value, "track", {"weapon": way.names[0], "target": foe.contact.name})

    def _work(self, place: Point, risk: float) -> Iterator[Deed]:
        """What there is to do for the errand itself: at its goal, or at the next door."""
        view, unit, way, work = self.view, self.unit, self.way, self.errand.work
        if view.declared:
            return
        if work and way.goal.zone and view.field.zones[way.goal.zone].contains(place):
            if work == "extract":
                yield Deed(self.pace + self.weights.caution * risk, work)
            elif (
                place == unit.at and unit.can_hack and not any(it.action == work and not it.door for it in view.orders)
            ):
                yield Deed(self.pace, work)
        if way.door and (door := view.field.doors[way.door]).closed:
            spot, reach, at_door = door.nearest(place), view.rules.attacks.melee_reach, way.at_door(place)
            if not (at_door or door.locked):
                return
            if any(it.door == way.door for it in view.orders) or any(
                distance(at, spot) <= reach for at, _ in self.charges
            ):
                return
            if not door.locked or has_key(door, unit):
                yield from [Deed(self.pace, "open", {"door": way.door})] * at_door
                return
            hacks = door.hackable and unit.can_hack
            if hacks and place == unit.at and at_door:
                # Work on a lock is lost in a turn when the unit is attacked.
                yield Deed(self.pace * (self.hidden or not risk), "hack", {"door": way.door})
            yield from self._breaches(place, way.door, door.turns * 6 / (7 - door.target) if hacks else inf)

    def _breaches(self, place: Point, door: str, turns_saved: float) -> Iterator[Deed]:
        view, fight = self.view, self.fight
        blasts = [(it, it.blast) for it in fight.profile.arms if it.blast and view.field.blows(door, it.blast)]
        if not blasts or not (face := door_face(view.field, place, door)):
            return
        metres = distance(place, face)
        for way, blast in blasts:
            if metres <= (way.weapon.range or view.rules.attacks.melee_reach):
                harm = 0.0
                if way.action != "plant":  # Everybody has a turn to get clear of a charge.
                    harm = fight.own_blast(blast, metres, scatters=True) - fight.side_effects(blast, face)
                cost = fight.ammo_cost(way) + self.weights.alarm * fight.worth * self.sneaking
                if turns_saved < inf:
                    value = self.pace * (turns_saved - (way.action == "plant")) - cost
                else:  # There is no other way through, so the cost only picks the explosive.
                    value = self.pace * (1 + 1 / (1 + cost) + self.way.left(place) - self.left)
                yield Deed(value - harm, way.action, _fields_of(way) | {"door": door})

    def _chores(self) -> Iterator[Deed]:
        view, unit, errand = self.view, self.unit, self.errand
        idle = not self.left and not errand.work and not view.enemies
        yield from chores(view, unit, self.fight, self.weights, idle=idle, sneaking=self.sneaking)
        if self.stance == "hold" and view.alarm and view.on_guard and idle and not view.leads:
            yield from bar_doors(view, unit, self.weights.upkeep * self.fight.worth)

    def _as_declared(self) -> dict[str, Any]:
        declared = self.view.declared
        names = ("weapon", "warhead", "shots", "spare_friends")
        return {name: getattr(declared, name) for name in names}

    def order(self, place: Point, deed: Deed) -> Order:
        view, unit, fight = self.view, self.unit, self.fight
        still = place == unit.at
        action = "wait" if still and deed.action in ("move", "run") and not view.declared else deed.action
        if view.declared:
            drugs = view.declared.drugs
            action = "attack" if action == "aim" and not still else action
        else:
            drugs = unit.entity.hit_points == 1 and deed.action in _FIRING
            drugs = drugs and dose_pays(view, unit, fight.risk(place, fight.in_sight(place)), fight.stake)
        to = None if still and action not in ("move", "run") else place
        return unchecked_copy(_BLANK, **{"unit": unit.name, "action": action, "to": to, "drugs": drugs, **deed.fields})
