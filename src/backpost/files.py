"""Finding replays on disk, and writing files so that a crash leaves the old one whole."""

import glob
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from backpost.errors import BackpostError

PathLike = str | os.PathLike[str]

REPLAY_SUFFIX = ".replay"
ZIP_SUFFIX = ".zip"
SIDECAR_SUFFIX = ".sig"
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")  # a workbook is refused with advice
# On Windows a virus scanner or a reader can hold the target open for a moment.
_REPLACE_PAUSES_S = (0.01, 0.05, 0.2, 0.5)


def base_name(name: str) -> str:
    """Without its folders, whichever system wrote the name."""
    return name.replace("\\", "/").rpartition("/")[2]


def is_zip(path: Path) -> bool:
    return path.name.lower().endswith(ZIP_SUFFIX) and os.path.isfile(path)  # noqa: PTH113


def sidecar_names(name: str) -> tuple[str, str]:
    """What a replay's sidecar is called: by backpost, and by rlr-tools."""
    return name + SIDECAR_SUFFIX, (name.rpartition(".")[0] or name) + SIDECAR_SUFFIX


def find_files(
    paths: Iterable[PathLike], suffixes: tuple[str, ...] = (REPLAY_SUFFIX,)
) -> list[Path]:
    """The files named, and those with one of `suffixes` below the folders named, each once.

    Wildcards are expanded here because Windows shells leave them alone. A path that does not
    exist is kept, so that whoever reads it reports it beside the others.
    """
    found: dict[str, Path] = {}
    for given in paths:
        for path in _expand(Path(given)):
            for file in _walk(path, suffixes) if os.path.isdir(path) else [path]:  # noqa: PTH112
                found.setdefault(os.path.normcase(os.path.realpath(file)), file)
    return list(found.values())


def _expand(path: Path) -> list[Path]:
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


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path beside `path` that takes its place if the block succeeds."""
    scratch = path.parent / f".{os.urandom(6).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        _replace(scratch, path)
    except OSError as error:
        raise BackpostError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Check that the folder is writable, the disk has room and no program has the file open."
        ) from error
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666, durable: bool = True) -> None:
    """Write `data` to `path` whole or not at all. `durable` waits for the disk."""
    with (
        replacing(path) as scratch,
        open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file,
    ):
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def _replace(source: Path, target: Path) -> None:
    for pause_s in _REPLACE_PAUSES_S:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause_s)
    source.replace(target)
