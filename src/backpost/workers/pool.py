"""The pool of worker processes, for batches and the web server. One bad item never stops it."""

import logging
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent import futures
from contextlib import closing
from itertools import islice

from backpost.errors import BackpostError
from backpost.workers.faults import Item, Result, attempt, debugging, logged, start_debug_log

_IN_FLIGHT_PER_WORKER = 4  # keeps workers busy and memory flat
_THREADS_PER_WORKER = 2  # one waits for the running job, and one has the next job ready
_FILES_PER_WORKER = 4  # starting a worker costs about as much as reading this many replays
_WINDOWS_MAX_WORKERS = 61
MAX_WORKER_BYTES = 6 * 2**30  # the portable decoder needs 3 GB for the largest real replays

_log = logging.getLogger(__name__)


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def job_count(jobs: int | None, file_count: int | None) -> int:
    """Return how many workers to start: `jobs` if given, or as many as the files are worth."""
    if file_count is None:
        return jobs or usable_cores()
    return max(1, min(jobs or min(usable_cores(), file_count // _FILES_PER_WORKER), file_count))


def run_batch(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Generator[tuple[Item, Result | BackpostError], None, None]:
    """Yield each item with its result or error, in the order given. `str(item)` should name it.

    With more than one job, `function`, the items and the results must be picklable.
    """
    if jobs <= 1:
        yield from ((item, logged(item, attempt(function, item))) for item in items)
        return
    waiting = iter(items)
    in_flight: deque[tuple[Item, futures.Future[Result | BackpostError]]] = deque()
    with closing(WorkerPool(jobs)) as pool:
        while True:
            room = pool.size * _IN_FLIGHT_PER_WORKER - len(in_flight)
            in_flight.extend((item, pool.submit(function, item)) for item in islice(waiting, room))
            if not in_flight:
                return
            item, future = in_flight.popleft()
            yield item, future.result()


class WorkerPool:
    """Runs up to `size` jobs at once, in order of arrival. Its processes start on first use.

    A thread sees each job through, so that it can run the job again if a process dies.
    """

    def __init__(self, size: int) -> None:
        self.size = min(size, _WINDOWS_MAX_WORKERS)
        self._threads = futures.ThreadPoolExecutor(self.size * _THREADS_PER_WORKER)
        self._processes: futures.Executor | None = None
        self._lock = threading.Lock()

    def submit(
        self, function: Callable[[Item], Result], item: Item
    ) -> futures.Future[Result | BackpostError]:
        """Start `function(item)`. The future holds its result, or the error that it ended in."""
        return self._threads.submit(lambda: logged(item, self._run_job(function, item)))

    async def run(self, function: Callable[[Item], Result], item: Item) -> Result:
        """Return `function(item)` or raise its BackpostError, without blocking the event loop."""
        import asyncio  # It is slow to load, and only the server needs it.

        outcome = await asyncio.wrap_future(self.submit(function, item))
        if isinstance(outcome, BackpostError):
            raise outcome
        return outcome

    def close(self) -> None:
        """Drop the jobs that have not begun, and wait for the rest."""
        self._threads.shutdown(cancel_futures=True)
        if self._processes:
            self._processes.shutdown()

    def _run_job(self, function: Callable[[Item], Result], item: Item) -> Result | BackpostError:
        try:
            with self._lock:
                processes = self._processes = self._processes or _start_processes(self.size)
                future = processes.submit(attempt, function, item)
            return future.result()
        except futures.BrokenExecutor:
            # Any of the jobs in flight may have killed the worker, so each runs again alone.
            with self._lock:
                processes.shutdown()
                if self._processes is processes:
                    self._processes = None
                return _run_alone(function, item)


def _run_alone(function: Callable[[Item], Result], item: Item) -> Result | BackpostError:
    _log.debug("A worker died, so %s is being run alone", item)
    try:
        with _start_processes(1) as process:
            return process.submit(attempt, function, item).result()
    except futures.BrokenExecutor:
        return BackpostError(
            f"{item}: the worker process died while reading it. "
            "The file may be damaged, or the machine short of memory; try it alone."
        )


def _start_processes(count: int) -> futures.Executor:
    import multiprocessing  # It is slow to load, and a command on one replay starts no workers.

    _log.debug("Starting worker processes: up to %d", count)
    # Spawn everywhere: it is all that Windows has, and forking beside threads is unsafe.
    context = multiprocessing.get_context("spawn")
    return futures.ProcessPoolExecutor(count, context, _prepare_worker, (debugging(),))


def _prepare_worker(debug: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    if debug:
        start_debug_log()
    if sys.platform == "linux":
        import resource

        # A crafted stream can make a decoder allocate without end; this way only its worker dies.
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_WORKER_BYTES, hard))
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
