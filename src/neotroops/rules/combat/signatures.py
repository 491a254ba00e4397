"""What gives a unit away, and shutting energy weapons down."""

import math
from functools import lru_cache

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, refusal, whole
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import unchecked_copy
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of, with_item
from neotroops.model.hit import Explosion
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Signature, SignatureRules
from neotroops.rules.combat.ammo import Readied
from neotroops.rules.converting import in_force, weapon_in_force

_NOTHING = Signature()


def signature(
    entity: Entity, weapon: str | Weapon | None = None, *, shots: int | None = None, rules: Ruleset | None = None
) -> Signature:
    """The noise, heat and visibility of an entity, either at rest or while it uses a weapon.

    `shots` defaults to the weapon's rate of fire. At rest, an entity shows only heat, from an energy weapon that is on
    or from its recent attacks.
    """
    given, (rules, entity) = entity, in_force(rules, entity)
    inventory = inventory_of(entity)
    if weapon is None:
        if shots is not None:
            raise refusal("shots", "left out when no weapon is used", shots)
        return at_rest(entity, rules)
    weapon = weapon_in_force(weapon, given, entity)
    used = inventory.weapons[inventory.weapon(weapon).indexes[0]]
    shots = used.rate_of_fire if shots is None else whole("shots", shots, 1, used.rate_of_fire)
    warhead = _next_warhead(entity, weapon) if used.fires else None
    return _warmed(_of_attack(rules.signatures, used, warhead, shots), entity, rules)


def at_rest(entity: Entity, rules: Ruleset) -> Signature:
    numbers, states = rules.signatures, entity.condition.items
    guns = inventory_of(entity).weapons.items()
    live = any(gun.energy and states[index].pieces and states[index].power != "off" for index, gun in guns)
    idle, left = numbers.idle if live else _NOTHING, math.ceil(entity.condition.cooling / (numbers.heat_turns or 1))
    return unchecked_copy(idle, heat=left) if left > idle.heat else idle


def emitted(entity: Entity, ready: Readied, rules: Ruleset) -> Signature:
    """`signature`, of an attack that has been readied."""
    return _warmed(_of_readied(entity, ready, rules), entity, rules)


def turns_to_cool(entity: Entity, ready: Readied, rules: Ruleset) -> int:
    """How long the heat of an attack lasts. The little that a gun leaves matters only under a cloak."""
    heat, numbers = _of_readied(entity, ready, rules).heat, rules.signatures
    return heat * numbers.heat_turns if entity.cloak or heat > numbers.projectile.heat else 0


def _of_readied(entity: Entity, ready: Readied, rules: Ruleset) -> Signature:
    warhead = entity.items[ready.stocks[0]].explosion if ready.stocks else None
    return _of_attack(rules.signatures, ready.weapon, warhead, ready.burst or ready.shots)


@lru_cache(maxsize=1024)
def _of_attack(numbers: SignatureRules, weapon: Weapon, warhead: Explosion | None, shots: int) -> Signature:
    dealt = weapon.hit or warhead or weapon.blast
    # A charge is planted in silence, and goes off later.
    if not weapon.offensive or (weapon.melee and not weapon.hit):
        return _NOTHING
    hot = dealt is not None and dealt.kind in ("heat", "flame")
    shoots = not (weapon.melee or weapon.thrown or weapon.energy or (hot and weapon.hit))
    kinds = [(shoots, numbers.projectile), (hot, numbers.heat), (weapon.energy, numbers.energy)]
    plain = _highest(*(part for applies, part in [*kinds, (not weapon.hit, numbers.explosion)] if applies))
    if shots < numbers.loud_rate_of_fire:
        return plain
    noise = min(plain.noise + 1, numbers.loudest, numbers.explosion.noise - 1)
    return _highest(plain, Signature(max(0, noise), 0, min(plain.visibility + 1, numbers.loudest)))


def _warmed(attack: Signature, entity: Entity, rules: Ruleset) -> Signature:
    rest = at_rest(entity, rules)
    return attack if rest is _NOTHING else _highest(attack, rest)


def _highest(*sources: Signature) -> Signature:
    parts = {part: max([0, *(getattr(it, part) for it in sources)]) for part in ("noise", "heat", "visibility")}
    return unchecked_copy(_NOTHING, **parts)


def _next_warhead(entity: Entity, launcher: str | Weapon) -> Explosion | None:
    """What a launcher would fire, or if it is empty, what it last held."""
    indexes, warhead = inventory_of(entity).weapon(launcher)
    stocks = [stock for index in indexes for stock in inventory_of(entity).supplies[index]]
    stocks = [stock for stock in stocks if warhead in (None, entity.items[stock].warhead)]
    left = [stock for stock in stocks if entity.condition.items[stock].ready] or stocks[-1:]
    return entity.items[left[0]].explosion if left else None


def spot(
    observer: Entity, target: Entity, *, emitting: Signature | None = None, dice: Dice, rules: Ruleset | None = None
) -> bool:
    """Roll whether an observer notices a target. `emitting` is the target's signature, by default at rest.

    Dice: one test if the target is cloaked, and otherwise none. Heat counts only if the observer has working infrared.
    """
    _, target = in_force(rules, target, "target")
    rules, observer = in_force(rules, observer, "observer")
    instance("dice", dice, Dice)
    emitting = at_rest(target, rules) if emitting is None else instance("emitting", emitting, Signature)
    if not observer.in_action or not target.cloaked:
        return observer.in_action
    sensors, trace = spotting_modifiers(observer, emitting, rules)
    modifier, needed = {"sensors": sensors, "signature": trace}, rules.signatures.spotting_target
    return bool(
        dice.count_at_least(
            1, needed, modifier=modifier, who=observer.name, reason=("spotting", target.name), purpose="spot"
        )
    )


def spotting_modifiers(observer: Entity, emitting: Signature, rules: Ruleset) -> tuple[int, int]:
    return attributes.sensors(observer, rules.attributes), sensed(observer, emitting, rules)


def sensed(observer: Entity, emitting: Signature, rules: Ruleset) -> int:
    """The strongest part of a signature that the observer can sense, and 1 more if a second part is telling."""
    infrared = observer.infrared and not observer.condition.damage_to("filters")
    _, second, strongest = sorted((emitting.noise, emitting.visibility, emitting.heat if infrared else 0))
    return strongest + (second >= rules.signatures.telling)


def shut_down(entity: Entity, weapon: str | Weapon) -> Entity:
    """Shut an energy weapon down, so that it gives off no heat."""
    for index in _energy_weapons(entity, weapon):
        entity = with_item(entity, index, power="off")
    return entity


def start_up(entity: Entity, weapon: str | Weapon) -> Entity:
    """Start an energy weapon that was shut down. It can fire after the next `end_turn`."""
    for index in _energy_weapons(entity, weapon):
        if entity.condition.items[index].power == "off":
            entity = with_item(entity, index, power="starting")
    return entity


def _energy_weapons(entity: Entity, weapon: str | Weapon) -> tuple[int, ...]:
    inventory = inventory_of(instance("entity", entity, Entity))
    indexes = inventory.weapon(weapon).indexes
    if not inventory.weapons[indexes[0]].energy:
        raise IllegalActionError(f"{entity.name}'s {inventory.names[indexes[0]]} is not an energy weapon")
    return indexes
