"""Putting an entity under the rules in force. Every entry point does so through `in_force`.

Each step compares three values: what the entity has, what the old rules would give it, and what the new ones would.
Where the first two agree, the entity takes the third. Where they differ, the user set it, and it stays.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from neotroops.common.checks import instance
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.value import arguments_of, stated, unchecked_copy
from neotroops.files.house_rules import rules_for
from neotroops.model.catalogue import Armor, BoostUp, Weapon, explosion_in
from neotroops.model.condition import Condition
from neotroops.model.entity import Entity, in_condition, undamaged
from neotroops.model.item import Item, ItemCondition, in_pack, slots_filled, with_contents
from neotroops.model.lineage import lineage
from neotroops.model.ruleset import STANDARD, Ruleset, recalled
from neotroops.model.stats import Build, HouseRules, Stats
from neotroops.model.stowing import items_for
from neotroops.rules.varans.building import assemble, checked_boost_ups, taken
from neotroops.rules.varans.loadout import check_loadout, packs_needed

Entry = TypeVar("Entry", Weapon, Armor, BoostUp)

_DECLARE = "state the rules that it was made under, with .updated(house_rules=rules.house_rules)"


def in_force(rules: Ruleset | None, entity: Entity, role: str = "entity") -> tuple[Ruleset, Entity]:
    """The rules of a call, and the entity with every number that it took from a ruleset taken from these rules.

    Its damage and spent ammo stay. If no rules are given, an entity that is under house rules is refused.
    """
    was = instance(role, entity, Entity).house_rules
    rules = rules_for(rules, STANDARD, (entity.name, was.name if was else None))
    now = rules.house_rules
    if was is now or was == now:
        return rules, entity
    fresh = undamaged(entity)
    moved = _converted(fresh, now)
    if moved is None:
        return rules, entity
    return rules, moved if fresh == entity else in_condition(moved, _same_damage(entity, moved))


def weapon_in_force(weapon: str | Weapon, given: Entity, converted: Entity) -> str | Weapon:
    """A `weapon` argument that is one of the given entity's weapons, as that weapon of the converted entity."""
    if given is converted or not isinstance(weapon, Weapon) or weapon not in (it.weapon for it in given.items):
        return weapon
    return _entry(weapon, "weapons", recalled(given.house_rules), recalled(converted.house_rules))


@lru_cache(maxsize=1024)
def _converted(entity: Entity, now: HouseRules | None) -> Entity | None:
    """An undamaged entity under other rules, or None if that changes nothing."""
    was, new, faults = entity.house_rules, recalled(now), Faults()
    with faults.at():
        if was and was.amendments is None:
            return _adopted(entity, was, now)
        if was is None:
            _check_sources(entity, new)
        moved = _moved(entity, recalled(was), new)
    faults.raise_any(f"{entity.name}, under the rules {new.name!r}")
    # A hand-made entity that uses nothing of these rules can still be used without them.
    if now and (was or entity.build or entity.stat_line or _depends_on(moved, now)):
        moved = moved.updated(house_rules=now)
    return None if moved == entity else moved


def _entries_of(entity: Entity) -> list[tuple[Any, str]]:
    """The entity's weapons, armor and boost-ups, each with the section of a ruleset that lists such entries."""
    armor, boost_ups = (entity.build.armor, entity.build.boost_ups) if entity.build else (entity.armor, ())
    weapons = [(item.weapon, "weapons") for item in entity.items if item.weapon]
    return [*weapons, (armor, "armors"), *((boost_up, "boost_ups") for boost_up in boost_ups)]


def _depends_on(entity: Entity, rules: HouseRules) -> bool:
    def amended(section: str) -> set[str]:
        return {entry.name for entry in getattr(rules.amendments, section).values()}

    return (
        rules.attributes != STANDARD.attributes
        or any(own.name in amended(section) for own, section in _entries_of(entity))
        or any(item.warhead in amended("warheads") for item in entity.items)
    )


def _check_sources(entity: Entity, new: Ruleset) -> None:
    """Refuse an entry that may be either the user's own or a copy from house rules that the entity did not record."""
    for own, section in _entries_of(entity):
        if _is_users(own) and any(it != own and _resembles(own, it) for it in getattr(new, section).values()):
            raise InvalidValueError(
                f"its {own.name} differs from theirs, and may be from other house rules. "
                f"Rename it to keep its numbers, or {_DECLARE}"
            )


def _adopted(entity: Entity, was: HouseRules, now: HouseRules | None) -> Entity:
    """An old save records only the name of its rules. It is taken to be under rules of that name, if it fits them."""
    unknown = f"its save does not record what it took from the rules {was.name!r}"
    if now is None or (was.name, was.attributes) != (now.name, now.attributes):
        raise InvalidValueError(f"{unknown}. Use those rules, or build it again under these")
    for own, section in _entries_of(entity):
        listed = [it for it in getattr(recalled(now), section).values() if it.name == own.name]
        if any(it != unchecked_copy(own, origin=it.origin) for it in listed):
            raise InvalidValueError(f"{unknown}, and its {own.name} differs from theirs. Build it again, or {_DECLARE}")
    return entity.updated(house_rules=now, **lineage(entity, recalled(now)))


def _moved(entity: Entity, old: Ruleset, new: Ruleset) -> Entity:
    stats, inherited, build = arguments_of(entity, Stats), _from_stat_line(entity, old, new), entity.build
    stats["armor"] = _entry(entity.armor, "armors", old, new)
    if "items" not in inherited:
        stats["items"] = _items(entity.items, old, new, packed=bool(build or entity.stat_line))
    if build:
        boost_ups = tuple(_entry(each, "boost_ups", old, new) for each in build.boost_ups)
        rebuilt = unchecked_copy(build, armor=_entry(build.armor, "armors", old, new), boost_ups=boost_ups)
        if not _build_faults(build, entity.items, old):
            _build_faults(rebuilt, stats["items"], new).raise_any()
        was, now = assemble(entity.name, build, entity.items, old), assemble(entity.name, rebuilt, stats["items"], new)
        inherited, build = taken(entity, was, now, Stats), now.build
    stats.update(inherited, name=entity.name)
    return Entity(**stats, build=build, stat_line=entity.stat_line)


def _from_stat_line(entity: Entity, old: Ruleset, new: Ruleset) -> dict[str, Any]:
    if entity.stat_line is None or entity.stat_line not in new.entities:
        return {}
    now = new.entities[entity.stat_line]
    if entity.stat_line in old.entities:
        return taken(entity, old.entities[entity.stat_line], now, Stats)
    # It has passed through rules that lack its stat line, so a difference may or may not be the user's.
    if arguments_of(now, Stats).keys() - taken(entity, now, now, Stats).keys() - {"name", "items", "armor", "tags"}:
        raise InvalidValueError(f"it differs from their {entity.stat_line}. Take it from `entities`, or {_DECLARE}")
    return {}


def _entry(own: Entry, section: str, old: Ruleset, new: Ruleset) -> Entry:
    """A weapon, armor or boost-up follows the entry that it is a copy of, if the new rules have that entry too."""
    entries: Mapping[str, Entry] = getattr(new, section)
    for key, was in sorted(getattr(old, section).items(), key=lambda pair: (pair[1] != own, pair[0])):
        if key in entries and _is_copy(own, was):
            return entries[key] if was == own else own.updated(**taken(own, was, entries[key]))
    return own


def _is_copy(own: Entry, entry: Entry) -> bool:
    """Whether it is that entry, perhaps with changes."""
    if _is_users(own) != _is_users(entry):
        return False
    return _resembles(own, entry) if _is_users(own) else own.name == entry.name


def _resembles(own: Entry, entry: Entry) -> bool:
    """Whether it has the entry's name and at least half of its values. A user's own may share the name by chance."""
    kept = [getattr(own, field.name) == held for field, held in stated(entry) if field.name not in ("name", "origin")]
    return own.name == entry.name and 2 * sum(kept) >= len(kept)


def _is_users(entry: Weapon | Armor | BoostUp) -> bool:
    """The other origins are not compared, since an older save may give an entry another of them."""
    return entry.origin == "user"


def _items(items: Sequence[Item], old: Ruleset, new: Ruleset, *, packed: bool) -> list[Item]:
    """The items, each slot moved along as the guns before it have grown or shrunk."""
    pairs = [(item, _group(item, loaded, old, new, packed)) for item, loaded in with_contents(items)]
    growth = {was.slot: len(slots_filled(now[0])) - len(slots_filled(was)) for was, now in pairs if was.slot}
    return [
        unchecked_copy(
            item, slot=item.slot and item.slot + sum(more for slot, more in growth.items() if slot < item.slot)
        )
        for _, group in pairs
        for item in group
    ]


def _group(item: Item, loaded: list[Item], old: Ruleset, new: Ruleset, packed: bool) -> list[Item]:
    """An item, and the warheads that are loaded in it. If it is `packed`, a full pack takes the new pack size."""
    if item.weapon is None:
        form = item.form or "patch"
        full = packed and item.count == getattr(old.varans.pack, form)
        return [_stock(item, getattr(new.varans.pack, form) if full else item.count, old, new)]
    was, now = item.weapon, _entry(item.weapon, "weapons", old, new)
    if item.kind == "spare ammo":
        return [item.updated(weapon=now)]
    contents = [(stock.warhead, stock.explosion, stock.count) for stock in loaded]
    if contents == ([(was.warhead, was.blast, was.ammo)] if was.fires and was.ammo else []):
        return [unchecked_copy(each, slot=item.slot, arm=item.arm) for each in items_for(now, new)]
    full = [stock.count for stock in loaded] == [was.ammo]
    stocks = [_stock(stock, (now.ammo or 0) if full else stock.count, old, new) for stock in loaded]
    if stocks and now != was and (now.fires != was.fires or not 0 < sum(it.count for it in stocks) <= (now.ammo or 0)):
        raise InvalidValueError(f"the {now.name} does not hold the warheads that are in it")
    return [unchecked_copy(item, weapon=now), *stocks]


def _stock(item: Item, count: int, old: Ruleset, new: Ruleset) -> Item:
    for key, was in old.warheads.items():
        if item.form and (was.name, explosion_in(was, item.form)) == (item.warhead, item.explosion):
            now = new.warheads.get(key, was)
            if explosion_in(now, item.form) is None:
                raise InvalidValueError(f"there is no {now.name} {item.form}")
            return unchecked_copy(item, warhead=now.name, explosion=explosion_in(now, item.form), count=count)
    return unchecked_copy(item, count=count)


def _build_faults(build: Build, items: Sequence[Item], rules: Ruleset) -> Faults:
    faults, numbers = Faults(), rules.varans
    checked_boost_ups(build.boost_ups, rules, faults)
    if len(build.boost_ups) != (due := numbers.boost_ups + build.missions):
        faults.add(f"a varan has {due} boost-ups, not {len(build.boost_ups)}", "boost_ups")
    check_loadout(items, build.armament, numbers.armament(build.armament).slots, faults)
    for slot in sorted({item.slot for item in items if item.slot}):
        needed = packs_needed((item for item in items if item.slot == slot and in_pack(item)), rules)
        if needed > numbers.packs_per_slot:
            faults.add(f"an ammo slot holds {numbers.packs_per_slot} packs, not {needed}", "slots")
    return faults


def _same_damage(was: Entity, now: Entity) -> Condition:
    """The condition in which it has lost and spent as much as before. A change of rules never kills or revives."""
    condition = was.condition
    lost = min(condition.lost_armor_points, now.armor.points)
    worn = was.armor.points - condition.armor_points
    alike = [item.kind for item in was.items] == [item.kind for item in now.items]
    carried = dict(zip(now.equipment, was.equipment.values(), strict=True)) if alike else was.equipment
    return unchecked_copy(
        condition,
        hit_points=max(1, was.hit_points + now.max_hit_points - was.max_hit_points) if was.alive else 0,
        armor_points=max(0, now.armor.points - max(lost, worn)),
        lost_armor_points=lost,
        items=tuple(_same_use(*carried.get(name, pair), pair[1]) for name, pair in now.equipment.items()),
    )


def _same_use(item: Item, state: ItemCondition, full: ItemCondition) -> ItemCondition:
    gone = item.fresh.pieces - state.pieces
    broken = state.pieces - state.ready
    if broken > full.pieces:
        state, broken = unchecked_copy(state, malfunctioning=0, damaged=(), beyond_repair=full.pieces), full.pieces
    spent = (item.fresh.ammo or 0) - (state.ammo or 0)
    ammo = None if full.ammo is None else max(0, full.ammo - spent)
    return unchecked_copy(state, ready=max(0, full.pieces - gone - broken), ammo=ammo)
