"""Connections and transactions: any thread may read or write, beside any other process."""

import logging
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from backpost.library.db import schema
from backpost.library.errors import LibraryError

_PATIENCE_S = 60
_RETRY_PAUSE_S = 0.02
_NEXT_STEPS = {
    "SQLITE_FULL": "Free some disk space and run it again; nothing that was stored is lost.",
    "SQLITE_IOERR": "Check that the disk has room, then run it again; nothing stored is lost.",
    "SQLITE_BUSY": "Another program is holding it. Let that finish, and run this again.",
    "SQLITE_NOTADB": "Name a backpost library, or a new file.",
    "SQLITE_CORRUPT": "Restore it from a copy, or move it away and import your replays again.",
}

_log = logging.getLogger(__name__)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        _log.debug("Opening the library at %s", path)
        self._idle: list[sqlite3.Connection] = []
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Begin reading a snapshot, which no writer disturbs or waits for."""
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes are stored, or none."""
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _prepare(self) -> None:
        with self._connection() as db:
            if schema.is_current(db, self.path):
                return
            _use_wal(db)
        _log.debug("Creating or migrating its tables")
        with self.writing() as db:
            schema.migrate(db)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._connection() as db:
            db.execute(begin)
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
                    self._idle.append(db)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self.path, timeout=_PATIENCE_S, isolation_level=None, check_same_thread=False
        )
        try:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            # In WAL mode this survives any crash; a power cut may cost the last few commits.
            db.execute("PRAGMA synchronous = NORMAL")
        except sqlite3.Error:
            db.close()
            raise
        return db


def _use_wal(db: sqlite3.Connection) -> None:
    # SQLite does not wait for this lock, and two programs may be creating the file at once.
    deadline = time.monotonic() + _PATIENCE_S
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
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
