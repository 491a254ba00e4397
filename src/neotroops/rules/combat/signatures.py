"""What gives a unit away, and shutting energy weapons down."""

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, refusal, whole
from neotroops.common.errors import IllegalActionError
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of, with_item
from neotroops.model.hit import Explosion
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Signature
from neotroops.model.standard import rules_of


def signature(
    entity: Entity, weapon: str | Weapon | None = None, *, shots: int | None = None, rules: Ruleset | None = None
) -> Signature:
    """An entity's noise, heat and visibility: at rest, or while it uses a weapon at `shots` (by default its ROF)."""
    numbers, inventory = rules_of(rules, entity).signatures, inventory_of(entity)
    states = entity.condition.items
    idle = any(gun.energy and states[i].pieces and states[i].power != "off" for i, gun in inventory.weapons.items())
    sources, loud = [numbers.idle] if idle else [], False
    if weapon is not None:
        used = inventory.weapons[inventory.weapon(weapon).indexes[0]]
        dealt = used.hit or (_next_warhead(entity, weapon) if used.fires else None) or used.blast
        shots = used.rate_of_fire if shots is None else whole("shots", shots, 1, used.rate_of_fire)
        loud = shots >= numbers.loud_rate_of_fire
        hot = dealt is not None and dealt.kind in ("heat", "flame")
        shoots = used.offensive and not (used.melee or used.thrown or used.energy or (hot and used.hit))
        explodes = bool(used.blast or used.fires)
        kinds = [(shoots, numbers.projectile), (hot, numbers.heat), (used.energy, numbers.energy)]
        sources += [source for applies, source in [*kinds, (explodes, numbers.explosion)] if applies]
    elif shots is not None:
        raise refusal("shots", "left out when no weapon is used", shots)
    noise = max((source.noise for source in sources), default=0)
    return Signature(
        max(noise, min(noise + loud, numbers.loudest)),
        max((source.heat for source in sources), default=0),
        max((source.visibility for source in sources), default=0),
    )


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
    """Whether an observer notices a target that is `emitting` a signature, by default the one it has at rest.

    Dice: one test if the target is cloaked, else none. Heat counts only for an observer with working infrared.
    """
    rules_of(rules, target, "target")
    rules = rules_of(rules, observer, "observer")
    instance("dice", dice, Dice)
    emitting = signature(target, rules=rules) if emitting is None else instance("emitting", emitting, Signature)
    if not observer.in_action or not target.cloaked:
        return observer.in_action
    sensors, trace = spotting_modifiers(observer, emitting, rules)
    modifier, needed = {"sensors": sensors, "signature": trace}, rules.signatures.spotting_target
    return bool(dice.count_at_least(1, needed, modifier=modifier, who=observer.name, reason=("spotting", target.name)))


def spotting_modifiers(observer: Entity, emitting: Signature, rules: Ruleset) -> tuple[int, int]:
    """The observer's sensors, and the strongest part of the signature that it can sense."""
    infrared = observer.infrared and not observer.condition.damage_to("filters")
    trace = max(emitting.noise, emitting.visibility, emitting.heat if infrared else 0)
    return attributes.sensors(observer, rules.attributes), trace


def shut_down(entity: Entity, weapon: str | Weapon) -> Entity:
    """Shut an energy weapon down, so that it gives off no heat."""
    for index in _energy_weapons(entity, weapon):
        entity = with_item(entity, index, power="off")
    return entity


def start_up(entity: Entity, weapon: str | Weapon) -> Entity:
    """Start an energy weapon that was shut down. It can fire once `end_turn` has closed this turn."""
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
