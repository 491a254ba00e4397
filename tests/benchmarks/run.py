"""Times neotroops and its peers side by side: python tests/benchmarks/run.py [NAME ...]."""

import multiprocessing
import os
import platform
import statistics
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import workloads as work

SPAWN = multiprocessing.get_context("spawn")


def medians(rounds):
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def per_call(*functions, seconds=0.1, rounds=15):
    """The median seconds a call of each, taking turns so that a busy moment slows all alike."""
    numbers = [max(1, int(seconds / (timeit.timeit(function, number=3) / 3))) for function in functions]
    timed = list(zip(functions, numbers, strict=True))
    return medians([timeit.timeit(function, number=n) / n for function, n in timed] for _ in range(rounds))


def _timed(function):
    began = time.perf_counter()
    function()
    return time.perf_counter() - began


def in_new_process(function, *args):
    with ProcessPoolExecutor(1, mp_context=SPAWN) as pool:
        return pool.submit(function, *args).result()


def cold(*functions, rounds=9):
    """The median seconds of each one's first call in a new process, so with every cache empty."""
    return medians([in_new_process(_timed, function) for function in functions] for _ in range(rounds))


def show(name, ours, theirs, ratio, goal, met, unit="µs", scale=1e6):
    figures = f"{ours * scale:,.2f} {unit} against {theirs * scale:,.2f} {unit}"
    print(f"{name}: {figures}, ratio {ratio:.2f} (goal: {goal}; {'met' if met else 'MISSED'})", flush=True)


def faster(name, ours, theirs, goal, **units):
    show(name, ours, theirs, theirs / ours, f"{goal} times as fast", theirs / ours >= goal, **units)


def at_most(name, large, small, goal, **units):
    show(name, large, small, large / small, f"at most {goal}", large / small <= goal, **units)


def rolls():
    timed = (work.our_test, work.our_attack, work.our_new_attack, work.d20_roll, work.sorted_by_hand)
    test, attack, new_attack, d20, by_hand = per_call(*timed)
    faster("successes against d20", test, d20, 30)
    faster("successes against a sort by hand", test, by_hand, 1)
    faster("the same attack again against d20", attack, d20, 2)
    faster("a new attack each time against d20", new_attack, d20, 2)


def odds():
    for ours, theirs in zip(work.our_tests(), work.icepool_tests(), strict=True):
        assert dict(ours) == {outcome: theirs.probability(outcome) for outcome in theirs}
    assert work.our_kill() == work.icepool_kill()
    faster("550 tests against icepool", *cold(work.our_tests, work.icepool_tests), 10, unit="ms", scale=1e3)
    faster("a kill in 8 turns against icepool", *cold(work.our_kill, work.icepool_kill), 1, unit="ms", scale=1e3)


def processes(trials=2_000, rounds=3):
    counts = []

    def on_one():
        counts.append(work.battles(trials))

    def on_two():
        with ProcessPoolExecutor(2, mp_context=SPAWN) as pool:
            counts.append(work.battles(trials, pool))

    one, two = medians([_timed(on_one), _timed(on_two)] for _ in range(rounds))
    assert all(each == counts[0] for each in counts)
    faster("two processes against one", two, one, 1.7, unit="s", scale=1)
    print(f"4 varans against 20 troopers: {trials / one:.0f} battles a second on one core")


def size():
    for ground, walls in (("open ground", False), ("a wall for each 24", True)):
        turns = [work.second_turn(work.front(lanes, walls)) for lanes in (10, 1)]
        at_most(f"a turn of 240 units against 24, {ground}", *per_call(*turns), 15, unit="ms", scale=1e3)


def memory():
    peaks = map(partial(in_new_process, work.peak_memory), (1_000_000, 100_000))
    kilobytes = 1 / 1024 if sys.platform == "darwin" else 1
    at_most("peak memory of 1,000,000 trials against 100,000", *peaks, 1.2, unit="MB", scale=kilobytes / 1024)


if __name__ == "__main__":
    benchmarks = {function.__name__: function for function in (rolls, odds, processes, size, memory)}
    if unknown := set(sys.argv[1:]) - set(benchmarks):
        sys.exit(f"unknown benchmark {unknown.pop()}; choose from {', '.join(benchmarks)}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
