"""The queries behind `Library`'s lists: counts, pages, failures and the labels in use."""

import sqlite3
from typing import Any

from backpost.library.db import listing
from backpost.library.results import Facets, ImportFailure, MatchFilter, MatchPage


def count(db: sqlite3.Connection, where: MatchFilter) -> int:
    condition, values = listing.conditions(db, where)
    return int(db.execute(f"SELECT count(*) FROM matches WHERE {condition}", values).fetchone()[0])


def page(db: sqlite3.Connection, where: MatchFilter, limit: int, offset: int) -> MatchPage:
    """Return some of the matches that fit a filter, the latest first."""
    limit, offset = (max(0, min(n, listing.LARGEST_INTEGER)) for n in (limit, offset))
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
