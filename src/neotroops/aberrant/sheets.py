"""What goes on the sheets of characters and units."""

from collections.abc import Iterator
from itertools import groupby

from neotroops.aberrant.attacks import base_damage, weapon_pool
from neotroops.aberrant.character import ABILITIES, Character, mega_dots
from neotroops.aberrant.defences import defence, maneuvers
from neotroops.aberrant.health import armor_levels, soak, wound_penalty, wound_track
from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.aberrant.traits import ATTRIBUTES, DAMAGE_TYPES, Weapon
from neotroops.aberrant.units import TENTHS, Unit
from neotroops.common.names import counted, normal
from neotroops.common.sheet import Sheet, contents, signed, those_true
from neotroops.files.house_rules import rules_for


@contents.register(Character)
def _character(character: Character, rules: Ruleset | None) -> Sheet:
    rules = rules_for(rules, STANDARD)
    attributes = [
        ["", *(name[:3].title() for name in ATTRIBUTES)],
        ["Dots", *(str(character.attribute(name)) for name in ATTRIBUTES)],
    ]
    if any(mega := [mega_dots(character, name) for name in ATTRIBUTES]):
        attributes.append(["Mega", *(str(dots or "") for dots in mega)])
    weapons = [_weapon(character, weapon, rules) for weapon in character.weapons]
    header = ["Weapon", "Roll", "Pool", "Damage", "Traits"]
    return Sheet(character.name, list(_facts(character, rules)), [attributes, [header, *weapons]])


def _facts(character: Character, rules: Ruleset) -> Iterator[tuple[str, list[str]]]:
    condition, armor = character.condition, character.armor
    kind = "nova" if character.is_nova else "psion" if character.psi else "baseline"
    numbers = ("quantum", "psi", "willpower", "size", "action_reduction")
    stated = [f"{name.replace('_', ' ')} {getattr(character, name)}" for name in numbers if getattr(character, name)]
    pain = {name: getattr(character, name) for name in ("high_pain_tolerance", "low_pain_tolerance", "pain_editor")}
    yield "Kind", [kind, *stated, f"moves {character.movement:.13g} m", *those_true(**pain)]
    yield "Health", [f"{max(0, character.health_levels - character.damage)}/{character.health_levels} levels"]
    bands = [f"{signed(-penalty)} x{len(list(band))}" for penalty, band in groupby(wound_track(character, rules=rules))]
    yield "Track", [*bands, f"incapacitated x{character.incapacitated_levels}", f"dying x{character.dying_levels}"]
    penalty = wound_penalty(character, rules=rules) if character.in_action else 0
    taken = [f"{counted(condition.actions, 'action')} taken"] if condition.actions else []
    yield "State", [character.state, *([f"wound penalty -{penalty}"] if penalty else []), *taken]
    yield "Damage", [f"{getattr(condition, kind)} {kind}" for kind in DAMAGE_TYPES if getattr(condition, kind)]
    if armor:
        levels = armor_levels(armor, rules)
        yield "Armor", [armor.name, *([f"{max(0, levels - condition.armor_damage)}/{levels} levels"] if levels else [])]
    yield "Soak", [f"{soak(character, kind, rules=rules)} {kind}" for kind in DAMAGE_TYPES]
    yield "Defence", [f"{name} {defence(character, name, rules=rules)}" for name in maneuvers(character)]
    abilities = (*ABILITIES, *character.other_abilities)
    yield "Abilities", [f"{name} {character.ability(name)}" for name in abilities if character.ability(name)]
    yield "Powers", [f"{power.name} {power.rating} ({power.attribute})" for power in character.powers]
    yield "Qualities", [_quality(character, name) for name in character.qualities]


def _quality(character: Character, name: str) -> str:
    applies = normal(name) in character.condition.qualities
    return f"{name} ({character.qualities[name]}{'; applies' if applies else ''})"


def _weapon(character: Character, weapon: Weapon, rules: Ruleset) -> list[str]:
    damage, adds = base_damage(character, weapon, rules)
    return [
        weapon.name,
        f"{weapon.attribute} + {weapon.ability}",
        str(weapon_pool(character, weapon, rules)),
        f"{damage}{f' [{adds}]' if adds else ''} {weapon.damage_type}",
        ", ".join(those_true(heavy=weapon.heavy, **{f"size {signed(weapon.size_bonus)}": weapon.size_bonus})),
    ]


@contents.register(Unit)
def _unit(unit: Unit, rules: Ruleset | None) -> Sheet:
    rules_for(rules, STANDARD)
    facts: list[tuple[str, list[str]]] = [
        ("Kind", ["unit", f"size {unit.size}", f"tech level {unit.tech_level}"]),
        ("Rules", [unit.ruleset] if unit.ruleset else []),
        ("Side", [unit.side]),
        ("Strength", [f"{TENTHS - unit.condition.losses}/{TENTHS} tenths"]),
        ("State", [unit.state]),
    ]
    names = ("combat_skill", "coordination", "firepower", "mobility", "endurance", "support", "power", "morale")
    header = [name.replace("_", " ").capitalize() for name in names]
    return Sheet(unit.name, facts, [[header, [f"{getattr(unit, name):.13g}" for name in names]]])
