"""What gives a unit away, and what raises the alarm. That takes a witness who lives through the turn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neotroops.model.sections import Signature
from neotroops.rules.combat.signatures import at_rest, emitted, sensed, spot, spotting_modifiers
from neotroops.skirmish.turn.aiming import Planned
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.sighting import forget, leave_lead, reveal
from neotroops.skirmish.turn.strikes import Bang
from neotroops.skirmish.world.geometry import Point
from neotroops.skirmish.world.units import Unit


class Ambush(NamedTuple):
    """An attack by a unit that some `sides` did not see. The `victims` are those it went for in melee."""

    attacker: int
    sides: list[str]
    signature: Signature
    victims: list[int]


def ambush_of(board: Board, index: int, plans: Sequence[Planned]) -> Ambush | None:
    unit, armed = board.units[index], board.intents[index].armed
    if armed is None or len(unit.seen_by) == len(board.sides) - 1:
        return None
    each = [emitted(unit.entity, ready, board.rules) for ready in armed.weapons]
    strongest = Signature(max(it.noise for it in each), max(it.heat for it in each), max(it.visibility for it in each))
    victims = [member for planned in plans if planned.plan.weapon.melee for member in planned.group]
    unaware = [side for side in board.sides if side != unit.side and side not in unit.seen_by]
    return Ambush(index, unaware, strongest, victims)


def give_away(board: Board, ambush: Ambush) -> bool:
    """Show an attacker to each side that makes it out, in time to answer. Returns whether its cloak had hidden it."""
    unit = board.units[ambush.attacker]
    sides = [side for side in ambush.sides if _makes_out(board, side, ambush)]
    for side in sides:
        _show(board, ambush.attacker, side)
    return bool(sides) and unit.entity.cloaked


def _makes_out(board: Board, side: str, ambush: Ambush) -> bool:
    """A cloak fails within sight, as far as what a watcher senses of the attack carries."""
    unit, trace = board.units[ambush.attacker], ambush.signature
    if not (in_sight := board.in_sight_of(side, unit.at)) or not unit.entity.cloaked:
        return in_sight
    furthest = _carries(board, max(trace.noise, trace.heat, trace.visibility) + 1)
    for metres, watcher in _watchers(board, side, unit.at, furthest):
        if (strength := sensed(watcher.entity, trace, board.rules)) and metres <= _carries(board, strength):
            return True
    return False


def _show(board: Board, index: int, side: str) -> None:
    unit = board.units[index]
    if unit.entity.cloaked and side not in unit.seen_by:
        board.tell(side, "revealed", "gives itself away to {side}", unit.name, side=side)
    reveal(board, index, side)


def _carries(board: Board, strength: int) -> float:
    metres = board.rules.skirmish.carries
    return metres[min(strength, len(metres) - 1)]


def _watchers(board: Board, side: str, at: Point, metres: float) -> Iterator[tuple[float, Unit]]:
    for away, _, index in board.members(side).within(at, metres):
        if board.field.in_sight(board.units[index].at, at):
            yield away, board.units[index]


def _listener(board: Board, side: str, at: Point, noise: int) -> Unit | None:
    near = board.members(side).within(at, _carries(board, noise)) if noise else ()
    return next((board.units[index] for *_, index in near), None)


def take_notice(board: Board, ambushes: Sequence[Ambush], bangs: Sequence[Bang]) -> None:
    """What the turn has told those who lived through it."""
    for ambush in ambushes:
        for side in ambush.sides:
            _notice_ambush(board, side, ambush)
    notice_harm(board, bangs)
    _spot_the_cloaked(board, {ambush.attacker: ambush.signature for ambush in ambushes})


def notice_harm(board: Board, bangs: Sequence[Bang]) -> None:
    """An attack, an explosion or a fallen friend raises the alarm."""
    for index in sorted(board.attacked):
        if board.units[index].active:
            board.raise_alarm(board.units[index].side)
    for side in board.sides:
        if bangs:
            _hear_bangs(board, side, bangs)
        if board.sides[side].alarm is None and side not in board.neutral:
            _find_the_fallen(board, side)


def _notice_ambush(board: Board, side: str, ambush: Ambush) -> None:
    index = ambush.attacker
    unit, victims = board.units[index], [board.units[victim] for victim in ambush.victims]
    if any(victim.side == side and victim.active for victim in victims) or _makes_out(board, side, ambush):
        _show(board, index, side)
        if board.hostile(side, unit):
            board.raise_alarm(side)
        return
    if side in unit.seen_by:
        forget(board, index, side)
    if board.hostile(side, unit) and (listener := _listener(board, side, unit.at, ambush.signature.noise)):
        text, (x, y) = "hears an attack from ({x}, {y})", unit.at
        board.tell(side, "heard", text, listener.name, x=x, y=y, by=unit.name)
        leave_lead(board, index, side, unit.at)
        board.raise_alarm(side)


def _hear_bangs(board: Board, side: str, bangs: Sequence[Bang]) -> None:
    own, noise = {unit.name for unit in board.units if unit.side == side}, board.rules.signatures.explosion.noise
    if board.sides[side].alarm is not None and not board.dice.recording:
        return
    heard = [(bang, listener) for bang in bangs if (listener := _listener(board, side, bang.centre, noise))]
    if board.dice.recording and (unseen := [it for bang, it in heard if side not in bang.witnesses]):
        board.tell(side, "bang", "hears an explosion", unseen[0].name)
    if any(bang.by not in own for bang, _ in heard):
        board.raise_alarm(side)


def _find_the_fallen(board: Board, side: str) -> None:
    for unit in board.units:
        if unit.side == side and unit.status == "present" and not unit.entity.in_action:
            for _, finder in _watchers(board, side, unit.at, board.rules.skirmish.body_range):
                board.tell(side, "body", "finds {unit} fallen", finder.name, unit=unit.name)
                board.raise_alarm(side)
                return


def _spot_the_cloaked(board: Board, attacking: dict[int, Signature]) -> None:
    """One test a side for each cloaked unit that it does not see, by its best observer in sight and near enough."""
    rules = board.rules
    for side in board.sides:
        for index, unit in enumerate(board.units):
            if not (unit.entity.cloaked and unit.active and board.hostile(side, unit)) or side in unit.seen_by:
                continue
            watchers = [it.entity for _, it in _watchers(board, side, unit.at, rules.signatures.spotting_range)]
            if not watchers:
                continue
            trace = attacking.get(index) or at_rest(unit.entity, rules)
            best = max(watchers, key=lambda it: sum(spotting_modifiers(it, trace, rules)))
            # To be asked for this roll, or shown it, would tell that there is something to spot.
            board.dice.set_witnesses(())
            if spot(best, unit.entity, emitting=trace, dice=board.dice, rules=rules):
                board.tell(side, "spotted", "spots {unit}", best.name, unit=unit.name)
                reveal(board, index, side)
                board.raise_alarm(side)
    board.dice.set_witnesses(None)
