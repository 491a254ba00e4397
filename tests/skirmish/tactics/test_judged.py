"""Small samples of the checks in benchmarks/tactics.py."""

import pytest
from benchmarks.judging import fairness, searching
from benchmarks.judging.missions import mission

pytestmark = pytest.mark.slow


def misses(results):
    results = list(results)
    assert results
    return [text for holds, text in results if not holds]


def test_symmetric_maps_favour_nobody():
    assert not misses(fairness.symmetry([0, 1, 2, 4], 16))


def test_order_and_names_do_not_count():
    assert not misses(fairness.order_and_names([mission("mirrored/1")], 16))


def test_buildings_and_mazes_are_searched():
    assert not misses(searching.search(range(8)))
