"""The replays in a zip, and in the zips within it.

A zip is untrusted. Its names are only ever labels, and its sizes are checked while reading.
"""

import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.disk import REPLAY_SUFFIX, ZIP_SUFFIX, base_name, sidecar_names
from backpost.errors import BackpostError
from backpost.sources.replay_file import SignedFile

MAX_NESTING = 3  # a week's zip of divisions' zips of teams' zips
MAX_MEMBERS = 50_000
MAX_SIDECAR_BYTES = 2**20
# Real replays pack to no less than a third. A small zip may unpack to the floor whatever its ratio.
MAX_UNPACK_RATIO = 50
UNPACK_FLOOR_BYTES = 256 * 2**20
_CHUNK_BYTES = 2**20
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
# zipfile unpacks the other methods without a limit on memory.
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_ZIP_AGAIN = "Unpack it with another program, and name the folder."


@dataclass(frozen=True)
class Member(SignedFile):
    source: str = ""  # what a failure is remembered under


@dataclass(frozen=True)
class Refused:
    name: str
    reason: str
    source: str | None  # None for a mistyped path, which is not worth remembering


@dataclass(frozen=True)
class Opened:
    """A zip that was read, so that an earlier failure under its name is over."""

    source: str


Unpacked = Member | Refused | Opened
Expect = Callable[[int], None]  # told how many more files there are than were counted


class _MemberError(BackpostError):
    pass


class _BombError(BackpostError):
    pass


def read_zip_file(path: Path, expect: Expect = lambda _: None) -> Iterator[Unpacked]:
    name, source = str(path), os.path.abspath(path)  # noqa: PTH100
    try:
        file = path.open("rb")
    except OSError as error:
        cause = f"{name}: cannot be read ({error.strerror}). Check its permissions."
        yield Refused(name, cause, source)
        return
    with file:
        yield from read_zip(file, name, source, expect)


def read_zip(file: IO[bytes], name: str, source: str, expect: Expect) -> Iterator[Unpacked]:
    size = file.seek(0, os.SEEK_END)
    unpacker = _Unpacker(max(UNPACK_FLOOR_BYTES, size * MAX_UNPACK_RATIO), expect)
    try:
        yield from unpacker.walk(file, name, source, depth=1)
    except _BombError as error:
        yield Refused(name, f"{name}: {error}, so the rest of it was left. {_ZIP_AGAIN}", source)
    else:
        if unpacker.opened:
            yield Opened(source)


def count_replays(path: Path) -> int | None:
    """Without unpacking anything, so None if it holds zips. A bad zip is one file that fails."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [info.filename for info in archive.filelist if _is_wanted(info)]
    except _ZIP_ERRORS:
        return 1
    return None if any(name.lower().endswith(ZIP_SUFFIX) for name in names) else len(names) or 1


class _Unpacker:
    """One outermost zip. Its limits cover every zip inside it."""

    def __init__(self, room_bytes: int, expect: Expect) -> None:
        self.room_bytes = room_bytes
        self.room_members = MAX_MEMBERS
        self.expect = expect
        self.opened = False

    def walk(self, file: IO[bytes], name: str, source: str, depth: int) -> Iterator[Unpacked]:
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_ERRORS as error:
            reason = f"{name}: is no zip, or is cut off ({error}). Copy or download it again."
            yield Refused(name, reason, source)
            return
        with archive:
            self.room_members -= len(archive.filelist)
            if self.room_members < 0:
                raise _BombError(f"holds more than {MAX_MEMBERS:,} files")
            by_name = {info.filename.lower(): info for info in archive.filelist}
            members = sorted(filter(_is_wanted, archive.filelist), key=lambda info: info.filename)
            if not members:
                yield Refused(name, f"{name}: holds no .replay files. Check the zip.", source)
                return
            self.expect(len(members) - 1)
            for info in members:
                inner = f"{name}/{info.filename}", f"{source}/{info.filename}"
                try:
                    if info.filename.lower().endswith(ZIP_SUFFIX):
                        yield from self._nested(archive, info, *inner, depth)
                    else:
                        data = self._read(archive, info, MAX_REPLAY_BYTES)
                        sidecar = self._sidecar(archive, by_name, info)
                        yield Member(inner[0], data, sidecar, inner[1])
                except _MemberError as error:
                    yield Refused(inner[0], f"{inner[0]}: {error}", inner[1])
        if depth == 1:
            self.opened = True
        else:
            yield Opened(source)

    def _nested(
        self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, source: str, depth: int
    ) -> Iterator[Unpacked]:
        if depth >= MAX_NESTING:
            raise _MemberError(f"is a zip inside {MAX_NESTING} others. {_ZIP_AGAIN}")
        with tempfile.SpooledTemporaryFile(MAX_REPLAY_BYTES) as spool:
            self._unpack(archive, info, spool)
            yield from self.walk(spool, name, source, depth + 1)

    def _sidecar(
        self, archive: zipfile.ZipFile, by_name: dict[str, zipfile.ZipInfo], of: zipfile.ZipInfo
    ) -> bytes | None:
        for name in sidecar_names(of.filename.lower()):
            if name in by_name:
                try:
                    return self._read(archive, by_name[name], MAX_SIDECAR_BYTES)
                except _MemberError:
                    return b""
        return None

    def _read(self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, most_bytes: int) -> bytes:
        # zipfile gives no more than the declared size, so checking that is enough.
        if info.file_size > most_bytes:
            raise _MemberError(
                f"too large at {info.file_size / 2**20:,.0f} MB; the limit is "
                f"{most_bytes // 2**20} MB. Real replays are under 10 MB, so check what it is."
            )
        buffer = io.BytesIO()
        self._unpack(archive, info, buffer)
        return buffer.getvalue()

    def _unpack(self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, target: IO[bytes]) -> None:
        if info.flag_bits & 1:
            raise _MemberError(f"is locked with a password. {_ZIP_AGAIN}")
        if info.compress_type not in _SAFE_METHODS:
            raise _MemberError(f"is packed by a method other than Deflate. {_ZIP_AGAIN}")
        self.room_bytes -= max(info.file_size, info.compress_size)
        if self.room_bytes < 0:
            raise _BombError(f"unpacks to over {MAX_UNPACK_RATIO} times its size, as no replays do")
        try:
            with archive.open(info) as member:
                while chunk := member.read(_CHUNK_BYTES):
                    target.write(chunk)
        except (*_ZIP_ERRORS, OverflowError) as error:
            raise _MemberError(f"cannot be unpacked ({error}). Get the zip again.") from None


def _is_wanted(info: zipfile.ZipInfo) -> bool:
    name = base_name(info.filename).lower()
    return name.endswith((REPLAY_SUFFIX, ZIP_SUFFIX)) and not name.startswith("._")
