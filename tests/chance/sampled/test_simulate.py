"""Sampled odds, and how their work is handed out."""

import itertools
import pickle
import re
import sys
import threading
import tracemalloc
from collections import Counter
from concurrent.futures import Executor, Future
from fractions import Fraction as F
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from chance.samples import FrozenError, add_die, as_list, d6, frozen_error, heads, overreach, skirmish, stops, two_d6

from neotroops.chance import odds, simulate
from neotroops.chance.sampled import executors
from neotroops.common.errors import InvalidValueError, LimitError, OddsError


def test_dice_for_replays_every_trial():
    run = simulate(two_d6, trials=101, seed=0)
    outcomes = [two_d6(run.dice_for(trial)) for trial in range(101)]
    assert (run.trials, run.seed, run.counts) == (101, 0, Counter(outcomes))
    assert run[7] == F(outcomes.count(7), 101)
    assert run.mean() == F(sum(outcomes), 101)
    for least in (0, 9, 11):
        first = next(trial for trial, total in enumerate(outcomes) if total >= least)
        assert run.find(least.__le__) == run.map(least.__le__).find(bool) == first


def test_a_trial_does_not_depend_on_how_many_there_are():
    assert simulate(d6, trials=4, seed=1).dice_for(3).roll(20) == simulate(d6, trials=90, seed=1).dice_for(3).roll(20)


def test_seeds_and_trials_give_distinct_streams():
    runs = [simulate(lambda dice: dice.roll(30), trials=12, seed=seed) for seed in (0, 1, -1, 11, "1")]
    assert len({faces for run in runs for faces in run}) == 60


def test_a_drawn_seed_is_kept():
    run = simulate(skirmish, trials=50)
    assert simulate(skirmish, trials=50, seed=run.seed).counts == run.counts
    assert len({simulate(d6, trials=1).seed for _ in range(4)}) > 1


def test_it_agrees_with_exact_odds():
    run, exact = simulate(skirmish, seed=1), odds(skirmish)
    assert run.trials == 10_000
    assert set(run) <= set(exact)
    for outcome, chance in exact.items():
        assert abs(run[outcome] - chance) < 4 * (chance * (1 - chance) / 10_000) ** 0.5


def with_hits(hits, trials):
    calls = itertools.count()
    return simulate(lambda dice: next(calls) < hits, trials=trials, seed=1)


@pytest.mark.parametrize(
    ("hits", "trials", "interval"),
    # The score method in Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_wilson_intervals(hits, trials, interval):
    run = with_hits(hits, trials)
    assert run.interval(True) == run.interval(lambda hit: hit) == pytest.approx(interval, abs=5e-5)
    assert run.interval(False) == pytest.approx((1 - interval[1], 1 - interval[0]), abs=5e-5)


def test_an_interval_reaches_exactly_to_its_edge():
    for count in range(1, 40):
        run = with_hits(0, count)
        assert (run.interval(True)[0], run.interval(False)[1]) == (0, 1)


def test_a_simulation_prints_maps_and_pickles():
    run = with_hits(1_000, 1_000)
    assert str(run) == f"True  100.00%  {'#' * 40}\n(1,000 trials, seed 1)"
    assert repr(run) == "<Simulation True: 100.00%>"
    copy = pickle.loads(pickle.dumps(run.map(str)))
    assert (copy.counts, copy.seed, copy.trials) == ({"True": 1_000}, 1, 1_000)
    with pytest.raises(TypeError):
        run.counts[True] = 0


def test_counts_pickle_and_stay_read_only():
    counts = pickle.loads(pickle.dumps(with_hits(1, 3).counts))
    assert counts == {True: 1, False: 2}
    for change in (counts.clear, partial(counts.pop, True), partial(counts.update, a=1), partial(counts.__ior__, {})):
        with pytest.raises(TypeError, match="^the counts of a simulation cannot be changed$"):
            change()


@pytest.mark.parametrize(("given", "plain"), [(np.int64(2**60 + 1), 2**60 + 1), (np.uint8(3), 3), (np.str_("a"), "a")])
def test_a_numpy_seed_is_a_plain_one(given, plain):
    run = simulate(d6, trials=30, seed=given)
    assert (type(run.seed), str(run)) == (type(plain), str(simulate(d6, trials=30, seed=plain)))


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_annotations_are_not_evaluated():
    def rule(dice: OnlyForTypeCheckers):  # noqa: F821
        return 1

    def misnamed(die: OnlyForTypeCheckers):  # noqa: F821
        return 1

    assert simulate(rule, trials=2)[1] == 1
    with pytest.raises(InvalidValueError, match="name its argument `dice`"):
        simulate(misnamed)


@pytest.mark.parametrize("progress", [False, True])
@pytest.mark.parametrize(("rule", "error"), [(stops, StopIteration), (frozen_error, FrozenError)])
def test_any_error_is_raised_as_itself(threads, rule, error, progress):
    for executor in (None, threads):
        with pytest.raises(error):
            simulate(rule, executor=executor, progress=progress)
    with pytest.raises(error):
        odds(rule)


def test_progress_needs_no_standard_error(monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert simulate(d6, trials=20, progress=True).trials == 20


def test_jobs_come_back_in_order(threads):
    assert (
        list(executors.in_order(str, 50, threads)) == list(executors.in_order(str, 50, None)) == [*map(str, range(50))]
    )


def test_dice_are_passed_by_keyword():
    assert simulate(partial(add_die, 10, sides=1), trials=3).counts == {11: 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 0}, "trials: must be a whole number of 1 or more, not 0"),
        ({"trials": 1e4}, "trials: must be a whole number of 1 or more, not 10000.0"),
        ({"seed": 1.5}, "seed: must be a whole number or text, not 1.5"),
        ({"progress": 1}, "progress: must be true or false, not 1"),
        ({"executor": 4}, "executor: must be a concurrent.futures.Executor, not 4"),
        (
            {"executor": SimpleNamespace(submit=1, get_executor=2)},
            "executor: must be client.get_executor() for Dask, not namespace(submit=1, get_executor=2)",
        ),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InvalidValueError, match=f"^{re.escape(message)}$") as caught:
        simulate(d6, **options)
    assert not hasattr(caught.value, "__notes__")


def test_bad_questions():
    run = simulate(d6, trials=5, seed=1)
    with pytest.raises(InvalidValueError, match="^none of the 5 trials meets the condition$"):
        run.find(lambda face: face > 6)
    with pytest.raises(InvalidValueError, match="^trial: must be a whole number from 0 to 4, not 5$"):
        run.dice_for(5)
    with pytest.raises(InvalidValueError, match="the outcomes are like"):
        run.interval(True)


def test_an_error_names_its_trial():
    first_six = simulate(d6, trials=101, seed="x").find(lambda face: face == 6)
    with pytest.raises(LimitError) as caught:
        simulate(overreach, trials=101, seed="x")
    assert caught.value.__notes__ == [f"in trial {first_six} of seed 'x'"]


def test_outcomes_are_checked_as_in_odds():
    with pytest.raises(OddsError, match="cannot be an outcome: a list"):
        simulate(as_list)
    # The first chunk is one trial long, so these two meet only when chunks are added up.
    results = iter([1, True])
    with pytest.raises(OddsError, match="different types"):
        simulate(lambda dice: next(results), trials=2)


def test_progress_goes_to_standard_error(capsys):
    simulate(d6, trials=20, seed=1)
    assert capsys.readouterr() == ("", "")
    simulate(d6, trials=20, seed=1, progress=True)
    out, err = capsys.readouterr()
    assert (out, "20/20" in err, "trial" in err) == ("", True, True)


class Lazy(Executor):
    """Runs a chunk only when its result is asked for, and can play Ctrl-C instead."""

    def __init__(self, interrupt_at=None):
        self.futures, self.sizes, self.finished, self.most_pending = [], [], 0, 0
        self.interrupt_at = interrupt_at

    def submit(self, fn, *args):
        def result():
            if self.finished == self.interrupt_at:
                raise KeyboardInterrupt
            self.finished += 1
            future.set_result(fn(*args))
            return Future.result(future)

        future = Future()
        future.result = result
        self.futures.append(future)
        self.sizes.append(args[-1] - args[-2])
        self.most_pending = max(self.most_pending, len(self.futures) - self.finished)
        return future


def taking(monkeypatch, seconds):
    """A rule that takes this long on a pretended clock."""
    now = [1000.0]
    monkeypatch.setattr(executors, "time", SimpleNamespace(perf_counter=lambda: now[0]))

    def rule(dice):
        now[0] += seconds
        return heads(dice)

    return rule


@pytest.mark.parametrize(("seconds", "largest"), [(1, 1), (1 / 64, 9), (1 / 512, 76)])
def test_chunks_last_about_a_seventh_of_a_second_and_change_nothing(monkeypatch, seconds, largest):
    expected, executor = simulate(heads, trials=1_000, seed=1), Lazy()
    rule = taking(monkeypatch, seconds)
    assert simulate(rule, trials=1_000, seed=1, executor=executor).counts == expected.counts
    assert simulate(rule, trials=1_000, seed=1).counts == expected.counts
    assert (executor.sizes[0], max(executor.sizes), sum(executor.sizes)) == (1, largest, 1_000)


def test_chunks_grow_by_steps_even_on_a_clock_that_stands_still(monkeypatch):
    executor = Lazy()
    simulate(taking(monkeypatch, 0), trials=500, seed=1, executor=executor)
    assert max(executor.sizes[:8]) == 16


def test_chunks_in_flight_grow_to_fill_a_cluster_and_no_further(monkeypatch):
    executor = Lazy()
    simulate(taking(monkeypatch, 1), trials=1_000, seed=1, executor=executor)
    assert executor.most_pending == 256


def test_ctrl_c_cancels_the_pending_chunks():
    executor = Lazy(interrupt_at=3)
    with pytest.raises(KeyboardInterrupt):
        simulate(d6, trials=10**12, seed=1, executor=executor)
    assert len(executor.futures) > 4
    assert [future.cancelled() for future in executor.futures] == [False] * 3 + [True] * (len(executor.futures) - 3)


def test_an_error_cancels_the_pending_chunks():
    executor = Lazy()
    with pytest.raises(OddsError):
        simulate(as_list, trials=10**12, executor=executor)
    assert len(executor.futures) > 1
    assert all(future.cancelled() for future in executor.futures)


def test_memory_does_not_grow_with_the_trials():
    def peak(count):
        tracemalloc.start()
        try:
            simulate(heads, trials=count, seed=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # Keeping even one pointer for each trial would add 72,000 bytes.
    assert peak(10_000) < peak(1_000) + 20_000


def test_a_progress_bar_starts_no_thread_that_would_make_forking_unsafe():
    before = set(threading.enumerate())
    assert simulate(lambda dice: set(threading.enumerate()) <= before, trials=3, progress=True).counts == {True: 3}


def test_an_iterator_of_trials_reports_stop_iteration_as_python_does(threads):
    def job(index):
        raise StopIteration("no enemies")

    for executor in (None, threads):
        with pytest.raises(RuntimeError, match="raised StopIteration") as caught:
            list(executors.in_order(job, 3, executor))
        assert (caught.type, repr(caught.value.__cause__)) == (RuntimeError, "StopIteration('no enemies')")
