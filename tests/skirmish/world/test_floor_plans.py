"""Generated floor plans, against a flood fill of a fine grid and against themselves turned over."""

import math
import random
from itertools import pairwise

import numpy as np
import pytest
from benchmarks.judging.maps import building, moved, turning
from skirmish.kit import GUARD, red
from skirmish.world.grid import CELL, clearance, flooded

from neotroops import skirmish as sk
from neotroops.skirmish.world import graph, routes

SIZE = 10
EDGES = [*pairwise([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE), (0, 0)])]


def heap_of_sticks(seed):
    """Walls and doors at any angle, which cross each other and leave gaps of every width."""
    rng = random.Random(seed)

    def ends():
        x, y, angle, half = rng.uniform(1, 9), rng.uniform(1, 9), rng.uniform(0, math.pi), rng.uniform(0.3, 4)
        return [(x + way * half * math.cos(angle), y + way * half * math.sin(angle)) for way in (-1, 1)]

    walls = [sk.Wall(*ends()) for _ in range(rng.randint(6, 11))]
    doors = {f"d{n}": sk.Door(*ends(), open=rng.random() < 0.4) for n in range(rng.choice([0, 2, 3]))}
    return walls, doors, red(GUARD.updated(width=rng.choice([0.5, 0.5, 1, 2])))


def standing(field):
    """The walls and the closed doors."""
    return [(it.start, it.end) for it in (*field.walls, *(door for door in field.doors.values() if door.closed))]


def along(start, route):
    legs = [np.linspace(a, b, 2 + int(math.dist(a, b) / 0.01)) for a, b in pairwise([start, *route])]
    return np.concatenate(legs).T


def check_against_the_grid(seed):
    walls, doors, unit = heap_of_sticks(seed)
    field, rng, half = (
        sk.Field(walls, doors=doors, bounds=((0, 0), (SIZE, SIZE))),
        random.Random(seed),
        unit.entity.width / 2,
    )
    x, y = (np.indices((round(SIZE / CELL),) * 2) + 0.5) * CELL
    room = clearance(x, y, [*standing(field), *EDGES])
    roomy = np.argwhere(room > 1.5 * half)
    start, *goals = (tuple(roomy[rng.randrange(len(roomy))]) for _ in range(25))
    surely, perhaps = (flooded(room > half + margin, start) for margin in (CELL, -CELL))
    here, answers = (x[start], y[start]), []
    for goal in goals:
        route = field.route(here, (x[goal], y[goal]), by=unit)
        assert surely[goal] <= (route is not None) <= perhaps[goal]
        answers.append(route is not None)
        if route:
            assert clearance(*along(here, route), [(it.start, it.end) for it in walls]).min() > half - 0.001
            assert clearance(*along(here, route), standing(field)).min() > 0
            length = sum(math.dist(*leg) for leg in pairwise([here, *route]))
            assert field.distance(here, route[-1], by=unit) == pytest.approx(length)
            assert field.distance(route[-1], here, by=unit) == pytest.approx(length)
    return answers


def test_a_unit_gets_where_a_disc_of_its_width_can_slide():
    answers = [it for seed in range(16) for it in check_against_the_grid(seed)]
    assert answers.count(True) > 100 and answers.count(False) > 50


def check_turned_over(seed):
    rng = random.Random(seed)
    if seed % 2:
        walls, doors, unit = heap_of_sticks(seed)
        places = [(rng.uniform(0, SIZE), rng.uniform(0, SIZE)) for _ in range(12)]
    else:
        (walls, doors, _), unit = building(seed, doors=0.7), red(GUARD.updated(width=rng.choice([0.5, 1, 2])))
        places = [(rng.uniform(-2, 30), rng.uniform(-2, 20)) for _ in range(12)]
    move = turning(rng.uniform(0, 360), rng.random() < 0.5, (rng.uniform(-900, 900), 77))
    flipped = [sk.Wall(move(it.end), move(it.start)) for it in rng.sample(walls, len(walls))]
    renamed = {f"gate {n}": moved(it, move) for n, it in enumerate(rng.sample([*doors.values()], len(doors)))}
    field, other = sk.Field(walls, doors=doors), sk.Field(flipped, doors=renamed)
    for (a, b), opening in zip(pairwise(places), [True, False] * 6, strict=False):
        metres = field.distance(a, b, by=unit, opening=opening)
        assert other.distance(move(a), move(b), by=unit, opening=opening) == pytest.approx(metres, abs=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_a_plan_that_is_turned_mirrored_and_reordered_has_routes_of_the_same_length(seed):
    check_turned_over(seed)


@pytest.mark.parametrize("doors", [3, 40])
def test_a_row_of_doors_is_passed_in_a_straight_line_and_each_is_paid_for_once(doors):
    walls = [sk.Wall((3 * n, -20), (3 * n, 20)) for n in range(doors)]
    shut = {f"door {n}": sk.Door((3 * n, -1), (3 * n, 1)) for n in range(doors)}
    field, end = sk.Field(walls, doors=shut, bounds=((-9, -20), (200, 20))), 3 * doors - 3
    start, goal = (-3.25, 4.75), (end + 3.25, 4.75)
    assert field.route(start, goal, opening=True) == ((-0.25, 0.75), (end + 0.25, 0.75), goal)
    assert field.distance(start, goal, opening=True) == pytest.approx(5 + end + 0.5 + 5 + 10 * doors)
    # From one side of the row to the other, it may bend in a doorway on the way.
    taut = 5 + math.hypot(end + 0.5, 1.5) + 5 + 10 * doors
    assert field.distance(start, (end + 3.25, -4.75), opening=True) == pytest.approx(taut, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_no_route_depends_on_the_searches_before_it(seed):
    walls, doors, rooms = building(seed, doors=0.5)
    field, places = sk.Field(walls, doors=doors), [(left + 2, bottom + 2) for left, bottom, _, _ in rooms]

    def answer(start):
        return field.route(start, places[0], opening=True), field.distance(start, places[0], opening=True)

    def first_answer(start):
        for cache in (routes._search, routes._lines_from, graph.graph_of):
            cache.cache_clear()
        return answer(start)

    assert [*map(first_answer, places)] == [*map(answer, places)]
