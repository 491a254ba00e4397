"""Equipment damage: which item was hit, the effect on each of its pieces, and what explodes. Electronics damage."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from neotroops.chance.dice import MOST_DICE, Dice
from neotroops.common.value import unchecked_copy
from neotroops.model.catalogue import System
from neotroops.model.condition import in_order
from neotroops.model.entity import Entity, inventory_of, with_condition, with_item
from neotroops.model.hit import Explosion, Hit
from neotroops.model.item import Item, ItemCondition, slots_filled
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.blow import Blow


def electronics_damage(entity: Entity, count: int, by: str | None, dice: Dice, rules: Ruleset) -> Entity:
    """A varan rolls which systems suffer, a vehicle has only sensors, and a creature has none."""
    if entity.kind == "creature":
        return entity
    systems: Any = ("sensors",) * count
    if entity.kind == "varan":
        systems = dice.pick_many(
            rules.tables["electronics"], count, who=entity.name, reason="electronics damage", purpose="equipment"
        )
    return damage_systems(entity, systems, by, dice)


def damage_systems(entity: Entity, systems: Sequence[System], by: str | None, dice: Dice) -> Entity:
    for system in systems:
        dice.note("takes damage to its {system}", who=entity.name, kind="system", system=system, by=by)
    return with_condition(entity, damaged_systems=in_order((*entity.condition.damaged_systems, *systems)))


def equipment_damage(
    entity: Entity, count: int, blow: Blow, dice: Dice, rules: Ruleset
) -> tuple[Entity, tuple[Explosion, ...]]:
    """First roll which equipment was hit, `count` times; then the effects, item by item. Returns what they set off."""
    set_off: tuple[Explosion, ...] = ()
    if not inventory_of(entity).equipment:
        return entity, set_off
    # Through the dice's loop, so that `odds` merges the orders in which the same items are hit.
    items_hit: tuple[int, ...] = dice.repeat(_hit_another, (), count, (entity, rules))
    for index in dict.fromkeys(items_hit):
        entity, explosions = _damage_item(entity, index, items_hit.count(index), blow, dice, rules)
        set_off += explosions
    return entity, set_off


def _hit_another(so_far: tuple[int, ...], entity: Entity, rules: Ruleset, *, dice: Dice) -> tuple[int, ...]:
    inventory, there = inventory_of(entity), _roll_location(entity, dice, rules)
    if not there:
        dice.note("carries nothing there", who=entity.name, kind="equipment")
    # A launcher's warheads are hit with it. A hit on spare ammo strikes the gun itself, once however many loads.
    items_hit = {inventory.gun_of(part) for index in there for part in (index, *inventory.contents.get(index, ()))}
    return tuple(sorted((*so_far, *items_hit)))


def _roll_location(entity: Entity, dice: Dice, rules: Ruleset) -> list[int]:
    """The items in one of a varan's slots or on one of its arms. For anyone else, one item at random."""
    inventory, items, who = inventory_of(entity), entity.items, entity.name
    if entity.build is None:
        among = (entity.kind == "vehicle" and inventory.mounted) or inventory.equipment
        return [
            among[dice.total(1, len(among), who=who, reason="the item hit", purpose="equipment") - 1]
            if len(among) > 1
            else among[0]
        ]
    place = dice.pick(rules.tables["equipment_location"], who=who, reason="the equipment hit", purpose="equipment")
    if place.endswith("tool"):
        return [index for index in inventory.equipment if items[index].arm == place.removesuffix(" tool")]
    slot = int(place.removeprefix("slot "))
    # Heavy armament doubles each slot, and a further die says which of the pair is hit.
    each = -(-rules.varans.armament(entity.build.armament).slots // rules.varans.light.slots)
    if each > 1:
        slot = (slot - 1) * each + dice.total(1, each, who=who, reason="which of that pair", purpose="equipment")
    return [index for index in inventory.equipment if slot in slots_filled(items[index])]


class _Piece(NamedTuple):
    """A gun, or one warhead of a stock. One that is damaged, or exploded, counts the `hits` that did it."""

    status: Literal["ready", "malfunctioning", "damaged", "beyond repair", "exploded"]
    hits: int = 0


_READY, _MALFUNCTIONING, _BEYOND_REPAIR = _Piece("ready"), _Piece("malfunctioning"), _Piece("beyond repair")


def _damage_item(
    entity: Entity, index: int, times: int, blow: Blow, dice: Dice, rules: Ruleset
) -> tuple[Entity, tuple[Explosion, ...]]:
    item, before, who = entity.items[index], entity.condition.items[index], entity.name
    if not before.pieces:
        name = inventory_of(entity).names[index]
        dice.note("has nothing left of its {item}", who=who, kind="equipment", item=name)
        return entity, ()
    explosion = _explodes_as(item)
    explosive = ("explodes", "explodes if susceptible") if _is_susceptible(item, blow.hit) else ("explodes",)
    rolled = tuple(_roll_effects(entity, index, times, dice, rules))
    after, exploded = _all_affected(before, rolled, explosive if explosion else ())
    if after.pieces and after != before:
        _note_damage(entity, index, after, blow.by, dice)
    entity = with_item(entity, index, after)
    if not (exploded and explosion):
        return entity, ()
    if item.weapon and item.weapon.mount != "pack":
        return _gun_explodes(entity, index, explosion, blow.by, dice, twice=exploded[0].hits > 1)
    text = "loses {count} {item}" + ("s, which explode" if len(exploded) > 1 else ", which explodes")
    dice.note(text, who=who, kind="equipment", item=item.name, count=len(exploded), by=blow.by)
    return entity, (explosion,) * len(exploded)


def _roll_effects(entity: Entity, index: int, times: int, dice: Dice, rules: Ruleset) -> list[tuple[str, ...]]:
    """The effects on each piece: every unused warhead rolls separately. A super-safe weapon, unless charged, has -1."""
    weapon, state, table = entity.items[index].weapon, entity.condition.items[index], rules.tables["equipment_effect"]
    who, reason = entity.name, ("the effect on its", inventory_of(entity).names[index])
    if weapon and weapon.super_safe and state.power != "charged" and rules.damage.super_safe:
        modifier = {"super-safe": rules.damage.super_safe}
        return [
            tuple(
                dice.pick(table, modifier=modifier, who=who, reason=reason, purpose="equipment") for _ in range(times)
            )
        ]
    # Dice whose order means nothing are rolled together, which keeps the branches of `odds` few.
    together = state.ready if times == 1 else 0
    alike = [(effect,) for effect in dice.pick_many(table, together, who=who, reason=reason, purpose="equipment")]
    return [
        *alike,
        *(
            dice.pick_many(table, times, who=who, reason=reason, purpose="equipment")
            for _ in range(state.pieces - together)
        ),
    ]


def _explodes_as(item: Item) -> Explosion | None:
    if item.weapon is None:
        return item.explosion
    return item.weapon.explodes or (item.weapon.blast if item.weapon.mount == "pack" else None)


def _is_susceptible(item: Item, hit: Hit) -> bool:
    """Heat sets off a warhead and what is marked "h", and electricity what is marked "e"."""
    weapon = item.weapon
    if hit.kind in ("heat", "flame"):
        return weapon is None or weapon.heat_susceptible or (weapon.mount == "pack" and weapon.blast is not None)
    return hit.kind == "electric" and weapon is not None and weapon.electric_susceptible


def _affected(piece: _Piece, effects: Sequence[str], explosive: Sequence[str]) -> _Piece:
    """What cannot explode is damaged instead. A malfunction is not cumulative, and is ignored on what is damaged."""
    if explosions := sum(map(effects.count, explosive)):
        return _Piece("exploded", explosions)
    hits = len(effects) - effects.count("malfunction") - effects.count("none")
    if hits and piece != _BEYOND_REPAIR:
        return _Piece("damaged", piece.hits + hits)
    return _MALFUNCTIONING if piece == _READY and "malfunction" in effects else piece


@lru_cache(maxsize=4096)
def _all_affected(
    state: ItemCondition, rolled: Sequence[Sequence[str]], explosive: Sequence[str]
) -> tuple[ItemCondition, Sequence[_Piece]]:
    """The item after each piece, the soundest first, has had its effects; and the pieces that exploded."""
    pieces = [_READY] * state.ready + [_MALFUNCTIONING] * state.malfunctioning
    pieces += [_Piece("damaged", hits) for hits in state.damaged] + [_BEYOND_REPAIR] * state.beyond_repair
    pieces = [_affected(piece, effects, explosive) for piece, effects in zip(pieces, rolled, strict=True)]
    after = unchecked_copy(
        state,
        ready=pieces.count(_READY),
        malfunctioning=pieces.count(_MALFUNCTIONING),
        damaged=tuple(sorted(piece.hits for piece in pieces if piece.status == "damaged")),
        beyond_repair=pieces.count(_BEYOND_REPAIR),
    )
    return after, [piece for piece in pieces if piece.status == "exploded"]


def _note_damage(entity: Entity, index: int, state: ItemCondition, by: str | None, dice: Dice) -> None:
    item, name = entity.items[index], inventory_of(entity).names[index]
    if item.form and item.count > 1:
        text, name = "has {ready} of its {item}s still working", item.name
    else:
        text = "takes damage to its {item}" if state.damaged else "has a malfunction in its {item}"
    dice.note(text, who=entity.name, kind="equipment", item=name, status=state.status, ready=state.ready, by=by)


def _gun_explodes(
    entity: Entity, index: int, listed: Explosion, by: str | None, dice: Dice, *, twice: bool
) -> tuple[Entity, tuple[Explosion, ...]]:
    """All its ammo goes in one bang, the less the smaller. Spare ammo adds to a full load only if it explodes twice."""
    inventory, gun, damage = inventory_of(entity), entity.items[index].weapon, listed.damage
    if full := gun and gun.ammo:
        holders = (index, *inventory.supplies.get(index, ()))
        ammo = sum(entity.condition.items[holder].ammo or 0 for holder in holders)
        damage = -(-listed.damage * (ammo if twice else min(ammo, full)) // full)
        for holder in holders:
            entity = with_item(entity, holder, ready=0, malfunctioning=0, damaged=(), beyond_repair=0, ammo=0)
    text = "loses its {item}, which explodes" if damage else "loses its empty {item}"
    dice.note(text, who=entity.name, kind="equipment", item=inventory.names[index], status="gone", by=by)
    return entity, (unchecked_copy(listed, damage=min(damage, MOST_DICE)),) if damage else ()
