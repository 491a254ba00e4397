"""Choosing a weapon and a target."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from neotroops.common.value import changed
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion
from neotroops.rules.ammo import Readied, explosions_fired, readied
from neotroops.rules.planning import plan_attack, reach
from neotroops.skirmish.geometry import Point, distance
from neotroops.skirmish.knowledge import Contact, View
from neotroops.skirmish.orders import Order
from neotroops.skirmish.tactics.estimates import expected_hits, harm, menace, toughness
from neotroops.skirmish.units import Unit

# How many of the nearest enemies a unit looks for, and how many of those in sight it weighs up.
_LOOKED_FOR, _WEIGHED = 10, 3
# What a warhead is worth keeping for, by the point of damage, and what a gun's turn of fire is.
_WARHEAD_COST, _AMMO_COST = 0.07, 0.005
# Room left for scatter, between a cloud and a friend.
_SAFETY = 3
_QUARRY_WORTH = 3


class Arm(NamedTuple):
    """A usable weapon, with one of its warheads if it has any."""

    name: str
    warhead: str | None
    ready: Readied


class Choice(NamedTuple):
    worth: float
    arm: Arm
    target: Contact
    shots: int
    aimed: bool


def arms(view: View, entity: Entity) -> Sequence[Arm]:
    """What a unit can attack with; only what it declared, if it is reacting."""
    usable, declared = _usable(entity), view.declared
    if declared is None:
        return usable
    return [arm for arm in usable if (arm.name, arm.warhead) == (declared.weapons[0], declared.warhead)]


@lru_cache(maxsize=1024)
def _usable(entity: Entity) -> tuple[Arm, ...]:
    inventory, found = entity._inventory, dict[tuple[str, str | None], Arm]()
    for index, weapon in inventory.weapons.items():
        name = inventory.names[index]
        stocks = [entity.items[stock].warhead for stock in inventory.supplies[index]] if weapon.fires else [None]
        for warhead in stocks:
            if (weapon.name, warhead) not in found and not isinstance(ready := readied(entity, index, warhead), str):
                found[weapon.name, warhead] = Arm(name, warhead, ready)
    return tuple(found.values())


def targets(view: View, at: Point) -> list[Contact]:
    """A few enemies in sight: of the nearest, the large and those whom friends have left alone; and the quarry."""
    near = sorted(islice(view.nearest_enemies(at), _LOOKED_FOR), key=partial(_crowding, view))
    seen = list(islice((enemy for enemy in near if view.field.in_sight(at, enemy.at)), _WEIGHED))
    if view.objective and view.objective.units:
        seen += [it for it in quarry(view) if it not in seen and view.field.in_sight(at, it.at)][:_WEIGHED]
    return seen


def _crowding(view: View, enemy: Contact) -> float:
    return -1 if enemy.entity.large else view.attackers_of(enemy.name) + 2 * (not enemy.entity.items)


def quarry(view: View) -> list[Contact]:
    wanted = view.objective.units if view.objective else ()
    return [enemy for enemy in view.enemies if enemy.name in wanted] if wanted else []


def best_shot(view: View, unit: Unit, usable: Sequence[Arm], at: Point) -> Choice | None:
    """The most worthwhile attack from a place, if any is worth its ammunition. It may aim only if it is there now."""
    best, declared = None, view.declared
    has_gun = any(arm.ready.weapon.hit and not arm.ready.weapon.melee for arm in usable)
    reaches = [(arm, reach(arm.ready.weapon, view.rules, aimed=True)) for arm in usable]
    for target in targets(view, at):
        # Warheads are there to be used by one who has no gun, or has already chosen them for this target.
        thrift = 0.1 if (target.name == declared.target if declared else not has_gun) else 1
        metres = distance(at, target.at)
        for arm, furthest in reaches:
            for choice in _choices(view, unit, arm, at, target, thrift) if metres <= furthest else ():
                if choice.worth > (best.worth * 1.001 if best else 0):
                    best = choice
    return best


def _choices(view: View, unit: Unit, arm: Arm, at: Point, target: Contact, thrift: float) -> Iterator[Choice]:
    weapon, rules, metres = arm.ready.weapon, view.rules, distance(at, target.at)
    still = at == unit.at and not weapon.melee and not weapon.thrown
    if metres > reach(weapon, rules, aimed=still) or (weapon.melee and target.entity.flies and not unit.entity.flies):
        return
    most, far = arm.ready.most_shots, weapon.range is not None and metres > weapon.range
    ways = [(most, False)] if metres <= reach(weapon, rules, aimed=False) and not (still and most == 1) else []
    if still and (most == 1 or far or not weapon.hit):
        ways.append((1, True))
    elif ways and most > 1 and (far or not weapon.hit):
        ways.append((1, False))
    cover = 0 if weapon.melee or target.entity.flies else view.field.cover_at(target.at, at)
    wanted = view.objective is not None and target.name in view.objective.units
    value = _QUARRY_WORTH if wanted else menace(target.entity)
    value /= 1 + 2 * view.attackers_of(target.name) / toughness(target.entity) ** 2
    for shots, aimed in ways:
        plan = plan_attack(
            unit.entity,
            arm.name,
            target.entity,
            distance=metres,
            shots=shots,
            aimed=aimed,
            warhead=arm.warhead,
            rules=rules,
        )
        hits = expected_hits(plan, rules)
        if weapon.hit:
            worth = value * harm(weapon.hit, hits, target.entity, cover, rules)
            worth += _rapid_bonus(view, arm, hits, target) if weapon.rapid else 0
            worth -= _WARHEAD_COST * weapon.hit.damage * thrift if weapon.mount == "pack" else 0
            worth -= _AMMO_COST * thrift if weapon.ammo else 0
        else:
            blast = explosions_fired(unit.entity, arm.ready, 1)[0]
            bystanders = _bystanders(view, unit, at, blast, target, weapon.melee)
            if bystanders is None:
                return
            worth = value * harm(blast.direct_hit, hits, target.entity, cover, rules) + bystanders * min(1, hits + 0.2)
            scarce = weapon.mount == "pack" or weapon.fires
            worth -= (_WARHEAD_COST * blast.damage * shots if scarce else _AMMO_COST) * (
                thrift if wanted or target.entity.items else 1
            )
        yield Choice(worth, arm, target, shots, aimed)


def _rapid_bonus(view: View, arm: Arm, hits: float, target: Contact) -> float:
    hit = arm.ready.weapon.hit
    if hit is None or target.entity.large:
        return 0
    packed = view._enemies.within(target.at, view.rules.skirmish.dense_group)[1:]
    return sum(menace(it.entity) * harm(hit, hits / len(packed), it.entity, 0, view.rules) for *_, it in packed)


def _bystanders(view: View, unit: Unit, at: Point, blast: Explosion, target: Contact, planted: bool) -> float | None:
    """What the cloud adds or costs, or None if it would endanger a friend."""
    rules, centre = view.rules, target.at
    radius, strays = blast.diameter_under(rules) / 2, blast.danger_radius_under(rules)
    worth = 0.0
    places = [
        friend.at for *_, friend in view._friends.within(centre, max(strays, radius + _SAFETY)) if friend is not unit
    ]
    # The one who plants a charge has a turn to get clear, if it can.
    for place in places if planted and unit.entity.run > radius + _SAFETY else [*places, at]:
        if distance(place, centre) <= radius + _SAFETY and view.field.in_sight(centre, place):
            return None
        worth -= 0.04 * (distance(place, centre) <= strays)
    for metres, _, enemy in view._enemies.within(centre, radius):
        hit = blast.cloud_hit_at(metres, rules=rules)
        if enemy is not target and hit and view.field.in_sight(centre, enemy.at):
            worth += menace(enemy.entity) * harm(hit, 1, enemy.entity, 0, rules)
    return worth


def order_for(unit: Unit, choice: Choice, to: Point | None) -> Order:
    arm, target, weapon = choice.arm, choice.target, choice.arm.ready.weapon
    if weapon.tracking and to is None and target.entity.large and unit.tracking != target.name and not unit.seen_by:
        return Order(unit.name, "track", arm.name, target.name)
    action = (
        "aim"
        if choice.aimed
        else "throw"
        if weapon.thrown
        else "plant"
        if weapon.melee and not weapon.hit
        else "attack"
    )
    return changed(
        _BLANK,
        unit=unit.name,
        action=action,
        weapon=with_twins(unit.entity, arm),
        target=target.name,
        to=to,
        shots=None if choice.aimed or choice.shots == arm.ready.most_shots else choice.shots,
        warhead=arm.warhead,
        spare_friends=True,
    )


_BLANK = Order("nobody")


def with_twins(entity: Entity, arm: Arm) -> str | tuple[str, ...]:
    """The weapon, and the like ones on other arms for an entity that can use several."""
    if entity.weapons_per_turn == 1:
        return arm.name
    inventory, names = entity._inventory, {entity.items[arm.ready.item].arm or arm.name: arm.name}
    for index, weapon in inventory.weapons.items():
        if weapon == arm.ready.weapon and index != arm.ready.item:
            twin = readied(entity, index, arm.warhead)
            # Twins that would share a supply might find it gone.
            if not isinstance(twin, str) and min(twin.loaded, twin.most_shots) >= arm.ready.most_shots:
                own = all(entity.items[stock].loaded for stock in twin.stocks)
                names.update({entity.items[index].arm or inventory.names[index]: inventory.names[index]} if own else {})
    return tuple(dict.fromkeys([arm.name, *names.values()]))[: entity.weapons_per_turn] if len(names) > 1 else arm.name
