"""An attack before any dice: whether it is allowed, its target, and each modifier with its reason."""

from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

from neotroops.chance.log import Modifier
from neotroops.common.checks import number, several, whole
from neotroops.common.errors import IllegalActionError, InvalidValueError, UnknownNameError
from neotroops.common.names import counted
from neotroops.common.value import Record, frozen
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of, with_condition
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat import circumstances, dodging
from neotroops.rules.combat.ammo import Readied, bare_hands, names_bare_hands, readied, ready_weapon, use_ammo
from neotroops.rules.combat.damage import checked_defender
from neotroops.rules.combat.mechanics import modifiers_from
from neotroops.rules.combat.signatures import turns_to_cool
from neotroops.rules.combat.situation import AttackOptions as AttackOptions
from neotroops.rules.combat.situation import Position, Situation, situation_of
from neotroops.rules.converting import in_force, weapon_in_force

Defender = Entity | Sequence[Entity] | None


@frozen
class AttackPlan(Record):
    """A legal attack, ready to `fire`: a test of `shots` dice against `target`, with `modifiers`.

    `defender` is the entity whose target value counts, or None for a spot. `cover` is added to its saves. `rapid` says
    how hits multiply in a dense group. `dodge` holds the defender's modifiers against a slow projectile, or is None if
    there is no dodge. `group_size` is how many defenders share the hits. A `tight` space makes clouds worse.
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

    @property
    def modifier(self) -> int:
        """The sum of the modifiers."""
        return sum([modifier.value for modifier in self.modifiers])

    @property
    def flight_turns(self) -> int:
        """How many turns later a slow projectile lands. `attack` does not wait for it; a skirmish does."""
        return dodging.turns_in_flight(self.weapon, self.distance, self.rules)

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
    return spend(plan.attacker, readied_for(plan), plan.rules)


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

    - `shots`: the rate of fire to use; by default, all of it. `aimed` means one shot, without moving.
    - `cover`: 1 or 2, added to saves against a ranged hit. `modifiers`: your own, as {reason: value}.
    - `warhead`: which to fire; a name such as "frag grenade" says it too. By default, the next one.
    - `position`: "superior", "even" or "inferior". A varan is superior in melee unless against another.
    - `switching`, `reloading`: the attacker did so this turn. A reload from its own spare ammo is counted for you.
    - `tracked`: a tracking weapon had a whole extra turn of aim, so there is no dodge.
    - `running`: the attacker is at non-combat move, and may not attack.
    - `defender_running`, `parrying`, `can_react`: what the defender is doing. A running defender does not dodge.
    - `dense`: the group is packed closely enough for rapid fire. In melee, it must also be `outclassed`.
      `average` turns each hit of rapid fire into 2 hits, in place of d3.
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
    situation_of(options, in_force(rules, attacker, "attacker")[0])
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
    rules, armed = in_force(given, attacker, "attacker")
    situation, distance = situation_of(options, rules), number("distance", distance, 0)
    group = () if defender is None else checked_group(defender, given)
    ready = ready_attack(armed, weapon_in_force(weapon, attacker, armed), situation, rules)
    return plan(armed, ready, group, distance, situation, rules)


def checked_group(defender: Entity | Sequence[Entity], given: Ruleset | None) -> list[Entity]:
    if isinstance(defender, Entity):
        return [checked_defender(given, defender)[1]]
    group = several("defender", defender if isinstance(defender, list | tuple) else [defender], Entity)
    if not group:
        raise InvalidValueError("the group of defenders is empty")
    return [checked_defender(given, member)[1] for member in group]


def ready_attack(attacker: Entity, weapon: str | Weapon, situation: Situation, rules: Ruleset) -> Readied:
    """The weapon and its shots, after the checks that need no defender or distance."""
    ready = bare_hands(attacker, rules) if situation.warhead is None and names_bare_hands(weapon) else None
    ready = ready or ready_weapon(attacker, weapon, situation.warhead)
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


def ready_together(
    attacker: Entity, weapons: Sequence[str | Weapon], situation: Situation, rules: Ruleset
) -> list[Readied]:
    """One turn's weapons, one to an arm, each with the ammo that those before it leave."""
    if len(weapons) > attacker.weapons_per_turn:
        most = counted(attacker.weapons_per_turn, "weapon")
        raise IllegalActionError(f"{attacker.name} can use {most} a turn, not {len(weapons)}")
    so_far: list[Readied] = []
    for weapon in weapons:
        if so_far:
            attacker = use_ammo(attacker, so_far[-1])
            if not (names_bare_hands(weapon) and bare_hands(attacker, rules)):
                weapon = _on_a_free_arm(attacker, weapon, [it.item for it in so_far if it.item is not None])
        so_far.append(ready_attack(attacker, weapon, situation, rules))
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
    """The attacker after an attack: it has used ammo, is hot, and has stopped regenerating."""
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
    defender, target = None, None
    for member in group:
        circumstances.check_melee(weapon, attacker, member)
        its = circumstances.target_of(member, situation, rules, melee=weapon.melee, slow=weapon.slow)
        if target is None or its.value > target.value:
            defender, target = member, its
    if target and len(group) > 1:
        target = target._replace(large=any(member.large for member in group))
    if situation.tracked:
        dodging.check_tracking(weapon, defender)
    if rules.mechanics:
        house = modifiers_from(rules, "attack", attacker, weapon, defender, distance)
        situation = situation._replace(modifiers=(*situation.modifiers, *house))
    skill = circumstances.skill_of(attacker, circumstances.skill_for(weapon), rules)
    test = circumstances.attack_test(ready, skill, target, distance, situation, rules)
    return AttackPlan(attacker, defender, distance, *test, ready, rules, len(group), situation.tight)


def why_idle(entity: Entity) -> str:
    """Why it cannot act, or "" if it can."""
    if not entity.alive:
        return "it is destroyed" if entity.kind == "vehicle" else "it is dead"
    if not entity.in_action:
        return "it is out of action"
    return "" if entity.can_act else "it is on fire"
