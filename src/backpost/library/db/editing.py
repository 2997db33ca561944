"""Changing the labels of stored matches, and removing matches."""

import sqlite3
from collections.abc import Iterable

from backpost.library.db import listing
from backpost.library.db.database import note_change, update
from backpost.library.db.identities import IN_LIST, as_list


def numbers_of(db: sqlite3.Connection, matches: str | Iterable[str]) -> list[int]:
    """Return the numbers of the matches that a user named, each once."""
    named = [matches] if isinstance(matches, str) else matches
    return list(dict.fromkeys(listing.resolve(db, match) for match in named))


def relabel(
    db: sqlite3.Connection,
    numbers: list[int],
    changes: dict[str, str | None],
    added: tuple[str, ...],
    removed: tuple[str, ...],
) -> None:
    """Set the columns in `changes`, and add and remove tags."""
    for number in numbers:
        if changes:
            update(db, "matches", number, changes)
        db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(number, t) for t in added])
        db.execute(
            f"DELETE FROM tags WHERE match = ? AND tag {IN_LIST}", (number, as_list(removed))
        )
    note_change(db)


def remove(db: sqlite3.Connection, numbers: list[int]) -> set[str]:
    """Remove matches for good, and return the hashes of their files that no chain lists."""
    wanted = (as_list(numbers),)
    marks = db.execute(
        "SELECT sha256, id FROM copies JOIN matches ON matches.number = match "
        f"WHERE match {IN_LIST}",
        wanted,
    ).fetchall()
    db.executemany("INSERT OR REPLACE INTO removed VALUES (?1, ?2), (?2, ?2)", marks)
    db.execute(f"DELETE FROM matches WHERE number {IN_LIST}", wanted)
    note_change(db)
    chained = {row[0] for row in db.execute("SELECT sha256 FROM receipts")}
    return {sha256 for sha256, _ in marks} - chained
