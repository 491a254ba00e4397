"""An attack from start to finish: the roll to hit, soak, the damage roll and the wound."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from neotroops.aberrant import defences
from neotroops.aberrant.actions import acted, action_pool
from neotroops.aberrant.character import Character, fixed
from neotroops.aberrant.health import soak, wound_penalty, wounded
from neotroops.aberrant.pools import Pool, itemized, roll, total
from neotroops.aberrant.ruleset import STANDARD, CalledShot, Ruleset
from neotroops.aberrant.size import size_difficulty
from neotroops.aberrant.traits import DamageType, Weapon
from neotroops.chance import Dice, Modifier
from neotroops.chance.dice import merged
from neotroops.common.catalog import look_up
from neotroops.common.checks import instance, refusal, whole
from neotroops.common.names import normal, unknown
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import rules_for

Pull = int | Callable[[int], int] | None


@frozen
class AttackPlan(Record):
    """An attack's numbers before any die is rolled. `size_levels` are added to the damage after soak."""

    pool_modifiers: tuple[Modifier, ...]
    difficulty_modifiers: tuple[Modifier, ...]
    damage_dice: int
    adds: int
    damage_type: DamageType
    soak: int
    size_levels: int

    @property
    def pool(self) -> int:
        """The dice rolled to hit: the sum of `pool_modifiers`."""
        return total(self.pool_modifiers)

    @property
    def difficulty(self) -> int:
        """The difficulty to hit: the sum of `difficulty_modifiers`."""
        return total(self.difficulty_modifiers)


@frozen
class AttackResult(Record):
    """Both characters after an attack. `damage` is the levels dealt, including those that the armor absorbed."""

    attacker: Character
    defender: Character
    hit: bool
    botched: bool
    damage: int
    damage_type: DamageType


def plan_attack(
    attacker: Character,
    weapon: Weapon | str,
    defender: Character,
    *,
    defence: str = "passive",
    called_for_damage: str | Sequence[str] = (),
    called_for_soak: str | Sequence[str] = (),
    pull: Pull = None,
    difficulty: int = 0,
    bonus_dice: int = 0,
    rules: Ruleset | None = None,
) -> AttackPlan:
    """What `attack` would roll, given the same arguments. Uses no dice."""
    rules, calls = rules_for(rules, STANDARD), (called_for_damage, called_for_soak, pull)
    return _planned(attacker, weapon, defender, defence, *calls, difficulty, bonus_dice, rules)[1]


def attack(
    attacker: Character,
    weapon: Weapon | str,
    defender: Character,
    *,
    defence: str = "passive",
    called_for_damage: str | Sequence[str] = (),
    called_for_soak: str | Sequence[str] = (),
    pull: Pull = None,
    difficulty: int = 0,
    bonus_dice: int = 0,
    dice: Dice,
    rules: Ruleset | None = None,
) -> AttackResult:
    """Make one attack. It uses one of the attacker's actions, and lowers the target's defence until `end_turn`.

    A `weapon` name is looked up in the attacker's weapons and then in the rules. `defence` is the target's maneuver,
    which uses one of their actions unless it is "passive". A called shot is "large", "small", "tiny" or "minuscule", or
    a list of these. `pull` is the most levels to deal, or a function from the levels rolled to those dealt.
    `difficulty` and `bonus_dice` are other modifiers. Dice: the pool, as `roll_pool`; on a hit, the damage dice.
    """
    rules, calls = rules_for(rules, STANDARD), (called_for_damage, called_for_soak, pull)
    to_hit, plan = _planned(attacker, weapon, defender, defence, *calls, difficulty, bonus_dice, rules)
    hit, botched, levels, damage_type = merged(_roll_attack, to_hit, plan, rules, dice=instance("dice", dice, Dice))
    if hit and pull is not None:
        levels = whole("the result of pull", pull(levels), 0, levels) if callable(pull) else min(levels, int(pull))
        dice.note("pulls the blow to {levels:level}", who=attacker.name, kind="pull", levels=levels)
    faced = defences.attacked(defender, defences.maneuver_of(defender, defence), rules)
    after = wounded(faced, levels, damage_type, rules)
    if hit:
        _note_wound(defender, after, levels, damage_type, attacker.name, dice)
    return AttackResult(acted(attacker), after, hit, botched, levels, damage_type)


def _planned(
    attacker: Character,
    weapon: Weapon | str,
    defender: Character,
    defence: str,
    called_for_damage: str | Sequence[str],
    called_for_soak: str | Sequence[str],
    pull: Pull,
    difficulty: int,
    bonus_dice: int,
    rules: Ruleset,
) -> tuple[Pool, AttackPlan]:
    """The roll to hit, and the plan that shows it. Checks every argument."""
    instance("attacker", attacker, Character)
    instance("defender", defender, Character)
    weapon, maneuver = weapon_of(attacker, weapon, rules), defences.maneuver_of(defender, defence)
    for_damage = _called("called_for_damage", called_for_damage, rules)
    for_soak = _called("called_for_soak", called_for_soak, rules)
    if pull is not None and not callable(pull):
        whole("pull", pull, 0)
    bonuses = [(weapon.accuracy, "accuracy"), (whole("bonus_dice", bonus_dice, -1_000, 1_000), "bonus")]
    difficulties = [
        (defences.defence(defender, maneuver, rules=rules), "defence" if maneuver == "passive" else maneuver),
        (size_difficulty(attacker.size, defender.size, rules), "size"),
        (sum(shot.difficulty for shot in for_damage + for_soak), "called shot"),
        (0 if pull is None else rules.actions.pulled_difficulty, "pulled blow"),
        (whole("difficulty", difficulty, -1_000, 1_000), "given"),
    ]
    reason = f"an attack on {defender.name} with {weapon.name}"
    damage_dice, adds = base_damage(attacker, weapon, rules)
    to_hit = action_pool(attacker, weapon.attribute, weapon.ability, reason, bonuses, difficulties, rules, "attack")
    return to_hit, AttackPlan(
        to_hit.dice,
        to_hit.difficulty,
        damage_dice,
        adds + sum(shot.adds for shot in for_damage),
        weapon.damage_type,
        max(0, soak(defender, weapon.damage_type, rules=rules) - sum(shot.soak for shot in for_soak)),
        attacker.size + weapon.size_bonus - defender.size,
    )


def base_damage(attacker: Character, weapon: Weapon, rules: Ruleset) -> tuple[int, int]:
    """A weapon's dice and adds in these hands."""
    count = weapon.damage + (fixed(attacker, "strength") if weapon.adds_strength else 0)
    if weapon.unarmed:
        return count, weapon.adds
    return count + rules.damage.extra_dice, weapon.adds + rules.damage.extra_adds


def weapon_pool(character: Character, weapon: Weapon, rules: Ruleset) -> int:
    """The dice to hit in a first action, wounds counted."""
    pool = character.attribute(weapon.attribute) + character.ability(weapon.ability) + weapon.accuracy
    return max(0, pool - wound_penalty(character, rules=rules))


class DamageRoll(NamedTuple):
    """What soak leaves of a hit: the dice and where they come from, the adds, and the type of damage."""

    dice: int
    sources: tuple[tuple[int, str], ...]
    adds: int
    damage_type: DamageType


def damage_roll(plan: AttackPlan, spare: int, rules: Ruleset) -> DamageRoll:
    """Spare successes add dice. Soak takes adds first, and then dice. A hit soaked away still bruises."""
    spare = min(spare, rules.damage.most_spare_dice)
    adds = max(0, plan.adds - plan.soak)
    soaked = min(plan.damage_dice + spare, max(0, plan.soak - plan.adds))
    soaked_away = not adds and soaked == plan.damage_dice + spare
    least = rules.damage.soaked_dice if soaked_away else 0
    sources = (plan.damage_dice, "base"), (spare, "spare"), (-soaked, "soak"), (least, "soaked away")
    count = plan.damage_dice + spare - soaked + least
    return DamageRoll(count, sources, adds, "bashing" if soaked_away else plan.damage_type)


def _roll_attack(to_hit: Pool, plan: AttackPlan, rules: Ruleset, *, dice: Dice) -> tuple[bool, bool, int, DamageType]:
    """Whether it hit, whether it botched, and the levels and type of the damage."""
    result, who = roll(to_hit, rules.pools, dice=dice), to_hit.who
    if not result.succeeded:
        return False, result.botched, 0, plan.damage_type
    count, sources, adds, damage_type = damage_roll(plan, result.spare, rules)
    modifiers = itemized(*sources)
    rolled = dice.count_at_least(
        count, rules.pools.target, sides=10, who=who, reason="damage", purpose="damage", modifiers=modifiers
    )
    if plan.adds:
        dice.note("keeps {adds} of {all:add} after soak", who=who, kind="adds", adds=adds, all=plan.adds)
    if plan.size_levels:
        text = "deals {levels:level} more for size" if plan.size_levels > 0 else "deals {levels:level} less for size"
        dice.note(text, who=who, kind="size", levels=abs(plan.size_levels))
    return True, False, max(0, rolled + adds + plan.size_levels), damage_type


def _note_wound(before: Character, after: Character, levels: int, damage_type: str, by: str, dice: Dice) -> None:
    absorbed = after.condition.armor_damage - before.condition.armor_damage
    text = "takes {levels:level} of {type} damage" + (", {armor} on armor," if absorbed else "") + " and is {state}"
    harm = {"levels": levels, "type": damage_type, "armor": absorbed, "state": after.state}
    dice.note(text, who=after.name, kind="damage", **harm, by=by)
    turned = after.condition.lethal - before.condition.lethal - (levels - absorbed if damage_type == "lethal" else 0)
    if turned > 0 and after.alive:
        dice.note("has {levels:level} of bashing turn lethal", who=after.name, kind="overflow", levels=turned, by=by)


def weapon_of(attacker: Character, weapon: object, rules: Ruleset) -> Weapon:
    if isinstance(weapon, Weapon):
        return weapon
    if not isinstance(weapon, str):
        raise refusal("weapon", "an Aberrant Weapon or the name of one", weapon)
    for own in attacker.weapons:
        if normal(own.name) == normal(weapon):
            return own
    if weapon not in rules.weapons:
        raise unknown("weapon", weapon, [*(own.name for own in attacker.weapons), *rules.weapons])
    return rules.weapons[weapon]


def _called(what: str, targets: object, rules: Ruleset) -> list[CalledShot]:
    if not isinstance(targets, str | list | tuple):
        raise refusal(what, "a size of target or a list of them", targets)
    names = [targets] if isinstance(targets, str) else targets
    return [look_up("called shot", name, rules.called_shots) for name in names]
