"""Each weapon against each target."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from neotroops.chance import Dice, Estimate
from neotroops.chance.dice import checked_seed
from neotroops.chance.sampled.estimation import checked_within, estimated
from neotroops.chance.sampled.executors import checked_run, in_order, own_errors, progress_bar
from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import instance, number, refusal, whole
from neotroops.common.errors import Faults, IllegalActionError, InvalidValueError
from neotroops.common.names import normal
from neotroops.common.value import unchecked_copy
from neotroops.files.house_rules import rules_for
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.item import Item
from neotroops.model.ruleset import Ruleset
from neotroops.model.standard import STANDARD
from neotroops.reports.balance_cells import BalanceCell, BalanceTable
from neotroops.rules.combat.attacks import attack
from neotroops.rules.combat.circumstances import reach
from neotroops.rules.combat.planning import can_attack, why_idle
from neotroops.rules.combat.turn_end import end_turn
from neotroops.rules.converting import in_force

T = TypeVar("T")

_CLOSE_RANGE = 10
_MOST_TURNS = 10_000
_MOST_WARHEADS = 10_000


class _Setting(NamedTuple):
    attacker: Entity
    targets: tuple[tuple[str, Entity], ...]
    distance: float | None
    turns: int
    trials: int
    seed: int | str
    budget: int
    rules: Ruleset
    within: float | None


class _Outcome(NamedTuple):
    out_of_action: bool
    lost: int


def balance_table(
    weapons: Sequence[str | Weapon] | None = None,
    targets: Sequence[str | Entity] | None = None,
    *,
    attacker: str | Entity | None = None,
    distance: float | None = None,
    turns: int = 1,
    trials: int = 1_000,
    seed: int | str = 0,
    budget: int = 20_000,
    executor: Executor | None = None,
    progress: bool = False,
    rules: Ruleset | None = None,
    within: float | None = None,
) -> BalanceTable:
    """Measure what `turns` of attacks with each weapon do to each target. The target does not fight back.

    - `weapons`, `targets`: names or values; by default the whole catalogue. A launcher gets a row for each warhead,
      unless you name one, as in "frag rocker".
    - `attacker`: only its attributes are used, and it carries one full load of the row's weapon. By default, every
      modifier is 0.
    - `distance`: by default 10 m, or the weapon's basic range if that is less, or contact for melee.
    - `budget`: the work that `odds` may spend on a cell before it is simulated instead. With 0, all are simulated.
    - `trials`, `within`, `seed`: a simulated cell gets about `trials` runs, or more until its interval is at most
      `within` on either side.
    - `executor` computes rows in parallel, with the same results. `progress` shows a bar on standard error.
    """
    given, rules = rules, rules_for(rules, STANDARD)
    seed = checked_run(checked_seed(seed), executor, progress)
    setting = _Setting(
        Entity("base entity") if attacker is None else _entity("attacker", attacker, given),
        tuple(_targets(targets, given).items()),
        None if distance is None else number("distance", distance, 0),
        whole("turns", turns, 1, _MOST_TURNS),
        whole("trials", trials, 1),
        seed,
        whole("budget", budget, 0),
        rules,
        None if within is None else checked_within(within),
    )
    if reason := why_idle(setting.attacker):
        raise IllegalActionError(f"{setting.attacker.name} cannot attack: {reason}")
    rows = _weapons(weapons, rules)
    cells: tuple[BalanceCell, ...] = ()
    with own_errors(), progress_bar(len(rows), "weapon", progress) as advance:
        for row in in_order(partial(_row, setting, list(rows.items())), len(rows), executor):
            cells += tuple(row)
            advance(1)
    names = tuple(name for name, _ in setting.targets)
    asked = setting.distance, setting.turns, setting.trials, seed, setting.within
    return BalanceTable(tuple(rows), names, cells, setting.attacker.name, *asked)


def _label(key: str, name: str) -> str:
    """An entry's own spelling, as long as that still finds it by its key."""
    return name if normal(name) == normal(key) else key


def _listed(what: str, values: Sequence[T]) -> Sequence[T]:
    if not isinstance(values, list | tuple) or not values:
        raise refusal(what, "a list of one or more names or values", values)
    return values


def _entity(role: str, entity: str | Entity, given: Ruleset | None) -> Entity:
    if isinstance(entity, str):
        return look_up(role, entity, rules_for(given, STANDARD).entities)
    return in_force(given, entity, role)[1]


def _targets(targets: Sequence[str | Entity] | None, given: Ruleset | None) -> Catalog[Entity]:
    faults, found = Faults(), []
    for index, each in enumerate(
        _listed("targets", [*rules_for(given, STANDARD).entities] if targets is None else targets)
    ):
        with faults.at("targets", index):
            target = _entity("target", each, given)
            if not target.in_action:
                raise InvalidValueError(f"{target.name} is out of action already")
            found.append((_label(each, target.name) if isinstance(each, str) else target.name, target))
    with faults.at("targets"):
        catalog = Catalog(found)
    faults.raise_any()
    return catalog


def _weapons(weapons: Sequence[str | Weapon] | None, rules: Ruleset) -> Catalog[Weapon]:
    every = {key: _loadings(_label(key, it.name), it, rules) for key, it in rules.weapons.items() if it.offensive}
    one_row = {normal(row[0]): [row] for rows in every.values() for row in rows}
    known = Catalog((one_row | {normal(key): rows for key, rows in every.items()}).items())
    faults, found = Faults(), []
    for index, each in enumerate(_listed("weapons", [*every] if weapons is None else weapons)):
        with faults.at("weapons", index):
            weapon = rules.weapons.get(each) if isinstance(each, str) else instance("", each, Weapon)
            if weapon and not weapon.offensive:
                raise InvalidValueError(f"the {weapon.name} is a tool that cannot attack")
            found += look_up("weapon", each, known) if isinstance(each, str) else _loadings(each.name, each, rules)
    with faults.at("weapons"):
        catalog = Catalog(found)
    faults.raise_any()
    return catalog


def _loadings(label: str, weapon: Weapon, rules: Ruleset) -> list[tuple[str, Weapon]]:
    """A weapon's rows: itself, or for a launcher, a copy that comes with each warhead it can fire."""
    if not weapon.fires:
        return [(label, weapon)]
    blasts = {_label(key, warhead.name): getattr(warhead, weapon.fires) for key, warhead in rules.warheads.items()}
    if weapon.blast:
        own = next((name for name in blasts if normal(name) == normal(weapon.warhead)), weapon.warhead)
        blasts[own] = weapon.blast
    if not any(blasts.values()):
        raise InvalidValueError(f"the {weapon.name} has no `blast`, and no warhead comes as a {weapon.fires}")
    return [
        (f"{name} {label}", unchecked_copy(weapon, warhead=name, blast=blast))
        for name, blast in blasts.items()
        if blast
    ]


def _row(setting: _Setting, rows: list[tuple[str, Weapon]], index: int) -> list[BalanceCell]:
    label, weapon = rows[index]
    items = [Item("weapon", weapon)]
    if weapon.fires:
        # One that holds no warheads itself is given enough for every turn.
        count = weapon.ammo or min(_MOST_WARHEADS, weapon.rate_of_fire * setting.turns)
        items.append(Item("warheads", None, weapon.warhead, weapon.fires, weapon.blast, count, bool(weapon.ammo)))
    # With the rules recorded, a weapon that was given as a value is measured as it is.
    attacker = setting.attacker.updated(items=items, house_rules=setting.rules.house_rules)
    attacker = attacker.with_condition(items=[item.fresh for item in items])
    distance = min(_CLOSE_RANGE, weapon.range or 0) if setting.distance is None else setting.distance
    if distance > reach(weapon, setting.rules, aimed=False):
        nothing = (Fraction(0), (0.0, 0.0))
        return [BalanceCell(label, name, distance, "out of range", *nothing, *nothing) for name, _ in setting.targets]
    return [
        _cell(label, name, distance, target.hit_points, _measured(attacker, target, distance, setting))
        for name, target in setting.targets
    ]


def _measured(attacker: Entity, target: Entity, distance: float, setting: _Setting) -> Estimate[_Outcome]:
    fight = partial(_fight, attacker, target, distance, setting.turns, setting.rules)
    within = min(setting.within or 0.5, 1 / math.sqrt(setting.trials))
    return estimated(fight, within, setting.seed, setting.budget, fewest_runs=setting.trials)


def _fight(attacker: Entity, target: Entity, distance: float, turns: int, rules: Ruleset, *, dice: Dice) -> _Outcome:
    _, after = dice.repeat(_turn, (attacker, target), turns, (distance, rules))
    return _Outcome(not after.in_action, target.hit_points - after.hit_points)


def _turn(pair: tuple[Entity, Entity], distance: float, rules: Ruleset, *, dice: Dice) -> tuple[Entity, Entity]:
    attacker, target = pair
    if not target.in_action:
        return pair
    weapon = attacker.items[0].name
    if can_attack(attacker, weapon, target, distance=distance, rules=rules):
        result = attack(attacker, weapon, target, distance=distance, dice=dice, rules=rules)
        attacker, target = result.attacker, result.defender
    return attacker, end_turn(target, dice=dice, rules=rules).entity


def _cell(weapon: str, target: str, distance: float, hit_points: int, outcomes: Estimate[_Outcome]) -> BalanceCell:
    downed, losses = outcomes.map(lambda it: it.out_of_action), outcomes.map(lambda it: it.lost)
    mean, least, (low, high) = losses.mean(), min(0, *losses), losses.mean_interval()
    # An outcome that no run met could be either extreme.
    unseen = losses.interval(lambda lost: False)[1]
    low, high = min(low, mean - unseen * (mean - least)), max(high, mean + unseen * (hit_points - mean))
    spread = max(float(least), low), min(float(hit_points), high)
    method: Literal["exact", "simulated"] = "exact" if outcomes.exact else "simulated"
    return BalanceCell(weapon, target, distance, method, downed[True], downed.interval(True), mean, spread)
