"""The steps that bring a library's tables from nothing, or from any version, to the current one.

To change the tables, append a step to `STEPS`: a script of SQL, or a function of the connection if
rows must be worked out. A library's version is the number of steps that it has taken, so a
released step is never changed. A new per-player figure needs no step.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from backpost.library.db import league_tables, submission_tables, version_1
from backpost.library.db.receipts_step import record_receipts
from backpost.library.db.reports import unpack
from backpost.library.db.results_step import settle_results
from backpost.library.errors import LibraryError
from backpost.text import storable

if TYPE_CHECKING:
    from backpost.report.figures import Values

APPLICATION_ID = 0x42504F53  # "BPOS"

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


def _store_every_figure(db: sqlite3.Connection) -> None:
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
    run_script(db, _APPEARANCES_WITHOUT_FIGURES + version_1.APPEARANCE_INDEXES_AND_TRIGGERS)


def _figures_from_columns(db: sqlite3.Connection, match: int) -> dict[str, "Values"]:
    """Return the figures that version 1 kept beside a report, each under its released name."""
    from backpost.report.figures import player_figures

    rows = map(dict, db.execute("SELECT * FROM appearances WHERE match = ?", (match,)))
    return {
        row["account"]: {key: row.get(figure.name) for key, figure in player_figures().items()}
        for row in rows
    }


STEPS: tuple[str | Callable[[sqlite3.Connection], None], ...] = (
    version_1.TABLES + version_1.APPEARANCE_INDEXES_AND_TRIGGERS,
    _store_every_figure,
    record_receipts,
    settle_results,
    league_tables.STEP,
    submission_tables.STEP,
)


def is_current(db: sqlite3.Connection, path: Path) -> bool:
    """Return whether no step is left. Refuse another program's database, and a newer library."""
    owner, version, tables = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (tables or owner):
        raise LibraryError(f"{path}: is another program's database. Name another file.")
    if version > len(STEPS):
        raise LibraryError(
            f"{path}: was written by a newer backpost (library version {version}; this one reads "
            f"up to {len(STEPS)}). Upgrade backpost."
        )
    return bool(version == len(STEPS))


def migrate(db: sqlite3.Connection) -> None:
    """Take the remaining steps, inside the caller's transaction."""
    version = db.execute("PRAGMA user_version").fetchone()[0]
    for step in STEPS[version:]:
        if isinstance(step, str):
            run_script(db, step)
        else:
            step(db)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {max(version, len(STEPS))}")


def run_script(db: sqlite3.Connection, script: str) -> None:
    """Run several statements. `executescript` commits first, so a crash could leave half a step."""
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if sqlite3.complete_statement(pending):
            db.execute(pending)
            pending = ""
