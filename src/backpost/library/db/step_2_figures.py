"""The step that stores every figure of a player, where version 1 had a column for a few."""

import sqlite3
from typing import TYPE_CHECKING

from backpost.library.db import step_1_tables
from backpost.library.db.reports import unpack
from backpost.library.db.scripts import run_script
from backpost.library.errors import LibraryError
from backpost.text import storable

if TYPE_CHECKING:
    from backpost.report.figures import Values

_FIGURE_TABLES = """
-- Each player's figures in a match, as a JSON array. `figures.py` reads and writes them.
CREATE TABLE figures (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    account TEXT NOT NULL,
    array TEXT NOT NULL,
    UNIQUE (match, account)
);
CREATE TABLE figure_keys (position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
"""

# The table is rebuilt because SQLite cannot drop a column before 3.35.
_APPEARANCES_WITHOUT_FIGURES = """
ALTER TABLE appearances RENAME TO old_appearances;
CREATE TABLE appearances (
    account TEXT NOT NULL,
    at INTEGER NOT NULL,
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    team TEXT NOT NULL,
    platform TEXT,
    is_ai INTEGER NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER,
    assessment TEXT,
    played_s REAL,
    PRIMARY KEY (account, at, match)
) WITHOUT ROWID;
INSERT INTO appearances SELECT
    account, at, match, seat, name, folded, team, platform, is_ai, played, won, assessment, played_s
FROM old_appearances;
DROP TABLE old_appearances;
"""


def store_every_figure(db: sqlite3.Connection) -> None:
    """Replace version 1's column for each of a few figures by all the stored reports' figures."""
    # The catalogue loads NumPy and every analysis, which opening a library does not need.
    from backpost.library.db.figures import StoredFigures
    from backpost.report.figures import player_values

    run_script(db, _FIGURE_TABLES)
    figures = StoredFigures(db)
    by_account: dict[str, Values]
    for match, copy, packed in db.execute(
        "SELECT number, copy, coalesce(packed, x'') FROM matches LEFT JOIN reports USING (copy)"
    ):
        try:
            players = unpack(packed)["players"]
            by_account = {storable(player["id"]): player_values(player) for player in players}
        except LibraryError:
            by_account = _figures_from_columns(db, match)
            # This makes `matches refresh` analyse the file again, which mends the report.
            db.execute("UPDATE copies SET analysis_version = 0 WHERE number = ?", (copy,))
        figures.write(match, by_account)
    run_script(db, _APPEARANCES_WITHOUT_FIGURES + step_1_tables.APPEARANCE_INDEXES_AND_TRIGGERS)


def _figures_from_columns(db: sqlite3.Connection, match: int) -> dict[str, "Values"]:
    """Return the figures that version 1 kept beside a report, each under its released name."""
    from backpost.report.figures import player_figures

    rows = map(dict, db.execute("SELECT * FROM appearances WHERE match = ?", (match,)))
    return {
        row["account"]: {key: row.get(figure.name) for key, figure in player_figures().items()}
        for row in rows
    }
