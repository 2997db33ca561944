"""The replays in a zip, and in the zips within it.

A zip is untrusted. Its names are only ever labels, and its sizes are checked while reading.
"""

import io
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.disk import REPLAY_SUFFIX, ZIP_SUFFIX, base_name, sidecar_names
from backpost.errors import BackpostError
from backpost.sources.replay_file import ReplayFile

MAX_NESTING = 3  # a week's zip of divisions' zips of teams' zips
MAX_MEMBERS = 50_000
MAX_SIDECAR_BYTES = 2**20
# Real replays pack to no less than a third. A small zip may unpack to the floor whatever its ratio.
MAX_UNPACK_RATIO = 50
UNPACK_FLOOR_BYTES = 256 * 2**20
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
# zipfile unpacks the other methods without a limit on memory.
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_UNPACK_IT = "Unpack it with another program, and name the folder."


class _MemberError(BackpostError):
    """One file in the zip cannot be unpacked. The others may be."""


class _BombError(BackpostError):
    """The zip as a whole is past a limit."""


def is_zip(file: ReplayFile) -> bool:
    """A file on disk is known by its name, and an upload by its first bytes."""
    if file.data is not None:
        return file.data.startswith(_ZIP_MAGIC)
    return file.name.lower().endswith(ZIP_SUFFIX) and os.path.isfile(file.name)  # noqa: PTH113


def count_replays(file: ReplayFile) -> int | None:
    """Count without unpacking, so return None if it holds zips. A bad zip counts as one file."""
    try:
        with _open(file) as stream, zipfile.ZipFile(stream) as archive:
            names = [info.filename for info in archive.filelist if _is_wanted(info)]
    except _ZIP_ERRORS:
        return 1
    return None if any(name.lower().endswith(ZIP_SUFFIX) for name in names) else len(names) or 1


def _open(file: ReplayFile) -> IO[bytes]:
    return Path(file.name).open("rb") if file.data is None else io.BytesIO(file.data)


def _refused(name: str, origin: str, cause: object, *, empty: bool = False) -> ReplayFile:
    return ReplayFile(name, origin=origin, problem=f"{name}: {cause}", holds_no_replays=empty)


class Unpacker:
    """Iterates over the replays in one outermost zip, whose limits cover every zip inside it.

    `on_more` is told how many more files a zip holds than the one that it was counted as.
    `on_opened` is given the origin of each zip that was read to its end.
    """

    def __init__(
        self, file: ReplayFile, on_more: Callable[[int], None], on_opened: Callable[[str], None]
    ) -> None:
        self.file = file
        self.on_more = on_more
        self.on_opened = on_opened
        self.room_bytes = UNPACK_FLOOR_BYTES
        self.room_members = MAX_MEMBERS

    def __iter__(self) -> Iterator[ReplayFile]:
        name, origin = self.file.name, self.file.origin or self.file.name
        try:
            stream = _open(self.file)
        except OSError as error:
            cause = f"cannot be read ({error.strerror}). Check its permissions."
            yield _refused(name, origin, cause)
            return
        with stream:
            self.room_bytes = max(self.room_bytes, stream.seek(0, os.SEEK_END) * MAX_UNPACK_RATIO)
            try:
                yield from self._walk(stream, name, origin, depth=1)
            except _BombError as error:
                yield _refused(name, origin, f"{error}, so the rest of it was left. {_UNPACK_IT}")

    def _walk(self, stream: IO[bytes], name: str, origin: str, depth: int) -> Iterator[ReplayFile]:
        try:
            archive = zipfile.ZipFile(stream)
        except _ZIP_ERRORS as error:
            cause = f"is no zip, or is cut off ({error}). Copy or download it again."
            yield _refused(name, origin, cause)
            return
        with archive:
            self.room_members -= len(archive.filelist)
            if self.room_members < 0:
                raise _BombError(f"holds more than {MAX_MEMBERS:,} files")
            by_name = {info.filename.lower(): info for info in archive.filelist}
            members = sorted(filter(_is_wanted, archive.filelist), key=lambda info: info.filename)
            if not members:
                yield _refused(name, origin, "holds no .replay files. Check the zip.", empty=True)
                return
            self.on_more(len(members) - 1)
            for info in members:
                inner_name, inner_origin = f"{name}/{info.filename}", f"{origin}/{info.filename}"
                try:
                    if info.filename.lower().endswith(ZIP_SUFFIX):
                        yield from self._nested(archive, info, inner_name, inner_origin, depth)
                    else:
                        data = self._read(archive, info, MAX_REPLAY_BYTES)
                        sidecar = self._sidecar(archive, by_name, info)
                        yield ReplayFile(inner_name, data, sidecar=sidecar, origin=inner_origin)
                except _MemberError as error:
                    yield _refused(inner_name, inner_origin, error)
        self.on_opened(origin)

    def _nested(
        self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, origin: str, depth: int
    ) -> Iterator[ReplayFile]:
        if depth >= MAX_NESTING:
            raise _MemberError(f"is a zip inside {MAX_NESTING} others. {_UNPACK_IT}")
        with tempfile.SpooledTemporaryFile(MAX_REPLAY_BYTES) as spool:
            self._unpack(archive, info, spool)
            yield from self._walk(spool, name, origin, depth + 1)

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
            raise _MemberError(f"is locked with a password. {_UNPACK_IT}")
        if info.compress_type not in _SAFE_METHODS:
            raise _MemberError(f"is packed by a method other than Deflate. {_UNPACK_IT}")
        self.room_bytes -= max(info.file_size, info.compress_size)
        if self.room_bytes < 0:
            raise _BombError(f"unpacks to over {MAX_UNPACK_RATIO} times its size, as no replays do")
        try:
            with archive.open(info) as member:
                shutil.copyfileobj(member, target)
        except (*_ZIP_ERRORS, OverflowError) as error:
            raise _MemberError(f"cannot be unpacked ({error}). Get the zip again.") from None


def _is_wanted(info: zipfile.ZipInfo) -> bool:
    name = base_name(info.filename).lower()
    return name.endswith((REPLAY_SUFFIX, ZIP_SUFFIX)) and not name.startswith("._")
