"""A random varan's packs and warheads."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import cycle
from typing import get_args

from neotroops.chance.dice import Dice
from neotroops.chance.table import Table
from neotroops.common.errors import InvalidValueError
from neotroops.common.names import normal
from neotroops.model.catalogue import Form, Weapon
from neotroops.model.item import Gear, Item
from neotroops.model.ruleset import Ruleset

_MOST_COMMON = "most common"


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
        if pairs and dice.count_at_least(1, numbers.maw_on, who=who, reason="making two LAWs a MAW"):
            laws, maws = laws - 1, maws + 1
        else:
            laws += 1
    keys = {weapon.name: key for key, weapon in rules.weapons.items()}
    users = [weapon for weapon in weapons if weapon.ammo and weapon.name in keys]
    refills = cycle([f"{it.fires}s" if it.fires else f"{keys[it.name]} ammo" for it in users] or ["patches"])
    others = [pack for pack in packs if normal(pack) not in (normal(law), "ammo")]
    for pack in [maw] * maws + [law] * laws + others + [next(refills) for pack in packs if pack == "ammo"]:
        # Under the standard rules everything fits; a house table of large packs may leave some out.
        next((slot for slot in slots if sum(map(size, slot)) + size(pack) <= each), []).append(pack)
    return slots


def _reroll(_: str | None, table: Table[str], who: str, reason: str, *, dice: Dice) -> str | None:
    return dice.pick(table, who=who, reason=reason)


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
        return Gear(name, [self._warhead(form) for _ in range(count)])

    def _warhead(self, form: str) -> str:
        rules, had, table = self._rules, self._had[form], self._rules.tables["warhead"]
        allowed = {
            key for key in table.rows.values() if (getattr(rules.warheads[key], form) if key != _MOST_COMMON else had)
        }
        if not allowed:
            raise InvalidValueError(f"the table warhead has no {form}")
        key = self._dice.until(_reroll, None, allowed.__contains__, (table, self._who, f"a {form}'s warhead"))
        assert key is not None
        if key == _MOST_COMMON:
            tied = [key for key, count in had.items() if count == max(had.values())]
            key = tied[self._dice.total(1, len(tied), who=self._who, reason="the tie") - 1] if tied[1:] else tied[0]
        had[key] += 1
        return key
