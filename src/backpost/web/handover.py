"""How a second start of backpost finds the server that is running, and hands it files to open.

Both go through the user's own data folder, so no request can make the server read a path.
"""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from backpost.disk import data_folder, write_atomically
from backpost.errors import BackpostError
from backpost.sources.finding import identity

TICKET_PATTERN = "^[0-9a-f]{32}$"
_LONGEST_START_S = 90  # a server may first wait a minute for a busy library
_RETRY_PAUSE_S = 0.1
_PRIVATE = 0o600


@contextmanager
def sole_watcher(library_path: Path) -> Iterator[str | None]:
    """Yield the link to the server that is watching for this library, if there is one.

    Otherwise yield None. The caller is then that server until the block ends, and must `announce`
    its link. The system releases the lock if the process dies.
    """
    note = _link_file(library_path)
    note.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(note.with_suffix(".lock"))
    link = _lock_or_read(lock, note)
    if link:
        yield link
        return
    try:
        note.unlink(missing_ok=True)  # a server that was killed leaves its link behind
        yield None
    finally:
        with suppress(OSError):
            note.unlink()
        lock.release()


def _lock_or_read(lock: FileLock, note: Path) -> str | None:
    deadline = time.monotonic() + _LONGEST_START_S
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(timeout=_RETRY_PAUSE_S)
            return None
        with suppress(OSError):  # the other is still starting, or is stopping
            return note.read_text(encoding="utf-8")
    raise BackpostError(
        "Another backpost is running, but does not answer. Close its window, and start again."
    )


def announce(library_path: Path, link: str) -> None:
    """Leave the link that signs a browser in to this server, for a second start to open."""
    write_atomically(_link_file(library_path), link.encode(), mode=_PRIVATE, durable=False)


def leave_paths(paths: Iterable[Path]) -> str:
    """Write down some paths, and return the ticket with which a server can take them."""
    ticket = secrets.token_hex(16)
    listing = json.dumps([str(path.absolute()) for path in paths])
    write_atomically(_folder() / ticket, listing.encode(), mode=_PRIVATE, durable=False)
    return ticket


def take_paths(ticket: str) -> list[str]:
    """Return the paths that were left under a ticket. A ticket is good only once."""
    note = _folder() / ticket
    try:
        paths: list[str] = json.loads(note.read_bytes())
        note.unlink()
    except FileNotFoundError:
        raise BackpostError("Those files were opened before. Drop them again to reopen.") from None
    return paths


def _link_file(library_path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(identity(library_path))).hexdigest()[:16]
    return _folder() / f"{name}.link"


def _folder() -> Path:
    return data_folder() / "running"
