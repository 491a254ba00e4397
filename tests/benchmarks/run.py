"""Times neotroops and its peers side by side: python tests/benchmarks/run.py [NAME ...]."""

import gc
import multiprocessing
import os
import platform
import statistics
import sys
import time
import timeit
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import workloads as work

import neotroops as nt
from neotroops import skirmish
from neotroops.chance.sampled.estimation import estimated

SPAWN = multiprocessing.get_context("spawn")
# Processor time, which other programs disturb less.
CLOCK = time.process_time
MB = 1 / 1024**2 if sys.platform == "darwin" else 1 / 1024


def medians(rounds):
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def per_call(*functions, seconds=0.1, rounds=15):
    """The median seconds a call of each, taking turns so that a busy moment slows all alike."""
    numbers = [max(1, int(seconds / (timeit.timeit(function, number=3) / 3))) for function in functions]
    timed = list(zip(functions, numbers, strict=True))
    return medians([timeit.timeit(function, number=n) / n for function, n in timed] for _ in range(rounds))


def _timed(function, clock=CLOCK):
    began = clock()
    function()
    return clock() - began


def _timed_alone(function):
    # What the imports left would be collected in the middle of one side's run or the other's.
    gc.collect()
    return _timed(function)


def in_new_process(function, *args):
    with ProcessPoolExecutor(1, mp_context=SPAWN) as pool:
        return pool.submit(function, *args).result()


def cold(*functions, rounds=21):
    """The median seconds of each one's first call in a new process, so with every cache empty."""
    return medians([in_new_process(_timed_alone, function) for function in functions] for _ in range(rounds))


def show(name, ours, theirs, unit="µs", scale=1e6):
    print(
        f"{name}: {ours * scale:,.2f} {unit} against {theirs * scale:,.2f} {unit}, {ours / theirs:.2f} times",
        flush=True,
    )


def rolls():
    test, d20, by_hand, attack = per_call(work.our_test, work.d20_roll, work.sorted_by_hand, work.our_attack)
    show("successes against d20", test, d20)
    show("successes against a sort by hand", test, by_hand)
    print(f"a chain gun's attack on an ED: {attack * 1e6:.1f} µs")


def odds():
    for ours, theirs in zip(work.our_tests(), work.icepool_tests(), strict=True):
        assert dict(ours) == {outcome: theirs.probability(outcome) for outcome in theirs}
    assert work.our_kill() == work.icepool_kill()
    show("550 tests against icepool", *cold(work.our_tests, work.icepool_tests), unit="ms", scale=1e3)
    show("a kill in 8 turns against icepool", *cold(work.our_kill, work.icepool_kill), unit="ms", scale=1e3)


def pools():
    for pool in ((8, 3, 6), (12, 4, 10)):
        ours, theirs = partial(work.our_pool, *pool), partial(work.icepool_pool, *pool)
        assert ours() == theirs()
        show("{0}d{2} keep {1} against icepool".format(*pool), *cold(ours, theirs), unit="ms", scale=1e3)


def against_simulate(name, question, within, seeds):
    """The time of `estimate`, against that of `simulate` with the fewest trials that give the same width."""
    times = []
    for seed in seeds:
        began = CLOCK()
        chance = float(nt.estimate(question, within=within, seed=seed)[True])
        ours, trials = CLOCK() - began, round(chance * (1 - chance) * (1.96 / within) ** 2)
        times.append((ours, _timed(partial(nt.simulate, question, trials=trials, seed=seed))))
    show(f"estimate against simulate, {name} to within {within}", *medians(times), unit="s", scale=1)


def estimates():
    against_simulate("a plasma shot at an ED", work.plasma_stops_ed, 0.002, range(3))
    against_simulate("whole battles", work.varans_win, 0.03, range(3))


def catalogue():
    times, peak = in_new_process(work.estimate_every_attack)
    slowest = max(times, key=times.get)
    print(
        f"{len(times)} attacks to within 0.01: a median of {statistics.median(times.values()):.2f} s, at most "
        f"{times[slowest]:.2f} s ({slowest}), {sum(it > 3 for it in times.values())} over 3 s, in {peak * MB:.0f} MB"
    )


def coverage(runs=1_000):
    questions, held, asked = work.solved_questions(), Counter(), Counter()
    for seed in range(runs):
        question, exact = questions[seed % len(questions)]
        # With no budget for exact odds, every run is sampled.
        found = estimated(question, (0.05, 0.03, 0.02)[seed % 3], seed, budget=0)
        checks = [("the mean", found.mean_interval(), exact.mean())]
        for outcome, chance in exact.items():
            kind = (
                "chances under 0.0001"
                if chance < 0.0001
                else "chances under 0.05"
                if chance < 0.05
                else "other chances"
            )
            checks.append((kind, found.interval(outcome), chance))
        for kind, (low, high), truth in checks:
            held[kind] += low <= truth <= high
            asked[kind] += 1
    for kind in sorted(asked):
        print(f"95% intervals for {kind}, in {runs:,} runs: {held[kind] / asked[kind]:.1%} of {asked[kind]:,} hold")


def table():
    listing, previews, longest = [], [], 0
    for battle, varan in work.raid_positions():
        listing.append(_timed(partial(skirmish.legal_orders, battle, varan)))
        orders = skirmish.legal_orders(battle, varan)
        previews += [_timed(partial(skirmish.preview, battle, order)) for order in orders if order.weapons]
        longest = max(longest, len(orders))
    for name, times in ((f"legal_orders, of up to {longest} orders", listing), ("preview of an attack", previews)):
        median, high, most = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
        print(
            f"{name}, {len(times):,} times: a median of {median * 1e3:.2f} ms, "
            f"95% under {high * 1e3:.2f} ms, at most {most * 1e3:.2f} ms"
        )


def processes(trials=2_000, rounds=3):
    counts = []

    def on_one():
        counts.append(work.battles(trials))

    def on_two():
        with ProcessPoolExecutor(2, mp_context=SPAWN) as pool:
            counts.append(work.battles(trials, pool))

    one, two = medians([_timed(each, time.perf_counter) for each in (on_one, on_two)] for _ in range(rounds))
    assert all(each == counts[0] for each in counts)
    show("two processes against one", two, one, unit="s", scale=1)
    print(f"4 varans against 20 troopers: {trials / one:.0f} battles a second on one core")


def size():
    for units, walls in ((500, 0), (5_000, 0), (24, 200), (500, 200)):
        (first, *later), peak = in_new_process(work.large_battle, units, walls)
        print(f"{units} units and {walls} walls: {first:.1f} s, then at most {max(later):.1f} s, in {peak * MB:.0f} MB")


def memory():
    peaks = map(partial(in_new_process, work.peak_memory), (1_000_000, 100_000))
    show("peak memory of 1,000,000 trials against 100,000", *peaks, unit="MB", scale=MB)


if __name__ == "__main__":
    benchmarks = {
        function.__name__: function
        for function in (rolls, odds, pools, estimates, catalogue, coverage, table, processes, size, memory)
    }
    if unknown := set(sys.argv[1:]) - set(benchmarks):
        sys.exit(f"unknown benchmark {unknown.pop()}; choose from {', '.join(benchmarks)}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]()
