"""The queries behind `Library`'s lists: matches, their copies, failures and the labels in use."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any

from backpost.library.db import listing
from backpost.library.results import (
    Facets,
    ImportFailure,
    MatchCopy,
    MatchEntry,
    MatchFilter,
    MatchPage,
)

_ENTRIES_AT_ONCE = 200


def count(db: sqlite3.Connection, where: MatchFilter) -> int:
    condition, values = listing.conditions(db, where)
    return int(db.execute(f"SELECT count(*) FROM matches WHERE {condition}", values).fetchone()[0])


def page(db: sqlite3.Connection, where: MatchFilter, limit: int, offset: int) -> MatchPage:
    """Return some of the matches that fit a filter, the latest first."""
    limit, offset = listing.within_range(limit, offset)
    total = count(db, where)
    condition, values = listing.conditions(db, where)
    rows = db.execute(
        f"SELECT number FROM matches WHERE {condition} ORDER BY at DESC, id DESC LIMIT ? OFFSET ?",
        (*values, min(limit, total), offset),
    )
    return MatchPage(tuple(listing.entries(db, [row[0] for row in rows])), total, offset, limit)


def failures(db: sqlite3.Connection) -> tuple[ImportFailure, ...]:
    rows = db.execute("SELECT name, reason, failed_at, league, week FROM failures ORDER BY name")
    return tuple(ImportFailure(*row) for row in rows)


def facets(db: sqlite3.Connection) -> Facets:
    def distinct(column: str, table: str = "matches") -> list[Any]:
        rows = db.execute(f"SELECT DISTINCT {column} FROM {table}")
        return sorted(row[0] for row in rows if row[0] is not None)

    return Facets(
        leagues=tuple(distinct("league")),
        weeks=tuple(sorted(distinct("week"), key=listing.week_order)),
        tags=tuple(distinct("tag", "tags")),
        modes=tuple(distinct("mode")),
        team_sizes=tuple(distinct("team_size")),
    )


def entries_in_order(db: sqlite3.Connection, where: MatchFilter) -> Iterator[MatchEntry]:
    """Yield the matches that fit a filter, the earliest first, reading a few at a time."""
    condition, values = listing.conditions(db, where)
    rows = db.execute(f"SELECT number FROM matches WHERE {condition} ORDER BY at, id", values)
    try:
        while some := rows.fetchmany(_ENTRIES_AT_ONCE):
            yield from listing.entries(db, [row[0] for row in some])
    finally:
        rows.close()


def copies(db: sqlite3.Connection, match: int) -> tuple[MatchCopy, ...]:
    """Return a match's files in order of receipt."""
    rows = db.execute(
        "SELECT copies.*, copy FROM copies JOIN matches ON matches.number = match "
        "WHERE match = ? ORDER BY copies.number",
        (match,),
    )
    return tuple(
        MatchCopy(
            sha256=row["sha256"],
            file=row["name"],
            received_at=row["received_at"],
            counts=row["number"] == row["copy"],
            complete=bool(row["complete"]),
            kept=bool(row["kept"]),
            score=(score[0], score[1]) if (score := json.loads(row["story"])["score"]) else None,
            alarms=tuple(json.loads(row["alarms"] or "[]")),
            disagreement=row["disagreement"],
        )
        for row in rows
    )


def counting_copy(db: sqlite3.Connection, match: int) -> sqlite3.Row:
    """Return the row of `copies` for the file that counts for a match."""
    query = "SELECT * FROM copies WHERE number = (SELECT copy FROM matches WHERE number = ?)"
    row: sqlite3.Row = db.execute(query, (match,)).fetchone()
    return row
