"""Looking after oneself and one's friends: weapons, fire and wounds."""

from collections.abc import Iterator

from .plane import Point, gap, toward
from .public import Entity, Order, Unit, View
from .shots import Shot, is_armed
from .targets import menace, points

# How far a unit goes to help a friend.
_NEARBY = 10
# Seconds that a repair is likely to take: of a malfunction, and of anything else.
_CLEARING, _MENDING = 35, 180
# The share of a blow's damage that a parry is taken to save.
_PARRIED = 0.25


def has_time(view: View, seconds: float) -> bool:
    return view.turns_left * view.rules.movement.turn_seconds > seconds


def can_work(entity: Entity) -> bool:
    condition = entity.condition
    return entity.kind == "varan" and not condition.burning and not {"left arm", "right arm"} <= {*condition.severed}


def _is_quiet(view: View, unit: Unit) -> bool:
    """Whether no enemy in view could hurt it where it stands."""
    seeing = (it for it in view.enemies if it.side in unit.seen_by and view.field.in_sight(unit.at, it.at))
    return not any(menace(view, it, unit, gap(unit.at, it.at)) for it in seeing)


def start_up(view: View, unit: Unit, shot: Shot | None, end: Point) -> Order | None:
    """Start a weapon that is shut down, unless there is a good shot without it."""
    entity = unit.entity
    if (shot and shot.way.damage > 0.5) or "off" not in [state.power for state in entity.condition.items]:
        return None
    off = [name for name, (_, state) in entity.equipment.items() if state.power == "off" and state.ready]
    return Order(unit.name, "start up", off, to=None if end == unit.at else end) if off else None


def _faults(view: View, entity: Entity) -> Iterator[str]:
    """What there is time to repair, the most useful first."""
    broken = [(state.status, name, item) for name, (item, state) in entity.equipment.items() if not state.ready]
    guns = [
        (status, name)
        for status, name, item in broken
        if item.kind == "weapon" and item.weapon and item.weapon.offensive
    ]
    if has_time(view, _CLEARING):
        yield from (name for status, name in guns if status == "malfunctioning")
    if has_time(view, _MENDING):
        yield from (name for status, name in guns if status == "damaged")
        condition = entity.condition
        yield from (
            it for it in ("cloak", "sensors") if it in condition.damaged_systems and it not in condition.lost_systems
        )
        patches = any(
            item.kind == "patches" and state.ready and state.ammo for item, state in entity.equipment.values()
        )
        if patches and entity.armor_points + condition.lost_armor_points < entity.armor.points:
            yield "armor"


def rearm(view: View, unit: Unit) -> Order | None:
    """For one who has nothing left but its bare hands: start up or repair a weapon, or get out of the way to do so."""
    entity = unit.entity
    if entity.kind != "varan" or is_armed(view, unit):
        return None
    if order := start_up(view, unit, None, unit.at):
        return order
    gun = next((it for it in _faults(view, entity) if it in entity.equipment), None) if can_work(entity) else None
    return Order(unit.name, "repair", item=gun) if gun else None


def make_ready(view: View, unit: Unit) -> Order | None:
    """What a varan does with a quiet turn."""
    entity, condition = unit.entity, unit.entity.condition
    if entity.kind != "varan" or not _is_quiet(view, unit):
        return None
    if can_work(entity) and (item := next(_faults(view, entity), None)):
        return Order(unit.name, "repair", item=item)
    hurt = entity.hit_points < entity.max_hit_points and not condition.regenerating and not condition.burning
    if hurt and has_time(view, view.rules.healing.regeneration_minutes * 60):
        return Order(unit.name, "first aid")
    return None


def needs_a_dose(view: View, unit: Unit) -> bool:
    """On its last hit point, a first dose is better taken unseen than forced by the first of a salvo's points."""
    entity = unit.entity
    if entity.kind != "varan" or entity.hit_points > 1 or entity.max_hit_points == 1 or entity.condition.doses:
        return False
    heavy = (it for it in view.enemies if menace(view, it, unit, gap(unit.at, it.at)) > 0.5)
    return not entity.condition.dosed and not unit.seen_by and any(heavy)


def tend(view: View, unit: Unit) -> Order | None:
    """Fight the fire on a friend close by."""
    for friend in view.shared(_burning):
        if friend is not unit and (spot := beside(view, unit, friend)):
            return Order(unit.name, "extinguish", target=friend.name, to=None if spot == unit.at else spot)
    return None


def _burning(view: View) -> list[Unit]:
    return [it for it in view.friends if it.entity.condition.burning]


def beside(view: View, unit: Unit, friend: Unit) -> Point | None:
    """A place at a friend's elbow, at most one move away."""
    metres, reach = gap(unit.at, friend.at), view.rules.attacks.melee_reach
    if metres > _NEARBY:
        return None
    if metres <= reach and view.field.in_sight(unit.at, friend.at):
        return unit.at
    spot = toward(friend.at, unit.at, reach / 2)
    near = view.field.distance(unit.at, spot, by=unit) <= unit.entity.move
    return spot if near and view.field.in_sight(spot, friend.at) else None


def parry(view: View, unit: Unit, shot: Shot | None) -> Order | None:
    """Fend off a blade, and leave the killing to a friend, if that saves more than a blow of its own would do."""
    if shot is None or not shot.way.weapon.melee or not shot.way.weapon.hit or not view.attackers_of(shot.target.name):
        return None
    enemy, reach = shot.target, view.rules.attacks.melee_reach
    theirs = view.prospects(enemy, unit, reach) if gap(unit.at, enemy.at) <= reach + enemy.entity.move else ()
    saved = (
        _PARRIED * theirs[0].damage / points(unit.entity)
        if theirs and theirs[0].weapon.melee and not theirs[0].blast
        else 0
    )
    return Order(unit.name, "parry") if saved > shot.way.damage / points(enemy.entity) else None
