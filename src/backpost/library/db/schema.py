"""The steps that bring a library's tables from nothing, or from any version, to the current one.

To change the tables, append a step to `STEPS`: a script of SQL, or a function of the connection if
rows must be worked out. A library's version is the number of steps that it has taken, so a
released step is never changed. A new per-player figure needs no step.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from backpost.library.db import step_1_tables, step_5_leagues, step_6_submissions
from backpost.library.db.scripts import run_script
from backpost.library.db.step_2_figures import store_every_figure
from backpost.library.db.step_3_receipts import record_receipts
from backpost.library.db.step_4_results import settle_results
from backpost.library.errors import LibraryError

APPLICATION_ID = 0x42504F53  # "BPOS"


STEPS: tuple[str | Callable[[sqlite3.Connection], None], ...] = (
    step_1_tables.TABLES + step_1_tables.APPEARANCE_INDEXES_AND_TRIGGERS,
    store_every_figure,
    record_receipts,
    settle_results,
    step_5_leagues.STEP,
    step_6_submissions.STEP,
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
