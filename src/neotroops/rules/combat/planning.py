"""An attack before any dice: whether it is allowed, its target, and each modifier with its reason."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict, Unpack, get_args

from neotroops.chance.log import Modifier
from neotroops.chance.modifiers import modifier_of, situational
from neotroops.common.checks import flag, number, several, whole
from neotroops.common.errors import IllegalActionError, InvalidValueError, UnknownNameError
from neotroops.common.names import choose
from neotroops.common.value import Record, frozen
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat.ammo import Readied, ready_weapon, spend
from neotroops.rules.combat.circumstances import (
    Position,
    dodge_modifiers,
    handling_modifiers,
    position_modifiers,
    range_modifiers,
)
from neotroops.rules.combat.saves import checked_cover
from neotroops.rules.combat.wounds import check_damage_table

Defender = Entity | Sequence[Entity] | None


class AttackOptions(TypedDict, total=False):
    """The options of `plan_attack`, which the functions built on it pass along."""

    shots: int | None
    aimed: bool
    cover: int
    modifiers: Mapping[str, int] | None
    warhead: str | None
    position: Position | None
    switching: bool
    reloading: bool
    tracked: bool
    running: bool
    defender_running: bool
    parrying: bool
    can_react: bool
    dense: bool
    outclassed: bool
    average: bool


@frozen
class AttackPlan(Record):
    """A legal attack, ready to `fire`: a test of `shots` dice against `target`, with `modifiers`.

    `defender` is the one whose target value counts, or None for a spot. `cover` is for the saves. `rapid` says how
    hits multiply in a dense group, and `dodge` is the defender's modifiers against a slow projectile, if it may dodge.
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
    _rules: Ruleset

    @property
    def weapon(self) -> Weapon:
        """The weapon used."""
        return self._ready.weapon

    @property
    def modifier(self) -> int:
        """The sum of the modifiers."""
        total = 0
        for modifier in self.modifiers:
            total += modifier.value
        return total

    def _spent(self) -> Entity:
        """The attacker once it has fired, worked out once however often the plan is rolled."""
        state = self.__dict__
        if "_after" not in state:
            state["_after"] = spend(self.attacker, self._ready, self.shots)
        return state["_after"]  # type: ignore[no-any-return]

    @property
    def flight_turns(self) -> int:
        """How many turns later a slow projectile lands. `attack` does not wait for it; a skirmish does."""
        turns = math.ceil(self.distance / self._rules.dodge.projectile_speed) if self.weapon.slow else 1
        return max(0, turns - 1)

    def __str__(self) -> str:
        listed = f" ({', '.join(map(str, self.modifiers))})" if self.modifiers else ""
        return (
            f"{self.attacker.name}'s {self.weapon.name} on {self.defender.name if self.defender else 'a spot'} "
            f"at {self.distance:g} m: ROF {self.shots} at {self.modifier:+}{listed} against {self.target}"
        )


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
    """
    given, rules = rules, rules_of(rules, attacker, "attacker")
    if not (
        type(aimed) is type(switching) is type(reloading) is type(tracked) is type(running) is bool
        and type(defender_running) is type(parrying) is type(can_react) is bool
        and type(dense) is type(outclassed) is type(average) is bool
    ):
        flags = locals()
        for name in (name for name, kind in AttackOptions.__annotations__.items() if kind is bool):
            flag(name, flags[name])
    distance = number("distance", distance, 0)
    cover = checked_cover(cover, rules) if cover or type(cover) is not int else 0
    ready = ready_weapon(attacker, weapon, warhead)
    weapon, numbers = ready.weapon, rules.attacks
    if running or not attacker.can_act:
        raise IllegalActionError(f"{attacker.name} cannot attack: {why_idle(attacker) or 'it is at non-combat move'}")
    shots = ready.most_shots if shots is None and not aimed else _shots(attacker, ready, shots, aimed)

    group = (defender,) if type(defender) is Entity else _group(defender, weapon)
    hardest, target = None, 0 if group else numbers.spot_target
    for member in group:
        rules_of(given, member)
        if member.damage_table:
            check_damage_table(member, rules)
        value = attributes.target_value(member, rules.attributes, weapon.melee, defender_running, parrying)
        if value > target:
            hardest, target = member, value

    skill: attributes.Skill = "melee" if weapon.melee else "thrown" if weapon.thrown else "ranged"
    parts = attributes.attack_modifiers(attacker, skill, rules.attributes)
    if aimed or weapon.melee or distance > (weapon.range or 0):
        parts += range_modifiers(weapon, distance, shots, aimed, rules)
    if position is not None or weapon.melee:
        parts += position_modifiers(attacker, hardest, position, rules)
    if switching or reloading or shots > ready.loaded:
        parts += handling_modifiers(attacker, ready, switching, reloading or shots > ready.loaded, rules)
    if modifiers is not None:
        parts += situational(modifiers)

    rapid: Literal["no", "rolled", "average"] = "no"
    if dense and weapon.rapid and (outclassed or not weapon.melee) and not any(member.large for member in group):
        rapid = "average" if average else "rolled"
    dodge = None
    if weapon.slow or tracked:
        dodge = dodge_modifiers(weapon, hardest, distance, tracked, can_react and not defender_running, rules)
    listed = tuple([modifier_of(value, reason) for value, reason in parts if value]) if parts else ()
    cover = 0 if weapon.melee else cover
    return AttackPlan(attacker, hardest, distance, shots, target, listed, cover, rapid, dodge, ready, rules)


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
    if (position := options.get("position")) is not None:
        choose("position", position, get_args(Position))
    try:
        plan_attack(attacker, weapon, defender, distance=distance, rules=rules, **options)
    except (IllegalActionError, UnknownNameError) as error:
        return Verdict(False, str(error))
    return Verdict(True)


def why_idle(entity: Entity) -> str:
    """Why it cannot act, or "" if it can."""
    if not entity.alive:
        return "it is destroyed" if entity.kind == "vehicle" else "it is dead"
    if not entity.in_action:
        return "it is out of action"
    return "" if entity.can_act else "it is on fire"


def _shots(attacker: Entity, ready: Readied, shots: int | None, aimed: bool) -> int:
    weapon = ready.weapon
    shots = 1 if shots is None else whole("shots", shots, 1, weapon.rate_of_fire)
    if aimed and shots > 1:
        raise IllegalActionError(f"an aimed attack is 1 shot, not {shots}")
    if shots > ready.most_shots:
        raise IllegalActionError(f"{attacker.name}'s {weapon.name} has ammo for {ready.most_shots}, not {shots} shots")
    return shots


def _group(defender: object, weapon: Weapon) -> tuple[Entity, ...]:
    if defender is None:
        if weapon.hit:
            raise IllegalActionError(f"the {weapon.name} needs a defender; only an explosive can be aimed at a spot")
        return ()
    group = several("defender", defender if isinstance(defender, list | tuple) else [defender], Entity)
    if not group:
        raise InvalidValueError("the group of defenders is empty")
    return group
