"""Checks routes on Universal VTT files, also turned and moved: python tests/benchmarks/field_maps.py FILE ...

The oracle is a flood fill of a 5 cm grid, with every door open. It knows nothing of rooms or corners. A unit must
reach each part of the map that the fill reaches with room to spare, and none that it misses even when squeezing.
"""

import math
import random
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.judging.maps import moved, turning
from skirmish.world.grid import CELL, clearance, flooded

from neotroops import skirmish as sk
from neotroops.skirmish.world.field import layout

HALF = 0.25


def check(path):
    plan, rng = sk.load_map(path, crop=False), random.Random(1)
    (left, bottom), (right, top) = plan.bounds
    x, y = np.meshgrid(np.arange(left - 2, right + 2, CELL), np.arange(bottom - 2, top + 2, CELL), indexing="ij")
    room = np.ones(x.shape)
    for wall in layout(plan).walls:
        low, high = np.minimum(wall.start, wall.end) - 1, np.maximum(wall.start, wall.end) + 1
        near = slice(*np.searchsorted(x[:, 0], (low[0], high[0]))), slice(*np.searchsorted(y[0], (low[1], high[1])))
        room[near] = np.minimum(room[near], clearance(x[near], y[near], [(wall.start, wall.end)]))
    # One place in each part that is sealed off from the others, one on each side of each door, and some at random.
    roomy, cells = room > 1.5 * HALF, []
    left_over = roomy.copy()
    while left_over.any():
        cells.append(np.unravel_index(left_over.argmax(), room.shape))
        left_over &= ~flooded(room > HALF + CELL, cells[-1])
    starts, spots = cells[:], np.argwhere(roomy)
    for door in plan.doors.values():
        (ax, ay), (bx, by), length = door.start, door.end, math.dist(door.start, door.end)
        for way in (-0.6 / length, 0.6 / length):
            offsets = np.hypot(x[roomy] - (ax + bx) / 2 - way * (ay - by), y[roomy] - (ay + by) / 2 - way * (bx - ax))
            cells.append(tuple(spots[offsets.argmin()]))
    cells += [tuple(rng.choice(spots)) for _ in range(100)]
    fills = [[flooded(room > HALF + margin, start) for margin in (CELL, -CELL)] for start in starts]
    counts, wrong, passed = [0, 0], 0, 0
    for move in (turning(0), turning(37, shift=(500, -81.3)), turning(211.5, True, (-3, 9000))):
        doors = {name: moved(door, move) for name, door in plan.doors.items()}
        field = sk.Field([moved(wall, move) for wall in plan.walls], doors=doors)
        for start, (surely, perhaps) in zip(starts, fills, strict=True):
            for cell in cells:
                found = field.distance(move((x[cell], y[cell])), move((x[start], y[start])), opening=True) < math.inf
                counts[found] += 1
                wrong += not surely[cell] <= found <= perhaps[cell]
        sides = [move((x[cell], y[cell])) for cell in cells[len(starts) :][: 2 * len(doors)]]
        passed += sum(field.route(a, b, opening=True) is not None for a, b in zip(sides[::2], sides[1::2], strict=True))
    print(f"{Path(path).name}: {counts[1]} places reached, {counts[0]} sealed off, {wrong} wrong")
    print(f"  {passed} of {3 * len(plan.doors)} doors passed")
    return wrong


if __name__ == "__main__":
    sys.exit(any([*map(check, sys.argv[1:])]))
