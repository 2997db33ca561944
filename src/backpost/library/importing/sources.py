"""Paths, zips and uploads as one stream of replays to import."""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from backpost.disk import REPLAY_SUFFIX, ZIP_SUFFIX, PathLike, is_zip, sidecar_names
from backpost.library.importing.intake import Incoming
from backpost.sources.finding import find_files
from backpost.sources.zips import (
    MAX_SIDECAR_BYTES,
    ZIP_MAGIC,
    Member,
    Opened,
    Refused,
    Unpacked,
    read_zip,
    read_zip_file,
)


@dataclass(frozen=True)
class Upload:
    """A replay or a zip held in memory. The library keeps its own copy of each replay."""

    name: str
    data: bytes = field(repr=False)
    sidecar: bytes | None = field(default=None, repr=False)


Arrival = Incoming | Refused | Opened
Given = PathLike | Upload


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
        if upload.data.startswith(ZIP_MAGIC):
            yield from map(
                _arrival, read_zip(io.BytesIO(upload.data), upload.name, source, self._expect)
            )
        else:
            yield Incoming(upload.name, upload.data, upload.sidecar, source=source)

    def _file(self, path: Path) -> Iterator[Arrival]:
        name, whole = str(path), os.path.abspath(path)  # noqa: PTH100
        if not os.path.lexists(path):
            yield Refused(name, f"{name}: no such file or folder. Check the path.", None)
        elif is_zip(path):
            yield from map(_arrival, read_zip_file(path, self._expect))
        else:
            yield Incoming(name, None, _sidecar_beside(path), whole, whole)

    def _expect(self, more: int) -> None:
        if self.total is not None:
            self.total += more


def _arrival(found: Unpacked) -> Arrival:
    return Incoming(**vars(found)) if isinstance(found, Member) else found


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
