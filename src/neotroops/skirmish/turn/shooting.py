"""Step 4 of the turn: every attack is planned on the same state, and rolled before any of them lands."""

from collections.abc import Iterator

from neotroops.common.value import unchecked_copy
from neotroops.rules.combat.ammo import hit_of
from neotroops.rules.combat.attacks import dealt_to
from neotroops.rules.combat.firing import Shot, roll_attack, scatter
from neotroops.skirmish.turn.actions.attacks import is_planted, note_no_shot, note_pending, note_sharing
from neotroops.skirmish.turn.aiming import Planned, is_alert, plans_of
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.turn.stealth import Ambush, ambush_of, give_away
from neotroops.skirmish.world.battle import Strike
from neotroops.skirmish.world.field import as_far_as
from neotroops.skirmish.world.geometry import distance


def shoot_all(board: Board) -> list[Ambush]:
    """Roll all attacks and leave their strikes pending. Returns those made by units that some side did not see."""
    firing = [index for index, intent in board.intents.items() if intent.armed and board.units[index].active]
    planned: dict[int, list[Planned]] = {}
    ambushes: list[Ambush] = []
    looking = firing
    while looking:
        found = {index: plans for index in looking if (plans := plans_of(board, index))}
        planned |= found
        unseen = [ambush for index, plans in found.items() if (ambush := ambush_of(board, index, plans))]
        ambushes += unseen
        uncovered = sum([give_away(board, ambush) for ambush in unseen])
        board.unhidden.clear()
        # Those who are prepared or quick look again, whenever an attacker has given itself away.
        looking = [
            it for it in looking if uncovered and it not in found and is_alert(board.units[it], board.action(it))
        ]
    for index in firing:
        if index in planned:
            _shoot(board, index, planned[index])
        elif board.dice.recording:
            note_no_shot(board, index)
    return ambushes


def _shoot(board: Board, index: int, plans: list[Planned]) -> None:
    unit, intent = board.units[index], board.intents[index]
    if len(intent.targets) > 1:
        note_sharing(board, index, [it.group[0] for it in plans])
    for planned in plans:
        plan, (x, y), group, _ = planned
        if board.dice.recording and group and not board.sees((target := board.units[group[0]]).side, index):
            board.tell(target.side, "unseen attack", "is attacked by somebody unseen", target.name)
        board.about(index, *group[:1])
        text = "takes aim at ({x}, {y})"
        board.dice.note(text, who=unit.name, kind="line of fire", x0=unit.at[0], y0=unit.at[1], x=x, y=y)
        shot = roll_attack(plan, board.dice)
        if shot.hits or shot.impacts or board.rules.mechanics:
            board.pending += _strikes(board, index, planned, shot)
        board.attacked.update(group)
    board.change(index, entity=planned.spent, last_weapon=plan.weapon.name)


def _strikes(board: Board, index: int, planned: Planned, shot: Shot) -> Iterator[Strike]:
    unit, (plan, at, group, _), weapon = board.units[index], planned, planned.plan.weapon
    lands = board.turn + (board.rules.skirmish.fuse_turns if is_planted(weapon) else plan.flight_turns)
    strike = unchecked_copy(
        _BLANK, lands=lands, side=unit.side, origin=unit.at, at=at, melee=weapon.melee, by=unit.name
    )
    if cover := board.intents[index].order.cover:
        strike = unchecked_copy(strike, cover=cover)
    for place, member in enumerate(group):
        name, hits = board.units[member].name, dealt_to(shot.hits, place, len(group))
        if hits and (hit := hit_of(weapon)):
            # Without the plan's cover: each member has its own, where it stands when the hits land.
            yield unchecked_copy(strike, target=name, hits=(hit,) * len(hits))
        if any(mechanic.attacked for mechanic in board.rules.mechanics):
            yield unchecked_copy(strike, target=name, hits=hits, weapon=weapon)
    for impact in shot.impacts:
        # Directions count from the line of fire, so that nothing depends on the compass.
        on, left = scatter(impact, dice=board.dice, rules=board.rules)
        metres = distance(unit.at, at)
        cos, sin = ((at[0] - unit.at[0]) / metres, (at[1] - unit.at[1]) / metres) if metres else (1, 0)
        dx, dy = on * cos - left * sin, on * sin + left * cos
        target = board.units[group[0]].name if group else None
        aim = {"missed": True, "aimed_at": target} if impact.distance else {"target": target}
        spot = as_far_as(board.field, at, (at[0] + dx, at[1] + dy))
        yield unchecked_copy(strike, at=spot, blast=impact.explosion, **aim)
    if lands > board.turn and (shot.hits or shot.impacts):
        note_pending(board, index, weapon, lands)


_BLANK = Strike(0, "nobody", (0, 0), (0, 0))
