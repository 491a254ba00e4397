"""One score for a place and an action: harm dealt, less harm risked, plus progress, plus staying unseen."""

from collections.abc import Iterator
from math import inf, sqrt
from operator import itemgetter

from neotroops.common.value import unchecked_copy
from neotroops.rules.combat.signatures import at_rest, spotting_modifiers
from neotroops.skirmish.tactics import places
from neotroops.skirmish.tactics.chores import Deed, Prices, bar_doors, chores, door_work, dose_pays, fields_of
from neotroops.skirmish.tactics.harm import Fight, Seen, Shot
from neotroops.skirmish.tactics.missions import Errand
from neotroops.skirmish.tactics.planner import errand_of
from neotroops.skirmish.tactics.ways import Goal, speed, way_of
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.tactics.worth import NEAR, is_hidden, leads_near
from neotroops.skirmish.turn.board import reacts
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import TacticsName, Unit

Option = tuple[float, Point, Deed]

_BLANK, _MOVE, _RUN = Order("nobody"), Deed(0, "move"), Deed(0, "run")
_FIRING = ("attack", "aim", "throw", "plant")
# Too small to outweigh anything. It keeps a unit from moving for nothing.
_EFFORT = 1e-5


def decide(view: View, unit: Unit, weights: Weights, stance: TacticsName) -> Order | None:
    """The legal order with the best score."""
    declared = view.declared
    if declared and (not view.enemies or declared.door or declared.action not in (*_FIRING, "move", "run", "wait")):
        return declared
    choice = Choice(view, unit, weights, errand_of(view, unit, weights, stance), stance)
    for _, place, deed in sorted(choice.options(), key=itemgetter(0), reverse=True):
        order = choice.order(place, deed)
        if order.action == "wait":
            return None
        if view.can_order(order):
            return order
    return declared


class Choice:
    """One unit's options for one turn."""

    def __init__(self, view: View, unit: Unit, weights: Weights, errand: Errand, stance: TacticsName) -> None:
        self.view, self.unit, self.weights, self.errand, self.stance = view, unit, weights, errand, stance
        self.way = way = way_of(view, unit, errand.goal or Goal(unit.at, inf))
        self.left, self.hidden = self._left(unit.at), is_hidden(unit)
        self.sneaking = self.hidden and not view.enemy_alarm and not errand.fights and errand.drive != "post"
        # The share of the battle's time that will be gone once the errand is done.
        needed = errand.later + (way.metres / (speed(unit) or 1) if way.metres < inf else 0)
        spent = min(weights.latest, (view.turn - 1 + needed) / (view.turn + view.turns_left))
        pressure = 1 + weights.urgency * spent * spent / (1 - spent) if errand.drive != "post" else 1
        patience = weights.patience if self.hidden and pressure < weights.urgency else 0
        self.fight = fight = Fight(view, unit, weights, weights.ammo * (1 - spent), patience)
        # The weights of this turn: of a turn's progress, of harm dealt, and of harm risked.
        self.pace, self.pressure = getattr(weights, errand.drive) * fight.worth * pressure, pressure
        self.zeal = sqrt(pressure) if errand.fights else 1
        if errand.fights:  # Getting nearer to an enemy pays only in the turns that follow.
            self.pace *= 1 - 1 / max(1, view.turns_left)
        self.caution = weights.caution * (weights.rash if stance == "assault" else 1)
        self.leads = leads_near(view, unit.at)[:2]
        self.threat = fight.foes[0].at if fight.foes else next(iter(self.leads), None)
        # A charge that was planted on an enemy goes where it goes.
        carriers = {it.contact.name: it.at for it in fight.foes} if view.pending else {}
        self.charges = [(carriers.get(it.target or "", it.at), it.blast) for it in view.pending[:NEAR] if it.blast]
        self.chores = [*self._chores()] if unit.entity.can_act and not view.declared else []
        self.in_danger = bool(self.charges)

    def _left(self, place: Point) -> float:
        """Roughly the turns from a place to the goal or the next door. Even a last short step costs time."""
        metres = self.way.left(place)
        return 0 if metres is None else metres / (speed(self.unit) or 1) + self.weights.last_step

    def options(self) -> list[Option]:
        """Each place with each thing to do there, and their score. Only a unit in danger looks beyond its way."""
        view, unit, declared, way = self.view, self.unit, self.view.declared, self.way
        move, run = unit.entity.move, unit.entity.run
        # The metres of each pace, and whether it is a run.
        paces = [(run, True)] if declared and declared.action == "run" else [(move, False)]
        if run > move and not declared and not (self.errand.walks and move):
            paces.append((run, True))
        found = dict.fromkeys([unit.at, *(it.place for it in self.chores if it.place)], paces[0][1])
        if not paces[0][1] and any(it.weapon.melee for it in self.fight.profile.arms[:2]):
            found |= {place: False for foe in self.fight.foes[:2] for place in places.in_reach(view, unit, foe.at)}
        for metres, runs in paces:
            found = dict.fromkeys(places.on_the_way(view, unit, way, metres) if metres else (), runs) | found
        options = [it for place, runs in found.items() for it in self._options_at(place, runs=runs)]
        locked_out = way.door and view.field.doors[way.door].locked and way.at_door(unit.at)
        if self.in_danger or locked_out or (self.errand.leashed and self.threat):
            leash = way.goal.within * 0.9 if self.errand.leashed else inf
            ahead = way.after(move)[2] if self.sneaking or not self.threat else self.threat
            for metres, runs in paces:
                # A run gives up the attack, so a unit with a gun runs only to get on, or to get clear of a charge.
                if metres and (not runs or self.sneaking or self.charges or declared or not self.fight.profile.guns):
                    for place in places.in_a_fight(view, unit, ahead, min(metres, leash)):
                        options += () if place in found else self._options_at(place, runs=runs)
                        found[place] = runs
        return options

    def _options_at(self, place: Point, *, runs: bool) -> list[Option]:
        unit, goal, declared = self.unit, self.way.goal, self.view.declared
        if self.errand.leashed and distance(place, goal.at) > max(goal.within, distance(unit.at, goal.at)):
            return []
        seen = self.fight.in_sight(place)
        risk = self.fight.risk(place, seen)
        if declared and declared.action in _FIRING:
            fields = {name: getattr(declared, name) for name in ("weapon", "warhead", "shots", "spare_friends")}
            deeds = [self._attack(place, seen, risk) or Deed(0, declared.action, fields)]
        else:
            deeds = [_RUN if runs else _MOVE]
            if unit.entity.can_act and not runs and not declared:
                deeds += self._deeds(place, seen, risk)
        standing = self._standing(place, seen, risk)
        return [(round(standing + it.value, 10), place, it) for it in deeds]

    def _standing(self, place: Point, seen: Seen, risk: float) -> float:
        """The part of the score that depends on the place alone."""
        view, unit, weights, fight, still = self.view, self.unit, self.weights, self.fight, place == self.unit.at
        score = 0 if still else self.pace * (self.left - self._left(place))
        if self.hidden:
            spotted = self._spotting(seen)
            self.in_danger |= bool(spotted if self.sneaking else seen)
            score -= spotted * (self.caution * risk + weights.spotted * fight.worth * self.sneaking)
        else:
            lurkers = sum([view.field.in_sight(place, it) for it in self.leads])
            self.in_danger |= bool(risk or lurkers)
            score -= self.caution * (risk + fight.loss(weights.lead * lurkers))
        if self.threat and fight.side.has_cover and not unit.entity.flies and self.stance != "assault":
            cover = view.field.cover_at(place, self.threat)
            lies_in_wait = cover and still and seen and self.hidden and not self.sneaking
            score += fight.worth * (weights.cover * cover + (weights.lurking / self.pressure if lies_in_wait else 0))
        for at, blast in self.charges:
            if view.field.in_sight(at, place):  # No haste is worth this.
                score -= self.zeal * self.pressure * fight.own_blast(blast, distance(place, at))
        if view.captives and self._frees_too_soon(place):
            score, self.in_danger = score - weights.bystander, True
        group = view.rules.skirmish.dense_group
        for name, at in view.friends_near(place, group).items():
            if name != unit.name:
                score -= fight.worth * weights.crowd * bool(self.threat)
                if distance(place, at) < group / 4:  # Only for a mission does a unit squeeze onto a friend's spot.
                    score -= self.pace * (
                        weights.squeeze if self.errand.drive == "mission" and self.way.goal.zone else 1
                    )
        if not still:
            score -= self.pace * any(metres < group / 4 for _, metres in seen)
            score -= _EFFORT * (1 + places.remoteness(view, place) / 1000)
        return score

    def _frees_too_soon(self, place: Point) -> bool:
        """Whether a place is in reach of a captive, although the unit's errand is only to look, or to fight."""
        view, goal, reach = self.view, self.way.goal, self.view.rules.attacks.melee_reach
        near = (it.at for it in view.captives[:NEAR] if distance(place, it.at) <= reach)
        return (goal.within > reach or self.errand.fights) and any(view.field.in_sight(place, it) for it in near)

    def _spotting(self, seen: Seen) -> float:
        """The chance that a hidden unit is spotted."""
        rules, numbers = self.view.rules, self.view.rules.signatures
        near = [foe.contact.entity for foe, metres in seen if metres - foe.closing / 2 <= numbers.spotting_range]
        if not near:
            return 0
        trace = at_rest(self.unit.entity, rules)
        modifier = max(sum(spotting_modifiers(it, trace, rules)) for it in near)
        return min(1, max(0, 7 - numbers.spotting_target + modifier) / 6)

    def _deeds(self, place: Point, seen: Seen, risk: float) -> Iterator[Deed]:
        """All that a unit could do at the end of a combat move."""
        view, unit, way, work, still = self.view, self.unit, self.way, self.errand.work, place == self.unit.at
        if deed := self._attack(place, seen, risk) or self._readiness(place, seen):
            yield deed
        if still and seen:
            yield from self._tracking(seen)
        if risk and (brawlers := [it for it in seen if not it[0].profile.guns]):
            yield Deed(self.weights.parry * self.fight.risk(place, brawlers), "parry")
        if work and way.goal.zone and view.field.zones[way.goal.zone].contains(place):
            if work == "extract":
                yield Deed(self.pace + self.caution * risk, work)
            elif still and unit.can_hack and not any(it.action == work and not it.door for it in view.orders):
                yield Deed(self.pace, work)
        if way.door:
            prices = Prices(self.pace, self.weights.alarm * self.fight.worth * self.sneaking, self.pressure)
            lost = self._left(place) - self.left
            yield from door_work(view, unit, self.fight, way, place, prices, lost, quiet=self.hidden or not risk)
        yield from (it for it in self.chores if it.place in (None, place))

    def _attack(self, place: Point, seen: Seen, risk: float) -> Deed | None:
        """The best attack from a place."""
        still, best, value = place == self.unit.at, None, -inf
        for shot in self.fight.shots(place, seen) if seen and not self.view.neutral else ():
            if self.zeal * shot.value <= value:
                break
            net = self.zeal * shot.value * (1 if still else self._after_a_move(shot))
            net -= self._showing(shot, seen, risk) if self.hidden else 0
            if (still or shot.way.action != "aim") and net > value:
                best, value = shot, net
        if best is None:
            return None
        names = tuple([it.contact.name for it in best.foes])
        fields = fields_of(best.way, target=names if names[1:] else names[0], spare_friends=self._spares(best, place))
        return Deed(value, best.way.action, fields)

    def _spares(self, shot: Shot, place: Point) -> bool:
        """Whether to hold fire if the target moves up to friends. A side does so if it has units that it needs."""
        view, blast, at = self.view, shot.way.blast, shot.foes[0].at
        if not blast or not (self.fight.side.vital or view.captives):
            return False
        radius = blast.diameter_under(view.rules) / 2
        return distance(place, at) > radius and not view.friends_near(at, radius)

    def _after_a_move(self, shot: Shot) -> float:
        """The share of an attack that is left if its target moves at the same time as the unit."""
        foe = shot.foes[0]
        if not foe.closing or (reacts(self.unit) and foe.contact.entity.kind != "varan"):
            return 1
        return 1 - (self.weights.elusive if shot.way.weapon.melee and foe.profile.guns else self.weights.unsteady)

    def _showing(self, shot: Shot, seen: Seen, risk: float) -> float:
        """What a hidden unit gives up by an attack. A blade is silent, if it kills and nobody finds the body."""
        cost = self.weights.alarm if self.sneaking else self.weights.surprise * bool(shot.foes[0].profile.arms)
        cost = cost * self.fight.worth + self.caution * self.weights.exposed * risk
        alone = shot.way.weapon.melee and sum(gap <= self.view.rules.skirmish.body_range for _, gap in seen) == 1
        return cost * (1 - shot.share) if alone else cost

    def _readiness(self, place: Point, seen: Seen) -> Deed | None:
        """With no target, a unit can stand prepared, or move with its gun ready. It then fires on the nearest enemy."""
        view, unit, weights, fight = self.view, self.unit, self.weights, self.fight
        holds_fire = view.neutral or (self.hidden and (view.enemies or self.sneaking))
        if holds_fire or not (view.alarm or unit.prepared) or not (guns := fight.profile.guns):
            return None
        gun = next((it for it in guns if not it.blast), guns[0])
        if gun.blast and (view.enemies or view.neutrals or view.captives):
            return None
        fields, wasted = fields_of(gun, spare_friends=bool(gun.blast)), fight.ammo_cost(gun) if seen else 0
        if place == unit.at:
            return Deed((weights.prepared * fight.worth if self.threat else _EFFORT) - wasted, "prepare", fields)
        # One who reacts can also answer an enemy who shows itself in this turn.
        alert = reacts(unit) and (self.threat or self.errand.fights)
        value = fight.worth * (weights.alert if alert else weights.ready)
        return Deed(value - wasted, "attack", fields) if (alert or self.threat) and gun.action == "attack" else None

    def _tracking(self, seen: Seen) -> Iterator[Deed]:
        view, unit, fight = self.view, self.unit, self.fight
        for foe, metres in seen if any(it.weapon.tracking for it in fight.profile.guns) else ():
            if (name := foe.contact.name) != unit.tracking:
                for way in view.prospects(unchecked_copy(unit, tracking=name), foe.contact, metres):
                    if way.weapon.tracking:
                        value = self.zeal * self.weights.delayed * fight.valued(foe, way, metres).value
                        yield Deed(value, "track", {"weapon": way.names[0], "target": name})

    def _chores(self) -> Iterator[Deed]:
        view, unit = self.view, self.unit
        idle = not self.left and not self.errand.work and not view.enemies
        yield from chores(view, unit, self.fight, self.weights, idle=idle, sneaking=self.sneaking)
        if self.stance == "hold" and view.alarm and view.on_guard and idle and not view.leads:
            yield from bar_doors(view, unit, self.weights.upkeep * self.fight.worth)

    def order(self, place: Point, deed: Deed) -> Order:
        view, unit, fight, action, still = self.view, self.unit, self.fight, deed.action, place == self.unit.at
        if view.declared:
            drugs, action = view.declared.drugs, "attack" if action == "aim" and not still else action
        elif still and action in ("move", "run"):
            return _BLANK
        else:
            drugs = action in _FIRING and dose_pays(view, unit, fight, place)
        to = None if still and action not in ("move", "run") else place
        return unchecked_copy(_BLANK, **{"unit": unit.name, "action": action, "to": to, "drugs": drugs, **deed.fields})
