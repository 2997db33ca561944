"""The replays that some paths stand for, with those inside any zip among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from backpost.disk import is_zip
from backpost.errors import ReplayError
from backpost.sources.replay_file import ReplayFile, SignedFile


@dataclass(frozen=True)
class Zipped(SignedFile):
    """From a zip, so its name is no path. One with a `problem` fails in its turn."""

    problem: str | None = None

    def read(self) -> bytes:
        if self.problem:
            raise ReplayError(self.problem)
        return self.data or b""


class NamedReplays:
    """A zip's members are unpacked one at a time, each time that this is iterated."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self.count: int | None = len(paths)  # None if zips within zips hide it
        for path in filter(is_zip, paths):
            from backpost.sources.zips import count_replays

            inside = count_replays(path)
            self.count = None if inside is None or self.count is None else self.count + inside - 1

    def __iter__(self) -> Iterator[ReplayFile]:
        for path in self._paths:
            if is_zip(path):
                yield from _members(path)
            else:
                yield ReplayFile(str(path))


def _members(path: Path) -> Iterator[Zipped]:
    from backpost.sources.zips import Member, Refused, read_zip_file

    for found in read_zip_file(path):
        if isinstance(found, Member):
            yield Zipped(found.name, found.data, found.sidecar)
        elif isinstance(found, Refused):
            yield Zipped(found.name, problem=found.reason)
