"""A replay file, wherever it came from."""

from dataclasses import dataclass, field, replace
from typing import Self

from backpost.decode.container import read_replay_bytes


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
