"""The default tactics."""

import math
from collections.abc import Iterator, Sequence

from neotroops.common.checks import instance
from neotroops.common.value import unchecked_copy
from neotroops.xplorers.attacks import plan_attack
from neotroops.xplorers.d20 import SIDES
from neotroops.xplorers.moving import share_of_move, speed_of
from neotroops.xplorers.orders import Order, Situation, intent_of, obstacle
from neotroops.xplorers.terrain import Spot, between, can_be, distance, going_of, route, spot_of, surface, walk
from neotroops.xplorers.timing import hindrance
from neotroops.xplorers.unit import Unit, systems_of
from neotroops.xplorers.weapon import RANK, Weapon, read_dice

_STAND = Order()
# A place with no way to it counts as this much further off.
_NO_WAY = 1e9
_ENEMIES_WEIGHED = 4
_LEAPS_TRIED = 8


def engage(situation: Situation) -> Order | None:
    """The default tactics: use the weapon with the best expected damage, and spread attacks among the enemies.

    A weapon prefers enemies of its own scale, then smaller ones. A unit that needs hands transforms to get them. With
    positions, a unit with no enemy in range moves closer, and a carrier brings its passengers to the enemy.
    """
    unit = instance("situation", situation, Situation).unit
    if not unit.hands and unit.weapons and all(weapon.handheld for weapon in unit.weapons):
        change = Order(transform=True)
        if unit.other_form and unit.other_form.hands and (unit.at is None or situation.allows(change)):
            return change
    if unit.at is None:
        return _attack(situation, _STAND, unit)
    if unit.aboard is not None:
        return _get_out(situation)
    carrying = any(ally.aboard == situation.ally_names[situation.place] for ally in situation.allies)
    standing = _attack(situation, _STAND, unit)
    if not carrying and (_threatens(situation, unit) or not unit.weapons):
        return standing and _out_of_reach(situation, standing)
    moves = _approaches(situation)
    attacks = (_attack(situation, move, intent_of(move, situation).unit) for move in moves)
    return next(filter(None, attacks), None) or standing or _best_move(situation, moves)


def _attack(situation: Situation, move: Order, unit: Unit) -> Order | None:
    """The best attack to add to a move, which leaves the unit as given."""
    choices, phase, rules = [], situation.phase, situation.rules
    for weapon in situation.weapons:
        reached = _reached(situation, unit, weapon)
        if reached and not (move.moves and hindrance(unit, weapon, phase, True, rules)):
            choices.append((weapon, _target_for(weapon, reached, situation)))
    if not choices:
        return None
    weapon, target = max(choices, key=lambda each: _promise(unit, each, situation)) if choices[1:] else choices[0]
    return unchecked_copy(move, weapon=weapon.name, target=target)


def _reached(situation: Situation, unit: Unit, weapon: Weapon) -> Sequence[int]:
    if unit.at is None:
        return range(len(situation.enemies))
    terrain, rules = situation.terrain, situation.rules
    return [index for index, enemy in enumerate(situation.enemies) if not obstacle(unit, weapon, enemy, terrain, rules)]


def _target_for(weapon: Weapon, reached: Sequence[int], situation: Situation) -> int:
    rank = RANK[weapon.scale or situation.unit.scale]
    ranks = [RANK[situation.enemies[index].scale] for index in reached]
    best = min(set(ranks), key=lambda each: (each > rank, abs(each - rank)))
    suitable = [index for index, each in zip(reached, ranks, strict=True) if each == best]
    return suitable[situation.place % len(suitable)]


def _promise(unit: Unit, choice: tuple[Weapon, int], situation: Situation) -> float:
    """A rough worth, good only for comparing weapons."""
    weapon, enemy, rules = choice[0], situation.enemies[choice[1]], situation.rules
    plan = plan_attack(unit, weapon, enemy, rules=rules)
    chance = 1 - ((plan.needs - 1) / SIDES) ** (2 if weapon.twin_linked else 1)
    damage = read_dice(plan.damage).mean
    if plan.target_scale == "larger":
        damage = rules.scaling.glancing_damage + (damage - rules.scaling.glancing_damage) / (SIDES + 1 - plan.needs)
    return chance * min(damage / 2 if plan.coating else damage, enemy.hit_points + enemy.suit_hit_points)


def _threatens(situation: Situation, unit: Unit) -> bool:
    """Whether it can get at an enemy from here, in this phase or when its weapon is next ready."""
    usable = [weapon for weapon in unit.weapons if not hindrance(unit, weapon, None, False, situation.rules)]
    return any(_reached(situation, unit, weapon) for weapon in usable)


def _out_of_reach(situation: Situation, attack: Order) -> Order:
    """A flyer that fights at range takes off, if any enemy has a close combat weapon."""
    here, reach = spot_of(situation.unit), situation.rules.field.reach
    landed = here == surface(here.at, situation.terrain)
    if landed and any(weapon.close_combat for enemy in situation.enemies for weapon in enemy.weapons):
        aloft = unchecked_copy(attack, altitude=here.altitude + 2 * reach)
        return aloft if situation.allows(aloft) else attack
    return attack


def _get_out(situation: Situation) -> Order | None:
    """A passenger rides until it can fight, or until its carrier can get no nearer."""
    unit, out = situation.unit, Order(to=situation.unit.at)
    if not unit.weapons or not situation.allows(out):
        return None
    for move in [out, *_approaches(situation)]:
        if _threatens(situation, after := intent_of(move, situation).unit):
            return _attack(situation, move, after) or move
    place = situation.ally_names.index(str(unit.aboard))
    carrier = situation.allies[place]
    driving = unchecked_copy(situation, unit=carrier, place=place, phase=1, move=speed_of(carrier, situation.rules))
    return None if _best_move(driving, _approaches(driving)) else out


def _quarry(situation: Situation) -> Spot | None:
    """The enemy that is quickest to get to, or else a place where one is suspected."""
    here, terrain = spot_of(situation.unit), situation.terrain
    spots = [*map(spot_of, situation.enemies)] or [surface(point, terrain) for point in situation.suspected]
    nearest = sorted(spots, key=lambda spot: distance(here, spot))[:_ENEMIES_WEIGHED]
    return min(nearest, key=lambda spot: _way_length(situation, here, spot), default=None)


def _way_length(situation: Situation, start: Spot, goal: Spot) -> float:
    unit, terrain, rules = situation.unit, situation.terrain, situation.rules
    if not can_be(unit, goal, terrain, rules):
        return 2 * _NO_WAY + distance(start, goal)
    if share_of_move(unit, "air", rules):
        return distance(start, goal)
    length = route(going_of(unit, start.at, terrain, rules), start.at, goal.at)[0]
    return min(length + abs(start.altitude - goal.altitude), _NO_WAY + distance(start, goal))


def _approaches(situation: Situation) -> list[Order]:
    """The moves towards its quarry that the unit may make, the surest first."""
    unit, goal = situation.unit, _quarry(situation)
    if goal is None:
        return []
    here, rules = spot_of(unit), situation.rules
    # Stopping just short keeps two who charge each other from changing places for ever.
    short = between(goal.at, here.at, min(1, 0.9 * rules.field.reach / (math.dist(here.at, goal.at) or 1)))
    beside = _way_length(situation, goal, Spot(short, goal.altitude)) <= rules.field.reach
    to = short if beside and situation.enemies else goal.at
    stays_aloft = here.altitude > goal.altitude >= 0 and not all(weapon.close_combat for weapon in unit.weapons)
    follows = not stays_aloft and can_be(unit, goal, situation.terrain, rules)
    moves = [Order(to=to, altitude=goal.altitude if follows else None), *_leaps(situation, Spot(to, goal.altitude))]
    return [move for move in moves if situation.allows(move)]


def _leaps(situation: Situation, goal: Spot) -> Iterator[Order]:
    unit, rules = situation.unit, situation.rules
    here = spot_of(unit).at
    length = math.dist(here, goal.at) or 1
    for system in systems_of(unit, rules):
        for step in range(_LEAPS_TRIED, 0, -1):
            if system.jump:
                longest = min(length, system.jump.share * speed_of(unit, rules))
                yield Order(to=between(here, goal.at, longest * step / _LEAPS_TRIED / length), by="jump")
            if system.teleport:
                longest = min(length, system.teleport.range)
                yield Order(to=between(here, goal.at, longest * step / _LEAPS_TRIED / length), by="teleport")
        if system.jump:
            yield Order(to=goal.at, altitude=goal.altitude, by="jump")


def _best_move(situation: Situation, moves: list[Order]) -> Order | None:
    """The move that leaves the least way to go, if any gains ground."""
    goal = _quarry(situation)
    if goal is None or not moves:
        return None
    here = spot_of(situation.unit)
    left = {move: _way_length(situation, intent_of(move, situation).ends or here, goal) for move in moves}
    best = min(left, key=left.__getitem__)
    if (edge := _short_cut(situation, goal, left[best])) is not None:
        return edge
    return best if left[best] < _way_length(situation, here, goal) - 0.1 else None


def _short_cut(situation: Situation, goal: Spot, way_round: float) -> Order | None:
    """A walk up to what is in the way, if a leap from there beats going round."""
    unit, terrain, here = situation.unit, situation.terrain, spot_of(situation.unit)
    edge = walk(going_of(unit, here.at, terrain, situation.rules), (here.at, goal.at), math.inf)[0]
    walked = math.dist(here.at, edge)
    if walked < 0.1 or edge == goal.at or here != surface(here.at, terrain) or unit.aboard:
        return None
    there = unchecked_copy(situation, unit=unchecked_copy(unit, at=edge), phase=1)
    landings = [surface(leap.to or edge, terrain) for leap in _leaps(there, goal) if there.allows(leap)]
    shorter = any(walked + _way_length(there, landing, goal) < way_round for landing in landings)
    return Order(to=edge) if shorter else None
