"""Step 4 of the turn: every attack is planned on the same state, and rolled before any of them lands."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice
from typing import NamedTuple

from neotroops.common.errors import IllegalActionError
from neotroops.common.value import changed
from neotroops.model.catalogue import Weapon
from neotroops.model.hit import Explosion
from neotroops.model.sections import Signature
from neotroops.rules.combat.ammo import explosions_fired, ready_weapon
from neotroops.rules.combat.attacks import Aim, dealt, plan_together
from neotroops.rules.combat.circumstances import reach
from neotroops.rules.combat.firing import Shot, fire, scatter
from neotroops.rules.combat.planning import AttackPlan, can_attack, readied_for
from neotroops.rules.combat.signatures import signature
from neotroops.skirmish.turn.actions import ACTIONS
from neotroops.skirmish.turn.actions.attacks import is_planted, options_of
from neotroops.skirmish.turn.board import Board, reacts
from neotroops.skirmish.turn.legality import switching
from neotroops.skirmish.turn.sighting import give_away, hidden_from
from neotroops.skirmish.world.battle import Strike, place_of
from neotroops.skirmish.world.field import as_far_as
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.units import Unit

# A unit that picks its own target considers this many of the nearest.
_CONSIDERED = 12


class Planned(NamedTuple):
    plan: AttackPlan
    at: Point
    # The indexes of those who share the hits, the target first. Empty for a spot.
    group: tuple[int, ...]


def shoot_all(board: Board) -> dict[int, Signature]:
    """Roll all attacks and leave their strikes pending. Returns what each cloaked or unseen attacker emitted."""
    firing = [index for index, it in board.orders.items() if ACTIONS[it.action].fires and board.units[index].active]
    planned: dict[int, list[Planned]] = {}
    looking = firing
    while looking:
        found = {index: plans for index in looking if (plans := _plans(board, index))}
        planned |= found
        uncovered = sum(give_away(board, index) for index in found)
        # Those who are prepared or quick look again, whenever an attacker has given itself away.
        looking = [index for index in looking if uncovered and index not in found and _alert(board, index)]
    emitted = {}
    for index in firing:
        unit, order = board.units[index], board.orders[index]
        if index not in planned:
            if order.target or order.at:
                board.dice.note(
                    "has no shot at {target}", who=unit.name, kind="no shot", target=order.target or "the spot"
                )
            continue
        for plan, at, members in planned[index]:
            (x0, y0), (x, y) = unit.at, at
            board.dice.note("takes aim at ({x}, {y})", who=unit.name, kind="line of fire", x0=x0, y0=y0, x=x, y=y)
            shot = fire(plan, dice=board.dice)
            board.pending += _strikes(board, unit, plan, shot, at, members, order.cover)
            for member in members:
                board.raise_alarm(board.units[member].side)
        if len(unit.seen_by) < len(board.sides) - 1:
            emitted[index] = signature(unit.entity, plan.weapon, shots=plan.shots, rules=board.rules)
        board.change(index, entity=shot.attacker, last_weapon=plan.weapon.name)
    return emitted


def _alert(board: Board, index: int) -> bool:
    return board.action(index) == "prepare" or reacts(board.units[index])


def _plans(board: Board, index: int) -> list[Planned]:
    unit, order = board.units[index], board.orders[index]
    weapons = [ready_weapon(unit.entity, name, order.warhead).weapon for name in order.weapons]
    if order.at is not None:
        return _plan(board, unit, order, weapons, None)
    if order.target is not None:
        plans = _plan(board, unit, order, weapons, place_of(board.battle, order.target))
        # A gun that has lost its target turns on another. A warhead is too dear for that.
        if plans or not all(weapon.hit and weapon.mount != "pack" for weapon in weapons):
            return plans
    furthest = min(reach(weapon, board.rules, aimed=order.action == "aim") for weapon in weapons)
    for target in islice(_enemies_within(board, unit, furthest), _CONSIDERED):
        # An ordinary unit is surprised by whoever it did not see when the turn began.
        expected = order.action == "prepare" or reacts(unit) or unit.side in board.battle.units[target].seen_by
        if expected and (plans := _plan(board, unit, order, weapons, target)):
            return plans
    return []


def _enemies_within(board: Board, unit: Unit, metres: float) -> Iterator[int]:
    for away, _, index in merge(*(board.members(side).nearest(unit.at) for side in board.sides if side != unit.side)):
        if away > metres:
            return
        yield index


def _plan(board: Board, unit: Unit, order: Order, weapons: list[Weapon], target: int | None) -> list[Planned]:
    """The attack on one target or on the order's spot, or nothing if it cannot be made as things now stand."""
    at = order.at or unit.at if target is None else board.units[target].at
    if not board.field.in_sight(unit.at, at) or (
        target is not None and not _exposed(board.units[target], unit, weapons)
    ):
        return []
    groups = [() if target is None else _group(board, unit, weapon, target) for weapon in weapons]
    aims = [_aim(board, unit, order, *each, at) for each in zip(order.weapons, weapons, groups, strict=True)]
    try:
        plans = plan_together(unit.entity, aims, board.rules)
    except IllegalActionError:
        return []
    if order.spare_friends:
        for plan in plans:
            blasts = () if plan.weapon.hit else explosions_fired(plan.attacker, readied_for(plan), plan.shots)
            if blasts and not plan.weapon.melee and _reaches_friends(board, unit.side, at, blasts):
                return []
    return [Planned(plan, at, group) for plan, group in zip(plans, groups, strict=True)]


def _exposed(target: Unit, unit: Unit, weapons: list[Weapon]) -> bool:
    if target.entity.flies and not unit.entity.flies and any(weapon.melee for weapon in weapons):
        return False
    return target.side == unit.side or not hidden_from(target, unit.side)


def _reaches_friends(board: Board, side: str, at: Point, blasts: tuple[Explosion, ...]) -> bool:
    near = board.members(side).within(at, max(blast.diameter_under(board.rules) for blast in blasts) / 2)
    return any(board.field.in_sight(at, board.units[index].at) for *_, index in near)


def _group(board: Board, unit: Unit, weapon: Weapon, target: int) -> tuple[int, ...]:
    """The target and, for rapid fire, those of its side packed round it who are no harder to hit."""
    first = board.units[target]
    if not weapon.rapid or first.entity.large:
        return (target,)
    furthest, group = reach(weapon, board.rules, aimed=False), [target]
    # Hits go round one each, so a larger group would change nothing.
    most = weapon.rate_of_fire * board.rules.attacks.rapid_die + 1
    for *_, index in board.members(first.side).within(first.at, board.rules.skirmish.dense_group):
        if len(group) == most:
            break
        other = board.units[index]
        if (
            index != target
            and other is not unit
            and not other.entity.large
            and other.entity.target_value <= first.entity.target_value
            and _exposed(other, unit, [weapon])
            and distance(unit.at, other.at) <= furthest
            and board.field.in_sight(unit.at, other.at)
        ):
            group.append(index)
    return tuple(group)


def _aim(board: Board, unit: Unit, order: Order, name: str, weapon: Weapon, group: tuple[int, ...], at: Point) -> Aim:
    options = options_of(order)
    options["switching"] = switching(unit, weapon)
    if not group:
        return name, None, distance(unit.at, at), options
    target = board.units[group[0]]
    options["defender_running"] = board.action(group[0]) == "run"
    if weapon.slow:
        before = board.battle.unit(unit.name)
        warned = target.side in before.seen_by
        options["can_react"] = warned or reacts(target) or board.action(group[0]) == "prepare"
        if weapon.tracking and before.tracking == target.name:
            options["tracked"] = bool(
                can_attack(unit.entity, name, target.entity, distance=0, tracked=True, rules=board.rules)
            )
    if len(group) == 1:
        return name, target.entity, distance(unit.at, at), options
    members = [board.units[index].entity for index in group]
    options["dense"] = True
    options["outclassed"] = unit.entity.kind != "creature" and all(member.kind == "creature" for member in members)
    return name, members, distance(unit.at, at), options


def _strikes(
    board: Board, unit: Unit, plan: AttackPlan, shot: Shot, at: Point, group: tuple[int, ...], cover: int
) -> Iterator[Strike]:
    weapon = plan.weapon
    lands = board.turn + (board.rules.skirmish.fuse_turns if is_planted(weapon) else plan.flight_turns)
    if not (shot.hits or shot.impacts):
        return
    strike = Strike(lands, unit.side, unit.at, at, cover=cover, melee=weapon.melee)
    if weapon.hit:
        for place, index in enumerate(group):
            if hits := dealt(shot.hits, place, len(group)):
                yield changed(strike, target=board.units[index].name, hits=hits)
    for impact in shot.impacts:
        dx, dy = scatter(impact, dice=board.dice, rules=board.rules)
        target = board.units[group[0]].name if group and not impact.distance else None
        yield changed(
            strike, at=as_far_as(board.field, at, (at[0] + dx, at[1] + dy)), target=target, blast=impact.explosion
        )
    if lands > board.turn:
        text = "has a {weapon} " + ("set to go off" if weapon.melee else "shot in flight, to land") + " on turn {turn}"
        board.dice.note(text, who=unit.name, kind="pending", weapon=weapon.name, turn=lands)
