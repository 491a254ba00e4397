"""The close of a turn: burning, and what lasts only a turn."""

from neotroops.chance.dice import Dice
from neotroops.common.checks import whole
from neotroops.model.entity import Entity, altered, with_item
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.damage import Aftermath, rules_for_damage, take_blow
from neotroops.rules.combat.fire import roll_burning


def end_turn(
    entity: Entity, *, helpers: int = 0, extinguishers: int = 0, dice: Dice, rules: Ruleset | None = None
) -> Aftermath:
    """Close an entity's turn: a fire burns or goes out, energy weapons cool or start, and the next dose is allowed.

    A fire is first checked at the close of the turn after it caught. `helpers` are the others who fight it; the
    entity counts itself if it can act. Dice: the burning roll, then a hit as in `take_hit`.
    """
    rules = rules_for_damage(rules, entity, dice)
    helpers, extinguishers = whole("helpers", helpers, 0, 1_000), whole("extinguishers", extinguishers, 0, 1_000)
    after = Aftermath(entity)
    if not entity.alive:
        return after
    if entity.condition.burning and not entity.condition.just_ignited:
        burn = roll_burning(entity, helpers, extinguishers, dice, rules)
        after = take_blow(entity, burn, dice, rules) if burn else Aftermath(altered(entity, burning=False))
    entity = after.entity
    if entity.condition.dosed or entity.condition.just_ignited:
        entity = altered(entity, dosed=False, just_ignited=False)
    for index, state in enumerate(entity.condition.items):
        if state.power in ("charged", "starting"):
            entity = with_item(entity, index, power="on")
    return Aftermath(entity, after.explosions)
