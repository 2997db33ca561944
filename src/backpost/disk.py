"""Where backpost keeps its files, what they are called, and how they are written safely."""

import logging
import os
import re
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from backpost.errors import BackpostError

PathLike = str | os.PathLike[str]

LIBRARY_NAME = "library.sqlite"
REPLAY_SUFFIX = ".replay"
ZIP_SUFFIX = ".zip"
SIDECAR_SUFFIX = ".sig"
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")  # a workbook is refused with advice
# On Windows a virus scanner or a reader can hold the target open for a moment.
_REPLACE_PAUSES_S = (0.01, 0.05, 0.2, 0.5)
# A scratch name holds its maker's machine and process. Those of version 0.1.0 held neither.
_SCRATCH_NAME = re.compile(r"\.(?:backpost-([0-9a-f]{8})-([0-9]{1,9})-)?[0-9a-f]{12}\.tmp")
_ABANDONED_AFTER_S = 24 * 3600  # for scratch files whose maker cannot be asked after
_LASTING_FOLDER = "backpost-data"  # in the user's own folder, which the Store leaves alone
# Where the Microsoft Store's Python really puts what it is told to write to AppData/Local/backpost.
_STORE_FOLDERS = "Packages/PythonSoftwareFoundation.*/LocalCache/Local/backpost"

_log = logging.getLogger(__name__)


def base_name(name: str) -> str:
    """Return a file's name without its folders, whichever system wrote the name."""
    return name.replace("\\", "/").rpartition("/")[2]


def sidecar_names(name: str) -> tuple[str, str]:
    """Return the names that backpost and rlr-tools give to a replay's sidecar."""
    return name + SIDECAR_SUFFIX, (name.rpartition(".")[0] or name) + SIDECAR_SUFFIX


def real_path(path: PathLike) -> Path:
    """Return a full path with its links followed, unless its drive cannot tell, as rclone's."""
    try:
        return Path(os.path.realpath(path))
    except OSError:
        return Path(os.path.abspath(path))  # noqa: PTH100


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
    scratch = _scratch_path(path.parent)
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


def scratch_folder(parent: Path | None = None) -> Path:
    """Make a private folder, which the caller deletes. If it is killed first, a later run does."""
    folder = _scratch_path(parent or Path(tempfile.gettempdir()))
    folder.mkdir(mode=0o700)
    return folder


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield a `scratch_folder`, and delete it when the block ends."""
    folder = scratch_folder(parent)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _scratch_path(folder: Path) -> Path:
    _clear_abandoned(folder)
    return folder / f".backpost-{_machine()}-{os.getpid()}-{os.urandom(6).hex()}.tmp"


@cache
def _clear_abandoned(folder: Path) -> None:
    """Delete the scratch files that killed runs left in a folder. A process does so only once."""
    with suppress(OSError):
        for path in folder.glob(".*.tmp"):
            with suppress(OSError):  # another process may be clearing too
                if not _is_abandoned(path):
                    continue
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()


def _is_abandoned(path: Path) -> bool:
    name = _SCRATCH_NAME.fullmatch(path.name)
    if not name:
        return False
    # Signal 0 asks whether a process exists, but on Windows it would interrupt that process.
    if sys.platform != "win32" and name[1] == _machine():
        try:
            os.kill(int(name[2]), 0)
        except ProcessLookupError:
            return True
        return False
    return time.time() - path.lstat().st_mtime > _ABANDONED_AFTER_S


def _machine() -> str:
    name = "" if sys.platform == "win32" else os.uname().nodename
    return f"{zlib.crc32(os.fsencode(name)):08x}"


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
    usual = platform_folder("backpost", appauthor=False)
    return _windows_folder(usual) if sys.platform == "win32" and name != "cache" else usual


@cache
def _windows_folder(usual: Path) -> Path:
    """Return the folder for data and settings, keeping new ones out of the Store's reach.

    The Microsoft Store's Python diverts what is written to AppData into a folder of its own.
    Other programs do not see that folder, and uninstalling that Python deletes it.
    """
    lasting = Path.home() / _LASTING_FOLDER
    if lasting.is_dir():
        return lasting
    diverted = sorted(filter(_holds_data, usual.parent.glob(_STORE_FOLDERS)))
    for folder in diverted:
        _log.warning(
            "Your keys and library in %s will be deleted if the Microsoft Store's Python is "
            "uninstalled. To keep them, close backpost, move that folder to %s and name it %s.",
            *(folder, lasting.parent, lasting.name),
        )
    if _holds_data(usual):
        return usual
    if diverted:
        return diverted[-1]
    return lasting if "PythonSoftwareFoundation." in sys.base_prefix else usual


def _holds_data(folder: Path) -> bool:
    return any(path.name != "Cache" for path in folder.glob("*"))
