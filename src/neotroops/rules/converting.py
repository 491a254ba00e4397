"""Putting an entity under the rules in force. Every entry point does so through `in_force`.

Each step compares three values: what the entity has, what the old rules would give it, and what the new ones would.
Where the first two agree, the entity takes the third. Where they differ, the user set it, and it stays.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import arguments_of, stated, unchecked_copy
from neotroops.model.catalogue import Armor, BoostUp, Weapon, explosion_in
from neotroops.model.condition import Condition
from neotroops.model.entity import Entity, fresh_condition, in_condition
from neotroops.model.item import Item, ItemCondition, in_pack, slots_filled
from neotroops.model.ruleset import Ruleset, house_rules_of, recalled
from neotroops.model.standard import STANDARD, rules_of
from neotroops.model.stats import Build, HouseRules, Stats
from neotroops.model.stowing import items_for
from neotroops.rules.varans.building import assemble, checked_boost_ups, taken
from neotroops.rules.varans.loadout import check_loadout, packs_needed

Entry = TypeVar("Entry", Weapon, Armor, BoostUp)


def in_force(rules: Ruleset | None, entity: Entity, role: str = "entity") -> tuple[Ruleset, Entity]:
    """The rules of a call, and the entity with what it took from any others taken from them.

    Its damage and spent ammo stay. With no rules given, an entity that is under house rules is refused.
    """
    rules = rules_of(rules, entity, role)
    was, now = entity.house_rules, house_rules_of(rules)
    if was is now or was == now:
        return rules, entity
    fresh = in_condition(entity, fresh_condition(entity))
    moved = _converted(fresh, now)
    if moved == fresh:
        return rules, entity
    return rules, moved if fresh == entity else in_condition(moved, _same_damage(entity, moved))


def under_rules(entity: Entity, old: Ruleset, new: Ruleset) -> Entity:
    return in_force(new, entity)[1]


@lru_cache(maxsize=1024)
def _converted(entity: Entity, now: HouseRules | None) -> Entity:
    was, new, faults = entity.house_rules, recalled(now), Faults()
    hand_made = was.hand_made if was else _is_users(entity) and entity.build is None
    with faults.at():
        if was and was.amendments is None:
            return _adopted(entity, was, now)
        # One made by hand may also hold what its maker took from the standard rules.
        moved = _moved(entity, (recalled(was), STANDARD) if hand_made else (recalled(was),), new, hand_made)
    faults.raise_any(f"{entity.name}, under the rules {new.name!r}")
    if hand_made and now and not _depends_on(moved, now):
        now = None
    return moved.updated(house_rules=now and unchecked_copy(now, hand_made=hand_made))


def _depends_on(entity: Entity, rules: HouseRules) -> bool:
    """Whether one made by hand holds anything of these rules. If not, it goes on serving under any."""
    amended, held = rules.amendments, recalled(rules)
    assert amended is not None
    weapons = {held.weapons[key] for key in amended.weapons}
    warheads = {it.name for it in amended.warheads.values()}
    return (
        rules.attributes != STANDARD.attributes
        or entity.armor in amended.armors.values()
        or any(it.weapon in weapons or it.warhead in warheads for it in entity.items)
    )


def _adopted(entity: Entity, was: HouseRules, now: HouseRules | None) -> Entity:
    """An entity that records only the name of its rules is taken to be under those of that name, if it fits them."""
    weapons = {it.name: it for it in recalled(now).weapons.values()}
    strange = [it.name for it in entity.weapons if weapons.get(it.name, it) != it]
    if now is None or (was.name, was.attributes) != (now.name, now.attributes) or strange:
        raise InvalidValueError(
            f"its save does not record what it took from the rules {was.name!r}. Give those rules, build it again, "
            "or keep its numbers as your own with .updated(house_rules=None)"
        )
    return entity.updated(house_rules=now)


def _moved(entity: Entity, sources: Sequence[Ruleset], new: Ruleset, hand_made: bool) -> Entity:
    old = sources[0]
    items = _items(entity.items, sources, new, packed=not hand_made)
    arguments = arguments_of(entity, Stats)
    arguments.update(armor=_entry(entity.armor, "armors", sources, new), items=items)
    build = entity.build
    if build:
        boost_ups = tuple(_entry(each, "boost_ups", sources, new) for each in build.boost_ups)
        rebuilt = unchecked_copy(build, armor=_entry(build.armor, "armors", sources, new), boost_ups=boost_ups)
        if not _build_faults(build, entity.items, old):
            _build_faults(rebuilt, items, new).raise_any()
        was, now = assemble(entity.name, build, entity.items, old), assemble(entity.name, rebuilt, items, new)
        arguments |= taken(entity, was, now, Stats)
        build = now.build
    elif not hand_made and (line := _stat_line(entity, old, new)):
        arguments |= taken(entity, old.entities[line], new.entities[line], Stats)
    arguments["name"] = entity.name
    return Entity(**arguments, build=build)


def _stat_line(entity: Entity, old: Ruleset, new: Ruleset) -> str | None:
    """The stat line that it is nearest to. Its name, which a unit changes, only breaks a tie."""
    likeness = {
        key: (len(taken(entity, line, line, Stats).keys() - {"name"}), normal(line.name) in normal(entity.name))
        for key, line in old.entities.items()
        if _is_users(line) == _is_users(entity)
    }
    best = max(likeness.values(), default=None)
    nearest = sorted(key for key, like in likeness.items() if like == best)
    outcomes = [taken(entity, old.entities[key], new.entities.get(key, old.entities[key]), Stats) for key in nearest]
    if len({frozenset((arguments_of(entity, Stats) | it | {"name": ""}).items()) for it in outcomes}) > 1:
        raise InvalidValueError(f"it could be any of {', '.join(nearest)}; take it from their `entities` instead")
    return next((key for key in nearest if key in new.entities), None)


def _entry(own: Entry, section: str, sources: Sequence[Ruleset], new: Ruleset) -> Entry:
    """A weapon, armor or boost-up, which follows the entry that it is a copy of, if the new rules have it too."""
    entries: Mapping[str, Entry] = getattr(new, section)
    for old in sources:
        listed = sorted(getattr(old, section).items(), key=lambda pair: (pair[1] != own, pair[0]))
        for key, was in listed:
            if key in entries and _is_copy(own, was):
                return entries[key] if was == own else own.updated(**taken(own, was, entries[key]))
    return own


def _is_copy(own: Entry, entry: Entry) -> bool:
    """Whether it is that entry, perhaps changed. A user's own may have the name of one, but little else."""
    if (own.name, _is_users(own)) != (entry.name, _is_users(entry)):
        return False
    kept = [getattr(own, field.name) == held for field, held in stated(entry) if field.name != "name"]
    return not _is_users(own) or 2 * sum(kept) >= len(kept)


def _is_users(value: Entry | Entity) -> bool:
    """Which of our own origins it has says less: an older save may have another."""
    return value.origin == "user"


def _items(items: Sequence[Item], sources: Sequence[Ruleset], new: Ruleset, *, packed: bool) -> list[Item]:
    """The items, each slot moved along as the guns before it have grown or shrunk."""
    groups: list[list[Item]] = []
    for item in items:
        groups += [] if item.loaded else [[]]
        groups[-1].append(item)
    pairs = [(item, _group(item, loaded, sources, new, packed)) for item, *loaded in groups]
    growth = {was.slot: len(slots_filled(now[0])) - len(slots_filled(was)) for was, now in pairs if was.slot}
    return [
        unchecked_copy(
            item, slot=item.slot and item.slot + sum(more for slot, more in growth.items() if slot < item.slot)
        )
        for _, group in pairs
        for item in group
    ]


def _group(item: Item, loaded: list[Item], sources: Sequence[Ruleset], new: Ruleset, packed: bool) -> list[Item]:
    """An item, and the warheads that are loaded in it."""
    if item.weapon is None:
        form = item.form or "patch"
        full = packed and item.count == getattr(sources[0].varans.pack, form)
        return [_stock(item, getattr(new.varans.pack, form) if full else item.count, sources, new)]
    was, now = item.weapon, _entry(item.weapon, "weapons", sources, new)
    if item.kind == "spare ammo":
        return [item.updated(weapon=now)]
    contents = [(stock.warhead, stock.explosion, stock.count) for stock in loaded]
    if contents == ([(was.warhead, was.blast, was.ammo)] if was.fires and was.ammo else []):
        return [unchecked_copy(each, slot=item.slot, arm=item.arm) for each in items_for(now, new)]
    full = [stock.count for stock in loaded] == [was.ammo]
    stocks = [_stock(stock, (now.ammo or 0) if full else stock.count, sources, new) for stock in loaded]
    if stocks and now != was and (now.fires != was.fires or not 0 < sum(it.count for it in stocks) <= (now.ammo or 0)):
        raise InvalidValueError(f"the {now.name} does not hold the warheads that are in it")
    return [unchecked_copy(item, weapon=now), *stocks]


def _stock(item: Item, count: int, sources: Sequence[Ruleset], new: Ruleset) -> Item:
    for old in sources:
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
    """The condition of one who has lost and spent as much. The change of rules kills and revives nobody."""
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
