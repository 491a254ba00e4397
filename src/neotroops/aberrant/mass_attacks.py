"""One unit's attack on another, and the morale roll that follows losses."""

from neotroops.aberrant.pools import Pool, itemized, roll, total
from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.aberrant.units import TENTHS, Unit, UnitCondition
from neotroops.chance import Dice
from neotroops.chance.dice import merged
from neotroops.common.checks import instance, whole
from neotroops.common.errors import IllegalActionError
from neotroops.common.value import Record, frozen, unchecked_copy
from neotroops.files.house_rules import rules_for

_FRESH = UnitCondition()


@frozen
class MassAttackResult(Record):
    """The `defender` afterwards, whether it was `hit`, and its new `losses` in tenths."""

    defender: Unit
    hit: bool
    losses: int


def mass_attack(
    attacker: Unit, defender: Unit, *, earlier_actions: int = 0, dice: Dice, rules: Ruleset | None = None
) -> MassAttackResult:
    """One attack, made after `earlier_actions` in the same turn.

    Dice: combat skill; on a success, the casualty dice.
    """
    rules = rules_of(rules, instance("attacker", attacker, Unit), instance("defender", defender, Unit))
    earlier_actions = whole("earlier_actions", earlier_actions, 0, 10_000)
    require_fighting(attacker, "attack")
    require_fighting(defender, "be attacked")
    return strike(attacker, defender, earlier_actions, rules, dice=instance("dice", dice, Dice))


def check_morale(unit: Unit, *, against: Unit | None = None, dice: Dice, rules: Ruleset | None = None) -> Unit:
    """The unit after a morale roll: routed if it fails. Dice: its morale.

    The difficulty rises with the unit's losses, and with the lead in tech level of the enemy that it is `against`.
    """
    enemy = unit if against is None else instance("against", against, Unit)
    rules = rules_of(rules, instance("unit", unit, Unit), enemy)
    require_fighting(unit, "roll morale")
    losses = unit.condition.losses // rules.casualties.losses_per_difficulty
    difficulty = itemized((losses, "losses"), (_tech_penalty(unit, enemy, rules), "tech level"))
    pool = Pool(unit.name, "morale", itemized((unit.morale, "morale")), difficulty)
    if merged(_holds, pool, rules, dice=instance("dice", dice, Dice)):
        return unit
    dice.note("breaks, and leaves the field", who=unit.name, kind="rout", by=against and against.name)
    return unchecked_copy(unit, condition=unchecked_copy(unit.condition, routed=True))


def rules_of(rules: Ruleset | None, *units: Unit) -> Ruleset:
    return rules_for(rules, STANDARD, *((unit.name, unit.ruleset) for unit in units))


def require_fighting(unit: Unit, to: str) -> None:
    if not unit.in_action:
        raise IllegalActionError(f"{unit.name} is {unit.state}, and cannot {to}")


def cancelled_penalty(unit: Unit, rules: Ruleset) -> int:
    return unit.coordination // rules.mass_combat.coordination_per_penalty


def strike(attacker: Unit, defender: Unit, earlier_actions: int, rules: Ruleset, *, dice: Dice) -> MassAttackResult:
    # What the rolls depend on leaves out the losses so far, so that `odds` solves them once for a whole battle.
    sides = unchecked_copy(attacker, condition=_FRESH), unchecked_copy(defender, condition=_FRESH)
    hit, losses = merged(_casualties, *sides, earlier_actions, rules, dice=dice)
    losses = min(losses, TENTHS - defender.condition.losses)
    after = unchecked_copy(
        defender, condition=unchecked_copy(defender.condition, losses=defender.condition.losses + losses)
    )
    if hit:
        text = "loses {losses:tenth}, {total} in all" + ("" if after.in_action else ", and is destroyed")
        dice.note(text, who=after.name, kind="losses", losses=losses, total=after.condition.losses, by=attacker.name)
    return MassAttackResult(after, hit, losses)


def _casualties(
    attacker: Unit, defender: Unit, earlier_actions: int, rules: Ruleset, *, dice: Dice
) -> tuple[bool, int]:
    result = roll(_attack_pool(attacker, defender, earlier_actions, rules), rules.pools, dice=dice)
    if not result.succeeded:
        return False, 0
    parts = [
        (attacker.firepower, "firepower"),
        (attacker.support, "support"),
        (result.spare, "spare"),
        (attacker.size - defender.size, "size"),
        (-defender.endurance, "endurance"),
    ]
    shortfall = max(0, rules.casualties.least_dice - sum(value for value, _ in parts))
    modifiers = itemized(*parts, (shortfall, "at the least"))
    losses = dice.count_at_least(
        total(modifiers),
        rules.pools.target,
        sides=10,
        who=attacker.name,
        reason="casualties",
        purpose="damage",
        modifiers=modifiers,
    )
    return True, min(losses, TENTHS)


def _tech_penalty(unit: Unit, enemy: Unit, rules: Ruleset) -> int:
    """The difficulty added to all the rolls of the side with lower tech."""
    mass, behind = rules.mass_combat, max(0, enemy.tech_level - unit.tech_level)
    if mass.tech_halved:
        behind = (behind + 1) // 2
    return behind if mass.tech_cap is None else min(behind, mass.tech_cap)


def _attack_pool(attacker: Unit, defender: Unit, earlier_actions: int, rules: Ruleset) -> Pool:
    mass, lead = rules.mass_combat, attacker.coordination - defender.coordination
    difficulty = itemized(
        (_tech_penalty(attacker, defender, rules), "tech level"),
        (mass.coordination_difficulty if lead < 0 else 0, "coordination"),
        (max(0, earlier_actions * rules.actions.penalty - cancelled_penalty(attacker, rules)), "multiple actions"),
    )
    skill, automatic = itemized((attacker.combat_skill, "combat skill")), mass.coordination_successes if lead > 0 else 0
    return Pool(
        attacker.name, f"an attack on {defender.name}", skill, difficulty, automatic=automatic, purpose="attack"
    )


def _holds(pool: Pool, rules: Ruleset, *, dice: Dice) -> bool:
    return roll(pool, rules.pools, dice=dice).succeeded
