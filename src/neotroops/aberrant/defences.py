"""The difficulty to hit a character, who may dodge, parry or block."""

from neotroops.aberrant.actions import acted, action_penalty
from neotroops.aberrant.character import DEFENCES, Character, fixed
from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.common.checks import instance
from neotroops.common.errors import IllegalActionError
from neotroops.common.names import choose
from neotroops.common.value import unchecked_copy
from neotroops.files.house_rules import rules_for


def defence(character: Character, maneuver: str = "passive", *, rules: Ruleset | None = None) -> int:
    """The difficulty to hit the character now. `maneuver` is "passive", "dodge", "parry" or a power to block with."""
    maneuver = maneuver_of(instance("character", character, Character), maneuver)
    rules = rules_for(rules, STANDARD)
    if not character.in_action:
        return 0
    value = min(fixed(character, "dexterity"), fixed(character, "wits")) // 2
    if maneuver != "passive":
        value = max(value, (_active_pools(character)[maneuver] - action_penalty(character, rules)[0]) // 2)
    return max(0, value - character.condition.defence_lost)


def maneuvers(character: Character) -> list[str]:
    """The defences open to the character, passive first."""
    return [*DEFENCES, *(power.name for power in character.powers)] if character.in_action else ["passive"]


def maneuver_of(character: Character, name: str) -> str:
    """The maneuver that `name` spells, if the character can make it."""
    maneuver = choose("defence", name, [*DEFENCES, *(power.name for power in character.powers)])
    if maneuver != "passive" and not character.in_action:
        raise IllegalActionError(f"{character.name} is {character.state}, and cannot defend with {maneuver!r}")
    return maneuver


def _active_pools(character: Character) -> dict[str, int]:
    reflexes = max(fixed(character, "dexterity"), fixed(character, "wits"))
    pools = {"dodge": reflexes + character.athletics, "parry": reflexes + max(character.brawl, character.melee)}
    for power in character.powers:
        pools[power.name] = max(reflexes, fixed(character, power.attribute)) + character.quantum + power.rating
    return pools


def attacked(character: Character, maneuver: str, rules: Ruleset) -> Character:
    """The character after facing one attack: easier to hit, and an action down if they defended actively."""
    # Counting stops where no defence could be left, even with a quality, so that a long barrage has few states.
    most = (max(_active_pools(character).values()) + 1) // 2
    lost = character.condition.defence_lost
    lost = max(lost, min(most, lost + rules.actions.defence_lost))
    character = unchecked_copy(character, condition=unchecked_copy(character.condition, defence_lost=lost))
    return character if maneuver == "passive" else acted(character)
