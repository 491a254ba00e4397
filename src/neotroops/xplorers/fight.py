"""A fight between units of any scales, without a map."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import attrs

from neotroops.chance import Dice
from neotroops.common.catalog import Catalog
from neotroops.common.checks import Positive, instance, refusal, whole
from neotroops.common.errors import Fault, IllegalActionError
from neotroops.common.names import choose, normal
from neotroops.common.value import Value, changed, frozen
from neotroops.xplorers.attacks import AttackPlan, plan_attack, strike
from neotroops.xplorers.damage import repair, repair_system
from neotroops.xplorers.moving import transform
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.tactics import Order, Situation, Tactics, engage
from neotroops.xplorers.timing import acts, hindrance
from neotroops.xplorers.unit import Unit, rules_of

MOST_UNITS = 5_000
MOST_ROUNDS = 10_000


def _by_name(sides: Mapping[str, Sequence[Unit]]) -> Mapping[str, Sequence[Unit]]:
    # Equal fights must use their dice in the same order.
    return Catalog(sorted(sides.items(), key=lambda side: normal(side[0])))


@frozen
class Fight(Value):
    """Sides by name, each against all the others, and the phase that comes next. Sides are kept in name order."""

    sides: Mapping[str, Sequence[Unit]] = attrs.field(converter=_by_name)
    phase: Positive = attrs.field(default=1, kw_only=True)

    def _faults(self) -> Iterator[Fault]:
        if len(self.sides) < 2:
            yield Fault(("sides",), f"must be 2 or more, not {len(self.sides)}")
        for side, units in self.sides.items():
            if not units:
                yield Fault(("sides", side), "must have at least one unit")
        if (count := sum(map(len, self.sides.values()))) > MOST_UNITS:
            yield Fault(("sides",), f"may have {MOST_UNITS:,} units at most, not {count:,}")

    def _standing(self) -> list[str]:
        return [side for side, units in self.sides.items() if any(unit.in_action for unit in units)]

    @property
    def winner(self) -> str | None:
        """The only side still in action, if there is just one."""
        standing = self._standing()
        return standing[0] if len(standing) == 1 else None

    @property
    def ending(self) -> Literal["victory", "draw", "stalemate"] | None:
        """A "victory", a "draw" with all sides out, a "stalemate" with nobody armed, or None while undecided."""
        standing = len(self._standing())
        if standing < 2:
            return "victory" if standing else "draw"
        armed = any(unit.in_action and unit.weapons for units in self.sides.values() for unit in units)
        return None if armed else "stalemate"

    @property
    def finished(self) -> bool:
        """Whether it has an ending."""
        return self.ending is not None


class _Step(NamedTuple):
    """One thing that happens in a phase, between units numbered across all sides."""

    what: Literal["attack", "repair", "transform"]
    actor: int
    target: int = 0
    plan: AttackPlan | None = None


def play_phase(
    fight: Fight, *, tactics: Tactics | Mapping[str, Tactics] = engage, dice: Dice, rules: Ruleset | None = None
) -> Fight:
    """The fight after one phase, in which each unit whose scale acts has one action. A finished fight is unchanged.

    `tactics` is a pure function from a Situation to an Order or None, or a dict of them by side. Actions are
    simultaneous: all orders are given and checked first, and a unit that is knocked out still makes its attack.

    Dice: each attack, by side and then by unit; then, in that order, the repairs of the units that had an action.
    """
    return _phase(fight, *_prepared(fight, tactics, dice, rules), dice=dice)


def play_round(
    fight: Fight, *, tactics: Tactics | Mapping[str, Tactics] = engage, dice: Dice, rules: Ruleset | None = None
) -> Fight:
    """The fight at the end of this Starship round. Dice: as `play_phase`, for each phase left."""
    return _round(fight, *_prepared(fight, tactics, dice, rules), dice=dice)


def play(
    fight: Fight,
    *,
    max_rounds: int = 100,
    tactics: Tactics | Mapping[str, Tactics] = engage,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Fight:
    """The fight once it is finished, or undecided after `max_rounds` Starship rounds. Dice: as `play_round`."""
    args = _prepared(fight, tactics, dice, rules)
    return dice.repeat(_round, fight, whole("max_rounds", max_rounds, 1, MOST_ROUNDS), args)


def _prepared(fight: Fight, tactics: Any, dice: Dice, rules: Ruleset | None) -> tuple[tuple[Tactics, ...], Ruleset]:
    sides = instance("fight", fight, Fight).sides
    instance("dice", dice, Dice)
    for units in sides.values():
        for unit in units:
            rules_of(rules, unit=unit)
    rules = rules_of(rules)
    whole("phase", fight.phase, 1, rules.scaling.personal_actions)
    given = tactics if isinstance(tactics, Mapping) else dict.fromkeys(sides, tactics)
    by_side = {choose("side", side, sides): function for side, function in given.items()}
    for function in by_side.values():
        if not callable(function):
            raise refusal("tactics", "a function of a Situation, or a dict of them by side", function)
    return tuple([by_side.get(side, engage) for side in sides]), rules


def _round(fight: Fight, tactics: tuple[Tactics, ...], rules: Ruleset, *, dice: Dice) -> Fight:
    if fight.finished:
        return fight
    return dice.repeat(_phase, fight, rules.scaling.personal_actions + 1 - fight.phase, (tactics, rules))


def _phase(fight: Fight, tactics: tuple[Tactics, ...], rules: Ruleset, *, dice: Dice) -> Fight:
    if fight.finished:
        return fight
    units = tuple([unit for side in fight.sides.values() for unit in side])
    steps = _steps(fight, units, tactics, rules)
    dice.note("Phase {phase}", kind="phase", phase=fight.phase)
    _, units = dice.repeat(_take_step, (0, units), len(steps), (steps, rules))
    left = iter(units)
    sides = Catalog([(name, tuple([next(left) for _ in side])) for name, side in fight.sides.items()])
    after = changed(fight, sides=sides, phase=fight.phase % rules.scaling.personal_actions + 1)
    if (ending := after.ending) is None:
        return after
    text = "wins" if after.winner else "The fight ends in a {ending}"
    dice.note(text, who=after.winner or "", kind="ending", ending=ending)
    return changed(after, phase=1)


def _steps(fight: Fight, units: tuple[Unit, ...], tactics: tuple[Tactics, ...], rules: Ruleset) -> tuple[_Step, ...]:
    """Everything that will happen in the phase, decided before any of it does."""
    phase, attacks, upkeep = fight.phase, [], []
    side_of = [name for name, side in fight.sides.items() for _ in side]
    standing = [number for number, unit in enumerate(units) if unit.in_action]
    # A mob is many equal units doing the same thing.
    plans: dict[tuple[Unit, Order, Unit], AttackPlan] = {}
    for side, decide in zip(fight.sides, tactics, strict=True):
        friends = [number for number in standing if side_of[number] == side]
        foes = [number for number in standing if side_of[number] != side]
        allies, enemies = tuple([units[number] for number in friends]), tuple([units[number] for number in foes])
        for place, (actor, unit) in enumerate(zip(friends, allies, strict=True)):
            if not acts(unit.scale, phase, rules):
                continue
            ready = tuple([weapon for weapon in unit.weapons if not hindrance(unit, weapon, phase, False, rules)])
            order = decide(Situation(unit, side, place, phase, ready, allies, enemies, rules))
            if unit.systems and repair_system(unit, rules):
                upkeep.append(_Step("repair", actor))
            if order is None:
                continue
            if instance("the result of tactics", order, Order).transform:
                transform(unit)  # Refuses a unit that cannot.
                upkeep.append(_Step("transform", actor))
            elif order.weapon is not None:
                if order.target >= len(enemies):
                    raise IllegalActionError(
                        f"{unit.name} has no target {order.target}: its enemies are 0 to {len(enemies) - 1}"
                    )
                enemy = enemies[order.target]
                if (unit, order, enemy) not in plans:
                    options: Any = {"moved": order.moved, "phase": phase, "modifiers": order.modifiers, "rules": rules}
                    plans[unit, order, enemy] = plan_attack(unit, order.weapon, enemy, **options)
                attacks.append(_Step("attack", actor, foes[order.target], plans[unit, order, enemy]))
    return (*attacks, *upkeep)


def _take_step(
    state: tuple[int, tuple[Unit, ...]], steps: tuple[_Step, ...], rules: Ruleset, *, dice: Dice
) -> tuple[int, tuple[Unit, ...]]:
    done, units = state
    step = steps[done]
    number, unit = step.actor, units[step.actor]
    if step.plan is not None:
        number, unit = step.target, strike(unit, step.plan, units[step.target], dice=dice, rules=rules).defender
    elif step.what == "repair":
        unit = repair(unit, dice=dice, rules=rules)
    elif unit.in_action:
        unit = transform(unit)
        dice.note("transforms into its {form} form", who=unit.name, kind="transform", form=unit.chassis or unit.scale)
    return done + 1, units if unit is units[number] else (*units[:number], unit, *units[number + 1 :])
