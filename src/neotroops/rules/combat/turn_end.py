"""The close of a turn: burning, and what lasts only a turn."""

from neotroops.chance.dice import Dice
from neotroops.chance.modifiers import explained
from neotroops.common.checks import instance, whole
from neotroops.model.entity import Entity
from neotroops.model.hit import Explosion, Hit
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import rules_of
from neotroops.rules.combat.damage import Aftermath, Struck, suffer
from neotroops.rules.combat.wounds import check_damage_table


def end_turn(
    entity: Entity, *, helpers: int = 0, extinguishers: int = 0, dice: Dice, rules: Ruleset | None = None
) -> Aftermath:
    """Close an entity's turn: a fire burns or goes out, energy weapons cool or start, and the next dose is allowed.

    A fire is first checked at the close of the turn after it caught. `helpers` are the others who fight it; the
    entity counts itself if it can act. Dice: the burning roll, then a hit as in `take_hit`.
    """
    rules = rules_of(rules, entity)
    instance("dice", dice, Dice)
    check_damage_table(entity, rules)
    helpers, extinguishers = whole("helpers", helpers, 0, 1_000), whole("extinguishers", extinguishers, 0, 1_000)
    if not entity.alive:
        return Aftermath(entity)
    explosions: tuple[Explosion, ...] = ()
    if entity.condition.burning and not entity.condition.just_ignited:
        entity, explosions = _burn(entity, helpers + entity.can_act, extinguishers, dice, rules)
    if entity.condition.dosed or entity.condition.just_ignited:
        entity = entity._but(dosed=False, just_ignited=False)
    for index, state in enumerate(entity.condition.items):
        if state.power == "charged" or state.power == "starting":
            entity = entity._with_item(index, power="on")
    return Aftermath(entity, explosions)


def _burn(entity: Entity, helpers: int, extinguishers: int, dice: Dice, rules: Ruleset) -> Struck:
    fire = rules.fire
    hands, foam = helpers * fire.helper, extinguishers * fire.extinguisher
    parts = explained(dice, (hands, "helping"), (foam, "extinguishers"))
    result = dice.pick(
        rules.tables["burning"], modifier=hands + foam, who=entity.name, reason="the fire", modifiers=parts
    )
    if result == "goes out":
        dice.note("stops burning", who=entity.name, kind="extinguished")
        return entity._but(burning=False), ()
    hit = Hit(fire.power, fire.damage, "heat")
    return suffer((entity, ()), hit, 0, False, True, rules, int(result == "burns equipment"), dice=dice)
