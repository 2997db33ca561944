"""One function over many items, in worker processes, where one bad item never stops the rest."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Generic, TypeVar

from backpost.errors import BackpostError

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_FLIGHT_PER_WORKER = 4  # keeps workers busy and memory flat
_FILES_PER_WORKER = 4  # starting a worker costs about as much as reading this many replays
_WINDOWS_MAX_WORKERS = 61
MAX_WORKER_BYTES = 6 * 2**30  # the portable decoder needs 3 GB for the largest real replays


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def job_count(jobs: int | None, file_count: int | None) -> int:
    """The workers to start: as many as asked for, or else as many as the files repay."""
    if file_count is None:
        return jobs or usable_cores()
    return max(1, min(jobs or min(usable_cores(), file_count // _FILES_PER_WORKER), file_count))


def attempt(function: Callable[[Item], Result], item: Item) -> Result | BackpostError:
    """`function(item)`, or the error that it ended in."""
    try:
        return function(item)
    except BackpostError as error:
        return error
    except Exception as error:  # a fault of ours must not cost the user the rest of a batch
        return BackpostError(
            f"{item}: backpost failed on this file ({type(error).__name__}: {error}). "
            "Please report it, with the file."
        )


def run_batch(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[tuple[Item, Result | BackpostError]]:
    """Each item with its result or error, in the order given. `str(item)` should name it.

    With more than one job, `function`, items and results must be picklable.
    """
    if jobs <= 1:
        return ((item, attempt(function, item)) for item in items)
    return _Pool(function, min(jobs, _WINDOWS_MAX_WORKERS)).run(iter(items))


class _Pool(Generic[Item, Result]):
    def __init__(self, function: Callable[[Item], Result], jobs: int) -> None:
        self.function = function
        self.jobs = jobs
        self.executor = start_workers(jobs)

    def run(self, items: Iterator[Item]) -> Iterator[tuple[Item, Result | BackpostError]]:
        from concurrent.futures import BrokenExecutor

        flying: deque[tuple[Item, Future[Result | BackpostError]]] = deque()
        try:
            while True:
                room = self.jobs * _IN_FLIGHT_PER_WORKER - len(flying)
                flying.extend((item, self.submit(item)) for item in islice(items, room))
                if not flying:
                    return
                try:
                    outcome = flying[0][1].result()
                except BrokenExecutor:
                    # Any of those in flight may have killed the worker, so each runs alone.
                    self.restart()
                    while flying:
                        suspect = flying.popleft()[0]
                        yield suspect, self.run_alone(suspect)
                else:
                    yield flying.popleft()[0], outcome
        finally:
            self.executor.shutdown(cancel_futures=True)

    def submit(self, item: Item) -> "Future[Result | BackpostError]":
        from concurrent.futures import BrokenExecutor, Future

        try:
            return self.executor.submit(attempt, self.function, item)
        except BrokenExecutor as error:
            failed: Future[Result | BackpostError] = Future()
            failed.set_exception(error)
            return failed

    def run_alone(self, item: Item) -> Result | BackpostError:
        from concurrent.futures import BrokenExecutor

        try:
            return self.submit(item).result()
        except BrokenExecutor:
            self.restart()
            return BackpostError(
                f"{item}: the worker process died while reading it. "
                "The file may be damaged, or the machine short of memory; try it alone."
            )

    def restart(self) -> None:
        self.executor.shutdown(cancel_futures=True)
        self.executor = start_workers(self.jobs)


def start_workers(jobs: int) -> "ProcessPoolExecutor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Spawn everywhere: it is all that Windows has, and forking beside threads is unsafe.
    return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)


def _prepare_worker() -> None:
    import multiprocessing
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    if sys.platform == "linux":
        import resource

        # A crafted stream can make a decoder allocate without end; this way only its worker dies.
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_WORKER_BYTES, hard))

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
