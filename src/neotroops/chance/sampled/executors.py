"""Runs numbered trials in order, here or on an executor."""

import io
import os
import pickle
import random
import secrets
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, closing, suppress
from functools import partial
from typing import Any, TypeVar

from neotroops.chance.dice import Dice, checked_seed, refuse_while_solving, seed_text
from neotroops.common.checks import flag, refusal
from neotroops.common.errors import InvalidValueError, OddsError
from neotroops.common.value import Value

T = TypeVar("T")

# Short chunks keep Ctrl-C prompt. Their size changes no result, so the clock may choose it.
_CHUNK_SECONDS = 0.15
_MOST_CHUNKS_IN_FLIGHT = 256
_STOPPED = "a trial raised StopIteration, which is the cause of this error"
_UNPICKLABLE = (pickle.PicklingError, AttributeError, TypeError)
_USE_A_MODULE = "Define it at the top of a module that can be imported, and bind its arguments with functools.partial"


def checked_run(seed: int | str | None, executor: Executor | None, progress: bool) -> int | str:
    """Check the options that all sampling shares. Returns the seed, which is drawn if there is none."""
    refuse_while_solving()
    flag("progress", progress)
    if executor is not None and not hasattr(executor, "submit"):
        raise refusal("executor", "a concurrent.futures.Executor", executor)
    if not isinstance(executor, Executor) and hasattr(executor, "get_executor"):
        raise refusal("executor", "client.get_executor() for Dask", executor)
    return secrets.randbits(32) if seed is None else checked_seed(seed)


def trial_dice(seed: int | str, trial: int) -> Dice:
    return next(dice_of_trials(seed, trial, trial + 1))


def dice_of_trials(seed: int | str, start: int, stop: int) -> Iterator[Dice]:
    """The same dice each time, seeded anew: making new ones would take a tenth of an attack."""
    source, spelled = random.Random(0), seed_text(seed)
    dice = Dice(source)
    for trial in range(start, stop):
        source.seed(seed_text(f"trial {trial} of {spelled}"))
        yield dice


def note_trial(error: Exception, seed: int | str, trial: int) -> None:
    add_note(error, f"in trial {trial} of seed {seed!r}")


def add_note(error: Exception, note: str) -> None:
    with suppress(AttributeError):  # A frozen error takes none.
        error.add_note(note)


# These two are classes, since `contextmanager` writes to the errors that pass through it, and a frozen one refuses.
class progress_bar(AbstractContextManager[Callable[[int], object]]):
    """Gives a function that advances a bar on standard error, if one is wanted and there is a standard error."""

    def __init__(self, total: int, unit: str, wanted: bool) -> None:
        self._bar = None
        if wanted and sys.stderr is not None:
            from tqdm import tqdm  # It takes as long to import as all of neotroops.

            # The monitor is a thread, and a process pool cannot safely fork while one runs.
            self._bar = type("Bar", (tqdm,), {"monitor_interval": 0})(total=total, unit=unit, miniters=1)

    def __enter__(self) -> Callable[[int], object]:
        return int if self._bar is None else self._bar.update

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()


class own_errors(AbstractContextManager[Any]):
    """Wraps a loop over trials, and raises a trial's StopIteration as itself. No iterator can: it would just end."""

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, RuntimeError) and error.args == (_STOPPED,) and error.__cause__:
            raise error.__cause__ from None


def start_worker() -> None:
    """Set up a pool's process to leave Ctrl-C to its parent, and to exit if the parent is killed."""
    from multiprocessing import parent_process

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def in_order(job: Callable[[int], T], count: int, executor: Executor | None) -> Generator[T, None, None]:
    """`job(0)`, `job(1)` and so on."""
    with closing(in_chunks(partial(_each, job), count, executor)) as chunks:
        for _, results in chunks:
            yield from results


def _each(job: Callable[[int], T], start: int, stop: int) -> list[T]:
    return [job(index) for index in range(start, stop)]


def in_chunks(
    work: Callable[[int, int], T], count: int, executor: Executor | None, *, seconds: float = _CHUNK_SECONDS
) -> Generator[tuple[int, T], None, None]:
    """`work(start, stop)` for spans that cover `range(count)` in order, each after the length of its span."""
    work = work if executor is None else _sendable(work, executor)
    flying: deque[Future[tuple[int, T, float]]] = deque()
    # An Executor does not tell its size, so the number in flight starts small and grows.
    start, size, window = 0, 1, 4
    # Dask takes equal calls for one task, so a run that cancelled its own would break or hang another like it.
    timed = partial(_timed, run=secrets.token_hex())
    try:
        while flying or start < count:
            if executor is None:
                length, result, took = _timed(work, start, min(count, start + size))
                start += length
            else:
                while start < count and len(flying) < window:
                    flying.append(executor.submit(timed, work, start, min(count, start + size)))
                    start += size
                length, result, took = flying[0].result()
                flying.popleft()
            size = max(1, min(int(length * seconds / max(took, 1e-6)), 16 * length))
            window = min(window + 1, _MOST_CHUNKS_IN_FLIGHT)
            if isinstance(result, StopIteration):
                raise RuntimeError(_STOPPED) from result
            yield length, result
    finally:
        for future in reversed(flying):
            future.cancel()


def _timed(work: Callable[[int, int], Any], start: int, stop: int, run: str = "") -> tuple[int, Any, float]:
    began = time.perf_counter()
    try:
        result = work(start, stop)
    except StopIteration as error:  # Returned, because raising it would hang Dask's futures.
        result = error
    return stop - start, result, time.perf_counter() - began


def _sendable(work: Callable[[int, int], T], executor: Executor) -> Callable[[int, int], T]:
    """Whatever a process pool fails to unpickle breaks the whole pool, so that is done inside the task."""
    from concurrent.futures import ProcessPoolExecutor  # Importing it loads all of multiprocessing.

    try:
        return partial(_in_process, pickle.dumps(work)) if isinstance(executor, ProcessPoolExecutor) else work
    except _UNPICKLABLE as error:
        where = "".join(f", as in {holder}" for holder in _Holders(work).unsendable[:1])
        raise InvalidValueError(
            f"a process pool cannot pickle a lambda or a nested function{where}. {_USE_A_MODULE} ({error})"
        ) from None


class _Holders(pickle.Pickler):
    """Finds the mechanics and objectives whose functions cannot be pickled."""

    def __init__(self, work: object) -> None:
        super().__init__(io.BytesIO())
        self.unsendable: list[str] = []
        with suppress(*_UNPICKLABLE):
            self.dump(work)

    def reducer_override(self, value: Any) -> Any:
        try:
            pickle.dumps([held for held in vars(value).values() if callable(held)] if isinstance(value, Value) else ())
        except _UNPICKLABLE:
            self.unsendable.append(f"the {type(value).__name__.lower()} {value.name!r}")
        return NotImplemented


def _in_process(pickled: bytes, start: int, stop: int) -> Any:
    try:
        work = pickle.loads(pickled)
    except (AttributeError, ImportError) as error:
        raise InvalidValueError(
            f"a pool's processes cannot see what is defined in a notebook or at a prompt. {_USE_A_MODULE} ({error})"
        ) from None
    try:
        return work(start, stop)
    except Exception as error:
        try:
            pickle.loads(pickle.dumps(error)).__traceback__ = None
        except Exception:
            raise OddsError(f"a trial raised {error!r}, which a process cannot send back") from error
        raise
