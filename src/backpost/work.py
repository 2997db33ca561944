"""Handing replay files to workers: this machine's processes, or a Dask cluster's."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from backpost.batch import run_batch
from backpost.decode.container import read_replay_bytes
from backpost.errors import BackpostError


@dataclass(frozen=True)
class ReplayFile:
    """A replay by its path, or by a name and its bytes where the worker has no path to read."""

    name: str
    data: bytes | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.name

    def read(self) -> bytes:
        return read_replay_bytes(self.name) if self.data is None else self.data

    def with_data(self) -> Self:
        """A copy that can travel to another machine."""
        return replace(self, data=self.read())


@dataclass(frozen=True)
class SignedFile(ReplayFile):
    """A replay and the sidecar that came with it, if any did."""

    sidecar: bytes | None = field(default=None, repr=False)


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
    from backpost.cluster import run_on_cluster

    return run_on_cluster(function, files, scheduler)
