"""A character's turn: initiative, actions, and the penalty for taking several."""

from neotroops.aberrant.character import MOST_ACTIONS, Character, fixed, mega_dots
from neotroops.aberrant.health import wound_penalty
from neotroops.aberrant.pools import Pool, PoolResult, itemized, roll
from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.aberrant.traits import ATTRIBUTES
from neotroops.chance import Dice
from neotroops.chance.log import Purpose
from neotroops.common.checks import instance, whole
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose
from neotroops.common.value import frozen, unchecked_copy
from neotroops.files.house_rules import rules_for


@frozen
class ActionResult(PoolResult):
    """A roll's result, and the `character` with one more action taken."""

    character: Character


def roll_initiative(character: Character, *, dice: Dice) -> int:
    """Dexterity + Wits + a die; the highest acts first. Dice: one d10."""
    instance("character", character, Character)
    face = instance("dice", dice, Dice).total(1, 10, who=character.name, reason="initiative", purpose="initiative")
    initiative = fixed(character, "dexterity") + fixed(character, "wits") + face
    dice.note("has initiative {initiative}", who=character.name, kind="initiative", initiative=initiative)
    return initiative


def roll_action(
    character: Character,
    attribute: str,
    ability: str | None = None,
    *,
    difficulty: int = 0,
    bonus_dice: int = 0,
    dice: Dice,
    rules: Ruleset | None = None,
) -> ActionResult:
    """Roll attribute + ability as one of the turn's actions, with qualities, wounds and earlier actions counted.

    A Mega-Attribute rerolls 10s when an ability is rolled with it. Dice: as `roll_pool`.
    """
    instance("character", character, Character)
    rules = rules_for(rules, STANDARD)
    bonus = [(whole("bonus_dice", bonus_dice, -1_000, 1_000), "bonus")]
    given = [(whole("difficulty", difficulty, 0, 10_000), "given")]
    pool = action_pool(character, choose("attribute", attribute, ATTRIBUTES), ability, "an action", bonus, given, rules)
    result = roll(pool, rules.pools, dice=instance("dice", dice, Dice))
    return ActionResult(result.successes, result.difficulty, result.botched, acted(character))


def end_turn(character: Character) -> Character:
    """The character ready for a new turn, with actions and defence restored. Uses no dice."""
    condition = instance("character", character, Character).condition
    return unchecked_copy(character, condition=unchecked_copy(condition, actions=0, defence_lost=0))


def action_penalty(character: Character, rules: Ruleset) -> tuple[int, int]:
    """The difficulty that earlier actions add to the next one, and the die that an odd point of reduction gives it."""
    cancelled, odd = divmod(character.action_reduction, rules.actions.points_per_penalty)
    penalty = max(0, character.condition.actions * rules.actions.penalty - cancelled)
    return penalty, int(penalty > 0 and odd > 0)


def action_pool(
    character: Character,
    attribute: str,
    ability: str | None,
    reason: str,
    bonuses: list[tuple[int, str]],
    difficulties: list[tuple[int, str]],
    rules: Ruleset,
    purpose: Purpose = "test",
) -> Pool:
    """The pool for the character's next action."""
    if not character.in_action:
        raise IllegalActionError(f"{character.name} is {character.state}, and cannot act")
    dots = None if ability is None else character.ability(ability)
    penalty, odd_die = action_penalty(character, rules)
    own = getattr(character, attribute)
    sources = itemized(
        (own, attribute),
        (character.attribute(attribute) - own, "quality"),
        (dots or 0, str(ability)),
        *bonuses,
        (odd_die, "action reduction"),
        (-wound_penalty(character, rules=rules), "wounds"),
    )
    mega = ability is not None and mega_dots(character, attribute) > 0
    return Pool(
        character.name, reason, sources, itemized(*difficulties, (penalty, "multiple actions")), mega, dots, 0, purpose
    )


def acted(character: Character) -> Character:
    actions = min(MOST_ACTIONS, character.condition.actions + 1)
    return unchecked_copy(character, condition=unchecked_copy(character.condition, actions=actions))
