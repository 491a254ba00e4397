"""Character sheets."""

from collections import Counter
from collections.abc import Iterator

from neotroops.common.names import choose, counted
from neotroops.common.sheet import Rows, Sheet, contents, signed, written
from neotroops.common.value import Value
from neotroops.files.house_rules import Rules
from neotroops.model.catalogue import Weapon
from neotroops.model.condition import WOUNDS
from neotroops.model.entity import Entity, numbers_of, undamaged
from neotroops.model.item import Item, ItemCondition, is_natural, slots_filled
from neotroops.model.ruleset import Ruleset, recalled
from neotroops.rules.converting import in_force
from neotroops.rules.varans.loadout import ARMS

_POWER = {"charged": "charged", "off": "shut down", "starting": "starting up"}


def sheet(entity: Value, *, format: str = "text", rules: Rules | None = None) -> str:
    """The character sheet of an Entity, or of a unit or character of X-Plorers or Aberrant, as "text" or "markdown".

    `rules` must be of the same game. An Entity is shown as it would be under them, or by default as it is.
    """
    return written(contents(entity, rules), choose("format", format, ("text", "markdown")))


@contents.register(Entity)
def _entity(entity: Entity, rules: Ruleset | None) -> Sheet:
    rules, entity = (recalled(entity.house_rules), entity) if rules is None else in_force(rules, entity)
    equipment = [["Place", "Item", "Range", "ROF", "Hit", "Ammo", "State", "Tags"], *_equipment(entity, rules)]
    return Sheet(entity.name, list(_facts(entity)), [_attribute_table(entity), equipment])


def _facts(entity: Entity) -> Iterator[tuple[str, list[str]]]:
    build, armor = entity.build, entity.armor
    traits = [trait for trait in ("large", "flies", "infrared", "special", "enhanced") if getattr(entity, trait)]
    if entity.weapons_per_turn > 1:
        traits.append(f"{entity.weapons_per_turn} weapons a turn")
    lift = [] if entity.lift is None else [f"lifts {entity.lift:,.13g} kg"]
    yield "Kind", [entity.kind, *traits, f"{entity.weight:,.13g} kg", *lift]
    yield "Tags", list(entity.tags)
    yield "Rules", [entity.house_rules.name] if entity.house_rules else []
    if build:
        role = [f"{build.role} role"] if build.role else []
        missions = [f"{counted(build.missions, 'mission')} survived"] if build.missions else []
        yield "Build", [*role, f"{build.armament} armament", *missions]
        yield "Boost-ups", [boost_up.name for boost_up in build.boost_ups]
    yield "Hit points", [f"{entity.hit_points}/{entity.max_hit_points}"]
    yield "Armor", ["unarmored"] if armor.unarmored and not armor.points else list(_armor(entity))
    yield "State", list(_states(entity))
    yield "Counters", [f"{name} {count}" for name, count in entity.condition.counters.items()]
    yield "Damage", list(_damage(entity))


def _armor(entity: Entity) -> Iterator[str]:
    armor, lost = entity.armor, entity.condition.lost_armor_points
    if armor.unarmored or armor.name != "armor":
        yield "unarmored" if armor.unarmored else armor.name
    yield f"save {signed(armor.save)}"
    if armor.points:
        yield f"{entity.armor_points}/{armor.points} points" + (f" ({lost} beyond repair)" if lost else "")


def _states(entity: Entity) -> Iterator[str]:
    condition = entity.condition
    if not entity.alive:
        yield "destroyed" if entity.kind == "vehicle" else "dead"
    else:
        yield "in action" if entity.in_action else "out of action"
    if condition.burning:
        yield "burning and cannot act" if entity.in_action and not entity.can_act else "burning"
    if entity.cloak and entity.alive:
        yield "cloaked" if entity.cloaked else "cloak off" if condition.cloak_off else "cloak not working"
    if condition.doses or condition.dosed:
        yield f"{counted(condition.doses, 'dose')} of drugs taken" + (" (one this turn)" if condition.dosed else "")
    if condition.cooling:
        yield f"hot for {counted(condition.cooling, 'turn')}"
    if condition.regenerating:
        yield "regenerating" + (f" ({counted(condition.rested, 'minute')} rested)" if condition.rested else "")


def _damage(entity: Entity) -> Iterator[str]:
    condition = entity.condition
    for place, field in WOUNDS.items():
        wounds = getattr(condition, field)
        if place in condition.severed:
            yield f"{place} severed"
        elif wounds:
            useless = place != "head" and wounds >= numbers_of(entity).useless_at
            yield f"{place} {counted(wounds, 'wound')}" + (" (useless)" if useless else "")
    if condition.drive_hits:
        yield f"drive {counted(condition.drive_hits, 'hit')}"
    for systems, state in ((condition.damaged_systems, "damaged"), (condition.lost_systems, "beyond repair")):
        for system, levels in Counter(systems).items():
            yield f"{system} {state}" + (f" ({levels} levels)" if levels > 1 else "")
    for attribute in ("agility", "sensors", "attacks", "move"):
        if change := getattr(condition, f"{attribute}_change"):
            yield f"{attribute} {signed(change)}"


def _attribute_table(entity: Entity) -> Rows:
    now, whole = _attributes(entity), _attributes(undamaged(entity))
    if now == whole:
        return [list(now), list(now.values())]
    return [["", *now], ["Now", *now.values()], ["Fresh", *whole.values()]]


def _attributes(entity: Entity) -> dict[str, str]:
    skills = {
        name: signed(getattr(entity, name.lower())) for name in ("Agility", "Sensors", "Melee", "Ranged", "Thrown")
    }
    paces = {name: f"{getattr(entity, name.lower()):.13g}" for name in ("Move", "Run", "Jump")}
    return {"Target": str(entity.target_value), **skills, **paces}


def _equipment(entity: Entity, rules: Ruleset) -> list[list[str]]:
    """Slots in order, then arms, then the rest. The sort is stable, so warheads stay under their launcher."""
    rows = []
    for name, (item, state) in entity.equipment.items():
        place, tagged = "" if item.loaded else _place(item, entity), item.explosion or item.weapon
        tags = ", ".join(tagged.tags) if tagged else ""
        rows.append((_order(item), [place, name, *_numbers(item, state), _state(item, state), tags]))
    if entity.build:
        filled, blank = {slot for item in entity.items for slot in slots_filled(item)}, ["(empty)", *[""] * 6]
        slots = rules.varans.armament(entity.build.armament).slots
        rows += [((0, slot), [f"slot {slot}", *blank]) for slot in range(1, slots + 1) if slot not in filled]
        arms = {item.arm for item in entity.items}
        rows += [((1, index), [f"{arm} arm", *blank]) for index, arm in enumerate(ARMS) if arm not in arms]
    return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def _order(item: Item) -> tuple[int, int]:
    if item.slot:
        return 0, item.slot
    return (1, ARMS.index(item.arm)) if item.arm else (2, 0)


def _place(item: Item, entity: Entity) -> str:
    if slots := slots_filled(item):
        return f"slot {slots[0]}" if len(slots) == 1 else f"slots {slots[0]}-{slots[-1]}"
    if item.arm:
        return f"{item.arm} arm"
    return "in hand" if entity.build and not is_natural(item) else ""


def _numbers(item: Item, state: ItemCondition) -> list[str]:
    """Range, rate of fire, hit and ammo."""
    ammo = "" if state.ammo is None else f"{state.ammo}/{item.fresh.ammo}"
    if item.explosion:
        return ["", "", str(item.explosion), f"{state.ready}/{item.count}"]
    weapon = item.weapon
    if weapon is None or item.kind != "weapon" or not weapon.offensive:
        return ["", "", "", ammo]
    if weapon.mount == "pack":
        ammo = f"{state.ready}/1"
    return [
        _range(weapon),
        _rate(weapon),
        f"{weapon.fires}s" if weapon.fires else str(weapon.hit or weapon.blast),
        ammo,
    ]


def _range(weapon: Weapon) -> str:
    traits = [trait for trait in ("limited", "thrown", "slow", "tracking") if getattr(weapon, trait)]
    return " ".join(["melee" if weapon.range is None else f"{weapon.range:.13g}", *traits])


def _rate(weapon: Weapon) -> str:
    return f"{weapon.rate_of_fire}{' rapid' if weapon.rapid else ''}"


def _state(item: Item, state: ItemCondition) -> str:
    if not state.pieces:
        return "gone"
    faults = {
        "malfunctioning": state.malfunctioning,
        "damaged": len(state.damaged),
        "beyond repair": state.beyond_repair,
    }
    parts = [f"{count} {fault}" if item.fresh.ready > 1 else fault for fault, count in faults.items() if count]
    if state.power in _POWER:
        parts.append(_POWER[state.power])
    return ", ".join(parts)
