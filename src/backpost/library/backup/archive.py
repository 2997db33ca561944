"""The backup's format, and how it and the bundle are written. docs/backup.md describes both."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from backpost.disk import replacing
from backpost.library.errors import LibraryError

FORMAT = "backpost-backup"
VERSION = 1
MANIFEST = "backup.json"
LIBRARY = "library.sqlite"
RATING_SETTINGS = "ratings.json"
REPLAYS, CHAINS, LEAGUES, TRUSTED, KEYS = "replays", "chains", "leagues", "trusted", "keys"

OnProgress = Callable[[int, int], None]  # how many files are done, and the total

_LONGEST_STEM = 80
# The number in front keeps names apart, and clear of those that Windows reserves, such as `con`.
NUMBERED_NAME = r"[0-9]{1,9}-[A-Za-z0-9_.-]{0,120}[A-Za-z0-9_-]"
NumberedName = Annotated[str, StringConstraints(pattern=f"^{NUMBERED_NAME}$")]


class SavedChain(BaseModel):
    """A chain in the backup's `chains` folder. `file` is None if it was gone before the backup."""

    league: str | None
    file: NumberedName | None
    replays: Annotated[int, Field(ge=0, lt=2**63)]  # SQLite holds no more


class Manifest(BaseModel):
    """What `backup.json` holds. A league's latest chain comes after its earlier ones."""

    format: str
    version: int
    made_at: str
    chains: list[SavedChain]
    league_files: dict[str, NumberedName]  # by the name that each is remembered for


def numbered_name(number: int, name: str) -> str:
    """Return a file name that is safe on every system, and still recognisable."""
    unnumbered = re.sub("^0[0-9]{3}-", "", name)  # it may have been restored from a backup
    plain = re.sub("[^A-Za-z0-9_.-]+", "_", unnumbered)[-_LONGEST_STEM:].rstrip(".")
    return f"{number:04}-{plain or 'file'}"


@contextmanager
def writing_zip(path: Path, marker: str, *, private: bool = False) -> Iterator[zipfile.ZipFile]:
    """Write a zip whole or not at all. Only an earlier zip that holds `marker` is replaced."""
    if path.exists() and not _holds(path, marker):
        raise LibraryError(f"{path}: is another file, and was left as it is. Choose a new name.")
    with replacing(path) as scratch:
        scratch.touch(0o600 if private else 0o666, exist_ok=False)
        with scratch.open("wb") as file:
            with zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                yield archive
            file.flush()
            os.fsync(file.fileno())


def _holds(path: Path, marker: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return marker in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False
