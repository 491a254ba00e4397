"""A random varan's packs and warheads, and the rerolls that all its tables share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import cycle
from typing import get_args

from neotroops.chance.dice import Dice
from neotroops.chance.table import Table
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import normal
from neotroops.model.catalogue import Form, Weapon
from neotroops.model.item import Gear, Item
from neotroops.model.ruleset import Ruleset
from neotroops.model.tables import MOST_COMMON


def pick_among(
    table: Table[str], allowed: Collection[str], *, modifier: int = 0, who: str, reason: str, dice: Dice
) -> str:
    """One of the table's results that are `allowed`. Any other is rolled again."""
    if not allowed:
        raise InvalidValueError(f"the table for {reason} has nothing left that {who} may take")
    return dice.until(_roll, "", allowed.__contains__, (table, modifier, who, reason))


def one_of(choices: Sequence[str], *, who: str, reason: str, dice: Dice) -> str:
    """An even choice, by a die of that many sides. A single choice takes no die."""
    return (
        choices[dice.total(1, len(choices), who=who, reason=reason, purpose="build") - 1]
        if len(choices) > 1
        else choices[0]
    )


def _roll(_: str, table: Table[str], modifier: int, who: str, reason: str, *, dice: Dice) -> str:
    return dice.pick(table, modifier={"reroll": modifier}, who=who, reason=reason, purpose="build")


def ammo_slots(packs: list[str], weapons: Sequence[Weapon], who: str, dice: Dice, rules: Ruleset) -> list[list[str]]:
    """Pool the rolled packs into slots: LAWs pair into MAWs, and "ammo" goes to the varan's own weapons in turn."""
    numbers, each = rules.random_varans, rules.varans.packs_per_slot
    slots: list[list[str]] = [[] for _ in range(len(packs) // each)]
    law, maw = numbers.single_rocket, numbers.double_rocket

    def size(pack: str) -> int:
        return rules.weapons[pack].size if pack in rules.weapons else 1

    laws = maws = 0
    for _ in range(sum(normal(pack) == normal(law) for pack in packs)):
        # A MAW cannot straddle two slots.
        pairs = laws > 0 and maws < len(slots) * (each // size(maw))
        if pairs and dice.count_at_least(1, numbers.maw_on, who=who, reason="making two LAWs a MAW", purpose="build"):
            laws, maws = laws - 1, maws + 1
        else:
            laws += 1
    refills = cycle([refill for weapon in weapons if (refill := _refill(weapon, rules))] or ["patches"])
    others = [pack for pack in packs if normal(pack) not in (normal(law), "ammo")]
    for pack in [maw] * maws + [law] * laws + others + [next(refills) for pack in packs if pack == "ammo"]:
        # Under the standard rules everything fits; a house table of large packs may leave some out.
        next((slot for slot in slots if sum(map(size, slot)) + size(pack) <= each), []).append(pack)
    return slots


def _refill(weapon: Weapon, rules: Ruleset) -> str | None:
    """The pack that reloads a weapon. A gun from outside the catalogue has none."""
    if not weapon.ammo:
        return None
    if weapon.fires:
        return f"{weapon.fires}s"
    return next((f"{key} ammo" for key, listed in rules.weapons.items() if listed.name == weapon.name), None)


class WarheadRoller:
    """Rolls warheads one by one, remembering how many of each the varan has in each form."""

    def __init__(self, who: str, fixed: Sequence[Item], dice: Dice, rules: Ruleset) -> None:
        self._who, self._dice, self._rules = who, dice, rules
        self._had: defaultdict[str, Counter[str]] = defaultdict(Counter)
        keys = {warhead.name: key for key, warhead in rules.warheads.items()}
        for item in fixed:
            if item.form and item.warhead in keys:
                self._had[item.form][keys[item.warhead]] += item.count

    def loaded(self, name: str) -> str | Gear:
        """A launcher or a pack with its warheads rolled. Anything else is returned as it is."""
        rules, form = self._rules, name.removesuffix("s")
        if form in get_args(Form):
            count = getattr(rules.varans.pack, form)
        elif (weapon := rules.weapons.get(name)) and weapon.fires and weapon.ammo:
            form, count = weapon.fires, weapon.ammo
        else:
            return name
        had, table = self._had[form], rules.tables["warhead"]
        results = set(table.rows.values())
        named = {key for key in results - {MOST_COMMON} if getattr(rules.warheads[key], form)}
        rolled = []
        for _ in range(count):
            allowed = named | (results & {MOST_COMMON}) if had else named
            key = pick_among(table, allowed, who=self._who, reason=f"a {form}'s warhead", dice=self._dice)
            rolled.append(self._most_common(had) if key == MOST_COMMON else key)
            had[rolled[-1]] += 1
        return Gear(name, rolled)

    def _most_common(self, had: Counter[str]) -> str:
        tied = [key for key, count in had.items() if count == max(had.values())]
        return one_of(tied, who=self._who, reason="the most common warhead", dice=self._dice)
