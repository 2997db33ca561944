"""Decoded columns on disk. Any entry may be missing or damaged; it is then decoded again.

An entry is a NumPy `.npz` archive without pickles. Its `texts` member holds every string as JSON.
"""

import contextlib
import io
import json
import os
import time
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from backpost.decode.columns import Columns, Updates
from backpost.disk import cache_folder, replacing
from backpost.errors import BackpostError

MAX_CACHE_BYTES = 512 * 1024 * 1024  # about 150 full matches
_LAYOUT = 2  # raise when an entry or a row of columns changes shape
_SUFFIX = ".npz"
_ABANDONED_AFTER_S = 3600


def content_key(data: bytes, sha256: str) -> str:
    return f"{quick_key(data)}-{sha256}"


def quick_key(data: bytes) -> str:
    """Return the header's length and CRC, which recognise a cached file without hashing it."""
    return data[:8].hex()


def quick_keys() -> set[str]:
    """Return the quick key of each replay in the cache."""
    return {path.name.partition("-")[0] for path in _folder().glob(f"*{_SUFFIX}")}


def entry_path(key: str, decoder_version: str, wanted: Sequence[str]) -> Path:
    recipe = zlib.crc32("\n".join([str(_LAYOUT), decoder_version, *wanted]).encode())
    return _folder() / f"{key}-{recipe:08x}{_SUFFIX}"


def read(entry: Path) -> Columns | None:
    """Return the columns in an entry, or None if it is missing or damaged."""
    try:
        with zipfile.ZipFile(entry) as archive:
            # `np.load(entry)` reads only as far as each shape says, which can skip the checksum.
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        columns = _from_arrays(arrays)
    except Exception:  # zipfile and NumPy raise many kinds of error for a damaged archive
        return None
    with contextlib.suppress(OSError):
        os.utime(entry)  # the least recently used go first
    return columns


def write(entry: Path, columns: Columns) -> None:
    """Store an entry. A full or read-only disk is no error: the replay is decoded again."""
    with contextlib.suppress(BackpostError, OSError):
        with replacing(entry) as scratch, scratch.open("xb") as file:
            np.savez(file, **_to_arrays(columns))
        _trim()


def _folder() -> Path:
    return cache_folder() / "decoded"


def _to_arrays(columns: Columns) -> dict[str, Any]:
    texts = {name: updates.texts for name, updates in columns.updates.items()}
    return {
        "texts": json.dumps([columns.objects, columns.names, texts]).encode(),
        "frames": columns.frames,
        "spawns": columns.spawns,
        "deletions": columns.deletions,
        **{f"{name}.keys": updates.keys for name, updates in columns.updates.items()},
        **{f"{name}.values": updates.values for name, updates in columns.updates.items()},
    }


def _from_arrays(arrays: Mapping[str, Any]) -> Columns:
    objects, names, texts = json.loads(arrays["texts"].item())
    updates = {
        name: Updates(arrays[f"{name}.keys"], arrays[f"{name}.values"], texts[name])
        for name in texts
    }
    return Columns(objects, names, arrays["frames"], arrays["spawns"], arrays["deletions"], updates)


def _trim() -> None:
    """Delete abandoned scratch files, and the least recently used entries past the size limit."""
    entries = []
    for file in os.scandir(_folder()):
        with contextlib.suppress(OSError):  # another process may be trimming too
            status = file.stat()
            if not file.name.endswith(".tmp"):
                entries.append((status.st_mtime, status.st_size, file.path))
            elif time.time() - status.st_mtime > _ABANDONED_AFTER_S:
                Path(file.path).unlink()
    kept_bytes = 0
    for _, size, path in sorted(entries, reverse=True):
        kept_bytes += size
        if kept_bytes > MAX_CACHE_BYTES:
            with contextlib.suppress(OSError):
                Path(path).unlink()
