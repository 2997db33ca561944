"""Decoded columns on disk. Any entry may be missing or damaged; it is then decoded again.

An entry is a CRC-32, one line of JSON (texts and array shapes), then the arrays' bytes.
"""

import contextlib
import json
import math
import os
import time
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from backpost.arrays import Array
from backpost.decode.columns import Columns, Updates
from backpost.disk import cache_folder, write_atomically
from backpost.errors import BackpostError

MAX_CACHE_BYTES = 512 * 1024 * 1024  # about 150 full matches
_LAYOUT = 1  # raise when an entry or a row of columns changes shape
_SUFFIX = ".columns"
_CRC_BYTES = 4
_ALIGNMENT = 8
_DTYPES = ("<f4", "<i4", "<i8")
_ABANDONED_AFTER_S = 3600


def content_key(data: bytes, sha256: str) -> str:
    return f"{quick_key(data)}-{sha256}"


def quick_key(data: bytes) -> str:
    """The header's length and CRC: enough to tick a list without hashing every file in it."""
    return data[:8].hex()


def quick_keys() -> set[str]:
    """The quick keys of the replays now in the cache."""
    return {path.name.partition("-")[0] for path in _folder().glob(f"*{_SUFFIX}")}


def entry_path(key: str, decoder_version: str, wanted: Sequence[str]) -> Path:
    recipe = zlib.crc32("\n".join([str(_LAYOUT), decoder_version, *wanted]).encode())
    return _folder() / f"{key}-{recipe:08x}{_SUFFIX}"


def read(entry: Path) -> Columns | None:
    try:
        data = entry.read_bytes()
        if _checksum(memoryview(data)[_CRC_BYTES:]) != data[:_CRC_BYTES]:
            return None
        columns = _unpack(data)
    except (OSError, ValueError, LookupError, TypeError):
        return None
    with contextlib.suppress(OSError):
        os.utime(entry)  # the least recently used go first
    return columns


def write(entry: Path, columns: Columns) -> None:
    """Store an entry if the disk allows. A full or read-only one only costs time."""
    with contextlib.suppress(BackpostError, OSError):
        write_atomically(entry, _pack(columns), durable=False)
        _trim()


def _folder() -> Path:
    return cache_folder() / "decoded"


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CRC_BYTES, "little")


def _pack(columns: Columns) -> bytes:
    arrays: list[Array] = [columns.frames, columns.spawns, columns.deletions]
    for updates in columns.updates.values():
        arrays += [updates.keys, updates.values]
    index = {
        "objects": columns.objects,
        "names": columns.names,
        "texts": {name: updates.texts for name, updates in columns.updates.items()},
        "arrays": [(_DTYPES.index(array.dtype.str), *array.shape) for array in arrays],
    }
    line = json.dumps(index).encode()
    line += b" " * (-(_CRC_BYTES + len(line) + 1) % _ALIGNMENT) + b"\n"
    content = b"".join([line, *(a.tobytes() + bytes(-a.nbytes % _ALIGNMENT) for a in arrays)])
    return _checksum(content) + content


def _unpack(data: bytes) -> Columns:
    offset = data.index(b"\n", _CRC_BYTES) + 1
    index = json.loads(data[_CRC_BYTES:offset])
    arrays: list[Array] = []
    for dtype, *shape in index["arrays"]:
        array = np.frombuffer(data, _DTYPES[dtype], math.prod(shape), offset)
        arrays.append(array.reshape(shape))
        offset += array.nbytes + -array.nbytes % _ALIGNMENT
    frames, spawns, deletions, *rest = arrays
    tables = zip(index["texts"].items(), rest[::2], rest[1::2], strict=True)
    updates = {name: Updates(keys, values, texts) for (name, texts), keys, values in tables}
    return Columns(index["objects"], index["names"], frames, spawns, deletions, updates)


def _trim() -> None:
    entries = []
    for file in os.scandir(_folder()):
        with contextlib.suppress(OSError):  # another process may be trimming too
            status = file.stat()
            if file.name.endswith(_SUFFIX):
                entries.append((status.st_mtime, status.st_size, file.path))
            elif file.name.endswith(".tmp") and time.time() - status.st_mtime > _ABANDONED_AFTER_S:
                Path(file.path).unlink()
    kept_bytes = 0
    for _, size, path in sorted(entries, reverse=True):
        kept_bytes += size
        if kept_bytes > MAX_CACHE_BYTES:
            with contextlib.suppress(OSError):
                Path(path).unlink()
