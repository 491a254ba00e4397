"""A fight between units of any scales, with or without positions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

import attrs

from neotroops.chance import Dice
from neotroops.common.catalog import Catalog
from neotroops.common.checks import Between, Positive, instance, whole
from neotroops.common.errors import Fault, Faults
from neotroops.common.names import choose, counted, unknown
from neotroops.common.sides import (
    everybody,
    for_each_side,
    in_name_order,
    regrouped,
    side_faults,
    side_of_each,
    standing,
    told_apart,
)
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.xplorers.orders import Tactics
from neotroops.xplorers.phases import Setting, run_phase
from neotroops.xplorers.ruleset import Ruleset
from neotroops.xplorers.tactics import engage
from neotroops.xplorers.terrain import Area, can_be, medium, spot_of, surface
from neotroops.xplorers.unit import Unit, rules_of

MOST_UNITS = 5_000
MOST_PLACED_UNITS = 200
MOST_AREAS = 50
MOST_ROUNDS = 10_000


def _seated(sides: Mapping[str, Sequence[Unit]]) -> Mapping[str, Sequence[Unit]]:
    """The sides in name order, and each passenger with no position of its own where its carrier is."""
    units = everybody(sides := in_name_order(sides))
    if not any(unit.aboard for unit in units):
        return sides
    carriers = Catalog((name, (name, unit)) for name, unit in zip(told_apart(units), units, strict=True))

    def seated(unit: Unit) -> Unit:
        name, carrier = carriers.get(unit.aboard or "", (unit.aboard, unit))
        place = carrier if unit.at is None else unit
        return unchecked_copy(unit, aboard=name, at=place.at, altitude=place.altitude)

    return regrouped(sides, map(seated, units))


@frozen
class Fight(Value):
    """A fight: its sides by name, all hostile to each other and kept in name order, and the next `phase`.

    Either every unit has a position, or none has. With positions, `terrain` lists what is not open, level ground.
    """

    sides: Mapping[str, Sequence[Unit]] = attrs.field(converter=_seated)
    phase: Positive = attrs.field(default=1, kw_only=True)
    terrain: Annotated[Sequence[Area], Between(0, MOST_AREAS)] = attrs.field(default=(), kw_only=True)

    def _faults(self) -> Iterator[Fault]:
        units = everybody(self.sides)
        placed = any(unit.at or unit.aboard for unit in units)
        if faults := list(side_faults(self.sides, "unit", MOST_PLACED_UNITS if placed else MOST_UNITS)):
            yield from faults
        elif placed:
            yield from self._place_faults()
        elif self.terrain:
            yield Fault(("terrain",), "needs positions: give each unit `at`")

    def _place_faults(self) -> Iterator[Fault]:
        units = self.units
        side_of, riders = dict(zip(units, side_of_each(self.sides), strict=True)), Counter[str]()
        for name, unit in units.items():
            path, friends = ("sides", side_of[name], name), [each for each in units if side_of[each] == side_of[name]]
            if unit.aboard is None:
                if unit.at is None:
                    yield Fault(path, "has no position; give `at` to every unit, or to none")
            elif unit.aboard not in friends:
                yield Fault(path, str(unknown("friend to ride in", unit.aboard, friends)))
            else:
                carrier = units[unit.aboard]
                riders[unit.aboard] += unit.in_action
                if unit.scale != "personal" or unit.seats:
                    yield Fault(path, "is too large to be a passenger")
                elif riders[unit.aboard] > carrier.seats:
                    yield Fault(path, f"has no seat in {unit.aboard}, which has {counted(carrier.seats, 'seat')}")
                elif unit.in_action and not carrier.in_action:
                    yield Fault(path, f"cannot ride in {unit.aboard}, which is out of action")
                elif (unit.at, unit.altitude) != (carrier.at, carrier.altitude):
                    yield Fault(path, f"is not where {unit.aboard} is; give a passenger `at=None`")

    @property
    def units(self) -> Mapping[str, Unit]:
        """Every unit, under the name that orders and the log use. Those that share one are numbered: "Tank 2"."""
        units = everybody(self.sides)
        return Catalog(zip(told_apart(units), units, strict=True))

    @property
    def winner(self) -> str | None:
        """The only side still in action, if there is just one."""
        left = standing(self.sides)
        return left[0] if len(left) == 1 else None

    @property
    def ending(self) -> Literal["victory", "draw", "stalemate"] | None:
        """A "victory", a "draw" with all sides out, a "stalemate" with nobody armed, or None while undecided."""
        left = len(standing(self.sides))
        if left < 2:
            return "victory" if left else "draw"
        armed = any(unit.in_action and unit.weapons for units in self.sides.values() for unit in units)
        return None if armed else "stalemate"

    @property
    def finished(self) -> bool:
        """Whether it has an ending."""
        return self.ending is not None


def play_phase(
    fight: Fight, *, tactics: Tactics | Mapping[str, Tactics] = engage, dice: Dice, rules: Ruleset | None = None
) -> Fight:
    """The fight after one phase, in which each unit whose scale acts has one action. A finished fight is unchanged.

    `tactics` is a pure function from a Situation to an Order or None, or a dict of them by side. Actions are
    simultaneous: all orders are given and checked first, and a unit that is knocked out still makes its attack.

    Dice: teleports, then attacks, then the repairs and then the sensor saves of the units that had an action; each
    by side and then by unit.
    """
    return _phase(fight, _setting(fight, tactics, dice, rules), dice=dice)


def play_round(
    fight: Fight, *, tactics: Tactics | Mapping[str, Tactics] = engage, dice: Dice, rules: Ruleset | None = None
) -> Fight:
    """The fight at the end of this Starship round. Dice: as `play_phase`, for each phase left."""
    return _round(fight, _setting(fight, tactics, dice, rules), dice=dice)


def play(
    fight: Fight,
    *,
    max_rounds: int = 100,
    tactics: Tactics | Mapping[str, Tactics] = engage,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Fight:
    """Play until the fight is finished, or for `max_rounds` Starship rounds. Dice: as `play_round`."""
    setting = _setting(fight, tactics, dice, rules)
    return dice.repeat(_round, fight, whole("max_rounds", max_rounds, 1, MOST_ROUNDS), (setting,))


def _setting(fight: Fight, tactics: Any, dice: Dice, rules: Ruleset | None) -> Setting:
    """Checks every argument."""
    units, sides = instance("fight", fight, Fight).units, fight.sides
    instance("dice", dice, Dice)
    for unit in units.values():
        rules_of(rules, unit=unit)
    rules, terrain, faults = rules_of(rules), tuple(fight.terrain), Faults()
    whole("phase", fight.phase, 1, rules.scaling.personal_actions)
    for index, area in enumerate(terrain):
        with faults.at("terrain", index):
            choose("terrain", area.kind, rules.terrain.shares)
    for name, unit in () if faults else units.items():
        if unit.at and unit.in_action and not unit.aboard and not can_be(unit, spot := spot_of(unit), terrain, rules):
            ground = surface(spot.at, terrain).altitude
            hint = f"; the surface there is at altitude={ground:g}" if ground != spot.altitude else ""
            faults.add(f"{name} cannot be at {spot}, which is in {medium(spot, terrain)}{hint}")
    faults.raise_any()
    by_side = tuple(zip(sides, for_each_side("tactics", tactics, sides, engage), strict=True))
    return Setting(tuple(units), side_of_each(sides), by_side, terrain, rules)


def _round(fight: Fight, setting: Setting, *, dice: Dice) -> Fight:
    if fight.finished:
        return fight
    return dice.repeat(_phase, fight, setting.rules.scaling.personal_actions + 1 - fight.phase, (setting,))


def _phase(fight: Fight, setting: Setting, *, dice: Dice) -> Fight:
    if fight.finished:
        return fight
    sides = regrouped(fight.sides, run_phase(everybody(fight.sides), fight.phase, setting, dice=dice))
    after = unchecked_copy(fight, sides=sides, phase=fight.phase % setting.rules.scaling.personal_actions + 1)
    if (ending := after.ending) is None:
        return after
    text = "wins" if after.winner else "The fight ends in a {ending}"
    dice.note(text, who=after.winner or "", kind="ending", ending=ending)
    return unchecked_copy(after, phase=1)
