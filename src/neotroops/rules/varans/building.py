"""Building a varan."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

from neotroops.common.catalog import look_up
from neotroops.common.checks import label, number, refusal, whole
from neotroops.common.errors import Faults
from neotroops.common.names import choose, shown
from neotroops.common.value import Value, arguments_of
from neotroops.files.house_rules import rules_for
from neotroops.model.catalogue import Armor, BoostUp
from neotroops.model.entity import Entity
from neotroops.model.item import Item, is_natural
from neotroops.model.ruleset import Ruleset
from neotroops.model.sections import Armament, Role
from neotroops.model.standard import STANDARD
from neotroops.model.stats import Build, Stats
from neotroops.model.stowing import with_hands
from neotroops.rules.varans.loadout import Choice, Slot, check_loadout, has_heavy_gun, slot_items, tool_items


def build_varan(
    name: str,
    *,
    armor: str | Armor = "scout",
    armament: Armament = "light",
    boost_ups: Sequence[str | BoostUp],
    slots: Sequence[Slot] = (),
    tools: Sequence[Choice] = (),
    role: Role | None = None,
    missions: int = 0,
    weight_variation: float = 0,
    rules: Ruleset | None = None,
) -> Entity:
    """Build a varan. If the build is illegal, the error lists every fault.

    `boost_ups` has three entries, and one more for each of the `missions` survived. `slots` lists weapons and packs,
    such as "chain gun", "frag rocker", "law", "emp grenades", "patches" or "chain gun ammo". It also takes a `Gear` for
    mixed warheads, or a `Weapon`. Packs listed one after another share an ammo slot. An inner list is one ammo slot,
    and `[]` is an empty slot. `weight_variation` is a fraction, such as -0.05.
    """
    rules, faults = rules_for(rules, STANDARD), Faults()
    chosen: dict[str, Any] = {}
    with faults.at():
        label("name", name)
    with faults.at("armor"):
        chosen["armor"] = armor if isinstance(armor, Armor) else look_up("armor", armor, rules.armors)
    with faults.at("armament"):
        chosen["armament"] = choose("armament", armament, get_args(Armament))
    with faults.at("role"):
        chosen["role"] = None if role is None else choose("role", role, get_args(Role))
    with faults.at():
        most = rules.varans.weight_variation
        chosen["weight_variation"] = number("weight_variation", weight_variation, -most, most)
    with faults.at():
        chosen["missions"] = whole("missions", missions, 0, 100)
    chosen["boost_ups"] = checked_boost_ups(boost_ups, rules, faults)
    due = rules.varans.boost_ups + chosen.get("missions", 0)
    if "missions" in chosen and isinstance(boost_ups, list | tuple) and len(boost_ups) != due:
        faults.add(f"a varan has {due} boost-ups, not {len(boost_ups)}", "boost_ups")
    items = slot_items(slots, rules, faults) + tool_items(tools, rules, faults)
    armament = chosen.get("armament", "heavy")
    check_loadout(items, armament, rules.varans.armament(armament).slots, faults)
    faults.raise_any(f"varan {shown(name)}")
    return assemble(name, Build(**chosen), items, rules)


def checked_boost_ups(boost_ups: Sequence[str | BoostUp], rules: Ruleset, faults: Faults) -> list[BoostUp]:
    found: list[BoostUp] = []
    with faults.at("boost_ups"):
        if not isinstance(boost_ups, list | tuple):
            raise refusal("", "a list of names", boost_ups)
        for index, each in enumerate(boost_ups):
            with faults.at("boost_ups", index):
                found.append(each if isinstance(each, BoostUp) else look_up("boost-up", each, rules.boost_ups))
    for name, count in Counter(boost_up.name for boost_up in found).items():
        if count > rules.varans.boost_ups_alike:
            faults.add(f"at most {rules.varans.boost_ups_alike} may be alike, but {count} are {name}", "boost_ups")
    return found


def taken(own: Value, was: Value, now: Value, cls: type | None = None) -> dict[str, Any]:
    """The new values of the fields that are still as the old rules or build gave them. Others were set by hand."""
    held, before = arguments_of(own, cls), arguments_of(was, cls)
    return {key: value for key, value in arguments_of(now, cls).items() if held[key] == before[key]}


def rebuilt(varan: Entity, build: Build, items: Sequence[Item], rules: Ruleset) -> Entity:
    """A fresh varan with another build or other items. What was set by hand stays."""
    assert varan.build is not None
    was, now = assemble(varan.name, varan.build, varan.items, rules), assemble(varan.name, build, items, rules)
    stats = arguments_of(varan, Stats) | taken(varan, was, now, Stats)
    stats["items"] = now.items
    return Entity(**stats, build=now.build, house_rules=now.house_rules)


def assemble(name: str, build: Build, items: Sequence[Item], rules: Ruleset) -> Entity:
    """A fresh varan from checked choices. Its natural weapons go last, in place of any among the items."""
    numbers, armament = rules.varans, rules.varans.armament(build.armament)

    def boost(attribute: str) -> Any:
        return sum([getattr(boost_up, attribute) for boost_up in build.boost_ups])

    load = numbers.load_levels[min(armament.load + build.armor.load, len(numbers.load_levels) - 1)]
    agility = load.agility + (numbers.heavy_gun_agility if has_heavy_gun(items) else 0) + boost("agility")
    sensors = numbers.sensors + boost("sensors")
    hit_points, armor = max(1, numbers.hit_points + boost("hit_points")), build.armor
    if boost("save") or boost("armor_points"):
        armor = armor.updated(save=armor.save + boost("save"), points=max(0, armor.points + boost("armor_points")))
    weight = numbers.weight + armament.weight + numbers.weight_per_point * (hit_points + armor.points)
    naked = numbers.naked_weight + numbers.weight_per_point * hit_points
    if build.weight_variation:
        weight, naked = (round(each * (1 + build.weight_variation), 1) for each in (weight, naked))
    carried = [item for item in items if not is_natural(item)]
    return Entity(
        name,
        max_hit_points=hit_points,
        armor=armor,
        kind="varan",
        agility=agility,
        melee=agility + boost("melee") if boost("melee") else None,
        sensors=sensors,
        ranged=sensors + boost("ranged") if boost("ranged") else None,
        thrown=sensors + boost("thrown") if boost("thrown") else None,
        attacks=boost("attacks"),
        move=max(0, load.move + boost("move")),
        run=numbers.run,
        jump=max(0, load.jump + boost("jump")),
        weight=weight,
        lift=max(0, numbers.lift + boost("lift")),
        cloak=True,
        infrared=True,
        items=with_hands([*carried, Item("weapon", rules.weapons[numbers.natural_weapon])], rules.weapons.values()),
        origin="house" if rules.house_rules is None else "user",
        build=build.updated(naked_weight=naked),
        house_rules=rules.house_rules,
    )
