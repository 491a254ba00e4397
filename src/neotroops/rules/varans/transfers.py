"""Moving slots and ammo between varans."""

import math
from typing import NamedTuple

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, whole
from neotroops.common.errors import Faults, IllegalActionError
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.model.entity import Entity, inventory_of, with_item
from neotroops.model.item import Item, ItemCondition, in_pack, is_natural, slots_filled
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import has_an_arm
from neotroops.rules.converting import in_force
from neotroops.rules.varans.campaigns import Carried, build_of, carried_by, carrying, is_held
from neotroops.rules.varans.loadout import check_loadout, has_heavy_gun, packs_needed
from neotroops.rules.varans.passing_time import after_seconds


@frozen
class Transfer(Record):
    """Both varans after a transfer that took `seconds`."""

    giver: Entity
    receiver: Entity
    seconds: int


class Moved(NamedTuple):
    """Both varans after a transfer, and the name of `what` changed hands."""

    giver: Entity
    receiver: Entity
    what: str


def move_slot(
    giver: Entity,
    slot: str | int,
    receiver: Entity,
    *,
    replacing: str | int | None = None,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Transfer:
    """Move a whole slot to the receiver's first free slot. Give its number, or the name of an item in it.

    The receiver discards the slot named by `replacing`, and any destroyed or empty slot whose room it needs. The
    receiver must be alive, but the giver may be dead. Neither may be cloaked. Dice: a d2 for the time.
    """
    rules, giver, receiver = _both_in_force(rules, giver, receiver)
    return _timed(slot_moved(giver, slot, receiver, replacing, rules), instance("dice", dice, Dice), rules)


def slot_moved(giver: Entity, slot: str | int, receiver: Entity, replacing: str | int | None, rules: Ruleset) -> Moved:
    _check_uncloaked(giver, receiver)
    number = _slot_of(giver, "slot", slot)
    moved = [pair for pair in carried_by(giver) if pair[0].slot == number]
    kept = [pair for pair in carried_by(giver) if pair[0].slot != number]
    had = carried_by(receiver)
    if replacing is not None:
        dropped = _slot_of(receiver, "replacing", replacing)
        had = [pair for pair in had if pair[0].slot != dropped]
    what = moved[0][0].name
    if not in_pack(moved[0][0]):
        had = [(item, state) for item, state in had if item.name != what or state.pieces]
    receiver = _equipped(receiver, _with_slot(receiver, had, moved, rules), rules)
    return Moved(_equipped(giver, kept, rules), receiver, what)


def move_ammo(
    giver: Entity, item: str, receiver: Entity, *, count: int | None = None, dice: Dice, rules: Ruleset | None = None
) -> Transfer:
    """Move ammo from one varan to another. The conditions and the dice are those of `move_slot`.

    If `item` is a gun, its ammo goes into the receiver's gun of the same name. A pack or a stock of warheads, such as
    "chain gun ammo", "law" or "he rockets", goes into an ammo slot with room, or else into a free slot. `count` moves
    only that many warheads, patches or turns of fire.
    """
    rules, giver, receiver = _both_in_force(rules, giver, receiver)
    count = None if count is None else whole("count", count, 1)
    return _timed(ammo_moved(giver, item, receiver, rules, count), instance("dice", dice, Dice), rules)


def ammo_moved(giver: Entity, item: str, receiver: Entity, rules: Ruleset, count: int | None = None) -> Moved:
    _check_uncloaked(giver, receiver)
    states = giver.condition.items
    found = [index for index in inventory_of(giver).find(item) if _holds_any(states[index])]
    if not found:
        raise IllegalActionError(f"{giver.name} has no {item} left to give")
    index = next((index for index in found if not is_held(giver.items[index], giver)), None)
    if index is None:
        raise IllegalActionError(f"{giver.name}'s {item} was handed over, so it cannot go into a slot; use hand_over")
    source = giver.items[index]
    if source.loaded or in_pack(source):
        giver, pack, state = _taken_out(giver, index, count, rules)
        receiver = _stowed(receiver, unchecked_copy(pack, loaded=False, arm=None), state, rules)
    else:
        giver, receiver = _topped_up(giver, index, receiver, count)
    return Moved(giver, receiver, source.name if source.loaded or in_pack(source) else "ammo")


def hand_over(giver: Entity, item: str, receiver: Entity, *, rules: Ruleset | None = None) -> Transfer:
    """Pass one grenade or charge, such as "frag grenade", to another varan.

    This takes no time, and works under a cloak. The item cannot be put into a slot again.
    """
    rules, giver, receiver = _both_in_force(rules, giver, receiver)
    _check_varans(giver, receiver)
    if not has_an_arm(receiver):
        raise IllegalActionError(f"{receiver.name} cannot hold it: both arms are severed")
    items, states = giver.items, giver.condition.items
    found = [index for index in inventory_of(giver).find(item) if items[index].form in ("grenade", "charge")]
    if not found:
        raise IllegalActionError(f"only a grenade or a charge is handed over, not {item!r}; move it as ammo")
    index = next((index for index in found if states[index].ready and not items[index].loaded), None)
    if index is None:
        raise IllegalActionError(f"{giver.name} has no usable {item} left")
    held = unchecked_copy(items[index], count=1, slot=None)
    had = [(other, state) for other, state in carried_by(receiver) if state.pieces or not is_held(other, receiver)]
    receiver = _equipped(receiver, [*had, (held, held.fresh)], rules)
    return Transfer(with_item(giver, index, ready=states[index].ready - 1), receiver, 0)


def _both_in_force(rules: Ruleset | None, giver: Entity, receiver: Entity) -> tuple[Ruleset, Entity, Entity]:
    rules_given, giving = in_force(rules, giver, "giver")
    return rules_given, giving, giving if receiver is giver else in_force(rules, receiver, "receiver")[1]


def _check_varans(giver: Entity, receiver: Entity) -> None:
    build_of(receiver, "take equipment")
    if giver.build is None or giver is receiver:
        raise IllegalActionError(f"{giver.name} cannot give equipment: it must be another varan, from build_varan")


def _check_uncloaked(giver: Entity, receiver: Entity) -> None:
    _check_varans(giver, receiver)
    for varan in (giver, receiver):
        if varan.alive and varan.cloaked:
            how = 'with_condition(cloak_off=True), or the order "uncloak"'
            raise IllegalActionError(f"{varan.name} must be uncloaked first: {how}")


def _slot_of(varan: Entity, argument: str, slot: str | int) -> int:
    """The first slot of what a name or a slot number stands for."""
    if isinstance(slot, str):
        items = [varan.items[index] for index in inventory_of(varan).find(slot)]
    else:
        wanted = whole(argument, slot, 1)
        items = [item for item in varan.items if wanted in slots_filled(item)]
    number = next((item.slot for item in items if item.slot and not is_natural(item)), None)
    if number is None:
        raise IllegalActionError(f"{varan.name} has no filled slot for {slot!r}")
    return number


def _holds_any(state: ItemCondition) -> bool:
    return bool(state.pieces) and state.ammo != 0


def transfer_seconds(who: str, dice: Dice, rules: Ruleset) -> int:
    return (
        dice.total(1, rules.repair.transfer_die, who=who, reason="the transfer", purpose="transfer")
        * rules.repair.transfer_seconds
    )


def _timed(moved: Moved, dice: Dice, rules: Ruleset) -> Transfer:
    giver, receiver, what = moved
    seconds, text = transfer_seconds(giver.name, dice, rules), "moves its {item} to {receiver} in {seconds} s"
    dice.note(text, who=giver.name, kind="transfer", item=what, receiver=receiver.name, seconds=seconds)
    return Transfer(after_seconds(giver, seconds, rules), after_seconds(receiver, seconds, rules), seconds)


def _slots_of(varan: Entity, rules: Ruleset) -> int:
    assert varan.build is not None
    return rules.varans.armament(varan.build.armament).slots


def _equipped(varan: Entity, carried: Carried, rules: Ruleset) -> Entity:
    """The varan with other equipment. Of its attributes, only what a heavy gun costs can change."""
    assert varan.build is not None
    carried = sorted(carried, key=lambda pair: pair[0].slot or math.inf)
    faults, items = Faults(), [item for item, _ in carried]
    check_loadout(items, varan.build.armament, _slots_of(varan, rules), faults)
    if faults:
        raise IllegalActionError(f"{varan.name} cannot take that: {faults[0].message}")
    change = (has_heavy_gun(items) - has_heavy_gun(varan.items)) * rules.varans.heavy_gun_agility
    melee = None if varan.base_melee is None else varan.base_melee + change
    return carrying(varan, carried, rules.weapons.values(), agility=varan.base_agility + change, melee=melee)


def _with_slot(varan: Entity, had: Carried, moved: Carried, rules: Ruleset) -> Carried:
    """What it had, with one more slot: in free room if there is any, or else in place of spent slots."""
    size = len(slots_filled(moved[0][0])) or 1
    useful = [(item, state) for item, state in had if (_holds_any(state) if in_pack(item) else state.pieces)]
    for obstacles in (had, useful):
        filled = {slot for item, _ in obstacles for slot in slots_filled(item)}
        for first in range(1, _slots_of(varan, rules) - size + 2):
            room = set(range(first, first + size))
            if room.isdisjoint(filled):
                cleared = {item.slot for item, _ in had if room.intersection(slots_filled(item))}
                kept = [pair for pair in had if pair[0].slot not in cleared]
                return kept + [(unchecked_copy(item, slot=first), state) for item, state in moved]
    needed = f"{size} free slots in a row" if size > 1 else "a free slot"
    raise IllegalActionError(f"{varan.name} has no room: that needs {needed}")


def _taken_out(giver: Entity, index: int, count: int | None, rules: Ruleset) -> tuple[Entity, Item, ItemCondition]:
    """The giver without a pack, or without `count` of what is in it, and what was taken."""
    source, state = giver.items[index], giver.condition.items[index]
    if count is None and source.loaded:
        emptied = with_item(giver, index, ready=0, malfunctioning=0, damaged=(), beyond_repair=0)
        return emptied, unchecked_copy(source, count=state.pieces), state
    if count is None:
        pairs = enumerate(zip(giver.items, giver.condition.items, strict=True))
        kept = [pair for other, pair in pairs if other != index and not is_natural(pair[0])]
        return _equipped(giver, kept, rules), source, state
    field = "ready" if state.ammo is None else "ammo"
    left = getattr(state, field) if state.ready else 0
    _check_count(giver, source, count, left)
    part = source if source.weapon else unchecked_copy(source, count=count)
    return (
        with_item(giver, index, unchecked_copy(state, **{field: left - count})),
        part,
        unchecked_copy(part.fresh, **{field: count}),
    )


def _check_count(giver: Entity, source: Item, count: int, left: int) -> None:
    if count > left:
        raise IllegalActionError(f"{giver.name}'s {source.name} has {left} to give, not {count}")


def _stowed(varan: Entity, pack: Item, state: ItemCondition, rules: Ruleset) -> Entity:
    carried, most = carried_by(varan), rules.varans.packs_per_slot
    if packs_needed([pack], rules) > most:
        raise IllegalActionError(f"that many of {pack.name} do not fit one ammo slot; move fewer with count=")
    for slot in sorted({item.slot for item, _ in carried if item.slot and in_pack(item)}):
        # Empty packs are thrown out only if their room is needed.
        for kept in (carried, [(item, its) for item, its in carried if item.slot != slot or _holds_any(its)]):
            if packs_needed([pack, *(item for item, _ in kept if item.slot == slot)], rules) <= most:
                return _equipped(varan, [*kept, (unchecked_copy(pack, slot=slot), state)], rules)
    return _equipped(varan, _with_slot(varan, carried, [(pack, state)], rules), rules)


def _topped_up(giver: Entity, index: int, receiver: Entity, count: int | None) -> tuple[Entity, Entity]:
    source, held = giver.items[index], giver.condition.items[index].ammo
    if held is None:
        raise IllegalActionError(f'the {source.name} has no ammo of its own to move; name warheads as "he rockets"')
    _check_count(giver, source, count or held, held)
    for gun, (item, state) in enumerate(zip(receiver.items, receiver.condition.items, strict=True)):
        if item.name == source.name and state.pieces and state.ammo is not None:
            moved = min(count or held, (item.fresh.ammo or 0) - state.ammo)
            if moved:
                return with_item(giver, index, ammo=held - moved), with_item(receiver, gun, ammo=state.ammo + moved)
    raise IllegalActionError(f"{receiver.name} has no {source.name} with room for more ammo")
