"""What a unit does with its action."""

from collections.abc import Callable, Iterator, Mapping

import attrs

from neotroops.common.catalog import Catalog
from neotroops.common.checks import Bonus, Count, Name, instance
from neotroops.common.value import Record, Value, frozen
from neotroops.xplorers.attacks import plan_attack
from neotroops.xplorers.d20 import SIDES
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.unit import Unit
from neotroops.xplorers.weapon import RANK, Weapon, read_dice


@frozen
class Order(Value):
    """One action: attack the enemy at index `target` with `weapon`, or `transform`.

    `moved` and `modifiers` are as in `attack`.
    """

    weapon: Name | None = None
    target: Count = 0
    moved: bool = attrs.field(default=False, kw_only=True)
    modifiers: Mapping[str, Bonus] = attrs.field(default=Catalog(), kw_only=True)
    transform: bool = attrs.field(default=False, kw_only=True)

    def _faults(self) -> Iterator[str]:
        if self.transform and self.weapon is not None:
            yield "an action is an attack or a transformation, not both"


@frozen
class Situation(Record):
    """What tactics see when a unit has an action.

    `allies` (itself among them, at index `place`) and `enemies` are those in action as the phase begins. `weapons`
    are those it may use in this phase if it stands still.
    """

    unit: Unit
    side: str
    place: int
    phase: int
    weapons: tuple[Weapon, ...]
    allies: tuple[Unit, ...]
    enemies: tuple[Unit, ...]
    rules: Ruleset


Tactics = Callable[[Situation], Order | None]


def engage(situation: Situation) -> Order | None:
    """The default tactics: use the weapon that promises most damage, and spread a side's fire over its enemies.

    A weapon seeks enemies of its own scale, then smaller ones. A unit that needs hands transforms to get them.
    """
    unit = instance("situation", situation, Situation).unit
    choices = [(weapon, _target_for(weapon, situation)) for weapon in situation.weapons]
    if not choices:
        handless = not unit.hands and unit.weapons and all(weapon.handheld for weapon in unit.weapons)
        return Order(transform=True) if handless and unit.other_form and unit.other_form.hands else None
    weapon, target = choices[0] if len(choices) == 1 else max(choices, key=lambda each: _promise(each, situation))
    return Order(weapon.name, target)


def _target_for(weapon: Weapon, situation: Situation) -> int:
    rank = RANK[weapon.scale or situation.unit.scale]
    ranks = [RANK[enemy.scale] for enemy in situation.enemies]
    best = min(set(ranks), key=lambda each: (each > rank, abs(each - rank)))
    suitable = [index for index, each in enumerate(ranks) if each == best]
    return suitable[situation.place % len(suitable)]


def _promise(choice: tuple[Weapon, int], situation: Situation) -> float:
    """A rough worth, good only for comparing weapons."""
    weapon, enemy, rules = choice[0], situation.enemies[choice[1]], situation.rules
    plan = plan_attack(situation.unit, weapon, enemy, rules=rules)
    chance = 1 - ((plan.needs - 1) / SIDES) ** (2 if weapon.twin_linked else 1)
    damage = read_dice(plan.damage).mean
    if plan.target_scale == "larger":
        damage = rules.scaling.glancing_damage + (damage - rules.scaling.glancing_damage) / (SIDES + 1 - plan.needs)
    return chance * min(damage / 2 if plan.coating else damage, enemy.hit_points + enemy.suit_hit_points)
