"""The same simulation on real threads, processes and a Dask cluster."""

import subprocess
import sys
import time
from functools import partial

import pytest
from chance.samples import add_die, as_list, d6, frozen_error, mostly_settled, never_settled, overreach, skirmish, stops

from neotroops.chance import estimate, simulate
from neotroops.chance.sampled.executors import in_order
from neotroops.common.errors import InvalidValueError, LimitError, OddsError
from neotroops.common.value import Value, frozen

slow = partial(pytest.param, marks=pytest.mark.slow)


@pytest.fixture(params=["threads", slow("processes"), slow("dask")])
def executor(request):
    return request.getfixturevalue(request.param)


@pytest.mark.slow
@pytest.mark.parametrize("trials", [1, 700])
def test_results_are_identical_everywhere(executor, trials):
    serial, parallel = (simulate(skirmish, trials=trials, seed=7, executor=each) for each in (None, executor))
    assert list(parallel.counts.items()) == list(serial.counts.items())
    assert sum(parallel.counts.values()) == trials
    for outcome in serial:
        trial = parallel.find(outcome.__eq__)
        assert trial == serial.find(outcome.__eq__)
        assert skirmish(parallel.dice_for(trial)) == outcome


def test_a_workers_error_reaches_the_caller(executor):
    first_six = simulate(d6, trials=101, seed=3).find(lambda face: face == 6)
    with pytest.raises(LimitError, match="^a roll may have 10,000 dice at most, not 10001") as caught:
        simulate(overreach, trials=10**9, seed=3, executor=executor)
    assert caught.value.__notes__ == [f"in trial {first_six} of seed 3"]
    with pytest.raises(OddsError, match="a list is not hashable"):
        simulate(as_list, executor=executor)
    assert simulate(partial(add_die, 1, 1), trials=9, executor=executor).counts == {2: 9}


def test_stop_iteration_reaches_the_caller(executor):
    with pytest.raises(StopIteration, match="no enemies"):
        simulate(stops, executor=executor)


@pytest.mark.slow
def test_an_error_that_cannot_be_pickled_is_named_and_spares_the_pool(processes):
    with pytest.raises(OddsError, match=r"a trial raised FrozenError\(code=7\), which a process cannot send back"):
        simulate(frozen_error, executor=processes)
    assert simulate(d6, trials=3, executor=processes).trials == 3


@pytest.mark.slow
def test_a_function_from_a_prompt_is_explained_and_spares_the_pool():
    script = """
import concurrent.futures, functools, multiprocessing, neotroops as nt
def typed(dice): return 1
with concurrent.futures.ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
    try: nt.simulate(typed, executor=pool)
    except nt.InvalidValueError as error: print(error)
    print(nt.simulate(functools.partial(nt.successes, target=1), trials=3, executor=pool).counts)
"""
    refusal, counts = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert "in a notebook or at a prompt. Define it at the top of a module" in refusal
    assert counts == "{1: 3}"


@pytest.mark.slow
def test_a_lambda_on_a_pool_is_explained(processes):
    def nested(dice):
        return 1

    for rule in (lambda dice: 1, nested, partial(add_die, lambda: 1)):
        with pytest.raises(InvalidValueError, match="^a process pool cannot pickle a lambda .* functools.partial"):
            simulate(rule, executor=processes)


@pytest.mark.parametrize("name", ["threads", slow("dask")])
def test_a_lambda_runs_elsewhere(request, name):
    assert simulate(lambda dice: dice.total(3, 1), trials=9, executor=request.getfixturevalue(name)).counts == {3: 9}


@pytest.mark.slow
def test_a_dask_client_itself_is_not_an_executor(client):
    with pytest.raises(InvalidValueError, match=r"client.get_executor\(\)"):
        simulate(d6, executor=client)


@pytest.mark.parametrize("rule", [never_settled, mostly_settled])
def test_an_estimate_is_identical_everywhere(executor, rule):
    serial, parallel = (estimate(rule, within=0.03, seed=7, executor=each) for each in (None, executor))
    assert (dict(parallel), str(parallel), parallel.mean_interval()) == (
        dict(serial),
        str(serial),
        serial.mean_interval(),
    )


@pytest.mark.slow
def test_stopping_one_run_on_dask_spares_its_twin(dask):
    def nap(index):
        time.sleep(0.1)
        return index

    stopped, twin = in_order(nap, 6, dask), in_order(nap, 6, dask)
    assert next(stopped) == next(twin) == 0
    stopped.close()
    assert list(twin) == [1, 2, 3, 4, 5]


@frozen
class Charm(Value):
    name: str
    effect: object


def test_a_pool_is_refused_a_lambda_before_it_starts_and_told_what_holds_it(processes):
    charms = Charm("plain", d6), Charm("lucky", lambda: 6), Charm("later", lambda: 1)
    with pytest.raises(InvalidValueError, match="function, as in the charm 'lucky'\\. "):
        simulate(partial(add_die, charms), trials=1, executor=processes)
