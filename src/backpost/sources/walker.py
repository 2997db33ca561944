"""The one way from what a user names (files, folders, wildcards, zips, uploads) to replays."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from backpost.disk import REPLAY_SUFFIX, ZIP_SUFFIX, PathLike, sidecar_names
from backpost.sources import zips
from backpost.sources.finding import find_files, identity
from backpost.sources.replay_file import ReplayFile, Upload

PathOrUpload = PathLike | Upload

_log = logging.getLogger(__name__)


class Replays:
    """The replays that some paths and uploads stand for, each once, in the order given.

    Iterating unpacks zips a replay at a time, so memory stays flat. If `given` is not a list or a
    tuple, it is read only as needed: it can then be iterated once, and its length is unknown.

    Attributes:
        files: What was found, with zips still unopened.
        expected: The best estimate of the number of replays, which grows as zips are opened.
        opened_zips: The origin of each zip that has been read to its end.
    """

    def __init__(self, given: PathOrUpload | Iterable[PathOrUpload]) -> None:
        if isinstance(given, str | os.PathLike | Upload):
            given = [given]
        found = _find(given)
        self.files: Iterable[ReplayFile] = list(found) if isinstance(given, list | tuple) else found
        self.expected = len(self.files) if isinstance(self.files, list) else None
        self.opened_zips: list[str] = []

    @cached_property
    def count(self) -> int | None:
        """The exact number of replays, or None if only unpacking or iterating could tell."""
        if not isinstance(self.files, list):
            return None
        counts = [zips.count_replays(file) if zips.is_zip(file) else 1 for file in self.files]
        return None if None in counts else sum(filter(None, counts))

    def __iter__(self) -> Iterator[ReplayFile]:
        for file in self.files:
            if zips.is_zip(file):
                _log.debug("Unpacking %s", file)
                yield from zips.Unpacker(file, self._expect_more, self.opened_zips.append)
            elif file.path:
                yield replace(file, sidecar=_sidecar_beside(Path(file.path)))
            else:
                yield file

    def _expect_more(self, more: int) -> None:
        if self.expected is not None:
            self.expected += more


def _find(given: Iterable[PathOrUpload]) -> Iterator[ReplayFile]:
    seen = set()
    for item in given:
        if isinstance(item, Upload):
            origin = f"upload:{hashlib.sha256(item.data).hexdigest()}"
            yield ReplayFile(item.name, item.data, sidecar=item.sidecar, origin=origin)
            continue
        name, paths = os.fspath(item), find_files([item], (REPLAY_SUFFIX, ZIP_SUFFIX))
        _log.debug("Files found for %s: %d", name, len(paths))
        if not paths:
            problem = f"{name}: holds no .replay files or zips. Check the folder."
            yield ReplayFile(name, problem=problem, holds_no_replays=True)
        for path in paths:
            if (key := identity(path)) not in seen:
                seen.add(key)
                yield _on_disk(path)


def _on_disk(path: Path) -> ReplayFile:
    try:
        path.lstat()
    except PermissionError:
        pass  # It may well exist, and reading it will say what is wrong.
    except (OSError, ValueError):
        return ReplayFile(str(path), problem=f"{path}: no such file or folder. Check the path.")
    absolute = os.path.abspath(path)  # noqa: PTH100
    return ReplayFile(str(path), path=absolute, origin=absolute)


def _sidecar_beside(path: Path) -> bytes | None:
    for name in sidecar_names(path.name):
        sidecar = path.parent / name
        if os.path.isfile(sidecar):  # noqa: PTH113
            try:
                with sidecar.open("rb") as file:
                    return file.read(zips.MAX_SIDECAR_BYTES + 1)
            except OSError:
                return b""  # This is reported as an invalid signature.
    return None
