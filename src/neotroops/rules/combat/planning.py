"""An attack before any dice: whether it is allowed, its target, and each modifier with its reason."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, Unpack

from neotroops.chance.log import Modifier
from neotroops.chance.modifiers import modifier_of
from neotroops.common.checks import number, several, whole
from neotroops.common.errors import IllegalActionError, InvalidValueError, UnknownNameError
from neotroops.common.names import counted
from neotroops.common.value import Record, frozen
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of, with_condition
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat import circumstances, dodging
from neotroops.rules.combat.ammo import Readied, readied, ready_weapon, use_ammo
from neotroops.rules.combat.mechanics import modifiers_from
from neotroops.rules.combat.signatures import turns_to_cool
from neotroops.rules.combat.situation import AttackOptions as AttackOptions
from neotroops.rules.combat.situation import Position, Situation, situation_of
from neotroops.rules.combat.wounds import check_damage_table

Defender = Entity | Sequence[Entity] | None


@frozen
class AttackPlan(Record):
    """A legal attack, ready to `fire`: a test of `shots` dice against `target`, with `modifiers`.

    `defender` is the one whose target value counts, or None for a spot. `cover` is for the saves. `rapid` says how
    hits multiply in a dense group, and `dodge` is the defender's modifiers against a slow projectile, if it may dodge.
    `group_size` is how many share the hits, and a `tight` space makes the clouds of explosives worse.
    """

    attacker: Entity
    defender: Entity | None
    distance: float
    shots: int
    target: int
    modifiers: tuple[Modifier, ...]
    cover: int
    rapid: Literal["no", "rolled", "average"]
    dodge: tuple[Modifier, ...] | None
    _ready: Readied
    rules: Ruleset
    group_size: int = 1
    tight: bool = False

    @property
    def weapon(self) -> Weapon:
        """The weapon used."""
        return self._ready.weapon

    @cached_property
    def modifier(self) -> int:
        """The sum of the modifiers."""
        return sum([modifier.value for modifier in self.modifiers])

    @property
    def flight_turns(self) -> int:
        """How many turns later a slow projectile lands. `attack` does not wait for it; a skirmish does."""
        return dodging.turns_in_flight(self.weapon, self.distance, self.rules)

    @cached_property
    def _spent(self) -> Entity:
        return spend(self.attacker, self._ready, self.rules)

    def __str__(self) -> str:
        listed = f" ({', '.join(map(str, self.modifiers))})" if self.modifiers else ""
        return (
            f"{self.attacker.name}'s {self.weapon.name} on {self.defender.name if self.defender else 'a spot'} "
            f"at {round(self.distance, 1):g} m: ROF {self.shots} at {self.modifier:+}{listed} against {self.target}"
        ) + (f", in cover {self.cover}" if self.cover else "")

    def __repr__(self) -> str:
        return f"<AttackPlan: {self}>"


def readied_for(plan: AttackPlan) -> Readied:
    return plan._ready  # noqa: SLF001


def after_firing(plan: AttackPlan) -> Entity:
    return plan._spent  # noqa: SLF001


@frozen
class Verdict(Record):
    """True if something is `allowed`; otherwise `reason` says why not."""

    allowed: bool
    reason: str = ""

    def __bool__(self) -> bool:
        return self.allowed


def plan_attack(
    attacker: Entity,
    weapon: str | Weapon,
    defender: Defender,
    *,
    distance: float,
    shots: int | None = None,
    aimed: bool = False,
    cover: int = 0,
    modifiers: Mapping[str, int] | None = None,
    warhead: str | None = None,
    position: Position | None = None,
    switching: bool = False,
    reloading: bool = False,
    tracked: bool = False,
    running: bool = False,
    defender_running: bool = False,
    parrying: bool = False,
    can_react: bool = True,
    dense: bool = False,
    outclassed: bool = False,
    average: bool = False,
    tight: bool = False,
    rules: Ruleset | None = None,
) -> AttackPlan:
    """Check an attack and work out its test, with no dice. `defender` is an entity, a group, or None for a spot.

    - `shots`: the rate of fire used; by default all it has. `aimed` means one shot, without moving.
    - `cover`: 1 or 2, added to saves against a ranged hit. `modifiers`: your own, as {reason: value}.
    - `warhead`: which to fire; a name such as "frag grenade" says it too. By default, the next one.
    - `position`: "superior", "even" or "inferior". A varan is superior in melee unless against another.
    - `switching`, `reloading`: it did so this turn. A reload from its own spares is noticed without being told.
    - `tracked`: a tracking weapon had a whole extra turn of aim, so there is no dodge.
    - `running`: the attacker is at non-combat move, and may not attack.
    - `defender_running`, `parrying`, `can_react`: the defender's side of it. One who runs does not dodge.
    - `dense`: the group is packed tight enough for rapid fire, which in melee also needs it `outclassed`.
      `average` takes 2 hits for each in place of d3.
    - `tight`: the defender is in a tight space, where the cloud of an explosive is worse.
    """
    options = AttackOptions(
        shots=shots, aimed=aimed, cover=cover, modifiers=modifiers, warhead=warhead, position=position,
        switching=switching, reloading=reloading, tracked=tracked, running=running, defender_running=defender_running,
        parrying=parrying, can_react=can_react, dense=dense, outclassed=outclassed, average=average, tight=tight,
    )  # fmt: skip
    return checked_plan(attacker, weapon, defender, distance, options, rules)


def can_attack(
    attacker: Entity,
    weapon: str | Weapon,
    defender: Defender,
    *,
    distance: float,
    rules: Ruleset | None = None,
    **options: Unpack[AttackOptions],
) -> Verdict:
    """Whether `plan_attack` would allow this, and if not, why. Malformed arguments still raise."""
    situation_of(options, rules_of(rules, attacker, "attacker"))
    try:
        checked_plan(attacker, weapon, defender, distance, options, rules)
    except (IllegalActionError, UnknownNameError) as error:
        return Verdict(False, str(error))
    return Verdict(True)


def checked_plan(
    attacker: Entity,
    weapon: str | Weapon,
    defender: Defender,
    distance: float,
    options: AttackOptions,
    given: Ruleset | None,
) -> AttackPlan:
    """The checks of every public call that attacks. The functions below trust their arguments."""
    rules = rules_of(given, attacker, "attacker")
    situation, distance = situation_of(options, rules), number("distance", distance, 0)
    group = () if defender is None else _group(defender)
    for member in group:
        check_damage_table(member, rules_of(given, member))
    return plan(attacker, ready_attack(attacker, weapon, situation), group, distance, situation, rules)


def ready_attack(attacker: Entity, weapon: str | Weapon, situation: Situation) -> Readied:
    """The weapon and its shots, if the attacker can use it so at all: what needs no defender or distance."""
    ready = ready_weapon(attacker, weapon, situation.warhead)
    if situation.running or not attacker.can_act:
        raise IllegalActionError(f"{attacker.name} cannot attack: {why_idle(attacker) or 'it is at non-combat move'}")
    if situation.shots is None and not situation.aimed:
        return ready
    shots = 1 if situation.shots is None else whole("shots", situation.shots, 1, ready.weapon.rate_of_fire)
    if situation.aimed and shots > 1:
        raise IllegalActionError(f"an aimed attack is 1 shot, not {shots}")
    if shots > ready.shots:
        raise IllegalActionError(f"{attacker.name}'s {ready.weapon.name} has ammo for {ready.shots}, not {shots} shots")
    return ready._replace(shots=shots)


def ready_together(attacker: Entity, weapons: Sequence[str | Weapon], situation: Situation) -> list[Readied]:
    """One turn's weapons, one to an arm, each with the ammo that those before it leave."""
    if len(weapons) > attacker.weapons_per_turn:
        most = counted(attacker.weapons_per_turn, "weapon")
        raise IllegalActionError(f"{attacker.name} can use {most} a turn, not {len(weapons)}")
    so_far: list[Readied] = []
    for weapon in weapons:
        if so_far:
            attacker = use_ammo(attacker, so_far[-1])
            weapon = _on_a_free_arm(attacker, weapon, [ready.item for ready in so_far])
        so_far.append(ready_attack(attacker, weapon, situation))
    return so_far


def _on_a_free_arm(attacker: Entity, weapon: str | Weapon, used: list[int]) -> str:
    indexes, warhead = inventory_of(attacker).weapon(weapon)
    busy = {attacker.items[index].arm for index in used} - {None}
    if free := [index for index in indexes if index not in used and attacker.items[index].arm not in busy]:
        # If none can fire, planning the first says why.
        index = next((index for index in free if not isinstance(readied(attacker, index), str)), free[0])
        return f"{warhead or ''} {inventory_of(attacker).names[index]}".strip()
    name = inventory_of(attacker).names[indexes[0]]
    raise IllegalActionError(f"{attacker.name} cannot add its {name}: it uses each weapon once, and one weapon an arm")


def spend(attacker: Entity, ready: Readied, rules: Ruleset) -> Entity:
    """The attacker after an attack: its ammo used, itself hot, and any regeneration ended by the exercise."""
    cooling, condition = turns_to_cool(attacker, ready, rules), attacker.condition
    attacker = use_ammo(attacker, ready)
    if cooling > condition.cooling or condition.regenerating:
        return with_condition(attacker, cooling=max(cooling, condition.cooling), regenerating=False, rested=0)
    return attacker


def plan(
    attacker: Entity, ready: Readied, group: Sequence[Entity], distance: float, situation: Situation, rules: Ruleset
) -> AttackPlan:
    """The test of a readied attack, against the hardest target value in the group. With no group, it is at a spot."""
    weapon = ready.weapon
    if weapon.hit and not group:
        raise IllegalActionError(f"the {weapon.name} needs a defender; only an explosive can be aimed at a spot")
    circumstances.check_range(weapon, distance, rules, aimed=situation.aimed)
    defender, target = None, 0 if group else rules.attacks.spot_target
    for member in group:
        value = attributes.target_value(
            member,
            rules.attributes,
            melee=weapon.melee,
            running=situation.defender_running,
            parrying=situation.parrying,
        )
        if value > target:
            defender, target = member, value

    skill: attributes.Skill = "melee" if weapon.melee else "thrown" if weapon.thrown else "ranged"
    parts = attributes.attack_modifiers(attacker, skill, rules.attributes)
    parts += circumstances.modifiers_of(attacker, ready, defender, distance, situation, rules)
    parts += situation.modifiers
    if rules.mechanics:
        parts += modifiers_from(rules, "attack", attacker, weapon, defender, distance)
    modifiers = tuple([modifier_of(value, reason) for value, reason in parts if value])

    rapid: Literal["no", "rolled", "average"] = "no"
    multiplies = situation.dense and weapon.rapid and (situation.outclassed or not weapon.melee)
    if multiplies and not any(member.large for member in group):
        rapid = "average" if situation.average else "rolled"
    dodge = dodging.dodge_modifiers(weapon, defender, distance, situation, rules)
    cover = 0 if weapon.melee else situation.cover
    test, tight = (ready.shots, target, modifiers), situation.tight
    return AttackPlan(attacker, defender, distance, *test, cover, rapid, dodge, ready, rules, len(group), tight)


def why_idle(entity: Entity) -> str:
    """Why it cannot act, or "" if it can."""
    if not entity.alive:
        return "it is destroyed" if entity.kind == "vehicle" else "it is dead"
    if not entity.in_action:
        return "it is out of action"
    return "" if entity.can_act else "it is on fire"


def _group(defender: object) -> tuple[Entity, ...]:
    group = several("defender", defender if isinstance(defender, list | tuple) else [defender], Entity)
    if not group:
        raise InvalidValueError("the group of defenders is empty")
    return group
