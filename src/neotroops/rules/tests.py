"""The Neo-V test."""

from collections.abc import Mapping
from functools import lru_cache

from neotroops.chance.dice import Dice
from neotroops.chance.faces import RecordingDice
from neotroops.chance.log import Modifier, Roll
from neotroops.common.catalog import look_up
from neotroops.common.checks import instance, label, refusal, whole
from neotroops.common.errors import Faults
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import rules_for
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD


@frozen
class RolledTest(Record):
    """A test with its faces: `rolled` in order, and `kept` highest first."""

    rolled: tuple[int, ...]
    kept: tuple[int, ...]
    successes: int


def successes(
    *, count: int = 1, modifier: int = 0, target: int | str = 4, dice: Dice, rules: Ruleset | None = None
) -> int:
    """The successes of a test of `count` things: the quickest way to roll one, and to solve one.

    Rolls `count` d6 and one more for each point of `modifier`, keeping the highest for a bonus and the lowest for a
    penalty. `target` is 1 to 6, or a name such as "hard".
    """
    if not isinstance(dice, Dice):
        instance("dice", dice, Dice)
    if isinstance(target, str):
        target = look_up("target", target, rules_for(rules, STANDARD).tests.targets)
    return dice.count_at_least(count, target, modifier=modifier, reason="a test")


def roll_test(
    *, count: int = 1, modifier: int = 0, target: int | str = 4, dice: Dice, rules: Ruleset | None = None
) -> RolledTest:
    """A test as in `successes`, with its faces. `odds` must try every face, so solve `successes` instead."""
    witness = RecordingDice(dice)
    scored = successes(count=count, modifier=modifier, target=target, dice=witness, rules=rules)
    for event in witness._events:
        if isinstance(event, Roll):
            return RolledTest(tuple(event.faces), tuple(event.kept), scored)
    return RolledTest((), (), scored)


@lru_cache(maxsize=1024)
def modifier_of(value: int, reason: str) -> Modifier:
    """Attacks list the same few modifiers over and over, and checking each anew would cost more than the roll."""
    return Modifier(value, reason)


def explained(dice: Dice, *parts: tuple[int, str]) -> tuple[Modifier, ...]:
    """The modifiers to log for a roll: those that are not 0, and none if nobody records."""
    return tuple([modifier_of(*part) for part in parts if part[0]]) if dice.recording else ()


def situational(modifiers: object) -> list[tuple[int, str]]:
    """A caller's own modifiers, given as {reason: value}."""
    if not isinstance(modifiers, Mapping):
        raise refusal("modifiers", 'a mapping of reason to value, such as {"smoke": -1}', modifiers)
    faults, parts = Faults(), []
    for reason, value in modifiers.items():
        with faults.at("modifiers"):
            parts.append((whole(label("reason", reason), value, -1_000, 1_000), reason))
    faults.raise_any()
    return parts
