"""Handing replay files to workers: this machine's processes, or a Dask cluster's."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from backpost.errors import BackpostError
from backpost.sources.replay_file import ReplayFile
from backpost.workers.pool import run_batch

File = TypeVar("File", bound=ReplayFile)
Result = TypeVar("Result")


def run_files(
    function: Callable[[File], Result],
    files: Iterable[File],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[tuple[File, Result | BackpostError]]:
    """Each file with its result or error, in the order given, with bounded work in flight."""
    if scheduler is None:
        return run_batch(function, files, jobs)
    from backpost.workers.cluster import run_on_cluster

    return run_on_cluster(function, files, scheduler)
