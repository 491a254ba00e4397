"""Rolling a planned attack: hits, dodges, rapid fire and scatter."""

import math
from itertools import groupby, zip_longest

from neotroops.chance.dice import Dice
from neotroops.chance.table import Table
from neotroops.common.checks import instance
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import per_rules, rules_for
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.rules.combat.ammo import explosions_fired, hit_of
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
    """A rolled attack: the `attacker` with its ammo spent, the direct `hits`, and each explosive's impact.

    Warheads that strike one defender add up to one of the `hits`, but each has its own among the `impacts`.
    """

    attacker: Entity
    hits: tuple[Hit, ...]
    impacts: tuple[Impact, ...] = ()


def fire(plan: AttackPlan, *, dice: Dice) -> Shot:
    """Roll a planned attack. Nobody is hurt yet, so shots can be simultaneous.

    Dice: the attack test; the dodge of a slow projectile; a d3 for each hit of rapid fire; then a d6 of scatter
    for each explosive that missed or was dodged. The first warheads fired are the ones that hit.
    """
    return roll_attack(instance("plan", plan, AttackPlan), instance("dice", dice, Dice))


def roll_attack(plan: AttackPlan, dice: Dice) -> Shot:
    ready, defender, numbers = readied_for(plan), plan.defender, plan.rules.attacks
    weapon, who = ready.weapon, plan.attacker.name
    text, name = "attacks {defender} with the {weapon} at {distance} m", defender.name if defender else "a spot"
    dice.note(text, who=who, kind="attack", defender=name, weapon=weapon.name, distance=plan.distance)
    hits = dice.count_at_least(
        plan.shots,
        plan.target,
        modifier=plan.modifier,
        who=who,
        reason="the attack",
        purpose="attack",
        using=weapon.name,
        modifiers=plan.modifiers,
    )
    if hits and defender and plan.dodge is not None:
        hits -= dodges(defender, hits, plan.dodge, dice, plan.rules)
    if hits and plan.rapid == "rolled":
        hits = dice.total(hits, numbers.rapid_die, who=who, reason="rapid fire", purpose="attack")
    elif plan.rapid == "average":
        hits *= numbers.rapid_average
    attacker = after_firing(plan)
    if hit := hit_of(weapon):
        return Shot(attacker, (hit,) * hits)
    fired = explosions_fired(plan.attacker, ready, plan.shots)
    impacts = [Impact(explosion) for explosion in fired[:hits]]
    for explosion, alike in groupby(fired[hits:]):
        for metres in dice.pick_many(
            _scatter_table(plan.rules), len(list(alike)), who=who, reason="metres of scatter", purpose="scatter"
        ):
            impacts.append(Impact(explosion, metres))
            dice.note("misses by {metres} m with a {blast}", who=who, kind="scatter", metres=metres, blast=explosion)
    struck = [gathered(fired[place : hits : plan.group_size]) for place in range(plan.group_size)]
    in_turn = [explosion.direct_hit for each in zip_longest(*struck) for explosion in each if explosion]
    return Shot(attacker, tuple(in_turn), tuple(impacts))


def scatter(impact: Impact, *, dice: Dice, rules: Ruleset | None = None) -> tuple[float, float]:
    """An impact's place on a map, as (x, y) from the aim point. Dice: after a miss, a d6 for the direction.

    Direction 1 is along x, and the others follow anticlockwise.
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


@per_rules
def _scatter_table(rules: Ruleset) -> Table[int]:
    sides = rules.attacks.scatter_die
    return Table({face: face for face in range(1, sides + 1)}, sides=sides)
