"""Strikes land, explosions in one place add up, and their clouds reach friend, enemy and door alike."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neotroops.common.value import unchecked_copy
from neotroops.model.hit import Explosion, Hit
from neotroops.rules.combat.blow import Blow
from neotroops.rules.combat.damage import Aftermath, take_blows, take_cloud
from neotroops.rules.combat.explosions import Cloud, gathered
from neotroops.skirmish.turn.aiming import cover_of
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import Strike, place_of
from neotroops.skirmish.world.field import hurled_to, is_tight, sees_door
from neotroops.skirmish.world.geometry import Neighbours, Point, away, middle_of


class Bang(NamedTuple):
    """An explosion at its centre, with those who took it directly, the unit that caused it, and any witnesses."""

    blast: Explosion
    centre: Point
    struck: tuple[int, ...]
    by: str | None
    witnesses: tuple[str, ...] = ()


def land_all(board: Board) -> list[Bang]:
    """Returns all that exploded."""
    due = [_followed(board, strike) for strike in board.pending if strike.lands <= board.turn]
    board.pending = [strike for strike in board.pending if strike.lands > board.turn]
    bangs: list[Bang] = []
    for together in _by_place(board, due):
        strike = together[0]
        if strike.blast:
            bangs += _explode(board, together)
        elif strike.target:
            index = place_of(board.battle, strike.target)
            bangs += land_blasts(board, _hit(board, index, strike.hits, _cover(board, index, strike), strike.by))
    return bangs


def _followed(board: Board, strike: Strike) -> Strike:
    """A shot in flight is lost on a target that has since left, or stepped behind a wall."""
    if strike.target is None:
        return strike
    target = board.units[place_of(board.battle, strike.target)]
    if target.status == "present" and target.at == strike.at:
        return strike
    if target.status == "present" and (strike.melee or board.field.in_sight(strike.origin, target.at)):
        return unchecked_copy(strike, at=target.at)
    return unchecked_copy(strike, target=None)


def _by_place(board: Board, due: list[Strike]) -> list[list[Strike]]:
    """Hits land one by one, and explosions with all that are within a metre of one of them. Charges go last."""
    left = {rank: strike for rank, strike in enumerate(due) if strike.blast}
    spots: dict[Point, list[int]] = {}
    for rank, strike in left.items():
        spots.setdefault(strike.at, []).append(rank)
    places, found = Neighbours((spot, spot) for spot in spots), []
    for rank, strike in enumerate(due):
        if not strike.blast:
            found.append([strike])
        elif rank in left:
            ranks, reached = spots.pop(strike.at), [strike.at]
            for here in reached:
                # Scatter is rounded, and a miss by a metre must be one in every direction.
                for *_, spot in places.within(here, board.rules.skirmish.one_place + 1e-5):
                    if spot in spots and board.field.in_sight(here, spot):
                        ranks += spots.pop(spot)
                        reached.append(spot)
            found.append([left.pop(each) for each in sorted(ranks)])
    return sorted(found, key=lambda together: any(strike.melee and strike.blast for strike in together))


def _explode(board: Board, together: list[Strike]) -> Iterator[Bang]:
    """Whoever was hit by one of the explosions is hit by their sum."""
    covers: dict[int, int] = {}
    for strike in together:
        if strike.target is not None:
            index = place_of(board.battle, strike.target)
            covers[index] = min(cover := _cover(board, index, strike), covers.get(index, cover))
    centre = _middle(board, [it.at for it in together if it.target] or [it.at for it in together])
    by = max(together, key=lambda it: it.blast.damage if it.blast else 0).by
    for blast in gathered(tuple(it.blast for it in together if it.blast)):
        bangs = [_going_off(board, Bang(blast, centre, tuple(covers), by))]
        for index, cover in covers.items():
            bangs += _hit(board, index, [blast.direct_hit], cover, by)
        yield from land_blasts(board, bangs)


def _middle(board: Board, spots: list[Point]) -> Point:
    if len(distinct := set(spots)) == 1:
        return spots[0]
    middle = middle_of(distinct)
    return middle if board.field.in_sight(spots[0], middle) else spots[0]


def _cover(board: Board, index: int, strike: Strike) -> int:
    return 0 if strike.melee else max(strike.cover, cover_of(board, board.units[index], strike.origin))


def _hit(board: Board, index: int, hits: Sequence[Hit], cover: int, by: str | None) -> list[Bang]:
    board.about(index)
    board.attacked.add(index)
    blows = [Blow(hit, cover, by=by) for hit in hits]
    return _keep_harm(board, index, take_blows(board.units[index].entity, blows, board.dice, board.rules), by)


def _keep_harm(board: Board, index: int, after: Aftermath, by: str | None) -> list[Bang]:
    """Harm from a strike spoils any job that the unit had begun."""
    if board.units[index].jobs and after.entity != board.units[index].entity:
        board.change(index, jobs=())
    return keep_damage(board, index, after, by)


def keep_damage(board: Board, index: int, after: Aftermath, by: str | None) -> list[Bang]:
    """Returns whatever exploded on the unit."""
    board.set_entity(index, after.entity)
    return [_going_off(board, Bang(blast, board.units[index].at, (index,), by)) for blast in after.explosions]


def _going_off(board: Board, bang: Bang) -> Bang:
    """Who sees it is settled now, before it blows a door or fells a watcher."""
    if not board.dice.recording:
        return bang
    blast, (x, y), struck, by, _ = bang
    witnesses = tuple(
        side for side in board.sides if (board.sees(side, struck[0]) if struck else board.in_sight_of(side, (x, y)))
    )
    board.dice.set_witnesses(witnesses)
    text = "A {blast} goes off at ({x}, {y})" + (", on {unit}" if struck else "")
    radius = blast.diameter_under(board.rules) / 2
    unit = board.units[struck[0]].name if struck else None
    board.dice.note(text, kind="cloud", blast=blast, x=x, y=y, radius=radius, unit=unit, by=by)
    return bang._replace(witnesses=witnesses)


def land_blasts(board: Board, bangs: list[Bang]) -> list[Bang]:
    """Each cloud strikes all in reach and in sight of its centre, nearest first; what they set off follows."""
    waiting, rules, exploded = deque(bangs), board.rules, []
    while waiting:
        exploded.append(waiting.popleft())
        blast, centre, struck, by, _ = exploded[-1]
        tight = is_tight(board.field, centre)
        for metres, _, index in board.members(None).within(centre, blast.danger_radius_under(rules)):
            unit = board.units[index]
            if index in struck or not unit.entity.alive or not board.field.in_sight(centre, unit.at):
                continue
            board.about(index)
            board.attacked.add(index)
            cloud = Cloud(blast, metres, cover_of(board, unit, centre), tight, by=by)
            after = take_cloud(unit.entity, cloud, board.dice, rules)
            waiting += _keep_harm(board, index, after, by)
            if after.thrown > board.hurled.get(index, (0, None))[0]:
                # From the very centre, it is hurled away from the attacker.
                source = board.units[place_of(board.battle, by)].at if by and not metres else centre
                board.hurled[index] = after.thrown, hurled_to(board.field, unit.at, away(unit.at, source, after.thrown))
    return exploded


def settle(board: Board, bangs: list[Bang]) -> None:
    """Only now do doors give and the hurled come down, so that simultaneous strikes find all as it stood."""
    field = board.field
    blown = {name: it.by for it in bangs for name in sorted(field.doors) if field.blows(name, it.blast, it.centre)}
    for name, by in blown.items():
        board.set_door(name, "blown")
        if board.dice.recording:
            seeing = (it.side for it in board.units if it.active and sees_door(board.field, it.at, name))
            board.dice.set_witnesses(tuple(dict.fromkeys(seeing)))
        board.dice.note("The door {door} is blown open", kind="door", door=name, state="blown", by=by)
    for index, (_, at) in board.hurled.items():
        if board.units[index].entity.alive:
            board.place(index, at)
    board.hurled.clear()
