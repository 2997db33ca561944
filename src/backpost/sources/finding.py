"""Finding the files that paths, folders and wildcards stand for."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from backpost.disk import REPLAY_SUFFIX, PathLike, real_path


def find_files(
    paths: Iterable[PathLike], suffixes: tuple[str, ...] = (REPLAY_SUFFIX,)
) -> list[Path]:
    """List each file that is named, or that has one of `suffixes` and is below a named folder.

    Wildcards are expanded here because Windows shells leave them alone. A path that does not
    exist is kept, so that whoever reads it reports it beside the others.
    """
    found: dict[str, Path] = {}
    for given in paths:
        for path in expand_wildcards(Path(given)):
            for file in _walk(path, suffixes) if os.path.isdir(path) else [path]:  # noqa: PTH112
                found.setdefault(identity(file), file)
    return list(found.values())


def identity(path: Path) -> str:
    """Return a key that is the same for every way of naming one file."""
    return os.path.normcase(real_path(path))


def expand_wildcards(path: Path) -> list[Path]:
    """Return the paths that match, or the path itself if it exists or nothing matches."""
    if os.path.lexists(path) or not any(mark in str(path) for mark in "*?"):
        return [path]
    # Brackets are common in replay names and are no wildcard on Windows.
    pattern = str(path).replace("[", "[[]")
    return [Path(name) for name in sorted(glob.glob(pattern, recursive=True))] or [path]  # noqa: PTH207


def _walk(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    found = []

    def keep_unreadable(error: OSError) -> None:
        found.append(Path(error.filename))

    for parent, _, names in os.walk(folder, onerror=keep_unreadable):
        found += [
            Path(parent, name)
            for name in names
            # macOS leaves a "._" companion beside each file that it copies to a foreign disk.
            if name.lower().endswith(suffixes) and not name.startswith("._")
        ]
    return sorted(found)
