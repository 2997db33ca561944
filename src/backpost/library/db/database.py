"""Connections and transactions: any thread may read or write, beside any other process."""

import logging
import os
import re
import shutil
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from backpost.disk import real_path, scratch_folder
from backpost.library.db import schema
from backpost.library.errors import LibraryError

_PATIENCE_S = 60
_QUIET_WAIT_S = 2  # a longer wait for another program is announced
_SQLITE_WAIT_S = 0.1  # SQLite's own waiting is deaf to Ctrl-C, so it is kept short
_RETRY_PAUSE_S = 0.02
_CHECKPOINT_EVERY_S = 1  # each one waits for the disk twice
_NEXT_STEPS = {
    "SQLITE_FULL": "Free some disk space and run it again; nothing that was stored is lost.",
    "SQLITE_IOERR": "Check that the disk has room, then run it again; nothing stored is lost.",
    "SQLITE_BUSY": "Another program is holding it. Let that finish, and run this again.",
    "SQLITE_NOTADB": "Name a backpost library, or a new file.",
    "SQLITE_CORRUPT": "Use `backpost restore`, or move it away and import your replays again.",
}

_log = logging.getLogger(__name__)


class Database:
    """A library's SQLite file. One that is `read_only` is read without touching its folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        _log.debug("Opening the library at %s", path)
        self.read_only = path.exists() and not all(
            os.access(place, os.W_OK) for place in (path, real_path(path).parent)
        )
        self._idle: list[sqlite3.Connection] = []
        self._upgraded_copy: Path | None = None
        self._has_written = False
        self._next_checkpoint = 0.0
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Begin reading a snapshot, which no writer disturbs or waits for."""
        # BEGIN takes no lock, so it is the first read that may have to wait.
        return self._transaction("BEGIN", "PRAGMA schema_version")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes are stored, or none."""
        if self.read_only:
            raise LibraryError(
                f"{self.path}: is read-only, so nothing was changed. "
                "Make it and its folder writable, or work on a copy."
            )
        self._has_written = True
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db
        if time.monotonic() >= self._next_checkpoint:
            self._checkpoint()

    def copy_to(self, target: Path) -> None:
        """Write the library as it is at one moment to a new file, while others go on using it."""
        with self._connection() as db:
            self._patiently(db, "VACUUM INTO CAST(? AS TEXT)", os.fsencode(target))

    def close(self) -> None:
        if self._has_written:
            self._has_written = False
            self._checkpoint()
        while self._idle:
            self._idle.pop().close()
        if self._upgraded_copy:
            shutil.rmtree(self._upgraded_copy.parent, ignore_errors=True)

    def _prepare(self) -> None:
        with self.reading() as db:
            is_current = schema.is_current(db, self.path)
        if self.read_only:
            if not is_current:
                self._upgrade_a_copy()
            return
        with self._connection() as db:
            self._patiently(db, "PRAGMA journal_mode = WAL")
        if not is_current:
            _log.debug("Creating or migrating its tables")
            with self.writing() as db:
                schema.migrate(db)

    def _upgrade_a_copy(self) -> None:
        """Read an older library that cannot be changed through a temporary copy."""
        copy = scratch_folder() / self.path.name
        self.copy_to(copy)
        self._upgraded_copy = copy
        Database(copy).close()

    def _checkpoint(self) -> None:
        """Move the latest changes from the write-ahead log into the library's own file.

        SQLite 3.7.0 to 3.51.2 can lose changes if one connection commits just as another starts a
        checkpoint (sqlite.org/wal.html#walresetbug). So automatic checkpoints are off, and this
        one runs while a second connection holds the write lock, when nobody can commit. If that
        lock is taken, its holder will make a checkpoint in turn.
        """
        try:
            with closing(self._connect()) as guard, closing(self._connect()) as db:
                guard.execute("BEGIN IMMEDIATE")
                db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        except sqlite3.Error as error:  # the changes are safe in the log meanwhile
            _log.debug("No checkpoint was made: %s", error)
        self._next_checkpoint = time.monotonic() + _CHECKPOINT_EVERY_S

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[sqlite3.Connection]:
        with self._connection() as db:
            for statement in opening:
                self._patiently(db, statement)
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        db = None
        try:
            with suppress(IndexError):
                db = self._idle.pop()
            db = db or self._connect()
            yield db
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            step = _NEXT_STEPS.get(kind, "Check that it and its folder can be read and written.")
            raise LibraryError(f"{self.path}: {error}. {step}") from error
        finally:
            if db is not None:
                with suppress(sqlite3.Error):
                    db.rollback()
                    if self.read_only:
                        db.close()  # it would not notice what the file's owner changes later
                    else:
                        self._idle.append(db)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self._read_only_uri() if self.read_only else self.path,
            timeout=_SQLITE_WAIT_S,
            isolation_level=None,
            check_same_thread=False,
            uri=self.read_only,
        )
        try:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            # In WAL mode this survives any crash; a power cut may cost the last few commits.
            self._patiently(db, "PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA wal_autocheckpoint = 0")
        except BaseException:
            db.close()
            raise
        return db

    def _read_only_uri(self) -> str:
        path = real_path(self._upgraded_copy or self.path)
        # Unless told that the file is immutable, SQLite would need to make a log beside it.
        access = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
        # SQLite refuses a host in the address, so a Windows share is written as part of the path.
        return f"{re.sub('^file://(?=[^/])', 'file:////', path.as_uri())}?{access}"

    def _patiently(self, db: sqlite3.Connection, statement: str, *values: object) -> None:
        """Run a statement, waiting for any program that holds the library and saying so."""
        start, announced = time.monotonic(), False
        while True:
            try:
                db.execute(statement, values).fetchall()
                return
            except sqlite3.OperationalError as error:
                waited_s = time.monotonic() - start
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or waited_s > _PATIENCE_S:
                    raise
            if waited_s > _QUIET_WAIT_S and not announced:
                announced = True
                _log.warning(
                    "%s is busy: waiting up to %d s for another program. Ctrl-C is safe.",
                    self.path,
                    _PATIENCE_S,
                )
            time.sleep(_RETRY_PAUSE_S)


def insert(db: sqlite3.Connection, table: str, row: Mapping[str, Any], *, clash: str = "") -> int:
    """`table` and the row's keys are ours, never a user's. `clash` is as in `OR IGNORE`."""
    marks = ", ".join("?" * len(row))
    query = f"INSERT {clash} INTO {table} ({', '.join(row)}) VALUES ({marks})"
    return db.execute(query, tuple(row.values())).lastrowid or 0


def update(db: sqlite3.Connection, table: str, number: int, row: Mapping[str, Any]) -> None:
    changes = ", ".join(f"{column} = ?" for column in row)
    db.execute(f"UPDATE {table} SET {changes} WHERE number = ?", (*row.values(), number))


def setting(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def change_setting(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))


def note_change(db: sqlite3.Connection) -> None:
    """Mark whatever was worked out from the matches as out of date."""
    db.execute("UPDATE settings SET value = value + 1 WHERE name = 'revision'")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
