"""One phase of a fight: everybody's orders, and then their moves, attacks, repairs and scans."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from neotroops.chance import Dice
from neotroops.common.checks import instance
from neotroops.common.value import unchecked_copy
from neotroops.xplorers.attacks import AttackPlan, strike
from neotroops.xplorers.damage import note_loss, repair, repair_system, wounded
from neotroops.xplorers.moving import movement, teleport, transform
from neotroops.xplorers.orders import Intent, Order, Situation, Tactics, intent_of, obstacle
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.sighting import is_found, known_to, scanned, suspected
from neotroops.xplorers.terrain import Area, Spot, can_be, medium, spot_of, surface
from neotroops.xplorers.timing import acts, hindrance
from neotroops.xplorers.unit import Unit, systems_of

Units = tuple[Unit, ...]


class Setting(NamedTuple):
    """What stays the same through a fight: each unit's name and side, each side's tactics, the ground and the rules."""

    names: tuple[str, ...]
    sides: tuple[str, ...]
    tactics: tuple[tuple[str, Tactics], ...]
    terrain: tuple[Area, ...]
    rules: Ruleset


class _Step(NamedTuple):
    """One thing that a unit does, perhaps to an `other`. Units are numbered across all sides.

    `spot` is where a move ends. `before` is a teleporting unit, or its target, as the phase found it.
    """

    does: Callable[..., Units]
    actor: int
    other: int = 0
    plan: AttackPlan | None = None
    spot: Spot | None = None
    before: Unit | None = None


def run_phase(units: Units, phase: int, setting: Setting, *, dice: Dice) -> Units:
    """Everything is decided before any of it happens."""
    steps = [step for side, decide in setting.tactics for step in _steps(side, decide, units, phase, setting)]
    steps.sort(key=lambda step: _STAGES[step.does])
    dice.note("Phase {phase}", kind="phase", phase=phase)
    return dice.repeat(_take_step, (0, units), len(steps), (tuple(steps), setting))[1]


def _situations(
    side: str, units: Units, phase: int, setting: Setting
) -> Iterator[tuple[Situation, list[int], list[int]]]:
    """What each unit of a side with something to decide sees, and the numbers of its allies and enemies."""
    names, terrain, rules = setting.names, setting.terrain, setting.rules
    standing = [number for number, unit in enumerate(units) if unit.in_action]
    friends = [number for number in standing if setting.sides[number] == side]
    foes = [number for number in standing if setting.sides[number] != side and units[number].aboard is None]
    allies, hidden = tuple([units[number] for number in friends]), []
    if placed := units[0].at is not None:
        hidden = [number for number in foes if not is_found(units[number], side, allies, terrain, rules)]
        foes = [number for number in foes if number not in hidden]
    enemies, near = tuple([units[number] for number in foes]), suspected([units[number] for number in hidden], rules)
    called = tuple([names[number] for number in friends]), tuple([names[number] for number in foes])
    for place, unit in enumerate(allies):
        move = movement(unit, phase=phase, rules=rules) if placed else 0
        if move or acts(unit.scale, phase, rules):
            ready = tuple([weapon for weapon in unit.weapons if not hindrance(unit, weapon, phase, False, rules)])
            seen = Situation(unit, side, place, phase, ready, allies, enemies, rules, *called, terrain, near, move)
            yield seen, friends, foes


def _steps(side: str, decide: Tactics, units: Units, phase: int, setting: Setting) -> Iterator[_Step]:
    # A mob is many equal units doing the same thing.
    intents: dict[tuple[Unit, Order], Intent] = {}
    for situation, friends, foes in _situations(side, units, phase, setting):
        unit, actor, order = situation.unit, friends[situation.place], decide(situation)
        if unit.systems and acts(unit.scale, phase, setting.rules):
            if repair_system(unit, setting.rules):
                yield _Step(_repair, actor)
            if unit.at is not None and any(system.sensor_range for system in systems_of(unit, setting.rules)):
                yield _Step(_scan, actor)
        if order is None:
            continue
        if (unit, instance("the result of tactics", order, Order)) not in intents:
            intents[unit, order] = intent_of(order, situation)
        intent, teleports = intents[unit, order], order.by == "teleport"
        if intent.ends is not None:
            does = _teleport if teleports else _jump if order.by else _move
            yield _Step(does, actor, spot=intent.ends, before=unit if teleports else None)
        if intent.carrier is not None:
            yield _Step(_board, actor, other=friends[intent.carrier])
        if intent.plan is not None:
            target = foes[intent.target]
            yield _Step(_attack, actor, target, intent.plan, before=units[target] if teleports else None)
        if order.transform:
            yield _Step(_transform, actor)


def _take_step(
    state: tuple[int, Units], steps: tuple[_Step, ...], setting: Setting, *, dice: Dice
) -> tuple[int, Units]:
    done, units = state
    return done + 1, steps[done].does(steps[done], units, setting, dice)


def _named(number: int, units: Units, setting: Setting) -> Unit:
    """A unit under the name that the log gives it."""
    unit, name = units[number], setting.names[number]
    return unit if unit.name == name else unchecked_copy(unit, name=name)


def _with(units: Units, number: int, unit: Unit) -> Units:
    name = units[number].name
    return (*units[:number], unit if unit.name == name else unchecked_copy(unit, name=name), *units[number + 1 :])


def _placed(units: Units, number: int, spot: Spot, setting: Setting) -> Units:
    """The units once one has moved, with its passengers. Whoever had found it loses it."""
    name, unit = setting.names[number], units[number]
    unit = unchecked_copy(unit if spot == spot_of(unit) else known_to(unit, ()), aboard=None)
    return tuple(
        [
            unchecked_copy(each, at=spot.at, altitude=spot.altitude) if index == number or each.aboard == name else each
            for index, each in enumerate(_with(units, number, unit))
        ]
    )


def _move(step: _Step, units: Units, setting: Setting, dice: Dice, way: str = "moves") -> Units:
    spot, who, carrier = step.spot, setting.names[step.actor], units[step.actor].aboard
    assert spot is not None
    if carrier is not None:
        dice.note("gets out of {carrier}", who=who, kind="dismount", carrier=carrier)
    text = way + " to ({x}, {y})" + (", at {altitude} m" if spot.altitude else "")
    dice.note(text, who=who, kind="move", x=spot.at[0], y=spot.at[1], altitude=spot.altitude, jump=way == "jumps")
    return _placed(units, step.actor, spot, setting)


def _jump(step: _Step, units: Units, setting: Setting, dice: Dice) -> Units:
    return _move(step, units, setting, dice, "jumps")


def _teleport(step: _Step, units: Units, setting: Setting, dice: Dice) -> Units:
    assert step.before is not None and step.spot is not None
    unit, start, rules = _named(step.actor, units, setting), spot_of(step.before), setting.rules
    if unit.aboard is not None:
        dice.note("gets out of {carrier}", who=unit.name, kind="dismount", carrier=unit.aboard)
    spot = surface(teleport(unit, to=step.spot.at, start=start.at, dice=dice, rules=rules).at, setting.terrain)
    if not can_be(unit, spot, setting.terrain, rules):
        reason = f"it would arrive in {medium(spot, setting.terrain)}"
        dice.note("stays where it was: {reason}", who=unit.name, kind="failed", reason=reason)
        spot = start
    return _placed(units, step.actor, spot, setting)


def _board(step: _Step, units: Units, setting: Setting, dice: Dice) -> Units:
    carrier, spot = setting.names[step.other], spot_of(units[step.other])
    who = setting.names[step.actor]
    # Orders are given at the same time, so several units may go for the last seat.
    if sum(unit.aboard == carrier and unit.in_action for unit in units) >= units[step.other].seats:
        dice.note("cannot board: {reason}", who=who, kind="failed", reason=f"{carrier} has no free seat")
        return units
    dice.note("boards {carrier}", who=who, kind="board", carrier=carrier)
    rider = unchecked_copy(known_to(units[step.actor], ()), at=spot.at, altitude=spot.altitude, aboard=carrier)
    return _with(units, step.actor, rider)


def _attack(step: _Step, units: Units, setting: Setting, dice: Dice) -> Units:
    plan, rules = step.plan, setting.rules
    attacker, target = _named(step.actor, units, setting), _named(step.other, units, setting)
    assert plan is not None
    # Only a teleport that went astray can spoil an attack that was checked.
    if step.before is not None and (reason := obstacle(attacker, plan.weapon, step.before, setting.terrain, rules)):
        dice.note("loses its attack: {reason}", who=attacker.name, kind="failed", reason=reason)
        return units
    if attacker.at is not None:
        units = _with(units, step.actor, known_to(attacker, {*setting.sides} - {setting.sides[step.actor]}))
    struck = strike(attacker, plan, target, dice=dice, rules=rules).defender
    units = _with(units, step.other, struck)
    if target.seats and not struck.in_action:
        for number in [number for number, unit in enumerate(units) if unit.aboard == target.name and unit.in_action]:
            units = _with(units, number, _bailed_out(_named(number, units, setting), attacker.name, setting, dice))
    return units


def _bailed_out(passenger: Unit, by: str, setting: Setting, dice: Dice) -> Unit:
    """The passengers of a wreck get out, or are lost with it where they cannot."""
    if can_be(passenger, spot_of(passenger), setting.terrain, setting.rules):
        dice.note("gets out of {carrier}", who=passenger.name, kind="dismount", carrier=passenger.aboard)
        return unchecked_copy(passenger, aboard=None)
    lost = wounded(passenger, passenger.hit_points + passenger.suit_hit_points)
    note_loss(passenger, lost, by, dice)
    return lost


def _repair(step: _Step, units: Units, setting: Setting, dice: Dice) -> Units:
    return _with(units, step.actor, repair(_named(step.actor, units, setting), dice=dice, rules=setting.rules))


def _transform(step: _Step, units: Units, setting: Setting, dice: Dice) -> Units:
    if not units[step.actor].in_action:
        return units
    unit = transform(_named(step.actor, units, setting))
    # The order was checked for the intended place, but a teleport can scatter.
    if unit.at is not None and not can_be(unit, spot_of(unit), setting.terrain, setting.rules):
        reason = f"its other form cannot be in {medium(spot_of(unit), setting.terrain)}"
        dice.note("cannot transform: {reason}", who=unit.name, kind="failed", reason=reason)
        return units
    dice.note("transforms into its {form} form", who=unit.name, kind="transform", form=unit.chassis or unit.scale)
    return _with(units, step.actor, unit)


def _scan(step: _Step, units: Units, setting: Setting, dice: Dice) -> Units:
    observer, side, rules = _named(step.actor, units, setting), setting.sides[step.actor], setting.rules
    if not observer.in_action or observer.aboard is not None:
        return units
    friends = [unit for unit, its in zip(units, setting.sides, strict=True) if its == side and unit.in_action]
    for number, (unit, its) in enumerate(zip(units, setting.sides, strict=True)):
        about = its != side and unit.in_action and unit.aboard is None
        if about and unit.stealth and not is_found(unit, side, friends, setting.terrain, rules):
            target = _named(number, units, setting)
            units = _with(units, number, scanned(observer, side, target, dice=dice, rules=rules))
    return units


_STAGES = {_move: 0, _jump: 0, _teleport: 0, _board: 1, _attack: 2, _repair: 3, _transform: 3, _scan: 4}
