"""`load`: a replay file, ready to use."""

import hashlib
import os
import warnings
from functools import cached_property
from typing import Any, Literal

from backpost.decode.cache import content_key
from backpost.decode.container import Container, parse_container, read_replay_bytes
from backpost.decode.stream import decode_stream, undecodable_advice
from backpost.decode.tables import check_decodable
from backpost.disk import PathLike
from backpost.errors import StreamError
from backpost.match.attributes import WANTED
from backpost.match.build import build_match
from backpost.match.model import Match, claims_of
from backpost.match_keys import make_match_id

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

    def _repr_html_(self) -> str:
        from backpost.tables.notebook import html_note, html_table, html_view

        match = self.match
        score = match.result.score
        facts = [
            match.info.mode,
            f"blue {score['blue']} - {score['orange']} orange" if score else None,
            match.info.started_at,
            self.stream_problem or f"{len(match.timeline):,} frames",
        ]
        players = [(p.name, p.team, p.id) for p in sorted(match.players, key=lambda p: p.team)]
        return html_view(
            f"Replay {self.file}",
            html_note(" · ".join(fact for fact in facts if fact)),
            html_table(("Player", "Team", "Id"), players),
        )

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

    def frames(
        self,
        *,
        rate_hz: float | None = None,
        attacking: Literal["blue", "orange", "each"] = "blue",
    ) -> Any:
        """Return a `pyarrow.Table` with a row for each player in each frame, and the ball beside.

        Its columns are those of `backpost export frames`. If the frames cannot be read, it has no
        rows, and a Python warning says why. This needs the `parquet` extra.

        Args:
            rate_hz: Resample to this many evenly spaced times a second, up to 120. Motion is
                interpolated between updates, and the other columns are the latest frame's.
            attacking: Who attacks +y. With "each", the rows of orange's players are turned by
                half a circle, with their ball. With "orange", every row is.

        Raises:
            ExportError: An argument is unusable, or pyarrow is not installed.

        Example:
            >>> frames = backpost.load("match.replay").frames(rate_hz=10, attacking="each")
            >>> frames["time_s"].unique()[:3].to_pylist()
            [0.1, 0.2, 0.3]
        """
        # Tables are imported on first use, so that loading a replay does not pay for them.
        from backpost.frames.table import FRAMES, FrameOptions, frame_chunk
        from backpost.tables.arrow import arrow_table

        options = FrameOptions(rate_hz, attacking)
        if self.stream_problem:
            warnings.warn(f"{self.file}: the table is empty. {self.stream_problem}", stacklevel=2)
            return arrow_table(FRAMES, None)
        return arrow_table(FRAMES, frame_chunk(match_id_of(self), self.match, options))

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


def match_id_of(replay: Replay) -> str:
    """Return the id that a library gives the replay's match."""
    info, claims, start = replay.match.info, claims_of(replay.match), replay._container.body_start
    epoch = (claims.stream and claims.stream.start_epoch) or claims.header.start_epoch
    body = replay.data[start : start + 8].hex()  # the length and the checksum of the recorded play
    return make_match_id(info.guid, info.recording_id, body, epoch)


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
