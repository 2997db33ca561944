"""The step that records which files were signed on receipt, and into which chains."""

import os
import sqlite3
from pathlib import Path

from backpost.library.db.kept_replays import KeptReplays

_RECEIPTS = """
-- Files that were signed on receipt. A row outlives its match, as the chain still lists the file.
CREATE TABLE receipts (sha256 TEXT PRIMARY KEY) WITHOUT ROWID
"""
_CHAINS = """
-- The chains that files were signed into. A league's latest one takes its next files.
CREATE TABLE chains (
    number INTEGER PRIMARY KEY,
    league TEXT NOT NULL,  -- empty for files of no league
    path BLOB,  -- from the library's folder, or absolute; null for the league's default
    replays INTEGER NOT NULL DEFAULT 0  -- how many it listed when it was last added to
)
"""


def record_receipts(db: sqlite3.Connection) -> None:
    """Make the tables. Until this step, a kept sidecar was the only sign of a receipt."""
    db.execute(_RECEIPTS)
    db.execute(_CHAINS)
    (file,) = db.execute(
        "SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'"
    ).fetchone()
    signed = KeptReplays(Path(os.fsdecode(file))).folder.glob("*/*.replay.sig")
    db.executemany(
        "INSERT OR IGNORE INTO receipts SELECT sha256 FROM copies WHERE sha256 = ?",
        ((sidecar.name.partition(".")[0],) for sidecar in signed),
    )
    db.execute(
        "INSERT INTO chains (league) SELECT DISTINCT coalesce(league, '') "
        "FROM receipts JOIN copies USING (sha256) JOIN matches ON matches.number = match"
    )
