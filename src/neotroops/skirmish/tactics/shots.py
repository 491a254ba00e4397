"""Choosing a weapon and a target."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import NamedTuple

from neotroops.common.value import changed
from neotroops.model.entity import Entity, inventory_of
from neotroops.model.hit import Explosion
from neotroops.model.inventory import Inventory
from neotroops.rules.combat.ammo import Readied, explosions_fired, readied
from neotroops.rules.combat.circumstances import reach
from neotroops.rules.combat.planning import plan_attack
from neotroops.skirmish.tactics.estimates import expected_hits, harm, menace, toughness
from neotroops.skirmish.turn.actions.attacks import is_planted
from neotroops.skirmish.turn.aiming import switching
from neotroops.skirmish.turn.knowledge import Contact, View, notes_of
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import Unit

# How many of the nearest enemies a unit looks for, and how many of those in sight it weighs up.
_LOOKED_FOR, _WEIGHED = 10, 3
# What a warhead is worth keeping for, by the point of damage, and what a gun's turn of fire is.
_WARHEAD_COST, _AMMO_COST = 0.07, 0.005
# Room left between a cloud and a friend by one who is this likely to hit. Others allow for the whole scatter.
_SAFETY, _SURE = 3, 2 / 3
_QUARRY_WORTH = 3
# For each friend whom stray shrapnel could reach.
_STRAY_COST = 0.04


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
    usable, declared = _usable(entity, inventory_of(entity)), view.declared
    if declared is None:
        return usable
    return [arm for arm in usable if (arm.name, arm.warhead) == (declared.weapons[0], declared.warhead)]


@lru_cache(maxsize=1024)
def _usable(entity: Entity, inventory: Inventory) -> tuple[Arm, ...]:
    # The inventory is in the key so that a worker's copies of an entity need not be compared field by field.
    found = dict[tuple[str, str | None], Arm]()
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
    if notes_of(view).wanted:
        quarry = (it for *_, it in islice(notes_of(view).quarry.nearest(at), _LOOKED_FOR))
        seen += islice((it for it in quarry if it not in seen and view.field.in_sight(at, it.at)), _WEIGHED)
    return seen


def _crowding(view: View, enemy: Contact) -> float:
    return -1 if enemy.entity.large else view.attackers_of(enemy.name) + 2 * (not enemy.entity.items)


def unnoticed(view: View, unit: Unit) -> bool:
    return unit.entity.cloaked and not view.enemy_alarm and not unit.seen_by


def spared(view: View, unit: Unit, enemy: Contact) -> bool:
    """Whether the mission is better served by leaving an enemy alone."""
    objective = view.objective
    if objective is None or enemy.name in notes_of(view).wanted:
        return False
    if objective.kind == "eliminate":
        return bool(objective.units) and (unnoticed(view, unit) or not enemy.entity.items)
    in_the_way = objective.kind == "hold" and view.field.zones[objective.zone or ""].contains(enemy.at)
    return not enemy.entity.items and not in_the_way


def too_good_for(view: View, unit: Unit, arm: Arm, enemy: Contact) -> bool:
    """Whether to keep a warhead: none is spent on the unarmed, nor a shaped one on what a gun can drop."""
    weapon = arm.ready.weapon
    if weapon.hit or not (weapon.mount == "pack" or weapon.fires) or enemy.name in notes_of(view).wanted:
        return False
    if toughness(enemy.entity) > 1:
        return False
    shaped = explosions_fired(unit.entity, arm.ready, 1)[0].shape == "shaped"
    return not enemy.entity.items or (shaped and _has_gun(_usable(unit.entity, inventory_of(unit.entity))))


def _has_gun(usable: Sequence[Arm]) -> bool:
    return any(arm.ready.weapon.hit and not arm.ready.weapon.melee for arm in usable)


def best_shot(view: View, unit: Unit, usable: Sequence[Arm], at: Point) -> Choice | None:
    """The most worthwhile attack from a place, if any is worth its ammunition. It may aim only if it is there now."""
    best, declared = None, view.declared
    has_gun = _has_gun(usable)
    reaches = [(arm, reach(arm.ready.weapon, view.rules, aimed=True)) for arm in usable]
    for target in targets(view, at):
        if spared(view, unit, target):
            continue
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
    if too_good_for(view, unit, arm, target):
        return
    most, far = arm.ready.shots, weapon.range is not None and metres > weapon.range
    ways = [(most, False)] if metres <= reach(weapon, rules, aimed=False) and not (still and most == 1) else []
    if still and (most == 1 or far or not weapon.hit):
        ways.append((1, True))
    elif ways and most > 1 and (far or not weapon.hit):
        ways.append((1, False))
    cover = 0 if weapon.melee or target.entity.flies else view.field.cover_at(target.at, at)
    wanted = target.name in notes_of(view).wanted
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
            switching=switching(unit, weapon),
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
            room = _SAFETY if weapon.melee or hits >= _SURE * shots else rules.attacks.scatter_die
            bystanders = _bystanders(view, unit, at, blast, target, weapon.melee, room)
            if bystanders is None:
                continue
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
    packed = list(islice(notes_of(view).enemies.within(target.at, view.rules.skirmish.dense_group), 1, _LOOKED_FOR))
    return sum(menace(it.entity) * harm(hit, hits / len(packed), it.entity, 0, view.rules) for *_, it in packed)


def _bystanders(
    view: View, unit: Unit, at: Point, blast: Explosion, target: Contact, planted: bool, room: float
) -> float | None:
    """What the cloud adds or costs, or None if it would come within `room` metres of a friend."""
    rules, centre = view.rules, target.at
    radius, strays = blast.diameter_under(rules) / 2, blast.danger_radius_under(rules)
    worth = 0.0
    friends = (
        it.at for *_, it in notes_of(view).friends.within(centre, max(strays, radius + room)) if it.name != unit.name
    )
    # The one who plants a charge has a turn to get clear, if it can.
    for place in friends if planted and unit.entity.run > radius + room else chain([at], friends):
        if distance(place, centre) <= radius + room and view.field.in_sight(centre, place):
            return None
        worth -= _STRAY_COST * (distance(place, centre) <= strays)
        if worth < -1:
            return None
    for metres, _, enemy in islice(notes_of(view).enemies.within(centre, radius), _LOOKED_FOR):
        hit = blast.cloud_hit_at(metres, rules=rules)
        if enemy is not target and hit and view.field.in_sight(centre, enemy.at):
            worth += menace(enemy.entity) * harm(hit, 1, enemy.entity, 0, rules)
    return worth


def order_for(unit: Unit, choice: Choice, to: Point | None) -> Order:
    arm, target, weapon = choice.arm, choice.target, choice.arm.ready.weapon
    if weapon.tracking and to is None and target.entity.large and unit.tracking != target.name and not unit.seen_by:
        return Order(unit.name, "track", arm.name, target.name)
    unaimed = "throw" if weapon.thrown else "plant" if is_planted(weapon) else "attack"
    return changed(
        _BLANK,
        unit=unit.name,
        action="aim" if choice.aimed else unaimed,
        weapon=with_twins(unit.entity, arm),
        target=target.name,
        to=to,
        shots=None if choice.aimed or choice.shots == arm.ready.shots else choice.shots,
        warhead=arm.warhead,
        spare_friends=True,
    )


_BLANK = Order("nobody")


def with_twins(entity: Entity, arm: Arm) -> str | tuple[str, ...]:
    """The weapon, and the like ones on other arms for an entity that can use several."""
    if entity.weapons_per_turn == 1:
        return arm.name
    inventory, names = inventory_of(entity), {entity.items[arm.ready.item].arm or arm.name: arm.name}
    for index, weapon in inventory.weapons.items():
        if weapon == arm.ready.weapon and index != arm.ready.item:
            twin = readied(entity, index, arm.warhead)
            # Twins that would share a supply might find it gone.
            if not isinstance(twin, str) and min(twin.loaded, twin.shots) >= arm.ready.shots:
                own = all(entity.items[stock].loaded for stock in twin.stocks)
                names.update({entity.items[index].arm or inventory.names[index]: inventory.names[index]} if own else {})
    return tuple(dict.fromkeys([arm.name, *names.values()]))[: entity.weapons_per_turn] if len(names) > 1 else arm.name
