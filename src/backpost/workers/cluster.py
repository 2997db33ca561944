"""One function over many replays on a Dask cluster, which need not share this machine's disk."""

import logging
import os
import pickle
import pkgutil
import re
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from itertools import islice
from typing import Any, Generic

from backpost.errors import BackpostError
from backpost.sources.replay_file import File, ReplayFile
from backpost.version import VERSION
from backpost.workers.faults import Result, attempt, debugging, logged

CONNECT_TIMEOUT_S = 10.0
NO_WORKERS_TIMEOUT_S = 30.0  # long enough for Dask to restart a worker that died
_CHECK_EVERY_S = 1.0
_IN_FLIGHT_PER_THREAD = 4  # hides the time that a replay spends on the network
_MAX_IN_FLIGHT = 256  # the scheduler holds each one's bytes: about 500 MB of full matches
_DEFAULT_PORT = 8786  # Dask's
_ADDRESS = re.compile(r"(?P<host>(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\w:.%]+\]))(?::(?P<port>\d+))?/?")
_VERSION_NAME = "backpost.version:VERSION"

_log = logging.getLogger(__name__)


class ClusterError(BackpostError):
    """The cluster as a whole cannot do the work."""


def run_on_cluster(
    function: Callable[[File], Result], files: Iterable[File], address: str
) -> Generator[tuple[File, Result | BackpostError], None, None]:
    """Yield each file with its result or error, in the order given, or raise ClusterError.

    `function` and its results must be picklable, and running it twice on a file must be harmless.
    """
    address = full_address(address)
    with _quiet_dask(), _connect(address) as client:
        _log.debug("Connected to the scheduler at %s", address)
        for file, outcome in _Cluster(client, address, function).run(iter(files)):
            yield file, logged(file, outcome)


def full_address(address: str) -> str:
    # Given an empty address, Dask would quietly start a cluster of its own.
    parts = _ADDRESS.fullmatch(address.strip())
    if not parts or not 0 < int(parts["port"] or _DEFAULT_PORT) < 2**16:
        raise ClusterError(
            f'"{address}" is not a scheduler\'s address. Give the one that `dask scheduler` '
            f"printed, such as tcp://127.0.0.1:{_DEFAULT_PORT}."
        )
    return f"{parts['host']}:{parts['port'] or _DEFAULT_PORT}"


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Unless debugging, silence the tracebacks that Dask logs for failures that we report."""
    try:
        import distributed  # noqa: F401  (it sets its loggers' levels as it loads)
    except ImportError:
        raise ClusterError("Running on a cluster needs Dask: pip install distributed") from None
    names = () if debugging() else ("distributed", "distributed.client")
    loggers = [logging.getLogger(name) for name in names]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _connect(address: str) -> Any:
    import distributed

    connect: Any = distributed.Client
    try:
        return connect(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False, name="backpost")
    except Exception as error:
        # Another version of Dask may close the stream, or send what this one cannot unpack.
        versions = f"this machine's Dask ({metadata.version('distributed')}) and Python"
        if isinstance(error, OSError):
            raise ClusterError(
                f"{address}: no Dask scheduler answers there. Check the address, any firewall, and "
                f"that `dask scheduler` is running, with the same versions as {versions}."
            ) from error
        raise ClusterError(
            f"{address}: connecting failed ({type(error).__name__}: {error}). Check that the "
            f"scheduler has the same versions as {versions}, and any TLS settings."
        ) from error


class _Cluster(Generic[File, Result]):
    def __init__(self, client: Any, address: str, function: Callable[[File], Result]) -> None:
        self.client = client
        self.address = address
        self.function = function
        self.submitted = 0
        self.threads = 0
        self.checked_at = self.had_workers_at = time.monotonic()

    def run(self, files: Iterator[File]) -> Iterator[tuple[File, Result | BackpostError]]:
        from distributed import KilledWorker

        while not self.count_threads():
            time.sleep(_CHECK_EVERY_S / 4)
        self.check_versions()
        in_flight: deque[tuple[File, Any]] = deque()
        while True:
            if time.monotonic() - self.checked_at > _CHECK_EVERY_S:
                self.count_threads()
            most = min(max(self.threads, 1) * _IN_FLIGHT_PER_THREAD, _MAX_IN_FLIGHT)
            room = max(most - len(in_flight), 0)
            in_flight.extend((file, self.submit(file)) for file in islice(files, room))
            if not in_flight:
                return
            try:
                outcome = self.wait(in_flight[0][1])
            except KilledWorker:
                yield from self.run_suspects_alone(in_flight)
            else:
                yield in_flight.popleft()[0], outcome

    def run_suspects_alone(
        self, in_flight: deque[tuple[File, Any]]
    ) -> Iterator[tuple[File, Result | BackpostError]]:
        """Retry each file that Dask gave up on alone, since another may be the one to blame."""
        from distributed import KilledWorker

        finished: list[tuple[File, list[Result | BackpostError]]] = []
        while in_flight:
            file, task = in_flight.popleft()
            try:
                finished.append((file, [self.wait(task)]))
            except KilledWorker:
                finished.append((file, []))
        for file, outcomes in finished:
            try:
                outcome = outcomes[0] if outcomes else self.wait(self.submit(file))
            except KilledWorker:
                outcome = BackpostError(
                    f"{file}: every worker that read it died. "
                    "The file may be damaged, or the workers short of memory; try it alone."
                )
            yield file, outcome

    def submit(self, file: File) -> Any:
        """Return a future, or the error if the file cannot be read on this machine."""
        loaded = attempt(ReplayFile.with_data, file)
        if isinstance(loaded, BackpostError):
            return loaded
        self.submitted += 1
        key = f"backpost-{os.urandom(16).hex()}"
        # The bytes go inside the task, where the scheduler keeps them for another worker to try.
        # Scattered to a worker instead, they would die with it.
        call = pickle.dumps(_Call(self.function, loaded))
        with self.explaining_errors():
            return self.client.submit(pickle.loads, call, key=key, priority=-self.submitted)

    def wait(self, task: Any) -> Result | BackpostError:
        if isinstance(task, BackpostError):
            return task
        while True:
            with self.explaining_errors():
                try:
                    outcome: Result | BackpostError = task.result(timeout=_CHECK_EVERY_S)
                    return outcome
                except TimeoutError:
                    pass
            self.count_threads()

    def count_threads(self) -> int:
        with self.explaining_errors():
            threads = sum(self.client.nthreads().values())
        self.checked_at = time.monotonic()
        if threads or self.threads:
            self.had_workers_at = self.checked_at
        elif self.checked_at - self.had_workers_at > NO_WORKERS_TIMEOUT_S:
            raise ClusterError(
                f"{self.address}: the scheduler has had no workers for {NO_WORKERS_TIMEOUT_S:g} s. "
                f"Start some with `dask worker {self.address}`, then run this again."
            )
        self.threads = threads
        return self.threads

    def check_versions(self) -> None:
        """Ask each worker through the standard library, since backpost may be missing there."""
        with self.explaining_errors(diagnose=False):
            found = self.client.run(pkgutil.resolve_name, _VERSION_NAME, on_error="return")
        wrong = [
            f"{where} has {'no backpost' if isinstance(version, ImportError) else version}"
            for where, version in found.items()
            # Any other error is from a worker that is leaving.
            if isinstance(version, ImportError | str) and version != VERSION
        ]
        if wrong:
            more = f" and {len(wrong) - 3} more" if wrong[3:] else ""
            raise ClusterError(
                f"{self.address}: every worker needs backpost {VERSION}, but "
                f"{', '.join(wrong[:3])}{more}.\nInstall the same backpost there, and restart them."
            )

    @contextmanager
    def explaining_errors(self, *, diagnose: bool = True) -> Iterator[None]:
        """Turn Dask's errors into ones that say what to do."""
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise
        except Exception as error:
            if self.client.status != "running" or isinstance(error, OSError | CancelledError):
                raise ClusterError(
                    f"{self.address}: the connection to the scheduler was lost. "
                    "Check that it is running, then run this again."
                ) from error
            if diagnose:
                self.check_versions()
            raise ClusterError(
                f"{self.address}: the cluster failed ({type(error).__name__}: {error}). Check that "
                "every machine has the same Python, Dask and backpost, and read the workers' logs."
            ) from error


@dataclass(frozen=True)
class _Call:
    """Pickles as a call to `_work`, so that the task itself is only `pickle.loads` and bytes.

    Dask unpickles a task on the scheduler, and on a worker before running it. Had the task named
    backpost, the scheduler would need it too, and a worker without it would crash.
    """

    function: Callable[[Any], object]
    file: object

    def __reduce__(self) -> tuple[Any, ...]:
        return _work, (VERSION, self.function, self.file)


def _work(version: str, function: Callable[[File], Result], file: File) -> Result | BackpostError:
    # A worker can join after the check at the start.
    if version != VERSION:
        raise ClusterError(f"a worker has backpost {VERSION}")
    return attempt(function, file)
