"""The file's outer shape: a header block and a body block, each behind a length and a CRC."""

import os
import stat
import struct
from pathlib import Path
from typing import NamedTuple

from backpost.decode.crc import replay_crc
from backpost.decode.cursor import Cursor, MalformedError
from backpost.decode.header import Header, read_header, read_versions
from backpost.disk import PathLike
from backpost.errors import ReplayError

# Real replays are under 10 MB and 40,000 frames, with headers of a few kilobytes.
MAX_REPLAY_BYTES = 64 * 1024 * 1024
MAX_HEADER_BYTES = 1024 * 1024
MAX_FRAMES = 500_000
MAX_GOALS = 1000
MAX_LISTED_PLAYERS = 256

BLOCK_PREFIX = struct.Struct("<iI")  # length, CRC
_KEYFRAME = struct.Struct("<fii")  # time, frame, position
_MAX_LIST_ITEMS = 25_000  # boxcars refuses longer lists too
_GET_A_NEW_COPY = "Copy or download it again."


class TickMark(NamedTuple):
    """A mark on the game's replay timeline, such as `Team0Goal`."""

    kind: str
    frame: int


class Body(NamedTuple):
    """The parts of the body that need no stream decoder. Offsets count from the file's start."""

    stream_start: int
    stream_end: int
    tick_marks: tuple[TickMark, ...]
    last_keyframe: int  # its frame; 0 if there are none
    tables_start: int  # of the packages, objects, names and classes


class Container(NamedTuple):
    """A replay's header, whether each block passes its checksum, and where the body lies."""

    header: Header
    header_crc_ok: bool
    body_crc_ok: bool
    body_start: int  # of the body's length and CRC
    body_end: int


def read_replay_bytes(path: PathLike, limit: int | None = None) -> bytes:
    """Return a replay's bytes, or its first `limit`. An oversized file is refused unread."""
    name = os.fspath(path)
    try:
        status = Path(path).stat()
        if stat.S_ISDIR(status.st_mode):
            os.scandir(path).close()
            raise ReplayError(f"{name}: is a folder. Name a .replay file inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise ReplayError(f"{name}: is not an ordinary file. Name a saved .replay file.")
        check_size(status.st_size, name)
        with Path(path).open("rb") as file:
            return file.read(status.st_size if limit is None else limit)
    except (FileNotFoundError, NotADirectoryError):
        raise ReplayError(f"{name}: no such file. Check the path.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ReplayError(
            f"{name}: cannot be read ({cause}). "
            "Check its permissions, and that the game has finished saving it."
        ) from None


def check_size(size: int, name: str) -> None:
    if size > MAX_REPLAY_BYTES:
        raise ReplayError(
            f"{name}: too large at {size / 2**20:,.0f} MB; the limit is "
            f"{MAX_REPLAY_BYTES // 2**20} MB. Real replays are under 10 MB, so check what it is."
        )


def parse_header(data: bytes, name: str) -> Header:
    """Read only the header. `data` need not hold the rest of the file."""
    if not data:
        raise ReplayError(f"{name}: the file is empty. {_GET_A_NEW_COPY}")
    check_is_replay(data, name)
    size, crc = BLOCK_PREFIX.unpack_from(data)
    end = BLOCK_PREFIX.size + size
    if end > len(data) and size <= MAX_HEADER_BYTES:
        raise ReplayError(_cut_off(name, len(data), "inside its header"))
    try:
        if not 0 < size <= MAX_HEADER_BYTES:
            raise MalformedError(f"it claims a length of {size:,} bytes")
        return read_header(Cursor(data, BLOCK_PREFIX.size, end))
    except MalformedError as error:
        if replay_crc(data[BLOCK_PREFIX.size : end]) != crc:
            raise ReplayError(
                f"{name}: damaged. Its header fails its checksum and cannot be read ({error}). "
                f"{_GET_A_NEW_COPY}"
            ) from None
        raise ReplayError(
            f"{name}: its header cannot be read ({error}). "
            "If the game saved it just now, upgrade backpost."
        ) from None


def parse_container(data: bytes, name: str) -> Container:
    """Read the header and check both CRCs. A wrong CRC is reported, not raised."""
    check_size(len(data), name)
    header = parse_header(data, name)
    frames = header.get("NumFrames", int) or 0
    if frames > MAX_FRAMES:
        raise ReplayError(
            f"{name}: too long at {frames:,} frames; the limit is {MAX_FRAMES:,}. "
            "Real replays have under 40,000, so check where it came from."
        )
    for what, rows, limit in (
        ("goals", header.rows("Goals"), MAX_GOALS),
        ("players", header.rows("PlayerStats"), MAX_LISTED_PLAYERS),
    ):
        if len(rows) > limit:
            raise ReplayError(
                f"{name}: its header lists {len(rows):,} {what}; the limit is {limit:,}. "
                "No real match has so many, so check where it came from."
            )
    header_size, header_crc = BLOCK_PREFIX.unpack_from(data)
    body_start = BLOCK_PREFIX.size + header_size
    if body_start + BLOCK_PREFIX.size > len(data):
        raise ReplayError(_cut_off(name, len(data), "just after its header"))
    body_size, body_crc = BLOCK_PREFIX.unpack_from(data, body_start)
    body_end = body_start + BLOCK_PREFIX.size + max(body_size, 0)
    if body_end > len(data):
        raise ReplayError(_cut_off(name, len(data), f"of {body_end:,}"))
    return Container(
        header,
        header_crc_ok=replay_crc(data[BLOCK_PREFIX.size : body_start]) == header_crc,
        body_crc_ok=replay_crc(data[body_start + BLOCK_PREFIX.size : body_end]) == body_crc,
        body_start=body_start,
        body_end=body_end,
    )


def read_body(data: bytes, body_start: int) -> Body:
    """Walk the body as far as its tick marks. Raises MalformedError."""
    cursor = Cursor(data, body_start, len(data))
    size = cursor.integer()
    cursor.skip(4)
    cursor.end = min(cursor.end, cursor.position + max(size, 0))
    for _ in range(list_length(cursor)):  # levels
        cursor.text()
    keyframes = cursor.take(_KEYFRAME.size * cursor.count(_KEYFRAME.size))
    last_keyframe = _KEYFRAME.unpack(keyframes[-_KEYFRAME.size :])[1] if keyframes else 0
    stream_start = cursor.skip(cursor.integer())
    stream_end = cursor.position
    for _ in range(list_length(cursor)):  # debug lines: frame, user, text
        cursor.skip(4)
        cursor.text()
        cursor.text()
    marks = tuple(TickMark(cursor.text(), cursor.integer()) for _ in range(list_length(cursor)))
    return Body(stream_start, stream_end, marks, last_keyframe, cursor.position)


def list_length(cursor: Cursor) -> int:
    count = cursor.count(4)
    if count > _MAX_LIST_ITEMS:
        raise MalformedError(f"a list of {count:,} items")
    return count


def check_is_replay(data: bytes, name: str) -> None:
    """Raise ReplayError unless the file's game type says that it is a replay."""
    try:
        if "Replay" in read_versions(Cursor(data, BLOCK_PREFIX.size, len(data)))[3]:
            return
    except MalformedError:
        # Too short to hold the game type, but the engine's version number gives it away.
        if len(data) < 64 and data[9:12] == b"\x03\0\0":
            raise ReplayError(_cut_off(name, len(data), "inside its header")) from None
    step = "It is a zip: unpack it." if data[:2] == b"PK" else "Choose a file that the game saved."
    raise ReplayError(f"{name}: not a Rocket League replay. {step}")


def _cut_off(name: str, size: int, where: str) -> str:
    return f"{name}: cut off at byte {size:,} {where}. {_GET_A_NEW_COPY}"
