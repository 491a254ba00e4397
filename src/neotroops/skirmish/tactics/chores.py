"""Actions on doors, and those that look after a unit or its friends, valued on the scale of the score."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from neotroops.common.errors import IllegalActionError
from neotroops.model.entity import Entity
from neotroops.rules.varans.repair import repairables
from neotroops.rules.varans.transfers import ammo_moved, slot_moved
from neotroops.skirmish.tactics.harm import Fight
from neotroops.skirmish.tactics.places import in_reach
from neotroops.skirmish.tactics.ways import Way
from neotroops.skirmish.tactics.weights import Weights
from neotroops.skirmish.tactics.worth import NEAR
from neotroops.skirmish.turn.prospects import Prospect
from neotroops.skirmish.turn.views import View
from neotroops.skirmish.world.field import door_face, has_key
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.units import Unit

# The mean of a d6, which says how long a repair takes.
_ROLL = 3.5


class Deed(NamedTuple):
    """An action, the other `fields` of its order, and its `value`. It is done at one `place`, or else anywhere."""

    value: float
    action: str
    fields: Mapping[str, Any] = {}
    place: Point | None = None


class Prices(NamedTuple):
    """What a unit would give for a `turn`, to avoid the `noise` of a blast, and to avoid `harm` to its own side."""

    turn: float
    noise: float
    harm: float


def fields_of(way: Prospect, **more: object) -> dict[str, Any]:
    """The fields of an order to use a weapon in that way."""
    names, most = way.names, way.shots == way.weapon.rate_of_fire or way.action == "aim"
    fields = {"weapon": names if names[1:] else names[0], "warhead": way.warhead, "shots": None if most else way.shots}
    return fields | more


def door_work(
    view: View, unit: Unit, fight: Fight, way: Way, place: Point, prices: Prices, lost: float, *, quiet: bool
) -> Iterator[Deed]:
    """The ways through the next door, from a place that is so many turns of `lost` ground away."""
    name, reach, pace = way.door or "", view.rules.attacks.melee_reach, prices.turn
    door, at_door = view.field.doors[name], way.at_door(place)
    if not door.closed or not (at_door or door.locked) or any(it.door == name for it in view.orders):
        return
    if any(distance(it.at, door.nearest(it.at)) <= reach for it in view.pending[:NEAR]):
        return
    if not door.locked or has_key(door, unit):
        yield from [Deed(pace, "open", {"door": name})] * at_door
        return
    hacks = door.hackable and unit.can_hack
    if hacks and at_door and place == unit.at:
        near = (it for it in islice(view.nearest_friends(place), NEAR) if way.at_door(it.at))
        begun = [it.name for it in near if any(job.action == "hack" and job.what == name for job in it.jobs)]
        if unit.name in begun or not begun:  # A turn's work is lost if the unit is attacked.
            yield Deed(pace * quiet, "hack", {"door": name})
    blasts = [(it, it.blast) for it in fight.profile.arms if it.blast and view.field.blows(name, it.blast)]
    face = door_face(view.field, place, name) if blasts else None
    for arm, blast in blasts:
        if face and (metres := distance(place, face)) <= (arm.weapon.range or reach):
            harm, cost = -min(0, fight.side.splash(blast, face)), fight.ammo_cost(arm) + prices.noise
            if arm.action != "plant":  # Everybody has a turn to get clear of a charge.
                harm += fight.own_blast(blast, metres) + fight.friendly_fire(blast, face)
            if hacks:
                gain = pace * (door.turns * 6 / (7 - door.target) - (arm.action == "plant")) - cost
            else:  # There is no other way through, so the cost only picks the explosive.
                gain = pace * (1 + 1 / (1 + cost) + lost)
            yield Deed(gain - prices.harm * harm, arm.action, fields_of(arm, door=name))


def chores(view: View, unit: Unit, fight: Fight, weights: Weights, *, idle: bool, sneaking: bool) -> Iterator[Deed]:
    """An `idle` unit is where it should be. A `sneaking` one is hidden, and means to stay so."""
    entity, condition, upkeep = unit.entity, unit.entity.condition, weights.upkeep * fight.worth
    if condition.burning and not condition.just_ignited and unit.can_extinguish:
        yield Deed(weights.fire * fight.stake / fight.profile.points, "extinguish")
    for friend in view.shared(_burning):
        for place in _beside(view, unit, friend) if friend is not unit else ():
            theirs, _, stake = fight.side.size(friend)
            value = weights.fire * stake / theirs.points / (1 if unit.can_extinguish else 2)
            yield Deed(value, "extinguish", {"target": friend.name}, place)
    if entity.kind != "varan" and not entity.cloak:
        return
    if (transfer := view.shared(_transfer)) and unit.name in (transfer[0].name, transfer[1].name):
        yield _in_transfer(view, unit, *transfer, upkeep)
    elif entity.cloak and condition.cloak_off:
        yield Deed(fight.worth * weights.alarm + upkeep, "cloak")
    # Without a gun, getting one to work is worth more than anything that it can do meanwhile.
    arming = upkeep if fight.profile.guns else fight.worth
    equipment = entity.equipment
    for name, (item, state) in equipment.items():
        if item.kind == "weapon" and item.weapon and item.weapon.energy and state.ready:
            if state.power == "off" and not sneaking:
                yield Deed(arming, "start up", {"weapon": name})
            elif state.power == "on" and sneaking and any(it.contact.entity.infrared for it in fight.foes):
                yield Deed(weights.spotted * fight.worth / 6, "shut down", {"weapon": name})
    if entity.kind != "varan" or (unit.seen_by and fight.risk(unit.at, fight.in_sight(unit.at)) and fight.profile.guns):
        return
    seconds = view.turns_left * view.rules.movement.turn_seconds
    jammed = [name for name, (_, state) in equipment.items() if state.malfunctioning]
    weapons = [name for name, (item, _) in equipment.items() if item.weapon and item.weapon.offensive]
    for name in repairables(entity):
        takes = _ROLL * (view.rules.repair.malfunction_seconds if name in jammed else 60)
        gun = name in weapons and not fight.profile.guns
        if takes < seconds and (idle or gun or name == "computer"):
            yield Deed(arming if gun else upkeep, "repair", {"item": name}, unit.at)
    hurt = entity.hit_points < entity.max_hit_points and not condition.regenerating
    if hurt and idle and seconds > 60 * view.rules.healing.regeneration_minutes:
        yield Deed(upkeep, "first aid", place=unit.at)


def dose_pays(view: View, unit: Unit, fight: Fight, place: Point) -> bool:
    """Whether a dose, which may kill, is the smaller risk. It can pay only on the last hit point."""
    entity, numbers = unit.entity, view.rules.healing
    if entity.kind != "varan" or not entity.hit_points == 1 < entity.max_hit_points or entity.condition.dosed:
        return False
    fatal = (numbers.drug_target - 1 - entity.condition.doses * numbers.drug_per_dose) / 6
    return fight.risk(place, fight.in_sight(place)) / 2 > fatal * fight.stake


def bar_doors(view: View, unit: Unit, value: float) -> Iterator[Deed]:
    """Lock the nearest door, or at least shut it, unless a friend is using it."""
    reach = view.rules.attacks.melee_reach
    for name, door in sorted(view.field.doors.items(), key=lambda it: distance(unit.at, it[1].nearest(unit.at))):
        locks, spot = has_key(door, unit), door.nearest(unit.at)
        if door.state in (("open", "shut") if locks else ("open",)) and distance(unit.at, spot) <= unit.entity.move:
            clear = view.friends_near(spot, 2 * reach).keys() <= {unit.name} and distance(unit.at, spot) > reach / 8
            if clear and not any(it.door == name for it in view.orders):
                yield Deed(value, "lock" if locks else "shut", {"door": name, "to": name}, unit.at)


def _burning(view: View) -> list[Unit]:
    return [it for it in view.friends if it.entity.condition.burning][:NEAR]


def _beside(view: View, unit: Unit, friend: Unit) -> list[Point]:
    near = distance(unit.at, friend.at) <= view.rules.attacks.melee_reach and view.field.in_sight(unit.at, friend.at)
    return [unit.at] if near else [*in_reach(view, unit, friend.at)]


def _guns(entity: Entity) -> dict[str, bool]:
    """The guns in its slots, and whether each can fire or be mended."""
    fitted = ((name, it.weapon, state) for name, (it, state) in entity.equipment.items() if it.kind == "weapon")
    guns = ((name, state) for name, it, state in fitted if it and it.mount == "slot" and it.range)
    return {name: bool(state.pieces) and entity.ammo(name) != 0 for name, state in guns}


def _transfer(view: View) -> tuple[Unit, Unit, Deed] | None:
    """In a lull, who gives what to a varan whose guns are spent."""
    repair, seconds = view.rules.repair, view.turns_left * view.rules.movement.turn_seconds
    if view.enemies or view.leads or seconds < 3 * repair.transfer_die * repair.transfer_seconds:
        return None
    for needy in view.friends:
        if needy.entity.build and {*_guns(needy.entity).values()} == {False}:
            for giver in islice(view.nearest_friends(needy.at), NEAR):
                if giver.entity.build and any(_guns(giver.entity).values()) and _beside(view, giver, needy):
                    for action, fields in _gifts(view, giver.entity, needy.entity):
                        return giver, needy, Deed(0, action, {**fields, "target": needy.name})
    return None


def _gifts(view: View, giver: Entity, needy: Entity) -> Iterator[tuple[str, Mapping[str, str | None]]]:
    """Ammunition for an empty gun, or a spare gun, or a grenade. The giver keeps a gun that fires."""
    giver, needy = (it.with_condition(cloak_off=it.cloak) for it in (giver, needy))
    for item in reversed(giver.equipment):
        with suppress(IllegalActionError, LookupError):
            if all(any(_guns(it).values()) for it in ammo_moved(giver, item, needy, view.rules)[:2]):
                yield "move ammo", {"item": item}
    for item in reversed(_guns(giver)):
        for spent in (None, *_guns(needy)):
            with suppress(IllegalActionError):
                if all(any(_guns(it).values()) for it in slot_moved(giver, item, needy, spent, view.rules)[:2]):
                    yield "move slot", {"item": item, "replacing": spent}
    ours, theirs = (
        [it.name for it, state in each.equipment.values() if it.form == "grenade" and state.ready and not it.loaded]
        for each in (giver, needy)
    )
    yield from (("hand over", {"item": item}) for item in ours if not theirs)


def _in_transfer(view: View, unit: Unit, giver: Unit, needy: Unit, gift: Deed, value: float) -> Deed:
    place, slow = _beside(view, giver, needy)[0] if unit is giver else unit.at, gift.action != "hand over"
    if slow and unit.entity.cloaked:
        return Deed(value, "uncloak", place=place)
    if unit is needy or (slow and (needy.entity.cloaked or place != unit.at)):
        return Deed(value, "move", place=place)
    return gift._replace(value=value, place=place)
