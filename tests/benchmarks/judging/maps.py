"""Generated ground, and ways to turn it over. Everything comes from a seed."""

import math
import random
from itertools import pairwise

from neotroops import skirmish as sk


def box(left, bottom, right, top):
    corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    return [sk.Wall(*ends) for ends in pairwise(corners)]


def maze(seed, most=7):
    """The walls of a closed maze with one way between any two cells, and the cells as boxes."""
    rng = random.Random(seed)
    columns, rows, size = rng.randint(3, most), rng.randint(3, most), rng.choice([3, 5, 8])
    cells = [(x, y) for x in range(columns) for y in range(rows)]
    trail, visited, joined = [cells[0]], {cells[0]}, set()
    while trail:
        x, y = trail[-1]
        onward = [it for it in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if it in cells and it not in visited]
        if onward:
            trail.append(rng.choice(onward))
            visited.add(trail[-1])
            joined.add(frozenset(trail[-2:]))
        else:
            trail.pop()
    walls = box(0, 0, columns * size, rows * size)
    for x, y in cells:
        for other in ((x + 1, y), (x, y + 1)):
            if other in cells and frozenset([(x, y), other]) not in joined:
                walls.append(sk.Wall((other[0] * size, other[1] * size), ((x + 1) * size, (y + 1) * size)))
    return walls, {}, [(x * size, y * size, (x + 1) * size, (y + 1) * size) for x, y in cells]


def building(seed, doors=0.0):
    """The walls, doors and rooms of a building that is split again and again. Each new wall has one doorway.

    `doors` is the share of the doorways that hold a shut door.
    """
    rng = random.Random(seed)
    width, depth, walls, shut, rooms = rng.randrange(24, 64, 4), rng.randrange(16, 44, 4), [], {}, []

    def with_doorway(at, low, high):
        # Walls meet at multiples of 4, so none ends in a doorway.
        gap = rng.randrange(low, high, 4) + 1
        end = gap + rng.choice([1, 2])
        walls.extend([sk.Wall(at(low), at(gap)), sk.Wall(at(end), at(high))])
        if rng.random() < doors:
            shut[f"door {len(shut) + 1}"] = sk.Door(at(gap), at(end))

    def split(left, bottom, right, top):
        if max(right - left, top - bottom) <= rng.choice([8, 12, 20]):
            rooms.append((left, bottom, right, top))
        elif right - left >= top - bottom:
            x = rng.randrange(left + 4, right, 4)
            with_doorway(lambda y: (x, y), bottom, top)
            split(left, bottom, x, top)
            split(x, bottom, right, top)
        else:
            y = rng.randrange(bottom + 4, top, 4)
            with_doorway(lambda x: (x, y), left, right)
            split(left, bottom, right, y)
            split(left, y, right, top)

    walls += box(0, 0, width, depth)[1:]
    with_doorway(lambda x: (x, 0), 0, width)
    split(0, 0, width, depth)
    return walls, shut, rooms


def hide_and_seek(seed, doors=0.0):
    """Walls, doors, a searcher's place and a hiding place that it can reach: a building or a maze, at any angle."""
    rng = random.Random(f"places {seed}")
    walls, shut, rooms = maze(seed) if seed % 2 else building(seed, doors)
    start, hidden = (
        (rng.uniform(left + 0.2, right - 0.2), rng.uniform(bottom + 0.2, top - 0.2))
        for left, bottom, right, top in rng.sample(rooms, 2)
    )
    if seed % 4 == 0:
        start = rng.choice([(-30, 70), (90, 90), (100, -20)])
    move = turning(rng.choice([0, 90, rng.uniform(0, 360)]))
    return [moved(it, move) for it in walls], {k: moved(it, move) for k, it in shut.items()}, move(start), move(hidden)


def scattered(seed, count, reach):
    """Short walls at any angle, within so many metres of the origin."""
    rng, walls = random.Random(seed), []
    for _ in range(count):
        x, y, angle = rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(0, math.pi)
        length = rng.uniform(3, 10)
        walls.append(sk.Wall((x, y), (x + length * math.cos(angle), y + length * math.sin(angle))))
    return walls


def turning(degrees, mirrored=False, shift=(0, 0)):
    """A function that moves a point. Quarter turns are exact."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    if degrees % 90 == 0:
        cos, sin = round(cos), round(sin)

    def move(point):
        x, y = -point[0] if mirrored else point[0], point[1]
        return x * cos - y * sin + shift[0], x * sin + y * cos + shift[1]

    return move


def moved(thing, move):
    """A wall, door, zone, unit or scenario with every point moved."""
    if isinstance(thing, sk.Wall | sk.Door):
        return thing.updated(from_=move(thing.start), to=move(thing.end))
    if isinstance(thing, sk.Unit) and thing.task:
        places = [it if isinstance(it, str) else move(it) for it in thing.task.places]
        thing = thing.updated(task=sk.Task(thing.task.kind, places if thing.task.kind == "patrol" else places[0]))
    if isinstance(thing, sk.Zone) and thing.corners:
        return thing.updated(corners=list(map(move, thing.corners)))
    if isinstance(thing, sk.Zone | sk.Unit):
        return thing.updated(at=move(thing.at))
    return thing.updated(
        units=[moved(it, move) for it in thing.units],
        walls=[moved(it, move) for it in thing.walls],
        zones={name: moved(it, move) for name, it in thing.zones.items()},
        doors={name: moved(it, move) for name, it in thing.doors.items()},
        bounds=thing.bounds and tuple(map(move, thing.bounds)),
    )
