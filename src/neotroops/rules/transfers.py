"""Moving slots and ammo between varans."""

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, whole
from neotroops.common.errors import Faults, IllegalActionError
from neotroops.common.value import Record, changed, frozen
from neotroops.model.entity import Entity
from neotroops.model.item import Item, ItemCondition, in_pack
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.campaign import Carried, build_of, carried_by, rebuilt
from neotroops.rules.equipment import slots_filled
from neotroops.rules.loadout import check_loadout, packs_needed


@frozen
class Transfer(Record):
    """Both varans after a transfer that took `seconds`."""

    giver: Entity
    receiver: Entity
    seconds: int


def move_slot(
    giver: Entity, slot: str | int, receiver: Entity, *, dice: Dice, rules: Ruleset | None = None
) -> Transfer:
    """Move a whole slot, by its number or the name of something in it, into the receiver's first free room.

    The receiver must be alive, the giver need not be, and neither may be cloaked. Dice: a d2 for the time.
    """
    rules = _checked(giver, receiver, rules, dice)
    if isinstance(slot, str):
        number = giver.items[giver._inventory.find(slot)[0]].slot
    else:
        whole("slot", slot, 1)
        number = next((item.slot for item in giver.items if slot in slots_filled(item)), None)
    if number is None:
        raise IllegalActionError(f"{giver.name} has no slot to move for {slot!r}")
    moved = [pair for pair in carried_by(giver) if pair[0].slot == number]
    free = _free_slot(receiver, len(slots_filled(moved[0][0])), rules)
    kept = [pair for pair in carried_by(giver) if pair[0].slot != number]
    taken = carried_by(receiver) + [(changed(item, slot=free), state) for item, state in moved]
    return _timed(_carrying(giver, kept, rules), _carrying(receiver, taken, rules), dice, rules)


def move_ammo(giver: Entity, item: str, receiver: Entity, *, dice: Dice, rules: Ruleset | None = None) -> Transfer:
    """Move ammo, under the conditions of `move_slot`.

    A gun's name tops up the receiver's like gun from the giver's. A pack or a stock of warheads, such as
    "chain gun ammo", "law" or "he rockets", moves whole into an ammo slot with room or a free slot.
    """
    rules = _checked(giver, receiver, rules, dice)
    states = giver.condition.items
    index = next((index for index in giver._inventory.find(item) if _holds_any(states[index])), None)
    if index is None:
        raise IllegalActionError(f"{giver.name} has no {item} left to give")
    source, state = giver.items[index], states[index]
    if not (source.loaded or in_pack(source)):
        return _timed(*_topped_up(giver, index, receiver), dice, rules)
    pack = changed(source, loaded=False, arm=None, count=state.pieces if source.form else source.count)
    kept = carried_by(giver)
    if source.loaded:
        kept[index] = (source, ItemCondition(ready=0))
    else:
        del kept[index]
    return _timed(_carrying(giver, kept, rules), _stowed(receiver, pack, state, rules), dice, rules)


def hand_over(giver: Entity, item: str, receiver: Entity, *, rules: Ruleset | None = None) -> Transfer:
    """Pass one grenade or charge, such as "frag grenade", at once and cloaked or not. It cannot be stowed again."""
    rules = _checked(giver, receiver, rules, None)
    for index in giver._inventory.find(item):
        source, state = giver.items[index], giver.condition.items[index]
        if source.form not in ("grenade", "charge") or source.loaded:
            raise IllegalActionError(f'only a grenade or a charge is handed over, named as "he grenade"; not {item!r}')
        if state.ready:
            held = changed(source, count=1, slot=None)
            receiver = _carrying(receiver, [*carried_by(receiver), (held, held.fresh)], rules)
            return Transfer(giver._with_item(index, ready=state.ready - 1), receiver, 0)
    raise IllegalActionError(f"{giver.name} has no usable {item} left")


def _checked(giver: Entity, receiver: Entity, rules: Ruleset | None, dice: Dice | None) -> Ruleset:
    """Check both varans. A transfer that takes time, and so dice, needs them uncloaked."""
    rules_of(rules, giver, "giver")
    rules = rules_of(rules, receiver, "receiver")
    build_of(receiver, "take equipment")
    if giver.build is None or giver is receiver:
        raise IllegalActionError(f"{giver.name} cannot give equipment: that takes another built varan")
    for varan in (giver, receiver):
        if dice is not None and varan.alive and varan.cloaked:
            raise IllegalActionError(f"{varan.name} must be uncloaked first: with_condition(cloak_off=True)")
    return rules


def _holds_any(state: ItemCondition) -> bool:
    return bool(state.pieces) and state.ammo != 0


def _timed(giver: Entity, receiver: Entity, dice: Dice, rules: Ruleset) -> Transfer:
    roll = instance("dice", dice, Dice).total(1, rules.repair.transfer_die, who=giver.name, reason="the transfer")
    return Transfer(giver, receiver, roll * rules.repair.transfer_seconds)


def _carrying(varan: Entity, carried: Carried, rules: Ruleset) -> Entity:
    assert varan.build is not None
    faults, armament = Faults(), varan.build.armament
    check_loadout([item for item, _ in carried], armament, rules.varans.armament(armament).slots, faults)
    if faults:
        raise IllegalActionError(f"{varan.name} cannot take that: {faults[0].message}")
    return rebuilt(varan, varan.build, carried, rules)._but(hit_points=varan.hit_points)


def _free_slot(varan: Entity, size: int, rules: Ruleset) -> int:
    assert varan.build is not None
    filled = {slot for item in varan.items for slot in slots_filled(item)}
    for first in range(1, rules.varans.armament(varan.build.armament).slots - size + 2):
        if filled.isdisjoint(range(first, first + size)):
            return first
    raise IllegalActionError(
        f"{varan.name} has no room: that needs {size} free {'slots in a row' if size > 1 else 'slot'}"
    )


def _stowed(varan: Entity, pack: Item, state: ItemCondition, rules: Ruleset) -> Entity:
    carried, most = carried_by(varan), rules.varans.packs_per_slot
    if packs_needed([pack], rules) > most:
        raise IllegalActionError(f"{pack.count} {pack.name}s do not fit one ammo slot")
    for slot in sorted({item.slot for item, _ in carried if item.slot and in_pack(item)}):
        # Empty packs are thrown out to make room.
        kept = [(item, its) for item, its in carried if item.slot != slot or _holds_any(its)]
        if packs_needed([pack, *(item for item, _ in kept if item.slot == slot)], rules) <= most:
            return _carrying(varan, [*kept, (changed(pack, slot=slot), state)], rules)
    return _carrying(varan, [*carried, (changed(pack, slot=_free_slot(varan, 1, rules)), state)], rules)


def _topped_up(giver: Entity, index: int, receiver: Entity) -> tuple[Entity, Entity]:
    name, held = giver.items[index].name, giver.condition.items[index].ammo
    if held is None:
        raise IllegalActionError(f'the {name} has no ammo of its own to move; name warheads as "he rockets"')
    gun = receiver._inventory.weapon(name).indexes[0]
    state = receiver.condition.items[gun]
    moved = min(held, (receiver.items[gun].fresh.ammo or 0) - (state.ammo or 0)) if state.pieces else 0
    if not moved:
        raise IllegalActionError(f"{receiver.name}'s {name} is full or gone")
    return giver._with_item(index, ammo=held - moved), receiver._with_item(gun, ammo=(state.ammo or 0) + moved)
