"""Equipment and electronics damage."""

from functools import lru_cache

from neotroops.chance.dice import MOST_DICE, Dice
from neotroops.chance.modifiers import explained
from neotroops.common.value import changed
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.item import Item, ItemCondition
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.wounds import systems_damaged


def electronics_damage(entity: Entity, count: int, dice: Dice, rules: Ruleset) -> Entity:
    if entity.kind == "creature":
        return entity
    systems = ("sensors",) * count
    if entity.kind == "varan":
        systems = dice.pick_many(rules.tables["electronics"], count, who=entity.name, reason="electronics damage")
    return entity._but(damaged_systems=systems_damaged(entity, systems, dice))


def equipment_damage(
    entity: Entity, count: int, hit: Hit, dice: Dice, rules: Ruleset
) -> tuple[Entity, list[Explosion]]:
    """Roll where each of one hit's results strikes, then the effects item by item. Returns what they set off."""
    blasts: list[Explosion] = []
    if not entity._inventory.equipment:
        return entity, blasts
    # Through the dice's loop, so that `odds` merges the orders in which the same items are struck.
    strikes: tuple[int, ...] = dice.repeat(_strike_again, (), count, (entity, rules))
    for index in dict.fromkeys(strikes):
        entity = _strike(entity, index, strikes.count(index), hit, blasts, dice, rules)
    return entity, blasts


def _strike_again(strikes: tuple[int, ...], entity: Entity, rules: Ruleset, *, dice: Dice) -> tuple[int, ...]:
    return tuple(sorted((*strikes, *_struck(entity, dice, rules))))


def _struck(entity: Entity, dice: Dice, rules: Ruleset) -> set[int]:
    inventory, items, who = entity._inventory, entity.items, entity.name
    if entity.build is None:
        among = (entity.kind == "vehicle" and inventory.mounted) or inventory.equipment
        found = [among[dice.total(1, len(among), who=who, reason="the item hit") - 1] if len(among) > 1 else among[0]]
    else:
        place = dice.pick(rules.tables["equipment_location"], who=who, reason="the equipment hit")
        if place.endswith("tool"):
            found = [index for index in inventory.equipment if items[index].arm == place.split()[0]]
        else:
            slot = _slot(int(place.split()[1]), entity, dice, rules)
            found = [index for index in inventory.equipment if slot in slots_filled(items[index])]
    if not found:
        dice.note("carries nothing there", who=who, kind="equipment")
    # A set, since one hit strikes a gun once, however many of its spare loads share the slot.
    return {inventory.gun_of(part) for index in found for part in (index, *inventory.contents.get(index, ()))}


def _slot(face: int, varan: Entity, dice: Dice, rules: Ruleset) -> int:
    """Heavy armament doubles each slot, and a further die says which of the pair is hit."""
    assert varan.build is not None
    each = -(-rules.varans.armament(varan.build.armament).slots // rules.varans.light.slots)
    return face if each == 1 else (face - 1) * each + dice.total(1, each, who=varan.name, reason="which of that pair")


def slots_filled(item: Item) -> range:
    if item.slot is None:
        return range(0)
    in_slot = item.kind == "weapon" and item.weapon is not None and item.weapon.mount == "slot"
    return range(item.slot, item.slot + (item.weapon.size if in_slot and item.weapon else 1))


def _strike(
    entity: Entity, index: int, times: int, hit: Hit, blasts: list[Explosion], dice: Dice, rules: Ruleset
) -> Entity:
    item, state, name = entity.items[index], entity.condition.items[index], entity._inventory.names[index]
    if not state.pieces:
        dice.note("has nothing left of its {item}", who=entity.name, kind="equipment", item=name)
        return entity
    explosion, susceptible, modifier = _hazard(item, state, hit, rules)
    rolled = _effects(state, times, modifier, entity.name, f"the effect on its {name}", dice, rules)
    explosive = ("explodes", "explodes if susceptible") if susceptible else ("explodes",)
    state, bangs = _affected(state, tuple(rolled), explosive if explosion else ())
    if dice.recording and state.pieces and state != entity.condition.items[index]:
        _note_state(entity, index, state, dice)
    entity = entity._with_item_state(index, state)
    if not (bangs and explosion):
        return entity
    if item.weapon and item.weapon.mount != "pack":
        return _gun_explodes(entity, index, explosion, bangs[0] > 1, blasts, dice)
    text = "loses {count} {item}" + ("s, which explode" if len(bangs) > 1 else ", which explodes")
    dice.note(text, who=entity.name, kind="equipment", item=item.name, count=len(bangs))
    blasts += [explosion] * len(bangs)
    return entity


def _effects(
    state: ItemCondition, times: int, modifier: int, who: str, reason: str, dice: Dice, rules: Ruleset
) -> list[tuple[str, ...]]:
    """Each piece's results. Dice whose order means nothing are rolled together, which keeps `odds` branches few."""
    table = rules.tables["equipment_effect"]
    if modifier:
        parts = explained(dice, (modifier, "super-safe"))
        return [
            tuple(dice.pick(table, modifier=modifier, who=who, reason=reason, modifiers=parts) for _ in range(times))
            for _ in range(state.pieces)
        ]
    together = state.ready if times == 1 else 0
    rolled: list[tuple[str, ...]] = list(zip(dice.pick_many(table, together, who=who, reason=reason)))
    for _ in range(state.pieces - together):
        rolled.append(dice.pick_many(table, times, who=who, reason=reason))
    return rolled


def _note_state(entity: Entity, index: int, state: ItemCondition, dice: Dice) -> None:
    item, name = entity.items[index], entity._inventory.names[index]
    if item.form and item.count > 1:
        text, name = "has {ready} of its {item}s still working", item.name
    else:
        text = "takes damage to its {item}" if state.damaged else "has a malfunction in its {item}"
    dice.note(text, who=entity.name, kind="equipment", item=name, status=state.status, ready=state.ready)


def _hazard(item: Item, state: ItemCondition, hit: Hit, rules: Ruleset) -> tuple[Explosion | None, bool, int]:
    """What the item explodes as, whether this hit makes that likelier, and the modifier to its roll."""
    hot, weapon = hit.kind in ("heat", "flame"), item.weapon
    if weapon is None:
        return item.explosion, hot, 0
    modifier = rules.damage.super_safe if weapon.super_safe and state.power != "charged" else 0
    shocked = hit.kind == "electric" and weapon.electric_susceptible
    if weapon.mount == "pack" and weapon.blast:
        return weapon.explodes or weapon.blast, hot or shocked, modifier
    return weapon.explodes, (hot and weapon.heat_susceptible) or shocked, modifier


@lru_cache(maxsize=4096)
def _affected(
    state: ItemCondition, rolled: tuple[tuple[str, ...], ...], explosive: tuple[str, ...]
) -> tuple[ItemCondition, tuple[int, ...]]:
    """Apply each piece's results, the soundest pieces first. Also, for each that exploded, how many times."""
    # A piece is its number of damaging hits, or one of these.
    ready, malfunctioning, beyond_repair = -1, 0, -2
    before = [ready] * state.ready + [malfunctioning] * state.malfunctioning
    before += [*state.damaged, *[beyond_repair] * state.beyond_repair]
    after, bangs = [], []
    for piece, results in zip(before, rolled, strict=True):
        hits = len(results) - results.count("malfunction") - results.count("none")
        if exploded := sum(result in explosive for result in results):
            bangs.append(exploded)
        elif hits and piece != beyond_repair:
            after.append(max(piece, 0) + hits)
        else:
            after.append(malfunctioning if piece == ready and "malfunction" in results else piece)
    return changed(
        state,
        ready=after.count(ready),
        malfunctioning=after.count(malfunctioning),
        damaged=tuple(sorted(piece for piece in after if piece > 0)),
        beyond_repair=after.count(beyond_repair),
    ), tuple(bangs)


def _gun_explodes(
    entity: Entity, index: int, listed: Explosion, twice: bool, blasts: list[Explosion], dice: Dice
) -> Entity:
    """All its ammo goes with it. Spare ammo makes up for what was fired, and adds more only if it explodes twice."""
    inventory, full, damage = entity._inventory, entity.items[index].fresh.ammo, listed.damage
    if full:
        holders = (index, *inventory.supplies.get(index, ()))
        ammo = sum(entity.condition.items[holder].ammo or 0 for holder in holders)
        damage = -(-listed.damage * (ammo if twice else min(ammo, full)) // full)
        for holder in holders:
            entity = entity._with_item(holder, ready=0, malfunctioning=0, damaged=(), beyond_repair=0, ammo=0)
    text = "loses its {item}, which explodes" if damage else "loses its empty {item}"
    dice.note(text, who=entity.name, kind="equipment", item=inventory.names[index], status="gone")
    if damage:
        blasts.append(changed(listed, damage=min(damage, MOST_DICE)))
    return entity
