"""Runs numbered trials in chunks, here or on an executor."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple

from neotroops.chance.dice import Dice, seed_text
from neotroops.chance.outcomes import Index
from neotroops.common.errors import InvalidValueError

# Short chunks keep Ctrl-C prompt. Their size changes no result, so the clock may choose it.
_CHUNK_SECONDS = 0.15
_MOST_CHUNKS_IN_FLIGHT = 256


class Chunk(NamedTuple):
    # Each outcome with its count and its first trial, in order of first sight.
    tallies: list[tuple[Any, int, int]]
    trials: int
    seconds: float


class Facts(tuple[tuple[Any, Any], ...]):
    """A trial's (topic, outcome) pairs. Each is counted alone, since their combinations would grow with the trials."""


def trial_dice(seed: int | str, trial: int) -> Dice:
    return Dice(f"trial {trial} of {seed_text(seed)}")


def run_chunk(fn: Callable[..., Any], seed: int | str, start: int, stop: int) -> Chunk:
    began = time.perf_counter()
    outcomes = Index("an outcome")
    counts: list[int] = []
    firsts: list[int] = []
    for trial in range(start, stop):
        try:
            outcome = fn(dice=trial_dice(seed, trial))
            numbers = list(map(outcomes.number, outcome)) if type(outcome) is Facts else [outcomes.number(outcome)]
        except Exception as error:
            error.add_note(f"in trial {trial} of seed {seed!r}")
            raise
        for number in numbers:
            if number == len(counts):
                counts.append(0)
                firsts.append(trial)
            counts[number] += 1
    return Chunk(list(zip(outcomes.values, counts, firsts, strict=True)), stop - start, time.perf_counter() - began)


def _next_size(chunk: Chunk) -> int:
    fitting = int(chunk.trials * _CHUNK_SECONDS / max(chunk.seconds, 1e-6))
    return max(1, min(fitting, 16 * chunk.trials))


def serial_chunks(fn: Callable[..., Any], seed: int | str, trials: int) -> Iterator[Chunk]:
    start, size = 0, 1
    while start < trials:
        chunk = run_chunk(fn, seed, start, min(trials, start + size))
        yield chunk
        start, size = start + chunk.trials, _next_size(chunk)


def parallel_chunks(fn: Callable[..., Any], seed: int | str, trials: int, executor: Executor) -> Iterator[Chunk]:
    """Chunks in trial order. An Executor does not tell its size, so the number in flight starts small and grows."""
    _check_picklable(fn, executor)
    flying: deque[Future[Chunk]] = deque()
    start, size, window = 0, 1, 4
    try:
        while flying or start < trials:
            while start < trials and len(flying) < window:
                stop = min(trials, start + size)
                flying.append(executor.submit(run_chunk, fn, seed, start, stop))
                start = stop
            chunk = flying[0].result()
            flying.popleft()
            size, window = _next_size(chunk), min(window + 1, _MOST_CHUNKS_IN_FLIGHT)
            yield chunk
    finally:
        for future in reversed(flying):
            future.cancel()


def _check_picklable(fn: Callable[..., Any], executor: Executor) -> None:
    from concurrent.futures import ProcessPoolExecutor  # Importing it loads all of multiprocessing.

    if isinstance(executor, ProcessPoolExecutor):
        try:
            pickle.dumps(fn)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InvalidValueError(
                "a process pool cannot pickle a lambda or a nested function. Define the function at the top of "
                f"a module, and bind its arguments with functools.partial ({error})"
            ) from None
