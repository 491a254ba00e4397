"""Small samples of the checks in benchmarks/tactics.py, on the seeds that are used for tuning."""

import pytest
from benchmarks.judging import fairness, searching, unseen
from benchmarks.judging.missions import KINDS, TUNING, mission
from benchmarks.judging.trying import Judge

from neotroops import skirmish as sk

pytestmark = pytest.mark.slow


def misses(results):
    results = list(results)
    assert results
    return [text for holds, text in results if not holds]


def test_the_strong_side_wins_nearly_every_kind_of_mission():
    judge = Judge(TUNING)
    # At the 95% that the benchmark asks for, three losses would come up in one sample of 30.
    assert len(misses(judge.lopsided(1))) <= 2 and not misses(judge.legal())


def test_no_kind_of_mission_brings_an_illegal_order():
    judge = Judge(TUNING)
    assert not misses(judge.even(1)) and judge.played == len(KINDS)


def test_a_label_always_gives_the_same_mission():
    assert mission("raid/even/7") == mission("raid/even/7") != mission("raid/even/8").updated(name="raid/even/7")


def test_the_held_out_missions_load():
    assert len([sk.load_scenario(path) for path in unseen.MISSIONS]) >= 10


def test_a_rival_that_gives_illegal_orders_loses_nothing(tmp_path):
    rival = tmp_path / "cheat.py"
    rival.write_text("from neotroops.skirmish import Order\ntactics = lambda view, unit: Order(unit.name, 'extract')\n")
    judge = Judge(TUNING)
    ((holds, text),) = judge.match(2, str(rival), 0.5)
    assert not holds and "0 to 0" in text and "2 spoiled" in text and not judge.errors


def test_symmetric_maps_favour_nobody():
    assert not misses(fairness.symmetry([0, 1, 2, 4], 12))


def test_order_and_names_do_not_count():
    assert not misses(fairness.order_and_names([fairness.symmetric(1)], 16))


def test_buildings_and_mazes_are_searched():
    assert not misses(searching.search(range(6)))


@pytest.mark.parametrize("kind", KINDS)
def test_the_first_orders_are_the_same_however_units_and_terrain_are_listed(kind):
    def orders(scenario):
        return {it for side in scenario.sides for it in sk.suggest(sk.start(scenario.updated(spread=0)), side)}

    scenario = mission(f"{kind}/even/{TUNING + 3}")
    assert orders(fairness.shuffled(scenario, 1)) == orders(scenario)
