"""Between fights and between missions: resupply, experience and refit."""

from collections.abc import Iterable, Sequence
from typing import Any

from neotroops.common.catalog import look_up
from neotroops.common.checks import instance
from neotroops.common.errors import Faults, IllegalActionError
from neotroops.common.names import choose
from neotroops.common.value import unchecked_copy
from neotroops.model.catalogue import Armor, BoostUp, Weapon
from neotroops.model.entity import Entity, in_condition, undamaged, with_condition
from neotroops.model.item import Item, ItemCondition, in_pack, is_natural
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Armament
from neotroops.model.stats import Build
from neotroops.model.stowing import with_hands
from neotroops.rules.combat.drugs import check_living_varan
from neotroops.rules.converting import in_force
from neotroops.rules.varans.building import assemble, checked_boost_ups, rebuilt
from neotroops.rules.varans.loadout import Choice, Slot, check_loadout, slot_items, tool_items

Carried = list[tuple[Item, ItemCondition]]


def resupply(entity: Entity) -> Entity:
    """Reload every gun that has not been destroyed, and replace all warheads and packs. Nothing is repaired.

    A grenade or charge that a varan received through `hand_over` is not replaced.
    """
    if not instance("entity", entity, Entity).alive:
        raise IllegalActionError(f"{entity.name} cannot be resupplied: it is dead or destroyed")
    states = list(entity.condition.items)
    for index, item in enumerate(entity.items):
        if is_held(item, entity):
            continue
        if item.loaded or in_pack(item):
            states[index] = item.fresh
        elif states[index].pieces:
            states[index] = unchecked_copy(states[index], ammo=item.fresh.ammo)
    return with_condition(entity, items=tuple(states))


def new_mission(entity: Entity) -> Entity:
    """Heal, repair and resupply a survivor, and reset its count of doses.

    A varan loses any grenade or charge that it received through `hand_over`.
    """
    if not instance("entity", entity, Entity).alive:
        raise IllegalActionError(f"{entity.name} has no next mission: it is dead or destroyed")
    if entity.build:
        kept = [pair for pair in carried_by(entity) if not is_held(pair[0], entity)]
        entity = carrying(entity, kept, ())
    return undamaged(entity)


def add_boost_up(varan: Entity, boost_up: str | BoostUp, *, rules: Ruleset | None = None) -> Entity:
    """Add the boost-up that a varan earns by surviving a mission. It may have at most two of a kind.

    Its damage stays, and so does any attribute that you set yourself.
    """
    (rules, varan), faults = in_force(rules, varan, "varan"), Faults()
    build = build_of(varan, "gain a boost-up")
    if not isinstance(boost_up, BoostUp):
        boost_up = look_up("boost-up", boost_up, rules.boost_ups)
    boost_ups = checked_boost_ups([*build.boost_ups, boost_up], rules, faults)
    faults.raise_any(varan.name)
    build = build.updated(boost_ups=boost_ups, missions=build.missions + 1)
    fresh = rebuilt(varan, build, varan.items, rules)
    condition = varan.condition
    hurt = with_condition(
        in_condition(fresh, condition),
        items=fresh.condition.items,
        hit_points=max(1, condition.hit_points + fresh.max_hit_points - varan.max_hit_points),
        armor_points=max(0, condition.armor_points + fresh.armor.points - varan.armor.points),
        lost_armor_points=min(condition.lost_armor_points, fresh.armor.points),
    )
    return carrying(hurt, carried_by(varan), ())


def refit(
    varan: Entity,
    *,
    armor: str | Armor | None = None,
    armament: Armament | None = None,
    slots: Sequence[Slot] | None = None,
    tools: Sequence[Choice] | None = None,
    rules: Ruleset | None = None,
) -> Entity:
    """Change a varan's armor and equipment for its next mission.

    Each argument replaces that whole part of the build, and is written as in `build_varan`. The role, the boost-ups and
    any attribute that you set yourself stay. The varan is healed and resupplied, as by `new_mission`.
    """
    (rules, varan), faults = in_force(rules, varan, "varan"), Faults()
    build = build_of(varan, "be refitted")
    with faults.at("armor"):
        if armor is not None:
            build = unchecked_copy(
                build, armor=armor if isinstance(armor, Armor) else look_up("armor", armor, rules.armors)
            )
    with faults.at("armament"):
        if armament is not None:
            build = unchecked_copy(build, armament=choose("armament", armament, ("light", "heavy")))
    items = [item for item in varan.items if item.slot] if slots is None else slot_items(slots, rules, faults)
    items += [item for item in varan.items if item.arm] if tools is None else tool_items(tools, rules, faults)
    check_loadout(items, build.armament, rules.varans.armament(build.armament).slots, faults)
    faults.raise_any(varan.name)
    fresh = rebuilt(varan, build, items, rules)
    return fresh if armor is None else fresh.updated(armor=assemble(varan.name, build, items, rules).armor)


def build_of(varan: Entity, deed: str) -> Build:
    check_living_varan(varan, deed)
    if varan.build is None:
        raise IllegalActionError(f"{varan.name} cannot {deed}: it did not come from build_varan")
    return varan.build


def carried_by(varan: Entity) -> Carried:
    return [pair for pair in zip(varan.items, varan.condition.items, strict=True) if not is_natural(pair[0])]


def is_held(item: Item, entity: Entity) -> bool:
    """Whether a varan has it in its hands, having been handed it."""
    return entity.build is not None and not (item.slot or item.arm or is_natural(item))


def carrying(varan: Entity, carried: Carried, weapons: Iterable[Weapon], **changes: Any) -> Entity:
    """The varan with other equipment, and all else as it was. `weapons` supply a hand to throw or plant it with."""
    natural = [pair for pair in zip(varan.items, varan.condition.items, strict=True) if is_natural(pair[0])]
    hands = [item.weapon for item, _ in natural if item.weapon]
    pairs = carried + [(item, state) for item, state in natural if item.weapon and not item.weapon.fires]
    hands += [weapon for weapon in weapons if all(weapon.fires != hand.fires for hand in hands)]
    items = with_hands([item for item, _ in pairs], hands)
    states = (*(state for _, state in pairs), *(item.fresh for item in items[len(pairs) :]))
    return varan.updated(items=items, condition=unchecked_copy(varan.condition, items=states), **changes)
