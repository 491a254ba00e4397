"""The Neo-V test."""

from neotroops.chance.dice import Dice
from neotroops.chance.log import Roll
from neotroops.chance.recording import RecordingDice
from neotroops.common.catalog import look_up
from neotroops.common.checks import instance
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import rules_for
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD


@frozen
class RolledTest(Record):
    """The result of `roll_test`. `rolled` has the faces in order, and `kept` has those that count, highest first."""

    rolled: tuple[int, ...]
    kept: tuple[int, ...]
    successes: int


def successes(
    *, count: int = 1, modifier: int = 0, target: int | str = 4, who: str = "", dice: Dice, rules: Ruleset | None = None
) -> int:
    """Roll a test of `count` things, and return the number of successes.

    It rolls `count` d6, and one more for each point of `modifier`. A bonus keeps the highest dice, and a penalty keeps
    the lowest. `target` is 1 to 6, or a name such as "hard". `who` names the roller, for the log and for `SplitDice`.
    """
    instance("dice", dice, Dice)
    who, rules = instance("who", who, str), rules_for(rules, STANDARD)
    if isinstance(target, str):
        target = look_up("target", target, rules.tests.targets)
    return dice.count_at_least(count, target, modifier=modifier, who=who, reason="a test", purpose="test")


def roll_test(
    *, count: int = 1, modifier: int = 0, target: int | str = 4, who: str = "", dice: Dice, rules: Ruleset | None = None
) -> RolledTest:
    """Roll a test as `successes` does, and return its faces too.

    With `odds`, use `successes`: it is faster, because `odds` does not have to try every face.
    """
    witness = RecordingDice(dice)
    scored = successes(count=count, modifier=modifier, target=target, who=who, dice=witness, rules=rules)
    for event in witness.log:
        if isinstance(event, Roll):
            return RolledTest(tuple(event.faces), tuple(event.kept), scored)
    return RolledTest((), (), scored)
