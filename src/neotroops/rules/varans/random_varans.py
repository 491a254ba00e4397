"""The random varan."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, get_args

from neotroops.chance.dice import Dice
from neotroops.common.catalog import look_up
from neotroops.common.checks import instance, label, whole
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import choose, normal
from neotroops.files.house_rules import rules_for
from neotroops.model.catalogue import Armor, BoostUp, Weapon
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Armament, Role
from neotroops.model.standard import STANDARD
from neotroops.rules.varans.building import build_varan, checked_boost_ups
from neotroops.rules.varans.loadout import ARMS, Choice, Slot, check_loadout, slot_items, slots_used, tool_items
from neotroops.rules.varans.random_packs import WarheadRoller, ammo_slots, one_of, pick_among


def random_varan(
    name: str = "Varan",
    *,
    role: Role | None = None,
    armor: str | Armor | None = None,
    boost_ups: Sequence[str | BoostUp] = (),
    armament: Armament | None = None,
    melee_weapon: str | None = None,
    heavy_weapons: int | None = None,
    slots: Sequence[Slot] = (),
    tools: Sequence[Choice] = (),
    dice: Dice,
    rules: Ruleset | None = None,
) -> Entity:
    """Roll a varan by the game's steps. Pass an argument to choose that step yourself.

    `boost_ups`, `slots` and `tools` may be incomplete, and the rest is then rolled. `melee_weapon` may be "none", and
    `heavy_weapons` is the number of them to roll. If your choices need heavy armament, the varan gets it without a
    roll. Choices that do not fit together raise an error before any die is rolled.

    Dice, in order: role; armor; boost-ups; armament; melee weapon; heavy weapons; each free slot, with its sub-choice
    or packs; tools; LAWs into MAWs; warheads.
    """
    rules, dice = rules_for(rules, STANDARD), instance("dice", dice, Dice)
    draft = _Draft(name, slots, tools, rules, dice)
    role, armament, boosts = draft.check(role, armor, boost_ups, armament, melee_weapon, heavy_weapons)
    numbers = rules.random_varans
    if role is None:
        role = draft.roll("role")
        if role == "reroll":
            role = draft.roll_other_than("role", ("reroll",), numbers.role_reroll)
    if armor is None:
        armor = draft.roll("armor", getattr(numbers.armor, role), role)
    while len(boosts) < rules.varans.boost_ups:
        alike = Counter(boost_up.name for boost_up in boosts)
        full = tuple(key for key, each in rules.boost_ups.items() if alike[each.name] >= rules.varans.boost_ups_alike)
        boosts.append(rules.boost_ups[draft.roll_other_than(f"{role}_boost_up", full)])
    if armament is None:
        armament = draft.roll("armament", getattr(numbers.armament, role), role)
    draft.room += rules.varans.armament(armament).slots
    if melee_weapon is None:
        rolled = draft.roll("melee_weapon", getattr(numbers.melee_weapon, role), role)
        if rolled != "none":
            draft.add(rolled, keeping=(heavy_weapons or 0) * draft.heavy_size + draft.reserved(rolled))
    draft.add_heavy_weapons(role, armament, heavy_weapons)
    draft.fill_slots(role)
    draft.fill_tools()
    slots = draft.finished_slots()
    return build_varan(
        name, armor=armor, armament=armament, boost_ups=boosts, slots=slots, tools=draft.tools, role=role, rules=rules
    )


class _Draft:
    """The loadout of one call as it grows."""

    def __init__(self, name: str, slots: Sequence[Slot], tools: Sequence[Choice], rules: Ruleset, dice: Dice) -> None:
        self.name, self.rules, self.dice, self.faults = name, rules, dice, Faults()
        self.fixed = slot_items(slots, rules, self.faults) + tool_items(tools, rules, self.faults)
        self.fixed_slots = list(slots) if isinstance(slots, list | tuple) else []
        self.tools = list(tools) if isinstance(tools, list | tuple) else []
        self.weapons = [item.weapon for item in self.fixed if item.kind == "weapon" and item.weapon]
        self.rolled: list[str] = []
        self.packs: list[str] = []
        # Empty slots at the end are left for the dice to fill.
        while self.fixed_slots[-1:] in ([[]], [()]):
            self.fixed_slots.pop()
        self.room = -slots_used(self.fixed)
        self.heavy_guns = list(dict.fromkeys(rules.tables["heavy_gun"].rows.values()))
        self.heavy_size = max(rules.weapons[key].size for key in self.heavy_guns)

    def check(
        self, role: Any, armor: Any, boost_ups: Any, armament: Any, melee_weapon: str | None, heavy_weapons: int | None
    ) -> tuple[Any, Any, list[BoostUp]]:
        """Refuse bad choices before any dice, and place a fixed melee weapon."""
        rules, faults = self.rules, self.faults
        with faults.at():
            label("name", self.name)
        with faults.at("role"):
            role = None if role is None else choose("role", role, get_args(Role))
        with faults.at("armor"):
            if armor is not None and not isinstance(armor, Armor):
                look_up("armor", armor, rules.armors)
        boosts = checked_boost_ups(boost_ups, rules, faults)
        if len(boosts) > rules.varans.boost_ups:
            faults.add(f"a varan has {rules.varans.boost_ups} boost-ups, not {len(boosts)}", "boost_ups")
        with faults.at("melee_weapon"):
            if melee_weapon is not None:
                melee = [key for key, each in rules.weapons.items() if each.melee and each.mount in ("slot", "tool")]
                key = choose("melee weapon", melee_weapon, ["none", *melee])
                if not (key == "none" or self.carries(key) or self.add(key, keeping=-rules.varans.heavy.slots)):
                    raise InvalidValueError(f"the {key} does not fit beside the other choices")
        needed = -self.room
        with faults.at():
            if heavy_weapons is not None:
                spare = sum(not self.carries(key) for key in self.heavy_guns)
                needed += whole("heavy_weapons", heavy_weapons, 0, spare) * self.heavy_size
        with faults.at("armament"):
            if armament is not None or needed > rules.varans.light.slots:
                armament = choose("armament", "heavy" if armament is None else armament, get_args(Armament))
                if needed > (slots := rules.varans.armament(armament).slots):
                    raise InvalidValueError(f"{armament} armament has {slots} slots, but these choices fill {needed}")
        check_loadout(self.fixed, "heavy", slots_used(self.fixed), faults)
        faults.raise_any("random varan")
        return role, armament, boosts

    def roll(self, table: str, modifier: int = 0, why: str = "") -> Any:
        return self.dice.pick(
            self.rules.tables[table], modifier={why: modifier}, who=self.name, reason=normal(table), purpose="build"
        )

    def roll_other_than(self, table: str, barred: Collection[str], modifier: int = 0) -> Any:
        rows = self.rules.tables[table]
        allowed = [result for result in rows.rows.values() if result not in barred]
        return pick_among(rows, allowed, modifier=modifier, who=self.name, reason=normal(table), dice=self.dice)

    def carries(self, key: str) -> bool:
        weapon = self.rules.weapons[key]
        return [each.name for each in self.weapons].count(weapon.name) > weapon.paired

    def missing_warheads(self, *more: Weapon) -> list[str]:
        """The packs that the varan lacks for launchers that hold no warheads themselves, with `more` weapons too."""
        stocked = {*self.packs, *(f"{item.form}s" for item in self.fixed if item.form and not item.loaded)}
        needed = dict.fromkeys(f"{it.fires}s" for it in (*self.weapons, *more) if it.fires and not it.ammo)
        return [pack for pack in needed if pack not in stocked]

    def reserved(self, key: str) -> int:
        """The slots that must stay free for warheads if the varan takes this weapon."""
        return int(not self.packs and bool(self.missing_warheads(self.rules.weapons[key])))

    def add(self, key: str, keeping: int = 0) -> bool:
        """Take a weapon if it is no duplicate, and fits while `keeping` some slots free."""
        weapon = self.rules.weapons[key]
        on_arm = weapon.mount == "tool"
        if self.carries(key) or (len(self.tools) >= len(ARMS) if on_arm else weapon.size > self.room - keeping):
            return False
        self.weapons.append(weapon)
        (self.tools if on_arm else self.rolled).append(key)
        self.room -= 0 if on_arm else weapon.size
        return True

    def add_heavy_weapons(self, role: Role, armament: Armament, count: int | None) -> None:
        rolled = count is None
        if count is None:
            numbers = self.rules.random_varans
            count = self.dice.count_at_least(
                getattr(numbers.heavy_weapons_tested, armament),
                numbers.heavy_weapons_target,
                modifier={role: getattr(numbers.heavy_weapons, role)},
                who=self.name,
                reason="heavy weapons",
                purpose="build",
            )
            # The Fusion Lance counts as one of them, and so does a heavy gun that the caller fixed.
            count -= sum(weapon.heavy for weapon in self.weapons)
        for _ in range(count):
            room = {key: self.room - rolled * self.reserved(key) for key in self.heavy_guns}
            barred = [key for key in room if self.carries(key) or self.rules.weapons[key].size > room[key]]
            if len(barred) < len(self.heavy_guns):
                self.add(self.roll_other_than("heavy_gun", barred))

    def fill_slots(self, role: Role) -> None:
        """Roll for each free slot. Warheads that a launcher lacks then replace the last packs."""
        each = self.rules.varans.packs_per_slot
        while self.room > 0:
            key = one_of(self.roll(f"{role}_slot").split("/"), who=self.name, reason="which of them", dice=self.dice)
            weapon = key in self.rules.weapons and self.rules.weapons[key].mount == "slot"
            if not (weapon and self.add(key, keeping=self.reserved(key))):
                self.room -= 1
                self.packs += [self.roll("pack") for _ in range(each)] if weapon or key == "ammo slot" else [key] * each
        for index in reversed(range(len(self.packs))):
            if missing := self.missing_warheads():
                self.packs[index] = missing[0]

    def fill_tools(self) -> None:
        spare, listed = self.rules.random_varans.spare_tool, self.rules.tables["tool"].rows.values()
        useless = [key for key in (*listed, spare) if self.cannot_fire(key)]
        while len(self.tools) < len(ARMS):
            if not (self.add(self.roll_other_than("tool", useless)) or (spare not in useless and self.add(spare))):
                self.add(self.roll_other_than("tool", [*useless, *filter(self.carries, listed)]))

    def cannot_fire(self, key: str) -> bool:
        weapon = self.rules.weapons[key]
        return not weapon.ammo and f"{weapon.fires}s" in self.missing_warheads(weapon)

    def finished_slots(self) -> list[Slot]:
        warheads = WarheadRoller(self.name, self.fixed, self.dice, self.rules)
        pooled = ammo_slots(self.packs, self.weapons, self.name, self.dice, self.rules)
        weapons = [warheads.loaded(key) for key in self.rolled]
        return [*self.fixed_slots, *weapons, *([warheads.loaded(pack) for pack in slot] for slot in pooled)]
