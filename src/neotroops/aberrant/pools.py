"""Pools of d10s: successes, Mega rerolls and botches."""

from functools import lru_cache

from neotroops.aberrant.ruleset import STANDARD, Pools, Ruleset
from neotroops.chance import Dice, Modifier, Table
from neotroops.chance.dice import merged
from neotroops.chance.log import Purpose
from neotroops.chance.modifiers import modifier_of
from neotroops.common.checks import flag, instance, whole
from neotroops.common.value import Record, frozen
from neotroops.files.house_rules import rules_for


@frozen
class PoolResult(Record):
    """The `successes` of a roll, automatic ones included, against its `difficulty`."""

    successes: int
    difficulty: int
    botched: bool

    @property
    def succeeded(self) -> bool:
        """Whether there was a success beyond the difficulty."""
        return self.successes > self.difficulty

    @property
    def spare(self) -> int:
        """The successes beyond those needed."""
        return max(0, self.successes - self.difficulty - 1)


@frozen
class Pool(Record):
    """A roll about to be made: where its dice and its difficulty come from, and how it is read."""

    who: str
    reason: str
    dice: tuple[Modifier, ...]
    difficulty: tuple[Modifier, ...]
    mega: bool = False
    ability: int | None = None
    automatic: int = 0
    purpose: Purpose = "test"


def itemized(*parts: tuple[int, str]) -> tuple[Modifier, ...]:
    """The parts that are not 0, and one more if it takes that to keep their sum from falling below 0."""
    shortfall = max(0, -sum(value for value, _ in parts))
    return tuple(modifier_of(value, reason) for value, reason in (*parts, (shortfall, "never below 0")) if value)


def total(parts: tuple[Modifier, ...]) -> int:
    return sum(part.value for part in parts)


def roll_pool(
    count: int,
    *,
    difficulty: int = 0,
    mega: bool = False,
    ability: int | None = None,
    automatic: int = 0,
    dice: Dice,
    rules: Ruleset | None = None,
) -> PoolResult:
    """Roll `count` d10s, needing 1 + `difficulty` successes. An empty pool fails, whatever is `automatic`.

    `mega` rerolls 10s. `ability` is the dots in the Ability rolled, which guard against a botch, or None for a roll
    that uses none. Dice: the whole pool, then all its 10s together, then all the 10s among those, and so on.
    """
    pool = Pool(
        "",
        "a pool",
        itemized((whole("count", count, 0), "dice")),
        itemized((whole("difficulty", difficulty, 0, 10_000), "given")),
        flag("mega", mega),
        None if ability is None else whole("ability", ability, 0),
        whole("automatic", automatic, 0, 10_000),
    )
    return roll(pool, rules_for(rules, STANDARD).pools, dice=instance("dice", dice, Dice))


def roll(pool: Pool, rules: Pools, *, dice: Dice) -> PoolResult:
    return merged(_roll, pool, rules, dice=dice)


def _roll(pool: Pool, rules: Pools, *, dice: Dice) -> PoolResult:
    count, difficulty = total(pool.dice), total(pool.difficulty)
    if pool.who:
        _announce(pool, dice)
    shown = dice.pick_many(
        _die(rules.target, ones=True, tens=pool.mega), count, who=pool.who, reason=pool.reason, purpose=pool.purpose
    )
    ones, tens = shown.count("one"), shown.count("ten")
    successes = shown.count("success") + tens + pool.automatic if count else 0
    if tens:
        successes += dice.repeat(_reroll, (0, tens), rules.most_rerolls, (pool, rules))[0]
    short = 1 + difficulty - successes
    if short <= 0 or not count:
        botched = False
    elif pool.ability is None:
        botched = ones > 0 and not successes
    else:
        botched = short + ones > pool.ability + 1
    verdict = "botches" if botched else "fails" if short > 0 else "succeeds"
    text = "{verdict}, with {successes} of {needed} needed"
    dice.note(text, who=pool.who, kind="result", verdict=verdict, successes=successes, needed=1 + difficulty)
    return PoolResult(successes, difficulty, botched)


def _reroll(state: tuple[int, int], pool: Pool, rules: Pools, *, dice: Dice) -> tuple[int, int]:
    gained, tens = state
    shown = dice.pick_many(
        _die(rules.target, ones=False, tens=True), tens, who=pool.who, reason="a Mega reroll", purpose=pool.purpose
    )
    tens = shown.count("ten")
    return gained + shown.count("success") + tens, tens


@lru_cache(maxsize=64)
def _die(target: int, *, ones: bool, tens: bool) -> Table[str]:
    """A d10 with rows for 1s and 10s only where they matter: the fewer rows, the fewer branches `odds` follows."""
    rows = {face: "success" if face >= target else "miss" for face in range(1, 11)}
    return Table(rows | ({1: "one"} if ones else {}) | ({10: "ten"} if tens else {}), sides=10)


def _announce(pool: Pool, dice: Dice) -> None:
    def listed(parts: tuple[Modifier, ...]) -> str:
        return f" ({', '.join(map(str, parts))})" if parts else ""

    text = "has {pool:die}{sources} at difficulty {difficulty}{causes}"
    text += ", and {automatic} automatic" if pool.automatic else ""
    sums = {"pool": total(pool.dice), "difficulty": total(pool.difficulty), "automatic": pool.automatic}
    dice.note(text, who=pool.who, kind="pool", sources=listed(pool.dice), causes=listed(pool.difficulty), **sums)
