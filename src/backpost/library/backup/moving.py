"""Moving unpacked files into their places: all of them or none, with nothing deleted."""

import filecmp
import os
import shutil
import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path

from backpost.disk import replacing
from backpost.library.errors import LibraryError

Moves = dict[Path, Path]  # each place, and the unpacked file that goes there

_MOST_NAMED = 5


class WouldOverwriteError(LibraryError):
    """Restoring would replace files that are there, and nobody asked for that."""


def move_in(moves: Moves, library: Path, overwrite: bool) -> list[Path]:
    """Put every file in its place, or none. Return the new names of those that were in the way."""
    holds_work = _holds_work(library)
    moves = {
        place: file
        for place, file in moves.items()
        if not (place.is_file() and filecmp.cmp(file, place, shallow=False))
    }
    logs = [Path(f"{library}{ending}") for ending in ("-wal", "-shm")]
    in_the_way = [place for place in (*logs, *reversed(moves)) if os.path.lexists(place)]
    worth_keeping = [place for place in in_the_way if holds_work or place != library]
    if worth_keeping and not overwrite:
        unnamed = len(worth_keeping) - _MOST_NAMED
        more = f"\n  and {unnamed:,} more" if unnamed > 0 else ""
        raise WouldOverwriteError(
            "Nothing was restored, because these are in the way:\n  "
            + "\n  ".join(map(str, worth_keeping[:_MOST_NAMED]))
            + f"{more}\nChoose a new place with --library, or let --force rename them."
        )
    renamed = {place: _unused_name(place) for place in in_the_way}
    with ExitStack() as undo:
        for place, aside in renamed.items():
            place.rename(aside)
            undo.callback(aside.replace, place)
        for place, file in moves.items():
            undo.callback(_remove, place)
            with replacing(place) as scratch:
                shutil.move(file, scratch)
        undo.pop_all()
    if library in renamed and not holds_work:
        renamed.pop(library).unlink()
    return list(renamed.values())


def _holds_work(library: Path) -> bool:
    """Return whether a library is worth keeping, and refuse one that a program has open.

    Any command makes an empty library if there is none, so an untouched one is worth nothing.
    """
    if not library.exists():
        return False
    try:
        with closing(sqlite3.connect(library)) as db:
            touched = db.execute(
                "SELECT 1 FROM settings WHERE name != 'revision' OR value "
                "UNION ALL SELECT 1 FROM failures UNION ALL SELECT 1 FROM matches"
            ).fetchone()
        # SQLite deletes its log when the last connection closes.
        in_use = Path(f"{library}-wal").exists()
    except sqlite3.Error as error:  # it is locked, damaged or not a library
        touched, in_use = True, error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    if in_use:
        raise LibraryError(
            f"{library}: is in use or read-only, so nothing was restored. Stop `backpost serve` "
            "or `watch` first, or choose a new place with --library."
        )
    return bool(touched)


def _unused_name(place: Path) -> Path:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (Path(f"{place}.before-{stamp}{f'-{n}' if n else ''}") for n in count())
    return next(name for name in names if not os.path.lexists(name))


def _remove(place: Path) -> None:
    with suppress(OSError):  # it may never have arrived
        place.unlink()
