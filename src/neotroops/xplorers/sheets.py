"""What goes on a unit's sheet."""

from collections.abc import Iterator

from neotroops.common.names import counted
from neotroops.common.sheet import Sheet, contents, signed, those_true
from neotroops.files.house_rules import rules_for
from neotroops.xplorers.ruleset import STANDARD, Ruleset
from neotroops.xplorers.terrain import spot_of
from neotroops.xplorers.unit import Unit
from neotroops.xplorers.weapon import Weapon, scales_above


@contents.register(Unit)
def _unit(unit: Unit, rules: Ruleset | None) -> Sheet:
    # The defaults of house rules are not known without them.
    base = None if rules is None and unit.ruleset else rules_for(rules, STANDARD).base
    speed = base.speed if unit.speed is None and base else unit.speed
    numbers = {
        "AC": str(unit.armor_class),
        "Attack": signed(unit.attack_bonus),
        "Physique": str(unit.physique),
        "Agility": str(unit.agility),
        "Intelligence": str(unit.intelligence),
        "Save": str(unit.save_number or (base.save_number if base else "")),
        "Speed": "" if speed is None else f"{speed:.13g}",
    }
    weapons = [["Weapon", "Damage", "Scale", "Range", "Traits"], *(_weapon(weapon, unit) for weapon in unit.weapons)]
    return Sheet(unit.name, list(_facts(unit)), [[list(numbers), list(numbers.values())], weapons])


def _facts(unit: Unit) -> Iterator[tuple[str, list[str]]]:
    seats = [counted(unit.seats, "seat")] if unit.seats else []
    traits = those_true(hands=unit.hands and unit.scale != "personal", cybernetic_ports=unit.ports)
    yield "Kind", [*([unit.chassis] if unit.chassis else []), f"{unit.scale} scale", *traits, *seats]
    yield "Rules", [unit.ruleset] if unit.ruleset else []
    suit = [f"suit {unit.suit_hit_points}/{unit.max_suit_hit_points}"] if unit.max_suit_hit_points else []
    yield "Hit points", [f"{unit.hit_points}/{unit.max_hit_points}", *suit]
    yield "Systems", [f"{name} ({counted(points, 'point')})" for name, points in unit.systems.items()]
    yield "Other form", [form.chassis or form.scale] if (form := unit.other_form) else []
    shut_down = those_true(repair_systems_shut_down=unit.condition.repair_shut_down)
    yield "State", ["in action" if unit.in_action else "out of action", *shut_down]
    yield "Place", [*([str(spot_of(unit))] if unit.at else []), *([f"aboard {unit.aboard}"] if unit.aboard else [])]


def _weapon(weapon: Weapon, unit: Unit) -> list[str]:
    scale = ("anti-" if scales_above(weapon, unit.scale) > 0 else "") + (weapon.scale or unit.scale)
    reach = "close combat" if weapon.close_combat else "" if weapon.range is None else f"{weapon.range:.13g} m"
    traits = those_true(twin_linked=weapon.twin_linked, handheld=weapon.handheld)
    return [weapon.name, f"{weapon.damage} {weapon.kind}", scale, reach, ", ".join(traits)]
