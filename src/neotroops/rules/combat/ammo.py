"""Whether a weapon can fire, what it would fire, and the ammo that this uses."""

from typing import NamedTuple

from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose, counted, normal
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of, with_item
from neotroops.model.hit import Explosion, Hit, tagged
from neotroops.model.ruleset import Ruleset

UNARMED = "unarmed"
_UNUSABLE = {
    "malfunctioning": "is malfunctioning, and needs a repair",
    "damaged": "is damaged, and needs a repair",
    "beyond repair": "is damaged beyond field repair",
    "gone": "is destroyed or used up",
    "off": "is shut down, and takes a turn to start up",
    "starting": "is starting up, and will be ready next turn",
}


class Readied(NamedTuple):
    """A weapon that can fire now, with as many `shots` as it has unless fewer were chosen."""

    # None for bare hands, which are not an item.
    item: int | None
    weapon: Weapon
    shots: int
    # For a launcher, the stock that each of those shots comes from.
    stocks: tuple[int, ...] = ()
    # How many of those shots it holds itself; the others need a reload.
    loaded: int = 1_000_000
    # Where this is one target's share of a burst, the shots of the whole.
    burst: int = 0


def bare_hands(entity: Entity, rules: Ruleset) -> Readied | None:
    """The catalogue's unarmed attack, which any creature can make without having it among its weapons."""
    weapon = rules.weapons.get(UNARMED) if entity.kind == "creature" else None
    if not (weapon and weapon.hit) or any(it.name == weapon.name for it in inventory_of(entity).weapons.values()):
        return None
    return Readied(None, weapon, weapon.rate_of_fire)


def names_bare_hands(weapon: str | Weapon) -> bool:
    name = weapon.name if isinstance(weapon, Weapon) else weapon
    return isinstance(name, str) and normal(name) == UNARMED


def ready_weapon(entity: Entity, weapon: str | Weapon, warhead: str | None = None) -> Readied:
    """The first weapon of that name that can fire."""
    indexes, named_warhead = inventory_of(entity).weapon(weapon)
    if warhead is None:
        warhead = named_warhead
    elif named_warhead:
        choose(f"warhead for {weapon!r}:", warhead, [named_warhead])
    refusal = ""
    for index in indexes:
        found = readied(entity, index, warhead)
        if not isinstance(found, str):
            return found
        refusal = refusal or f"{entity.name}'s {inventory_of(entity).names[index]} {found}"
    raise IllegalActionError(refusal)


def readied(entity: Entity, index: int, warhead: str | None = None) -> Readied | str:
    """One weapon, or why it cannot fire."""
    inventory, states = inventory_of(entity), entity.condition.items
    weapon, state = inventory.weapons[index], states[index]
    if not state.ready:
        return _UNUSABLE[state.status]
    if entity.condition.severed and (lack := _lacking_arm(entity, index)):
        return lack
    if weapon.energy and state.power in _UNUSABLE:
        return _UNUSABLE[state.power]
    if weapon.fires:
        return _launcher(entity, index, weapon, warhead)
    if warhead is not None:
        return "fires no warheads"
    if not (weapon.hit or weapon.blast):
        return "is a tool that cannot attack"
    if state.ammo != 0:
        return Readied(index, weapon, 1 if weapon.mount == "pack" else weapon.rate_of_fire)
    if _spare_loads(entity, index):
        return Readied(index, weapon, weapon.rate_of_fire, (), 0)
    return "is out of ammo"


def has_an_arm(entity: Entity) -> bool:
    return not {"left arm", "right arm"} <= set(entity.condition.severed)


def _lacking_arm(entity: Entity, index: int) -> str:
    """A tool goes with its arm. Slots work without arms, and so does a kick; all else takes a hand."""
    item, weapon = entity.items[index], inventory_of(entity).weapons[index]
    if item.arm:
        return f"is lost with its {item.arm} arm" if f"{item.arm} arm" in entity.condition.severed else ""
    hands_free = item.slot or (weapon.mount == "natural" and weapon.melee and weapon.hit)
    return "" if hands_free or has_an_arm(entity) else "takes a hand, and both arms are severed"


def has_extinguisher(entity: Entity) -> bool:
    """Whether it has one that it can use."""
    tools = (index for index, tool in inventory_of(entity).weapons.items() if tool.extinguisher)
    return any(entity.condition.items[index].ready and not _lacking_arm(entity, index) for index in tools)


def shares(ready: Readied, targets: int) -> list[Readied]:
    """A burst shared evenly among targets, the first of whom get the shots left over."""
    if targets > ready.shots:
        shots = counted(ready.shots, "shot")
        raise IllegalActionError(f"{shots} of the {ready.weapon.name} cannot be shared among {targets} targets")
    each = [slice(first, ready.shots, targets) for first in range(targets)]
    return [
        ready._replace(shots=len(range(ready.shots)[it]), stocks=ready.stocks[it], burst=ready.shots) for it in each
    ]


def _spare_loads(entity: Entity, index: int) -> list[int]:
    states = entity.condition.items
    return [spare for spare in inventory_of(entity).supplies[index] if states[spare].ready and states[spare].ammo]


def _launcher(entity: Entity, index: int, weapon: Weapon, warhead: str | None) -> Readied | str:
    items, states = entity.items, entity.condition.items
    supplies = inventory_of(entity).supplies[index]
    if warhead is not None:
        warhead = choose(f"warhead for {weapon.name}:", warhead, [items[stock].warhead or "" for stock in supplies])
        supplies = tuple(stock for stock in supplies if items[stock].warhead == warhead)
    stocks = [stock for stock in supplies for _ in range(min(states[stock].ready, weapon.rate_of_fire))]
    del stocks[weapon.rate_of_fire :]
    if not stocks:
        return f"is out of ammo: no usable {f'{warhead} ' if warhead else ''}{weapon.fires}s are left"
    loaded = sum(items[stock].loaded for stock in stocks) if weapon.ammo else len(stocks)
    return Readied(index, weapon, len(stocks), tuple(stocks), loaded)


def hit_of(weapon: Weapon) -> Hit | None:
    """What a gun or a blade deals, with its tags."""
    return weapon.hit and tagged(weapon.hit, weapon.tags)


def explosions_fired(entity: Entity, ready: Readied, shots: int) -> tuple[Explosion, ...]:
    fired = [entity.items[stock].explosion for stock in ready.stocks[:shots]] or [ready.weapon.blast] * shots
    return tuple([tagged(explosion, ready.weapon.tags) for explosion in fired if explosion])


def use_ammo(entity: Entity, ready: Readied) -> Entity:
    """The entity after these shots: their ammo is used, and an energy weapon is charged."""
    index, weapon = ready.item, ready.weapon
    if index is None:
        return entity
    for stock in ready.stocks[: ready.shots]:
        entity = with_item(entity, stock, ready=entity.condition.items[stock].ready - 1)
    ammo = entity.condition.items[index].ammo
    if ammo == 0:
        spare = _spare_loads(entity, index)[0]
        held = entity.condition.items[spare].ammo or 0
        ammo = min(held, weapon.ammo or held)
        entity = with_item(entity, spare, ammo=held - ammo)
    if ammo is not None:
        entity = with_item(entity, index, ammo=ammo - 1)
    elif weapon.mount == "pack":
        entity = with_item(entity, index, ready=0)
    if weapon.energy:
        entity = with_item(entity, index, power="charged")
    return entity
