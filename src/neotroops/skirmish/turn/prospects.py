"""The ways in which one unit could attack another, each with a forecast of the test that would be rolled."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from neotroops.common.errors import IllegalActionError, UnknownNameError
from neotroops.common.value import Record, frozen
from neotroops.model.catalogue import Weapon
from neotroops.model.condition import Limb
from neotroops.model.entity import Entity, inventory_of, with_condition
from neotroops.model.hit import Explosion
from neotroops.model.item import Item, ItemCondition
from neotroops.model.ruleset import STANDARD, Ruleset
from neotroops.rules.combat.ammo import Readied, explosions_fired, hit_of, readied
from neotroops.rules.combat.circumstances import (
    Skill,
    Target,
    attack_test,
    flies_above,
    range_limits,
    reach,
    skill_for,
    skill_of,
    target_of,
)
from neotroops.rules.combat.explosions import gathered
from neotroops.rules.combat.forecasts import Defence, Numbers, defence_of, forecast, numbers_in
from neotroops.rules.combat.mechanics import modifiers_from
from neotroops.rules.combat.planning import ready_together
from neotroops.rules.combat.situation import Situation
from neotroops.skirmish.turn.aiming import Encounter, cover_of, dense_group, encounter
from neotroops.skirmish.world.field import Field, is_tight
from neotroops.skirmish.world.geometry import Neighbours, Point, distance
from neotroops.skirmish.world.units import Contact, Unit

_PLAIN = Situation()


@frozen
class Prospect(Record):
    """One way to attack, and its likely result. Pass `action`, `names`, `shots` and `warhead` to an Order.

    `names` lists several weapons if identical ones fire together. `blast` is an explosive's explosion, with a salvo
    added up. `hits` is the mean number of hits, after dodges and rapid fire. `damage` is the mean unsaved damage to the
    defender, including near misses, up to its hit points and armor points. `damage_to_others` is the same for the rest
    of a dense group.
    """

    action: Literal["attack", "aim", "throw", "plant"]
    names: tuple[str, ...]
    weapon: Weapon
    shots: int
    warhead: str | None
    blast: Explosion | None
    hits: float
    damage: float
    damage_to_others: float = 0


class _Arm(NamedTuple):
    """One kind of weapon that is ready, with one kind of warhead."""

    names: tuple[str, ...]
    warhead: str | None
    ready: Readied
    fired: tuple[Explosion, ...]


@frozen
class _Attacker(Record):
    """The numbers that a forecast takes from an attacker, and from the rules: a skill for each of the `arms`."""

    arms: tuple[_Arm, ...]
    skills: tuple[Skill, ...]
    numbers: Numbers

    @cached_property
    def _limits(self) -> list[float]:
        return range_limits([arm.ready.weapon for arm in self.arms], self.numbers.rules)

    @cached_property
    def _slow(self) -> bool:
        return any(arm.ready.weapon.slow for arm in self.arms)

    @cached_property
    def rapid(self) -> bool:
        return any(arm.ready.weapon.rapid for arm in self.arms)

    def band(self, metres: float) -> float | None:
        """The middle of the range of distances that give the same tests, or None if no weapon reaches."""
        limits = self._limits
        if (place := bisect_left(limits, metres)) == len(limits):
            return None
        low, high = limits[place - 1] if place else 0, limits[place]
        if self._slow:
            steps = metres // (step := self.numbers.dodge.range_step)
            low, high = max(low, steps * step), min(high, (steps + 1) * step)
        return (low + high) / 2


# Equal attackers share one value, which works out its range bands once and is quick to compare.
_shared = lru_cache(maxsize=1024)(_Attacker)


class _Defender(NamedTuple):
    """The numbers that a forecast takes from a defender."""

    ranged: Target
    melee: Target
    defence: Defence


class _Extras(NamedTuple):
    """For one weapon: the modifiers from mechanics, and the (defence, cover) of each other member of a dense group."""

    modifiers: tuple[tuple[int, str], ...] = ()
    others: tuple[tuple[Defence, int], ...] = ()


class Forecaster:
    """Scratch for one side's turn, in which `units` are the active units that the side knows of."""

    def __init__(self, rules: Ruleset, field: Field, units: Sequence[Unit | Contact]) -> None:
        self._rules, self._field, self._units = rules, field, units
        self._numbers = numbers_in(rules)
        self._attackers: dict[Entity, _Attacker] = {}
        self._defenders: dict[Entity, _Defender] = {}
        self._around: dict[Point, tuple[bool, list[Unit | Contact]]] = {}

    @cached_property
    def _places(self) -> Neighbours[Unit | Contact]:
        return Neighbours((unit.at, unit) for unit in self._units)

    @cached_property
    def _seen_by(self) -> dict[str, Sequence[str]]:
        """For an attacker that was not taken from the view, such as a unit of the scenario."""
        return {unit.name: unit.seen_by for unit in self._units if isinstance(unit, Unit)}

    def prospects(
        self, attacker: Unit | Contact, defender: Unit | Contact, metres: float, cover: int
    ) -> tuple[Prospect, ...]:
        ours = self._attackers.get(attacker.entity) or self._attacker(attacker.entity)
        if (band := ours.band(metres)) is None:
            return ()
        theirs = self._defenders.get(defender.entity) or self._defender(defender.entity)
        tight, around = self._around.get(defender.at) or self._surroundings(defender.at)
        met = encounter(attacker, defender, cover, "wait", tight)
        if not met.warned and defender.side in self._seen_by.get(attacker.name, ()):
            met = met._replace(warned=True)
        near = []
        if ours.rapid and defender.side != attacker.side:
            near = [it for it in around if it.side == defender.side and it.name != defender.name]
        extras = self._extras(ours, attacker, defender, near, metres) if near or self._rules.mechanics else ()
        return _prospects(ours, theirs, band, met, flies_above(defender.entity, attacker.entity), extras)

    def _attacker(self, entity: Entity) -> _Attacker:
        condition, rules = entity.condition, self._rules
        arms = (
            _arms(entity.items, condition.items, condition.severed, entity.weapons_per_turn) if entity.can_act else ()
        )
        needed = [skill_for(arm.ready.weapon) for arm in arms]
        skills = {name: skill_of(entity, name, rules) for name in set(needed)}
        found = self._attackers[entity] = _shared(arms, tuple([skills[name] for name in needed]), self._numbers)
        return found

    def _defender(self, entity: Entity) -> _Defender:
        ranged = target_of(entity, _PLAIN, self._rules, melee=False, slow=True)
        melee = target_of(entity, _PLAIN, self._rules, melee=True, slow=False)
        found = self._defenders[entity] = _Defender(ranged, melee, defence_of(entity, self._rules))
        return found

    def _surroundings(self, at: Point) -> tuple[bool, list[Unit | Contact]]:
        """Whether a place is tight, and the units that are close enough to it to be in a dense group."""
        around = [it for *_, it in self._places.within(at, self._rules.skirmish.dense_group)]
        found = self._around[at] = is_tight(self._field, at), around
        return found

    def _extras(
        self,
        ours: _Attacker,
        attacker: Unit | Contact,
        defender: Unit | Contact,
        near: Sequence[Unit | Contact],
        metres: float,
    ) -> tuple[_Extras, ...]:
        rules, origin, found = self._rules, self._origin(attacker.at, defender.at, metres), []
        # The caller supposes a line of sight. If a wall blocks it, the units that the defender sees are exposed.
        eye = origin if self._field.in_sight(origin, defender.at) else defender.at
        exposed = [it for it in near if self._field.in_sight(eye, it.at)]
        for arm in ours.arms:
            weapon = arm.ready.weapon
            above = weapon.melee and flies_above(defender.entity, attacker.entity)
            if above or metres > reach(weapon, rules, aimed=True):
                found.append(_Extras())
                continue
            furthest = reach(weapon, rules, aimed=False)
            reached = ((it, it.entity, "wait") for it in exposed if distance(origin, it.at) <= furthest)
            group = dense_group(attacker.entity, weapon, defender.entity, "wait", reached, rules)
            others = [(defence_of(it.entity, rules), cover_of(it, origin, self._field)) for it in group]
            house = modifiers_from(rules, "attack", attacker.entity, weapon, defender.entity, metres)
            found.append(_Extras(tuple(house), tuple(others)))
        return tuple(found)

    @staticmethod
    def _origin(attacker: Point, defender: Point, metres: float) -> Point:
        """The point at a distance from the defender, in the attacker's direction."""
        (x, y), actual = defender, distance(attacker, defender)
        if actual == metres or not actual:
            return attacker
        return x + (attacker[0] - x) * metres / actual, y + (attacker[1] - y) * metres / actual


@lru_cache(maxsize=4096)
def _prospects(
    ours: _Attacker, theirs: _Defender, metres: float, met: Encounter, above: bool, extras: tuple[_Extras, ...]
) -> tuple[Prospect, ...]:
    found = [
        prospect
        for arm, skill, extra in zip(ours.arms, ours.skills, extras or [_Extras()] * len(ours.arms), strict=True)
        if not (above and arm.ready.weapon.melee)
        for prospect in _ways(arm, skill, theirs, metres, met, extra, ours.numbers)
    ]
    return tuple(sorted(found, key=lambda it: -it.damage))


def _ways(
    arm: _Arm, skill: Skill, theirs: _Defender, metres: float, met: Encounter, extra: _Extras, numbers: Numbers
) -> Iterator[Prospect]:
    weapon, most, rules = arm.ready.weapon, arm.ready.shots, numbers.rules
    far = weapon.range is not None and metres > weapon.range
    ways = [(shots, False) for shots in dict.fromkeys([most, (most + 1) // 2, 1] if far or arm.fired else [most])]
    for shots, aimed in ways if weapon.melee or weapon.thrown else [*ways, (1, True)]:
        if metres > reach(weapon, rules, aimed=aimed):
            continue
        situation = met.situation(weapon, Situation(aimed=aimed, modifiers=extra.modifiers), dense=bool(extra.others))
        target, fired = theirs.melee if weapon.melee else theirs.ranged, arm.fired[:shots]
        test = attack_test(arm.ready._replace(shots=shots), skill, target, metres, situation, rules)
        group = [(theirs.defence, test.cover), *((it, 0 if weapon.melee else cover) for it, cover in extra.others)]
        hits, (damage, *others) = forecast(test, hit_of(weapon) or fired, len(arm.names), group, met.tight, numbers)
        blast = gathered(fired * len(arm.names))[0] if fired else None
        action = "aim" if aimed else _action(weapon)
        yield Prospect(action, arm.names, weapon, shots, arm.warhead, blast, hits, damage, sum(others))


def _action(weapon: Weapon) -> Literal["attack", "throw", "plant"]:
    return "throw" if weapon.thrown else "plant" if weapon.melee and not weapon.hit else "attack"


@lru_cache(maxsize=2048)
def _arms(
    items: Sequence[Item], states: Sequence[ItemCondition], severed: Sequence[Limb], weapons_per_turn: int
) -> tuple[_Arm, ...]:
    """The weapons that any entity with this equipment has ready."""
    entity = Entity("Attacker", items=items, weapons_per_turn=weapons_per_turn)
    entity = with_condition(entity, items=states, severed=severed)
    inventory, found = inventory_of(entity), dict[tuple[Weapon, str | None], _Arm]()
    for index, weapon in inventory.weapons.items():
        stocks = {items[stock].warhead for stock in inventory.supplies[index]} if weapon.fires else {None}
        for warhead in sorted(stocks, key=str):
            if (weapon, warhead) not in found and not isinstance(ready := readied(entity, index, warhead), str):
                names = _with_twins(entity, index, ready, warhead)
                found[weapon, warhead] = _Arm(names, warhead, ready, explosions_fired(entity, ready, ready.shots))
    return tuple(found.values())


def _with_twins(entity: Entity, first: int, ready: Readied, warhead: str | None) -> tuple[str, ...]:
    """A weapon's name, and the names of identical weapons that can fire as many shots in the same turn."""
    inventory = inventory_of(entity)
    names = [inventory.names[first]]
    for index, weapon in inventory.weapons.items():
        if len(names) < entity.weapons_per_turn and index > first and weapon == ready.weapon:
            try:
                together = [*names, inventory.names[index]]
                ready_together(entity, together, Situation(ready.shots, warhead=warhead), STANDARD)
            except (IllegalActionError, UnknownNameError):
                continue
            names.append(inventory.names[index])
    return tuple(names)
