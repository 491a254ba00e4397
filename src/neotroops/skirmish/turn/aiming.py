"""Who can attack whom once all have moved, and the plan of each attack. A preview shows the same plans."""

from collections.abc import Sequence
from typing import NamedTuple

from neotroops.model.catalogue import Weapon
from neotroops.rules.combat.ammo import Readied, explosions_fired, shares
from neotroops.rules.combat.circumstances import reach
from neotroops.rules.combat.dodging import is_distinct
from neotroops.rules.combat.explosions import gathered
from neotroops.rules.combat.planning import AttackPlan, plan, spend
from neotroops.rules.combat.situation import Situation
from neotroops.skirmish.turn.board import Armed, Board, reacts
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.units import Unit, hidden_from


class Planned(NamedTuple):
    plan: AttackPlan
    at: Point
    # Those who share the hits, the target first. Empty for a spot.
    group: tuple[int, ...]


def is_alert(board: Board, index: int) -> bool:
    """Whether it can answer an enemy who has only just shown itself."""
    return board.action(index) == "prepare" or reacts(board.units[index])


def plans_of(board: Board, index: int) -> list[Planned]:
    """A plan for each weapon and target, or none if the attack cannot be made as things now stand."""
    unit, (order, _, targets, armed) = board.units[index], board.intents[index]
    if armed is None:
        return []
    furthest = min([reach(it.weapon, board.rules, aimed=armed.situation.aimed) for it in armed.weapons])
    melee = True in [it.weapon.melee for it in armed.weapons]

    def can_fire_at(at: Point) -> bool:
        clear = distance(unit.at, at) <= furthest and board.field.in_sight(unit.at, at)
        return clear and not (order.spare_friends and _reaches_friends(board, unit, armed, at))

    def can_attack(target: int) -> bool:
        return _exposed(board.units[target], unit, melee=melee) and can_fire_at(board.units[target].at)

    if armed.spot is not None:
        return _plans(board, index, armed, ()) if can_fire_at(armed.spot) else []
    if open_to_it := [*filter(can_attack, targets)]:
        return _plans(board, index, armed, open_to_it)
    # A gun that has lost its target turns on another. A warhead is too dear for that.
    if targets and not all(it.weapon.hit and it.weapon.mount != "pack" for it in armed.weapons):
        return []
    # An ordinary unit is surprised by whoever it did not see when the turn began.
    alert = is_alert(board, index)
    for *_, enemy in board.unhidden_enemies(unit.side).within(unit.at, furthest):
        if (alert or unit.side in board.battle.units[enemy].seen_by) and can_attack(enemy):
            return _plans(board, index, armed, [enemy])
    return []


def _exposed(target: Unit, unit: Unit, *, melee: bool) -> bool:
    if melee and target.entity.flies and not unit.entity.flies:
        return False
    return target.side == unit.side or not hidden_from(target, unit.side)


def _reaches_friends(board: Board, unit: Unit, armed: Armed, at: Point) -> bool:
    thrown = [it for it in armed.weapons if not it.weapon.hit and not it.weapon.melee]
    if not thrown:
        return False
    blasts = gathered(tuple(blast for it in thrown for blast in explosions_fired(unit.entity, it, it.shots)))
    near = board.members(unit.side).within(at, max(blast.diameter_under(board.rules) for blast in blasts) / 2)
    return any(board.field.in_sight(at, board.units[index].at) for *_, index in near)


def _plans(board: Board, index: int, armed: Armed, targets: Sequence[int]) -> list[Planned]:
    unit, planned = board.units[index], list[Planned]()
    attacker = unit.entity
    for place, ready in enumerate(armed.weapons):
        if place:
            attacker = spend(attacker, armed.weapons[place - 1], board.rules)
        situation = armed.situation._replace(switching=True) if switching(unit, ready.weapon) else armed.situation
        if armed.spot is not None:
            metres = distance(unit.at, armed.spot)
            planned.append(Planned(plan(attacker, ready, (), metres, situation, board.rules), armed.spot, ()))
            continue
        for target, share in zip(targets, shares(ready, len(targets)) if len(targets) > 1 else [ready], strict=True):
            group, at = _group(board, unit, ready, target), board.units[target].at
            defenders = [board.units[member].entity for member in group]
            against = _against(board, index, ready.weapon, group, situation)
            made = plan(attacker, share, defenders, distance(unit.at, at), against, board.rules)
            planned.append(Planned(made, at, group))
    return planned


def switching(unit: Unit, weapon: Weapon) -> bool:
    """A vehicle's weapons are all mounted and ready."""
    return unit.entity.kind != "vehicle" and unit.last_weapon not in (None, weapon.name)


def _group(board: Board, unit: Unit, ready: Readied, target: int) -> tuple[int, ...]:
    """The target and, for rapid fire, those of its side packed round it who are no harder to hit."""
    first, weapon = board.units[target], ready.weapon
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
            and _exposed(other, unit, melee=weapon.melee)
            and distance(unit.at, other.at) <= furthest
            and board.field.in_sight(unit.at, other.at)
        ):
            group.append(index)
    return tuple(group)


def _against(board: Board, index: int, weapon: Weapon, group: tuple[int, ...], situation: Situation) -> Situation:
    """What the target's place, company and doings add to the situation."""
    unit, target, doing = board.units[index], board.units[group[0]], board.action(group[0])
    if (cover := cover_of(board, target, unit.at)) > situation.cover:
        situation = situation._replace(cover=cover)
    if doing in ("run", "parry"):
        situation = situation._replace(defender_running=doing == "run", parrying=doing == "parry" and weapon.melee)
    if weapon.slow:
        before = board.battle.units[index]
        tracked = weapon.tracking and before.tracking == target.name and is_distinct(target.entity)
        warned = target.side in before.seen_by or is_alert(board, group[0])
        situation = situation._replace(can_react=warned, tracked=tracked)
    if len(group) > 1:
        creatures = all(board.units[member].entity.kind == "creature" for member in group)
        situation = situation._replace(dense=True, outclassed=creatures and unit.entity.kind != "creature")
    return situation


def cover_of(board: Board, unit: Unit, source: Point) -> int:
    return 0 if unit.entity.flies else board.field.cover_at(unit.at, source)
