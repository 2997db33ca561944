"""Paths, zips and uploads as one stream of replays.

A zip is untrusted. Its names are only ever labels, and its sizes are checked while reading.
"""

import hashlib
import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.errors import BackpostError
from backpost.files import REPLAY_SUFFIX, ZIP_SUFFIX, base_name, find_files, sidecar_names
from backpost.library.intake import Incoming

MAX_NESTING = 3  # a week's zip of divisions' zips of teams' zips
MAX_MEMBERS = 50_000
MAX_SIDECAR_BYTES = 2**20
# Real replays pack to no less than a third. A small zip may unpack to the floor whatever its ratio.
MAX_UNPACK_RATIO = 50
UNPACK_FLOOR_BYTES = 256 * 2**20
_CHUNK_BYTES = 2**20
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
# zipfile unpacks the other methods without a limit on memory.
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_ZIP_AGAIN = "Unpack it with another program, and import the folder."


@dataclass(frozen=True)
class Upload:
    """A replay or a zip held in memory. The library keeps its own copy of each replay."""

    name: str
    data: bytes = field(repr=False)
    sidecar: bytes | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Refused:
    name: str
    reason: str
    source: str | None  # None for a mistyped path, which is not worth remembering


@dataclass(frozen=True)
class Opened:
    """A zip that was read, so that an earlier failure under its name is over."""

    source: str


Arrival = Incoming | Refused | Opened
Given = str | os.PathLike[str] | Upload


class _MemberError(BackpostError):
    pass


class _BombError(BackpostError):
    pass


class Sources:
    """Iterates once. `total` is the files expected, or None if that cannot be known."""

    def __init__(self, given: Iterable[Given]) -> None:
        self.total: int | None = None
        self._items: Iterable[Path | Upload | Refused]
        if isinstance(given, list | tuple):
            self._items = list(_expand(given))
            self.total = len(self._items)
        else:
            self._items = _expand(given)

    def __iter__(self) -> Iterator[Arrival]:
        for item in self._items:
            if isinstance(item, Refused):
                yield item
            elif isinstance(item, Upload):
                yield from self._upload(item)
            else:
                yield from self._file(item)

    def may_be_many(self) -> bool:
        return not isinstance(self._items, list) or any(
            item.name.lower().endswith(ZIP_SUFFIX) for item in self._items
        )

    def _upload(self, upload: Upload) -> Iterator[Arrival]:
        source = f"upload:{hashlib.sha256(upload.data).hexdigest()}"
        if upload.data.startswith(_ZIP_MAGIC):
            yield from self._zip(io.BytesIO(upload.data), len(upload.data), upload.name, source)
        else:
            yield Incoming(upload.name, upload.data, upload.sidecar, source=source)

    def _file(self, path: Path) -> Iterator[Arrival]:
        name, whole = str(path), os.path.abspath(path)  # noqa: PTH100
        if not os.path.lexists(path):
            yield Refused(name, f"{name}: no such file or folder. Check the path.", None)
        elif name.lower().endswith(ZIP_SUFFIX) and os.path.isfile(path):  # noqa: PTH113
            try:
                file = path.open("rb")
            except OSError as error:
                cause = f"{name}: cannot be read ({error.strerror}). Check its permissions."
                yield Refused(name, cause, whole)
                return
            with file:
                yield from self._zip(file, os.fstat(file.fileno()).st_size, name, whole)
        else:
            yield Incoming(name, None, _sidecar_beside(path), whole, whole)

    def _zip(self, file: IO[bytes], size: int, name: str, source: str) -> Iterator[Arrival]:
        unpacker = _Unpacker(max(UNPACK_FLOOR_BYTES, size * MAX_UNPACK_RATIO), self._expect)
        try:
            yield from unpacker.walk(file, name, source, depth=1)
        except _BombError as error:
            yield Refused(
                name, f"{name}: {error}, so the rest of it was left. {_ZIP_AGAIN}", source
            )
        else:
            if unpacker.opened:
                yield Opened(source)

    def _expect(self, more: int) -> None:
        if self.total is not None:
            self.total += more


def _expand(given: Iterable[Given]) -> Iterator[Path | Upload | Refused]:
    seen: set[str] = set()
    for item in given:
        if isinstance(item, Upload):
            yield item
            continue
        found = find_files([item], (REPLAY_SUFFIX, ZIP_SUFFIX))
        if not found:
            name = os.fspath(item)
            yield Refused(name, f"{name}: holds no .replay or .zip files. Check the folder.", None)
        for path in found:
            if (whole := os.path.normcase(os.path.abspath(path))) not in seen:  # noqa: PTH100
                seen.add(whole)
                yield path


def _sidecar_beside(path: Path) -> bytes | None:
    for name in sidecar_names(path.name):
        sidecar = path.parent / name
        if os.path.isfile(sidecar):  # noqa: PTH113
            try:
                with sidecar.open("rb") as file:
                    return file.read(MAX_SIDECAR_BYTES + 1)
            except OSError:
                return b""  # reported as an invalid signature
    return None


class _Unpacker:
    """One outermost zip. Its limits cover every zip inside it."""

    def __init__(self, room_bytes: int, expect: Callable[[int], None]) -> None:
        self.room_bytes = room_bytes
        self.room_members = MAX_MEMBERS
        self.expect = expect
        self.opened = False

    def walk(self, file: IO[bytes], name: str, source: str, depth: int) -> Iterator[Arrival]:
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
                        yield Incoming(inner[0], data, sidecar, source=inner[1])
                except _MemberError as error:
                    yield Refused(inner[0], f"{inner[0]}: {error}", inner[1])
        if depth == 1:
            self.opened = True
        else:
            yield Opened(source)

    def _nested(
        self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, source: str, depth: int
    ) -> Iterator[Arrival]:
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
