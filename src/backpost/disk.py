"""Where backpost keeps its files, what they are called, and how they are written safely."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from backpost.errors import BackpostError

PathLike = str | os.PathLike[str]

REPLAY_SUFFIX = ".replay"
ZIP_SUFFIX = ".zip"
SIDECAR_SUFFIX = ".sig"
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")  # a workbook is refused with advice
# On Windows a virus scanner or a reader can hold the target open for a moment.
_REPLACE_PAUSES_S = (0.01, 0.05, 0.2, 0.5)


def base_name(name: str) -> str:
    """Return a file's name without its folders, whichever system wrote the name."""
    return name.replace("\\", "/").rpartition("/")[2]


def sidecar_names(name: str) -> tuple[str, str]:
    """Return the names that backpost and rlr-tools give to a replay's sidecar."""
    return name + SIDECAR_SUFFIX, (name.rpartition(".")[0] or name) + SIDECAR_SUFFIX


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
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


def cache_folder() -> Path:
    """Return the folder for files that can be deleted at any time."""
    return _folder("cache", platformdirs.user_cache_path)


def data_folder() -> Path:
    """Return the folder for the library and the replays that it keeps."""
    return _folder("data", platformdirs.user_data_path)


def config_folder() -> Path:
    """Return the folder for settings, keys and the trust list."""
    return _folder("config", platformdirs.user_config_path)


def _folder(name: str, platform_folder: Callable[..., Path]) -> Path:
    if home := os.environ.get("BACKPOST_HOME"):
        return Path(home).expanduser() / name
    return platform_folder("backpost", appauthor=False)
