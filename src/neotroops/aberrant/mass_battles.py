"""The turn of mass combat, and a battle of such turns."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType
from typing import Literal

from neotroops.aberrant.mass_attacks import cancelled_penalty, check_morale, require_fighting, rules_of, strike
from neotroops.aberrant.ruleset import Ruleset
from neotroops.aberrant.units import Unit
from neotroops.chance import Dice
from neotroops.chance.dice import merged
from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import instance, label, refusal, several, whole
from neotroops.common.errors import IllegalActionError, LimitError
from neotroops.common.names import normal
from neotroops.common.value import Record, frozen

MOST_UNITS = 5_000
MOST_TURNS = 10_000

Ending = Literal["last side standing", "no side standing", "out of turns"]
Units = tuple[Unit, ...]
# From a unit, the whole field and what less coordinated units have declared, to the names of its targets.
Tactics = Callable[[Unit, Units, Mapping[str, tuple[str, ...]]], str | Sequence[str]]
# The places of an attacker and its target among the units, and how many actions the attacker has taken before.
Attack = tuple[int, int, int]


@frozen
class BattleResult(Record):
    """The `units` at the end, the side that is the `winner` (or None), why, and how long it took."""

    units: Units
    winner: str | None
    reason: Ending
    turns: int
    seconds: int


def mass_turn(
    units: Sequence[Unit],
    *,
    orders: Mapping[str, str | Sequence[str]] | None = None,
    tactics: Tactics | None = None,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Units:
    """The units, in the order given, after one turn: declarations, attacks, then morale.

    `orders` maps a unit's name to its targets, one for each action. Other units call `tactics(unit, units, declared)`,
    lowest coordination first. The default attacks the enemy with the most losses, as often as it can without a penalty.
    Units act highest coordination first, and equals act simultaneously. An attack on a destroyed unit is lost.

    Dice: each attack as `mass_attack`, equals in the order given; then the morale of each unit that took losses.
    """
    field, rules = _checked(units, tactics, dice, rules)
    if orders is not None and not isinstance(orders, Mapping):
        raise refusal("orders", "a mapping of units' names to their targets", orders)
    given = Catalog((label("orders", name), targets) for name, targets in (orders or {}).items())
    by_name = Catalog((unit.name, unit) for unit in field)
    for name in given:
        require_fighting(look_up("unit", name, by_name), "take orders")
    return _turn(field, tactics, rules, given, dice=dice)


def mass_battle(
    units: Sequence[Unit],
    *,
    tactics: Tactics | None = None,
    max_turns: int = 100,
    dice: Dice,
    rules: Ruleset | None = None,
) -> BattleResult:
    """Play `mass_turn` until at most one side is in action, or for `max_turns`. Dice: each turn's."""
    field, rules = _checked(units, tactics, dice, rules)
    max_turns = whole("max_turns", max_turns, 1, MOST_TURNS)
    field, turns, _ = dice.until(_next_turn, (field, 0, max_turns), _over, (tactics, rules))
    sides = _sides(field)
    winner = next(iter(sides.values())) if len(sides) == 1 else None
    reason: Ending = "last side standing" if winner else "out of turns" if sides else "no side standing"
    return BattleResult(field, winner, reason, turns, turns * rules.mass_combat.turn_seconds)


def _checked(units: object, tactics: object, dice: object, rules: Ruleset | None) -> tuple[Units, Ruleset]:
    field = several("units", units, Unit)
    if not field:
        raise refusal("units", "a list of one Unit or more", units)
    if len(field) > MOST_UNITS:
        raise LimitError(f"a battle may have {MOST_UNITS:,} units at most, not {len(field):,}")
    if tactics is not None and not callable(tactics):
        raise refusal("tactics", "a function", tactics)
    instance("dice", dice, Dice)
    _places(field)
    return field, rules_of(rules, *field)


def _places(units: Units) -> Catalog[int]:
    """Each unit's place by name. Refuses two units of one name."""
    return Catalog((unit.name, place) for place, unit in enumerate(units))


def _sides(units: Units) -> dict[str, str]:
    return {normal(unit.side): unit.side for unit in reversed(units) if unit.in_action}


def _over(state: tuple[Units, int, int]) -> bool:
    units, turns, max_turns = state
    return turns == max_turns or len(_sides(units)) < 2


def _next_turn(
    state: tuple[Units, int, int], tactics: Tactics | None, rules: Ruleset, *, dice: Dice
) -> tuple[Units, int, int]:
    units, turns, max_turns = state
    dice.note("Turn {turn}", kind="turn", turn=turns + 1)
    return merged(_turn, units, tactics, rules, dice=dice), turns + 1, max_turns


def _turn(
    units: Units,
    tactics: Tactics | None,
    rules: Ruleset,
    orders: Mapping[str, str | Sequence[str]] = Catalog(),
    *,
    dice: Dice,
) -> Units:
    before, made = units, list[Attack]()
    for equals in reversed(_declare(units, orders, tactics, rules, dice)):
        # Who is able is settled before any of them attacks, so equals can destroy each other.
        attacks = tuple(each for each in equals if units[each[0]].in_action)
        units = dice.repeat(_next_attack, (units, 0), len(attacks), (attacks, rules))[0]
        made += attacks
    # Each unit's morale is against the most advanced of those that attacked it.
    made.sort(key=lambda each: units[each[0]].tech_level)
    against = {target: units[attacker] for attacker, target, _ in made}
    for place, unit in enumerate(units):
        if unit.in_action and unit.condition.losses > before[place].condition.losses:
            units = _with(units, place, check_morale(unit, against=against[place], dice=dice, rules=rules))
    return units


def _declare(
    units: Units, orders: Mapping[str, str | Sequence[str]], tactics: Tactics | None, rules: Ruleset, dice: Dice
) -> list[list[Attack]]:
    """The attacks of each rank of coordination, lowest first."""
    places, ranks = _places(units), []
    declared: dict[str, tuple[str, ...]] = {}
    able = sorted((unit for unit in units if unit.in_action), key=lambda unit: unit.coordination)
    weakest: dict[str, list[str]] = {}
    for _, equals in groupby(able, key=lambda unit: unit.coordination):
        known, attacks = MappingProxyType(dict(declared)), []
        for unit in equals:
            if unit.name in orders:
                named = orders[unit.name]
            elif tactics is not None:
                named = tactics(unit, units, known)
            else:
                if unit.side not in weakest:
                    weakest[unit.side] = _most_battered_enemy(unit, units)
                named = weakest[unit.side] * (1 + cancelled_penalty(unit, rules) // max(1, rules.actions.penalty))
            targets = _targets(unit, named, units, places)
            declared[unit.name] = tuple(units[target].name for target in targets)
            attacks += [(places[unit.name], target, earlier) for earlier, target in enumerate(targets)]
        ranks.append(attacks)
    for name, targets_named in declared.items():
        text = "declares {attacks:attack}" + (": {targets}" if targets_named else "")
        dice.note(text, who=name, kind="declaration", attacks=len(targets_named), targets=", ".join(targets_named))
    return ranks


def _most_battered_enemy(unit: Unit, units: Units) -> list[str]:
    side = normal(unit.side)
    enemies = [other for other in units if other.in_action and normal(other.side) != side]
    return [max(enemies, key=lambda enemy: enemy.condition.losses).name] if enemies else []


def _targets(unit: Unit, named: object, units: Units, places: Catalog[int]) -> list[int]:
    if not isinstance(named, str | list | tuple):
        raise refusal(f"the targets of {unit.name}", "a unit's name or a list of names", named)
    targets = [look_up("unit", name, places) for name in ([named] if isinstance(named, str) else named)]
    for target in targets:
        require_fighting(units[target], "be attacked")
        if normal(units[target].side) == normal(unit.side):
            raise IllegalActionError(f"{unit.name} cannot attack {units[target].name}, which is on its own side")
    return targets


def _next_attack(
    state: tuple[Units, int], attacks: tuple[Attack, ...], rules: Ruleset, *, dice: Dice
) -> tuple[Units, int]:
    units, made = state
    attacker, target, earlier = attacks[made]
    if units[target].in_action:
        units = _with(units, target, strike(units[attacker], units[target], earlier, rules, dice=dice).defender)
    return units, made + 1


def _with(units: Units, place: int, unit: Unit) -> Units:
    return (*units[:place], unit, *units[place + 1 :])
