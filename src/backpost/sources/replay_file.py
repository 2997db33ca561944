"""A replay file, wherever it came from."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Self, TypeVar

from backpost.decode.container import read_replay_bytes
from backpost.errors import ReplayError


@dataclass(frozen=True)
class ReplayFile:
    """A replay on disk, in a zip or in memory. It can be sent to a worker.

    What could not be found or unpacked is a ReplayFile too. It has a `problem`, and fails when it
    is read, so that it is reported in its turn and stops no batch.
    """

    name: str  # what messages call it; also where it is read from, if there is no `data`
    data: bytes | None = field(default=None, repr=False)
    _: KW_ONLY
    sidecar: bytes | None = field(default=None, repr=False)  # the signature that came with it
    path: str | None = None  # absolute; None unless the user keeps it as a file of its own
    origin: str | None = None  # identifies the place that it came from, if that place exists
    problem: str | None = None
    holds_no_replays: bool = False  # the problem is only that this is an empty folder or zip

    def __str__(self) -> str:
        return self.name

    def read(self) -> bytes:
        """Return the replay's bytes, or raise a ReplayError that says why they cannot be had."""
        if self.problem:
            raise ReplayError(self.problem)
        return read_replay_bytes(self.name) if self.data is None else self.data

    def with_data(self) -> Self:
        """Return a copy that holds its bytes, and so can be read on another machine."""
        return replace(self, data=self.read())


File = TypeVar("File", bound=ReplayFile)


@dataclass(frozen=True)
class Upload:
    """A replay or a zip held in memory, to give to `Library.import_files`.

    The library keeps its own copy of each replay that arrives this way.

    Attributes:
        name: What messages and lists call the file. It never becomes a path.
        data: The bytes of the replay or the zip.
        sidecar: The bytes of the replay's signature file, if it has one.

    Example:
        >>> Upload("final.replay", SAMPLE_REPLAY.read_bytes())
        Upload(name='final.replay')
    """

    name: str
    data: bytes = field(repr=False)
    sidecar: bytes | None = field(default=None, repr=False)
