"""What attacks are likely to do, solved from the rules and shared among all who are armed or armored alike."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from math import fsum
from typing import Any, Literal, NamedTuple, TypeVar

from neotroops.chance.dice import Dice
from neotroops.chance.exact.solver import odds
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.files.house_rules import per_rules
from neotroops.model import attributes
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import Readied, explosions_fired, hit_of, readied
from neotroops.rules.combat.blow import Blow
from neotroops.rules.combat.circumstances import reach
from neotroops.rules.combat.dodging import is_distinct
from neotroops.rules.combat.explosions import gathered
from neotroops.rules.combat.planning import AttackPlan, plan, ready_together
from neotroops.rules.combat.rolling import successes
from neotroops.rules.combat.saves import unsaved_damage
from neotroops.rules.combat.situation import Situation
from neotroops.skirmish.turn.aiming import switching
from neotroops.skirmish.world.units import Unit

T = TypeVar("T")
# The chance of each amount.
Spread = dict[float, float]

# A larger test, or modifier, is estimated from one of this size.
_MOST_SOLVED = 12
_MOST_KEPT = 32_768


@frozen
class Prospect(Record):
    """One way to attack, and what it is likely to do. `action`, `names`, `shots` and `warhead` go into an Order.

    `names` has several where like weapons fire together. `blast` is an explosive's, with a salvo added up. `hits`
    is the mean number that are not dodged. `damage` is the mean of the points not saved, from near misses too, and
    counts none beyond the defender's hit points and armor points.
    """

    action: Literal["attack", "aim", "throw", "plant"]
    names: tuple[str, ...]
    weapon: Weapon
    shots: int
    warhead: str | None
    blast: Explosion | None
    hits: float
    damage: float


class _Arm(NamedTuple):
    names: tuple[str, ...]
    warhead: str | None
    ready: Readied
    fired: tuple[Explosion, ...]


class _Armed:
    """Stands for all who have this weapon ready, and the same skill with it."""

    def __init__(self, entity: Entity, arm: _Arm, rules: Ruleset) -> None:
        self.entity, self.arm, self.weapon = entity, arm, arm.ready.weapon
        self.ranges = sorted({reach(self.weapon, rules, aimed=it) for it in (False, True)} | {self.weapon.range or 0})


class _Attacker:
    """Stands for all who are armed alike."""

    def __init__(self, armed: tuple[_Armed, ...]) -> None:
        self.armed, self.ranges = armed, sorted({metres for it in armed for metres in it.ranges})
        self.slow_to = max([it.ranges[-1] for it in armed if it.weapon.slow], default=-1)


class _Target:
    """Stands for all who are as hard to hit and to hurt."""

    def __init__(self, entity: Entity) -> None:
        self.entity = entity


class _Defender:
    """Stands for all such who have as many points left."""

    def __init__(self, target: _Target, points: int) -> None:
        self.target, self.entity, self.points = target, target.entity, points


class Estimates:
    """Each figure is kept under all that it depends on. A mechanic may depend on anything that it is shown."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._step = rules, rules.dodge.range_step
        self._house_attacks = any(it.attack for it in rules.mechanics)
        self._house_saves = any(it.save for it in rules.mechanics)
        # By name, each entity as it last was, and whom it is like in attack and in defence.
        self._likes: dict[str, tuple[Entity, _Attacker, _Defender]] = {}
        self._kept: dict[tuple[Any, ...], Any] = {}

    def tidy(self) -> None:
        for kept in (self._kept, self._likes):
            if len(kept) > _MOST_KEPT:
                kept.clear()

    def prospects(
        self, unit: Unit | None, attacker: Entity, defender: Entity, distance: float, cover: int
    ) -> tuple[Prospect, ...]:
        """The `unit` is the attacker's, if its side is the one that asks."""
        one, other = self._likes.get(attacker.name), self._likes.get(defender.name)
        ours = (one if one and one[0] is attacker else self._sized_up(attacker))[1]
        theirs = (other if other and other[0] is defender else self._sized_up(defender))[2]
        last, tracked = (unit.last_weapon, unit.tracking == defender.name) if unit else (None, False)
        band = distance if self._house_attacks else bisect_left(ours.ranges, distance)
        key = ours, theirs, band, distance <= ours.slow_to and distance // self._step, cover, last, tracked
        found: tuple[Prospect, ...] | None = self._kept.get(key)
        if found is None:
            ways = [way for it in ours.armed for way in self._with(it, unit, theirs, distance, cover, tracked=tracked)]
            found = self._once(key, lambda: tuple(sorted(ways, key=lambda it: -it.damage)))
        return found

    def _once(self, key: tuple[Any, ...], work_out: Callable[[], T]) -> T:
        found: T | None = self._kept.get(key)
        if found is None:
            found = self._kept[key] = work_out()
        return found

    def _sized_up(self, entity: Entity) -> tuple[Entity, _Attacker, _Defender]:
        # Comparing two entities takes longer than this, and only copies of one have the same inventory.
        key = inventory_of(entity), entity.condition
        attacker, defender = self._once(key, lambda: (self._attacker_like(entity), self._defender_like(entity)))
        found = self._likes[entity.name] = entity, attacker, defender
        return found

    def _attacker_like(self, entity: Entity) -> _Attacker:
        def work_out() -> _Attacker:
            armed = tuple(
                [self._once((arm, skills), partial(_Armed, entity, arm, self._rules)) for arm in _arms(entity)]
            )
            return self._once(("attacker", armed), partial(_Attacker, armed))

        condition = entity.condition
        skills = (
            entity if self._house_attacks else (entity.kind, entity.flies, entity.melee, entity.ranged, entity.thrown)
        )
        carried = inventory_of(entity), condition.items, condition.severed, entity.weapons_per_turn, entity.can_act
        return self._once((skills, *carried), work_out)

    def _defender_like(self, entity: Entity) -> _Defender:
        points = 1 if entity.armor.unarmored else entity.hit_points + entity.armor_points
        target = self._once(("target", self._as_a_target(entity)), partial(_Target, entity))
        return self._once((target, points), partial(_Defender, target, points))

    def _as_a_target(self, entity: Entity) -> object:
        if self._house_attacks or self._house_saves:
            return entity
        numbers = self._rules.attributes
        targets = [attributes.target_value(entity, numbers, melee=melee) for melee in (False, True)]
        reflexes = min(entity.agility, entity.sensors) if attributes.free_to_dodge(entity, numbers) else None
        return *targets, reflexes, entity.kind, entity.flies, entity.armor, is_distinct(entity)

    def _with(
        self, ours: _Armed, unit: Unit | None, theirs: _Defender, distance: float, cover: int, *, tracked: bool
    ) -> list[Prospect]:
        """The ways to use one weapon."""
        weapon, flies = ours.weapon, theirs.entity.flies
        if distance > ours.ranges[-1] or (weapon.melee and flies and not ours.entity.flies):
            return []
        band = distance if self._house_attacks else bisect_left(ours.ranges, distance or 1e-9)
        cover, switches = 0 if flies or weapon.melee else cover, unit is not None and switching(unit, weapon)
        tracked = tracked and weapon.tracking and is_distinct(theirs.entity)
        key = ours, theirs.target, band, weapon.slow and distance // self._step, switches, tracked

        def plans() -> list[tuple[AttackPlan, bool]]:
            return list(self._plans(ours, theirs, distance, Situation(switching=switches, tracked=tracked)))

        return self._once(
            (*key, theirs, cover),
            lambda: [self._prospect(ours.arm, *it, theirs, cover) for it in self._once(key, plans)],
        )

    def _plans(
        self, ours: _Armed, theirs: _Defender, distance: float, situation: Situation
    ) -> Iterator[tuple[AttackPlan, bool]]:
        """Each with whether it is aimed."""
        arm, weapon, most = ours.arm, ours.weapon, ours.arm.ready.shots
        far = weapon.range is not None and distance > weapon.range
        ways = [(shots, False) for shots in dict.fromkeys([most, (most + 1) // 2, 1] if far or arm.fired else [most])]
        for shots, aimed in ways if weapon.melee or weapon.thrown else [*ways, (1, True)]:
            if distance <= reach(weapon, self._rules, aimed=aimed):
                ready, how = arm.ready._replace(shots=shots), situation._replace(aimed=aimed)
                yield plan(ours.entity, ready, (theirs.entity,), distance, how, self._rules), aimed

    def _prospect(self, arm: _Arm, planned: AttackPlan, aimed: bool, theirs: _Defender, cover: int) -> Prospect:
        weapon, shots, fired = planned.weapon, planned.shots, arm.fired[: planned.shots]
        dodge = None if planned.dodge is None else sum(part.value for part in planned.dodge)
        test, dealt = (shots, planned.modifier, planned.target, dodge), hit_of(weapon) or fired
        key = "outcome", test, dealt, len(arm.names), self._saves_as(theirs), theirs.points, cover
        hits, damage = self._once(key, lambda: self._outcome(test, dealt, len(arm.names), theirs, cover))
        unaimed: Any = "throw" if weapon.thrown else "plant" if weapon.melee and fired else "attack"
        blast = gathered(fired * len(arm.names))[0] if fired else None
        return Prospect("aim" if aimed else unaimed, arm.names, weapon, shots, arm.warhead, blast, hits, damage)

    def _outcome(
        self,
        test: tuple[int, int, int, int | None],
        dealt: Hit | tuple[Explosion, ...],
        weapons: int,
        theirs: _Defender,
        cover: int,
    ) -> tuple[float, float]:
        """The mean hits and damage."""
        hits = _hits(self._rules, *test, weapons)
        key, damage = ("damage", dealt, weapons, self._saves_as(theirs), theirs.points, cover), 0.0
        by_hits: dict[float, float] = self._once(key, dict)
        for count, chance in hits.items():
            if count not in by_hits:
                by_hits[count] = self._damage(count, dealt, weapons, theirs, cover)
            damage += chance * by_hits[count]
        return _mean(hits), damage

    def _damage(
        self, hits: float, dealt: Hit | tuple[Explosion, ...], weapons: int, theirs: _Defender, cover: int
    ) -> float:
        """The mean damage of so many hits, and of the warheads that miss."""
        if isinstance(dealt, Hit):
            each = _scaled(self._unsaved(dealt, theirs, cover), max(1, hits / _MOST_SOLVED))
            parts = [each] * min(round(hits), _MOST_SOLVED)
        else:
            fired = dealt * weapons
            direct = gathered(fired[: round(hits)])[:_MOST_SOLVED]
            parts = [self._unsaved(blast.direct_hit, theirs, cover) for blast in direct]
            parts += [self._near_miss(blast, theirs, cover) for blast in fired[round(hits) :][:_MOST_SOLVED]]
        return _mean(_sum_of(parts, theirs.points))

    def _near_miss(self, blast: Explosion, theirs: _Defender, cover: int) -> Spread:
        def work_out() -> Spread:
            misses = range(1, self._rules.attacks.scatter_die + 1)
            hits = [blast.cloud_hit_at(metres, rules=self._rules) for metres in misses]
            return _mixed((1 / len(hits), self._unsaved(hit, theirs, cover) if hit else {0: 1}) for hit in hits)

        return self._once(("near miss", blast, self._saves_as(theirs), cover), work_out)

    def _saves_as(self, theirs: _Defender) -> object:
        return theirs if self._house_saves else theirs.entity.armor

    def _unsaved(self, hit: Hit, theirs: _Defender, cover: int) -> Spread:
        def work_out() -> Spread:
            blow = Blow(unchecked_copy(hit, damage=min(hit.damage, _MOST_SOLVED)), cover)
            return _scaled(_solved(partial(_save, theirs.entity, blow, self._rules)), hit.damage / blow.hit.damage)

        return self._once(("unsaved", hit, self._saves_as(theirs), cover), work_out)


@per_rules
def estimates_under(rules: Ruleset) -> Estimates:
    return Estimates(rules)


def _arms(entity: Entity) -> Iterator[_Arm]:
    """Each kind of weapon that is ready, with each of its warheads."""
    inventory, found = inventory_of(entity), set()
    for index, weapon in inventory.weapons.items() if entity.can_act else ():
        stocks = {entity.items[stock].warhead for stock in inventory.supplies[index]} if weapon.fires else {None}
        for warhead in sorted(stocks, key=str):
            if (weapon, warhead) not in found and not isinstance(ready := readied(entity, index, warhead), str):
                found.add((weapon, warhead))
                yield _Arm(
                    _with_twins(entity, ready, warhead), warhead, ready, explosions_fired(entity, ready, ready.shots)
                )


def _with_twins(entity: Entity, ready: Readied, warhead: str | None) -> tuple[str, ...]:
    """A weapon's name, and those of the like ones that can fire as much beside it."""
    inventory = inventory_of(entity)
    names = [inventory.names[ready.item]]
    for index, weapon in inventory.weapons.items():
        if len(names) < entity.weapons_per_turn and index > ready.item and weapon == ready.weapon:
            try:
                ready_together(entity, [*names, inventory.names[index]], Situation(ready.shots, warhead=warhead))
            except (IllegalActionError, LookupError):
                continue
            names.append(inventory.names[index])
    return tuple(names)


def _save(entity: Entity, blow: Blow, rules: Ruleset, *, dice: Dice) -> int:
    return unsaved_damage(entity, blow, dice, rules)


@per_rules
def _successes(rules: Ruleset, count: int, modifier: int, target: int) -> Spread:
    solved, modifier = min(count, _MOST_SOLVED), max(-_MOST_SOLVED, min(modifier, _MOST_SOLVED))
    return _scaled(_solved(partial(successes, count=solved, modifier=modifier, target=target)), count / solved)


@per_rules
def _hits(rules: Ruleset, shots: int, modifier: int, target: int, dodge: int | None, weapons: int) -> Spread:
    hits = _sum_of([_successes(rules, shots, modifier, target)] * weapons, shots * weapons)
    if dodge is None:
        return hits
    return _mixed(
        (chance, {count - dodged: share for dodged, share in _dodged(rules, count, dodge).items()})
        for count, chance in hits.items()
    )


def _dodged(rules: Ruleset, hits: float, modifier: int) -> Spread:
    return _successes(rules, round(hits), modifier, rules.dodge.target) if round(hits) else {0: 1}


def _solved(roll: Callable[..., int]) -> Spread:
    return {amount: float(chance) for amount, chance in odds(roll).items()}


def _scaled(spread: Spread, times: float) -> Spread:
    # In 64ths, which add up exactly, so that equal sums merge.
    return spread if times == 1 else {round(64 * amount * times) / 64: chance for amount, chance in spread.items()}


def _mixed(weighted: Iterable[tuple[float, Spread]]) -> Spread:
    mixed = defaultdict[float, float](float)
    for weight, spread in weighted:
        for amount, chance in spread.items():
            mixed[amount] += weight * chance
    return mixed


def _sum_of(parts: Iterable[Spread], most: float) -> Spread:
    total: Spread = {0: 1}
    for part in parts:
        pairs, total = product(total.items(), part.items()), defaultdict(float)
        for (so_far, chance), (amount, share) in pairs:
            total[min(most, so_far + amount)] += chance * share
    return total


def _mean(spread: Spread) -> float:
    return fsum(amount * chance for amount, chance in spread.items())
