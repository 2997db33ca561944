"""Handing replay files to workers: this machine's processes, or a Dask cluster's."""

from collections.abc import Callable, Generator, Iterable

from backpost.errors import BackpostError
from backpost.sources.replay_file import File
from backpost.workers.faults import Result
from backpost.workers.pool import run_batch


def run_files(
    function: Callable[[File], Result],
    files: Iterable[File],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Generator[tuple[File, Result | BackpostError], None, None]:
    """Yield each file with its result or error, in order. Only a few are in memory at once."""
    if scheduler is None:
        return run_batch(function, files, jobs)
    from backpost.workers.cluster import run_on_cluster  # It is slow to import, and seldom used.

    return run_on_cluster(function, files, scheduler)
