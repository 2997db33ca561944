"""The step that gives a stored game one result, and room for what its frames bear out."""

import sqlite3
from contextlib import suppress

from backpost.library.db.reports import pack, unpack
from backpost.library.errors import LibraryError

_RANKED_PLAYLISTS = (10, 11, 12, 13, 27, 28, 29, 30, 34)  # as they were when this step was written


def settle_results(db: sqlite3.Connection) -> None:
    """Add the columns, which `refresh` fills, and settle the games that ended early.

    Until this step, such a game had a winner in its report and none in the players' records. A
    ranked one keeps that winner, unconfirmed, so that a league holds it. Any other is unfinished.
    """
    db.execute("ALTER TABLE copies ADD COLUMN play TEXT")
    db.execute("ALTER TABLE signatures ADD COLUMN signed_hash TEXT")
    db.execute("CREATE INDEX copies_by_play ON copies (play) WHERE play IS NOT NULL")
    db.execute("ALTER TABLE matches ADD COLUMN unconfirmed INTEGER NOT NULL DEFAULT 0")
    db.execute(
        "CREATE INDEX matches_unchecked ON matches (league) WHERE NOT complete OR unconfirmed"
    )
    for copy, packed in db.execute(
        "SELECT copy, packed FROM copies JOIN reports ON copy = number "
        """WHERE instr(story, '"ended_early":true') AND NOT instr(story, '"winner":null')"""
    ).fetchall():
        # A damaged report is mended by `refresh`, which settles its result too.
        with suppress(LibraryError):
            report = unpack(packed)
            if report["match"]["playlist_id"] in _RANKED_PLAYLISTS:
                db.execute("UPDATE matches SET unconfirmed = 1 WHERE copy = ?", (copy,))
                continue
            report["match"]["winner"] = None
            db.execute("UPDATE reports SET packed = ? WHERE copy = ?", (pack(report), copy))
        db.execute("UPDATE matches SET winner = NULL WHERE copy = ?", (copy,))
    db.execute(
        "UPDATE appearances SET won = (SELECT winner = team FROM matches WHERE number = match) "
        "WHERE match IN (SELECT number FROM matches WHERE ended_early)"
    )
