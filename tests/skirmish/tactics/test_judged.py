"""Small versions of the checks in benchmarks/tactics.py. Where those take the time, these count calls."""

import cProfile
import pstats
from itertools import islice

import pytest
from benchmarks.judging import census, exploits, fairness, searching, speed

import neotroops as nt
from neotroops import skirmish as sk

pytestmark = pytest.mark.slow


def misses(results):
    results = list(results)
    assert results
    return [text for holds, text in results if not holds]


def calls(work):
    with cProfile.Profile() as profile:
        work()
    return pstats.Stats(profile).total_calls


def test_symmetric_maps_favour_nobody():
    assert not misses(fairness.symmetry([0, 1, 2, 4], 24))


def test_order_and_names_do_not_count():
    assert not misses(fairness.order_and_names({"ed-hunt": sk.load_scenario("ed-hunt")}, 25))


def test_buildings_and_mazes_are_searched():
    assert not misses(searching.search(range(12)))


@pytest.mark.parametrize(("side", "change"), [("varans", "all assault"), ("patrol", "all hold")])
def test_a_simple_change_gains_little(side, change):
    scenario, seeds = sk.load_scenario("ed-hunt"), range(40)
    usual, changed = (
        exploits.wins(scenario, side, it, seeds) for it in (None, exploits.changes(scenario, side)[change])
    )
    assert changed - usual <= exploits.MOST_GAIN * len(seeds)


def test_most_actions_and_weapons_come_up_in_a_few_battles():
    actions, weapons = census.uses(census.generated(range(16)), 1)
    assert {"attack", "aim", "throw", "prepare", "parry", "open", "hack", "a shared burst"} <= set(+actions)
    assert len(weapons) > len(nt.STANDARD.weapons) / 2


def test_the_work_of_a_turn_grows_about_as_the_units_do():
    def work(units):
        armies = speed.armies(units)
        return calls(lambda: list(islice(sk.turns(armies, dice=nt.Dice(1)), 2)))

    work(24)
    assert work(240) <= 15 * work(24)


def test_a_sealed_objective_is_no_more_work_than_an_open_one():
    def work(sealed):
        siege = speed.siege(sealed, units=24, walls=40)
        return calls(lambda: list(islice(sk.turns(siege, dice=nt.Dice(1)), 5)))

    assert work(sealed=True) <= work(sealed=False)


def test_later_battles_reuse_what_the_first_worked_out():
    scenario = sk.load_scenario("lab-raid").updated(name="unplayed")
    first, again = (calls(lambda: sk.play(scenario, dice=nt.Dice(1))) for _ in range(2))
    assert again <= first / 2
