"""Hits and explosions land on the field. Their clouds reach friends, enemies and doors alike."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from neotroops.common.value import unchecked_copy
from neotroops.model.entity import with_condition
from neotroops.model.hit import Explosion, Hit
from neotroops.rules.combat.attacks import after_attack
from neotroops.rules.combat.blow import blow_of
from neotroops.rules.combat.damage import Aftermath, take_blows, take_cloud
from neotroops.rules.combat.explosions import Cloud, gathered
from neotroops.skirmish.turn.aiming import cover_of
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import Strike, place_of
from neotroops.skirmish.world.field import hurled_to, is_tight
from neotroops.skirmish.world.geometry import Neighbours, Point, away, middle_of

# Distances from an explosion are rounded to this many decimals, so that a miss by 3 m is 3 m in every direction.
_DECIMALS = 4
_SLACK = 10**-_DECIMALS / 2


class Bang(NamedTuple):
    """An explosion at its centre, with the units that it `struck` directly, its cause, and the sides that saw it."""

    blast: Explosion
    centre: Point
    struck: tuple[int, ...]
    by: str | None
    strikes: Sequence[Strike] = ()
    witnesses: tuple[str, ...] = ()


def land_all(board: Board) -> list[Bang]:
    """Land the strikes that are due. Returns every explosion."""
    due = [_followed(board, strike) for strike in board.pending if strike.lands <= board.turn]
    board.pending = [strike for strike in board.pending if strike.lands > board.turn]
    bangs: list[Bang] = []
    for together in _by_place(board, [strike for strike in due if not strike.weapon]):
        strike = together[0]
        if strike.blast:
            bangs += _explode(board, together)
        elif strike.target:
            index = place_of(board.battle, strike.target)
            bangs += land_blasts(board, _hit(board, index, strike.hits, _cover(board, index, strike), strike.by))
    for strike in due:
        if strike.weapon and strike.target:
            board.about(index := place_of(board.battle, strike.target))
            so_far = Aftermath(board.units[index].entity)
            after = after_attack(so_far, strike.weapon, strike.hits, strike.by, board.dice, board.rules)
            bangs += land_blasts(board, _keep_harm(board, index, after, strike.by))
    return bangs


def scripted_hit(board: Board, indexes: Iterable[int], hit: Hit) -> list[Bang]:
    """Land a hit with no attacker on each of some units, once the turn has closed."""
    present = [it for it in indexes if board.units[it].status == "present" and board.units[it].entity.alive]
    return _scripted(board, [bang for index in present for bang in _hit(board, index, [hit], 0, None)])


def scripted_blast(board: Board, blast: Explosion, centre: Point) -> list[Bang]:
    """Set off an explosion with no attacker, once the turn has closed."""
    return _scripted(board, [_going_off(board, Bang(blast, centre, (), None))])


def _scripted(board: Board, bangs: list[Bang]) -> list[Bang]:
    board.regroup()
    settle(board, bangs := land_blasts(board, bangs))
    for index in board.attacked:
        # A dose or a new fire belongs to the turn that has closed.
        if (entity := board.units[index].entity).condition.dosed or entity.condition.just_ignited:
            board.set_entity(index, with_condition(entity, dosed=False, just_ignited=False))
    board.regroup()
    return bangs


def _followed(board: Board, strike: Strike) -> Strike:
    """A shot in flight misses a target that has since left, or stepped behind a wall."""
    if strike.target is None:
        return strike
    target = board.units[place_of(board.battle, strike.target)]
    if target.status == "present" and target.at == strike.at:
        return strike
    if target.status == "present" and (strike.melee or board.field.in_sight(strike.origin, target.at)):
        return unchecked_copy(strike, at=target.at)
    return unchecked_copy(strike, target=None, missed=True, aimed_at=strike.target)


def _by_place(board: Board, due: list[Strike]) -> list[list[Strike]]:
    """The strikes, in groups that land together. Charges come last.

    An explosive that is on target takes with it the others on target in the same place. As in `attack`, a miss goes
    off by itself.
    """
    spots: dict[Point, list[int]] = {}
    for rank, strike in enumerate(due):
        if strike.blast and not strike.missed:
            spots.setdefault(strike.at, []).append(rank)
    places, found = Neighbours((spot, spot) for spot in spots), []
    for strike in due:
        if not strike.blast or strike.missed:
            found.append([strike])
        elif strike.at in spots:
            ranks = spots.pop(strike.at)
            for *_, spot in places.within(strike.at, board.rules.skirmish.one_place + _SLACK):
                if spot in spots and board.field.in_sight(strike.at, spot):
                    ranks += spots.pop(spot)
            found.append([due[rank] for rank in sorted(ranks)])
    return sorted(found, key=lambda together: any(strike.melee and strike.blast for strike in together))


def _explode(board: Board, together: list[Strike]) -> Iterator[Bang]:
    """A unit that was hit by one of the explosions that add up is hit by their sum."""
    adding = [it for it in together if it.blast and it.blast.kind != "electric"]
    electric = [it for it in together if it.blast and it.blast.kind == "electric"]
    for blast in gathered(tuple(it.blast for it in together if it.blast)):
        strikes = adding
        if blast.kind == "electric":
            strikes = [electric.pop([it.blast for it in electric].index(blast))]
        covers: dict[int, int] = {}
        for strike in strikes:
            if strike.target is not None:
                index = place_of(board.battle, strike.target)
                covers[index] = min(cover := _cover(board, index, strike), covers.get(index, cover))
        centre = _middle(board, [it.at for it in strikes if it.target] or [it.at for it in strikes])
        by = max(strikes, key=lambda it: it.blast.damage if it.blast else 0).by
        bangs = [_going_off(board, Bang(blast, centre, tuple(covers), by, strikes))]
        for index, cover in covers.items():
            bangs += _hit(board, index, [blast.direct_hit], cover, by)
        yield from land_blasts(board, bangs)


def _middle(board: Board, spots: list[Point]) -> Point:
    if len(distinct := set(spots)) == 1:
        return spots[0]
    middle = middle_of(distinct)
    return middle if board.field.in_sight(spots[0], middle) else spots[0]


def _cover(board: Board, index: int, strike: Strike) -> int:
    return 0 if strike.melee else max(strike.cover, cover_of(board.units[index], strike.origin, board.field))


def _cover_from_cloud(board: Board, index: int, bang: Bang) -> int:
    """As in `attack`, a target keeps its cover against a miss. An order's cover at a spot is for every unit."""
    unit = board.units[index]
    if missed := [it for it in bang.strikes if it.aimed_at == unit.name]:
        return _cover(board, index, missed[0])
    given = min([0 if it.target or it.aimed_at else it.cover for it in bang.strikes], default=0)
    return max(given, cover_of(unit, bang.centre, board.field))


def _hit(board: Board, index: int, hits: Sequence[Hit], cover: int, by: str | None) -> list[Bang]:
    board.about(index)
    board.attacked.add(index)
    blows = [blow_of(hit, cover, by) for hit in hits]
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
    """Log an explosion. Its witnesses are fixed now, before it blows a door or kills an observer."""
    if not board.dice.recording:
        return bang
    blast, (x, y), struck, by, *_ = bang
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
        exploded.append(bang := waiting.popleft())
        blast, centre, struck, by, *_ = bang
        tight = is_tight(board.field, centre)
        for metres, _, index in board.members(None).within(centre, blast.danger_radius_under(rules) + _SLACK):
            unit = board.units[index]
            if index in struck or not unit.entity.alive or not board.field.in_sight(centre, unit.at):
                continue
            board.about(index)
            board.attacked.add(index)
            cloud = Cloud(blast, round(metres, _DECIMALS), _cover_from_cloud(board, index, bang), tight, by=by)
            after = take_cloud(unit.entity, cloud, board.dice, rules)
            waiting += _keep_harm(board, index, after, by)
            if after.thrown > board.hurled.get(index, (0, None))[0]:
                # From the very centre, it is hurled away from the attacker.
                source = board.units[place_of(board.battle, by)].at if by and not metres else centre
                board.hurled[index] = (
                    after.thrown,
                    hurled_to(board.field, unit.at, away(unit.at, source, after.thrown), unit.entity.width),
                )
    return exploded


def settle(board: Board, bangs: list[Bang]) -> None:
    """Blow doors and move thrown units. This comes last, so that simultaneous strikes all see the same field."""
    field = board.field
    blown = {name: it.by for it in bangs for name in sorted(field.doors) if field.blows(name, it.blast, it.centre)}
    for name, by in blown.items():
        board.set_door(name, "blown")
        board.about_door(name)
        board.dice.note("{door:The door} is blown open", kind="door", door=name, state="blown", by=by)
    for index, (_, at) in board.hurled.items():
        if board.units[index].entity.alive:
            board.place(index, at)
    board.hurled.clear()
