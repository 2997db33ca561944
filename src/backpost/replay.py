"""`load`: a replay file, ready to use."""

import hashlib
import os
from functools import cached_property

from backpost.decode.cache import content_key
from backpost.decode.container import Container, parse_container, read_replay_bytes
from backpost.decode.stream import decode_stream, undecodable_advice
from backpost.decode.tables import check_decodable
from backpost.disk import PathLike
from backpost.errors import StreamError
from backpost.match.attributes import WANTED
from backpost.match.build import build_match
from backpost.match.model import Match

Source = PathLike | bytes | bytearray | memoryview


class Replay:
    """A replay whose header has been read. `backpost.load` makes one.

    Its frames are decoded when `match` is first used. `file` is the name that reports and errors
    call it, and `data` holds the file's bytes.

    >>> replay = backpost.load("match.replay")
    >>> replay
    Replay('match.replay')
    >>> len(replay.match.players)
    4
    """

    def __init__(self, data: bytes, file: str, *, cache: bool) -> None:
        self.file = file
        self.data = data
        self._container = parse_container(data, file)
        self._cache = cache

    def __repr__(self) -> str:
        return f"Replay({self.file!r})"

    @cached_property
    def sha256(self) -> str:
        """The SHA-256 hash of the file, in hexadecimal."""
        return hashlib.sha256(self.data).hexdigest()

    @property
    def match(self) -> Match:
        """The game as arrays. It has no frames if the stream cannot be read."""
        return self._decoded[0]

    @property
    def stream_problem(self) -> str | None:
        """Why the frames could not be read and what to do about it, or None if they were read."""
        return self._decoded[1]

    @cached_property
    def _decoded(self) -> tuple[Match, str | None]:
        header = self._container.header
        problem = "The game saved no frames in this file."
        if header.get("NumFrames", int):
            key = content_key(self.data, self.sha256) if self._cache else None
            try:
                check_decodable(self.data, self._container)
                columns = decode_stream(self.data, WANTED, key)
                if len(columns.frames):
                    return build_match(header, columns), None
            except StreamError as error:
                problem = (
                    f"Its frames cannot be decoded ({error}). {undecodable_advice(self._container)}"
                )
        return build_match(header, None), problem


def container_of(replay: Replay) -> Container:
    """Return the file's parsed header and checksums, which are not public."""
    return replay._container


def load(source: Source, *, cache: bool = True, name: str | None = None) -> Replay:
    """Open a replay from a path or from its bytes, and return it as a `Replay`.

    Args:
        source: The path of a `.replay` file, or its bytes.
        cache: Whether to read and write the cache of decoded replays.
        name: What reports and errors call the file. The default is its path.

    Raises:
        ReplayError: The file is missing, cut off or not a replay.

    >>> match = backpost.load("match.replay").match
    >>> match.info.mode
    'Soccar'
    """
    if isinstance(source, bytes | bytearray | memoryview):
        return Replay(bytes(source), name or "<bytes>", cache=cache)
    return Replay(read_replay_bytes(source), name or os.fspath(source), cache=cache)
