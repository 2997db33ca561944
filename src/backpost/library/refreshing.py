"""Analysing stored files again: those that are out of date, header-only or damaged."""

import os
import sqlite3
from collections.abc import Callable

from backpost.library.db import listing
from backpost.library.db.database import Database, update
from backpost.library.db.kept_replays import KeptReplays
from backpost.library.db.reports import damaged_copies
from backpost.library.errors import NotFoundError
from backpost.library.importing.run import Importer
from backpost.library.results import ImportSummary, MatchFilter, Progress
from backpost.sources.replay_file import ReplayFile
from backpost.version import ANALYSIS_VERSION
from backpost.workers.pool import job_count


def refresh(
    database: Database,
    kept_replays: KeptReplays,
    where: MatchFilter,
    jobs: int | None,
    scheduler: str | None,
    progress: Callable[[Progress], None] | None,
) -> ImportSummary:
    """Do the work of `Library.refresh`."""
    with database.reading() as db:
        condition, values = listing.conditions(db, where)
        damaged = damaged_copies(db, condition, values)
    for number in damaged:
        # Any analysis is better than version 0, so importing the file again mends it too.
        with database.writing() as db:
            update(db, "copies", number, {"analysis_version": 0})
    with database.reading() as db:
        # Weighing a match's copies reads their reports, so the damaged ones are mended first.
        copies = db.execute(
            "SELECT sha256, name, path FROM copies JOIN matches ON matches.number = match "
            f"WHERE (NOT copies.complete OR analysis_version < ?) AND {condition} "
            "ORDER BY analysis_version > 0 OR copies.number != copy, copies.number",
            (ANALYSIS_VERSION, *values),
        ).fetchall()
    files = (_stored_file(kept_replays, copy) for copy in copies)
    importer = Importer(database, kept_replays, lambda: len(copies), progress)
    return importer.run(files, job_count(jobs, len(copies)), scheduler)


def _stored_file(kept_replays: KeptReplays, copy: sqlite3.Row) -> ReplayFile:
    try:
        path = copy["path"] and os.fsdecode(copy["path"])
        return ReplayFile(copy["name"], kept_replays.read(copy), path=path)
    except NotFoundError as error:
        return ReplayFile(copy["name"], problem=str(error))
