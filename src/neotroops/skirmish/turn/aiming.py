"""Who attacks whom once all have moved, and what positions add to each plan. Previews and forecasts use this too."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from neotroops.common.value import unchecked_copy
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.model.ruleset import Ruleset
from neotroops.rules.combat.ammo import Readied, explosions_fired, shares
from neotroops.rules.combat.circumstances import flies_above, is_rapid, reach, target_of
from neotroops.rules.combat.dodging import is_distinct
from neotroops.rules.combat.explosions import gathered
from neotroops.rules.combat.planning import AttackPlan, plan, spend
from neotroops.rules.combat.situation import Situation
from neotroops.skirmish.turn.board import Armed, Board, reacts
from neotroops.skirmish.world.field import Field, is_tight
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.units import Contact, Unit, hidden_from

T = TypeVar("T")


class Planned(NamedTuple):
    plan: AttackPlan
    at: Point
    # The units that share the hits, the target first. Empty for a spot.
    group: tuple[int, ...]
    # The attacker once the whole burst is paid for, of which this plan may be a share.
    spent: Entity


class Encounter(NamedTuple):
    """What a battle adds to an attack, whichever weapon is used. `doing` is the target's action."""

    last_weapon: str | None
    tight: bool
    cover: int = 0
    doing: str = "wait"
    tracked: bool = False
    warned: bool = True

    def situation(self, weapon: Weapon, given: Situation, *, dense: bool = False) -> Situation:
        return _defending(given, self.doing, weapon)._replace(
            switching=self.last_weapon not in (None, weapon.name),
            tight=self.tight,
            cover=max(self.cover, given.cover),
            tracked=self.tracked and weapon.tracking,
            can_react=self.warned,
            dense=dense,
            # A dense group holds only units that the weapon's rapid fire applies to.
            outclassed=dense,
        )


def encounter(attacker: Unit | Contact, target: Unit | Contact, cover: int, doing: str, tight: bool) -> Encounter:
    """The `attacker` is as it was when the turn began. A side does not know what a contact last did."""
    cover = 0 if target.entity.flies else cover
    if isinstance(attacker, Contact):
        return Encounter(None, tight, cover, doing)
    tracked = attacker.tracking == target.name and is_distinct(target.entity)
    warned = target.side in attacker.seen_by or is_alert(target, doing)
    return Encounter(_last_weapon(attacker), tight, cover, doing, tracked, warned)


def _last_weapon(unit: Unit) -> str | None:
    """A vehicle's weapons are all mounted and ready, so it never has to switch."""
    return None if unit.entity.kind == "vehicle" else unit.last_weapon


def _defending(situation: Situation, doing: str, weapon: Weapon) -> Situation:
    if doing not in ("run", "parry"):
        return situation
    return situation._replace(defender_running=doing == "run", parrying=doing == "parry" and weapon.melee)


def is_alert(unit: Unit | Contact, doing: str) -> bool:
    """Whether a unit can answer an enemy that has only just shown itself."""
    return doing == "prepare" or reacts(unit)


def dense_group(
    attacker: Entity,
    weapon: Weapon,
    target: Entity,
    doing: str,
    near: Iterable[tuple[T, Entity, str]],
    rules: Ruleset,
) -> list[T]:
    """Those who share a burst with its target: the `near` (key, entity, action) that are no harder to hit."""

    def multiplies(entity: Entity) -> bool:
        outclassed = entity.kind == "creature" != attacker.kind
        reached = not (weapon.melee and flies_above(entity, attacker))
        return reached and is_rapid(weapon, large=entity.large, outclassed=outclassed)

    def value(entity: Entity, action: str) -> int:
        return target_of(entity, _defending(Situation(), action, weapon), rules, melee=weapon.melee, slow=False).value

    if not multiplies(target):
        return []
    members = (key for key, it, action in near if multiplies(it) and value(it, action) <= value(target, doing))
    # Hits are dealt one to each member, so a larger group would change nothing.
    return list(islice(members, weapon.rate_of_fire * rules.attacks.rapid_die))


def plans_of(board: Board, index: int) -> list[Planned]:
    """A plan for each weapon and target, or none if the attack cannot be made as things now stand."""
    _, _, targets, armed = board.intents[index]
    if armed is None:
        return []
    attacker, planned = board.units[index].entity, list[Planned]()
    for weapons, named in assigned(armed.weapons, targets):
        chosen = _targets(board, index, armed._replace(weapons=weapons), named)
        for ready in weapons if chosen is not None else ():
            planned += _plans(board, index, attacker, ready, armed, chosen or ())
            attacker = planned[-1].spent
    return planned


def assigned(weapons: Sequence[Readied], targets: Sequence[T]) -> list[tuple[Sequence[Readied], Sequence[T]]]:
    """With as many targets as weapons, each weapon has its own. Otherwise every weapon is shared among them all."""
    if len(weapons) == len(targets) > 1:
        return [([weapon], [target]) for weapon, target in zip(weapons, targets, strict=True)]
    return [(weapons, targets)]


def _targets(board: Board, index: int, armed: Armed, named: Sequence[int]) -> Sequence[int] | None:
    """The units that these weapons attack: none for a spot, and None if they hold their fire."""
    unit, spares = board.units[index], board.intents[index].order.spare_friends
    furthest = min([reach(it.weapon, board.rules, aimed=armed.situation.aimed) for it in armed.weapons])
    melee = True in [it.weapon.melee for it in armed.weapons]

    def can_fire_at(at: Point) -> bool:
        clear = distance(unit.at, at) <= furthest and board.field.in_sight(unit.at, at)
        return clear and not (spares and _reaches_friends(board, unit, armed, at))

    def can_attack(target: int) -> bool:
        it = board.units[target]
        return _visible(it, unit.side) and not (melee and flies_above(it.entity, unit.entity)) and can_fire_at(it.at)

    if armed.spot is not None:
        return () if can_fire_at(armed.spot) else None
    if open_to_it := [*filter(can_attack, named)]:
        return open_to_it
    # A gun that has lost its target turns on another. Warheads are not redirected, since they are scarce.
    if named and not all(it.weapon.hit and it.weapon.mount != "pack" for it in armed.weapons):
        return None
    # An ordinary unit is surprised by any enemy that it did not see when the turn began.
    alert = is_alert(unit, board.action(index))
    for *_, enemy in board.unhidden_enemies(unit.side).within(unit.at, furthest):
        if (alert or unit.side in board.battle.units[enemy].seen_by) and can_attack(enemy):
            return [enemy]
    return None


def _visible(unit: Unit, side: str) -> bool:
    return unit.side == side or not hidden_from(unit, side)


def _reaches_friends(board: Board, unit: Unit, armed: Armed, at: Point) -> bool:
    """Whether the cloud would reach a friend, a captive or a neutral."""
    thrown = [it for it in armed.weapons if not it.weapon.hit and not it.weapon.melee]
    if not thrown:
        return False
    blasts = gathered(tuple(blast for it in thrown for blast in explosions_fired(unit.entity, it, it.shots)))
    near = board.members(None).within(at, max(blast.diameter_under(board.rules) for blast in blasts) / 2)
    return any(
        not board.hostile(unit.side, it := board.units[index])
        and board.field.in_sight(at, it.at)
        and board.sees(unit.side, index)
        for *_, index in near
    )


def _plans(
    board: Board, index: int, attacker: Entity, ready: Readied, armed: Armed, targets: Sequence[int]
) -> list[Planned]:
    unit, weapon, rules, planned = board.units[index], ready.weapon, board.rules, list[Planned]()
    spent = spend(attacker, ready, rules)
    if armed.spot is not None:
        situation = Encounter(_last_weapon(unit), is_tight(board.field, armed.spot)).situation(weapon, armed.situation)
        made = plan(attacker, ready, (), distance(unit.at, armed.spot), situation, rules)
        return [Planned(made, armed.spot, (), spent)]
    for place, share in zip(targets, shares(ready, len(targets)) if len(targets) > 1 else [ready], strict=True):
        target, doing = board.units[place], board.action(place)
        others = _sharing(board, unit, weapon, place) if weapon.rapid else []
        cover = board.field.cover_at(target.at, unit.at)
        met = encounter(board.battle.units[index], target, cover, doing, is_tight(board.field, target.at))
        situation = met.situation(weapon, armed.situation, dense=bool(others))
        # The others are no harder to hit, so the test is the one against the target.
        made = plan(attacker, share, [target.entity], distance(unit.at, target.at), situation, rules)
        made = unchecked_copy(made, group_size=1 + len(others)) if others else made
        planned.append(Planned(made, target.at, (place, *others), spent))
    return planned


def _sharing(board: Board, unit: Unit, weapon: Weapon, place: int) -> list[int]:
    target, furthest = board.units[place], reach(weapon, board.rules, aimed=False)
    near = (
        (index, other.entity, board.action(index))
        for *_, index in board.members(target.side).within(target.at, board.rules.skirmish.dense_group)
        if index != place
        and board.hostile(unit.side, other := board.units[index])
        and _visible(other, unit.side)
        and distance(unit.at, other.at) <= furthest
        and board.field.in_sight(unit.at, other.at)
    )
    return dense_group(unit.entity, weapon, target.entity, board.action(place), near, board.rules)


def cover_of(unit: Unit | Contact, source: Point, field: Field) -> int:
    return 0 if unit.entity.flies else field.cover_at(unit.at, source)
