"""Suits, vehicles and mecha, from a chassis, a pilot, systems and weapons."""

from collections.abc import Iterator, Mapping, Sequence

from neotroops.common.catalog import look_up
from neotroops.common.checks import instance, label, refusal, several
from neotroops.common.errors import Faults, InvalidValueError
from neotroops.common.names import choose, counted, normal, shown
from neotroops.common.value import unchecked_copy
from neotroops.files.house_rules import rules_for
from neotroops.xplorers.parts import Chassis, System
from neotroops.xplorers.ruleset import STANDARD, Ruleset
from neotroops.xplorers.unit import Condition, Form, Unit
from neotroops.xplorers.weapon import SCALES, Weapon, armament_faults, read_dice

# Each system with the points spent on it, under its key in the rules.
Fitted = dict[str, tuple[System, int]]

_HABITATS = {"land": None, "aquatic": "underwater", "aerial": "air"}


def build(
    chassis: str,
    *,
    name: str | None = None,
    pilot: Unit | None = None,
    systems: Mapping[str, int | None] | Sequence[str] = (),
    weapons: Sequence[Weapon] = (),
    other_form: str | Unit | None = None,
    animal: str | None = None,
    rules: Ruleset | None = None,
) -> Unit:
    """Build a suit with its wearer, a vehicle or a mecha. An illegal build raises an error that lists every fault.

    `pilot` is the wearer or pilot, by default a person with attributes of 10. `systems` maps each system to the points
    spent on it. A value of None, or a list of names, pays the minimum cost. With Transformation Gear, `other_form` is a
    chassis of the same size or a starship, by default the matching vehicle or mecha. With Animal Form, `animal` is
    "land" (the default), "aquatic" or "aerial".
    """
    rules = rules_for(rules, STANDARD, *[(u.name, u.ruleset) for u in (pilot, other_form) if isinstance(u, Unit)])
    body = look_up("chassis", chassis, rules.chassis)
    faults = Faults()
    crew = Unit("Pilot", max_hit_points=rules.base.pilot_hit_points)
    mounted: tuple[Weapon, ...] = ()
    second: Chassis | Unit | None = None
    with faults.at():
        name = None if name is None else label("name", name)
    with faults.at("pilot"):
        crew = crew if pilot is None else _checked_pilot(pilot)
    fitted = _fit(systems, body, rules, faults)
    with faults.at("other_form"):
        second = _second_body(other_form, body, fitted, rules)
    with faults.at("animal"):
        _check_animal(animal, fitted)
    forms = [_form(each, crew, fitted) for each in (body, second) if each is not None]
    with faults.at("weapons"):
        mounted = several("", weapons, Weapon)
    armament = _armament(mounted, body, crew, fitted, forms)
    smallest = min([form.scale for form in forms], key=SCALES.index)
    for fault in (*_mount_faults(mounted, body, forms), *armament_faults(armament, smallest)):
        faults.add(fault, "weapons")
    faults.raise_any(body.name)
    if name is None:
        name = crew.name if pilot is not None and body.kind == "armor" else body.name.title()
    return _assembled(name, choose("chassis", chassis, rules.chassis), crew, fitted, armament, forms, rules)


def _checked_pilot(pilot: Unit) -> Unit:
    if instance("", pilot, Unit).scale != "personal" or pilot.chassis is not None or pilot.max_suit_hit_points:
        raise InvalidValueError(f"must be a person, in no suit or machine, and {pilot.name} is not")
    if not pilot.in_action:
        raise InvalidValueError(f"must be in action, and {pilot.name} is not")
    return pilot


def _fit(wanted: object, body: Chassis, rules: Ruleset, faults: Faults) -> Fitted:
    if isinstance(wanted, Mapping):
        requests = list(wanted.items())
    elif isinstance(wanted, list | tuple):
        requests = [(name, None) for name in wanted]
    else:
        faults += refusal("systems", "a list of names, or a dict of names and points", wanted).faults
        return {}
    fitted: Fitted = {}
    for name, points in requests:
        with faults.at("systems"):
            key = choose("system", name, rules.systems)
            system = rules.systems[key]
            costs = system.costs(body.kind)
            if key in fitted:
                faults.add("may be taken only once", "systems", key)
            if body.kind not in system.fits:
                faults.add(f"fits {' or '.join(system.fits) or 'nothing'}, not {body.kind}", "systems", key)
            if points is not None and (type(points) is not int or points not in costs):
                allowed = f"{costs[0]} to {costs[-1]} points" if len(costs) > 1 else counted(costs[0], "point")
                faults.add(f"takes {allowed}, not {shown(points)}", "systems", key)
                points = None
            fitted[key] = system, points or costs[0]
    spent = sum(points for _, points in fitted.values())
    if spent > body.system_points:
        faults.add(f"cost {counted(spent, 'point')}, but the chassis has {body.system_points}", "systems")
    return fitted


def _crosses(fitted: Fitted, terrain: str) -> bool:
    return any(terrain in map(normal, system.crosses) for system, _ in fitted.values())


def _second_body(wanted: object, body: Chassis, fitted: Fitted, rules: Ruleset) -> Chassis | Unit | None:
    if not any(system.transforms for system, _ in fitted.values()):
        if wanted is not None:
            raise InvalidValueError("needs transformation gear")
        return None
    kinds = ("vehicle", "starship") if body.humanoid else ("mecha",)
    matching = [key for key, each in rules.chassis.items() if each.kind in kinds and each.size == body.size]
    # Equal rules may list their chassis in different orders.
    matching.sort(key=lambda key: (key not in STANDARD.chassis, normal(key)))
    second: Chassis | Unit
    if isinstance(wanted, Unit):
        if wanted.scale != "starship" or not body.humanoid:
            raise InvalidValueError("can be a Unit only to give a suit or a mecha a starship form; name a chassis")
        second, flies = wanted, True
    else:
        if wanted is None and not matching:
            raise InvalidValueError(f"the rules have no {kinds[0]} of size {body.size} to transform into")
        key = matching[0] if wanted is None else choose("chassis", wanted, rules.chassis)
        if key not in matching:
            raise InvalidValueError(f"must be a {' or '.join(kinds)} of the same size, {body.size}, not {key!r}")
        second = unchecked_copy(rules.chassis[key], name=key)
        flies = second.flies or second.kind == "starship"
    if flies and not _crosses(fitted, "air"):
        raise InvalidValueError(f"{second.name} flies, so the unit needs a flight booster")
    return second


def _check_animal(animal: object, fitted: Fitted) -> None:
    if animal is None:
        return
    habitat = choose("animal", animal, _HABITATS)
    if not any(system.bite for system, _ in fitted.values()):
        raise InvalidValueError("needs animal form")
    if (terrain := _HABITATS[habitat]) and not _crosses(fitted, terrain):
        needed = "a flight booster" if habitat == "aerial" else "an aquatic system"
        raise InvalidValueError(f"an {habitat} animal needs {needed}")


def _form(body: Chassis | Unit, pilot: Unit, fitted: Fitted) -> Form:
    physique = body.physique + sum(system.physique for system, _ in fitted.values())
    agility = body.agility + sum(system.agility for system, _ in fitted.values())
    armor = sum(system.armor_per_point * points for system, points in fitted.values())
    if isinstance(body, Unit):
        return Form(body.scale, armor + body.armor, max(1, physique), max(1, agility), None, body.speed, False)
    if body.humanoid:
        ported = body.port_bonus if pilot.ports else 0
        physique, agility = physique + pilot.physique + ported, agility + pilot.agility + ported
    pawed = body.kind == "mecha" and any(system.bite for system, _ in fitted.values())
    speed = pilot.speed if body.speed is None else body.speed
    hands = body.humanoid and not pawed
    return Form(body.scale, armor + body.armor_class, max(1, physique), max(1, agility), body.name, speed, hands)


def _armament(
    weapons: tuple[Weapon, ...], body: Chassis, pilot: Unit, fitted: Fitted, forms: list[Form]
) -> tuple[Weapon, ...]:
    if body.kind == "armor" and body.arm_mounts is None:
        weapons = (*pilot.weapons, *weapons)
    for bite in [read_dice(system.bite) for system, _ in fitted.values() if system.bite]:
        weapons += (Weapon("bite", str(bite._replace(bonus=bite.bonus + body.size)), close_combat=True),)
    if forms[-1].scale == body.scale:
        return weapons
    # Turning into a starship does not turn a cannon into a starship's gun.
    return tuple(weapon.updated(scale=weapon.scale or body.scale) for weapon in weapons)


def _mount_faults(weapons: tuple[Weapon, ...], body: Chassis, forms: list[Form]) -> Iterator[str]:
    if body.arm_mounts is not None and len(weapons) > body.arm_mounts:
        yield f"there are {len(weapons)}, but the chassis mounts {body.arm_mounts}, one on each arm"
    spent, budget = sum(weapon.cost for weapon in weapons), (body.weapon_points or 0) + body.arm_weapon_points
    if body.weapon_points is not None and spent > budget:
        yield f"cost {counted(spent, 'point')}, but the chassis has {budget}"
    for weapon in weapons:
        scale = weapon.scale or body.scale
        if body.arm_mounts is not None and not (scale == "vehicle" or (scale == "personal" and weapon.twin_linked)):
            yield f"{weapon.name} must be an anti-vehicle weapon or a twin-linked personal one to go on an arm"
        if weapon.handheld and not any(form.hands for form in forms):
            yield f"{weapon.name} is handheld, and the unit has no hands"


def _assembled(
    name: str, key: str, pilot: Unit, fitted: Fitted, weapons: tuple[Weapon, ...], forms: list[Form], rules: Ruleset
) -> Unit:
    body, form, suit = rules.chassis[key], forms[0], rules.chassis[key].kind == "armor"
    hit_points = body.hit_points
    for system, points in fitted.values():
        for_mecha = system.mecha_hit_points_per_point if body.kind == "mecha" else None
        hit_points += points * (system.hit_points_per_point if for_mecha is None else for_mecha)
    return Unit(
        name,
        max_hit_points=pilot.max_hit_points if suit else hit_points,
        max_suit_hit_points=hit_points if suit else 0,
        condition=Condition(damage=pilot.condition.damage if suit else 0),
        scale=form.scale,
        armor_class=form.armor,
        physique=form.physique,
        agility=form.agility,
        speed=form.speed,
        hands=form.hands,
        intelligence=pilot.intelligence,
        attack_bonus=pilot.attack_bonus,
        save_number=pilot.save_number,
        ports=pilot.ports,
        weapons=weapons,
        chassis=key,
        systems={system: points for system, (_, points) in fitted.items()},
        stealth=sum(system.stealth.armor_class for system, _ in fitted.values() if system.stealth),
        seats=sum(system.seats_per_point * points * body.size for system, points in fitted.values()),
        other_form=forms[1] if len(forms) > 1 else None,
        ruleset=None if rules == STANDARD else rules.name,
        attributes=None if rules.attributes == STANDARD.attributes else rules.attributes,
        at=pilot.at,
        altitude=pilot.altitude,
        aboard=pilot.aboard,
    )
