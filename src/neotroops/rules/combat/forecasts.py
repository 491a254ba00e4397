"""The mean hits and damage of an attack or a blast, solved from the functions that roll them.

Results are cached by numbers, so that entities with the same armor, and equal rulesets, share them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextvars import Context
from functools import cached_property, lru_cache
from math import fsum
from typing import NamedTuple, TypeVar

from neotroops.chance.dice import Dice
from neotroops.chance.exact.solver import odds
from neotroops.chance.modifiers import modifier_of
from neotroops.chance.sampled.simulation import simulate
from neotroops.common.errors import LimitError
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.model.catalogue import Armor
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.mechanic import Mechanic
from neotroops.model.ruleset import STANDARD, Ruleset
from neotroops.model.sections import AttackRules, BlastRules, DodgeRules
from neotroops.rules.combat.attacks import dealt_to
from neotroops.rules.combat.blow import blow_of
from neotroops.rules.combat.circumstances import AttackTest
from neotroops.rules.combat.damage import past_mechanics
from neotroops.rules.combat.explosions import gathered, hit_at, strays
from neotroops.rules.combat.firing import roll_hits, roll_scatter
from neotroops.rules.combat.saves import unsaved_damage

T = TypeVar("T")
Chances = tuple[tuple[T, float], ...]
# What one shot or cloud may deal: each hit, or None, with its chance.
Threat = Chances[Hit | None]

# Larger tests are scaled up from these sizes, and the damage of more hits is estimated from the mean of one.
_MOST_DICE, _MOST_HITS = 20, 60
# A mechanic whose dice are too many to solve within this budget is sampled.
_BUDGET, _TRIALS = 200_000, 1_000


@frozen
class Numbers(Record):
    """The parts of a ruleset that a forecast depends on. They are far quicker to compare than the whole."""

    attacks: AttackRules
    dodge: DodgeRules
    blasts: BlastRules
    mechanics: Sequence[Mechanic]

    @cached_property
    def rules(self) -> Ruleset:
        parts = {"attacks": self.attacks, "dodge": self.dodge, "blasts": self.blasts, "mechanics": self.mechanics}
        return unchecked_copy(STANDARD, **parts)


def numbers_in(rules: Ruleset) -> Numbers:
    return Numbers(rules.attacks, rules.dodge, rules.blasts, rules.mechanics)


class Defence(NamedTuple):
    """The armor that saves, or the whole entity if a mechanic may read it; and the points that it can lose."""

    saves: Armor | Entity
    points: int


def points_left(entity: Entity) -> int:
    """The unsaved damage that puts it out of action."""
    return 1 if entity.armor.unarmored else entity.hit_points + entity.armor_points


def defence_of(entity: Entity, rules: Ruleset) -> Defence:
    read = rules.mechanics and any(it.incoming or it.save for it in rules.mechanics)
    return Defence(entity if read else entity.armor, points_left(entity) if entity.alive else 0)


def blast_damage(
    blast: Explosion, entity: Entity, distance: float, rules: Ruleset, cover: int = 0, tight: bool = False
) -> float:
    """The mean unsaved damage to a bystander at a distance from the centre, up to the points that it has left."""
    hit, stray = hit_at(blast, distance, tight, rules)
    if hit is None:
        return 0.0
    numbers = numbers_in(rules)
    return _damage((_threat(hit, stray, numbers),), defence_of(entity, rules), cover, numbers)


def forecast(
    test: AttackTest,
    dealt: Hit | tuple[Explosion, ...],
    weapons: int,
    group: Sequence[tuple[Defence, int]],
    tight: bool,
    numbers: Numbers,
) -> tuple[float, list[float]]:
    """The mean hits of several like `weapons`, and the mean damage to each (defence, cover) of a `group`."""
    modifier = max(-_MOST_DICE, min(sum(part.value for part in test.modifiers), _MOST_DICE))
    each = _hits(test._replace(modifiers=(modifier_of(modifier, "in all"),), cover=0), numbers)
    damages = []
    for place, (defence, cover) in enumerate(group):
        share = [(len(dealt_to(range(hits), place, len(group))), chance) for hits, chance in each]
        counts: Chances[int] = ((0, 1.0),)
        for _ in range(weapons):
            counts = _merged((so_far + hits, chance * more) for so_far, chance in counts for hits, more in share)
        damages.append(
            fsum(
                chance * _damage(_threats(dealt, weapons, hits, tight, numbers), defence, cover, numbers)
                for hits, chance in counts
            )
        )
    return weapons * fsum(hits * chance for hits, chance in each), damages


@lru_cache(maxsize=4096)
def _hits(test: AttackTest, numbers: Numbers) -> Chances[int]:
    solved = test._replace(shots=min(test.shots, _MOST_DICE))
    chances = _solved(lambda dice: roll_hits(solved, dice, numbers.rules))
    return tuple((round(hits * test.shots / solved.shots), chance) for hits, chance in chances)


def _threats(
    dealt: Hit | tuple[Explosion, ...], weapons: int, hits: int, tight: bool, numbers: Numbers
) -> tuple[Threat, ...]:
    if isinstance(dealt, Hit):
        return (((dealt, 1.0),),) * hits
    fired = dealt * weapons
    direct = [((blast.direct_hit, 1.0),) for blast in gathered(fired[:hits])]
    return *direct, *(_miss(blast, tight, numbers) for blast in fired[hits:])


@lru_cache(maxsize=1024)
def _miss(blast: Explosion, tight: bool, numbers: Numbers) -> Threat:
    return _merged(
        (hit, chance * share)
        for (metres,), chance in _solved(lambda dice: roll_scatter(1, dice, numbers.rules))
        for hit, share in _threat(*hit_at(blast, metres, tight, numbers.rules), numbers)
    )


@lru_cache(maxsize=1024)
def _threat(hit: Hit | None, stray: bool, numbers: Numbers) -> Threat:
    return _solved(lambda dice: hit if strays("", dice, numbers.rules) else None) if stray else ((hit, 1.0),)


@lru_cache(maxsize=16_384)
def _damage(threats: tuple[Threat, ...], defence: Defence, cover: int, numbers: Numbers) -> float:
    """The mean unsaved damage of threats that come one after another."""
    if len(threats) > _MOST_HITS:
        return min(defence.points, fsum(_damage((threat,), defence, cover, numbers) for threat in threats))
    states: Chances[tuple[Armor | Entity, int]] = (((defence.saves, 0), 1.0),)
    for threat in threats:
        states = _merged(
            ((after, min(defence.points, lost + damage)), chance * share * weight)
            for (saves, lost), chance in states
            for hit, share in threat
            for (after, damage), weight in _unsaved(saves, hit, cover, numbers)
        )
    return fsum(lost * chance for (_, lost), chance in states)


@lru_cache(maxsize=4096)
def _unsaved(
    saves: Armor | Entity, hit: Hit | None, cover: int, numbers: Numbers
) -> Chances[tuple[Armor | Entity, int]]:
    """The damage of one hit, with the entity as the `incoming` mechanics leave it for the next."""
    if hit is None:
        return (((saves, 0), 1.0),)
    entity = saves if isinstance(saves, Entity) else Entity("Defender", armor=saves)

    def roll(dice: Dice) -> tuple[Armor | Entity, int]:
        after, blow = past_mechanics(entity, blow_of(hit, cover), dice, numbers.rules)
        damage = 0
        if blow:
            solved = unchecked_copy(blow.hit, damage=min(blow.hit.damage, _MOST_DICE))
            damage = unsaved_damage(after, blow._replace(hit=solved), dice, numbers.rules)
            damage = round(damage * blow.hit.damage / solved.damage)
        return after if saves is entity else saves, damage

    return _solved(roll)


def _solved(roll: Callable[..., T]) -> Chances[T]:
    try:
        return tuple((it, float(chance)) for it, chance in odds(roll, budget=_BUDGET).items())
    except LimitError:
        # In a new context, since an `odds` of a whole turn allows no other dice to be rolled in its own.
        counts = Context().run(simulate, roll, trials=_TRIALS, seed=0).counts
        return tuple((it, count / _TRIALS) for it, count in counts.items())


def _merged(chances: Iterable[tuple[T, float]]) -> Chances[T]:
    merged = defaultdict[T, float](float)
    for outcome, chance in chances:
        merged[outcome] += chance
    return tuple(merged.items())
