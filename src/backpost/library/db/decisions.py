"""Admins' decisions on review items. They are only ever added to, so no note is lost."""

import sqlite3
from collections.abc import Iterable

from backpost.library.db.database import note_change, now
from backpost.text import storable


def record(
    db: sqlite3.Connection,
    match_id: str,
    keys: Iterable[str],
    note: str,
    by: str | None = None,
    *,
    reopens: bool = False,
) -> None:
    """Dismiss or reopen the finding with these keys. The view `dismissals` shows the outcome."""
    decision = reopens, storable(note).strip(), by and storable(by), now()
    db.executemany(
        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        [(match_id, key, *decision) for key in keys],
    )
    note_change(db)
