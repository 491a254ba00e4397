"""Rolling a planned attack: hits, dodges, rapid fire and scatter."""

import math
from functools import lru_cache
from itertools import groupby, zip_longest

from neotroops.chance.dice import Dice
from neotroops.chance.table import Table
from neotroops.common.checks import instance
from neotroops.common.names import counted
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.files.house_rules import rules_for
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.rules.combat.ammo import explosions_fired, hit_of
from neotroops.rules.combat.circumstances import AttackTest
from neotroops.rules.combat.dodging import dodges
from neotroops.rules.combat.explosions import gathered
from neotroops.rules.combat.planning import AttackPlan, after_firing, readied_for


@frozen
class Impact(Record):
    """Where an explosive went off: `distance` metres from the aim point, so 0 on a hit."""

    explosion: Explosion
    distance: int = 0


@frozen
class Shot(Record):
    """A rolled attack: the `attacker` with its ammo spent, the direct `hits`, and the impact of each explosive.

    The hits carry the plan's cover. Warheads that strike one defender add up to one hit, but each has its own impact.
    """

    attacker: Entity
    hits: tuple[Hit, ...]
    impacts: tuple[Impact, ...] = ()

    def __str__(self) -> str:
        return summary(self.attacker, self.hits, self.impacts)


def summary(attacker: Entity, hits: tuple[Hit, ...], impacts: tuple[Impact, ...]) -> str:
    text = f"{attacker.name} scores {counted(len(hits), 'hit') if hits else 'no hits'}"
    text += f" ({', '.join(dict.fromkeys(map(str, hits)))})" if hits else ""
    misses = ", ".join(str(impact.distance) for impact in impacts if impact.distance)
    return text + (f" and misses by {misses} m" if misses else "")


def fire(plan: AttackPlan, *, dice: Dice) -> Shot:
    """Roll a planned attack. Nobody is hurt until `take_attack`, so attacks can be simultaneous.

    Dice: the attack test; the dodge of a slow projectile; a d3 for each hit of rapid fire; then a d6 of scatter
    for each explosive that missed or was dodged. The first warheads fired are the ones that hit.
    """
    return roll_attack(instance("plan", plan, AttackPlan), instance("dice", dice, Dice))


def roll_attack(plan: AttackPlan, dice: Dice) -> Shot:
    ready, who, whom = readied_for(plan), plan.attacker.name, plan.defender.name if plan.defender else "a spot"
    weapon, text = ready.weapon, "attacks {defender} with the {weapon} at {distance} m"
    dice.note(text, who=who, kind="attack", defender=whom, weapon=weapon.name, distance=plan.distance)
    hits = roll_hits(plan, dice, plan.rules, who, whom, weapon.name)
    if hit := hit_of(weapon):
        return Shot(after_firing(plan), (in_cover(hit, plan.cover),) * hits)
    fired = explosions_fired(plan.attacker, ready, plan.shots)
    impacts = [Impact(explosion) for explosion in fired[:hits]]
    for explosion, alike in groupby(fired[hits:]):
        for metres in roll_scatter(len(list(alike)), dice, plan.rules, who):
            impacts.append(Impact(explosion, metres))
            dice.note("misses by {metres} m with a {blast}", who=who, kind="scatter", metres=metres, blast=explosion)
    struck = [gathered(fired[place : hits : plan.group_size]) for place in range(plan.group_size)]
    in_turn = [in_cover(blast.direct_hit, plan.cover) for each in zip_longest(*struck) for blast in each if blast]
    return Shot(after_firing(plan), tuple(in_turn), tuple(impacts))


def roll_hits(
    test: AttackPlan | AttackTest, dice: Dice, rules: Ruleset, who: str = "", whom: str = "", weapon: str = ""
) -> int:
    """The number of hits, after the dodge and rapid fire. The names are for the log."""
    hits = dice.count_at_least(
        test.shots,
        test.target,
        modifier=sum([part.value for part in test.modifiers]),
        who=who,
        reason="the attack",
        purpose="attack",
        using=weapon,
        modifiers=test.modifiers,
    )
    if hits and test.dodge is not None:
        hits -= dodges(whom, hits, test.dodge, dice, rules)
    if hits and test.rapid == "rolled":
        return dice.total(hits, rules.attacks.rapid_die, who=who, reason="rapid fire", purpose="attack")
    return hits * rules.attacks.rapid_average if test.rapid == "average" else hits


def roll_scatter(misses: int, dice: Dice, rules: Ruleset, who: str = "") -> tuple[int, ...]:
    """The metres by which each explosive misses, least first."""
    table = _faces(rules.attacks.scatter_die)
    return dice.pick_many(table, misses, who=who, reason="metres of scatter", purpose="scatter")


def in_cover(hit: Hit, cover: int) -> Hit:
    return unchecked_copy(hit, cover=cover) if cover > hit.cover else hit


def scatter(impact: Impact, *, dice: Dice, rules: Ruleset | None = None) -> tuple[float, float]:
    """The place of an impact, as (x, y) from the aim point. Dice: after a miss, a d6 for the direction.

    Direction 1 is along the x axis, and the others follow anticlockwise.
    """
    directions = rules_for(rules, STANDARD).attacks.scatter_directions
    instance("dice", dice, Dice)
    if not instance("impact", impact, Impact).distance:
        return 0.0, 0.0
    angle = (
        math.tau * (dice.total(1, directions, reason="the direction of scatter", purpose="scatter") - 1) / directions
    )
    # Rounded, since the last digit of a sine differs between platforms.
    return round(impact.distance * math.cos(angle), 6) + 0.0, round(impact.distance * math.sin(angle), 6) + 0.0


@lru_cache(maxsize=16)
def _faces(sides: int) -> Table[int]:
    return Table({face: face for face in range(1, sides + 1)}, sides=sides)
