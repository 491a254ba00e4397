"""Rolling a planned attack: hits, dodges, rapid fire and scatter."""

import math
from functools import lru_cache
from itertools import groupby

from neotroops.chance.dice import Dice
from neotroops.chance.table import Table
from neotroops.common.checks import instance
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import rules_for
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.rules.combat.ammo import explosions_fired
from neotroops.rules.combat.planning import AttackPlan


@frozen
class Impact(Record):
    """Where an explosive went off: `distance` metres from the aim point, so 0 on a hit."""

    explosion: Explosion
    distance: int = 0


@frozen
class Shot(Record):
    """A rolled attack: the `attacker` with its ammo spent, the direct `hits`, and each explosive's impact."""

    attacker: Entity
    hits: tuple[Hit, ...]
    impacts: tuple[Impact, ...] = ()


def fire(plan: AttackPlan, *, dice: Dice) -> Shot:
    """Roll a planned attack. Nobody is hurt yet, so shots can be simultaneous.

    Dice: the attack test; the dodge of a slow projectile; a d3 for each hit of rapid fire; then a d6 of scatter
    for each explosive that missed or was dodged. The first warheads fired are the ones that hit.
    """
    if type(plan) is not AttackPlan or not isinstance(dice, Dice):
        instance("plan", plan, AttackPlan)
        instance("dice", dice, Dice)
    attacker, ready, numbers = plan.attacker, plan._ready, plan._rules.attacks
    weapon, who = ready.weapon, attacker.name
    if dice.recording:
        defender = plan.defender.name if plan.defender else "a spot"
        text = "attacks {defender} with the {weapon} at {distance} m"
        dice.note(text, who=who, kind="attack", defender=defender, weapon=weapon.name, distance=plan.distance)
    modifier = plan.modifier if plan.modifiers else 0
    hits = dice.count_at_least(
        plan.shots, plan.target, modifier=modifier, who=who, reason="the attack", modifiers=plan.modifiers
    )
    if hits and plan.dodge is not None:
        hits -= _dodges(plan, hits, dice)
    if hits and plan.rapid == "rolled":
        hits = dice.total(hits, numbers.rapid_die, who=who, reason="rapid fire")
    elif plan.rapid == "average":
        hits *= numbers.rapid_average
    spent = plan._spent()
    if weapon.hit:
        return Shot(spent, (weapon.hit,) * hits)
    fired = explosions_fired(attacker, ready, plan.shots)
    impacts = [Impact(explosion) for explosion in fired[:hits]]
    for explosion, alike in groupby(fired[hits:]):
        strays = dice.pick_many(_metres(numbers.scatter_die), len(list(alike)), who=who, reason="metres of scatter")
        impacts += [Impact(explosion, metres) for metres in strays]
        if dice.recording:
            for metres in strays:
                text = "misses by {metres} m with a {blast}"
                dice.note(text, who=who, kind="scatter", metres=metres, blast=str(explosion))
    return Shot(spent, tuple([explosion.direct_hit for explosion in fired[:hits] if plan.defender]), tuple(impacts))


def scatter(impact: Impact, *, dice: Dice, rules: Ruleset | None = None) -> tuple[float, float]:
    """An impact's place on a map, as (x, y) from the aim point. Dice: after a miss, a d6 for the direction.

    Direction 1 is along x, and the others follow anticlockwise.
    """
    directions = rules_for(rules, STANDARD).attacks.scatter_directions
    instance("dice", dice, Dice)
    if not instance("impact", impact, Impact).distance:
        return 0.0, 0.0
    angle = math.tau * (dice.total(1, directions, reason="the direction of scatter") - 1) / directions
    # Rounded, since the last digit of a sine differs between platforms.
    return round(impact.distance * math.cos(angle), 6) + 0.0, round(impact.distance * math.sin(angle), 6) + 0.0


def _dodges(plan: AttackPlan, hits: int, dice: Dice) -> int:
    assert plan.defender is not None and plan.dodge is not None
    modifier, target = sum(part.value for part in plan.dodge), plan._rules.dodge.target
    return dice.count_at_least(
        hits, target, modifier=modifier, who=plan.defender.name, reason="a dodge", modifiers=plan.dodge
    )


@lru_cache(maxsize=8)
def _metres(sides: int) -> Table[int]:
    return Table({face: face for face in range(1, sides + 1)}, sides=sides)
