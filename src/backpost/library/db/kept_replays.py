"""The replays that a library holds itself: those from zips and uploads, and those it signed."""

import hashlib
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from backpost.decode.container import read_replay_bytes
from backpost.disk import write_atomically
from backpost.errors import ReplayError
from backpost.library.errors import NotFoundError


class KeptReplays:
    """Files are named by their hash, so no name that a user chose reaches the disk."""

    def __init__(self, library_path: Path) -> None:
        self.folder = library_path.with_name(library_path.name + "-replays")

    def path_of(self, sha256: str) -> Path:
        return self.folder / sha256[:2] / f"{sha256}.replay"

    def sidecar_of(self, sha256: str) -> Path:
        return self.path_of(sha256).with_suffix(".replay.sig")

    def put(self, sha256: str, data: bytes) -> None:
        if read_if_unchanged(self.path_of(sha256), sha256) is None:
            write_atomically(self.path_of(sha256), data)

    def discard(self, sha256: str) -> None:
        for path in (self.path_of(sha256), self.sidecar_of(sha256)):
            with suppress(OSError):  # a viewer may have it open; all that is lost is the space
                path.unlink()

    def read(self, copy: sqlite3.Row) -> bytes:
        """Return the bytes that were imported, from here or from where the user keeps them."""
        places = [self.path_of(copy["sha256"])]
        places += [Path(os.fsdecode(copy["path"]))] if copy["path"] else []
        for place in places:
            if (data := read_if_unchanged(place, copy["sha256"])) is not None:
                return data
        fate = "has changed" if os.path.lexists(places[-1]) else "was moved or deleted"
        raise NotFoundError(
            f"{copy['name']}: {fate} since it was imported. Its report is still stored; "
            "import the original file again to use its frames."
        )


def read_if_unchanged(path: Path, sha256: str) -> bytes | None:
    try:
        data = read_replay_bytes(path)
    except ReplayError:
        return None
    return data if hashlib.sha256(data).hexdigest() == sha256 else None
