"""The close of a turn: burning, regeneration, and what wears off."""

from neotroops.chance.dice import Dice
from neotroops.common.checks import instance, whole
from neotroops.model.entity import Entity, with_condition
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat import mechanics
from neotroops.rules.combat.burning import roll_burning
from neotroops.rules.combat.damage import Aftermath, drop_to_zero, take_blow
from neotroops.rules.combat.wounds import check_damage_table
from neotroops.rules.converting import in_force
from neotroops.rules.varans.healing import rest_a_turn
from neotroops.rules.varans.passing_time import worn_off


def end_turn(
    entity: Entity, *, helpers: int = 0, extinguishers: int = 0, dice: Dice, rules: Ruleset | None = None
) -> Aftermath:
    """End an entity's turn: a fire burns or goes out, weapons cool or start, and another dose is allowed.

    A fire is first rolled for at the end of the turn after it started. `helpers` is the number of others who fight the
    fire; the entity itself is added if it can act. After `first_aid`, the turn counts as rest.

    Dice: the burning roll; a hit as in `take_hit`; then the dice of each mechanic.
    """
    rules, entity = in_force(rules, entity)
    instance("dice", dice, Dice)
    check_damage_table(entity, rules)
    helpers, extinguishers = whole("helpers", helpers, 0, 1_000), whole("extinguishers", extinguishers, 0, 1_000)
    after = close_turn(entity, helpers, extinguishers, dice, rules)
    return Aftermath(worn_off(after.entity), after.explosions) if entity.alive else after


def close_turn(entity: Entity, helpers: int, extinguishers: int, dice: Dice, rules: Ruleset) -> Aftermath:
    after, condition = Aftermath(entity), entity.condition
    if not entity.alive:
        return after
    if condition.burning and not condition.just_ignited:
        burn = roll_burning(entity, helpers, extinguishers, dice, rules)
        after = take_blow(entity, burn, dice, rules) if burn else Aftermath(with_condition(entity, burning=False))
    elif condition.regenerating and not condition.burning:
        after = Aftermath(rest_a_turn(entity, dice, rules))
    if rules.mechanics and after.entity.alive:
        entity = mechanics.affected(rules, "end_turn", after.entity, by=None, dice=dice)
        last = Aftermath(entity) if entity.alive else drop_to_zero(entity, dice, rules)
        after = Aftermath(last.entity, after.explosions + last.explosions)
    return after
